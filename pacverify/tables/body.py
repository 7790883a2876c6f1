"""The rows below the header, parsed by pyarrow a block at a time."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from pacverify.tables.cells import Numbers, Texts
from pacverify.tables.rows import filled, read_rows, used

# pyarrow's own allocator reserves 1 GiB of address space.
pa.set_memory_pool(pa.system_memory_pool())

_NO_MARK = "\n"  # No cell of a regular row holds it.
_RULE = re.compile(r"\s*(:?[-=+]{2,}:?\s*)?")
_COLUMNS_PER_BLOCK = 800  # Each column of a block has a fixed cost, so a wide table joins several blocks.

Lines = NDArray[np.int64]


@dataclass
class Body:
    separator: str
    mark: str | None
    heading: list[str]
    width: int
    columns: dict[int, Texts | Numbers]
    target: int
    labels: Texts
    """The target's own entry in `columns`."""
    line: int
    skipped: list[int] = field(default_factory=list)

    @cached_property
    def _measured(self) -> dict[int, Numbers]:
        return {j: cells for j, cells in self.columns.items() if isinstance(cells, Numbers)}

    def read(self, blocks: Iterator[bytes]) -> Lines:
        """Fills `columns`, and returns the line of each row."""
        # Once glibc has freed so large a buffer, it reuses each block's memory and stops asking the system for it anew.
        bytes(30 << 20)
        lines = []
        for data in filter(None, blocks):
            data = b"".join([data, *islice(blocks, min(self.width // _COLUMNS_PER_BLOCK, 16))])
            arrays, starts = self._regular(data) or self._irregular(data, blocks)
            if len(starts):
                lines.append(starts)
                for j, cells in self.columns.items():
                    cells.extend(arrays[j][: len(starts)])
        if not lines:
            raise ValueError("the table has a header but no rows")
        return np.concatenate(lines)

    def _parse(self, data: bytes, separator: str, width: int, mark: str | None) -> dict[int, Any]:
        """Raises `ArrowInvalid` unless each row has `width` cells. With no decimal mark, no number may have one."""
        numeric = pa.float64() if mark or b"x" in data or b"X" in data else pa.int64()  # Quicker, but takes 0x1F.
        types = {str(j): numeric if j in self._measured else pa.string() for j in self.columns}
        types |= {str(j): pa.binary(0) for j in range(self.width, width)}  # Cells past the table must be empty.
        names = [str(j) for j in range(width)]
        nulls = {"", "NA", "NaN", "nan"}.union(*(cells.gaps for cells in self._measured.values()))
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=types,
                include_columns=types,
                null_values=nulls,
                decimal_point=mark or _NO_MARK,
            ),
        )
        return {j: column.chunk(0) for j, column in zip(self.columns, table.columns, strict=False)}

    def _regular(self, data: bytes) -> tuple[dict[int, Any], Lines] | None:
        """None unless each line is a row of data, which pyarrow reads as `read_rows` would."""
        separator, quoted = self.separator.encode(), b'"' in data
        if separator == b" ":
            data = b"\n".join(line.strip(b" ") for line in data.replace(b"\t", b" ").split(b"\n"))
            while b"  " in data:
                data = data.replace(b"  ", b" ")
        elif len(separator) > 1 or (quoted and b' "' in data):
            return None
        first = data[: data.find(b"\n")]
        width = max(self.width, first.count(separator) + 1) if first.endswith(separator) else self.width
        # A quotation left open swallows this empty row, and so shows in the count of rows.
        guard = separator * (width - 1) + b"\n" if quoted else b""
        try:
            arrays = self._parse(data + guard, self.separator, width, self.mark)
        except pa.ArrowInvalid:
            return None
        if (b"n" in data or b"N" in data) and any(pc.any(pc.is_nan(arrays[j])).as_py() for j in self._measured):
            return None  # It takes words such as nan(1) for missing.
        rows = len(arrays[self.target]) - quoted
        if (quoted and rows != data.count(b"\n")) or self._has_row_to_skip(data, arrays[self.target][:rows]):
            return None
        self.line += rows
        return arrays, np.arange(self.line - rows, self.line)

    def _has_row_to_skip(self, data: bytes, labels: Any) -> bool:
        """Only the rows with an unlikely label need a look."""
        probe, name = Texts(dict(self.labels.spellings)), self.heading[self.target : self.target + 1]
        probe.extend(labels)
        texts = [label.lstrip(" ") for label in probe.spellings]
        if not any(unlikely := [self._is_skipped([text]) or [text] == name for text in texts]):
            return False
        suspects = compress(data.split(b"\n"), np.take(unlikely, probe.blocks[0]))
        return any(self._is_skipped(cells) for _, cells in read_rows(suspects, self.separator))

    def _irregular(self, data: bytes, rest: Iterator[bytes]) -> tuple[dict[int, Any], Lines]:
        """Writes the rows of data again, as regular ones. A quotation may run on into the `rest`."""
        waiting = deque(data.splitlines(keepends=True))

        def lines() -> Iterator[bytes]:
            while waiting:
                self.line += 1
                yield waiting.popleft()
                if not waiting:
                    waiting.extend(next(rest, b"").splitlines(keepends=True))

        regular, starts = io.StringIO(), []
        writer = csv.writer(regular)
        for line, cells in read_rows(lines(), self.separator, self.line):
            if self._is_skipped(cells):
                self.skipped += [line] if filled(cells) else []
            elif len(cells) > self.width and used(cells) > self.width:
                raise ValueError(f"line {line} has {used(cells)} cells, but the table has {self.width} columns")
            else:
                cells = cells[: self.width] + [""] * (self.width - len(cells))
                for j, column in self._measured.items():
                    cells[j] = column.rewritten(cells[j], line)
                writer.writerow(cells)
                starts.append(line)
            if not waiting:
                break
        arrays = self._parse(regular.getvalue().encode(), ",", self.width, ".") if starts else {}
        return arrays, np.array(starts, np.int64)

    def _is_skipped(self, cells: list[str]) -> bool:
        if cells and cells[0].startswith(("#", "```")):
            return filled(cells) == 1 or cells == self.heading
        return cells == self.heading or all(map(_RULE.fullmatch, cells))
