"""A scanned manuscript, in which to look up what each formula states and where each label leads."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from theory.sources.latex import phrases
from theory.sources.latex.chains import Excerpt, relations_in, stated_by
from theory.sources.latex.facts import Said, continues_an_equation, defined_by, facts_of
from theory.sources.latex.layout import Layout
from theory.sources.latex.letters import clauses_in, subject
from theory.sources.latex.mentions import is_order
from theory.sources.latex.prose import Prose, Use, labels_in, references_in
from theory.sources.latex.reading import names_in
from theory.sources.latex.scanner import Formula, Passage, Scan

_DEFINES = re.compile(r":=|=:|colon|\\triangle|\\doteq|\\equiv|def|\\Delta\s*\}\s*\{?=")
_BEFORE_EQUALS = re.compile(r"\s*(?:\\label\{[^{}]*\}|&)?([^=&]{1,80}?)[\s&:]*(?:=|\\(?:coloneqq|triangleq|equiv))")
_OPEN = re.compile(r"(?:\\[lc]?dots[bc]?)?")
_CLAIMED = Use("claimed", -1)


class Manuscript:
    """Formulas are laid out only when a link needs them, since most of a book is never asked about."""

    def __init__(self, found: Scan) -> None:
        self.scan = found
        self.parameters = names_in({clause for given in found.givens for clause in clauses_in(stated_by(given))})
        self.speaks_of_base_two = found.speaks_of_base_two
        self.relations = functools.cache(self._relations_in)
        self.prose = functools.cache(Prose)
        self._uses = functools.cache(lambda passage: self.prose(passage).uses())
        self.facts = functools.cache(self._facts_of)
        self.text = functools.cache(lambda formula: Layout(formula.tokens).text)
        self.formulas = functools.cache(lambda passage: [p for p in passage.parts if isinstance(p, Formula)])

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
        label = next(iter(self.prose(statement or passage).labels), "") if statement or kind != "Proof" else ""
        named = f"{kind} of {label}" if statement and label else f"{kind} {label}".strip()
        if re.fullmatch(r"[\w\s,.'-]+", own := self.prose(passage).title):
            named = own if own.startswith(kind) else f"{named} ({own})"
        return f"{named}, at {passage.opener.file.path.name}:{passage.opener.line}"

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

    def passages_around(self, passage: Passage | None) -> Iterator[Passage]:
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
        title = self.prose(proof).title
        if labels := references_in(title):
            return self.statements.get(labels[0])
        return None if re.search(r"(?i)\b(?:theorem|lemma|proposition|corollary)\W*\d", title) else proof.follows

    @functools.cached_property
    def assumptions(self) -> list[Formula]:
        """Those that the running text makes for all that follows."""
        running = (one for one in self.scan.formulas if one.passage.kind == "section")
        return [x for x in running if x.is_standing or (self.prose(x.passage).may_last and self.use(x).is_lasting)]

    @functools.cached_property
    def equations(self) -> dict[str, list[Formula]]:
        """By the letter with which each begins."""
        found = defaultdict(list)
        for formula in self.scan.formulas:
            left = _BEFORE_EQUALS.match(self.text(formula)) if formula.passage.kind != "proof" else None
            if left and (formula.passage.kind == "section" or self.use(formula).role == "assumed"):
                for letter in subject(left[1]):
                    found[letter].append(formula)
        return found

    @functools.cached_property
    def conventions(self) -> str:
        """The words with which the running text begins to say something of all vectors or the like."""
        running = (self.prose(one).words for one in self.scan.passages if one.kind == "section")
        return next((found[0] for words in running if (found := phrases.FOR_ALL_THINGS.search(words))), "")

    def is_defining(self, formula: Formula) -> bool:
        return bool(_DEFINES.search(self.text(formula))) and any(r.kind == "defines" for r in self.relations(formula))

    @functools.cached_property
    def defining(self) -> list[Formula]:
        """A definition with := in the running text lasts to the end of its chapter."""
        return [one for one in self.scan.formulas if one.passage.kind == "section" and self.is_defining(one)]

    def start_of_chapter(self, formula: Formula) -> int:
        return max((number for number in self._chapters if number <= formula.number), default=0)

    @functools.cached_property
    def _chapters(self) -> list[int]:
        """The number of the first formula in each."""
        starts, is_new = [], False
        for passage in self.scan.passages:
            is_new |= passage.opener is not None and passage.opener.text == r"\chapter"
            if is_new and (formulas := self.formulas(passage)):
                starts.append(formulas[0].number)
                is_new = False
        return starts

    @functools.cached_property
    def displays(self) -> dict[str, Formula]:
        return {label: one for one in self.scan.formulas if one.is_display for label in labels_in(self.text(one))}

    @functools.cached_property
    def statements(self) -> dict[str, Passage]:
        statements = (passage for passage in self.scan.passages if passage.kind == "statement")
        return {label: statement for statement in statements for label in self.prose(statement).labels}


def _is_inline_or_prose(part: Formula | str) -> bool:
    return isinstance(part, str) or not part.is_display


def _is_blank(part: str | Formula) -> bool:
    return isinstance(part, str) and not part.strip()
