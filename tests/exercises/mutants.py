"""Spoil a solution in every small way, and see which of the results a check lets through."""

import ast
import sys
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace

import numpy as np

from coolant.exercises.judge import judge
from coolant.exercises.source import as_typed, variant

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitOr: [ast.BitAnd, ast.BitXor],
    ast.BitAnd: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
# What may stand for a call, by its name. `{}` is its arguments; for a method, the object is first.
CALLS = {
    "mean": ["np.median({})", "np.sum({})"],
    "sum": ["np.mean({})", "np.max({})"],
    "std": ["np.var({})"],
    "min": ["np.max({})", "np.mean({})"],
    "max": ["np.min({})", "np.mean({})"],
    "argmin": ["np.argmax({})"],
    "argmax": ["np.argmin({})"],
    "any": ["np.all({})"],
    "all": ["np.any({})"],
    "ceil": ["np.floor({})", "np.floor({}) + 1", "np.round({})"],
    "round": ["int({})"],
    "int": ["round({})"],
    "tanh": ["np.sin({})"],
    **{name: ["({})"] for name in ("abs", "sqrt", "exp", "log", "sort", "copy")},
}
ROUNDED = ["rounded({}, 3)", "truncated({})"]
# A review accepts any method that is good enough, so only a ruined result is sure to be wrong.
RUINED = ["0 * ({})", "np.nan * ({})"]


def changes(node):
    """Each node that could be written by mistake for `node`."""
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (altered(node, op=op()) for op in OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.AugAssign):
        yield ast.Assign([node.target], node.value, lineno=0)
    if isinstance(node, ast.Compare):
        for op in OPERATORS.get(type(node.ops[0]), []):
            yield altered(node, ops=[op(), *node.ops[1:]])
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        steps = [-1, 1] if type(node.value) is int else [node.value / 20 or 0.1]
        yield from (expression("({})", ast.Constant(node.value + step)) for step in steps)
    if isinstance(node, ast.Call):
        owner = getattr(node.func, "value", None)
        itself = [owner] if owner and ast.unparse(owner) not in ("np", "math") else []
        for template in CALLS.get(getattr(node.func, "attr", getattr(node.func, "id", "")), []):
            yield expression(template, *itself, *node.args, *node.keywords)
        for keyword in (each for each in node.keywords if each.arg != "strict"):
            yield altered(node, keywords=[each for each in node.keywords if each is not keyword])
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.BinOp):
        yield from wrapped(node, ROUNDED)
    if isinstance(node, ast.Return) and node.value:
        yield from wrapped(node, ROUNDED)


def ruins(node):
    if isinstance(node, ast.Return) and node.value:
        yield from wrapped(node, RUINED)


def wrapped(statement, templates):
    for template in templates:
        if not isinstance(statement.value, ast.Tuple):
            yield altered(statement, value=expression(template, statement.value))
        for place, part in enumerate(getattr(statement.value, "elts", [])):
            if not isinstance(part, ast.Starred):
                changed = deepcopy(statement)
                changed.value.elts[place] = expression(template, part)
                yield changed


def altered(node, **fields):
    return type(node)(**vars(node) | fields)


def expression(template, *arguments):
    return ast.parse(template.format(", ".join(map(ast.unparse, arguments))), mode="eval").body


def mutants(exercise):
    """The source of each mutant."""
    tree = ast.parse(as_typed(exercise.solution))
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            is_list = isinstance(value, list)
            for place, node in enumerate(value if is_list else [value]):
                for other in (ruins if exercise.review else changes)(node):
                    new = [*value[:place], other, *value[place + 1 :]] if is_list else other
                    setattr(parent, field, new)
                    yield ast.unparse(tree)
                    setattr(parent, field, value)
    if not (exercise.use or exercise.review):  # an argument stuck at its first value
        heading, body = ast.unparse(tree).split("\n", 1)
        for argument, value in zip(
            tree.body[0].args.args, next(iter(exercise.cases())), strict=False
        ):
            if isinstance(value, int | float):
                yield f"{heading}\n    {argument.arg} = {value}\n{body}"


@contextmanager
def limited(lines):
    """Stop a mutant that loops for ever."""

    def count(frame, event, argument):
        nonlocal lines
        lines -= 1
        if lines < 0:
            raise TimeoutError
        return count

    before = sys.gettrace()
    sys.settrace(lambda frame, *_: count if frame.f_code.co_filename == "<variant>" else None)
    try:
        yield
    finally:
        sys.settrace(before)


def survivors(exercise):
    """The changed line of each mutant that passes."""
    cases = list(exercise.cases())
    plain = replace(exercise, mistakes=[], cases=lambda: cases)
    lines = ast.unparse(ast.parse(as_typed(exercise.solution))).splitlines()
    found, tried, met_fractions = set(), set(mutants(exercise)), []

    def spoiler(change):
        def spoil(value, *more):
            fractional = np.asarray(value).dtype.kind == "f"
            met_fractions.append(fractional)
            return change(value, *more) if fractional else value

        return spoil

    helpers = {"rounded": spoiler(np.round), "truncated": spoiler(np.trunc), "np": np}
    assert tried
    for source in tried:
        met_fractions.clear()
        with limited(300_000):
            passes = judge(plain, variant(exercise.solution, source, **helpers)).status == "passed"
        if passes and (any(met_fractions) or not met_fractions):  # whole numbers need no rounding
            found |= {line.strip() for line in source.splitlines() if line not in lines}
    return found
