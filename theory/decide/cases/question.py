"""A relation on small cases, from its conditions to its answer."""

import itertools
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from flint import ctx, fmpq
from sympy import Expr

from theory.answers import Answer
from theory.decide.cases.case import Key
from theory.decide.cases.meaning.inference import kinds_of
from theory.decide.cases.meaning.resolving import resolved
from theory.decide.cases.refutation import place_of, refutation
from theory.decide.cases.relaxing import on_fewer_conditions, own_names_first, term_by_term, without_idle
from theory.decide.cases.search import CaseSearch, searched
from theory.decide.cases.terms import is_identity
from theory.decide.cases.unstated.readings import Readings
from theory.decide.cases.values.numbers import BITS
from theory.formulas.conditions import Claim, Condition, facts_of
from theory.formulas.structure import ONE, Node, node, stem_of

MOST_PARTS = 3000
MOST_FACTS = 100
_MOST_AMBIGUITIES = 3
_MOST_SUSPECTS = 4


@dataclass(frozen=True)
class CaseAnswer:
    answer: Answer
    is_doubtful: bool = False  # some case that meets the stated conditions seems to break the claim


class Question:
    """Raises `ValueError` if small cases cannot be made for it. Of the `unlikely` ambiguities it takes the second."""

    def __init__(self, claim: Node, facts: list[Node], *, refute: bool = True, unlikely: tuple[str, ...] = ()) -> None:
        if len(facts) > MOST_FACTS or sum(len(one.parts) for one in (claim, *facts)) > MOST_PARTS:
            raise ValueError(f"small cases take at most {MOST_FACTS} conditions, and {MOST_PARTS} symbols in all")
        for part in claim.find("unread"):
            raise ValueError(part.spelling or f"small cases cannot be made for {part.label}")
        self.claim, self.facts, self.refute, self.unlikely = claim, facts, refute, unlikely
        self.usable = [fact for fact in facts if not any(fact.find("unread"))]
        try:
            self.readings = self._readings(self.usable)
        except ValueError:
            self._choose_usable()
            self.readings = self._readings(self.usable)
        self.needless: list[Node] = []  # the claim stands without them
        self.unmet = [fact for fact in facts if fact not in self.usable] + self.readings.text.unmet

    def _readings(self, facts: list[Node], *, signed: bool = False) -> Readings:
        text = resolved([self.claim, *facts], self.unlikely)
        return Readings(text, kinds_of(text), signed=signed)

    def _choose_usable(self) -> None:
        """All but one, or else as many as fit. Words and sets come first, since the claim may need them."""
        for odd in sorted(self.usable, key=lambda fact: -len(fact.parts))[:_MOST_SUSPECTS]:
            with suppress(ValueError):
                self._readings(others := [fact for fact in self.usable if fact is not odd])
                if odd.kind not in ("is", "in"):
                    self.usable = others
                    return
        kept: list[Node] = []
        for fact in sorted(self.usable, key=lambda fact: fact.kind not in ("is", "in")):
            with suppress(ValueError):
                self._readings([*kept, fact])
                kept.append(fact)
        self.usable = [fact for fact in self.usable if fact in kept]

    @property
    def beyond_numbers(self) -> set[str]:
        """The letters that stand for vectors or matrices, whose products do not commute."""
        return {stem_of(label) for (label, _), rank in self.readings.kinds.ranks.items() if rank}

    def decide(self, start: Mapping[str, Expr] | None = None) -> CaseAnswer:
        """`start` has values of plain names that are worth trying first."""
        if (trial := self._term_by_term()).answer.status == "tested":
            return trial
        values: dict[Key, fmpq] = {(x, 0): fmpq(at.p, at.q) for x, at in (start or {}).items() if at.is_Rational}
        with ctx.workprec(BITS):
            answer = self._answer_of(search := self._searched(values))
        unmet = tuple(fact.spelling for fact in self.unmet)
        unused = {"", *unmet, *(fact.spelling for fact in self.needless)}
        stated = dict.fromkeys(fact.spelling for fact in self.facts)
        region = (*(text for text in stated if text not in unused), *self.readings.echoed())
        trial = CaseAnswer(replace(answer, claim=self.claim.spelling, region=region, unmet=unmet), search.is_broken)
        return self._however_read(trial) if trial.answer.values and not self.unlikely else trial

    def _term_by_term(self) -> CaseAnswer:
        """Searching for two extremes costs far more than comparing their terms."""
        if inner := term_by_term(self.claim, self.usable):
            with suppress(ValueError):
                return Question(*inner, refute=False).decide()
        return CaseAnswer(Answer("unknown"))

    def _however_read(self, broken: CaseAnswer) -> CaseAnswer:
        """A counterexample counts only if there is one in each reading of its ambiguous text."""
        ambiguities = list(dict.fromkeys(self.readings.text.ambiguities))
        choices = (itertools.combinations(ambiguities, count + 1) for count in range(len(ambiguities)))
        for unlikely in itertools.chain(*choices):
            other = Answer("unknown")
            with suppress(ValueError):
                if len(ambiguities) <= _MOST_AMBIGUITIES:
                    other = Question(self.claim, self.facts, unlikely=unlikely).decide().answer
            if not other.values or (broken.answer.status == "fails" and other.status != "fails"):
                return CaseAnswer(broken.answer.doubted(unlikely[0]), True)
        return broken

    def _searched(self, start: dict[Key, fmpq]) -> CaseSearch:
        effort = 1 / 3 if is_identity(self.readings.claim, self.readings.stated) else 1
        search, self.needless, dropped = own_names_first(self.readings, [start] * 3, effort)
        self.unmet += dropped
        if not search.met and not search.is_broken and search.is_unmet and self.readings.assumes_signs:
            signed = self._readings(self.usable, signed=True)  # the conditions themselves may ask for a negative value
            if (again := searched(signed.wide(), signed.claim, [start] * 3, effort)).met or again.is_broken:
                self.readings, search = signed, again
        if not search.is_broken and (search.lacks_plural or not search.is_enough):
            search, dropped = on_fewer_conditions(self.readings, search)
            self.unmet += dropped
        if not search.met and not search.is_broken and search.is_unmet:
            self.unmet = list(self.facts)
        return search

    def _answer_of(self, search: CaseSearch) -> Answer:
        if search.counterexample is not None:
            if self.refute:
                return refutation(self.readings, search, self.unmet)
            return Answer("unknown", reason="a small case breaks it")
        if search.suspect is not None:
            place = place_of(search.suspect, self.readings)
            if search.suspect.is_broken:
                return Answer("unknown", reason=f"it seems false{place}, but an approximate value cannot confirm that")
            return Answer("unknown", reason=f"its sides are equal{place}")
        if not search.is_enough:
            how = "too few small cases" if search.met else "no small case"
            return Answer("unknown", reason=f"{how} could be tried: {search.obstacle}")
        if search.hollow:
            return Answer("unknown", reason=f"no small case breaks it, but {search.hollow}")
        if shapes := [one.spelling for one in self.unmet if one not in self.usable and _gives_a_shape(one, self.claim)]:
            return Answer("unknown", reason=f"it could be read only without '{shapes[0]}'; check its kinds")
        notes = [f"it took the likelier reading of what is {one}" for one in self.readings.text.ambiguities]
        unused = [f"no case met '{fact.spelling}'" for fact in self.unmet if fact.spelling]
        if obstacles := [*unused, *self.readings.rules.doubts]:
            notes.append(f"a slip here would only be unknown, since {obstacles[0]}; give that only where it is needed")
        return Answer("tested", cases=len(search.cases), notes=tuple(dict.fromkeys(notes)))


def _gives_a_shape(fact: Node, claim: Node) -> bool:
    """What is true of numbers says nothing of vectors and matrices."""
    return fact.kind == "in" and fact.args[1].kind == "power" and fact.args[0].label in claim.labels


def _facts_in(given: Sequence[Condition]) -> list[Node]:
    facts = (fact for condition in given for fact in facts_of(condition))
    return list(dict.fromkeys(one for one in facts if one.label != "constant" or not any(one.find("unread"))))


def question_of(relation: Claim, given: Sequence[Condition], *, refute: bool = True) -> Question:
    claim = facts_of(relation if len(relation.meaning) == 1 else replace(relation, meaning=()))[0]
    return Question(claim, without_idle(claim, _facts_in(given)), refute=refute)


def some_case_meets(conditions: Sequence[Condition]) -> bool:
    """True if a small case was found that meets them all. False does not show that there is none."""
    try:
        question = Question(node("=", ONE, ONE), _facts_in(conditions))
    except ValueError:
        return False
    with ctx.workprec(BITS):
        return not question.unmet and searched(question.readings.wide(), question.readings.claim).met > 0
