"""Trials per second of Algorithm 1.

python benchmarks/algorithm_1.py [CHECKOUT]

Given the folder of another checkout, it compares the two instead, in rounds that take turns.
"""

import math
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from impl import Closure, Distribution, FirstConsistent, Marginal, SampleOracle, Table, Task, Thresholds, agnostic

ACCURACIES, ROUND = [0.1, 0.01, 1e-3, 1e-4, 1e-5], 200
POINTS = np.arange(31)
DISTRIBUTION = Marginal.uniform(POINTS).with_noise(np.where(POINTS >= 12, 0.8, 0.2))


def by_counts(task, rng):
    return DISTRIBUTION.risk(agnostic(task, SampleOracle(DISTRIBUTION, rng), rng))


def per_example(task, rng):
    """The same trial with every example written out, and numpy doing each pass over them."""

    def draw(size):
        cells = rng.choice(len(DISTRIBUTION.labels), size, p=DISTRIBUTION.probabilities)
        return DISTRIBUTION.points[cells], DISTRIBUTION.labels[cells]

    public, _ = draw(task.learner.sample_size(task.eps / 2, task.delta / 2))
    cover = [task.hypotheses.consistent(public, y) for y in task.hypotheses.labelings(public)]
    x, y = draw(math.ceil(8 * math.log(2 * len(cover) / task.delta) / task.eps**2))
    return DISTRIBUTION.risk(min(cover, key=lambda h: np.count_nonzero(h(x) != y)))


def rates(trial, accuracies):
    """For each eps, the best of five rounds of 0.3 s of CPU time. They take turns, so drift favours none."""
    rng, best = np.random.default_rng(0), dict.fromkeys(accuracies, 0.0)
    for eps in accuracies * 5:
        task, start, trials = Task(eps, 0.1, Thresholds(), Closure(Thresholds())), time.process_time(), 0
        while (spent := time.process_time() - start) < 0.3:
            trial(task, rng)
            trials += 1
        best[eps] = max(best[eps], trials / spent)
    return best


def jobs():
    rng = np.random.default_rng(0)
    rows, cells = rng.integers(2, size=(6, 4)), (np.arange(8) // 2, np.arange(8) % 2, rng.dirichlet(np.ones(8)))
    table, small = Table(rows), Distribution(*cells)
    on_table = Task(0.1, 0.1, table, FirstConsistent(table))
    tasks = [Task(eps, 0.1, Thresholds(), Closure(Thresholds())) for eps in ACCURACIES]
    return {
        **{f"A trial on thresholds, eps = {task.eps:g}": lambda task=task: by_counts(task, rng) for task in tasks},
        "A trial on a table of 6 by 4": lambda: small.risk(agnostic(on_table, SampleOracle(small, rng), rng)),
        "Building that instance, with its OPT": lambda: Distribution(*cells).opt(Table(rows)),
    }


def serve():
    """Times each job that standard input names, with whichever checkout is on the path."""
    known = jobs()
    for name in sys.stdin:
        job, start = known[name.strip()], time.process_time()
        for _ in range(ROUND):
            job()
        print(time.process_time() - start, flush=True)


def compare(checkout):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    here, there = (
        subprocess.Popen([sys.executable, __file__, "--serve"], env={**os.environ, "PYTHONPATH": str(root)}, **options)
        for root in (Path(__file__).resolve().parents[1], Path(checkout).resolve())
    )

    def seconds(server, name):
        print(name, file=server.stdin, flush=True)
        return float(server.stdout.readline())

    print("| | Times as fast, the median of 21 rounds |\n|---|---|")
    with here, there:
        for name in jobs():
            print(
                f"| {name} | {statistics.median(seconds(there, name) / seconds(here, name) for _ in range(21)):.2f} |"
            )


def report():
    fast = rates(by_counts, ACCURACIES)
    print("| eps | " + " | ".join(f"{eps:g}" for eps in fast) + " |\n" + "|---" * (len(fast) + 1) + "|")
    print("| trials per second | " + " | ".join(f"{value:,.0f}" for value in fast.values()) + " |\n")
    slow = rates(per_example, [0.01])[0.01]
    print(f"Per example at eps = 0.01: {slow:.1f} trials per second, so {fast[0.01] / slow:,.0f}x (target: 500x).")
    print(f"Fastest over slowest eps: {max(fast.values()) / min(fast.values()):.2f}x (target: at most 2x).")


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            report()
        case ["--serve"]:
            serve()
        case [folder] if (Path(folder) / "impl").is_dir():
            compare(folder)
        case _:
            sys.exit(__doc__)
