"""Lemma 4: the risk under any distribution, from a predictor's uniform Fourier coefficients."""

from theory.juntas import cite
from theory.results import Statement

LEMMA_4 = Statement(
    id="juntas:lemma-4",
    title="Risk in terms of Fourier coefficients",
    citation=cite("Lemma 4, page 7, and Fact 1, page 5"),
    says=(
        "Let g_S be the Fourier coefficients of a predictor g under the uniform distribution, and "
        "a_S = 2^-d E[Y chi_S(X)] under any distribution. The risk of g is 1/2 - 2^(d-1) sum_S a_S g_S."
    ),
    argued=(
        "the identity is computed on generated distributions; for all of them it follows by expanding g in equation 3",
    ),
    as_printed="stands",
)
