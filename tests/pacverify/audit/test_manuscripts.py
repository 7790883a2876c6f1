"""`pacverify audit paper.tex`, and pytest on a manuscript."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from pacverify.cli import app

EXAMPLE = Path(__file__).parents[3] / "examples" / "finite_class.tex"
CHECK = "% pacverify: check\n"


def audit(*arguments):
    return CliRunner().invoke(app, ["audit", "--seconds", "60", *map(str, arguments)])


def test_the_example_has_one_slip_and_the_page_shows_it(tmp_path):
    result = audit(EXAMPLE, "--json", "--html", tmp_path / "audit.html")
    checks = json.loads(result.stdout)["checks"]
    lines = EXAMPLE.read_text(encoding="utf-8").splitlines()
    assert (result.exit_code, [check["status"] for check in checks]) == (1, ["holds"] * 4 + ["fails"])
    assert [check["line"] for check in checks] == [
        n for n, line in enumerate(lines, 1) if line.lstrip().startswith("&")
    ]
    page = (tmp_path / "audit.html").read_text(encoding="utf-8")
    assert page.count('<svg class="math"') == len(checks)
    assert page.count('href="#check-') == page.count('href="#check-5"') == page.count('id="check-5"') == 1


@pytest.mark.parametrize(
    ("text", "code", "printed"),
    [
        (CHECK + r"\[ n \le 2n \]", 0, r"paper.tex:2: holds: n \le 2n"),
        (CHECK + r"\[ 2n \le n \le \what \]", 1, "counterexample: n = "),
        (CHECK + r"\[ n \le \what \]", 3, r"unknown command \what"),
        (r"$n^2 + n = O(n)$", 0, "paper.tex:1: suggestion: fails: n^2 + n = O(n)"),
        (CHECK, 2, "paper.tex:1: no display follows"),
    ],
)
def test_exit_codes(tmp_path, text, code, printed):
    (tmp_path / "paper.tex").write_text(text)
    result = audit(tmp_path / "paper.tex")
    assert (result.exit_code, printed in result.output) == (code, True), result.output


def test_the_page_escapes_the_authors_text_and_never_replaces_a_source(tmp_path):
    paper = tmp_path / "paper.tex"
    paper.write_text(CHECK + r"\[ \text{<script>} + \what \le 1 \]")
    assert audit(paper, "--html", tmp_path / "audit.html").exit_code == 3
    assert "<script>" not in (tmp_path / "audit.html").read_text(encoding="utf-8")
    assert audit(paper, "--html", paper).exit_code == 2
    assert paper.read_text().startswith(CHECK)


def test_pytest_collects_one_item_for_each_mark_of_a_manuscript_that_is_named(tmp_path, python):
    (tmp_path / "paper.tex").write_text(f"{CHECK}\\[ n \\le 2n \\le 3n \\]\n{CHECK}\\[ 2n \\le n \\]\n")
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "unnamed.tex").write_text(f"{CHECK}\\[ 2n \\le n \\]")
    printed = python(tmp_path, "-m", "pytest", "-q", "paper.tex", "parts").stdout
    assert "1 failed, 1 passed" in printed
    assert r"paper.tex:4: fails: 2n \le n" in printed


def test_all_prints_only_failures_and_audits_an_included_file_once(tmp_path):
    (tmp_path / "main.tex").write_text(r"\def\two{2}\input{part} \[ n \le 2n \] \[ \what \le 1 \]")
    (tmp_path / "part.tex").write_text("\n" + r"\[ (a + b)^\two = a^2 + 3ab + b^2 \]")
    (tmp_path / "words.tex").write_text("No formula.")
    result = audit("--all", *sorted(tmp_path.iterdir()))
    assert (result.exit_code, result.output.count(".tex:"), "part.tex:2: fails" in result.output) == (1, 1, True)
    assert "2 for the 3 before 'ab" in result.output
    assert audit("--all", tmp_path / "words.tex").exit_code == 0


def test_a_wider_root_is_read_only_when_it_is_named(tmp_path):
    (tmp_path / "macros.sty").write_text(r"\def\size{n}")
    (paper := tmp_path / "paper" / "main.tex").parent.mkdir()
    paper.write_text(rf"\usepackage{{../macros}}{CHECK}\[ \size \le 2n \]")
    codes = [audit(paper, *more).exit_code for more in ([], ["--root", tmp_path], ["--root", tmp_path / "none"])]
    assert codes == [2, 0, 2]


def test_an_annotation_is_one_line_whatever_the_source_holds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a,b.tex").write_text(CHECK + r"\[ 2n \le n \le 5\% \]")
    error, warning = (line for line in audit("a,b.tex", "--github").stdout.splitlines() if line.startswith("::"))
    assert error.startswith(r"::error file=a%2Cb.tex,line=2,title=pacverify::fails: 2n \le n%0Aread as")
    assert warning.startswith(r"::warning file=a%2Cb.tex,line=2,title=pacverify::unknown: n \le 5\%25")


def test_a_tested_link_passes_unless_proofs_are_asked_for(tmp_path, python):
    (paper := tmp_path / "paper.tex").write_text(CHECK + r"\[ \|x + y\| \le \|x\| + \|y\| \]")
    result = audit(paper, "--json")
    (found,) = json.loads(result.stdout)["checks"]
    assert (result.exit_code, found["status"], found["outcome"], found["cases"] > 0) == (0, "tested", "passed", True)
    assert audit(paper, "--strict").exit_code == 3
    assert "1 failed" in python(tmp_path, "-m", "pytest", "-q", "--pac-strict", "paper.tex").stdout


def test_a_chapter_is_read_with_the_macros_of_its_main_file_and_reported_alone(tmp_path):
    (tmp_path / "main.tex").write_text(r"\documentclass{book}\def\two{2}\input{parts/one} \[ (1 \le 2 \]")
    (part := tmp_path / "parts" / "one.tex").parent.mkdir()
    part.write_text(r"\[ (a + b)^\two = a^2 + 3ab + b^2 \]")
    result = audit("--all", "--root", tmp_path, part)
    assert (result.exit_code, result.output.count(": fails:"), "one.tex:1" in result.output) == (1, 1, True)
    assert audit("--all", part).exit_code == 0  # the main file lies outside its root
