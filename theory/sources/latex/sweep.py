"""The verdict on a link that nobody has marked. It fails only if no missing condition is a likely cause."""

import re
from dataclasses import replace
from functools import lru_cache, partial

from theory.answers import Answer
from theory.sources.latex.chains import Excerpt
from theory.sources.latex.letters import letters
from theory.sources.latex.mentions import is_order
from theory.sources.latex.posing import pose
from theory.sources.latex.reasoning import Reasoner
from theory.sources.latex.scanner import Formula
from theory.sources.latex.slips import slip_in
from theory.sources.latex.steps import names_of, readable, refusal_of
from theory.sources.links import Ask

_NOT_CREDIBLE = "a hypothesis in the prose may make it true; mark it, and state its conditions"
_SIGN_ONLY = re.compile(r"[^<>=+-]*(?:>|\\geq?)\s*0")
_CYCLES = re.compile(r"(?:\([\d ]{2,}\) *)+")
_FINITE_FIELD = re.compile(r"GF\}?\(|\\(?:mathbb\s*\{?F\}?|FF?)_\{?[2pq]|\bmod(?:ulo)?[\s~${]*2\b")


def unmarked(reasoner: Reasoner, formula: Formula, link: Excerpt, ask: Ask) -> Answer:
    if refusal_of(link):
        return pose(link, ask)
    step = reasoner.step(formula, link)
    ask = ask if is_order(link) else partial(ask, proofs=False)
    if link.kind == "=" and _is_modular(formula.opener.file.text):
        return Answer("unknown", reason="its file speaks of a finite field; mark it, if it is about real numbers")
    introduced = step.stated.union(*(letters(fact.text) for fact in step.used))
    if step.one_sided - introduced or (is_order(link) and step.one_sided) or link.doubt:
        return Answer("unknown", reason=_NOT_CREDIBLE)
    attempt = step.asked(step.used, ask)
    answer = attempt.answer
    if not attempt.is_broken or answer.caveat:
        return answer.doubted(answer.caveat)
    if not (names_of(link) or answer.point):
        return answer.doubted(_NOT_CREDIBLE) if _may_be_meant(link) else answer
    if attempt.facts != step.used or any(not fact.name and fact.subject <= step.names for fact in step.unread):
        return answer.doubted(_NOT_CREDIBLE)
    described = step.stated.union(*(letters(fact.text) for fact in step.used if not _SIGN_ONLY.fullmatch(fact.text)))
    is_bound = link.kind != "=" and names_of(link) <= introduced and step.one_sided <= described
    is_covered = answer.status == "fails" and (is_order(link) or is_bound)
    about_it = (fact for fact in step.context.premises if fact.subject & step.names)
    slip = slip_in(step, step.used, answer, ask)
    if not (slip or (is_covered and all(readable(link, [fact]) for fact in about_it))):
        return answer.doubted(_NOT_CREDIBLE)
    verdict = reasoner.verdict(formula, link, ask)
    return replace(verdict, reason=verdict.reason or slip) if verdict.status == "fails" else verdict


@lru_cache(maxsize=8)
def _is_modular(text: str) -> bool:
    return _FINITE_FIELD.search(text) is not None


def _may_be_meant(link: Excerpt) -> bool:
    """A false relation between numbers may be a rounding, the end of a proof by contradiction, or about cycles."""
    sides = link.left.latex + link.right.latex
    return sides.isdigit() or (link.kind == "=" and ("." in sides or bool(_CYCLES.fullmatch(sides))))
