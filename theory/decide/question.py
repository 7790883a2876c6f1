"""A claim and its conditions as both provers take them.

The values of functions that are not defined, and other opaque terms, become variables. What holds for all values of
these variables holds for the true ones. What fails for some may not fail at all.
"""

import functools
from collections.abc import Sequence

import sympy
from sympy import Expr
from sympy.core.function import AppliedUndef

from theory import ranges
from theory.decide.region import Region
from theory.formulas.conditions import (
    TRENDS,
    AnyCondition,
    Claim,
    Condition,
    Monotone,
    Relation,
    formulas_of,
    index_requirements,
    lost_requirements,
    relations_of,
)
from theory.formulas.hidden import hidden_terms, is_hidden
from theory.formulas.inert import plug_in
from theory.formulas.opaque import Quantity, letters_of
from theory.formulas.printing import render

_MOST_VALUES = 12


class Question:
    def __init__(self, claim: Claim, given: Sequence[Condition], *, signed: bool) -> None:
        """If `signed`, opaque values are real and sums stay as they are. Otherwise both become positive variables."""
        texts = [term for relation in relations_of([claim, *given]) for term in relation.written.terms]
        # A trend is read off the functions' own directions, so their values stay as they are.
        is_trend = isinstance(claim, Relation) and claim.sign in TRENDS
        self.opaque = {} if is_trend else _variables_for(sympy.Tuple(*formulas_of([claim, *given]), *texts), signed)
        self._declared = [condition for condition in given if isinstance(condition, Monotone)]
        calls = [value for value in self.opaque if isinstance(value, AppliedUndef) and not hidden_terms(value)]
        self._ordered = [call for call in calls if any(call.name == one.function for one in self._declared)]

        self.goal, self.given = self._named_in(claim), [self._named_in(condition) for condition in given]
        formulas = sympy.Tuple(*formulas_of([self.goal, *self.given]), *self.opaque)
        self.needs = lost_requirements(self.goal) | index_requirements(formulas)  # or the claim has no meaning
        # What is known of an opaque value depends on the ranges of the variables inside it.
        inside = [x for value in self.opaque if isinstance(value, sympy.Sum) for x in value.free_symbols]
        inside += [self._named(part) for call in self._ordered for part in call.args]
        self.claims = [self.goal, *self.needs, *(Relation(part, "=", part) for part in inside)]
        gone = [x for relation in relations_of([self.goal, *self.given]) for x in cancelled(relation) if not signed]
        self.variables = ranges.variables_of([*self.claims, *(Relation(x, "=", x) for x in gone)], self.given)
        self.whole = frozenset(x for x, variable in self.variables.items() if variable.whole)
        self.counts = frozenset(x for x, variable in self.variables.items() if variable.seems_whole) - self.whole

    def _named(self, formula: Expr) -> Expr:
        return plug_in(formula, self.opaque)

    def _named_in(self, condition: AnyCondition) -> AnyCondition:
        return condition.changed(self._named) if self.opaque else condition  # type: ignore[return-value]

    def is_ordered(self, symbol: Expr) -> bool:
        """Is it a value of a function that is declared monotone?"""
        return any(self.opaque[call] == symbol for call in self._ordered)

    def monotonicity(self, region: Region) -> list[Relation]:
        """The order that is given to the values of each function."""
        shows = functools.cache(lambda need, known: region.where(*known).shows(need))
        facts: list[Relation] = []
        for place, call in enumerate(self._ordered):  # inner values come first, since outer ones depend on their order
            for earlier in self._ordered[:place]:
                for low, high in ((earlier, call), (call, earlier)):
                    needs = self._needs(low, high)
                    if needs is not None and all(shows(need, tuple(facts)) for need in needs):
                        facts.append(Relation(self.opaque[low], "<=", self.opaque[high]))
        return facts

    def tied(self, given: Sequence[Condition]) -> list[Expr]:
        """The variables to which a counterexample under these conditions may give an impossible value."""
        claim = self.goal
        symbols = formulas_of([claim, *given]).free_symbols
        stated = formulas_of(given).free_symbols
        calls = {symbol: value for value, symbol in self.opaque.items() if isinstance(value, AppliedUndef)}

        def is_free(quantity: Quantity) -> bool:
            if quantity in calls:
                alike = [x for x in symbols & calls.keys() if calls[x].name == calls[quantity].name]
                moving = any(calls[x].free_symbols & claim.formulas.free_symbols for x in alike)
                return not (claim.formulas.has(*alike) or self.is_ordered(quantity) or (moving and len(alike) > 1))
            if not quantity.is_norm_of_a_name:
                return False
            vector = letters_of(quantity.name.split("_")[0])
            alone = not any(vector & letters_of(other.name) for other in symbols - {quantity})
            return alone and (quantity in stated or all(side.has(quantity) for side in claim.formulas))

        return sorted((x for x in symbols if isinstance(x, Quantity) and not is_free(x)), key=str)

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
            first, second = map(self._named, pair[:: directions.pop()])
            needs.append(Relation(first, "<=", second))
        return needs


def cancelled(relation: Relation) -> sympy.Tuple:
    """The variables that cancelled, perhaps only because they were taken as positive, as x does in |x| - x."""
    symbols = sympy.Tuple(*relation.written.terms).free_symbols - relation.formulas.free_symbols
    return sympy.Tuple(*sorted(symbols, key=str))


def _variables_for(formulas: sympy.Tuple, signed: bool) -> dict[Expr, Expr]:
    indices = {index for total in formulas.atoms(sympy.Sum, sympy.Product) for index in total.variables}
    symbols: dict[Expr, Expr] = {}
    for part in dict.fromkeys(sympy.postorder_traversal(formulas)):
        is_call = isinstance(part, AppliedUndef) and not is_hidden(part) and not part.free_symbols & indices
        if is_call or (isinstance(part, sympy.Sum) and not signed):
            name = render(part)
            name += "'" * sum(symbol.name.rstrip("'") == name for symbol in symbols.values())  # n(O(d)) twice
            symbols[part] = Quantity(name, **{"real" if signed else "positive": True})
    if len(symbols) > _MOST_VALUES and not signed:
        raise ValueError(f"there are {len(symbols)} sums and values of functions; the limit is {_MOST_VALUES}")
    return symbols


def _speaks_of(declaration: Monotone, place: int, *calls: Expr) -> bool:
    if not declaration.variables:
        return not declaration.places or place in declaration.places
    holding = [
        {i for i, part in enumerate(call.args) if name in map(str, part.free_symbols)}
        for name in declaration.variables
        for call in calls
    ]
    return {place} in holding and all(places == {place} for places in holding if place in places)
