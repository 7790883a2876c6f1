"""What the papers' derivations share: a learning problem, and selecting from finitely many candidates.

None of this is trusted. It only calls the kernel, as anyone's derivation does.
"""

from dataclasses import dataclass, replace
from typing import Any

from sympy import Expr, Implies, Ne

from theory.kernel import Fact, Rules, Setting
from theory.kernel.declared import Distribution, Mechanism, Sample, Set
from theory.kernel.terms import Name, indicator
from theory.symbols import B


def _mistake(predicted: Expr, true: Expr) -> Expr:
    return indicator(Ne(predicted, true))


@dataclass(frozen=True)
class LearningProblem:
    """Examples z with labels y(z) come from D. A bound against any one fixed h in H is a bound against OPT."""

    z: Name
    g: Name  # a variable for hypotheses
    D: Distribution
    y: Name
    H: Set
    h: Name
    loss: Any = _mistake
    largest: Any = 1
    labels: tuple[Name, ...] = ()  # the variables p, q and r, under a general loss
    loss_range: Fact | None = None
    mistake: Any = None  # whether a hypothesis errs at z against a label, if not by differing from it

    @classmethod
    def zero_one(cls, let: Setting, *, size: Any = None) -> "LearningProblem":
        z, g = let.variables("z g")
        law, labels = let.distribution("D", z), let.fixed("y", means="y(z) is the label of the example z")
        hypotheses = let.set("H", size=size)
        h = let.fixed("h", within=hypotheses, means="a hypothesis, which predicts h(z)")
        return cls(z, g, law, labels, hypotheses, h)

    @classmethod
    def bounded(cls, let: Setting, *, size: Any = None, largest: Any = B) -> "LearningProblem":
        plain, loss = cls.zero_one(let, size=size), let.fixed("loss")
        p, q, _ = labels = let.variables("p q r")
        loss_range = let.assume("a bounded loss", loss(p, q) >= 0, loss(p, q) <= largest)
        return replace(plain, loss=loss, largest=largest, labels=labels, loss_range=loss_range)

    def apart(self, one: Any, other: Any) -> Expr:
        """The loss of one hypothesis at z, if the other labels it."""
        if self.mistake:
            return indicator(self.mistake(one, other(self.z)))
        return self.loss(one(self.z), other(self.z))

    def error(self, hypothesis: Any) -> Expr:
        return self.apart(hypothesis, self.y)

    def distance(self, one: Any, other: Any) -> Expr:
        return self.D.mean(self.apart(one, other))

    def risk(self, hypothesis: Any) -> Expr:
        return self.distance(hypothesis, self.y)

    def at(self, fact: Fact, *hypotheses: Any) -> Fact:
        """A fact about the labels p, q and r, for those that these hypotheses give z."""
        return fact.at(**{label.name: each(self.z) for label, each in zip(self.labels, hypotheses, strict=False)})

    def ranges(self, *hypotheses: Any) -> list[Fact]:
        """That their errors are bounded, which under 0-1 loss needs no fact."""
        return [self.at(self.loss_range, each, self.y) for each in hypotheses] if self.loss_range else []


@dataclass(frozen=True)
class Selection:
    """One of the candidates, chosen on a fresh sample: by least empirical risk, or by the exponential mechanism."""

    problem: LearningProblem
    candidates: Set
    sample: Sample
    output: Name
    rule: Fact | Mechanism

    @classmethod
    def of(cls, let: Setting, problem: LearningProblem, candidates: Set, size: Expr, alpha: Any = None) -> "Selection":
        """Given `alpha`, it uses the mechanism and claims privacy, which `privacy` derives."""
        g, loss = problem.g, problem.error(problem.g)
        if alpha is None:
            sample = let.draw("S_L", problem.D, size)
            return cls(problem, candidates, sample, *let.least("output", g, candidates, sample.mean(loss)))
        sample = let.draw("S_pri", problem.D, size)
        mechanism = let.mechanism("output", g, candidates, sample, loss=loss, largest=problem.largest, alpha=alpha)
        let.claim(mechanism.private)
        return cls(problem, candidates, sample, mechanism.output, mechanism)

    def privacy(self, by: Rules) -> list[Fact]:
        if isinstance(self.rule, Mechanism):
            return [by.privacy(self.rule, *self.problem.ranges(self.problem.g))]
        return []

    def rivals(self, by: Rules, rival: Expr, gap: Expr, chance: Expr) -> Fact:
        """Except with this chance, the output is within `gap` of a candidate that the sample had no part in."""
        if isinstance(self.rule, Mechanism):
            leads = by.utility(self.rule, by=gap / 2, chance=chance / 2)
            tracked = self.tracks(by, rival, gap / 2, chance / 2)
        else:
            leads, tracked = self.rule, self.tracks(by, rival, gap, chance)
        within = self.problem.risk(self.output) <= self.problem.risk(rival) + gap
        return by.arithmetic(Implies(self.candidates.has(rival), within), tracked, leads.at(g=rival))

    def tracks(self, by: Rules, rival: Expr, gap: Expr, chance: Expr) -> Fact:
        """Except with this chance, the sample understates by at most `gap` how far the output trails the rival."""
        problem, g = self.problem, self.problem.g
        each = by.hoeffding(
            self.sample,
            problem.error(g) - problem.error(rival),
            *problem.ranges(g, rival),
            between=(-problem.largest, problem.largest),
            by=gap,
            chance=chance / self.candidates.size,
        )
        return by.union(each, g, self.candidates).at(g=self.output)
