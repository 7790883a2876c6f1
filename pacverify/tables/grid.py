"""Text as named columns of cells: where the table starts, and which of its rows are data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from statistics import median_low

import numpy as np
from numpy.typing import NDArray

from pacverify.tables.blocks import Block, Columns, Vocabulary, regular_block
from pacverify.tables.names import find_column, listed, loosely, tidy
from pacverify.tables.rows import Reader, Row

_SEPARATORS = "\t,;| :"
_LAST_RESORTS = " :"  # Common inside names and values, so taken only when nothing else fits.
_HEADER_WITHIN = 100
_RULE = re.compile(r"\s*(:?[-=+]{2,}:?\s*)?")
_COMMENT = ("#", "```")
_BLOCK = 1 << 19  # Characters at a time. Only a block with an irregular row is read slowly.

Texts = NDArray[np.object_]


@dataclass(frozen=True)
class Grid:
    """The columns that are not ignored."""

    names: list[str]
    unnamed: list[bool]
    target: int
    cells: list[NDArray[np.unsignedinteger]]
    """One array for each column of the table, holding indices into `texts`."""
    texts: Texts
    lines: NDArray[np.int64]


def read_grid(
    text: str, target: str, separator: str | None, header: bool, ignore: Sequence[str], notes: list[str]
) -> Grid:
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text, re.IGNORECASE):  # Excel's own first line.
        separator, text = separator or hint[1], text[hint.end() :]
    separator, start = _locate(text[: 1 << 22], target if header else None, separator)
    reader = Reader(text, separator)
    above = list(islice(reader.rows(), start))
    line, heading = next((reader if header else replace(reader)).rows())
    if header:
        names = _fit_header([tidy(name) for name in heading], list(islice(replace(reader).rows(), 19)), separator)
    else:
        names, heading = [str(j + 1) for j in range(_used(heading))], []
    position = find_column(names, target)
    if len(names) > 2 and sum(_filled(cells) >= len(names) for _, cells in above) > 2:
        raise ValueError(f"{target!r} first appears on line {line}, below rows of data; is it a column's name?")
    if above:
        notes.append(f"the table starts on line {line}; skipped above it: {_lines([n for n, _ in above])}")

    unnamed = [not name for name in names]
    names = _distinct(names, notes)
    wanted = np.ones(len(names), dtype=np.bool_)
    wanted[[find_column(names, name) for name in ignore]] = False
    if not wanted[position]:
        raise ValueError(f"the target {names[position]!r} cannot be ignored")
    if ignore:
        notes.append(f"ignored: {listed([names[j] for j in np.flatnonzero(~wanted)])}")

    cells, texts, lines = _read_cells(reader, heading, wanted, position, notes)
    target_at = int(wanted[:position].sum())
    return Grid(list(compress(names, wanted)), list(compress(unnamed, wanted)), target_at, cells, texts, lines)


def _read_cells(
    reader: Reader, heading: list[str], wanted: NDArray[np.bool_], target: int, notes: list[str]
) -> tuple[list[NDArray[np.unsignedinteger]], Texts, NDArray[np.int64]]:
    vocabulary = Vocabulary()
    skipped: list[int] = []
    lines, columns = [], Columns()
    while reader.at < len(reader.text):
        stop = reader.end_of_line(reader.at + _BLOCK)
        block = regular_block(reader.text[reader.at : stop], reader.separator, len(wanted))
        codes = block.numbered(wanted, vocabulary) if block else np.empty(0, dtype=np.uint32)
        if block and _only_data(block, heading, target, codes[:, target]):
            numbers = reader.line + block.lines
            reader.at, reader.line = stop, reader.line + block.line_count
        else:
            rows = list(_data(reader.rows(stop), heading, len(wanted), skipped))
            numbers = np.array([line for line, _ in rows], dtype=np.int64)
            codes = vocabulary.of_texts([cell for _, cells in rows for cell in cells]).reshape(-1, len(wanted))
        lines.append(numbers)
        columns.extend(codes.T[wanted])
    if skipped:
        notes.append(f"skipped as a comment, a rule or a repeated header: {_lines(skipped)}")
    if not any(map(len, lines)):
        raise ValueError("the table has a header but no rows")
    return columns.joined(), np.fromiter(vocabulary.texts, object), np.concatenate(lines)


def _distinct(names: list[str], notes: list[str]) -> list[str]:
    uses = Counter(names)
    if repeated := [name for name in uses if name and uses[name] > 1]:
        notes.append(f"repeated names were given their column numbers: {listed(repeated)}")
    return [
        f"column {j}" if not name else f"{name} (column {j})" if uses[name] > 1 else name
        for j, name in enumerate(names, 1)
    ]


def _data(rows: Iterator[Row], heading: list[str], width: int, skipped: list[int]) -> Iterator[Row]:
    for line, cells in rows:
        if cells == heading or _is_remark(cells):
            skipped.append(line)
        elif len(cells) > width and _used(cells) > width:
            raise ValueError(f"line {line} has {_used(cells)} cells, but the table has {width} columns")
        else:
            yield line, cells[:width] + [""] * (width - len(cells))


def _only_data(block: Block, heading: list[str], target: int, labels: NDArray[np.uint32]) -> bool:
    """Whether `_data` would skip none of these rows. Only those with an unlikely label need a look."""
    distinct, examples = np.unique(labels, return_index=True)
    unlikely = [
        _is_remark([text]) or [text] == heading[target : target + 1] for text in block.texts((examples, target))
    ]
    rows = map(block.texts, np.flatnonzero(np.isin(labels, distinct[unlikely])))
    return not any(row == heading or _is_remark(row) for row in rows)


def _lines(numbers: Sequence[int]) -> str:
    return f"line{'s' * (len(numbers) > 1)} {listed(numbers)}"


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _used(cells: list[str]) -> int:
    return max((j + 1 for j, cell in enumerate(cells) if cell.strip()), default=0)


def _is_remark(cells: list[str]) -> bool:
    if cells[0].startswith(_COMMENT):
        return _filled(cells) == 1
    return all(map(_RULE.fullmatch, cells))


def _locate(head: str, target: str | None, separator: str | None) -> tuple[str, int]:
    """The separator, and how many rows precede the table.

    The header is the row that names the target and agrees with the rows below it on the most columns. If
    no row names it, the likeliest header is returned all the same, for the sake of the error message.
    `csv.Sniffer` cannot be told the target, and trailing separators, footers and decimal commas mislead it.
    """
    guesses, failures = [], []
    for candidate in separator or filter(head.__contains__, _SEPARATORS):
        rows: list[Row] = []
        try:
            rows.extend(islice(Reader(head, candidate).rows(), _HEADER_WITHIN + 20))
        except ValueError as error:
            failures.append(error)
        filled = [_filled(cells) for _, cells in rows]
        for at, (_, cells) in enumerate(rows[:_HEADER_WITHIN]):
            width = min(filled[at], median_low(filled[at + 1 : at + 21] or [filled[at]]))
            if filled[at] > 1:
                named = target is not None and loosely(target) in map(loosely, set(cells))
                # Without a header to go by, a first row with a missing cell must not pass for a title.
                fit = width if named else min(width, median_low(filled) // 2 + 1)
                guesses.append(((named and width > 1, candidate not in _LAST_RESORTS, named, fit, -at), candidate, at))
    if not guesses:
        if failures:
            raise failures[0]
        raise ValueError("found no table of two or more columns; if there is one, give --separator")
    return max(guesses, key=lambda guess: guess[0])[1:]


def _fit_header(names: list[str], rows: list[Row], separator: str) -> list[str]:
    """Line the names up with the cells, where a well-known writer leaves them one apart."""
    if separator == " " and names[0] == "#" and all(len(cells) == len(names) - 1 for _, cells in rows):
        return names[1:]  # numpy.savetxt
    if rows and all(_used(cells) == len(names) + 1 for _, cells in rows):
        labels = Counter(cells[0] for _, cells in rows)
        if len(labels) == len(rows) > 2:
            return ["", *names]  # R's write.table, whose row names have no heading
    return names
