"""Statements of Hopkins, Kane, Lovett and Mahajan, "Realizable Learning is All You Need"."""

from theory.catalogue import Paper

PAPER = Paper(
    name="realizable",
    authors="Hopkins, Kane, Lovett and Mahajan",
    title="Realizable Learning is All You Need",
    year=2022,
    versions=(
        "Two versions were read. Quotations and page numbers are those of "
        "[COLT 2022](https://proceedings.mlr.press/v178/hopkins22a.html) (PMLR 178), whose PDF has pages 1 to 55. "
        "The ids, and result numbers with a dot, are those of a longer version, which prints the quoted formulas "
        "alike. The copy of it that was read has no footnotes, version number or date, so a given version on "
        "[arXiv](https://arxiv.org/abs/2111.04746) may differ. Script letters are written plain."
    ),
)
# The module that holds each result, in the order in which they are listed.
INDEX = {
    "2.1": "no_uniform_convergence",
    "2.3": "agnostic",
    "2.4": "non_uniform_cover",
    "5.2": "non_uniform_cover",
    "5.4": "finite_labels",
    "5.6": "paired_labels",
    "6.1": "erased_code",
    "6.6": "discretization",
    "6.8": "paired_labels",
    "6.11": "malicious",
    "6.13": "deleted_samples",
    "6.15": "added_samples",
    "6.19": "private_selection",
    "6.21": "semi_private",
    "6.23": "semi_private",
    "6.25": "private_lower_bounds",
    "6.26": "private_lower_bounds",
    "6.27": "proper_public_samples",
    "6.30": "covariate_shift",
    "6.32": "covariate_shift",
    "7.2": "doubly_bounded",
    "8.5": "robust",
    "9.5": "partial",
    "10.2": "stability",
    "11.2": "statistical_queries",
    "12.3": "fairness",
    "13.4": "cover_separation",
    "13.8": "fractional_cover",
    "13.10": "fractional_cover",
    "13.12": "uniform_cover",
}


def cite(label: str, published: str = "") -> str:
    """`label` is the result's name in the full-length version, and `published` its name and page in PMLR 178."""
    also = f" (COLT 2022: {published})" if published else ""
    return f"{PAPER.authors}, {PAPER.title}, {label}{also}"
