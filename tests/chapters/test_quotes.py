"""Every quoted result is tied to its value. conftest.py checks those that need a kernel."""

from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

import numpy as np
import pytest

import coolant
from tests import quotes
from tests.benchmarks.harness import measured

each_file = pytest.mark.parametrize("path", quotes.published(), ids=lambda path: path.name)


def rewritten(passage, *changes):
    text = passage.text
    for number, new in sorted(changes, key=lambda change: -change[0].start()):
        text = text[: number.start()] + new + text[number.end() :]
    return replace(passage, text=text)


def next_to(quoted):
    value = quotes.decimal(quoted)
    return f"{value + Decimal(1).scaleb(value.as_tuple().exponent):f}"


@each_file
def test_every_number_is_tied_or_given(path):
    passages = quotes.passages(path)
    faults = [fault for passage in passages for fault in passage.faults()]
    assert not faults, "\n".join(faults)
    chapters = {quotes.chapter_of(path) for path in quotes.ROOT.glob("notebooks/*.ipynb")}
    assert {passage.chapter for passage in passages} <= {None, *chapters}


@each_file
def test_ties_outside_the_chapters_hold(path):
    names = {"coolant": coolant, "np": np, "measured": measured}
    ties = [tie for each in quotes.passages(path) if each.chapter is None for tie in each.ties]
    faults = [fault for tie in ties if (fault := tie.fault(float(eval(tie.expression, names))))]
    assert not faults, "\n".join(faults)


@each_file
def test_changing_or_swapping_any_result_is_noticed(path):
    for passage in quotes.passages(path):
        for number, tie in zip(passage.results, passage.ties, strict=True):
            changed = next_to(number[0])
            assert rewritten(passage, (number, changed)).faults(), (passage.where, number[0])
            assert replace(tie, quoted=changed).fault(float(quotes.decimal(tie.quoted)))
        for first, second in pairwise(passage.results):
            if first[0] != second[0]:
                swapped = rewritten(passage, (first, second[0]), (second, first[0]))
                assert swapped.faults(), (passage.where, first[0], second[0])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Chapter 12 has 6 neurons, `x = 350`.", None),
        ("It is −0.26 °C on 1,440 rows. <!-- numbers: −0.26 = a; given 1440 -->", None),
        ("It is 0.26 °C. <!-- numbers: −0.26 = a -->", "lacks"),
        ("It is 17% lower.", "neither tied nor given"),
        ("```\nprint(a, 99)  # 0.024\n```", "0.024 is neither"),
        ("It is 0.26. <!-- numbers: 0.26 = 0.26 -->", "computes it"),
        ("No figure. <!-- numbers: given 48 -->", "not in the text"),
    ],
)
def test_the_rules(text, fault):
    faults = [each for passage in quotes.passages_of(text, "x") for each in passage.faults()]
    assert len(faults) == bool(fault)
    assert all(fault in each for each in faults)


@pytest.mark.parametrize(
    ("value", "holds"), [(0.2615, True), (0.2624, True), (0.2626, False), (np.nan, False)]
)
def test_a_tie_holds_to_the_quoted_digits(value, holds):
    assert (quotes.Tie("0.262", "a", "x").fault(value) is None) == holds
