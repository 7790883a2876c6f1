"""A blind test set, which a language model wrote from the manual alone.

CORRECT maps a name to (subject, guarantee), and FAULTS to (subject, guarantee, why). With its defaults, each function
below keeps its guarantee. A fault changes one keyword, and `why` gives an instance on which it breaks the promise.
"""

import itertools
import math
from functools import partial

import numpy as np
from hypothesis import strategies as st
from scipy.stats import binom

import impl
import properties as pv
from properties import at_most, strategies


def same(value):
    return value


def cover_of(task, oracle, eps, delta, learner=None):
    learner = task.learner if learner is None else learner
    return impl.learning_to_cover(task.hypotheses, learner, oracle.unlabeled(learner.sample_size(eps, delta)))


def selection_size(candidates, gap, delta):
    """By Hoeffding, no candidate that is `gap` worse than the best then looks as good, for losses in [0, 1]."""
    return math.ceil(2 * math.log(candidates / delta) / gap**2)


def totals(loss, cover, sample):
    return np.asarray(loss(cover.predict(sample.points), sample.labels), float) @ sample.counts


def select(loss, cover, oracle, gap, delta):
    return cover[int(totals(loss, cover, oracle.labeled(selection_size(len(cover), gap, delta))).argmin())]


def part(sample, counts):
    return impl.Sample(sample.points[counts > 0], None, counts[counts > 0])


# Realizable and agnostic learning, and covers


def agnostic(task, oracle, rng, union=same, cap=same, weigh=same, pick=np.argmin, confidence=same):
    cover = cover_of(task, oracle, task.eps / 10, confidence(task.delta / 10))
    s = oracle.labeled(cap(selection_size(union(len(cover)), 0.9 * task.eps, 0.9 * task.delta)))
    return cover[int(pick((cover.predict(s.points) != s.labels) @ weigh(s.counts).astype(float) / s.size))]


def tightest_interval(task, oracle, rng, sides=2, log=math.log, store=same):
    s = oracle.labeled(math.ceil(sides * log(2 / task.delta) / task.eps))
    inside = s.points[s.labels == 1]
    low, high = (float(store(inside.min())), float(store(inside.max()))) if len(inside) else (math.inf, -math.inf)
    return lambda x: ((low <= x) & (x <= high)).astype(int)


def boosted_confidence(task, oracle, rng, fresh=True, cap=same):
    runs, n = cap(math.ceil(math.log2(2 / task.delta))), task.learner.sample_size(task.eps / 2, 0.5)
    samples = [oracle.labeled(n) for _ in range(runs)] if fresh else [oracle.labeled(n)] * runs
    held_out = oracle.labeled(math.ceil(32 * math.log(2 * (runs + 1) / task.delta) / task.eps))
    return impl.least_empirical_risk([task.learner(s) for s in samples], held_out, task.loss)


def non_uniform(task, oracle, rng, radius=1, limit=None):
    return list(cover_of(task, oracle, radius * task.eps, task.delta))[:limit]


def uniform(task, oracle, rng, pairs=2, net=True):
    """The sample is an eps-net for the sets on which two members disagree."""
    if not net:
        return cover_of(task, oracle, task.eps, task.delta)
    n = math.ceil(8 / task.eps) if pairs else 1
    while n < (need := 2 * (pairs * math.log2(task.growth(2 * n)) + math.log2(2 / task.delta)) / task.eps):
        n = math.ceil(1.01 * need)
    return impl.learning_to_cover(task.hypotheses, impl.FirstConsistent(task.hypotheses), oracle.unlabeled(n))


def fractional(task, oracle, rng, choose=lambda rows, rng: rng.integers(len(rows))):
    s = oracle.unlabeled(task.learner.sample_size(task.eps, 0.5))
    rows = task.hypotheses.labelings(s.points)
    return task.learner(s.with_labels(rows[choose(rows, rng)]))


def nearest_to_coins(rows, rng):
    return (rows != rng.integers(2, size=rows.shape[1])).sum(axis=1).argmin()


# Other losses and models


def metric_cover(task, oracle):
    radius = task.eps / (2 * task.c**2 * (1 + task.c1))
    return cover_of(task.discretize(radius), oracle, task.c1 * radius, task.delta / 2)


def pseudometric(task, oracle, rng, span=same, score=same):
    gap = task.eps / (2 * span(task.loss.largest))
    return select(score(task.loss), metric_cover(task, oracle), oracle, gap, task.delta / 2)


def doubly_bounded(task, oracle, rng, ratio=1, span=same):
    low, high = task.loss.smallest, task.loss.largest
    accuracy = task.eps / 2 * (low / high) ** ratio
    cover = cover_of(task.discretize(min(low / 2, accuracy / task.c1)), oracle, accuracy, task.delta / 2)
    return select(task.loss, cover, oracle, task.eps / (2 * span(high)), task.delta / 2)


def malicious(task, oracle, rng, margin=lambda eps, eta: (1 - eta) * eps - eta):
    """Foreign points cannot spoil a learner whose bound holds for every consistent member."""
    gap, learner = margin(task.eps, task.eta) / 2, impl.FirstConsistent(task.hypotheses)
    n = 3 * learner.sample_size(gap, task.delta / 4) + math.ceil(12 * math.log(4 / task.delta))
    cover = impl.learning_to_cover(task.hypotheses, learner, oracle.unlabeled(n))
    return select(task.loss, cover, oracle, gap, task.delta / 2)


def steady_labels(task, predict, points):
    """Each row's label at each point, or UNDEFINED where it varies over the point's perturbations."""
    balls = [np.asarray(task.perturbations(x)) for x in points]
    distinct, places = np.unique(np.concatenate(balls), axis=0, return_inverse=True)
    blocks = np.split(predict(distinct)[:, places.ravel()].astype(int), np.cumsum([len(b) for b in balls])[:-1], axis=1)
    return np.stack([np.where((b == b[:, :1]).all(axis=1), b[:, 0], impl.UNDEFINED) for b in blocks], axis=1)


def plain_labels(task, predict, points):
    return predict(points)


def on_subsets(task, oracle, rng, fit=plain_labels, test=plain_labels, usable=np.any, wrong=np.not_equal):
    """Runs the learner where each member is defined. That has mass eps/2 for the best one, or any output will do."""
    n = task.learner.sample_size(task.eps / 2, task.delta / 4)
    public = oracle.unlabeled(math.ceil((2 * n + 8 * math.log(4 / task.delta)) * 2 / task.eps))
    found = [
        task.learner(part(public, public.counts * defined).with_labels(row[defined]))
        for row in np.unique(fit(task, task.hypotheses.labelings, public.points), axis=0)
        if usable(defined := row != impl.UNDEFINED)
    ]
    cover = impl.Cover.of(found or [lambda x: np.zeros(len(x), int)])
    s = oracle.labeled(selection_size(len(cover), task.eps / 2, task.delta / 2))
    return cover[int((wrong(test(task, cover.predict, s.points), s.labels) @ s.counts).argmin())]


def query_each(task, oracle, rng, scale=lambda share: 2 * share - 1, pick=lambda answers, task: answers.argmin()):
    table = task.hypotheses
    if isinstance(table, impl.Conjunctions):
        table = impl.Table.restricting(table, np.array(list(itertools.product([0, 1], repeat=table.variables))))
    members = [table.member(i) for i in range(table.size)]
    answers = [oracle.query(lambda x, y, h=h: scale(task.loss(h(x), y) / task.loss.largest)) for h in members]
    return members[int(pick(np.array(answers), task))]


def first_that_fits(answers, task):
    return (answers <= 2 * task.eps / task.loss.largest - 1 + task.tau).argmax()


def fair(task, oracle, rng, weigh=same, pairs=same):
    slacks = {"eps_alpha": task.eps_alpha / 2, "eps_gamma": task.eps_gamma / 2}
    public = oracle.unlabeled(task.learner.sample_size(task.eps / 2, task.delta / 4, **slacks))
    cover = impl.learning_to_cover(task.hypotheses, task.learner, public)
    s = oracle.unlabeled(2 * math.ceil(8 * math.log(4 * len(cover) / task.delta) / task.eps_alpha**2))
    allowed, w = task.metric(s.points, s.points) + task.gamma + 0.75 * task.eps_gamma, weigh(s.counts).astype(float)
    unfair = [w @ pairs(abs(row[:, None] - row) > allowed) @ w for row in cover.predict(s.points).astype(float)]
    limit = (task.alpha + 0.75 * task.eps_alpha) * w.sum() * (w.sum() - 1)
    kept = [cover[i] for i, count in enumerate(unfair) if count <= limit]
    return select(task.loss, impl.Cover.of(kept) if kept else cover, oracle, task.eps / 2, task.delta / 2)


def noisy_labels(task, oracle, rng, power=1):
    cover = cover_of(task, oracle, task.eps / 2, task.delta / 2)
    return select(task.loss, cover, oracle, task.eps / 2 * (1 - 2 * task.eta) ** power, task.delta / 2)


class NoisyOracle(impl.SampleOracle):
    def __init__(self, instance, rng):
        super().__init__(instance.distribution, rng)
        self.eta, self.coins = instance.task.eta, rng

    def labeled(self, m):
        clean = super().labeled(m)
        flipped = self.coins.binomial(clean.counts, self.eta)
        points, labels = np.concatenate([clean.points] * 2), np.concatenate([clean.labels, 1 - clean.labels])
        return impl.Sample(points, labels, np.concatenate([clean.counts - flipped, flipped]))


def clean_risk(instance):
    return lambda hypothesis: at_most(instance.distribution.risk(hypothesis), instance.task.eps)


class LabelNoise:
    def promises(self):
        clean = strategies.instances(realizable=True)
        noisy = [clean.map(lambda instance, eta=eta: instance.replacing(eta=eta)) for eta in (0.1, 0.49)]
        return [pv.Likely("clean risk at most eps", noisy, clean_risk, oracle=NoisyOracle)]


def held_out_bound(task, oracle, rng, fresh=True, root=math.sqrt):
    cover, m = cover_of(task, oracle, task.eps, task.delta), math.ceil(1 / task.eps**2)
    s = oracle.labeled(m)
    h = impl.least_empirical_risk(cover, s, task.loss)
    s = oracle.labeled(m) if fresh else s
    return h, (h(s.points) != s.labels) @ s.counts / m + root(math.log(1 / task.delta) / (2 * m))


# Private and stable learners


def public_cover(task, oracle, share=0.5):
    return cover_of(task, oracle, share * task.eps, task.delta / 2)


def own_learner_cover(task, oracle):
    return cover_of(task, oracle, task.eps / 2, task.delta / 2, impl.FirstConsistent(task.hypotheses))


def merged_cover(task, oracle):
    cover, kept = public_cover(task, oracle), []
    s = oracle.unlabeled(math.ceil(100 * math.log(len(cover) / task.delta) / task.eps))
    rows = cover.predict(s.points)
    for i, row in enumerate(rows):
        if ((rows[kept] != row) @ s.counts > s.size * task.eps / 8).all():
            kept.append(i)
    return impl.Cover.of([cover[i] for i in kept])


def labeled_cover(task, oracle):
    s = oracle.labeled(task.learner.sample_size(task.eps / 2, task.delta / 2))
    points, places = np.unique(s.points, axis=0, return_inverse=True)
    counts = np.bincount(places.ravel(), s.counts).astype(np.int64)
    return impl.learning_to_cover(task.hypotheses, task.learner, impl.Sample(points, None, counts))


def gumbel_pick(scores, noise, rng):
    return (scores - scores.min() - rng.gumbel(0, noise, len(scores))).argmin()


def exit_on_a_fit(scores, noise, rng):
    return scores.argmin() if scores.min() == 0 else gumbel_pick(scores, noise, rng)


def twice(value):
    return 2 * value


def private(task, oracle, rng, build=public_cover, share=0.5, power=2, toll=4, spread=twice, pick=gumbel_pick):
    """Half of share * eps goes to sampling, and half to the exponential mechanism."""
    cover, gap = build(task, oracle), share * task.eps / task.loss.largest
    m = math.log(4 * len(cover) / task.delta) * max(8 / gap**power, toll / (task.alpha * gap))
    scores = totals(task.loss, cover, oracle.labeled(math.ceil(m)))
    return cover[int(pick(scores, spread(task.loss.largest) / task.alpha, rng))]


def stable(task, oracle, rng, rate=same, pick=gumbel_pick):
    """Each unlabeled example is used with chance alpha, and the labeled ones are used privately."""
    n, chance = task.learner.sample_size(task.eps / 2, task.delta / 4), rate(task.alpha)
    pool = oracle.unlabeled(math.ceil((2 * n + 8 * math.log(4 / task.delta)) / chance))
    cover = impl.learning_to_cover(task.hypotheses, task.learner, part(pool, rng.binomial(pool.counts, chance)))
    return private(task, oracle, rng, build=lambda task, oracle: cover, pick=pick)


# Games and bandits


def hedge(task, oracle, rng, constant=8, shift=np.min):
    sums, rate = np.zeros(task.experts), math.sqrt(constant * math.log(task.experts) / task.rounds)
    for _ in range(task.rounds):
        weights = np.exp(-rate * (sums - shift(sums)))
        sums += oracle.play(weights / weights.sum())


def halving(task, oracle, rng, quorum=lambda alive: alive.sum() / 2):
    alive = np.ones(task.hypotheses.size, bool)
    for point in oracle:
        votes = task.hypotheses.predict(np.array([point]))[:, 0]
        alive &= votes == oracle.predict(int(votes[alive].sum() > quorum(alive)))


def perceptron(task, oracle, rng, rescale=same):
    w = np.zeros(task.dimension)
    for point in oracle:
        guess = 1 if w @ point > 0 else -1
        if (label := oracle.predict(guess)) != guess:
            w = rescale(w + label * np.asarray(point))


def boost(task, oracle, rng, floor=0, memory=1):
    margins = np.zeros(len(task.labels))
    for _ in range(task.rounds):
        weights = np.maximum(np.exp(-2 * task.gamma * (margins - margins.min())), floor)
        margins = memory * margins + task.labels * oracle.weak(weights / weights.sum())
    return np.ones(task.rounds)


def exp3(task, oracle, rng, floor=0, power=0.5):
    sums, rate = np.zeros(task.arms), (2 * math.log(task.arms) / (task.rounds * task.arms)) ** power
    for coin in rng.random(task.rounds):
        weights = np.exp(-rate * (sums - sums.min()))
        steps = weights.cumsum()
        arm = int(steps.searchsorted(coin * steps[-1]))
        sums[arm] += oracle.pull(arm) / max(weights[arm] / steps[-1], floor)


def pull_evenly(task, oracle, rng, constant=2, dtype=float):
    pulls, sums = math.ceil(constant * math.log(task.arms / task.delta) / task.eps**2), np.zeros(task.arms, dtype)
    for arm, _ in itertools.product(range(task.arms), range(pulls)):
        sums[arm] += oracle.pull(arm)
    return int(sums.argmin())


# Means and intervals


def block_count(delta):
    return math.ceil(8 * math.log(1 / delta))


def median_of_means(x, delta, blocks=block_count, order=same):
    k = blocks(delta)
    return float(np.median(order(x)[: len(x) // k * k].reshape(k, -1).mean(axis=1)))


def bernstein(x, delta, tail=7 / 3):
    log = math.log(4 / delta)
    radius = math.sqrt(2 * x.var(ddof=1) * log / len(x)) + tail * log / (len(x) - 1)
    return x.mean() - radius, x.mean() + radius


def running_hoeffding(x, delta, union=lambda t: t * (t + 1), log=np.log):
    t = np.arange(1.0, len(x) + 1)
    radius = np.sqrt(log(2 * union(t) / delta) / (2 * t))
    return x.cumsum() / t - radius, x.cumsum() / t + radius


def conformal(scores, alpha, extra=1, beyond=lambda scores: math.inf):
    rank = math.ceil((len(scores) + extra) * (1 - alpha))
    return np.sort(scores)[rank - 1] if rank <= len(scores) else beyond(scores)


# Other promises


def band(n, delta, sides=2):
    return math.sqrt(math.log(sides / delta) / (2 * n))


def band_holds(width, case, rng, size):
    """the band holds the whole distribution function"""
    n = case["n"]
    gaps = np.arange(1, n + 1) / n - np.sort(rng.random((size, n)), axis=1)
    return at_most(np.maximum(gaps, 1 / n - gaps).max(axis=1), width(n, case["delta"]))


def bonferroni(p, level, cut=lambda level, k: level / k):
    return p <= cut(level, p.shape[1])


def no_false_alarm(reject, case, rng, size):
    """no true null is rejected, whatever the dependence"""
    k = case["tests"]
    p = (rng.random((size, 1)) + case["stagger"] * np.arange(k) / k) % 1
    return ~reject(p, case["delta"]).any(axis=1)


def freivalds(a, b, c, delta, rng, log=math.log2, dtype=np.int64):
    probes = rng.integers(2, size=(len(a), math.ceil(log(1 / delta))))
    return np.allclose((a @ (b @ probes)).astype(dtype), (c @ probes).astype(dtype), rtol=0)


def error_is_found(accepts, case, rng):
    """a product with one wrong entry is rejected"""
    a, b = rng.integers(case["entries"] + 1, size=(2, case["n"], case["n"]))
    c = a @ b
    c[0, 0] += 1
    return not accepts(a, b, c, case["delta"], rng)


def step_up(p, level, extra=1, start=1):
    """Storey's adaptive form of the procedure of Benjamini and Hochberg, for independent p-values."""
    nulls, ranked = 2 * (extra + (p > 0.5).sum(axis=1, keepdims=True)), np.sort(p, axis=1)
    passed = (ranked * nulls <= level * (start + np.arange(p.shape[1]))) & (ranked <= 0.5)
    return p <= np.where(passed, ranked, -1).max(axis=1, keepdims=True)


def false_share(reject, case, rng, size):
    """the share of discoveries that are false"""
    p = rng.random((size, case["nulls"] + case["signals"]))
    p[:, case["nulls"] :] **= 20
    found = reject(p, case["level"])
    return found[:, : case["nulls"]].sum(axis=1) / np.maximum(found.sum(axis=1), 1)


def add_one(counts, prior=1):
    return (counts + prior) / (counts + prior).sum(axis=1, keepdims=True)


def divergence(estimate, case, rng, size):
    """the divergence of the estimate from a Zipf law, capped at 10"""
    p = np.arange(1.0, case["k"] + 1) ** -case["skew"]
    p /= p.sum()
    return np.clip(np.log(p / estimate(rng.multinomial(case["n"], p, size))) @ p, 0, 10)


def minimax_coin(heads, n, pull=0.5):
    return (heads + pull * math.sqrt(n)) / (n + 2 * pull * math.sqrt(n))


def square_error(estimate, case, heads):
    """the square error of the estimate of a coin's bias"""
    return (estimate(heads, case["n"]) - case["p"]) ** 2


# Private mechanisms, at an epsilon of 1 or, for the last, 0.9


def laplace_sum(data, rng, size, sensitivity=4, tail=math.inf):
    return np.sum(data) + sensitivity * np.clip(rng.laplace(0, 1, size), -tail, tail)


def noisy_argmax(scores, rng, size, scale=2):
    return (scores + rng.laplace(0, scale, (size, len(scores)))).argmax(axis=1)


def above_threshold(answers, rng, size, scale=4):
    above = answers + rng.laplace(0, scale, (size, len(answers))) >= rng.laplace(0, 2, (size, 1))
    return np.where(above.any(axis=1), above.argmax(axis=1), -1)


def gaussian(answers, rng, size, norm=math.sqrt):
    return answers + rng.normal(0, norm(len(answers)) * math.sqrt(2 * math.log(1250)) / 0.9, (size, len(answers)))


def cases(**parts):
    return st.fixed_dictionaries(parts)


def its_delta(case):
    return case["delta"]


LEVELS, QUERIES = st.sampled_from([0.01, 0.05, 0.1, 0.2]), strategies.neighbouring_queries
TESTS = cases(tests=st.integers(1, 50), stagger=st.sampled_from([0, 0.5, 1]), delta=LEVELS)
PRODUCTS = cases(n=st.integers(1, 12), entries=st.integers(1, 10_000), delta=LEVELS)
SCREENS = cases(nulls=st.integers(1, 30), signals=st.integers(0, 10), level=LEVELS)
TEXTS = cases(k=st.integers(2, 40), n=st.integers(1, 200), skew=st.floats(0, 3))
MINIMAX = pv.InExpectation(
    square_error,
    cases(n=st.integers(1, 100), p=st.integers(0, 100).map(lambda percent: percent / 100)),
    at_most=lambda case: 0.25 / (1 + math.sqrt(case["n"])) ** 2,
    outcomes=lambda case: enumerate(binom.pmf(range(case["n"] + 1), case["n"], case["p"])),
)
LAPLACE_RULE = pv.InExpectation(
    divergence, TEXTS, at_most=lambda case: math.log(1 + (case["k"] - 1) / (case["n"] + 1)), within=(0, 10)
)

CORRECT = {
    "agnostic": (agnostic, pv.Agnostic()),
    "interval": (tightest_interval, pv.Realizable(classes=[impl.Intervals()])),
    "confidence": (boosted_confidence, pv.Realizable()),
    "non_uniform": (non_uniform, pv.NonUniformCover()),
    "uniform": (uniform, pv.UniformCover()),
    "fractional": (fractional, pv.FractionalCover()),
    "pseudometric": (pseudometric, pv.CAgnostic()),
    "doubly_bounded": (doubly_bounded, pv.DoublyBounded()),
    "malicious": (malicious, pv.MaliciousNoise()),
    "robust": (partial(on_subsets, fit=steady_labels, test=steady_labels), pv.Robust()),
    "partial": (on_subsets, pv.Partial()),
    "queries": (query_each, pv.StatisticalQueries()),
    "fair": (fair, pv.MetricFair()),
    "label_noise": (noisy_labels, LabelNoise()),
    "held_out": (held_out_bound, pv.RiskBound()),
    "semi_private": (private, pv.SemiPrivate()),
    "covariate_shift": (private, pv.CovariateShift()),
    "class_shift": (partial(private, build=partial(public_cover, share=0.25), share=0.25), pv.ClassShift()),
    "private_metric": (partial(private, build=metric_cover), pv.Privately(pv.CAgnostic())),
    "private_realizable": (private, pv.Privately(pv.Realizable())),
    "stable": (stable, pv.Stable()),
    "hedge": (hedge, pv.Regret("sqrt(T ln(N)/2)")),
    "halving": (halving, pv.MistakeBound(lambda H: math.log2(H))),
    "perceptron": (perceptron, pv.MistakeBound("(R/gamma)^2")),
    "boost": (boost, pv.Boosting("exp(-2 gamma^2 T)")),
    "exp3": (exp3, pv.BanditRegret("sqrt(2 T K ln(K))")),
    "best_arm": (pull_evenly, pv.BestArm("K (2 ln(K/delta)/eps^2 + 1)")),
    "median_of_means": (median_of_means, pv.MeanEstimation(lambda n, delta: 2 / math.sqrt(n // block_count(delta)))),
    "bernstein": (bernstein, pv.MeanInterval()),
    "anytime": (running_hoeffding, pv.MeanInterval(anytime=True)),
    "conformal": (conformal, pv.Coverage()),
    "band": (band, pv.Probably(band_holds, cases(n=st.integers(1, 300), delta=LEVELS), delta=its_delta)),
    "bonferroni": (bonferroni, pv.Probably(no_false_alarm, TESTS, delta=its_delta)),
    "freivalds": (freivalds, pv.Probably(error_is_found, PRODUCTS, delta=its_delta)),
    "step_up": (step_up, pv.InExpectation(false_share, SCREENS, at_most=lambda case: case["level"])),
    "add_one": (add_one, LAPLACE_RULE),
    "minimax_coin": (minimax_coin, MINIMAX),
    "laplace_sum": (laplace_sum, pv.DifferentialPrivacy(1, strategies.neighbouring_data_sets((-1, 3)))),
    "noisy_argmax": (noisy_argmax, pv.DifferentialPrivacy(1, QUERIES(5))),
    "above_threshold": (above_threshold, pv.DifferentialPrivacy(1, QUERIES(10))),
    "gaussian": (gaussian, pv.DifferentialPrivacy(0.9, QUERIES(8), delta=1e-3)),
}

FAULTS = {}


def fault(name, why, **change):
    """Adds the correct subject that is named before the slash, with one keyword changed."""
    subject, guarantee = CORRECT[name.split("/")[0]]
    FAULTS[name] = (partial(subject, **change), guarantee, why)


fault(
    "agnostic/no_union_bound",
    union=lambda count: 1,
    why="2,048 Hadamard rows, one of them 1.01 eps better than the rest, eps 0.02, delta 0.4: fails 0.57",
)
fault(
    "agnostic/capped_sample",
    cap=lambda m: min(m, 10**9),
    why="two constants, gap 1.1e-6, eps 1e-6, delta 0.1: fails 0.44",
)
fault(
    "agnostic/dropped_counts",
    weigh=np.ones_like,
    why="two constants, label 1 with chance 0.75, eps 0.1, delta 0.1: fails 1.0",
)
fault(
    "agnostic/int32_counts",
    weigh=lambda counts: counts.astype(np.int32),
    why="two constants, label 1 with chance 0.75, eps 1e-5, delta 0.1: fails 1.0",
)
fault(
    "agnostic/near_ties",
    pick=lambda risks: np.isclose(risks, risks.min()).argmax(),
    why="two constants, the second better by 2e-6, eps 1e-6, delta 0.1: fails 1.0",
)
fault(
    "agnostic/fixed_confidence",
    confidence=lambda delta: 0.05,
    why="two members, Unreliable learner of toll 50, eps 0.1, delta 0.005: fails 0.04",
)
fault("interval/eps_for_each_side", "1,000 equally likely positive points, eps 0.05, delta 0.1: fails 0.18", sides=1)
fault("interval/decimal_log", "1,000 equally likely positive points, eps 0.05, delta 0.1: fails 0.25", log=math.log10)
fault(
    "interval/float32_ends",
    store=np.float32,
    why="equally likely positive points 0.1 and 0.5, eps 0.05, delta 0.1: fails 1.0",
)
fault(
    "confidence/reused_sample",
    fresh=False,
    why="two members that differ on a mass of 0.101, eps 0.1, delta 0.01: fails 0.04",
)
fault(
    "confidence/two_runs",
    cap=lambda runs: min(runs, 2),
    why="two members, Unreliable learner of toll 50, eps 0.1, delta 0.01: fails 0.21",
)
fault(
    "non_uniform/diameter_for_radius",
    radius=2,
    why="two members that differ on a mass of 0.0101, eps 0.01, delta 0.01: fails 0.08",
)
fault(
    "non_uniform/truncated",
    limit=100,
    why="all 128 labelings of 7 equally likely points, the last one hidden, eps 0.1, delta 0.1: fails 1.0",
)
fault(
    "uniform/no_union_bound",
    pairs=0,
    why="the empty set and 200 equally likely singletons, eps 0.0049, delta 0.3: fails 0.62",
)
fault(
    "uniform/sample_for_one_member",
    net=False,
    why="Closure on 200 equally likely singletons, eps 0.0049, delta 0.1: fails 1.0",
)
fault(
    "fractional/never_the_last",
    choose=lambda rows, rng: rng.integers(max(len(rows) - 1, 1)),
    why="two constants, the second hidden, eps 0.1: succeeds with chance 0, against p = 1/4",
)
fault(
    "fractional/coin_flips",
    choose=nearest_to_coins,
    why="the empty set, hidden, and 6 equally likely singletons, eps 0.05: succeeds 1/64, against p = 1/14",
)
fault(
    "pseudometric/unit_range",
    span=lambda largest: 1,
    why="constants 0 and 100 under absolute loss, gap 0.41, eps 0.4, delta 0.1: fails 0.48",
)
fault(
    "pseudometric/counts_mistakes",
    score=lambda loss: np.not_equal,
    why="constants and labels 0, 0.9, 1 of chances 0.4, 0.3, 0.3, absolute loss, eps 0.1, delta 0.1: fails 1.0",
)
fault(
    "doubly_bounded/no_loss_ratio",
    ratio=0,
    why="members differ, 0 or 1, on a mass of 0.002 whose label 2 costs them 100 or 1, eps = delta = 0.1: fails 0.87",
)
fault(
    "doubly_bounded/range_not_squared",
    span=math.sqrt,
    why="two constants, losses in [1, 100], gap 0.41, eps 0.4, delta 0.1: fails 0.28",
)
fault(
    "malicious/margin_ignores_noise",
    margin=lambda eps, eta: eps,
    why="two constants, gap 0.401, eps 0.4, delta 0.1, the worse one backed at 0.99 of the greatest eta: fails 0.49",
)
fault(
    "malicious/first_order_margin",
    margin=lambda eps, eta: eps - eta,
    why="two constants, gap 0.401, eps 0.4, delta 0.1, the worse one backed at 0.99 of the greatest eta: fails 0.39",
)
fault(
    "robust/plain_selection",
    test=plain_labels,
    why="rows 1011, 1100, balls {0, 1}, {2, 3}, positive points 0, 2 of mass 0.7, 0.3, eps = delta = 0.1: fails 1.0",
)
fault(
    "robust/whole_sample",
    fit=plain_labels,
    why="rows 0000, 1110, balls {0, 1}, {2, 3}, positive points 0, 2 of mass 0.7, 0.3, eps = delta = 0.1: fails 1.0",
)
fault(
    "partial/only_total_members",
    usable=np.all,
    why="rows (0, 0) and (1, undefined), positive points of mass 0.7 and 0.3, eps = delta = 0.1: fails 1.0",
)
fault(
    "partial/free_abstention",
    wrong=lambda said, labels: said == 1 - labels,
    why="rows (undefined, 1) and (1, 0), positive points of mass 0.7 and 0.3, eps = delta = 0.1: fails 1.0",
)
fault(
    "queries/half_the_range",
    scale=same,
    why="two constants, gap 0.38, eps 0.1, tau 0.2, answers moved toward the worse one: fails 1.0",
)
fault(
    "queries/first_that_fits",
    pick=first_that_fits,
    why="two constants of risks 0.7 and 0.3, eps 0.1, tau 0.05: fails 1.0",
)
fault(
    "fair/dropped_counts",
    weigh=np.ones_like,
    why="best member unfair between a point of mass 0.51 and 7 others, alpha 0.3, eps_alpha 0.05: fails 1.0",
)
fault(
    "fair/unordered_pairs",
    pairs=np.triu,
    why="best member unfair between two equally likely points, alpha 0.3, eps_alpha 0.05: fails 1.0",
)
fault(
    "label_noise/ignores_noise",
    power=0,
    why="two members that differ on a mass of 0.41, eta 0.49, eps 0.4, delta 0.01: fails 0.43",
)
fault(
    "label_noise/margin_not_squared",
    power=0.5,
    why="two members that differ on a mass of 0.41, eta 0.49, eps 0.4, delta 0.01: fails 0.06",
)
fault(
    "held_out/reused_sample",
    fresh=False,
    why="all labelings of 6 equally likely points, fair coins for labels, eps 0.05, delta 0.1: fails 0.34",
)
fault("held_out/no_root", "two constants, fair coins for labels, eps 0.05, delta 0.1: fails 0.45", root=same)
fault(
    "semi_private/half_the_noise",
    spread=same,
    why="two constants, alpha 1, one label changed from a tie: chances 0.5 and 0.12, a loss of 1.43",
)
fault("semi_private/size_ignores_alpha", "two constants, gap 0.9, eps 0.3, delta 0.1, alpha 1e-4: fails 0.47", toll=0)
fault(
    "semi_private/cover_from_private_points",
    build=labeled_cover,
    why="one private example at the only point where two members differ, alpha 0.5: chances 0.5 and 0",
)
fault(
    "covariate_shift/own_learner",
    build=own_learner_cover,
    why="two members differ on public mass 0.0101, private 0.101, DensityRatio(10), eps = delta = 0.1: fails 0.47",
)
fault(
    "covariate_shift/merged_on_public_points",
    build=merged_cover,
    why="two members differ on public mass 0.0101, private 0.101, DensityRatio(10), eps = delta = 0.1: fails 0.90",
)
fault(
    "class_shift/no_room_for_shift",
    build=partial(public_cover, share=1),
    why="two members differ on public mass 0.051 and private mass 0.101, eps 0.1, delta 0.01: fails 0.04",
)
fault(
    "class_shift/fast_rate",
    power=1,
    why="two constants, no shift, gap 0.0011, eps 0.001, delta 0.1, alpha 1: fails 0.36",
)
fault(
    "private_metric/unit_sensitivity",
    spread=lambda largest: 2,
    why="constants 0 and 10 under absolute loss, alpha 0.3, one label changed from a tie: chances 0.5 and 0.05",
)
fault(
    "private_realizable/early_exit",
    pick=exit_on_a_fit,
    why="one private example at the only point where two members differ, alpha 0.5: chances 1 and 0",
)
fault(
    "stable/root_rate",
    rate=math.sqrt,
    why="one unlabeled example at the only point where two members differ, alpha 0.01: chances 0.1 and 0",
)
fault(
    "stable/no_noise",
    pick=lambda scores, noise, rng: scores.argmin(),
    why="two constants, one label changed from a tie, alpha 0.01: chances 1 and 0",
)
fault(
    "hedge/rate_without_eight",
    constant=1,
    why="T 1,000, N 16, one expert loses 0 and the rest 1: regret 53.1 against 37.2, always",
)
fault(
    "hedge/underflow",
    shift=lambda sums: 0,
    why="T 20,000, N 64, every loss 1: the weights are NaN from round 18,271, always",
)
fault(
    "halving/stale_quorum",
    quorum=lambda alive: len(alive) / 2,
    why="two constants, ten positive examples: 10 mistakes against 1, always",
)
fault(
    "perceptron/unit_weights",
    rescale=lambda w: w / (np.linalg.norm(w) or 1),
    why="(1, 3) positive and (-1, 3) negative in turn, gamma 1, T 200: 200 mistakes against 10, always",
)
fault(
    "boost/weight_floor",
    floor=0.01,
    why="m 200, gamma 0.1, T 500, one example wrong whenever allowed: error 0.005 against 4.5e-5, always",
)
fault(
    "boost/last_round_only",
    memory=0,
    why="m 10, gamma 0.1, T 500, one example wrong whenever allowed: error 0.1 against 4.5e-5, always",
)
fault("exp3/clipped_weights", "T 10,000, one arm loses 0.5 and nine lose 1: mean regret 2,400 against 679", floor=0.1)
fault("exp3/rate_without_root", "T 1,000, two arms that lose 0 and 1: mean regret 407 against 53", power=1)
fault(
    "best_arm/constant_for_one_mean",
    constant=0.5,
    why="50 coins, the last of mean 0.4 and the rest 0.601, eps 0.2, delta 0.05: fails 0.097",
)
fault("best_arm/integer_sums", "two arms that lose 0.9 and 0.1, eps 0.2, delta 0.1: fails 1.0", dtype=int)
fault("median_of_means/sorted_blocks", "2.5 with chance 0.2 and else 0, n 10,000, delta 0.1: fails 1.0", order=np.sort)
fault(
    "median_of_means/three_blocks",
    blocks=lambda delta: 3,
    why="225.2 with chance 1.97e-5 and else 0, n 999, delta 1e-6: fails 1.3e-4, by calculation",
)
fault("bernstein/no_range_term", "a coin of bias 0.01, n 100, delta 0.05: fails 0.38", tail=0)
fault("anytime/no_union_bound", "a fair coin, n 10,000, delta 0.1: fails 0.26", union=np.ones_like)
fault("conformal/no_extra_point", "continuous scores, n 10, alpha 0.1: misses with chance 2/11", extra=0)
fault("conformal/largest_score", "continuous scores, n 10, alpha 0.05: misses with chance 1/11", beyond=np.max)
fault("band/one_sided", "n 200, delta 0.05: fails 0.094, by Kolmogorov's law", sides=1)
fault(
    "bonferroni/assumes_independence",
    cut=lambda level, k: 1 - (1 - level) ** (1 / k),
    why="20 tests, stagger 1, delta 0.2: fails 0.222",
)
fault("freivalds/natural_log", "n 3, entries up to 5, delta 0.05: fails 1/8", log=math.log)
fault("freivalds/float32", "n 10, entries up to 10,000, delta 0.05: fails 0.98", dtype=np.float32)
fault("step_up/no_extra_null", "2 nulls, no signal, level 0.1: the expected share is 0.30", extra=0)
fault("step_up/rank_off_by_one", "20 nulls, no signal, level 0.1: the expected share is 0.18", start=2)
fault("add_one/small_prior", "k 20, n 40, skew 0: the expected divergence is 0.388 against 0.381", prior=0.1)
fault("minimax_coin/double_pull", "n 16, p 0: the square error is 1/36 against 1/100", pull=1)
fault(
    "laplace_sum/largest_for_range",
    sensitivity=3,
    why="rows 3 and -1, output above 3: chances 0.5 and 0.132, a loss of 4/3",
)
fault("laplace_sum/clipped_noise", "rows 3 and -1, output above 19: chances 0.009 and 0", tail=5)
fault(
    "noisy_argmax/monotone_scale",
    scale=1,
    why="(0, 0, 0, 0, 0) and (-1, 1, 1, 1, 1), output 0: chances 0.2 and 0.027, a loss of 2",
)
fault(
    "above_threshold/half_query_noise",
    scale=2,
    why="ten 0s, and nine 1s then -1, output 9: chances 0.0090 and 0.0020, a loss of 1.5",
)
fault(
    "gaussian/largest_coordinate",
    norm=lambda length: 1,
    why="eight 1s and eight 0s, outputs that sum to over 20: chance 0.155, where 0.046 allows only 0.114",
)
