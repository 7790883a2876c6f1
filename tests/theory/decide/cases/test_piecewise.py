"""Exact integrals against a fine sum of heights."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb, fmpq

from theory.decide.cases.case import Case
from theory.decide.cases.draws import Dice
from theory.decide.cases.question import Question
from theory.formulas.structure import TRUE, ZERO, name, node, number

X = name("x")
CELLS = 24  # in a unit, so that each jump of these formulas lies between two cells


def line(rng):
    slope, shift = int(rng.choice([-2, -1, 1, 2])), Fraction(int(rng.integers(-4, 5)), 3)
    return node("add", node("mul", number(slope), X), number(shift))


def integrand(rng, depth):
    kind = rng.choice(["line", "call", "indicator", "chance"] if depth == 0 else ["add", "mul", "pow"])
    if kind in ("add", "mul"):
        return node(str(kind), integrand(rng, depth - 1), integrand(rng, depth - 1))
    if kind == "pow":
        return node("pow", integrand(rng, depth - 1), number(2))
    if kind == "chance":
        return node("mean", node("indicator", node("<=", line(rng), name("Y"))), TRUE)
    if kind == "indicator":
        return node("indicator", node("and", node("<", line(rng), ZERO), node("<=", line(rng), line(rng).args[1])))
    return node("call", name("f"), line(rng), label="function") if kind == "call" else line(rng)


@pytest.mark.parametrize("seed", range(40))
def test_it_is_the_limit_of_sums(seed):
    rng = np.random.default_rng(seed)
    low, high = (int(end) for end in rng.choice(range(-3, 4), 2, replace=False))
    integral = node("integral", integrand(rng, 2), number(low), number(high), label="x")
    facts = [node("is", name("Y"), label="random"), node("in", name("Y"), node("integers", number(-2), number(2)))]
    readings = Question(node("=", integral, ZERO), facts).readings
    case = Case(readings.wide(), Dice(rng), {}, sure=True)
    case.most_work = 10**7
    integral = readings.claim.args[0]
    found = case.value(integral, {})
    step = fmpq(1 if low < high else -1, 4 * CELLS)
    middles = (low + step * (k + fmpq(1, 2)) for k in range(4 * CELLS * abs(high - low)))
    terms = [case.value(integral.args[0], {"x": x}) * step for x in middles]
    assert type(found) is fmpq
    assert float(arb(found)) == pytest.approx(float(sum(terms)), abs=1e-3 * float(sum(map(abs, terms))))
