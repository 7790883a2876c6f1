"""Split conformal prediction covers a new value with probability at least 1 - alpha."""

import math

import numpy as np
from sympy import Eq, Implies, ceiling, symbols

from properties import Claim, Coverage, Holds, Refutes, swapped
from theory import Bound, Statement, indicator

alpha, n = symbols("alpha n", positive=True)
N = symbols("N", positive=True, integer=True)  # the n scores and the new one

RANK = Bound("k", (n + 1) * (1 - alpha), "the rank of the threshold among the scores", requires=(alpha < 1,))


def derivation(let, by):
    (s,), (i, j, low, m) = let.variables("s"), let.variables("i j low m", whole=True)
    scores, k, new = let.exchangeable("Scores", s, N), ceiling(RANK.at(n=N - 1)), N - 1
    let.assume("a level below 1", *RANK.requires)

    def under(level, place=i):
        return indicator(s(place) < level)

    def missed(j):
        """The score is above the k-th smallest of the others."""
        return i.below(N).sum(under(s(j))) >= k

    let.claim(goal := scores.chance(missed(new)) <= alpha)

    # Among the missed scores, one is least. The k scores below it are not missed.
    def is_least(m):
        return (low < m) & missed(low) & j.below(m).every(Implies(missed(j), s(low) <= s(j)))

    lowest_yet = missed(m) & j.below(m).every(Implies(missed(j), s(m) <= s(j)))
    stays = by.arithmetic(Implies(is_least(m) & ~lowest_yet, is_least(m + 1)))
    moves = by.arithmetic(Implies(lowest_yet, low.some(is_least(m + 1))))
    goes_on = by.arithmetic(Implies(low.some(is_least(m)), low.some(is_least(m + 1))), stays, moves)
    first = by.arithmetic(Implies(j.below(m + 1).some(missed(j)), j.below(m).some(missed(j)) | lowest_yet))
    exists = by.induction(m, Implies(j.below(m).some(missed(j)), low.some(is_least(m))), goes_on, first, moves).at(m=N)
    spared = by.averaging(j.below(N), indicator(missed(j)) + under(s(low), j) <= 1, given=is_least(N))
    none = by.averaging(j.below(N), indicator(missed(j)) <= 0, given=~j.below(N).some(missed(j)))
    count = j.below(N).sum(indicator(missed(j)))
    cases = [by.arithmetic(Implies(case.claim.args[0], count <= alpha * N), case) for case in (spared, none)]
    few = by.averaging(scores, count <= alpha * N, exists, *cases)

    # Trading the new score with score j only reorders the terms of its rank.
    moved = indicator(Eq(i, j)) - indicator(Eq(i, new))
    traded = scores.exchanged(under(s(new)), j, new)
    picked = [by.picking(i.below(N), 1, place) for place in (j, new)]
    reordered = by.averaging(i.below(N), Eq(traded, under(s(j)) + moved * under(s(j), new)))
    same = Eq(scores.exchanged(indicator(missed(new)), j, new), indicator(missed(j)))
    same = by.averaging(scores, same, reordered, *picked, given=j < N)
    alike = Eq(scores.chance(missed(new)), scores.chance(missed(j)))
    alike = by.averaging(j.below(N), alike, same, by.exchanging(scores, indicator(missed(new)), j, new))
    return by.arithmetic(goal, few, alike, by.swapping(scores, j.below(N), indicator(missed(j))))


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
    derivation=derivation,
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
