"""Sums, and the values of functions that are not defined, as variables with what is known of them.

What holds for all values of these variables holds for the true ones. What fails for some may not fail at all.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import sympy
from sympy import Expr
from sympy.core.function import AppliedUndef

from theory import inert
from theory.asymptotics import sums
from theory.asymptotics.precise import substitute
from theory.asymptotics.region import Region, inequality
from theory.parsing.conditions import Condition, Monotone, Relation, sides_of
from theory.parsing.formulas import render
from theory.parsing.hidden import hidden_terms, is_hidden, scaled_parts
from theory.parsing.quantities import is_norm, is_opaque, names_within
from theory.results import Step
from theory.solver import prove

Shows = Callable[[Relation, tuple[Relation, ...]], bool]  # is the first proved, from the conditions and these?
_MOST_VALUES = 12


class Unknowns:
    def __init__(self, formulas: Iterable[Expr], conditions: Sequence[Condition], *, signed: bool = False) -> None:
        parts = dict.fromkeys(sympy.postorder_traversal(sympy.Tuple(*formulas, *sides_of(conditions))))
        values = [part for part in parts if is_opaque(part) and not part.is_Symbol and not is_hidden(part)]
        if len(values) > _MOST_VALUES:
            raise ValueError(f"there are {len(values)} sums and values of functions; the limit is {_MOST_VALUES}")
        self.symbols: dict[Expr, Expr] = {}
        for value in values:
            name = render(value)
            name += "'" * sum(symbol.name.rstrip("'") == name for symbol in self.symbols.values())  # n(O(d)) twice
            self.symbols[value] = sympy.Symbol(name, **{"real" if signed else "positive": True})
        self.conditions = [self._named_in(condition) for condition in conditions]
        self._declared = [condition for condition in conditions if isinstance(condition, Monotone)]

    def named(self, formula: Expr) -> Expr:
        return substitute(formula, self.symbols) if self.symbols else formula

    def arguments(self) -> list[Expr]:
        """The formulas whose variables need a range before `facts` can be found."""
        totals = [value for value in self.symbols if isinstance(value, sympy.Sum)]
        inner = [symbol for total in totals for symbol in sympy.ordered(total.free_symbols)]
        return inner + [self.named(part) for call in self._calls() for part in call.args]

    def closed_forms(self, shows: Shows) -> dict[Expr, Expr]:
        """The variable of each sum that has a closed form, with that form."""
        return {symbol: lower for symbol, lower, upper in self._enclosures(shows) if lower == upper}

    def orders(self, formulas: Iterable[Expr], shows: Shows) -> dict[Expr, Expr]:
        """Likewise for sums that are known up to a constant factor, where such a factor does not matter."""
        found = {self.symbols[total]: sums.order(total) for total in self._totals(shows, 0)}
        usable = (s for s in found if all(_scales(s, f) for f in formulas) and not sides_of(self.conditions).has(s))
        return {symbol: order for symbol in usable if (order := found[symbol]) is not None}

    def facts(self, shows: Shows) -> list[Relation]:
        """Bounds on the sums, and the order that monotonicity gives to the values of each function."""
        facts: list[Relation] = []
        for symbol, lower, upper in self._enclosures(shows):
            facts += [Relation(lower, "<=", symbol), Relation(symbol, "<=", upper)] * (lower != upper)
        calls = self._calls()
        for place, call in enumerate(calls):  # inner values come first, since outer ones depend on their order
            for low, high in (pair for earlier in calls[:place] for pair in ((earlier, call), (call, earlier))):
                needs = self._needs(low, high)
                if needs is not None and all(shows(need, tuple(facts)) for need in needs):
                    facts.append(Relation(self.symbols[low], "<=", self.symbols[high]))
        return facts

    def unsigned(self, region: Region, seconds: float) -> Iterator[Expr]:
        """The variables of the region that stand for a sum with a term that may be negative or undefined."""
        totals = {symbol: value for value, symbol in self.symbols.items() if isinstance(value, sympy.Sum)}
        outside = [r for r in region.conditions() if not sides_of([r]).has(*totals)]  # the others assume the answer
        for symbol in (symbol for symbol in totals if symbol in region.ranges):
            apart = {index: sympy.Dummy(integer=True) for index in totals[symbol].variables}
            term = inert.substitute(self.named(totals[symbol].function), apart)
            limits = inert.substitute(sympy.Tuple(*totals[symbol].limits), apart)
            given = [*outside, *(Relation(a, "<=", b) for i, low, high in limits for a, b in ((low, i), (i, high)))]
            step = Step("", tuple(map(inequality, given)), inequality(Relation(sympy.S.Zero, "<=", term)))
            if prove(step, seconds=seconds, named_ranges=False).status not in ("proved", "vacuous"):
                yield symbol

    def _named_in(self, condition: Condition) -> Condition:
        if isinstance(condition, Relation):
            return replace(condition, left=self.named(condition.left), right=self.named(condition.right))
        return condition

    def _calls(self) -> list[Expr]:
        declared = {declaration.function for declaration in self._declared}
        calls = (value for value in self.symbols if isinstance(value, AppliedUndef) and value.name in declared)
        return [call for call in calls if not hidden_terms(call)]

    def _needs(self, low: Expr, high: Expr) -> list[Relation] | None:
        """What the arguments must satisfy for the first value to be at most the second."""
        if (low.name, len(low.args)) != (high.name, len(high.args)):
            return None
        needs = []
        for place, pair in enumerate(zip(low.args, high.args, strict=True)):
            if pair[0] == pair[1]:
                continue
            directions = {
                d.direction for d in self._declared if d.function == low.name and _speaks_of(d, place, low, high)
            }
            if len(directions) != 1:
                return None
            first, second = map(self.named, pair[:: directions.pop()])
            needs.append(Relation(first, "<=", second))
        return needs

    def _totals(self, shows: Shows, slack: int) -> list[Expr]:
        totals = (value for value in self.symbols if isinstance(value, sympy.Sum) and sums.has_plain_limits(value))
        return [t for t in totals if shows(Relation(t.limits[0][1] - slack, "<=", t.limits[0][2]), ())]

    def _enclosures(self, shows: Shows) -> list[tuple[Expr, Expr, Expr]]:
        """A closed form is right for an empty sum too, and a bound by an integral is not."""
        found, filled = {total: sums.enclosure(total) for total in self._totals(shows, 1)}, self._totals(shows, 0)
        return [(self.symbols[t], *ends) for t, ends in found.items() if ends and (ends[0] == ends[1] or t in filled)]


def tied(symbols: set[Expr]) -> list[Expr]:
    """Those that cannot take any value whatever the others are. The norm of something not otherwise named can."""
    letters = {symbol: names_within(symbol) for symbol in symbols}
    apart = {s for s in symbols if is_norm(s) and not any(letters[s] & letters[other] for other in symbols - {s})}
    return sorted(filter(is_opaque, symbols - apart), key=str)


def _speaks_of(declaration: Monotone, place: int, *calls: Expr) -> bool:
    if not declaration.variables:
        return not declaration.places or place in declaration.places
    holding = [
        {i for i, part in enumerate(call.args) if name in map(str, part.free_symbols)}
        for name in declaration.variables
        for call in calls
    ]
    return {place} in holding and all(places == {place} for places in holding if place in places)


def _scales(symbol: Expr, formula: Expr) -> bool:
    if formula == symbol or not formula.has(symbol):
        return True
    parts = (formula.base,) if formula.is_Pow and formula.exp.is_Rational else scaled_parts(formula)
    return bool(parts) and all(_scales(symbol, part) for part in parts)
