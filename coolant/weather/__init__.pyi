from . import baselines as baselines, example_file as example_file
from .baselines import fit_baselines as fit_baselines
from .best import network_best as network_best
from .comparison import (
    SPAIN_SCORES as SPAIN_SCORES,
    compare as compare,
    fit_methods as fit_methods,
    score_methods as score_methods,
)
from .example_file import (
    read_example_data as read_example_data,
    read_examples as read_examples,
    write_example_data as write_example_data,
    write_examples as write_examples,
)
from .examples import (
    NETWORK_77 as NETWORK_77,
    SWEEP_FILE as SWEEP_FILE,
    example_data as example_data,
    example_table as example_table,
    network_77 as network_77,
    network_estimator as network_estimator,
)
from .geometry import distances as distances
from .imputation import (
    day_features as day_features,
    krige_from_imputed as krige_from_imputed,
    regression_kriging as regression_kriging,
)
from .maps import Map as Map, day_picture as day_picture, split_picture as split_picture
from .region import Region as Region, load_region as load_region
from .regression import ridge as ridge
from .splits import Split as Split, split_region as split_region
