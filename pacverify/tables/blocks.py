"""Many regular rows at once, with no Python object for a cell that has been seen. `rows` reads all others."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

_WIDE = 32  # Bytes. A longer cell is looked up by itself.
_SLOT_BITS = 18
_MANY_TEXTS = 1 << 16
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LOW_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], dtype="<u8")
_NEWLINE, _QUOTE = b'\n"'

Offsets = NDArray[np.int64]


class Vocabulary:
    """Gives each cell the index of its text in `texts`, where a text may stand twice. The empty text is 0."""

    def __init__(self) -> None:
        self.texts = [""]
        self._numbers = defaultdict(int, {"": 0})
        # For each width in words, a hash table of the cells last seen and their numbers.
        self._seen = {
            width: (np.zeros((1 << _SLOT_BITS, width), "<u8"), np.zeros(1 << _SLOT_BITS, np.uint32))
            for width in (1, _WIDE // 8)
        }

    def of_texts(self, texts: list[str]) -> NDArray[np.uint32]:
        first, known = len(self.texts), len(self._numbers)
        if known > _MANY_TEXTS and sum(text not in self._numbers for text in set(texts[:100])) > 80:
            self.texts += texts  # Measurements or identifiers seldom recur, so they are not worth remembering.
            return np.arange(first, len(self.texts), dtype=np.uint32)
        self._numbers.default_factory = count(first).__next__
        codes = np.fromiter(map(self._numbers.__getitem__, texts), np.uint32, len(texts))
        self.texts += list(islice(reversed(self._numbers), len(self._numbers) - known))[::-1]
        return codes

    def of_bytes(self, data: bytes, starts: Offsets, sizes: Offsets) -> NDArray[np.uint32]:
        """Most cells fit one machine word, so the others are taken apart from them."""
        words = np.ndarray(len(data) - 7, "V8", data, strides=(1,))
        long = np.flatnonzero(sizes > 8)
        heads = words.take(starts).view("<u8") & _LOW_BYTES.take(sizes, mode="clip")
        heads[long] = 0
        codes = self._of_words(heads[:, None])
        wide, wider = long[sizes[long] <= _WIDE], long[sizes[long] > _WIDE]
        steps = np.arange(0, _WIDE, 8)
        masks = _LOW_BYTES.take(sizes[wide, None] - steps, mode="clip")
        codes[wide] = self._of_words(words[starts[wide, None] + steps].view("<u8") & masks)
        codes[wider] = self.of_texts(_decoded(_sliced(data, starts[wider], sizes[wider])))
        return codes

    def _of_words(self, cells: NDArray[np.uint64]) -> NDArray[np.uint32]:
        width = cells.shape[1]
        occupants, numbers = self._seen[width]
        hashes = cells[:, 0] * _MIXER
        for word in cells.T[1:]:
            hashes = (hashes ^ word) * _MIXER
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        codes = numbers[slots]
        new = np.flatnonzero(occupants.take(slots, axis=0) != cells) // width
        new = new[np.diff(new, prepend=-1) > 0]
        codes[new] = self.of_texts(_decoded(cells[new].view(f"S{8 * width}")[:, 0].tolist()))
        occupants[slots[new]], numbers[slots[new]] = cells[new], codes[new]
        return codes


class Columns:
    """Gathers numbered cells, in a byte each but for the columns that need more."""

    def __init__(self) -> None:
        self._rows = 0
        self._bytes: list[NDArray[np.uint8]] = []
        self._large: list[tuple[Offsets, slice, NDArray[np.uint32]]] = []

    def extend(self, codes: NDArray[np.uint32]) -> None:
        """`codes` has a row for each column."""
        large, start = np.flatnonzero(codes.max(axis=1, initial=0) > 255), self._rows
        self._rows += codes.shape[1]
        self._bytes.append(codes.astype(np.uint8, order="C"))
        self._large.append((large, slice(start, self._rows), codes[large]))

    def joined(self) -> list[NDArray[np.unsignedinteger]]:
        small = np.concatenate(self._bytes, axis=1)
        which = np.unique(np.concatenate([columns for columns, _, _ in self._large]))
        large = small[which].astype(np.uint32)
        for columns, rows, codes in self._large:
            large[which.searchsorted(columns), rows] = codes
        widened = dict(zip(which.tolist(), large, strict=True))
        return [widened.get(j, column) for j, column in enumerate(small)]


@dataclass(frozen=True)
class Block:
    """Where each cell lies in `data`, by row and column."""

    data: bytes
    starts: Offsets
    sizes: Offsets
    lines: Offsets
    """For each row, how many lines of the block precede it."""
    line_count: int

    def texts(self, at: Any) -> list[str]:
        """The cells at this index into the rows and columns."""
        return _decoded(_sliced(self.data, self.starts[at], self.sizes[at]))

    def numbered(self, wanted: NDArray[np.bool_], vocabulary: Vocabulary) -> NDArray[np.uint32]:
        """The first columns, one for each of `wanted`. Those that are not wanted come out empty."""
        starts, sizes = self.starts[:, : len(wanted)], self.sizes[:, : len(wanted)]
        sizes = sizes if wanted.all() else sizes * wanted
        return vocabulary.of_bytes(self.data, starts.ravel(), sizes.ravel()).reshape(sizes.shape)


def regular_block(text: str, separator: str, width: int) -> Block | None:
    """None unless each line is empty or a row of `width` cells, and each quotation starts a cell and ends in its line.

    More cells may follow if they are empty and every row has as many.
    """
    if not separator.isascii():
        return None
    if separator == " ":
        text = "\n".join(map(str.strip, text.replace("\t", " ").split("\n")))
        while "  " in text:
            text = text.replace("  ", " ")
    data = text.removesuffix("\n").encode() + b"\n" + bytes(_WIDE)
    raw = np.frombuffer(data, np.uint8)
    newline = raw == _NEWLINE
    border = newline | (raw == ord(separator))
    if '"' in text:
        quote = raw == _QUOTE
        inside = np.logical_xor.accumulate(quote)
        # A quotation opens at the start of a cell, or again straight after it closed: "" stands for one mark.
        astray = (quote & inside)[1:] & ~(border | quote)[:-1]
        if (inside & newline).any() or astray.any():
            return None
        border &= ~inside
    ends = np.flatnonzero(border)
    starts: Offsets = np.zeros_like(ends)
    np.add(ends[:-1], 1, out=starts[1:])
    line_ends = np.searchsorted(ends, np.flatnonzero(newline))
    widths = np.diff(line_ends, prepend=-1)
    blank = (widths == 1) & (starts[line_ends] == ends[line_ends])
    if len(set(widths[~blank].tolist())) != 1:
        return None
    if blank.any():
        starts, ends = np.delete(starts, line_ends[blank]), np.delete(ends, line_ends[blank])
    lines = np.flatnonzero(~blank)
    starts, sizes = starts.reshape(len(lines), -1), (ends - starts).reshape(len(lines), -1)
    if sizes.shape[1] < width or sizes[:, width:].any():
        return None
    return Block(data, starts, sizes, lines, len(blank))


def _sliced(data: bytes, starts: Offsets, sizes: Offsets) -> list[bytes]:
    return [data[start : start + size] for start, size in zip(starts.tolist(), sizes.tolist(), strict=True)]


def _decoded(cells: list[bytes]) -> list[str]:
    """As the `csv` module gives them."""
    joined = b"\n".join(cells).decode()
    if " " in joined or '"' in joined:
        joined = re.sub(r'(?m)^ +|^"((?:[^"]|"")*)"', lambda found: (found[1] or "").replace('""', '"'), joined)
    return joined.split("\n") if cells else []
