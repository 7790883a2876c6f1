"""Whether each name is a number, a vector or a matrix, and how large."""

from dataclasses import dataclass, field

from theory.decide.cases.terms import (
    Family,
    Slot,
    family_of,
)
from theory.formulas.structure import ONE, Node

NUMBER, VECTOR, MATRIX, ROW = 0, 1, 2, -1
MISFIT = "the sizes or kinds of its terms do not fit together; state them, as in x \\in \\mathbb{R}^d"
_PRODUCTS = {(ROW, VECTOR): NUMBER, (VECTOR, VECTOR): NUMBER, (VECTOR, ROW): MATRIX, (ROW, MATRIX): ROW}
_PRODUCTS |= {(MATRIX, VECTOR): VECTOR}
_RANKS = dict.fromkeys(("ones", "basis", "vector", "entrywise", "copies", "eigenvalues", "singulars"), VECTOR)
_RANKS |= dict.fromkeys(("identity", "matrix", "pinv"), MATRIX)


@dataclass
class Kinds:
    ranks: dict[Family, int] = field(default_factory=dict)  # a family that is not here is a number
    sizes: dict[Family, tuple[Node, ...]] = field(default_factory=dict)
    declared: set[Family] = field(default_factory=set)
    dimension: Node = ONE  # of a vector whose size nothing states
    highs: dict[Slot, Node] = field(default_factory=dict)  # how far an index runs in each place
    guesses: dict[str, Node] = field(default_factory=dict)  # each doubt, with a condition under which it is harmless
    assumed: list[str] = field(default_factory=list)

    def rank(self, formula: Node) -> int:
        match formula.kind:
            case "name" | "call":
                return self.ranks.get(family_of(formula), NUMBER)
            case "add" | "hadamard" | "cases":
                return next(filter(None, map(self.rank, formula.args)), NUMBER)
            case "neg" | "div" | "sum" | "prod" | "mean" | "integral" | "exp" | "positive":
                return self.rank(formula.args[0])
            case "log" | "sign":
                return VECTOR if self.rank(formula.args[0]) == VECTOR else NUMBER
            case "variance":
                return MATRIX if self.rank(formula.args[0]) == VECTOR else NUMBER
            case "pow":
                return MATRIX if self.rank(formula.args[0]) == MATRIX else NUMBER
            case "entry":
                return max(self.rank(formula.args[0]) - len(formula.args) + 1, NUMBER)
            case "diagonal":
                return VECTOR if self.rank(formula.args[0]) == MATRIX else MATRIX
            case "law":
                is_vector = formula.label == "normal" and any(map(self.rank, formula.args))
                return VECTOR if is_vector or formula.args[0].kind == "power" else NUMBER
            case "mul":
                found = NUMBER
                for rank in map(self.rank, formula.args):
                    found = _PRODUCTS.get((found, rank), found or rank)
                return found
            case "transpose":
                return {VECTOR: ROW, ROW: VECTOR}.get(rank := self.rank(formula.args[0]), rank)
            case "gradient":
                return self.rank(formula.args[0].args[1]) and int(formula.label)
            case "derivative":
                return self.rank(formula.args[1]) or self.rank(formula.args[0])
        return _RANKS.get(formula.kind, NUMBER)

    def shape(self, family: Family) -> tuple[Node, ...]:
        return self.sizes.get(family) or (self.dimension,) * self.ranks.get(family, NUMBER)

    def whole_of(self, family: Family) -> Family | None:
        """The vector or matrix of which this family holds the entries, as x_i does of x."""
        label, count = family
        if not count or not self.ranks or self.ranks.get(family):
            return None
        return next(((label, count - r) for r in (VECTOR, MATRIX) if self.ranks.get((label, count - r)) == r), None)
