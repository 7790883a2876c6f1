"""Corollary 1."""

from fractions import Fraction
from itertools import combinations

from impl.juntas.cube import CubeExamples, cells_of
from impl.juntas.subset_regression import regress
from properties import Claim
from properties.claims.juntas import exact
from properties.models.juntas.instances import count_tables
from theory.juntas.optimum import COROLLARY_1

CLAIM = Claim(COROLLARY_1)


def test_opt_from_the_projections(evidence):
    def identity(case):
        sample, k = case

        def norm(features):
            values, denominator = regress(CubeExamples.boolean(sample), features)
            mean = exact.conditional_mean(sample, features)
            projection = [Fraction(value, denominator) for value in values[cells_of(sample.points, features)]]
            assert projection == [mean[exact.cell(x, features)] for x in sample.points.tolist()]
            return exact.expectation(sample, lambda x, y: abs(mean[exact.cell(x, features)]))

        assert exact.opt(sample, k) == (1 - max(map(norm, combinations(range(sample.points.shape[1]), k)))) / 2

    what = "each least-squares fit is E[Y | X_J], and OPT = 1/2 - max_J E|fit|/2"
    evidence.for_all(what, count_tables(), identity, examples=100)
