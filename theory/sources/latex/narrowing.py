"""A step on its own names: without the terms that its sides share, and without the facts that bring in other names.

Most links of a long proof change one term by plain algebra, while its conditions speak of the whole proof. What is
true on fewer conditions is true. What is false on them may only lack one, so `may_need_the_rest` must rule that out.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from theory.formulas.reading.quantities import spelled, term_end
from theory.sources.latex.chains import Excerpt, Side
from theory.sources.latex.letters import bound_in, head, letters, subject, with_indices
from theory.sources.latex.mentions import WRAPPER
from theory.sources.latex.steps import ProofStep, clauses_of, names_of, step_of

_RELATES = re.compile(r"[<>=]|\\(?:[lg]eq?|neq?|sim)(?![A-Za-z])")
_EQUATES = re.compile(r"=(?![^{]*\})|\\sim")
_DRAWS = re.compile(r"[^<>=]*\\sim(?![A-Za-z])(?![^{]*\})")
_QUANTIFIED = re.compile(r"(?:for (?:all|each|every|any)|\\forall)(.*)")
_DEFINES_A_NORM = re.compile(r"\s*(?:\\\||\\lVert|\|\s*\|)\s*\\?[A-Za-z]+\s*(?:\\\||\\rVert|\|\s*\|)\s*_[^=<>]*=")
_ABSORBS = re.compile(rf"{WRAPPER.pattern}|(?<![A-Za-z\\])o(?:_\w)?\s*\(|const|^.\s*C'?\s*$")
_RUNS_ON = re.compile(r"\\(?:int|lim)|^.\s*\\[cl]?dots")  # the terms after it may belong to it


def narrowed(step: ProofStep, *, cancelling: bool = True) -> ProofStep | None:
    """None if there is nothing to leave out."""
    link, context = _without_shared_terms(step.link) if cancelling else step.link, step.context
    clauses = _clauses(step)
    texts = [*(text for text, _ in clauses), *(fact.text for fact in context.conditions)]
    own = with_indices(link.stated)
    # It matters whether the link stays within the range for which a condition is stated.
    own |= letters(" ".join(span for text in texts if letters(text) & own for span in _QUANTIFIED.findall(text)))
    reached = _with_definitions(own, texts)

    def is_kept(text: str) -> bool:
        """Of the names in its definitions, only equations and ranges count."""
        named = _related_by(text)
        return named <= own or (named <= reached and (len(named) == 1 or _EQUATES.search(text) is not None))

    kept = tuple(clause for clause in clauses if is_kept(clause[0]) or clause[1].endswith("display"))
    facts = tuple(fact for fact in context.conditions if fact.kind == "given" or is_kept(fact.text))
    premises = tuple(fact for fact in context.premises if fact.kind != "equation" and is_kept(fact.text))
    context = replace(context, conditions=facts, premises=premises)
    if (link.stated, len(kept), context) == (step.link.stated, len(clauses), step.context):
        return None
    return step_of(replace(link, conditions=kept), context)


def may_need_the_rest(step: ProofStep, narrow: ProofStep) -> bool:
    kept = _conditions(narrow)
    return restricts(narrow.link, kept, [text for text in _conditions(step) if text not in kept and _related_by(text)])


def restricts(link: Excerpt, kept: list[str], others: list[str]) -> bool:
    """Does one of the other conditions restrict its names? One that only defines or draws a further name does not."""
    own, rest = _with_definitions(letters(link.stated), kept), list(dict.fromkeys(others))

    def only_defines(text: str) -> bool:
        left = re.split(r"=|\\sim(?![A-Za-z])", text)[0]
        elsewhere = letters(" ; ".join(other for other in (*rest, *kept) if other != text and _related_by(other)))
        return bool(left != text and head(left)) and not subject(left) & (own | elsewhere)

    while idle := next(filter(only_defines, rest), None):
        rest.remove(idle)
    return any(_free_in(text) & own for text in rest)


def is_plain_algebra(step: ProofStep) -> bool:
    """An equation with the same names on both sides puts in no value, so it needs no fact about other names."""
    return step.link.kind == "=" and not step.one_sided and bool(names_of(step.link))


def absorbs(link: Excerpt) -> bool:
    """An O-term or an unnamed constant may differ from one that is written alike, so it cannot be cancelled."""
    return any(_ABSORBS.search(term) for term in _terms(link.right.latex))


def _clauses(step: ProofStep) -> list[tuple[str, str]]:
    return [*clauses_of(step.link), *((clause, "a given") for clause in step.refused)]


def _conditions(step: ProofStep) -> list[str]:
    stated = (fact.text for fact in step.context.conditions if fact.kind != "given")
    return [*(text for text, _ in _clauses(step)), *stated]


def _with_definitions(names: frozenset[str], facts: list[str]) -> frozenset[str]:
    """A law defines what is drawn from it."""
    definitions = [(subject(left), with_indices(text)) for text in facts if head(left := text.partition("=")[0])]
    definitions += [(letters(text.partition(r"\sim")[0]), with_indices(text)) for text in facts if _DRAWS.match(text)]
    while more := frozenset().union(*(used for defined, used in definitions if defined & names)) - names:
        names |= more
    return names


def _related_by(fact: str) -> frozenset[str]:
    """No names, if it only says what kind of thing one is."""
    if not _RELATES.search(fact) or _DEFINES_A_NORM.match(fact):
        return frozenset()
    return _free_in(fact)


def _free_in(fact: str) -> frozenset[str]:
    return letters(fact) - letters(" ".join(_QUANTIFIED.findall(fact)))


def _without_shared_terms(link: Excerpt) -> Excerpt:
    left, right = _terms(link.left.latex), _terms(link.right.latex)
    for term in list(left):
        if twin := next((other for other in right if spelled(other) == spelled(term)), None):
            left.remove(term)
            right.remove(twin)
    if not (left and right) or len(left) == len(_terms(link.left.latex)):
        return link
    first, second = _side(left), _side(right)
    return replace(link, left=first, right=second, chain=(first.latex, second.latex))


def _side(terms: Iterable[str]) -> Side:
    latex = " ".join(terms).removeprefix("+").strip()
    return Side(latex, latex)


def _terms(latex: str) -> list[str]:
    """Each with its sign. One that uses the variable of an earlier sum or supremum belongs to that."""
    terms: list[str] = []
    start, latex = 0, latex if latex.startswith("-") else f"+{latex}"
    while start < len(latex):
        end = term_end(latex, start + 1, in_bars=False)
        term = latex[start:end]
        if term[0] not in "+-" or _RUNS_ON.search(term):
            return [latex]
        free = with_indices(term)
        held = [place for place, one in enumerate(terms) if letters(" ".join(bound_in(one))) & free]
        terms[min(held, default=len(terms)) :] = ["".join((*terms[min(held, default=len(terms)) :], term))]
        start = end
    return terms
