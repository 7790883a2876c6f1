"""How far apart an event's chances may lie on two inputs that are several replacements apart."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from impl.points import Array

# A greater ratio is tested as this one. That raises no false alarm, since breaking it takes over 10^13 runs.
_LARGEST_EXPONENT = 30


class Closeness(Protocol):
    @property
    def alpha(self) -> float: ...

    @property
    def unit(self) -> float:
        """The number of replacements over which a subject that attains the limit changes noticeably."""

    @property
    def binds_every_event(self) -> bool:
        """False if it speaks only of the chance of one label at one point."""

    def at(self, apart: ArrayLike, /) -> tuple[Array, Array]:
        """(ratio, slack): a chance on one input is at most ratio * (the chance on the other + slack)."""

    def with_alpha(self, alpha: float, /) -> Self: ...


@dataclass(frozen=True)
class PrivacyLimit:
    """One replacement takes a chance p to at most e^alpha p + beta. Applying that k times gives `at(k)`."""

    alpha: float
    beta: float = 0.0
    binds_every_event = True

    @property
    def unit(self) -> float:
        return 1 / self.alpha

    def at(self, apart: ArrayLike) -> tuple[Array, Array]:
        exponent, alpha = np.multiply(apart, self.alpha), min(self.alpha, _LARGEST_EXPONENT)
        slack = self.beta * (-np.expm1(-exponent) / math.expm1(alpha) if alpha else np.asarray(apart))
        return np.exp(np.minimum(exponent, _LARGEST_EXPONENT)), np.asarray(slack)

    def with_alpha(self, alpha: float) -> Self:
        return replace(self, alpha=alpha)


@dataclass(frozen=True)
class StabilityLimit:
    """Each replacement adds at most alpha to a chance."""

    alpha: float
    binds_every_event = False

    @property
    def unit(self) -> float:
        return 0.1 / self.alpha

    def at(self, apart: ArrayLike) -> tuple[Array, Array]:
        return np.ones(np.shape(apart)), np.multiply(apart, self.alpha)

    def with_alpha(self, alpha: float) -> Self:
        return replace(self, alpha=alpha)


def strength(likelier: Array, rarer: Array, ratio: Array, slack: Array) -> Array:
    """Positive if these chances break the limit. In n trials, a strength s comes to 2 s sqrt(n) standard deviations."""
    root = np.sqrt(ratio)
    return np.asarray((np.sqrt(likelier) - root * np.sqrt(rarer + slack)) / (1 + root))


def least_alpha(limit: Closeness, apart: int, likelier: float, rarer: float) -> float:
    """The greatest alpha, to within rounding, whose limit these chances break. It is 0 if there is none."""
    broken, kept = 0.0, float(_LARGEST_EXPONENT)
    for _ in range(80):
        middle = (broken + kept) / 2
        ratio, slack = limit.with_alpha(middle).at(apart)
        broken, kept = (middle, kept) if likelier > ratio * (rarer + slack) else (broken, middle)
    return broken


def moved(hits: Array, runs: Array | int, deviations: float) -> Array:
    """One end of Wilson's interval for each chance."""
    width = deviations * np.sqrt(hits * (1 - hits / runs) + deviations**2 / 4)
    return np.asarray(np.maximum(hits + deviations**2 / 2 + width, 0) / (runs + deviations**2))


def shown_loss(likelier: Array, rarer: Array, runs: Array | int, deviations: float, delta: float) -> Array:
    """The epsilon that these hits show, if each chance is moved this many standard deviations against it."""
    return np.asarray(
        np.log(np.maximum(moved(likelier, runs, -deviations) - delta, 1e-12) / moved(rarer, runs, deviations))
    )


def require_chance(chance: object, name: str) -> None:
    if not (isinstance(chance, Real) and 0 <= float(chance) < 1):
        raise ValueError(f"{name} must be one number in [0, 1), not {chance!r:.80}")
