"""Lemma 2, with equation 3."""

import numpy as np

from impl.juntas.cube import CubeExamples
from impl.juntas.mmse import ConditionalMean
from properties import Claim
from properties.claims.juntas import exact
from properties.claims.juntas.exact import cell, expectation
from properties.models.juntas.instances import cell_values
from theory.juntas.mmse_loss import LEMMA_2

CLAIM = Claim(LEMMA_2)


def test_the_risk_of_any_predictor(evidence):
    def identity(case):
        sample, features, values = case
        mean = exact.conditional_mean(sample, features)
        g = dict(zip(mean, map(exact.sign, values), strict=True))
        risk = exact.risk(sample, lambda x: g[cell(x, features)])
        assert risk == (1 - expectation(sample, lambda x, y: mean[cell(x, features)] * g[cell(x, features)])) / 2
        assert risk == expectation(sample, lambda x, y: (y - g[cell(x, features)]) ** 2) / 4

    evidence.for_all("risk = 1/2 - E[mu g]/2 = E[(Y - g)^2]/4", cell_values(), identity, examples=100)


def test_the_sign_of_the_mean_is_optimal(evidence):
    def optimal(case):
        sample, features, _ = case
        estimate = ConditionalMean.of(CubeExamples.real(sample), lambda x: x[:, features])
        mean = exact.conditional_mean(sample, features)
        assert list(estimate(sample.points)) == [mean[cell(x, features)] for x in sample.points.tolist()]
        least = exact.least_risk(sample, features)
        assert least == (1 - expectation(sample, lambda x, y: abs(mean[cell(x, features)]))) / 2
        assert least == exact.risk(sample, lambda x: exact.sign(mean[cell(x, features)]))

    evidence.for_all("the best truth table has risk 1/2 - E|mu|/2, as has sign(mu)", cell_values(), optimal)


def test_the_sign_of_zero_must_be_a_label(evidence):
    tied = exact.counted(("+", "+", 1), ("+", "-", 1))
    mean = exact.conditional_mean(tied, (0,))
    evidence.mutant("sign(0) = 0", caught=exact.risk(tied, lambda x: np.sign(mean[x])) > exact.least_risk(tied, (0,)))
