"""A manuscript as the links of its marked displays or, where it has none, as the bounds that it states."""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import sympy

from theory.answers import Answer
from theory.formulas.hidden import is_hidden
from theory.formulas.opaque import is_opaque
from theory.sources.latex.brackets import unbalanced
from theory.sources.latex.chains import Excerpt, excerpts_of
from theory.sources.latex.doubts import stands_for_more
from theory.sources.latex.manuscript import Manuscript
from theory.sources.latex.mentions import WRAPPER, mentions_in
from theory.sources.latex.posing import pose
from theory.sources.latex.reading import names_in, question_of
from theory.sources.latex.reasoning import Reasoner
from theory.sources.latex.scanner import Formula, Scan, scan
from theory.sources.latex.sweep import unmarked
from theory.sources.links import Ask, Document, Link, Problem

MAX_SUGGESTIONS = 100


def read(path: Path, root: Path | None = None, *, everything: bool = False) -> Document:
    """Includes may lie anywhere under `root`. Raises `ValueError` if the files cannot be read at all."""
    found = scan(path, root)
    paper = Manuscript(found)
    reasoner, texts = Reasoner(paper), {file.path: file.text for file in found.files}
    title = cache(paper.title)

    def link(formula: Formula, excerpt: Excerpt, asked: Callable[[Formula, Excerpt, Ask], Answer]) -> Link:
        latex = " ".join(side.latex for side in (excerpt.left, excerpt.sign, excerpt.right)).strip()
        place = excerpt.file, excerpt.line, latex, title(formula.passage), texts.get(excerpt.file, "")
        return Link(excerpt.written, partial(asked, formula, excerpt), ("holds",), *place)

    def links(formula: Formula, asked: Callable[[Formula, Excerpt, Ask], Answer]) -> Iterator[Link]:
        if fault := unbalanced(formula):
            bracket, answer = fault[0], Answer("fails", reason=fault[1])
            place = bracket.file.path, bracket.line, "", title(formula.passage), bracket.file.text
            yield Link("unbalanced brackets", lambda _: answer, ("holds",), *place)
        yield from (link(formula, excerpt, asked) for excerpt in paper.links(formula))

    def suggested(_: Formula, excerpt: Excerpt, ask: Ask) -> Answer:
        answer = pose(excerpt, ask, speaks_of_base_two=paper.speaks_of_base_two)
        return answer.doubted(excerpt.doubt) if answer.status == "fails" else answer

    marks = [list(links(formula, reasoner.verdict)) for formula in found.formulas if formula.marked]
    problems = [*found.problems, *_idle_marks(found, paper)]
    if not (found.formulas or everything or any(problem.error for problem in problems)):
        problems.append(Problem(path, 1, "the manuscript has no formula to audit"))
    files = frozenset(file.resolve() for file in texts)
    document = Document(path.name, [mark for mark in marks if mark], problems=problems, files=files)
    if everything:
        displays = (one for one in found.formulas if one.is_display and not (one.skipped or one.marked))
        asked = partial(unmarked, reasoner)
        return replace(document, unmarked=[one for display in displays for one in links(display, asked)])
    if marks:
        return document
    with_bounds = [f for f in found.formulas if any(re.search("O|Theta|[ΩΘÕ]", token.text) for token in f.tokens)]
    bounds = [mention for formula in with_bounds for mention in mentions_in(formula)]
    alone = _suggestions([formula for formula in with_bounds if not formula.skipped], paper.parameters)
    suggestions = [link(formula, excerpt, suggested) for formula, excerpt in alone]
    return replace(document, suggestions=suggestions, bounds=bounds)


def _idle_marks(found: Scan, paper: Manuscript) -> Iterator[Problem]:
    """A marked proof with nothing to check must not pass in silence."""
    checked = {formula.passage for formula in found.formulas if formula.marked and paper.links(formula)}
    checked |= {passage.outer for passage in checked if passage.outer}
    for passage in found.passages:
        if passage.order == "check" and passage.opener and passage not in checked:
            message = "this proof has no display with a link; mark its inline formulas with 'check inline'"
            yield Problem(passage.opener.file.path, passage.opener.line, message)


def _suggestions(formulas: list[Formula], parameters: frozenset[str]) -> list[tuple[Formula, Excerpt]]:
    """The links f = O(g) in which f is a formula, and not the name of something. Each is listed once."""
    distinct: dict[object, tuple[Formula, Excerpt]] = {}
    for formula, one in ((each, excerpt) for each in formulas for excerpt in excerpts_of(each)):
        if WRAPPER.search(one.right.latex):
            distinct.setdefault((one.left.latex, one.sign.latex, one.right.latex, one.conditions), (formula, one))
    alone = (pair for pair in distinct.values() if _stands_alone(pair[1], parameters))
    return list(itertools.islice(alone, MAX_SUGGESTIONS))


def _stands_alone(excerpt: Excerpt, parameters: frozenset[str]) -> bool:
    if not (excerpt.conditions or names_in([f"${excerpt.left.latex}$"]) & names_in([f"${excerpt.right.latex}$"])):
        return False
    try:
        relation, given = question_of(excerpt)
    except ValueError:
        return False
    parts = sympy.preorder_traversal(relation.formulas)
    plain = (part for part in parts if not (is_hidden(part) or isinstance(part, sympy.Sum)))
    return not any(map(is_opaque, plain)) and not stands_for_more(relation, given, parameters)[0]
