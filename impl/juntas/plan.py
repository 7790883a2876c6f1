"""Which way to search, from a rough model of each way's cost. The answer never depends on the choice."""

import importlib
import math
import os
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, cast

from impl.juntas.bits import words_for
from impl.juntas.sweep import Kernel

Engine = Literal["auto", "numpy", "numba"]
Route = Literal["numpy", "numba", "counting"]

_COMPILED = "impl.juntas.kernel_numba"
_LARGEST_TRANSFORM = 12  # Beyond this k, a transform's 2^k cells cost more than visiting the rows.
_SECONDS_TO_LOAD, _SECONDS_TO_COMPILE = 0.6, 5.0
_seconds_forgone = 0.0


@dataclass(frozen=True)
class Plan:
    route: Route
    threads: int
    seconds: float
    """A guess for one current desktop core per thread, good to a factor of a few."""


def _choose(d: int, k: int) -> float:
    count = math.comb(d, k) if 0 <= k <= d else 0
    return float(count) if count.bit_length() < 900 else math.inf


def _seconds(route: Route, n: int, d: int, k: int) -> float:
    if k < 2:
        return 1e-9 * n * d
    subsets, edges, middles = _choose(d, k), _choose(d - 1, k - 1), _choose(d - 2, k - 2)
    if route == "counting":
        splits = _choose(d + 1, k)
        return subsets * (6e-6 + 3e-9 * n) + (splits - subsets if splits < math.inf else 0) * (8e-6 + 5e-9 * n)
    if k > _LARGEST_TRANSFORM:
        return math.inf
    passes = (1 << max(k - 3, 0)) * (1 + k / d)
    if route == "numba":
        return passes * (subsets + 5 * edges + 6 * middles) * (0.08 * words_for(n) + 5) * 1e-9
    return passes * (subsets + 2 * edges + middles) * (1.1 * words_for(n) + 25) * 1e-9 + middles * k * 1.2e-5


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _why_no_numba() -> str | None:
    try:
        importlib.import_module(_COMPILED)
    except ImportError as error:
        return str(error)
    return None


def _start_up() -> float:
    folder = os.environ.get("NUMBA_CACHE_DIR") or Path(__file__).with_name("__pycache__")
    return _SECONDS_TO_LOAD if any(Path(folder).rglob("kernel_numba.scan*.nbi")) else _SECONDS_TO_COMPILE


def plan(n: int, d: int, k: int, *, engine: Engine = "auto", threads: int | None = None) -> Plan:
    """The cheapest route. numba is loaded once the time it would have saved so far repays its start-up."""
    global _seconds_forgone
    if engine not in ("auto", "numpy", "numba"):
        raise ValueError(f"engine must be 'auto', 'numpy' or 'numba', not {engine!r}")
    if engine == "numba" and (reason := _why_no_numba()):
        raise ImportError(f'{reason}; engine="numba" needs the fast extra: pip install ".[fast]" in a clone')
    routes: tuple[Route, ...] = ("numpy", "counting")
    plain = min((Plan(route, 1, _seconds(route, n, d, k)) for route in routes), key=lambda p: p.seconds)
    if engine == "numpy" or not 2 <= k <= _LARGEST_TRANSFORM:
        return plain
    alone = _seconds("numba", n, d, k)
    workers = max(int(min(threads or _cores(), alone / 0.004)), 1)
    compiled = Plan("numba", workers, alone / workers)
    if engine == "numba":
        return compiled
    if compiled.seconds >= plain.seconds:
        return plain
    _seconds_forgone += plain.seconds - compiled.seconds
    repaid = _COMPILED in sys.modules or (_seconds_forgone > _SECONDS_TO_LOAD and _seconds_forgone > _start_up())
    return compiled if repaid and not _why_no_numba() else plain


def kernel(route: Route) -> Kernel:
    return cast(Kernel, importlib.import_module(f"impl.juntas.kernel_{route}"))
