"""Table I of the k-junta paper: each method's risk on separating distributions, and its time against n and d.

    python benchmarks/juntas_table1.py

Prints Markdown and takes under a minute. Times are CPU seconds; an exponent is the slope of a log-log fit.
"""

import time

import numpy as np

from impl import Sample
from impl.juntas import RandomizedRounding, best_junta
from impl.juntas.cube import CubeExamples
from impl.juntas.regression import least_squares
from properties.claims.juntas import exact
from properties.claims.juntas.methods import methods
from properties.claims.juntas.witnesses import SEPARATING


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(title, *cells):
    print(f"\n### {title}\n")
    row("Method", *cells)
    print("|---" * (len(cells) + 1) + "|")


def risks():
    heading("Risk when fitted to the distribution itself, k = 1", *SEPARATING)
    samples = SEPARATING.values()
    row("OPT", *(f"{float(exact.opt(sample, 1)):.3f}" for sample in samples))
    for name in methods(1, 1):
        fitted = [exact.fitted_risk(sample, methods(sample.points.shape[1], 1)[name]) for sample in samples]
        row(name, *(f"{float(risk):.3f}" for risk in fitted))
    rounded = []
    for data in map(CubeExamples.real, samples):
        chances = RandomizedRounding.chance_of_one(data.y * least_squares(data, 1)(data.x))
        rounded.append(f"{1 - np.average(chances, weights=data.weights):.3f}")
    row("L2 regression, randomized rounding", *rounded)


def seconds(name, n, d, k=2):
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(n, d))
    sample = Sample(X, X[:, 0] ^ X[:, 1] ^ (rng.random(n) < 0.1), np.ones(n))  # One row for each example.
    learner = methods(d, k).get(name, lambda s: best_junta(s.points, s.labels, k, engine="numpy"))
    rounds = []
    while len(rounds) < 3 and sum(rounds) < 1:
        start = time.process_time()
        learner(sample)
        rounds.append(time.process_time() - start)
    return min(rounds)


def growth(variable, values, **fixed):
    (other, value), *_ = fixed.items()
    heading(f"Seconds against {variable}, at {other} = {value:,} and k = 2", *(f"{v:,}" for v in values), "Exponent")
    for name in [*methods(2, 2), "best_junta, numpy"]:
        times = [seconds(name, **fixed, **{variable: v}) for v in values]
        row(name, *(f"{t:.2g}" for t in times), f"{np.polyfit(np.log(values), np.log(times), 1)[0]:.1f}")


if __name__ == "__main__":
    risks()
    growth("n", [1000, 4000, 16_000], d=16)
    growth("d", [6, 12, 24], n=2000)
