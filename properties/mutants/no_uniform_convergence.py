"""Ways of learning that need uniform convergence, and so fail on the class of Proposition 2.1."""

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Constant, Hypothesis
from impl.oracles import Oracle
from impl.realizable.no_uniform_convergence import Indicator, SparseOrFull
from impl.selection import least_empirical_risk
from impl.task import Reduction, Task
from theory.realizable.agnostic import LABELED, UNLABELED


def _erm_over_the_class(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    sample = oracle.labeled(LABELED(eps=task.eps, delta=task.delta, K=2))
    assert sample.labels is not None
    votes = np.bincount(sample.points, sample.counts * (2 * sample.labels - 1))
    return least_empirical_risk([Indicator((votes > 0).nonzero()[0]), Constant(1)], sample)


def _any_consistent_member(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    assert isinstance(task.hypotheses, SparseOrFull)
    public = oracle.unlabeled(UNLABELED(eps=task.eps, delta=task.delta, n=task.learner.sample_size))
    cover = [task.hypotheses.consistent(public.points, row) for row in task.hypotheses.labelings(public.points)]
    return least_empirical_risk(cover, oracle.labeled(LABELED(eps=task.eps, delta=task.delta, K=len(cover))))


MUTANTS: dict[str, Reduction] = {
    "ERM over the whole class": _erm_over_the_class,
    "any consistent member in place of the learner's output": _any_consistent_member,
}
