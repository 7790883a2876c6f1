"""A step's hypotheses and claim as facts about terms."""

import functools
import itertools
from dataclasses import dataclass
from typing import Any

import sympy

from theory.decide.steps.facts import Choice, SignFact
from theory.formulas.algebra.reading import Need, Reader
from theory.formulas.algebra.terms import Atom, Term, Unsupported
from theory.formulas.inert import substitute

_MOST_CASES = 512
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


@dataclass(frozen=True)
class TermComparison:
    larger: Term
    smaller: Term
    fact: SignFact
    needs: tuple[Need, ...]
    infinite: tuple[tuple[sympy.Basic, Atom], ...]

    def ways(self, *, assumed: bool) -> Choice:
        """A relation holds only where its terms are defined. If `assumed` it implies these; else they imply it."""
        needs = [need.implied or ((),) if assumed else need.ways for need in self.needs]
        return tuple(
            (*(SignFact(*sign) for signs in chosen for sign in signs), self.fact) for chosen in _product(needs)
        )


def clauses(node: Any, affirmed: bool = True) -> list[list[TermComparison]]:
    """A condition, or else its denial, as an And of Ors."""
    if node is sympy.true or node is sympy.false:
        return [] if bool(node) == affirmed else [[]]
    if node.is_Relational:
        return [[_comparison(node, node.rel_op if affirmed else _OPPOSITE[node.rel_op])]]
    if isinstance(node, sympy.Not):
        return clauses(node.args[0], not affirmed)
    if isinstance(node, sympy.Implies | sympy.Equivalent | sympy.Xor | sympy.ITE):
        letters = {sympy.Symbol(str(place)): part for place, part in enumerate(node.args)}  # keep sympy off the sides
        return clauses(substitute(node.func(*letters).to_nnf(False), letters), affirmed)
    if not isinstance(node, sympy.And | sympy.Or):
        raise Unsupported(f"{node} is not an inequality")
    parts = [clauses(part, affirmed) for part in node.args]
    if isinstance(node, sympy.And) == affirmed:
        return [clause for part in parts for clause in part]
    return [[comparison for clause in chosen for comparison in clause] for chosen in _product(parts)]


@functools.lru_cache(maxsize=1024)  # the steps of one proof share most of their hypotheses
def _comparison(node: Any, sign: str) -> TermComparison:
    sides = node.args[::-1] if sign[0] == "<" else node.args
    if sign[0] in "<>" and sides[0] is sympy.oo and not sides[1].has(sympy.oo):  # x < oo says only that x is defined
        sides = sympy.Add(sides[1], 1, evaluate=False), sides[1]
    reader = Reader()
    larger, smaller = map(reader.term, sides)
    fact = SignFact(larger - smaller, {"<": ">", "<=": ">=", "==": "="}.get(sign, sign))  # type: ignore[arg-type]
    return TermComparison(larger, smaller, fact, tuple(reader.needs), tuple(reader.infinite))


def _product(parts: list[Any]) -> list[tuple[Any, ...]]:
    if len(found := list(itertools.islice(itertools.product(*parts), _MOST_CASES + 1))) > _MOST_CASES:
        raise Unsupported(f"the step has more than {_MOST_CASES} cases")
    return found
