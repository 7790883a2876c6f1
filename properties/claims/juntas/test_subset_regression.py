"""Theorem 1."""

import math
from fractions import Fraction
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import scipy

from impl import Distribution, SampleOracle, Task
from impl.juntas import BruteForce, Juntas, L2Regression, SubsetRegression, algorithm_1, sign
from impl.juntas.cube import CubeExamples, corners
from impl.juntas.subset_regression import regress, regression_size
from properties import Budget, Claim, Holds, Refutes, swapped
from properties.claims.coins import majority_is_best
from properties.claims.juntas import exact
from properties.claims.juntas.operations import SIZES, operations
from properties.claims.juntas.witnesses import SQUARE_LOSS_DECOY
from properties.claims.mistakes import once_each, undersampled, without_last
from properties.models.juntas.guarantee import LearnsJuntas
from properties.models.juntas.instances import count_tables
from theory.juntas.subset_regression import EXCESS, SAMPLES, THEOREM_1


def fitting(learner):
    return swapped(algorithm_1, SubsetRegression=learner)


def among(subsets, juntas):
    return SubsetRegression(SimpleNamespace(d=juntas.d, subsets=lambda: subsets))


def greedy(juntas, sample):
    fitted = among([()], juntas)(sample)
    for _ in range(juntas.k):
        fitted = among([(*fitted.features, j) for j in range(juntas.d) if j not in fitted.features], juntas)(sample)
    return fitted


def against_the_class_ratio(data, features):
    values, denominator = regress(data, features)
    return values - denominator * Fraction(int(data.weights @ data.y), int(data.weights.sum())), denominator


AS_PRINTED = fitting(partial(SubsetRegression, select="square"))
MUTANTS = {
    "chooses the subset by square loss, as printed": AS_PRINTED,
    "one regression on all features": fitting(lambda juntas: L2Regression(juntas.k, rounding=sign)),
    "one regression, with a fitted threshold": fitting(lambda juntas: L2Regression(juntas.k)),
    "adds features greedily": fitting(lambda juntas: partial(greedy, juntas)),
    "skips the last subset": fitting(lambda juntas: among(without_last(list(juntas.subsets())), juntas)),
    "cuts each cell at the overall class ratio": fitting(
        lambda juntas: swapped(SubsetRegression(juntas), regress=against_the_class_ratio)
    ),
    "ignores multiplicities": fitting(lambda juntas: lambda sample: SubsetRegression(juntas)(once_each(sample))),
    **undersampled(algorithm_1, regression_size),
}

CLAIM = Claim(
    THEOREM_1,
    Holds(
        algorithm_1,
        LearnsJuntas(budget=Budget(labeled=regression_size)),
        "choosing the subset by 0-1 loss reaches OPT + eps",
    ),
    Refutes(LearnsJuntas(), MUTANTS),
)


def test_it_minimises_the_empirical_risk(evidence):
    # The bound is loose, so this is the sharper check.
    def minimises(case):
        sample, k = case
        hypothesis = SubsetRegression(Juntas(sample.points.shape[1], k))(sample)
        assert exact.risk(sample, exact.pointwise(hypothesis)) == exact.opt(sample, k)

    evidence.for_all("corrected Algorithm 1 makes as few mistakes as any k-junta", count_tables(), minimises)


def test_the_printed_choice_fails_at_any_sample_size(evidence):
    decoy, juntas = SQUARE_LOSS_DECOY, Juntas(2, 1)

    def square_loss(feature):
        values, denominator = regress(CubeExamples.boolean(decoy), (feature,))
        return exact.expectation(decoy, lambda x, y: (y - Fraction(values[int(x[feature] > 0)], denominator)) ** 2)

    assert (square_loss(0), square_loss(1)) == (Fraction(75, 100), Fraction(74, 100))
    printed = SubsetRegression(juntas, select="square")(decoy)
    assert exact.risk(decoy, exact.pointwise(printed)) == Fraction(37, 100)
    assert exact.opt(decoy, 1) == Fraction(1, 4)
    evidence.record("exact", "as printed, on the witness itself: square losses 0.75 and 0.74, risk 0.37, OPT 0.25")

    distribution, task = Distribution(decoy.points, decoy.labels, decoy.counts / 100), Task(0.1, 0.1, juntas, None)
    for size in (10**8, 10**11, 10**14):  # At least 50 standard deviations separate the two square losses.
        generous = swapped(AS_PRINTED, regression_size=lambda _, size=size: size)
        output = generous(task, SampleOracle(distribution, evidence.rng), evidence.rng)
        assert distribution.risk(output) == pytest.approx(0.37)
    evidence.record("sampled", "as printed, one run each on 10^8, 10^11 and 10^14 examples has risk 0.37 too")


def test_what_the_printed_choice_does_achieve(evidence):
    def within_twice(case):
        sample, k = case
        printed, opt = SubsetRegression(Juntas(sample.points.shape[1], k), select="square"), exact.opt(sample, k)
        assert exact.risk(sample, exact.pointwise(printed(sample))) <= 2 * opt * (1 - opt)

    evidence.for_all("as printed, the empirical risk is at most 2 OPT (1 - OPT)", count_tables(), within_twice)


def test_the_printed_last_term_is_half_too_small(evidence):
    majority_is_best(evidence, Fraction(55, 100))
    for constant, m in [(1, 10**4), (10, 10**7), (100, 10**9)]:
        # One losing count is less likely than a lost vote, and unlike the vote's chance it has a logarithm in floats.
        surprise = -scipy.stats.binom.logpmf(m // 2 - 1, m, 0.55)
        hidden, last = constant * math.sqrt(2 * math.log(m / 2) / m), math.sqrt(surprise / (2 * m))
        assert hidden + last < 0.1 < 2 * last
    delta = scipy.stats.binom.cdf(50_000, 10**5, 0.55)
    assert 0.1 < EXCESS(m=10**5, d=1, k=1, delta=delta) < 0.101
    evidence.record(
        "exact",
        "as printed: for hidden constants 1, 10 and 100, some m and delta put the bound below the vote's excess of "
        "0.1; at m = 100,000 the corrected excess is within 1% above it",
    )


def test_the_size_pays_for_every_junta(evidence):
    # No class that can be run is large enough to show a missing log C(d,k), so check the formula's use.
    for d in (1, 2, 5, 30, 300):
        for k in range(min(d, 3) + 1 - (d > 100)):
            juntas = Juntas(d, k)
            size = regression_size(Task(0.1, 0.01, juntas, BruteForce(juntas)))
            assert size == SAMPLES(d=d, k=k, eps=0.1, delta=0.01)
            assert 2 * juntas.size * np.exp(-size * 0.1**2 / 2) <= 0.01
    assert Juntas(4, 2).size == len(Juntas(4, 2).labelings(corners(4)))
    evidence.record("exact", "the examples drawn pay for a union bound over the exact number of juntas, to d = 300")


def test_the_running_time(evidence):
    def allowed(d, k, n):
        """For each subset and the winner, normal equations in 2^k unknowns, which may be solved twice."""
        return (math.comb(d, k) + 1) * (6 * n * 4**k + 14 * 8**k)

    def count(d, k, n, **parts):
        return operations(swapped(SubsetRegression(Juntas(d, k)), **parts), d, n, evidence.rng)

    def with_a_kernel(data, features):
        np.dot(data.x[:, features], data.x[:, features].T)
        return regress(data, features)

    for d, k, n in SIZES[:-1]:
        assert allowed(d, k, n) / 5 <= count(d, k, n) <= allowed(d, k, n)
    for d in range(2, 61):
        for k in range(1, d + 1):  # The ratio is greatest at n = 1.
            assert allowed(d, k, 1) <= 26 * d ** (4 * k)
    slow = count(2, 1, 64, regress=with_a_kernel)
    evidence.mutant("forms the n by n kernel matrix", caught=slow > allowed(2, 1, 64))
    evidence.record(
        "exact",
        f"at {len(SIZES) - 1} sizes corrected Algorithm 1 stays within a count of operations that is at most "
        "26 n d^(4k), for 2 <= d <= 60",
    )
