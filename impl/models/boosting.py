"""Boosting on a training set, against a weak learner that is as unhelpful as its edge allows."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from impl.models.games import Referee
from impl.points import Array


@dataclass(frozen=True, eq=False)
class BoostingTask:
    """`labels` holds -1 or 1 for each training example."""

    rounds: int
    gamma: float
    labels: Array


@dataclass(frozen=True)
class WeakLearner:
    """Errs on examples in the order of `victims`, on each that still fits in a weighted error of 1/2 - gamma.

    "tied" errs on the first example just often enough to keep its votes level, and spends the rest at random.
    With chance `helps`, a round spends only a random part of that error, so that edges differ from round to round.
    """

    rounds: int
    examples: int
    gamma: float
    victims: Literal["first", "lightest", "heaviest", "most missed", "random", "tied"]
    helps: float = 0.0
    seed: int = 0

    @property
    def parameters(self) -> dict[str, float]:
        return {"T": self.rounds, "gamma": self.gamma, "m": self.examples}

    def __str__(self) -> str:
        numbers = ", ".join(f"{name} = {value:.6g}" for name, value in self.parameters.items())
        does = "keeps one example's votes tied" if self.victims == "tied" else f"errs on the {self.victims} examples"
        return f"{numbers}; the weak learner {does}"


class WeakOracle:
    """`hypotheses` holds each answer so far."""

    def __init__(self, learner: WeakLearner) -> None:
        self._learner, self._rng = learner, np.random.default_rng(learner.seed)
        self._labels, self._missed = self._rng.choice([-1, 1], learner.examples), np.zeros(learner.examples)
        self.task = BoostingTask(learner.rounds, learner.gamma, self._labels.copy())
        self.referee = Referee(learner.rounds)
        self.hypotheses: list[Array] = []

    def weak(self, weights: ArrayLike) -> Array:
        """A weak hypothesis for this distribution over the examples, as its prediction for each."""
        self.referee.next_round()
        mass = self.referee.distribution(weights, self._learner.examples)
        room = 0.5 - self._learner.gamma
        if self._rng.random() < self._learner.helps:
            # Never less than the lightest example, since an error of 0 has no finite vote in AdaBoost.
            room = min(room, max(room * self._rng.random(), mass.min()))
        wrong, each = np.zeros(len(mass), dtype=bool), mass.tolist()
        for example in self._order(mass).tolist():
            if each[example] <= room:
                wrong[example], room = True, room - each[example]
        self._missed += wrong
        self.hypotheses.append(np.where(wrong, -self._labels, self._labels))
        return self.hypotheses[-1].copy()

    def training_error(self, votes: ArrayLike) -> float:
        """Of the vote that gives each hypothesis this weight. A tie is an error."""
        count, weights = len(self.hypotheses), np.array(np.nan)
        with suppress(TypeError, ValueError):
            weights = np.asarray(votes, dtype=np.float64)
        if weights.shape != (count,) or not np.isfinite(weights).all():
            self.referee.stop(f"it must return a finite vote for each of its {count:,} hypotheses, not {votes!r:.80}")
        return float(np.mean(weights @ np.reshape(self.hypotheses, (count, len(self._labels))) * self._labels <= 0))

    def _order(self, mass: Array) -> Array:
        match self._learner.victims:
            case "first":
                return np.arange(len(mass))
            case "random":
                return self._rng.permutation(len(mass))
            case "tied":
                spared = 2 * self._missed[0] > len(self.hypotheses)
                return np.append(0, 1 + self._rng.permutation(len(mass) - 1))[int(spared) :]
        keys = {"lightest": mass, "heaviest": -mass, "most missed": -self._missed}
        return keys[self._learner.victims].argsort(kind="stable")
