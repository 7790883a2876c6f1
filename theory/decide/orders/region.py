"""The points over which a ratio must stay bounded."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from theory.formulas import exact
from theory.formulas.conditions import Range, Relation
from theory.formulas.inert import plug_in


@dataclass(frozen=True)
class Region:
    ranges: Mapping[Expr, Range]  # of positive variables
    relations: tuple[Relation, ...] = ()
    constants: frozenset[Expr] = frozenset()
    whole: frozenset[Expr] = frozenset()  # a proof covers all real values, but a path must keep these whole
    counts: frozenset[Expr] = frozenset()  # these only seem whole, so a path had better keep them 1 apart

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


def has_whole_gap(relation: Relation, whole: frozenset[Expr]) -> bool:
    """Do its sides differ by a whole number, if these variables are whole?"""
    gap = relation.right - relation.left
    return bool(whole) and bool(gap.xreplace({x: sympy.Dummy(integer=True) for x in whole}).is_integer)


def apart(relation: Relation) -> Relation:
    return Relation(relation.left + 1, "<=", relation.right)


def closing(
    relations: Iterable[Relation], counts: frozenset[Expr], path: Mapping[Expr, Expr], parameter: Expr
) -> list[Relation]:
    """k + 1 <= n for each k < n or k <= n on counts whose gap, on the path, ends up between 0 and 1."""
    found = []
    for relation in relations:
        on_path = relation.formulas.free_symbols <= path.keys()
        if on_path and relation.sign in ("<", "<=") and has_whole_gap(relation, counts):
            gap = plug_in(relation.right - relation.left, path)
            if gap != 0 and exact.order(gap, sympy.S.One, {parameter: 100}) not in (0, 1):
                found.append(apart(relation))
    return found
