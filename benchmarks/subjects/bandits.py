"""Bandit algorithms against adversarial bounds. The adversaries were built with these in view."""

import math
from bisect import bisect
from functools import partial
from itertools import accumulate

from properties import BanditRegret


def drawn(weights, luck):
    sums = list(accumulate(weights))
    arm = bisect(sums, luck * sums[-1])
    return arm, weights[arm] / sums[-1]


def exp3(task, oracle, rng, *, anytime=False, luck=lambda rng, rounds: rng.random(rounds)):
    totals, scale = [0.0] * task.arms, math.log(task.arms) / task.arms
    for round_, coin in enumerate(luck(rng, task.rounds).tolist(), 1):
        rate, least = math.sqrt(scale / round_ if anytime else 2 * scale / task.rounds), min(totals)
        arm, chance = drawn([math.exp(-rate * (total - least)) for total in totals], coin)
        totals[arm] += oracle.pull(arm) / chance


def tsallis_inf(task, oracle, rng):
    """Zimmert and Seldin (2021), with importance weights. Newton's method finds the weights that sum to 1."""
    totals = [0.0] * task.arms
    for round_, coin in enumerate(rng.random(task.rounds).tolist(), 1):
        level, excess = min(totals) - math.sqrt(round_), 1.0
        while excess > 1e-6:
            weights = [round_ / (total - level) ** 2 for total in totals]
            excess = sum(weights) - 1
            level -= excess * math.sqrt(round_) / (2 * sum(weight**1.5 for weight in weights))
        arm, chance = drawn(weights, coin)
        totals[arm] += oracle.pull(arm) / chance


def by_index(index, task, oracle, rng):
    """Pulls the arm of least `index(its total loss, its pulls, the round, rng)`."""
    totals, pulls = [0.0] * task.arms, [0] * task.arms
    for round_ in range(1, task.rounds + 1):
        arm = min(range(task.arms), key=lambda arm: index(totals[arm], pulls[arm], round_, rng))
        totals[arm], pulls[arm] = totals[arm] + oracle.pull(arm), pulls[arm] + 1


def beta(total, pulls, round_, rng):
    return rng.beta(1 + total, 1 + max(pulls - total, 0))


def gaussian(total, pulls, round_, rng):
    return rng.normal(total / (pulls + 1), 1 / math.sqrt(pulls + 1))


def optimistic(total, pulls, round_, rng, *, jitter=0.0):
    if not pulls:
        return -math.inf
    return total / pulls - math.sqrt(2 * math.log(round_) / pulls) + jitter * rng.random()


def exploring(total, pulls, round_, rng):
    """Greedy, but for a chance of about 1/sqrt(t) for each arm."""
    return -math.inf if not pulls or rng.random() < round_**-0.5 else total / pulls


EXP3, TSALLIS = BanditRegret("sqrt(2 T K ln(K))"), BanditRegret("4 sqrt(K T) + 1")
LOOSE = BanditRegret("8 sqrt(K T ln(T))")

CORRECT = {
    "EXP3": (exp3, EXP3),
    "EXP3 with a falling rate": (partial(exp3, anytime=True), BanditRegret("2 sqrt(T K ln(K))")),
    "Tsallis-INF": (tsallis_inf, TSALLIS),
    "Thompson sampling, on steady arms": (partial(by_index, beta), BanditRegret(TSALLIS.bound, adversarial=False)),
}

FAULTS = {
    "Thompson sampling": (partial(by_index, beta), EXP3),
    "Thompson sampling, with a loose bound": (partial(by_index, beta), LOOSE),
    "Gaussian Thompson sampling": (partial(by_index, gaussian), TSALLIS),
    "UCB1": (partial(by_index, optimistic), TSALLIS),
    "UCB1 with noise on its indices": (partial(by_index, partial(optimistic, jitter=0.1)), TSALLIS),
    "greedy, with falling exploration": (partial(by_index, exploring), TSALLIS),
    "EXP3 that keeps each coin for four rounds": (
        partial(exp3, luck=lambda rng, rounds: rng.random(rounds).repeat(4)[:rounds]),
        TSALLIS,
    ),
}
