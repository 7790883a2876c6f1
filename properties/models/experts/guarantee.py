"""Regret against adaptive adversaries."""

from dataclasses import KW_ONLY, dataclass
from itertools import takewhile

from impl.models.experts import Contest, ExpertsOracle
from properties.models.experts.instances import families
from properties.models.games.limit import Formula, Limit
from properties.models.games.promise import EveryGame
from properties.models.games.sizes import Sizes, SizeSpan
from properties.strategies.given import given_ranges

_LONGEST_PERIOD, _MOST_STRETCHES = 4, 10


@dataclass(frozen=True, eq=False)
class Regret:
    """In every game, the subject's loss exceeds the best expert's by at most `bound`, a formula in T and N.

    The subject `(task, oracle, rng)` calls `oracle.play(weights)` in each of `task.rounds` rounds, with a distribution
    over `task.experts` experts. It gets their losses, each in [0, 1], and is charged `weights @ losses`.
    """

    bound: Formula
    _: KW_ONLY
    rounds: Sizes = (1, 40_000)
    experts: Sizes = (2, 20_000)

    def __post_init__(self) -> None:
        self.promises()

    def named_ranges(self) -> dict[str, list[float]]:
        return given_ranges(self, rounds="T", experts="N")

    def promises(self) -> list[EveryGame]:
        limit = Limit(self.bound, ("T", "N"))
        contests = families(
            SizeSpan.of("rounds", self.rounds, most=10**6), SizeSpan.of("experts", self.experts, most=10**6)
        )
        return [EveryGame("regret", limit, limit.where_defined(contests), ExpertsOracle, _regret, _story, _cost)]


def _regret(oracle: ExpertsOracle, output: object) -> float:
    oracle.referee.require_all_played()
    return oracle.regret


def _cost(contest: Contest) -> float:
    return 2 + contest.task.rounds * (0.25 + contest.task.experts / 4000)


def _story(oracle: ExpertsOracle) -> str:
    losses = f"; the losses were {in_short(oracle.history)}" if oracle.history else ""
    return f", against expert {oracle.best}{losses}"


def in_short(rows: list[tuple[float, ...]]) -> str:
    """The rows in order, with what repeats written once."""
    parts: list[str] = []
    while rows and len(parts) < _MOST_STRETCHES:
        repeats = {period: _repeats(rows, period) for period in range(1, _LONGEST_PERIOD + 1)}
        period = max(repeats, key=lambda period: period * (repeats[period] - 1))
        block = " ".join("[" + ", ".join(f"{loss:.4g}" for loss in row) + "]" for row in rows[:period])
        parts.append(f"{block} {repeats[period]:,} times" if repeats[period] > 1 else block)
        rows = rows[period * repeats[period] :]
    if rows:
        parts.append(f"{len(rows):,} more rounds")
    return ", then ".join(parts)


def _repeats(rows: list[tuple[float, ...]], period: int) -> int:
    starts = range(0, len(rows), period)
    return len(list(takewhile(lambda start: rows[start : start + period] == rows[:period], starts)))
