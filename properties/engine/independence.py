"""Notices a batch whose results are not independent, by holding it against batches of one.

A mean without its axis, or one draw of noise for the whole batch, would otherwise earn a certificate or a refutation.
"""

import math

from properties.engine.attempt import Attempt
from properties.engine.calling import Misuse
from properties.engine.promise import Units, Violation
from properties.engine.streams import Streams
from properties.engine.watchdog import beat

_SINGLES = 100
_COSTLIEST = 30
_SURE = 25  # independent results are refused with a chance below 4 exp(-_SURE)


def require_independent(attempt: Attempt) -> None:
    """By Hoeffding's inequality, made to hold however many trials the batches had."""
    assert attempt.experiment is not None
    batch, tally = attempt.experiment.batch, attempt.tally
    if batch is None or attempt.experiment.pilot or attempt.cost > _COSTLIEST:
        return
    streams, total = Streams(attempt.seed, "singly"), 0.0
    try:
        for _ in range(_SINGLES):
            beat()
            streams.renew()
            total += float(batch(streams, 1).failures[0])
    except (Violation, Misuse):  # code that squeezes its arrays may take no batch of one
        return
    alone, together = total / _SINGLES, tally.failures / tally.trials
    if (alone - together) ** 2 > (_SURE + 2 * math.log(tally.trials)) / 2 * (1 / _SINGLES + 1 / tally.trials):
        units = attempt.experiment.units or Units("the failure rate")
        raise Misuse(
            f"the results of a batch are not independent: {units.name} is {units.of(together):.3g} in large batches, "
            f"and {units.of(alone):.3g} with size=1. Look for a mean or a sum without axis=1, or for one random draw "
            "that serves the whole batch"
        )
