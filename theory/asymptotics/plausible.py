"""Ranges that a writer may have meant in place of a default one, and the warning that an answer turns on them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from theory.asymptotics.answers import Status
from theory.asymptotics.region import SMALL, Region, is_count
from theory.parsing.conditions import Range
from theory.parsing.formulas import render

_OFTEN_SMALL = {*SMALL, "beta", "rho", "Delta", "sigma", "mu", "lambda", "nu", "xi", "zeta", "theta", "phi", "p", "q"}
_OFTEN_SMALL |= {"gap", "err", "tol", "OPT", "opt", "SNR", "MSE", "KL", "TV"}
_QUARTER = sympy.Rational(1, 4)
_MOST_TRIED = 5


@dataclass(frozen=True)
class _Alternative:
    tried: tuple[Range, ...]
    when: str  # "if Delta is small"
    advice: tuple[Range, ...]


def is_often_small(variable: Expr) -> bool:
    return re.split(r"[_\d]", variable.name)[0] in _OFTEN_SMALL


def caveat(status: Status, formulas: sympy.Tuple, region: Region, ask: Callable[[Region], Status]) -> str:
    """Empty, unless the status is the opposite one on another plausible range."""
    if status == "unknown":
        return ""
    opposite = "fails" if status == "holds" else "holds"
    for other in list(_alternatives(formulas, region))[:_MOST_TRIED]:
        ranges = {**region.ranges, **{span.variable: span for span in other.tried}}
        with suppress(ValueError):  # the conditions rule that range out
            if ask(replace(region, ranges=ranges, wider=None)) == opposite:
                defaults = ", ".join(str(region.ranges[span.variable]) for span in other.tried)
                advice = ", ".join(map(str, other.advice))
                return f"for the default {defaults}, but it {opposite} {other.when}; if that is meant, give {advice}"
    return ""


def _alternatives(formulas: sympy.Tuple, region: Region) -> Iterator[_Alternative]:
    small = []
    for variable in sorted(region.defaulted & formulas.free_symbols, key=str):
        if not is_count(variable) and (pole := _toward_pole(variable, formulas)):
            yield pole
        elif variable.name == "tau":  # also a delay or a mixing time
            large = (Range(variable, sympy.Integer(2), sympy.oo, False, True),)
            yield _Alternative(large, "if tau is large", large)
        elif variable.name not in SMALL and is_often_small(variable):
            small.append(Range(variable, sympy.S.Zero, _QUARTER, True, False))
    for spans in dict.fromkeys([tuple(small), *((span,) for span in small)] if small else []):
        names = " and ".join(span.variable.name for span in spans)
        yield _Alternative(spans, f"if {names} {'is' if len(spans) == 1 else 'are'} small", spans)


def _toward_pole(variable: Expr, formulas: sympy.Tuple) -> _Alternative | None:
    """Who writes 1 - gamma or 1 - 2 eta is thinking of the range on which that is positive, up to its end."""
    divisors = [power.base for power in formulas.atoms(sympy.Pow) if power.exp.is_negative]
    logarithms = [divisor for divisor in divisors if isinstance(divisor, sympy.log) and variable.name == "gamma"]
    for part in sympy.ordered([*formulas.atoms(sympy.Add), *logarithms]):
        if not part.has(variable) or part.has(sympy.Max, sympy.Min, sympy.factorial, sympy.binomial):
            continue
        rest, moving = part.as_independent(variable, as_Add=True)
        slope = moving / variable
        root = -rest / slope if slope.is_Rational else sympy.S.One
        if not (root.is_Rational and root > 0 and part.xreplace({variable: root}) == 0):
            continue
        when = f"as {variable} approaches {render(root)}"
        if slope.is_Rational and slope > 0 and root < 2:
            above = (Range(variable, root, sympy.oo, True, True),)
            return _Alternative(above, f"{when} from above", above)
        below = Range(variable, sympy.S.Zero, root, True, True)
        if root <= 1:
            return _Alternative((replace(below, low=root / 4, low_open=False),), when, (below,))
    return None
