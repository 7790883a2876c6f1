"""What the engine needs from a guarantee.

Every promise is put in one form: on each instance, a trial scores from 0 to 1, and the mean is at most `allowed`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

from hypothesis.strategies import SearchStrategy
from numpy.typing import NDArray

if TYPE_CHECKING:
    from properties.engine.steering import Steering
    from properties.engine.streams import Streams

Subject: TypeAlias = Callable[..., Any]

ONE_INSTANCE = 3  # the depth of a replay, or of a saved witness


class Violation(Exception):
    """A fault that one run establishes, with no statistics: a crash, an exceeded budget, an exact value."""


class Trial(NamedTuple):
    """`failure` is 1 or 0, or for a promise about a mean the score scaled into [0, 1].

    `nearness` is 0 with all the room left and 1 at the edge of failing. It steers the search and decides nothing.
    """

    failure: float
    nearness: float


class Batch(NamedTuple):
    """The same for many independent trials. In a list, None is a trial that says nothing."""

    failures: Any
    nearness: NDArray[Any] | None


# True if the trial failed, and None if it says nothing.
Outcome: TypeAlias = Trial | bool | None


def failed(outcome: Outcome) -> bool | None:
    return outcome.failure > 0 if isinstance(outcome, Trial) else outcome


@dataclass(frozen=True)
class Exact:
    """Computation showed that the promise holds on this instance."""

    nearness: float = 0.0
    cost: float = 1.0


class Piloted(NamedTuple):
    """The promise ran the subject this often to choose its trials. That stands in for their screen.

    `report()` says what those trials showed, in the promise's own terms. `culprit` is the part of the instance that
    they are about, if that is an instance too. A witness and its replay then name it alone.
    """

    runs: int
    suspicious: bool
    report: Callable[[], str] | None = None
    culprit: Any = None


class Units(NamedTuple):
    """For a promise about a mean: what the user calls it, and the values that the scores 0 and 1 stand for."""

    name: str
    low: float = 0.0
    high: float = 1.0

    def of(self, score: float) -> float:
        return self.low + score * (self.high - self.low)


@dataclass(frozen=True)
class Experiment:
    """`outcomes(streams)` yields trials for ever, and the engine renews the streams before each.

    allowed       the greatest mean score. If it is 0, one failure refutes.
    cost          a guess at the work of a trial, in tenths of a millisecond: Algorithm 1 on two hypotheses costs 1
    batch         runs this many independent trials at once
    batch_cost    the work of one trial in a batch; by default it is guessed from the random numbers that they draw
    most_trials   for trials that would only repeat themselves
    explain       says more about a refutation, and may run a few trials to find out
    drawn         comes to hold what the first trial asked of its oracle
    """

    allowed: float
    outcomes: Callable[["Streams"], Iterator[Outcome]]
    cost: float = 1.0
    allowed_as: str = "delta"
    _: KW_ONLY
    units: Units | None = None
    batch: Callable[["Streams", int], Batch] | None = None
    batch_cost: float | None = None
    most_trials: int | None = None
    pilot: Piloted | None = None
    steering: "Steering | None" = None
    explain: Callable[["Streams"], str] | None = None
    drawn: Mapping[str, int] = field(default_factory=dict)


class Promise(Protocol):
    """Subclass this to get the defaults of the optional members."""

    text: str  # what one trial must achieve, such as "risk at most OPT + eps"
    instances: Sequence[SearchStrategy[Any]]  # one strategy for each family

    share: float = 1  # scales the number of instances, and the work on them
    work_to_build: float = 4  # an instance, and to set its trials up
    refute_only: bool = False  # trials test only a part of the promise, so a certificate would claim too much
    explores: bool = True  # whether the search goes beyond the generated instances, to the extremes and the climb
    caveat: str = ""  # a note for every verdict that is not a refutation

    def experiment(self, subject: Subject, instance: Any, seed: int, /) -> Experiment | Exact | None:
        """The trials for this instance. None stands for `Exact()`. `seed` is for any randomness in choosing them.

        This and the trials may raise `Violation`, or `impl.TooLarge` to set the instance aside.
        """

    def at_depth(self, depth: int, /) -> "Promise":
        """For one that searches within each instance: a profile's `depth`, or `ONE_INSTANCE`."""
        return self

    def unearned(self) -> str:
        """Why no search of these instances can earn a pass, or else nothing."""
        return ""

    def notes(self, attempts: Sequence[Any], /) -> Iterable[str]:
        """Lines for the verdict, from every `Attempt` that was made."""
        return ()


@runtime_checkable
class Guarantee(Protocol):
    def promises(self) -> Sequence[Promise]: ...


@runtime_checkable
class Narrowable(Protocol):
    def rarest(self) -> Guarantee | None:
        """The same guarantee at its least delta, if it has several."""


@runtime_checkable
class NamesRanges(Protocol):
    def named_ranges(self) -> Mapping[str, Collection[float]]:
        """For each parameter whose range the user gave, the ends that a pass must reach."""


@runtime_checkable
class Costly(Protocol):
    """A subject that declares the work of one run, in tenths of a millisecond."""

    @property
    def cost_per_run(self) -> float | Callable[[Any], float]:
        """A number, or a function of the task. For a promise that has no task, it gets the instance."""


def name_of(subject: object) -> str:
    if isinstance(subject, partial):
        return name_of(subject.func)
    return str(getattr(subject, "__name__", type(subject).__name__))
