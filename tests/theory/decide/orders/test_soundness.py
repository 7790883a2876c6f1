"""Generated questions. Set BOUNDS_FUZZ to a larger number of seeds for a longer search."""

import os
import random

import pytest
import sympy

from tests.theory.decide.orders.plane import posed
from tests.theory.decide.orders.reference import MP, NoValue, evaluate, is_true
from theory.decide.orders.paths import T
from theory.decide.orders.prover import Prover
from theory.decide.orders.refuter import candidates, diverges
from theory.formulas.inert import plug_in

SEEDS = range(int(os.environ.get("BOUNDS_FUZZ", "6")))
LEAVES = ["d", "n", "k", "1/eps", "d", "n", "eps", "2", "log(n)", "log(1/eps)", "n/d"]
SHAPES = [
    *["@ + @", "@*@", "@/@", "sqrt(@)", "log(1 + @)", "log(2 + @)", "max(@, @)", "min(@, @)", "@^2"] * 2,
    *["log(@)", "exp(@)", "exp(-@)", "2^@", "@^k", "(1 - eps)^@", "ceil(@)", "floor(@)", "@!", "@ - @"],
    *["abs(@ - @)", "exp(@) - 1", "binomial(n + d, d)*@", "log(3)*@", "1/(@ - 1)^2"],
]
GIVEN = ["d <= n", "k <= d <= n", "2d <= n", "k < d", "n >= d/eps", "n eps <= 1", "d <= 2^k", "eps in (0, 1)"]


def grow(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(LEAVES)
    text = rng.choice(SHAPES)
    while "@" in text:
        text = text.replace("@", f"({grow(rng, depth - 1)})", 1)
    return text


def generated(seed):
    """Two formulas, often differing in one place only, since unrelated ones are too easy to tell apart."""
    rng = random.Random(seed)
    while True:
        shape, shared, depth = rng.choice(SHAPES), grow(rng, 1), rng.choice((1, 2))
        f, g = (shape.replace("@", f"({grow(rng, depth)})", 1).replace("@", f"({shared})") for _ in "fg")
        g = rng.choice([g, g, f"{g} + {grow(rng, 1)}", f"({f})*({grow(rng, 1)})"])
        try:
            return *posed(f, g, rng.sample(GIVEN, rng.choice((0, 1, 1)))), rng
        except ValueError:
            continue


def points(region, rng, count):
    """Corners, ties, near-ties and values of very different sizes."""
    for _ in range(count):
        pool = [MP.mpf(2) ** rng.choice((1, 2, 3, rng.randint(1, 12), rng.randint(1, 90))) for _ in "ab"]
        point = {}
        for variable, span in region.ranges.items():
            x = rng.choice(pool) * rng.choice((1, 1, 2, 1 + MP.mpf(rng.random()) ** 8))
            point[variable] = x if span.high == sympy.oo else rng.choice((1 / x, 1 / x, 1 - 1 / x))
        sides = [(evaluate(c.left, point), c.sign, evaluate(c.right, point)) for c in region.conditions()]
        if all(a < b or (a == b and sign != "<") for a, sign, b in sides):
            yield point


def true_values(facts, point):
    values = {}
    for unknown, (kind, formula) in facts.unknowns.items():
        value = evaluate(formula, point)
        if 0 < abs(value) < 1e-60 or abs(value) > 1e60:
            raise NoValue  # the digits at hand could not tell a true fact from a false one
        values[unknown] = value if kind == "value" else MP.log(abs(value)) if value else MP.zero
    return values


@pytest.mark.parametrize("seed", SEEDS)
def test_every_fact_is_true_of_the_real_numbers(seed):
    f, g, region, rng = generated(seed)
    prover = Prover(region, thorough=True)
    if not (prover.gap_in(f) or prover.gap_in(g)):
        prover.excludes(prover.exceeding(f, g, {}), rounds=5)
    for point in points(region, rng, 10):
        try:
            values = true_values(prover.facts, point)
        except NoValue:
            continue
        assert all(is_true(fact.claim, values, 1e-80) for fact in prover.facts.facts), (f, g, point)


@pytest.mark.parametrize("seed", SEEDS)
def test_prover_and_refuter_agree_with_each_other_and_with_numbers(seed):
    f, g, region, rng = generated(1_000_000 + seed)
    prover = Prover(region, thorough=seed % 2 == 1)
    defined = not (prover.gap_in(f) or prover.gap_in(g))
    positive = defined and prover.excludes(prover.facts.term(g).value <= 0, rounds=8)
    proved = positive and prover.bounds(f, g, rounds=10)
    path = next((p for p in candidates(f, g, region, wide=proved) if diverges(f, g, region, p)), None)
    assert not (proved and path), (f, g, path)
    try:
        if path:
            ratio = plug_in(f, path) / plug_in(g, path)
            early, late = (evaluate(ratio, {T: MP.mpf(10) ** digits}) for digits in (24, 48))
            assert late > early or abs(late) < 1e-80 or abs(early) < 1e-80, (f, g, path)  # or digits ran out
        elif proved:
            limits = (m for m in (4, 2**10, 2**20) if at_most(prover, f, g, m))
            limit = next(limits, None)
            for point in points(region, rng, 60 if limit else 0):
                assert evaluate(f, point) <= limit * (1 + 1e-9) * evaluate(g, point) + 1e-80, (f, g, point)
    except NoValue:
        pass


def at_most(prover, f, g, limit):
    return prover.excludes(prover.exceeding(f, g, {}, prover.facts.log_of(limit)), rounds=4)
