"""One subject on one instance: the record of all that was run on it."""

import math
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple, Protocol

from properties.engine.outline import Outline, outline_of
from properties.engine.promise import Exact, Experiment
from properties.engine.sequential import Levels
from properties.engine.streams import Streams
from properties.engine.tally import Margins, Tally
from properties.engine.weighted import RareFailures

SUSPECT = math.log(20)  # evidence that is worth a confirmation

# "stopped": the subject could not finish a trial, so the examination ends undecided.
State = Literal["screened", "certified", "exact", "enumerated", "refuted", "set aside", "stopped"]


@dataclass(frozen=True)
class Terms:
    """The caller's options of these names, which `examine` describes."""

    trials: int | None = None
    tolerance: float = 0.0
    deterministic: bool = False

    def __post_init__(self) -> None:
        if self.trials is not None and not (isinstance(self.trials, Integral) and self.trials >= 1):
            raise ValueError(f"trials must be a whole number, at least 1, not {self.trials!r}")
        if not (isinstance(self.tolerance, Real) and 0 <= self.tolerance <= 1):
            raise ValueError(f"tolerance must be a share from 0 to 1, such as 0.1 for 10%, not {self.tolerance!r}")

    def tolerated(self, allowed: float) -> float:
        return min(allowed * (1 + self.tolerance), (1 + allowed) / 2)


@dataclass
class Bench:
    """What all the attempts on one promise share. `slowness` multiplies every cost, once it has been measured."""

    terms: Terms = field(default_factory=Terms)
    levels: Levels = field(default_factory=Levels)
    streams: Streams = field(default_factory=Streams)
    slowness: float | None = None
    scouted: Counter[str] = field(default_factory=Counter)  # how often each way of steering was tried
    certified: int = 0  # instances so far
    _seemed: float | None = None

    def note_pace(self, slowness: float) -> None:
        """One slow run may only have imported something, so it takes two."""
        if slowness == 1 or self._seemed:
            self.slowness = min(slowness, self._seemed or 1)
        self._seemed = slowness


class Observed(NamedTuple):
    """The fresh trials behind a suspicion or a refutation."""

    failures: float
    trials: int
    repeatable: bool
    rare: RareFailures | None = None


class Found(Enum):
    NOTHING = auto()
    CERTIFIED = auto()
    ENUMERATED = auto()
    REFUTED = auto()


class Tester(Protocol):
    """One way to gather evidence about one attempt. It reports what it finds, and the scheduler records it."""

    attempt: "Attempt"

    @property
    def activity(self) -> str: ...

    @property
    def hope(self) -> float:
        """The chance that a unit of work on it leads to a refutation. It is a guess, and decides nothing."""

    @property
    def work_to_certify(self) -> float: ...

    @property
    def suspicion(self) -> float:
        """The logarithm of its evidence against the subject, where that is still open. It is negative otherwise."""

    @property
    def confirmed(self) -> float:
        """The same from fresh trials alone."""

    def step(self) -> Found: ...

    def observed(self, *, rerun: bool) -> Observed:
        """With `rerun`, it runs the first of those trials again to see whether they repeat."""


@dataclass(eq=False)
class Attempt:
    """Every trial follows from `seed`. `prior` is the odds of a fault here, as they were guessed before any trial."""

    instance: Any
    seed: int
    bench: Bench
    prior: float = 1.0
    experiment: Experiment | None = None
    exact: Exact | None = None
    state: State = "screened"
    reason: str = ""  # of a Violation, or for being set aside or stopped
    error: BaseException | None = None
    refused: bool = False  # set aside by the subject itself
    listed: bool = False  # the verdict cannot be a pass unless this instance was run
    owed: bool = False  # the verdict cannot be a pass unless this instance is settled
    testers: list[Tester] = field(default_factory=list)
    refuter: Tester | None = None
    tally: Tally = field(default_factory=Tally)  # of all plain trials
    margins: Margins = field(default_factory=Margins)
    tosses_coins: bool = False
    runs: int = 0
    work: float = 0.0

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.instance)

    @property
    def ends_search(self) -> bool:
        return self.state in ("refuted", "stopped")

    @property
    def is_settled(self) -> bool:
        return self.state in ("certified", "exact", "enumerated")

    @property
    def has_run(self) -> bool:
        return self.state != "set aside" and (self.runs > 0 or self.state != "screened")

    @property
    def suspect(self) -> Tester | None:
        """The tester whose suspicion keeps this instance from passing."""
        if self.state in ("screened", "set aside"):
            return next((tester for tester in self.testers if tester.suspicion >= SUSPECT), None)
        return None

    @property
    def allowed(self) -> float:
        return self.tally.allowed

    @property
    def cost(self) -> float:
        """Of one trial."""
        if self.experiment:
            return self.experiment.cost * (self.bench.slowness or 1)
        return self.exact.cost if self.exact else 1.0

    @property
    def has_margin(self) -> bool:
        return self.margins.count > 0 or (self.exact is not None and self.exact.nearness > 0)

    @property
    def nearness(self) -> float:
        """The share of the room that its trials used, on average."""
        return self.exact.nearness if self.exact else min(max(self.margins.mean, 0.0), 1.0)

    @property
    def danger(self) -> float:
        """The nearness, plus the failure rate over the allowed one, which is drawn toward 0 while trials are few."""
        return self.nearness + self.tally.failures / (self.allowed * self.tally.trials + 1)

    @property
    def odds(self) -> float:
        """The prior, raised for an instance that leaves little room."""
        return self.prior * math.exp(3 * self.nearness)

    def charge(self, runs: int, work: float) -> None:
        self.runs, self.work = self.runs + runs, self.work + work
