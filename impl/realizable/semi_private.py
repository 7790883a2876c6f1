"""Algorithm 4 (Theorem 6.21, Corollary 6.23, and Theorem 6.30 when the base learner is robust to shift)."""

from numpy.random import Generator

from impl.hypotheses import Cover
from impl.oracles import Oracle
from impl.realizable.discretization import discretized_cover
from impl.realizable.finite_labels import finite_label_cover
from impl.realizable.private_selection import Private
from impl.task import Task


def public_cover(task: Task, oracle: Oracle, rng: Generator) -> Cover:
    return finite_label_cover(task, oracle)


def discretized_public_cover(task: Task, oracle: Oracle, rng: Generator) -> Cover:
    return discretized_cover(task, oracle)


# Risk at most OPT + eps, on finitely many labels.
semi_private = Private(public_cover, name="semi_private")

# Risk at most c OPT + eps, under a bounded c-approximate pseudometric.
c_semi_private = Private(discretized_public_cover, name="c_semi_private")
