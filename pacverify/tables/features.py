"""Columns of text as features of a few values. Whatever is dropped or recoded is asked for, and noted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from impl.juntas.values import FEW_VALUES, MOST_VALUES, median_cut
from pacverify.tables import Many, Missing
from pacverify.tables.grid import Grid
from pacverify.tables.names import listed, tidy
from pacverify.tables.values import Column, is_number, meaning, read_column, require_clear_commas


@dataclass(frozen=True)
class Recoding:
    """What the user asked to have done to the columns."""

    missing: Missing = Missing.REFUSE
    many: Many = Many.REFUSE
    cut: Literal["median"] | float | None = None
    positive: str | None = None


@dataclass(frozen=True)
class Table:
    features: list[Column]
    """In file order, with no missing cell."""
    target: Column
    cuts: dict[str, float]
    """Where each column that was cut was cut."""
    dropped_rows: int


def read_table(grid: Grid, asked: Recoding, notes: list[str]) -> Table:
    names = grid.names
    # Rows without a label go first, so that a footer does not make a column look many-valued.
    target = read_column(names[grid.target], grid.cells[grid.target], grid.texts, asked.positive is not None, notes)
    keep = target.ranks >= 0
    if not keep.all() and asked.missing != Missing.DROP_ROWS:
        raise ValueError(f"{_first_gap([target], grid.lines)}. Fill it in, or give --missing drop-rows")
    _require_rows(keep)
    labeled = slice(None) if keep.all() else np.flatnonzero(keep)
    lines = grid.lines[labeled]
    columns = []
    for j, name in enumerate(names):
        if j != grid.target:
            column = read_column(
                name, grid.cells[j][labeled], grid.texts, asked.many in (Many.KEEP, Many.ENCODE), notes
            )
            if not grid.unnamed[j] or column.values:
                columns.append(column)
            else:
                notes.append(f"skipped {name}, which has no name and no values")
    notes.extend(note for column in columns if (note := _stray_words(column, asked.cut is not None, lines)))
    columns = _settle_many(columns, asked, lines, notes)
    columns, complete = _settle_missing(columns, asked.missing, lines, notes)
    keep[keep] = complete
    _require_rows(keep)
    if dropped := grid.lines[~keep].tolist():
        notes.append(f"dropped {len(dropped)} of {len(keep)} rows for missing cells, on lines {listed(dropped)}")
        target = read_column(target.name, grid.cells[grid.target][keep], grid.texts, False, [], whole=True)
        columns = [replace(column, ranks=column.ranks[complete]) for column in columns]

    cuts = {column.name: _threshold(column, asked.cut) for column in columns if _is_to_be_cut(column, asked)}
    if cuts:
        notes.append(f"cut in two: {', '.join(f'{name!r} at {at:.15g}' for name, at in cuts.items())}")
    features = [_gaps_as_a_value(_cut(c, cuts[c.name]) if c.name in cuts else c) for c in columns]
    if asked.many != Many.KEEP:
        features = [bit for column in features for bit in _two_valued(column)]
    return Table(features, _target(target, grid.lines[keep], asked.positive, notes), cuts, len(dropped))


def _too_many(column: Column, lines: NDArray[np.int64]) -> str:
    rarest = int(np.bincount(column.ranks[column.ranks >= 0]).argmin())
    line = lines[(column.ranks == rarest).argmax()]
    return (
        f"column {column.name!r} has {len(column.values)} values ({listed(column.values, 4)}); "
        f"the rarest, {listed([column.values[rarest]])}, is on line {line}"
    )


def _first_gap(columns: Sequence[Column], lines: NDArray[np.int64]) -> str:
    column = min(columns, key=lambda c: int((c.ranks < 0).argmax()))
    others = sum(int((c.ranks < 0).sum()) for c in columns) - 1
    where = f"line {lines[(column.ranks < 0).argmax()]} has no value in column {column.name!r}"
    where += f" ({others} more missing in {listed([c.name for c in columns])})" if others else ""
    words = [gap for gap in column.gaps if gap[:1].isalpha()]
    return where + (f", where {listed(words)} was read as missing" if words else "")


def _target(column: Column, lines: NDArray[np.int64], positive: str | None, notes: list[str]) -> Column:
    if positive is not None:
        matches = [i for i, value in enumerate(column.values) if value == tidy(positive)]
        matches += [i for i, value in enumerate(column.values) if meaning(value) == meaning(tidy(positive))]
        if not matches:
            raise ValueError(f"the target is never {positive!r}; its values are {listed(column.values)}")
        value = column.values[matches[0]]
        return Column(column.name, [f"not {value}", value], _bits(column.ranks == matches[0]))
    if len(column.values) > 2:
        raise ValueError(f"the target {_too_many(column, lines)}. --positive VALUE sets one against the rest")
    if len(column.values) == 1:
        notes.append(f"the target is always {column.values[0]!r}")
    return column


def _require_rows(keep: NDArray[np.bool_]) -> None:
    if not keep.any():
        raise ValueError("every row has a missing cell; try --missing encode or drop-columns, or --ignore")


def _settle_many(columns: list[Column], asked: Recoding, lines: NDArray[np.int64], notes: list[str]) -> list[Column]:
    wide = [column for column in columns if len(column.values) > 2 and not _is_to_be_cut(column, asked)]
    if not wide:
        return columns
    names = [column.name for column in wide]
    if asked.many == Many.REFUSE:
        others = f" Also many-valued: {listed(names[1:])}." if names[1:] else ""
        beyond = [column.name for column in wide if len(column.values) > MOST_VALUES and column.numbers is None]
        raise ValueError(
            f"{_too_many(wide[0], lines)}.{others} Give --many keep (a cell for each value), --many encode "
            f"(a yes/no column for each value), --many drop, {_cut_advice(wide[0])}or --ignore COLUMN"
            + f". Too many values to keep, so give --ignore for: {listed(beyond)}"
            * bool(beyond)
        )
    if asked.many == Many.DROP:
        notes.append(f"dropped for having more than two values: {listed(names, len(names))}")
        return [column for column in columns if len(column.values) <= 2 or _is_to_be_cut(column, asked)]
    for column in wide:
        gap = bool(column.gaps) and (asked.many, asked.missing) == (Many.KEEP, Missing.ENCODE)
        if (count := len(column.values) + gap) > MOST_VALUES:
            raise ValueError(
                f"column {column.name!r} has {count} values, and at most {MOST_VALUES} are kept or "
                f"encoded; group them, or give {_cut_advice(column)}--ignore COLUMN"
            )
    if asked.many == Many.ENCODE:
        notes.append(f"encoded as a yes/no column for each value: {listed(names)}")
    return columns


def _stray_words(column: Column, cutting: bool, lines: NDArray[np.int64]) -> str | None:
    """A note on a column of numbers that a word, such as 'ND' or '<5', has turned into a column of text."""
    if column.numbers is not None or len(column.values) <= 2:
        return None
    words = [rank for rank, value in enumerate(column.values) if not is_number(value)]
    if not 0 < len(words) < len(column.values) / (1 if cutting else 2):
        return None
    return (
        f"column {column.name!r} holds numbers but also {listed([column.values[rank] for rank in words], 3)}, "
        f"first on line {lines[np.isin(column.ranks, words).argmax()]}, so it was read as text"
        f"{' and not cut' * cutting}; to have it read as numbers, put a number or nothing in those cells"
    )


def _cut_advice(column: Column) -> str:
    return "" if column.numbers is None else "--cut median, "


def _settle_missing(
    columns: list[Column], missing: Missing, lines: NDArray[np.int64], notes: list[str]
) -> tuple[list[Column], NDArray[np.bool_]]:
    """The columns that remain, and which rows do."""
    complete = np.ones(len(lines), dtype=np.bool_)
    gappy = [column for column in columns if column.gaps]
    names = [column.name for column in gappy]
    if not gappy:
        return columns, complete
    if missing == Missing.REFUSE:
        raise ValueError(
            f"{_first_gap(gappy, lines)}. "
            "Give --missing encode (missing becomes a value of its own), drop-rows, or drop-columns"
        )
    if missing == Missing.DROP_COLUMNS:
        notes.append(f"dropped for missing cells: {listed(names, len(names))}")
        return [column for column in columns if not column.gaps], complete
    if missing == Missing.ENCODE:
        notes.append(f"a missing cell counts as a value of its own in {listed(names)}")
        return columns, complete
    for column in gappy:
        complete &= column.ranks >= 0
    return columns, complete


def _is_to_be_cut(column: Column, asked: Recoding) -> bool:
    most = FEW_VALUES if asked.many in (Many.KEEP, Many.ENCODE) else 2
    return asked.cut is not None and column.numbers is not None and len(column.values) > most


def _threshold(column: Column, cut: Literal["median"] | float | None) -> float:
    assert column.numbers is not None
    require_clear_commas(column, order_only=cut == "median")
    if isinstance(cut, float):
        return cut
    numbers = column.numbers[column.ranks[column.ranks >= 0]]
    if not len(numbers) or not np.isfinite(median := median_cut(numbers)):
        raise ValueError(f"column {column.name!r} has no finite median; give --cut NUMBER, or --ignore it")
    return median


def _cut(column: Column, threshold: float) -> Column:
    assert column.numbers is not None
    ranks = np.where(column.ranks < 0, np.int8(-1), _bits(column.numbers > threshold)[column.ranks])
    return Column(column.name, [f"<= {threshold:.15g}", f"> {threshold:.15g}"], ranks)


def _gaps_as_a_value(column: Column) -> Column:
    if column.ranks.min() >= 0:
        return column
    return Column(column.name, ["(missing)", *column.values], column.ranks + 1)


def _two_valued(column: Column) -> list[Column]:
    if len(column.values) <= 2:
        return [column]
    return [Column(f"{column.name}={v}", ["no", "yes"], _bits(column.ranks == i)) for i, v in enumerate(column.values)]


def _bits(marked: NDArray[np.bool_]) -> NDArray[np.int8]:
    return marked.view(np.int8)
