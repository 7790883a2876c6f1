"""The least number of examples at which a guarantee is met."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import count
from typing import Any

from impl.limits import TooLarge
from impl.lower_bounds.enumeration import Observations
from impl.lower_bounds.exact import fraction
from impl.lower_bounds.game import Costs, Game
from impl.lower_bounds.hardest_prior import hardest_prior
from impl.lower_bounds.optimum import bracket, solve, values_of
from impl.lower_bounds.problem import AnyDistribution, DecisionProblem
from impl.lower_bounds.progress import Progress, or_lines

_MOST_SCANNED = 10**6  # distinct samples, over all the sizes that are tried in turn


def least_samples(
    distributions: Sequence[AnyDistribution],
    *,
    eps: Any = None,
    delta: Any,
    learner: Callable[..., Any] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> int:
    """The least size at which some learner, on every distribution, exceeds OPT + eps with chance at most `delta`.

    Without `eps`, `delta` bounds the expected risk. Given a deterministic `learner`, it is the least size at which
    that one succeeds, and it may fail again at a greater size. The options are those of `best_possible`.
    """
    problem, goal, report = (
        DecisionProblem(distributions, eps=eps, **options),
        fraction("delta", delta),
        or_lines(progress),
    )
    if eps is not None and not 0 <= goal < 1:
        raise ValueError(f"delta must lie in [0, 1), not {delta}")
    if learner is None and (floor := _floor(problem, goal)) > goal:
        raise ValueError(f"no number of examples is enough: the value never falls below {float(floor):.3g}")

    def meets(observations: Observations) -> bool:
        def told(stage: str, done: float) -> None:
            report(f"at {observations.labeled.size:,} examples, {stage}", done)

        told("listing the samples", 1)
        if learner is not None:
            return max(values_of(learner, problem, observations, told)) <= goal
        return _some_learner_meets(goal, problem, observations, told)

    # The best learner can ignore an example. Another need not gain from one, and an adversary may gain more.
    if learner is not None or problem.adversary is not None:
        return _in_turn(problem, meets)
    return _by_halving(problem, meets)


def _some_learner_meets(
    goal: Fraction, problem: DecisionProblem, observations: Observations, progress: Progress
) -> bool:
    rough = bracket(problem, observations, Game(observations, problem.actions.costs), progress, goal)
    if not rough.low <= goal < rough.high:
        return rough.high <= goal
    found = solve(problem, observations, progress, exact=True)
    if found.minimax <= goal < found.minimax + found.error:
        size = observations.labeled.size
        if not goal:
            raise ValueError(
                f"at {size:,} examples the best learner may still fail, though seldom; give a delta above 0"
            )
        raise ValueError(f"at {size:,} examples delta is too close to the value ({found}); move it a little")
    return found.minimax <= goal


def _in_turn(problem: DecisionProblem, meets: Callable[[Observations], bool]) -> int:
    scanned = 0
    for size in count():
        if meets(observations := problem.observations(size)):
            break
        if (scanned := scanned + len(observations) + size) > _MOST_SCANNED:
            raise TooLarge(f"no size up to {size:,} is enough, and more exceed the limit of {_MOST_SCANNED:,} samples")
    return size


def _by_halving(problem: DecisionProblem, meets: Callable[[Observations], bool]) -> int:
    """Sizes grow by a quarter, since the cost is a high power of the size. One too large also bounds the search."""
    short, beyond, refusal = -1, None, None
    while beyond is None or beyond - short > 1:
        size = short + 1 + max(short, 0) // 4 if beyond is None else (short + beyond) // 2
        try:
            if meets(problem.observations(size)):
                beyond, refusal = size, None
            else:
                short = size
        except TooLarge as error:
            beyond, refusal = size, error
    if refusal is not None:
        raise TooLarge(f"at least {beyond:,} examples are needed, and there {refusal}")
    return beyond


def _floor(problem: DecisionProblem, goal: Fraction) -> Fraction:
    """A value that no size gets below: distributions whose examples have one law must share one answer."""
    alike, costs = defaultdict(list), problem.actions.costs
    floors = [Fraction(int(costs.table.min(axis=2).sum(axis=1).max()), costs.scale)]
    for world, source in enumerate(problem.sources):
        alike[frozenset(source.items())].append(world)
    for worlds in alike.values():
        if len(worlds) > 1 and not problem.public:
            blank = [{None: Fraction(1)}] * len(worlds)
            game = Game(Observations(blank, 0, blank, 0, None, private=False), Costs(costs.table[worlds], costs.scale))
            floors.append(hardest_prior(game, [Fraction(1, len(worlds))] * len(worlds), lambda *_: None, goal).low)
    return max(floors)
