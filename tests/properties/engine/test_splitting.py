"""Splitting and corners, held against tails that are known exactly."""

import math
import random

import numpy as np
import pytest
from scipy.stats import binom, gamma, norm

from properties import InExpectation, Probably, at_most, examine
from properties.engine.corners import corners
from properties.engine.splitting import splittings
from properties.engine.streams import globals_restored
from properties.engine.tape import LENGTH, Tape
from properties.engine.weighted import WeightedTest


def exceeding(limit, delta):
    return Probably(lambda draw, _, rng: at_most(draw(rng), limit), [None], delta=delta)


def found_by(scout, draw, guarantee):
    experiment = guarantee.promises()[0].experiment(draw, None, 0)
    return next(iter(scout(experiment, Tape("test"), np.random.default_rng(0), 1)))


def weights(proposal, count):
    rng = np.random.default_rng(1)
    with globals_restored():
        return np.array([proposal.weight(rng) for _ in range(count)])


@pytest.fixture(autouse=True)
def _restore_global_generators():
    with globals_restored():
        yield


def test_a_trial_reads_the_words_that_were_chosen_from_each_kind_of_generator():
    seen = []

    def draw(rng):
        numpys = np.random.randint(2**32, size=LENGTH, dtype=np.uint32)  # noqa: NPY002
        seen[:] = rng.integers(2**32, size=LENGTH, dtype=np.uint32), numpys, [random.getrandbits(32) for _ in numpys]
        return 0

    tape, experiment = Tape(0), exceeding(1, 0.1).promises()[0].experiment(draw, None, 0)
    assert tape.probe(experiment) == {"subject": LENGTH, "numpy": LENGTH, "python": LENGTH}
    tape.take_over(experiment, ["subject", "numpy", "python"])
    tape.play(words := tape.random_words(1, np.random.default_rng(0)))
    assert np.array_equal(seen, words[0])


TAILS = {
    "a sum of normals": (lambda rng: rng.normal(size=25).sum() / 5, 3.5, norm.sf(3.5)),
    "coins, with ties": (lambda rng: rng.integers(2, size=60).sum(), 43, binom.sf(43, 60, 0.5)),
    "one binomial": (lambda rng: rng.binomial(1000, 0.5) - 500, 55, binom.sf(555, 1000, 0.5)),
    "beyond the chosen words": (lambda rng: rng.exponential(size=900).sum() - 900, 105, gamma.sf(1005, 900)),
    "hidden noise": (lambda rng: 0.95 * rng.normal() + math.sqrt(0.0975) * HIDDEN.normal(), 3.5, norm.sf(3.5)),
}
HIDDEN = np.random.default_rng(5)


@pytest.mark.parametrize("name", TAILS)
def test_calibration_the_mean_of_a_sweep_is_the_exact_tail(name):
    draw, limit, exact = TAILS[name]
    found = weights(found_by(splittings, draw, exceeding(limit, exact / 100)), 30)
    assert found.mean() == pytest.approx(exact, abs=4 * found.std() / math.sqrt(len(found)))
    assert found.std() < 3 * exact


def test_calibration_sweeps_at_the_limit_alarm_no_more_than_the_level():
    level, runs, exact = 0.25, 24, norm.sf(2.5)
    found = weights(found_by(splittings, lambda rng: rng.normal(), exceeding(2.5, exact / 100)), 4 * runs)

    def alarms(allowed):
        tests = [(WeightedTest(allowed), row) for row in found.reshape(runs, -1)]
        return sum(any(test.add(one) or test.log_evidence >= -math.log(level) for one in row) for test, row in tests)

    assert alarms(exact) <= binom.isf(1e-3, runs, level) < alarms(exact / 5)


def test_calibration_a_sweep_estimates_a_mean_score_too():
    def score(draw, _, rng):
        return min(math.exp(4 * (draw(rng) - 4)), 1)

    exact = math.exp(8 - 16) * norm.cdf(0) + norm.sf(4)
    guarantee = InExpectation(score, [None], at_most=exact / 30)
    found = weights(found_by(splittings, lambda rng: rng.normal(), guarantee), 30)
    assert found.mean() == pytest.approx(exact, abs=4 * found.std() / math.sqrt(len(found)))


@pytest.mark.parametrize(
    ("all_fail", "exact"),
    [
        (lambda rng: (rng.random(22) < 0.45).all(), 0.45**22),
        (lambda rng: all(rng.integers(2) for _ in range(25)), 0.5**25),
        (lambda rng: all(random.random() > 0.7 for _ in range(15)), 0.3**15),
    ],
)
def test_coins_that_must_all_fall_one_way_are_found_and_never_overweighed(all_fail, exact):
    def guarantee(delta):
        return Probably(lambda subject, _, rng: not subject(rng), [None], delta=delta)

    witness = examine(all_fail, guarantee(exact / 10), profile="quick").witness
    assert exact / 10 < witness.interval[0] < exact
    found = weights(found_by(corners, all_fail, guarantee(exact / 10)), 400)
    assert found.mean() <= exact * (1 + 1e-6) + 4 * found.std() / 20
    assert examine(all_fail, guarantee(exact), trials=1000).status == "undecided"


def test_a_one_in_a_billion_promise_is_refuted_and_replays_and_a_true_one_is_not():
    def mean(rng):
        return rng.normal(size=100).mean() * 10

    witness = examine(mean, exceeding(5, 1e-9)).witness
    assert 1e-9 < witness.interval[0] < norm.sf(5)
    assert witness.repeatable
    with pytest.raises(AssertionError, match="splitting"):
        exec(witness.replay, {})
    assert examine(mean, exceeding(6.1, 1e-9), profile="quick").status == "undecided"


def test_a_batched_trial_and_the_global_generator_are_split_too():
    batched = Probably(lambda f, _, rng, size: at_most(f(rng.normal(size=(size, 30))), 28), [None], delta=1e-9)
    assert examine(lambda draws: draws.sum(axis=1), batched).witness.rare
    assert examine(lambda rng: np.random.normal(size=30).sum(), exceeding(28, 1e-9)).witness.rare  # noqa: NPY002


def test_where_no_failure_is_allowed_a_rare_one_is_found():
    assert "no failure is allowed" in examine(lambda rng: rng.random(12).sum(), exceeding(11, 0)).witness.reason


def test_a_subject_that_needs_the_usual_generator_is_not_blamed():
    def advancing(rng):
        rng.bit_generator.advance(1)
        return rng.normal()

    assert examine(advancing, exceeding(6.5, 1e-9), profile="quick").status == "undecided"


def test_nor_is_a_trial_that_needs_it_before_it_calls_the_subject():
    def trial(subject, instance, rng):
        rng.bit_generator.advance(1)
        return at_most(subject(rng), 6.5)

    seen = set()
    guarantee = Probably(trial, [None], delta=1e-9)
    verdict = examine(lambda rng: rng.normal(), guarantee, profile="quick", progress=lambda what, _: seen.add(what))
    assert (verdict.status, "splitting" in seen) == ("undecided", True)
