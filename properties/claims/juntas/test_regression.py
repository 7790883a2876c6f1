"""Theorem 4."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import scipy

from impl import Distribution, Sample
from impl.juntas import L2Regression, algorithm_3, sign
from impl.juntas.cube import CubeExamples, corners
from impl.juntas.least_squares import exact_least_squares
from impl.juntas.regression import least_squares
from properties import Claim, Holds, swapped
from properties.claims.juntas.witnesses import UNIFORM_NEAR_XOR
from properties.claims.mistakes import once_each
from properties.models.juntas.guarantee import TwiceOptOnAverage
from properties.models.juntas.instances import real_instances
from theory.cited import HOEFFDING_TAIL
from theory.juntas.regression import DIMENSION, MARGIN, THEOREM_4, TRAINING_RISK

ROUNDING = 1e-7  # The fits are in floats, and their values are rounded to nine places.


def losses(learner, sample):
    """The learner's empirical risk, and the least square loss at its degree."""
    data = CubeExamples.real(sample)
    square = np.average((data.y - least_squares(data, learner.k)(data.x)) ** 2, weights=data.weights)
    return np.average(learner(sample)(sample.points) != sample.labels, weights=sample.counts), square


MUTANTS = {
    "degree k - 1": swapped(algorithm_3, L2Regression=lambda k: L2Regression(k - 1)),
    "ignores multiplicities": swapped(algorithm_3, L2Regression=lambda k: lambda s: L2Regression(k)(once_each(s))),
    "5 examples": lambda task, oracle, rng: algorithm_3(task.replacing(m=5), oracle, rng),
}

CLAIM = Claim(
    THEOREM_4,
    Holds(algorithm_3, TwiceOptOnAverage(), "Algorithm 3 meets the bound on the expected risk", mutants=MUTANTS),
)


def test_each_link_on_the_distribution_itself(evidence):
    def links(instance):
        distribution, task = instance.distribution, instance.task
        whole = Sample(distribution.points, distribution.labels, np.ceil(distribution.probabilities * 2**50))
        risk, square = losses(L2Regression(task.k), whole)
        assert risk <= square / 2 + ROUNDING
        assert square <= (2 * math.sqrt(instance.opt) + task.eps) ** 2 + ROUNDING
        assert risk <= TRAINING_RISK.value(OPT=instance.opt, eps=task.eps)

    what = "to within 1e-7, risk <= square loss/2 <= (2 sqrt(OPT) + eps)^2/2 when fitting the distribution"
    evidence.for_all(what, real_instances(), links)


def test_the_threshold_is_needed(evidence):
    risk, square = losses(L2Regression(1), UNIFORM_NEAR_XOR)
    assert risk <= square / 2
    plain, _ = losses(L2Regression(1, rounding=sign), UNIFORM_NEAR_XOR)
    evidence.mutant("always takes the threshold 0", caught=plain > square / 2 + ROUNDING)


def test_the_printed_count_of_coefficients_needs_two_features(evidence):
    assert {d for d, k in product(range(1, 31), repeat=2) if DIMENSION(d=d, k=k) > d ** (k + 1)} == {1}
    evidence.record("exact", "for d and k up to 30, there are more than d^(k+1) coefficients only at d = 1")


def with_outlier(far, eps):
    """The corners of the square and the point (2 far, far), labelled sign(x_1); and that point's mass."""
    points = np.vstack([corners(2), [2 * far, far]])
    labels, outlier = np.sign(points[:, 0]), eps**2 / (2 * far - 1) ** 2
    assert outlier * (labels[-1] - int(points[-1, 0])) ** 2 == eps**2  # So x_1 is within eps of the label.
    return points, labels, outlier, Distribution(points, labels, [float(1 - outlier) / 4] * 4 + [float(outlier)])


@pytest.mark.parametrize("far", [2, 20])
def test_a_bounded_polynomial_gives_high_probability(evidence, far):
    eps, delta, m, runs = Fraction(1, 20), 1e-12, 10**13, 100
    *_, distribution = with_outlier(far, eps)
    allowed = TRAINING_RISK.value(OPT=0, eps=float(eps)) + MARGIN.value(M=2 * far, delta=delta, m=m) / 2
    assert allowed < 3 * eps
    for _ in range(runs):
        assert losses(L2Regression(1), distribution.draw(m, evidence.rng))[0] <= allowed
    evidence.false_alarm += runs * delta
    evidence.record("sampled", f"the witness with its outlier held at M = {2 * far}: {runs} runs all train below 3 eps")


@pytest.mark.parametrize("m", [10**6, 10**10, 10**14])
def test_an_unbounded_one_fails_with_probability_above_delta(evidence, m):
    eps, delta = Fraction(1, 20), 1e-4
    points, labels, outlier, distribution = with_outlier(2 * math.isqrt(m), eps)

    # The event: the outlier is drawn once, and each corner makes up 24% to 26% of the rest.
    once = scipy.stats.binom.pmf(1, m, float(outlier))
    unbalanced = 8 * HOEFFDING_TAIL.value(m=m - 1, t=0.009, width=1)
    assert once * (1 - unbalanced) > 1.5e-4 > delta

    # By Cramer's rule and the Cauchy-Binet formula, a_1 + a_2 is a ratio of functions that are affine in each
    # count, with a positive denominator. So if it is negative at the extreme counts, it is negative throughout.
    design = np.column_stack([np.ones(5, dtype=int), points])
    for counts in product([24 * m // 100, 26 * m // 100], repeat=4):
        weights = np.array([*counts, 1])
        (_, a_1, a_2), _ = exact_least_squares(design, labels, weights)
        assert a_1 + a_2 < 0  # p(+,+) < p(-,-), so every threshold gets one of those two wrong.
        assert distribution.risk(L2Regression(1)(Sample(points, labels, weights))) > 0.249 > 3 * eps
    found = f"as printed, m = {m:.0e}: risk over 0.249 with chance over 1.5e-4, where 3 eps = 0.15 and delta = 1e-4"
    evidence.record("exact", found)
