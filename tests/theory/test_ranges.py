"""What a name implies, and what replaces it."""

import itertools
import math
import random
from fractions import Fraction

import pytest
import sympy

from theory import Bound, Step, compare, prove
from theory.decide import ask
from theory.decide.orders.question import OrderQuestion
from theory.formulas.reading.bounds import read_bounds
from theory.formulas.reading.conditions import read_conditions
from theory.formulas.reading.grammar import Notation
from theory.symbols import d, eps


@pytest.mark.parametrize(
    ("name", "given", "readings"),
    [
        ("eps", [], ["(0, 1/4]"]),
        ("eps", ["eps < 1"], ["(0, 1)"]),
        ("eps", ["2 eps <= 10"], ["(0, 5]"]),
        ("eps", ["eps > 1/2"], ["(1/2, inf)"]),
        ("eps", ["eps > 0"], ["(0, 1/4]", "(0, inf)"]),
        ("eps", ["eps^2 <= 9"], ["(0, inf)"]),
        ("n", [], ["[2, inf)"]),
        ("n", ["n >= 1"], ["[1, inf)"]),
        ("n", ["n <= 5"], ["[2, 5]"]),
        ("n", ["n <= 1"], ["(0, 1]"]),
        ("n", ["n > 1", "n integer"], ["[2, inf)"]),
        ("h", [], ["[2, inf)", "(0, 1/4]"]),
        ("h", ["h <= 5"], ["[2, 5]", "(0, 5]"]),
        ("h", ["h > 3", "h >= 3", "h < 5", "h <= 5"], ["(3, 5)"]),
        ("h", ["h in [1, 5]", "h in (3, 9]"], ["(3, 5]"]),
        ("h", ["h in [0, 1]"], ["(0, 1]"]),
        ("h", ["h = 1"], ["[1, 1]"]),
        ("Delta", [], ["(0, 1/4]", "[2, inf)"]),
        ("depth", [], ["[2, inf)"]),
    ],
)
def test_the_readings_of_a_variable_in_a_comparison(name, given, readings):
    regions = OrderQuestion(*read_bounds(name, "1", given, "O"), 120).regions()
    assert [region.describe()[0].removesuffix(" integer") for region in regions] == [f"{name} in {r}" for r in readings]


@pytest.mark.parametrize(
    ("f", "g", "name"),
    [
        ("1/h^2", "1/h", "h"),
        ("1/r^2", "1/r", "r"),
        ("L", "L^2", "L"),
        ("1/eps_1^2", "1/eps_1", "eps_1"),
        ("1/eps_1", "1/eps_1^2", "eps_1"),
        (r"1/\epsilon'^2", r"1/\epsilon'", "eps_prime"),
        ("1/(1-gamma)^4", "1/(1-gamma)^3", "gamma"),
        ("d/(1-2 eta)^2", "d/(1-2 eta)", "eta"),
        ("eta/(1-2 eta)", "eta", "eta"),
        ("d/(1-eta)", "d", "eta"),
        ("d/(1-gamma)", "d", "gamma"),
        ("1/(1-gamma^2)", "1", "gamma"),
        ("1/log(1/gamma)", "1", "gamma"),
        ("1/(1-2p)^2", "1", "p"),
        ("1/(kappa - 1)", "1", "kappa"),
        ("log(T)/Delta^2", "log(T)/Delta", "Delta"),
        ("1/Delta", "Omega(1/Delta^2)", "Delta"),
        ("tau^2", "tau", "tau"),
        ("x", "x^2 y + x y^2 + x^2/y + x^2", "x"),
    ],
)
def test_an_answer_that_turns_on_an_unstated_range_asks_for_it(f, g, name):
    answer = compare(f, g, seconds=120)
    assert answer.status == "unknown"
    assert f"give the range of {name}" in answer.reason


@pytest.mark.parametrize(
    ("f", "g", "given", "status"),
    [
        ("1/(1-gamma)^3", "1/(1-gamma)^4", [], "holds"),
        ("1/(1-gamma)^4", "1/(1-gamma)^3", ["gamma in (0, 1/2]"], "holds"),
        ("1/(1-gamma)^4", "1/(1-gamma)^3", ["gamma < 1"], "fails"),
        ("d/(1-2 eta)^2", "d", [], "holds"),
        ("d/(1-2 eta)^2", "d", ["eta < 1/2"], "fails"),
        ("log(T)/Delta", "T/Delta", [], "holds"),
        ("1/Delta^2", "1/Delta", ["Delta >= 3"], "holds"),
        ("1/(1 - eps)", "1", [], "holds"),
        ("1/(n - 1)", "1/n", [], "holds"),
        ("log(x)", "x", [], "holds"),  # for small x the left side is no bound at all
        ("1", "log(1/eps)", ["eps <= 1/2"], "holds"),
        ("1", "log(1/eps)", ["eps < 1"], "fails"),
        ("1/eps", "1/x", ["x <= eps"], "holds"),
        ("n", "eta", ["eta >= n"], "holds"),
        ("n/(n-k)", "n", ["k < n"], "unknown"),
        ("n/(n-k)", "n", ["k < n", "n, k in (1, inf)"], "fails"),
        ("n/(n-k)", "1", ["k < n", "n, k integer"], "fails"),
        ("1/(2n - 2k + 1)^2", "1", ["n, k integer"], "unknown"),
        ("1", "ceil(x)", ["x in [0, 1]"], "unknown"),
    ],
)
def test_an_answer_under_the_ranges_that_are_stated(f, g, given, status):
    assert compare(f, g, given=given, seconds=120).status == status


@pytest.mark.parametrize(
    ("given", "claim", "status"),
    [
        ((), sympy.exp(eps) - 1 <= 2 * eps, "proved"),
        ((2 * eps <= 10,), sympy.exp(eps) - 1 <= 2 * eps, "refuted"),
        ((eps**2 <= 25,), sympy.exp(eps) - 1 <= 2 * eps, "refuted"),
        ((eps >= 2,), eps <= eps**2, "proved"),
        ((d <= 100,), d <= d**2, "proved"),
        ((d >= 0.5,), d <= d**2, "refuted"),
        ((d <= 0.5,), d**2 <= d, "proved"),
    ],
)
def test_a_hypothesis_replaces_the_convention_for_a_shared_symbol(given, claim, status):
    assert prove(Step("", given, claim)).status == status


def test_so_does_a_precondition_of_a_bound():
    assert Bound("m", 8 / eps, requires=(eps <= 5,))(eps=4) == 2
    with pytest.raises(ValueError, match="the name eps implies this"):
        Bound("m", 8 / eps)(eps=4)


def exactly(claim, *given):
    (relation,), *conditions = (read_conditions(text, Notation(signed=True)) for text in (claim, *given))
    return ask(relation, [*itertools.chain(*conditions)], seconds=120, cases=False)


SMALL, LARGE = (0, Fraction(1, 4)), (2, math.inf)
READINGS = dict.fromkeys(("h", "L", "sigma", "Delta", "x", "p"), (SMALL, LARGE))
READINGS |= {"eps": (SMALL,), "eta": (SMALL,), "n": (LARGE,), "kappa": (LARGE,)}


def supremum(exponents, reading):
    """Of a product of powers."""
    ends = [(span[power > 0], power) for power, span in zip(exponents, reading, strict=True)]
    return math.inf if any(end in (0, math.inf) for end, _ in ends) else math.prod(Fraction(x) ** k for x, k in ends)


@pytest.mark.parametrize("seed", range(40))
def test_an_answer_on_unstated_ranges_is_that_of_every_reading(seed):
    rng = random.Random(seed)
    names = rng.sample(sorted(READINGS), rng.randint(2, 4))
    exponents, limit = [rng.choice((-2, -1, 1, 2)) for _ in names], rng.choice((Fraction(1, 1000), Fraction(1, 8), 1))
    product = " * ".join(f"{name}^({power})" for name, power in zip(names, exponents, strict=True))
    highest = [supremum(exponents, reading) for reading in itertools.product(*map(READINGS.get, names))]

    status = exactly(f"{product} <= {limit}").status
    assert (status == "fails") == all(value > limit for value in highest)
    assert status != "holds" or all(value <= limit for value in highest)

    bounded = {value < math.inf for value in highest}
    expected = "unknown" if len(bounded) > 1 else "holds" if True in bounded else "fails"
    assert compare(product, "1", seconds=120).status == expected


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        ("h <= L", [], "unknown"),
        ("x <= y", [], "unknown"),
        ("h^2 L <= h L^2", [], "unknown"),
        ("(a + b)^2 <= 2 a^2 + b^2", [], "fails"),
        ("x_1 x_2 <= (x_1^2 + x_2^2)/4", [], "fails"),
        ("p <= q", ["p != q"], "fails"),
        ("h + L + G + R + D + B <= 0", [], "fails"),
        ("h + L + G + R + D + B + r <= 0", [], "unknown"),  # too many readings to try
    ],
)
def test_only_names_of_one_kind_share_a_reading(claim, given, status):
    answer = exactly(claim, *given)
    assert answer.status == status
    assert status == "fails" or "give the range of" in answer.reason
