"""Trials of a black-box subject that gets a fraction of what it asks for, or of the sample that it is handed."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from impl.limits import TooLarge
from impl.oracles import Oracle, count_request
from impl.samples import Sample
from properties.engine.promise import Costly, Exact, Experiment, Outcome, Promise, Subject, Trial, Units, Violation
from properties.engine.streams import Streams, globals_restored
from properties.engine.watchdog import running, watched
from properties.measure.layout import ORACLE, SampleLayout, size_of
from properties.pac.instance import Instance
from properties.pac.likely import Likely
from properties.search.branches import Branch
from properties.search.examples import Example

KINDS = ("labeled", "unlabeled")
JOINT = "joint"

# Locating a failure rate takes a multiple of 1/delta trials, and at a larger delta the rate changes too slowly.
DELTA = 0.1
SMALLEST_DELTA = 1e-3

_MOST_THINNED = 10**9  # numpy's limit


@dataclass(frozen=True)
class RationedCase:
    """One subject on one instance of one promise. `origin` numbers the promise and its family of instances."""

    subject: Subject
    promise: Promise
    instance: Any
    origin: tuple[int, int]
    layout: SampleLayout = ORACLE
    choices: tuple[Any, ...] = ()  # from which the family makes the instance again, on this branch
    branch: Branch | None = None

    @classmethod
    def of(
        cls,
        subject: Subject,
        promise: Promise,
        instance: Any,
        origin: tuple[int, int] = (0, 0),
        layout: SampleLayout = ORACLE,
    ) -> "RationedCase":
        if isinstance(promise, Likely):
            if not isinstance(instance, Instance):
                raise ValueError(f"instances must be properties.Instance objects, not {instance!r}")
            # Strategies need not travel to a worker, and a budget would forbid handing out more than was asked for.
            promise = replace(promise, instances=(), budget=None)
        return cls(subject, promise, instance, origin, layout)

    @classmethod
    def drawn(
        cls,
        subject: Subject,
        promise: Promise,
        example: Example[Any],
        origin: tuple[int, int],
        layout: SampleLayout = ORACLE,
    ) -> "RationedCase":
        case = cls.of(subject, promise, example.value, origin, layout)
        return replace(case, choices=example.choices, branch=example.branch)

    @property
    def limit(self) -> float:
        """The greatest mean score that the promise allows."""
        return self._terms[0]

    @property
    def cost(self) -> float:
        return self._terms[1]

    @property
    def units(self) -> Units | None:
        return self._terms[2]

    @property
    def allowed(self) -> float:
        """About how often `Trials.fails` at that limit, as far as trials can be afforded to see it."""
        if isinstance(self.promise, Likely):
            return self.limit
        return max(self.limit, DELTA if self.units or not self.limit else SMALLEST_DELTA)

    @cached_property
    def _terms(self) -> tuple[float, float, Units | None]:
        if isinstance(self.promise, Likely):
            return self.instance.task.delta, self.promise.cost(self.instance), None
        with suppress(Violation, TooLarge):
            if isinstance(found := self.promise.experiment(self.subject, self.instance, 0), Experiment):
                return found.allowed, found.cost, found.units
        return 0.0, 1.0, None


class Watched(NamedTuple):
    case: RationedCase
    kind: str
    cut: float


class RationedOracle:
    """An oracle that serves 1/cut of each request of one kind, or of all, rounded up. Other methods pass through."""

    def __init__(self, oracle: Oracle, kind: str, cut: float) -> None:
        self._oracle, self._kind, self._cut = oracle, kind, cut
        self.drawn: Counter[str] = Counter()
        self.served: Counter[str] = Counter()

    def unlabeled(self, m: int) -> Sample:
        return self._oracle.unlabeled(self._share("unlabeled", m))

    def labeled(self, m: int) -> Sample:
        return self._oracle.labeled(self._share("labeled", m))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._oracle, name)

    def _share(self, kind: str, m: Any) -> int:
        with suppress(TooLarge):  # only what is served has to be drawn
            count_request(self.drawn, kind, m)
        share = math.ceil(int(m) / self._cut) if self._kind in (kind, JOINT) and self._cut != 1 else int(m)
        self.served[kind] += share
        return share


class Rationing:
    """The subject, with its sample cut. `asked` and `served` count the examples of its latest run."""

    def __init__(self, subject: Subject, layout: SampleLayout, kind: str, cut: float) -> None:
        self._subject, self._layout, self._kind, self.cut = subject, layout, kind, cut
        self.asked: Counter[str] = Counter()
        self.served: Counter[str] = Counter()
        if isinstance(subject, Costly):
            self.cost_per_run = subject.cost_per_run

    def __call__(self, *given: Any, **options: Any) -> Any:
        arguments = list(given)
        for place in self._layout.oracles:
            arguments[place] = rationed = RationedOracle(given[place], self._kind, self.cut)
            self.asked, self.served = rationed.drawn, rationed.served
        for place in self._layout.given:
            if place < len(given) and (size := size_of(given[place], self._layout.axis)):
                self.asked = Counter(given=size)
                arguments[place] = self._first(given[place], min(math.ceil(size / self.cut), size))
        return self._subject(*arguments, **options)

    def _first(self, sample: Any, size: int) -> Any:
        if not isinstance(sample, Sample):
            return sample[:, :size] if self._layout.axis else sample[:size]
        if sample.size >= _MOST_THINNED:
            raise TooLarge(f"a sample of {sample.size:,} examples is too large to cut")
        rng = np.random.default_rng(np.random.randint(2**31))  # noqa: NPY002  (which every trial sets anew)
        counts = rng.multivariate_hypergeometric(sample.counts, size)
        labels = None if sample.labels is None else sample.labels[counts > 0]
        return Sample(sample.points[counts > 0], labels, counts[counts > 0])


class Trials:
    """Independent trials of one case, each at a cut of the caller's choosing. A crash counts as a failure."""

    def __init__(self, case: RationedCase, kind: str, streams: Streams) -> None:
        self._case, self._kind, self._streams = case, kind, streams
        self._subject = Rationing(case.subject, case.layout, kind, 1.0)
        self._experiment: Experiment | None = None
        self._outcomes: Iterator[Outcome] | None = None
        self._exact: dict[float, float] = {}  # by cut, for a promise that is decided without trials
        self.runs = 0
        self.crash = ""

    @property
    def asked(self) -> Counter[str]:
        """In the latest trial."""
        return self._subject.asked

    def score(self, cut: float) -> float | None:
        """1 for a failure. None if the trial is too large to run."""
        self._subject.cut, self.runs = cut, self.runs + 1
        if cut in self._exact:
            return self._exact[cut]
        try:
            self._streams.renew()
            if self._experiment is None:
                found = self._case.promise.experiment(self._subject, self._case.instance, 0)
                if found is None or isinstance(found, Exact):
                    return self._exact.setdefault(cut, 0.0)
                self._experiment = found
            self._outcomes = self._outcomes or self._experiment.outcomes(self._streams)
            outcome = next(self._outcomes)
            return outcome.failure if isinstance(outcome, Trial) else outcome
        except TooLarge:
            self._outcomes = None
            return None
        except Violation as violation:
            self._outcomes, self.crash = None, str(violation)
            return 1.0 if self._experiment else self._exact.setdefault(cut, 1.0)

    def fails(self, cut: float) -> bool | None:
        """A score between 0 and 1 becomes the chance of a failure, scaled up so that failures are not too rare."""
        if (score := self.score(cut)) is None:
            return None
        if score in (0, 1):
            return bool(score)
        return bool(self._streams.data.random() * self._case.limit < score * self._case.allowed)

    def failures(self, cut: float, runs: float) -> Iterator[bool]:
        """Of up to so many trials that can be run. One may be too large by chance, so it gives up only if most are."""
        ran = too_large = 0
        while ran < runs and too_large < ran + 4:
            if (outcome := self.fails(cut)) is None:
                too_large += 1
            else:
                ran += 1
                yield outcome

    @property
    def exhausted(self) -> bool:
        """Whether the latest trial got so few examples that rounding up undid most of its cut."""
        kinds = KINDS if self._kind == JOINT else (self._kind,)
        subject = self._subject
        return all(subject.served[kind] * subject.cut >= 4 * subject.asked[kind] for kind in kinds)


@contextmanager
def seeded_trials(case: RationedCase, kind: str, seed: tuple[int, ...]) -> Iterator[Trials]:
    """Trials that follow from `seed`, even if the subject uses the global generators."""
    with globals_restored(), watched(), running(str(case.instance)):
        yield Trials(case, kind, Streams(*map(int, seed)))
