"""The example in the manual runs, and prints what the page shows."""

import re

import pytest

from tests import ROOT


@pytest.mark.filterwarnings("ignore:Left out")
def test_the_page_on_your_own_data(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs" / "your-data.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", page)), {})
    printed = " ".join(capsys.readouterr().out.split())
    shown = re.findall(r"(?s)```text\n(.*?)```", page)
    assert len(shown) == 2 and all(" ".join(text.split()) in printed for text in shown)
    assert all((tmp_path / name).exists() for name in ("fuel.npz", "fuel.html", "predictions.csv"))
