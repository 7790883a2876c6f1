"""Guarantees of your own, on instances of any type: with probability 1 - delta, or in expectation.

Each is built from a function `trial(subject, instance, rng)`, which draws the data, calls the subject and judges it.
Both bound the mean of a score, and the first kind scores a failure as 1.
"""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, partial
from itertools import islice, repeat
from numbers import Real
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption
from hypothesis.strategies import SearchStrategy

from impl.checks import has_size, takes
from properties.engine.calling import MARGINS, Margin, Misuse, called, declared_cost, guarded, outcome_of
from properties.engine.promise import (
    ONE_INSTANCE,
    Batch,
    Exact,
    Experiment,
    Promise,
    Subject,
    Trial,
    Units,
    Violation,
    name_of,
)
from properties.engine.streams import Streams
from properties.search.branches import listed

PerInstance: TypeAlias = float | Callable[[Any], float]
Outcomes: TypeAlias = Mapping[Any, float] | Iterable[tuple[Any, float]]
_Scorer: TypeAlias = Callable[[Any], Trial | bool]

_ROUNDING = 1e-9  # as a share of the limit, so that a mean that equals it passes
_USUAL_COST, _LEAST_COST = 2.0, 1e-3
_COSTLIEST_BATCHED = 30  # a costlier trial gains little from a batch, and single ones are surely independent
_MOST_OUTCOMES = 10**6
_RUN_AGAIN = 10  # one outcome in so many, to catch a random subject before it is called exact
_RERUNS_IF_IT_DRAWS = 8


@dataclass(frozen=True, eq=False)
class _Kind(ABC):
    """The options that the two kinds share.

    instances   a Hypothesis strategy, or a list of instances
    outcomes    lists an instance's outcomes with their chances. The trial then gets each in place of `rng`, and the
                promise is decided exactly. The subject must use no randomness of its own.
    cost        the work of one trial, in tenths of a millisecond or so. The search runs fewer costly trials.

    A trial that has a parameter `size` is asked for that many independent results at once, as an array.

    A verdict calls the promise by the first line of the trial's docstring, or else by its name.
    """

    trial: Callable[[Subject, Any, Any], Any]
    instances: SearchStrategy[Any] | Sequence[Any]
    _: KW_ONLY
    outcomes: Callable[[Any], Outcomes] | None = None
    cost: PerInstance = _USUAL_COST

    def __post_init__(self) -> None:
        trial: Any = self.trial
        if not takes(partial(trial, size=1) if has_size(trial) else trial, "subject", "instance", "rng"):
            raise ValueError(f"the trial must be a function (subject, instance, rng), not {self.trial!r}")
        is_list = isinstance(self.instances, Sequence) and not isinstance(self.instances, str) and self.instances
        if not (is_list or isinstance(self.instances, SearchStrategy)):
            raise ValueError(f"instances must be a Hypothesis strategy or a list, not {self.instances!r:.80}")
        if not (self.outcomes is None or callable(self.outcomes)):
            raise ValueError("outcomes must be a function from an instance to its (outcome, chance) pairs")
        if self.outcomes and has_size(self.trial):
            raise ValueError("with outcomes, a trial gets one outcome at a time, so it takes no `size`")

    def promises(self) -> list[Promise]:
        given = [self.instances] if isinstance(self.instances, SearchStrategy) else self.instances
        families = [one if isinstance(one, SearchStrategy) else listed(one) for one in given]
        described = (inspect.getdoc(self.trial) or "") if inspect.isfunction(self.trial) else ""
        return [_BoundedMean(self, described.partition("\n")[0] or name_of(self.trial), families)]

    @abstractmethod
    def limit(self, instance: Any) -> float:
        """The greatest mean allowed, for scores in [0, 1]."""

    limit_name: ClassVar[str]

    @abstractmethod
    def units(self, instance: Any) -> Units | None: ...

    @abstractmethod
    def scorer(self, instance: Any) -> _Scorer:
        """Reads what a trial on this instance returns."""

    @abstractmethod
    def batch_of(self, answer: Any, instance: Any) -> Batch:
        """Reads what a trial with a `size` returns."""

    @abstractmethod
    def excess(self, mean: float, instance: Any) -> str: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Probably(_Kind):
    """On every instance, a trial returns True with probability at least 1 - `delta`.

    `delta` is a number or a function of the instance. Where it is 0, one failure refutes.
    """

    delta: PerInstance
    limit_name = "delta"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not callable(self.delta):
            self.limit(None)

    def limit(self, instance: Any) -> float:
        return _number("delta", self.delta, instance, 0, math.inf if callable(self.delta) else 1)

    def units(self, instance: Any) -> None:
        return None

    def batch_of(self, answer: Any, instance: Any) -> Batch:
        good, nearness = (answer.good, answer.nearness) if isinstance(answer, Margin) else (answer, None)
        if (good := np.asarray(good)).dtype != bool:
            raise Misuse(
                f"a trial must return True, False or at_most(value, limit) for each result, not {answer!r:.80}"
            )
        return Batch(~good, nearness)

    def scorer(self, instance: Any) -> _Scorer:
        return lambda answer: outcome_of(answer) or False

    def excess(self, mean: float, instance: Any) -> str:
        return f"it fails with probability exactly {mean:.6g}, against {self.limit(instance):.6g} allowed"


@dataclass(frozen=True, eq=False, kw_only=True)
class InExpectation(_Kind):
    """On every instance, a trial returns a score in the range `within`, whose expectation is `at_most` this.

    Each of the two may be a function of the instance.
    """

    at_most: PerInstance
    within: tuple[float, float] | Callable[[Any], tuple[float, float]] = (0.0, 1.0)
    limit_name = "the bound"

    def limit(self, instance: Any) -> float:
        low, high = self._range(instance)
        return (_number("at_most", self.at_most, instance, low, math.inf) - low) / (high - low)

    def units(self, instance: Any) -> Units:
        return Units("the mean", *self._range(instance))

    def batch_of(self, answer: Any, instance: Any) -> Batch:
        if (values := np.asarray(answer)).dtype.kind not in "biuf":
            raise Misuse(f"a trial must return an array of numbers, not {answer!r:.80}")
        (low, high), limit, scored = self._range(instance), self.limit(instance), self.scorer(instance)
        ends = (values.min(), values.max()) if values.size else ()
        for end in ends:
            scored(end)
        scores = values.astype(np.float64, copy=False)
        if (low, high) != (0, 1) or not all(0 <= end <= 1 for end in ends):
            scores = np.clip((scores - low) / (high - low), 0, 1)
        return Batch(scores, np.ravel(scores)[:MARGINS] / limit if limit else None)

    def scorer(self, instance: Any) -> _Scorer:
        (low, high), limit = self._range(instance), self.limit(instance)
        rounding = _ROUNDING * (high - low)

        def scored(answer: Any) -> Trial:
            answer = answer.item() if isinstance(answer, np.ndarray | np.generic) and answer.size == 1 else answer
            if not (isinstance(answer, Real) and low - rounding <= float(answer) <= high + rounding):
                raise Misuse(
                    f"the score {answer!r:.80} is outside its range [{low:g}, {high:g}] on the instance "
                    f"{instance!r:.200}; a trial must return a number in the range that `within` declares"
                )
            score = min(max((float(answer) - low) / (high - low), 0.0), 1.0)
            return Trial(score, score / limit if limit else 0.0)

        return scored

    def excess(self, mean: float, instance: Any) -> str:
        low, high = self._range(instance)
        found, limit = (low + share * (high - low) for share in (mean, self.limit(instance)))
        return f"the expectation is exactly {found:.6g}, against the bound {limit:.6g}"

    def _range(self, instance: Any) -> tuple[float, float]:
        ends: Any = self.within(instance) if callable(self.within) else self.within
        numbers = isinstance(ends, Sequence) and len(ends) == 2 and all(isinstance(end, Real) for end in ends)
        if not (numbers and -math.inf < float(ends[0]) < float(ends[1]) < math.inf):
            raise Misuse(f"within must be a finite range (low, high), not {ends!r}")
        return float(ends[0]), float(ends[1])


@dataclass(frozen=True)
class _BoundedMean(Promise):
    kind: _Kind
    text: str
    instances: Sequence[SearchStrategy[Any]]
    _called: set[bool] = field(default_factory=set)  # whether each trial of this examination called the subject

    def at_depth(self, depth: int) -> Self:
        return self if depth == ONE_INSTANCE else replace(self, _called=set())

    def notes(self, attempts: Sequence[Any]) -> Iterable[str]:
        if self._called == {False}:
            raise Misuse("no trial called the subject, so nothing was checked of it; it is the trial's first argument")
        return ()

    def experiment(self, subject: Subject, instance: Any, seed: int) -> Experiment | Exact:
        kind, limit = self.kind, self.kind.limit(instance) * (1 + _ROUNDING)
        declared = declared_cost(subject, instance)
        if kind.cost is not _USUAL_COST:
            declared = max(_number("cost", kind.cost, instance, 0, math.inf), declared or 0, _LEAST_COST)
        cost, run = max(declared or _USUAL_COST, 1), partial(self._trial, subject, instance, fatal=not limit)
        scored = kind.scorer(instance)
        if kind.outcomes:
            outcomes = _listed(kind.outcomes(instance))
            return Exact(self._decided(partial(run, scored), instance, outcomes, limit, seed), cost * len(outcomes))

        def batch(streams: Streams, size: int) -> Batch:
            found: Batch = run(partial(self._batch_of, instance, size), streams.subject, size=size)
            return found if limit < 1 else Batch(np.zeros(size, bool), None)

        def trials(streams: Streams) -> Iterator[Trial | bool]:
            rng = streams.subject
            for trial in _singly(partial(batch, streams)) if self._batched else map(run, repeat(scored), repeat(rng)):
                yield trial if limit < 1 else False  # nothing can break a greater bound, but the subject must still run

        in_batches = self._batched and cost <= _COSTLIEST_BATCHED
        options: dict[str, Any] = {"batch": batch, "batch_cost": declared} if in_batches else {}
        return Experiment(
            limit if limit < 1 else 0.0, trials, cost, kind.limit_name, units=kind.units(instance), **options
        )

    @cached_property
    def _batched(self) -> bool:
        return has_size(self.kind.trial)

    def _batch_of(self, instance: Any, size: int, answer: Any) -> Batch:
        batch = self.kind.batch_of(answer, instance)
        if (shape := batch.failures.shape) not in ((size,), (size, 1), () if size == 1 else None):
            raise Misuse(f"a trial with size={size} must return {size} results along its first axis, not shape {shape}")
        return Batch(batch.failures.ravel(), None if batch.nearness is None else np.ravel(batch.nearness))

    def _decided(
        self,
        run: Callable[[Any], Trial | bool],
        instance: Any,
        outcomes: list[tuple[Any, float]],
        limit: float,
        seed: int,
    ) -> float:
        """How near the exact mean comes to its limit."""
        streams = Streams(seed)
        streams.renew()
        trials = [run(outcome) for outcome, _ in outcomes]
        mean = math.fsum(chance * _score(trial) for (_, chance), trial in zip(outcomes, trials, strict=True))
        # A subject that draws from a global generator may still be deterministic, as scikit-learn's often are.
        draws = streams.were_used()
        step = 1 if draws or mean > limit else _RUN_AGAIN
        for _ in range(_RERUNS_IF_IT_DRAWS if draws else 1):
            streams.renew()
            if [_score(run(outcome)) for outcome, _ in outcomes[::step]] != list(map(_score, trials[::step])):
                raise Misuse("the same outcomes gave other results, so the subject is random; leave out `outcomes`")
        if mean > limit:
            raise Violation(self.kind.excess(mean, instance))
        margins = (trial.nearness for trial in trials if isinstance(trial, Trial))
        return mean / limit if limit else max(margins, default=0.0)

    def _trial(
        self, subject: Subject, instance: Any, scored: Callable[[Any], Any], source: Any, *, fatal: bool, **size: int
    ) -> Any:
        """An error before the subject is called is the trial's own. A later one is put down to the subject."""
        calls: list[tuple[tuple[Any, ...], Any]] = []

        def watched(*arguments: Any, **options: Any) -> Any:
            calls[:] = [(arguments, None)]
            output = called(
                partial(subject, **options) if options else subject,
                *arguments,
                expected="the arguments that the trial passes",
            )
            calls[:] = [(arguments, output)]
            return output

        try:
            trial = scored(
                guarded(partial(self.kind.trial, **size) if size else self.kind.trial, watched, instance, source)
            )
        except Violation as error:
            if isinstance(error.__cause__, UnsatisfiedAssumption):
                raise Misuse("a trial cannot use assume(); filter the instances, or return a passing result") from None
            if calls or not error.__cause__:
                raise
            raise Misuse(f"the trial raised {error.__cause__!r} before it called the subject") from error.__cause__
        self._called.add(bool(calls))
        if fatal and _score(trial):
            last = "".join(f": given {arguments!r:.300}, it returned {output!r:.300}" for arguments, output in calls)
            raise Violation(f"it failed a trial, and no failure is allowed{last}")
        return trial


def _singly(batch: Callable[[int], Batch]) -> Iterator[Trial | bool]:
    """Code that squeezes its arrays may take no batch of one. It then gets two, of which the first counts."""
    size = 1
    try:
        first = batch(size)
    except (Violation, Misuse) as error:
        if isinstance(error, Violation) and not error.__cause__:
            raise
        first = batch(size := 2)
    yield _first(first)
    while True:
        yield _first(batch(size))


def _first(batch: Batch) -> Trial | bool:
    return bool(batch.failures[0]) if batch.nearness is None else Trial(float(batch.failures[0]), batch.nearness[0])


def _score(trial: Batch | Trial | bool) -> float:
    if isinstance(trial, Batch):
        return float(trial.failures.max())
    return float(trial.failure if isinstance(trial, Trial) else trial)


def _number(name: str, given: PerInstance, instance: Any, least: float, below: float) -> float:
    value = given(instance) if callable(given) else given
    if not (isinstance(value, Real) and least <= float(value) < below):
        where = f" on the instance {instance!r:.200}" if callable(given) else ""
        raise Misuse(f"{name} must be a number in [{least:g}, {below:g}), not {value!r}{where}")
    return float(value)


def _listed(outcomes: Outcomes) -> list[tuple[Any, float]]:
    """Those that can happen."""
    pairs = list(islice(outcomes.items() if isinstance(outcomes, Mapping) else outcomes, _MOST_OUTCOMES + 1))
    if len(pairs) > _MOST_OUTCOMES:
        raise Misuse(f"an instance has over {_MOST_OUTCOMES:,} outcomes; use smaller ones, or leave out `outcomes`")
    if not all(isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[1], Real) for pair in pairs):
        raise Misuse("outcomes must give (outcome, chance) pairs, or a dict from each outcome to its chance")
    chances = [float(chance) for _, chance in pairs]
    if not abs(math.fsum(chances) - 1) <= _ROUNDING or min(chances) < 0:
        raise Misuse(f"the chances of the outcomes must be a distribution, but they sum to {math.fsum(chances):.12g}")
    return [(outcome, float(chance)) for outcome, chance in pairs if chance]
