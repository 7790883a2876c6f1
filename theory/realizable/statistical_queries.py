"""Theorem 11.2: a realizable statistical-query learner gives a c-agnostic one."""

from sympy import Abs, Eq, Ge, Implies, Lt, ceiling, symbols

from theory.bound import Bound
from theory.kernel import Fact, Rules, Setting
from theory.kernel.terms import put
from theory.learning import LearningProblem
from theory.realizable import cite
from theory.realizable.discretization import c
from theory.results import Erratum, Printed, Statement
from theory.symbols import B, eps

tau = symbols("tau", positive=True)  # the oracle's tolerance
q = symbols("q", nonnegative=True)  # queries that the learner makes

ACCURACY = Bound(
    "accuracy", eps / c, "asked of the learner, which then makes q queries", (Ge(c, 1),), whole=False, sense="at least"
)
ANSWERS = Bound("answers", ceiling(1 / tau), "tried for each query: midpoints of equal cells of [-1, 1]", (Lt(tau, 1),))
QUERIES = Bound(
    "queries", ANSWERS.formula**q, "runs of the learner, and queries to the oracle", ANSWERS.requires, sense="exactly"
)
EXCESS = Bound("excess", eps + B * tau, "risk above c OPT", ANSWERS.requires, whole=False)


def _theorem_11_2(let: Setting, by: Rules) -> Fact:
    problem, (a, x), (t, r, j) = LearningProblem.bounded(let), let.variables("a x"), let.variables("t u j", whole=True)
    z, law, h, loss, (one, two, three) = problem.z, problem.D, problem.h, problem.loss, problem.labels
    asked, cells = symbols("Q", nonnegative=True, integer=True), ANSWERS.formula
    triangle = loss(one, three) <= c * (loss(one, two) + loss(two, three))
    triangle = let.assume("a c-approximate pseudometric", *ACCURACY.requires, *ANSWERS.requires, triangle)
    ask = let.fixed("ask", means="ask(t, a) is query t of the learner's Q, on the sequence of answers a")
    learn, read = (
        let.fixed("learn", means="its output on those answers"),
        let.fixed("read", means="the oracle's answer"),
    )
    bounded = let.assume("queries in [-1, 1]", Abs(ask(t, a)(z, h(z))) <= 1)
    online = let.assume(
        "that a query depends on earlier answers", Implies(t <= r, Eq(ask(t, a.replaced(r, x)), ask(t, a)))
    )
    truth = law.mean(ask(t, a)(z, h(z)))
    valid = Abs(a(t) - truth) <= tau
    promise = Implies(t.below(asked).every(valid), problem.distance(learn(a), h) <= ACCURACY.formula)
    promise = let.assume("the learner's promise, for the target h", promise)
    answers = let.assume("a tolerance", Abs(read(problem.g) - (2 * problem.risk(problem.g) / B - 1)) <= tau)

    grid, point = let.set("Grid", size=cells), (2 * j + 1) / cells - 1
    midpoints, on_grid = let.assume("that the grid holds the midpoints", Implies(j < cells, grid.has(point))), grid.has
    best = let.fixed("best", means="the algorithm returns learn(best)")
    least = Implies(t.below(asked).every(on_grid(a(t))), read(learn(best)) <= read(learn(a)))
    least = let.assume("that no sequence on the grid has a lower reading", least)
    let.claim(goal := problem.risk(learn(best)) <= c * problem.risk(h) + EXCESS.formula)

    # Each value is near the grid, so valid answers can be chosen from it one at a time.
    (v,) = let.variables("v")
    near = Implies((v >= -1) & (v <= 2 * (r + 1) / cells - 1), j.below(r + 1).some(Abs(point - v) <= tau))
    fine = by.arithmetic(1 / cells <= tau)
    near = by.induction(r, near, fine).at(u=cells - 1, v=truth.xreplace({t: r}))
    ends = [by.averaging(law, side * ask(r, a)(z, h(z)) <= 1, bounded.at(t=r)) for side in (1, -1)]
    good = t.below(r).every(valid & on_grid(a(t)))
    following = put(good.xreplace({r: r + 1}), a, a.replaced(r, x))
    fits = on_grid(x) & (Abs(x - truth.xreplace({t: r})) <= tau)
    longer = by.arithmetic(Implies(good & fits, following), online)
    more = a.some(good.xreplace({r: r + 1}))
    longer = by.arithmetic(Implies(good & fits, more), longer).at(x=point)
    exists = by.induction(r, a.some(good), by.arithmetic(Implies(good, more), longer, near, midpoints, *ends)).at(
        u=asked
    )

    learned = learn(a)
    to_labels = problem.error(learned) <= c * (problem.apart(learned, h) + problem.error(h))
    to_labels = by.averaging(law, to_labels, problem.at(triangle, learned, h, problem.y))
    readings = answers.at(g=learned), answers.at(g=learn(best))
    rival = (problem.distance(learned, h) <= ACCURACY.formula) & (read(learn(best)) <= read(learned))
    found = by.arithmetic(Implies(good.xreplace({r: asked}), rival), promise, least)
    enough = by.arithmetic(Implies(rival, goal), to_labels, *readings)
    return by.arithmetic(goal, exists, by.arithmetic(Implies(found.claim.args[0], goal), found, enough))


THEOREM_11_2 = Statement(
    id="realizable:11.2",
    title="Statistical queries",
    citation=cite("Theorem 11.2", "Theorem 58, page 49"),
    says=(
        "Let the loss be a c-approximate pseudometric, at most B. Replay a realizable learner, set to accuracy "
        "eps/c, on every sequence of q answers from a grid; query the risk of each output and return the least. "
        "Whatever the oracle answers within its tolerance tau, the risk is at most c OPT + eps + B tau."
    ),
    assumes=(
        "the learner is deterministic, and reaches eps/c with q queries of tolerance tau",
        "it returns a hypothesis on every sequence of answers, consistent or not",
    ),
    printed=(
        Printed("queries", (1 / tau) ** q, big_o=False, when="when 1/tau is a whole number", unrounded=True),
        Printed("excess", eps + tau, big_o=False, when="for a loss of at most 1", given=("B = 1",)),
    ),
    bounds=(ACCURACY, ANSWERS, QUERIES, EXCESS),
    derivation=_theorem_11_2,
    as_printed="needs-assumption",
    erratum=Erratum(
        printed=(
            'For a c-approximate pseudometric, a class with realizable query complexity n(eps, tau) "is '
            "c-agnostically SQ-learnable up to eps + tau error in (1/tau)^n(eps, tau) statistical queries of "
            'tolerance at worst tau".'
        ),
        correct=(
            "The loss must be at most 1, as the proof assumes when it queries the loss; a loss of at most B gives eps "
            "+ B tau. The learner must be run at eps/c. The proof's grid has 1/tau + 1 points; midpoints need only "
            "1/tau, rounded up."
        ),
        witness=(
            "Take two constants and a loss of 4 for a mistake, so c = 1, and one query of tolerance tau = 0.1 learns "
            "them. Let the label be 1 with chance 0.55 or 0.45. The oracle may answer both as if the chance were 1/2, "
            "so any learner has excess 0.4 on one of them at least half the time. At eps = 0.1 the theorem allows "
            "0.2."
        ),
    ),
)
