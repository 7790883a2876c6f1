"""Measures best constants, slack, scaling and baselines, for docs/benchmarks.md.

python benchmarks/slack.py constants [SEED]     brackets, and their time beside one default check
python benchmarks/slack.py black-box [private]  a reduction at half, once and four times its sizes
python benchmarks/slack.py table [ID ...]       the slack of the built-in reductions; about ten seconds for each row
python benchmarks/slack.py scaling              the fitted exponents and rates
python benchmarks/slack.py baselines            what a baseline catches
"""

import math
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from impl import Thresholds
from pacverify import papers
from pacverify.baselines import check_baseline
from pacverify.runner import reductions
from properties import Agnostic, InExpectation, Probably, Realizable, Regret, SemiPrivate, at_most, examine, slack
from properties.measure.constant import best_constant
from properties.measure.laws import laws
from properties.measure.pool import NothingToMeasure
from properties.parallel.shards import Shards


def reduction(times=1.0, wasted=()):
    """Algorithm 1 as a user would write it. It throws away half of each kind of example in `wasted`."""

    def draw(oracle, kind, size):
        size = math.ceil(times * size)
        if kind in wasted:
            size -= getattr(oracle, kind)(size // 2).size
        return getattr(oracle, kind)(size)

    def my_reduction(task, oracle, rng):
        public = draw(oracle, "unlabeled", task.learner.sample_size(task.eps / 2, task.delta / 2))
        cover = [task.learner(public.with_labels(y)) for y in task.hypotheses.labelings(public.points)]
        s = draw(oracle, "labeled", 8 * math.log(2 * len(cover) / task.delta) / task.eps**2)
        return min(cover, key=lambda h: s.counts @ (h(s.points) != s.labels))

    return my_reduction


def private_reduction(times):
    """Algorithm 4 as a user would write it."""

    def my_private_reduction(task, oracle, rng):
        eps, delta, alpha = task.eps, task.delta, task.alpha
        public = oracle.unlabeled(math.ceil(times * task.learner.sample_size(eps / 2, delta / 2)))
        cover = [task.learner(public.with_labels(y)) for y in task.hypotheses.labelings(public.points)]
        s = oracle.labeled(math.ceil(times * math.log(4 * len(cover) / delta) * max(32 / eps**2, 8 / (alpha * eps))))
        errors = np.array([s.counts @ (h(s.points) != s.labels) for h in cover])
        return cover[np.argmax(rng.gumbel(size=len(cover)) - alpha * (errors - errors.min()) / 2)]

    return my_private_reduction


def variance(c):
    def squared_error(estimate, coin, rng):
        return (estimate(rng.binomial(coin["n"], coin["p"]), coin["n"]) - coin["p"]) ** 2

    coins = st.fixed_dictionaries({"n": st.integers(1, 30), "p": st.floats(0.01, 0.99)})
    return lambda heads, n: heads / n, InExpectation(squared_error, coins, at_most=lambda coin: c / coin["n"])


def hoeffding(c):
    def is_near(estimate, coin, rng):
        error = abs(estimate(rng.binomial(coin["n"], coin["p"]), coin["n"]) - coin["p"])
        return at_most(error, math.sqrt(c * math.log(2 / 0.05) / coin["n"]))

    coins = st.fixed_dictionaries({"n": st.integers(20, 3000), "p": st.floats(0.01, 0.99)})
    return lambda heads, n: heads / n, Probably(is_near, coins, delta=0.05)


def hedge(c):
    def play(task, oracle, rng):
        totals, rate = np.zeros(task.experts), math.sqrt(8 * math.log(task.experts) / task.rounds)
        for _ in range(task.rounds):
            weights = np.exp(-rate * (totals - totals.min()))
            totals += oracle.play(weights / weights.sum())

    return play, Regret(f"{c} sqrt(T ln(N))")


def thresholds(c):
    def learn(task, oracle, rng):
        sample = oracle.labeled(math.ceil(c * math.log(1 / task.delta) / task.eps))
        return task.hypotheses.consistent(sample.points, sample.labels)

    return learn, Realizable(classes=[Thresholds()])


def algorithm_1(c):
    return reduction(c), Agnostic()


def constants(seed="0"):
    """The check that is timed is at twice the constant that passed, where no instance is in doubt."""
    header("Case", "Refuted", "Passed", "CPU s", "In default checks")
    for case in (variance, hoeffding, hedge, thresholds, algorithm_1):
        start = time.process_time()
        found = best_constant(case, (0.01, 10), seed=int(seed))
        middle = time.process_time()
        examine(*case(2 * found.high), seed=int(seed))
        checks = (middle - start) / (time.process_time() - middle)
        row(case.__name__, found.low, found.high, f"{middle - start:.1f}", f"{checks:.1f}")


def row(*cells):
    print("| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |", flush=True)


def header(*cells):
    row(*cells)
    print("|---" * len(cells) + "|")


def figures(found):
    margins = found.joint, found.labeled, found.unlabeled
    return [margin.figure if margin else "" for margin in margins]


def black_box(model="agnostic"):
    subject, guarantee = (private_reduction, SemiPrivate()) if model == "private" else (reduction, Agnostic())
    header("Sizes", "Seed", "Joint", "Labeled", "Unlabeled", "CPU s")
    for times, seed in [(1, 0), (1, 1), (0.5, 2), (4, 3)]:
        start = time.process_time()
        found = slack(subject(times), guarantee, seed=seed)
        row(f"{times:g}x", seed, *figures(found), f"{time.process_time() - start:.0f}")


def table(*ids):
    header("Claim", "Subject", "Guarantee", "Joint", "Labeled", "Unlabeled", "Hardest family")
    known = papers.read(None, tests=True)
    for claim, entry in [(one, held) for one in ids or known.statements for held in reductions(known, one)]:
        try:
            found = slack(entry.subject, entry.guarantee, seed=0)
        except NothingToMeasure as error:
            row(claim, entry.what, "", f"not measured: {error}", "", "", "")
        else:
            row(claim, f"`{found.subject}`", found.guarantee, *figures(found), found.joint.instance.family)
            print(f"{entry.what}\n{found}", file=sys.stderr, flush=True)


def scaling():
    header("Law", "x", "Range of x", "Measured exponent", "The bound's", "Rate")
    with Shards() as shards:
        for name, sweep in laws().items():
            fit = sweep.fit(0, "default", shards)
            span = f"{fit.points[0].x:.3g} to {fit.points[-1].x:.3g}"
            measured = "{:.2f} [{:.2f}, {:.2f}]".format(fit.exponent, *fit.interval)
            row(f"`{name}`", fit.variable, span, measured, f"{fit.bound_exponent:.2f}", fit.best or "")


def baselines():
    changes = {
        "none": reduction(),
        "draws twice as many": reduction(2),
        "wastes half its labeled examples": reduction(wasted=["labeled"]),
        "wastes half its unlabeled examples": reduction(wasted=["unlabeled"]),
    }
    header("Change", "Outcome", "CPU s")
    with tempfile.TemporaryDirectory() as folder:
        path, start = Path(folder, "baseline.json"), time.process_time()
        check_baseline(reduction(), Agnostic(), path, update=True)
        row("(recording)", f"a file of {path.stat().st_size / 1000:.0f} kB", f"{time.process_time() - start:.0f}")
        for change, subject in changes.items():
            start = time.process_time()
            try:
                outcome = check_baseline(subject, Agnostic(), path, seed=1).status
            except AssertionError as error:
                outcome = str(error).partition(":")[0]
            row(change, outcome, f"{time.process_time() - start:.0f}")


if __name__ == "__main__":
    parts = {"constants": constants, "black-box": black_box, "table": table, "scaling": scaling, "baselines": baselines}
    name, *rest = sys.argv[1:] or ["black-box"]
    if name not in parts:
        sys.exit(__doc__)
    parts[name](*rest)
