"""A blind test set, which a language model wrote from the manual alone. It confirmed each fault by simulation."""

import itertools
import math
from functools import partial

import numpy as np
from hypothesis import strategies as st
from scipy import stats

import impl
import properties as pv
from properties import at_most, strategies

# Reductions. Each option's default is right, and a fault changes one of them.


def variant(function, **options):
    def subject(task, oracle, rng):
        return function(task, oracle, rng, **options)

    return subject


def base(task, oracle, rng, size=lambda n, eps, delta: n(eps / 2, delta / 2)):
    return task.learner(oracle.labeled(size(task.learner.sample_size, task.eps, task.delta)))


def tightest_box(x, y):
    inside = x[y == 1]
    low, high = inside.min(axis=0, initial=np.inf), inside.max(axis=0, initial=-np.inf)
    return lambda z: ((z >= low) & (z <= high)).all(axis=1).astype(int)


def cover(task, oracle, rng, size=lambda n, eps, delta: n(eps / 2, delta / 2), keep=slice(None), rare=0):
    public = oracle.unlabeled(size(task.learner.sample_size, task.eps, task.delta))
    common = public.counts >= min(rare * task.eps * public.size, public.counts.max())
    public = impl.Sample(public.points[common], None, public.counts[common])
    found = impl.learning_to_cover(task.hypotheses, task.learner, public)
    return found if keep == slice(None) else impl.Cover.of([found[i] for i in range(len(found))[keep] or [0]])


def defined_cover(task, oracle, rng):
    public = oracle.unlabeled(math.ceil(8 * task.learner.sample_size(task.eps / 2, task.delta / 4) / task.eps))
    rows = task.hypotheses.labelings(public.points)
    parts = [(y, y != impl.UNDEFINED) for y in rows]
    return impl.Cover.of([task.learner(impl.Sample(public.points[k], y[k], public.counts[k])) for y, k in parts])


def one_of_cover(task, oracle, rng, pick=lambda count, rng: rng.integers(count)):
    found = cover(task, oracle, rng, size=lambda n, eps, delta: n(eps, 0.5))
    return found[int(pick(len(found), rng))]


def enough(task, count):
    return 8 * task.loss.largest**2 * math.log(4 * count / task.delta) / task.eps**2


def losses(task, found, s):
    return task.loss(found.predict(s.points), s.labels) @ (s.counts / s.size)


def mistakes(task, found, s):
    return (found.predict(s.points) != s.labels) @ (s.counts / s.size)


def mean_over_perturbations(task, found, s):
    wrong = [
        (found.predict(np.asarray(task.perturbations(x))) != y).mean(axis=1)
        for x, y in zip(s.points, s.labels, strict=True)
    ]
    return s.counts @ np.array(wrong)


def select(task, oracle, rng, build=cover, size=enough, score=losses):
    found = build(task, oracle, rng)
    sample = oracle.labeled(max(1, math.ceil(size(task, len(found)))))
    return found[int(np.argmin(score(task, found, sample)))]


def discretized(task, oracle, rng, radius=lambda task: task.eps / (2 * task.c**2 * (1 + task.c1)), score=losses):
    r = radius(task)
    small = task.discretize(r)
    found = cover(small, oracle, rng, size=lambda n, eps, delta: n(task.c1 * r, delta / 2))
    return select(task, oracle, rng, build=lambda *_: found, score=score)


def told(reduction, **changes):
    """The reduction, run with wrong parameters."""
    return lambda task, oracle, rng: reduction(task.replacing(**{k: f(task) for k, f in changes.items()}), oracle, rng)


def query_members(task, oracle, rng, centred=True, stop=False):
    table, top = task.hypotheses, task.loss.largest
    if isinstance(table, impl.Conjunctions):
        table = impl.Table.restricting(table, np.array(list(itertools.product([0, 1], repeat=table.variables))))
    members, risks = [table.member(i) for i in range(table.size)], []
    for h in members:
        if centred:
            risks.append(top * (1 + oracle.query(lambda x, y, h=h: 2 * task.loss(h(x), y) / top - 1)) / 2)
        else:
            risks.append(top * oracle.query(lambda x, y, h=h: task.loss(h(x), y) / top))
        if stop and risks[-1] <= task.eps + top * task.tau:
            return h
    return members[int(np.argmin(risks))]


def private_size(task, count):
    return 4 * enough(task, count) + 32 * task.loss.largest * math.log(4 * count / task.delta) / task.eps / task.alpha


def gumbel(count, rng):
    return rng.gumbel(size=count)


def private(task, oracle, rng, scale=lambda task: 0.4 / task.loss.largest, size=private_size, noise=gumbel):
    found = cover(task, oracle, rng, size=lambda n, eps, delta: n(eps / 2 / task.loss.largest, delta / 2))
    s = oracle.labeled(math.ceil(size(task, len(found))))
    totals = task.loss(found.predict(s.points), s.labels) @ s.counts.astype(float)
    return found[int(np.argmax(noise(len(found), rng) - task.alpha * scale(task) * (totals - totals.min())))]


def reported(task, oracle, rng, width=lambda count, delta: math.sqrt(math.log(2 * count / delta) / 400), soft=False):
    found = cover(task, oracle, rng, size=lambda n, eps, delta: n(0.2, 0.2))
    errors = mistakes(task, found, oracle.labeled(200))
    if not soft:
        return found[int(errors.argmin())], errors.min() + width(len(found), task.delta)
    weights = np.exp(-200 * (errors - errors.min()))
    weights /= weights.sum()
    return impl.Posterior(list(found), weights), weights @ errors + width(len(found), task.delta)


class FlippingOracle(impl.SampleOracle):
    def __init__(self, instance, rng):
        super().__init__(instance.distribution, rng)
        self.eta, self.coins = instance.task.eta, rng

    def labeled(self, m):
        s = super().labeled(m)
        flips = self.coins.binomial(s.counts, self.eta)
        labels, counts = np.concatenate([s.labels, 1 - s.labels]), np.concatenate([s.counts - flips, flips])
        return impl.Sample(np.concatenate([s.points] * 2), labels, counts)


def clean_risk(instance):
    return lambda h: at_most(instance.distribution.risk(h), instance.task.eps)


class LabelNoise:
    def promises(self):
        clean = strategies.instances(realizable=True, eps=(0.01, 0.4))
        noisy = st.builds(lambda case, eta: case.replacing(eta=eta), clean, st.sampled_from([0.1, 0.4, 0.499]))
        return [pv.Likely("clean risk at most eps", [noisy], clean_risk, oracle=FlippingOracle)]


# Private mechanisms, all at epsilon 1


def noisy_sum(x, rng, size, scale=3.5):
    return np.sum(x) + rng.laplace(0, scale, size)


def histogram(x, rng, size, scale=2.4, shared=False, skip_empty=False):
    counts = np.bincount(np.asarray(x, int), minlength=4)
    noisy = counts + rng.laplace(0, scale, (size, 1 if shared else 4))
    return noisy * (counts > 0) if skip_empty else noisy


def noisy_argmax(q, rng, size, scale=2.4):
    return (q + rng.laplace(0, scale, (size, len(q)))).argmax(axis=1)


def above_threshold(q, rng, size, threshold_scale=2.4, query_scale=4.8, halt=True):
    above = q + rng.laplace(0, query_scale, (size, len(q))) >= rng.laplace(0, threshold_scale, (size, 1))
    return np.where(above.any(axis=1), above.argmax(axis=1), -1) if halt else above.astype(int)


def gaussian(x, rng, size, sigma=3.8):  # sqrt(2 ln(1.25/delta)) is 3.78
    return np.sum(x) + rng.normal(0, sigma, size)


def response(bit, rng, size, truthful=0.4):
    return np.where(rng.random(size) < truthful, bit, rng.integers(0, 2, size))


def mechanism(function, **options):
    return lambda data, rng, size: function(data, rng, size, **options)


def mean_with_true_count(x, rng):
    return np.mean(x) + rng.laplace(0, 1 / len(x))


def tail_cut(x, rng):
    return np.sum(x) + np.clip(rng.laplace(0, 1.2), -5, 5)


# Games and bandits


def hedge(task, oracle, rng, rate=lambda t, n: math.sqrt(8 * math.log(n) / t), mix=0, decay=1, shift=True):
    totals, eta = np.zeros(task.experts), rate(task.rounds, task.experts)
    for _ in range(task.rounds):
        weights = np.exp(-eta * (totals - shift * totals.min()))
        totals = decay * totals + oracle.play((1 - mix) * weights / weights.sum() + mix / task.experts)


def halving(task, oracle, rng, voters=None, share=0.5):
    alive = np.arange(task.hypotheses.size)
    for point in oracle:
        votes = task.hypotheses.predict(np.array([point]))[alive, 0]
        alive = alive[votes == oracle.predict(int(votes[:voters].mean() >= share))]


def perceptron(task, oracle, rng, bias=0, decay=1, unit=False):
    w, b = np.zeros(task.dimension), 0
    for x in oracle:
        guess = 1 if w @ x + b > 0 else -1
        y = oracle.predict(guess)
        if y != guess:
            w, b = decay * w + y * np.asarray(x), b + bias * y
            if unit and w.any():
                w /= np.linalg.norm(w)


def boost(task, oracle, rng, step=lambda gamma: 2 * gamma, memory=1, floor=0):
    margins = np.zeros(len(task.labels))
    for _ in range(task.rounds):
        weights = np.exp(-step(task.gamma) * (margins - margins.min()))
        weights = np.maximum(weights / weights.sum(), floor / len(weights))
        margins = memory * margins + task.labels * oracle.weak(weights / weights.sum())
    return np.ones(task.rounds)


def exp3(task, oracle, rng, weighted=True, explore=0, speed=1):
    k, totals = task.arms, np.zeros(task.arms)
    eta = speed * math.sqrt(2 * math.log(k) / (task.rounds * k))
    for u in rng.random(task.rounds):
        p = np.exp(-eta * (totals - totals.min()))
        p = (1 - explore) * p / p.sum() + explore / k
        arm = min(int(p.cumsum().searchsorted(u)), k - 1)
        totals[arm] += oracle.pull(arm) / (p[arm] if weighted else 1)


def ucb(task, oracle, rng, bonus=lambda t, n: np.sqrt(2 * math.log(t) / n)):
    pulls, totals = np.zeros(task.arms), np.zeros(task.arms)
    for t in range(task.rounds):
        arm = t if t < task.arms else int(np.argmin(totals / pulls - bonus(t, pulls)))
        pulls[arm] += 1
        totals[arm] += oracle.pull(arm)


def best_arm(task, oracle, rng, each=lambda k, eps, delta: 2 * math.log(2 * k / delta) / eps**2, skip=0):
    n = math.ceil(each(task.arms, task.eps, task.delta))
    return int(np.argmin([sum(oracle.pull(arm) for _ in range(n)) for arm in range(task.arms - skip)]))


# Means and intervals


def median_of_means(x, delta, blocks=None):
    k = blocks or math.ceil(8 * math.log(1 / delta))
    return np.median(x[: len(x) // k * k].reshape(k, -1).mean(axis=1))


def around(centre, radius):
    return centre - radius, centre + radius


def hoeffding(x, delta, log=math.log):
    return around(x.mean(), math.sqrt(log(2 / delta) / (2 * len(x))))


def bernstein(x, delta, linear=7 / 3):
    level = math.log(4 / delta)
    return around(x.mean(), math.sqrt(2 * x.var(ddof=1) * level / len(x)) + linear * level / (len(x) - 1))


def student(x, delta):
    return around(x.mean(), stats.t.isf(delta / 2, len(x) - 1) * x.std(ddof=1) / math.sqrt(len(x)))


def running(x, delta, spend=lambda t: t * (t + 1)):
    t = np.arange(1.0, len(x) + 1)
    return around(x.cumsum() / t, np.sqrt(np.log(2 * spend(t) / delta) / (2 * t)))


def conformal(scores, alpha, rank=lambda n, alpha: math.ceil((n + 1) * (1 - 0.8 * alpha))):
    k = rank(len(scores), alpha)
    return math.inf if k > len(scores) else np.sort(scores)[k - 1]


def both_sides(scores, alpha, share=0.5):
    return -conformal(-scores, share * alpha), conformal(scores, share * alpha)


# Other promises


def keeps_length(project, case, rng, size):
    """the squared length of a unit vector is kept within eps"""
    x = np.ones(case["d"]) / math.sqrt(case["d"])
    return at_most(abs((project(x, case["eps"], rng, size) ** 2).sum(axis=1) - 1), case["eps"])


def projection(x, eps, rng, size, density=1 / 3):  # Achlioptas, at delta 0.05
    k = math.ceil(math.log(40) / (eps**2 / 4 - eps**3 / 6))
    u = rng.random((size, k, len(x)))
    return (np.sign(u - 0.5) * (abs(u - 0.5) > (1 - density) / 2)) @ x / math.sqrt(k * density)


def finds_error(test, case, rng):
    """a wrong product is rejected"""
    n, (i, j, k) = 6, case
    a, b = rng.integers(0, 5, (2, n, n))
    c = a @ b
    c[i, j] += 1
    c[i, k] -= j != k
    return not test(a, b, c, rng)


def freivalds(a, b, c, rng, fresh=True):
    r = rng.integers(0, 2, (len(a), 7 if fresh else 1)).repeat(1 if fresh else 7, axis=1)
    return bool((a @ (b @ r) == c @ r).all())


def holds_chance(interval, case, heads):
    """the interval holds the chance of heads"""
    low, high = interval(heads, case[0])
    return bool(low <= case[1] <= high)


def beta_interval(heads, n, low=0.0, high=1.0, tail=0.02):
    bottom = stats.beta.ppf(tail, heads + low, n - heads + high) if heads else 0
    return bottom, stats.beta.isf(tail, heads + high, n - heads + low) if heads < n else 1


def false_share(procedure, case, rng, size):
    """the false discovery rate is at most 0.1"""
    p = rng.random((size, case["nulls"] + case["signals"]))
    p[:, case["nulls"] :] *= 1e-4
    rejected = procedure(p)
    return rejected[:, : case["nulls"]].sum(axis=1) / np.maximum(rejected.sum(axis=1), 1)


def step_up(p, offset=0):
    ordered, m = np.sort(p, axis=1), p.shape[1]
    passing = ordered <= 0.08 * (np.arange(1, m + 1) + offset) / m
    return p <= np.where(passing, ordered, -1).max(axis=1, keepdims=True)


def keeps_item(sampler, case, rng):
    """no item is kept over 1.2 times its share"""
    return float(sampler(case[0], rng) == case[1] % case[0])


def reservoir(n, rng, seen=1):
    kept = 0
    for i in range(1, n):
        if rng.integers(i + seen) == 0:
            kept = i
    return kept


def excess(descend, case, rng, size):
    """the expected excess loss is at most 1.2/sqrt(T)"""

    def gradient(w):
        return np.sign(w - case["best"]) * 0.5 + rng.choice([-0.5, 0.5], size)

    return 0.5 * abs(descend(gradient, case["T"], size) - case["best"])


def descent(gradient, rounds, size, step=lambda t, rounds: 1 / math.sqrt(rounds)):
    w, total = np.zeros(size), np.zeros(size)
    for t in range(1, rounds + 1):
        total += w
        w = np.clip(w - step(t, rounds) * gradient(w), -1, 1)
    return total / rounds


BOXES = pv.Realizable(classes=[impl.Rectangles()], eps=(0.02, 0.4), delta=(0.01, 0.4))
MATRIX = pv.Agnostic(loss=strategies.loss_matrices())
WIDE = pv.Privately(pv.Agnostic(loss=impl.MatrixLoss([[0, 3], [3, 0]])))
SUMS = pv.DifferentialPrivacy(1, strategies.neighbouring_data_sets((-1, 2)))
UNIT = pv.DifferentialPrivacy(1, strategies.neighbouring_data_sets((0, 1)))
GROWING = pv.DifferentialPrivacy(1, strategies.neighbouring_data_sets((0, 1), change="add or remove", rows=(2, 30)))
APPROXIMATE = pv.DifferentialPrivacy(1, strategies.neighbouring_data_sets((0, 1)), delta=1e-3)
BINS = pv.DifferentialPrivacy(1, strategies.neighbouring_data_sets(range(4)))
QUERIES = pv.DifferentialPrivacy(1, strategies.neighbouring_queries(8))
BIT = pv.DifferentialPrivacy(1, [(0, 1)])
EXPERTS = pv.Regret("sqrt(T ln(N))")
FINITE = pv.MistakeBound("ln(H)/ln(2) + 1")
MARGIN = pv.MistakeBound("(R/gamma)^2 + 1")
VOTE = pv.Boosting("exp(-3 gamma^2 T/2)")
ADVERSARIAL = pv.BanditRegret("2 sqrt(T K ln(K))")
STOCHASTIC = pv.BanditRegret("2 sqrt(T K ln(K))", adversarial=False)
ARM = pv.BestArm("K (2 ln(2 K/delta)/eps^2 + 2)")
MEAN = pv.MeanEstimation("9 sqrt(ln(1/delta)/n)")
LENGTH = pv.Probably(
    keeps_length, st.fixed_dictionaries({"d": st.integers(1, 12), "eps": st.floats(0.3, 0.9)}), delta=0.05
)
PRODUCT = pv.Probably(finds_error, st.tuples(*[st.integers(0, 5)] * 3), delta=0.01)
BINOMIAL = pv.Probably(
    holds_chance,
    st.tuples(st.integers(1, 40), st.floats(0.001, 0.999)),
    delta=0.05,
    outcomes=lambda case: enumerate(stats.binom.pmf(range(case[0] + 1), *case)),
)
DISCOVERIES = pv.InExpectation(
    false_share, st.fixed_dictionaries({"nulls": st.integers(1, 40), "signals": st.integers(0, 40)}), at_most=0.1
)
STREAM = pv.InExpectation(keeps_item, st.tuples(st.integers(2, 20), st.integers(0, 19)), at_most=lambda c: 1.2 / c[0])
DESCENT = pv.InExpectation(
    excess,
    st.fixed_dictionaries({"T": st.integers(4, 1000), "best": st.floats(-1, 1)}),
    at_most=lambda case: 1.2 / math.sqrt(case["T"]),
    cost=lambda case: 1 + case["T"] / 5,
)

CORRECT = {
    "base_learner": (base, pv.Realizable()),
    "box": (impl.on_arrays(tightest_box, lambda t: 5 * math.log(4 / t.delta) / t.eps), BOXES),
    "cover_and_select": (select, pv.Agnostic()),
    "matrix_loss": (impl.finite_labels, MATRIX),
    "cover": (cover, pv.NonUniformCover()),
    "uniform_cover": (impl.uniform_cover, pv.UniformCover()),
    "fractional_cover": (impl.fractional_cover, pv.FractionalCover()),
    "real_labels": (impl.c_agnostic, pv.CAgnostic()),
    "doubly_bounded": (impl.doubly_bounded, pv.DoublyBounded()),
    "malicious": (impl.malicious, pv.MaliciousNoise()),
    "covariate_shift": (impl.semi_private, pv.CovariateShift()),
    "class_shift": (impl.class_shift_semi_private, pv.ClassShift()),
    "robust": (impl.robust, pv.Robust()),
    "partial": (impl.partial_class, pv.Partial()),
    "query_members": (query_members, pv.StatisticalQueries()),
    "fair": (impl.metric_fair, pv.MetricFair()),
    "gumbel_selection": (private, pv.SemiPrivate()),
    "gumbel_wide_loss": (private, WIDE),
    "stable": (impl.stable, pv.Stable()),
    "union_risk_bound": (reported, pv.RiskBound()),
    "label_noise": (variant(select, size=lambda t, k: enough(t, k) / (1 - 2 * t.eta) ** 2), LabelNoise()),
    "laplace_sum": (mechanism(noisy_sum), SUMS),
    "histogram": (mechanism(histogram), BINS),
    "above_threshold": (mechanism(above_threshold), QUERIES),
    "gaussian": (mechanism(gaussian), APPROXIMATE),
    "hedge": (hedge, EXPERTS),
    "halving": (halving, FINITE),
    "perceptron": (perceptron, MARGIN),
    "boost": (boost, VOTE),
    "exp3": (exp3, ADVERSARIAL),
    "best_arm": (best_arm, ARM),
    "median_of_means": (median_of_means, MEAN),
    "empirical_bernstein": (bernstein, pv.MeanInterval()),
    "running_hoeffding": (running, pv.MeanInterval(anytime=True)),
    "two_sided_conformal": (both_sides, pv.Coverage()),
    "projection": (projection, LENGTH),
    "freivalds": (freivalds, PRODUCT),
    "clopper_pearson": (beta_interval, BINOMIAL),
    "step_up": (step_up, DISCOVERIES),
    "reservoir": (reservoir, STREAM),
    "descent": (descent, DESCENT),
}

FAULTS = {
    "swapped_eps_delta": (
        variant(base, size=lambda n, eps, delta: n(delta, eps)),
        pv.Realizable(),
        (
            "eps and delta are swapped. Instance: two members differing on mass 0.011, eps 0.01, delta 0.2. Failed "
            "147 of 200 runs, against 0.2 allowed."
        ),
    ),
    "capped_sample": (
        variant(base, size=lambda n, eps, delta: min(n(eps, delta), 10**6)),
        pv.Realizable(),
        (
            "The sample is capped at a million. Instance: two members differing on mass 2e-7, eps 1e-7, delta 0.1. "
            "Failed 162 of 200 runs, against 0.1 allowed."
        ),
    ),
    "fixed_confidence": (
        variant(base, size=lambda n, eps, delta: n(eps, 0.05)),
        pv.Realizable(),
        (
            "delta is fixed at 0.05. Instance: two members differing on mass 0.101, eps 0.1, delta 0.001. Failed 39 "
            "of 2000 runs, against 0.001 allowed."
        ),
    ),
    "accuracy_doubled": (
        variant(base, size=lambda n, eps, delta: n(2 * eps, delta)),
        pv.Realizable(),
        (
            "Asks for 2 eps in place of eps/2. Instance: Lazy learner, two constants on 100 equal points, eps 0.1, "
            "delta 0.1. Failed 50 of 50 runs, against 0.1 allowed."
        ),
    ),
    "box_one_side": (
        impl.on_arrays(tightest_box, lambda t: math.log(1 / t.delta) / t.eps),
        BOXES,
        (
            "The size is that for one side of four. Instance: 100 equal positive points on a cross, eps 0.1, delta "
            "0.1. Failed 138 of 200 runs, against 0.1 allowed."
        ),
    ),
    "counts_ignored": (
        variant(select, score=lambda t, c, s: (c.predict(s.points) != s.labels).sum(axis=1)),
        pv.Agnostic(),
        (
            "Distinct examples are scored without their counts. Instance: two constants, label 1 with chance 0.8, eps "
            "0.1, delta 0.1. Failed 200 of 200 runs, against 0.1 allowed."
        ),
    ),
    "realizable_rate": (
        variant(select, size=lambda t, k: enough(t, k) * t.eps),
        pv.Agnostic(),
        (
            "The size has 1/eps for 1/eps^2. Instance: two constants, label 1 with chance 0.5006, eps 0.001, delta "
            "0.1. Failed 78 of 200 runs, against 0.1 allowed."
        ),
    ),
    "rounded_scores": (
        variant(select, score=lambda t, c, s: losses(t, c, s).round(4)),
        pv.Agnostic(),
        (
            "Scores are rounded to four places. Instance: two constants, label 1 with chance 0.50002, eps 1e-5, delta "
            "0.1. Failed 200 of 200 runs, against 0.1 allowed."
        ),
    ),
    "int32_counts": (
        variant(select, score=lambda t, c, s: ((c.predict(s.points) != s.labels) @ s.counts).astype(np.int32)),
        pv.Agnostic(),
        (
            "Mistake counts overflow 32 bits. Instance: two constants, label 1 with chance 0.9, eps 1e-4, delta 0.1. "
            "Failed 200 of 200 runs, against 0.1 allowed."
        ),
    ),
    "no_union_bound": (
        variant(select, size=lambda t, k: math.log(2 / t.delta) / t.eps**2),
        pv.Agnostic(),
        (
            "No union bound over the cover. Instance: 1,000 random rows on 300 equal points, one with risk 0.37, eps "
            "0.1, delta 0.3. Failed 201 of 500 runs, against 0.3 allowed."
        ),
    ),
    "cover_truncated": (
        variant(select, build=variant(cover, keep=slice(256))),
        pv.Agnostic(),
        (
            "Only 256 members of the cover are scored. Instance: all labelings of 9 equal points, labels all 1, eps "
            "0.05, delta 0.1. Failed 30 of 30 runs, against 0.1 allowed."
        ),
    ),
    "cover_constant_confidence": (
        variant(select, build=variant(cover, size=lambda n, eps, delta: n(eps / 2, 0.5))),
        pv.Agnostic(),
        (
            "The cover is built at confidence 1/2. Instance: two members differing on mass 0.101, eps 0.1, delta "
            "0.005. Failed 51 of 1000 runs, against 0.005 allowed."
        ),
    ),
    "loss_transposed": (
        variant(select, score=lambda t, c, s: t.loss(s.labels, c.predict(s.points)) @ (s.counts / s.size)),
        MATRIX,
        (
            "The loss's arguments are swapped. Instance: two constants, losses 1 and 0.2, a fair label, eps 0.1, "
            "delta 0.1. Failed 200 of 200 runs, against 0.1 allowed."
        ),
    ),
    "loss_range_ignored": (
        variant(select, size=lambda t, k: enough(t, k) / t.loss.largest**2),
        pv.DoublyBounded(),
        (
            "The size ignores the loss's range. Instance: two constants 0 and 50, ClippedLoss(1, 50), chance 0.504, "
            "eps 0.3, delta 0.1. Failed 92 of 200 runs, against 0.1 allowed."
        ),
    ),
    "bounded_by_mistakes": (
        variant(select, score=mistakes),
        pv.DoublyBounded(),
        (
            "Selects by 0-1 loss. Instance: constants 0, 1, 2 with label chances 0.4, 0.25, 0.35, ClippedLoss(1, 2), "
            "eps 0.1, delta 0.1. Failed 200 of 200 runs, against 0.1 allowed."
        ),
    ),
    "cover_drops_last": (
        variant(cover, keep=slice(-1)),
        pv.NonUniformCover(),
        (
            "The last labeling is left out. Instance: two members differing on mass 0.5, target the second, eps 0.1, "
            "delta 0.1. Failed 200 of 200 runs, against 0.1 allowed."
        ),
    ),
    "cover_drops_rare_points": (
        variant(cover, size=lambda n, eps, delta: 100 * n(eps, delta), rare=0.25),
        pv.NonUniformCover(),
        (
            "Points lighter than eps/4 are dropped. Instance: two members differing on 40 points of mass 0.005, eps "
            "0.1, delta 0.1. Failed 200 of 200 runs, against 0.1 allowed."
        ),
    ),
    "uniform_without_union": (
        cover,
        pv.UniformCover(),
        (
            "A non-uniform cover is taken for a uniform one. Instance: 8 singletons on equal points, Unreliable with "
            "toll 50, eps 0.1, delta 0.1. Failed 61 of 200 runs, against 0.1 allowed."
        ),
    ),
    "fractional_off_by_one": (
        variant(one_of_cover, pick=lambda k, rng: rng.integers(max(k - 1, 1))),
        pv.FractionalCover(),
        (
            "The last labeling is never drawn. Instance: two members differing on mass 0.5, target the second, eps "
            "0.1, p 1/4. Failed 200 of 200 runs, against 0.75 allowed."
        ),
    ),
    "fractional_rounded_index": (
        variant(one_of_cover, pick=lambda k, rng: rng.binomial(k - 1, 0.5)),
        pv.FractionalCover(),
        (
            "The index is binomial, not uniform. Instance: 8 singletons on equal points, target the first, eps 0.05, "
            "p 1/16. Failed 595 of 600 runs, against 0.9375 allowed."
        ),
    ),
    "radius_square_root": (
        variant(discretized, radius=lambda t: math.sqrt(t.eps) / 2),
        pv.CAgnostic(),
        (
            "The square loss's grid is used for any loss. Instance: constants under absolute loss, one example, eps "
            "0.02, delta 0.1. With label 0.5: failed 30 of 30 runs, against 0.1 allowed."
        ),
    ),
    "mean_for_median": (
        variant(discretized, score=lambda t, c, s: (c.predict(s.points) - s.labels) ** 2 @ (s.counts / s.size)),
        pv.CAgnostic(),
        (
            "Selects by square loss under any loss. Instance: constants under absolute loss, label 1 with chance 0.25 "
            "and else 0, eps 0.02, delta 0.1. Failed 30 of 30 runs, against 0.1 allowed."
        ),
    ),
    "noise_ignored": (
        select,
        pv.MaliciousNoise(),
        (
            "The size does not grow as eta nears its limit. Instance: two members differing on mass 0.2005, eps 0.2, "
            "delta 0.05, eta 0.165, an adversary that backs the bad one. Failed 73 of 200 runs, against 0.05 allowed."
        ),
    ),
    "noise_rate_halved": (
        told(impl.malicious, eta=lambda t: t.eta / 2),
        pv.MaliciousNoise(),
        (
            "Plans for half the noise. Instance: two members differing on mass 0.2005, eps 0.2, delta 0.05, eta "
            "0.165, an adversary that backs the bad one. Failed 84 of 200 runs, against 0.05 allowed."
        ),
    ),
    "shift_drops_rare_points": (
        impl.Private(variant(cover, rare=0.25)),
        pv.CovariateShift(),
        (
            "Public points lighter than eps/4 are dropped. Instance: two members differing on private mass 0.12 and "
            "public mass 0.013, DensityRatio(10), eps 0.1, delta 0.1, alpha 1. Failed 200 of 200 runs, against 0.1 "
            "allowed."
        ),
    ),
    "shift_no_margin": (
        impl.Private(variant(cover, size=lambda n, eps, delta: n(eps, delta / 2))),
        pv.ClassShift(),
        (
            "The cover leaves no accuracy for the shift. Instance: two members differing on private mass 0.102 and "
            "public mass 0.053, eps 0.1, delta 0.005, alpha 1. Failed 28 of 1500 runs, against 0.005 allowed."
        ),
    ),
    "robust_plain_loss": (
        select,
        pv.Robust(),
        (
            "Selects by the unperturbed loss. Instance: two members of robust risk 0.7 and 0.3, the first wrong on "
            "just one of three perturbations, eps 0.1, delta 0.1. Failed 200 of 200 runs, against 0.1 allowed."
        ),
    ),
    "robust_mean_for_max": (
        variant(select, score=mean_over_perturbations),
        pv.Robust(),
        (
            "Averages over perturbations. Instance: two members of robust risk 0.7 and 0.3, the first wrong on just "
            "one of three perturbations, eps 0.1, delta 0.1. Failed 200 of 200 runs, against 0.1 allowed."
        ),
    ),
    "undefined_is_free": (
        variant(select, build=defined_cover, score=lambda t, c, s: (c.predict(s.points) == 1 - s.labels) @ s.counts),
        pv.Partial(),
        (
            "An undefined answer costs nothing. Instance: rows (undefined, 1) and (0, 0), labels (0, 1) with masses "
            "0.7 and 0.3, eps 0.1, delta 0.1. Failed 200 of 200 runs, against 0.1 allowed."
        ),
    ),
    "undefined_is_zero": (
        variant(select, build=defined_cover, score=lambda t, c, s: ((c.predict(s.points) > 0) != s.labels) @ s.counts),
        pv.Partial(),
        (
            "An undefined answer is read as 0. Instance: rows (undefined, 1) and (0, 0), labels (0, 1) with masses "
            "0.7 and 0.3, eps 0.1, delta 0.1. Failed 200 of 200 runs, against 0.1 allowed."
        ),
    ),
    "queries_half_range": (
        variant(query_members, centred=False),
        pv.StatisticalQueries(),
        (
            "Statistics use [0, 1] and not [-1, 1], which doubles the error. Instance: two constants, label 1 with "
            "chance 0.69, a learner that asks for the mean label, eps 0.1, tau 0.2, answers moved down and then up. "
            "Always fails, with excess 0.38 against 0.3."
        ),
    ),
    "queries_stop_early": (
        variant(query_members, stop=True),
        pv.StatisticalQueries(),
        (
            "Stops at an estimate within eps + B tau. Instance: rows (0, 0) and (0, 1) differing on mass 0.33, labels "
            "from the second, eps 0.2, tau 0.1, answers moved down. Always fails, with excess 0.33 against 0.3."
        ),
    ),
    "fairness_unchecked": (
        select,
        pv.MetricFair(),
        (
            "Unfair members are not filtered out. Instance: rows (0.5, 0.5) and (0.3, 0.68) on two equal points "
            "labeled 0 and 1, with distance and all parameters 0.1. Failed 50 of 50 runs, against 0.1 allowed."
        ),
    ),
    "fairness_slack_twice": (
        told(impl.metric_fair, gamma=lambda t: t.gamma + 2 * t.eps_gamma),
        pv.MetricFair(),
        (
            "The slack is added to gamma twice. Instance: rows (0.5, 0.5) and (0.3, 0.68) on two equal points labeled "
            "0 and 1, with distance and all parameters 0.1. Failed 50 of 50 runs, against 0.1 allowed."
        ),
    ),
    "exponent_not_halved": (
        variant(private, scale=lambda t: 1.0),
        pv.SemiPrivate(),
        (
            "The exponent lacks its 1/2. Instance: two constants, alpha 0.25, samples 0 and 8 flips from a tie. Label "
            "1 has chances 0.498 and 0.017 in 4000 runs each, where the first may be 0.122."
        ),
    ),
    "bounded_noise": (
        variant(private, noise=lambda k, rng: rng.uniform(-1, 1, k)),
        pv.SemiPrivate(),
        (
            "The noise is uniform. Instance: two constants, alpha 0.5, samples 0 and 5 flips from a tie. Label 1 has "
            "chances 0.472 and 0.000 in 1000 runs each, where the first may be 0.000."
        ),
    ),
    "private_size_without_alpha": (
        variant(private, size=enough),
        pv.SemiPrivate(),
        (
            "The size does not grow with 1/alpha. Instance: two constants, label always 1, eps 0.2, delta 0.1, alpha "
            "0.001. Failed 92 of 200 runs, against 0.1 allowed."
        ),
    ),
    "sensitivity_one": (
        variant(private, scale=lambda t: 0.5),
        WIDE,
        (
            "The sensitivity ignores a loss of 3. Instance: two constants, alpha 0.25, samples 0 and 4 flips from a "
            "tie. Label 1 has chances 0.399 and 0.033 in 3000 runs each, where the first may be 0.090."
        ),
    ),
    "stable_scale": (
        variant(private, scale=lambda t: 4.0),
        pv.Stable(),
        (
            "The logistic slope of 1/4 is spent without the factor 2 for a swap. Instance: two constants, alpha 0.05, "
            "samples 0 and 3 flips from a tie. Label 1 has chances 0.488 and 0.226 in 3000 runs each, where the first "
            "may be 0.376."
        ),
    ),
    "stable_public_part": (
        impl.semi_private,
        pv.Stable(),
        (
            "Only the labeled examples are protected. Instance: two members, alpha 0.1, one unlabeled example moved "
            "to where they differ. A prediction's chance moves from 0 to 1 in 100 runs each."
        ),
    ),
    "risk_no_union": (
        variant(reported, width=lambda k, delta: math.sqrt(math.log(2 / delta) / 400)),
        pv.RiskBound(),
        (
            "The bound for one hypothesis is given to the chosen one. Instance: 200 random rows on 300 equal points "
            "with fair labels, delta 0.1. Failed 71 of 100 runs, against 0.1 allowed."
        ),
    ),
    "risk_fast_rate": (
        variant(reported, width=lambda k, delta: math.log(k / delta) / 200),
        pv.RiskBound(),
        (
            "The realizable width is added to a training error. Instance: two constants, a fair label, delta 0.1. "
            "Failed 151 of 200 runs, against 0.1 allowed."
        ),
    ),
    "posterior_without_kl": (
        variant(reported, soft=True, width=lambda k, delta: math.sqrt(math.log(1 / delta) / 400)),
        pv.RiskBound(),
        (
            "The KL term is missing. Instance: 200 random rows on 300 equal points with fair labels, delta 0.1. "
            "Failed 27 of 30 runs, against 0.1 allowed."
        ),
    ),
    "noise_gap_not_squared": (
        variant(select, size=lambda t, k: enough(t, k) / (1 - 2 * t.eta)),
        LabelNoise(),
        (
            "1 - 2 eta is not squared. Instance: two members differing on mass 0.21, eps 0.2, delta 0.01, eta 0.499. "
            "Failed 85 of 400 runs, against 0.01 allowed."
        ),
    ),
    "sum_largest_for_range": (
        mechanism(noisy_sum, scale=2),
        SUMS,
        (
            "The sensitivity is the largest value, not the range. Instance: [2] and [-1], the event of an output "
            "above 2. Its chances are 0.5002 and 0.1116 in 400000 runs each."
        ),
    ),
    "histogram_sensitivity_one": (
        mechanism(histogram, scale=1),
        BINS,
        (
            "A replaced row moves two bins. Instance: [0] and [1], the event of bin 0 above 1 and bin 1 below 0. Its "
            "chances are 0.2501 and 0.03385 in 400000 runs each."
        ),
    ),
    "histogram_shared_noise": (
        mechanism(histogram, shared=True),
        BINS,
        (
            "One draw of noise serves all bins. Instance: [0] and [1], the event of bin 0 above bin 1. Its chances "
            "are 1 and 0 in 400000 runs each."
        ),
    ),
    "histogram_empty_bins": (
        mechanism(histogram, skip_empty=True),
        BINS,
        (
            "Empty bins get no noise. Instance: [0] and [1], the event of bin 1 at 0. Its chances are 1 and 0 in "
            "400000 runs each."
        ),
    ),
    "argmax_monotone_scale": (
        mechanism(noisy_argmax, scale=1.2),
        QUERIES,
        (
            "The scale suits only monotone queries. Instance: zeros and (-1, 1, ..., 1), the event that the first "
            "wins. Its chances are 0.1252 and 0.02346 in 400000 runs each."
        ),
    ),
    "threshold_without_noise": (
        mechanism(above_threshold, threshold_scale=0),
        QUERIES,
        (
            "The threshold has no noise. Instance: zeros and (1, ..., 1, -1), the event of halting at the last. Its "
            "chances are 0.003865 and 0.0007175 in 400000 runs each."
        ),
    ),
    "threshold_never_halts": (
        mechanism(above_threshold, halt=False),
        QUERIES,
        (
            "Goes on after the first positive. Instance: four 0.5s then four -0.5s, and their negation, the event of "
            "four positives then four negatives. Its chances are 0.00457 and 0.001065 in 400000 runs each."
        ),
    ),
    "gaussian_without_log": (
        mechanism(gaussian, sigma=1.5),
        APPROXIMATE,
        (
            "sigma lacks the factor in ln(1/delta). Instance: [1] and [0], the event of an output above 2.8. Its "
            "chances are 0.1142 and 0.031 in 400000 runs each."
        ),
    ),
    "response_wrong_coin": (
        mechanism(response, truthful=math.e / (1 + math.e)),
        BIT,
        (
            "A fair coin replaces the flip, at the flip's rate. Instance: bits 1 and 0, the event of output 1. Its "
            "chances are 0.8653 and 0.1348 in 400000 runs each."
        ),
    ),
    "mean_true_count": (
        mean_with_true_count,
        GROWING,
        (
            "The noise's scale reads the private count. Instance: [0, 0] and [0, 0, 1], the event of an output below "
            "-0.5. Its chances are 0.1801 and 0.03875 in 20000 runs each."
        ),
    ),
    "noise_clipped": (
        tail_cut,
        UNIT,
        (
            "The noise is clipped. Instance: [1] and [0], the event of an output above 5. Its chances are 0.0176 and "
            "0 in 20000 runs each."
        ),
    ),
    "hedge_constant_rate": (
        variant(hedge, rate=lambda t, n: 0.5),
        EXPERTS,
        (
            "The rate ignores the horizon. Instance: T 2000, N 2, the heavier expert loses. Always fails, with regret "
            "122.5 against 37.2."
        ),
    ),
    "hedge_rate_without_n": (
        variant(hedge, rate=lambda t, n: math.sqrt(2 / t)),
        EXPERTS,
        (
            "The rate ignores N. Instance: T 400, N 1000, all but one always lose. Always fails, with regret 98.2 "
            "against 52.6."
        ),
    ),
    "hedge_fixed_mixing": (
        variant(hedge, mix=0.02),
        EXPERTS,
        (
            "2% of uniform play is mixed in. Instance: T 10000, N 2, one always loses. Always fails, with regret "
            "129.1 against 83.3."
        ),
    ),
    "hedge_forgets": (
        variant(hedge, decay=0.99),
        EXPERTS,
        (
            "Old losses are discounted. Instance: T 10000, N 2, one always loses. Always fails, with regret 896.8 "
            "against 83.3."
        ),
    ),
    "hedge_underflow": (
        variant(hedge, shift=False),
        EXPERTS,
        ("Weights underflow. Instance: T 30000, N 20, all always lose. The weights become NaN."),
    ),
    "halving_few_voters": (
        variant(halving, voters=15),
        FINITE,
        (
            "Only the first 15 survivors vote. Instance: 300 rows in 20 blocks, a point for each block in turn, the "
            "target in the last. Always fails, with 19 mistakes against 9.2."
        ),
    ),
    "halving_low_quorum": (
        variant(halving, share=0.25),
        FINITE,
        (
            "A quarter of the votes carries label 1. Instance: 257 thresholds, each point cuts off a quarter, all "
            "labels 0. Always fails, with 16 mistakes against 9.0."
        ),
    ),
    "perceptron_decay": (
        variant(perceptron, decay=0.9),
        MARGIN,
        (
            "Weights shrink at each update. Instance: R 1, gamma 0.1, two mirrored points in turn. Always fails, with "
            "2000 mistakes against 101.0."
        ),
    ),
    "perceptron_unit_weights": (
        variant(perceptron, unit=True),
        MARGIN,
        (
            "Weights are normalized after each update. Instance: R 10, gamma 2, two mirrored points in turn. Always "
            "fails, with 2000 mistakes against 26.0."
        ),
    ),
    "boost_step_large": (
        variant(boost, step=lambda gamma: 1.0),
        VOTE,
        (
            "The step ignores gamma. Instance: a weak learner that errs greedily on as many examples as it may. With "
            "m 20, gamma 0.1, T 300 and the lightest first, the error is always 1 against 0.011."
        ),
    ),
    "boost_step_squared": (
        variant(boost, step=lambda gamma: gamma**2 / 2),
        VOTE,
        (
            "The step is quadratic in gamma. Instance: a weak learner that errs greedily on as many examples as it "
            "may. With m 20, gamma 0.1, T 300 and the earliest first, the error is always 0.2 against 0.011."
        ),
    ),
    "boost_forgets": (
        variant(boost, memory=0.9),
        VOTE,
        (
            "Margins are discounted. Instance: a weak learner that errs greedily on as many examples as it may. With "
            "m 20, gamma 0.1, T 300 and the earliest first, the error is always 0.05 against 0.011."
        ),
    ),
    "exp3_unweighted": (
        variant(exp3, weighted=False),
        ADVERSARIAL,
        (
            "Losses are not divided by their chance. Instance: T 4000, Bernoulli losses 0.4 and 0.8. Mean regret 548 "
            "(standard error 6) in 5 games, against 149."
        ),
    ),
    "exp3_fixed_exploration": (
        variant(exp3, explore=0.1),
        STOCHASTIC,
        (
            "A tenth of the rounds explore. Instance: T 10000, constant losses 0 and 1. Mean regret 564 (standard "
            "error 7) in 4 games, against 235."
        ),
    ),
    "ucb_no_bonus_root": (
        variant(ucb, bonus=lambda t, n: 0.5 / n),
        STOCHASTIC,
        (
            "The bonus has no root and no logarithm. Instance: T 5000, a Bernoulli loss 0.3 and a constant loss 0.49. "
            "Mean regret 363 (standard error 46) in 100 games, against 167."
        ),
    ),
    "ucb_against_adversary": (
        ucb,
        ADVERSARIAL,
        (
            "UCB is used against an adversary. Instance: T 1000, K 2, a loss of 1 on the arm that a rehearsal pulls. "
            "Mean regret 500 (standard error 0) in 2 games, against 74."
        ),
    ),
    "arm_eps_not_squared": (
        variant(best_arm, each=lambda k, eps, delta: 2 * math.log(2 * k / delta) / eps),
        ARM,
        (
            "eps is not squared. Instance: 5 Bernoulli arms near 1/2, the last better by 1.02 eps, eps 0.1, delta "
            "0.05. Failed 70 of 300 runs, against 0.05 allowed."
        ),
    ),
    "arm_no_union": (
        variant(best_arm, each=lambda k, eps, delta: math.log(2 / delta) / (2 * eps**2)),
        ARM,
        (
            "The size is that for estimating one arm. Instance: 50 Bernoulli arms near 1/2, the last better by 1.02 "
            "eps, eps 0.2, delta 0.4. Failed 283 of 400 runs, against 0.4 allowed."
        ),
    ),
    "arm_skips_last": (
        variant(best_arm, skip=1),
        ARM,
        (
            "The last arm is never tried. Instance: 3 Bernoulli arms near 1/2, the last better by 1.02 eps, eps 0.3, "
            "delta 0.1. Failed 50 of 50 runs, against 0.1 allowed."
        ),
    ),
    "mean_one_block": (
        partial(median_of_means, blocks=1),
        MEAN,
        (
            "One block gives the plain mean. Instance: n 200, delta 1e-6, a standardized Bernoulli(4e-6). Failed 23 "
            "of 20000 runs, against 1e-06 allowed."
        ),
    ),
    "mean_sorted_blocks": (
        lambda x, delta: median_of_means(np.sort(x), delta),
        MEAN,
        (
            "The data are sorted before blocking. Instance: n 5000, delta 0.05, a standardized Bernoulli(0.3). Failed "
            "100 of 100 runs, against 0.05 allowed."
        ),
    ),
    "mean_fixed_trim": (
        lambda x, delta: stats.trim_mean(x, 0.05),
        MEAN,
        (
            "The trimmed share is fixed. Instance: n 10000, delta 0.05, a standardized Bernoulli(0.05). Failed 100 of "
            "100 runs, against 0.05 allowed."
        ),
    ),
    "mean_clipped_at_zero": (
        lambda x, delta: median_of_means(np.clip(x, -(len(x) ** 0.5), len(x) ** 0.5), delta),
        MEAN,
        (
            "Clipping assumes a mean near 0. Instance: n 200, delta 0.05, mean 100 and variance 1. Failed 100 of 100 "
            "runs, against 0.05 allowed."
        ),
    ),
    "interval_student": (
        student,
        pv.MeanInterval(),
        (
            "A t interval is taken as exact. Instance: n 20, delta 0.05, Bernoulli(0.05). Failed 117 of 300 runs, "
            "against 0.05 allowed."
        ),
    ),
    "interval_no_range_term": (
        partial(bernstein, linear=0),
        pv.MeanInterval(),
        (
            "The range term is dropped. Instance: n 100, delta 0.05, Bernoulli(0.01). Failed 87 of 300 runs, against "
            "0.05 allowed."
        ),
    ),
    "interval_log10": (
        partial(hoeffding, log=math.log10),
        pv.MeanInterval(),
        (
            "The logarithm is in base 10. Instance: n 500, delta 0.001, Bernoulli(0.5). Failed 61 of 5000 runs, "
            "against 0.001 allowed."
        ),
    ),
    "anytime_no_union": (
        partial(running, spend=lambda t: 1),
        pv.MeanInterval(anytime=True),
        (
            "A fixed-time interval is watched throughout. Instance: n 10000, delta 0.05, Bernoulli(0.5). Failed 74 of "
            "600 runs, against 0.05 allowed."
        ),
    ),
    "conformal_n_for_n_plus_one": (
        partial(conformal, rank=lambda n, alpha: math.ceil(n * (1 - alpha))),
        pv.Coverage(),
        (
            "The rank uses n for n + 1. Instance: 10 uniform scores, alpha 0.1. Failed 869 of 5000 runs, against 0.1 "
            "allowed."
        ),
    ),
    "conformal_clamped": (
        partial(conformal, rank=lambda n, alpha: min(n, math.ceil((n + 1) * (1 - alpha)))),
        pv.Coverage(),
        (
            "The largest score stands for infinity. Instance: 10 uniform scores, alpha 0.02. Failed 431 of 5000 runs, "
            "against 0.02 allowed."
        ),
    ),
    "conformal_alpha_each_side": (
        partial(both_sides, share=1),
        pv.Coverage(),
        (
            "Each side spends the whole level. Instance: 200 uniform scores, alpha 0.1. Failed 805 of 5000 runs, "
            "against 0.1 allowed."
        ),
    ),
    "projection_too_sparse": (
        partial(projection, density=0.05),
        LENGTH,
        (
            "A very sparse matrix meets a sparse vector. Instance: d 1, eps 0.5. Failed 653 of 2000 runs, against "
            "0.05 allowed."
        ),
    ),
    "freivalds_same_vector": (
        partial(freivalds, fresh=False),
        PRODUCT,
        ("Every repeat uses the same vector. Instance: one wrong entry. Failed 146 of 300 runs, against 0.01 allowed."),
    ),
    "jeffreys_as_exact": (
        partial(beta_interval, low=0.5, high=0.5, tail=0.025),
        BINOMIAL,
        (
            "Jeffreys' interval is taken as exact. Instance: n 10, p 0.01. Fails with chance exactly 0.0956, against "
            "0.05."
        ),
    ),
    "step_up_rank_shifted": (
        partial(step_up, offset=1),
        DISCOVERIES,
        ("Ranks start at 2. Instance: 10 nulls and no signal. Mean score 0.1548 in 20000 runs, against 0.1."),
    ),
    "reservoir_off_by_one": (
        partial(reservoir, seen=2),
        STREAM,
        (
            "The count of items seen is one too high. Instance: 10 items, the first. Mean score 0.1893 in 4000 runs, "
            "against 0.12."
        ),
    ),
    "descent_fast_decay": (
        partial(descent, step=lambda t, rounds: 0.2 / t),
        DESCENT,
        (
            "The step suits a strongly convex loss. Instance: T 400, minimum at 1. Mean score 0.2246 in 500 runs, "
            "against 0.06."
        ),
    ),
}
