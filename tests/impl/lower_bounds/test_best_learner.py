"""The bracket's two ends, the learner and the prior, held against sums written out in fractions."""

import math
import pickle
from collections import Counter
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest

from impl import Sample, Table, TooLarge
from impl.hypotheses import Constant
from impl.lower_bounds import Listed, Memoriser, best_possible, from_sample, least_samples, progress, worst_case
from impl.lower_bounds.enumeration import Samples
from impl.lower_bounds.exact import neighbours, sample_law
from impl.selection import least_empirical_risk
from properties.lower_bounds import observe

COINS = [{(0, 1): F(2, 3), (0, 0): F(1, 3)}, {(0, 1): F(1, 3), (0, 0): F(2, 3)}]
THRESHOLDS = Table([[int(x >= t) for x in range(3)] for t in range(4)])
NOISY = [{(x, y): F(4 if y == h[x] else 1, 15) for x in range(3) for y in (0, 1)} for h in THRESHOLDS.rows]
TOSSES = [{"heads": F(k, 4), "tails": 1 - F(k, 4)} for k in range(5)]


def random_laws(rng, count, points):
    examples = list(product(range(points), range(2)))
    weights = rng.integers(3, size=(count, len(examples))) * rng.integers(1, 9, (count, len(examples)))
    weights[np.arange(count), rng.integers(len(examples), size=count)] += 1
    return [{e: F(int(w), int(row.sum())) for e, w in zip(examples, row, strict=True) if w} for row in weights]


def cost(law, output, eps):
    risk = sum(mass for (x, y), mass in law.items() if output(np.array([x]))[0] != y)
    opt = sum(min(law.get((x, 0), 0), law.get((x, 1), 0)) for x in {x for x, _ in law})
    return risk if eps is None else risk > opt + eps


def erm(sample):
    return least_empirical_risk(THRESHOLDS.members(range(4)), sample)


def majority(sample):
    return Constant(int(2 * sample.counts @ sample.labels > sample.size))


@pytest.mark.parametrize("seed", range(12))
def test_samples_are_numbered_with_their_chances(seed):
    rng = np.random.default_rng(seed)
    laws, size = random_laws(rng, 3, 3), seed % 6
    samples = Samples(laws, size)
    assert [samples.find(samples[index]) for index in range(len(samples))] == list(range(len(samples)))
    for law, exact, rough in zip(laws, samples.exactly(), samples.in_floats(), strict=True):
        chances = [F(weight, exact.scale) for weight in exact.weights]
        seen = [frozenset(samples[row].items()) for row in exact.rows]
        assert dict(zip(seen, chances, strict=True)) == sample_law(law, size)
        assert all(
            abs(F(x) / p - 1) <= F(samples.roundings, 2**53) for x, p in zip(rough.weights, chances, strict=True)
        )


def test_chances_survive_a_size_whose_factorial_is_no_float():
    (law,) = Samples([{0: F(1, 3), 1: F(2, 3)}], 20_000).in_floats()
    assert law.weights.sum() == pytest.approx(1, abs=1e-11)


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("seed", range(18))
def test_the_learner_and_the_prior_earn_their_ends(seed, exact):
    rng = np.random.default_rng(seed)
    laws, size = random_laws(rng, int(rng.integers(2, 7)), 2), int(rng.integers(5))
    eps, ratio = [None, F(1, 10)][seed % 2], [None, None, F(2)][seed % 3]
    size = size if ratio is None else min(size, 2)
    found = best_possible(laws, size, eps=eps, ratio=ratio, labels=[0, 1], exact=exact)
    assert found.error <= (0 if exact else 1e-8)
    assert best_possible(laws, size, eps=eps, ratio=ratio, labels=[0, 1], prior=found.prior).bayes >= found.minimax
    for law in laws:
        spent = sum(
            chance * share * cost(law, output, eps)
            for seen, chance in sample_law(law, size).items()
            for output, share in found.learner.chances(dict(seen))
        )
        assert spent <= found.minimax + found.error
    for pair in neighbours(list({e for law in laws for e in law}), size) if ratio else ():
        one, other = (Counter({tuple(h.labels): p for h, p in found.learner.chances(dict(seen))}) for seen in pair)
        assert all(one[h] <= ratio * other[h] and other[h] <= ratio * one[h] for h in one + other)


@pytest.mark.parametrize("seed", range(8))
def test_the_search_agrees_with_fractions_on_many_distributions(seed):
    laws, options = random_laws(np.random.default_rng(seed), 12, 2), {"eps": [None, 0.05][seed % 2]}
    exact, rough = best_possible(laws, 5, **options), best_possible(laws, 5, exact=False, **options)
    assert exact.error == 0
    assert rough.minimax <= exact.minimax <= rough.minimax + rough.error < rough.minimax + 1e-8


def test_noisy_thresholds_at_thirty_examples():
    stages = []
    found = best_possible(NOISY, 30, eps=0.1, progress=lambda stage, done: stages.append(stage))
    assert found.bayes < found.minimax < best_possible(NOISY, 6, eps=0.1).minimax
    assert 0 < found.error < 1e-9
    assert "searching for the hardest prior" in stages


def test_a_tiny_value_keeps_its_digits():
    exact, rough = (best_possible(COINS, 901, eps=0.1, exact=each) for each in (True, False))
    assert rough.minimax <= exact.minimax <= rough.minimax + rough.error < exact.minimax * (1 + F(1, 10**9)) < 1e-20


def test_progress_is_printed_only_once_a_run_is_long(capsys, monkeypatch):
    best_possible(COINS, 3)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    best_possible(NOISY, 12, eps=0.1, exact=False)
    assert "hardest prior" in capsys.readouterr().err


def test_the_learner_takes_each_form_of_sample():
    learner, point = pickle.loads(pickle.dumps(best_possible(COINS, 3).learner)), np.array([0])
    forms = [Sample([0, 0, 0], [1, 0, 1], [1, 1, 1]), {(0, 1): 2, (0, 0): 1}, [(0, 1), (0, 0), (0, 1)]]
    assert [learner(sample)(point)[0] for sample in forms] == [1, 1, 1]
    with pytest.raises(ValueError, match="made for 3 labeled"):
        learner({(0, 1): 2})


def test_estimation_has_its_textbook_value():
    """On n tosses the minimax square error is 1/(4 (1 + sqrt(n))^2), by Hodges and Lehmann's estimator."""
    coins = [{1: F(k, 60), 0: 1 - F(k, 60)} for k in range(61)]
    guesses = [F(k, 6) for k in range(7)]
    found = best_possible(coins, 4, actions=guesses, loss=lambda guess, coin: (guess - coin[1]) ** 2, exact=False)
    assert float(found.minimax) == pytest.approx(1 / 36, rel=1e-3)
    mean = worst_case(lambda seen: F(seen[1], 4), coins, 4, actions=guesses, loss=lambda g, coin: (g - coin[1]) ** 2)
    assert mean.worst == F(1, 16)


def test_testing_with_a_table_of_losses_that_may_be_negative():
    options = {"actions": ["low", "high"], "loss": [[-1, 0], [0, -1]]}
    for exact in (True, False):
        found = best_possible([TOSSES[1], TOSSES[3]], 1, exact=exact, **options)
        assert found.minimax <= F(-3, 4) <= found.minimax + found.error < found.minimax + 1e-9
        assert found.learner(["heads"]) == "high"


@pytest.mark.parametrize("eps", [None, F(1, 10)])
def test_a_given_learner_is_summed_exactly(eps):
    def total(law):
        sequences = product(law, repeat=3)
        return sum(
            math.prod(map(law.get, s)) * cost(law, erm(Sample.from_examples(*zip(*s, strict=True))), eps)
            for s in sequences
        )

    found = worst_case(erm, NOISY, 3, eps=eps)
    assert found.each == tuple(map(total, NOISY))
    assert found.worst > found.best.minimax == best_possible(NOISY, 3, eps=eps).minimax


def test_a_randomised_learner_is_refused():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="two answers on one sample"):
        worst_case(lambda sample: Constant(rng.integers(2)), COINS, 3)


@pytest.mark.parametrize("delta", [F(1, 2), F(1, 3), F(7, 27), F(7, 27) - F(1, 10**30), F(1, 100)])
def test_least_samples_is_the_first_size_that_suffices(delta):
    first = next(m for m in range(99) if best_possible(COINS, m, eps=0.1).minimax <= delta)
    assert least_samples(COINS, eps=0.1, delta=delta) == first


def test_a_given_learner_or_an_adversary_may_make_a_greater_size_fail():
    assert least_samples(COINS, eps=0.1, delta=0.3, learner=majority) == 3
    assert worst_case(majority, COINS, 4, eps=0.1).worst > 0.3

    def erases_all_but_eleven(sample):
        return sample if sample.total() == 11 else {}

    assert least_samples(COINS, eps=0.1, delta=0.3, adversary=erases_all_but_eleven) == 11


def test_least_samples_says_when_there_is_none_or_it_is_out_of_reach(monkeypatch):
    with pytest.raises(ValueError, match="no number of examples"):
        least_samples(COINS, eps=0.1, delta=0.3, drawn_from=[COINS[0]] * 2)
    with pytest.raises(ValueError, match="never falls below 0"):
        least_samples(COINS, delta=0.3)
    monkeypatch.setattr("impl.lower_bounds.enumeration.MOST_EXAMPLES", 47)
    assert least_samples(COINS, eps=0.1, delta=0.01) == 47
    with pytest.raises(TooLarge, match="at least 48 examples are needed"):
        least_samples(COINS, eps=0.1, delta=0.001)


@pytest.mark.parametrize(
    ("laws", "options"),
    [
        (NOISY, {"eps": 0.1}),
        (NOISY, {"hypotheses": THRESHOLDS, "proper": True}),
        (COINS, {"eps": 0.1, "alpha": 0.5, "public": 1}),
        (COINS, {"eps": 0.1, "adversary": lambda sample: sample + Counter([(0, 1)])}),
        (TOSSES, {"actions": range(5), "loss": lambda k, law: abs(k - 4 * law["heads"])}),
    ],
)
def test_the_best_learner_attains_the_prediction_of_any_list(laws, options):
    built = Listed(laws, budget=4, **options)
    found = observe(built.best.learner, built, trials=800)
    assert found.low <= found.predicted <= found.high < found.low + 0.3
    assert built.measure
    assert built.covers


def test_a_learner_outside_the_bound_beats_a_list():
    private = Listed(COINS, budget=15, eps=0.1, alpha=0.1)
    assert observe(Memoriser(), private).beaten
    assert not observe(from_sample(erm), Listed(NOISY, budget=5, eps=0.1)).beaten
    assert Listed(COINS, budget=0, eps=0.1, prior=[0.9, 0.1]).predicted == pytest.approx(0.1)
