"""What the engine needs from a guarantee.

Every promise is put in one form: on each instance, a trial fails with probability at most `allowed`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeAlias

from hypothesis.strategies import SearchStrategy
from numpy.random import Generator

from properties.engine.steering import Steering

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
    """The promise ran the subject this often to choose its trials. That stands in for their screen."""

    runs: int
    suspicious: bool


@dataclass(frozen=True)
class Experiment:
    """`outcomes(rng)` yields independent trials for ever. If `allowed` is 0, one failure refutes.

    `cost` guesses the work of a trial, where Algorithm 1 on two hypotheses costs 1. A first look runs at least
    `least_trials`, and no instance gets over `most_trials`. If `rationed`, costs differ so widely that only some of the
    costliest instances are run. `drawn` comes to hold what the first trial asked of its oracle.
    """

    allowed: float
    outcomes: Callable[[Generator], Iterator[Outcome]]
    cost: float = 1.0
    allowed_as: str = "delta"
    least_trials: int = field(default=0, kw_only=True)
    most_trials: int | None = field(default=None, kw_only=True)
    rationed: bool = field(default=False, kw_only=True)
    pilot: Piloted | None = field(default=None, kw_only=True)
    steering: Steering | None = field(default=None, kw_only=True)
    drawn: Mapping[str, int] = field(default_factory=dict, kw_only=True)


class Promise(Protocol):
    """Subclass this to get the defaults of the optional members."""

    text: str  # what one trial must achieve, such as "risk at most OPT + eps"
    instances: Sequence[SearchStrategy[Any]]  # one strategy for each family; each gets an equal share of the search

    share: float = 1  # scales the number of instances
    refute_only: bool = False  # trials test only a part of the promise, so a certificate would claim too much
    at_extremes: bool = True  # whether the extremes that its families offer are run
    caveat: str = ""  # a note for every verdict that is not a refutation

    def experiment(self, subject: Subject, instance: Any, rng: Generator, /) -> Experiment | Exact | None:
        """The trials for this instance. None stands for `Exact()`.

        This and the trials may raise `Violation`, or `impl.TooLarge` to set the instance aside.
        """

    def at_depth(self, depth: int, /) -> "Promise":
        """For one that searches within each instance: a profile's `depth`, or `ONE_INSTANCE`."""
        return self

    def notes(self, attempts: Sequence[Any], /) -> Iterable[str]:
        """Lines for the verdict, from every `Attempt` that was made."""
        return ()


class Guarantee(Protocol):
    """An optional method `rarest()` gives the same guarantee narrowed to its least delta, or None."""

    def promises(self) -> Sequence[Promise]: ...


def declared(promise: Any) -> Promise:
    """Gives the defaults to a promise that subclasses nothing."""
    if Promise not in type(promise).__mro__:
        names = (*Promise.__annotations__, "experiment", "notes")
        own = {name: staticmethod(getattr(promise, name)) for name in names if hasattr(promise, name)}
        promise = type(type(promise).__name__, (Promise,), own)()
    complete: Promise = promise
    return complete


def name_of(subject: object) -> str:
    if isinstance(subject, partial):
        return name_of(subject.func)
    return str(getattr(subject, "__name__", type(subject).__name__))
