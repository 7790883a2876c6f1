"""Theorem 13.12: a realizable learner yields a uniform cover."""

from typing import Any

from sympy import Eq, Expr, Implies, Le, Rational, floor, log

from theory.bound import Bound
from theory.kernel import Fact, Rules, Setting
from theory.kernel.terms import Name, indicator
from theory.learning import LearningProblem
from theory.realizable import cite
from theory.realizable.fractional_cover import GreedyNet
from theory.results import Erratum, Printed, Statement
from theory.symbols import K, Pi, d, delta, eps, n

_HALF = Rational(1, 2)
_FINE, _ACCURACY = eps / 4, eps / 2
_any, _proper = Pi(n(_FINE, _HALF)), Pi(n(eps / 2, _HALF))
_CONFIDENCE = delta / (2 * K)

UNLABELED = Bound("m_U", n(_ACCURACY, _CONFIDENCE.subs(K, _any)), "unlabeled examples, for any base learner")
UNLABELED_IF_PROPER = Bound("m_proper", n(eps / 2, _CONFIDENCE.subs(K, _proper)), "the same, for a proper one")


def _promise(
    let: Setting, problem: LearningProblem, name: str, size: Expr, accuracy: Expr, chance: Expr
) -> tuple[Any, ...]:
    """The law of a sample of this size, the learner's output when the target g labels it, and the promise."""
    (sample,), g = let.variables(name.lower()), problem.g
    law = let.distribution(name, sample)
    run = let.fixed(f"learn_{sample}", means=f"what the learner returns on {sample}, a sample of {size}, for a target")
    misses = problem.distance(run(sample, g), g) > accuracy
    enough = problem.H.has(g) & Le(n(accuracy, chance), size, evaluate=False)
    promise = let.assume(
        "the learner's promise, if the size that it asks for is at most the sample's",
        Implies(enough, law.chance(misses) <= chance),
    )
    return law, run(sample, g), promise


def _outputs(let: Setting, problem: LearningProblem, accuracy: Expr) -> tuple[Any, ...]:
    """On a small sample u, the learner's outputs as a list; and the lemma that half the time one is close to g."""
    size, g, (j,) = n(accuracy, _HALF), problem.g, let.variables("j", whole=True)
    law, run, promise = _promise(let, problem, "U", size, accuracy, _HALF)
    output, listed = let.fixed("output")(law.point, j), j.below(floor(Pi(size)))
    grows = let.assume("that Pi counts its outputs", Implies(problem.H.has(g), listed.some(Eq(output, run))))
    close = indicator(problem.distance(output, g) <= accuracy)

    def half(by: Rules) -> Fact:
        (place,) = let.variables("place", whole=True)
        found = Implies(
            listed.has(place) & Eq(output.xreplace({j: place}), run),
            1 - indicator(problem.distance(run, g) > accuracy) <= listed.sum(close),
        )
        found = by.arithmetic(found, by.one_term(listed, close, place))
        averaged = by.averaging(law, found.claim.args[1], found, grows, given=problem.H.has(g))
        return by.arithmetic(Implies(problem.H.has(g), law.mean(listed.sum(close)) >= _HALF), averaged, promise)

    return law, listed, output, close, half


def _all_covered(problem: LearningProblem, run: Expr, f: Name) -> Any:
    """The cover holds the learner's output for every target g."""
    has = problem.H.has
    return f.every(Implies(has(f), problem.g.some(has(problem.g) & (problem.distance(run, f) <= eps))))


def _triangle(by: Rules, problem: LearningProblem, run: Expr, f: Name) -> Fact:
    return by.averaging(problem.D, problem.apart(run, f) <= problem.apart(run, problem.g) + problem.apart(problem.g, f))


def _any_learner(let: Setting, by: Rules) -> Fact:
    """A small sample's outputs give a net, by the argument of Lemma 13.10, and a large one learns all its centres."""
    problem = LearningProblem.zero_one(let)
    g, net = problem.g, GreedyNet.of(let, problem, _FINE)
    small, listed, output, close, half = _outputs(let, problem, _FINE)
    large, run, promise = _promise(let, problem, "S", UNLABELED.formula, _ACCURACY, chance := delta / (2 * _any))
    covered, centre, balls = _all_covered(problem, run, net.f), net.centre(net.i), net.i.below(net.n + 1)
    let.claim(goal := large.chance(~covered) <= delta)

    close, members = close.xreplace({g: centre}), net.members(by)
    once = by.averaging(listed, balls.sum(close) <= 1, net.disjoint(by, output), given=~net.covers(net.n))
    facts = once, by.swapping(listed, balls, close), half(by).at(g=centre), members
    is_net = net.is_small(by, small, listed.sum(close), listed.limit, _HALF, *facts)
    centres, missed = net.i.below(2 * listed.limit), problem.distance(run.xreplace({g: centre}), centre) > _ACCURACY
    each = by.averaging(centres, large.chance(missed) <= chance, promise.at(g=centre), members)
    enough = by.averaging(
        large, indicator(~covered) <= indicator(centres.some(missed)), is_net, _triangle(by, problem, run, net.f)
    )
    return by.arithmetic(goal, enough, by.any_of(large, centres, missed), each)


def _proper_learner(let: Setting, by: Rules) -> Fact:
    """Each member has outputs of a small sample near it. By Markov's inequality a large one misses few of those."""
    problem, (f,) = LearningProblem.zero_one(let), let.variables("f")
    g, has = problem.g, problem.H.has
    small, listed, output, close, half = _outputs(let, problem, _ACCURACY)
    proper = let.assume("that the learner is proper", has(output))
    large, run, promise = _promise(
        let, problem, "S", UNLABELED_IF_PROPER.formula, _ACCURACY, chance := delta / (2 * _proper)
    )
    covered = _all_covered(problem, run, f)
    let.claim(goal := large.chance(~covered) <= delta)

    missed = indicator(problem.distance(run, g) > _ACCURACY).xreplace({g: output})
    left_out = has(f) & ~g.some(has(g) & (problem.distance(run, f) <= eps))
    triangle = _triangle(by, problem, run, f).at(g=output)
    all_near = by.averaging(listed, close.xreplace({g: f}) <= missed, triangle, proper, given=left_out)
    all_near = by.averaging(small, all_near.claim.args[1], all_near, given=left_out)
    mass = small.mean(listed.sum(missed))
    heavy = by.arithmetic(Implies(left_out, mass >= _HALF), all_near, half(by).at(g=f))
    markov = by.averaging(large, indicator(~covered) <= 2 * mass, heavy)
    each = by.averaging(listed, large.mean(missed) <= chance, promise.at(g=output), proper)
    light = by.averaging(small, large.mean(listed.sum(missed)) <= delta / 2, each, by.swapping(large, listed, missed))
    return by.arithmetic(goal, markov, light, by.swapping(large, small, listed.sum(missed)))


THEOREM_13_12 = Statement(
    id="realizable:13.12",
    title="A realizable learner yields a uniform cover",
    citation=cite("Theorem 13.12", "Theorem 70, page 55"),
    says=(
        "With probability at least 1 - delta, LearningToCover on m_U examples returns hypotheses that come within eps "
        "of every member of H at once. If the base learner is proper, m_proper examples are enough."
    ),
    assumes=("the base learner keeps its promise on this marginal", "distance is the chance of disagreement"),
    printed=(
        Printed("m_proper", n(eps / 2, delta / _proper), when="up to a constant factor in the confidence"),
        Printed("m_U", (d * log(1 / eps) + log(1 / delta)) / eps, when="at VC dimension d, for an optimal learner"),
    ),
    bounds=(UNLABELED, UNLABELED_IF_PROPER),
    derivation=(_any_learner, _proper_learner),
    argued=("as printed, Lemma 13.10 at eps/2 gives a net of radius eps, so the proof reaches only 3 eps/2",),
    as_printed="gap",
    erratum=Erratum(
        printed=(
            "A uniform (eps, delta)-cover takes n(eps/2, delta') examples, where delta' = O(delta/Pi_H(n(eps/2, "
            '1/2))). The proof says that a fractional cover of radius eps/2 "implies the existence of a '
            '(eps/2)-cover".'
        ),
        correct=(
            "Lemma 13.10 doubles the radius, so the argument takes the growth function at n(eps/4, 1/2). The printed "
            "size holds for proper learners by another argument. For improper ones the proof's construction can fail, "
            "and the theorem is unsettled."
        ),
        witness=(
            "Take singletons on 99 of 100 equally likely points, eps = 0.02 and delta = 0.1. At accuracy eps/2, a "
            "learner needs no data for confidence 1/2, and for any higher confidence may add the spare point to its "
            "answer. It gives a uniform cover with chance 0.004 at delta' = delta/2, and 0.952 at delta/200."
        ),
    ),
)
