"""A formula is called monotone only where it is."""

import pytest
import sympy

from tests.theory.decide.orders.plane import region, x
from theory import parse
from theory.decide import ask
from theory.decide.orders.monotone import decide_monotone
from theory.formulas.conditions import Relation


@pytest.mark.parametrize(
    ("text", "given", "direction"),
    [
        ("-x", "x > 2", -1),
        ("1/x", "x > 2", -1),
        ("2^(-x)", "x > 2", -1),
        ("(1/2)^x", "x > 2", -1),
        ("(3/2)^x", "x > 2", 1),
        ("ceil(x) log(x)", "x > 2", 1),
        ("x/log(x)", "x > 3", 1),
        ("x!", "x > 2", 1),
        ("binomial(x, 2)", "x > 2", 1),
        ("ceil(x) (2 - x)", "x > 2", -1),
        ("-y ceil(x)", "y > 2", -1),
        ("max(2x, 9) - x", "x >= 5", 1),
        ("max(2x, 9) - x", "x > 2", None),
        ("(ceil(x) - 5)^2", "x > 2", None),
        ("1/(x - 4)", "abs(x - 4) >= 1", None),
        ("x!", "x in (0, 4]", None),
        ("x log(x)", "x in (0, 4]", None),
        ("(x - 3)^2", "x > 2", None),
        ("binomial(8, x)", "x <= 8", None),
        ("1/(x - 4)", "(x - 4)^2 >= 1", None),
    ],
)
def test_a_formula_is_called_monotone_only_in_its_own_direction(text, given, direction):
    held = [way for way in (1, -1) if decide_monotone(parse(text), x, way, region(given), {}).status == "holds"]
    assert held == ([direction] if direction else [])


def test_an_unspecified_function_moves_only_as_declared():
    call = sympy.Function("n", positive=True)(x)
    found = [
        [decide_monotone(formula, x, way, region(), {"n": -1}).status for way in (1, -1)]
        for formula in (call, 1 / call, x * call)
    ]
    assert found == [["unknown", "holds"], ["holds", "unknown"], ["unknown", "unknown"]]


def test_a_monotone_answer_names_the_direction_that_it_decided():
    found = [ask(Relation(x, way, x), seconds=120) for way in ("increases in", "decreases in")]
    assert [(answer.claim, answer.status) for answer in found] == [
        ("x never decreases as x grows", "holds"),
        ("x never increases as x grows", "fails"),
    ]
