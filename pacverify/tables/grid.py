"""Text as named columns of cells. The `csv` module parses; this finds the separator and the header."""

import csv
import io
import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain, count, islice
from statistics import median_low

import numpy as np
from numpy.typing import NDArray

_SEPARATORS = ("\t", ",", ";", "|")
_LAST_RESORTS = (" ", ":")  # Common inside names and values, so tried only when nothing else fits.
_HEADER_WITHIN = 100
_RULE = re.compile(r"\s*(:?[-=+]{2,}:?\s*)?")
_END = "\0"

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


@dataclass(frozen=True)
class Grid:
    names: list[str]
    target: int
    cells: NDArray[np.uint32]
    """One row for each column of the table, holding indices into `texts`."""
    texts: list[str]
    lines: NDArray[np.int64]


def tidy(cell: str) -> str:
    """The cell as it looks: without padding or invisible marks, and on one line."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\u2060]", "", cell)).split())


def listed(items: Sequence[object], most: int = 6) -> str:
    shown = ", ".join(repr(item[:40]) if isinstance(item, str) else str(item) for item in items[:most])
    return shown + (f" and {len(items) - most} more" if len(items) > most else "")


def find_column(names: Sequence[str], wanted: str) -> int:
    found = [j for j, name in enumerate(names) if name == tidy(wanted)]
    found = found or [j for j, name in enumerate(names) if _loosely(name) == _loosely(wanted)]
    if len(found) > 1:
        raise ValueError(f"columns {listed([j + 1 for j in found])} are all named {wanted!r}; rename them")
    if not found:
        close = get_close_matches(wanted, names, 1)
        hint = f"did you mean {close[0]!r}?" if close else f"the columns are {listed(names, 12)}"
        raise ValueError(f"no column is named {wanted!r}; {hint}")
    return found[0]


def _loosely(name: str) -> str:
    return tidy(name).casefold().removeprefix("# ").strip("'")


def read_grid(text: str, target: str, separator: str | None, header: bool, notes: list[str]) -> Grid:
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):  # Excel's own first line.
        separator, text = separator or hint[1], text[hint.end() :]
    separator, start = _locate(text, target if header else None, separator)
    rows = _rows(text, separator)
    above = list(islice(rows, start))
    first = list(islice(rows, 20))
    if header:
        line, names = first[0][0], _fit_header([tidy(name) for name in first[0][1]], first[1:], separator)
        repeated, first = first[0][1], first[1:]
    else:
        line, repeated = first[0][0], []
        names = [str(j + 1) for j in range(_used(first[0][1]))]
    position = find_column(names, target)
    if len(names) > 2 and sum(_filled(cells) >= len(names) for _, cells in above) > 2:
        raise ValueError(f"{target!r} first appears on line {line}, below rows of data; is it a column's name?")
    if above:
        notes.append(f"the table starts on line {line}; skipped above it: {_lines([n for n, _ in above])}")

    vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
    codes, lines, skipped = array("I"), array("q"), []
    width = len(names)
    for line, cells in chain(first, rows):
        if cells == repeated or _is_remark(cells):
            skipped.append(line)
            continue
        if len(cells) != width:
            if _used(cells) > width:
                raise ValueError(f"line {line} has {_used(cells)} cells, but the table has {width} columns")
            cells = cells[:width] + [""] * (width - len(cells))
        codes.extend(map(vocabulary.__getitem__, cells))
        lines.append(line)
    if skipped:
        notes.append(f"skipped as a comment, a rule or a repeated header: {_lines(skipped)}")
    if not lines:
        raise ValueError("the table has a header but no rows")
    by_column = np.frombuffer(codes, dtype=np.uint32).reshape(-1, width).T
    return Grid(names, position, by_column, [tidy(cell) for cell in vocabulary], np.asarray(lines))


def _lines(numbers: Sequence[int]) -> str:
    return f"line{'s' * (len(numbers) > 1)} {listed(numbers)}"


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _used(cells: list[str]) -> int:
    return max((j + 1 for j, cell in enumerate(cells) if cell.strip()), default=0)


def _is_remark(cells: list[str]) -> bool:
    if cells[0].startswith(("#", "```")):
        return _filled(cells) == 1
    return all(map(_RULE.fullmatch, cells))


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that hold anything."""
    source: Iterator[str] = io.StringIO(text, newline=None)
    if separator == " ":
        source = (line.replace("\t", " ").strip() + "\n" for line in source)
    reader = csv.reader(chain(source, [_END]), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells != [_END]:  # An open quotation swallows the rest of the file, end mark and all.
                    raise ValueError(f"a quotation mark on line {line} is never closed")
            elif any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line} cannot be read ({error}); is a quotation mark left open?") from error


def _locate(text: str, target: str | None, separator: str | None) -> tuple[str, int]:
    """The separator, and how many rows precede the table.

    The header is the row that names the target and agrees with the rows below it on the most columns. If
    no row names it, the likeliest header is returned all the same, for the sake of the error message.
    """
    groups = [(separator,)] if separator else [_SEPARATORS, _LAST_RESORTS]
    head = text[: 1 << 22]
    guesses, failures = [], []
    for rank, group in enumerate(groups):
        for candidate in group:
            rows: list[Row] = []
            try:
                rows.extend(islice(_rows(head, candidate), _HEADER_WITHIN + 20))
            except ValueError as error:
                failures.append(error)
            filled = [_filled(cells) for _, cells in rows]
            for at, (_, cells) in enumerate(rows[:_HEADER_WITHIN]):
                width = min(filled[at], median_low(filled[at + 1 : at + 21] or [filled[at]]))
                if filled[at] > 1:
                    named = target is not None and _loosely(target) in map(_loosely, set(cells))
                    # Without a header to go by, a first row with a missing cell must not pass for a title.
                    fit = width if named else min(width, median_low(filled) // 2 + 1)
                    guesses.append(((named and width > 1, -rank, named, fit, -at), candidate, at))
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
