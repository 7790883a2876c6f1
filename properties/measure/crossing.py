"""The cut at which one case's failure rate crosses delta. A function that takes a seed is one shard.

A position is the natural logarithm of a cut. Below its `floor`, a case draws too many examples to be simulated, and
nothing is known of its failure rate.
"""

import math
from itertools import cycle
from statistics import fmean
from typing import Any

import numpy as np

from properties.engine.profiles import PROFILES, Profile
from properties.engine.sequential import SequentialTest
from properties.measure.belief import Belief
from properties.measure.rationing import JOINT, RationedCase, Trials, seeded_trials
from properties.measure.results import CONFIDENCE

Seed = tuple[int, ...]

LOWEST, HIGHEST = math.log(2**-24), math.log(2**60)
_DOUBLING = math.log(2)
LEAST_RUNS = 100
_PATIENCE = 1.9  # failures that a challenger may fall behind
_CONVINCING = math.log(200)

# Distances from the estimate at which a limit is tested: inward while tests succeed, or else outward until one does.
_FIRST, _INWARD, _OUTWARD = 0.16, (0.08, 0.04, 0.02), (0.32, 0.64, 1.28, 2.56)
# An inward test runs only if all before it succeeded, so together with the first they take one share of the level.
_LEVEL = (1 - CONFIDENCE) / 2 / (1 + len(_OUTWARD))
_EARLY = 0.2  # the share of a test's level that is spent on stopping early


def scale_of(profile: Profile) -> float:
    """How much more work than by default each shard gets."""
    return math.sqrt(profile.instances / PROFILES["default"].instances)


def scout(case: RationedCase, kind: str, seed: Seed, start: float = 0.0, step: float = _DOUBLING) -> dict[str, Any]:
    """A very rough position: go a step further after each success, until two trials have failed."""
    position, failures, ran, kinds = start, 0, False, set[str]()
    with seeded_trials(case, kind, seed) as trials:
        while position < HIGHEST and failures < 2:
            outcome = trials.fails(math.exp(position))
            failures, ran = failures + bool(outcome), ran or outcome is not None
            kinds.update(+trials.asked)
            if not outcome:
                position = HIGHEST if outcome is not None and trials.exhausted else position + step
    return {"position": min(position, HIGHEST), "ran": ran, "kinds": sorted(kinds), "trials": trials.runs}


def challenge(case: RationedCase, kind: str, seed: Seed, position: float, work: float) -> dict[str, Any]:
    """A few trials at one position, and more while they fail too often. `rate` is 0 unless they kept doing so."""
    test, failed, run = SequentialTest(case.allowed), 0, 0
    with seeded_trials(case, kind, seed) as trials:
        for outcome in trials.failures(math.exp(position), _runs(case, work)):
            failed, run = failed + outcome, run + 1
            if failed + _PATIENCE < case.allowed * (1.45 - 0.45 * case.allowed) * run:
                break
            if outcome and test.log_evidence_above(failed, run) >= _CONVINCING:
                break
    return {"rate": failed / run if test.log_evidence_above(failed, run) > 0 else 0.0, "trials": trials.runs}


def locate(case: RationedCase, kind: str, seed: Seed, start: float, work: float, precision: float) -> dict[str, Any]:
    """The crossing near `start`, to a standard error of about `precision`, or as well as the work allows.

    If it lies below the floor, the floor stands for it.
    """
    most, floor, sides = _runs(case, work), LOWEST, cycle((0.25, -0.75, 1, -0.25))
    with seeded_trials(case, kind, seed) as trials:
        for fine in (False, True):
            grid = start + np.linspace(-2.5, 2.5, 501) if fine else np.arange(LOWEST, HIGHEST, 0.125)
            belief = Belief(case.allowed, grid, start, 0.3 if fine else 1.5)
            while True:
                low, start, high = belief.quantiles(0.16, 0.5, 0.84)
                if high - low <= 2 * (precision if fine else 0.15) or trials.runs >= most / (1 if fine else 2):
                    break
                # Trials on both sides tell a gentle slope from a cliff.
                position = max(start + next(sides) * min(high - low, 0.5), floor)
                outcomes = list(trials.failures(math.exp(position), max(4, trials.runs // 12)))
                belief.add(position, sum(outcomes), len(outcomes))
                floor = floor if outcomes else _floor_above(position, trials)
            start = max(start, floor)
    return {"position": start, "error": (high - low) / 2, "floor": floor, "trials": trials.runs}


def _floor_above(too_large: float, trials: Trials) -> float:
    """By bisection, since a long step could pass the crossing, and every later trial would fail."""
    runnable = HIGHEST
    while runnable - too_large > 0.02:
        middle = min((too_large + runnable) / 2, too_large + _DOUBLING)
        too_large, runnable = (too_large, middle) if list(trials.failures(math.exp(middle), 1)) else (middle, runnable)
    return runnable


def limit(
    case: RationedCase, kind: str, seed: Seed, estimate: float, side: int, work: float, floor: float = LOWEST
) -> dict[str, Any]:
    """One end of the interval: the nearest cut on this side, 1 or -1, whose failure rate is shown to be past delta.

    Each test may stop early on sequential evidence, and is otherwise an exact binomial test. Its trials are fresh.
    """
    from scipy.special import bdtr, bdtrc  # slow to import

    test = SequentialTest(case.allowed)
    rates: list[tuple[float, int, int]] = []
    evidence = test.log_evidence_above if side > 0 else test.log_evidence_below
    against = test.log_evidence_below if side > 0 else test.log_evidence_above
    planned = math.ceil(_runs(case, work))

    def cut_at(distance: float) -> float:
        return math.exp(max(estimate + side * distance, floor if distance < math.inf else -math.inf))

    def shown(distance: float) -> bool:
        cut, failed, run = cut_at(distance), 0, 0
        for outcome in trials.failures(cut, planned):
            failed, run = failed + outcome, run + 1
            if run % 8 == 0 and (evidence(failed, run) >= -math.log(_EARLY * _LEVEL) or against(failed, run) >= 2):
                break
        if run:
            rates.append((1 / cut, failed, run))
        tail = bdtrc(failed - 1, run, case.allowed) if side > 0 else bdtr(failed, run, case.allowed)
        return evidence(failed, run) >= -math.log(_EARLY * _LEVEL) or (run == planned and tail <= (1 - _EARLY) * _LEVEL)

    with seeded_trials(case, kind, seed) as trials:
        if shown(_FIRST):
            nearest = _FIRST
            for distance in _INWARD:
                if not shown(distance):
                    break
                nearest = distance
        else:
            nearest = next(filter(shown, _OUTWARD), math.inf)
    return {"cut": cut_at(nearest), "rates": rates, "crash": trials.crash, "trials": trials.runs}


def count(case: RationedCase, kind: str, seed: Seed, cut: float, runs: int) -> dict[str, Any]:
    """Failures in a fixed number of trials at one cut."""
    with seeded_trials(case, kind, seed) as trials:
        outcomes = list(trials.failures(cut, runs))
    return {"failures": sum(outcomes), "trials": len(outcomes)}


def requests(case: RationedCase, seed: Seed, runs: int, cut: float = 1.0, kind: str = JOINT) -> list[dict[str, int]]:
    """What the subject asks for in each of several runs."""
    with seeded_trials(case, kind, seed) as trials:
        asked = []
        for _ in range(runs):
            trials.fails(cut)
            asked.append(dict(+trials.asked))
    return asked


def mean_request(runs: list[dict[str, int]]) -> dict[str, float]:
    """Of each kind of example that some run asked for."""
    return {kind: fmean(run.get(kind, 0) for run in runs) for kind in sorted(set().union(*runs))}


def _runs(case: RationedCase, work: float) -> float:
    """What the work buys at delta = 0.1. A smaller delta needs more trials for the same precision."""
    return max(work / case.cost, LEAST_RUNS) * max(0.1 / case.allowed, 1)
