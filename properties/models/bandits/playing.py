"""What the bandit guarantees share: the number of arms, and one game with its cost."""

from numpy.random import Generator

from impl.models.bandits import BanditTask, Pulls
from properties.engine.calling import declared_cost
from properties.engine.promise import Subject
from properties.models.games.promise import refereed
from properties.models.games.sizes import Sizes, SizeSpan

_MOST_COST = 10_000  # so that the default profile plays the longest game that a guarantee asks for


def arms_of(given: Sizes) -> SizeSpan:
    if (arms := SizeSpan.of("arms", given, most=1_000)).low < 2:
        raise ValueError(f"a bandit has at least 2 arms, but arms is {given!r}")
    return arms


def play(subject: Subject, oracle: Pulls, rng: Generator) -> None:
    refereed(subject, oracle, rng, lambda output: oracle.referee.require_all_played())


def cost_of(subject: Subject, task: BanditTask, pull: float | None = None) -> float:
    """Unless the work of a `pull` is given, the subject is taken to weigh every arm before each."""
    pull = pull or 0.1 + task.arms / 500
    return min(1 + task.rounds * pull, _MOST_COST) + (declared_cost(subject, task) or 0)
