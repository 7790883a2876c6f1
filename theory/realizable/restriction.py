"""What Theorems 8.5 and 9.5 share: the best hypothesis is usable on part of the marginal, and wrong on the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from sympy import And, Expr, Implies, Max, log, symbols

from theory.bound import Bound
from theory.cited import AGNOSTIC_VC_FLOOR
from theory.kernel import Fact, Rules, Setting
from theory.kernel.terms import indicator
from theory.learning import LearningProblem, Selection
from theory.realizable.selection import ERM
from theory.results import Printed, Statement, Step
from theory.symbols import K, delta, eps, n

p, m_U = symbols("p m_U", positive=True)
# Whether a target is usable at z, whether a hypothesis errs at z against a label, and the fact that relates the two.
Model = tuple[Callable[[Any], Any], Callable[[Any, Any], Any], Fact]


@dataclass(frozen=True)
class LargestOverHalvings(Bound):
    """The formula's greatest value over p = 1, 1/2, 1/4, ... above eps. A black box allows no search of all p."""

    def value(self, **values: Any) -> float:
        largest, mass = self._at_one_p.value(p=1.0, **values), 0.5
        while mass > values["eps"]:
            largest, mass = max(largest, self._at_one_p.value(p=mass, **values)), mass / 2
        return largest

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(name for name in self._at_one_p.parameters if name != p.name)

    @cached_property
    def _at_one_p(self) -> Bound:
        return Bound(self.name, self.formula, requires=self.requires)


_learner = n(eps / (2 * p), delta / 3)
UNLABELED = LargestOverHalvings(
    "m_U",
    Max(4 * _learner / p, 8 * log(3 / delta) / eps),
    "unlabeled examples, at the worst of p = 1, 1/2, 1/4, ... above eps",
    requires=(eps <= p, p <= 1),
)
LABELED = Bound("m_L", ERM.at(eps=eps / 2, delta=delta / 3, B=1), "labeled examples for a cover of K")
MOST_LABELED = Bound(
    "m_L", 8 * (m_U * log(3) + log(3 / delta)) / eps**2, "labeled examples, for two labels and all subsets"
)


def derivation(let: Setting, by: Rules, *, model: Callable[[Setting, LearningProblem], Model]) -> list[Fact]:
    plain = LearningProblem.zero_one(let)
    z, law, h, count = plain.z, plain.D, plain.h, symbols("m_U", positive=True, integer=True)
    usable, errs, meaning = model(let, plain)
    problem = replace(plain, mistake=errs)

    def misses(output: Any, target: Any) -> Any:
        return usable(target) & errs(output, target(z))

    def promise(output: Expr, target: Expr, accuracy: Expr) -> Any:
        return law.chance(misses(output, target)) <= accuracy * law.chance(usable(target))

    mass = law.chance(usable(h))
    halving = let.assume(
        "that p is the halving next above the usable mass, if that exceeds eps",
        *UNLABELED.requires,
        Implies(mass > eps, (mass <= p) & (p <= 2 * mass)),
    )
    let.assume("enough draws for that halving", count >= UNLABELED.formula)
    learner = let.learner("Learn", law, problem.H, needs=n, promise=promise, usable=usable)
    cover = let.cover("C", learner, sample := let.draw("S_U", law, count), labels=2)
    choice = Selection.of(let, problem, cover, MOST_LABELED.at(m_U=count))
    let.claim(goal := problem.risk(choice.output) <= problem.risk(h) + eps, chance=delta)

    near, rate = cover.run(h), Max(mass, eps)
    any_will_do = by.averaging(law, 1 - indicator(usable(h)) <= problem.error(h), meaning)
    seen = by.chernoff(sample, usable(h), rate=rate, seen=rate / 2, chance=delta / 3)
    enough = by.arithmetic(Implies(mass > eps, count * sample.chance(usable(h)) >= _learner), seen, halving)
    covered = by.promise(cover, h, eps / (2 * p), chance=delta / 3)
    triangle = by.averaging(law, problem.error(near) <= problem.error(h) + indicator(misses(near, h)), meaning)
    good = Implies(mass > eps, cover.has(near) & (problem.risk(near) <= problem.risk(h) + eps / 2))
    good = by.arithmetic(good, halving, enough, covered, triangle)
    return [by.arithmetic(goal, any_will_do, good, choice.rivals(by, near, eps / 2, delta / 3))]


_BOUNDS = (UNLABELED, MOST_LABELED)
_PRINTED = (
    Printed("m_U", _learner / p, when="at the worst p = 1 - mu in [eps, 1], and for n at least of order log(1/delta)"),
    Printed("m_L", (m_U + log(1 / delta)) / eps**2),
)
_STEPS = (
    Step(
        "all labelings of all subsets are at most 3^m_U, which gives the printed labeled rate",
        given=(log(K) <= m_U * log(3), m_U >= 1),
        claim=And(
            LABELED.formula <= MOST_LABELED.formula, MOST_LABELED.formula <= 18 * (m_U + log(1 / delta)) / eps**2
        ),
    ),
)
_SLIPS = (
    "The proof's last unlabeled size has n(eps/(1 - mu), delta/3), where the theorem rightly has n(eps/(2(1 - "
    "mu)), delta/3).",
)
FOOTNOTE = "n(eps, delta) is at least of order log(1/delta), for the printed m_U only (COLT footnotes 21 and 22)"

# The two theorems differ only in what "usable" means.
theorem = partial(
    Statement,
    printed=_PRINTED,
    remarks=(AGNOSTIC_VC_FLOOR,),
    bounds=_BOUNDS,
    steps=_STEPS,
    slips=_SLIPS,
)
