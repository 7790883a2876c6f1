"""Whether a counterexample counts.

It must meet every condition about the link's names. Then it counts if nothing else in the paper casts doubt on it, or
if one small edit mends the link.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from theory.answers import Answer
from theory.sources.latex.chains import Excerpt
from theory.sources.latex.doubts import doubt_about, is_unstated
from theory.sources.latex.facts import Said
from theory.sources.latex.letters import clauses_in, head, letters, squeezed, subject
from theory.sources.latex.narrowing import restricts
from theory.sources.latex.prose import Use
from theory.sources.latex.reasons import unstated_reason
from theory.sources.latex.slips import reach_in, slip_in
from theory.sources.latex.steps import Asked, ProofStep, clauses_of, readable, under
from theory.sources.latex.terms import with_terms_named, written_out
from theory.sources.links import Ask

_MOST_SUPPOSITIONS = 4
_ROUGHLY = re.compile(
    r"(?i)\b(?:to (?:first|second|leading).order|ignoring|neglecting|up to (?:\w+ ){0,2}(?:const|log|term|factor)\w*"
    r"|modulo|heuristically|informally|roughly|approximately|asymptotically|eventually(?=,|\s*$))"
)
_REPLACES = re.compile(r"(?i)\breplac\w+\s+(?:by|with)\b")  # the formulas are left out
_SIGN = re.compile(r" (?:[<>=]|\\[lg]e[a-z]*) ")


def judged(step: ProofStep, premises: Sequence[Said], alone: Asked, broken: Sequence[Asked], ask: Ask) -> Answer:
    """`broken` are the attempts that found a counterexample, the one with the most facts first."""
    facts, answer = broken[0].facts, broken[0].answer
    if reach := reach_in(step, facts, ask):
        return answer.doubted(reach)
    if doubt := _only_supposed(step, facts, ask) or _not_claimed(step.link, step.context.use):
        return replace(answer.doubted(doubt), notes=answer.notes)
    left_out = [fact for fact in (*step.used, *premises) if fact not in facts and _may_need(step, fact)]
    doubts = [_doubt(step, one, alone) for one in broken]
    if not (left_out or all(doubts)):
        return broken[doubts.index("")].answer
    doubt = doubts[0] or f"it is false without {left_out[0]}, with which it is not decided"
    slip = slip_in(step, facts, answer, ask, is_complete=not (left_out or doubt_about(step, facts, answer)))
    if slip and _meets_every_condition(step, facts, answer):
        return replace(answer, status="fails", reason=slip)
    notes = (f"it may be a slip, since {slip}", *answer.notes) if slip else answer.notes
    return replace(answer.doubted(written_out(doubt, with_terms_named(step.link)[1])), notes=notes)


def _meets_every_condition(step: ProofStep, facts: Sequence[Said], answer: Answer) -> bool:
    """Of those about the link's names. One that holds an unread term of its own says more than the case knows."""
    link = under(step.link, facts)
    if unstated_reason(link, step.context.words):
        return False
    terms = [term.latex for term in with_terms_named(link)[1].values() if term.span and term.latex not in link.stated]
    clauses = [text for text, _ in clauses_of(link)]
    described = (fact for fact in step.context.doubts if fact.kind == "description")
    unused = (fact for fact in (*step.used, *step.unread, *described) if fact not in facts and is_unstated(fact, step))
    loose = [text for text in clauses if any(term in text for term in terms)]
    others = [*step.refused, *answer.unmet, *loose, *(fact.text for fact in unused)]
    return not restricts(link, [text for text in clauses if squeezed(text) not in map(squeezed, others)], others)


def _may_need(step: ProofStep, fact: Said) -> bool:
    """Of a hypothesis, the givens may say all that matters. An earlier link is used by putting in one of its sides."""
    if fact in step.used:
        return is_unstated(fact, step)
    equated = (
        clause.partition("=")[0] for text, _ in step.link.conditions for clause in clauses_in(text) if "=" in clause
    )
    if fact.name and any(head(side) and subject(side) == fact.subject for side in equated):  # a given defines it
        return False
    left, right = squeezed(step.link.left.latex), squeezed(step.link.right.latex)
    if fact.kind == "equation" and not step.context.cited:  # it may well have ended, unless the link puts it in
        return (fact.name in left) != (fact.name in right) or bool(letters(fact.text) & step.one_sided)
    sides = (squeezed(side) for side in _SIGN.split(fact.text))
    return bool(step.context.cited or fact.name) or any((side in left) != (side in right) for side in sides)


def _doubt(step: ProofStep, broken: Asked, alone: Asked) -> str:
    if broken.answer.status != "fails":
        return broken.answer.reason
    if doubt := doubt_about(step, broken.facts, broken.answer):
        return doubt
    is_pinned = step.context.cited or any(fact.name for fact in broken.facts if fact not in step.used)
    if is_pinned or alone.answer.status == "fails":
        return ""
    return alone.answer.reason  # an earlier bound on a name is not all that is known of it


def _only_supposed(step: ProofStep, facts: Sequence[Said], ask: Ask) -> str:
    """The link may rest on what the proof supposes for one case, or for a contradiction."""
    supposed = [fact for fact in step.context.doubts if fact.kind == "supposition" and fact.subject & step.names]
    supposed = [fact for fact in supposed[-_MOST_SUPPOSITIONS:] if fact in readable(step.link, [*facts, fact])]
    together = [supposed] if len(supposed) > 1 else []
    for some in (*([fact] for fact in reversed(supposed)), *together):
        if step.asked([*facts, *some], ask).stands:
            texts = " and ".join(fact.text for fact in some)
            return f"it needs {texts}, as at {some[-1].place}; if that is meant here, state it in a given"
    return ""


def _not_claimed(link: Excerpt, use: Use) -> str:
    if len(link.chain) == 2 and head(link.left.latex) and _REPLACES.search(use.lead):
        return "its sentence replaces a name, which may change what the others stand for"
    if rough := _ROUGHLY.search(use.lead):
        return f"its sentence says '{rough[0]}', so it may not be meant exactly"
    return "its sentence denies it or speaks of a contradiction, so it may be false on purpose" if use.is_absurd else ""
