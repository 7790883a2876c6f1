"""The best possible learner against a list of distributions, and how a given learner compares."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np

from impl.limits import TooLarge, require_within
from impl.lower_bounds.best_learner import BestLearner
from impl.lower_bounds.enumeration import Observations
from impl.lower_bounds.exact import require_storable
from impl.lower_bounds.exact_game import ExactGame, require_small
from impl.lower_bounds.game import Enclosure, Game
from impl.lower_bounds.hardest_prior import GAP, hardest_prior
from impl.lower_bounds.private_game import private_bracket
from impl.lower_bounds.problem import AnyDistribution, DecisionProblem
from impl.lower_bounds.progress import Progress, or_lines

_MOST_EXAMPLES = 5_000  # for a given learner, whose chances are all exact
_CHEAP = 10**9  # bits of exact posterior costs
_REPEATS = 50  # samples on which a learner is run twice


@dataclass(frozen=True)
class Values:
    """Each true value lies between the one given and that plus `error`, which is 0 if they are exact.

    Under `prior` no learner has a mean below `minimax`, and `learner` is nowhere above `minimax + error`.
    """

    bayes: Fraction
    minimax: Fraction
    error: Fraction
    prior: tuple[Fraction, ...] = field(compare=False)
    learner: BestLearner = field(compare=False, repr=False)

    def __str__(self) -> str:
        within = f"to within {float(self.error):.1g}" if self.error else "exactly"
        return f"minimax {float(self.minimax):.6g} and Bayes {float(self.bayes):.6g}, known {within}"


@dataclass(frozen=True)
class Standing:
    """A learner's exact value on each distribution, and the optimum."""

    each: tuple[Fraction, ...]
    best: Values

    @property
    def worst(self) -> Fraction:
        return max(self.each)

    def __str__(self) -> str:
        where = f"on distribution {self.each.index(self.worst)}"
        return f"{float(self.worst):.6g} {where}, against {float(self.best.minimax):.6g} for the best learner"


def best_possible(
    distributions: Sequence[AnyDistribution],
    size: int,
    *,
    exact: bool = True,
    progress: Progress | None = None,
    **options: Any,
) -> Values:
    """The least expected risk from `size` examples; or, given `eps`, the least chance of a risk above OPT + eps.

    `bayes` averages over `prior` (uniform by default), and `minimax` takes each learner's worst distribution.
    Learners may randomise, and answer with any function into `labels`, or if `proper` with a member of `hypotheses`.
    OPT is taken over `hypotheses`, or else over all functions. Given `actions`, they answer with one of those, and
    `loss` is a function of (action, distribution) or a table with one row for each distribution.

    `alpha`, or `ratio` = e^alpha, admits only learners that are private under the replacement of one example.
    `public` adds unlabeled examples that need no privacy. `adversary` rewrites the sample, a Counter of
    (point, label). `drawn_from` gives, for each distribution, another that the labeled sample comes from.

    Small cases are solved in fractions, unless `exact` is false. Raises `TooLarge` beyond 10^7 distinct samples.
    """
    problem = DecisionProblem(distributions, **options)
    return solve(problem, problem.observations(size), or_lines(progress), exact=exact)


def worst_case(
    learner: Callable[..., Any],
    distributions: Sequence[AnyDistribution],
    size: int,
    *,
    exact: bool = True,
    progress: Progress | None = None,
    **options: Any,
) -> Standing:
    """Run a deterministic `learner(sample)` on every sample. The options are those of `best_possible`.

    With `public` it is called as `learner(sample, public_sample)`.
    """
    problem, report = DecisionProblem(distributions, **options), or_lines(progress)
    observations = problem.observations(size)
    each = values_of(learner, problem, observations, report)
    return Standing(each, solve(problem, observations, report, exact=exact))


def solve(problem: DecisionProblem, observations: Observations, progress: Progress, *, exact: bool) -> Values:
    bayes, minimax = _in_fractions(problem, observations, progress) if exact else (None, None)
    if minimax is None:
        game = Game(observations, problem.actions.costs)
        minimax = bracket(problem, observations, game, progress)
        bayes = bayes or _bayes_in_floats(problem, observations, game, progress)
    assert bayes is not None
    error = max(bayes[1] - bayes[0], minimax.high - minimax.low)
    learner = BestLearner(observations, problem.actions, minimax.rule)
    if bayes[0] > minimax.low:  # by rounding alone
        minimax = replace(minimax, low=bayes[0], prior=problem.prior)
    return Values(bayes[0], minimax.low, error, tuple(minimax.prior), learner)


def bracket(
    problem: DecisionProblem, observations: Observations, game: Game, progress: Progress, goal: Fraction | None = None
) -> Enclosure:
    """The minimax value, from floats."""
    if not len(observations.neighbours):
        return hardest_prior(game, problem.prior, progress, goal)
    progress("solving the program for private learners", 0)
    return private_bracket(game, observations, problem.ratios, None)


def values_of(
    learner: Callable[..., Any], problem: DecisionProblem, observations: Observations, progress: Progress
) -> tuple[Fraction, ...]:
    """A deterministic learner's exact value in each world."""
    if isinstance(learner, BestLearner):
        raise ValueError("the best learner may randomise; its worst case lies within error above minimax")
    actions, count = problem.actions, len(observations)
    require_within("examples", max(observations.labeled.size, problem.public), _MOST_EXAMPLES)
    require_storable(observations.bits)

    def answer(index: int) -> Any:
        labeled, public = observations[index]
        extra = [actions.shown(public, labeled=False)] if problem.public else []
        return actions.key(learner(actions.shown(labeled, labeled=True), *extra))

    keys: dict[Any, int] = {}
    answers = np.zeros(count, dtype=np.int64)
    for index in range(count):
        answers[index] = keys.setdefault(answer(index), len(keys))
        if not index % 1000:
            progress("running the learner on every sample", index / count)
    if any(keys.get(answer(turn * count // _REPEATS)) != answers[turn * count // _REPEATS] for turn in range(_REPEATS)):
        raise ValueError("this learner gave two answers on one sample; play a randomised one against Listed")
    costs, found = np.array(list(map(actions.costs_of, keys))), []
    for world, law in enumerate(observations.exactly()):
        masses = np.zeros(len(keys), dtype=object)
        np.add.at(masses, answers[law.rows], law.weights)
        found.append(masses @ costs[:, world] / law.scale)
    return tuple(found)


def _in_fractions(
    problem: DecisionProblem, observations: Observations, progress: Progress
) -> tuple[tuple[Fraction, Fraction] | None, Enclosure | None]:
    """The two ends of the Bayes value, and the minimax value, as far as each is within reach."""
    bayes = minimax = None
    costs = problem.actions.costs
    progress("solving in fractions", 0)
    with suppress(TooLarge):
        require_small(observations, costs)
        if observations.bits * costs.table.size > _CHEAP and not _may_equalise(problem, observations):
            return None, None
        games = [ExactGame(observations, costs, ratio) for ratio in problem.ratios or (None,)]
        values, settled = zip(*(game.bayes(problem.prior) for game in games), strict=True)
        bayes = values[-1], values[0]
        progress("solving in fractions", 0.5)
        ends = [known or game.minimax() for game, known in zip(games, settled, strict=True)]
        minimax = replace(ends[-1], high=ends[0].high, rule=ends[0].rule)
    return bayes, minimax


def _may_equalise(problem: DecisionProblem, observations: Observations) -> bool:
    """Long fractions are worth their time only if the Bayes learner looks minimax, so that no program is needed."""
    value, spent, _ = Game(observations, problem.actions.costs).even_response(np.array(problem.prior, dtype=np.float64))
    return bool(spent.max() <= value * (1 + GAP))


def _bayes_in_floats(
    problem: DecisionProblem, observations: Observations, game: Game, progress: Progress
) -> tuple[Fraction, Fraction]:
    if len(observations.neighbours):
        progress("solving the program for private learners", 0.5)
        found = private_bracket(game, observations, problem.ratios, problem.prior)
        return found.low, found.high
    value, _ = game.best_response(np.array(problem.prior, dtype=np.float64))
    return game.below(value), game.above(value)
