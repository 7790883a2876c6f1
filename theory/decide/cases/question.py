"""A relation on small cases, from its conditions to its answer."""

import itertools
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from flint import ctx, fmpq
from sympy import Expr

from theory.answers import Answer, listed
from theory.decide.cases.case import Key
from theory.decide.cases.checking import Result
from theory.decide.cases.conditions.rules import CaseRules
from theory.decide.cases.meaning.inference import kinds_of
from theory.decide.cases.meaning.resolving import resolved
from theory.decide.cases.meaning.text import unquantified
from theory.decide.cases.relaxing import meetable, term_by_term
from theory.decide.cases.search import CaseSearch, rescaled
from theory.decide.cases.showing import point_of, sides_of
from theory.decide.cases.terms import head_of, index_letters, is_identity
from theory.decide.cases.unstated.readings import Readings
from theory.decide.cases.values.numbers import BITS
from theory.formulas.conditions import Claim, Condition, facts_of
from theory.formulas.structure import ONE, Node, node, stem_of

MOST_PARTS = 3000
MOST_FACTS = 100
_MOST_AMBIGUITIES = 3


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
            self._read()
        except ValueError:
            self._choose_usable()
            self._read()

    def _readings(self, facts: list[Node], *, signed: bool = False) -> Readings:
        text = resolved([self.claim, *facts], self.unlikely)
        return Readings(text, kinds_of(text), signed=signed)

    def _choose_usable(self) -> None:
        """Words and sets come first, since the claim itself may make no sense without them."""
        kept: list[Node] = []
        for fact in sorted(self.usable, key=lambda fact: fact.kind not in ("is", "in")):
            with suppress(ValueError):
                self._readings([*kept, fact])
                kept.append(fact)
        self.usable = [fact for fact in self.usable if fact in kept]

    def _read(self, *, signed: bool = False) -> None:
        self.readings = self._readings(self.usable, signed=signed)
        self.unused = [fact.spelling for fact in self.facts if fact not in self.usable]
        self.readings.doubts[:0] = [_unmet(text) for text in self.unused]

    @property
    def beyond_numbers(self) -> set[str]:
        """The letters that stand for vectors or matrices, whose products do not commute."""
        return {stem_of(label) for (label, _), rank in self.readings.kinds.ranks.items() if rank}

    def search(self, rules: CaseRules, starts: Sequence[dict[Key, fmpq]] = (), effort: float = 1) -> CaseSearch:
        return CaseSearch(rules, self.readings.claim, np.random.default_rng(0), effort).run(starts)

    def decide(self, start: Mapping[str, Expr] | None = None) -> CaseAnswer:
        """`start` has values of plain names that are worth trying first."""
        if (trial := self._term_by_term()).answer.status == "tested":
            return trial
        with ctx.workprec(BITS):
            trial = self._decide(
                {(x, 0): fmpq(value.p, value.q) for x, value in (start or {}).items() if value.is_Rational}
            )
        stated = dict.fromkeys(fact.spelling for fact in self.facts)
        region = (*(text for text in stated if text and text not in self.unused), *self.readings.echoed())
        trial = replace(
            trial, answer=replace(trial.answer, claim=self.claim.spelling, region=region, unmet=(*self.unused,))
        )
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

    def _decide(self, start: dict[Key, fmpq]) -> CaseAnswer:
        effort = 1 / 3 if is_identity(self.readings.claim, self.readings.stated) else 1
        wide = self.search(self.readings.wide(), [start] * 3, effort)
        if not wide.met and not wide.is_broken and wide.is_unmet and self.readings.assumes_signs:
            self._read(signed=True)  # the conditions themselves may ask for a negative value
            if (signed := self.search(self.readings.wide(), [start] * 3, effort)).met or signed.is_broken:
                wide = signed
            else:
                self._read()
        if not wide.is_broken and (wide.lacks_plural or not wide.is_enough):
            wide = self._on_fewer_conditions(wide, effort)
        if wide.counterexample is not None and not self.refute:
            return CaseAnswer(Answer("unknown", reason="a small case breaks it"), True)
        if wide.counterexample is not None:
            return CaseAnswer(self._refutation(wide), True)
        if wide.suspect is not None and wide.suspect.is_broken:
            reason = f"it seems false{self._at(wide.suspect)}, but an approximate value cannot confirm that"
            return CaseAnswer(Answer("unknown", reason=reason), True)
        if wide.suspect is not None:
            return CaseAnswer(Answer("unknown", reason=f"its sides are equal{self._at(wide.suspect)}"), True)
        if not wide.is_enough:
            how = "too few small cases" if wide.met else "no small case"
            return CaseAnswer(Answer("unknown", reason=f"{how} could be tried: {wide.obstacle}"))
        if wide.hollow:
            return CaseAnswer(Answer("unknown", reason=f"no small case breaks it, but {wide.hollow}"))
        notes = [f"it took the likelier reading of what is {one}" for one in self.readings.text.ambiguities]
        return CaseAnswer(Answer("tested", cases=len(wide.cases), notes=tuple(dict.fromkeys(notes))))

    def _on_fewer_conditions(self, stuck: CaseSearch, effort: float) -> CaseSearch:
        """A case that breaks the claim there is the start of a new search under all the conditions."""
        readings = self.readings

        def can_meet(facts: list[Node]) -> bool:
            return CaseSearch(readings.wide(facts), readings.claim, np.random.default_rng(0)).can_meet()

        if (fewer := meetable(readings.claim, readings.stated, can_meet)) is None:
            return stuck
        dropped = [fact for fact in readings.stated if fact not in fewer]
        own = {head_of(one).label for one in readings.reached}
        if not stuck.met and stuck.is_unmet and any(fact.labels - index_letters([fact]) <= own for fact in dropped):
            return stuck  # they may contradict one another
        search = self.search(readings.wide(fewer), effort=effort)
        unmet = [fact.spelling for fact in dropped]
        if search.counterexample is not None and self.refute:
            again = self.search(readings.wide(), [search.shrunk().case.atoms] * 12, effort)
            if again.counterexample:
                return again
            readings.doubts[:0] = map(_unmet, unmet)
        elif search.is_broken or search.hollow or not search.is_enough:
            return stuck
        self.unused += unmet
        return search

    def _refutation(self, wide: CaseSearch) -> Answer:
        """A counterexample that the author cannot dismiss, or why there is none."""
        readings = self.readings
        usual, doubt = (wide, readings.doubts[0]) if readings.doubts else self._in_every_reading(wide)
        result = usual.shrunk()
        notes = [f"'{text}' is met to 30 digits" for text in result.close if text]
        notes += [f"a search found no value that breaks '{rule.fact.spelling}'" for rule in wide.rules.searched]
        notes += [_unmet(text) for text in self.unused]
        point, values = point_of(result, self.readings.subjects), sides_of(result, self.readings.claim)
        answer = Answer("fails", point=point, values=values, notes=tuple(notes), cases=wide.met + 1)
        if not doubt:
            return answer if point else replace(answer, reason="it is false as it stands")
        reason = f"it is false{self._at(result)}, but {doubt}"
        if any(map(self._restricts_its_names, self.unused)):  # it may break one, so it is no counterexample at all
            return Answer("unknown", reason=reason)
        return replace(answer, status="unknown", reason=reason)

    def _restricts_its_names(self, condition: str) -> bool:
        """A law hardly does, and neither does a relation that has on one side only what the claim does not use."""
        own = {head_of(one).label for one in self.readings.reached} | self.claim.labels
        own -= index_letters([self.claim, *self.facts])
        for fact in (unquantified(fact) for fact in self.facts if fact.spelling == condition):
            is_of_others = any(side.names and not side.labels & own for side in fact.args) and fact.kind != "in"
            if fact.kind != "sim" and not is_of_others and fact.labels & own:
                return True
        return False

    def _in_every_reading(self, wide: CaseSearch) -> tuple[CaseSearch, str]:
        """The search in the usual reading, if each has a counterexample. Otherwise the wide one, and what to state."""
        assert wide.counterexample is not None
        if (narrow := self.readings.narrow()) is None:
            return wide, "too many of its names have no range; state their ranges in a given"
        found, starts = [], rescaled(wide.counterexample.case)
        for guesses in narrow:
            for rules in self.readings.under(guesses):
                if (search := self.search(rules, starts, effort=2)).met or search.counterexample:
                    break
            if search.counterexample is None:
                likeliest = sorted([x for x in guesses if not x.is_minor] or guesses, key=lambda one: one.is_range)
                advice = list(dict.fromkeys(one.advice for one in likeliest))
                return wide, f"that may not be meant; {'; '.join(advice[:3]) or 'say for which indices each holds'}"
            found.append(search)
        return found[0] if found else wide, ""

    def _at(self, result: Result) -> str:
        point = point_of(result, self.readings.subjects)
        return f" at {listed(point)}" if point else ""


def _unmet(text: str) -> str:
    return f"no case could be made to meet '{text.partition(' (at ')[0]}'"


def _facts_in(given: Sequence[Condition]) -> list[Node]:
    facts = (fact for condition in given for fact in facts_of(condition))
    return list(dict.fromkeys(one for one in facts if one.label != "constant" or not any(one.find("unread"))))


def question_of(relation: Claim, given: Sequence[Condition], *, refute: bool = True) -> Question:
    claim = facts_of(relation if len(relation.meaning) == 1 else replace(relation, meaning=()))[0]
    return Question(claim, _facts_in(given), refute=refute)


def some_case_meets(conditions: Sequence[Condition]) -> bool:
    """True if a small case was found that meets them all. False does not show that there is none."""
    try:
        question = Question(node("=", ONE, ONE), _facts_in(conditions))
    except ValueError:
        return False
    with ctx.workprec(BITS):
        return not question.unused and question.search(question.readings.wide()).met > 0
