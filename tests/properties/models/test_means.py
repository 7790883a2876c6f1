import math

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.special import bdtri, betaincinv
from scipy.stats import binom

from impl import Law
from properties import MeanEstimation, MeanInterval, examine, strategies
from properties.models.means.estimation import _with_outliers
from properties.models.means.interval import _tail

SUB_GAUSSIAN = "sqrt(32 ln(1/delta)/n)"


def plain_mean(x, delta):
    return x.mean()


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(strategies.laws() | strategies.laws(within=(-1, 1)))
def test_a_law_draws_what_it_says(law):
    x = law.draw((100, 200), np.random.default_rng(0))
    assert law.variance <= 1
    assert law.support[0] <= x.min() <= x.max() <= law.support[1]
    assert x.mean() == pytest.approx(law.mean, abs=0.05)
    for low, high in [(-math.inf, x[0, 0]), (x[0, 0], x[0, 0]), (x[0, 1], math.inf), (x[0, 2], x[0, 3])]:
        assert ((low <= x) & (x <= high)).mean() == pytest.approx(law.mass(low, high), abs=0.02)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(strategies.laws())
def test_a_variance_is_the_integral_of_the_tails(law):
    cuts = np.geomspace(1e-4, 1e60, 6000)
    outside = np.array(
        [
            sum(p.weight * (p.mass(law.mean + t, math.inf) + p.mass(-math.inf, law.mean - t)) for p in law.parts)
            for t in cuts
        ]
    )
    assert np.trapezoid(2 * cuts**2 * outside, np.log(cuts)) == pytest.approx(law.variance, rel=0.03, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_the_plain_mean_is_not_sub_gaussian(seed):
    assert examine(plain_mean, MeanEstimation(SUB_GAUSSIAN), seed=seed, shrink=False).status == "refuted"


def test_the_plain_mean_meets_chebyshevs_radius():
    assert examine(plain_mean, MeanEstimation("1/sqrt(n delta)"), profile="quick").status == "passed"


def test_samples_with_outliers_have_their_binomial_chance_under_a_law_of_small_variance():
    cases = _with_outliers({(3, 1e-3): 2.0, (500, 1e-6): 0.3})
    assert len(cases) > 20
    for case in cases:
        assert case.law.variance <= 1
        assert case.chance == pytest.approx(binom.pmf(case.most, case.n, case.law.parts[1].weight))


@pytest.mark.parametrize("output", [math.nan, None, "0", np.zeros(2)])
def test_what_is_no_estimate_is_named(output):
    assert "one number" in examine(lambda x, delta: output, MeanEstimation("1"), shrink=False).witness.reason


@pytest.mark.parametrize(
    ("subject", "named"),
    [
        (lambda x, delta: (0, 1), "not shape (2,)"),
        (lambda x, delta: (0 * x, 1), "pair (low, high) of such arrays"),
        (lambda x, delta: np.where(np.arange(5) == 2, math.nan, 1), "NaN after draw 3"),
    ],
)
def test_what_is_no_sequence_is_named(subject, named):
    assert named in examine(subject, MeanInterval(n=5, anytime=True), shrink=False).witness.reason


@pytest.mark.parametrize(("miss", "status"), [(0.0, "passed"), (0.01, "refuted"), (-0.01, "refuted")])
def test_one_miss_at_either_end_breaks_a_sequence(miss, status):
    def subject(x, delta):
        ends = np.where(np.arange(len(x)) == 3, 0.25 + miss, 0.25)
        return ends, ends

    guarantee = MeanInterval(n=9, delta=0.2, anytime=True, laws=[Law.on([0, 1], [0.75, 0.25])])
    assert examine(subject, guarantee, profile="quick", shrink=False).status == status


@pytest.mark.parametrize("guarantee", [MeanEstimation(SUB_GAUSSIAN), MeanInterval()])
def test_a_witness_is_saved_and_its_snippet_replays(guarantee, tmp_path):
    verdict = examine(plain_mean, guarantee, witnesses=tmp_path, shrink=False)
    with pytest.raises(AssertionError, match="refuted"):
        exec(verdict.witness.replay, {})
    assert "by the saved witness" in str(examine(plain_mean, guarantee, witnesses=tmp_path, shrink=False))


@pytest.mark.parametrize(("level", "status"), [(1, "passed"), (2, "refuted")])
def test_an_interval_that_misses_twice_too_often_gets_the_trials_that_show_it(level, status):
    def clopper_pearson(x, delta):
        ones = int((np.random.random(len(x)) < x).sum())  # noqa: NPY002
        return betaincinv(ones + 1, len(x) - ones, 1 - level * delta) if ones < len(x) else 1

    assert examine(clopper_pearson, MeanInterval(n=100, delta=0.1), profile="quick", shrink=False).status == status


def test_every_listed_law_is_run():
    laws = [Law.on([place / 150], [1]) for place in range(150)]
    seen = set()
    guarantee = MeanInterval(n=1, delta=0.4, laws=laws)
    assert examine(lambda x, delta: seen.add(x[0]) or 1, guarantee, profile="quick").status == "passed"
    assert len(seen) == len(laws)


OWN = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("subject", "status"),
    [
        (lambda x, delta: np.full(len(x), x.mean() + 1), "refuted"),
        (lambda x, delta: np.full(len(x), 1 + OWN.integers(2)), "passed"),
        (lambda x, delta: (x - x.mean()).cumsum() / np.arange(1, len(x) + 1) + x.mean() + 1, "passed"),
    ],
    ids=["the last interval at every time", "a coin of its own", "only its rounding looks ahead"],
)
def test_a_sequence_may_not_look_ahead(subject, status):
    verdict = examine(subject, MeanInterval(n=20, delta=0.3, anytime=True), profile="quick", shrink=False)
    assert verdict.status == status
    assert status == "passed" or "after draw 1 changes with the draws after the first 10" in verdict.witness.reason


@pytest.mark.parametrize(("n", "delta", "share"), [(1, 1e-20, 0), (30, 0.2, 0.3), (10_000, 1e-6, 0.48)])
def test_a_tail_has_its_binomial_chance_and_is_likelier_than_delta(n, delta, share):
    for mirrored in (False, True):
        case = _tail(n, delta, share, mirrored)
        assert delta < case.chance == pytest.approx(binom.cdf(case.most, n, case.law.parts[1].weight), rel=1e-6)


@pytest.mark.parametrize(("times", "status"), [(1, "undecided"), (3, "refuted")])
def test_an_upper_bound_is_held_to_a_delta_that_no_plain_trial_reaches(times, status):
    def clopper_pearson(x, delta):
        ones = x.sum()
        return 1.0 if (x % 1).any() or ones == len(x) else bdtri(int(ones), len(x), times * delta)

    assert examine(clopper_pearson, MeanInterval(n=200, delta=1e-8), profile="quick", shrink=False).status == status


def test_a_library_function_that_misreads_delta_is_told_its_arguments():
    assert "called with (x, delta)" in examine(np.mean, MeanEstimation(SUB_GAUSSIAN), shrink=False).witness.reason
