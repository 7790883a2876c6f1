"""Seeded steps that are false by construction. mpmath, at 120 digits, is the reference. STEPS_FUZZ sets how many."""

import os
import random
import runpy
from pathlib import Path

import mpmath
import pytest
import sympy
from flint import ctx
from sympy import Abs, Le, Max, Min, Rational, Sum, binomial, ceiling, exp, factorial, floor, log, sqrt

from theory import Step, ranges
from theory.decide.steps import goals, search
from theory.decide.steps.comparisons import clauses
from theory.decide.steps.decide import decide
from theory.decide.steps.obligations import context_of, derived
from theory.formulas import exact
from theory.formulas.algebra.calculus import derivative, is_smooth
from theory.formulas.algebra.reading import Reader, variable, written

SEEDS = range(int(os.environ.get("STEPS_FUZZ", 12)))
x, y = sympy.symbols("x y", real=True)
n, i = sympy.symbols("n i", integer=True)
RANGES = [(0, 1), (0, 3), (1, None), (0, None), (-1, 1), (-2, 0), (None, None)]
OF_ONE = [log, exp, sqrt, Abs, floor, ceiling, lambda a: 1 / a, lambda a: a**2, lambda a: log(1 + a), lambda a: -a]
OF_TWO = [sympy.Add, sympy.Add, sympy.Mul, sympy.Mul, sympy.Pow, Max, Min, lambda a, b: a - b, lambda a, b: a / b]
COUNTS = [factorial(n), binomial(2 * n, n), *(Sum(f, (i, 1, n)) for f in (1 / i, 1 / sqrt(i), x**i, binomial(n, i)))]


def formula(rng, depth):
    if not depth:
        return rng.choice([x, x, x, y, y, n, 1 - x, Rational(rng.randint(1, 5), 2), rng.choice(COUNTS)])
    if rng.random() < 0.4:
        return rng.choice(OF_ONE)(formula(rng, depth - 1))
    return rng.choice(OF_TWO)(formula(rng, depth - 1), formula(rng, rng.randrange(depth)))


def value(expression, point):
    """None unless every part is real and moderate."""
    with mpmath.workdps(120):
        at = [mpmath.mpf(point[s].p) / point[s].q for s in (x, y)]
        expression = expression.replace(Sum, lambda f, limit: sum(f.subs(i, k + 1) for k in range(point[n])))
        try:
            for part in sympy.postorder_traversal(expression):
                found = sympy.lambdify((x, y, n), part, "mpmath")(*at, mpmath.mpf(int(point[n])))
                if isinstance(found, complex | mpmath.mpc) or not abs(found) < 1e6:
                    return None
        except (ArithmeticError, ValueError):
            return None
        return Rational(mpmath.nstr(mpmath.mpf(found), 100))


def case(seed):
    """A formula, its hypotheses, and a point that satisfies them, often at or near their boundary."""
    rng = random.Random(seed)
    while True:
        point, given = {n: sympy.Integer(rng.choice([1, 1, 2, 5]))}, [n >= 1]
        for symbol in (x, y):
            low, high = rng.choice(RANGES)
            given += [sympy.Rel(symbol, end, sign) for end, sign in ((low, ">="), (high, "<=")) if end is not None]
            low, high = -4 if low is None else low, 7 if high is None else high
            share = rng.choice([0, 1, Rational(1, 2**20), Rational(rng.randrange(64), 64)])
            point[symbol] = sympy.S(low + (high - low) * share)
        try:
            f = formula(rng, rng.choice([2, 2, 3]))
        except ValueError:  # a maximum of what is not real
            continue
        if f.free_symbols and not f.has(sympy.I, sympy.zoo, sympy.nan, sympy.re) and (v := value(f, point)) is not None:
            return f, given, point, v, rng


def false_step(seed):
    f, given, _, v, rng = case(seed)
    scale = 10 ** rng.choice([1, 9, 40])
    side = rng.choice([1, -1])
    return Step("", tuple(given), Le(side * f, floor(side * v * scale - Rational(1, 2)) / scale, evaluate=False))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_false_step_is_never_proved(seed):
    step = false_step(seed)
    proof = decide(step.claim, step.given, deepest=2)
    assert proof.status in ("fails", "unknown")
    if proof.status == "fails":
        point = {s: proof.witness.get(s.name, sympy.S.One) for s in (x, y, n)}
        assert all(hypothesis.subs(point) for hypothesis in step.given)
        if point[n] < 30 and (v := value(step.claim.lhs, point)) is not None:
            assert v > step.claim.rhs - Rational(1, 10**90)


def near_misses():
    """False textbook steps, which lead the methods much further than random ones do."""

    def pick(lines):
        false = [line for line in lines if line.startswith("false") and ", oo))" not in line]  # no infinite sum
        return random.Random(0).sample(false, min(len(SEEDS) // 2, len(false)))

    steps = runpy.run_path(str(Path(__file__).with_name("textbook.py")))["steps"]
    return [step for step, _ in steps("steps.txt", pick)]


def beyond_a_hypothesis():
    """The margin is 0 at x = 0 and rises where the hypothesis holds, but the way from there to 0 leads out of that."""
    return [Step("", (x > 0, x + x**3 >= 3), Le(1 + 2 * x, exp(x), evaluate=False))]


@pytest.mark.parametrize(
    "step", [*(false_step(seed + 10**6) for seed in SEEDS[::2]), *near_misses(), *beyond_a_hypothesis()]
)
def test_the_methods_prove_no_false_step_when_no_sample_stops_them(step, monkeypatch):
    monkeypatch.setattr(goals.Goal, "is_plausible", lambda _: True)
    monkeypatch.setattr(search, "_MOST_GOALS", 30)
    with ctx.workprec(256):
        ((claim,),) = clauses(step.claim)
        signs = [sign for symbol in step.claim.free_symbols for sign in ranges.signs(symbol)]
        assert derived(context_of([*signs, *step.given])[0], [claim.fact], search.ProofSearch(), 5) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_the_algebra_keeps_values_and_derivatives(seed):
    f, given, point, v, _ = case(seed + 2 * 10**6)
    term = context_of(given)[0].tidy(Reader().term(f))
    named = {sympy.Symbol(s.name, integer=s.is_integer): number for s, number in point.items()}

    def is_near(found, wanted, digits):
        return exact.truth(Le(Abs(found - wanted, evaluate=False), Rational(1, 10**digits), evaluate=False), named)

    assert is_near(f.xreplace(dict(zip(point, named, strict=True))), v, 80)
    assert is_near(written(term), v, 80)
    step = Rational(1, 10**40)
    below, above = (value(f, point | {x: point[x] + side * step}) for side in (-1, 1))
    inside = all(hypothesis.subs(point | {x: point[x] + side * step}) for hypothesis in given for side in (-1, 1))
    if inside and None not in (below, above) and is_smooth(term, variable(x)) and abs(above + below - 2 * v) < 1e-60:
        assert is_near(written(derivative(term, variable(x))), (above - below) / (2 * step), 15)
