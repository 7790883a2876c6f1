"""What the games of rounds share: counting the rounds, and checking the moves."""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from impl.points import Array

_ROUNDING = 1e-5  # in a sum of float32 weights


@dataclass
class Referee:
    """Remembers the first foul, a move that breaks the rules, since a subject may catch the exception and play on."""

    rounds: int
    played: int = 0
    foul: str = ""

    def stop(self, foul: str) -> NoReturn:
        self.foul = self.foul or foul
        raise ValueError(foul)

    def next_round(self) -> None:
        if self.played == self.rounds:
            self.stop(f"it played too many rounds: task.rounds is {self.rounds:,}")
        self.played += 1

    def require_all_played(self) -> None:
        if self.played < self.rounds:
            self.stop(f"it played too few rounds: {self.played:,}, where task.rounds is {self.rounds:,}")

    def distribution(self, weights: object, size: int) -> Array:
        """The weights as floats that sum to one, if they are a distribution up to rounding."""
        try:
            mass = np.asarray(weights, dtype=np.float64)
        except (TypeError, ValueError):
            self._no_distribution(f"they are a {type(weights).__name__}, not numbers")
        if mass.shape != (size,):
            self._no_distribution(f"they have shape {mass.shape}, not ({size},)")
        total, least = float(np.add.reduce(mass)), mass[mass.argmin()]
        if not abs(total - 1) <= _ROUNDING:
            self._no_distribution(f"they sum to {total:.6g}")
        if least < 0:
            if least < -_ROUNDING / size:
                self._no_distribution(f"one is {least:.6g}")
            mass = np.maximum(mass, 0)
            total = float(mass.sum())
        return mass / total

    def _no_distribution(self, why: str) -> NoReturn:
        self.stop(f"its weights in round {self.played:,} are not a probability distribution: {why}")
