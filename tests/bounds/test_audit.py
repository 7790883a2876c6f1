import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import sympy
from typer.testing import CliRunner

import theory
from pacverify.cli import app
from theory.audit.document import load
from theory.audit.papers import checks_of
from theory.audit.remarks import LOWER_BOUNDS, REMARKS
from theory.results import Printed
from theory.symbols import delta, eps

EXAMPLE = Path(__file__).parents[2] / "examples" / "audit_cover.toml"
HEAD = '[variables]\neps = "(0, 1/4]"\nd = "(0, inf)"\nx = "(-inf, inf)"\nm = "[2, inf)"\n'


def finding(statement, start):
    return next(check for check in checks_of(statement) if check.name.startswith(start)).run()


def written(tmp_path, text):
    (tmp_path / "paper.toml").write_text(HEAD + text, encoding="utf-8")
    return tmp_path / "paper.toml"


@pytest.mark.parametrize(
    ("claim", "start", "term"),
    [
        ("6.30", "m_pri against", "log(K)/(alpha*eps)"),
        ("10.2", "m_L against", "log(1/delta)/eps**2"),
        ("12.3", "m_F, which", "log(K)/eps_alpha**2"),
    ],
)
def test_the_missing_terms_are_found_without_the_errata(claim, start, term):
    unaware = replace(theory.statement(f"realizable:{claim}"), as_printed="stands", erratum=None)
    found = finding(unaware, start)
    assert found.outcome == "refuted"
    assert term in found.answer.reason


def test_a_planted_fault_in_a_sound_statement_is_refuted():
    sound = theory.statement("realizable:2.3")
    weak = replace(sound.bounds[-1], formula=sympy.log(1 / delta) / eps)
    wobbly = replace(sound.bounds[-1], formula=sympy.log(1 / delta) * (1 / eps + 100 * eps))
    assert finding(replace(sound, printed=(Printed("m_L", 1 / eps**2),)), "m_L against").outcome == "refuted"
    assert finding(replace(sound, bounds=(*sound.bounds[:-1], weak)), "m_L is no lower").outcome == "refuted"
    assert finding(replace(sound, bounds=(*sound.bounds[:-1], wobbly)), "m_L decreases").outcome == "refuted"


def test_the_remarks_name_statements_that_exist():
    named = {remark.claim for remark in REMARKS} | {claim for lower in LOWER_BOUNDS for claim in lower.claims}
    assert named <= {statement.id for statement in theory.statements()}


def test_the_example_passes_and_shows_its_counterexample():
    result = CliRunner().invoke(app, ["audit", str(EXAMPLE), "--seconds", "120", "--json"])
    findings = json.loads(result.output)["findings"]
    assert result.exit_code == 0
    assert [f["status"] for f in findings].count("fails") == 2
    assert findings[-1]["reason"].startswith("counterexample: OPT = ")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ('[[steps]]\nsays = "d >= 1"', "fails"),  # the papers' own d is at least 1; a user's need not be
        ('[[steps]]\nsays = "|x| <= x"', "fails"),
        ('[[steps]]\nsays = "2 d x <= d^2 + x^2"', "holds"),
        ('[[claims]]\nsays = "log(m)/m decreases in m"', "fails"),
        ('[[claims]]\nsays = "log(m)/m decreases in m"\ngiven = ["m >= 3"]', "holds"),
        ('[[claims]]\nsays = "eps/(1 + eps) increases in eps"', "holds"),
        ('[[claims]]\nsays = "eps^d decreases in d"', "holds"),
        ('[bounds]\na = "b(eps/2, m)"\n"b(m, eps)" = "m/eps"\n[[claims]]\nsays = "a = Theta(eps/m)"', "holds"),
    ],
)
def test_entry(tmp_path, text, status):
    (check,) = load(written(tmp_path, text), seconds=120).checks
    assert check.run().answer.status == status


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing to check"),
        ("[[claims]\n", "not valid TOML"),
        ('[[claim]]\nsays = "m = O(m)"', "unknown key 'claim'"),
        ('[[claims]]\nsays = "m = O(k)"', "claim 1: unknown name k"),
        ('[[claims]]\nsays = "m <= d"', "an exact inequality is a step"),
        ('[[claims]]\nsays = "m >= O(d)"', "does not go with"),
        ('[[claims]]\nsays = "x = O(m)"', "variables are positive"),
        ('[[claims]]\nsays = "m = O(m)"\ngiven = "m <= d"', "must be a list"),
        ('[[steps]]\nsays = "m <= d"\ngiven = ["m <= 1"]', "the region is empty"),
        ('[bounds]\na = "b"\nb = "a"', "in a circle"),
        ('[bounds]\na = "O(m)"', "without O"),
        ('[bounds]\n"a(m)" = "2^m"\nb = "a(10^100)"', "too large"),
        ('[bounds]\n"a(m)" = "m"\nb = "a(1, 2)"', "a takes m"),
        ('[bounds]\n"a(m)" = "log(m + 1)/(m + d)"\nb = "' + "a(" * 12 + "m" + ")" * 12 + '"', "parts|intricate"),
    ],
)
def test_bad_file(tmp_path, text, cause):
    result = CliRunner().invoke(app, ["audit", str(written(tmp_path, text))])
    assert result.exit_code == 2
    assert any(part in result.output for part in cause.split("|"))


def test_a_false_claim_sets_the_exit_code(tmp_path):
    path = written(tmp_path, '[[claims]]\nsays = "m^2 = O(m)"')
    assert CliRunner().invoke(app, ["audit", str(path)]).exit_code == 1


def test_pytest_collects_one_item_for_each_claim(tmp_path):
    (tmp_path / "audit_mine.toml").write_text(HEAD + '[[claims]]\nsays = "m = O(m^2)"\n[[steps]]\nsays = "m <= 5"')
    (tmp_path / "audit_other_tool.toml").write_text("[advisories]")
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(EXAMPLE.parents[1])}
    command = [sys.executable, "-m", "pytest", "-p", "pacverify.plugin", "-q"]
    output = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in output
    assert "counterexample: m = " in output
