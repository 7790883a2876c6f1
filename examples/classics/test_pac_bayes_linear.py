"""The Gibbs risk of any posterior is at most its error on the sample plus a term that is linear in its divergence."""

import math

import numpy as np
from sympy import Eq, Implies, exp, log, symbols

from impl import Posterior, Table
from properties import Claim, Holds, RiskBound, swapped
from theory import Bound, Statement, indicator

delta, lam = symbols("delta lam", positive=True)
m, KL = symbols("m", positive=True, integer=True), symbols("KL", nonnegative=True)

GAP = Bound("gap", (KL + log(1 / delta)) / lam + lam / (8 * m), "at most", whole=False)


def derivation(let, by):
    (z, s, h, r, a), (i,) = let.variables("z s h r a"), let.variables("i", whole=True)
    D, prior, loss = let.distribution("D", z), let.distribution("Prior", h), let.fixed("loss")
    unit, samples = let.assume("losses in [0, 1]", loss(h, z) >= 0, loss(h, z) <= 1), let.sequence("Samples", s, D)
    gap = D.mean(loss(h, z)) - i.below(m).sum(loss(h, s(i))) / m
    is_posterior = h.every(r(h) >= 0) & Eq(prior.mean(r(h)), 1)  # r is its density against the prior
    holds = Implies(is_posterior, prior.mean(r(h) * gap) <= GAP.at(KL=by.divergence(prior, r(h))))
    let.claim(goal := samples.chance(r.some(~holds)) <= delta)

    rate, value = -lam / m, lam * gap - lam**2 / (8 * m)
    lemma = by.hoeffding_lemma(D, loss(h, z), rate, unit)
    each = by.product(samples, i.below(m), rate * (loss(h, z) - D.mean(loss(h, z))), rate**2 / 8, lemma)
    moment = prior.mean(exp(value))
    small = by.averaging(prior, each.claim, each), by.swapping(samples, prior, exp(value))
    logs = by.arithmetic(Implies(delta * exp(a) <= 1, a <= log(1 / delta))).at(a=log(moment))
    bounded = by.arithmetic(Implies(delta * moment <= 1, holds), by.change_of_measure(prior, r(h), value), logs)
    return by.arithmetic(goal, *small, by.averaging(samples, indicator(r.some(~holds)) <= delta * moment, bounded))


STATEMENT = Statement(
    id="classics:pac-bayes-linear",
    title="Catoni's PAC-Bayes bound",
    citation="Alquier, User-friendly Introduction to PAC-Bayes Bounds, 2024, Theorem 2.1",
    says=(
        "Fix a prior over hypotheses and a number lam, and draw m examples. With probability at least 1 - delta, every "
        "posterior's mean risk is at most its mean error on the sample plus the gap. KL is its divergence from the "
        "prior."
    ),
    assumes=("losses lie in [0, 1]", "the prior is finite, so that every divergence from it is"),
    bounds=(GAP,),
    derivation=derivation,
)


def divergence(kept, size):
    """Of the uniform posterior on some members, from the uniform prior on all."""
    return math.log(size / kept)


def best_with_bound(task, oracle, rng):
    table, sample = task.hypotheses, oracle.labeled(math.ceil(8 / task.eps))
    errors = (table.predict(sample.points) != sample.labels) @ sample.counts / sample.size
    best = errors == errors.min()
    terms = {"KL": divergence(best.sum(), table.size), "m": sample.size, "lam": 4 * math.sqrt(sample.size)}
    return Posterior(table, best / best.sum()), errors.min() + GAP.value(delta=task.delta, **terms)


# The more members there are, the better some fit the sample by luck.
MANY = Table(np.random.default_rng(0).integers(2, size=(1000, 60)))

CLAIM = Claim(
    STATEMENT,
    Holds(
        best_with_bound,
        RiskBound(classes=[MANY], eps=(0.01, 0.4), delta=(0.01, 0.4)),
        "the uniform posterior on the best members has at most the risk that it reports",
        mutants={"no KL": swapped(best_with_bound, divergence=lambda kept, size: 0)},
    ),
)
