"""Reading a whole formula, and printing one so that it reads back the same."""

import re
from dataclasses import dataclass

import sympy
from sympy import Expr
from sympy.printing.str import StrPrinter

from theory.parsing import hidden
from theory.parsing.grammar import Functions, Grammar, Names, Notation
from theory.parsing.vocabulary import GREEK


@dataclass(frozen=True)
class Reading:
    expression: Expr
    wrapper: str | None  # "O", "Omega" or "Theta", or one of them after "soft-"
    bare_terms: bool = False  # whether some term stands outside the wrapper, as n does in n + O(d)
    depends: frozenset[str] = frozenset()  # what a hidden constant may depend on: d, in O_d(n)
    depends_throughout: frozenset[str] = frozenset()  # those that the constant of every term may depend on

    @property
    def soft(self) -> bool:
        return (self.wrapper or "").startswith("soft-")


def parse(text: str) -> Expr:
    """Read a formula written in Python, ASCII, Unicode or LaTeX, dropping a wrapper such as O(...).

    Variables are positive symbols. A function that is not defined stays a function, and so do poly(d) and the O in
    d^O(k). A norm, or a sum over indexed names, is one symbol.

    Raises `ValueError` for text that is malformed, ambiguous, undefined or
    too large. The text is never evaluated as code.
    """
    return read(text).expression


def read(
    text: str, *, names: Names | None = None, functions: Functions | None = None, notation: Notation | None = None
) -> Reading:
    """As `parse`, keeping the wrapper. With `names`, any other variable is refused."""
    grammar = Grammar(text, names, functions or {}, notation)
    reading = read_next(grammar)
    if grammar.next.kind in ("=", "==", "<", "<=", ">", ">="):
        raise grammar.error(f"expected one formula, found {grammar.next.kind}; give only the side that is the bound")
    grammar.expect("end")
    return reading


def read_next(grammar: Grammar) -> Reading:
    first, value = grammar.next, grammar.formula()
    try:
        reading = reading_from(value)
    except ValueError as error:
        raise grammar.error(str(error), first) from None
    if grammar.names is not None and (inner := hidden.hidden_terms(reading.expression)):
        raise grammar.error(f"the constant hidden by this {inner[0].name}(...) matters here; write it out", first)
    return reading


def reading_from(value: Expr) -> Reading:
    """Takes off the wrappers that only scale the value. Those of 2^O(k) and 1 - O(eps) stay."""
    wrappers = hidden.scaling(value)
    kinds = {hidden.WRAPPERS[wrapper.name] for wrapper in wrappers}
    kinds -= {
        hidden.WRAPPERS[w.name] for w in wrappers if any(o.name == f"{w.name}_tilde" and o.has(w) for o in wrappers)
    }
    if len(kinds) > 1:
        raise ValueError(f"one formula cannot mix {' and '.join(sorted(kinds))}")
    depends = frozenset(name for term in hidden.hidden_terms(value) for name in term.depends)
    throughout = frozenset(n for n in depends if hidden.covers([w for w in wrappers if n in w.depends], value))
    bare_terms = bool(wrappers) and not hidden.covers(wrappers, value)
    return Reading(hidden.unwrapped(value, wrappers), min(kinds, default=None), bare_terms, depends, throughout)


def render(expression: Expr) -> str:
    """Python syntax, as `parse` reads it."""
    return str(_Printer().doprint(expression))


def render_latex(formula: Expr | str) -> str:
    """LaTeX for a formula, or for a bare name."""
    formula = sympy.Symbol(formula) if isinstance(formula, str) else formula
    return str(sympy.latex(formula, symbol_names={s: _latex_name(s.name) for s in formula.free_symbols}))


def _latex_name(name: str) -> str:
    def word(part: str) -> str:
        if part in GREEK:
            return r"\varepsilon" if GREEK[part] == "eps" else f"\\{GREEK[part]}"
        return part if len(part) == 1 or part.isdigit() else rf"\mathrm{{{part}}}"

    if not name.isidentifier():
        return name
    stem, *subscripts = map(word, re.split(r"_|(?<=[A-Za-z])(?=[0-9])", name))
    return f"{stem}_{{{','.join(subscripts)}}}" if subscripts else stem


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Exp1(self, _: Expr) -> str:
        return "e"

    def _print_Sum(self, value: Expr) -> str:
        index, low, high = map(self._print, value.limits[0])
        return rf"(\sum_{{{index}={low}}}^{{{high}}} ({self._print(value.function)}))"

    def _print_LatticeOp(self, value: Expr) -> str:
        return f"{type(value).__name__.lower()}({', '.join(sorted(map(self._print, value.args)))})"
