"""Part I needs only NumPy and ipywidgets, and no threads: a web page has nothing more."""

import inspect
import re
import subprocess
import sys
import threading

from tests import ROOT

ABSENT = ("pandas", "matplotlib", "PIL", "threadpoolctl")


def test_the_core_the_generator_and_every_widget_and_check_of_part_one(tmp_path):
    ran = subprocess.run([sys.executable, __file__], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def use_every_control(widget, panel):
    from ipywidgets import Button, Dropdown, SelectionSlider, Tab

    if isinstance(widget, Button):
        widget.click()
    elif isinstance(widget, SelectionSlider | Dropdown):
        widget.index = abs(widget.index - 1)
    assert not panel.problem.value, panel.problem.value
    for place, child in enumerate(getattr(widget, "children", ())):
        if isinstance(widget, Tab):
            widget.selected_index = place
        use_every_control(child, panel)


def use_part_one():
    import coolant
    from coolant.exercises import catalogue, is_right

    run = coolant.experiment()
    assert f"{run.train_mse:.6f} {run.validation_mse:.6f}" == "0.024146 0.031164"
    assert coolant.cooling.readings().shape == (240, 4)

    text = "".join(path.read_text("utf-8") for path in ROOT.glob("notebooks/0[0-6]_*.ipynb"))
    explorers = {getattr(coolant.widgets, name) for name in re.findall(r"\w+_explorer", text)}
    assert len(explorers) >= 5
    for make in (coolant.lab, *explorers):
        takes_models = "models" in inspect.signature(make).parameters
        panel = make({"network": run.predict}) if takes_models else make()
        use_every_control(panel, panel)
        assert "<img" in panel._repr_html_()

    for name in (name for chapter in range(1, 7) for name in catalogue.names_in(f"{chapter:02}")):
        solution = catalogue.find(name).solution
        assert is_right(name, lambda *given, use=solution, **named: use(*given, **named)), name
        assert not is_right(name, lambda *given, **named: 0.123), name


if __name__ == "__main__":
    sys.modules.update(dict.fromkeys(ABSENT))
    threading.Thread.start = None
    use_part_one()
