"""Corollary 1: OPT in terms of the projections of the label."""

from sympy import Abs, Eq, Min, symbols

from theory.juntas import cite
from theory.results import Statement, Step

plus, minus = symbols("plus minus", nonnegative=True)

COROLLARY_1 = Statement(
    id="juntas:corollary-1",
    title="OPT from the L2 projections of the label",
    citation=cite("Corollary 1, page 7"),
    says=(
        "The L2 projection of Y on the polynomials in a set J of features is E[Y | X_J], and OPT is 1/2 minus "
        "half the largest L1 norm of such a projection over the sets of k features."
    ),
    steps=(
        Step(
            "a cell's majority vote loses its lighter label: half its mass less half its margin",
            given=(plus + minus <= 1,),
            claim=Eq(Min(plus, minus), (plus + minus) / 2 - Abs(plus - minus) / 2),
        ),
    ),
    argued=(
        "every function of k Boolean features is a polynomial of degree k, so the projection is the conditional mean",
        "the step concerns one cell; summing over the cells and taking the best J gives the identity",
    ),
    as_printed="stands",
)
