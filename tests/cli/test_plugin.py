"""The plugin in someone else's project."""

import json
import subprocess
import sys

import pytest

from pacverify import plugin
from pacverify.ledger import false_alarm
from pacverify.options import ProfileName
from properties.engine.profiles import PROFILES

CLAIMS = """
import pytest, sympy
from hypothesis import strategies as st
from impl import Distribution, FirstConsistent, Table, Task, agnostic
from properties import Agnostic, Instance, check
from theory import Statement, Step

x, table = sympy.Symbol("x", real=True), Table([[0], [1]])

def claim(name, *steps):
    return pytest.mark.pac_claim(Statement(f"mine:{name}", name, "", "", steps=steps))

def one_point(delta):
    return Agnostic(instances=[Instance(Task(0.1, delta, table, FirstConsistent(table)), Distribution([0], [1], [1]))])

def zero(task, oracle, rng):
    return lambda points: 0 * points

@claim("true", Step("squares", (x > 1,), x**2 > x))
def test_true(evidence):
    evidence.proof()
    evidence.holds(agnostic, one_point(0.1))
    evidence.refutes("zero", zero, one_point(0.1))
    evidence.matches("heads", 0.5, lambda rng: rng.random() < 0.5)

@claim("false-step", Step("squares", (x > 0,), x**2 > x))
def test_false_step(evidence):
    evidence.record("exact", "must not be kept")
    evidence.proof()

@claim("unknown-step", Step("sine", (), sympy.sin(x) <= 1))
def test_unknown_step(evidence):
    evidence.proof()

@claim("survivor")
def test_survivor(evidence):
    evidence.refutes("correct", agnostic, one_point(0.1))

@claim("crashing-mutant")
def test_crashing_mutant(evidence):
    evidence.refutes("typo", lambda *_: 1 / 0, one_point(0.1))

@claim("uncertified")
def test_uncertified(evidence):
    evidence.holds(agnostic, one_point(1e-9))

@claim("miscomputed")
def test_miscomputed(evidence):
    evidence.matches("heads", 0.5, lambda rng: rng.random() < 0.35)

@claim("falsified")
def test_falsified(evidence):
    evidence.for_all("small", st.integers(0, 1000), lambda n: 1 / (n < 10))

@claim("skipped")
def test_skipped(evidence):
    pytest.skip()

@claim("half-run")
@pytest.mark.parametrize("part", ["kept", "dropped"])
def test_half(evidence, part):
    evidence.record("argued", part)

def test_plain_check():
    assert check(agnostic, one_point(0.1)).seed == 7
"""


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_ledger_claims_only_what_passed(tmp_path):
    (tmp_path / "test_mine.py").write_text(CLAIMS)
    result = run_pytest(tmp_path, "--pac-seed=7", "--pac-profile=quick", "--pac-json=ledger.json", "-k", "not dropped")
    ledger = json.loads((tmp_path / "ledger.json").read_text())
    claims = {claim["id"].removeprefix("mine:"): claim for claim in ledger["claims"]}
    assert {name: claim["status"] for name, claim in claims.items()} == {
        "true": "passed",
        **dict.fromkeys(["false-step", "survivor", "crashing-mutant", "miscomputed", "falsified"], "failed"),
        **dict.fromkeys(["unknown-step", "uncertified"], "undecided"),
        **dict.fromkeys(["skipped", "half-run"], "incomplete"),
    }
    assert [entry["kind"] for entry in claims["true"]["evidence"]] == ["proved", "sampled", "sampled"]
    assert claims["false-step"]["evidence"] == []
    assert "refuted at x = " in claims["false-step"]["problems"][0]["message"]
    assert "Falsified by 10" in claims["falsified"]["problems"][0]["message"]
    assert claims["survivor"]["mutants"] == {"caught": 0, "total": 1, "survivors": ["correct"]}
    assert (ledger["seed"], ledger["profile"], ledger["false_alarm"]) == (7, "quick", 4e-9)
    assert "passed: agnostic against Agnostic" in result.stdout
    assert "Claims: 1 passed, 2 incomplete, 2 undecided, 5 failed." in result.stdout


def test_xdist_changes_neither_ledger_nor_summary_failures_and_skips_included(tmp_path):
    pytest.importorskip("xdist")
    (tmp_path / "test_mine.py").write_text(CLAIMS)
    found = []
    for workers in "02":
        options = ["--pac-seed=7", "--pac-profile=quick", "--pac-json=ledger.json", "-k", "not unknown"]
        summary = run_pytest(tmp_path, *options, "-n", workers).stdout.partition("= pacverify =")[2].split("\n=")[0]
        assert "5 failed" in summary
        found.append((summary, (tmp_path / "ledger.json").read_text()))
    assert found[0] == found[1]


def test_a_project_with_packages_of_the_same_names_runs_its_tests_and_is_told_of_a_clash(tmp_path):
    for name in ("impl", "theory"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("MINE = True")
    (tmp_path / "test_theirs.py").write_text("""
import impl, pytest, theory

def test_their_own():
    assert impl.MINE and theory.MINE

def test_ours():
    with pytest.raises(ImportError, match="shadows pacverify's package"):
        import properties
""")
    result = run_pytest(tmp_path)
    assert "2 passed" in result.stdout
    assert "= pacverify =" not in result.stdout


@pytest.mark.parametrize("name", ["impl", "properties", "theory"])
def test_a_folder_of_the_same_name_without_an_init_file_stays_importable(name, tmp_path):
    (tmp_path / name).mkdir()
    (tmp_path / name / "mine.py").write_text("MINE = True")
    (tmp_path / "test_theirs.py").write_text(f"from {name}.mine import MINE\n\ndef test_it():\n    assert MINE")
    assert "1 passed" in run_pytest(tmp_path).stdout


def test_the_plugin_and_the_commands_offer_the_engines_profiles():
    assert list(plugin.PROFILES) == list(ProfileName) == list(PROFILES)


@pytest.mark.parametrize(("bound", "shown"), [(7.8e-8, "7.8e-08"), (1.04e-7, "1.1e-07"), (0.0, "0")])
def test_the_bound_on_false_alarms_is_never_rounded_down(bound, shown):
    assert false_alarm({"false_alarm": bound}) == shown
