"""Inputs on which sympy's numerics or floats give a wrong answer, and which must decide nothing."""

import math
import pickle

import pytest
import sympy
from sympy import Abs, Ge, Integral, Le, Limit, Lt, Max, Product, Rational, Sum, ceiling, exp, floor, log, oo, sqrt

from theory import Bound, Step, compare, parse, prove
from theory.decide.deadline import run_within
from theory.formulas import exact, inert
from theory.symbols import d, eps, n

i = sympy.Symbol("i", integer=True)
x, y, k = sympy.symbols("x y k", positive=True)
BUMP = Sum(exp(-((i - 60) ** 2)), (i, 1, oo))  # 1.77, of which sympy sees nothing
HALF, TINY = Rational(1, 2), Rational(1, 10**200)
BELOW_ONE = sqrt(2) * sqrt(HALF + TINY) - 2 * TINY  # by about 1e-200


def status(claim, *given, **options):
    return prove(Step("", given, claim), **options).status


@pytest.mark.parametrize(
    "large",
    [
        BUMP,
        Integral(exp(-((x - 10**4) ** 2)), (x, 0, oo)),
        Product(1 + exp(-((i - 60) ** 2)), (i, 1, oo)) - 1,
        Limit(x / (x + 10**40), x, oo),
        Sum(1 / i, (i, 1, oo)) / 10**6,
        Sum(1 / i, (i, 1, oo)) - Sum(1 / (i + 1), (i, 1, oo)),
    ],
    ids=["sum", "integral", "product", "limit", "divergent", "undefined"],
)
def test_what_sympy_only_estimates_proves_nothing(large):
    assert status(Le(large, HALF, evaluate=False)) in ("refuted", "unknown")


def test_a_claim_that_arrives_evaluated_is_not_taken_on_trust():
    for claim in (sympy.true, sympy.false):
        proof = prove(Step("", (), claim))
        assert (proof.status, "evaluate=False" in proof.reason) == ("unknown", True)


def test_a_formula_reaches_the_solvers_process_as_it_was_written():
    formula = Le(Max(BUMP, HALF, evaluate=False), floor(BELOW_ONE, evaluate=False), evaluate=False)
    assert run_within(60, sympy.srepr, formula) == sympy.srepr(formula)
    assert pickle.loads(pickle.dumps(Le(1, 2, evaluate=False))) is sympy.true  # what plain pickling does


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [
        (BELOW_ONE, 1),
        (floor(BELOW_ONE, evaluate=False), HALF),
        (1, ceiling(2 - BELOW_ONE, evaluate=False)),
        (0, Abs(BELOW_ONE - 1, evaluate=False)),
        (log(1 + TINY), TINY),
        (1 + TINY, exp(TINY)),
        (sympy.Float("0.1", 50), sympy.Float("0.1000000000000000000000000000001", 50)),
    ],
)
def test_constants_are_ordered_however_close(smaller, larger):
    assert status(Lt(smaller, larger, evaluate=False)) == "proved"
    assert status(Ge(smaller, larger, evaluate=False)) == "refuted"


def test_constants_are_equal_only_by_algebra():
    assert exact.order(log(6), log(2) + log(3)) == 0
    assert exact.rational(floor(log(8) / log(2), evaluate=False)) == 3
    assert exact.order(exp(TINY**20), sympy.S.One) is None


def test_only_what_has_a_value_is_below_infinity():
    assert exact.truth(Lt(1 / x, oo, evaluate=False), {x: 2})
    assert exact.truth(Lt(Sum(x**i, (i, 0, oo)), oo, evaluate=False), {x: 2}) is None
    with pytest.raises(ArithmeticError):
        exact.truth(Lt(1 / x, oo, evaluate=False), {x: 0})


def test_substitution_rounds_rigorously():
    assert Bound("m", floor(x)).at(x=BELOW_ONE) == 0
    assert Bound("m", ceiling(100 * x)).at(x=0.07) == 7
    assert Bound("m", Max(x, HALF)).at(x=BUMP) != HALF
    assert inert.substitute(x <= HALF, {x: BUMP}).is_Relational


def test_the_reader_rounds_rigorously():
    assert parse("floor(sqrt(2) sqrt(1/2 + 1e-200) - 2e-200)") == 0
    assert parse(r"\lceil \log(1 + 10^{-200}) \rceil") == 1


@pytest.mark.parametrize("power", [2 - BELOW_ONE, ceiling(2 - BELOW_ONE, evaluate=False), 1 + log(1 + TINY)], ids=str)
def test_a_comparison_misses_no_tiny_excess_in_an_exponent(power):
    assert compare(sympy.Pow(x, power, evaluate=False), x, seconds=3).status != "holds"


def test_a_precondition_is_decided_exactly():
    share = Bound("m", k, requires=(k <= x * y,))
    assert share(k=29, x=100, y=0.29) == 29
    assert share(k=1, x=3, y=1 / 3) == 1
    assert Bound("m", x, requires=(Lt(0, exp(-x), evaluate=False),))(x=1000) == 1000
    with pytest.raises(ValueError, match="needs"):
        Bound("m", x, requires=(Le(1 + x, 1, evaluate=False),))(x=1e-30)
    with pytest.raises(ValueError, match="cannot be decided"):
        Bound("m", x, requires=(Le(BUMP, x, evaluate=False),))(x=0.5)


def test_a_precondition_may_call_the_learners_rate():
    enough = Bound("m", k, requires=(k >= n(eps),))
    assert enough(k=10, eps=0.1, n=lambda eps: 1 / eps) == 10
    with pytest.raises(ValueError, match="needs k >= n"):
        enough(k=9, eps=0.1, n=lambda eps: 1 / eps)


def test_a_range_taken_from_a_name_is_shown_and_can_be_dropped():
    proof = prove(Step("", (), d >= 1))
    assert (str(proof), proof.assumed) == ("proved for d >= 1", ("d >= 1",))
    assert str(prove(Step("", (d < eps,), d < 1))).startswith("vacuous for d >= 1")
    assert status(d >= 1, named_ranges=False) == "refuted"
    with pytest.raises(ValueError, match="the name d implies this"):
        Bound("m", d)(d=0.5)
    assert Bound("m", d * eps, named_ranges=False)(d=0.5, eps=8) == 4


def test_a_bound_that_counts_nothing_is_not_rounded():
    assert Bound("radius", x / 1000, whole=False)(x=39) == 0.039


def test_a_rates_own_error_is_passed_on_whatever_it_says():
    def rate(eps):
        raise ValueError("math domain error, in my rate")

    with pytest.raises(ValueError, match="in my rate"):
        Bound("m", n(eps))(eps=0.1, n=rate)


@pytest.mark.parametrize(
    ("text", "value"),
    [("ceil(log2(1/x))", 3), ("10^400/x", math.inf), ("exp(x^40) - 1", 8.0**-40), ("log(x - 1)", math.nan)],
)
def test_a_value_as_a_float(text, value):
    found = exact.as_float(parse(text), {x: Rational(1, 8)})
    assert found == pytest.approx(value, rel=1e-15, abs=0, nan_ok=True)


def test_a_sum_remembers_only_what_its_index_leaves_alone():
    i, j, a = sympy.symbols("i j a")
    rebound = sympy.Sum((a + 1) * j * sympy.Sum((j + 1) * i + sympy.Sum(j + 1, (j, 0, i)), (i, 0, 2)), (j, 1, 3))
    by_loops = sum(3 * y * sum((y + 1) * x + sum(range(1, x + 2)) for x in range(3)) for y in (1, 2, 3))
    assert exact.rational(rebound, {a: 2}) == by_loops
    unneeded = sympy.Sum(sympy.Piecewise((1 / a, i > 5), (i, True)), (i, 1, 3))
    assert exact.rational(unneeded, {a: 0}) == 6
