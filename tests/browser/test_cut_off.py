import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

START = """\
from coolant.sensors.faults import apply_rules, standard_rules
from coolant.sensors.forward import rolling_checks
from coolant.sensors.log import load_log
from coolant.widgets.cut_off import cut_off_explorer
log = load_log()
rows, _ = apply_rules(log, standard_rules(log))
cut_off_explorer(rolling_checks(rows, "2020-11-01", epochs=1))"""


def test_each_control_changes_the_check_on_show(open_notebook):
    notebook = open_notebook(START)
    notebook.sees("Cut-off 1 Nov 2020")
    notebook.slide("cut-off", "1 Dec 2020")
    notebook.sees("Cut-off 1 Dec 2020: 552 rows")
    notebook.widgets.get_by_role("combobox").select_option(label="residual model")
    expect(notebook.widgets.get_by_role("img", name="of the residual model")).to_be_visible()
    notebook.check_widgets()
