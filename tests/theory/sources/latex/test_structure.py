"""Which links a source has, where they stand, and what their sides say. Nothing here needs a solver."""

import contextlib
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from theory import parse
from theory.sources.latex.chains import excerpts_of
from theory.sources.latex.files import MAX_BYTES
from theory.sources.latex.reading import question_of
from theory.sources.latex.rows import UNCLEAR
from theory.sources.latex.scanner import scan

CHECK = "% pacverify: check\n"


def links(path):
    return [excerpt for formula in scan(path).formulas if formula.marked for excerpt in excerpts_of(formula)]


def compact(link):
    return re.sub(r"\s", "", f"{link.left.latex}{link.kind}{link.right.latex}")


@pytest.mark.parametrize(
    ("preamble", "side", "meaning"),
    [
        (r"\newcommand{\acc}{\varepsilon}", r"d/\acc^2", "d/eps^2"),
        (r"\newcommand*\ratio[2][n]{\frac{#2}{#1}}", r"\ratio{d} + \ratio[k+1]d", "d/n + d/(k+1)"),
        (r"\def\sq#1{#1^2}\def\a{n}\def\b{d}", r"\sq k\a\b", "k^2 n d"),
        (r"\def\pair(#1,#2){\frac{#1}{#2}}", r"\pair(n+1,d)", "(n+1)/d"),
        (r"\def\top{n+1}\def\low{d+1}", r"\frac\top\low", "(n+1)/(d+1)"),
        (r"\DeclareMathOperator*{\Opt}{OPT}", r"\Opt + 1", "OPT + 1"),
        (
            r"\DeclarePairedDelimiter\ceil{\lceil}{\rceil}",
            r"\ceil{n} + \ceil*{d} + \ceil[\Big]{k}",
            "ceil(n)+ceil(d)+ceil(k)",
        ),
        (r"\DeclarePairedDelimiterX{\dist}[2]{\lvert}{\rvert}{#1-#2}", r"\dist*{a}{b}", "|a - b|"),
        (r"\DeclarePairedDelimiter\p()\let\q\p\def\p{\@ifstar{\q}{\q*}}", r"2\p{n+1}", "2n + 2"),
        (r"\let\oldlog\log\renewcommand{\log}{\oldlog_2}", r"\log(n)", "log2(n)"),
        (r"\NewDocumentCommand{\pw}{O{2} m}{#2^{#1}}", r"\pw{n} + \pw[3]{d}", "n^2 + d^3"),
        (r"\NewDocumentCommand{\pw}{m o}{#1\IfValueT{#2}{^{#2}}}", r"\pw{n} + \pw{d}[3]", "n + d^3"),
        (r"\NewDocumentCommand{\pw}{o m}{\IfNoValueTF{#1}{2 #2}{#2^{#1}}}", r"\pw{n} + \pw[3]{d}", "2n + d^3"),
        (r"\newcommand{\maker}[1]{\newcommand{#1}[1]{##1^2}}\maker\sq", r"\sq n", "n^2"),
        (r"\newcommand{\x}{n}\providecommand{\x}{d}", r"\x", "n"),
        (r"\def\x{n}{\def\x{d}}\begin{proof}\renewcommand{\x}{k}\end{proof}", r"\x", "n"),
        (r"\newif\iflong\longtrue\iflong\def\x{n}\else\def\x{d}\fi\iffalse\def\x{k}\fi", r"\x", "n"),
        (r"\newcommand{\e}{\ensuremath{\epsilon}\xspace}", r"1/\e", "1/eps"),
        (r"\newcommand{\nrm}[1]{\lVert#1{\rVert}}\newcommand{\two}[1]{{\nrm{#1}}_2}", r"\two{w}^2", r"\|w\|_2^2"),
        (r"\def\dim{d}\def\l{l}\def\n{n}", r"\log\dim + \l\n", "log(d) + l*n"),
        (r"\DeclareMathOperator{\E}{\mathbb{E}}", r"\E\left[X + Y\right]", r"\mathbb{E}[X+Y]"),
        ("", r"\Delta_i + \theta^0 + \epsilon'", "Delta_i + theta_0 + eps_prime"),
        (r"\def\cO{{\mathcal O}}", r"\cO\!\left(n\right)", "n"),
        ("", r"\textcolor{red}{n} + {\color[rgb]{0,0,1} d}\,\hspace{1em} k \label{a=b}\tag{$*$}", "n + d k"),
        ("", r"2\underbrace{(n + 1)}_{\le m} + \boxed{d}\phantom{=1}", "2n + 2 + d"),
        (r"\begin{center}\global\long\def\x{n}\end{center}", r"\x\ +\ 1\ ", "n + 1"),
        ("", r"\tilde\mathcal{O}(\frac\alpha\beta)", "alpha/beta"),
        ("", r"n \textcolor{red}{+ d} {\color{red} - k} + e^\textcolor{red}{-k+1}", "n + d - k + e^(1-k)"),
        ("", r"\exp{-k} + {\color{red}\log}(n) + \sqrt{\smash[b]{d}}", "exp(-k) + log(n) + sqrt(d)"),
        ("", r"\norm{\theta} + \abs{\alpha}", r"\|\theta\| + \alpha"),
        ("", "n % + 1 \\le\n + d", "n + d"),
        ("", r"\text{OPT} + \operatorname*{max}\{n, d\}", "OPT + max(n, d)"),
    ],
)
def test_a_side_is_read_through_its_macros_and_its_layout(saved, preamble, side, meaning):
    (link,) = links(saved(f"{preamble}\n{CHECK}\\[ {side} \\le 1 \\]"))
    assert parse(f"${link.left.latex}$") == parse(meaning)


@pytest.mark.parametrize(
    "preamble",
    [
        r"\ifx\a\b\def\x{n}\else\def\x{d}\fi",
        r"\documentclass{article}\ifthenelse{\a}{\newcommand{\x}{n}}{\newcommand{\x}{d}}\begin{document}",
        r"\newcommand{\x}{\ifnum\a=1 n\else d\fi}",
        r"\ifanonymous\def\x{n}\else\def\x{d}\fi",
        r"\def\y{n}\edef\x{\y}\def\y{d}",
    ],
)
def test_a_macro_whose_meaning_needs_tex_to_run_is_left_unexpanded(saved, preamble):
    assert compact(links(saved(f"{preamble}\n{CHECK}\\[ \\x \\le 1 \\]"))[0]) == r"\x<=1"


@pytest.mark.parametrize(
    ("environment", "body", "expected"),
    [
        ("align*", "a &\\le b \\\\[2pt]\n &= c \\\\\n &\\quad + d \\\\\n &< e.", "1:a<=b 2:b=c+d 4:c+d<e"),
        ("align", "a &\\le b, \\\\\n c &\\le d \\\\\n -e &\\le f", "1:a<=b 2:c<=d 3:-e<=f"),
        (
            "align",
            "&a \\\\\n &\\overset{(i)}{\\le} b && \\text{by $x = y$} \\\\\n &\\stackrel{\\eqref{z}}= c",
            "2:a<=b 3:b=c",
        ),
        ("align", "a &\\le b \\\\ \\intertext{and so, as $x = y$,}\n &\\le c \\quad \\text{(Jensen)}", "1:a<=b 2:b<=c"),
        ("align", "a &\\le b & \\text{(since } x \\le y) \\\\\n &\\le c & (2)", "1:a<=b 2:b<=c"),
        ("align", "a &\\le \\left( b \\right. \\\\\n &\\left. + c \\right) \\\\\n &\\le d", "1:a<=(b+c) 3:(b+c)<=d"),
        ("align", "a &= b+1 & c &= d+1", "1:a=b+1 1:c=d+1"),
        ("eqnarray", "a & \\le & b \\\\\n & = & c \\\\\n & & {} + d", "1:a<=b 2:b=c+d"),
        ("alignat", "{2} a &\\le b &\\quad& \\text{Markov}", "1:a<=b"),
        ("multline", "a + b \\\\\n - c \\le d \\\\\n \\le e", "2:a+b-c<=d 3:d<=e"),
        ("align", "a &\\le b \\\\ \\intertext{since also}\n c &\\le d", "1:a<=b 2:c<=d"),
        ("align", "a &\\le b && \\text{(Markov's inequality)} \\\\\n &\\quad + c", "1:a<=b+c"),
        (
            "align",
            "\\text{OPT} &\\le b && \\text{Jensen} \\\\\n \\text{err}(h) &\\le \\text{OPT}",
            r"1:\text{OPT}<=b 2:\text{err}(h)<=\text{OPT}",
        ),
        ("align", "&a \\le b \\\\\n &c \\le d", "1:a<=b 2:c<=d"),
        ("equation", "a \\quad \\le \\quad (b) \\quad \\text{(by $x$ and Jensen)}", "1:a<=(b)"),
        ("align", "a &\\overset{\\text{def}}{=} b \\\\\n &\\overset{\\eqref{def}}{=} c && \\eqref{d}", "2:b=c"),
        ("gather", "a \\le b \\\\\n c \\le d", "1:a<=b 2:c<=d"),
        ("equation", "\\begin{split} a &\\le b \\le \\\\\n &\\le c \\end{split}", "1:a<=b 2:b<=c"),
        ("equation", "a\n\\le\nb \\quad\\text{and}\\quad c \\geq d", "2:a<=b 3:c>=d"),
        ("equation", "\\sum_{i \\le n} a_i \\le \\Pr[x > y]", r"1:\sum_{i\len}a_i<=\Pr[x>y]"),
        ("equation", "a {\\color{red} \\le b} \\mathrel{=} c", "1:a<=b 1:b=c"),
    ],
)
def test_links_and_their_lines(saved, environment, body, expected):
    found = links(saved(f"{CHECK}\\begin{{{environment}}}{body}\\end{{{environment}}}"))
    assert " ".join(f"{link.line - 1}:{compact(link)}" for link in found) == expected


@pytest.mark.parametrize(
    "body", [r"a &\le b \\ &\quad c \\ &\le d", r"a &\le 1,000", r"a &\le b \quad c", r"a, b &\le c"]
)
def test_a_side_is_never_cut_short_in_silence(saved, body):
    assert UNCLEAR in compact(links(saved(f"{CHECK}\\begin{{align}}{body}\\end{{align}}"))[0])


@pytest.mark.parametrize(
    ("preamble", "display"),
    [
        ("", "$$ a \\le b $$"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", r"\be a \le b \ee"),
        (r"\newcommand{\eq}[1]{\begin{align}#1\end{align}}", r"\eq{a &\le b}"),
        (r"\newenvironment{eq}{\begin{equation*}}{\end{equation*}}", r"\begin{eq} a \le b \end{eq}"),
        (r"\def\[#1\]{\begin{align}#1\end{align}}", r"\[ a \le b \]"),
        (r"\newcommand{\atmost}[2]{#1 \le #2}", r"So $x = y$, costing \$5: \[ \atmost{a}{b} \]"),
        ("", r"\begin{verbatim}\[ x = y \]\end{verbatim}\verb|$$|\iffalse \[ x = y \] \fi \[ a \le b \]"),
    ],
)
def test_the_next_display(saved, preamble, display):
    assert [(link.line, compact(link)) for link in links(saved(f"{preamble}\n{CHECK}{display}"))] == [(3, "a<=b")]


def test_marks_that_tex_would_not_reach_are_not_marks(written):
    mark = f"{CHECK}\\[ a \\le b \\]\n"
    text = f"% % pacverify: check\n50\\% pacverify: check\n\\begin{{comment}}\n{mark}\\end{{comment}}\\[ x = y \\]"
    manuscript = written(f"\\begin{{document}}{text}\\end{{document}}\n{mark}")
    assert (manuscript.marks, manuscript.problems) == ([], [])


def test_a_broken_formula_does_not_stop_the_rest(saved):
    found = links(saved(f"$x\n\n{CHECK}\\[ \\frac{{a \\le b \\]\n{CHECK}\\[ c \\le d \\]"))
    assert [(link.line, bool(link.problem)) for link in found] == [(4, True), (6, False)]


@pytest.mark.parametrize("broken", [r"$\x{n$", r"\[ a \le b", "$$ a \\le b\n\n", r"$a"])
def test_nor_does_one_that_is_never_closed(written, broken):
    manuscript = written(f"\\newcommand{{\\x}}[1]{{#1}}{broken}\n{CHECK}\\[ c \\le d \\]")
    assert [link.name for link in manuscript.links] == [r"c \le d"]
    assert not any(problem.error for problem in manuscript.problems)


def test_includes_and_style_files(saved):
    others = {
        "mine.sty": r"\newcommand{\x}{n}",
        "parts/a.tex": "\n\\input b\n",
        "parts/b.tex": f"{CHECK}\\[ \\x \\le 1 \\]",
    }
    (link,) = links(saved(r"\usepackage[final]{amsmath, mine}\include{parts/a}", others))
    assert (link.file.name, link.line, compact(link), link.written) == ("b.tex", 2, "n<=1", r"\x \le 1")


@pytest.mark.parametrize("name", ["../outside", "{folder}/outside.tex", "link"])
def test_includes_stay_within_the_folder(written, tmp_path, name):
    (tmp_path / "outside.tex").write_text(f"{CHECK}\\[ a \\le b \\]")
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "link.tex").symlink_to(tmp_path / "outside.tex")
    manuscript = written(f"\\input{{{name.format(folder=tmp_path)}}}")
    assert not manuscript.marks
    assert [(p.error, "outside the manuscript's folder" in p.message) for p in manuscript.problems] == [(True, True)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\def\a{\a\a}$\a$", "recursive"),
        (r"\def\a{\b}\def\b{x\a}\a", "recursive"),
        (r"\def\a#1{#1#1}\a\a", "recursive"),
        (r"\input{paper}", "includes itself"),
        (r"\input{absent}", "no file absent"),
        ("% pacverify: chekc\n", "expected"),
    ],
)
def test_an_error_is_named_and_the_rest_is_still_read(written, text, cause):
    manuscript = written(f"{text}\n{CHECK}\\[ a \\le b \\]")
    assert [(p.line, p.error, cause in p.message) for p in manuscript.problems] == [(1, True, True)]
    assert len(manuscript.marks) == 1


@pytest.mark.parametrize("comment", ["check", "check inline", "check proof", "skip"])
def test_a_mark_with_nothing_to_mark_is_an_error(written, comment):
    (problem,) = written(f"% pacverify: {comment}\n$a$").problems
    assert (problem.error, "follows this" in problem.message) == (True, True)


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        (rf"{CHECK}$a \le b$ and \[ c \le d \]", ["a"]),
        (rf"{CHECK}As $a \le b$, \[ c \le d \]", ["c"]),
        (f"{CHECK}So $a \\le b$.\n\nNext, \\[ c \\le d \\]", ["a"]),
        (f"{CHECK}So $a \\le b$\n{CHECK}\\[ c \\le d \\]", ["a", "c"]),
        ("% pacverify: check inline\nFor $x$, $a \\le b$, and \\[ c \\le d \\]", ["a"]),
        (
            "% pacverify: check proof\n\\begin{proof}\\[ a \\le b \\] \\[ c \\le d \\]\\end{proof}\\[ e < f \\]",
            ["a", "c"],
        ),
        ("\\begin{proof}\\[ a \\le b \\]\n% pacverify: check proof\n\\[ c \\le d \\]\\end{proof}", ["a", "c"]),
        (
            "\\begin{proof}% pacverify: check proof\n% pacverify: skip\n\\[ a \\le b \\] \\[ c \\le d \\]\\end{proof}",
            ["c"],
        ),
        ("\\begin{proof}% pacverify: check proof\nLet \\[ a = b. \\] Then \\[ c \\le d \\]\\end{proof}", ["c"]),
    ],
)
def test_what_a_mark_reaches(written, text, marked):
    manuscript = written(text)
    assert ([link.name[0] for link in manuscript.links], manuscript.problems) == (marked, [])


def test_a_marked_proof_with_no_link_is_an_error(written):
    (problem,) = written("\\begin{proof}% pacverify: check proof\n$a \\le b$\\end{proof}").problems
    assert (problem.error, "check inline" in problem.message) == (True, True)


LAUGHS = r"\def\a{x}" + "".join(
    rf"\def\{b}{{{f'{chr(92)}{a}' * 9}}}" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LAUGHS + r"\i", "too large"),
        (r"\def\a#1{\a{#1#1}}\a x", "too large"),
        ("x" * MAX_BYTES + "x", "too large"),
        (r"\def\a{", "never closed"),
    ],
    ids=["laughs", "doubling", "bytes", "brace"],
)
def test_limits(written, text, cause):
    with pytest.raises(ValueError, match=cause):
        written(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_line_ends_marks_and_accents_change_nothing(saved, encoding, newline):
    text = f"{CHECK}Rényi, R\\'enyi, café$x$\x0c\n\\[ a\n\\le b \\]".replace("\n", newline)
    assert [(link.line, compact(link)) for link in links(saved(text.encode(encoding)))] == [(4, "a<=b")]


def test_without_marks_the_bounds_are_listed_and_whole_claims_suggested(written):
    text = r"""\newcommand{\bigO}[1]{\ensuremath{\mathcal{O}\left(#1\right)}}
        We write $O(\cdot)$. It takes \bigO{n^2} steps, and $m = \tilde\Omega(d/\epsilon)$, or $\Theta(\nabla)$.
        Now $d + n = O(n)$, and again $d + n = O(n)$."""
    manuscript = written(text)
    assert [(bound.line, bound.read) for bound in manuscript.bounds] == [
        *[(2, "O(n**2)"), (2, "soft-Omega(d/eps)"), (2, ""), (3, "O(n)"), (3, "O(n)")]
    ]
    assert [link.name for link in manuscript.suggestions] == ["d + n = O(n)"]


PIECES = r"""
x n 2 O( ( ) [ ] { } $ $$ \[ \] & \\ ^ _ , = \le \in | \| \sum \frac \text \left \right \quad \def \a #1 \let
\newcommand \begin{align} \end{align} \begin \end \iffalse \else \fi \input \overset \underbrace \label \color \log
"""


@settings(
    deadline=None, max_examples=300, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.lists(st.sampled_from([*PIECES.split(), " ", "\n\n", CHECK, "% pacverify: given "]), max_size=16).map(" ".join)
)
def test_any_source_is_read_or_refused(written, saved, text):
    for source in (text, f"{CHECK}\\[ n \\le {text} \\]"):
        with contextlib.suppress(ValueError):
            manuscript = written(source)
            assert all(manuscript.marks), "a mark was left without a link"
            for link in links(saved(source)):
                question_of(link)
