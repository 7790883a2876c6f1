"""A declared limit on what a subject draws."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import TypeAlias

import numpy as np

from impl.task import Task

Limit: TypeAlias = float | Callable[[Task], float]


@dataclass(frozen=True, kw_only=True)
class Budget:
    """The most examples that one run may draw: each limit a number or a function of the task, rounded up."""

    unlabeled: Limit | None = None
    labeled: Limit | None = None
    total: Limit | None = None

    def __post_init__(self) -> None:
        for kind, limit in vars(self).items():
            if limit is not None and not callable(limit):
                _checked(kind, limit)

    def limits(self, task: Task) -> dict[str, float]:
        declared = {kind: limit for kind, limit in vars(self).items() if limit is not None}
        return {kind: _checked(kind, limit(task) if callable(limit) else limit) for kind, limit in declared.items()}


def overrun(limits: Mapping[str, float], drawn: Mapping[str, int]) -> str | None:
    """Says which limit was exceeded, if any."""
    for kind, limit in limits.items():
        used = sum(drawn.values()) if kind == "total" else drawn.get(kind, 0)
        if used > limit:
            return f"it asked for {used:,} {kind} examples, over its declared budget of {limit:,.0f}"
    return None


def _checked(kind: str, limit: object) -> float:
    if not (isinstance(limit, Real) and float(limit) >= 0):
        raise ValueError(f"the {kind} budget must be a number, not negative, or a function giving one; got {limit!r}")
    return float(np.ceil(float(limit)))
