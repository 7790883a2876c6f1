"""The points over which a ratio must stay bounded."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sympy import Expr

from theory.formulas.conditions import Range, Relation


@dataclass(frozen=True)
class Region:
    ranges: Mapping[Expr, Range]  # of positive variables
    relations: tuple[Relation, ...] = ()
    constants: frozenset[Expr] = frozenset()
    whole: frozenset[Expr] = frozenset()  # a proof covers all real values, but a path must keep these whole

    def conditions(self) -> list[Relation]:
        return [*(end for span in self.ranges.values() for end in span.relations()), *self.relations]

    def where(self, *relations: Relation) -> "Region":
        return replace(self, relations=(*self.relations, *relations))

    def holding(self, names: frozenset[str]) -> "Region":
        """With these variables held constant."""
        return replace(self, constants=self.constants | {x for x in self.ranges if x.name in names})

    def describe(self) -> tuple[str, ...]:
        def described(span: Range) -> str:
            kinds = {"integer": self.whole, "constant": self.constants}
            return " ".join([str(span), *(kind for kind, members in kinds.items() if span.variable in members)])

        return (*map(described, self.ranges.values()), *map(str, self.relations))
