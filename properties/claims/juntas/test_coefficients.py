"""Lemma 1."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import scipy
from hypothesis import strategies as st

from impl import Distribution
from impl.juntas.cube import CubeExamples, corners
from impl.juntas.fourier import correlations
from properties import Claim
from properties.claims.juntas import exact
from properties.models.juntas.instances import count_tables
from theory.juntas.coefficients import LEMMA_1, PRINTED_RADIUS, RADIUS

CLAIM = Claim(LEMMA_1)

DELTAS = (0.5, 0.05, 1e-3, 1e-9)


def miss_chance(m, mean, radius):
    """That the average of m independent signs is further than `radius` from this mean."""
    plus = np.arange(m + 1)
    return scipy.stats.binom.pmf(plus, m, (1 + mean) / 2)[abs(2 * plus / m - 1 - mean) > radius].sum()


def worst_ratio(radius):
    """Of the union bound to delta. One coefficient's tail depends on nothing but m and its mean."""
    cases = product([1, 2, 5, 20, 100, 1000], [0, 0.3, 0.9], [1, 10, 10**4], DELTAS)
    return max(K * miss_chance(m, mean, radius(K=K, delta=delta, m=m)) / delta for m, mean, K, delta in cases)


def test_exact_tails(evidence):
    assert worst_ratio(RADIUS.value) <= 1
    evidence.record("exact", "binomial tails fit the union bound in 216 cases: m to 1,000, K to 10^4, delta to 1e-9")
    evidence.mutant("half the radius, as printed", caught=worst_ratio(PRINTED_RADIUS.value) > 1)
    evidence.mutant("no union bound", caught=worst_ratio(lambda K, **rest: RADIUS.value(K=1, **rest)) > 1)


def test_two_coefficients_jointly(evidence):
    m, (x, y) = 24, corners(2).T
    tables = np.array([(*row, m - sum(row)) for row in product(range(m + 1), repeat=3) if sum(row) <= m])
    terms = np.column_stack([y, y * x])

    def concentrates(weights):
        chances = np.array(weights) / sum(weights)
        errors = abs((tables / m - chances) @ terms).max(axis=1)
        likelihood = scipy.stats.multinomial.pmf(tables, m, chances)
        for delta in DELTAS:
            assert likelihood[errors > RADIUS.value(K=2, delta=delta, m=m)].sum() <= delta

    weights = st.lists(st.integers(1, 20), min_size=4, max_size=4)
    evidence.for_all("summed over every sample of 24 examples at d = 1", weights, concentrates, examples=20)


def test_the_estimates_are_the_papers(evidence):
    def equal(case):
        sample, k = case
        scale = sample.size * 2 ** sample.points.shape[1]
        for subset, total in correlations(CubeExamples.boolean(sample), k).items():
            assert Fraction(total, scale) == exact.coefficient(sample, subset)

    evidence.for_all("the running code estimates a_S as defined", count_tables(), equal)


def test_the_printed_radius_is_too_small(evidence):
    printed, correct = (radius.value(K=1, delta=0.05, m=100) for radius in (PRINTED_RADIUS, RADIUS))
    assert miss_chance(100, 0, printed) == pytest.approx(0.1933, abs=5e-5)
    assert miss_chance(100, 0, correct) == pytest.approx(0.0066, abs=5e-5)
    evidence.record("exact", "fair coin, m = 100, delta = 0.05: the printed radius fails with chance 0.1933")
    coin = Distribution([[1], [1]], [-1, 1], [0.5, 0.5])

    def misses(rng):
        return abs(correlations(CubeExamples.boolean(coin.draw(100, rng)), 0)[()]) > 100 * printed

    evidence.matches("the estimate leaves the printed radius", miss_chance(100, 0, printed), misses)
