"""Algorithm 5 at the sample sizes of Theorem 8.5, on the subsets that its proof uses."""

from numpy.random import Generator

from impl.classes.protocol import labelings_of
from impl.hypotheses import Cover, Hypothesis
from impl.losses import require_zero_one
from impl.oracles import Oracle
from impl.perturbations import Perturbations, Reach, under_attack
from impl.selection import least_empirical_risk
from impl.subsamples import restricted_cover
from impl.task import Task
from theory.realizable.restriction import LABELED, UNLABELED


def robust(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Robust risk at most OPT + eps with probability 1 - delta, against `task.perturbations`."""
    cover = robust_cover(task, oracle)
    return least_empirical_risk(cover, oracle.labeled(LABELED(eps=task.eps, delta=task.delta, K=len(cover))))


def robust_cover(task: Task, oracle: Oracle) -> Cover:
    """Holds a hypothesis of robust risk at most OPT + eps/2 with probability 1 - 2 delta/3, unless any answer will do.

    Selectors score it by robust loss.
    """
    require_zero_one(task.loss, "Theorem 8.5")
    perturbations = perturbations_of(task)
    public = oracle.unlabeled(UNLABELED(eps=task.eps, delta=task.delta, n=task.learner.sample_size))
    reach = Reach(perturbations, public.points)
    reach.require_reflexive()
    labelings, constant = reach.settled(labelings_of(task.hypotheses, reach.points))
    return under_attack(restricted_cover(task.learner, public, labelings, constant), perturbations)


def perturbations_of(task: Task) -> Perturbations:
    perturbations: Perturbations | None = task.model.get("perturbations")
    if not callable(perturbations):
        raise ValueError("Theorem 8.5 needs a function from x to U(x): give the task model={'perturbations': ...}")
    return perturbations
