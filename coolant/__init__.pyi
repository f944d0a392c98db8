from . import (
    cooling as cooling,
    exercises as exercises,
    sensors as sensors,
    shaft as shaft,
    views as views,
    weather as weather,
    widgets as widgets,
)
from .cooling import generate as generate, heat_balance as heat_balance, lesson_data as lesson_data
from .core.baselines import straight_line as straight_line
from .core.gradient_check import finite_differences as finite_differences
from .core.metrics import score as score
from .core.network import Network as Network
from .core.random_numbers import Mulberry32 as Mulberry32, fisher_yates as fisher_yates
from .core.scaling import Scaler as Scaler
from .core.settings import Settings as Settings
from .core.uncertainty import (
    bootstrap_rmse as bootstrap_rmse,
    conformal_margin as conformal_margin,
    coverage as coverage,
)
from .files import free_path as free_path
from .fleet import NOON_REPORTS as NOON_REPORTS, VOYAGE_PLAN as VOYAGE_PLAN
from .runs.checkpoint import load as load
from .runs.fit import Fitting as Fitting, fit as fit
from .runs.fitted import Fit as Fit
from .runs.predictions import (
    export_predictions as export_predictions,
    predict_table as predict_table,
)
from .runs.run import (
    DivergedError as DivergedError,
    Run as Run,
    Training as Training,
    experiment as experiment,
)
from .runs.search import FULL_GRID as FULL_GRID, search as search
from .tables.data import Data as Data, Rows as Rows
from .tables.reading import read_table as read_table
from .tables.splitting import split as split
from .tables.summary import (
    describe as describe,
    how_read as how_read,
    left_out_summary as left_out_summary,
)
from .version import __version__ as __version__
from .views.card import model_card as model_card
from .widgets.lab import lab as lab
from .widgets.seal import sealed as sealed
from .widgets.workbench import workbench as workbench
