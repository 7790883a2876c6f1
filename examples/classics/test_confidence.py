"""A learner that succeeds half of the time can be made to succeed with probability 1 - delta."""

import math

from sympy import Ne, Rational, log, symbols

from impl import least_empirical_risk
from properties import Claim, Holds, Realizable, Refutes, swapped
from theory import Bound, Statement, indicator

eps, delta, k = symbols("eps delta k", positive=True)

RUNS = Bound("k", log(2 / delta) / log(2), "runs of the learner, each at accuracy eps/2 and confidence 1/2")
HELD_OUT = Bound("m", 8 * log(4 * k / delta) / eps**2, "further examples, to choose among the runs")


def derivation(let, by):
    z, h = let.variables("z h")
    D, y, one_run = let.distribution("D", z), let.fixed("y"), let.distribution("Run", h)

    def loss(hypothesis):
        return indicator(Ne(hypothesis(z), y(z)))

    good = D.mean(loss(h)) <= eps / 2
    half = let.assume("that a run succeeds half of the time", one_run.chance(good) >= Rational(1, 2))
    runs = let.draw("Runs", one_run, RUNS.formula)
    S = let.draw("S", D, HELD_OUT.at(k=runs.size))
    output, is_least = let.least("output", h, runs, S.mean(loss(h)))
    let.claim(goal := D.mean(loss(output)) <= eps, chance=delta)

    some_run_is_good = by.hitting(runs, good, rate=Rational(1, 2), chance=delta / 2)
    each = {"by": eps / 4, "chance": delta / (4 * runs.size)}
    not_too_low = by.union(by.hoeffding(S, loss(h), between=(0, 1), **each), h, runs).at(h=output)
    not_too_high = by.union(by.hoeffding(S, -loss(h), between=(-1, 0), **each), h, runs)
    else_none_is = by.averaging(runs, indicator(good) <= 0, not_too_low, is_least, not_too_high, given=~goal)
    return by.arithmetic(goal, half, some_run_is_good, else_none_is)


STATEMENT = Statement(
    id="classics:confidence",
    title="Boosting the confidence",
    citation="Shalev-Shwartz and Ben-David, Understanding Machine Learning, 2014, Exercise 10.1, for realizable labels",
    says=(
        "Run a learner k times on fresh examples, and return the output with the fewest mistakes on m more. "
        "With probability at least 1 - delta its risk is at most eps."
    ),
    assumes=("each run has risk at most eps/2 with probability at least 1/2",),
    bounds=(RUNS, HELD_OUT),
    derivation=derivation,
)


def best_of_runs(task, oracle, rng):
    each = task.learner.sample_size(task.eps / 2, 1 / 2)
    outputs = [task.learner(oracle.labeled(each)) for _ in range(RUNS(delta=task.delta))]
    held_out = oracle.labeled(HELD_OUT(eps=task.eps, delta=task.delta, k=len(outputs)))
    return least_empirical_risk(outputs, held_out)


CLAIM = Claim(
    STATEMENT,
    Holds(
        best_of_runs,
        Realizable(delta=(1e-3, 0.4)),
        "the best of the runs has risk at most eps",
        mutants={
            "two runs, whatever delta is": swapped(best_of_runs, RUNS=lambda delta: 2),
            "the last run is returned": swapped(best_of_runs, least_empirical_risk=lambda outputs, _: outputs[-1]),
        },
    ),
    # This fault needs a small delta and a far smaller eps. Over the whole ranges, some seeds miss that corner.
    Refutes(
        Realizable(eps=(1e-6, 1e-4), delta=1e-3),
        {"m does not grow with 1/eps": swapped(best_of_runs, HELD_OUT=lambda eps, delta, k: math.ceil(8 / delta))},
    ),
)
