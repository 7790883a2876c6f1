"""Proposition 2.1: a class can be learnable without uniform convergence."""

from collections.abc import Callable
from typing import Any

from sympy import Eq, Expr, Implies, Ne, symbols

from theory.bound import Bound
from theory.kernel import Fact, Rules, Setting
from theory.kernel.terms import indicator, put
from theory.realizable import cite
from theory.realizable.unseen_points import WHOLE_M, few_are_listed
from theory.results import ClaimScope, Statement
from theory.symbols import delta, eps, m

N, k = symbols("N k", positive=True)

ONE_SAMPLE = Bound(
    "n",
    eps**0,
    "examples for the learner that answers with its first label",
    requires=(k <= eps * N, k <= delta * N),
)
DEVIATION = Bound(
    "deviation",
    1 - m / N,
    "least gap between a sample's indicator's errors",
    requires=(m <= k, k <= N),
    whole=False,
    sense="at least",
)


def _proposition_2_1(let: Setting, by: Rules) -> list[Fact]:
    """No point is heavier than `atom`, which is 1/N on N points, and 0 on the paper's interval."""
    (x, s, a, listed), (i, size) = let.variables("x s a listed"), let.variables("i size", whole=True)
    atom, law = symbols("atom", nonnegative=True), let.distribution("D", x)
    light = let.assume("light points", law.chance(Eq(x, a)) <= atom)
    let.assume("small sets", k * atom <= eps, k * atom <= delta)
    samples, draws = let.sequence("Samples", s, law), i.below(WHOLE_M)

    def member(point: Expr) -> Any:
        """The indicator of the first `size` listed points."""
        return i.below(size).some(Eq(point, listed(i)))

    def fails(target: Callable[[Expr], Any]) -> Any:
        """The learner answers everywhere with its first label."""
        return law.chance(Ne(indicator(target(s(0))), indicator(target(x)))) > eps

    own = draws.some(Eq(x, s(i)))  # the sample's indicator, against the target that is 1 everywhere
    ones = let.fixed("ones")
    constant, errs = let.assume("that it is the all-ones function", Eq(ones(x), 1)), indicator(Ne(ones(s(0)), ones(x)))
    let.claim(learned := Implies(size <= k, samples.chance(fails(member)) <= delta) & (law.mean(errs) <= 0))
    (j,) = let.variables("j", whole=True)
    seen = j.below(WHOLE_M).sum(indicator(~put(own, x, s(j))))
    let.claim(apart := (seen <= 0) & (law.chance(~own) >= DEVIATION.at(m=WHOLE_M, N=1 / atom)))

    sparse = few_are_listed(by, law, i.below(size), listed(i), light, atom)
    zeros = by.averaging(
        law, indicator(Ne(indicator(member(s(0))), indicator(member(x)))) <= indicator(member(x)), given=~member(s(0))
    )
    unlucky = by.averaging(samples, indicator(fails(member)) <= indicator(member(s(0))), zeros, sparse, given=size <= k)
    exact = by.averaging(law, errs <= 0, constant)
    first = by.redrawing(samples, indicator(member(s(0))), 0)
    fits = by.averaging(j.below(WHOLE_M), indicator(~put(own, x, s(j))) <= 0)
    rest = by.averaging(law, indicator(~own) >= 1 - indicator(own)), few_are_listed(by, law, draws, s(i), light, atom)
    return [by.arithmetic(learned, unlucky, first, sparse, exact), by.arithmetic(apart, fits, *rest)]


PROPOSITION_2_1 = Statement(
    id="realizable:2.1",
    title="Learnable without uniform convergence",
    citation=cite("Proposition 2.1 (after Benedek and Itai)", "Proposition 15, page 21"),
    says=(
        "Take the uniform distribution on N points, and the class of the all-ones function and the indicators "
        "of at most k points. One example learns it whenever k/N is at most eps and delta. Yet on every sample "
        "of m <= k examples labelled by all-ones, some member's empirical and true errors differ by at least "
        "1 - m/N."
    ),
    assumes=("the marginal is uniform",),
    bounds=(ONE_SAMPLE, DEVIATION),
    derivation=_proposition_2_1,
    as_printed="stands",
    scope=ClaimScope(
        "analogue",
        "N points stand for the paper's interval [0, 1], which is the limit of large k and small k/N. On N points "
        "uniform convergence fails only up to k examples. The derivation covers the interval too.",
    ),
)
