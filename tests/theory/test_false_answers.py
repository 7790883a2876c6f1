"""Questions that are easy to misread, each with others of its kind."""

import json

import pytest
import sympy
from sympy import Abs, Le, Max, Min, Sum
from typer.testing import CliRunner

from pacverify.cli import app
from theory import Step, compare, derive, parse, prove

CHECK = "% pacverify: check\n"
NOT_HOLDS, NOT_FAILS = ("fails", "unknown"), ("holds", "tested", "unknown")


@pytest.fixture
def audit(tmp_path):
    def run(text, suffix=".tex"):
        (path := tmp_path / f"paper{suffix}").write_text(text, encoding="utf-8")
        result = CliRunner().invoke(app, ["audit", str(path), "--json", "--seconds", "120"])
        return result.exit_code, json.loads(result.stdout)["checks"] if result.stdout else []

    return run


@pytest.mark.parametrize(
    ("given", "link", "allowed"),
    [
        ("p != q", r"p \le q", ["fails"]),
        (r"p \ne q", r"p \le q", ["fails"]),
        (r"p \neq q", "(p - q)^2 > 0", ["holds"]),
        ("p ≠ q", r"p - q \ne 0", ["holds"]),
        (r"n! = 6, n \in \mathbb{N}", r"n! \le 7", ["holds"]),
        (r"x \in [-1, 1]", r"\sqrt{x}^2 = x", ["unknown"]),
        (r"x \in [0, 1]", r"\sqrt{x}^2 = x", ["holds"]),
        (r"x \in [0, 1]", r"\frac{x}{x} = 1 + 0 x", ["unknown"]),
        (r"x \in [-1, 1]", r"e^{\ln(x)} \le x", ["unknown"]),
        (r"x \in [-1, 1]", r"\sqrt{x}^2 \le x^2", ["fails"]),
        (r"x \in [-1, 1], \sqrt{x}^2 \le 1", r"x^3 \ge 0", ["holds"]),
        (r"n \ge 1", r"\sum_{i=0}^n \frac{i}{i} = n + 1", ["unknown"]),
        (r"\|x\| \le 1, \|y\| \le 1", r"\|x - y\| \le 2", NOT_FAILS),
        (r"\|x\|_2 \le 1", r"\|x\|_\infty \le 1", NOT_FAILS),
        (r"x = 0", r"\|x\|^2 \le \|x\|", NOT_FAILS),
        (r"\|x\| \le 1", r"\|x\| \le 1/2", ["fails"]),
        ("", r"\sqrt{G^2 T} = G \sqrt{T}", ["holds"]),
        (r"G \in \mathbb{R}", r"\sqrt{G^2 T} = G \sqrt{T}", ["fails"]),
        ("", r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}", NOT_HOLDS),
        ("", r"\vec{x}^2 \ge 0", ["unknown", "tested"]),
        ("", "X^+ y = X^y", ["unknown"]),
        ("", r"x^- y \le x^{-y}", ["unknown"]),
        ("x > 1, f(x) = x^2", "(x+1)^2 = x^2 + 1", ["fails"]),
        (r"x > 1, |f(x) - g(x)| \le x", "(x+1)^2 = x^2 + 1", ["fails"]),
        (r"x > 1, y = -x", "x^2 = O(x)", ["fails"]),
        (r"x > 1, f(x) = -x", "x = O(x^2)", ["holds"]),
        (r"\Delta_a \le 1, |\hat\mu(a) - \mu(a)| \le \Delta_a", r"1/\Delta_a = O(1/\Delta_a^2)", ["holds"]),
        (r"\Delta_a \le 1, |\hat\mu(a) - \mu(a)| \le \Delta_a", r"1/\Delta_a^2 = O(1/\Delta_a)", ["fails"]),
        (r"y \in [-1, 1], k + y \le n", "k = O(n)", NOT_FAILS),
        (r"n \ge 1, y \in \mathbb{R}, k + y \le n", "k = O(n)", NOT_HOLDS),
        ("x > 0, log base 2", r"\log(1+x) \le x", ["fails"]),
        (r"x > 0, \log = \log_2", r"\log(4x) = 2 + \log x", ["holds"]),
        (r"x \in \mathbb{R}", "1 + |x| - x = O(1)", NOT_HOLDS),
        (r"y \in \mathbb{R}, k + y - |y| \le n", "k = O(n)", NOT_HOLDS),
        ("", r"h^2 \le h", ["unknown"]),
        ("", r"1/h^2 = O(1/h)", ["unknown"]),
    ],
)
def test_a_link(audit, given, link, allowed):
    _, (found,) = audit((given and f"% pacverify: given {given}\n") + f"{CHECK}\\[ {link} \\]")
    assert found["status"] in allowed, found


def test_a_part_that_cancels_is_named_where_it_is_not_defined(audit):
    _, (found,) = audit(f"% pacverify: given x \\in [-1, 1]\n{CHECK}\\[ \\sqrt{{x}}^2 = x \\]")
    assert found["reason"].startswith("sqrt(x) is not defined at x = -")


@pytest.mark.parametrize(
    ("prose", "given", "link", "status"),
    [
        ("All logarithms are base 2.", "x > 0", r"\log(1+x) \le x", "unknown"),
        (r"We write $\log$ for the logarithm to the base~$2$.", "x > 0", r"\log(1+x) \le x", "unknown"),
        (r"Here $\log$ is the binary logarithm.", "x > 0", r"\log(4x) = 2 + \log x", "unknown"),
        ("Logs are in base two.", "x > 0, log base e", r"\log(1+x) \le x", "holds"),
        ("Logs are in base two.", "x > 0", r"\ln(1+x) \le x", "holds"),
        ("Logs are in base two.", "n > 2", r"\log n = O(n)", "holds"),
        ("The logarithm is concave. The base 2 case is easy.", "x > 0", r"\log(1+x) \le x", "holds"),
    ],
)
def test_a_paper_that_speaks_of_base_two(audit, prose, given, link, status):
    assert audit(f"{prose}\n% pacverify: given {given}\n{CHECK}\\[ {link} \\]")[1][0]["status"] == status


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("% pacverify check\n", 2),
        ("% pacverfy: check\n", 2),
        ("%pac-verify: check\n", 2),
        ("% Pacverify; chek\n", 2),
        (f"% pacverify given n > 1\n{CHECK}", 2),
        (f"% pacverify audits this file\n% previously: check the constant\n{CHECK}", 0),
        (f"{CHECK}$n \\le 1$ and so", 3),  # the inline relation is checked, and is unknown
        (f"{CHECK}We have $n \\le 1$.\n\nLater,", 3),
        (f"{CHECK}We have $n \\le 1$.\\section{{Next}}", 3),
        (f"\\begin{{proof}}\n{CHECK}We have $n \\le 1$.\\end{{proof}}", 3),
        (f"{CHECK}Since $n \\ge 1$,\n\n", 0),
    ],
)
def test_no_comment_is_dropped_or_moved_in_silence(audit, text, code):
    assert audit(f"{text}\\[ n \\le 2n \\]")[0] == code


@pytest.mark.parametrize("text", ["", " \n", "% nothing yet\n", r"\begin{document}\end{document}"])
def test_a_manuscript_without_formulas_is_an_error(audit, text):
    assert audit(text)[0] == 2


@pytest.mark.parametrize(
    ("bound", "says", "status"),
    [
        ('"loss(x)" = "abs(x)"', "loss(a - b) <= a", "fails"),
        ('"loss(x)" = "sqrt(x^2)"', "loss(a - b) <= a", "fails"),
        ('"loss(x)" = "sqrt(x)^2"', "loss(a - b) <= a", "unknown"),
        ('"loss(x)" = "x/x"', "loss(a) <= 1", "unknown"),
        (r"""'total(n)' = '\sum_{i=1}^n 1/\sqrt{i}'""", "total(n) <= 2 sqrt(n)", "holds"),
        ('one = "1"', r"\sum_{i=1}^n i <= n^2/2", "fails"),
        ('"term(x)" = "1/x"', r"\sum_{i=1}^n term(i) <= 1 + \log(n)", "holds"),
    ],
)
def test_a_step_of_an_audit_file(audit, bound, says, status):
    variables = 'x = "(0, 1]"\na = "[0, 1]"\nb = "[0, 1]"\nn = "[1, inf) integer"'
    text = f"[variables]\n{variables}\n[bounds]\n{bound}\n[[steps]]\nsays = '{says}'"
    assert audit(text, ".toml")[1][0]["status"] == status


@pytest.mark.parametrize(
    ("f", "g", "given", "allowed"),
    [
        ("n/(n-k)", "n", ["k < n", "n, k integer"], ["holds"]),
        (r"\log(1+\exp(-\langle w,x\rangle))", "1", [], NOT_HOLDS),
        (r"\log(1+\exp(-\langle w,x\rangle))", "1", [r"\langle w,x\rangle > 0"], ["holds"]),
        (r"\exp(-\mathbb{E}[X])", "1", [], NOT_HOLDS),
        ("1/(1 + f(n))", "1", [], NOT_HOLDS),
        ("1", r"1 + \langle w,x\rangle", [], NOT_HOLDS),
        ("n", "k", [r"n + \mathbb{E}[X] <= k"], NOT_HOLDS),
        ("1 + |x| - x", "1", [], NOT_HOLDS),
        ("k", "n", ["k != n"], ["fails"]),
        ("2^log(n)", "Omega(n)", ["log base 2"], ["holds"]),
        ("sqrt(n - 3)^2 + 3", "n", [], ["unknown"]),
    ],
)
def test_a_comparison(f, g, given, allowed):
    assert compare(f, g, given=given, seconds=120).status in allowed


@pytest.mark.parametrize("text", [r"n!= 6", r"\binom{n}{2} n!=6"])
def test_a_factorial_before_an_equals_sign_is_not_guessed(text):
    with pytest.raises(ValueError, match="ambiguous"):
        compare("n", "n", given=text)


def test_a_stated_range_replaces_that_of_a_name():
    eps = parse("eps")
    assert prove(Step("", (eps <= 5,), sympy.exp(eps) - 1 <= 2 * eps)).status == "refuted"


def test_an_index_must_be_what_it_is_declared_to_be():
    n, t = sympy.symbols("n t", integer=True, positive=True)

    def status(smaller, larger):
        return prove(Step("", (), Le(smaller, larger, evaluate=False))).status

    assert status(n + 1, Sum(Min(1, t), (t, 0, n))) == status(Sum(Min(1, t), (t, 0, n)), n) == "unknown"
    assert status(n, Sum(Min(1, t), (t, 1, n))) == "proved"


def test_a_hypothesis_that_does_not_bear_on_a_step_changes_nothing_unless_it_is_false():
    x, y = sympy.symbols("x y", real=True)
    for claim, status in ((x**2 >= x - 1, "proved"), (x**2 >= x, "refuted")):
        assert prove(Step("", (sympy.sin(y) <= y,), claim)).status == status
        assert prove(Step("", (y > 1, y < 1), claim)).status == "vacuous"


def test_a_derivation_states_that_its_means_exist():
    def theorem(let, by):
        (z,) = let.variables("z")
        law, y = let.distribution("D", z), let.fixed("y")
        small, large = Abs(y(z)), Max(Abs(y(z)) + 1, 2 * Abs(y(z)))
        let.claim(claim := law.mean(small) < law.mean(large))
        return by.arithmetic(claim, by.averaging(law, small + 1 <= large))

    hypothesis = derive(theorem).setting[-1]
    assert "exist and are finite" in hypothesis
    assert "E_{z~D}[Abs(y(z))]" in hypothesis
