"""Theorem 6.6: a learner for discretizations gives c OPT + eps under a c-approximate pseudometric."""

from functools import partial
from typing import Any

from sympy import Eq, Expr, Ge, Implies, sqrt, symbols

from theory.bound import Bound
from theory.kernel import Fact, Rules, Setting
from theory.kernel.declared import Cover
from theory.kernel.terms import indicator
from theory.learning import LearningProblem, Selection
from theory.realizable import cite
from theory.realizable.non_uniform_cover import cover_of
from theory.realizable.selection import ERM
from theory.results import Erratum, Printed, Statement, Step
from theory.symbols import B, Pi, delta, eps, n

c = symbols("c", positive=True)  # the constant of the loss's triangle inequality
c1 = symbols("c1", positive=True)  # the learner reaches error c1 e on an e-discretization
e = symbols("e", positive=True)

RADIUS = Bound(
    "radius", eps / (2 * c**2 * (1 + c1)), "of the discretization", requires=(Ge(c, 1),), whole=False, sense="at least"
)
PRINTED_RADIUS = eps / (4 * c**2 * c1)
UNLABELED = Bound("m_U", n(c1 * RADIUS.formula, delta / 2), "unlabeled examples", requires=RADIUS.requires)
COVER_SIZE = Bound("K", Pi(UNLABELED.formula), "hypotheses in the cover, at most", requires=RADIUS.requires)
LABELED = Bound("m_L", ERM.at(eps=eps / 2, delta=delta / 2), "labeled examples")

# The remark after the proof. B + eps, where B would do for eps <= B, keeps it true for every eps.
SQUARE_RADIUS = Bound(
    "radius",
    eps**2 / (25 * (B + eps) * (1 + sqrt(c1)) ** 2),
    "of the discretization, for square loss",
    whole=False,
    sense="at least",
)

ONE_DEFECT = "Theorems 6.6, 6.21 and 7.2 share this one defect."
NO_DISCRETIZATION = (
    "Take all constant functions with natural-number labels, under 0-1 loss. The most frequent label learns them "
    "agnostically. But below radius 1 a pointwise cover must hold the whole class, which has infinitely many labels at "
    "every point, so no discretization exists. Nor does one under footnote 17 (page 26), which lets the cover be close "
    "in expectation only, since two constants differ everywhere."
)


def discretized_cover(let: Setting, problem: LearningProblem, radius: Bound, size: Bound) -> tuple[Cover, Expr, Fact]:
    """The cover of a discretization H', the member h' to which h is rounded, and the fact that it is close."""
    finite = let.set("H'")
    rounded = let.fixed("h'", within=finite)
    close = let.assume("that H' discretizes H", problem.apart(rounded, problem.h) <= radius.formula)
    return cover_of(let, problem, size, finite), rounded, close


def c_agnostic(let: Setting, by: Rules, *, labeled: Bound, alpha: Any = None) -> list[Fact]:
    """The forward direction. Given `alpha`, it selects privately, as Algorithm 4 does."""
    problem = LearningProblem.bounded(let)
    (p, q, r), loss, h = problem.labels, problem.loss, problem.h
    triangle = let.assume("a c-approximate pseudometric", *RADIUS.requires, loss(p, r) <= c * (loss(p, q) + loss(q, r)))
    cover, rounded, close = discretized_cover(let, problem, RADIUS, UNLABELED)
    choice = Selection.of(let, problem, cover, labeled.at(K=cover.size), alpha)
    let.claim(goal := problem.risk(choice.output) <= c * problem.risk(h) + eps, chance=delta)
    let.claim(cover.size <= COVER_SIZE.formula)

    learned = cover.run(rounded)
    covered = by.promise(cover, rounded, c1 * RADIUS.formula, chance=delta / 2)
    to_best = problem.apart(learned, h) <= c * (problem.apart(learned, rounded) + RADIUS.formula)
    to_labels = problem.error(learned) <= c * (problem.apart(learned, h) + problem.error(h))
    chain = [
        by.averaging(problem.D, to_best, problem.at(triangle, learned, rounded, h), close),
        by.averaging(problem.D, to_labels, problem.at(triangle, learned, h, problem.y)),
    ]
    selected = choice.rivals(by, learned, eps / 2, delta / 2)
    return [*choice.privacy(by), by.arithmetic(goal, covered, *chain, selected), by.growth(cover)]


def _square_loss(let: Setting, by: Rules) -> Fact:
    """Minkowski's inequality, twice, as (a + b)^2 <= (1 + r) a^2 + (1 + 1/r) b^2."""
    problem, (a, b, w) = LearningProblem.bounded(let), let.variables("a b w")
    (p, q, _), value, h, z = problem.labels, let.fixed("value"), problem.h, problem.z
    squares = let.assume("square loss", Eq(problem.loss(p, q), (value(p) - value(q)) ** 2))
    unlabeled = Bound("m_U", n(c1 * SQUARE_RADIUS.formula, delta / 2))
    cover, rounded, close = discretized_cover(let, problem, SQUARE_RADIUS, unlabeled)
    choice = Selection.of(let, problem, cover, LABELED.at(K=cover.size))
    let.claim(goal := problem.risk(choice.output) <= problem.risk(h) + eps, chance=delta)

    split = by.arithmetic(Implies(w > 0, w * (a + b) ** 2 <= w * (1 + w) * a**2 + (1 + w) * b**2))

    def through(one: Any, middle: Any, other: Any, ratio: Expr) -> Fact:
        legs = split.at(a=value(one(z)) - value(middle(z)), b=value(middle(z)) - value(other(z)), w=ratio)
        ends = ((one, other), (one, middle), (middle, other))
        far, first, second = (problem.apart(*pair) for pair in ends)
        pointwise = ratio * far <= ratio * (1 + ratio) * first + (1 + ratio) * second
        return by.averaging(problem.D, pointwise, legs, *(problem.at(squares, *pair) for pair in ends), given=ratio > 0)

    learned, radius = cover.run(rounded), SQUARE_RADIUS.formula
    covered = by.promise(cover, rounded, c1 * radius, chance=delta / 2)
    near = cover.has(learned) & (problem.distance(learned, h) <= eps**2 / (25 * (B + eps)))
    near = by.arithmetic(
        near, covered, by.averaging(problem.D, close.claim, close), through(learned, rounded, h, w).at(w=1 / sqrt(c1))
    )
    bounded = by.averaging(problem.D, problem.error(h) <= B, *problem.ranges(h))
    good = problem.risk(learned) <= problem.risk(h) + eps / 2
    good = by.arithmetic(good, near, bounded, through(learned, h, problem.y, w).at(w=5 * (B + eps) / eps))
    return by.arithmetic(goal, near, good, choice.rivals(by, learned, eps / 2, delta / 2))


def _converse(let: Setting, by: Rules) -> Fact:
    z, g, p, q = let.variables("z g p q")
    law, loss, members = let.distribution("D", z), let.fixed("loss"), let.set("H")
    target, h = let.fixed("h'", means="a member of an e-discretization"), let.fixed("h", within=members)
    useful = let.assume("that it is always useful", loss(target(z), h(z)) <= e)
    symmetric = let.assume("a symmetric loss", Eq(loss(p, q), loss(q, p)))
    risk, outputs = law.mean(loss(g(z), target(z))), let.distribution("Output", g)
    agnostic = outputs.chance(risk > c * law.mean(loss(h(z), target(z))) + e) <= delta
    agnostic = let.assume("that Output is the law of a c-agnostic learner's output on the labels of h'", agnostic)
    let.claim(goal := outputs.chance(risk > (c + 1) * e) <= delta)

    small = by.averaging(law, loss(h(z), target(z)) <= e, useful, symmetric)
    fewer = by.averaging(outputs, indicator(risk > (c + 1) * e) <= indicator(risk > c * small.claim.lhs + e), small)
    return by.arithmetic(goal, agnostic, fewer)


THEOREM_6_6 = Statement(
    id="realizable:6.6",
    title="Discretization, for approximate pseudometrics",
    citation=cite("Theorem 6.6, with Definitions 6.3 to 6.5", "Theorem 24, page 27"),
    says=(
        "Let the loss be a c-approximate pseudometric, at most B, and for each e let some e-discretization of H "
        "be learnable to error c1 e. Algorithm 1 on the one at `radius`, with m_U unlabeled and m_L labeled examples, "
        "has risk at most c OPT + eps with probability at least 1 - delta. Under square loss a finer "
        "discretization gives OPT + eps. Conversely, if discretizations exist and the loss is symmetric, a "
        "c-agnostic learner learns them with c1 = c + 1."
    ),
    assumes=(
        "loss(p, r) <= c (loss(p, q) + loss(q, r)) for all labels",
        "n(a, delta) examples give error a on the discretization, at a = c1 radius; Pi is its growth function",
    ),
    printed=(Printed("radius", PRINTED_RADIUS, when="in the proof, for c1 >= 1"),),
    bounds=(RADIUS, UNLABELED, COVER_SIZE, LABELED),
    derivation=(partial(c_agnostic, labeled=LABELED), _square_loss, _converse),
    steps=(
        Step(
            "the printed radius is fine enough when c1 >= 1", given=(c1 >= 1,), claim=RADIUS.formula >= PRINTED_RADIUS
        ),
    ),
    argued=(
        "K is the size of the cover actually built; condition 1 of Definition 6.3 bounds it in advance, at the price "
        "of a further share of delta",
    ),
    as_printed="needs-assumption",
    erratum=Erratum(
        printed=(
            'For a bounded c-approximate pseudometric l, "the following are equivalent for all (D, X, H, l)": the '
            'class "is discretely-learnable", and it "is c-agnostically learnable".'
        ),
        correct=(
            "The first implies the second. The converse holds if discretizations exist, which its proof takes as "
            'given ("Given a discretization", page 28), and if the loss is symmetric, as the name pseudometric '
            f"suggests. {ONE_DEFECT} The proof's radius eps/(4 c^2 c1) needs c1 >= 1. The remark on square loss "
            "stands, with a finer discretization."
        ),
        witness=NO_DISCRETIZATION,
    ),
)
