"""Slack and baselines where the guarantee hands the subject its sample."""

import itertools

import numpy as np
import pytest
from hypothesis import strategies as st

from impl import Distribution, SampleOracle
from pacverify.baselines import check_baseline
from properties import InExpectation, Probably, Regret, slack
from properties.measure.layout import SampleLayout, layout_of

COIN = Distribution([0, 0], [0, 1], [0.5, 0.5])


def squared_error(estimate, coin, rng):
    return (estimate(rng.random(coin["n"]) < coin["p"]) - coin["p"]) ** 2


def squared_errors(estimate, coin, rng, size):
    return (estimate(rng.random((size, coin["n"])) < coin["p"]) - coin["p"]) ** 2


def mean(tosses):
    return tosses.mean(axis=-1)


def variance(constant):
    """Its slack is 4 times the constant, on a fair coin."""
    coins = st.fixed_dictionaries({"n": st.integers(200, 400), "p": st.floats(0.05, 0.95)})
    return InExpectation(squared_errors, coins, at_most=lambda coin: constant / coin["n"])


def test_the_slack_of_a_mean():
    found = slack(mean, variance(2), profile="quick")
    assert 8 < found.interval[1] < 11
    assert found.interval[1] <= 1.3 * found.interval[0]
    assert found.joint.asked == {"given": found.joint.instance["n"]}
    most, *_, whole = found.joint.curve
    assert (whole.fraction, whole.interval[1] < found.joint.allowed < most.interval[0]) == (1, True)
    assert "only its upper one" in str(found)


@pytest.mark.parametrize(
    ("sample", "size"),
    [
        (lambda rng: list(rng.random(1000)), len),
        (lambda rng: COIN.draw(1000, rng), lambda sample: sample.size),
        (lambda rng: SampleOracle(COIN, rng), lambda oracle: oracle.labeled(1000).size),
    ],
)
def test_each_form_of_sample_is_cut(sample, size):
    enough = Probably(lambda subject, least, rng: subject(sample(rng)) >= least, [30, 50], delta=0.3)
    found = slack(size, enough, profile="quick")
    assert found.interval[0] < 1000 / 49 <= found.interval[1] <= 1.2 * found.interval[0]
    assert found.joint.instance == 50


def test_an_exact_promise_is_cut():
    def outcomes(n):
        return [(list(tosses), 0.5**n) for tosses in itertools.product((0, 1), repeat=n)]

    some_head = Probably(lambda subject, n, tosses: subject(tosses), [8], delta=0.25, outcomes=outcomes)
    low, high = slack(any, some_head, profile="quick").interval
    assert low < 8 <= high


def test_a_slack_that_is_below_one_or_endless():
    short = slack(mean, variance(0.05), profile="quick")
    assert (short.interval[1] < 1, str(short).startswith("slack at most 1:")) == (True, True)
    assert slack(mean, variance(400), profile="quick").factor == np.inf


def test_only_the_sample_is_cut():
    def trial(subject, n, rng):
        return subject([1, 2, 3], np.arange(n), rng.random(n), rng.random(n + 1))

    assert layout_of(lambda *given: True, Probably(trial, [3, 9], delta=0.1).promises()[0]) == SampleLayout((), (1, 2))


@pytest.mark.parametrize(
    "guarantee",
    [
        Probably(lambda subject, n, rng: subject(rng.binomial(n, 0.5)) >= 0, [9], delta=0.1),
        Probably(lambda subject, n, rng, size: subject(rng.binomial(n, 0.5, size)) >= 0, [5], delta=0.1),
        Regret("T"),
    ],
)
def test_a_promise_without_a_sample_is_refused(guarantee):
    with pytest.raises(ValueError, match="no sample to cut"):
        slack(lambda *given: given[0], guarantee)


def test_a_baseline_of_a_mean_catches_a_wasted_half(tmp_path):
    path, guarantee = tmp_path / "mean.json", InExpectation(squared_error, [{"n": 100, "p": 0.5}], at_most=0.03)
    assert "too little" not in str(check_baseline(mean, guarantee, path, update=True, profile="quick"))
    assert check_baseline(mean, guarantee, path, seed=1).status == "passed"
    with pytest.raises(AssertionError, match="less joint slack"):
        check_baseline(lambda tosses: mean(tosses[..., ::2]), guarantee, path, seed=1)
