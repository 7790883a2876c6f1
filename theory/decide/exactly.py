"""An exact relation, from its conditions to its answer.

It holds if it is proved on the widest ranges that the names allow. It fails if it has a counterexample in each of the
narrow ranges that they suggest. Between the two, the answer asks for the range, and its `witness` is the point
that stands in the way.
"""

import functools
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import sympy
from sympy import Expr

from theory import ranges
from theory.answers import Answer, EmptyRegion, at
from theory.decide.domains import lost_domain
from theory.decide.question import Question
from theory.decide.region import Region
from theory.formulas import exact
from theory.formulas.conditions import (
    Claim,
    Compound,
    Condition,
    HeldConstant,
    Range,
    Relation,
    Whole,
    oriented,
    relations_of,
)
from theory.formulas.inert import plug_in
from theory.formulas.printing import render


def decide_exactly(relation: Claim, given: Sequence[Condition], seconds: float, *, shown: bool) -> Answer:
    question = Question(*_with_signs(relation, given), signed=True)
    conditions = question.given
    assumed = [end for variable in question.variables.values() for end in variable.widest()]
    implied = (need for condition in relations_of(conditions) for need in lost_domain(condition))
    compounds = tuple(condition for condition in conditions if isinstance(condition, Compound))
    widest = Region(seconds, {}, (*relations_of(conditions), *implied, *assumed), question.whole, compounds)
    try:
        answer = _answer(question, widest.where(*question.monotonicity(widest)), question.needs)
    except EmptyRegion as error:
        conflict = ", ".join(_described(question, assumed))
        raise EmptyRegion(str(error) or f"the region is empty: nothing satisfies {conflict}") from None
    if not shown:
        return answer
    if answer.status == "fails":
        answer = _with_counterexample(answer, question.goal)
    return replace(answer, claim=_as_claimed(relation), region=_described(question, assumed))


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


def _described(question: Question, assumed: list[Relation]) -> tuple[str, ...]:
    stated = (str(c) for c in question.given if not isinstance(c, HeldConstant) and not _says_nothing(c))
    whole = (Whole(x) for x in question.variables if x in question.whole and Whole(x) not in question.given)
    return *stated, *(f"{condition} (assumed)" for condition in (*assumed, *whole))


def _says_nothing(condition: Condition) -> bool:
    """As the range of a symbol that sympy knows to be positive, if that is the whole line."""
    return isinstance(condition, Range) and not condition.relations() and bool(ranges.signs(condition.variable))


def _as_claimed(claim: Claim) -> str:
    return f"{render(claim.left)} {claim.sign} {render(claim.right)}" if isinstance(claim, Relation) else str(claim)


def _answer(question: Question, region: Region, needs: Mapping[Relation, str]) -> Answer:
    """Where a need is not met, the relation as written has no meaning. It can still fail elsewhere."""
    for need, purpose in needs.items():
        if (found := region.decide(need)).status != "holds":
            with suppress(EmptyRegion):
                if (answer := _answer(question, region.where(*needs), {})).status == "fails":
                    return answer
            if found.status == "fails":
                reason = f"{purpose.replace(' is ', ' is not ', 1)}{at(found.witness)}"
                return Answer("unknown", reason=reason, witness=found.witness)
            return Answer("unknown", reason=f"could not show that {purpose}; add a condition under which it is")
    if (wide := region.decide(question.goal)).status == "holds":
        return wide
    if tied := question.tied(question.given):
        return _despite(question, region, tied, wide)
    return _refutation(question, region, wide)


def _refutation(question: Question, region: Region, wide: Answer) -> Answer:
    """A counterexample that the author cannot dismiss, or why there is none."""
    points = ranges.open_ranges(question.variables.values(), question.goal, question.given)
    readings, found = ranges.every_reading(points), []
    for spans in readings or ():
        narrow = region.where(*relations_of(spans))
        if (answer := narrow.unless_empty(question.goal) if spans else wide) is None:
            continue
        if answer.status != "fails":
            break
        if (answer := _on_whole_counts(question, narrow, answer)).status != "fails":
            return answer
        found.append(answer)
    else:
        if found:
            return found[0]
        if readings and wide.status == "fails":  # the conditions rule out every reading
            return _on_whole_counts(question, region, wide)
    if (example := found[0] if found else wide).status != "fails":
        return wide
    names = ", ".join(spans[0].variable.name for _, spans in points)
    doubt = f"it is false{at(example.witness)}, which may not be meant; give the range of {names}"
    return Answer("unknown", reason=doubt, witness=example.witness)


def _on_whole_counts(question: Question, region: Region, answer: Answer) -> Answer:
    counts = [x for x in question.variables if x in question.counts and x.name in answer.witness]
    if not (broken := [x.name for x in counts if not answer.witness[x.name].is_Integer]):
        return answer
    whole = replace(region, whole=region.whole.union(counts)).unless_empty(question.goal) or answer
    advice = f"it is false{at(answer.witness)}; if that is not meant, give {', '.join(broken)} integer"
    return whole if whole.status == "fails" else Answer("unknown", reason=advice, witness=answer.witness)


def _despite(question: Question, region: Region, tied: list[Expr], wide: Answer) -> Answer:
    """A relation on tied values fails if, at some point, the reverse holds whatever they are."""
    goal = question.goal
    cancels = (question.is_ordered(x) or all(side.has(x) for side in goal.formulas) for x in tied)
    if isinstance(goal, Relation) and all(cancels):
        free, goal = _refutation(question, region, wide), oriented(goal.left, goal.sign, goal.right)
        if free.status == "fails" and not sympy.expand(goal.left - goal.right, multinomial=False).has(*tied):
            return free
        others = (x for x in question.variables if x not in tied and x.name in free.witness)
        there = region.where(*(Relation(x, "=", free.witness[x.name]) for x in others))
        if free.status == "fails" and goal.sign == "<=":
            reverse = there.unless_empty(Relation(goal.right, "<=", goal.left))
            if reverse and reverse.status == "holds":
                return free
    return Answer("unknown", reason=f"it depends on {' and '.join(map(str, tied))}, of which too little is stated")


def _with_counterexample(answer: Answer, goal: Claim) -> Answer:
    values = _values(goal.left, goal.right, answer.witness) if isinstance(goal, Relation) else ()
    reason = "" if answer.witness else "it is false as it stands"
    point = {name: render(value) for name, value in answer.witness.items()}
    return replace(answer, point=point, values=values, reason=reason)


def _values(left: Expr, right: Expr, point: Mapping[str, Expr]) -> tuple[tuple[str, str], ...]:
    """Each side as a short fraction, or else to enough digits to tell the two apart. Empty if that cannot be done."""
    there = {symbol: point[symbol.name] for symbol in left.free_symbols | right.free_symbols if symbol.name in point}
    fractions = [Fraction(0) if exact.sign(side, there) == 0 else exact.rational(side, there) for side in (left, right)]
    ends = [
        (x,) if x is not None else exact.enclosure(s, 140, there) for x, s in zip(fractions, (left, right), strict=True)
    ]
    numbers = [sympy.Rational(end[0]) for end in ends if end]
    if len(numbers) < 2:
        return ()
    digits = next((n for n in range(4, 40) if len({str(x.evalf(n)) for x in numbers}) == 2), 4)
    short = [x is not None and abs(x.numerator) * x.denominator < 10**12 for x in fractions]
    shown = (str(x) if exactly else f"about {x.evalf(digits)!s}" for x, exactly in zip(numbers, short, strict=True))
    return tuple(zip(("left", "right"), shown, strict=True))
