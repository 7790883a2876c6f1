"""A mutant shows power only if its one mistake is what gets it refuted, so without that mistake each must pass."""

import pytest

import impl
from impl.realizable.discretization import theorem_radius
from properties import (
    CAgnostic,
    DoublyBounded,
    MaliciousNoise,
    MetricFair,
    NonUniformCover,
    Partial,
    Robust,
    SemiPrivate,
    StatisticalQueries,
    check,
)
from properties.mutants import (
    discretization,
    doubly_bounded,
    fairness,
    malicious,
    non_uniform_cover,
    restricted,
    semi_private,
    statistical_queries,
)

BASES = {
    "cover": (non_uniform_cover.Variant(), NonUniformCover()),
    "discretization": (discretization.AtRadius(theorem_radius), CAgnostic()),
    "doubly bounded": (doubly_bounded.Variant(), DoublyBounded()),
    "fairness": (fairness.Variant(), MetricFair()),
    "malicious": (malicious.Variant(), MaliciousNoise()),
    "partial": (restricted.PARTIAL, Partial()),
    "private": (semi_private.Selecting(impl.semi_private, lambda task, sample: 1), SemiPrivate()),
    "queries": (statistical_queries.Variant(), StatisticalQueries()),
    "robust": (restricted.ROBUST, Robust()),
}


@pytest.mark.parametrize("name", BASES)
def test_without_its_mistake_a_mutant_passes(name):
    check(*BASES[name], profile="quick")
