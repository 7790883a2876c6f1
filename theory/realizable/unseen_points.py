"""What the lower bounds share: m draws from k equally likely points leave many of them unseen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sympy import Eq, Expr, symbols

from theory.kernel import Fact, Rules, Setting
from theory.kernel.declared import Distribution, Sequence
from theory.kernel.terms import Indices, Name, at_most, indicator
from theory.results import Cited

k = symbols("k", positive=True)
m = symbols("m", nonnegative=True)  # a budget may be zero
u = symbols("u", nonnegative=True)  # stands for UNSEEN in proof steps

UNSEEN = (1 - 1 / k) ** m

BERNOULLI = Cited("Bernoulli's inequality, (1 - 1/k)^m >= 1 - m/k", "classical")
NEGATIVE_ASSOCIATION = Cited("the counts of balls in bins are negatively associated", "Dubhashi and Ranjan 1998")

WHOLE_M = symbols("m", nonnegative=True, integer=True)

FOR_EVERY_SIZE = "the closed form is computed to be the optimum on small sizes; for all sizes it rests on "


def few_are_listed(by: Rules, law: Distribution, places: Indices, entry: Expr, light: Fact, most: Expr) -> Fact:
    """A list holds little of the mass, if `light` says that each point `a` has at most `most`."""
    there = Eq(law.point, entry)
    each = by.averaging(places, law.chance(there) <= most, light.at(a=entry))
    return by.arithmetic(law.chance(places.some(there)) <= places.limit * most, each, by.any_of(law, places, there))


@dataclass(frozen=True)
class RandomLabels:
    """Any learner that is shown m points of a random labeling f, under a marginal that gives each at most 1/k."""

    points: Distribution
    samples: Sequence
    labelings: Sequence
    draws: Indices
    guess: Name
    answer: Name  # the variable a
    light: Fact
    blind: Fact

    @classmethod
    def of(cls, let: Setting, labels: Distribution) -> "RandomLabels":
        (x, i), (s, f, a) = let.variables("x i", whole=True), let.variables("s f a")
        points, draws = let.distribution("Points", x), i.below(WHOLE_M)
        light = let.assume("no heavier points than under the uniform law on k", points.chance(Eq(x, a)) <= 1 / k)
        samples, labelings = let.sequence("Samples", s, points), let.sequence("Labelings", f, labels)
        guess = let.fixed("learn", means="learn(s, f) is any learner's output on s labelled by f, for any fixed coins")
        same = Eq(guess(s, f.replaced(x, labels.point)), guess(s, f))
        blind = let.assume("that it sees only m points' labels", draws.some(Eq(x, s(i))) | same)
        return cls(points, samples, labelings, draws, guess, a, light, blind)

    def loss(self, loss: Callable[[Any, Any], Expr], label: Any = None) -> Expr:
        x, f = self.points.point, self.labelings.point
        return loss(self.guess(self.samples.point, f)(x), f(x) if label is None else label)

    def expected(self, loss: Callable[[Any, Any], Expr]) -> Expr:
        return self.samples.mean(self.points.mean(self.labelings.mean(self.loss(loss))))

    def floor(self, by: Rules, loss: Callable[[Any, Any], Expr], least: Expr, guessing: Fact) -> Fact:
        """`guessing` says that any answer `a` loses `least` against a fresh label, as it does at an unseen point."""
        x, s, labels = self.points.point, self.samples.point, self.labelings.each
        assert labels is not None
        seen, own = self.draws.some(Eq(x, s(self.draws.point))), self.loss(loss)
        redrawn = self.labelings.redrawn(own, x)
        fresh = by.averaging(labels, Eq(redrawn, self.loss(loss, labels.point)), self.blind, given=~seen)
        guessing = guessing.at(a=self.guess(s, self.labelings.point)(x))
        unseen = by.averaging(self.labelings, labels.mean(redrawn) >= least, fresh, guessing, given=~seen)
        facts = unseen, by.redrawing(self.labelings, own, x), by.averaging(self.labelings, at_most(0, own))
        on_points = by.averaging(self.points, self.labelings.mean(own) >= least * (1 - indicator(seen)), *facts)
        few = few_are_listed(by, self.points, self.draws, s(self.draws.point), self.light, 1 / k)
        return by.averaging(self.samples, on_points.claim.lhs >= least * (1 - WHOLE_M / k), on_points, few)
