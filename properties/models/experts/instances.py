"""Games of prediction with experts: one family for each adversary, and the longest and widest games as extremes."""

import math
from collections.abc import Callable

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.models.experts import (
    Coins,
    Comeback,
    Contest,
    Drought,
    ExpertsAdversary,
    ExpertsTask,
    Heaviest,
    Knockout,
    Script,
    Seesaw,
)
from properties.models.games.sizes import SizeSpan
from properties.search.branches import with_extremes
from properties.strategies.choices import SEEDS, pick, pick_place

# Losses that are never 0, or never 1, or that all round to the same number.
_SCALES = [(0.0, 1.0)] * 8 + [(0.01, 0.99), (0.0, 0.49), (0.51, 1.0)]
_MOST_SCRIPTED = 4  # experts


def families(rounds: SizeSpan, experts: SizeSpan) -> list[SearchStrategy[Contest]]:
    @st.composite
    def against(
        draw: DrawFn, adversary: Callable[[DrawFn, ExpertsTask], ExpertsAdversary], widths: SizeSpan
    ) -> Contest:
        task = ExpertsTask(draw(rounds.up_to(6, 20, 60, 60, 600)), draw(widths.up_to(2, 4, 16, 200)))
        finish = round(pick(draw, [0, 0, 0.25, 0.5, 1, 1.5, 2, 3]) * math.sqrt(task.rounds))
        return Contest(task, adversary(draw, task), min(finish, task.rounds - 1), *pick(draw, _SCALES))

    found = [against(adversary, experts) for adversary in (_heaviest, _knockout, _comeback, _coins)]
    if experts.low <= _MOST_SCRIPTED:
        found.append(against(_script, SizeSpan(experts.low, experts.nearest(_MOST_SCRIPTED))))
    return [with_extremes(against(_seesaw, experts), _extremes(rounds, experts)), *found, against(_drought, experts)]


def _seesaw(draw: DrawFn, task: ExpertsTask) -> ExpertsAdversary:
    return Seesaw(pick_place(draw, task.experts), pick(draw, [0.5, 1, 0.5, 0.6, 0.75, 0.9, 0.25]))


def _heaviest(draw: DrawFn, task: ExpertsTask) -> ExpertsAdversary:
    return Heaviest(pick(draw, [0.5, 0.5, 0.1, 0.3, 0.7, 1]))


def _knockout(draw: DrawFn, task: ExpertsTask) -> ExpertsAdversary:
    return Knockout(draw(st.integers(1, math.ceil(task.rounds / task.experts.bit_length()))))


def _comeback(draw: DrawFn, task: ExpertsTask) -> ExpertsAdversary:
    return Comeback(pick_place(draw, task.experts), pick(draw, [0.3, 0.1, 0.45, 0.5, 0.7]))


def _drought(draw: DrawFn, task: ExpertsTask) -> ExpertsAdversary:
    return Drought(pick_place(draw, task.experts), pick(draw, [0.5, 0.8, 0.93]))


def _coins(draw: DrawFn, task: ExpertsTask) -> ExpertsAdversary:
    return Coins(pick(draw, [0.5, 0.1, 0.9]), draw(SEEDS))


def _script(draw: DrawFn, task: ExpertsTask) -> ExpertsAdversary:
    rows = range(draw(st.integers(1, min(task.rounds, 8))))
    return Script(tuple(tuple(pick(draw, [0, 1, 0, 1, 0.5]) for _ in range(task.experts)) for _ in rows))


def _extremes(rounds: SizeSpan, experts: SizeSpan) -> list[Contest]:
    def contest(
        length: int, width: int, kind: Callable[..., ExpertsAdversary], *settings: float, finish: float = 0
    ) -> Contest:
        task = ExpertsTask(rounds.nearest(length), experts.nearest(width))
        # The last expert is the one that a cut-off list loses.
        adversary = kind(task.experts - 1, *settings) if kind in (Seesaw, Comeback, Drought) else kind(*settings)
        return Contest(task, adversary, min(round(finish * math.sqrt(task.rounds)), task.rounds - 1))

    long, wide = rounds.high, experts.high
    found = [
        *(contest(length, 2, Seesaw, 0.5, finish=finish) for length in (30, 1000) for finish in (0, 1, 2)),
        contest(1000, 16, Seesaw, 0.5, finish=1.5),
        contest(1070, 1100, Seesaw, 0.5, finish=1.5),  # it ends just after a subject that doubles has started again
        contest(1000, 16, Heaviest, 0.5, finish=3),
        contest(1000, 256, Knockout, 125),
        contest(12, 2048, Knockout, 1),
        contest(500, 1100, Seesaw, 1),
        contest(100, wide, Seesaw, 1),
        contest(long // 10, 100, Seesaw, 0.9),
        contest(long // 10, 100, Comeback, 0.3),
        contest(long // 4, 3, Seesaw, 1),
        contest(long // 4, 2, Seesaw, 0.5, finish=2),
        contest(long // 4, 2, Comeback, 0.4),
        contest(long, 2, Seesaw, 0.75, finish=2),
    ]
    found = sorted(dict.fromkeys(found), key=lambda one: one.task.rounds * (1000 + one.task.experts))
    # Stored recipes number the extremes, so these, which are both long and wide, come last.
    return [*found, contest(long // 20, wide // 10, Comeback, 0.3), contest(long, 64, Drought, 0.93)]
