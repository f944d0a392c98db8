from .diagrams import (
    cooling_circuit as cooling_circuit,
    matrix_product as matrix_product,
    wiring as wiring,
)
from .figures import figure as figure, show as show
from .graph import logbook_picture as logbook_picture
from .markup import folded as folded, table as table
from .plot import Plot as Plot
from .scales import Axis as Axis, colours as colours
from .style import (
    DIVERGING as DIVERGING,
    GREY as GREY,
    INK as INK,
    PURPLE as PURPLE,
    RED as RED,
    SEQUENTIAL as SEQUENTIAL,
    SKY as SKY,
    TEST as TEST,
    TRAIN as TRAIN,
    VALIDATION as VALIDATION,
)
from .svg import above as above, beside as beside
