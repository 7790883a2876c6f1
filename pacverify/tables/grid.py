"""Text as named columns of cells: where the table starts, and which columns hold measurements."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from statistics import median_low

from impl.juntas.values import MOST_VALUES
from pacverify.tables.body import Body, Lines
from pacverify.tables.cells import Numbers, Texts
from pacverify.tables.names import find_column, listed, loosely, tidy
from pacverify.tables.numbers import DecimalMarks, notation_of, number
from pacverify.tables.rows import Row, filled, read_rows, used

_SEPARATORS = "\t,;| :"
_LAST_RESORTS = " :"  # Common inside names and values, so taken only when nothing else fits.
_HEADER_WITHIN = 100
_SAMPLED_ROWS = 200


@dataclass(frozen=True)
class CellGrid:
    features: dict[str, Texts | Numbers]
    """The columns that are not ignored, by name."""
    unnamed: set[str]
    target: str
    labels: Texts
    lines: Lines
    notation: DecimalMarks


def read_grid(
    blocks: Iterator[bytes],
    target: str,
    notes: list[str],
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool = True,
    ignore: Sequence[str] = (),
) -> CellGrid:
    head = next(blocks, b"")
    while len(head.split(b"\n", _SAMPLED_ROWS)) <= _SAMPLED_ROWS and (block := next(blocks, b"")):
        head += block
    if not head or head.isspace():
        raise ValueError("the file is empty")
    if hint := re.match(rb'"?sep=([^\n]|[\x80-\xff]+)"?[,;\t]*(?=\n)', head, re.IGNORECASE):  # Excel's first line.
        separator, head = separator or hint[1].decode(), head[hint.end() :]
    separator, start = _locate(head, target if header else None, separator)
    rows = _first_rows(head, separator, start + _SAMPLED_ROWS)
    above, (line, heading), below = rows[:start], rows[start], [cells for _, cells in rows[start + header :]]
    if header:
        given = _fit_header([tidy(name) for name in heading], below[:19], separator)
    else:
        given, heading = [str(j + 1) for j in range(used(heading))], []
    position = find_column(given, target)
    if len(given) > 2 and sum(filled(cells) >= len(given) for _, cells in above) > 2:
        raise ValueError(f"{target!r} first appears on line {line}, below rows of data; is it a column's name?")
    if above:
        notes.append(f"the table starts on line {line}; skipped above it: {_lines([n for n, _ in above])}")

    names = _distinct(given, notes)
    ignored = {find_column(names, name) for name in ignore}
    if position in ignored:
        raise ValueError(f"the target {names[position]!r} cannot be ignored")
    if ignored:
        notes.append(f"ignored: {listed([names[j] for j in sorted(ignored)])}")

    sample = [_numbers_among(cells[1:], decimal) for cells in zip_longest(names, *below, fillvalue="")]
    notation, labels = notation_of(sample, separator, decimal), Texts()
    features = {j: _column(sample[j], notation) for j in range(len(names)) if j not in ignored and j != position}
    line += header + sum(cell.count("\n") for cell in heading)
    body = Body(separator, notation.mark, heading, len(names), {position: labels, **features}, position, labels, line)
    lines = body.read(chain(head.split(b"\n", line - 1)[-1:], blocks))
    if body.skipped:
        notes.append(f"skipped as a comment, a rule or a repeated header: {_lines(body.skipped)}")
    unnamed = {name for name, written in zip(names, given, strict=True) if not written}
    return CellGrid(
        {names[j]: cells for j, cells in features.items()}, unnamed, names[position], labels, lines, notation
    )


def _numbers_among(cells: Iterable[str], decimal: str | None) -> list[str]:
    """The different ones, up to one more than a column may keep."""
    texts = dict.fromkeys(map(tidy, dict.fromkeys(cells)))
    return list(islice((text for text in texts if number(text, decimal) is not None), MOST_VALUES + 1))


def _column(numbers: list[str], notation: DecimalMarks) -> Texts | Numbers:
    return Numbers(notation, {text: text for text in numbers}) if len(numbers) > MOST_VALUES else Texts()


def _first_rows(head: bytes, separator: str, count: int) -> list[Row]:
    """Those that hold anything, up to any fault. That is reported when the body is read."""
    rows: list[Row] = []
    with suppress(ValueError):
        rows.extend(islice((row for row in read_rows(io.BytesIO(head), separator) if filled(row[1])), count))
    return rows


def _distinct(names: list[str], notes: list[str]) -> list[str]:
    uses = Counter(names)
    if repeated := [name for name in uses if name and uses[name] > 1]:
        notes.append(f"repeated names were given their column numbers: {listed(repeated)}")
    return [
        f"column {j}" if not name else f"{name} (column {j})" if uses[name] > 1 else name
        for j, name in enumerate(names, 1)
    ]


def _lines(numbers: Sequence[int]) -> str:
    return f"{'lines' if len(numbers) > 1 else 'line'} {listed(numbers)}"


def _locate(head: bytes, target: str | None, separator: str | None) -> tuple[str, int]:
    """The separator, and how many rows precede the table.

    The header is the row that names the target and agrees with the rows below it on the most columns. If
    no row names it, the likeliest header is returned all the same, for the sake of the error message.
    `csv.Sniffer` cannot be told the target, and trailing separators, footers and decimal commas mislead it.
    """
    guesses = []
    for candidate in separator or [mark for mark in _SEPARATORS if mark.encode() in head]:
        rows = _first_rows(head, candidate, _HEADER_WITHIN + 20)
        counts = [filled(cells) for _, cells in rows]
        for at, (_, cells) in enumerate(rows[:_HEADER_WITHIN]):
            width = min(counts[at], median_low(counts[at + 1 : at + 21] or [counts[at]]))
            if counts[at] > 1:
                named = target is not None and loosely(target) in map(loosely, set(cells))
                # Without a header to go by, a first row with a missing cell must not pass for a title.
                fit = width if named else min(width, median_low(counts) // 2 + 1)
                guesses.append(((named and width > 1, candidate not in _LAST_RESORTS, named, fit, -at), candidate, at))
    if not guesses:
        raise ValueError("found no table of two or more columns; give --separator, or close an open quotation mark")
    return max(guesses, key=lambda guess: guess[0])[1:]


def _fit_header(names: list[str], rows: list[list[str]], separator: str) -> list[str]:
    """Line the names up with the cells, where a well-known writer leaves them one apart."""
    if separator == " " and names[0] == "#" and all(len(cells) == len(names) - 1 for cells in rows):
        return names[1:]  # numpy.savetxt
    if all(used(cells) == len(names) + 1 for cells in rows) and len({cells[0] for cells in rows}) == len(rows) > 2:
        return ["", *names]  # R's write.table, whose row names have no heading
    return names
