"""Lemma 6."""

from fractions import Fraction
from itertools import pairwise

import numpy as np

from impl.juntas import RandomThreshold, fitted_threshold
from impl.juntas.cube import CubeExamples, cells_of, corners
from properties import Claim
from properties.claims.juntas import exact
from properties.models.juntas.instances import cell_values
from theory.juntas.rounding import LEMMA_6, THRESHOLD_ABOVE

CLAIM = Claim(LEMMA_6)


def triangle(t):
    return 1 - abs(t)


def averaged(density, risk_at, jumps):
    """The integral over [-1, 1]. Between jumps the integrand is linear, so the midpoint rule is exact."""
    ends = sorted({Fraction(-1), Fraction(0), Fraction(1), *(t for t in jumps if -1 < t < 1)})
    return sum((b - a) * density((a + b) / 2) * risk_at((a + b) / 2) for a, b in pairwise(ends))


def miss_chance(density, p):
    return averaged(density, lambda t: p < t, [p])


def test_the_chance_in_the_proof_is_the_integral(evidence):
    grid = [Fraction(i, 8) for i in range(-12, 13)]
    for p in grid:
        chance = miss_chance(triangle, p)
        assert THRESHOLD_ABOVE.at(p=p) == chance == 1 - Fraction(RandomThreshold.chance_of_one(float(p)).item())
    evidence.record("exact", "the proof's formula and the running code give the integral, at 25 values of p")
    uniform = any(miss_chance(lambda t: Fraction(1, 2), p) > (1 - p) ** 2 / 2 for p in grid)
    evidence.mutant("a uniform threshold", caught=uniform)


def test_half_the_square_loss(evidence):
    def bounded(case):
        sample, features, values = case
        p = dict(zip(map(tuple, corners(len(features)).tolist()), values, strict=True))

        def risk_at(t):
            return exact.risk(sample, lambda x: exact.sign(p[exact.cell(x, features)] - t))

        random = averaged(triangle, risk_at, values)
        assert random <= exact.expectation(sample, lambda x, y: (y - p[exact.cell(x, features)]) ** 2) / 2
        fitted = fitted_threshold(lambda x: np.array(values, float)[cells_of(x, features)], CubeExamples.real(sample))
        assert exact.risk(sample, exact.pointwise(fitted)) <= random

    what = "the fitted threshold's risk <= the random threshold's <= half the square loss"
    evidence.for_all(what, cell_values(), bounded, examples=100)


def test_running_code_draws_that_threshold(evidence):
    data = CubeExamples.real(exact.counted(("+", "+", 1)))

    def misses(rng):
        return RandomThreshold(rng)(np.asarray, data)(np.array([0.5]))[0] != 1

    evidence.matches("the drawn threshold lies above 1/2", 1 / 8, misses)
