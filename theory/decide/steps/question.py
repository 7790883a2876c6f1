"""An exact relation, from its conditions to its answer.

It holds if it is proved on the widest ranges that the names allow. It fails if it has a counterexample in each of the
narrow ranges that they suggest. Between the two, the answer asks for the range, and its `witness` is the point
that stands in the way.
"""

import functools
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy
from sympy import Expr

from theory import ranges
from theory.answers import Answer, EmptyRegion, listed
from theory.decide.deadline import OutOfTime, run_within
from theory.decide.domains import lost_domain
from theory.decide.steps.decide import decide
from theory.decide.unknowns import Unknowns
from theory.formulas import exact
from theory.formulas.conditions import (
    Claim,
    Compound,
    Condition,
    HeldConstant,
    Range,
    Relation,
    Whole,
    formulas_of,
    index_requirements,
    lost_requirements,
    oriented,
    relations_of,
)
from theory.formulas.inert import plug_in, substitute
from theory.formulas.printing import render


@dataclass(frozen=True)
class Hypotheses:
    """With the time limit for each claim that is put to the prover under them."""

    given: tuple[Claim, ...]
    whole: frozenset[Expr]
    seconds: float

    def where(self, more: Iterable[Claim]) -> "Hypotheses":
        return replace(self, given=(*self.given, *more))

    def decide(self, claim: Claim) -> Answer:
        try:
            goal, *given = in_sympy((claim, *self.given), self.whole)
        except TypeError:  # sympy refuses to compare what is not real
            return Answer("unknown", reason="a side is not defined under these conditions")
        return decide_step(goal, given, self.seconds)

    def shows(self, claim: Claim) -> bool:
        return (answer := self.unless_empty(claim)) is not None and answer.status == "holds"

    def unless_empty(self, claim: Claim) -> Answer | None:
        """None if nothing meets the conditions."""
        with suppress(EmptyRegion):
            return self.decide(claim)
        return None


def in_sympy(claims: Iterable[Claim], whole: frozenset[Expr]) -> list[sympy.Basic]:
    symbols = {x: type(x)(x.name, **x.assumptions0 | {"integer": True}) for x in whole}
    return [substitute(claim.in_sympy, symbols) for claim in claims]


def decide_step(claim: sympy.Basic, given: Sequence[sympy.Basic], seconds: float) -> Answer:
    """The prover itself. It assumes nothing beyond the hypotheses and what sympy was told of the symbols."""
    try:
        return run_within(seconds, decide, claim, tuple(given))
    except OutOfTime as error:
        return Answer("unknown", reason=f"{error}; allow more seconds, or split the step in two")


def decide_exactly(relation: Claim, given: Sequence[Condition], seconds: float) -> Answer:
    claim, given = _with_signs(relation, given)
    unknowns = Unknowns([claim, *given], signed=True)
    goal, conditions = unknowns.named_in(claim), [unknowns.named_in(condition) for condition in given]
    needs = lost_requirements(goal) | index_requirements(formulas_of([goal, *conditions]))
    variables = ranges.variables_of([goal, *needs, *unknowns.arguments()], conditions)
    assumed = [end for variable in variables.values() for end in variable.widest()]
    stated: tuple[Claim, ...] = (*relations_of(conditions), *(c for c in conditions if isinstance(c, Compound)))
    implied = (need for condition in relations_of(conditions) for need in lost_domain(condition))
    whole = frozenset(symbol for symbol, variable in variables.items() if variable.whole)
    hypotheses = Hypotheses((*stated, *implied, *assumed), whole, seconds)
    facts = unknowns.monotonicity(functools.cache(lambda need, known: hypotheses.where(known).shows(need)))

    region = [str(c) for c in conditions if not isinstance(c, HeldConstant) and not _says_nothing(c)]
    region += [f"{end} (assumed)" for end in assumed]
    region += [f"{Whole(x)} (assumed)" for x in variables if x in whole and Whole(x) not in conditions]
    try:
        answer = _Question(goal, hypotheses.where(facts), variables, unknowns, conditions).answer(needs)
    except EmptyRegion as error:
        raise EmptyRegion(str(error) or f"the region is empty: nothing satisfies {', '.join(region)}") from None
    if answer.status == "fails":
        answer = _with_counterexample(answer, goal)
    return replace(answer, claim=_as_claimed(relation), region=tuple(region))


def _with_signs(relation: Claim, given: Sequence[Condition]) -> tuple[Claim, Sequence[Condition]]:
    """sympy takes roots of products apart once it is told what is positive, which helps the prover.

    That is safe only for what was read from text, where `Written` remembers whatever then cancels.
    """
    if not any(part.written.terms for part in relations_of([relation, *given])):
        return relation, given
    spans = (variable.span for variable in ranges.variables_of([relation], given).values())
    positive = [span.variable for span in spans if span.low.is_Rational and (span.low, span.low_open) > (0, False)]
    symbols = {x: sympy.Symbol(x.name, positive=True) for x in positive if x == sympy.Symbol(x.name, real=True)}
    change = functools.partial(plug_in, values=symbols)
    return relation.changed(change), [condition.changed(change) for condition in given]


def _says_nothing(condition: Condition) -> bool:
    """As the range of a symbol that sympy knows to be positive, if that is the whole line."""
    return isinstance(condition, Range) and not condition.relations() and bool(ranges.signs(condition.variable))


def _as_claimed(claim: Claim) -> str:
    return f"{render(claim.left)} {claim.sign} {render(claim.right)}" if isinstance(claim, Relation) else str(claim)


@dataclass(frozen=True)
class _Question:
    goal: Claim
    hypotheses: Hypotheses
    variables: Mapping[Expr, ranges.Variable]
    unknowns: Unknowns
    conditions: Sequence[Condition]

    def answer(self, needs: Mapping[Relation, str]) -> Answer:
        """Where a need is not met, the relation as written has no meaning. It can still fail elsewhere."""
        for need, purpose in needs.items():
            if (found := self.hypotheses.decide(need)).status != "holds":
                with suppress(EmptyRegion):
                    if (answer := replace(self, hypotheses=self.hypotheses.where(needs)).answer({})).status == "fails":
                        return answer
                if found.status == "fails":
                    reason = f"{purpose.replace(' is ', ' is not ', 1)}{_at(found)}"
                    return Answer("unknown", reason=reason, witness=found.witness)
                return Answer("unknown", reason=f"could not show that {purpose}; add a condition under which it is")
        if (wide := self.hypotheses.decide(self.goal)).status == "holds":
            return wide
        if tied := self.unknowns.tied(self.goal, self.conditions):
            return self._despite(tied, wide)
        return self._refutation(wide)

    def _refutation(self, wide: Answer) -> Answer:
        """A counterexample that the author cannot dismiss, or why there is none."""
        points = ranges.open_ranges(self.variables.values(), self.goal, self.conditions)
        readings, found = ranges.every_reading(points), []
        for spans in readings or ():
            hypotheses = self.hypotheses.where(relations_of(spans))
            if (answer := hypotheses.unless_empty(self.goal) if spans else wide) is None:
                continue
            if answer.status != "fails":
                break
            if (answer := self._on_whole_counts(answer, hypotheses)).status != "fails":
                return answer
            found.append(answer)
        else:
            if found:
                return found[0]
            if readings and wide.status == "fails":  # the conditions rule out every reading
                return self._on_whole_counts(wide, self.hypotheses)
        if (example := found[0] if found else wide).status != "fails":
            return wide
        names = ", ".join(spans[0].variable.name for _, spans in points)
        doubt = f"it is false{_at(example)}, which may not be meant; give the range of {names}"
        return Answer("unknown", reason=doubt, witness=example.witness)

    def _on_whole_counts(self, answer: Answer, hypotheses: Hypotheses) -> Answer:
        counts = [x for x, variable in self.variables.items() if variable.seems_whole and x.name in answer.witness]
        if not (broken := [x.name for x in counts if not answer.witness[x.name].is_Integer]):
            return answer
        whole = replace(hypotheses, whole=hypotheses.whole.union(counts)).unless_empty(self.goal) or answer
        advice = f"it is false{_at(answer)}; if that is not meant, give {', '.join(broken)} integer"
        return whole if whole.status == "fails" else Answer("unknown", reason=advice, witness=answer.witness)

    def _despite(self, tied: list[Expr], wide: Answer) -> Answer:
        """A relation on tied values fails if, at some point, the reverse holds whatever they are."""
        goal = self.goal
        cancels = (self.unknowns.is_ordered(x) or all(side.has(x) for side in goal.formulas) for x in tied)
        if isinstance(goal, Relation) and all(cancels):
            free, goal = self._refutation(wide), oriented(goal.left, goal.sign, goal.right)
            if free.status == "fails" and not sympy.expand(goal.left - goal.right, multinomial=False).has(*tied):
                return free
            others = (x for x in self.variables if x not in tied and x.name in free.witness)
            there = self.hypotheses.where(Relation(x, "=", free.witness[x.name]) for x in others)
            if free.status == "fails" and goal.sign == "<=" and there.shows(Relation(goal.right, "<=", goal.left)):
                return free
        return Answer("unknown", reason=f"it depends on {' and '.join(map(str, tied))}, of which too little is stated")


def _at(answer: Answer) -> str:
    return f" at {listed(_shown(answer.witness))}" if answer.witness else ""


def _shown(point: Mapping[str, Expr]) -> dict[str, str]:
    return {name: render(value) for name, value in point.items()}


def _with_counterexample(answer: Answer, goal: Claim) -> Answer:
    values = _values(goal.left, goal.right, answer.witness) if isinstance(goal, Relation) else ()
    reason = "" if answer.witness else "it is false as it stands"
    return replace(answer, point=_shown(answer.witness), values=values, reason=reason)


def _values(left: Expr, right: Expr, point: Mapping[str, Expr]) -> tuple[tuple[str, str], ...]:
    """Each side as a short fraction, or else to enough digits to tell the two apart. Empty if that cannot be done."""
    at = {symbol: point[symbol.name] for symbol in left.free_symbols | right.free_symbols if symbol.name in point}
    fractions = [Fraction(0) if exact.sign(side, at) == 0 else exact.rational(side, at) for side in (left, right)]
    ends = [
        (x,) if x is not None else exact.enclosure(s, 140, at) for x, s in zip(fractions, (left, right), strict=True)
    ]
    numbers = [sympy.Rational(end[0]) for end in ends if end]
    if len(numbers) < 2:
        return ()
    digits = next((n for n in range(4, 40) if len({str(x.evalf(n)) for x in numbers}) == 2), 4)
    short = [x is not None and abs(x.numerator) * x.denominator < 10**12 for x in fractions]
    shown = (str(x) if exactly else f"about {x.evalf(digits)!s}" for x, exactly in zip(numbers, short, strict=True))
    return tuple(zip(("left", "right"), shown, strict=True))
