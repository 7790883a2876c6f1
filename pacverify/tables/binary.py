"""Columns of text as columns of bits. Whatever is dropped or recoded is asked for, and noted."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from pacverify.tables import Many, Missing
from pacverify.tables.grid import Grid, find_column, listed, tidy

MAX_ENCODED_VALUES = 64

_MISSING = {"", "na", "n/a", "nan", "<na>", "null", "none", "?", ".", "--", "\\n", "#n/a", "#nv"}
_MISSING |= {"#value!", "#ref!", "#div/0!", "#name?", "#num!", "#null!"}
_YES = {"true", "t", "yes", "y", "on", "+", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "si"}
_NO = {"false", "f", "no", "n", "off", "-", "falsch", "nein", "faux", "non", "falso"}
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]{1,3})?")

Meaning = Decimal | str | None


@dataclass(frozen=True)
class Column:
    name: str
    values: tuple[str, str]
    """How the file spells 0 and 1. A constant column has the same spelling twice."""
    bits: NDArray[np.bool_]


@dataclass(frozen=True)
class _Coded:
    """A column as ranks into `values`, with -1 for a missing cell."""

    name: str
    values: list[str]
    ranks: NDArray[np.int32]


def _meaning(text: str) -> Meaning:
    """What makes two cells the same value: 1, +1, 1.0 and 1,0 are one number, and case is ignored."""
    word = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("–", "-")
    if word in _MISSING:
        return None
    return Decimal(word.replace(",", ".")) if len(word) < 100 and _NUMBER.fullmatch(word) else word


def _truth(meaning: Meaning) -> bool | None:
    return True if meaning in _YES or meaning == 1 else False if meaning in _NO or meaning in (0, -1) else None


def _code(name: str, cells: NDArray[np.uint32], texts: list[str], notes: list[str]) -> _Coded:
    cells = np.ascontiguousarray(cells)
    seen = np.unique(cells)
    spellings = [texts[code] for code in seen]
    meanings = [_meaning(text) for text in spellings]
    present = set(meanings) - {None}
    if "-" in present and present != {"-", "+"}:  # A dash is a value only opposite a plus.
        meanings, present = [None if m == "-" else m for m in meanings], present - {"-"}
    if all(_truth(m) is not None for m in present) and not {0, -1} <= present:
        if len(present) > len({_truth(m) for m in present}):
            notes.append(f"column {name!r} mixes {listed(spellings)}; they were read as yes and no")
        meanings = [m if m is None else Decimal(bool(_truth(m))) for m in meanings]
    order = sorted({m for m in meanings if m is not None}, key=lambda m: (isinstance(m, str), m))
    rank: dict[Meaning, int] = {None: -1} | {m: i for i, m in enumerate(order)}
    spelling = dict(zip(reversed(meanings), reversed(spellings), strict=True))
    ranks = np.array([rank[m] for m in meanings], dtype=np.int32)[np.searchsorted(seen, cells)]
    return _Coded(name, [spelling[m] for m in order], ranks)


def _distinct_names(grid: Grid, notes: list[str]) -> list[str]:
    uses = Counter(grid.names)
    if repeated := [name for name in uses if name and uses[name] > 1]:
        notes.append(f"repeated names were given their column numbers: {listed(repeated)}")
    return [
        f"column {j}" if not name else f"{name} (column {j})" if uses[name] > 1 else name
        for j, name in enumerate(grid.names, 1)
    ]


def _too_many(column: _Coded, lines: NDArray[np.int64]) -> str:
    rarest = int(np.bincount(column.ranks[column.ranks >= 0]).argmin())
    line = lines[(column.ranks == rarest).argmax()]
    return (
        f"column {column.name!r} has {len(column.values)} values ({listed(column.values, 4)}); "
        f"the rarest, {listed([column.values[rarest]])}, is on line {line}"
    )


def _first_gap(columns: Sequence[_Coded], lines: NDArray[np.int64]) -> str:
    column = min(columns, key=lambda c: int((c.ranks < 0).argmax()))
    others = sum(int((c.ranks < 0).sum()) for c in columns) - 1
    where = f"line {lines[(column.ranks < 0).argmax()]} has no value in column {column.name!r}"
    return where + (f" ({others} more missing in {listed([c.name for c in columns])})" if others else "")


def _bits(column: _Coded) -> list[Column]:
    if len(column.values) <= 2:
        return [Column(column.name, (column.values[0], column.values[-1]), column.ranks == 1)]
    return [Column(f"{column.name}={v}", ("no", "yes"), column.ranks == i) for i, v in enumerate(column.values)]


def _target(column: _Coded, lines: NDArray[np.int64], positive: str | None, notes: list[str]) -> Column:
    if positive is not None:
        matches = [i for i, value in enumerate(column.values) if _meaning(value) == _meaning(tidy(positive))]
        if not matches:
            raise ValueError(f"the target is never {positive!r}; its values are {listed(column.values)}")
        value = column.values[matches[0]]
        return Column(column.name, (f"not {value}", value), column.ranks == matches[0])
    if len(column.values) > 2:
        raise ValueError(f"the target {_too_many(column, lines)}. --positive VALUE sets one against the rest")
    if len(column.values) == 1:
        notes.append(f"the target is always {column.values[0]!r}")
    return _bits(column)[0]


def binary_columns(
    grid: Grid, missing: Missing, many: Many, ignore: Sequence[str], positive: str | None, notes: list[str]
) -> tuple[list[Column], Column]:
    """The features in file order, and the target."""
    names = _distinct_names(grid, notes)
    ignored = {find_column(names, name) for name in ignore}
    if grid.target in ignored:
        raise ValueError(f"the target {names[grid.target]!r} cannot be ignored")
    if ignored:
        notes.append(f"ignored: {listed([names[j] for j in sorted(ignored)])}")

    # Rows without a label go first, so that a footer does not make a column look many-valued.
    unlabeled = _code(names[grid.target], grid.cells[grid.target], grid.texts, [])
    keep = unlabeled.ranks >= 0
    if not keep.all() and missing != Missing.DROP_ROWS:
        raise ValueError(f"{_first_gap([unlabeled], grid.lines)}. Fill it in, or give --missing drop-rows")
    _require_rows(keep)
    lines = grid.lines[keep]
    columns = []
    for j, name in enumerate(names):
        if j != grid.target and j not in ignored:
            column = _code(name, grid.cells[j][keep], grid.texts, notes)
            if grid.names[j] or column.values:
                columns.append(column)
            else:
                notes.append(f"skipped {name}, which has no name and no values")
    columns = _settle_many(columns, many, lines, notes)
    columns, complete = _settle_missing(columns, missing, lines, notes)
    keep[keep] = complete
    _require_rows(keep)
    if not keep.all():
        dropped = grid.lines[~keep].tolist()
        notes.append(f"dropped {len(dropped)} of {len(keep)} rows for missing cells, on lines {listed(dropped)}")
    target = _code(names[grid.target], grid.cells[grid.target][keep], grid.texts, notes)
    features = [bit for c in columns for bit in _bits(_Coded(c.name, c.values, c.ranks[complete]))]
    return features, _target(target, grid.lines[keep], positive, notes)


def _require_rows(keep: NDArray[np.bool_]) -> None:
    if not keep.any():
        raise ValueError("every row has a missing cell; try --missing encode or drop-columns, or --ignore")


def _settle_many(columns: list[_Coded], many: Many, lines: NDArray[np.int64], notes: list[str]) -> list[_Coded]:
    wide = [column for column in columns if len(column.values) > 2]
    if not wide:
        return columns
    if many == Many.REFUSE:
        others = f" Also many-valued: {listed([column.name for column in wide[1:]])}." if wide[1:] else ""
        raise ValueError(
            f"{_too_many(wide[0], lines)}.{others} A feature needs two: "
            "give --many encode (a yes/no column for each value), --many drop, or --ignore COLUMN"
        )
    if many == Many.DROP:
        notes.append(f"dropped for having more than two values: {listed([c.name for c in wide], len(wide))}")
        return [column for column in columns if len(column.values) <= 2]
    for column in wide:
        if len(column.values) > MAX_ENCODED_VALUES:
            raise ValueError(
                f"column {column.name!r} has {len(column.values)} values, and at most {MAX_ENCODED_VALUES} "
                "are encoded; group them, or leave it out with --ignore"
            )
    notes.append(f"encoded as a yes/no column for each value: {listed([column.name for column in wide])}")
    return columns


def _settle_missing(
    columns: list[_Coded], missing: Missing, lines: NDArray[np.int64], notes: list[str]
) -> tuple[list[_Coded], NDArray[np.bool_]]:
    """The columns that remain, and which rows do."""
    complete = np.ones(len(lines), dtype=np.bool_)
    gappy = [column for column in columns if (column.ranks < 0).any()]
    names = [column.name for column in gappy]
    if not gappy:
        return columns, complete
    if missing == Missing.REFUSE:
        raise ValueError(
            f"{_first_gap(gappy, lines)}. "
            "Give --missing drop-rows, drop-columns, or encode (missing becomes a value of its own)"
        )
    if missing == Missing.DROP_COLUMNS:
        notes.append(f"dropped for missing cells: {listed(names, len(names))}")
        return [column for column in columns if (column.ranks >= 0).all()], complete
    if missing == Missing.ENCODE:
        notes.append(f"a missing cell counts as a value of its own in {listed(names)}")
        return [
            _Coded(c.name, ["(missing)", *c.values], c.ranks + 1) if (c.ranks < 0).any() else c for c in columns
        ], complete
    for column in gappy:
        complete &= column.ranks >= 0
    return columns, complete
