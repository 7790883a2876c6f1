"""Every k-subset of two-valued columns scored from popcounts, for k >= 2 and rows of equal weight.

With C_S = sum_i y_i chi_S(x_i) = n - 2 popcount(y XOR the columns in S), the Walsh-Hadamard transform of
the C_S for S in J is 2^k times each cell's margin (positives minus negatives), up to sign, and

    errors(J) = (n - sum of |margin|) / 2.

A subset is written (first, *middle, last). For one middle, the possible firsts and lasts form a rectangle,
and for each T in the middle a kernel holds the matrix of C_{first, T, last}. A blank column leads both
sides, so row 0 and column 0 hold the coefficients that omit `first` or `last`. Middles come in order, and
only the matrices of a changed element are counted again: 2^(k-3) passes over the data for each subset.
Rectangles are cut to a tile of fixed size, so memory does not depend on the number of subsets.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, combinations, islice
from typing import Protocol, TypeVar

import numpy as np

from impl.juntas.bits import Words, blank_words
from impl.juntas.problem import Integers
from impl.juntas.ranking import Batch

_SIDE = 127
_MATRIX_ENTRIES = 1 << 19
_MIDDLES_AT_ONCE = 4096
_WORDS_PER_JOB = 6e7
_WORDS_PER_SCORE = 32


class SweepKernel(Protocol):
    """The inner loops: the modules `kernel_numpy` and `kernel_numba`."""

    def correlate(self, base: Words, left: Words, right: Words, n: int, out: Integers) -> None:
        """out[i, j] = n - 2 popcount(base XOR left[i] XOR right[j])."""

    def scan(
        self,
        packed: Words,
        n: int,
        left: Words,
        right: Words,
        low: int,
        high: int,
        root: Integers,
        middles: Integers,
        top: int,
    ) -> Integers:
        """The `top` best subsets of a tile with one of these middles, each as (errors, first, row of middles, last)."""


@dataclass(frozen=True)
class _Tile:
    """Subsets whose first column is low, low + 1, ... and whose last is high, high - 1, ..."""

    low: int
    high: int
    left: Words
    right: Words
    root: Integers
    """The coefficients for the empty T, which every middle shares."""


def _tiles(kernel: SweepKernel, packed: Words, n: int, k: int) -> Iterator[_Tile]:
    d = len(packed) - 1
    side = min(_SIDE, math.isqrt(_MATRIX_ENTRIES >> (k - 2)))
    for low in range(0, d - k + 1, side):
        left = _after_blank(packed[low : min(low + side, d - k + 1)])
        for high in range(d - 1, low + k - 2, -side):
            right = _after_blank(packed[max(high - side + 1, low + k - 1) : high + 1][::-1])
            firsts = left[: high - low - k + 3]
            root = np.empty((len(firsts), len(right)), dtype=np.int64)
            kernel.correlate(packed[d], firsts, right, n, root)
            yield _Tile(low, high, firsts, right, root)


def _after_blank(columns: Words) -> Words:
    side = blank_words(len(columns) + 1, columns.shape[1])
    side[1:] = columns
    return side


def _jobs(tile: _Tile, k: int) -> Iterator[tuple[_Tile, Integers, int]]:
    """The tile's middles in batches of a few milliseconds, each with its number of subsets."""
    rows, columns = len(tile.left) - 1, len(tile.right) - 1
    if k == 2:
        lasts = np.minimum(tile.high - tile.low - np.arange(rows), columns)
        yield tile, np.empty((1, 0), dtype=np.int64), int(lasts.sum())
        return
    stream = chain.from_iterable(combinations(range(tile.low + 1, tile.high), k - 2))
    while len(flat := np.fromiter(islice(stream, _MIDDLES_AT_ONCE * (k - 2)), dtype=np.int64)):
        middles = flat.reshape(-1, k - 2)
        subsets = np.minimum(middles[:, 0] - tile.low, rows) * np.minimum(tile.high - middles[:, -1], columns)
        job = np.cumsum(subsets) * (tile.left.shape[1] + _WORDS_PER_SCORE) // _WORDS_PER_JOB
        cuts = np.flatnonzero(np.diff(job)) + 1
        for batch, sizes in zip(np.split(middles, cuts), np.split(subsets, cuts), strict=True):
            yield tile, batch, int(sizes.sum())


_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def in_threads(run: Callable[[_Job], _Result], jobs: Iterable[_Job], threads: int) -> Iterator[_Result]:
    """Like `Executor.map`, but with few jobs queued: memory stays flat and an interrupt is prompt."""
    if threads == 1:
        yield from map(run, jobs)
        return
    waiting: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for job in jobs:
            waiting.append(pool.submit(run, job))
            if len(waiting) > 3 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def sweep(kernel: SweepKernel, packed: Words, n: int, k: int, top: int, threads: int) -> Iterator[Batch]:
    def run(job: tuple[_Tile, Integers, int]) -> Batch:
        tile, middles, subsets = job
        best = kernel.scan(packed, n, tile.left, tile.right, tile.low, tile.high, tile.root, middles, top)
        return [(errors, (first, *middles[i].tolist(), last)) for errors, first, i, last in best.tolist()], subsets

    jobs = (job for tile in _tiles(kernel, packed, n, k) for job in _jobs(tile, k))
    return in_threads(run, jobs, threads)
