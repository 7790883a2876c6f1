"""Proposition 13.8 and Lemma 13.10: fractional covers, and what they turn into."""

from dataclasses import dataclass
from typing import Any

from sympy import Expr, Function, Implies, Rational, S, floor, log, symbols

from theory.bound import Bound
from theory.kernel import Fact, Rules, Setting
from theory.kernel.declared import Distribution
from theory.kernel.terms import Name, indicator
from theory.learning import LearningProblem
from theory.realizable import cite
from theory.results import Printed, Statement
from theory.symbols import K, delta, eps

p = symbols("p", positive=True)

DRAWS = Bound("M", log(delta) / log(1 - p), "draws from a fractional cover", requires=(p < 1,))
CHANCE = Bound(
    "p_member",
    1 / (2 * K),
    "chance that a random member of a cover of at most K is close to h",
    whole=False,
    sense="at least",
)
NET_SIZE = Bound("size", floor(1 / p), "members of a proper cover of radius 2 eps, at most", requires=(p <= 1,))


def _proposition_13_8(let: Setting, by: Rules) -> list[Fact]:
    (g, c), distance, h = let.variables("g c"), let.fixed("distance"), let.fixed("h")
    fractional, close = let.distribution("F", g), distance(g, h) <= eps
    likely = let.assume("a fractional cover", *DRAWS.requires, fractional.chance(close) >= p)
    draws = let.draw("S", fractional, DRAWS.formula)
    covers, size = let.distribution("N", c), Function("size", positive=True)(c)
    hits = let.fixed("hits", means="of the size(c) members of a cover c, hits(c) are within eps of h")(c)
    small = let.assume("that covers are small", size <= K, hits >= 0)
    half = let.assume("a non-uniform cover", covers.chance(hits >= 1) >= Rational(1, 2))
    let.claim(some := draws.chance(close) > 0, chance=delta)
    let.claim(member := covers.mean(hits / size) >= CHANCE.formula)

    return [
        by.arithmetic(some, likely, by.hitting(draws, close, rate=p, chance=delta)),
        by.arithmetic(member, half, by.averaging(covers, hits / size >= indicator(hits >= 1) / K, small)),
    ]


PROPOSITION_13_8 = Statement(
    id="realizable:13.8",
    title="Non-uniform and fractional covers are equivalent",
    citation=cite("Proposition 13.8", "Proposition 68, page 54"),
    says=(
        "A fractional (eps, p)-cover is one random hypothesis that is within eps of any fixed h in H with probability "
        "at least p. M independent draws from it form a non-uniform (eps, delta)-cover. A uniformly random member of a "
        "non-uniform (eps, 1/2)-cover of at most K hypotheses is a fractional (eps, 1/(2K))-cover."
    ),
    printed=(
        Printed("M", log(1 / delta) / log(1 / (1 - p)), big_o=False),
        Printed("p_member", 1 / (2 * K), big_o=False),
    ),
    bounds=(DRAWS, CHANCE),
    derivation=_proposition_13_8,
    as_printed="stands",
)


@dataclass(frozen=True)
class GreedyNet:
    """A list of members of H, each more than twice the radius from the earlier ones, as long as any member is."""

    problem: LearningProblem
    radius: Expr
    f: Name
    i: Name
    n: Name
    centre: Name
    greedy: Fact

    @classmethod
    def of(cls, let: Setting, problem: LearningProblem, radius: Expr) -> "GreedyNet":
        (f,), (i, n), centre = let.variables("f"), let.variables("i r", whole=True), let.fixed("centre")

        def is_new(member: Any) -> Any:
            return i.below(n).every(problem.distance(centre(i), member) > 2 * radius)

        greedy = let.assume(
            "that the centres are chosen greedily, as they always can be",
            problem.H.has(centre(n)),
            Implies(problem.H.has(f) & is_new(f), is_new(centre(n))),
        )
        return cls(problem, radius, f, i, n, centre, greedy)

    def covers(self, size: Expr) -> Any:
        centre = self.centre(self.i)
        near = self.problem.H.has(centre) & (self.problem.distance(centre, self.f) <= 2 * self.radius)
        return Implies(self.problem.H.has(self.f), self.i.below(size).some(near))

    def disjoint(self, by: Rules, hypothesis: Any) -> Fact:
        """While f is not covered by n centres, the hypothesis is within the radius of at most one of n + 1."""
        problem, i, n, centre = self.problem, self.i, self.n, self.centre
        near, apart = problem.distance(hypothesis, centre(i)) <= self.radius, problem.apart
        last = near.xreplace({i: n})
        triangle = apart(centre(i), centre(n)) <= apart(hypothesis, centre(i)) + apart(hypothesis, centre(n))
        triangle = by.averaging(problem.D, triangle)
        is_new = i.below(n).every(problem.distance(centre(i), centre(n)) > 2 * self.radius)
        alone = by.averaging(i.below(n), indicator(near) <= 0, triangle, given=is_new & last)
        so_far = Implies(~self.covers(n), i.below(n + 1).sum(indicator(near)) <= 1)
        return by.induction(n, so_far, alone.at(r=n + 1), self.greedy.at(r=n + 1), self.members(by))

    def members(self, by: Rules) -> Fact:
        return by.arithmetic(self.i.every(self.problem.H.has(self.centre(self.i))), self.greedy)

    def is_small(self, by: Rules, law: Distribution, count: Expr, most: Expr, least: Expr, *cited: Fact) -> Fact:
        """Few centres cover H, if their balls hold `most` of a draw's hypotheses in all, and `least` each on average.

        `count` is how many of a draw's hypotheses lie in ball i. The facts cited bound its sum and its mean.
        """
        i, n, size = self.i, self.n, floor(most / least)
        balls = i.below(n + 1)
        in_all = by.averaging(law, balls.sum(count) <= most, *cited, given=~self.covers(n))
        each = by.averaging(balls, law.mean(count) >= least, *cited)
        few = by.arithmetic(self.covers(n) | ((n + 1) * least <= most), in_all, each, by.swapping(law, balls, count))
        return by.arithmetic(self.covers(size), few.at(r=size))


def _lemma_13_10(let: Setting, by: Rules) -> Fact:
    problem = LearningProblem.zero_one(let)
    g, net = problem.g, GreedyNet.of(let, problem, eps)
    fractional, centre = let.distribution("F", g), net.centre(net.i)
    likely = Implies(problem.H.has(net.f), fractional.chance(problem.distance(g, net.f) <= eps) >= p)
    likely = let.assume("a fractional cover", likely).at(f=centre)
    let.claim(net.covers(floor(NET_SIZE.formula)))
    count = indicator(problem.distance(g, centre) <= eps)
    return net.is_small(by, fractional, count, S.One, p, net.disjoint(by, g), likely, net.members(by))


LEMMA_13_10 = Statement(
    id="realizable:13.10",
    title="A fractional cover implies a small cover",
    citation=cite("Lemma 13.10", "Lemma 69, page 54"),
    says="If H has a fractional (eps, p)-cover, then at most 1/p members of H cover it at radius 2 eps.",
    assumes=("distance is the chance of disagreement",),
    printed=(Printed("size", 1 / p, big_o=False, when="rounded down; the proof's ceil(1/p) + 1 is only slack"),),
    bounds=(NET_SIZE,),
    derivation=_lemma_13_10,
    as_printed="stands",
    slips=("The proof ends with the size ceil(1/p) + 1, where its argument gives the stated 1/p.",),
)
