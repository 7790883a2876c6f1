"""What is assumed and what is guessed where the conditions are silent, while that is worked out."""

from dataclasses import dataclass, field, replace

from theory.decide.cases.conditions.rules import CaseRules
from theory.decide.cases.meaning.text import Text
from theory.decide.cases.terms import (
    Family,
    Guess,
    family_of,
    references,
    references_in,
)
from theory.formulas.structure import Node


@dataclass
class Silence:
    text: Text
    rules: CaseRules  # of the stated conditions alone
    signed: bool  # no number is to be assumed positive
    random: set[str]
    assumed: list[Node]  # in every reading
    guesses: list[list[Guess]]  # the alternatives for each open point
    mentioned: set[str]  # by some condition
    placed: set[Family] = field(default_factory=set)  # the arguments that were taken for indices
    assumes_signs: bool = False

    def __post_init__(self) -> None:
        self.kinds, self.claim, self.stated = self.rules.kinds, self.text.claim, self.text.facts
        self.reached = self.rules.reach(self.claim)
        rules = [*self.rules.checks, *(limit.rule for limits in self.rules.definitions.values() for limit in limits)]
        free = {one for rule in rules for one in references(rule.fact) if one.label not in rule.variables}
        free |= {*references(self.claim), *(x for shape in self.kinds.sizes.values() for x in references_in(shape))}
        named = (one for one in references_in(self.text.formulas) if one in free or not one.is_letter)
        self.subjects = {family_of(one): one for one in reversed([*named, *references(self.kinds.dimension)])}

    def assume(self, fact: Node, spelling: str = "") -> None:
        """With a spelling, the answer shows it."""
        self.assumed.append(replace(fact, spelling=spelling))
