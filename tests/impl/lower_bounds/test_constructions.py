from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy.stats import binom, chisquare

from impl import Sample
from impl.hypotheses import Constant
from impl.lower_bounds import DeletedTags, Memoriser, PairedLabels, Rationed, Round, SpreadLabels, from_sample
from impl.lower_bounds.best_learner import counted
from impl.lower_bounds.exact import merged, sample_law
from properties.lower_bounds import _lower_limit, curves, exhibits, observe, play

EXHIBITS = exhibits()
each_exhibit = pytest.mark.parametrize("shown", EXHIBITS, ids=[shown.title for shown in EXHIBITS])


@dataclass(frozen=True)
class Fixed:
    cost: float
    predicted = 0.5
    budget = 0
    task = None

    def deal(self, rng):
        return Round(None, lambda output: self.cost)


@dataclass(frozen=True)
class Tossed:
    chance: float
    predicted: float = 0
    budget = 0
    task = None

    def deal(self, rng):
        return Round(None, lambda output: rng.random() < self.chance)


def test_a_ration_is_dealt_once_and_no_further():
    oracle = Rationed(Sample([0, 0, 1], [0, 1, 1], [3, 2, 5]), np.random.default_rng(0))
    dealt = [oracle.labeled(size) for size in (4, 100, 100)]
    assert [sample.size for sample in dealt] == [4, 6, 0]
    examples = Counter((s.points[row], s.labels[row]) for s in dealt for row in s.expand(np.random.default_rng(0)))
    assert examples == {(0, 0): 3, (0, 1): 2, (1, 1): 5}
    public = oracle.unlabeled(100)
    assert (public.points.tolist(), public.labels, public.counts.tolist()) == ([0, 1], None, [5, 5])


@each_exhibit
def test_no_learner_gets_more_than_the_budget_and_its_additions(shown):
    built = shown.construction
    oracle = built.deal(np.random.default_rng(0)).oracle
    sizes = oracle.unlabeled(10**9).size, oracle.labeled(10**9).size
    assert min(sizes) <= built.budget + getattr(built, "allowance", 0)


@each_exhibit
@pytest.mark.parametrize("budget", [-1, 1.5, 10**7, None])
def test_a_bad_budget_is_refused(shown, budget):
    with pytest.raises(ValueError, match="budget must be a whole number"):
        replace(shown.construction, budget=budget)


@pytest.mark.parametrize("claim", sorted({shown.claim for shown in EXHIBITS}))
def test_every_construction_plots_alike(claim):
    found = curves(claim, trials=40)
    assert found
    for curve in found:
        assert all([curve.title, curve.measure, curve.covers, curve.series])
        for name, points in curve.series.items():
            assert all(0 <= point.low <= point.observed <= point.high <= 1 for point in points)
            assert "not covered" in name or not any(point.beaten for point in points)
    assert curves("realizable:2.3") == []


def test_the_cube_is_sampled_from_the_law_that_is_solved():
    built, rng = DeletedTags(dimension=2, bias=0.3, tag=0.4, share=0.5, budget=2), np.random.default_rng(0)
    expected = merged(
        (frozenset(built.adversary(Counter(dict(seen))).items()), chance / 2)
        for fair in range(2)
        for seen, chance in sample_law(built.law(fair), 2).items()
    )
    samples = [built.deal(rng).oracle.labeled(2) for _ in range(3000)]
    seen = Counter(
        frozenset(((tuple(x), y), n) for x, y, n in zip(s.points.tolist(), s.labels, s.counts, strict=True))
        for s in samples
    )
    assert seen.keys() <= expected.keys()
    assert chisquare([seen[key] for key in expected], [3000 * float(p) for p in expected.values()]).pvalue > 1e-6


def test_spread_labels_are_sampled_from_the_law_that_is_solved():
    built, rng = SpreadLabels(gamma=0.7, points=4, budget=3), np.random.default_rng(0)
    expected = merged((sample, chance / 12) for _, shown in built.laws() for sample, chance in shown.items())
    seen = Counter(frozenset(counted(built.deal(rng).oracle.labeled(9)).items()) for _ in range(6000))
    assert seen.keys() <= expected.keys()
    assert chisquare([seen[key] for key in expected], [6000 * float(p) for p in expected.values()]).pvalue > 1e-6


@pytest.mark.parametrize("chance", [0.01, 0.3, 0.5, 0.7])
def test_the_interval_keeps_its_level(chance):
    above = [k for k in range(101) if _lower_limit((np.arange(100) < k) * 1.0) > chance]
    assert 0 < binom.pmf(above, 100, chance).sum() <= 1e-9 / 2


@pytest.mark.parametrize("predicted", [0.18, 0.5, 1])
def test_a_learner_that_is_better_by_a_fifth_is_flagged(predicted):
    def flagged(chance, seed):
        return play(lambda *_: None, Tossed(chance), predicted, seed, least=50).beaten

    assert sum(flagged(0.8 * predicted, seed) for seed in range(20)) >= 18
    assert not any(flagged(predicted, seed) for seed in range(20))
    assert observe(lambda *_: None, Tossed(0.8 * predicted, predicted)).beaten


def test_only_a_learner_that_does_better_beats_the_prediction():
    assert [observe(lambda *_: None, Fixed(cost)).beaten for cost in (0, 0.3, 0.5, 1)] == [True, True, False, False]


def test_a_users_learner_plays_and_a_seed_repeats():
    built, mine = PairedLabels(points=10, budget=3, c=5), from_sample(lambda sample: Constant(sample.labels[0]))
    assert observe(mine, built, trials=20) == observe(mine, built, trials=20) != observe(mine, built, trials=20, seed=1)


def test_bad_players_and_constructions_are_named():
    built = PairedLabels(points=10, budget=3, c=5)
    with pytest.raises(ValueError, match="must be callable"):
        observe(lambda *_: 3, built)
    with pytest.raises(ValueError, match="labels must be whole numbers from 0 to 3"):
        observe(Memoriser(7), built)
    with pytest.raises(ValueError, match="trials must be a whole number"):
        observe(Memoriser(), built, trials=0)
    with pytest.raises(ValueError, match=r"must lie in \[0, 1\]"):
        observe(lambda *_: None, Fixed(2))


def test_unlabeled_rows_of_features_do_not_show_how_their_labels_split():
    sample = Sample([[0, 0], [0, 0], [0, 1]], [0, 1, 1], [2, 3, 1])
    dealt = Rationed(sample, np.random.default_rng(0)).unlabeled(m=6)
    assert (dealt.points.tolist(), dealt.counts.tolist()) == ([[0, 0], [0, 1]], [5, 1])


def test_a_ration_may_be_huge_and_gives_no_labels_that_it_lacks():
    rng = np.random.default_rng(0)
    oracle = Rationed(Sample([0, 1], [0, 1], [10**10, 10**10]), rng)
    assert (oracle.labeled(5).size, oracle.labeled(10**11).size) == (5, 2 * 10**10 - 5)
    with pytest.raises(ValueError, match="only unlabeled"):
        Rationed(Sample([0], None, [1]), rng).labeled(1)
