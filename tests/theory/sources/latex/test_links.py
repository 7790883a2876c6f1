"""The verdict on each link of a marked display."""

from pathlib import Path

import pytest

from theory.findings import check

LINES = (Path(__file__).parent / "links.txt").read_text(encoding="utf-8").splitlines()
CASES = [line.split(" ==> ") for line in LINES if not line.startswith("#")]


def findings(manuscript):
    return [check(link) for link in manuscript.links]


@pytest.mark.parametrize(("given", "display", "expected"), CASES)
def test_verdicts(written, given, display, expected):
    comment = "" if given == "-" else f"% pacverify: given {given}\n"
    found = findings(written(f"{comment}% pacverify: check\n\\[ {display} \\]"))
    assert "".join(finding.answer.status[0] for finding in found) == expected, "\n".join(f.text() for f in found)


def test_a_given_ends_with_its_environment(written):
    display = "% pacverify: check\n\\[ k = O(d^2) \\]\n"
    proof = f"\\begin{{proof}}{display}\\end{{proof}}"
    text = f"\\begin{{lemma}}\n% pacverify: given k \\le d\n{proof}{display}\\end{{lemma}}{display}"
    assert [finding.answer.status for finding in findings(written(text))] == ["holds", "holds", "fails"]


def test_a_failure_is_told_in_the_authors_notation(written):
    text = "\\def\\acc{\\varepsilon}\\def\\size{n}\n% pacverify: check\n"
    text += "\\[ \\size/\\acc^2 \\le \\size/\\acc = O(\\size) \\]"
    exact, order = findings(written(text))
    assert exact.text().startswith(rf"{exact.link.file}:3: fails: \size/\acc^2 \le \size/\acc")
    assert set(exact.answer.point) == set(order.answer.path) == {r"\size", r"\acc"}


def test_a_size_keeps_its_bars_and_a_norm_its_macro(written):
    text = r"\def\cH{\mathcal{H}}\def\w{\mathbf{w}}\newcommand{\norm}[1]{\left\|#1\right\|}\def\card#1{\lvert#1\rvert}"
    display = r"\[ \card{F} \norm{\w}_2^2 |\cH| \le \norm{\w}_2, \quad |\cH|^2 = O(|\cH|) \]"
    exact, order = findings(written(f"{text}\n% pacverify: check\n{display}"))
    assert set(exact.answer.point) == {r"\card{F}", r"\norm{\w}_2", r"|\cH|"}
    assert (order.answer.path, order.answer.region) == ({r"|\cH|": "t"}, (r"|\cH| in [2, inf)",))


@pytest.mark.parametrize(
    ("display", "left", "right"),
    [
        (r"1/n \ge n^2", "1/3", "9"),
        (r"\ln n \le 1.0986", "about 1.09861", "5493/5000"),
        (r"\sum_{i=1}^n 1/i < 0", "11/6", "0"),
        (r"2^{50} \le 10^9", "about 1.126e+15", "1000000000"),
    ],
)
def test_a_counterexample_gives_the_values_of_both_sides(written, display, left, right):
    (finding,) = findings(written(f"% pacverify: given n = 3\n% pacverify: check\n\\[ {display} \\]"))
    assert finding.details()[-2:] == [f"  the left side is {left}", f"  the right side is {right}"]


@pytest.mark.parametrize(
    ("given", "display", "otherwise"),
    [
        (r"n \ge 2", r"1 + \log n \le 2\log n", "holds for base 2"),
        (r"n \ge 2", r"2^{\log n} = \Theta(n)", "holds for base 2"),
        (r"0 < \delta < 1", r"\log(2/\delta) = O(\log(1/\delta))", r"holds for \delta up to 1/4"),
    ],
)
def test_a_failure_that_another_convention_would_mend_says_so_first(written, given, display, otherwise):
    (finding,) = findings(written(f"% pacverify: given {given}\n% pacverify: check\n\\[ {display} \\]"))
    assert finding.answer.status == "fails"
    assert otherwise in finding.details()[0]


@pytest.mark.parametrize(
    ("lemma", "link", "status"),
    [
        (r"Suppose $a_t \le 1$ for $t = 2, \dots, T$.", r"\sum_{t=1}^T a_t \le T", "fails"),
        (r"Suppose $a_t \le 1$ for $t = 1, \dots, T$.", r"\sum_{t=1}^T a_t \le T", "tested"),
        (r"Suppose $a_t \le 1$ for all $t \in [T]$.", r"\sum_{t=1}^{T+1} a_t \le T + 1", "unknown"),
        (r"Suppose \[ \forall t \le T, a_t \le 1. \]", r"\sum_{t=1}^T a_t \le T", "tested"),
        (r"Let $j = \arg\max_{a \in [K]} \mu_a$.", r"\mu_j \ge \mu_1", "tested"),
        (r"Let $X$ be a zero-mean random variable.", r"\mathbb{E}[X^2] = \mathrm{Var}(X)", "tested"),
        (
            r"Suppose $|g(x) - f(x)| \le \epsilon$ for all $x \in S$. Let $\hat x \in \arg\min_{x \in S} g(x)$.",
            r"f(\hat x) \le \min_{x \in S} f(x) + \epsilon",
            "fails",
        ),
    ],
)
def test_what_a_lemma_says_of_an_index_is_kept(written, lemma, link, status):
    text = f"\\begin{{lemma}} {lemma} \\end{{lemma}}\\begin{{proof}}\n% pacverify: check proof\n"
    (finding,) = findings(written(f"{text}We have \\[ {link} \\]\\end{{proof}}"))
    assert finding.answer.status == status, finding.text()


@pytest.mark.parametrize(
    ("between", "equation", "status"),
    [("", "f(x) = 2x", "holds"), (r"\chapter{Next}", "f(x) = 2x", "unknown"), ("", "f(1) = 2", "unknown")],
)
def test_an_equation_of_the_running_text_serves_its_own_chapter(written, between, equation, status):
    proof = "\\begin{proof}\n% pacverify: check proof\nWe have \\[ a f(1) = a + a \\]\\end{proof}"
    (finding,) = findings(written(f"\\chapter{{First}} We get \\[ {equation} \\] {between} {proof}"))
    assert finding.answer.status.replace("tested", "holds") == status, finding.text()


def test_a_given_replaces_the_papers_definition_at_any_index(written):
    proof = "\\begin{proof}\n% pacverify: check proof, given y_{k-1} = x_{k-1} + z_k; x_k, z_k \\in \\mathbb{R}\n"
    (finding,) = findings(written(f"Let $y_k := x_k + z$. {proof} So \\[ y_k \\ge x_k \\]\\end{{proof}}"))
    assert finding.answer.status == "fails", finding.text()


@pytest.mark.parametrize(
    ("proof", "statuses"),
    [
        (r"Let \[ a := b = 2c. \] Then \[ c < 2c. \]", ["holds"]),
        (r"So \[ x \le 2x \] \normalsize Consider two cases: $x \le 1$ and $x > 1$.", ["holds"]),
        ("So \\[ x < 2x \\]\n% pacverify: skip proof\n\\begin{proof} So \\[ 2 < 1 \\] \\end{proof}", ["holds"]),
        (r"So \[ x^2 \le x \] \normalsize Let $x \le 1$.", ["unknown"]),
        (r"Consider the cases $x \le 1$ and $y \le 1$. Then \[ x^2 \le x \]", ["unknown"]),
        ("Let $x > 2$.\n% pacverify: given 0 < x < 1\nThen \\[ x^2 \\le x \\]", ["holds"]),
    ],
)
def test_what_stands_around_a_link_does_not_spoil_it(written, proof, statuses):
    found = findings(written(f"\\begin{{proof}}\n% pacverify: check proof\n{proof}\n\\end{{proof}}"))
    assert [finding.answer.status for finding in found] == statuses


@pytest.mark.parametrize(
    ("equation", "given", "link", "status"),
    [
        (r"f(1) = 2a", "a > 0", r"a f(1) = 2a^2", "unknown"),
        (
            r"f(x) = \log(1 + \exp(x))",
            r"f_i convex; w_i \ge 0; \mathbf{y} \in \mathbb{R}^d; g(\mathbf{x}) = \sum_i w_i f_i(\mathbf{x})",
            r"g(\mathbf{y}) = \sum_i f_i(\mathbf{y})",
            "fails",
        ),
    ],
)
def test_an_equation_of_the_chapter_about_something_else_is_not_used(written, equation, given, link, status):
    proof = f"\\begin{{proof}}\n% pacverify: check proof, given {given}\nWe have \\[ {link} \\]\\end{{proof}}"
    (finding,) = findings(written(f"We get \\[ {equation} \\] {proof}"))
    assert finding.answer.status == status, finding.text()
    assert "uses the equation" not in finding.text()
