"""The verdict on a marked link.

It is asked under its givens, hypotheses and definitions. Only if that does not settle it are earlier links added, so
that they cannot spoil a link that needs none. A counterexample counts if nothing in the paper casts doubt on it, or if
the link looks like a slip: one small edit makes it true.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from theory.answers import Answer
from theory.sources.latex.advice import given_for, place_that_states
from theory.sources.latex.chains import Excerpt
from theory.sources.latex.doubts import by_contradiction, doubt_about
from theory.sources.latex.facts import Fact
from theory.sources.latex.letters import letters, squeezed
from theory.sources.latex.manuscript import Manuscript
from theory.sources.latex.posing import STANDS, pose
from theory.sources.latex.scanner import Formula
from theory.sources.latex.slips import reach_in, slip_in
from theory.sources.latex.steps import ProofStep, readable, refusal_of, step_of, under
from theory.sources.latex.terms import with_terms_named, written_out
from theory.sources.links import Ask

_MOST_PREMISES = 4


@dataclass(frozen=True)
class Asked:
    facts: tuple[Fact, ...]
    answer: Answer

    @property
    def stands(self) -> bool:
        return self.answer.status in STANDS

    @property
    def is_broken(self) -> bool:
        """Some case breaks the link, though small cases may have a doubt of their own about it."""
        return self.answer.status == "fails" or bool(self.answer.values)


class Reasoner:
    def __init__(self, paper: Manuscript) -> None:
        self._paper = paper
        self._steps: dict[Excerpt, ProofStep] = {}
        self._alone: dict[Excerpt, Asked] = {}
        self._answers: dict[Excerpt, Answer] = {}

    def verdict(self, formula: Formula, link: Excerpt, ask: Ask) -> Answer:
        if link not in self._answers:
            self._answers[link] = Answer("unknown", reason="it is cited in a circle")
            self._answers[link] = self._advised(formula, link, ask)
        return self._answers[link]

    def step(self, formula: Formula, link: Excerpt) -> ProofStep:
        if link not in self._steps:
            self._steps[link] = step_of(link, self._paper.context(formula, link))
        return self._steps[link]

    def attempt(self, step: ProofStep, facts: Sequence[Fact], ask: Ask) -> Asked:
        answer = pose(under(step.link, facts), ask, speaks_of_base_two=self._paper.speaks_of_base_two)
        for clause, refusal in step.refused.items():
            if answer.status in STANDS and letters(clause) & _guessed(answer):
                answer = answer.doubted(refusal)
        notes = *(f"it uses {fact}" for fact in facts), *(f"{clause} could not be read" for clause in step.refused)
        return Asked(tuple(facts), replace(answer, notes=(*answer.notes, *notes)))

    def _advised(self, formula: Formula, link: Excerpt, ask: Ask) -> Answer:
        if refusal_of(replace(link, conditions=())) and refusal_of(link):
            answer = pose(link, ask)
        else:
            answer = self._decided(self.step(formula, link), ask)
        if answer.status != "unknown" or link.problem:
            return answer
        if place := place_that_states(link):
            return Answer("holds", link.stated, notes=(f"it is taken on trust from {place}",))
        advice = f"to take it on trust, write: % pacverify: given {given}" if (given := given_for(link)) else ""
        return replace(answer, notes=(*answer.notes, advice or "to leave it out, write: % pacverify: skip"))

    def _decided(self, step: ProofStep, ask: Ask) -> Answer:
        alone = self._without_premises(step, ask)
        if alone.stands:
            return alone.answer
        assumed, refuted = self._premises(step, ask)
        attempts = [self.attempt(step, [*step.used, *assumed], ask), alone] if assumed else [alone]
        if not (attempts[0].stands or attempts[0].is_broken) and (assumed[1:] or alone.facts != step.used):
            for premise in assumed[:2]:  # together they may leave too few cases
                attempts.insert(-1, self.attempt(step, [*alone.facts, premise], partial(ask, proofs=False)))
                if attempts[-2].stands:
                    break
        if standing := next((one for one in attempts if one.stands), None):
            return standing.answer
        broken = [one for one in attempts if one.is_broken]
        answer = self._judged(step, assumed, broken, ask) if broken else attempts[0].answer
        for earlier in refuted[:_MOST_PREMISES]:
            if self.attempt(step, [*step.used, *assumed, earlier], ask).stands:
                return replace(
                    answer, reason=f"it follows from the link at {earlier.place}, which fails; mend that one first"
                )
        return answer

    def _without_premises(self, step: ProofStep, ask: Ask) -> Asked:
        """A definition or a hypothesis that is hard to meet must not block a link that is true without it."""
        if step.link not in self._alone:
            attempt, chain = self.attempt(step, step.used, ask), squeezed(*step.link.chain)
            direct = tuple(fact for fact in step.used if fact.name in chain and fact.subject <= step.names)
            for fewer in dict.fromkeys((direct, tuple(fact for fact in direct if not fact.name))):
                if not (attempt.stands or attempt.is_broken) and fewer != step.used:
                    simpler = self.attempt(step, fewer, ask)
                    left_out = (fact for fact in step.used if fact not in fewer)
                    is_fair = not any(fact.subject & _guessed(simpler.answer) for fact in left_out)
                    if simpler.is_broken or (simpler.stands and is_fair):
                        attempt = simpler
            self._alone[step.link] = attempt
        return self._alone[step.link]

    def _premises(self, step: ProofStep, ask: Ask) -> tuple[list[Fact], list[Fact]]:
        """The earlier links that say more than the conditions do: those that may be assumed, and those that fail."""
        assumed: list[Fact] = []
        refuted: list[Fact] = []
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

    def _judged(self, step: ProofStep, assumed: Sequence[Fact], broken: Sequence[Asked], ask: Ask) -> Answer:
        """Whether a counterexample counts. The attempt with the most facts comes first."""
        fullest = broken[0]
        if reach := reach_in(step, fullest.facts, ask):
            return fullest.answer.doubted(reach)
        if doubt := self._supposed(step, fullest.facts, ask) or by_contradiction(step):
            slip = slip_in(step, fullest.facts, fullest.answer, ask) if step.link.kind == "=" else ""
        else:
            left_out = [fact for fact in (*step.used, *assumed) if fact not in fullest.facts]
            doubts = [self._doubt(step, one) for one in broken]
            if not (left_out or all(doubts)):
                return broken[doubts.index("")].answer
            doubt = doubts[0] or f"it is false without {left_out[0]}, with which it is not decided"
            is_complete = not (left_out or doubt_about(step, fullest.facts, fullest.answer, self._paper.parameters))
            slip = slip_in(step, fullest.facts, fullest.answer, ask, is_complete=is_complete)
        if slip:
            return replace(fullest.answer, status="fails", reason=slip)
        reason = written_out(doubt, with_terms_named(step.link)[1])
        return replace(fullest.answer.doubted(reason), notes=fullest.answer.notes)

    def _doubt(self, step: ProofStep, attempt: Asked) -> str:
        answer, alone = attempt.answer, self._alone[step.link].answer
        if answer.status != "fails":
            return answer.reason
        if doubt := doubt_about(step, attempt.facts, answer, self._paper.parameters):
            return doubt
        is_pinned = step.context.cited or any(fact.name for fact in attempt.facts if fact not in step.used)
        return "" if is_pinned or alone.status == "fails" else alone.reason  # a bound on a name is not all there is

    def _supposed(self, step: ProofStep, facts: Sequence[Fact], ask: Ask) -> str:
        """What the proof has only supposed may be meant here too."""
        supposed = [fact for fact in step.context.doubts if fact.kind == "supposition" and fact.subject & step.names]
        for fact in reversed(supposed[-_MOST_PREMISES:]):
            if fact in readable(step.link, [*facts, fact]) and self.attempt(step, [*facts, fact], ask).stands:
                return f"it needs {fact.text}, as at {fact.place}; if that is meant here, state it in a given"
        return ""


def _guessed(answer: Answer) -> frozenset[str]:
    """The names whose sign it has only assumed."""
    return letters(" ".join(line for line in answer.region if line.endswith("0 (assumed)")))
