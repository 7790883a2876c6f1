"""Which way to search, from a rough model of each way's cost. The answer never depends on the choice."""

import importlib
import math
import os
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, Protocol, Self, cast

from impl.juntas import grouped, sweep
from impl.juntas.bits import words_for

Engine = Literal["auto", "numpy", "numba"]
Route = Literal["numpy", "numba", "counting"]

_COMPILED = "impl.juntas.kernel_numba"
_LARGEST_TRANSFORM = 12  # Beyond this k, a transform's 2^k cells cost more than visiting the rows.
_SECONDS_TO_LOAD, _SECONDS_TO_COMPILE = 0.6, 5.0
_seconds_forgone = 0.0


@dataclass(frozen=True)
class SearchPlan:
    route: Route
    threads: int
    seconds: float
    """A guess for one current desktop core per thread, good to a factor of a few."""


@dataclass(frozen=True)
class Shape:
    """What sets a search's cost, besides its size."""

    arity: float = 2
    """The mean number of values of a free column, counting at least two."""
    forced_cells: int = 1
    weights: int = 1
    """How many different weights the rows have."""
    plain: bool = True
    """Two-valued columns, none forced, and equal weights: the case that `sweep` takes."""

    @classmethod
    def of(cls, arities: Sequence[int], forced: Collection[int], weights: int) -> Self:
        free = [max(arity, 2) for j, arity in enumerate(arities) if j not in forced] or [2]
        cells = math.prod(arities[j] for j in forced)
        return cls(sum(free) / len(free), cells, weights, max(free) == 2 and not forced and weights == 1)


_PLAIN = Shape()


class Kernel(sweep.SweepKernel, grouped.GroupedKernel, Protocol):
    """The modules `kernel_numpy` and `kernel_numba`."""


def _choose(d: int, k: int) -> float:
    count = math.comb(d, k) if 0 <= k <= d else 0
    return float(count) if count.bit_length() < 900 else math.inf


def _seconds(route: Route, n: int, d: int, k: int, shape: Shape) -> float:
    if k < 2:
        return 1e-9 * n * d
    subsets, edges, middles = _choose(d, k), _choose(d - 1, k - 1), _choose(d - 2, k - 2)
    if route == "counting":
        splits = _choose(d + 1, k)
        return subsets * (6e-6 + 3e-9 * n) + (splits - subsets if splits < math.inf else 0) * (8e-6 + 5e-9 * n)
    if k > _LARGEST_TRANSFORM:
        return math.inf
    if not shape.plain:
        return _grouped_seconds(route, n, d, k, shape)
    passes = (1 << max(k - 3, 0)) * (1 + k / d)
    if route == "numba":
        return passes * (subsets + 5 * edges + 6 * middles) * (0.08 * words_for(n) + 5) * 1e-9
    return passes * (subsets + 2 * edges + middles) * (1.1 * words_for(n) + 25) * 1e-9 + middles * k * 1.2e-5


def _grouped_seconds(route: Route, n: int, d: int, k: int, shape: Shape) -> float:
    arity, subsets = shape.arity, _choose(d, k)
    groups = min(min(shape.forced_cells, n) * arity ** (k - 2), n)
    middles = max(_choose(d - 2, k - 2), subsets * (arity / grouped.SIDE) ** 2)
    indicators = 2 * arity * math.sqrt(subsets / middles)
    if route == "numba":
        runs = min(groups * shape.weights, n)
        per_subset = (arity - 1) ** 2 * 0.2 * (n / 64 + 30 * runs) + arity**2 * 2 * groups
        per_middle = groups * (15_000 + n) + runs * 2000 + 0.1 * n * indicators
    else:
        per_subset = arity**2 * (0.04 * n + 4 * groups)
        per_middle = groups * (40_000 + n) + n * indicators
    return (subsets * per_subset + middles * per_middle) * 1e-9


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _why_no_numba() -> str | None:
    try:
        importlib.import_module(_COMPILED)
    except ImportError as error:
        return str(error)
    return None


def _start_up(shape: Shape) -> float:
    folder = os.environ.get("NUMBA_CACHE_DIR") or Path(__file__).with_name("__pycache__")
    kept = "kernel_numba.scan*.nbi" if shape.plain else "pairs_numba.pair_margins*.nbi"
    return _SECONDS_TO_LOAD if any(Path(folder).rglob(kept)) else _SECONDS_TO_COMPILE


def plan(
    n: int, d: int, k: int, *, shape: Shape = _PLAIN, engine: Engine = "auto", threads: int | None = None
) -> SearchPlan:
    """The cheapest route. numba is loaded once the time it would have saved so far repays its start-up."""
    global _seconds_forgone
    if engine not in ("auto", "numpy", "numba"):
        raise ValueError(f"engine must be 'auto', 'numpy' or 'numba', not {engine!r}")
    if engine == "numba" and (reason := _why_no_numba()):
        raise ImportError(f'{reason}; engine="numba" needs the fast extra: pip install ".[fast]" in a clone')
    routes: tuple[Route, ...] = ("numpy", "counting")
    plain = min((SearchPlan(route, 1, _seconds(route, n, d, k, shape)) for route in routes), key=lambda p: p.seconds)
    if engine == "numpy" or not 2 <= k <= _LARGEST_TRANSFORM:
        return plain
    alone = _seconds("numba", n, d, k, shape)
    workers = max(int(min(threads or _cores(), alone / 0.004)), 1)
    compiled = SearchPlan("numba", workers, alone / workers)
    if engine == "numba" and shape.weights <= 2:  # Popcounts take one weight at a time, which is hopeless for many.
        return compiled
    if compiled.seconds >= plain.seconds:
        return plain
    _seconds_forgone += plain.seconds - compiled.seconds
    repaid = _COMPILED in sys.modules or (_seconds_forgone > _SECONDS_TO_LOAD and _seconds_forgone > _start_up(shape))
    return compiled if repaid and not _why_no_numba() else plain


def kernel(route: Route) -> Kernel:
    return cast(Kernel, importlib.import_module(f"impl.juntas.kernel_{route}"))
