"""Side conditions. z3 tries each first, and those that need calculus become steps for `theory.prove`.

Each term that the prover does not know becomes a real unknown. That forgets things, so it can only lose proofs.
"""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from theory.answers import EmptyRegion
from theory.decide.cases.question import some_case_meets
from theory.formulas import exact
from theory.formulas.conditions import Range, from_sympy
from theory.formulas.inert import built, held, sealed
from theory.kernel.printing import shown
from theory.kernel.solver import Premise, Z3Solver
from theory.kernel.terms import (
    BINDERS,
    Apply,
    Every,
    Indicator,
    Mean,
    Member,
    Name,
    Point,
    Private,
    Replaced,
    above,
    at_least,
    at_most,
    below,
    equal,
    is_positive,
    is_whole,
)
from theory.proving import FALSE, Proof, denied, prove
from theory.results import Step

_SIGNS = {1: "positive", 0: "zero", -1: "negative", None: "real"}
_decided: dict[Step, Proof] = {}  # many derivations share a lemma


class Arithmetic:
    def __init__(self, seconds: float, conventions: Mapping[Any, Any]) -> None:
        self._seconds, self._conventions = seconds, conventions
        self._solver, self._linear = Z3Solver(seconds), Z3Solver(seconds, linear=True)
        self._replacements: dict[Any, Any] = {}
        self._known: dict[sympy.Symbol, list[Any]] = {}  # what is true of each unknown, whatever it stands for

    def follows(self, claim: Any, premises: Sequence[Premise], standing: Sequence[Any] = ()) -> Proof:
        """Decide a claim from its premises, and from the `standing` conditions that a symbol ties to either."""
        if not premises and _evident(self._condition(claim)):
            return Proof("proved")
        is_calculus = not premises and claim.has(sympy.log, sympy.exp) and not claim.has(Apply, *BINDERS)
        if not is_calculus and self.z3_proves(claim, premises, standing):
            return Proof("proved")
        proof = self._by_calculus(claim, premises, standing)
        is_open = proof.status in ("refuted", "unknown") and not is_calculus  # the prover has forgotten things
        return Proof("proved") if is_open and self.z3_proves(claim, premises, standing, at_length=True) else proof

    def z3_proves(
        self,
        claim: Any,
        premises: Sequence[Premise],
        standing: Sequence[Any],
        *,
        linear: bool = False,
        at_length: bool = False,
    ) -> bool:
        """If `linear`, it knows nothing of products."""
        ranges = [end for ends in self._conventions.values() for end in ends]
        stated = [*premises, *((condition, ()) for condition in (*standing, *ranges))]
        if (linear or premises or claim.has(Every)) and self._linear.proves(claim, stated, at_length=at_length):
            return True
        return not linear and self._solver.proves(claim, stated, at_length=at_length)

    def can_hold(self, conditions: Iterable[Any]) -> bool | None:
        """All at once. None if the prover cannot tell."""
        stated = self._hypotheses(FALSE, conditions, ())
        if sympy.Tuple(*stated).has(sympy.exp) and _some_case_meets(stated):
            return True  # there the prover is slow to find one
        try:
            return denied(stated, self._seconds).status == "fails" or None
        except EmptyRegion:
            return False

    def _by_calculus(self, claim: Any, premises: Sequence[Premise], standing: Sequence[Any]) -> Proof:
        if _evident(goal := self._condition(claim)):
            return Proof("proved")
        goal = FALSE if goal is sympy.false else goal
        step = Step("a side condition", self._hypotheses(goal, (formula for formula, _ in premises), standing), goal)
        if (proof := _decided.get(step) or prove(step, seconds=self._seconds, named_ranges=False)).status != "unknown":
            _decided[step] = proof
        return proof

    def _hypotheses(self, goal: Any, premises: Iterable[Any], standing: Iterable[Any]) -> tuple[Any, ...]:
        given, spare = [*map(self._condition, premises)], [*map(self._condition, standing)]
        while True:
            symbols = sympy.Tuple(goal, *given).free_symbols
            facts = (*self._conventions.items(), *self._known.items())
            known = [fact for symbol, own in facts if symbol in symbols for fact in own]
            if not (tied := [c for c in (*spare, *known) if c not in given and c.free_symbols & symbols]):
                return tuple(dict.fromkeys(c for c in given if c is not sympy.true))
            given += tied

    def _condition(self, formula: Any) -> Any:
        return sympy.to_nnf(self._replaced(formula), simplify=False)

    def _replaced(self, part: Any) -> Any:
        if part not in self._replacements:
            if isinstance(part, Member | Private | Every):
                self._replacements[part] = above(self._unknown(part), 0)
            elif isinstance(part, (Name, Point, Apply, Replaced, Indicator, AppliedUndef, sympy.binomial, *BINDERS)):
                self._replacements[part] = self._unknown(part)
            elif isinstance(part, sympy.Max | sympy.Min):  # sympy would compare its parts again, which is slow
                self._replacements[part] = held(part.func, *map(self._replaced, part.args))
            else:
                self._replacements[part] = built(part.func, *map(self._replaced, part.args)) if part.args else part
        return self._replacements[part]

    def _unknown(self, term: Any) -> sympy.Symbol:
        # No parameter's name has a bracket, so none is shadowed, and no range goes with the name.
        name = f"[{shown(term)}]"
        while any(name == other.name for other in self._known):
            name += "'"
        counts = isinstance(term, sympy.binomial)  # admitted only as (n, k) with 0 <= k <= n
        positive = counts or (isinstance(term, sympy.Expr) and (term.is_positive or is_positive(term)))
        symbol = sympy.Symbol(name, **{"positive" if positive else "real": True})
        known = self._known[symbol] = [at_least(symbol, 1)] if counts else []
        if isinstance(term, Indicator):
            holds, fails = self._condition(term.args[0]), self._condition(sympy.Not(term.args[0]))
            known.append((holds & equal(symbol, 1)) | (fails & equal(symbol, 0)))
        elif isinstance(term, Mean) and isinstance(term.args[2], Indicator):
            known += [at_least(symbol, 0), at_most(symbol, 1)]
        elif isinstance(term, sympy.Expr) and not positive and (is_whole(term) or is_positive(term, or_zero=True)):
            known.append(at_least(symbol, 0))
        return symbol


def _some_case_meets(conditions: Sequence[Any]) -> bool:
    symbols = sympy.ordered(sympy.Tuple(*conditions).free_symbols)
    return some_case_meets([*map(Range, symbols), *(part for each in conditions for part in from_sympy(each))])


@functools.lru_cache(maxsize=4096)
def _evident(goal: Any) -> bool:
    """The two sides differ by something whose sign sympy can see, which spares many calls of the prover."""
    if isinstance(goal, sympy.And):
        return all(map(_evident, goal.args))
    if any(abs(number.p) * number.q > 10**12 for number in goal.atoms(sympy.Rational)):
        return False  # to expand its logarithm, sympy would factorise it
    if isinstance(goal, sympy.Le | sympy.Ge | sympy.Lt | sympy.Gt):
        try:
            gap = _signs_only(sympy.expand_mul(sympy.expand_log(sealed(goal.gts) - sealed(goal.lts))))
        except ArithmeticError:
            return False
        return bool(gap.is_nonnegative if "=" in goal.rel_op else gap.is_positive)
    if isinstance(goal, sympy.Ne):
        return _evident(below(goal.rhs, goal.lhs))
    return goal is sympy.true


def _signs_only(term: Any) -> Any:
    """Each irrational constant as an unknown of its sign, which leaves sympy nothing to evaluate numerically."""
    if term.is_number and not term.is_Rational:
        return sympy.Dummy(**{_SIGNS[exact.sign(term)]: True})
    return term.func(*map(_signs_only, term.args)) if term.args else term
