"""Columns of text as features of a few values. Whatever is dropped or recoded is asked for, and noted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from impl.juntas.values import FEW_VALUES, MOST_VALUES, is_to_be_cut, median_cut
from pacverify.tables import Many, Missing
from pacverify.tables.body import Lines
from pacverify.tables.cells import Numbers
from pacverify.tables.grid import CellGrid
from pacverify.tables.names import listed, tidy
from pacverify.tables.numbers import number
from pacverify.tables.values import Column, Rows, meaning, read_column, read_measurements


@dataclass(frozen=True)
class Recoding:
    """What the user asked to have done to the columns."""

    missing: Missing = Missing.REFUSE
    many: Many = Many.AUTO
    cut: Literal["median"] | float | None = None
    positive: str | None = None


@dataclass(frozen=True)
class FeatureTable:
    features: list[Column]
    """In file order, with no missing cell."""
    target: Column
    cuts: dict[str, float]
    """Where each column that was cut was cut."""
    dropped_rows: int


def read_table(grid: CellGrid, asked: Recoding, notes: list[str]) -> FeatureTable:
    decimal, graded = grid.notation.given, asked.many not in (Many.REFUSE, Many.DROP)
    # Rows without a label go first, so that a footer does not make a column look many-valued.
    target = read_column(grid.target, grid.labels, slice(None), asked.positive is not None, decimal, notes)
    keep = target.ranks >= 0
    if not keep.all() and asked.missing != Missing.DROP_ROWS:
        raise ValueError(f"{_first_gap([target], grid.lines)}. Fill it in, or give --missing drop-rows")
    _require_rows(keep)
    labeled: Rows = slice(None) if keep.all() else np.flatnonzero(keep)
    lines = grid.lines[labeled]
    columns = []
    for name, cells in grid.features.items():
        if isinstance(cells, Numbers):
            column = read_measurements(name, cells, labeled, lines)
        else:
            column = read_column(name, cells, labeled, graded, decimal, notes)
        if column.values or name not in grid.unnamed:
            columns.append(column)
            _note_stray_words(column, asked.cut is not None, decimal, lines, notes)
        else:
            notes.append(f"skipped {name}, which has no name and no values")
    columns = _settle_many(columns, asked, lines, notes)
    columns, complete = _settle_missing(columns, asked.missing, lines, notes)
    keep[keep] = complete
    _require_rows(keep)
    if dropped := grid.lines[~keep].tolist():
        notes.append(f"dropped {len(dropped)} of {len(keep)} rows for missing cells, on lines {listed(dropped)}")
        seen, ranks = np.unique(target.ranks[keep], return_inverse=True)
        target = Column(target.name, [target.values[rank] for rank in seen], ranks)

    cuts, features = {}, []
    for column in columns:
        # Whether a given number falls among a few values also depends on what their marks stand for.
        depends = asked.many == Many.AUTO and asked.cut != "median"
        if _is_to_be_cut(column, replace(asked, many=Many.REFUSE) if depends else asked):
            grid.notation.require_clear(
                column.name, [*column.values, *column.respelled], order_only=asked.cut == "median"
            )
        if _is_to_be_cut(column, asked):
            column, cuts[column.name] = _cut(column, asked.cut, complete)
        column = _gaps_as_a_value(column if complete.all() else replace(column, ranks=column.ranks[complete]))
        features += [column] if asked.many in (Many.AUTO, Many.KEEP) else _two_valued(column)
    if cuts:
        notes.append(f"cut in two: {', '.join(f'{name!r} at {at:.15g}' for name, at in cuts.items())}")
    return FeatureTable(features, _target(target, grid.lines[keep], asked.positive, notes), cuts, len(dropped))


def _too_many(column: Column, lines: Lines) -> str:
    if len(column.values) > MOST_VALUES:
        return f"column {column.name!r} has over {MOST_VALUES} values, such as {listed(column.values[:3])}"
    rarest = int(np.bincount(column.ranks[column.ranks >= 0]).argmin())
    line = lines[(column.ranks == rarest).argmax()]
    return (
        f"column {column.name!r} has {len(column.values)} values ({listed(column.values, 4)}); "
        f"the rarest, {listed([column.values[rarest]])}, is on line {line}"
    )


def _first_gap(columns: Sequence[Column], lines: Lines) -> str:
    column = min(columns, key=lambda c: int((c.ranks < 0).argmax()))
    others = sum(int((c.ranks < 0).sum()) for c in columns) - 1
    where = f"line {lines[(column.ranks < 0).argmax()]} has no value in column {column.name!r}"
    where += f" ({others} more missing in {listed([c.name for c in columns])})" if others else ""
    words = [gap for gap in column.gaps if gap[:1].isalpha()]
    return where + (f", where {listed(words)} was read as missing" if words else "")


def _target(column: Column, lines: Lines, positive: str | None, notes: list[str]) -> Column:
    if positive is not None:
        matches = [i for i, value in enumerate(column.values) if value == tidy(positive)]
        matches += [i for i, value in enumerate(column.values) if meaning(value, None) == meaning(tidy(positive), None)]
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


def _settle_many(columns: list[Column], asked: Recoding, lines: Lines, notes: list[str]) -> list[Column]:
    wide = [column for column in columns if len(column.values) > 2 and not _is_to_be_cut(column, asked)]
    names = [column.name for column in wide]
    if wide and asked.many == Many.DROP:
        notes.append(f"dropped for having more than two values: {listed(names, len(names))}")
        return [column for column in columns if len(column.values) <= 2 or _is_to_be_cut(column, asked)]
    most = {Many.REFUSE: 2, Many.AUTO: FEW_VALUES}.get(asked.many, MOST_VALUES)
    gap_counts = (asked.many, asked.missing) == (Many.KEEP, Missing.ENCODE)
    if over := [column for column in wide if len(column.values) + (gap_counts and bool(column.gaps)) > most]:
        others = f" Also many-valued: {listed([column.name for column in over[1:]])}." if over[1:] else ""
        advice = f"Since at most {MOST_VALUES} are kept, a missing one included, give"
        if most < len(over[0].values) <= MOST_VALUES:
            advice = "Give --many keep (a cell for each value), --many encode (a yes/no column for each value),"
        cut = "" if over[0].numbers is None else " --cut median,"
        raise ValueError(f"{_too_many(over[0], lines)}.{others} {advice}{cut} --many drop or --ignore COLUMN")
    if wide and asked.many != Many.KEEP:
        done = "encoded as a yes/no column" if asked.many == Many.ENCODE else "kept with a cell"
        notes.append(f"{done} for each value: {listed(names)}")
    return columns


def _note_stray_words(column: Column, cutting: bool, decimal: str | None, lines: Lines, notes: list[str]) -> None:
    """A word, such as 'ND' or '<5', turns a column of numbers into a column of text."""
    if column.numbers is None and len(column.values) > 2:
        words = [rank for rank, value in enumerate(column.values) if number(value, decimal) is None]
        if len(words) < len(column.values) / (1 if cutting else 2):
            notes.append(
                f"column {column.name!r} holds numbers but also {listed([column.values[at] for at in words], 3)}, "
                f"first on line {lines[np.isin(column.ranks, words).argmax()]}, so it was read as text and not cut; "
                "put a number or nothing in those cells, or give --decimal if they group thousands"
            )


def _settle_missing(
    columns: list[Column], missing: Missing, lines: Lines, notes: list[str]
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
    if spelled := sorted({gap for column in gappy for gap in column.gaps if gap}):
        notes.append(f"read as missing: {listed(spelled, len(spelled))}")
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
    many = {Many.REFUSE: "cut", Many.DROP: "cut", Many.AUTO: "auto"}.get(asked.many, "keep")
    return asked.cut is not None and column.numbers is not None and is_to_be_cut(column.numbers, asked.cut, many)


def _cut(column: Column, at: Literal["median"] | float | None, complete: NDArray[np.bool_]) -> tuple[Column, float]:
    assert column.numbers is not None
    numbers = column.numbers[column.ranks] if column.measure is None else column.measure()
    missing = column.ranks < 0
    if at is None or isinstance(at, str):
        counted = numbers if (usable := complete & ~missing).all() else numbers[usable]
        at = median_cut(counted) if len(counted) else np.nan
        if not np.isfinite(at):
            raise ValueError(f"column {column.name!r} has no finite median; give --cut NUMBER, or --ignore it")
    ranks = _bits(numbers > at) | -_bits(missing)
    return Column(column.name, [f"<= {at:.15g}", f"> {at:.15g}"], ranks), at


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
