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


def cite(label: str, published: str = "") -> str:
    """`label` is the result's name in the full-length version, and `published` its name and page in PMLR 178."""
    also = f" (COLT 2022: {published})" if published else ""
    return f"{PAPER.authors}, {PAPER.title}, {label}{also}"
