"""Algorithm 3 at the sample sizes of Theorem 6.11, and its lean variant."""

from numpy.random import Generator

from impl.hypotheses import Cover, Hypothesis
from impl.losses import require_zero_one
from impl.oracles import Oracle
from impl.samples import same_share
from impl.selection import least_empirical_risk
from impl.subsamples import subsample_cover
from impl.task import Task
from theory.realizable.malicious import CLEAN, DISCARDED, HEADROOM, LABELED, SPARE, SUBSET, UNLABELED


def malicious(task: Task, oracle: Oracle, rng: Generator, *, lean: bool = False) -> Hypothesis:
    """Risk at most OPT + eps with probability 1 - delta, though an adversary sends each draw with chance `task.eta`.

    The lean variant draws fewer unlabeled examples, and hands the learner no more than it needs.
    """
    cover = malicious_cover(task, oracle, rng, lean=lean)
    return least_empirical_risk(cover, oracle.labeled(labeled_size(task, len(cover))))


def malicious_cover(task: Task, oracle: Oracle, rng: Generator, *, lean: bool = False) -> Cover:
    """Holds a hypothesis of risk at most OPT + Delta/4 with probability 1 - delta/2."""
    require_zero_one(task.loss, "Theorem 6.11")
    drawn, kept = subset_sizes(task, lean=lean)
    sample = oracle.unlabeled(drawn)
    return subsample_cover(task.hypotheses, task.learner, sample, same_share(kept, drawn, sample))


def subset_sizes(task: Task, *, lean: bool = False) -> tuple[int, int]:
    """How many unlabeled examples to draw, and how many of them each subset keeps."""
    gap, delta, n = headroom(task), task.delta, task.learner.sample_size
    clean = CLEAN(Delta=gap, delta=delta, n=n)
    if lean:
        return clean + SPARE(eta=task.eta, k_lean=clean, delta=delta), clean
    discarded = DISCARDED(eta=task.eta, Delta=gap)
    drawn = UNLABELED(Delta=gap, q=discarded, delta=delta, n=lambda *_: clean)
    return drawn, max(SUBSET(q=discarded, m_U=drawn), clean)  # rounding could leave the first just below the second


def labeled_size(task: Task, candidates: int) -> int:
    return LABELED(Delta=headroom(task), delta=task.delta, K=candidates)


def headroom(task: Task) -> float:
    if "eta" not in task.model:
        raise ValueError("Theorem 6.11 needs the noise rate: give the task model={'eta': ...}")
    return HEADROOM(eps=task.eps, eta=task.eta)
