"""What a question is made of: one relation, and the conditions under which it is claimed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

import sympy
from sympy import Expr

from theory.formulas.inert import trusted
from theory.formulas.opaque import Unread
from theory.formulas.printing import render
from theory.formulas.structure import Node, compared, node, structure_of

ORDERS = ("O", "Omega", "Theta", "soft-O", "soft-Omega", "soft-Theta")
TRENDS = {"increases in": 1, "decreases in": -1}
_ZERO = sympy.S.Zero


@dataclass(frozen=True)
class Written:
    """What a text shows, and the formula that sympy makes of it may not: sqrt(x)^2 becomes x, and sqrt(x^2) |x|."""

    terms: tuple[Expr, ...] = ()  # its roots, logarithms and reciprocals, which must all be defined
    barred: frozenset[str] = frozenset()  # the names under an absolute value
    sizes: frozenset[str] = frozenset()  # the names that stand for the size of a set, as H does in |H|

    def __add__(self, other: "Written") -> "Written":
        return Written(self.terms + other.terms, self.barred | other.barred, self.sizes | other.sizes)


@dataclass(frozen=True)
class _Read:
    meaning: tuple[Node, ...] = field(default=(), compare=False, repr=False, kw_only=True)  # the structure of its text


@dataclass(frozen=True)
class Relation(_Read):
    """The sign of a condition is <, <=, = or !=. That of a claim may also be >, >=, or one of `ORDERS` or `TRENDS`."""

    left: Expr
    sign: str
    right: Expr
    written: Written = field(default=Written(), compare=False)

    def __str__(self) -> str:
        if self.right.is_Symbol and not self.left.is_Symbol and self.sign.startswith("<"):
            return f"{render(self.right)} {self.sign.replace('<', '>')} {render(self.left)}"
        return f"{render(self.left)} {self.sign} {render(self.right)}"

    @property
    def formulas(self) -> sympy.Tuple:
        return sympy.Tuple(self.left, self.right)

    @property
    def in_sympy(self) -> sympy.Basic:
        return sympy.Rel(self.left, self.right, "==" if self.sign == "=" else self.sign, evaluate=False)

    def changed(self, change: Callable[[Expr], Expr]) -> Self:
        written = replace(self.written, terms=tuple(map(change, self.written.terms)))
        return replace(self, left=change(self.left), right=change(self.right), written=written)


@dataclass(frozen=True)
class Compound(_Read):
    """Relations that sympy's And, Or, Not or Implies join."""

    in_sympy: sympy.Basic

    def __str__(self) -> str:
        return render(self.in_sympy)

    @property
    def formulas(self) -> sympy.Tuple:
        return sympy.Tuple(self.in_sympy)

    def changed(self, change: Callable[[Expr], Expr]) -> "Compound":
        return Compound(change(self.in_sympy))


@dataclass(frozen=True)
class _OfVariable(_Read):
    variable: Expr

    @property
    def formulas(self) -> sympy.Tuple:
        return sympy.Tuple(self.variable)

    def changed(self, change: Callable[[Expr], Expr]) -> Self:
        return replace(self, variable=change(self.variable))


@dataclass(frozen=True)
class Range(_OfVariable):
    """By default, the whole line. An `interval` is written as one, and so holds more than whole numbers."""

    low: Expr = -sympy.oo
    high: Expr = sympy.oo
    low_open: bool = True
    high_open: bool = True
    interval: bool = True

    def __str__(self) -> str:
        low, high = (render(end) if end.is_finite else str(end).replace("oo", "inf") for end in (self.low, self.high))
        return f"{self.variable} in {'(' if self.low_open else '['}{low}, {high}{')' if self.high_open else ']'}"

    def relations(self) -> list[Relation]:
        lower = Relation(self.low, "<" if self.low_open else "<=", self.variable)
        upper = Relation(self.variable, "<" if self.high_open else "<=", self.high)
        return [end for end, value in ((lower, self.low), (upper, self.high)) if value.is_finite]


class HeldConstant(_OfVariable):
    def __str__(self) -> str:
        return f"{self.variable} constant"


class Whole(_OfVariable):
    def __str__(self) -> str:
        return f"{self.variable} integer"


@dataclass(frozen=True)
class Monotone(_Read):
    """A function that is not defined never decreases (direction 1) or never increases (-1) in its arguments."""

    function: str
    direction: int
    places: tuple[int, ...] = ()  # only these arguments
    variables: tuple[str, ...] = ()  # only the arguments in which these stand

    def __str__(self) -> str:
        moves = f"{self.function} {'in' if self.direction > 0 else 'de'}creasing"
        only = ", ".join([*self.variables, *(f"argument {place + 1}" for place in self.places)])
        return f"{moves} in {only}" if only else moves

    @property
    def formulas(self) -> sympy.Tuple:
        return sympy.Tuple()

    def changed(self, change: Callable[[Expr], Expr]) -> Self:
        return self


@dataclass(frozen=True)
class Described(_Read):
    """A condition that has only its `meaning`, such as `f convex`. The provers never see it."""

    text: str

    def __str__(self) -> str:
        return self.text

    @property
    def formulas(self) -> sympy.Tuple:
        return sympy.Tuple()

    def changed(self, change: Callable[[Expr], Expr]) -> Self:
        return self


Claim = Relation | Compound
Condition = Relation | Compound | Range | HeldConstant | Whole | Monotone | Described
AnyCondition = TypeVar("AnyCondition", bound=Condition)


def oriented(left: Expr, sign: str, right: Expr) -> Relation:
    """As a condition has it, with the smaller side first."""
    if sign.startswith(">"):
        return Relation(right, sign.replace(">", "<"), left)
    return Relation(left, "=" if sign == "==" else sign, right)


def from_sympy(condition: sympy.Basic) -> list[Claim]:
    parts = sympy.And.make_args(condition)
    return [oriented(part.lhs, part.rel_op, part.rhs) if part.is_Relational else Compound(part) for part in parts]


def facts_of(condition: Condition) -> tuple[Node, ...]:
    """Its structure: that of its text, or else that of its formulas."""
    if condition.meaning or isinstance(condition, Described):
        return condition.meaning
    if isinstance(condition, Relation):
        fact = compared(structure_of(condition.left), condition.sign, structure_of(condition.right))
    elif isinstance(condition, Compound):
        fact = structure_of(condition.in_sympy)
    elif isinstance(condition, Range):
        ends = ("(" if condition.low_open else "[") + (")" if condition.high_open else "]")
        span = node("interval", structure_of(condition.low), structure_of(condition.high), label=ends)
        fact = node("in", structure_of(condition.variable), span)
    elif isinstance(condition, Monotone):
        word = "rises" if condition.direction > 0 else "falls"
        fact = node("is", structure_of(sympy.Symbol(condition.function)), label=word)
        fact = node("unread", fact) if condition.places or condition.variables else fact
    else:
        fact = node(
            "is", structure_of(condition.variable), label="whole" if isinstance(condition, Whole) else "constant"
        )
    return (replace(fact, spelling=str(condition)),)


def has_only_structure(condition: Condition) -> bool:
    """Can nothing but small cases make use of it?"""
    return isinstance(condition, Described) or bool(condition.formulas.atoms(Unread))


def formulas_of(conditions: Iterable[Condition]) -> sympy.Tuple:
    return sympy.Tuple(*(formula for condition in conditions for formula in condition.formulas))


def relations_of(conditions: Iterable[Condition]) -> list[Relation]:
    """Those that are relations, and the ends of those that are ranges."""
    return [r for c in conditions for r in (c.relations() if isinstance(c, Range) else [c]) if isinstance(r, Relation)]


def requirements(formula: sympy.Basic) -> Iterator[Relation]:
    """What makes the formula real and finite, innermost first."""
    return (needed for part in sympy.postorder_traversal(formula) for needed in own_requirements(part))


def own_requirements(part: sympy.Basic) -> Iterator[Relation]:
    if isinstance(part, sympy.log):
        yield Relation(_ZERO, "<", part.args[0])
    elif part.is_Pow and part.exp.is_Integer:
        if part.exp < 0:
            yield Relation(_ZERO, "<", sympy.Abs(part.base, evaluate=False))
    elif part.is_Pow:
        yield Relation(_ZERO, "<=" if part.exp.is_Rational and part.exp > 0 else "<", part.base)
    elif isinstance(part, sympy.factorial | sympy.binomial):
        yield Relation(_ZERO, "<=", part.args[-1])
        if isinstance(part, sympy.binomial):
            yield Relation(part.args[1], "<=", part.args[0])


def lost_requirements(condition: Condition) -> dict[Relation, str]:
    """What the text needs in order to be defined, and its formulas no longer do. Each comes with its purpose."""
    if not isinstance(condition, Relation) or not condition.written.terms:
        return {}

    def needs(formulas: sympy.Tuple) -> dict[tuple[Relation, bool], sympy.Basic]:
        # x^y can have a value at x = 0, so it does not keep what log(x) needs.
        parts = dict.fromkeys(sympy.postorder_traversal(formulas))
        is_exact = {part: isinstance(part, sympy.log) or bool(part.is_Pow and part.exp.is_Rational) for part in parts}
        return {(need, is_exact[part]): part for part in parts for need in own_requirements(part)}

    kept = needs(condition.formulas)
    return {
        need: f"{render(part)} is defined"
        for (need, is_exact), part in needs(sympy.Tuple(*condition.written.terms)).items()
        if (need, True) not in kept and (need, is_exact) not in kept and not _is_evident(need)
    }


def index_requirements(formulas: sympy.Basic) -> dict[Relation, str]:
    """sympy simplifies the terms of a sum by what is declared of its index, so that must be true between the limits."""
    needs = {}
    for total in formulas.atoms(sympy.Sum, sympy.Product):
        for index, low, high in total.limits:
            purpose = f"the index {index} is what it is declared to be"
            if index.is_nonnegative:
                needs[Relation(_ZERO, "<" if index.is_positive else "<=", low)] = purpose
            elif index.is_nonpositive:
                needs[Relation(_ZERO, "<" if index.is_negative else "<=", -high)] = purpose
            elif index.is_nonzero:
                needs[Relation(_ZERO, "<", low * high)] = purpose
            if index.is_even is not None or index.is_prime or index.is_composite:
                needs[Relation(high, "<=", low)] = purpose
    return {need: purpose for need, purpose in needs.items() if not _is_evident(need)}


def _is_evident(need: Relation) -> bool:
    if need.left != 0 or not trusted(need.right):
        return False
    if isinstance(need.right, sympy.Abs):
        return need.right.args[0].is_zero is False
    return bool(need.right.is_positive if need.sign == "<" else need.right.is_nonnegative)
