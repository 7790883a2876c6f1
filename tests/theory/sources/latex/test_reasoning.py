"""What a link takes from the paper around it, and what `--all` finds credible."""

import re

import pytest

from theory.findings import check
from theory.sources.latex.document import read

HOEFFDING = r"""\begin{lemma}Let $X_1, \dots, X_n$ be ? random variables with $X_i \in [0, 1]$.
For $n \ge 1$ and $t > 0$, \[ \Pr\left[ \sum_{i=1}^n (X_i - \mathbb{E}[X_i]) > t \right] \le e^{-2t^2/n}. \]
\end{lemma}"""

CHECK = "\n% pacverify: check\n"


def lemma(statement, *displays, title=""):
    return f"\\begin{{lemma}}{statement}\\end{{lemma}}\n{proof(*displays, title=title)}"


def proof(*parts, title=""):
    body = "\n".join(part if "$" in part or "%" in part else f"We get \\[ {part}. \\]" for part in parts)
    return f"\\begin{{proof}}{title}\n% pacverify: check proof\n{body}\n\\end{{proof}}\n"


def statuses(links):
    found = [check(link) for link in links]
    return "".join(one.answer.status[0] for one in found).replace("t", "h"), "\n".join(map(str, found))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (lemma(r"Let $x \ge 1$. Then $x \le x^3$.", r"x \le x^2 \le x"), "hf"),
        (lemma(r"If $x \ge 1$, then $x \ge 2$.", r"x^2 \ge 2x"), "f"),
        (lemma(r"For all $x \ge 1$, $x \ge 2$.", r"x^2 \ge 2x"), "f"),
        (lemma(r"Let $a, b \in [0, 1]$.", r"ab \le a + b \le ab + 1 \le a + 1/2"), "hhf"),
        (lemma(r"Let $m$ be a positive integer.", r"3m \le m^2 + 2"), "h"),
        (lemma(r"Let $n \ge 1$ be an even prime.", r"n^2 \le 2n"), "u"),
        (lemma(r"Let $n \ge 1$ be the sample size.", r"n^2 \le 2n"), "f"),
        (lemma(r"If $n \ge 3$, then A. If $n \le 2$, then B.", r"3n \le n^2"), "u"),
        (lemma(r"There is $n \ge 3$ with $n \le 4$.", r"3n \le n^2"), "u"),
        (lemma(r"Let $n \ge 3$.", r"3n \le n^2") + proof(r"3n \le n^2"), "hf"),
        (
            r"\begin{lemma}\label{a}Let $n \ge 3$.\end{lemma}"
            + lemma(r"Let $n \le 2$.", r"3n \le n^2", title=r"[Proof of Lemma~\ref{a}]"),
            "h",
        ),
        (
            "\\begin{lemma}\n% pacverify: given n \\ge 3\n\\end{lemma}" + proof(r"3n \le n^2 \le 3n"),
            "hf",
        ),
        (proof(r"With $k = 2$, \[ n^2 \le kn. \]", r"n^3 \le 2n^2"), "ff"),
        (proof(r"For $n$, we can write \[ n^2 = 2n. \]"), "f"),
        (proof(r"We have \[ n^2 \le 2n, \] where the last step is like $1 \le 2$."), "f"),
        (proof(r"It suffices to show $n \le 2$.", r"n^2 \le 2n"), "f"),
        (lemma(r"Then A is true if the following holds: \[ n \ge 3. \]", r"3n \le n^2"), "h"),
        (lemma(r"Let $a = b = 2c$.", r"a + b = 4c"), "h"),
        (lemma(r"Suppose \[ n^2 \ge \what. \]", "% pacverify: given n \\ge 1", r"3n \le n^2"), "u"),
        (proof(r"By induction we show that \[ n^2 \le 2n. \] So let $k$ be fixed.", r"k \le 2k"), "h"),
        (proof("% pacverify: given F(a) \\ge 1, a > 0", r"F(a) \ge F(a + 1)"), "u"),
        (proof("% pacverify: given a, b, w > 0", r"a + w = (1 + b) a"), "u"),
        (proof("% pacverify: given s, t > 0", r"Consider $s \le t \in \what$.", r"s^2 \le st"), "u"),
        (proof(r"Suppose $n \ge 3$.", r"3n \le n^2"), "u"),
        (proof(r"If $n \ge 3$, then \[ 3n \le n^2. \]"), "h"),
    ],
)
def test_hypotheses(written, text, expected):
    found, printed = statuses(written(text).links)
    assert found == expected, printed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"We write $m := 2n$." + proof(r"m^2 = 4n^2 = 3mn"), "hf"),
        (proof(r"Let $m = 2n$.", r"m^2 = 4n^2", r"Now let $m = 3n$.", r"m^2 = 9n^2"), "hh"),
        (proof(r"2n =: m", r"m + n = 3n"), "h"),
        (proof(r"We have \[ m + n = 3n, \] where $m = 2n$."), "h"),
        (r"We write $m := 2n$." + lemma(r"Let $m \ge 1$.", r"m + n \le 3n"), "f"),
        (proof(r"Let $m := 2n$.", r"m \le 2n") + proof(r"m + n \le 3n"), "hf"),
    ],
)
def test_definitions(written, text, expected):
    found, printed = statuses(written(text).links)
    assert found == expected, printed


def test_what_is_taken_from_the_text_is_echoed_with_its_place(written):
    (link,) = written(lemma("\n" + r"Let $x \ge 1$.", r"x \le x^2")).links
    assert r"the hypothesis x \ge1, at paper.tex:2" in check(link).text()


def test_a_link_uses_an_earlier_one_and_says_so(written):
    first, second = map(check, written(proof(r"R_T \le \sqrt{T}", r"R_T^2 + T \le 2T")).links)
    assert (first.answer.status, second.answer.status) == ("unknown", "holds")
    assert r"the link R_T \le \sqrt{T}" in second.text()


def test_a_link_that_fails_is_not_assumed_and_is_named_where_it_spreads(written):
    findings = [check(link) for link in written(proof(r"n^2 \le 2n", r"n^3 \le 2n^2", r"n^2 \le 3n - 2")).links]
    assert [one.answer.status for one in findings] == ["fails"] * 3
    assert ["follows from the link at paper.tex:3" in one.text() for one in findings] == [False, True, False]


@pytest.mark.parametrize("citation", [r"By \eqref{a},", "\n% pacverify: given \\eqref{a}\n"])
def test_a_cited_equation_is_used(written, citation):
    text = r"\begin{equation}\label{a} k \le d \end{equation}\section{Later}"
    assert statuses(written(rf"{text}{citation}{CHECK}\[ k^2 \le kd \]").links)[0] == "h"
    assert statuses(written(rf"{text}{CHECK}\[ k^2 \le kd \]").links)[0] == "f"


@pytest.mark.parametrize(
    ("text", "alarms"),
    [
        (r"\[ (a + b)^2 = a^2 - 2ab + b^2 \]", 1),
        (r"\[ (a + b)^2 = a^2 + 2ab + b^2 \]", 0),
        (r"\[ a^2 + b^2 \le 2ab \]", 1),
        (r"\[ \|x + y\|^2 = \|x\|^2 - 2\langle x, y \rangle + \|y\|^2 \]", 1),
        (r"\[ \|x\|^2 + \langle x, y \rangle + \langle y, x \rangle + \|y\|^2 = \|y\|^2 + \|x\|^2 \]", 0),
        (r"\[ \ln 2 = 0.693 \] \[ 0 = 1 \]", 0),
        (r"\[ k = \lfloor x \rceil \]", 0),
        (r"\[ 2^{10} \le 1000 \]", 1),
        (r"\[ n^2 \le 2n \]", 0),
        (r"\[ \Pr[\bigcap \overline{E}_i] = 1 - \Pr[\bigcup E_i] \]", 0),
        (r"\[ \mathbb{E}[X | v \in A] \Pr[v \in A] = \frac{1}{2} \mathbb{E}[X | v \in A] \]", 0),
        (r"\begin{lemma}Let $E$ be $n$ events. Then \[ \Pr[\bigcup_{i=1}^n E_i] \le \sum_i \Pr[E_i] \]\end{lemma}", 0),
        (r"\[ m = 2n + 1 \] \[ R_T \le \sqrt{T} \] \[ x^2 + y^2 = 1 \]", 0),
        (r"\begin{lemma}Let $x \in [0, 2]$. Then \[ x^2 \le x. \]\end{lemma}", 1),
        (r"\begin{lemma}Let $x \in [0, 2]$ be small. Then \[ x^2 \le x. \]\end{lemma}", 0),
        (r"Let $X_i$ denote a load. Suppose that $X_{i-1} = t$, then \[ \mathbb{E}[X_i] \le t/2. \]", 0),
        (r"Suppose that \[ (a + b)^2 = a^2 - 2ab + b^2. \]", 0),
        ("% pacverify: skip\n" + r"\[ (2^{10} \le 1000 \]", 0),
        (r"\[ f(g(x) \le 1 \] \[ [a + b) \] \[ a \rangle \]", 3),
        (r"\[ x \in (0, 1] \cup [2, 3) \cup \{4\} \quad \text{a) so} \] \[ y \in ]0, 1[ \]", 0),
        (r"\begin{align} a &= \left( b \right. \\[2pt] & \left. + c \right) \end{align}", 0),
        (r"\[ \langle u | v \rangle |x\rangle |0\rangle = \langle y | \] \[ \text{if (even } n) \]", 0),
        (r"\[ (1, 0, 1) + (1, 1, 0) = (0, 1, 1) \]", 1),
        (r"Over $\mathbb{F}_2$, \[ (1, 0, 1) + (1, 1, 0) = (0, 1, 1) \]", 0),
        (r"\begin{lemma}Let $n > 0$, $c > 0$, $n c \le 1$ and $\Delta > 0$. Then \[ n \le c/\Delta. \]\end{lemma}", 0),
        (HOEFFDING.replace("?", "i.i.d."), 0),
        (HOEFFDING.replace("?", ""), 1),
        (r"\[ a = \left\{ \begin{array}{ll} 1 & x \\ 0 & y \end{array} \right. \]", 0),
        (r"\[ a = \left \{ \begin{array}{ll} 1 & x \\ 0 & y \end{array} \right . \]", 0),
        (r"\[ (123)(12) = (13) \]", 0),
        (r"\[ (2 + 1)(3) = 6 + 4 \]", 1),
    ],
)
def test_alarms_without_any_mark(saved, text, alarms):
    found, printed = statuses(read(saved(text), everything=True).unmarked)
    assert found.count("f") == alarms, printed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (lemma(r"Descent with $n \ge 1$ satisfies \[ n^2 \le 2n. \]", r"n^3 \le 2n^2"), "f"),
        (
            lemma(r"Let $f$ be convex and $L$-smooth.", "% pacverify: given x, y \\in \\mathbb{R}^d").replace(
                r"\end{proof}", r"\[ \|\nabla f(x) - \nabla f(y)\| \le L \|x - y\| \]\end{proof}"
            ),
            "h",
        ),
        (lemma(r"Take $n$ independent random signs.", r"n^2 \le 2n"), "f"),
        (proof(r"So $x$ satisfies \[ (x + 1)^2 = x^2 + 2x^3 + x^4. \]"), "u"),
        (proof(r"For $n$ we get \[ n^2 \le 2n, \] a contradiction."), "u"),
        (proof(r"Equality holds at $x = 1$.", r"x^2 \le x"), "u"),
        (proof("We use $n$ to show \\begin{align} n^2 &\\le 2n \\\\\n &\\le 3n \\end{align}"), "fh"),
        (proof(r"Here is $n$. Suppose that \[ 2 \le n \le 3. \]", r"n \le 2n"), "h"),
        (
            proof(
                "% pacverify: given w, x \\in \\mathbb{R}^d", r"Let $w \in \mathcal{R}^d$.", r"w^\top x = \|w\| \|x\|"
            ),
            "f",
        ),
        (r"\[ W_t = 2t \]" + proof("% pacverify: given W_t = 2t", r"W_t^2 + t \le 5t"), "f"),
        (lemma(r"If the following hold: \begin{enumerate}\item $n \ge 3$\end{enumerate} then A.", r"3n \le n^2"), "h"),
        (lemma(r"The following hold: \begin{enumerate}\item $n \ge 3$\end{enumerate}", r"3n \le n^2"), "f"),
        (proof(r"The bound is best at $a = 1/M$.", r"a M \ge 1"), "u"),
        (proof(r"This needs care (note that $n \ge 3$ is easy).", r"3n \le n^2"), "u"),
        (proof(r"Note that $a = 1/M$.", r"a M \ge 1"), "h"),
        (proof(r"A \subseteq B", r"n \le 2n"), "h"),
        (proof(r"f(g(n) \le 1"), "f"),
        (r"Define $W_t = 2t$. \section{Later}" + proof(r"W_t + t = 3t \le W_t + 2t"), "hh"),
    ],
)
def test_what_the_prose_makes_of_a_display(written, text, expected):
    found, printed = statuses(written(text).links)
    assert found == expected, printed


@pytest.mark.parametrize("link", [r"R_T + n \le 2\sqrt{T} + n", r"\Pr[X \what] = e^{-t}", r"\lim \what \leq 1"])
def test_the_given_that_an_unknown_link_advises_makes_it_assumed_and_no_other(written, link):
    (advice,) = re.findall("% pacverify: given .*", statuses(written(proof(link)).links)[1])
    quoted, false = written(proof(f"\\begin{{gather}}\n{advice}\n{link} \\\\ 2T \\le T \\end{{gather}}")).links
    assert [check(quoted, strict=strict).outcome for strict in (False, True)] == ["passed", "undecided"]
    assert (check(quoted).verdict, check(false).verdict) == ("assumed", "fails")


@pytest.mark.parametrize(
    "text", [proof(r"x^2 \le x"), proof("% pacverify: given u > 1, u < 0", r"u \le u - 1")], ids=["false", "empty"]
)
def test_no_trust_is_advised_for_a_link_that_seems_false(written, text):
    found, printed = statuses(written(text).links)
    assert (found, "pacverify: given" in printed) == ("u", False)


def test_a_lost_square_is_found_under_the_hypotheses(written):
    text = lemma(r"Let $0 < \eta \le 1/L$.", r"L \eta \le \eta")
    assert statuses(written(text).links)[0] == "f"


def test_a_display_that_opens_with_a_sign_goes_on_from_the_one_before(written):
    text = proof("% pacverify: given x > 0", r"Since $x > 0$, \[ x \le 2x \] \[ = x + x \] \[ \le x. \]")
    assert statuses(written(text).links)[0] == "hhf"


def test_a_comment_says_how_to_read_a_macro_whatever_the_manuscript_defines(written):
    comment = r"% pacverify: \newcommand{\paired}[2]{\langle #1, #2 \rangle} \def\half{\frac{1}{2}}"
    text = rf"""{comment}
    \def\half{{\ifnum 1>0 .5\fi}}
    % pacverify: check, given x, y \in \mathbb{{R}}^d
    \[ \paired{{x}}{{y}} \le \half \|x\|^2 + \half \|y\|^2 \le \paired{{x}}{{x}} \]"""
    assert statuses(written(text).links)[0] == "hf"
    letters, said = statuses(written(text.removeprefix(comment)).links)
    assert letters == "uu"
    assert r"% pacverify: \newcommand{\paired}" in said


def test_a_display_that_opens_with_dots_goes_on_from_the_last(written):
    text = proof("% pacverify: given x > 1", r"x \le x^2", r"Since $x$ is large,", r"\dots \le x^3", r"\dots \le x")
    assert statuses(written(text).links)[0] == "hhf"


def test_a_cited_alternative_is_not_assumed(written):
    def cites(lead):
        statement = rf"\begin{{lemma}}{lead} \begin{{equation}}\label{{a}} n \ge 3 \end{{equation}}\end{{lemma}}"
        return statuses(written(statement + proof(r"By \eqref{a}, for $n$, we have \[ 3n \le n^2. \]")).links)[0]

    assert cites("We have") == "h"
    assert cites("At least one of the following is true:") != "h"


def test_the_preamble_is_read_once_though_each_subfile_names_it(written):
    part = r"\documentclass{standalone} \input{macros} \begin{document} ? \end{document}"
    others = {"macros.tex": r"\let\old\ln \def\ln{\old}", "part.tex": part.replace("?", proof(r"\ln 2 \le 1"))}
    document = written(part.replace("?", r"\input{part}"), others)
    assert (statuses(document.links)[0], list(document.problems)) == ("h", [])


@pytest.mark.parametrize(
    ("given", "is_assumed"), [("X, Y independent; Z, W independent", True), ("X, Y, Z independent", False)]
)
def test_independence_across_two_conditions_is_listed_as_assumed(written, given, is_assumed):
    text = proof(f"% pacverify: given {given}", r"\mathbb{E}[XZ] = \mathbb{E}[X] \mathbb{E}[Z]")
    found, printed = statuses(written(text).links)
    assert (found, "is independent of" in printed) == ("h", is_assumed)
