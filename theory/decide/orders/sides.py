"""What a relation with hidden constants asks of its two sides: O, Omega, Theta, their tildes, and poly.

Terms outside the O keep their constants, so f <= g + O(h) is asked as max(f - g, 0) = O(h).
"""

from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from theory.answers import Answer, weakest
from theory.decide.orders import quantifiers
from theory.decide.orders.decide import bounded
from theory.decide.region import Region
from theory.formulas.conditions import ORDERS, Relation, formulas_of
from theory.formulas.hidden import Reading, hidden_terms, is_hidden, reading_from, require_agreement
from theory.formulas.printing import render

_WAYS = {"<=": 1, "<": 1, ">=": -1, ">": -1, "=": 0}
_OF_THE_PART_SHOWN = "of the part shown, but its tilde hides unstated logarithms"


@dataclass(frozen=True)
class OrderComparison:
    """On one region."""

    region: Region
    explained: bool
    tied: list[Expr]  # the variables to which a path may give impossible values

    def answer(self, relation: Relation) -> Answer:
        """Raises `ValueError` for a relation that has no one meaning."""
        left, right = relation.left, relation.right
        if relation.sign in ORDERS:
            return self._of_kind(reading_from(left), relation.sign, reading_from(right))
        if (way := _WAYS.get(relation.sign)) is None:
            raise ValueError(f"{relation.sign} does not go with a hidden constant")
        if not hidden_terms(right):
            if not way:
                raise ValueError("only the left side hides a constant, so it equals no one formula")
            left, right, way = right, left, -way
        f, g, kind, doubts = _separated(left, right, way, self.region)
        require_agreement(f, kind, "left")
        order = f"soft-{kind}" if g.soft else kind
        answer = self._of_kind(f, order, g)
        if answer.status == "unknown" and way and kind == "O" and not f.expression.is_nonnegative:
            clamped = sympy.Max(f.expression, 0, evaluate=False)  # what is negative is below g
            answer = self._of_kind(replace(f, expression=clamped), order, g)
        return answer.doubted(doubts.get(answer.status, ""))

    def _of_kind(self, f: Reading, order: str, g: Reading) -> Answer:
        kind, soft = order.removeprefix("soft-"), order.startswith("soft-")
        if kind == "O":
            return self._bounded((f, g), 1, soft)
        parts = []
        for sides, chosen in [((f, g), 1), ((g, f), 0)] if kind == "Theta" else [((g, f), 0)]:
            claim = f"{render(sides[0].expression)} = {order.replace(kind, 'O')}({render(sides[1].expression)})"
            parts.append(replace(self._bounded(sides, chosen, soft), claim=claim))
            if parts[-1].status == "fails":
                break
        if (answer := weakest(parts)).status != "holds":
            return replace(answer, reason=f"this needs {answer.claim}. {answer.reason}".strip())
        lines = (line for part in parts for line in (f"{part.claim}:", *(f"  {one}" for one in part.details())))
        return replace(answer, argument=tuple(lines), notes=())

    def _bounded(self, sides: tuple[Reading, Reading], chosen: int, soft: bool) -> Answer:
        """Is the first side O of the second? The constants hidden in side `chosen` may be chosen."""
        (f, g), ours, theirs = sides, sides[chosen], sides[1 - chosen]
        region = self.region.holding(ours.depends_throughout)
        fixed = ours.depends_throughout | {constant.name for constant in region.constants}

        def ask(region: Region, soft: bool, explained: bool = False) -> Answer:
            if not hidden_terms(sympy.Tuple(f.expression, g.expression)):
                return bounded(f.expression, g.expression, region, soft=soft, explained=explained)
            answer = quantifiers.decide(f.expression, g.expression, chosen, region)
            return answer.doubted(f"false {_OF_THE_PART_SHOWN}") if soft and answer.status == "fails" else answer

        answer = ask(region, soft, self.explained)
        if answer.status == "holds":
            if f.soft and not soft:
                return answer.doubted(f"true {_OF_THE_PART_SHOWN}")
            if answer.hidden and g.soft and g.bare_terms:
                return answer.doubted("true if the tilde covers the whole bound, but it covers only a part")
            if moving := sorted(theirs.depends - fixed):
                return answer.doubted(f"true of the part shown, but a hidden constant depends on {moving[0]}")
        elif answer.status == "fails":
            if g.soft and not soft and ask(region, True).status != "fails":
                return answer.doubted(f"false {_OF_THE_PART_SHOWN}")
            if ours.depends - fixed and ask(region.holding(ours.depends), soft).status != "fails":
                return answer.doubted("a hidden constant depends on a variable, but in only a part of the bound")
            if unknown := self._deciding_unknowns(f.expression, g.expression):
                return answer.doubted(f"it depends on {unknown}, of which too little is stated")
        return answer

    def _deciding_unknowns(self, f: Expr, g: Expr) -> str:
        """A common factor does no harm."""
        if not self.tied:
            return ""
        mattering = sympy.Tuple(sympy.factor_terms(f) / sympy.factor_terms(g), *formulas_of(self.region.relations))
        return " and ".join(symbol.name for symbol in self.tied if mattering.has(symbol))


def _separated(left: Expr, right: Expr, way: int, region: Region) -> tuple[Reading, Reading, str, dict[str, str]]:
    """The relation as f = relation(g), with the reasons for which a status of that would not be its own."""
    (bare_left, hidden_left), (bare_right, hidden) = _split(left), _split(right)
    flip = -1 if all(term.could_extract_minus_sign() for term in sympy.Add.make_args(hidden)) else 1
    hidden, way = flip * hidden, flip * way
    g, doubts = reading_from(hidden), {}
    meant = _meant(g, region)
    if (meant, way) in (("O", -1), ("Omega", 1)):
        raise ValueError(
            f"the sign does not go with the right side, which is only {'an upper' if way < 0 else 'a lower'} bound"
        )
    relation = {1: "O", -1: "Omega", 0: meant}[way]
    if not _absorbs(hidden, region):
        doubts["holds"] = "true up to a constant factor, but the right side does not hide one around all of it"
    if bare_right == 0 and flip == 1 and (not hidden_left or not way or left.is_positive):
        return reading_from(left), g, relation, doubts
    gap = flip * (bare_left - bare_right)
    gap = min(
        gap,
        sympy.expand(gap, log=False, multinomial=sympy.count_ops(gap) < 30 and _has_small_powers(gap)),
        key=sympy.count_ops,
    )
    if relation != "O" and hidden_left:
        raise ValueError("both sides have terms outside their hidden constants")
    if relation == "O" and not gap.is_nonnegative:
        gap = sympy.Max(gap, 0, evaluate=False) if way else sympy.Abs(gap)
    if hidden_left and not (gap.is_nonnegative and (flip * hidden_left).is_positive and not gap.has(sympy.Max)):
        doubts["fails"] = "the term hidden on the left may be cancelled by the others"
    magnitude = sympy.Add(*(-t if t.could_extract_minus_sign() else t for t in sympy.Add.make_args(hidden_left)))
    f = reading_from(magnitude)
    return replace(f, expression=f.expression + gap), g, relation, doubts


def _has_small_powers(formula: Expr) -> bool:
    return all(abs(power.exp) <= 6 for power in formula.atoms(sympy.Pow) if power.exp.is_Rational)


def _split(value: Expr) -> tuple[Expr, Expr]:
    """The terms without a hidden constant, and those with one. (1 + O(eps)) n is n and O(eps) n."""
    if not hidden_terms(value):
        return value, sympy.S.Zero
    holders = [part for part in value.args if hidden_terms(part)]
    if value.is_Add:
        bare, hidden = zip(*map(_split, value.args), strict=True)
        return sympy.Add(*bare), sympy.Add(*hidden)
    if value.is_Mul and len(holders) == 1:
        rest = sympy.Mul(*(part for part in value.args if part != holders[0]))
        bare, hidden = _split(holders[0])
        return rest * bare, rest * hidden
    return sympy.S.Zero, value


def _meant(g: Reading, region: Region) -> str:
    """Whether the right side is an upper bound ("O"), as e^-Omega(n) is, a lower one ("Omega"), or both."""
    if g.wrapper:
        return g.wrapper.removeprefix("soft-")
    multipliers = quantifiers.written_out(g.expression, region).multipliers
    ways = {m.trend and m.trend * (-1 if m.kind == "Omega" else 1) for m in multipliers if m.kind != "Theta"}
    if None in ways or len(ways) > 1:
        raise ValueError("it is not clear whether the right side is an upper or a lower bound")
    return "O" if 1 in ways else "Omega" if -1 in ways else "Theta"


def _absorbs(value: Expr, region: Region) -> bool:
    """Can its hidden constants make up for a constant factor? Those of 2^O(k) can, and those of 2^O(eps) cannot."""
    if is_hidden(value) or not hidden_terms(value):
        return is_hidden(value)
    if value.is_Add or value.is_Mul or isinstance(value, sympy.Max | sympy.Min):
        return (any if value.is_Mul else all)(_absorbs(part, region) for part in value.args)
    base, exponent = value.as_base_exp()
    if exponent.is_Rational:
        return base != value and _absorbs(base, region)
    _, hidden = _split(exponent)
    if not hidden or hidden_terms(base):
        return False
    size = sympy.Abs(
        hidden.replace(is_hidden, lambda term: term.args[0]) * (sympy.log(base) if base.has(sympy.Add) else 1)
    )
    if size.is_number and hidden.could_extract_minus_sign():
        return False
    return bounded(sympy.S.One, size, region).status == "holds"
