"""A part of a formula as the linear solver sees it, and a fact about such parts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from sympy import Expr

from theory.decide.orders.linear import Clause, Constraint, Linear
from theory.formulas.conditions import Relation


@dataclass(frozen=True, eq=False)
class FormulaPart:
    formula: Expr
    value: Linear
    size: Linear
    sign: int  # 0 where the shape of the formula does not show it

    def signed(self, sign: int) -> list[Constraint]:
        """The premise that the value has this sign; none if it always has."""
        return [] if self.sign == sign else [self.value * sign > 0]

    def nonzero(self) -> list[Constraint]:
        return [] if self.sign else [~self.value.equals(0)]


@dataclass(frozen=True)
class LinearFact:
    clauses: list[Clause]
    says: str | Relation = ""  # empty for bookkeeping; a relation for a comparison that may go either way


class FactBook(Protocol):
    """Where an estimate finds its terms and states its facts."""

    thorough: bool

    def term(self, formula: Expr) -> FormulaPart: ...
    def link(self, formula: Expr) -> FormulaPart: ...
    def opaque(self, formula: Expr, sign: int) -> FormulaPart: ...
    def exponent(self, formula: Expr) -> Linear: ...
    def state(self, clauses: Iterable[Clause], says: str = "") -> None: ...
