import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Eq, Le, Lt, Max, Ne, Or, Product, Rational, Sum, ceiling, exp, harmonic, log, sqrt

from theory import Step, prove, rates, statements
from theory.decide.steps.goals import Goal
from theory.decide.steps.methods import factors
from theory.decide.steps.obligations import context_of
from theory.formulas.algebra.reading import Reader, written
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


def test_a_variable_exponent_is_proved():
    assert status([x >= 1], 2**x >= x) == "proved"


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


whole = sympy.Symbol("whole", integer=True)


@pytest.mark.parametrize(
    ("hypotheses", "claim"),
    [
        ([x**100 >= 1], x > 0),
        ([x**-101 <= 1], x > 0),
        ([x ** Rational(1, 100) <= 1], x > 0),
        ([p <= 1, y >= 1, (1 - p) ** y <= Rational(1, 2)], p < 1),
        ([x**y >= 4], x >= 0),
        ([x**whole >= 4], x >= 0),
        ([x <= 1, y > 0], x**y >= 0),
        ([x >= 0], x**y >= 0),
    ],
)
def test_a_power_does_not_assume_that_its_base_is_positive(hypotheses, claim):
    assert status(hypotheses, claim) in ("refuted", "unknown")


def test_a_power_of_zero_is_defined():
    assert status([x >= 0, y > 0], x**y >= 0) == "proved"
    assert status([m >= log(1 / delta) / eps], (1 - eps) ** m > 0) == "proved"


i = sympy.Symbol("i", integer=True)
count = sympy.Symbol("count", integer=True, nonnegative=True)


@pytest.mark.parametrize(
    ("term", "least"),
    [(Sum(1 / count, (i, 1, count)), 1), (Product(2 ** (1 / count), (i, 1, count)), 2)],
    ids=["sum", "product"],
)
def test_an_empty_sum_does_not_cancel_against_its_terms(term, least):
    enough = Le(term, x, evaluate=False)
    assert status([enough], x >= least) == "refuted"
    assert status([enough, count >= 1], x >= least) == "proved"


def test_a_sum_that_may_be_empty_is_still_added_up():
    assert status([], Le(Sum(log(p), (i, 1, count)), count * p, evaluate=False)) == "proved"


def test_a_hypothesis_may_hold_a_harmonic_number():
    assert status([Le(2, harmonic(count), evaluate=False)], count >= 5) == "refuted"


def test_dropping_factors_comes_to_an_end():
    """A derivative of the binary entropy's margin, in which both 1 - p and p - 1 stand in denominators."""
    logs = (2 * log(1 - p) - 1 - 2 * log(1 - p) / p) / (p**2 * (p - 1) ** 3)
    roots = (3 / p - 4) / (2 * sqrt(p) ** 3 * sqrt(1 - p) ** 3 * (p - 1) ** 2)
    goals = [Goal.of(context_of([Lt(0, p, evaluate=False), 5 * p < 2])[0], Reader().term(logs + roots))]
    for _ in range(10):
        goals = [goal for before in goals for plan in factors.drop(before) for goal in plan.goals]
    assert not goals


def test_a_float_is_its_decimal():
    assert status([x >= 0.3], 10 * x >= 3) == "proved"
    assert status([x >= 0.1], 10 * x > 1) == "refuted"


@pytest.mark.parametrize("assumption", ["nonzero", "odd"])
def test_a_counterexample_keeps_to_the_symbols_assumptions(assumption):
    z = sympy.Symbol("z", **{assumption: True})
    assert status([], Ne(z + z**3, 0, evaluate=False)) != "refuted"


def test_a_relation_between_numbers_is_decided():
    assert status([Le(1, 2, evaluate=False)], Le(3, 2, evaluate=False)) == "refuted"


def test_a_proof_states_the_ranges_that_it_took_for_granted():
    assert str(prove(Step("", (), K * eps < K))) == "proved for K >= 1, eps > 0, eps < 1"


@pytest.mark.parametrize(
    ("hypotheses", "claim", "cause"),
    [
        ([], "len('abc') > 2", "not str"),
        (["x > 1"], x > 0, "not str"),
        ([x == 1], x > 0, r"write Eq\(a, b\)"),
        ([sympy.Symbol("x", positive=True) > 2], x > 1, "two symbols named x"),
    ],
)
def test_a_step_that_cannot_mean_what_it_seems_to_is_refused(hypotheses, claim, cause):
    with pytest.raises(ValueError, match=cause):
        Step("", tuple(hypotheses), claim)


@pytest.mark.parametrize("term", ["2**i", "3 * 2**(-i/2)", "exp(1 - 2*i)", "(2/3)**i * 5**(i + 1)"])
@pytest.mark.parametrize("last", [1, 2, 30])
def test_a_geometric_sum_is_read_in_closed_form(term, last):
    i, n = sympy.symbols("i n", integer=True)
    summand = sympy.sympify(term, {"i": i})
    closed = written(Reader().term(Sum(summand, (i, 2, n))))
    assert not closed.has(Sum)
    assert abs((closed.subs(n, last) - sum(summand.subs(i, k) for k in range(2, last + 1))).evalf(60)) < 1e-25
