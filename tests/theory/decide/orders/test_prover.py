"""The prover alone, at the ties and changes of sign where a slip would show."""

from fractions import Fraction

import pytest
import sympy

from tests.theory.decide.orders.plane import region
from theory import parse
from theory.decide.orders.argument import by_single_terms
from theory.decide.orders.prover import Prover
from theory.formulas.conditions import Relation


@pytest.mark.parametrize(
    ("text", "fine", "undefined"),
    [
        ("log(x - 2)", "x > 2", "x >= 2"),
        ("1/(x - 2)", "x > 2", "x >= 2"),
        ("1/(x - 3)^2", "x < 3", "x <= 3"),
        ("sqrt(x - 3)", "x >= 3", "x >= 2.5"),
        ("1/sqrt(x - 2)", "x > 2", "x >= 2"),
        ("(x - 2)^x", "x > 2", "x >= 2"),
        ("(x - 3)!", "x >= 3", "x >= 2.5"),
        ("binomial(x, 3)", "x >= 3", "x >= 2.5"),
        ("binomial(x, x - 3)", "x >= 3", "x >= 2.5"),
    ],
)
def test_a_formula_is_defined_up_to_the_edge_and_no_further(text, fine, undefined):
    assert Prover(region(fine)).gap_in(parse(text)) is None
    assert Prover(region(undefined)).gap_in(parse(text)) is not None


@pytest.mark.parametrize(
    ("left", "sign", "right", "true"),
    [
        ("0", "<=", "x - 2", True),
        ("0", "<", "x - 2", False),
        ("0", "=", "x", False),
        ("0", "<=", "-x", False),
        ("0", "<=", "3 - x", False),
        ("0", "<=", "abs(x - 3)", True),
        ("0", "<", "abs(x - 3)", False),
        ("0", "<", "abs(x - 1)", True),
        ("1", "<", "x", True),
        ("2", "<", "x", False),
        ("x", "<=", "2", False),
        ("0", "<", "log(x - 1)", False),
    ],
)
def test_an_inequality_is_shown_only_if_true(left, sign, right, true):
    prover = Prover(region())
    assert prover.gap_in(parse(right)) is None
    for _ in range(2):  # the second answer may come from memory
        assert prover.shows(Relation(parse(left), sign, parse(right))) == true


@pytest.mark.parametrize("thorough", [False, True])
@pytest.mark.parametrize(
    ("f", "g", "given", "true"),
    [
        ("x", "1", [], False),
        ("x", "1/x", [], False),
        ("x^y", "x^(-y)", [], False),
        ("x^(2y)", "x^y", [], False),
        ("x", "1", ["x constant"], True),
        ("x y", "x", ["y constant"], True),
        ("x y", "y", ["y constant"], False),
        ("x + y", "y", ["y constant"], False),
        ("log(x + y)", "1", ["y constant"], False),
    ],
)
def test_the_prover_alone_bounds_only_what_is_bounded(f, g, given, true, thorough):
    """In `decide` the refuter goes first, and would hide a proof of something false."""
    prover = Prover(region(*given, over="x + y"), thorough=thorough)
    assert prover.gap_in(parse(f)) is prover.gap_in(parse(g)) is None
    assert prover.bounds(parse(f), parse(g), rounds=8) == true


@pytest.mark.parametrize(("power", "true"), [(Fraction(1, 2), False), (Fraction(2), True)])
def test_a_hidden_factor_counts_at_its_own_power(power, true):
    prover, logarithm = Prover(region()), parse("log(x)")
    assert prover.gap_in(logarithm) is None
    assert prover.bounds(logarithm, sympy.S.One, hidden={logarithm: power}) == true


@pytest.mark.parametrize(
    ("f", "g", "true"),
    [
        ("x log(y) + y", "x y + 1", True),
        ("x y + y", "x log(y) + y", False),
        ("x + y", "x + y - 4", False),  # each term has its like, but the negative one spoils the sum
    ],
)
def test_terms_absorb_terms_only_if_all_are_positive(f, g, true):
    prover = Prover(region(over="x + y"))
    assert prover.gap_in(parse(f)) is prover.gap_in(parse(g)) is None
    assert bool(by_single_terms(prover, parse(f), parse(g))) == true


def test_a_problem_on_which_the_quick_solver_gives_up_goes_to_the_default_one():
    prover = Prover(region(over="x + y"))
    prover._solver.set("rlimit", 1)
    assert prover.bounds(parse("sqrt(x y)"), parse("x + y"))
    assert not prover.bounds(parse("x + y"), parse("sqrt(x y)"))
    assert not prover._may_retry
