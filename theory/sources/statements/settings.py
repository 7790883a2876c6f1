"""How a statement's bounds become formulas that can be compared: what stands for n and Pi, and on what ranges."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy
from sympy import Expr
from sympy.core.function import AppliedUndef

from theory import ranges
from theory.bound import Bound
from theory.cited import SAUER_GROWTH
from theory.formulas.conditions import Condition, Range, Relation, formulas_of
from theory.rates import HANNEKE, PROPER_LEARNER, VC_CLASS
from theory.results import Statement
from theory.symbols import eps

# Under malicious noise, Delta = eps/(1 + eps) - eta serves as the parameter in place of eps, and eps <= 1/4 reads:
_MARGIN = sympy.Symbol("Delta", positive=True)
_MARGIN_REGION = _MARGIN + sympy.Symbol("eta", positive=True) <= sympy.Rational(1, 5)


@dataclass(frozen=True)
class RateSetting:
    """Without a `rate` or a `growth`, each value of that function is a free variable."""

    text: str
    rate: Bound | None = None
    growth: Callable[[Expr], Expr] | None = None

    def apply(self, *formulas: Expr) -> list[Expr]:
        free: dict[Expr, Expr] = {}

        def value(call: Expr) -> Expr:
            if call.name == "Pi" and self.growth:
                return self.growth(*call.args)
            if call.name == "n" and self.rate:
                accuracy, *slacks, confidence = call.args  # a fair learner's slacks cost a quarter of their product
                accuracy = sympy.Min(accuracy, sympy.Mul(*slacks) / 4) if slacks else accuracy
                return self.rate.at(eps=accuracy, delta=confidence)
            return free.setdefault(call, sympy.Symbol(f"{call.name}_{len(free) + 1}", positive=True))

        return [formula.replace(lambda part: isinstance(part, AppliedUndef), value) for formula in formulas]


def _sauer(size: Expr) -> Expr:
    return SAUER_GROWTH.at(m=size)


ANY = RateSetting("for any base learner and class")
BINARY = RateSetting("for any base learner, with Pi(m) = 2^m", growth=lambda size: 2**size)
OPTIMAL = RateSetting("with Hanneke's rate and Sauer's bound", HANNEKE, _sauer)
PROPER = RateSetting("with a consistent learner's rate and Sauer's bound", VC_CLASS, _sauer)


def setting_for(statement: Statement) -> RateSetting:
    return PROPER if PROPER_LEARNER in statement.assumes else OPTIMAL


def written_out(statement: Statement, before: str, *formulas: Expr) -> tuple[list[Expr], list[sympy.Basic]]:
    """The formulas without the names of bounds earlier than `before`, and the preconditions that bear on them."""
    earlier = statement.bounds[: [bound.name for bound in statement.bounds].index(before) + 1]
    parts = sympy.Tuple(*formulas, *(condition for bound in earlier for condition in bound.requires))
    for bound in reversed(earlier[:-1]):
        if bound.name == _MARGIN.name and not sympy.Tuple(*parts[: len(formulas)]).has(eps):
            kept = (part for part in parts[len(formulas) :] if not part.has(eps))
            parts = sympy.Tuple(*parts[: len(formulas)], *kept, _MARGIN_REGION)
        elif named := [s for s in parts.free_symbols if s.name == bound.name]:
            parts = parts.xreplace(dict.fromkeys(named, bound.formula))
    used = sympy.Tuple(*parts[: len(formulas)]).free_symbols
    conditions = [c for c in dict.fromkeys(parts[len(formulas) :]) if c.free_symbols & used]
    # Conditions on n and Pi only say that a size is large enough for its own formula; the prover checks that itself.
    return list(parts[: len(formulas)]), [c for c in conditions if not c.atoms(AppliedUndef)]


def with_ranges(relation: Relation, given: list[Condition]) -> tuple[Relation, list[Condition]]:
    """A statement's parameters have their ranges in `theory.ranges`, unless they are given one."""
    stated = {condition.variable for condition in given if isinstance(condition, Range)}
    symbols = sorted(formulas_of([relation, *given]).free_symbols - stated, key=str)
    return relation, [*map(ranges.in_statements, symbols), *given]
