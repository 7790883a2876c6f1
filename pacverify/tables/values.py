"""What the cells of one column mean: which are missing, and which are the same value."""

import re
from collections import defaultdict
from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from pacverify.tables.cells import Numbers, Texts
from pacverify.tables.names import MISSING, MISSING_MARKS, MISSING_WORDS, listed, plain, tidy
from pacverify.tables.numbers import is_doubtful, marks_in, number

_YES = {"true", "t", "yes", "y", "on", "+", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "si"}
_NO = {"false", "f", "no", "n", "off", "-", "falsch", "nein", "faux", "non", "falso"}
_CODE = re.compile(r"0[0-9]+|[0-9]+[eE][0-9]+")
_PLAIN = re.compile(r"[-+.0-9eE]*")  # Beyond these, numpy reads more than `number` does, such as 1_000.
_NUMEROUS = 1000  # Spellings.

Meaning = Decimal | str
Rows = slice | NDArray[np.intp]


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
    measure: Callable[[], NDArray[np.float64]] | None = None
    """Gives each row's number, if the column was read as `Numbers`. Its `values` are then only examples."""
    respelled: tuple[str, ...] = ()
    """The other spellings of its values."""


def meaning(text: str, decimal: str | None) -> Meaning:
    """Cells can be one value only if this is the same: 1, +1, 1.0 and 1,0 are one number, and case is dropped."""
    value = number(text, decimal)
    return plain(text) if value is None else value


def read_column(name: str, cells: Texts, keep: Rows, graded: bool, decimal: str | None, notes: list[str]) -> Column:
    """With `graded`, the column is allowed more than two values."""
    texts, indices = list(cells.spellings), np.concatenate(cells.blocks, dtype=np.intp)[keep]
    cells.blocks.clear()  # So that no column is held twice.
    seen = np.arange(len(texts)) if isinstance(keep, slice) else np.flatnonzero(np.bincount(indices))
    spellings = [tidy(texts[at]) for at in seen.tolist()]
    column = _numerous(name, spellings, decimal) or _named(name, spellings, graded, decimal, notes)
    ranks = np.zeros(len(texts), dtype=np.min_scalar_type(-len(column.values) - 2))
    ranks[seen] = column.ranks
    return replace(column, ranks=ranks.take(indices))


def read_measurements(name: str, cells: Numbers, keep: Rows, lines: NDArray[np.int64]) -> Column:
    """`lines` are those of the rows kept. A word among the numbers makes the column text."""

    def measure() -> NDArray[np.float64]:
        return np.concatenate(cells.blocks)[keep]

    values, ranks = list(cells.examples.values()), -np.concatenate([*map(np.isnan, cells.blocks)])[keep].view(np.int8)
    if cells.words and len(at := np.flatnonzero(np.isin(lines, list(cells.words)))):
        ranks[at] = 1
        return Column(name, [values[0], cells.words[lines[at[0]]], *values[1:]], ranks)
    gaps = tuple(sorted({"", *map(tidy, cells.gaps)})) if ranks.any() else ()
    return Column(name, values, ranks, np.zeros(len(values)), gaps, measure)


def _numerous(name: str, spellings: list[str], decimal: str | None) -> Column | None:
    """As `_named`, for identifiers and plain numbers. They are too many to keep, so no two need be joined."""
    if len(spellings) <= _NUMEROUS:
        return None
    present = np.array([plain(text) not in MISSING for text in spellings])
    values, gaps = list(compress(spellings, present)), tuple(compress(spellings, ~present))
    column = Column(name, values, np.where(present, present.cumsum() - 1, -1), None, gaps)
    if any(number(text, decimal) is None for text in values[:_NUMEROUS]):
        return column
    if decimal != "," and _PLAIN.fullmatch("".join(values)):
        with suppress(ValueError):
            return replace(column, numbers=np.array(values, np.float64))
    return None


def _named(name: str, spellings: list[str], graded: bool, decimal: str | None, notes: list[str]) -> Column:
    """The column that holds each spelling once."""
    meanings = {text: meaning(text, decimal) for text in spellings}
    missing = _missing(set(meanings.values()), graded)
    present = {text: meant for text, meant in meanings.items() if meant not in missing}
    if words := [text for text, meant in present.items() if meant in MISSING_WORDS]:
        notes.append(f"{words[0]!r} was read as a value of column {name!r}; if it means missing, empty those cells")
    yes_or_no = _is_yes_or_no(set(present.values()))
    alike: dict[Meaning, list[str]] = defaultdict(list)
    for text, meant in present.items():
        alike[Decimal(bool(_truth(meant))) if yes_or_no else meant].append(text)

    values: list[tuple[Meaning, list[str]]] = []
    merged, apart = [], []
    thousands = not decimal and not marks_in([text for text in present if not is_doubtful(text)])
    for meant in sorted(alike, key=lambda meant: (isinstance(meant, str), meant)):
        texts = alike[meant]
        if len(texts) == 1 or yes_or_no or _are_one(texts, meant, alike.keys(), graded, thousands):
            values.append((meant, texts))
            merged += [" = ".join(map(repr, texts))] if texts[1:] else []
        else:
            values += [(meant, [text]) for text in sorted(texts)]
            apart += sorted(texts)
        if isinstance(meant, str) and (bare := meant.strip(".,;:*'")) != meant and bare in alike:
            apart += [texts[0], alike[bare][0]]
    if merged:
        notes.append(f"read as one value in column {name!r}: {', '.join(merged[:6])}{', ...' if merged[6:] else ''}")
    if apart:
        notes.append(f"{listed(apart)} were read as different values of column {name!r}")

    rank = {text: at for at, (_, texts) in enumerate(values) for text in texts}
    numeric = all(isinstance(meant, Decimal) for meant in alike)
    return Column(
        name,
        [texts[0] for _, texts in values],
        np.array([rank.get(text, -1) for text in spellings]),
        np.array([meant for meant, _ in values], np.float64) if numeric else None,
        tuple(sorted(meanings.keys() - present.keys())),
        respelled=tuple(text for _, texts in values for text in texts[1:]),
    )


def _are_one(texts: list[str], meant: Meaning, column: Set[Meaning], graded: bool, thousands: bool) -> bool:
    """Whether spellings of one meaning are one value. In codes, such as A and a or 01 and 001, they are not."""
    if column == {"m", "f"} or (len(column) == 2 and not graded):
        return True
    if isinstance(meant, Decimal):
        return not any(_CODE.fullmatch(text) or (thousands and is_doubtful(text)) for text in texts)
    return len(column) > 1 and sum(map(str.isalpha, meant)) > 2


def _truth(value: Meaning) -> bool | None:
    return True if value in _YES or value == 1 else False if value in _NO or value in (0, -1) else None


def _is_yes_or_no(meanings: set[Meaning]) -> bool:
    """Numbers alone are numbers. Two signs on one side, as in F, N and Y, or in -, 0 and +, are codes."""
    if {_truth(meant) for meant in meanings} != {False, True} or {0, -1} <= meanings or {0, "-", "+"} == meanings:
        return False
    letters = [_truth(meant) for meant in meanings if isinstance(meant, str) and len(meant) == 1]
    return any(isinstance(meant, str) for meant in meanings) and (
        len(set(letters)) == len(letters) or len(letters) < len(meanings)
    )


def _missing(meanings: set[Meaning], graded: bool) -> set[Meaning]:
    """Which meanings stand for no value."""
    words, others = meanings & MISSING_WORDS, meanings - MISSING_WORDS - MISSING_MARKS
    if "+" not in others:  # A dash is a value only opposite a plus.
        others -= {"-"}
    elif "++" in others:
        others |= meanings & {"--"}
    textual = all(isinstance(other, str) for other in others)
    if "none" in words and (len(others) == 1 or (graded and textual and None in map(_truth, others))):
        others.add("none")  # none/severe, or none/mild/severe
    elif len(words) == len(others) == 1 and textual:
        others |= words  # NA/EU, but not NA/1
    return meanings - others
