"""Split conformal prediction covers a new value with probability at least 1 - alpha."""

import math

import numpy as np
from sympy import symbols

from properties import Claim, Coverage, Holds, Refutes, swapped
from theory import Bound, Statement, Step

alpha, n, k = symbols("alpha n k", positive=True)

RANK = Bound("k", (n + 1) * (1 - alpha), "the rank of the threshold among the scores", requires=(alpha < 1,))

STATEMENT = Statement(
    id="classics:conformal",
    title="Split conformal coverage",
    citation="Angelopoulos and Bates, A Gentle Introduction to Conformal Prediction, arXiv:2107.07511, Theorem 1",
    says=(
        "A new score is at most the k-th smallest of n calibration scores with probability at least 1 - alpha. "
        "If k exceeds n, the threshold is infinite."
    ),
    assumes=("the n + 1 scores are exchangeable, as independent scores of one distribution are",),
    bounds=(RANK,),
    steps=(Step("k of the n + 1 ranks are enough", (k >= RANK.formula, *RANK.requires), k / (n + 1) >= 1 - alpha),),
    argued=("the new score is equally likely to have each of the n + 1 ranks, and ties only help",),
)


def kth_smallest(scores, k):
    return np.sort(scores)[k - 1] if k <= len(scores) else math.inf


def threshold(scores, alpha):
    return kth_smallest(scores, RANK(n=len(scores), alpha=alpha))


def both_sides(scores, alpha):
    return -threshold(-scores, alpha / 2), threshold(scores, alpha / 2)


def clipped(scores, k):
    return kth_smallest(scores, min(k, len(scores)))


CLAIM = Claim(
    STATEMENT,
    Holds(
        threshold,
        Coverage(),
        "the threshold is exceeded with chance at most alpha",
        mutants={
            "n for n + 1": swapped(threshold, RANK=lambda n, alpha: math.ceil(n * (1 - alpha))),
            "the rank is clipped to n": swapped(threshold, kth_smallest=clipped),
        },
    ),
    Holds(both_sides, Coverage(n=19, alpha=0.1), "leaving alpha/2 on each side gives an interval that covers"),
    Refutes(
        Coverage(n=18, alpha=0.1), {"clipped, it misses 2/19 of the time": swapped(both_sides, kth_smallest=clipped)}
    ),
)
