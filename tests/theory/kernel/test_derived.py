"""Which built-in results count as derived, as read from their derivations' settings and goals."""

import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from theory import Refused, derive, statement, statements
from theory.decide.deadline import OutOfTime
from theory.kernel import solver
from theory.kernel.search import SearchEffort

CLASSICS = Path(__file__).parents[3] / "examples" / "classics"
NOT_DERIVED = "6.1 6.11 6.13 6.15 6.25 6.26 6.27 13.4 table-1 vc-dimension"


def test_only_these_results_have_no_whole_derivation():
    rest = {found.id.partition(":")[2] for found in statements() if found.not_derived or not found.derivation}
    assert rest == set(NOT_DERIVED.split())


@pytest.mark.parametrize("name", ["11.2", "conformal", "halving"])
def test_the_hardest_derivations_need_no_lucky_search(name, monkeypatch):
    """With no help from the searches that depend on earlier questions, and a quarter of the other's steps."""
    for short in ("SHORT", "SHORT_WITH_PRODUCTS"):
        monkeypatch.setattr(solver, short, SearchEffort(0, seeds=0))
    monkeypatch.setattr(solver, "LONG", replace(solver.LONG, steps=solver.LONG.steps // 4))
    if name == "11.2":
        derivation = statement("realizable:11.2").derivation
    else:
        derivation = runpy.run_path(CLASSICS / f"test_{name}.py")["derivation"]
    assert derive(derivation).goals


def test_a_search_that_runs_out_of_time_decides_nothing(monkeypatch):
    """Even one that only looks for a hollow theorem, so that a loaded machine accepts no more than an idle one."""

    def too_slow(problems, effort, seconds):
        raise OutOfTime("no answer")

    def hollow(let, by):
        assumed = let.assume("the claim", let.fixed("x") >= 0)
        let.claim(assumed.claim)
        return assumed

    monkeypatch.setattr(solver, "_is_impossible", too_slow)
    with pytest.raises(Refused, match="could not decide") as refusal:
        derive(hollow)
    assert refusal.value.undecided


def test_a_shortcut_that_stalls_passes_its_question_on(monkeypatch):
    def stalling(problems, effort, seconds):
        if effort is solver.SHORT_WITH_PRODUCTS:
            stalled.append(seconds)
            raise OutOfTime("no answer")
        return effort.refutes(problems)

    stalled = []
    monkeypatch.setattr(solver, "_is_impossible", stalling)
    assert derive(statement("realizable:2.3").derivation).goals
    assert 0 < max(stalled) < 10
