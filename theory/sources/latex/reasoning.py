"""The verdict on a marked link.

It is asked under its givens, hypotheses and definitions. Only if that does not settle it are earlier links added, so
that they cannot spoil a link that needs none.
"""

import re
from dataclasses import replace

from theory.answers import Answer
from theory.formulas.reading.source import MAX_LENGTH
from theory.sources.latex.background import background_of
from theory.sources.latex.chains import Excerpt
from theory.sources.latex.facts import Said
from theory.sources.latex.judging import judged
from theory.sources.latex.letters import letters
from theory.sources.latex.manuscript import Manuscript
from theory.sources.latex.narrowing import absorbs, is_plain_algebra, may_need_the_rest, narrowed
from theory.sources.latex.posing import CONTRADICTORY, pose
from theory.sources.latex.scanner import Formula
from theory.sources.latex.slips import slip_in
from theory.sources.latex.steps import Asked, ProofStep, readable, refusal_of, step_of
from theory.sources.links import BY_ASSUMPTION, Ask

_MOST_PREMISES = 4
_FEWEST_CASES = 24  # to outweigh a counterexample that was found on fewer conditions
_UNKNOWN_COMMAND = re.compile(r"unknown command (\\[A-Za-z]+)")
_MEND = "it follows from the link"


class Reasoner:
    def __init__(self, paper: Manuscript) -> None:
        self._paper = paper
        self._steps: dict[Excerpt, ProofStep] = {}
        self._alone: dict[tuple[Excerpt, tuple[Said, ...]], Asked] = {}
        self._answers: dict[Excerpt, Answer] = {}

    def verdict(self, formula: Formula, link: Excerpt, ask: Ask) -> Answer:
        if link not in self._answers:
            self._answers[link] = Answer("unknown", reason="it is cited in a circle")
            self._answers[link] = self._advised(formula, link, ask)
        return self._answers[link]

    def step(self, formula: Formula, link: Excerpt) -> ProofStep:
        if link not in self._steps:
            self._steps[link] = step_of(link, background_of(self._paper, formula, link))
        return self._steps[link]

    def _advised(self, formula: Formula, link: Excerpt, ask: Ask) -> Answer:
        """An unknown link may be a quoted result, unless it is false for names of which all seems to be known."""
        if link.is_given:
            return Answer("holds", link.stated, caveat=BY_ASSUMPTION)
        if link.problem or len(link.stated) > MAX_LENGTH:
            return pose(link, ask)
        step, is_broken, may_be_quoted = self.step(formula, link), False, True
        if refusal_of(replace(link, conditions=())) and refusal_of(link):
            answer = pose(link, ask)
        else:
            answer, is_broken = self._decided(step, ask), self._without_premises(step, ask).is_broken
            explained = step.stated.union(*(letters(fact.text) for fact in step.used))
            may_be_quoted = bool(answer.claim and step.names and (not is_broken or step.one_sided - explained))
        if answer.status == "unknown" and answer.reason != CONTRADICTORY and not answer.reason.startswith(_MEND):
            answer = self._on_its_own_names(step, ask, is_broken=is_broken) or answer
        if answer.status != "unknown" or not may_be_quoted:
            return answer
        advice = [f"if it is proved elsewhere, write in its display: % pacverify: given {link.written}"]
        if command := _UNKNOWN_COMMAND.search(answer.reason):
            advice.insert(0, rf"say what it means, as in: % pacverify: \newcommand{{{command[1]}}}{{...}}")
        return replace(answer, notes=(*answer.notes, *advice))

    def _on_its_own_names(
        self, step: ProofStep, ask: Ask, *, is_broken: bool, cancelling: bool = True
    ) -> Answer | None:
        if (narrow := narrowed(step, cancelling=cancelling)) is None or refusal_of(narrow.link):
            return None
        alone = self._without_premises(narrow, ask)
        if is_broken and alone.answer.status == "tested":  # that search has missed a case which is known
            return None
        answer = self._decided(narrow, ask)
        if answer.status == "fails" and may_need_the_rest(step, narrow):
            return None
        if answer.status == "fails" and absorbs(step.link) and narrow.link.stated != step.link.stated:
            return self._on_its_own_names(step, ask, is_broken=is_broken, cancelling=False)
        if answer.status == "fails" and not (answer.reason or is_plain_algebra(narrow)):
            slip = slip_in(narrow, alone.facts, answer, ask, signs_too=True) if not narrow.one_sided else ""
            answer = replace(answer, reason=slip) if slip else answer.doubted("it may need what was left out")
        note = "it was decided on its own names, without conditions on others and terms that both sides share"
        return None if answer.status == "unknown" else replace(answer, notes=(note, *answer.notes))

    def _decided(self, step: ProofStep, ask: Ask) -> Answer:
        alone = self._without_premises(step, ask)
        if alone.stands:
            return alone.answer
        assumed, refuted = self._premises(step, ask)
        attempts = [step.asked([*step.used, *assumed], ask), alone] if assumed else [alone]
        if standing := next((one.answer for one in attempts if one.stands), None):
            if alone.is_broken and standing.status == "tested" and standing.cases < _FEWEST_CASES:
                doubt = "it is false without the earlier links, and too few cases meet those; state what it needs"
                return replace(standing.doubted(doubt), notes=standing.notes)
            return standing
        broken = [one for one in attempts if one.is_broken]
        answer = judged(step, assumed, alone, broken, ask) if broken else attempts[0].answer
        for earlier in refuted[:_MOST_PREMISES]:
            if step.asked([*step.used, *assumed, earlier], ask).stands:
                cause = f"{_MEND} at {earlier.place}, which fails; mend that one first"
                return replace(answer, reason=cause)
        return answer

    def _without_premises(self, step: ProofStep, ask: Ask) -> Asked:
        if (key := (step.link, step.used)) not in self._alone:
            self._alone[key] = step.asked(step.used, ask)
        return self._alone[key]

    def _premises(self, step: ProofStep, ask: Ask) -> tuple[list[Said], list[Said]]:
        """The earlier links that say more than the conditions do: those that may be assumed, and those that fail."""
        assumed: list[Said] = []
        refuted: list[Said] = []
        names = step.names
        for fact in step.context.premises:
            if len(assumed) == _MOST_PREMISES:
                break
            if not step.may_use(fact, names) or fact not in readable(step.link, [*step.used, *assumed, fact]):
                continue
            parts = self._paper.links_of(fact)
            if parts and not fact.name and all(self._without_premises(self.step(*one), ask).stands for one in parts):
                continue
            if any(formula.marked and self.verdict(formula, link, ask).status == "fails" for formula, link in parts):
                if fact.link is not None and fact.link.chain != step.link.chain:
                    refuted.append(fact)
                continue
            assumed.append(fact)
            if fact.name:
                names |= letters(fact.text)
        return assumed, refuted
