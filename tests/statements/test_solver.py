import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Eq, Max, Ne, Or, Rational, ceiling, exp, log, sqrt

from theory import Step, prove, rates, statements
from theory.realizable.selection import ERM, ERM_STEP
from theory.symbols import B, K, delta, eps, m

x, y = sympy.symbols("x y", real=True)
p = sympy.Symbol("p", positive=True)


def status(given, claim, **options):
    return prove(Step("", tuple(given), claim), **options).status


@pytest.mark.parametrize(
    ("hypotheses", "claim"),
    [
        ([x > 1], x**2 > x),
        ([], log(p) <= p - 1),
        ([], 1 - x <= exp(-x)),
        ([], log(1 - eps) <= -eps),
        ([x >= 3], log(x) > 1),
        ([x > 0, y > x], log(y) > log(x)),
        ([x >= 4], sqrt(x) >= 2),
        ([], ceiling(p) < p + 1),
        ([], Max(x, y) >= (x + y) / 2),
        ([m >= log(1 / delta) / eps], m * log(1 - eps) <= log(delta)),
    ],
)
def test_true_steps_are_proved(hypotheses, claim):
    assert status(hypotheses, claim) == "proved"


@pytest.mark.parametrize("step", [*rates.STEPS, ERM_STEP], ids=lambda step: step.text[:40])
def test_shared_steps_are_proved(step):
    assert prove(step).status == "proved"


@pytest.mark.parametrize(
    ("hypotheses", "claim"),
    [
        ([x > 0], x**2 > x),
        ([x >= 2], log(x) > 1),
        ([Or(Eq(x, 0), 1 / x > 1)], Ne(x, 0) & (x > 2)),
        ([m >= ERM.formula / 2], ERM_STEP.claim),
        ([m >= 2 * B**2 * log(1 / delta) / eps**2, K >= 1], ERM_STEP.claim),
    ],
)
def test_false_steps_come_with_a_true_counterexample(hypotheses, claim):
    proof = prove(Step("", tuple(hypotheses), claim))
    assert proof.status == "refuted"
    point = {s: proof.point[s.name] for s in sympy.Tuple(claim, *hypotheses).free_symbols}
    assert all(h.subs(point) for h in hypotheses)
    assert not claim.subs(point)


def test_contradictory_hypotheses_prove_nothing():
    assert status([x > 1, x < 0], x > 5) == "vacuous"


def test_hypotheses_contradictory_only_through_a_log_prove_nothing():
    assert status([p > 0, log(p) > p], p > 5) != "proved"


def test_division_by_zero_is_neither_proof_nor_counterexample():
    assert status([x >= 0], 1 / x >= 0) == "unknown"


def test_a_variable_exponent_is_never_refuted_wrongly():
    assert status([x >= 1], 2**x >= x, seconds=5) != "refuted"


def test_a_hopeless_problem_is_stopped():
    a, b, c = sympy.symbols("a b c", positive=True, integer=True)
    assert status([], Ne(a**3 + b**3, c**3), seconds=1) == "unknown"


def test_an_unknown_function_is_named():
    proof = prove(Step("", (), sympy.sin(x) <= 1))
    assert (proof.status, "sin" in proof.reason) == ("unknown", True)


_TERMS = [p, p**2, 1 / p, log(p), log(1 + p), exp(-p), sqrt(p), ceiling(p), Rational(1, 2), Rational(3)]
_GRID = [Rational(k, 8) for k in (1, 2, 4, 7, 8, 9, 16, 24, 80, 800)]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(_TERMS), min_size=3, max_size=3, unique=True))
def test_what_is_proved_holds_on_a_grid(terms):
    claim = sympy.Le(terms[0], terms[1] + terms[2], evaluate=False)
    proof = prove(Step("", (), claim), seconds=5)
    gap = terms[1] + terms[2] - terms[0]
    if proof.status == "proved":
        assert all(gap.subs(p, value).evalf(30) >= -1e-25 for value in _GRID)
    if proof.status == "refuted":
        assert gap.subs(p, proof.point.get("p", 1)).evalf(30) < 0


def test_no_step_was_folded_to_true_before_z3_saw_it():
    folded = [(s.id, step.text) for s in statements() for step in s.steps if step.claim in (True, False)]
    assert not folded
