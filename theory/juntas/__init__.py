"""Statements of Heidari and Szpankowski, "Agnostic PAC Learning of k-juntas Using L2-Polynomial Regression".

Features and labels are -1 or +1, the sign of 0 is +1, L is the 0-1 risk, and OPT its least value over
k-juntas. Here d is the number of features, and m the number of examples (the paper's n).
"""

from theory.catalogue import Paper

PAPER = Paper(
    name="juntas",
    authors="Heidari and Szpankowski",
    title="Agnostic PAC Learning of k-juntas Using L2-Polynomial Regression",
    year=2023,
    versions=(
        "Quotations and page numbers are those of "
        "[AISTATS 2023](https://proceedings.mlr.press/v206/heidari23b.html) (PMLR 206), whose PDF has pages 1 to 17. "
        "No other version was compared with it."
    ),
)
# The module that holds each result, in the order in which they are listed.
INDEX = {
    "corollary-1": "optimum",
    "corollary-2": "fourier_optimum",
    "lemma-1": "coefficients",
    "lemma-2": "mmse_loss",
    "lemma-3": "mmse_distance",
    "lemma-4": "fourier_loss",
    "lemma-5": "fourier_distance",
    "lemma-6": "rounding",
    "table-1": "comparison",
    "theorem-1": "subset_regression",
    "theorem-2": "fourier",
    "theorem-3": "mmse",
    "theorem-4": "regression",
    "vc-dimension": "vc_dimension",
}


def cite(label: str) -> str:
    return f"{PAPER.authors}, {PAPER.title} (PMLR 206), {label}"
