"""Failures too rare for plain trials to show: screen with steered trials, then confirm on fresh ones."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from numpy.random import Generator

from impl.limits import TooLarge
from properties.engine.attempt import CLEARED, DOUBT, FLAG, Attempt, seed_globals
from properties.engine.steering import Proposal, Steering
from properties.engine.weighted import RareFailures, WeightedTest, at_least

RARE = 0.01  # at a greater allowed rate, plain trials do as well

_FIRST_TRIALS, _MOST_SCREENED, _REPEATED_TRIALS, _LEAST_CONFIRMING = 8, 200, 10, 100
LEAST_TILTED = 1 + 2 * _FIRST_TRIALS
_MOST_ENUMERATED_CELLS = 4
_STEERED = 3  # the first purpose of a stream that `Attempt` leaves free
_PILOT, _SCREEN, _CONFIRM = range(3)


def steering_of(attempt: Attempt) -> Steering | None:
    return attempt.experiment.steering if attempt.experiment else None


def can_tilt(attempt: Attempt) -> bool:
    return attempt.state == "screened" and steering_of(attempt) is not None and attempt.allowed <= RARE


def can_enumerate(attempt: Attempt) -> bool:
    tiny = (steering := steering_of(attempt)) is not None and steering.size[0] <= _MOST_ENUMERATED_CELLS
    return attempt.state in ("screened", "suspicious") and not attempt.rare and tiny


def smallest_first(attempts: Iterable[Attempt]) -> list[Attempt]:
    return sorted(attempts, key=lambda attempt: _steering(attempt).size)


def tilt(attempt: Attempt, confirm_work: float, *, screen: bool = True) -> None:
    """Try to refute by importance sampling. Finding nothing leaves the attempt as it was."""
    if not can_tilt(attempt):
        return
    attempt.steered_runs += 1
    with suppress(TooLarge), attempt.watched():
        pilot = _seeding_globals(attempt.stream(_STEERED, _PILOT))
        for number, proposal in enumerate(_steering(attempt).tilts(attempt.allowed, pilot)):
            if attempt.state == "screened" and (not screen or _looks_bad(attempt, proposal, number)):
                _confirm(attempt, proposal, number, confirm_work)


def enumerate_samples(attempt: Attempt, work: float, confirm_work: float) -> None:
    """For a subject declared deterministic. Certifying trusts the declaration; refuting does not."""
    if not can_enumerate(attempt):
        return
    seed_globals(attempt.seed)
    with suppress(TooLarge), attempt.watched():
        found, runs = _steering(attempt).enumerated(attempt.allowed, int(work / attempt.cost))
        attempt.steered_runs += runs
        if found and found.lower > attempt.allowed:
            _confirm(attempt, found, 2, confirm_work)
        elif found and found.upper <= attempt.allowed and attempt.state == "screened":
            attempt.state = "enumerated"


def _steering(attempt: Attempt) -> Steering:
    steering = steering_of(attempt)
    assert steering is not None
    return steering


def _looks_bad(attempt: Attempt, proposal: Proposal, number: int) -> bool:
    test = WeightedTest(attempt.allowed)
    for trials, weight in enumerate(islice(_weights(attempt, proposal, _SCREEN, number), _MOST_SCREENED), 1):
        test.add(weight)
        if test.log_evidence >= FLAG or (trials >= _FIRST_TRIALS and test.total <= trials * test.allowed):
            break
    return test.log_evidence >= DOUBT


def _confirm(attempt: Attempt, proposal: Proposal, number: int, work: float) -> None:
    test, needed = WeightedTest(attempt.allowed), -math.log(attempt.levels.take())
    trials = max(_LEAST_CONFIRMING, int(work / attempt.cost))
    for done, weight in enumerate(islice(_weights(attempt, proposal, _CONFIRM, number), trials), 1):
        test.add(weight)
        if test.log_evidence >= needed or (test.log_evidence < CLEARED and done >= _LEAST_CONFIRMING):
            break
    if test.log_evidence < FLAG:
        return
    start, repeatable = test.weights[:_REPEATED_TRIALS], False
    with suppress(TooLarge, MemoryError):
        repeatable = start == list(islice(_weights(attempt, proposal, _CONFIRM, number), len(start)))
    attempt.state = "refuted" if test.log_evidence >= needed else "suspicious"
    attempt.rare = RareFailures(
        how=proposal.how,
        failures=sum(weight > 0 for weight in test.weights),
        trials=len(test.weights),
        at_least=at_least(test.weights, test.allowed),
        repeatable=repeatable,
    )


def _weights(attempt: Attempt, proposal: Proposal, purpose: int, number: int) -> Iterator[float]:
    steering, running = attempt.stream(_STEERED, purpose, number + 1).spawn(2)
    trials = _steering(attempt).trials(_seeding_globals(running))
    while True:
        attempt.steered_runs += 1
        yield proposal.weight(trials, steering)


def _seeding_globals(rng: Generator) -> Generator:
    seed_globals(int(rng.integers(2**48)))
    return rng
