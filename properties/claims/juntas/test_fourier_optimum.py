"""Corollary 2."""

from fractions import Fraction
from itertools import combinations

from impl import Sample
from impl.juntas.cube import CubeExamples, corners
from impl.juntas.fourier import correlations, projection
from properties import Claim
from properties.claims.juntas import exact
from properties.models.juntas.instances import cell_values, count_tables
from theory.juntas.fourier_optimum import COROLLARY_2

CLAIM = Claim(COROLLARY_2)


def largest_norm(sample, k):
    """Of f^J, in L1 under the uniform distribution."""
    choices = combinations(range(sample.points.shape[1]), k)
    return max(sum(map(abs, exact.fourier_projection(sample, J).values())) / 2**k for J in choices)


def test_opt_from_the_projections(evidence):
    def identity(case):
        sample, k = case
        assert exact.opt(sample, k) == (1 - 2 ** sample.points.shape[1] * largest_norm(sample, k)) / 2

    evidence.for_all("OPT = 1/2 - 2^(d-1) max_J ||f^J||_1", count_tables(), identity, examples=80)
    wide = count_tables(most_features=2).map(lambda case: (exact.widened(case[0], 70), 1))
    evidence.for_all("so it is on 70 features, at k = 1", wide, identity, examples=5)


def test_the_projection_is_each_cells_margin(evidence):
    def identity(case):
        sample, features, _ = case
        d, k = sample.points.shape[1], len(features)
        f = exact.fourier_projection(sample, features)
        running = projection(correlations(CubeExamples.boolean(sample), k), features)
        for z, value in zip(map(tuple, corners(k).tolist()), running, strict=True):
            margin = exact.expectation(sample, lambda x, y, z=z: y * (exact.cell(x, features) == z))
            assert 2 ** (d - k) * f[z] == margin == Fraction(value, sample.size * 2**k)

    evidence.for_all("2^(d-k) f^J is each cell's margin, by definition and as computed", cell_values(), identity)


def test_the_factor_is_missing_as_printed(evidence):
    always_plus = Sample(exact.cube(3), [1] * 8, [1] * 8)
    assert (exact.opt(always_plus, 1), (1 - largest_norm(always_plus, 1)) / 2) == (0, Fraction(7, 16))
    evidence.record("exact", "d = 3, Y = +1: OPT is 0, and the printed formula gives 7/16")
