"""The inner loops of `sweep` and `grouped`, as whole-array operations."""

from bisect import insort

import numpy as np

from impl.juntas.bits import Words
from impl.juntas.grouped import Span
from impl.juntas.problem import Integers
from impl.juntas.values import Codes

_BLOCK_WORDS = 3 << 14  # Stays in the second-level cache.
_SPAN = 800  # So few words that their popcounts sum in 16 bits.
_ROWS_AT_ONCE = 1024


def correlate(base: Words, left: Words, right: Words, n: int, out: Integers) -> None:
    out[...] = 0
    width = min(len(base), _SPAN)
    columns = min(_BLOCK_WORDS // width, len(right))
    rows = min(_BLOCK_WORDS // (width * columns), len(left))
    block = np.empty(rows * columns * width, dtype=np.uint64)
    for start in range(0, len(base), _SPAN):
        span = slice(start, start + _SPAN)
        shifted = left[:, None, span] ^ base[span]
        for j in range(0, len(right), columns):
            others = np.ascontiguousarray(right[j : j + columns, span])
            for i in range(0, len(left), rows):
                some = shifted[i : i + rows]
                words = block[: len(some) * others.size].reshape(len(some), *others.shape)
                counts = np.bitwise_count(np.bitwise_xor(some, others, out=words))
                out[i : i + rows, j : j + columns] += counts.sum(axis=2, dtype=np.uint16)
    out *= -2
    out += n


def _correlate_each(bases: Words, left: Words, right: Words, n: int, out: Integers) -> None:
    """`correlate` for several bases. Small ones go together, as extra rows, to save calls."""
    if len(bases) == 1 or len(bases) * left.size > _BLOCK_WORDS:
        for base, matrix in zip(bases, out, strict=True):
            correlate(base, left, right, n, matrix)
    else:
        stacked = (bases[:, None] ^ left).reshape(-1, left.shape[1])
        counted = np.empty((len(stacked), len(right)), dtype=np.int64)
        correlate(np.zeros_like(left[0]), stacked, right, n, counted)
        out[...] = counted.reshape(out.shape)


def walsh_hadamard(values: Integers) -> Integers:
    """The unnormalised transform along the first axis, whose length is a power of two."""
    size = len(values)
    result = values
    for level in range(size.bit_length() - 1):
        pairs = result.reshape(size >> (level + 1), 2, -1)
        result = np.empty_like(pairs)
        np.add(pairs[:, 0], pairs[:, 1], out=result[:, 0])
        np.subtract(pairs[:, 0], pairs[:, 1], out=result[:, 1])
    return result.reshape(values.shape)


def _margins(coefficients: Integers) -> Integers:
    """2^(k-1) times the sum of |margin|, for each first and last."""
    cells = walsh_hadamard(coefficients)
    neither, first, last, both = cells[:, :1, :1], cells[:, 1:, :1], cells[:, :1, 1:], cells[:, 1:, 1:]
    # The transform's last stage is skipped, since |u + v| + |u - v| = 2 max(|u|, |v|).
    total = np.maximum(abs(neither + first), abs(last + both))
    total += np.maximum(abs(neither - first), abs(last - both))
    return np.asarray(total.sum(axis=0))


def scan(
    packed: Words, n: int, left: Words, right: Words, low: int, high: int, root: Integers, middles: Integers, top: int
) -> Integers:
    depth = middles.shape[1]
    coefficients = np.empty((1 << depth, *root.shape), dtype=np.int64)
    coefficients[0] = root
    bases = np.empty((1 << depth, packed.shape[1]), dtype=np.uint64)
    bases[0] = packed[-1]
    rows, columns = root.shape
    best = [(n + 1, 0, 0, 0)] * top
    previous = [-1] * depth
    for index, middle in enumerate(middles.tolist()):
        for level, feature in enumerate(middle):
            if previous[: level + 1] == middle[: level + 1]:
                continue
            rows = min(middle[0] - low + 1, len(left))
            columns = min(high - feature - depth + level + 2, len(right))
            new = slice(1 << level, 2 << level)
            np.bitwise_xor(bases[: 1 << level], packed[feature], out=bases[new])
            _correlate_each(bases[new], left[:rows], right[:columns], n, coefficients[new, :rows, :columns])
        previous = middle
        margins = _margins(coefficients[:, :rows, :columns])[:, ::-1]
        least_last = high - columns + 2
        if not depth:
            margins[np.tri(rows - 1, columns - 1, low - least_last, dtype=np.bool_)] = -1
        for _ in range(top):
            row, column = divmod(int(margins.argmax()), columns - 1)
            margin, margins[row, column] = int(margins[row, column]), -1
            found = ((n - (margin >> (depth + 1))) // 2, low + row, index, least_last + column)
            if margin < 0 or found > best[-1]:
                break
            insort(best, found)
            best.pop()
    return np.array([found for found in best if found[0] <= n], dtype=np.int64)


def pair_margins(table: Codes, rows: Integers, signed: Integers, left: Span, right: Span) -> Integers:
    """A product of indicator matrices. Floats are exact here, since every sum is a whole number that fits."""
    signed = signed[rows]
    exact = np.float32 if np.abs(signed).sum() < 1 << 24 else np.float64
    out = np.zeros((left.arity * (left.stop - left.start), right.arity * (right.stop - right.start)), dtype=exact)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        a, b = (
            (table[rows[some], None, span.start : span.stop] == np.arange(span.arity, dtype=np.uint8)[:, None])
            .reshape(len(rows[some]), -1)
            .astype(exact)
            for span in (left, right)
        )
        a *= signed[some, None].astype(exact)
        out += a.T @ b
    return out.astype(np.int64).reshape(left.arity, left.stop - left.start, right.arity, -1).swapaxes(1, 2)


def take_out(margins: Integers, rest: Integers, gains: Integers) -> None:
    gains += np.abs(margins).sum(axis=(0, 1))
    rest -= margins
