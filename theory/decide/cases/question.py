"""A relation on small cases, from its conditions to its answer."""

from collections.abc import Mapping, Sequence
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
from theory.decide.cases.search import FEWEST_CASES, CaseSearch, rescaled
from theory.decide.cases.showing import point_of, sides_of
from theory.decide.cases.terms import head_of, is_identity
from theory.decide.cases.unstated.readings import Readings
from theory.decide.cases.values.numbers import BITS
from theory.formulas.conditions import Claim, Condition, facts_of
from theory.formulas.structure import BINDERS, ONE, Node, node, stem_of

MOST_PARTS = 3000
MOST_FACTS = 100


@dataclass(frozen=True)
class CaseAnswer:
    answer: Answer
    is_doubtful: bool = False  # some case that meets the stated conditions seems to break the claim


class Question:
    """Raises `ValueError` if small cases cannot be made for it."""

    def __init__(self, claim: Node, given: Sequence[Condition], *, refute: bool = True) -> None:
        self.refute = refute
        facts = list(dict.fromkeys(fact for condition in given for fact in facts_of(condition)))
        if len(facts) > MOST_FACTS or sum(len(one.parts) for one in (claim, *facts)) > MOST_PARTS:
            raise ValueError(f"small cases take at most {MOST_FACTS} conditions, and {MOST_PARTS} symbols in all")
        for part in claim.find("unread"):
            raise ValueError(part.spelling or f"small cases cannot be made for {part.label}")
        self.claim, self.stated = claim, [fact.spelling for fact in facts]
        usable = [fact for fact in facts if not any(fact.find("unread"))]
        self.facts, self.usable = facts, usable
        try:
            self._read()
        except ValueError:
            _readings(claim, [])
            self.usable = [fact for fact in usable if _is_usable(claim, fact)]
            self._read()

    def _read(self, *, signed: bool = False) -> None:
        self.readings = _readings(self.claim, self.usable, signed=signed)
        self.unused = [fact.spelling for fact in self.facts if fact not in self.usable]
        self.readings.doubts[:0] = [
            f"no case could be made to meet '{text.partition(' (at ')[0]}'" for text in self.unused
        ]

    @property
    def beyond_numbers(self) -> set[str]:
        """The letters that stand for vectors or matrices, whose products do not commute."""
        return {stem_of(label) for (label, _), rank in self.readings.kinds.ranks.items() if rank}

    def search(self, rules: CaseRules, starts: Sequence[dict[Key, fmpq]] = (), effort: float = 1) -> CaseSearch:
        return CaseSearch(rules, self.readings.claim, np.random.default_rng(0), effort).run(starts)

    def decide(self, start: Mapping[str, Expr] | None = None) -> CaseAnswer:
        """`start` has values of plain names that are worth trying first."""
        with ctx.workprec(BITS):
            trial = self._decide(
                {(x, 0): fmpq(value.p, value.q) for x, value in (start or {}).items() if value.is_Rational}
            )
        region = [text for text in dict.fromkeys(self.stated) if text and text not in self.unused]
        answer = replace(trial.answer, claim=self.claim.spelling, region=(*region, *self.readings.echoed()))
        return replace(trial, answer=answer)

    def _decide(self, start: dict[Key, fmpq]) -> CaseAnswer:
        effort = 1 / 3 if is_identity(self.readings.claim, self.readings.stated) else 1
        wide = self.search(self.readings.wide(), [start] * 3, effort)
        if not wide.met and not wide.suspect and not wide.counterexample and self.readings.assumes_signs:
            self._read(signed=True)  # the conditions themselves ask for a negative value
            wide = self.search(self.readings.wide(), [start] * 3, effort)
        if wide.counterexample is not None and not self.refute:
            return CaseAnswer(Answer("unknown", reason="a small case breaks it"), True)
        if wide.counterexample is not None:
            return CaseAnswer(self._refutation(wide), True)
        if wide.suspect is not None and wide.suspect.is_broken:
            reason = f"it seems false{self._at(wide.suspect)}, but an approximate value cannot confirm that"
            return CaseAnswer(Answer("unknown", reason=reason), True)
        if wide.suspect is not None:
            return CaseAnswer(Answer("unknown", reason=f"its sides are equal{self._at(wide.suspect)}"), True)
        is_thin = wide.met < 3 * FEWEST_CASES and (wide.met or not wide.is_unmet)
        if is_thin and (nearer := self._on_fewer_conditions(is_stuck=not wide.is_enough)):
            return nearer
        if not wide.is_enough:
            cause = wide.discards.most_common(1)[0][0] if wide.discards else "they are too costly"
            how = "too few small cases" if wide.met else "no small case"
            return CaseAnswer(Answer("unknown", reason=f"{how} could be tried: {cause}"))
        if wide.hollow:
            return CaseAnswer(Answer("unknown", reason=f"no small case breaks it, but {wide.hollow}"))
        notes = [f"it took the likelier reading of what is {one}" for one in self.readings.text.ambiguities]
        return CaseAnswer(Answer("tested", cases=len(wide.cases), notes=tuple(notes)))

    def _on_fewer_conditions(self, *, is_stuck: bool) -> CaseAnswer | None:
        """Conditions that bring in further names cost cases. What is true without them is true with them."""
        own = {stem_of(head_of(one).label) for one in self.readings.reached} | {*map(stem_of, self.claim.labels)}
        own |= {part.label for part in self.claim.find(*BINDERS)}

        def is_near(fact: Node) -> bool:
            bare = fact.mapped(
                lambda part: part.args[0] if part.kind == "call" else part.having() if part.kind == "name" else part
            )
            return fact.kind in ("is", "in") or {*map(stem_of, bare.labels)} <= own

        near = [*filter(is_near, self.usable)]
        declarations = [fact for fact in near if fact.kind in ("is", "in") or len(fact.names) == 1]
        tiers = (near, declarations) if is_stuck else (near,)
        for fewer in dict.fromkeys(tuple(one) for one in tiers if len(one) < len(self.usable)):
            readings = _readings(self.claim, list(fewer), signed=len(fewer) < len(near))  # one may have set a sign
            search = CaseSearch(readings.wide(), readings.claim, np.random.default_rng(0)).run()
            if search.counterexample or search.suspect:
                break
            if search.is_enough and not search.hollow:
                self.readings, self.unused = readings, [fact.spelling for fact in self.facts if fact not in fewer]
                return CaseAnswer(Answer("tested", cases=len(search.cases)))
        return None

    def _refutation(self, wide: CaseSearch) -> Answer:
        """A counterexample that the author cannot dismiss, or why there is none."""
        readings = self.readings
        for ambiguity in readings.text.ambiguities:
            return Answer("unknown", reason=ambiguity)
        usual, doubt = (wide, readings.doubts[0]) if readings.doubts else self._in_every_reading(wide)
        result = usual.shrunk()
        notes = tuple(f"'{text}' is met to 30 digits" for text in result.close if text)
        point, values = point_of(result, self.readings.subjects), sides_of(result, self.readings.claim)
        answer = Answer("fails", point=point, values=values, notes=notes, cases=wide.met + 1)
        if not doubt:
            return answer if point else replace(answer, reason="it is false as it stands")
        reason = f"it is false{self._at(result)}, but {doubt}"
        if self.unused or readings.rules.doubts:  # it may break a condition, so it is no counterexample at all
            return Answer("unknown", reason=reason)
        return replace(answer, status="unknown", reason=reason)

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


def _readings(claim: Node, facts: list[Node], *, signed: bool = False) -> Readings:
    text = resolved([claim, *facts])
    return Readings(text, kinds_of(text), signed=signed)


def _is_usable(claim: Node, fact: Node) -> bool:
    try:
        _readings(claim, [fact])
    except ValueError:
        return False
    return True


def question_of(relation: Claim, given: Sequence[Condition], *, refute: bool = True) -> Question:
    return Question(
        facts_of(relation if len(relation.meaning) == 1 else replace(relation, meaning=()))[0], given, refute=refute
    )


def some_case_meets(conditions: Sequence[Condition]) -> bool:
    """True if a small case was found that meets them all. False does not show that there is none."""
    try:
        question = Question(node("=", ONE, ONE), conditions)
    except ValueError:
        return False
    with ctx.workprec(BITS):
        return not question.unused and question.search(question.readings.wide()).met > 0
