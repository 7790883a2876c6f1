"""Bandit games: steady arms, the lower bound's hidden arm, phases, and adversaries that learn."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.models.bandits import BanditTask, Noise, Row, Schedule
from properties.models.games.sizes import SizeSpan
from properties.search.branches import with_extremes
from properties.strategies.choices import pick, pick_place

_NOISES: list[Noise] = ["coins", "coins", "no noise", "coins on the best arm", "uniform noise"]


@dataclass(frozen=True)
class Steady:
    """One arm's mean loss is `least`, and the others' is `most`. If `graded`, theirs rise evenly up to it."""

    best: int
    least: float
    most: float
    graded: bool = False

    def schedule(self, task: BanditTask) -> Schedule:
        row = _row(task, self.best, self.least, self.most)
        if self.graded:
            step = (self.most - self.least) / (task.arms - 1)
            row = tuple(min(self.least + step * ((arm - self.best) % task.arms), 1) for arm in range(task.arms))
        return Schedule([(task.rounds, row)])

    def __str__(self) -> str:
        others = "up to " if self.graded else ""
        return f"arm {self.best} has mean loss {self.least:.4g}, and the others {others}{self.most:.4g}"


class Phase(NamedTuple):
    """The favourite's mean loss and the others', until this share of the rounds has been played."""

    until: float
    own: float
    others: float


@dataclass(frozen=True)
class Phased:
    favourite: int
    phases: tuple[Phase, ...]

    def schedule(self, task: BanditTask) -> Schedule:
        ends = [0, *(round(phase.until * task.rounds) for phase in self.phases)]
        rows = [_row(task, self.favourite, phase.own, phase.others) for phase in self.phases]
        return Schedule([(end - start, row) for (start, end), row in zip(pairwise(ends), rows, strict=True)])

    def __str__(self) -> str:
        phases = (f"{own:g} against {others:g} until {until:.0%}" for until, own, others in self.phases)
        return f"arm {self.favourite} has mean loss {', then '.join(phases)} of the rounds"


def comeback(favourite: int, share: float, early: tuple[float, float], late: tuple[float, float] = (0, 1)) -> Phased:
    return Phased(favourite, (Phase(share, *early), Phase(1, *late)))


@dataclass(frozen=True)
class Rehearsed:
    def __str__(self) -> str:
        return "each round's loss falls on the arm that the subject pulled in a rehearsal"


@dataclass(frozen=True)
class Anticipated:
    memory: int

    def __str__(self) -> str:
        return f"each round's loss falls on the arm that the subject's past pulls suggest, by runs of {self.memory + 1}"


Arms = Steady | Phased | Rehearsed | Anticipated


@dataclass(frozen=True)
class Bandit:
    task: BanditTask
    arms: Arms
    noise: Noise = "no noise"

    @property
    def parameters(self) -> dict[str, float]:
        return {"T": self.task.rounds, "K": self.task.arms}

    def __str__(self) -> str:
        return f"T = {self.task.rounds:,}, K = {self.task.arms:,}; {self.arms}; {self.noise}"


def task_near(rounds: SizeSpan, arms: SizeSpan, length: int, width: int) -> BanditTask:
    """With a round for each arm, where the sizes allow it."""
    width = arms.nearest(min(width, rounds.high))
    return BanditTask(rounds.nearest(max(length, width)), width)


def families(rounds: SizeSpan, arms: SizeSpan, *, adversarial: bool) -> list[SearchStrategy[Bandit]]:
    @st.composite
    def games(draw: DrawFn, kind: Callable[[DrawFn, BanditTask], tuple[Arms, Noise]]) -> Bandit:
        task = task_near(rounds, arms, draw(rounds.up_to(12, 60, 200, 600)), draw(arms.up_to(2, 3, 6, 20)))
        return Bandit(task, *kind(draw, task))

    kinds = [_hidden, _comeback, _rehearsed, _overtaken, _anticipated] if adversarial else [_hidden]
    return [with_extremes(games(_steady), _extremes(rounds, arms, adversarial=adversarial)), *map(games, kinds)]


def _steady(draw: DrawFn, task: BanditTask) -> tuple[Arms, Noise]:
    least = pick(draw, [0.0, 0.1, 0.25, 0.5, 0.5, 0.75])
    most = least + (1 - least) * pick(draw, [1, 0.98, 0.8, 0.5, 0.3, 0.1])
    return Steady(pick_place(draw, task.arms), least, most, draw(st.booleans())), pick(draw, _NOISES)


def _hidden(draw: DrawFn, task: BanditTask) -> tuple[Arms, Noise]:
    return _hidden_arm(task, pick_place(draw, task.arms), pick(draw, [1, 0.25, 0.5, 2, 4])), "coins"


def _hidden_arm(task: BanditTask, best: int, scale: float) -> Steady:
    """The lower bound's instance: nearly fair coins, one of them better by about sqrt(K/T)."""
    gap = min(scale * math.sqrt(task.arms / task.rounds), 1)
    return Steady(best, (1 - gap) / 2, (1 + gap) / 2)


def _comeback(draw: DrawFn, task: BanditTask) -> tuple[Arms, Noise]:
    early = pick(draw, [(1.0, 0.0), (1.0, 0.5), (0.2, 0.0), (1.0, 0.8), (1.0, 1.0), (0.0, 0.0)])
    late = pick(draw, [(0.0, 1.0), (0.0, early[1] or 1.0), (0.5, 1.0)])
    share = pick(draw, [0.25, 0.03, 0.1, 0.4, 0.7])
    return comeback(pick_place(draw, task.arms), share, early, late), pick(draw, ["no noise", "no noise", "coins"])


def _rehearsed(draw: DrawFn, task: BanditTask) -> tuple[Arms, Noise]:
    return Rehearsed(), "no noise"


def _overtaken(draw: DrawFn, task: BanditTask) -> tuple[Arms, Noise]:
    share, gap = pick(draw, [0.1, 0.03, 0.2]), pick(draw, [0.7, 0.4, 0.9])
    return _written_off(pick_place(draw, task.arms), share, gap), pick(draw, ["no noise", "coins"])


def _written_off(favourite: int, share: float, gap: float) -> Phased:
    """Every arm loses, then only the favourite, and then only the others, but less than the favourite once did.

    A subject that trusts its averages never tries the favourite again, even a random one such as Thompson sampling.
    """
    return Phased(favourite, (Phase(share, 1, 1), Phase(2 * share, 1, 0), Phase(1, 0, gap)))


def _anticipated(draw: DrawFn, task: BanditTask) -> tuple[Arms, Noise]:
    return Anticipated(pick(draw, [0, 1, 3])), "no noise"


def _extremes(rounds: SizeSpan, arms: SizeSpan, *, adversarial: bool) -> list[Bandit]:
    """A regret that grows too fast shows only in a long game. The last arm is the one that a cut-off list loses."""
    found = []
    long = rounds.high
    for length, width in [(long // 100, 2), (long // 10, 2), (long // 10, 8)]:
        task = task_near(rounds, arms, length, width)
        last = task.arms - 1
        found += [Bandit(task, _hidden_arm(task, last, scale), "coins") for scale in (1, 4)]
        found += [Bandit(task, Steady(0, 0.0, 1.0)), Bandit(task, Steady(last, 0.5, 1.0), "coins")]
        found += [Bandit(task, Steady(best, 0.5, 0.99), "coins on the best arm") for best in (0, last)]
        if adversarial:
            found += [Bandit(task, Rehearsed()), Bandit(task, comeback(last, 0.25, (1.0, 0.0)))]
            found += [Bandit(task, comeback(last, 0.25, (1.0, 0.5), (0.0, 0.5)))]
    wide, task = task_near(rounds, arms, long // 4, arms.high), task_near(rounds, arms, long, 2)
    found += [Bandit(wide, Steady(wide.arms - 1, 0.0, 1.0)), Bandit(task, Steady(task.arms - 1, 0.1, 0.9), "coins")]
    found += [Bandit(task, Steady(task.arms - 1, 0.5, 0.99), "coins on the best arm")]
    if adversarial:
        found += [Bandit(task, comeback(task.arms - 1, *turn)) for turn in [(0.25, (0.2, 0.0)), (0.7, (1.0, 1.0))]]
    found = sorted(dict.fromkeys(found), key=lambda game: game.task.rounds)
    if adversarial:  # last, since stored recipes number the extremes
        for task in dict.fromkeys(task_near(rounds, arms, length, 2) for length in (long // 40, long // 10, long)):
            found += [Bandit(task, _written_off(task.arms - 1, 0.1, 0.7)), Bandit(task, Anticipated(3))]
    return found


def _row(task: BanditTask, arm: int, own: float, others: float) -> Row:
    return (others,) * arm + (own,) + (others,) * (task.arms - arm - 1)
