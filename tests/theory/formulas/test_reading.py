import contextlib
import json
import re
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from theory import parse
from theory.formulas.conditions import HeldConstant
from theory.formulas.printing import render
from theory.formulas.reading.conditions import read_conditions
from theory.formulas.reading.formulas import read, read_all
from theory.formulas.reading.grammar import Grammar, Notation

HERE = Path(__file__).parent
CASES = [line.split(" ==> ") for line in (HERE / "readings.txt").read_text("utf-8").splitlines()[1:]]
CASES += [
    [row["text"], row["plain"]] for row in map(json.loads, (HERE / "spellings.jsonl").read_text("utf-8").splitlines())
]


def reference(plain):
    """sympy's own reading of our plain Python, which shares no code with the grammar."""
    names = set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", plain)) - {"pi"}
    scope = {name: sympy.Symbol("lambda" if name == "lam" else name, positive=True) for name in names}
    return sympy.sympify(plain, locals={**scope, "min": sympy.Min, "max": sympy.Max})


def agree(one, other):
    point = {s: sympy.Rational(7 + 3 * i, 5) for i, s in enumerate(sorted(other.free_symbols, key=str))}
    if one == other:
        return True
    return one.free_symbols == other.free_symbols and abs((one / other).subs(point).evalf(30) - 1) < 1e-20


@pytest.mark.parametrize(("text", "meaning"), CASES)
def test_spelling(text, meaning):
    if meaning.startswith("! "):
        with pytest.raises(ValueError, match=re.escape(meaning[2:])):
            parse(text)
    else:
        assert agree(parse(text), reference(meaning))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected a number"),
        ("d+" * 5000 + "d", "the limit is 2000"),
        ("(" * 500 + "d" + ")" * 500, "nested too deeply"),
        ("log " * 400 + "d", "nested too deeply"),
        ("d^" * 400 + "d", "nested too deeply"),
        (r"\sqrt" * 300 + " d", "nested too deeply"),
        ("(2-" * 15 + "d" + ")^2" * 15, "too intricate"),
        ("\frac{d}{n}", "raw string"),
        ("d/\tau", "raw string"),
        ("d\nε", "lost fraction bar"),
        ("m = O(d)", "only the side that is the bound"),
        (None, "must be text"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_limits(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text)


def test_wrapper_is_kept_by_read():
    wrappers = [read(text).wrapper for text in ("d", "O(d)", "Ω(d)", r"\tilde\Theta(d)", "Õ(d)")]
    assert wrappers == [None, "O", "Omega", "soft-Theta", "soft-O"]


def test_declared_names_are_whole_and_no_others_pass():
    names = {name: sympy.Symbol(name) for name in ("kd", "n2", "e")}
    assert read_all(Grammar("kd + n2 + e", Notation(names=names))) == sum(names.values())
    with pytest.raises(ValueError, match="unknown name m"):
        read_all(Grammar("kd + m", Notation(names=names)))


def test_conditions():
    found = read_conditions(r"k \le d < n, eps, delta ∈ (0, 1] and 1/2 > eta > 0; m ≥ 2k")
    assert list(map(str, found)) == [
        *("k <= d", "d < n", "eps in (0, 1]", "delta in (0, 1]", "eta in (0, 1/2)", "m >= 2*k")
    ]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (r"0 < \epsilon, \delta < 1", "eps in (0, 1); delta in (0, 1)"),
        (r"0 < eps, delta, eta \le \frac12, k <= d", "eps in (0, 1/2]; delta in (0, 1/2]; eta in (0, 1/2]; k <= d"),
        ("0 < eps <= delta < 1", "eps in (0, 1); delta in (0, 1); eps <= delta"),
        ("9 >= d > k >= 1", "d in [1, 9]; k in [1, 9]; k < d"),
        ("1 <= k <= d", "k >= 1; k <= d"),
        ("1 <= k, d <= n", "k >= 1; d <= n"),
        ("1 <= k; d <= 9", "k >= 1; d <= 9"),
        ("1 < k > 3", "k > 1; k > 3"),
        ("n, m >= 1", "n >= 1; m >= 1"),
    ],
)
def test_lists_and_chains(text, meaning):
    assert "; ".join(map(str, read_conditions(text))) == meaning


@pytest.mark.parametrize("text", ["k constant", "k is constant", "k fixed", "k, k are constants", "k = O(1)"])
def test_ways_to_call_a_variable_constant(text):
    assert set(read_conditions(text)) == {HeldConstant(parse("k"))}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 <= k, d <= 9", "ambiguous"),
        ("d << n", "not exact"),
        (r"d \lesssim n", "not exact"),
        ("eps → 0", "not exact"),
    ],
)
def test_a_condition_without_one_exact_meaning_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_conditions(text)


def _extend(parts):
    pairs = st.tuples(parts, parts)
    exponents = st.sampled_from([2, 3, -1, -2, sympy.Rational(1, 2), sympy.Rational(2, 3), SYMBOLS[0]])
    return st.one_of(
        pairs.map(lambda p: p[0] + p[1]),
        pairs.map(lambda p: p[0] * p[1]),
        pairs.map(lambda p: p[0] / p[1]),
        pairs.map(lambda p: sympy.Max(*p)),
        st.tuples(parts, exponents).map(lambda p: p[0] ** p[1]),
        parts.map(lambda x: sympy.log(1 + x)),
    )


SYMBOLS = sympy.symbols("k d N E delta lambda n_1", positive=True)
FORMULAS = st.recursive(st.sampled_from([*SYMBOLS, sympy.Integer(2), sympy.E]), _extend, max_leaves=6)


@settings(deadline=None, max_examples=100, derandomize=True)
@given(FORMULAS)
def test_round_trip(formula):
    for text in (render(formula), render(formula).replace("**", "^").replace("*", "·"), sympy.latex(formula)):
        try:
            assert agree(parse(text), formula), text
        except ValueError as error:
            assert text != render(formula)
            assert "ambiguous" in str(error)  # noqa: PT017


WORDS = r"d k e 2 0 eps log \log \frac \sqrt \hat \mathrm min O ( ) { } | ^ _ / - ! , ² ₂ √ ½"
PIECES = [*WORDS.split(), " "]


@settings(deadline=None, max_examples=300, derandomize=True)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=10).map("".join))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(ValueError):
        assert isinstance(parse(text), sympy.Expr)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"n(\varepsilon/2, \delta/2)", "n(eps/2, delta/2)"),
        (r"\poly\log(n) + \mathrm{polylog}(d)", "poly(log(d)) + poly(log(n))"),
        (r"\tilde O(n d^{O(k)})", "d**O(k)*n"),
        ("1 - O(eps)", "1 - O(eps)"),
        (r"\left\| w - w^{*} \right\|^2_2", "||w-w^*||_2**2"),
        (r"|S||A|\,\lVert x\rVert", "A*S*||x||"),
        (r"\sum_{t=1}^T \frac1t + 1", r"(\sum_{t=1}^{T} (1/t)) + 1"),
        (r"d \sum_t \ell_t^2 + d", r"(\sum_t\ell_t^2)*d + d"),
        (r"\mathbb{E}\left[X + Y\right]", r"\mathbb{E}[X+Y]"),
        (r"D(p \,\|\, q)/P(X \ge t)", r"D(p||q)/P(X\ge t)"),
        ("c_{i-1}^2", "c_{i-1}**2"),
    ],
)
def test_what_is_not_a_plain_formula_is_echoed_as_it_was_read(text, shown):
    assert render(parse(text)) == shown
    assert render(parse(shown)) == shown
