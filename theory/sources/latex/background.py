"""Which facts are in force at a link: hypotheses, definitions, earlier links and cited equations."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from theory.sources.latex.chains import Excerpt, stated_by
from theory.sources.latex.facts import Said
from theory.sources.latex.layout import Layout
from theory.sources.latex.letters import clauses_in, head, letters, mentions, squeezed
from theory.sources.latex.manuscript import Manuscript
from theory.sources.latex.prose import Use, references_in
from theory.sources.latex.reach import LOOKED_BACK, as_used_by, said_in
from theory.sources.latex.reasons import justifications
from theory.sources.latex.scanner import Formula, Given, Passage

_AT_A_NUMBER = re.compile(r"\([\d\s,.]+\)")  # as in an example
_RUNNING_INDEX = re.compile(r"_[ijkst](?:[-+]\d)?(?![A-Za-z,])")
_ONE_OF = re.compile(r"\b(?:one of|either)\b")
_AS_BEFORE = re.compile(r"\b(?:same|above|preceding|previous|as before)\b")


@dataclass(frozen=True)
class Background:
    conditions: tuple[Said, ...]  # hypotheses and definitions
    premises: tuple[Said, ...]  # what a link may rest on, the nearest first
    doubts: tuple[Said, ...]  # what is said in words, or only of one case
    cited: tuple[str, ...]  # the labels that the link cites
    use: Use  # of its formula
    words: str  # the paper's conventions, those of its theorem, and those around it
    parameters: frozenset[str]  # the names that some given of the manuscript mentions
    speaks_of_base_two: bool


def background_of(paper: Manuscript, formula: Formula, link: Excerpt) -> Background:
    passages = list(paper.passages_around(formula.passage))
    near = [fact for passage in reversed(passages) for fact in said_in(paper, passage, formula)]
    start = paper.start_of_chapter(formula)
    far = [fact for other in paper.defining if start <= other.number < formula.number for fact in paper.facts(other)]
    far = [fact for fact in far if fact.kind == "definition" and fact not in near]
    earlier = paper.facts(formula)
    own = earlier[: next((place for place, fact in enumerate(earlier) if fact.link is link), 0)]
    own += [fact for fact in earlier if fact.kind == "definition" and fact not in own and fact.link is not link]
    near = [as_used_by(link, fact) for fact in near]
    facts = _in_force([*far, *near, *own], local=len(far), givens=formula.givens)
    rows = _rows_of(paper, formula, link)
    cited = _cited_by(paper, formula, rows)
    premises = [fact for label in cited for fact in _labelled(paper, label) if fact.formula is not formula]
    premises += [fact for fact in reversed(facts) if fact.kind == "link"]
    known = {fact.name for fact in facts if fact.kind in ("definition", "link")}
    givens = [*formula.givens, *(given for passage in passages for given in passage.givens)]
    known |= {_at_any_index(head(side)) for side in _left_sides(givens)}
    premises += [fact for fact in _equations_before(paper, formula, link) if not _is_among(fact.name, known)]
    theorem = " ".join(paper.prose(one).words for one in passages if one.kind == "statement")
    return Background(
        tuple(fact for fact in facts if fact.kind in ("given", "hypothesis", "definition")),
        tuple({fact.text: fact for fact in reversed(premises) if fact.kind != "description"}.values())[::-1],
        (
            *_standing(paper, formula, passages),
            *(fact for fact in facts if fact.kind in ("supposition", "description")),
            *justifications(link, rows),
        ),
        cited,
        paper.use(formula),
        f"{paper.conventions} {theorem} {paper.use(formula).around}",
        paper.parameters,
        paper.speaks_of_base_two,
    )


def _standing(paper: Manuscript, formula: Formula, passages: list[Passage]) -> Iterator[Said]:
    """The assumptions of its chapter, and the hypotheses of the theorems that its own theorem builds on."""
    start = paper.start_of_chapter(formula)
    sources = [one for one in paper.assumptions if start <= one.number < formula.number][-LOOKED_BACK:]
    for statement in (one for one in passages if one.kind == "statement"):
        prose = paper.prose(statement)
        others = [paper.statements[label] for label in prose.references if label in paper.statements]
        if _AS_BEFORE.search(prose.words):
            earlier = paper.scan.passages[: paper.scan.passages.index(statement)]
            others += [one for one in earlier if one.kind == "statement"][-1:]
        sources += [one for other in others for one in paper.formulas(other) if paper.use(one).role == "assumed"]
    facts = (fact for source in sources for fact in paper.facts(source) if fact.kind != "description")
    return (replace(fact, kind="supposition") for fact in facts)


def _rows_of(paper: Manuscript, formula: Formula, link: Excerpt) -> str:
    lines = [relation.line for relation in paper.relations(formula)]
    end = min((line for line in lines if line > link.line), default=float("inf"))
    start = link.line if link.line > min(lines) else 0
    return Layout([token for token in formula.tokens if start <= token.line < end]).text


def _cited_by(paper: Manuscript, formula: Formula, rows: str) -> tuple[str, ...]:
    """In its sentence, in a given, or in its own rows."""
    givens = (Layout(given.tokens).text for given in formula.givens)
    return tuple(dict.fromkeys((*references_in(" ".join((rows, *givens))), *paper.use(formula).references)))


def _labelled(paper: Manuscript, label: str) -> list[Said]:
    """The relations of the labelled display, or the displayed conclusions of the labelled statement."""
    if statement := paper.statements.get(label):
        formulas = [one for one in paper.formulas(statement) if one.is_display and paper.use(one).role == "claimed"]
    else:
        formulas = [paper.displays[label]] if label in paper.displays else []
    formulas = [one for one in formulas if not _ONE_OF.search(paper.use(one).lead)]
    return [fact for formula in formulas for fact in reversed(paper.facts(formula))]


def _equations_before(paper: Manuscript, formula: Formula, link: Excerpt) -> list[Said]:
    """The latest in its chapter that define a name of the link, as an update rule does. Proofs do not count."""
    sides, start = f"{link.left.latex} {link.right.latex}", paper.start_of_chapter(formula)
    latest: dict[str, Said] = {}
    for letter in sorted(letters(sides)):
        before = [one for one in paper.equations[letter] if start <= one.number < formula.number]
        for other in before[-LOOKED_BACK:]:
            fact = next((fact for fact in paper.facts(other) if fact.name and fact.link), None)
            if not (fact and fact.link and letters(fact.link.right.latex) and mentions(sides, fact.name)):
                continue
            is_telling = len(fact.name) > 1 or "(" in fact.link.left.latex
            is_telling &= not _AT_A_NUMBER.search(fact.link.left.latex)
            if is_telling and (other.is_display or fact.kind == "definition"):
                latest[fact.name] = replace(fact, kind="equation")
    return sorted(latest.values(), key=lambda fact: -fact.formula.number if fact.formula else 0)


def _left_sides(givens: Iterable[Given]) -> list[str]:
    """Of their equations."""
    clauses = (part for given in givens for part in clauses_in(stated_by(given)))
    return [part.partition("=")[0] for part in clauses if "=" in part]


def _in_force(facts: list[Said], local: int, givens: tuple[Given, ...]) -> list[Said]:
    """A definition ends where its name is defined again, or is introduced anew by a hypothesis or a given."""
    stated = [part for given in givens for part in re.split("[,;]", stated_by(given))]
    sides = _left_sides(givens)
    defined, restated = {_at_any_index(head(side)) for side in sides}, {*map(squeezed, sides)}
    facts = [
        fact for fact in facts if fact.kind != "hypothesis" or squeezed(fact.text.partition("=")[0]) not in restated
    ]
    introduced = {name for part in stated if re.search(r"\\in(?![A-Za-z])", part) for name in letters(part)}
    facts = [replace(x, kind="supposition") if _pins_to_zero(x) and x.subject <= introduced else x for x in facts]
    kept = []
    for place, fact in reversed(list(enumerate(facts))):
        if fact.kind == "definition":
            if (fact.name and _is_among(fact.name, defined)) or (place < local and fact.subject & introduced):
                continue
            defined.add(fact.name)
        elif fact.kind in ("hypothesis", "description") and not fact.is_remark:
            introduced |= fact.subject
        kept.append(fact)
    return kept[::-1]


def _at_any_index(name: str) -> str:
    """x_t and x_{t+1} are one name, but x_1 is another."""
    return _RUNNING_INDEX.sub("_#", name)


def _is_among(name: str, defined: set[str]) -> bool:
    return name in defined or _at_any_index(name) in defined


def _pins_to_zero(fact: Said) -> bool:
    """Beside a given that lets t vary, t = 0 is about one case. Under it, most links would be true."""
    return fact.kind == "definition" and squeezed(fact.text.partition("=")[2]) == "0"
