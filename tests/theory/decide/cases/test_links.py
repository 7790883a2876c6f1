"""Links as papers print them, from their text to the answer of small cases."""

import re
from pathlib import Path

import pytest

from theory.decide import ask
from theory.decide.cases.question import some_case_meets
from theory.formulas.reading.conditions import read_conditions
from theory.formulas.reading.grammar import Notation
from theory.sources.latex.chains import Excerpt, Side
from theory.sources.latex.reading import question_of

LINES = [line for line in (Path(__file__).parent / "links.txt").read_text().splitlines() if line[0] != "#"]
STATUSES = {"true": "tested", "fails": "fails", "open": "unknown"}


def asked(given, link, **options):
    depth = 0
    for piece in re.finditer(r"\\[a-zA-Z]+|\\.|.", link):
        depth += (piece[0] in ("(", "[", "{", r"\{")) - (piece[0] in (")", "]", "}", r"\}"))
        if depth == 0 and piece[0] in (r"\le", r"\leq", r"\ge", "=", "<", r"\succeq"):
            break
    texts = link[: piece.start()].strip(), piece[0], link[piece.end() :].strip()
    conditions = ((given, "the given"),) if given else ()
    excerpt = Excerpt(Path("paper.tex"), 1, *(Side(text, text) for text in texts), texts[::2], conditions)
    return ask(*question_of(excerpt), **options)


@pytest.mark.parametrize("line", LINES)
def test_a_link(line):
    expected, given, link = (part.strip() for part in line.split("@"))
    answer = asked(given, link, proofs=False)
    assert answer.status == STATUSES[expected], str(answer)


def test_a_counterexample_is_small_and_has_both_sides():
    answer = asked(r"x, y \in \mathbb{R}^d", r"\|x\| \|y\| \le |\langle x, y \rangle|")
    x, y = ([int(entry) for entry in answer.point[name].strip("()").split(",")] for name in "xy")
    assert len(x) == 2
    assert dict(answer.values) == {"left": "1", "right": str(abs(x[0] * y[0] + x[1] * y[1]))}


def test_the_same_question_gets_the_same_answer():
    for link in (r"\sum_{t=1}^T a_t^2 \le \sum_{t=1}^T a_t", r"\sum_{t=1}^T a_t^2 \ge 0"):
        assert asked("a_t > 0 for all t", link) == asked("a_t > 0 for all t", link)


@pytest.mark.parametrize(
    ("given", "link", "status"),
    [
        (r"A, B \in \mathbb{R}^{d \times d}", "AB = BA", "fails"),
        (r"A \succ 0, B \succ 0", "(A + B)^2 = A^2 + 2AB + B^2", "fails"),
        (r"y \in \{-1, 1\}", "y^3 = |y|", "fails"),
        (r"y \in \{-1, 1\}", "y^2 = 1", "tested"),
        (r"a_s \le 1 for all s", r"a_t^2 \le a_t", "tested"),
        ("h(p) = p^2, x > 0", r"h(2x) \le 3 h(x)", "fails"),
        (r"f convex, x > 0", r"x \le 2x", "holds"),
    ],
)
def test_the_provers_do_not_answer_what_they_have_not_understood(given, link, status):
    assert asked(given, link).status == status


def test_a_proof_is_never_replaced_by_cases():
    assert asked("", r"\|x + y\| \le \|x\| + \|y\|", cases=False).status == "unknown"


def test_a_condition_that_no_case_can_honour_blocks_a_failure_but_not_a_test():
    given = r"x = \arg\min_{z \in [0, 1]^d} F(z), y \in \mathbb{R}^d"
    answer = asked(given, r"\|x + y\| \le \|x\| + \|y\|")
    assert answer.status == "tested"
    assert "a slip here would only be unknown" in answer.notes[0]
    answer = asked(given, r"\|x + y\| \le \|x - y\|")
    assert answer.status == "unknown"
    assert "no case could be made to meet" in answer.reason


@pytest.mark.parametrize(
    "link",
    [
        r"\sum_{i=1}^{10^9} a_i \ge 0",
        r"\mathbb{E}\left[\sum_{i=1}^{60} X_i\right] \le \sum_{i=1}^{60} \mathbb{E}|X_i|",
        r"\|x\|^{10^{100}} \ge 2^{2^{2^{2^{2^{9 + \|x\|}}}}}",
    ],
)
def test_what_is_too_large_is_left_open(link):
    assert asked("X_i independent", link, proofs=False).status == "unknown"


def test_deep_nesting_is_refused():
    with pytest.raises(ValueError, match="nested too deeply"):
        asked("", r"\int_0^1 " * 40 + "x" + r" dx" * 40 + r" \le 1")


@pytest.mark.parametrize(
    ("text", "is_met"),
    [(r"a_t > 0, \sum_{t=1}^T a_t = 1", True), ("x > 1, y = x^2, y < x", False), (r"\|x\| = 1, \|x\|_1 \ge 1.2", True)],
)
def test_whether_some_case_meets_conditions(text, is_met):
    assert some_case_meets(read_conditions(text, Notation(signed=True))) is is_met


def test_huge_values_do_not_pass_for_an_equality():
    given = r"x, y \in \mathbb{R}^n; \eta > 0; \beta > 0; f is \beta-smooth; g(z) = z - \eta \nabla f(z); g(x) = g(y)"
    link = r"\|x - y\| = \|g(x) - g(y)\|"
    assert asked(given + r"; \eta < 1/\beta", link, proofs=False).status != "fails"
