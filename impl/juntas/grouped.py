"""Every k-subset of a `JuntaProblem`, for k >= 2, scored from tables of pairs.

A subset is written (first, *middle, last). The middle and the forced columns put the rows into groups, and
within a group a kernel finds the margins of every first against every last at once. A row is in one group
only, so a subset takes about one pass over the data whatever k is. The largest group is not even visited:
its margins are those of all the rows less those of the other groups.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from itertools import combinations, groupby
from typing import NamedTuple, Protocol

import numpy as np

from impl.juntas.problem import Integers, JuntaProblem, cells_of
from impl.juntas.ranking import Batch, Ranking
from impl.juntas.sweep import in_threads
from impl.juntas.values import Codes

SIDE = 768  # The values, over all its columns, on one side of a tile.
STRIP = 32  # Codes that a kernel may read at once, running on into the next rows of its table.
_FEW_CELLS = 256  # Up to here a mask for each cell is quicker than sorting the rows.


class Span(NamedTuple):  # numba's caches on disk hold this name, and fail to load without it
    """The columns from `start` up to `stop`, none of which has over `arity` values."""

    start: int
    stop: int
    arity: int


class GroupedKernel(Protocol):
    """The inner loops: the modules `kernel_numpy` and `kernel_numba`."""

    def pair_margins(self, table: Codes, rows: Integers, signed: Integers, left: Span, right: Span) -> Integers:
        """out[u, v, i, j] sums `signed` over the `rows` that have u in left's column i and v in right's column j.

        `signed` and `rows` both ascend. The table has a row for each of `signed`, and then STRIP rows of zeros.
        """

    def take_out(self, margins: Integers, rest: Integers, gains: Integers) -> None:
        """Add each pair's sum of |margins| to `gains`, and then subtract `margins` from `rest`."""


@dataclass(frozen=True)
class _Tile:
    left: Span
    right: Span
    whole: Callable[[], Integers]
    """The margins over all the rows, counted by the first worker to ask."""


def _spans(arities: list[int]) -> Iterator[Span]:
    """Runs of columns with about as many values, since each is padded to the most in its run."""
    for _, group in groupby(range(len(arities)), lambda j: max(arities[j] - 1, 1).bit_length()):
        run = list(group)
        side = max(SIDE // arities[run[-1]], 1)
        for start in run[::side]:
            stop = min(start + side, run[-1] + 1)
            yield Span(start, stop, max(arities[stop - 1], 2))


def grouped_sweep(
    kernel: GroupedKernel, problem: JuntaProblem, k: int, ranking: Ranking, threads: int
) -> Iterator[Batch]:
    order = np.argsort(problem.signed, kind="stable")
    table = np.ascontiguousarray(problem.codes.T).take(np.pad(order, (0, STRIP)), axis=0)
    table[-STRIP:] = 0
    codes = table[:-STRIP].T
    problem = replace(
        problem,
        codes=np.ascontiguousarray(codes) if k > 2 else codes,
        cells=problem.cells[order].astype(np.min_scalar_type(problem.forced_cells)),
        signed=problem.signed[order],
    )
    every_row = np.arange(len(order))

    def margins(rows: Integers, left: Span, right: Span) -> Integers:
        return kernel.pair_margins(table, rows, problem.signed, left, right)

    def jobs() -> Iterator[tuple[_Tile, tuple[int, ...]]]:
        spans = list(_spans(problem.arities))
        for at, left in enumerate(spans):
            for right in spans[at:]:
                tile = _Tile(left, right, cache(partial(margins, every_row, left, right)))
                yield from ((tile, m) for m in combinations(range(left.start + 1, right.stop - 1), k - 2))

    def run(job: tuple[_Tile, tuple[int, ...]]) -> Batch:
        tile, middle = job
        left, right = tile.left, tile.right
        if middle:
            left = left._replace(stop=min(left.stop, middle[0]))
            right = right._replace(start=max(right.start, middle[-1] + 1))
        rest = tile.whole()[:, :, : left.stop - left.start, right.start - tile.right.start :].copy()
        gains = np.zeros(rest.shape[2:], dtype=np.int64)
        for rows in _lesser_groups(problem, middle):
            kernel.take_out(margins(rows, left, right), rest, gains)
        kernel.take_out(rest, rest, gains)
        return _best(problem, gains, left, middle, right, ranking)

    return in_threads(run, jobs(), threads)


def _lesser_groups(problem: JuntaProblem, middle: tuple[int, ...]) -> list[Integers]:
    """The rows of each cell of the forced and the middle columns, but for the fullest cell."""
    count = problem.forced_cells * math.prod(problem.arities[column] for column in middle)
    if count < _FEW_CELLS:
        cells = reduce(problem.split, middle, problem.cells)
        masks = sorted((cells == cell for cell in range(count)), key=np.count_nonzero)
        return [rows for mask in masks[:-1] if len(rows := mask.nonzero()[0])]
    cells = cells_of([problem.cells, *problem.codes[list(middle)]], len(problem.cells))
    return sorted(np.split(np.argsort(cells, kind="stable"), np.cumsum(np.bincount(cells))[:-1]), key=len)[:-1]


def _best(
    problem: JuntaProblem, gains: Integers, left: Span, middle: tuple[int, ...], right: Span, ranking: Ranking
) -> Batch:
    """`gains` holds the sum of |margin| for each first and last."""
    wanted, covered = gains >= problem.total - 2 * ranking.bar, gains.size
    if left == right:  # Only for pairs: a tile on the diagonal holds each of them twice.
        wanted, covered = np.triu(wanted, 1), (gains.size - len(gains)) // 2
    if not np.count_nonzero(wanted):
        return [], covered
    i, j = np.nonzero(wanted)
    # These subsets differ in two columns only, so the lesser of the two and then the greater put them in order.
    a, b = problem.origins[left.start + i], problem.origins[right.start + j]
    losses = (problem.total - gains[wanted]) // 2
    best = np.lexsort((np.minimum(a, b) << 32 | np.maximum(a, b), losses))[: ranking.size]
    return [(int(losses[t]), problem.features((left.start + i[t], *middle, right.start + j[t]))) for t in best], covered
