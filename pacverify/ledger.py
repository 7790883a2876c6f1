"""The ledger: what a run established about each claim. Built from plain records, so that xdist can carry them."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import ROUND_CEILING, Context
from pathlib import Path
from typing import Any, TypeAlias

from pacverify.files import write_atomically

FORMAT = 1

Record: TypeAlias = Mapping[str, Any]
Ledger: TypeAlias = dict[str, Any]

KINDS = {
    "derived": "the result itself, from named axioms",
    "proved": "one step, for all parameters",
    "audited": "a bound against its printed form, a lower bound or a remark",
    "exact": "computed, on the cases run",
    "sampled": "by a statistical test",
    "cited": "taken from the literature",
    "argued": "in prose only",
}
_CORRECTED = "A status is that of the corrected statement; for an open conjecture, of the evidence alone."
SCOPES = {
    "analogue": "A finite case or counterpart is checked, not the result itself.",
    "variant": "The result is checked in a narrower or altered model.",
    "shortcut": "The code runs only a part of the printed algorithm's search.",
    "conjecture": "Only evidence is checked; a pass neither proves nor refutes it.",
}
_WORST_FIRST = ("failed", "undecided", "incomplete", "passed")


def record(statement: Any, test: str, status: str, message: str, found: Any = None, *, decisive: bool = True) -> Record:
    """What one test found about a `theory.Statement`. `found` is its `Evidence`."""
    return {
        "id": statement.id,
        "title": statement.title,
        "as_printed": statement.as_printed,
        "grade": statement.grade,
        "scope": statement.scope and {"kind": statement.scope.kind, "what": statement.scope.what},
        "test": test,
        "decisive": decisive,
        "status": status,
        "message": message,
        "evidence": found.entries if found else [],
        "mutants": found.mutants if found else {},
        "false_alarm": found.false_alarm if found else 0.0,
    }


def build(
    records: Iterable[Record],
    *,
    seed: int,
    profile: str,
    planned: Iterable[str] = (),
    interrupted: bool = False,
    errors: Iterable[str] = (),
) -> Ledger:
    """One entry for each claim that a test spoke of, in an order that does not depend on when tests finished."""
    by_claim: dict[str, list[Record]] = {}
    for one in sorted(records, key=lambda one: one["position"]):
        by_claim.setdefault(one["id"], []).append(one)
    bound = math.fsum(one["false_alarm"] for tests in by_claim.values() for one in tests)
    return {
        "format": FORMAT,
        "seed": seed,
        "profile": profile,
        "false_alarm": float(f"{bound:.6g}"),
        "interrupted": interrupted,
        "unreached": [claim for claim in in_order(planned) if claim not in by_claim],
        "errors": list(errors),
        "claims": [_claim(by_claim[claim]) for claim in in_order(by_claim)],
    }


def in_order(ids: Iterable[str]) -> list[str]:
    """Papers as they first appear, and within each, 2.3 before 10.2."""
    ids = list(dict.fromkeys(ids))
    papers = [claim.partition(":")[0] for claim in ids]
    return sorted(
        ids, key=lambda claim: (papers.index(claim.partition(":")[0]), re.sub(r"\d+", lambda n: n[0].zfill(9), claim))
    )


def is_finished(ledger: Ledger) -> bool:
    return not (ledger.get("interrupted") or ledger.get("unreached"))


def write(path: Path, ledger: Ledger) -> list[str]:
    """An unfinished ledger does not destroy a finished one, which is kept beside it. Returns a note if so."""
    earlier = None
    if not is_finished(ledger):
        with suppress(OSError, ValueError, RecursionError):
            earlier = json.loads(path.read_bytes())
    notes = []
    if isinstance(earlier, dict) and is_finished(earlier):
        kept = path.with_name(f"{path.stem}.last-finished{path.suffix}")
        write_atomically(kept, json.dumps(earlier, indent=2) + "\n")
        notes.append(f"The finished ledger that was in {path} is now in {kept}")
    write_atomically(path, json.dumps(ledger, indent=2) + "\n")
    return notes


def counts(claim: Mapping[str, Any]) -> list[str]:
    """Such as ["3 proved", "8 audited"]. In the file an audit check is `proved`, and its text says that it is one."""
    kinds = Counter(map(kind_of, claim["evidence"]))
    return [f"{kinds[kind]} {kind}" for kind in KINDS if kinds[kind]]


def grade(claim: Mapping[str, Any]) -> str:
    return str(claim.get("grade", claim["as_printed"]))  # release 0.1.0 wrote only the latter


def kind_of(entry: Mapping[str, str]) -> str:
    return "audited" if entry["kind"] == "proved" and entry["what"].startswith("audit, ") else entry["kind"]


def shortfalls(ledger: Ledger) -> list[str]:
    """A sentence for each way in which the run is less than was asked for."""
    return [
        *["The run was interrupted."] * bool(ledger.get("interrupted")),
        *[f"Claims not reached: {', '.join(ledger.get('unreached', ()))}."] * bool(ledger.get("unreached")),
        *(f"Not read: {error}" for error in ledger.get("errors", ())),
    ]


def false_alarm(ledger: Ledger) -> str:
    """To two digits, rounded up since it follows "at most"."""
    return f"{float(Context(prec=2, rounding=ROUND_CEILING).create_decimal(repr(ledger['false_alarm']))):.2g}"


def table(ledger: Ledger) -> list[str]:
    """The summary, as lines of plain text."""
    rows = [("claim", "status", "as printed", "mutants", "evidence", "result")]
    for claim in ledger["claims"]:
        evidence, mutants = ", ".join(counts(claim)) or "none", claim["mutants"]
        caught = f"{mutants['caught']}/{mutants['total']}" if mutants["total"] else "-"
        rows.append((claim["id"], claim["status"], grade(claim), caught, evidence, claim["title"]))
    scopes = [claim["scope"]["kind"] if claim.get("scope") else "" for claim in ledger["claims"]]
    scoped = [(*row[:2], scope, *row[2:]) for row, scope in zip(rows, ["scope", *scopes], strict=True)]
    shown: Sequence[Sequence[str]] = scoped if any(scopes) else rows
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    statuses = Counter(claim["status"] for claim in ledger["claims"])
    return [
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in shown),
        "",
        *(f"{kind}: {meaning}" for kind, meaning in SCOPES.items() if kind in scopes),
        *[_CORRECTED] * any(claim["as_printed"] != "stands" for claim in ledger["claims"]),
        f"Claims: {', '.join(f'{statuses[s]} {s}' for s in reversed(_WORST_FIRST) if statuses[s])}. "
        f"Seed {ledger['seed']}, profile {ledger['profile']}. "
        f"Chance of a false alarm in this run: at most {false_alarm(ledger)}.",
        *shortfalls(ledger),
    ]


def _claim(tests: list[Record]) -> dict[str, Any]:
    first = tests[0]
    statuses = {test["status"] for test in tests}
    if first["of"] is None or len(tests) < first["of"] or not any(test.get("decisive", True) for test in tests):
        statuses.add("incomplete")
    mutants = [(name, caught) for test in tests for name, caught in test["mutants"].items()]
    return {
        "id": first["id"],
        "title": first["title"],
        "status": next(status for status in _WORST_FIRST if status in statuses),
        "as_printed": first["as_printed"],
        "grade": grade(first),
        "scope": first.get("scope"),
        "evidence": [entry for test in tests if test["status"] == "passed" for entry in test["evidence"]],
        "mutants": {
            "caught": sum(caught for _, caught in mutants),
            "total": len(mutants),
            "survivors": [name for name, caught in mutants if not caught],
        },
        "problems": [{"test": test["test"], "message": test["message"]} for test in tests if test["message"]],
    }
