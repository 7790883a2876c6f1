"""What an experiment offers if its draws can be chosen, so that failures too rare for plain trials can show."""

from collections.abc import Iterable
from typing import Any, Protocol

from numpy.random import Generator


class Proposal(Protocol):
    """A way to choose what a trial draws."""

    @property
    def how(self) -> str: ...

    def weight(self, trials: Any, rng: Generator, /) -> float:
        """Run one of `Steering.trials`. The mean of the result must be at most the true failure probability."""


class Enumerated(Proposal, Protocol):
    """If the subject is deterministic, its failure probability lies between `lower` and `upper`."""

    @property
    def lower(self) -> float: ...

    @property
    def upper(self) -> float: ...


class Steering(Protocol):
    """What an experiment offers if its draws can be chosen for it."""

    @property
    def size(self) -> tuple[int, float]:
        """How many values one draw can take, and then anything else that makes enumeration cheaper when small."""

    def trials(self, rng: Generator, /) -> Any: ...

    def tilts(self, allowed: float, rng: Generator, /) -> Iterable[Proposal]:
        """Found by one pilot trial."""

    def enumerated(self, allowed: float, most: int, /) -> tuple[Enumerated | None, int]:
        """Over all that can be drawn, unless that takes over `most` runs; and the runs that it took."""
