"""Theorem 11.2: replay a statistical-query learner on every sequence of answers, then select by queries."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, cast

from numpy.random import Generator

from impl.checks import require_unit
from impl.hypotheses import Hypothesis
from impl.limits import TooLarge, require_within
from impl.losses import Loss
from impl.models.statistical_queries import Query, QueryLearner, Statistic
from impl.realizable.discretization import c_of
from impl.task import Task
from theory.realizable.statistical_queries import ACCURACY, ANSWERS

MOST_REPLAYS = 10**6


def statistical_queries(task: Task, oracle: Any, rng: Generator) -> Hypothesis:
    """Risk at most c OPT + eps + B tau, whatever the oracle answers within `task.tau`."""
    cover = replayed(query_learner(task), accuracy(task), midpoints(task.tau))
    return least_queried_risk(cover, oracle.query, task.loss)


def replayed(learner: QueryLearner, eps: float, answers: Sequence[float]) -> list[Hypothesis]:
    """The learner's distinct outputs over every sequence of these answers. No data is involved."""
    count = learner.queries(eps)
    if count * math.log(len(answers)) > math.log(MOST_REPLAYS + 0.5):
        raise TooLarge(f"{len(answers):,}^{count:,} sequences of answers exceed the limit of {MOST_REPLAYS:,}")
    outputs = [learner(_scripted(script), eps) for script in product(answers, repeat=count)]
    try:
        return list(dict.fromkeys(outputs))
    except TypeError:  # unhashable
        return outputs


def least_queried_risk(cover: Sequence[Hypothesis], query: Query, loss: Loss) -> Hypothesis:
    """Stretching the loss over [-1, 1] halves what the tolerance costs."""
    return min(cover, key=lambda h: query(lambda points, labels: 2 * loss(h(points), labels) / loss.largest - 1))


def midpoints(tau: float) -> list[float]:
    """The fewest answers such that any value in [-1, 1] is within tau of one."""
    cells = ANSWERS(tau=tau)
    require_within("answers to one query", cells, MOST_REPLAYS)
    return [-1 + (2 * cell + 1) / cells for cell in range(cells)]


def accuracy(task: Task) -> float:
    return ACCURACY(eps=task.eps, c=c_of(task))


def query_learner(task: Task) -> QueryLearner:
    """The task's learner, checked to bear the task's tolerance."""
    if not (hasattr(task.learner, "queries") and hasattr(task.learner, "tolerance")):
        raise ValueError("Theorem 11.2 needs a statistical-query learner, with queries(eps) and tolerance(eps)")
    require_unit("tau", task.model.get("tau"))
    learner = cast(QueryLearner, task.learner)
    if task.tau > (borne := learner.tolerance(accuracy(task))):
        raise ValueError(f"Theorem 11.2 needs tau <= {borne:g}, the learner's tolerance at eps/c, but tau = {task.tau}")
    return learner


def _scripted(answers: Sequence[float]) -> Query:
    left = iter(answers)

    def query(statistic: Statistic) -> float:
        for answer in left:
            return answer
        raise ValueError(f"the learner made more than the {len(answers)} queries that it declared")

    return query
