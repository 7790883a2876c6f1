"""What the cells of one column mean: which are missing, which are the same value, and which are numbers."""

import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacverify.tables.grid import Texts
from pacverify.tables.names import listed, tidy

_MISSING_WORDS = {"na", "n/a", "nan", "null", "none"}
_MISSING_MARKS = {"", "<na>", "-nan", "?", ".", "--", "\\n", "#n/a", "#nv"}
_MISSING_MARKS |= {"#value!", "#ref!", "#div/0!", "#name?", "#num!", "#null!"}
_MISSING = {*_MISSING_WORDS, *_MISSING_MARKS, "-", "–", "−"}
_YES = {"true", "t", "yes", "y", "on", "+", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "si"}
_NO = {"false", "f", "no", "n", "off", "-", "falsch", "nein", "faux", "non", "falso"}
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]{1,3})?")
_GENOTYPE = re.compile(r"([a-z])[/|]?\1")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_NUMEROUS = 1000  # Spellings.

Meaning = Decimal | str


@dataclass(frozen=True)
class Column:
    """A column as ranks into `values`, with -1 for a missing cell."""

    name: str
    values: list[str]
    """How the file spells each value."""
    ranks: NDArray[np.signedinteger]
    numbers: NDArray[np.float64] | None = None
    """The values, if they are all numbers."""
    gaps: tuple[str, ...] = ()
    """How the file spells a missing cell."""


def meaning(text: str) -> Meaning:
    """What makes two cells the same value: 1, +1, 1.0 and 1,0 are one number, and case is ignored."""
    word = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("–", "-")
    return Decimal(word.replace(",", ".")) if len(word) < 100 and _NUMBER.fullmatch(word) else word


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.strip().lower().lstrip("−–")))


def _truth(value: Meaning) -> bool | None:
    return True if value in _YES or value == 1 else False if value in _NO or value in (0, -1) else None


def _missing(meanings: set[Meaning], graded: bool) -> set[Meaning]:
    """Which meanings stand for no value. With `graded`, the column is allowed more than two values."""
    words, others = meanings & _MISSING_WORDS, meanings - _MISSING_WORDS - _MISSING_MARKS
    if others != {"-", "+"}:  # A dash is a value only opposite a plus.
        others -= {"-"}
    textual = all(isinstance(other, str) for other in others)
    if "none" in words and (len(others) == 1 or (graded and textual and None in map(_truth, others))):
        others.add("none")  # none/severe, or none/mild/severe
    elif len(words) == len(others) == 1 and textual:
        others |= words  # NA/EU, but not NA/1
    return meanings - others


def read_column(
    name: str, cells: NDArray[np.unsignedinteger], texts: Texts, graded: bool, notes: list[str], whole: bool = False
) -> Column:
    """`whole` says that the missing cells have been taken out already."""
    indices = cells.astype(np.intp)
    seen = np.flatnonzero(np.bincount(indices))
    if len(set(texts[seen[: 100 * _NUMEROUS]])) > _NUMEROUS:
        column = _numerous(name, texts[seen])
    else:
        column = _named(name, [tidy(text) for text in texts[seen]], graded, whole, notes)
    ranks = np.zeros(seen[-1] + 1, dtype=np.min_scalar_type(-len(column.values) - 2))
    ranks[seen] = column.ranks
    return replace(column, ranks=ranks.take(indices))


def _named(name: str, spellings: list[str], graded: bool, whole: bool, notes: list[str]) -> Column:
    """The column that holds each spelling once."""
    meanings = [meaning(text) for text in spellings]
    missing = set() if whole else _missing(set(meanings), graded)
    present = set(meanings) - missing
    if not whole and (words := [t for t, m in zip(spellings, meanings, strict=True) if m in present & _MISSING_WORDS]):
        notes.append(f"{words[0]!r} was read as a value of column {name!r}; if it means missing, empty those cells")
    if all(_truth(m) is not None for m in present) and not {0, -1} <= present:
        if len(present) > len({_truth(m) for m in present}):
            notes.append(f"column {name!r} mixes {listed(spellings)}; they were read as yes and no")
        meanings = [m if m in missing else Decimal(bool(_truth(m))) for m in meanings]
    elif len(present) == 1 and _GENOTYPE.fullmatch(str(*present)):  # AA, Aa and aa differ only in case.
        meanings = [m if m in missing else text for text, m in zip(spellings, meanings, strict=True)]
    order = sorted(set(meanings) - missing, key=lambda m: (isinstance(m, str), m))
    rank = {m: i for i, m in enumerate(order)}
    spelling = dict(zip(reversed(meanings), reversed(spellings), strict=True))
    numbers = np.array(order, dtype=np.float64) if all(isinstance(m, Decimal) for m in order) else None
    for m in order:
        if isinstance(m, str) and (bare := m.strip(".,;:*'")) != m and bare in rank:
            notes.append(f"{spelling[m]!r} and {spelling[bare]!r} were read as different values of column {name!r}")
    ranks = np.array([rank.get(m, -1) for m in meanings])
    return Column(name, [spelling[m] for m in order], ranks, numbers, tuple(sorted(spelling[m] for m in missing)))


def _numerous(name: str, texts: Texts) -> Column:
    """As `_named`, for identifiers and measurements. It compares floats, and skips the rules for a few values."""
    keys: NDArray[Any] = np.fromiter(map(_float, texts), np.float64, len(texts))
    odd = ~np.isfinite(keys)
    texts[odd] = [tidy(text) for text in texts[odd]]
    missing = odd.copy()
    missing[odd] = [text.casefold() in _MISSING for text in texts[odd]]
    numeric = (missing == odd).all()
    if not numeric:
        keys = np.array([text.casefold() for text in texts], dtype=np.dtypes.StringDType())
    distinct, inverse = np.unique(keys[~missing], return_inverse=True)
    ranks, examples = np.full(len(texts), -1), np.empty(len(distinct), np.intp)
    ranks[~missing], examples[inverse] = inverse, np.flatnonzero(~missing)
    return Column(
        name, texts[examples].tolist(), ranks, distinct if numeric else None, tuple(sorted({*texts[missing]}))
    )


def _float(text: str) -> float:
    try:
        return float(text.replace(",", ".") if text.isascii() else meaning(tidy(text)))
    except ValueError:
        return np.nan


def require_clear_commas(column: Column, order_only: bool) -> None:
    """Whether 1,200 is above 950 depends on what the comma is for. Whether it is above 1,100 does not."""
    if "," not in (joined := "".join(column.values)):
        return
    commas = [value.strip() for value in column.values if "," in value]
    settled = order_only and len(commas) == len(column.values)
    if not settled and ("." in joined or all(map(_GROUPED.fullmatch, commas))):
        raise ValueError(
            f"in column {column.name!r} the comma of {commas[0]!r} may mark decimals or thousands; "
            "save the numbers with a decimal point and without thousands separators"
        )
