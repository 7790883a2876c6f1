"""`privacy_loss`: a lower confidence bound on a mechanism's true epsilon."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from scipy.special import betaincinv, ndtri

from properties.engine.profiles import chosen_profile, chosen_seed
from properties.engine.promise import Subject, Violation
from properties.engine.streams import Streams, globals_restored
from properties.engine.watchdog import running, watched
from properties.models.privacy.events import Event
from properties.models.privacy.limits import require_chance
from properties.models.privacy.mechanism import Mechanism, in_words
from properties.models.privacy.pairs import Neighbours, Pairs, checked
from properties.models.privacy.race import race, work_on

_TO_MEASURE = 1.7  # times a check's work, for the race and again for the fresh runs


@dataclass(frozen=True)
class PrivacyLoss:
    """With this `confidence`, the mechanism's true epsilon is `at_least` this. `event` has `chances` on `inputs`."""

    at_least: float
    confidence: float
    inputs: tuple[Any, Any] = field(compare=False)
    event: str
    chances: tuple[float, float]
    runs: int

    def __str__(self) -> str:
        where = (f"{chance:.4g} on {in_words(data)}" for chance, data in zip(self.chances, self.inputs, strict=True))
        return (
            f"epsilon is at least {math.floor(self.at_least * 1e4) / 1e4:g} ({self.confidence * 100:.10g}% confidence, "
            f"{self.runs:,} runs): the event that {self.event} has chance {', and '.join(where)}"
        )


def privacy_loss(
    mechanism: Subject,
    neighbours: Neighbours,
    confidence: float = 0.99,
    *,
    delta: float = 0,
    seed: int | None = None,
    profile: str | None = None,
) -> PrivacyLoss:
    """A lower confidence bound on the least epsilon at which the mechanism is (epsilon, delta)-private.

    The search chooses one pair and one event. A number of fresh runs that is fixed beforehand then gives the bound.
    """
    if not callable(mechanism):
        raise ValueError(f"the mechanism must be a callable (data, rng), not {mechanism!r:.80}")
    if not (isinstance(confidence, Real) and 0 < confidence < 1):
        raise ValueError(f"confidence must lie in (0, 1), not {confidence!r:.80}")
    require_chance(delta, "delta")
    seed, depth, pairs = chosen_seed(seed), chosen_profile(profile).depth, Pairs(checked(neighbours))
    with globals_restored(), watched(), running(pairs.outline.text):
        try:
            return _loss(Mechanism(mechanism, pairs.inputs(seed, depth), seed), confidence, delta, seed, depth)
        except Violation as violation:
            raise ValueError(f"the mechanism has no privacy loss to measure: {violation}") from violation.__cause__


def _loss(mechanism: Mechanism, confidence: float, delta: float, seed: int, depth: int) -> PrivacyLoss:
    *_, winner = race(mechanism, delta, work_on(mechanism, depth, _TO_MEASURE))
    # Among many events, a rare one may lead by luck, so the leaders get more runs.
    winner.run(int(work_on(mechanism, depth) / 4 / mechanism.cost) + 1, learns=False)
    if (leak := winner.greatest(1.2 + max(ndtri(confidence), 0) / 4)) is None:
        return PrivacyLoss(
            0.0, confidence, (mechanism.inputs[0], mechanism.inputs[1]), str(Event()), (1, 1), mechanism.runs
        )
    streams, size = Streams(seed, "loss"), max(int(work_on(mechanism, depth, _TO_MEASURE) / mechanism.fresh_cost), 2)
    streams.renew()
    first = int(streams.data.binomial(size, 0.5))
    runs = first, size - first
    hits = [
        sum(map(leak.event.hits, mechanism.fresh(one, count, seed))) for one, count in zip(leak[:2], runs, strict=True)
    ]
    inputs = mechanism.inputs[leak.likelier], mechanism.inputs[leak.rarer]
    chances = hits[0] / max(runs[0], 1), hits[1] / max(runs[1], 1)
    at_least = least_epsilon(hits, runs, 1 - confidence, delta)
    return PrivacyLoss(at_least, confidence, inputs, str(leak.event), chances, mechanism.runs)


def least_epsilon(hits: Sequence[int], runs: Sequence[int], level: float, delta: float) -> float:
    """Wrong with chance at most `level`, if a fair coin chose the input of each run.

    Each hit then comes from the first input with odds that are the ratio of the two chances. That settles pure privacy,
    and for a positive delta each chance is bounded by itself. The bounds are Clopper and Pearson's.
    """

    def least(successes: int, trials: int, level: float) -> float:
        return float(betaincinv(successes, trials - successes + 1, level)) if successes else 0.0

    if delta:
        likelier, rarer = least(hits[0], runs[0], level / 2) - delta, 1 - least(runs[1] - hits[1], runs[1], level / 2)
    else:
        rarer = 1 - (likelier := least(hits[0], sum(hits), level))
    return math.log(likelier / rarer) if likelier > rarer else 0.0
