"""Two-valued columns, checked and packed 64 rows to a word."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Words = NDArray[np.uint64]

# Columns are padded to whole cache lines, so that the compiled loops have no remainder.
LINE = 8
_BLOCK_CELLS = 1 << 20
_CELLS_WORTH_A_THREAD = 1 << 22


def as_matrix(X: ArrayLike) -> NDArray[Any]:
    if np.ma.is_masked(X):
        raise ValueError("X has masked entries; fill or drop them")
    matrix = np.asarray(X)
    if matrix.ndim != 2:
        raise ValueError(f"X must be a dense array of rows and columns, but has shape {matrix.shape}")
    if matrix.dtype.kind == "O":
        try:
            return matrix.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(f"X must hold 0/1 or -1/+1, or be fitted with many='keep': {error}") from error
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"X must hold 0/1 or -1/+1, not values of type {matrix.dtype}, or be fitted with many='keep'")
    return matrix


def is_high(column: NDArray[Any], index: int) -> NDArray[np.bool_]:
    """Where a 0/1 or -1/+1 column is 1. Anything else is refused by its position."""
    high, zero, minus = column == 1, column == 0, column == -1
    known = high | zero | minus
    if not known.all():
        row = int(known.argmin())
        raise ValueError(
            f"X[{row}, {index}] is {column[row]}, but X must hold 0/1 or -1/+1, or be fitted with many='keep'"
        )
    if zero.any() and minus.any():
        raise ValueError(f"column {index} of X holds both 0 and -1, but must be 0/1 or -1/+1")
    return np.asarray(high)


def blank_words(columns: int, words: int) -> Words:
    """Zeros that start on a cache line: a vector load that straddles two costs double."""
    raw = np.zeros(columns * words + LINE, dtype=np.uint64)
    start = -raw.ctypes.data // 8 % LINE
    return raw[start : start + columns * words].reshape(columns, words)


def words_for(rows: int) -> int:
    return -(-rows // (64 * LINE)) * LINE


def pack(X: NDArray[Any], y_high: NDArray[np.bool_], threads: int = 1) -> Words:
    """One row of words for each column of X, and a last one for the label. Padding is zero.

    Counting does not care which bit an example gets, provided that every column agrees. So a byte takes
    its bits from eight slabs of a block of rows, which needs no transposition until the data is packed.
    """
    n, d = X.shape
    packed = blank_words(d + 1, words_for(n))
    as_bytes = packed.view(np.uint8)
    if X.strides[0] < X.strides[1]:  # Stored by column already.
        for j in range(d):
            as_bytes[j, : -(-n // 8)] = np.packbits(is_high(X[:, j], j))
        as_bytes[d, : -(-n // 8)] = np.packbits(y_high)
        return packed

    step = max(_BLOCK_CELLS // (d + 1) // 512, 1) * 512

    def pack_block(start: int) -> set[int]:
        """Returns the low values, of 0 and -1, that would account for every entry other than 1."""
        block = X[start : start + step]
        high = np.zeros((-(-len(block) // 64) * 64, d + 1), dtype=np.bool_)
        np.equal(block, 1, out=high[: len(block), :d])
        rest = block.size - np.count_nonzero(high)
        high[: len(block), d] = y_high[start : start + step]
        merged, *slabs = high.reshape(8, -1).view(np.uint64)
        for slab in slabs:
            merged += merged
            merged += slab
        as_bytes[:, start // 8 : (start + len(high)) // 8] = merged.view(np.uint8).reshape(-1, d + 1).T
        if not rest:
            return {0, -1}
        return next(({low} for low in (0, -1) if np.count_nonzero(block == low) == rest), set())

    starts = range(0, n, step)
    threads = min(threads, X.size // _CELLS_WORTH_A_THREAD)
    if threads > 1:
        with ThreadPoolExecutor(threads) as pool:
            lows = list(pool.map(pack_block, starts))
    else:
        lows = list(map(pack_block, starts))
    if not set.intersection(*lows):  # Columns may differ in their coding; otherwise this names the fault.
        for j in range(d):
            is_high(X[:, j], j)
    return packed
