"""The points that meet some conditions. Each question about them is answered in the child process."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from sympy import Expr

from theory.answers import Answer, EmptyRegion
from theory.decide.deadline import OutOfTime, run_within
from theory.decide.steps.decide import DEEPEST, decide
from theory.formulas.conditions import Claim, Compound, Range, Relation, relations_of
from theory.formulas.inert import substitute


@dataclass(frozen=True)
class Region:
    seconds: float  # the limit for each question
    ranges: Mapping[Expr, Range] = field(default_factory=dict)  # in a comparison, of every variable, and positive
    relations: tuple[Relation, ...] = ()
    whole: frozenset[Expr] = frozenset()
    compounds: tuple[Compound, ...] = ()  # a comparison has none
    constants: frozenset[Expr] = frozenset()  # a hidden constant may depend on these
    counts: frozenset[Expr] = frozenset()  # these only seem whole, so a counterexample had better keep them so

    def __hash__(self) -> int:
        return hash((*self.ranges.values(), *self.relations))

    def conditions(self) -> list[Relation]:
        return [*relations_of(self.ranges.values()), *self.relations]

    def where(self, *relations: Relation) -> "Region":
        return replace(self, relations=(*self.relations, *relations))

    def over(self, *spans: Range) -> "Region":
        return replace(self, ranges={**self.ranges, **{span.variable: span for span in spans}})

    def holding(self, names: frozenset[str]) -> "Region":
        """With these variables held constant."""
        return replace(self, constants=self.constants | {x for x in self.ranges if x.name in names})

    def describe(self) -> tuple[str, ...]:
        def described(span: Range) -> str:
            kinds = {"integer": self.whole, "constant": self.constants}
            return " ".join([str(span), *(kind for kind, members in kinds.items() if span.variable in members)])

        return (*map(described, self.ranges.values()), *map(str, self.relations))

    def run(self, prover: Callable[..., Answer], *arguments: object, advice: str = "") -> Answer:
        try:
            return run_within(self.seconds, prover, *arguments)
        except OutOfTime as error:
            return Answer("unknown", reason=f"{error}{advice}")
        except ArithmeticError as error:
            return Answer("unknown", reason=str(error) or "a number is too large to work with")

    def decide(self, claim: Claim, deepest: int = DEEPEST) -> Answer:
        """Is it exactly true at each point? Only the conditions and what sympy was told of the symbols count."""
        whole = {x: type(x)(x.name, **x.assumptions0 | {"integer": True}) for x in self.whole}
        try:
            goal, *given = (substitute(one.in_sympy, whole) for one in (claim, *self.conditions(), *self.compounds))
        except TypeError:  # sympy refuses to compare what is not real
            return Answer("unknown", reason="a side is not defined under these conditions")
        return self.run(decide, goal, given, deepest, advice="; allow more seconds, or split the step in two")

    def unless_empty(self, claim: Claim) -> Answer | None:
        with suppress(EmptyRegion):
            return self.decide(claim)
        return None

    def shows(self, claim: Claim) -> bool:
        """On an empty region, anything is true."""
        return (answer := self.unless_empty(claim)) is None or answer.status == "holds"
