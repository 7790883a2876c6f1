"""Whether a formula is convex or concave in one number, by its shape and the signs of its constants in one case."""

from dataclasses import dataclass

from theory.decide.cases.terms import Scope, is_affine
from theory.decide.cases.values.evaluator import Evaluator
from theory.decide.cases.values.numbers import sign
from theory.formulas.structure import TRUE, Node


@dataclass(frozen=True)
class Curvature:
    """Its methods raise `Discard` if a constant has no certain sign."""

    at: Evaluator
    scope: Scope
    variable: str
    is_positive: bool  # the variable is

    def bends(self, formula: Node, way: int) -> bool:
        """Is it convex, for a `way` of 1, or concave, for -1?"""
        kind, args = formula.kind, formula.args
        if is_affine(formula, self.variable) or (way > 0 and self._is_log_convex(formula)):
            return True
        if kind in ("add", "max" if way > 0 else "min"):
            return all(self.bends(one, way) for one in args)
        if kind == "neg":
            return self.bends(args[0], -way)
        if kind == "log":
            return self._is_log_convex(args[0]) if way > 0 else self.bends(args[0], way)
        if kind == "pow" and args[1].label == "2" and way > 0:
            return is_affine(args[0], self.variable)
        if kind == "pow" and args[0].is_letter and self.is_positive and self._is_constant(args[1]):
            exponent = self.at.number(args[1], self.scope)
            return way * sign(exponent * (exponent - 1)) >= 0
        if kind == "div" and self._is_constant(args[0]):
            return self._is_power(args[1]) and way * self._sign(args[:1]) >= 0
        if kind in ("mul", "div"):
            moving = [one for one in args if not self._is_constant(one)]
            side = self._sign([one for one in args if self._is_constant(one)])
            return len(moving) == 1 and (not side or self.bends(moving[0], way * side))
        return False

    def _is_constant(self, formula: Node) -> bool:
        return self.variable not in formula.labels

    def _sign(self, factors: list[Node] | tuple[Node, ...]) -> int:
        signs = [sign(self.at.number(one, self.scope)) for one in factors]
        return 0 if 0 in signs else (-1) ** signs.count(-1)

    def _is_power(self, formula: Node) -> bool:
        """Is it a positive multiple of a positive power of the variable?"""
        if self._is_constant(formula):
            return self._sign([formula]) > 0
        if formula.kind == "pow":
            return (
                self._is_power(formula.args[0])
                and self._is_constant(formula.args[1])
                and self._is_power(formula.args[1])
            )
        return (
            self.is_positive if formula.is_letter else formula.kind == "mul" and all(map(self._is_power, formula.args))
        )

    def _is_log_convex(self, formula: Node) -> bool:
        """As the terms of Chernoff's bound are. Sums and products of such are again."""
        if self._is_constant(formula):
            return self._sign([formula]) > 0
        if formula.kind == "exp":
            return self.bends(formula.args[0], 1)
        if formula.kind == "mean" and formula.args[1] == TRUE:
            return formula.args[0].kind == "exp" and is_affine(formula.args[0].args[0], self.variable)
        if formula.kind == "div" and formula.args[1].kind == "exp":
            return self._is_log_convex(formula.args[0]) and self.bends(formula.args[1].args[0], -1)
        return formula.kind in ("add", "mul") and all(map(self._is_log_convex, formula.args))
