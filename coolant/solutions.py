"""Lets `coolant.solutions.ch03_backprop` and its like be imported from notebooks/solutions/."""

from coolant.files import NOTEBOOKS

__path__ = [str(NOTEBOOKS / "solutions")]
