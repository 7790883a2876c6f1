"""Trials per second of Algorithm 1, and the cost of `check` on a user's reduction."""

import math
import resource
import time

import numpy as np

from impl import Closure, Marginal, SampleOracle, Task, Thresholds, agnostic
from properties import Agnostic, check

POINTS = np.arange(31)
DISTRIBUTION = Marginal.uniform(POINTS).with_noise(np.where(POINTS >= 12, 0.8, 0.2))


def my_reduction(task, oracle, rng):
    public = oracle.unlabeled(task.learner.sample_size(task.eps / 2, task.delta / 2))
    cover = [task.learner(public.with_labels(y)) for y in task.hypotheses.labelings(public.points)]
    s = oracle.labeled(math.ceil(8 * math.log(2 * len(cover) / task.delta) / task.eps**2))
    return min(cover, key=lambda h: s.counts @ (h(s.points) != s.labels))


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


def rate(trial, eps):
    """The best of three rounds of half a second of CPU time."""
    task, rng = Task(eps, 0.1, Thresholds(), Closure(Thresholds())), np.random.default_rng(0)
    rates = []
    for _ in range(3):
        start, trials = time.process_time(), 0
        while (spent := time.process_time() - start) < 0.5:
            trial(task, rng)
            trials += 1
        rates.append(trials / spent)
    return max(rates)


if __name__ == "__main__":
    start = time.perf_counter()
    check(my_reduction, Agnostic())
    seconds, megabytes = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"`check` on the README's example: {seconds:.1f} s, {megabytes:.0f} MB (targets: 20 s, 500 MB)\n")
    rates = {eps: rate(by_counts, eps) for eps in (0.1, 0.01, 1e-3, 1e-4, 1e-5)}
    print("| eps | " + " | ".join(f"{eps:g}" for eps in rates) + " |\n" + "|---" * (len(rates) + 1) + "|")
    print("| trials per second | " + " | ".join(f"{value:,.0f}" for value in rates.values()) + " |\n")
    slow = rate(per_example, 0.01)
    print(f"Per example at eps = 0.01: {slow:.1f} trials per second, so {rates[0.01] / slow:,.0f}x (target: 500x).")
    print(f"Fastest over slowest eps: {max(rates.values()) / min(rates.values()):.2f}x (target: at most 2x).")
