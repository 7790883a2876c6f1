"""Each rule and lemma about sums and sequences, on generated formulas, against worlds in which all is written out."""

import contextlib
import itertools
import math
import random
from types import SimpleNamespace

import numpy as np
import pytest
from sympy import And, Eq, Integer, Rational, exp

from tests.theory.kernel.finite import LENGTH, World
from theory import Refused, indicator
from theory.kernel import Rules, Setting
from theory.kernel.context import ProofContext
from theory.kernel.terms import at_most, below, put


@pytest.fixture
def w():
    context = ProofContext(60)
    let, by = Setting(context), Rules(context)
    (z, x, s), (t, u, n) = let.variables("z x s"), let.variables("t u n", whole=True)
    D, f, g = let.distribution("D", z), let.fixed("f"), let.fixed("g")
    unit = let.assume("values in [0, 1]", f(x) >= 0, f(x) <= 1)
    laws = {"E": let.distribution("Other", x), "draws": let.sequence("Draws", s, D)}
    return SimpleNamespace(**locals(), **laws, mixed=let.exchangeable("Mixed", s, LENGTH))


def term(w, rng, leaves, depth=2):
    """It may nest a sum or a mean, so that variables meet binders."""
    if depth == 0:
        return rng.choice(leaves)
    one, other = (term(w, rng, leaves, depth - 1) for _ in range(2))
    forms = [one + other, one * other, w.g(one, other), indicator(below(one, other)), w.f(one) - other / 2]
    inner = w.u.below(rng.choice([w.n, w.n + 1, 2])).sum(w.g(w.u, one) * other)
    return rng.choice([*forms, inner] if depth == 2 else forms)


def require_true(w, fact, worlds=4):
    for seed in range(worlds):
        assert World(seed).holds(fact.claim, w.context.variables), (seed, fact.claim)


RULES = {
    "swapping a sum": lambda w, v: w.by.swapping(w.D, w.t.below(w.n), v(w.z, w.t, w.x)),
    "swapping two means": lambda w, v: w.by.swapping(w.D, w.E, v(w.z, w.x, w.t)),
    "redrawing": lambda w, v: w.by.redrawing(w.draws, v(w.s(0), w.s(w.t), w.s(w.n), w.g(w.s)), w.t),
    "exchanging": lambda w, v: w.by.exchanging(w.mixed, v(w.s(0), w.s(w.t), w.s(2), w.g(w.s)), w.t, w.n),
    "picking": lambda w, v: w.by.picking(w.t.below(2), v(w.t, w.z), w.n),
    "any_of": lambda w, v: w.by.any_of(w.D, w.t.below(w.n), below(w.g(w.t, w.z), v(w.t, w.z))),
    "markov": lambda w, v: w.by.markov(w.D, abs(w.g(w.z, v(w.z, w.t))), Rational(1, 2)),
    "jensen": lambda w, v: w.by.jensen(w.D, w.g(w.z, v(w.z, w.t))),
}


@pytest.mark.parametrize("rule", RULES)
def test_what_a_rule_gives_is_true(w, rule):
    rng = random.Random(rule)
    for _ in range(4):
        require_true(w, RULES[rule](w, lambda *leaves: term(w, rng, leaves) + w.g(*leaves)))


def test_the_worlds_can_tell_a_false_rule(w):
    value = w.s(0) * w.s(1)
    wrong = Eq(w.mixed.mean(value), w.mixed.mean(w.D.mean(w.draws.redrawn(value, 0))))
    assert not all(World(seed).holds(wrong, []) for seed in range(4))


def test_sums_and_means_keep_their_value_as_they_are_built_and_substituted(w):
    rng = random.Random(0)
    for seed in range(40):
        world, value = World(seed), term(w, rng, [w.t, w.z, w.n])
        at = {w.z: 1, w.n: rng.randrange(3)}
        summed = sum(world.value(value, at | {w.t: t}) for t in range(at[w.n] + 2))
        assert world.value(w.t.below(w.n + 2).sum(value), at) == summed
        averaged = sum(mass * world.value(value, at | {w.t: 1, w.z: z}) for z, mass in world.laws["D"].items())
        assert world.value(w.D.mean(value), at | {w.t: 1}) == averaged
        nested = w.u.below(3).sum(put(value, w.t, w.u))  # the inner sum's u must not capture the outer one
        assert world.value(nested, at) == sum(world.value(value, at | {w.t: t}) for t in range(3))


def test_z3_proves_only_what_is_true(w):
    """Claims of which a fair share are true, with sums, means and `every` on both sides."""
    rng, proved = random.Random(1), 0
    for _ in range(120):
        one, other = (term(w, rng, [w.t, w.z], rng.choice([0, 1])) for _ in range(2))
        wrap = rng.choice([w.D.mean, w.t.below(w.n).sum, lambda v: indicator(w.t.below(w.n).some(below(v, 1)))])
        claim = at_most(wrap(w.g(one, w.z, w.t)), wrap(w.g(rng.choice([one, other]), w.z, w.t)) + rng.choice([0, w.x]))
        with contextlib.suppress(Refused):
            if w.context.z3_proves(w.context.condition(claim), [w.unit.premise], []):
                proved += 1
                require_true(w, SimpleNamespace(claim=claim), worlds=6)
    assert 15 < proved < 105


def test_induction_and_averaging(w):
    total = w.t.below(w.n).sum(w.f(w.g(w.t, w.z)))
    bounded = w.by.induction(w.n, And(total >= 0, total <= w.n), w.unit)
    require_true(w, w.by.averaging(w.D, total <= w.n, bounded))


def test_change_of_measure_and_two_points(w):
    density = exp(w.g(w.z)) / w.D.mean(exp(w.g(w.z)))
    require_true(w, changed := w.by.change_of_measure(w.D, density, w.g(w.z, 1)))
    assert World(0).holds(changed.claim.args[0], [])
    is_density = w.let.assume("a density", Eq(w.D.mean(w.f(w.z) ** 2), 1))
    two = w.by.two_points(w.D, w.f(w.z) ** 2, below(w.g(w.z), Rational(1, 2)), is_density)
    for seed in range(8):
        world = World(seed)
        world.tables |= {("f", z): z + 1 for z in range(3)}
        scale = math.sqrt(world.value(is_density.claim.lhs, {}))
        world.tables |= {("f", z): (z + 1) / scale for z in range(3)}
        assert world.holds(two.claim, [])


def test_hoeffdings_lemma_and_villes_inequality(w):
    rate, centred = Integer(3), w.f(w.z) - w.D.mean(w.f(w.z))
    lemma = w.by.hoeffding_lemma(w.D, w.f(w.z), rate, w.unit.at(x=w.z))
    require_true(w, lemma, worlds=20)
    process, *facts = w.by.compensated(w.draws, w.t.below(w.n), rate * centred, rate**2 / 8, lemma)
    ville = w.by.ville(w.draws, w.t.below(w.n), process, Rational(21, 20), *facts)
    require_true(w, ville, worlds=10)
    assert any(World(seed).value(ville.claim.lhs, {}) > 0 for seed in range(10))
    require_true(w, w.by.product(w.draws, w.t.below(2), rate * centred, rate**2 / 8, lemma))


def test_hoeffdings_inequality_for_a_sequence(w):
    tail = w.by.deviation(w.draws, w.t.below(w.n), w.f(w.z), Rational(1, 4), w.unit.at(x=w.z))
    require_true(w, tail, worlds=20)


def _mechanism(losses, alpha):
    weights = np.exp(-alpha * losses.sum(axis=0) / 2)
    return weights / weights.sum()


@pytest.mark.parametrize("seed", range(10))
def test_two_mechanisms_compose_and_are_stable(seed):
    """The second one's loss depends on the first one's choice. Rows are the three possible examples."""
    rng, levels = np.random.default_rng(seed), (0.4, 1.1)
    first, second = rng.integers(2, size=(3, 4)), rng.integers(2, size=(4, 3, 4))

    def joint(sample):
        chances = _mechanism(first[list(sample)], levels[0])
        return np.array([p * _mechanism(second[g][list(sample)], levels[1]) for g, p in enumerate(chances)]).ravel()

    merged = rng.integers(3, size=16)
    for one, other, third in itertools.product(range(3), repeat=3):
        p, q = (np.bincount(merged, joint((draw, third))) for draw in (one, other))
        assert (p <= math.exp(sum(levels)) * q + 1e-12).all()
        assert np.abs(p - q).sum() / 2 <= 1 - math.exp(-sum(levels))


@pytest.mark.parametrize(("kept", "pool"), [(1, 4), (2, 4), (2, 5)])
def test_a_kept_share_is_stable_at_just_that_level(w, kept, pool):
    """The worst algorithm returns what it kept."""
    parts = list(itertools.permutations(range(pool), kept))
    changed = [tuple("new" if draw == 0 else draw for draw in part) for part in parts]
    distance = Rational(len(set(changed) - set(parts)), len(parts))
    sample = w.let.draw("S", w.D, kept, pool=pool)
    assert w.by.stability(sample.name, sample, distance).claim == sample.stable(sample.name, distance)
    with pytest.raises(Refused, match="too much of the pool"):
        w.by.stability(sample.name, sample, distance - Rational(1, 100))
