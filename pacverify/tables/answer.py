"""The search on a table that has been read, and its result for people and for programs."""

import math
import sys
from decimal import Decimal
from itertools import product
from typing import Any

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.progress import Progress

from impl.juntas import Junta, best_junta
from impl.juntas.plan import plan
from pacverify.tables.binary import Column
from theory.juntas.subset_regression import EXCESS

_LIST_UNSEEN_CELLS_UP_TO = 6
_CELLS_SHOWN = 64


def require_feasible(n: int, d: int, k: int, threads: int | None, limit: float | None) -> None:
    if k > d:
        raise ValueError(f"--k is {k}, but the table has only {d} column{'s' * (d != 1)} besides the target")
    chosen = plan(n, d, k, threads=threads)
    if limit is None or chosen.seconds <= limit:
        return
    feasible = max((j for j in range(min(k, 40)) if plan(n, d, j, threads=threads).seconds <= limit), default=0)
    faster = ', the fast extra (pip install ".[fast]" in a clone)' if chosen.route == "numpy" else ""
    raise ValueError(
        f"choosing {k} of {d:,} columns means {Decimal(math.comb(d, k)):.2e} subsets of {n:,} rows, "
        f"which would take {_duration(chosen.seconds)}. "
        f"Try --k {feasible}{faster} or fewer columns, or give --force"
    )


def _duration(seconds: float) -> str:
    hours = seconds / 3600
    if hours > 1e10:
        return "over a million years"
    if hours > 2 * 8766:
        return f"roughly {hours / 8766:,.0f} years"
    return f"roughly {hours / 24:.0f} days" if hours > 48 else f"roughly {hours:.1f} hours"


def search(features: list[Column], target: Column, k: int, delta: float, threads: int | None) -> dict[str, Any]:
    n, d = len(target.bits), len(features)
    X = np.array([column.bits for column in features], dtype=np.bool_).reshape(d, n).T
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Searching", total=1)
        junta = best_junta(
            X,
            target.bits,
            k,
            threads=threads,
            progress=lambda done, of: bar.update(task, completed=done / of),
        )
    chosen = [features[j] for j in junta.features]
    return {
        "features": [column.name for column in chosen],
        "errors": junta.errors,
        "target": target.name,
        "n": n,
        "d": d,
        "k": k,
        "training_error": junta.errors / n,
        "constant_errors": int(min(target.bits.sum(), n - target.bits.sum())),
        "delta": delta,
        "excess_error_bound": _excess(n, d, k, delta),
        "truth_table": _truth_table(junta, chosen, target),
        "default": target.values[int(junta.default)],
    }


def _excess(n: int, d: int, k: int, delta: float) -> float:
    """Theorem 1's bound. It passes 1, and so says nothing, long before 2^k overflows a float."""
    if k > 900:
        return 1.0
    return EXCESS.value(m=n, d=max(d, 1), k=k, delta=delta)


def _truth_table(junta: Junta, chosen: list[Column], target: Column) -> list[dict[str, Any]]:
    cells = {
        tuple(cell): (int(label), int(votes.sum()), int(votes.sum() - votes.max()))
        for cell, label, votes in zip(junta.cells.tolist(), junta.labels, junta.counts, strict=True)
    }
    if len(chosen) <= _LIST_UNSEEN_CELLS_UP_TO:
        for cell in product(*(range(len(set(column.values))) for column in chosen)):
            cells.setdefault(cell, (int(junta.default), 0, 0))
    return [
        {
            "values": [column.values[bit] for column, bit in zip(chosen, cell, strict=True)],
            "prediction": target.values[label],
            "rows": rows,
            "errors": errors,
        }
        for cell, (label, rows, errors) in sorted(cells.items())
    ]


def _say(line: str) -> None:
    """Names are the user's text, so control codes are escaped."""
    print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line))


def show(result: dict[str, Any]) -> None:
    n, k, cells = result["n"], result["k"], result["truth_table"]
    names = ", ".join(result["features"]) or "none"
    _say(f"Best {k} of {result['d']:,} columns for {result['target']}: {names}")
    _say("")
    for line in _aligned(result, cells[:_CELLS_SHOWN]):
        _say(line)
    if len(cells) > _CELLS_SHOWN:
        _say(f"... and {len(cells) - _CELLS_SHOWN:,} more cells, which --json lists.")
    _say("")
    _say(f"A cell with a tied vote or no rows gets the commoner label, {result['default']}.")
    _say(
        f"Training error: {result['errors']:,} of {n:,} rows ({result['training_error']:.2%}); "
        f"always answering {result['default']} gets {result['constant_errors']:,} wrong."
    )
    bound = result["excess_error_bound"]
    _say(f"Excess error bound: {bound:.3g}" + (" (too few rows for it to say anything)." if bound >= 1 else "."))
    _say(f"  If the rows are independent draws then, with probability at least 1 - {result['delta']:g},")
    _say(f"  the true error is within this of the best {k}-junta's (pacverify show juntas:theorem-1).")


def _aligned(result: dict[str, Any], cells: list[dict[str, Any]]) -> list[str]:
    rows = [[*result["features"], f"-> {result['target']}", "rows", "errors"]]
    rows += [[*c["values"], f"-> {c['prediction']}", str(c["rows"]), str(c["errors"])] for c in cells]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(set_cell_size(*pair) for pair in zip(row, widths, strict=True)).rstrip() for row in rows]
