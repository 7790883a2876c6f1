"""Runs claims in shards, always in other processes: a subject that ends its own must not end the command's."""

import gc
import json
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from typing import Any

import pytest

from pacverify import ledger
from pacverify.papers import Contents, PaperSource, Planned
from pacverify.sessions import run_pytest
from properties import Holds
from properties.engine.watchdog import Limits, chosen_limits, limited
from properties.measure.layout import layout_of
from properties.parallel.processes import processes
from properties.parallel.shards import Shards, WorkersLost
from theory.stack import with_room

_MANY_FILES = 8
_DIED = (
    "The Python process ended during this test, as it does on os._exit, a segmentation fault or a lack of memory, and "
    "when a subject is stuck in C code beyond the time limit."
)


@dataclass(eq=False)
class _Watcher:
    """Keeps a run to the tests in `only`, and notes what they found and which subjects they held to a guarantee."""

    only: Sequence[str]
    records: dict[str, ledger.Record] = field(default_factory=dict)
    held: list[Holds] = field(default_factory=list)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if item.nodeid in self.only]

    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        if evidence := getattr(item, "funcargs", {}).get("evidence"):
            self.held += [Holds(*held) for held in evidence.held]

    @pytest.hookimpl(wrapper=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> Generator[None, None, None]:
        yield
        session.exitstatus = exitstatus  # a bound that this shard leaves unchecked may be checked in another

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if text := getattr(report, "pacverify_claim", None):
            self.records[report.nodeid] = json.loads(text)


def run_claims(
    papers: Contents, ids: Sequence[str], *, profile: str, seed: int, shards: Shards
) -> tuple[ledger.Ledger, str]:
    """The ledger, and what pytest printed about any trouble.

    Each test's randomness follows from the seed and its own name, so the ledger does not depend on how tests are
    grouped or where they run. If the run is cut short, the ledger holds what was finished, and says so.
    """
    gc.freeze()  # the libraries are all imported now, and walking them is most of what a collection costs
    tests = [test for claim in ids for test in papers.tests if test.claim == claim]
    tests = [test for test in tests if not (test.supplement and profile == "quick")]
    records: dict[Planned, ledger.Record] = {}
    trouble, interrupted = [], False
    try:
        for group, result in _results(papers, _grouped(tests, profile), profile, seed, shards):
            records |= {test: result["records"][test.nodeid] for test in group if test.nodeid in result["records"]}
            if result["code"]:
                trouble.append(result["printed"])
    except KeyboardInterrupt:
        interrupted = True
    totals = Counter(test.claim for test in tests)
    placed = [
        {**records[test], "position": position, "of": totals[test.claim]}
        for position, test in enumerate(tests)
        if test in records
    ]
    found = ledger.build(placed, seed=seed, profile=profile, planned=ids, interrupted=interrupted, errors=papers.errors)
    return found, "\n".join(trouble)


def reductions(papers: Contents, claim: str) -> list[Holds]:
    """The subjects that this claim holds to a promise with a sample. Without a `Claim`, only running its tests tells.

    Listed instances illustrate a point rather than strain a subject, so they count only where nothing is generated.
    """
    declared = [one for one in papers.claims if one.statement.id == claim]
    held = [part for one in declared for part in one.parts if isinstance(part, Holds)]
    if not declared:
        tests = [test for test in papers.tests if test.claim == claim and not test.supplement]
        for group in _grouped(tests, "deep"):
            held += _watched([test.nodeid for test in group], group[0].source, "quick", 0)[0].held
    held = [one for one in held if any(layout_of(one.subject, promise) for promise in one.guarantee.promises())]
    searched = {function_of(one.subject) for one in held if not _is_listed(one)}
    return [one for one in held if not (_is_listed(one) and function_of(one.subject) in searched)]


def _is_listed(held: Holds) -> bool:
    return isinstance(getattr(held.guarantee, "instances", None), list | tuple)


def function_of(subject: object) -> int:
    """Identifies a subject, whatever options `functools.partial` gives it."""
    return id(getattr(subject, "func", subject))


def _results(
    papers: Contents, groups: list[tuple[Planned, ...]], profile: str, seed: int, shards: Shards
) -> Iterator[tuple[tuple[Planned, ...], Any]]:
    def call(group: Sequence[Planned]) -> tuple[Any, ...]:
        return tuple(test.nodeid for test in group), group[0].source, profile, seed

    def alone(test: Planned) -> Any:
        try:
            with processes(1) as pool:
                return pool.submit(_run_within, chosen_limits(), *call([test])).result()
        except BrokenExecutor:
            record = ledger.record(papers.statements[test.claim], test.nodeid.partition("::")[2], "undecided", _DIED)
            return {"records": {test.nodeid: record}, "code": 0, "printed": ""}

    waiting = dict(enumerate(groups))
    try:
        for index, result in shards.as_finished(_run_shard, list(map(call, groups)), "verifying", keep=_is_clean):
            yield waiting.pop(index), result
    except WorkersLost:  # some test kills whichever worker takes it: find out which, and finish the others
        yield from (((test,), alone(test)) for group in waiting.values() for test in group)


def _is_clean(result: Any) -> bool:
    return not result["code"]


def _grouped(tests: Sequence[Planned], profile: str) -> list[tuple[Planned, ...]]:
    """The tests of each shard.

    Tests that run together share the instances that they generate, and pytest's start. So where there are many short
    files, each is a shard, the fullest first. Otherwise a shard is one function of one claim, and the claims go one
    after another, so that a run that is cut short has finished some.
    """
    by_file = profile != "deep" and len({test.file for test in tests}) >= _MANY_FILES
    groups: dict[tuple[str, PaperSource, str], list[Planned]] = {}
    for test in tests:
        key = ("", test.source, test.file) if by_file else (test.claim, test.source, test.function)
        groups.setdefault(key, []).append(test)
    claims = [test.claim for test in tests]
    order = sorted(groups, key=lambda key: -len(groups[key]) if by_file else claims.index(key[0]))
    return [tuple(groups[key]) for key in order]


@with_room
def _watched(nodeids: Sequence[str], source: PaperSource, profile: str, seed: int) -> tuple[_Watcher, int, str]:
    watcher, file = _Watcher(nodeids), source.root / nodeids[0].partition("::")[0]
    return watcher, *run_pytest(source.root, [file], [f"--pac-profile={profile}", f"--pac-seed={seed}"], watcher)


def _run_shard(nodeids: Sequence[str], source: PaperSource, profile: str, seed: int) -> dict[str, Any]:
    watcher, code, printed = _watched(nodeids, source, profile, seed)
    unfinished = code or len(watcher.records) < len(nodeids)
    return {"records": watcher.records, "code": int(bool(unfinished)), "printed": printed if unfinished else ""}


def _run_within(limits: Limits, *call: Any) -> dict[str, Any]:
    with limited(*limits):
        return _run_shard(*call)
