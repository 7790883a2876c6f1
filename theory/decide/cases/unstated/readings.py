"""What is assumed where the conditions are silent.

The wide reading assumes as little as the names allow, and a claim is `tested` on it. A narrow reading assumes whatever
an author may have taken for granted, and a claim `fails` only if it has a counterexample in each of those.
"""

from collections.abc import Iterator

from theory import ranges
from theory.decide.cases.conditions.rules import CaseRules
from theory.decide.cases.conditions.sorting import rules_of
from theory.decide.cases.meaning.kinds import Kinds
from theory.decide.cases.meaning.text import Text
from theory.decide.cases.terms import (
    Guess,
    family_of,
    head_of,
    is_declaration,
    is_identity,
    references,
    references_in,
)
from theory.decide.cases.unstated.guesses import (
    guess_functions,
    guess_kinds,
    guess_later_terms,
    guess_members,
    guess_namesakes,
    lone_names,
    mixed_uses,
    unknown_blocks,
    unknown_operators,
)
from theory.decide.cases.unstated.indices import place_indices
from theory.decide.cases.unstated.randomness import mark_events, randomness_of
from theory.decide.cases.unstated.silence import Silence
from theory.decide.cases.unstated.spans import give_ranges
from theory.formulas.structure import Node, name


class Readings:
    def __init__(self, text: Text, kinds: Kinds, *, signed: bool = False) -> None:
        """If `signed`, no number is assumed to be positive."""
        mark_events(text)
        self.text, self.kinds, self.claim, self.stated = text, kinds, text.claim, text.facts
        self.rules = rules_of(self.claim, self.stated, kinds)
        self.doubts = [*text.doubts, *self.rules.doubts]
        self._doubt_bound(text.parts("extreme", "derivative"))
        chance = randomness_of(text, self.rules)
        described = (fact for fact in self.stated if fact.spelling or fact.label != "event")
        mentioned = {head_of(one).label for one in references_in(described)} | {*chance.signs}
        guesses = [*text.guesses, *chance.guesses]
        silence = Silence(text, self.rules, signed, chance.labels, chance.assumed, guesses, mentioned)
        guessers = (guess_kinds, guess_functions, guess_namesakes, guess_later_terms, guess_members)
        for fill in (place_indices, give_ranges, *guessers):
            fill(silence)
        self.assumed, self.guesses, self.assumes_signs = silence.assumed, silence.guesses, silence.assumes_signs
        self.subjects, self.reached = silence.subjects, silence.reached
        self.doubts += chance.doubts
        for doubts_about in (lone_names, unknown_operators, unknown_blocks, mixed_uses):
            self.doubts += doubts_about(silence)

    @property
    def own(self) -> set[str]:
        """The names of the claim, and of their definitions."""
        return {head_of(one).label for one in self.reached} | self.claim.labels

    def wide(self, only: list[Node] | None = None) -> CaseRules:
        """Under `only` some of the stated conditions, nothing more is assumed than under all."""
        return rules_of(self.claim, [*(self.stated if only is None else only), *self.assumed], self.kinds)

    def narrow(self) -> list[list[Guess]] | None:
        """The guesses of each reading. None if the readings are too many to try."""
        is_smooth = is_identity(self.claim, self.stated)  # so that one range is as good as another
        keys = ["ranges" if is_smooth and one[0].key and one[0].is_range else one[0].key for one in self.guesses]
        points = [(key or place, one) for place, (key, one) in enumerate(zip(keys, self.guesses, strict=True))]
        return ranges.every_reading(points) if points or self.rules.has_local else []

    def under(self, guesses: list[Guess]) -> Iterator[CaseRules]:
        """The rules of a reading. If no case meets them, its ranges are dropped: first those with no alternative."""
        lone = [one[0] for one in self.guesses if one[0].is_range and len(one) == 1]
        fewer = [guess for guess in guesses if guess not in lone]
        firm = [guess for guess in guesses if not guess.is_range]
        for kept in dict.fromkeys(map(tuple, (guesses, fewer, firm))):
            facts = [*self.stated, *self.assumed, *(fact for guess in kept for fact in guess.facts)]
            yield rules_of(self.claim, facts, self.kinds, universal=len(kept) == len(guesses))
        if len(firm) == len(guesses) and self.rules.has_local:
            yield rules_of(self.claim, facts, self.kinds)

    def echoed(self) -> list[str]:
        found = [*(fact.spelling for fact in self.assumed), *self.text.assumed, *self.kinds.assumed]
        return [f"{line} (assumed)" for line in dict.fromkeys(found) if line]

    def _is_declared(self, label: str) -> bool:
        """Is it said to be any vector, and nothing more?"""
        said = [fact for fact in self.stated if label in fact.labels]
        return bool(said) and all(map(is_declaration, said))

    def _doubt_bound(self, binders: list[Node]) -> None:
        for binder in binders:
            defined = (x for x in references(binder.args[0]) if x.is_letter and family_of(x) in self.rules.definitions)
            if any(one.label != binder.label and name(binder.label) in self.rules.reach(one) for one in defined):
                raise ValueError(f"a definition depends on {binder.label}, which is bound here; write it out")
            if binder.kind == "extreme" and not binder.args[1:] and not self._is_declared(binder.label):
                self.doubts.append(f"it does not say what {binder.label} ranges over")
