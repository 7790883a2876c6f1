"""The search on a table that has been read, and its result as plain data."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import Progress

from impl.juntas import Junta, best_junta
from impl.juntas.plan import SearchPlan, Shape, plan
from pacverify.tables.bound import excess
from pacverify.tables.features import FeatureTable
from pacverify.tables.names import find_column
from pacverify.tables.values import Column

_LIST_UNSEEN_CELLS_UP_TO = 64


@dataclass(frozen=True)
class JuntaQuestion:
    table: FeatureTable
    k: int
    forced: tuple[int, ...]
    balanced: bool
    top: int
    threads: int | None

    @property
    def arities(self) -> list[int]:
        return [len(column.values) for column in self.table.features]

    @property
    def class_sizes(self) -> list[int]:
        return list(np.bincount(self.table.target.ranks, minlength=2).tolist())


def forced_columns(table: FeatureTable, include: Sequence[str], k: int) -> tuple[int, ...]:
    try:
        forced = {find_column([column.name for column in table.features], name) for name in include}
    except ValueError as error:
        raise ValueError(f"--include must name a feature that is searched, but {error}") from error
    if len(forced) > k:
        raise ValueError(f"--include names {len(forced)} columns, which count toward --k {k}")
    return tuple(sorted(forced))


def require_feasible(question: JuntaQuestion, limit: float | None) -> None:
    n, d, k, forced = sum(question.class_sizes), len(question.arities), question.k, len(question.forced)
    if k > d:
        raise ValueError(
            f"--k is {k}, but the table has only {d} {'column' if d == 1 else 'columns'} besides the target"
        )
    if question.balanced and not all(question.class_sizes):
        raise ValueError("--balanced needs rows of both classes, but the target has one value")
    shape = Shape.of(question.arities, question.forced, len(set(question.class_sizes)) if question.balanced else 1)

    def planned(size: int) -> SearchPlan:
        return plan(n, d - forced, size - forced, shape=shape, threads=question.threads)

    chosen = planned(k)
    if limit is None or chosen.seconds <= limit:
        return
    feasible = max((j for j in range(forced, min(k, forced + 40)) if planned(j).seconds <= limit), default=forced)
    faster = ', the fast extra (pip install ".[fast]" in a clone)' if chosen.route == "numpy" else ""
    raise ValueError(
        f"choosing {k} of {d:,} columns means {Decimal(math.comb(d - forced, k - forced)):.2e} subsets of {n:,} rows, "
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


def search(question: JuntaQuestion, delta: float, median_cuts: bool) -> dict[str, Any]:
    table, k, balanced = question.table, question.k, question.balanced
    n, d = len(table.target.ranks), len(table.features)
    X = np.array([column.ranks for column in table.features], dtype=np.int8).reshape(d, n).T
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Searching", total=1)
        junta = best_junta(
            X,
            table.target.ranks,
            k,
            many="keep" if max(question.arities, default=0) > 2 else "refuse",
            class_weight="balanced" if balanced else None,
            include=question.forced,
            top=question.top,
            threads=question.threads,
            progress=lambda done, of: bar.update(task, completed=done / of),
        )
    a, b = question.class_sizes
    # Cuts that were fitted to these rows make the class of juntas depend on them, which the proof does not allow.
    rows = 4 * a * b / n if balanced else n
    bound = None if median_cuts and table.cuts else excess(question.arities, question.forced, k, rows, delta)
    subsets = [_scored(other, question) for other in (junta, *junta.runners_up)]
    return subsets[0] | {
        "target": table.target.name,
        "n": n,
        "d": d,
        "k": k,
        "training_error": junta.errors / n,
        "constant_errors": min(a, b),
        "balanced": balanced,
        "beats_constant": junta.beats_constant,
        "delta": delta,
        "excess_error_bound": None if balanced else bound,
        "excess_balanced_error_bound": bound if balanced else None,
        "truth_table": _truth_table(junta, [table.features[j] for j in junta.features], table.target),
        "default": table.target.values[int(junta.default)],
        "top": subsets,
        "included": [table.features[j].name for j in question.forced],
        "cuts": table.cuts,
        "dropped_rows": table.dropped_rows,
    }


def _mistakes(junta: Junta) -> Any:
    """Wrongly labeled rows, by cell and class."""
    return junta.counts * (junta.labels[:, None] != junta.classes)


def _scored(junta: Junta, question: JuntaQuestion) -> dict[str, Any]:
    a, b = question.class_sizes
    wrong = _mistakes(junta).sum(axis=0).tolist()
    return {
        "features": [question.table.features[j].name for j in junta.features],
        "errors": junta.errors,
        "balanced_error": (wrong[0] * b + wrong[1] * a) / (2 * a * b) if a and b else None,
    }


def _truth_table(junta: Junta, chosen: list[Column], target: Column) -> list[dict[str, Any]]:
    ranks = junta.values or [(0, 1)] * len(chosen)
    cells = {
        tuple(seen[at] for seen, at in zip(ranks, cell, strict=True)): (int(label), int(rows.sum()), int(wrong.sum()))
        for cell, label, rows, wrong in zip(
            junta.cells.tolist(), junta.labels, junta.counts, _mistakes(junta), strict=True
        )
    }
    if math.prod(max(len(column.values), 2) for column in chosen) <= _LIST_UNSEEN_CELLS_UP_TO:
        for cell in product(*(range(len(column.values)) for column in chosen)):
            cells.setdefault(cell, (int(junta.default), 0, 0))
    return [
        {
            "values": [column.values[rank] for column, rank in zip(chosen, cell, strict=True)],
            "prediction": target.values[label],
            "rows": rows,
            "errors": errors,
        }
        for cell, (label, rows, errors) in sorted(cells.items())
    ]
