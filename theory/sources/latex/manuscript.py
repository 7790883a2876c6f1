"""Which facts are in force at a link: hypotheses, definitions, earlier links and cited equations."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from theory.sources.latex.chains import Excerpt, relations_in, stated_by
from theory.sources.latex.facts import Said, continues_an_equation, defined_by, fact_of, facts_of
from theory.sources.latex.layout import Layout
from theory.sources.latex.letters import clauses_in, head, letters, mentions, squeezed, subject
from theory.sources.latex.mentions import is_order
from theory.sources.latex.prose import Prose, Use, labels_in, references_in
from theory.sources.latex.reading import names_in
from theory.sources.latex.scanner import Formula, Given, Passage, Scan

_LOOKED_BACK = 60  # formulas of a passage
_DEFINES = re.compile(r":=|=:|colon|\\triangle|\\doteq|\\equiv|def|\\Delta\s*\}\s*\{?=")
_BEFORE_EQUALS = re.compile(r"\s*(?:\\label\{[^{}]*\}|&)?([^=&]{1,80}?)[\s&:]*(?:=|\\(?:coloneqq|triangleq|equiv))")
_AT_A_NUMBER = re.compile(r"\([\d\s,.]+\)")  # as in an example
_RUNNING_INDEX = re.compile(r"_[ijkst](?:[-+]\d)?(?![A-Za-z,])")
_OPEN = re.compile(r"(?:\\[lc]?dots[bc]?)?")
_ONE_OF = re.compile(r"\b(?:one of|either)\b")
_CLAIMED = Use("claimed", -1)


@dataclass(frozen=True)
class Background:
    conditions: tuple[Said, ...]  # hypotheses and definitions
    premises: tuple[Said, ...]  # what a link may rest on, the nearest first
    doubts: tuple[Said, ...]  # what is said in words, or only of one case
    cited: tuple[str, ...]  # the labels that the link cites
    use: Use  # of its formula
    parameters: frozenset[str]  # the names that some given of the manuscript mentions
    speaks_of_base_two: bool


class Manuscript:
    """Formulas are laid out only when a link needs them, since most of a book is never asked about."""

    def __init__(self, found: Scan) -> None:
        self._scan = found
        self.parameters = names_in({clause for given in found.givens for clause in clauses_in(stated_by(given))})
        self.speaks_of_base_two = found.speaks_of_base_two
        self.relations = functools.cache(self._relations_in)
        self._prose = functools.cache(Prose)
        self._uses = functools.cache(lambda passage: self._prose(passage).uses())
        self._facts = functools.cache(self._facts_of)
        self._text = functools.cache(lambda formula: Layout(formula.tokens).text)
        self._formulas = functools.cache(lambda passage: [p for p in passage.parts if isinstance(p, Formula)])

    def use(self, formula: Formula) -> Use:
        """What has a mark of its own is a claim. So is a display of a proof that derives, or defines no name."""
        use = self._uses(formula.passage).get(formula, _CLAIMED)
        if formula.order == "check":
            return replace(use, role="claimed", lead="")
        if not (formula.is_display and formula.passage.kind == "proof"):
            return use
        relations = self.relations(formula)
        derives = any(one.chain == later.chain and one.line < later.line for one, later in pairwise(relations))
        if (use.role in ("sought", "supposed") and derives) or (
            use.role == "assumed" and not any(map(defined_by, relations))
        ):
            return replace(use, role="claimed")
        return use

    def links(self, formula: Formula) -> list[Excerpt]:
        """Unless it has a mark of its own, what a display defines, assumes, seeks or says of sets is no link."""
        found = [one for one in self.relations(formula) if one.kind != "defines"]
        if formula.order != "check":
            found = [one for one in found if one.problem or one.kind not in ("in", "other") or is_order(one)]
        if self.use(formula).role == "claimed":
            return found
        return [one for one in found if continues_an_equation(one, self.relations(formula))]

    def links_of(self, fact: Said) -> list[tuple[Formula, Excerpt]]:
        """One, or all those of a chain of which it joins the ends. A definition or a hypothesis has none."""
        if fact.formula is None or fact.kind != "link" or not (fact.formula.is_display or fact.formula.marked):
            return []
        return [(fact.formula, link) for link in self.links(fact.formula) if fact.link in (link, None)]

    def title(self, passage: Passage) -> str:
        if passage.opener is None:
            return "Running text"
        kind = {"proof": "Proof", "section": "Section"}.get(passage.kind, passage.opener.text.capitalize())
        statement = self._statement_of(passage)
        label = next(iter(self._prose(statement or passage).labels), "") if statement or kind != "Proof" else ""
        named = f"{kind} of {label}" if statement and label else f"{kind} {label}".strip()
        if re.fullmatch(r"[\w\s,.'-]+", own := self._prose(passage).title):
            named = own if own.startswith(kind) else f"{named} ({own})"
        return f"{named}, at {passage.opener.file.path.name}:{passage.opener.line}"

    def context(self, formula: Formula, link: Excerpt) -> Background:
        passages = list(self._passages_around(formula.passage))
        near = [fact for passage in reversed(passages) for fact in self._said_in(passage, formula)]
        start = self._start_of_chapter(formula)
        far = [
            fact for other in self._defining if start <= other.number < formula.number for fact in self._facts(other)
        ]
        far = [fact for fact in far if fact.kind == "definition" and fact not in near]
        earlier = self._facts(formula)
        own = earlier[: next((place for place, fact in enumerate(earlier) if fact.link is link), 0)]
        own += [fact for fact in earlier if fact.kind == "definition" and fact not in own and fact.link is not link]
        facts = _in_force([*far, *near, *own], local=len(far), givens=formula.givens)
        cited = self._cited_by(formula, link)
        premises = [fact for label in cited for fact in self._labelled(label) if fact.formula is not formula]
        premises += [fact for fact in reversed(facts) if fact.kind == "link"]
        known = {fact.name for fact in facts if fact.kind in ("definition", "link")}
        givens = [*formula.givens, *(given for passage in passages for given in passage.givens)]
        known |= {_at_any_index(head(side)) for side in _left_sides(givens)}
        premises += [fact for fact in self._equations_before(formula, link) if not _is_among(fact.name, known)]
        return Background(
            tuple(fact for fact in facts if fact.kind in ("given", "hypothesis", "definition")),
            tuple({fact.text: fact for fact in reversed(premises) if fact.kind != "description"}.values())[::-1],
            tuple(fact for fact in facts if fact.kind in ("supposition", "description")),
            cited,
            self.use(formula),
            self.parameters,
            self.speaks_of_base_two,
        )

    def _relations_in(self, formula: Formula) -> list[Excerpt]:
        """A display that opens with a sign goes on from the one just before it, and one with dots from the last."""
        found, parts = relations_in(formula), formula.passage.parts
        if not (found and formula.is_display and not found[0].problem and _OPEN.fullmatch(found[0].left.latex)):
            return found
        skips = _is_inline_or_prose if found[0].left.latex else _is_blank
        before = next((one for one in reversed(parts[: parts.index(formula)]) if not skips(one)), "")
        if isinstance(before, str) or not (earlier := relations_in(before)) or earlier[-1].problem:
            return found
        left, chain = earlier[-1].right, found[0].chain
        found = [replace(one, chain=(left.latex, *chain[1:])) if one.chain == chain else one for one in found]
        return [replace(found[0], left=left), *found[1:]]

    def _facts_of(self, formula: Formula) -> list[Said]:
        return list(facts_of(formula, self.relations(formula) if formula.first_sign else [], self.use(formula)))

    def _passages_around(self, passage: Passage | None) -> Iterator[Passage]:
        """From the inside out. The running text of a section counts only for its own displays."""
        if passage and passage.kind == "section":
            yield passage
        while passage and passage.kind != "section":
            yield passage
            if (statement := self._statement_of(passage)) and statement is not passage.outer:
                yield statement
            passage = passage.outer

    def _statement_of(self, proof: Passage) -> Passage | None:
        if proof.kind != "proof":
            return None
        title = self._prose(proof).title
        if labels := references_in(title):
            return self._statements.get(labels[0])
        return None if re.search(r"(?i)\b(?:theorem|lemma|proposition|corollary)\W*\d", title) else proof.follows

    def _said_in(self, passage: Passage, formula: Formula) -> Iterator[Said]:
        """Up to the end of the formula's sentence. A statement's conclusions are what its proof has to show."""
        formulas = self._formulas(passage)
        if passage is formula.passage:
            sentence = self.use(formula).sentence
            formulas = [f for f in formulas if f.number < formula.number or self.use(f).sentence == sentence]
        elif passage.kind == "proof":
            formulas = [other for other in formulas if other.number < formula.number]
        else:
            yield from (fact_of(given) for given in passage.givens if given not in formula.givens)
        for other in formulas[-_LOOKED_BACK:]:
            beside = passage is formula.passage and self.use(other).sentence == self.use(formula).sentence
            for fact in self._facts(other) if other is not formula and self.use(other).role != "sought" else ():
                is_later = other.number > formula.number and other.is_display
                is_conclusion = passage.kind == "statement" and passage is not formula.passage
                is_of_a_case = self.use(other).is_conditional and not beside
                if fact.kind == "link" and (is_later or is_conclusion or is_of_a_case):
                    continue
                is_unreached = self.use(other).is_about_equality and not self.use(formula).is_about_equality
                if fact.kind == "supposition" and is_conclusion and is_unreached:  # "with equality if p = q"
                    continue
                is_loose = passage.kind == "section" and fact.kind in ("hypothesis", "definition")
                if is_loose and not self._is_defining(other) and not beside:
                    yield replace(fact, kind="link" if fact.name else "supposition")  # it may have ended by now
                elif self.use(other).role == "supposed" and beside and not other.is_display:
                    yield replace(fact, kind="hypothesis") if fact.kind == "supposition" else fact
                else:
                    yield fact

    def _cited_by(self, formula: Formula, link: Excerpt) -> tuple[str, ...]:
        """In its sentence, in a given, or in its own rows."""
        lines = [relation.line for relation in self.relations(formula)]
        end = min((line for line in lines if line > link.line), default=float("inf"))
        start = link.line if link.line > min(lines) else 0
        rows = Layout([token for token in formula.tokens if start <= token.line < end]).text
        givens = (Layout(given.tokens).text for given in formula.givens)
        return tuple(dict.fromkeys((*references_in(" ".join((rows, *givens))), *self.use(formula).references)))

    def _labelled(self, label: str) -> list[Said]:
        """The relations of the labelled display, or the displayed conclusions of the labelled statement."""
        if statement := self._statements.get(label):
            formulas = [one for one in self._formulas(statement) if one.is_display and self.use(one).role == "claimed"]
        else:
            formulas = [self._displays[label]] if label in self._displays else []
        formulas = [one for one in formulas if not _ONE_OF.search(self.use(one).lead)]
        return [fact for formula in formulas for fact in reversed(self._facts(formula))]

    def _equations_before(self, formula: Formula, link: Excerpt) -> list[Said]:
        """The latest in its chapter that define a name of the link, as an update rule does. Proofs do not count."""
        sides, start = f"{link.left.latex} {link.right.latex}", self._start_of_chapter(formula)
        latest: dict[str, Said] = {}
        for letter in sorted(letters(sides)):
            before = [one for one in self._equations[letter] if start <= one.number < formula.number]
            for other in before[-_LOOKED_BACK:]:
                fact = next((fact for fact in self._facts(other) if fact.name and fact.link), None)
                if not (fact and fact.link and letters(fact.link.right.latex) and mentions(sides, fact.name)):
                    continue
                is_telling = len(fact.name) > 1 or "(" in fact.link.left.latex
                is_telling &= not _AT_A_NUMBER.search(fact.link.left.latex)
                if is_telling and (other.is_display or fact.kind == "definition"):
                    latest[fact.name] = replace(fact, kind="equation")
        return sorted(latest.values(), key=lambda fact: -fact.formula.number if fact.formula else 0)

    @functools.cached_property
    def _equations(self) -> dict[str, list[Formula]]:
        """By the letter with which each begins."""
        found = defaultdict(list)
        for formula in self._scan.formulas:
            left = _BEFORE_EQUALS.match(self._text(formula)) if formula.passage.kind != "proof" else None
            if left and (formula.passage.kind == "section" or self.use(formula).role == "assumed"):
                for letter in subject(left[1]):
                    found[letter].append(formula)
        return found

    def _is_defining(self, formula: Formula) -> bool:
        return bool(_DEFINES.search(self._text(formula))) and any(r.kind == "defines" for r in self.relations(formula))

    @functools.cached_property
    def _defining(self) -> list[Formula]:
        """A definition with := in the running text lasts to the end of its chapter."""
        return [one for one in self._scan.formulas if one.passage.kind == "section" and self._is_defining(one)]

    def _start_of_chapter(self, formula: Formula) -> int:
        return max((number for number in self._chapters if number <= formula.number), default=0)

    @functools.cached_property
    def _chapters(self) -> list[int]:
        """The number of the first formula in each."""
        starts, is_new = [], False
        for passage in self._scan.passages:
            is_new |= passage.opener is not None and passage.opener.text == r"\chapter"
            if is_new and (formulas := self._formulas(passage)):
                starts.append(formulas[0].number)
                is_new = False
        return starts

    @functools.cached_property
    def _displays(self) -> dict[str, Formula]:
        return {label: one for one in self._scan.formulas if one.is_display for label in labels_in(self._text(one))}

    @functools.cached_property
    def _statements(self) -> dict[str, Passage]:
        statements = (passage for passage in self._scan.passages if passage.kind == "statement")
        return {label: statement for statement in statements for label in self._prose(statement).labels}


def _is_inline_or_prose(part: Formula | str) -> bool:
    return isinstance(part, str) or not part.is_display


def _is_blank(part: str | Formula) -> bool:
    return isinstance(part, str) and not part.strip()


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
        elif fact.kind in ("hypothesis", "description"):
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
