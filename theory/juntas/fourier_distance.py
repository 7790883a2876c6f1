"""Lemma 5: the sign of a function near the Fourier projection is nearly optimal."""

from theory.juntas import cite
from theory.juntas.mmse_distance import LEMMA_3
from theory.juntas.notation import U
from theory.results import Erratum, Statement

LEMMA_5 = Statement(
    id="juntas:lemma-5",
    title="Risk against L2 distance from the Fourier projection",
    citation=cite("Lemma 5 and Appendix C"),
    says=(
        "Let f^J be the sum of a_S chi_S over the subsets S of J, and let h be a function of the features in J. "
        "The risk of sign(h) is at most (1 - sum_x |f^J(x)|)/2 + U(t), where t is 2^d times the L2 distance "
        "from h to f^J under the uniform distribution."
    ),
    bounds=(U,),
    steps=LEMMA_3.steps,  # The same two, with 2^d f^J in the place of mu.
    as_printed="typo",
    erratum=Erratum(
        printed="In the body of the paper, both norms are under the uniform distribution, with no factor 2^d.",
        correct="Both norms are multiplied by 2^d, as in the paper's Appendix C.",
        witness="d = 3, X uniform, Y = +1 and h = -0.001. The risk is 1, and the printed bound is 0.652.",
    ),
)
