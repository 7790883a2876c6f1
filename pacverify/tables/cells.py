"""A column's cells, gathered from pyarrow block by block, as texts or as numbers."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from impl.juntas.values import FEW_VALUES
from pacverify.tables.names import MISSING, plain, tidy
from pacverify.tables.numbers import DecimalMarks, is_doubtful, number

_LOW_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], dtype="<u8")


def as_numpy(array: Any, dtype: type[np.generic]) -> NDArray[Any]:
    """pyarrow's own `to_numpy` imports pandas wherever that is installed."""
    return np.frombuffer(array.buffers()[1], dtype)[: len(array)]


@dataclass
class Texts:
    spellings: dict[str, int] = field(default_factory=dict)
    blocks: list[NDArray[np.unsignedinteger]] = field(default_factory=list)
    """The cells, as indices into `spellings`."""

    def extend(self, array: Any) -> None:
        if (codes := self._recognized(array)) is None:
            encoded = pc.dictionary_encode(array)
            known = [self.spellings.setdefault(text, len(self.spellings)) for text in encoded.dictionary.to_pylist()]
            codes = np.array(known, np.min_scalar_type(len(self.spellings))).take(as_numpy(encoded.indices, np.int32))
        self.blocks.append(codes)

    def _recognized(self, array: Any) -> NDArray[np.uint8] | None:
        """A few short texts that were all seen before are compared as machine words, which is faster than hashing."""
        _, bounds, data = array.buffers()
        offsets = np.frombuffer(bounds, np.int32)[: len(array) + 1]
        sizes = offsets[1:] - offsets[:-1]
        if not 0 < len(self.spellings) <= FEW_VALUES or (longest := int(sizes.max())) > 8:
            return None
        words = np.ndarray(len(data) + 1, "<u8", data.to_pybytes() + bytes(8), strides=(1,))
        if sizes.min() == longest > 0:
            cells = words[: offsets[-1] : longest] & _LOW_BYTES[longest]
        else:
            cells = words.view("V8").take(offsets[:-1]).view("<u8") & _LOW_BYTES.take(sizes)
        codes = np.zeros(len(cells), np.uint8)
        for spelling, code in self.spellings.items():
            codes += (cells == int.from_bytes(spelling.encode(), "little")).view(np.uint8) * (code + 1)
        return codes - np.uint8(1) if codes.all() else None


@dataclass
class Numbers:
    """A column whose first rows hold more numbers than can be kept."""

    notation: DecimalMarks
    examples: dict[str, str]
    """Numbers as the file writes them: those of the first rows, and one of each unusual shape."""
    gaps: set[str] = field(default_factory=set)
    """Spellings of a missing cell that were met, which pyarrow then reads by itself."""
    words: dict[int, str] = field(default_factory=dict)
    """The cells that are neither numbers nor missing, by line."""
    blocks: list[NDArray[np.float64]] = field(default_factory=list)
    """The cells, with NaN for all but numbers."""

    def extend(self, array: Any) -> None:
        numbers = as_numpy(array.cast(pa.float64(), safe=False), np.float64)
        if array.null_count:
            numbers = np.where(as_numpy(array.is_null().cast(pa.uint8()), np.bool_), np.nan, numbers)
        self.blocks.append(numbers)

    def rewritten(self, cell: str, line: int) -> str:
        """The cell as pyarrow can read it."""
        if self.notation.mark and re.fullmatch(rf"-?[0-9]+[{self.notation.mark}]?[0-9]*", cell):
            return cell.replace(",", ".")
        if (value := number(text := tidy(cell), self.notation.given)) is not None:
            self.examples[re.sub("[0-9]", "#", text) + str(is_doubtful(text))] = text
            return str(value)
        if plain(text) in MISSING:
            self.gaps.add(cell)
        else:
            self.words[line] = text
        return ""
