"""What the derivations on the Boolean cube share. None of this is trusted.

The features in a set J split the examples into cells. Cells, and the subsets T of J, are numbered from 0.
"""

from dataclasses import dataclass
from typing import Any

from sympy import Abs, Eq, Expr, Implies, Ne, Symbol

from theory.juntas.notation import is_sign, is_sign_of
from theory.kernel import Fact, Rules, Setting
from theory.kernel.declared import Distribution, Sample
from theory.kernel.terms import Indices, Name, indicator

CELLS = Symbol("cells", positive=True, integer=True)  # 2^k
CUBE = Symbol("cube", positive=True)  # 2^d


@dataclass(frozen=True)
class Cells:
    """Labeled examples z from D, each of which lies in the cell numbered `cell`."""

    z: Name
    D: Distribution
    y: Expr
    cell: Expr
    cells: Indices
    facts: tuple[Fact, ...]  # that labels are signs, and that each example lies in one of the cells

    def error(self, table: Any) -> Expr:
        return indicator(Ne(table(self.cell), self.y))

    def margin(self, over: Any, weight: Any = None) -> Expr:
        """In the cell c, the mass of the label +1 less that of -1; or the mean of another weight there."""
        return over.mean((self.y if weight is None else weight) * indicator(Eq(self.cells.point, self.cell)))

    def by_cells(self, by: Rules, over: Distribution | Sample, weight: Any, value: Expr) -> Fact:
        """The mean of a weight times a value of the cell c, as a sum over the cells."""
        c, picked = self.cells.point, by.picking(self.cells, value * weight, self.cell)
        spread = indicator(Eq(c, self.cell)) * value * weight
        there = Eq(weight * value.xreplace({c: self.cell}), self.cells.sum(spread))
        averaged, swapped = by.averaging(over, there, picked, *self.facts), by.swapping(over, self.cells, spread)
        return by.arithmetic(Eq(averaged.claim.lhs, swapped.claim.rhs), averaged, swapped)

    def risk_by_cells(self, by: Rules, over: Distribution | Sample, table: Any, signs: Any) -> Fact:
        """Equation 3, cell by cell, under the condition `signs`, which makes the table's values signs."""
        c = self.cells.point
        agreement = by.averaging(
            over, Eq(self.error(table), (1 - self.y * table(self.cell)) / 2), *self.facts, given=signs
        )
        claim = Eq(over.mean(self.error(table)), (1 - self.cells.sum(table(c) * self.margin(over))) / 2)
        return by.arithmetic(Implies(signs, claim), agreement, self.by_cells(by, over, self.y, table(c)))

    def is_table(self, table: Any) -> Any:
        return self.cells.every(is_sign(table(self.cells.point)))

    def same_signs(self, by: Rules, over: Distribution | Sample, table: Name, fit: Expr, fact: Fact) -> Fact:
        """The sign of a fit is that of the margin, where the fact makes the one a multiple of the other."""
        c = self.cells.point
        each = Implies(self.cells.has(c) & is_sign_of(table(c), fit), is_sign_of(table(c), self.margin(over)))
        return by.arithmetic(each, fact)

    def majority_is_best(self, by: Rules, over: Distribution | Sample, table: Name) -> Fact:
        """No table does better than half of 1 less the margins' sizes, which the cells' majorities attain."""
        c, margin = self.cells.point, self.margin(over)
        least, risk = (1 - self.cells.sum(Abs(margin))) / 2, over.mean(self.error(table))
        signs, majority = self.is_table(table), self.cells.every(is_sign_of(table(c), margin))
        at_most = by.averaging(self.cells, table(c) * margin <= Abs(margin), given=signs)
        attained = by.averaging(self.cells, Eq(table(c) * margin, Abs(margin)), given=majority)
        claim = Implies(signs, risk >= least) & Implies(majority, Eq(risk, least))
        return by.arithmetic(claim, at_most, attained, self.risk_by_cells(by, over, table, signs))


@dataclass(frozen=True)
class Cube(Cells):
    """With the parities chi(T, c)."""

    J: Name
    subsets: Indices
    chi: Name
    parities: Fact
    orthogonal: Fact

    @classmethod
    def of(cls, let: Setting, count: Expr = CELLS) -> "Cube":
        (z, features), (c, e, subset) = let.variables("z J"), let.variables("c e T", whole=True)
        law, y = let.distribution("D", z), let.fixed("y", means="y(z) is the label of the example z")(z)
        cell = let.fixed("cell", whole=True, means=f"cell(J, z) numbers the {count} settings of the features in J")
        chi = let.fixed("chi", means="chi(T, c) is the parity of the setting c on the subset of J that is numbered T")
        boolean = let.assume("Boolean labels and features", is_sign(y), cell(features, z) < count)
        parities = let.assume("that parities are signs", is_sign(chi(subset, c)))
        product = Eq(subset.below(count).sum(chi(subset, e) * chi(subset, c)), count * indicator(Eq(c, e)))
        orthogonal = let.cite(
            "the orthogonality of parities (O'Donnell, Analysis of Boolean Functions, 2014, Chapter 1)",
            Implies((c < count) & (e < count), product),
        )
        shared = (z, law, y, cell(features, z), c.below(count), (boolean,))
        return cls(*shared, features, subset.below(count), chi, parities, orthogonal)

    def parity(self, cell: Any = None) -> Expr:
        return self.chi(self.subsets.point, self.cell if cell is None else cell)

    def expansion(self, over: Any, weight: Any = None) -> Expr:
        """At the cell c, the sum of the parities, each times its correlation with the label or another weight."""
        correlation = over.mean((self.y if weight is None else weight) * self.parity())
        return self.subsets.sum(correlation * self.parity(self.cells.point))

    def inversion(self, by: Rules, over: Distribution | Sample, weight: Any = None) -> Fact:
        """The expansion is each cell's margin, times the number of cells."""
        c, weight = self.cells.point, self.y if weight is None else weight
        terms = weight * self.parity() * self.parity(c)
        one_cell = Eq(self.subsets.sum(terms), self.cells.limit * weight * indicator(Eq(c, self.cell)))
        averaged = by.averaging(over, one_cell, self.orthogonal.at(e=self.cell), *self.facts, given=self.cells.has(c))
        claim = Eq(self.expansion(over, weight), self.cells.limit * self.margin(over, weight))
        return by.arithmetic(Implies(self.cells.has(c), claim), averaged, by.swapping(over, self.subsets, terms))

    def projection(self, let: Setting) -> tuple[Any, Fact]:
        """The paper's f^J, as a function of J and the cell, with its definition."""
        f = let.fixed("f", means=f"f(J, c) is f^J on the cell c, and {CUBE} is 2^d")
        return f, let.assume("its definition", Eq(f(self.J, self.cells.point), self.expansion(self.D) / CUBE))

    def polynomial(self, weights: Any, cell: Any = None) -> Expr:
        return self.subsets.sum(weights(self.subsets.point) * self.parity(cell))

    def is_least_squares(self, over: Distribution | Sample, weights: Any, other: Name) -> Any:
        return over.mean((self.y - self.polynomial(weights)) ** 2) <= over.mean((self.y - self.polynomial(other)) ** 2)

    def cell_means(self, let: Setting, by: Rules, over: Distribution | Sample, weights: Any, least: Fact) -> Fact:
        """The least-squares polynomial is each cell's mean label. `least` compares it with the weights v."""
        (place,), (a, b, x) = let.variables("T'", whole=True), let.variables("a b x")
        subset, c, residual = self.subsets.point, self.cells.point, self.y - self.polynomial(weights)
        parity = self.chi(place, self.cell)
        nudged, inside = weights.replaced(place, weights(place) + x), self.subsets.has(place)
        extra = indicator(Eq(subset, place)) * x * self.parity()
        moved = by.averaging(self.subsets, Eq(nudged(subset) * self.parity(), weights(subset) * self.parity() + extra))
        picked = by.picking(self.subsets, x * self.parity(), place)
        square = by.arithmetic(Implies(is_sign(b), Eq((a - x * b) ** 2, a**2 - 2 * x * a * b + x**2)))
        changed = Eq((self.y - self.polynomial(nudged)) ** 2, residual**2 - 2 * x * residual * parity + x**2)
        shifted = by.arithmetic(
            Implies(inside, Eq(self.polynomial(nudged), self.polynomial(weights) + x * parity)), moved, picked
        )
        signs = self.parities.at(T=place, c=self.cell)
        changed = by.averaging(over, changed, shifted, square.at(a=residual, b=parity), signs, given=inside)
        slope = over.mean(residual * parity)
        flat = by.arithmetic(Implies(inside, 2 * x * slope <= x**2), changed, least.at(v=nudged)).at(x=slope)
        normal = by.arithmetic(Implies(inside, Eq(slope, 0)), flat).at(**{place.name: subset})
        vanishes = by.averaging(self.subsets, Eq(normal.claim.args[1].lhs * self.parity(c), 0), normal)
        here = indicator(Eq(c, self.cell))
        constant = by.averaging(over, Eq(self.polynomial(weights) * here, self.polynomial(weights, c) * here))
        claim = Implies(self.cells.has(c), Eq(self.margin(over), self.polynomial(weights, c) * over.mean(here)))
        return by.arithmetic(claim, vanishes, self.inversion(by, over, residual), constant)


def least_risk(let: Setting, by: Rules, cube: Cube, fit: Any, norm: Expr) -> Any:
    """Claims that OPT is half of 1 less the largest norm, and returns the function that proves it.

    `fit` is a term in J and c. The proof takes the facts that it has the sign of each cell's margin, and that the norm
    is the sum of their sizes.
    """
    (table,), features, c = let.variables("g"), cube.J, cube.cells.point
    sets = let.set("Subsets")
    best = let.fixed("J*", within=sets, means="Subsets holds the sets of k features")
    largest = norm.xreplace({features: best})
    widest = let.assume("that its norm is the largest", Implies(sets.has(features), norm <= largest))
    risk, rounds = cube.D.mean(cube.error(table)), cube.cells.every(is_sign_of(table(c), fit))
    none_better = Implies(sets.has(features) & cube.is_table(table), risk >= (1 - largest) / 2)
    let.claim(goal := none_better & Implies(Eq(features, best) & rounds, Eq(risk, (1 - largest) / 2)))

    def proof(multiple: Fact, *facts: Fact) -> Fact:
        summed = by.arithmetic(Eq(norm, cube.cells.sum(Abs(cube.margin(cube.D)))), *facts)
        signs = cube.same_signs(by, cube.D, table, fit, multiple)
        return by.arithmetic(goal, widest, cube.majority_is_best(by, cube.D, table), signs, summed)

    return proof
