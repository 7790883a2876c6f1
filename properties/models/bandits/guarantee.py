"""Expected regret under bandit feedback."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, NamedTuple

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy
from numpy.random import Generator

from impl.limits import require_within
from impl.models.anticipation import Anticipation
from impl.models.bandits import BanditOracle, BanditTask, Rehearsal, Schedule
from properties.engine.promise import Experiment, Promise, Subject, Trial, Units, Violation
from properties.engine.streams import Streams
from properties.models.bandits.instances import Anticipated, Bandit, Rehearsed, Steady, families, task_near
from properties.models.bandits.playing import arms_of, cost_of, play
from properties.models.bandits.unlucky import DespiteBadLuck, unlucky_games
from properties.models.games.limit import Formula, Limit
from properties.models.games.sizes import Sizes, SizeSpan
from properties.search.branches import listed
from properties.strategies.given import given_ranges

_ROUNDING = 1e-9  # in each round


@dataclass(frozen=True, eq=False)
class BanditRegret:
    """The subject's expected loss exceeds the best arm's by at most `bound`, a formula in T and K.

    The subject `(task, oracle, rng)` calls `oracle.pull(arm)` in each of `task.rounds` rounds, with one of `task.arms`
    arms, and gets its loss in [0, 1]. An adversary may set the losses from the earlier pulls, and the best arm is the
    one of least expected loss. Unless `adversarial`, each arm's losses are independent draws of one law.
    """

    bound: Formula
    adversarial: bool = True
    _: KW_ONLY
    rounds: Sizes = (1, 40_000)
    arms: Sizes = (2, 100)

    def __post_init__(self) -> None:
        if not isinstance(self.adversarial, bool):
            raise ValueError(f"adversarial must be True or False, not {self.adversarial!r}")
        self.promises()

    def named_ranges(self) -> dict[str, list[float]]:
        return given_ranges(self, rounds="T", arms="K")

    def promises(self) -> list[Promise]:
        rounds, arms = SizeSpan.of("rounds", self.rounds, most=10**6), arms_of(self.arms)
        limit = Limit(self.bound, ("T", "K"))
        games = limit.where_defined(families(rounds, arms, adversarial=self.adversarial))
        telling = _telling_game(limit, rounds, arms)
        regret = _ExpectedRegret(limit, [*games, listed(telling)] if telling else games, telling is None)
        if unlucky := list(map(st.just, unlucky_games(limit, rounds, arms))):
            return [regret, DespiteBadLuck(f"{regret.text}, despite an unlucky start", limit, unlucky)]
        return [regret]


def _telling_game(limit: Limit, rounds: SizeSpan, arms: SizeSpan) -> Bandit | None:
    """A game that a pass must settle, and on which pulling at random breaks the bound: twice over, if sizes allow.

    Its best arm looks bad at first half of the time, which one game would miss. A loose bound gets the widest gap.
    """
    lengths = (*(2**power for power in range(6, rounds.high.bit_length())), rounds.high)
    tasks = [task_near(rounds, arms, length, width) for length in lengths for width in (2, 3, 5)]
    for least, most, greatest_share in ((0.5, 0.99, 0.8), (0.0, 1.0, 1)):
        shares = {}
        for task in tasks:
            game = Bandit(task, Steady(task.arms - 1, least, most), "coins on the best arm")
            at_random = (most - least) * task.rounds * (1 - 1 / task.arms)
            with suppress(ValueError, ArithmeticError):
                if (share := limit.at(game.parameters) / at_random) < greatest_share:
                    shares[game] = max(share, 0.5)
        if shares:
            return min(shares, key=shares.__getitem__)
    return None


@dataclass(frozen=True)
class _ExpectedRegret(Promise):
    """A game scores the mean losses of its pulls, which have the expectation of the losses drawn and vary far less."""

    limit: Limit
    instances: Sequence[SearchStrategy[Any]]
    is_vacuous: bool

    @property
    def text(self) -> str:  # type: ignore[override]
        return f"expected regret at most {self.limit.text}"

    def unearned(self) -> str:
        if not self.is_vacuous:
            return ""
        return f"pulling arms at random meets the bound {self.limit.text} at these sizes; give more rounds="

    def experiment(self, subject: Subject, game: Bandit, seed: int) -> Experiment:
        task, bound, rounding = game.task, self.limit.at(game.parameters), _ROUNDING * game.task.rounds
        new_oracle, least, most = _adversary(subject, game, seed)
        if bound < least - rounding:
            raise Violation(f"no regret here is below {least:.6g}, and the bound is {bound:.6g}")
        can_fail = bound + rounding < most

        def games(streams: Streams) -> Iterator[Trial]:
            while True:
                oracle = new_oracle(streams.data)
                play(subject, oracle, streams.subject)
                score = min(max((oracle.regret - least) / (most - least), 0), 1) if can_fail else 0
                yield Trial(score, oracle.regret / bound if bound > 0 else 0.0)

        cost = cost_of(subject, task)
        if not can_fail:  # so it earns no certificate, but the subject must still keep to the rules
            return Experiment(0.0, games, cost, most_trials=1)
        allowed = (max(bound, least) + rounding - least) / (most - least)
        return Experiment(allowed, games, cost, "the bound", units=Units("the expected regret", least, most))


class _Adversary(NamedTuple):
    """With the least and the greatest regret that any play can have against it."""

    new_oracle: Callable[[Generator], BanditOracle | Anticipation]
    least: float
    most: float


def _adversary(subject: Subject, game: Bandit, seed: int) -> _Adversary:
    task, arms = game.task, game.arms
    if isinstance(arms, Anticipated):
        usual = task.rounds / task.arms
        return _Adversary(lambda rng: Anticipation(task, arms.memory), -usual, task.rounds - usual)
    schedule = _rehearsed(subject, task, seed) if isinstance(arms, Rehearsed) else arms.schedule(task)
    new_oracle = partial(BanditOracle, task, schedule, game.noise)
    return _Adversary(new_oracle, schedule.regret_of(min), schedule.regret_of(max))


def _rehearsed(subject: Subject, task: BanditTask, seed: int) -> Schedule:
    require_within("losses of a rehearsal", task.rounds * task.arms, 10**7)
    streams = Streams(seed, "rehearsal")
    streams.renew()
    play(subject, rehearsal := Rehearsal(task, streams.data), streams.subject)
    return rehearsal.schedule
