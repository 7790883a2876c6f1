"""Corollary 2: OPT in terms of the Fourier projections."""

from theory.juntas import cite
from theory.juntas.optimum import COROLLARY_1
from theory.results import Erratum, Statement

COROLLARY_2 = Statement(
    id="juntas:corollary-2",
    title="OPT from the Fourier projections",
    citation=cite("Corollary 2"),
    says=(
        "OPT is 1/2 minus 2^(d-1) times the largest L1 norm of f^J, under the uniform distribution, over the "
        "sets J of k features. In each cell, 2^(d-k) f^J is the mass of the label +1 less that of -1."
    ),
    steps=COROLLARY_1.steps,
    as_printed="typo",
    erratum=Erratum(
        printed="OPT is 1/2 minus half the largest L1 norm of f^J.",
        correct="The norm is multiplied by 2^d, as Appendix C does for Lemma 5.",
        witness="d = 3, X uniform and Y = +1. OPT is 0, and the printed formula gives 7/16.",
    ),
)
