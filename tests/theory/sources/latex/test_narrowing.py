"""A link is asked again on its own names. That may settle it, but must never blame it for a fact that was left out."""

import numpy as np
import pytest

from theory.findings import check

# This cannot be read, but it only defines another name.
HARD = r"u = \what(x)"


def verdict(written, given, display):
    (link,) = written(f"% pacverify: check, given {given}\n\\[ {display} \\]").links
    return check(link).answer


@pytest.mark.parametrize(
    ("display", "status"),
    [
        (r"\|(x, y)\|^2 = x^2 + y^2", "tested"),
        (r"\|(x, y)\|^2 = x^2 + 2y^2", "fails"),
        (r"\|(x, y)\| \le |x| - |y|", "fails"),
        (r"\|(x, y)\|^2 = y^2", "unknown"),  # a name on one side only may have been given a value
        (r"\|(x, y)\| \le 3(|x| + |y|)/4", "unknown"),  # a hypothesis can sharpen a constant
    ],
)
def test_a_condition_on_other_names_does_not_stand_in_the_way(written, display, status):
    assert verdict(written, rf"x, y \in \mathbb{{R}}; {HARD}", display).status == status


def test_a_condition_on_its_own_names_still_does(written):
    assert verdict(written, r"x \in \mathbb{R}; \|(x, x)\| < -1", r"\|(x, x)\| = 3|x|").status == "unknown"


def test_a_shared_term_need_not_be_readable_and_the_answer_says_that_it_was_left_out(written):
    true, false = (
        verdict(written, "a, b > 0", rf"\what{{a}} + (a + b)^2 = a^2 + {k}ab + b^2 + \what{{a}}") for k in (2, 3)
    )
    assert (true.status, false.status) == ("holds", "fails")
    assert "on its own names" in true.notes[0]


@pytest.mark.parametrize(
    "display",
    [
        r"\what + \sum_{i=1}^n a_i - b_i = \what + \sum_{i=1}^n a_i - \sum_{i=1}^n b_i",
        r"\what + \max_{x \in [0, 1]} x - x^2 = \what + \max_{x \in [0, 1]} x - 3/4",
        r"\what + a_1 + \dots + a_n = \what + a_n + \dots + a_1",
    ],
)
def test_a_term_that_runs_on_is_not_taken_apart(written, display):
    assert verdict(written, "n > 1", display).status != "fails"


@pytest.mark.parametrize("seed", range(12))
def test_leaving_out_shared_terms_keeps_the_truth_of_a_sum(written, seed):
    rng = np.random.default_rng(seed)
    terms = {"a": 1, "2b": 4, "(a - b)": -1, "|a - 2b|": 3, r"\frac{a - b}{b}": -0.5, "ab^{-1}": 0.5}
    sides, values = [], []
    for _ in range(2):
        chosen = [(rng.choice(["+", "-"]), term) for term in rng.choice(list(terms), 3)]
        sides.append(r"\what " + " ".join(f"{sign} {term}" for sign, term in [*chosen, ("+", "a")]))
        values.append(sum(terms[term] * (1 if sign == "+" else -1) for sign, term in chosen))
    answer = verdict(written, "a = 1; b = 2", r" \le ".join(sides))
    assert (answer.status == "holds") == (values[0] <= values[1])


@pytest.mark.parametrize("rest", ["O(n)", "o(1)", r"\text{const}"])
def test_a_term_that_may_differ_from_its_twin_is_not_cancelled(written, rest):
    display = rf"\what + (n + 1)^2 + {rest} = \what + n^2 + n + {rest}"
    assert verdict(written, "n > 1", display).status == "unknown"
    assert verdict(written, "n > 1", display.replace(rest, "m")).status == "fails"


def test_a_slip_that_no_o_term_absorbs_is_found_on_its_own_names(written):
    given = r"n \ge 3; m = \what(n)"
    answers = (verdict(written, given, rf"(n + 1)^2 + O(n) = {k}n^2 + O(n)") for k in ("", 2))
    assert [answer.status for answer in answers] == ["holds", "fails"]


@pytest.mark.parametrize(
    "given",
    [
        r"x - y \le \what(z); \what(z) \le 0; y - x \le \what(z)",
        r"\|u\| + \sin \|u\| = -(x - y)^2",
        r"z = \what(x - y); z \le 0",
    ],
)
def test_a_link_does_not_fail_without_a_condition_that_restricts_its_names(written, given):
    given = rf"x, y \in \mathbb{{R}}; {given}"
    assert verdict(written, given, r"\|(x, y)\|^2 = 2xy").status == "unknown"
    assert verdict(written, given, r"\|(x, y)\|^2 = x^2 + y^2").status == "tested"


def test_a_law_is_kept_as_the_definition_of_what_is_drawn_from_it(written):
    display = r"\what + \mathbb{E}[X^2] = \what + \mathbb{E}[X]"
    assert verdict(written, r"X \sim \mathrm{Bernoulli}(p); p \in (0, 1)", display).status == "tested"


@pytest.mark.parametrize(
    ("lemma", "status"),
    [
        (r"Let $x, y \in \mathbb{R}^d$.", "fails"),
        (r"Let $x, y \in \mathbb{R}^d$ with $\what(x, y) \le 1$.", "unknown"),
        (r"Let $x \in \mathbb{R}^d$, and let $y$ be a conjugate direction.", "unknown"),
    ],
)
def test_no_edit_makes_a_link_fail_beside_an_unused_condition_on_its_names(written, lemma, status):
    display = r"\[ \|x + y\|^2 = \|x\|^2 - 2\langle x, y \rangle + \|y\|^2 \]"
    proof = f"\\begin{{proof}}\n% pacverify: check proof\n{display}"
    (link,) = written(rf"\begin{{lemma}} {lemma} \end{{lemma}} {proof} \end{{proof}}").links
    assert check(link).answer.status == status


@pytest.mark.parametrize(("words", "fails"), [("with equality if", True), ("if", False)])
def test_the_case_of_equality_is_no_hypothesis(written, words, fails):
    lemma = rf"Let $x, y \in \mathbb{{R}}^d$. Then $\|x + y\| \le \|x\| + \|y\|$ {words} $x = y$."
    proof = "\\begin{proof}\n% pacverify: check proof\n\\[ \\|x + y\\|^2 = 2\\|x\\|^2 + 2\\|y\\|^2 \\]"
    (link,) = written(rf"\begin{{lemma}} {lemma} \end{{lemma}} {proof} \end{{proof}}").links
    assert (check(link).answer.status == "fails") == fails
