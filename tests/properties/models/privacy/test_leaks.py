"""The search for a leak and its trials, on subjects whose chances are known."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest

from properties.engine.streams import Streams
from properties.models.privacy.comparison import Leak, LeakTrials, Words
from properties.models.privacy.events import Condition, Event
from properties.models.privacy.limits import PrivacyLimit, StabilityLimit, least_alpha
from properties.models.privacy.outputs import OutputColumn, OutputReader
from properties.models.privacy.pilot import Effort, Pilot

ONE = Event([Condition(OutputColumn("output[0]"), "is", 1)])
LIMITS = [PrivacyLimit(0.3), PrivacyLimit(0.3, 0.02), StabilityLimit(0.1)]


def read(outputs):
    return OutputReader().of_array(np.array(outputs))


@dataclass
class Coin:
    chance: object
    rng: np.random.Generator

    def __call__(self, step):
        return (float(self.rng.random() < self.chance(step)),)

    def compared(self, limit, likelier, rarer):
        def source(step, runs, key):
            yield read(self.rng.random((runs, 1)) < self.chance(step))

        return LeakTrials(source, limit, Leak(likelier, rarer, ONE, 0, likelier - rarer), Words("", "", "alpha"))


def batch(comparison, size):
    (streams := Streams(0)).renew()
    return comparison(streams, size).failures


def greatest_after(limit, chance, replacements):
    for _ in range(replacements):
        private = isinstance(limit, PrivacyLimit)
        chance = math.exp(limit.alpha) * chance + limit.beta if private else chance + limit.alpha
    return chance


@pytest.mark.parametrize("limit", LIMITS)
def test_the_limit_for_many_replacements_is_that_for_one_repeated(limit):
    for apart in (1, 2, 5):
        ratio, slack = limit.at(apart)
        assert ratio * (0.05 + slack) == pytest.approx(greatest_after(limit, 0.05, apart))
        assert least_alpha(limit, apart, greatest_after(limit, 0.05, apart), 0.05) == pytest.approx(limit.alpha)
    assert least_alpha(limit, 3, 0.2, 0.3) == 0


@pytest.mark.parametrize("limit", LIMITS)
def test_a_subject_on_the_limit_fails_at_just_the_allowed_rate(limit):
    rng = np.random.default_rng(0)
    trials = Coin(lambda step: greatest_after(limit, 0.1, step), rng).compared(limit, 4, 0)
    outcomes = [outcome for outcome in batch(trials, 400_000) if outcome is not None]
    assert binomtest(sum(outcomes), len(outcomes), trials.allowed).pvalue > 1e-6
    assert limit.alpha / 2 < trials.at_least(1e-6) < limit.alpha


def test_a_stream_that_is_run_again_is_not_counted_again():
    trials = Coin(expit, np.random.default_rng(0)).compared(PrivacyLimit(1), 0, -2)
    bounds = []
    for _ in range(2):
        batch(trials, 2000)
        bounds.append(trials.at_least(0.01))
    assert bounds[0] == bounds[1]


@pytest.mark.parametrize(
    ("limit", "chance", "effort", "leaks"),
    [
        (PrivacyLimit(1), lambda step: expit(1.3 * step), Effort(4, 100, 0.02), True),
        (PrivacyLimit(1), expit, Effort(4, 100, 0.02), False),
        (PrivacyLimit(1e-4), lambda step: expit(2e-4 * (step - 123_456)), Effort(3, 8, 0.08), True),
        (PrivacyLimit(1e-4), lambda step: expit(1e-4 * (step - 123_456)), Effort(3, 8, 0.08), False),
        (PrivacyLimit(1), lambda step: expit(step) * (step > -4), Effort(6, 8, 0.05), True),
        (StabilityLimit(0.01), lambda step: expit(0.08 * step), Effort(3, 8, 0.065), True),
        (StabilityLimit(0.01), lambda step: expit(0.04 * step), Effort(3, 8, 0.065), False),
    ],
)
def test_the_pilot_finds_a_true_leak_and_no_other(limit, chance, effort, leaks):
    for seed in range(2):
        leak = Pilot(Coin(chance, np.random.default_rng(seed)), read, (-(10**6), 10**6), limit).search(effort)
        assert (leak is not None) == leaks
        if leak:
            one, other = (chance(step) if leak.event == ONE else 1 - chance(step) for step in leak[:2])
            assert least_alpha(limit, leak.apart, one, other) > limit.alpha


def test_real_labels_that_never_repeat_are_compared_by_their_tails():
    rng = np.random.default_rng(0)
    pilot = Pilot(lambda step: (rng.laplace(2 * step), 0.0), read, (-99, 99), PrivacyLimit(1))
    event = pilot.search(Effort(3, 8, 0.08)).event
    assert event[0].relation in ("is at most", "is above")
