"""How far a fact reaches. What is said of one case, of one term, or with some probability serves only some links."""

import re
from collections.abc import Iterator
from dataclasses import replace

from theory.sources.latex.chains import Excerpt
from theory.sources.latex.facts import Said, fact_of
from theory.sources.latex.letters import bound_in, head, letters, squeezed, with_indices
from theory.sources.latex.manuscript import Manuscript
from theory.sources.latex.scanner import Formula, Passage

LOOKED_BACK = 60  # formulas of a passage
_PINS = re.compile(r"\s*(?:[A-Za-z]|\\[A-Za-z]+)\s*=\s*(?:-?\d+|[A-Za-z]|\\[A-Za-z]+)\s*[.,]?\s*")
_GOES_ON = re.compile(r"\s*(?:Then|Thus|Hence|So|Therefore|This|We|It|In (?:this|that) case|By|From|Since|$)")
_FOLLOWS = re.compile(r"\b(?:hence|thus|therefore|so|implies|gives|yields|i\.e\.)(?: that| we \w+)?[\s,]*$")
_LETS = re.compile(r"(?i)\b(?:let|fix|redefin\w+)(?: an[y]?)?\s*$")
_FIRST, _BOUNDS = re.compile(r"(?i)\bfirst\b|\bcase\b"), re.compile(r"[<>]|\\[lg]eq?(?![A-Za-z])")
_TERM = re.compile(r"(\\[A-Za-z]+|[A-Za-z])\}?\s*(?:_\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\w)|(\([^()]*\)))")
_RANDOM = re.compile(r"\b(?:[A-Z]|hat|bar|xi)\b")
_AVERAGE = re.compile(r"\\mathbb\s*\{?[EP]|\\Pr|Var|(?<![A-Za-z\\])[EP]\s*[(\[]")


def said_in(paper: Manuscript, passage: Passage, formula: Formula) -> Iterator[Said]:
    """Up to the end of the formula's sentence. A statement's conclusions are what its proof has to show."""
    formulas = paper.formulas(passage)
    if passage is formula.passage:
        formulas = [f for f in formulas if f.number < formula.number or _explains(paper, f, formula)]
    elif passage.kind == "proof":
        formulas = [other for other in formulas if other.number < formula.number]
    else:
        yield from (fact_of(given) for given in passage.givens if given not in formula.givens)
    formulas = formulas[-LOOKED_BACK:]
    for other in formulas:
        beside = passage is formula.passage and paper.use(other).sentence == paper.use(formula).sentence
        for fact in paper.facts(other) if other is not formula and paper.use(other).role != "sought" else ():
            is_later = other.number > formula.number and (other.is_display or _FOLLOWS.search(paper.use(other).lead))
            is_conclusion = passage.kind == "statement" and passage is not formula.passage
            is_of_a_case = paper.use(other).is_conditional and not beside
            if fact.kind == "link" and (is_later or is_conclusion or is_of_a_case):
                continue
            is_unreached = paper.use(other).is_about_equality and not paper.use(formula).is_about_equality
            if fact.kind == "supposition" and is_conclusion and is_unreached:  # "with equality if p = q"
                continue
            is_renewed = fact.kind == "definition" and any(_renews(paper, x, other, fact.name) for x in formulas)
            is_loose = passage.kind == "section" and fact.kind in ("hypothesis", "definition")
            if other.number > formula.number and passage is formula.passage and not beside:
                yield fact if fact.kind == "description" else replace(fact, kind="supposition")
            elif is_renewed or _is_special_case(paper, fact, other, formula) or _is_past(paper, fact, other, formula):
                yield replace(fact, kind="supposition")
            elif is_loose and not paper.is_defining(other) and not beside:
                yield replace(fact, kind="link" if fact.name else "supposition")  # it may have ended by now
            elif paper.use(other).role == "supposed" and beside and not other.is_display:
                yield replace(fact, kind="hypothesis") if fact.kind == "supposition" else fact
            else:
                yield fact


def _explains(paper: Manuscript, later: Formula, formula: Formula) -> bool:
    sentence, own = paper.use(later).sentence, paper.use(formula)
    return sentence == own.sentence or (own.sentence < sentence <= own.explained_until and not later.is_display)


def _renews(paper: Manuscript, later: Formula, source: Formula, name: str) -> bool:
    """After 'now let c be arbitrary', c may no longer be what it was defined to be."""
    if later.number <= source.number or paper.use(later).sentence == paper.use(source).sentence:
        return False
    is_let = _LETS.search(paper.use(later).lead)
    return bool(is_let) and head(re.split(r"\\in(?![A-Za-z])", paper.text(later))[0]) == name


def _is_past(paper: Manuscript, fact: Said, source: Formula, formula: Formula) -> bool:
    """It is a bound from another case of the proof."""
    end = paper.use(source).ends_at
    has_ended = source.passage is formula.passage and end is not None and end <= paper.use(formula).sentence
    return has_ended and fact.kind in ("hypothesis", "link") and not fact.name and bool(_BOUNDS.search(fact.text))


def _is_special_case(paper: Manuscript, fact: Said, source: Formula, formula: Formula) -> bool:
    """As n = 1 and 'first let a < b' are, of general names. It lasts while the text draws its consequences."""
    own, later = paper.use(source), paper.use(formula)
    is_first_case = fact.kind == "hypothesis" and source.passage.kind == "proof" and _FIRST.search(own.lead)
    is_pinned = fact.kind == "definition" and _PINS.fullmatch(fact.text)
    if not (is_pinned or (is_first_case and _BOUNDS.search(fact.text))):
        return False
    if source.passage is formula.passage and later.sentence <= own.sentence + bool(_GOES_ON.match(later.lead)):
        return False
    passages = paper.passages_around(source.passage)
    earlier = [one for passage in passages for one in paper.formulas(passage) if one.number < source.number]
    earlier = earlier[-LOOKED_BACK:]
    if source.passage.kind == "statement" and all(paper.use(one).role != "claimed" for one in earlier):
        return False
    return letters(fact.text) <= frozenset().union(*(with_indices(paper.text(one)) for one in earlier))


def as_used_by(link: Excerpt, fact: Said) -> Said:
    """It is only a supposition to a link that it does not reach."""
    if fact.kind not in ("hypothesis", "link") or fact.name:
        return fact
    is_of_outcomes = fact.is_likely and _RANDOM.search(" ".join(fact.subject)) and not _AVERAGE.search(fact.text)
    is_averaged = is_of_outcomes and _AVERAGE.search(link.stated)
    is_elsewhere = any(_goes_beyond(link.stated, fact.text, index, within) for index, within in fact.indices)
    return replace(fact, kind="supposition") if is_averaged or is_elsewhere else fact


def _goes_beyond(link: str, fact: str, index: str, within: str) -> bool:
    """Does it use a name of the fact at another index, or run over that index outside its set?"""
    own = {(name, place) for name, place in _terms(fact) if index in re.findall(r"\\[A-Za-z]+|[A-Za-z]", place)}
    if within and squeezed(within) in squeezed(link):
        return False
    used = {term for term in _terms(link) if term[0] in {name for name, _ in own}}
    return bool(used - own or (used and index in bound_in(link)))


def _terms(latex: str) -> set[tuple[str, str]]:
    return {(name, squeezed(index or argument)) for name, index, argument in _TERM.findall(latex)}
