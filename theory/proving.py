"""`prove`: a step, written in sympy, as a question for `ask`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import sympy
from sympy.core.function import AppliedUndef

from theory import ranges
from theory.answers import BY_ARITHMETIC, Answer, EmptyRegion, listed
from theory.decide import ask
from theory.decide.region import Region
from theory.formulas.conditions import Claim, Compound, Condition, Range, Relation, from_sympy
from theory.notebook import card
from theory.relevance import bearing_on
from theory.results import Step

_A_DAY = 86_400  # seconds; the longest limit that `ask` takes
FALSE = sympy.Le(1, 0, evaluate=False)  # the prover takes no bare False


@dataclass(frozen=True)
class Proof:
    """`vacuous`: nothing satisfies the hypotheses. `reason` says how a proof went, or what to try next.

    `point` satisfies the hypotheses of a proved step, and is the counterexample to a refuted one; it was confirmed in
    rigorous arithmetic. `ranges` are the hypotheses that the symbols brought with them, and `assumed` are those of them
    that no one declared: they come from a symbol's name, or from its being the limit of a sum.
    """

    status: Literal["proved", "refuted", "vacuous", "unknown"]
    reason: str = ""
    point: Mapping[str, sympy.Expr] = field(default_factory=dict)
    ranges: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.status == "refuted":
            return f"refuted at {listed(self.point) or 'every point'}"
        ranges = self.ranges if self.status == "proved" else self.assumed
        head = f"{self.status} for {', '.join(ranges)}" if ranges else self.status
        return head if self.reason in ("", BY_ARITHMETIC) else f"{head}: {self.reason}"

    def _repr_html_(self) -> str:
        return card(self.status, self)


def prove(step: Step, *, seconds: float = 60.0, named_ranges: bool = True) -> Proof:
    """Decide a step over the reals, after finding a point that satisfies its hypotheses.

    Symbols keep their sympy assumptions. Positive symbols named `d`, `H` or `K` are at least 1, and those named `eps`
    or `delta` are below 1, unless a hypothesis states their range or `named_ranges` is False. A float is read as the
    decimal that it prints as.
    """
    parts = sympy.Tuple(step.claim, *step.given)
    symbols = sorted(parts.free_symbols, key=str)
    conventions = {symbol: ranges.convention(symbol, step.given) if named_ranges else () for symbol in symbols}
    assumed = [condition for own in conventions.values() for condition in own]
    positive = [
        sympy.Lt(0, call, evaluate=False) for call in sympy.ordered(parts.atoms(AppliedUndef)) if call.is_positive
    ]
    hypotheses = [part for condition in (*assumed, *positive, *step.given) for part in from_sympy(condition)]
    claim = step.claim
    goal = Relation(claim.lhs, claim.rel_op.replace("==", "="), claim.rhs) if claim.is_Relational else Compound(claim)
    try:
        proof = _decided(goal, [*map(Range, symbols), *hypotheses], min(seconds, _A_DAY))
    except EmptyRegion as error:
        proof = Proof("vacuous", str(error) if sympy.false in step.given else "no point satisfies the hypotheses")
    whole = [f"whole {symbol}" for symbol in sorted(ranges.whole_limits(parts).intersection(symbols), key=str)]
    brought = (str(end) for symbol in symbols for end in ranges.range_of(symbol, conventions[symbol]))
    return replace(proof, ranges=(*brought, *whole), assumed=(*map(str, assumed), *whole))


def denied(conditions: Iterable[sympy.Basic], seconds: float) -> Answer:
    """That nothing meets the conditions. It fails at a point that does, and raises `EmptyRegion` if it is true."""
    return Region(seconds, compounds=tuple(map(Compound, conditions))).decide(Compound(FALSE))


def _decided(goal: Claim, given: list[Condition], seconds: float) -> Proof:
    """The hypotheses that do not bear on the claim still add to the point, and may make the step vacuous."""
    used = bearing_on(goal, given)
    rest = [other.in_sympy for other in given if isinstance(other, Relation | Compound) and other not in used]
    elsewhere = denied(rest, seconds).witness if rest else {}
    answer = ask(goal, used, seconds=seconds, cases=False, shown=False)
    point = dict(sorted({**elsewhere, **answer.witness}.items()))
    if answer.status == "unknown":
        return Proof("unknown", answer.reason)
    return Proof("proved", answer.argument[0], point) if answer.status == "holds" else Proof("refuted", point=point)
