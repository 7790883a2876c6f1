"""What is to be shown, and a way of reducing it to other goals."""

import functools
from dataclasses import dataclass
from functools import cached_property

from flint import arb

from theory.decide.steps.context import Context
from theory.decide.steps.facts import SignFact
from theory.decide.steps.samples import Sampler
from theory.formulas.algebra.balls import BallValues
from theory.formulas.algebra.terms import Atom, Term

_SAMPLES = 40


@dataclass(frozen=True)
class Goal:
    """That a term is at least zero, or above it, at each point of a context where it is defined."""

    context: Context
    term: Term
    strict: bool = False

    @staticmethod
    def of(context: Context, term: Term, strict: bool = False) -> "Goal":
        term = context.tidy(term)
        return Goal(context.about(term.variables) if term.variables else context, term, strict)

    @property
    def variables(self) -> list[Atom]:
        return sorted(self.term.variables)

    def saying(self, term: Term) -> "Goal":
        return Goal.of(self.context, term, self.strict)

    def given(self, *facts: SignFact) -> "Goal":
        return Goal.of(self.context.given(*facts), self.term, self.strict)

    @cached_property
    def samples(self) -> list[BallValues]:
        self.context.points = _samples(self.context, self.term.variables)
        return self.context.points

    def values(self, term: Term) -> list[arb]:
        return [point.of(term) for point in self.samples]

    def is_plausible(self) -> bool:
        """False only if it fails at a sample."""
        if self.term.number is not None and self.term.number >= self.strict:
            return True
        values = (point.of(self.term) for point in self.samples)
        return not any(value <= 0 if self.strict else value < 0 for value in values)


@functools.lru_cache(maxsize=512)
def _samples(context: Context, variables: frozenset[Atom]) -> list[BallValues]:
    return [values for _, values in Sampler(context, variables).points(_SAMPLES)]


@dataclass(frozen=True)
class Plan:
    """The goal follows from `goals`. `says` tells a reader how, with a {} for each term that it is `about`."""

    goals: tuple[Goal, ...]
    says: str = ""
    about: tuple[Term, ...] = ()


def establishing(context: Context, facts: list[SignFact]) -> list[Goal] | None:
    """Goals from which the facts follow, for those that are not yet known. None if one is hopeless."""
    goals = []
    for fact in facts:
        if not context.shows(fact):
            if fact.sign not in (">", ">=") or not fact.term.variables:
                return None
            goals.append(Goal.of(context, fact.term, fact.sign == ">"))
    return goals
