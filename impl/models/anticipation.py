"""A bandit adversary that learns from the subject's past pulls, and never sees the pull that it is about to make."""

from impl.models.bandits import BanditTask, Pulls


class Anticipation(Pulls):
    """Only the arm that it expects loses: the one that last followed the same `memory` pulls, or else the latest.

    One arm loses in each round, so the best arm's expected loss is at most T/K. The expectation of `regret` is
    therefore at most the subject's expected regret.
    """

    def __init__(self, task: BanditTask, memory: int) -> None:
        super().__init__(task)
        self._recent = (0,) * memory
        self._followed: dict[tuple[int, ...], int] = {}
        self._expected, self._paid = 0, 0.0

    def pull(self, arm: int) -> float:
        arm = self._next(arm)
        loss = float(arm == self._expected)
        self._paid += loss
        self._followed[self._recent] = arm
        self._recent = (*self._recent, arm)[1:]
        self._expected = self._followed.get(self._recent, arm)
        return loss

    @property
    def regret(self) -> float:
        return self._paid - self.task.rounds / self.task.arms
