from .beyond_range import beyond_range_explorer as beyond_range_explorer
from .controls import (
    Group as Group,
    button as button,
    choice as choice,
    slider as slider,
    switch as switch,
)
from .cut_off import cut_off_explorer as cut_off_explorer
from .depth import depth_explorer as depth_explorer
from .example import example_explorer as example_explorer
from .explorer import Cancelled as Cancelled, Explorer as Explorer, View as View
from .field import field_explorer as field_explorer
from .generator import generator_explorer as generator_explorer
from .head_to_head import head_to_head_explorer as head_to_head_explorer
from .lab.choice import (
    fix_choice as fix_choice,
    last_lab_settings as last_lab_settings,
    my_choice as my_choice,
)
from .landscape import landscape_explorer as landscape_explorer
from .leak import leak_explorer as leak_explorer
from .neurons import neurons_explorer as neurons_explorer
from .overfitting import wiggle_explorer as wiggle_explorer
from .profile import profile_explorer as profile_explorer
from .resume import resume_explorer as resume_explorer
from .runner import advancing as advancing
from .selection_bias import flattery_explorer as flattery_explorer
from .step import step_explorer as step_explorer
from .threshold import threshold_explorer as threshold_explorer
