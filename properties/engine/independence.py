"""Notices a batch whose results are not independent, by holding it against batches of one.

A mean without its axis, or one draw of noise for the whole batch, would otherwise earn a certificate or a refutation.
"""

import math

from properties.engine.attempt import Attempt
from properties.engine.calling import Misuse
from properties.engine.promise import Trial, Units
from properties.engine.sequential import FALSE_ALARM
from properties.engine.streams import Streams
from properties.engine.tally import Tally
from properties.engine.watchdog import beat

_LEAST, _ENOUGH, _MOST = 100, 400, 20_000  # single trials: always, at a small allowed rate, and while in doubt
_EXPECTED = 20  # failures among them, at the allowed rate
_STEP = 20
_CLEARED = -1.0
_SURE = 25  # independent results are refused with a chance below 4 exp(-_SURE)


def require_independent(attempt: Attempt, *, certifying: bool) -> None:
    """Single trials must fail about as often as the batches did. For a certificate, they must keep the promise too."""
    experiment, batches = attempt.experiment, attempt.tally
    assert experiment is not None
    if experiment.batch is None or experiment.pilot:
        return
    streams, singles = Streams(attempt.seed, "singly"), Tally(batches.tolerated, batches.tolerated)
    least = min(max(_EXPECTED / batches.tolerated, _LEAST), _ENOUGH) if certifying else _LEAST
    outcomes = experiment.outcomes(streams)
    while singles.trials < least or (certifying and singles.trials < _MOST and singles.above() > _CLEARED):
        for _ in range(_STEP):
            beat()
            streams.renew()
            outcome = next(outcomes)
            singles.add([outcome.failure if isinstance(outcome, Trial) else outcome])
        if certifying and singles.above() >= -math.log(FALSE_ALARM):
            raise _refusal(attempt, singles)
    gap = singles.failures / singles.trials - batches.failures / batches.trials
    # By Hoeffding's inequality, made to hold however many trials each side had.
    if gap**2 > (_SURE + 2 * math.log(batches.trials * singles.trials / _LEAST)) / 2 * (
        1 / singles.trials + 1 / batches.trials
    ):
        raise _refusal(attempt, singles)


def _refusal(attempt: Attempt, singles: Tally) -> Misuse:
    assert attempt.experiment is not None
    units = attempt.experiment.units or Units("the failure rate")
    together, alone = (units.of(tally.failures / tally.trials) for tally in (attempt.tally, singles))
    return Misuse(
        f"the results of a batch are not independent: {units.name} is {together:.3g} in large batches, and "
        f"{alone:.3g} with size=1. Look for a mean or a sum without axis=1, or for one random draw that serves the "
        "whole batch"
    )
