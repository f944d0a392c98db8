"""A chapter links a term as [learning rate](glossary.md#learning-rate)."""

import re

import pytest

from tests import quotes

FOLDER = quotes.ROOT / "notebooks"
TERMS = re.findall(r"^### (.*)", (FOLDER / "glossary.md").read_text(encoding="utf-8"), re.M)


def test_terms_are_in_order_and_have_the_same_anchor_in_jupyter_and_on_the_site():
    assert sorted(set(TERMS)) == TERMS
    assert [term for term in TERMS if not re.fullmatch("[a-z][a-z -]*", term)] == []


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_every_link_leads_to_a_term(path):
    linked = set(re.findall(r"glossary\.md#([^)]*)\)", path.read_text(encoding="utf-8")))
    assert linked - {term.replace(" ", "-") for term in TERMS} == set()
