"""Printing a formula so that it reads back the same."""

import functools
import re

import sympy
from sympy import Expr
from sympy.printing.str import StrPrinter

from theory.formulas.greek import GREEK


@functools.lru_cache(maxsize=4096, typed=True)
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
