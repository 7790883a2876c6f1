"""Linear forms over numbered unknowns, and clauses about them: all that the solver ever sees."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from sympy import Expr

from theory.formulas import exact
from theory.formulas.algebra.terms import Undefined, in_smt

Number = int | Fraction


@dataclass(frozen=True, eq=False)
class Linear:
    weights: Mapping[int, Number] = field(default_factory=dict)
    offset: Number = 0

    def __add__(self, other: "Linear | Number") -> "Linear":
        if not isinstance(other, Linear):
            return Linear(self.weights, self.offset + other)
        weights = dict(self.weights)
        for unknown, weight in other.weights.items():
            weights[unknown] = weights.get(unknown, 0) + weight
        return Linear({u: w for u, w in weights.items() if w}, self.offset + other.offset)

    def __mul__(self, factor: Number) -> "Linear":
        if factor == 1:
            return self
        return Linear({u: w * factor for u, w in self.weights.items() if factor}, self.offset * factor)

    def __sub__(self, other: "Linear | Number") -> "Linear":
        return self + other * -1

    def __le__(self, other: "Linear | Number") -> "Constraint":
        return Constraint(self - other, "<=")

    def __lt__(self, other: "Linear | Number") -> "Constraint":
        return Constraint(self - other, "<")

    def __ge__(self, other: "Linear | Number") -> "Constraint":
        return Constraint(self - other, ">=")

    def __gt__(self, other: "Linear | Number") -> "Constraint":
        return Constraint(self - other, ">")

    def equals(self, other: "Linear | Number") -> "Constraint":
        return Constraint(self - other, "=")


def total(forms: Iterable[Linear]) -> Linear:
    return sum(forms, Linear())


_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "distinct", "distinct": "="}


@dataclass(frozen=True)
class Constraint:
    """`form` compared with zero."""

    form: Linear
    sign: str

    def __invert__(self) -> "Constraint":
        return Constraint(self.form, _OPPOSITE[self.sign])

    def smt(self) -> str:
        parts = " ".join(f"(* {in_smt(w)} x{u})" for u, w in sorted(self.form.weights.items()))
        return f"({self.sign} (+ 0.0 {parts}) {in_smt(-self.form.offset)})"


Clause = tuple[Constraint, ...]  # at least one of them is true


def implies(premises: Iterable[Constraint], *conclusions: Constraint) -> list[Clause]:
    exceptions = tuple(~premise for premise in premises)
    return [(*exceptions, conclusion) for conclusion in conclusions]


def smt(clauses: Iterable[Clause]) -> str:
    return "(and true {})".format(" ".join(f"(or false {' '.join(map(Constraint.smt, c))})" for c in clauses))


@functools.lru_cache(maxsize=4096)
def enclose(constant: Expr) -> tuple[Fraction, Fraction] | None:
    """Short rationals on either side of a constant, unless it is extreme or may be zero."""
    try:
        ends = exact.enclosure(constant, 24)
    except Undefined:
        return None
    return ends if ends and abs(ends[0]) > 1e-40 else None
