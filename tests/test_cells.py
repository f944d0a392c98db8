"""Finding the checks in a cell."""

from coolant.cells import checks_in, without_checks


def test_a_check_is_found_in_a_cell_that_does_not_parse():
    check = "exercises.check(\n    'scale', scale\n)  # mine"
    cell = f'def scale(x:\n# exercises.check("old", old)\n{check}\n'
    assert checks_in(cell) == [("scale", check)]
    assert without_checks(cell) == 'def scale(x:\n# exercises.check("old", old)'
