"""Reading a whole formula, and printing one so that it reads back the same."""

from dataclasses import dataclass

import sympy
from sympy import Expr
from sympy.printing.str import StrPrinter

from theory.parsing.grammar import Functions, Grammar, Names
from theory.parsing.vocabulary import GREEK


@dataclass(frozen=True)
class Reading:
    expression: Expr
    wrapper: str | None  # "O", "Omega" or "Theta", or one of them after "soft-"
    bare_terms: bool = False  # whether some term stands outside the wrapper, as n does in n + O(d)

    @property
    def soft(self) -> bool:
        return (self.wrapper or "").startswith("soft-")


def parse(text: str) -> Expr:
    """Read a formula written in Python, ASCII, Unicode or LaTeX, dropping a wrapper such as O(...).

    Variables are positive symbols. Raises `ValueError` for text that is malformed, ambiguous, undefined or
    too large. The text is never evaluated as code.
    """
    return read(text).expression


def read(text: str, *, names: Names | None = None, functions: Functions | None = None) -> Reading:
    """As `parse`, keeping the wrapper. With `names`, any other variable is refused."""
    grammar = Grammar(text, names, functions or {})
    reading = read_next(grammar)
    if grammar.next.kind in ("=", "==", "<", "<=", ">", ">="):
        raise grammar.error(f"expected one formula, found {grammar.next.kind}; give only the side that is the bound")
    grammar.expect("end")
    return reading


def read_next(grammar: Grammar) -> Reading:
    grammar.hidden_constants.clear()
    value = grammar.formula()
    hidden = {constant: found for constant, found in grammar.hidden_constants.items() if value.has(constant)}
    kinds = {kind for kind, _ in hidden.values()}
    for constant, (kind, token) in hidden.items():
        if len(kinds) > 1:
            raise grammar.error(f"one formula cannot mix {' and '.join(sorted(kinds))}", token)
        if not _only_scales(constant, value):
            raise grammar.error(f"the constant hidden by this {kind}(...) matters here; write it out", token)
    bare_terms = bool(hidden) and not _wrapped(value, set(hidden))
    return Reading(value.xreplace(dict.fromkeys(hidden, sympy.S.One)), kinds.pop() if kinds else None, bare_terms)


def _wrapped(value: Expr, constants: set[Expr]) -> bool:
    """Does every term carry one of the hidden constants?"""
    if value.is_Mul or value.is_Pow:
        return any(_wrapped(part, constants) for part in value.args)
    return all(_wrapped(part, constants) for part in value.args) if value.args else value in constants


def _only_scales(constant: Expr, value: Expr) -> bool:
    """Does changing the constant change the value by a bounded factor? Not so in 2^O(k) or 1 - O(eps)."""
    if value == constant or not value.has(constant):
        return True
    if value.is_Pow:
        return bool(value.exp.is_Rational and value.exp > 0) and _only_scales(constant, value.base)
    if isinstance(value, sympy.Add | sympy.Mul | sympy.Max | sympy.Min):
        subtracts = any(part.could_extract_minus_sign() for part in value.args)
        return not subtracts and all(_only_scales(constant, part) for part in value.args)
    return False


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
            return r"\varepsilon" if GREEK[part] == "eps" else f"\\{part}"
        return part if len(part) == 1 or part.isdigit() else rf"\mathrm{{{part}}}"

    stem, *subscripts = map(word, name.split("_"))
    return f"{stem}_{{{','.join(subscripts)}}}" if subscripts else stem


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Exp1(self, _: Expr) -> str:
        return "e"

    def _print_LatticeOp(self, value: Expr) -> str:
        return f"{type(value).__name__.lower()}({', '.join(sorted(map(self._print, value.args)))})"
