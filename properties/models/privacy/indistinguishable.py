"""Privacy and stability, as limits on how far the chance of an event may move when examples are replaced.

A pilot searches for a leak, more closely on some instances than on others. Only fresh trials judge what it finds.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from hypothesis.strategies import SearchStrategy
from numpy.random import default_rng

from properties.engine.attempt import Attempt
from properties.engine.promise import ONE_INSTANCE, Experiment, Piloted, Promise, Subject
from properties.engine.streams import Streams
from properties.models.privacy.comparison import LeakTrials, best_bound
from properties.models.privacy.instances import Simple
from properties.models.privacy.laws import exactly_private, follows_its_law
from properties.models.privacy.limits import PrivacyLimit, StabilityLimit
from properties.models.privacy.neighbours import Ladders
from properties.models.privacy.pilot import Effort
from properties.models.privacy.scrutiny import Aim, LadderSearch, Scrutiny
from properties.pac.instance import Instance

# For each profile's depth: of a generated instance, of a simple one, and of the simple one with the greatest alpha.
_SCRUTINY = [
    (Scrutiny.GLANCE, Scrutiny.GLANCE, Scrutiny.CLOSE),
    (Scrutiny.GLANCE, Scrutiny.CLOSE, Scrutiny.CLOSEST),
    (Scrutiny.GLANCE, Scrutiny.CLOSEST, Scrutiny.CLOSEST),
]
# The strengths are a little below those of the exponential mechanism with too large an exponent, which leaks least.
_PRIVACY = Aim(("labeled",), double=Effort(3, 8, faintest=0.08), slight=Effort(4, 100, faintest=0.02))
_STABILITY = Aim(
    ("unlabeled", "labeled"), double=Effort(3, 8, faintest=0.065), slight=Effort(3, 100, 0.018, deviations=2)
)
_MEASURING_RUNS = 1500
_COST = 1.0  # the scripts show so few points that a cover is tiny, whatever the class


@dataclass(frozen=True)
class _Indistinguishable(Promise):
    """`instances` ends with the families of `simple`."""

    instances: Sequence[SearchStrategy[Instance]]
    simple: Simple
    depth: int = field(default=1, kw_only=True)
    share = 0.3
    refute_only = True
    explores = False  # a ladder shows only a few points of any instance

    def at_depth(self, depth: int) -> Self:
        return replace(self, depth=depth)

    def notes(self, attempts: Sequence[Attempt]) -> Iterable[str]:
        if any(attempt.state == "refuted" for attempt in attempts):
            return ()  # the witness says more
        trials = [attempt.experiment.batch for attempt in attempts if attempt.experiment]
        return best_bound([one for one in trials if isinstance(one, LeakTrials)])

    def _scrutiny(self, instance: Instance) -> Scrutiny:
        if self.depth == ONE_INSTANCE:
            return Scrutiny.EVERYTHING
        return _SCRUTINY[self.depth][self.simple.rank(instance)]


@dataclass(frozen=True)
class Privacy(_Indistinguishable):
    """Definition 6.20, or with `beta` its approximate form. `Ladders.of` explains `partial_class`."""

    beta: float = field(default=0.0, kw_only=True)
    partial_class: bool = field(default=False, kw_only=True)
    caveat = "privacy was tested on chosen neighbouring samples, and not against floating-point or timing side channels"

    @property
    def text(self) -> str:  # type: ignore[override]
        return f"{'(alpha, beta)' if self.beta else 'alpha'}-private in the labeled examples"

    def experiment(self, subject: Subject, instance: Instance, seed: int) -> Experiment | None:
        rng = default_rng(seed)
        task, limit, scrutiny = instance.task, PrivacyLimit(instance.task.alpha, self.beta), self._scrutiny(instance)
        search = LadderSearch(
            subject, task, Ladders.of(instance, rng, partial_class=self.partial_class), limit, _PRIVACY, rng
        )
        if follows_its_law(subject) and all(
            exactly_private(subject, task, ladder, limit, int(rng.integers(2**48)))
            for ladder in search.for_exact_test(scrutiny)
        ):
            return None
        return _piloted(search, scrutiny)


@dataclass(frozen=True)
class Stability(_Indistinguishable):
    """Definition 10.1."""

    text = "no prediction's chance moves by more than alpha when one example is replaced"

    def experiment(self, subject: Subject, instance: Instance, seed: int) -> Experiment:
        limit, rng = StabilityLimit(instance.task.alpha), default_rng(seed)
        search = LadderSearch(subject, instance.task, Ladders.of(instance, rng), limit, _STABILITY, rng)
        return _piloted(search, self._scrutiny(instance))


def _piloted(search: LadderSearch, scrutiny: Scrutiny) -> Experiment:
    suspect = search.suspect(scrutiny)
    trials = suspect or search.most_telling()
    if suspect is None and scrutiny >= Scrutiny.CLOSEST:
        streams = Streams(search.rng.integers(2**63))
        streams.renew()
        trials(streams, _MEASURING_RUNS)
    return trials.experiment(_COST, Piloted(search.runs, suspect is not None))
