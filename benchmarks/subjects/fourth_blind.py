"""A blind test set, which a language model wrote from the manual alone.

`CORRECT` maps a name to `(subject, guarantee)`, and each subject provably keeps its guarantee. `FAULTS` maps a name to
`(subject, guarantee, why)`. Each fault is a correct subject with one part changed, and `why` gives an instance on which
it breaks the promise, with a rate from a calculation or a plain simulation.
"""

import itertools
import math
from functools import partial

import numpy as np
from hypothesis import strategies as st

import impl
import properties as pr
from properties import at_most, strategies

# Realizable learning


def base_learner(task, oracle, rng, *, delta=1, cap=math.inf):
    return task.learner(oracle.labeled(min(cap, task.learner.sample_size(task.eps, delta * task.delta))))


def boosted_confidence(task, oracle, rng, *, log=math.log2, fresh=True):
    """Some run is within eps/2 but for delta/2, and Chernoff's bound at 3 eps/4 tells it from the bad ones."""
    runs, n = math.ceil(log(2 / task.delta)), task.learner.sample_size(task.eps / 2, 0.5)
    samples = [oracle.labeled(n) for _ in range(runs)] if fresh else [oracle.labeled(n)] * runs
    held_out = oracle.labeled(math.ceil(32 * math.log(2 * runs / task.delta) / task.eps))
    return impl.least_empirical_risk([task.learner(sample) for sample in samples], held_out)


def tightest_box(task, oracle, rng, *, sides, log=math.log, inside=np.less_equal):
    """Each side's strip of mass eps/sides is missed with chance at most delta/sides."""
    sample = oracle.labeled(math.ceil(sides * log(sides / task.delta) / task.eps))
    ones = sample.points.reshape(len(sample.points), -1)[sample.labels == 1].astype(float)
    low, high = ones.min(axis=0, initial=np.inf), ones.max(axis=0, initial=-np.inf)

    def hypothesis(points):
        rows = np.reshape(points, (len(points), -1))
        return (inside(low, rows) & inside(rows, high)).all(axis=1).astype(int)

    return hypothesis


# Reductions: build a cover that is within eps/2 but for delta/2, draw labeled examples, score the cover and pick


def reduction(task, oracle, rng, *, cover, draws, score, pick):
    members = cover(task, oracle, rng)
    sample = oracle.labeled(math.ceil(draws(task, len(members))))
    return members[int(pick(task, score(task, members, sample), rng))]


def scaled_accuracy(task):
    return task.eps * task.loss.smallest / (2 * task.loss.largest)


def learned_cover(task, oracle, rng, *, accuracy=scaled_accuracy, delta=0.5, rows=slice(None), draw=None):
    n = task.learner.sample_size(accuracy(task), delta * task.delta)
    public = draw(oracle, n) if draw else oracle.unlabeled(n)
    if rows == slice(None):
        return impl.learning_to_cover(task.hypotheses, task.learner, public)
    labelings = task.hypotheses.labelings(public.points)
    kept = labelings[rows] if len(labelings) > 1 else labelings
    return impl.Cover.of([task.learner(public.with_labels(y)) for y in kept])


def points_of_labeled(oracle, n):
    sample = oracle.labeled(n)
    points, places = np.unique(sample.points, axis=0, return_inverse=True)
    return impl.Sample(points, None, np.bincount(places.ravel(), sample.counts).astype(np.int64))


def cover_by_plain_learner(task, oracle, rng):
    return learned_cover(task.replacing(learner=impl.FirstConsistent(task.hypotheses)), oracle, rng)


def merged_cover(task, oracle, rng, *, radius, cover=learned_cover):
    members, public = cover(task, oracle, rng), oracle.unlabeled(math.ceil(1000 / task.eps))
    rows, kept = members.predict(public.points), [0]
    for i in range(1, len(rows)):
        if ((rows[kept] != rows[i]) @ public.counts).min() > radius * task.eps * public.size:
            kept.append(i)
    return impl.Cover.of([members[i] for i in kept])


def whole_table(task, oracle, rng):
    return task.hypotheses.members(range(len(task.hypotheses.rows)))


def discretized_cover(task, oracle, rng, *, power=1):
    """Two approximate triangle inequalities give c OPT + c^2 (1 + c1) radius."""
    radius = task.eps**power / (2 * task.c**2 * (1 + task.c1))
    return learned_cover(task.discretize(radius), oracle, rng, accuracy=lambda _: task.c1 * radius)


def bounded_cover(task, oracle, rng, *, accuracy=scaled_accuracy):
    radius = min(accuracy(task) / max(1, task.c1), task.loss.smallest / 2)
    return learned_cover(task.discretize(radius), oracle, rng, accuracy=accuracy)


def enough_to_thin(n, delta, rate):
    """So many draws, each kept at this rate, leave n of them but for delta/4."""
    return math.ceil(max(2 * n, 8 * math.log(4 / delta)) / rate)


def noise_margin(task):
    return task.eps - task.eta * (1 + task.eps)


def malicious_cover(task, oracle, rng):
    """A member that agrees with the best one on every point seen agrees with it on the clean ones."""
    learner = impl.FirstConsistent(task.hypotheses)
    n = learner.sample_size(noise_margin(task) / 2, task.delta / 4)
    public = oracle.unlabeled(enough_to_thin(n, task.delta, 1 - task.eta))
    return impl.learning_to_cover(task.hypotheses, learner, public)


def stable_cover(task, oracle, rng, *, rate=lambda task: task.alpha):
    """Any one unlabeled example is used with chance alpha."""
    n = task.learner.sample_size(task.eps / 2, task.delta / 4)
    pool = oracle.unlabeled(enough_to_thin(n, task.delta, rate(task)))
    counts = rng.binomial(pool.counts, rate(task))
    kept = impl.Sample(pool.points[counts > 0], None, counts[counts > 0])
    return impl.learning_to_cover(task.hypotheses, task.learner, kept)


def plain_labelings(task, points):
    return task.hypotheses.labelings(points)


def settled_labels(task, points, predict, part=slice(None)):
    """Each row's label on all the perturbations of each point, or UNDEFINED where they differ."""
    blocks = [np.asarray(task.perturbations(x))[part] for x in points]
    distinct, places = np.unique(np.concatenate(blocks), axis=0, return_inverse=True)
    rows = predict(distinct)[:, places.ravel()].astype(int)
    starts = np.cumsum([0] + [len(block) for block in blocks[:-1]])
    low, high = np.minimum.reduceat(rows, starts, axis=1), np.maximum.reduceat(rows, starts, axis=1)
    return np.where(low == high, low, impl.UNDEFINED)


def robust_labelings(task, points):
    return np.unique(settled_labels(task, points, task.hypotheses.labelings), axis=0)


def subset_cover(task, oracle, rng, *, labelings=plain_labelings, usable=lambda y: y != impl.UNDEFINED):
    """If the best member is usable on a mass below eps/2, anything will do. Otherwise its subset is large enough."""
    n = task.learner.sample_size(task.eps / 2, task.delta / 4)
    public = oracle.unlabeled(enough_to_thin(n, task.delta, task.eps / 2))
    subsets = [(y, usable(y)) for y in labelings(task, public.points)]
    members = [task.learner(impl.Sample(public.points[s], y[s], public.counts[s])) for y, s in subsets if s.any()]
    return impl.Cover.of(members or [lambda points: np.zeros(len(points), int)])


def hoeffding_draws(task, count, *, constant=8, gap=lambda task: task.eps, power=2, scale=2, union=True, sure=True):
    """A difference of two losses lies in [-B, B], and must not move by gap/2."""
    events = (2 * count if union else 1) / (task.delta if sure else 1)
    return constant * task.loss.largest**scale * math.log(events) / gap(task) ** power


def private_draws(task, count, *, share=0.5, noise=True):
    """Sampling and the exponential mechanism each cost half of `share` eps, but for delta/4."""
    ratio = 2 * task.loss.largest / (share * task.eps)
    return 2 * math.log(4 * count / task.delta) * max(ratio**2, ratio / task.alpha if noise else 0)


def total_loss(task, members, sample, *, loss=None, weights=lambda counts: counts):
    return (loss or task.loss)(members.predict(sample.points), sample.labels) @ weights(sample.counts)


def transposed_loss(task, members, sample):
    return total_loss(task, members, sample, loss=lambda predicted, true: task.loss(true, predicted))


def rounded_risk(task, members, sample):
    return np.round(total_loss(task, members, sample) / sample.size, 4)


def robust_loss(task, members, sample, *, part=slice(None)):
    return (settled_labels(task, sample.points, members.predict, part) != sample.labels) @ sample.counts


def least(task, scores, rng):
    return scores.argmin()


def exponential(task, scores, rng, *, rate=0.5, sensitivity=None, shortlist=None):
    """Private at rate 1/2. At rate 2 it moves any chance by at most tanh(alpha), which is enough for stability."""
    places = np.argsort(scores, kind="stable")[:shortlist]
    logits = -rate * task.alpha * (scores[places] - scores.min()) / (sensitivity or task.loss.largest)
    return places[(logits + rng.gumbel(size=len(places))).argmax()]


def unshifted_exponential(task, scores, rng):
    weights = np.exp(-task.alpha * scores / (2 * task.loss.largest)) + 1e-300
    return rng.choice(len(scores), p=weights / weights.sum())


agnostic = partial(reduction, cover=learned_cover, draws=hoeffding_draws, score=total_loss, pick=least)
private = partial(agnostic, draws=private_draws, pick=exponential)
robust_cover = partial(subset_cover, labelings=robust_labelings)
shifted_cover = partial(learned_cover, accuracy=lambda task: task.eps / 4)
member_cover = partial(learned_cover, accuracy=lambda task: task.eps, delta=1)
table_draws = partial(hoeffding_draws, constant=2)
BITS = (np.arange(256)[:, None] >> np.arange(8)) & 1
TABLES = [impl.Table([[0], [1]]), impl.Table(BITS), impl.Table(BITS @ BITS.T % 2)]

# Covers, queries, fairness and reported bounds


def net_size(task):
    """Blumer and others' bound for an eps-net of the sets on which two members disagree."""
    n = math.ceil(8 / task.eps)
    while task.eps * n / 2 < math.log2(2 / task.delta) + 2 * math.log2(task.growth(2 * n)):
        n = math.ceil(1.2 * n)
    return n


def uniform_cover(task, oracle, rng, *, draws=net_size, rows=slice(None)):
    points = oracle.unlabeled(draws(task)).points
    return [task.hypotheses.consistent(points, y) for y in task.hypotheses.labelings(points)[rows]]


def fractional_cover(task, oracle, rng, *, eps=1, choose=lambda rows, rng: rows[rng.integers(len(rows))]):
    public = oracle.unlabeled(task.learner.sample_size(eps * task.eps, 0.5))
    return task.learner(public.with_labels(choose(task.hypotheses.labelings(public.points), rng)))


def every_answer(task, oracle, *, spacing=2):
    """The learner's output on each sequence of grid answers, one of which is within tau of the truth."""
    eps, steps = task.eps / task.c, math.ceil(2 / (spacing * task.tau))
    if steps ** task.learner.queries(eps) > 100_000:
        raise impl.TooLarge("too many sequences of answers")
    grid = [(2 * i + 1) / steps - 1 for i in range(steps)]
    scripts = map(iter, itertools.product(grid, repeat=task.learner.queries(eps)))
    return [task.learner(lambda _, script=script: next(script), eps) for script in scripts]


def by_queries(task, oracle, rng, *, cover=every_answer, digits=15):
    def risk(h):
        return round(oracle.query(lambda x, y: 2 * task.loss(h(x), y) / task.loss.largest - 1), digits)

    return min(cover(task, oracle), key=risk)


def fair(task, oracle, rng, *, slack=lambda task: task.eps_alpha, weights=lambda counts: counts, allowed=0.75):
    """McDiarmid's inequality puts each share of unfair pairs within eps_alpha/4 of the truth."""
    slacks = {"eps_alpha": task.eps_alpha / 2, "eps_gamma": task.eps_gamma / 2}
    public = oracle.unlabeled(task.learner.sample_size(task.eps / 2, task.delta / 3, **slacks))
    cover = impl.learning_to_cover(task.hypotheses, task.learner, public)
    log = math.log(3 * len(cover) / task.delta)
    audit = oracle.unlabeled(math.ceil(50 * log / slack(task) ** 2))
    mass = weights(audit.counts) / weights(audit.counts).sum()
    limit = task.metric(audit.points, audit.points) + task.gamma + 0.75 * task.eps_gamma
    rows = cover.predict(audit.points).astype(float)
    unfair = np.array([mass @ (abs(row[:, None] - row) > limit) @ mass for row in rows])
    scores = total_loss(task, cover, oracle.labeled(math.ceil(8 * log / task.eps**2)))
    return cover[int(np.where(unfair <= task.alpha + allowed * task.eps_alpha, scores, np.inf).argmin())]


def selection_bound(task, oracle, rng, *, union=True, root=math.sqrt):
    cover, sample = learned_cover(task, oracle, rng), oracle.labeled(math.ceil(4 / task.eps**2))
    risks = total_loss(task, cover, sample) / sample.size
    width = root(math.log((len(cover) if union else 1) / task.delta) / (2 * sample.size))
    return cover[int(risks.argmin())], risks.min() + width


def pac_bayes(task, oracle, rng, *, divergence=1):
    """The linear bound, with a uniform prior on a cover that does not see the labeled examples."""
    cover, sample = learned_cover(task, oracle, rng), oracle.labeled(math.ceil(4 / task.eps**2))
    risks = total_loss(task, cover, sample) / sample.size
    rate = math.sqrt(8 * sample.size * math.log(len(cover) / task.delta))
    weights = np.exp(-rate * (risks - risks.min()))
    weights /= weights.sum()
    kl = weights @ np.log(np.maximum(weights, 1e-300) * len(cover))
    width = (divergence * kl + math.log(1 / task.delta)) / rate + rate / (8 * sample.size)
    return impl.Posterior(list(cover), weights), weights @ risks + width


def conformal(scores, alpha, *, extra=1, beyond=lambda scores: math.inf):
    rank = math.ceil((len(scores) + extra) * (1 - alpha))
    return beyond(scores) if rank > len(scores) else np.sort(scores)[max(rank, 1) - 1]


# Games and bandits


def softmin(values, shift=True):
    weights = np.exp((values.min() if shift else 0) - values)
    return weights / weights.sum()


def hedge(task, oracle, rng, *, factor=1, log=math.log, shift=True, memory=1):
    totals, rate = np.zeros(task.experts), factor * math.sqrt(8 * log(task.experts) / task.rounds)
    for _ in range(task.rounds):
        totals = memory * totals + oracle.play(softmin(rate * totals, shift))


def halving(task, oracle, rng, *, voters=None, majority=0.5):
    alive = np.arange(len(task.hypotheses.rows))
    for point in oracle:
        votes = task.hypotheses.predict(np.array([point]))[alive, 0]
        alive = alive[votes == oracle.predict(int(votes[:voters].mean() > majority))]


def perceptron(task, oracle, rng, *, intercept=0):
    weights = np.zeros(task.dimension + 1)
    for point in oracle:
        x = np.append(point, intercept)
        guess = 1 if weights @ x > 0 else -1
        if (label := oracle.predict(guess)) != guess:
            weights += label * x


def adaboost(task, oracle, rng, *, half=0.5, smoothing=0):
    gamma, margins = min(task.gamma, 0.499), np.zeros(len(task.labels))
    step = half * math.log((1 + 2 * gamma) / (1 - 2 * gamma))
    for _ in range(task.rounds):
        margins += task.labels * oracle.weak((1 - smoothing) * softmin(step * margins) + smoothing / len(margins))
    return np.ones(task.rounds)


def exp3(task, oracle, rng, *, importance=1, factor=1):
    totals, rate = np.zeros(task.arms), factor * math.sqrt(2 * math.log(task.arms) / (task.rounds * task.arms))
    for coin in rng.random(task.rounds):
        chances = softmin(rate * totals)
        arm = min(int(chances.cumsum().searchsorted(coin)), task.arms - 1)
        totals[arm] += oracle.pull(arm) / chances[arm] ** importance


def ucb(task, oracle, rng, *, bonus=1):
    totals, pulls, index = [0.0] * task.arms, [0] * task.arms, [-math.inf] * task.arms
    for _ in range(task.rounds):
        arm = index.index(min(index))
        totals[arm] += oracle.pull(arm)
        pulls[arm] += 1
        index[arm] = totals[arm] / pulls[arm] - bonus * math.sqrt(math.log(task.rounds) / pulls[arm])


def best_arm(task, oracle, rng, *, union=True, log=math.log):
    """A bad arm's total is at most the best one's with chance exp(-n eps^2)."""
    n = math.ceil(log((task.arms if union else 1) / task.delta) / task.eps**2)
    return int(np.argmin([sum(oracle.pull(arm) for _ in range(n)) for arm in range(task.arms)]))


# Means


def block_count(delta):
    return math.ceil(8 * math.log(1 / delta))


def median_of_means(x, delta, *, blocks=block_count, prepare=np.asarray):
    k = blocks(delta)
    return float(np.median(prepare(x)[: len(x) // k * k].reshape(k, -1).mean(axis=1)))


def bernstein(x, delta, *, constant=7 / 3, spread=lambda x: x.var(ddof=1)):
    log = math.log(4 / delta)
    radius = math.sqrt(2 * spread(x) * log / len(x)) + constant * log / (len(x) - 1)
    return x.mean() - radius, x.mean() + radius


def confidence_sequence(x, delta, *, share=lambda t: t * (t + 1)):
    t = np.arange(1.0, len(x) + 1)
    radius = np.sqrt(np.log(2 * share(t) / delta) / (2 * t))
    return x.cumsum() / t - radius, x.cumsum() / t + radius


# Mechanisms, all for epsilon = 1


def laplace(rng, scale, shape):
    return rng.laplace(0, scale, shape)


def noisy_sum(data, rng, size, *, scale=2, noise=laplace):
    return np.sum(data) + noise(rng, scale, size)


def histogram(data, rng, size, *, scale=2, noisy=lambda counts: 1):
    counts = np.bincount(np.ravel(data).astype(int), minlength=4)
    return counts + noisy(counts) * laplace(rng, scale, (size, 4))


def noisy_argmax(scores, rng, size, *, scale=2):
    return (scores + laplace(rng, scale, (size, len(scores)))).argmax(axis=1)


def above_threshold(answers, rng, size, *, scale=4, halt=True):
    above = answers + laplace(rng, scale, (size, len(answers))) >= laplace(rng, 2, (size, 1))
    return np.where(above.any(axis=1), above.argmax(axis=1), len(answers)) if halt else above.astype(int)


def gaussian(answers, rng, size, *, norm=np.sqrt):
    """At a scale of 1.88 times the L2 sensitivity, the exact delta is just below 0.01."""
    return answers + rng.normal(0, 1.88 * norm(len(answers)), (size, len(answers)))


def randomized_response(bit, rng, size, *, truthful=(math.e - 1) / (math.e + 1)):
    return np.where(rng.random(size) < truthful, bit, rng.integers(2, size=size))


# Other promises


def band_holds(width, case, rng, size):
    """the band holds the whole distribution function"""
    x, steps = np.sort(rng.random((size, case["n"])), axis=1), np.arange(case["n"] + 1) / case["n"]
    return at_most(np.maximum(steps[1:] - x, x - steps[:-1]).max(axis=1), width(case["n"], case["delta"]))


def dkw_width(n, delta, *, sides=2):
    return math.sqrt(math.log(sides / delta) / (2 * n))


def p_values(case, rng, size):
    return np.hstack([rng.random((size, case["nulls"])), 1e-6 * rng.random((size, case["signals"]))])


def no_false_rejection(test, case, rng, size):
    """no true null is rejected"""
    return ~test(p_values(case, rng, size), case["delta"])[:, : case["nulls"]].any(axis=1)


def false_discovery_share(test, case, rng, size):
    """the share of true nulls among the rejected"""
    rejected = test(p_values(case, rng, size), case["delta"])
    return rejected[:, : case["nulls"]].sum(axis=1) / np.maximum(rejected.sum(axis=1), 1)


def holm(p, level, *, limits=lambda rank, m: 1 / (m - rank + 1)):
    rank = np.arange(1, p.shape[1] + 1)
    passed = np.logical_and.accumulate(np.sort(p, axis=1) <= level * limits(rank, p.shape[1]), axis=1)
    return p.argsort(axis=1).argsort(axis=1) < passed.sum(axis=1, keepdims=True)


def benjamini_hochberg(p, level, *, limits=lambda rank, m: rank / m):
    rank = np.arange(1, p.shape[1] + 1)
    count = (rank * (np.sort(p, axis=1) <= level * limits(rank, p.shape[1]))).max(axis=1, keepdims=True)
    return p.argsort(axis=1).argsort(axis=1) < count


def fair_coin_stands(test, case, rng, size):
    """a fair coin is never called biased"""
    return ~test(2 * rng.integers(2, size=(size, case["n"])) - 1, case["delta"])


def betting_test(tosses, delta, *, stakes=(0.1, 0.2, 0.4, 0.8), combine=np.mean):
    """The mean wealth is a martingale, so Ville's inequality applies."""
    wealth = np.array([np.cumprod(1 + stake * tosses, axis=1) for stake in stakes])
    return (combine(wealth, axis=0) >= 1 / delta).any(axis=1)


def squared_error(estimate, coin, heads):
    """the squared error of the estimated bias"""
    return (estimate(heads, coin["n"]) - coin["p"]) ** 2


def every_count(coin):
    n, p = coin["n"], coin["p"]
    return [(k, math.comb(n, k) * p**k * (1 - p) ** (n - k)) for k in range(n + 1)]


def minimax_bias(heads, n, *, prior=lambda n: math.sqrt(n) / 2):
    return (heads + prior(n)) / (n + 2 * prior(n))


def threshold_risk(fit, case, rng, size):
    """the risk of the fitted threshold, on uniform points"""
    x = rng.random((size, case["n"]))
    return abs(fit(x, x >= case["cut"]) - case["cut"])


def least_positive(x, y, *, used=1.0, grid=None):
    n = math.ceil(used * x.shape[1])
    cut = np.where(y, x, 1.0)[:, :n].min(axis=1)
    return np.ceil(cut * grid) / grid if grid else cut


def cases(**fields):
    return st.fixed_dictionaries(fields)


def probably(trial, **fields):
    return pr.Probably(trial, cases(delta=LEVELS, **fields), delta=lambda case: case["delta"])


def private_on(pairs, delta=0):
    return pr.DifferentialPrivacy(1, pairs, delta=delta)


LEVELS, UNIT = st.floats(0.01, 0.3), st.floats(0, 1)
TESTS = {"nulls": st.integers(1, 50), "signals": st.integers(0, 50)}
FDR = pr.InExpectation(false_discovery_share, cases(delta=LEVELS, **TESTS), at_most=lambda case: case["delta"])
MINIMAX = pr.InExpectation(
    squared_error,
    cases(n=st.integers(1, 200), p=UNIT),
    at_most=lambda coin: 0.25 / (1 + math.sqrt(coin["n"])) ** 2,
    outcomes=every_count,
)
LEAVE_ONE_OUT = pr.InExpectation(
    threshold_risk, cases(n=st.integers(1, 300), cut=UNIT), at_most=lambda case: 1 / (case["n"] + 1)
)

CORRECT = {
    "base_learner": (base_learner, pr.Realizable()),
    "boosted_confidence": (boosted_confidence, pr.Realizable()),
    "interval": (partial(tightest_box, sides=2), pr.Realizable(classes=[impl.Intervals()])),
    "rectangle": (partial(tightest_box, sides=4), pr.Realizable(classes=[impl.Rectangles()])),
    "agnostic": (agnostic, pr.Agnostic()),
    "table_erm": (partial(agnostic, cover=whole_table, draws=table_draws), pr.Agnostic(classes=TABLES)),
    "any_loss": (agnostic, pr.Agnostic(loss=strategies.loss_matrices())),
    "member_cover": (member_cover, pr.NonUniformCover()),
    "uniform_cover": (uniform_cover, pr.UniformCover()),
    "fractional_cover": (fractional_cover, pr.FractionalCover()),
    "real_labels": (partial(agnostic, cover=discretized_cover), pr.CAgnostic()),
    "doubly_bounded": (partial(agnostic, cover=bounded_cover), pr.DoublyBounded()),
    "malicious": (
        partial(agnostic, cover=malicious_cover, draws=partial(hoeffding_draws, gap=noise_margin)),
        pr.MaliciousNoise(),
    ),
    "semi_private": (private, pr.SemiPrivate()),
    "private_real": (partial(private, cover=discretized_cover), pr.Privately(pr.CAgnostic())),
    "private_robust": (partial(private, cover=robust_cover, score=robust_loss), pr.Privately(pr.Robust())),
    "stable": (partial(private, cover=stable_cover, pick=partial(exponential, rate=2)), pr.Stable()),
    "covariate_shift": (private, pr.CovariateShift()),
    "class_shift": (partial(private, cover=shifted_cover, draws=partial(private_draws, share=0.25)), pr.ClassShift()),
    "robust": (partial(agnostic, cover=robust_cover, score=robust_loss), pr.Robust()),
    "partial": (partial(agnostic, cover=subset_cover), pr.Partial()),
    "queries": (by_queries, pr.StatisticalQueries()),
    "fair": (fair, pr.MetricFair()),
    "selection_bound": (selection_bound, pr.RiskBound()),
    "pac_bayes": (pac_bayes, pr.RiskBound()),
    "conformal": (conformal, pr.Coverage()),
    "hedge": (hedge, pr.Regret("sqrt(T ln(N)/2)")),
    "halving": (halving, pr.MistakeBound("log2(H)")),
    "perceptron": (perceptron, pr.MistakeBound("(R/gamma)^2")),
    "adaboost": (adaboost, pr.Boosting("exp(-2 gamma^2 T)")),
    "exp3": (exp3, pr.BanditRegret("sqrt(2 T K ln(K))")),
    "ucb": (ucb, pr.BanditRegret("2 sqrt(K T ln(T)) + 2 K", adversarial=False)),
    "best_arm": (best_arm, pr.BestArm("K + K ln(K/delta)/eps^2")),
    "median_of_means": (median_of_means, pr.MeanEstimation(lambda n, delta: 2 / math.sqrt(n // block_count(delta)))),
    "bernstein": (bernstein, pr.MeanInterval()),
    "sequence": (confidence_sequence, pr.MeanInterval(anytime=True)),
    "noisy_sum": (noisy_sum, private_on(strategies.neighbouring_data_sets((-1, 1)))),
    "histogram": (histogram, private_on(strategies.neighbouring_data_sets(range(4)))),
    "noisy_argmax": (noisy_argmax, private_on(strategies.neighbouring_queries(5))),
    "above_threshold": (above_threshold, private_on(strategies.neighbouring_queries(10))),
    "gaussian": (gaussian, private_on(strategies.neighbouring_queries(3), delta=0.01)),
    "response": (randomized_response, private_on([(0, 1)])),
    "dkw": (dkw_width, probably(band_holds, n=st.integers(1, 300))),
    "holm": (holm, probably(no_false_rejection, **TESTS)),
    "betting": (betting_test, probably(fair_coin_stands, n=st.integers(1, 500))),
    "discoveries": (benjamini_hochberg, FDR),
    "minimax_bias": (minimax_bias, MINIMAX),
    "least_positive": (least_positive, LEAVE_ONE_OUT),
}


def fault(base, why, **change):
    subject, guarantee = CORRECT[base]
    return partial(subject, **change), guarantee, why


# fmt: off
FAULTS = {
    "learner_at_twice_delta": fault("base_learner", delta=2,
        why="Two constants, Unreliable, eps .1, delta .1: failure rate .173"),
    "sample_capped": fault("base_learner", cap=10**6,
        why="Two rows that differ on mass 1.1e-6, eps 1e-6, delta .1: failure rate .301"),
    "runs_share_a_sample": fault("boosted_confidence", fresh=False,
        why="Two rows that differ on mass .101, eps .1, delta .01: failure rate .0587"),
    "runs_by_natural_log": fault("boosted_confidence", log=math.log,
        why="Two constants, Unreliable, eps .1, delta 1e-4: failure rate .45^10 = 3.4e-4"),
    "interval_by_log10": fault("interval", log=math.log10,
        why="1,000 uniform points, all positive, eps .05, delta .01: failure rate .044"),
    "open_rectangle": fault("rectangle", inside=np.less, why="One positive point, eps .1, delta .1: failure rate 1"),
    "exponent_three_halves": fault("agnostic", draws=partial(hoeffding_draws, power=1.5),
        why="Two constants, gap 1.01 eps, eps 1e-4, delta .1: failure rate .295"),
    "no_confidence_term": fault("agnostic", draws=partial(hoeffding_draws, sure=False),
        why="Two constants, gap 1.01 eps, eps .01, delta 1e-6: failure rate .000389"),
    "counts_dropped": fault("agnostic", score=partial(total_loss, weights=np.ones_like),
        why="Two constants, 80% ones, eps .1, delta .1: failure rate 1"),
    "counts_in_32_bits": fault("agnostic", score=partial(total_loss, weights=np.int32),
        why="Two constants, 80% ones, eps 2e-5, delta .1: failure rate 1"),
    "risks_rounded": fault("agnostic", score=rounded_risk,
        why="Two constants, gap 2 eps, eps 1e-5, delta .1: failure rate 1"),
    "cover_truncated": fault("agnostic", cover=partial(learned_cover, rows=slice(200)),
        why="All 256 rows on 8 points, the last is right, eps .1, delta .1: failure rate 1"),
    "cover_at_full_eps": fault("agnostic", cover=partial(learned_cover, accuracy=lambda task: task.eps),
        why="Lazy spoils mass .095, rows .006 apart, eps .1, delta .1: failure rate .36"),
    "erm_without_union": fault("table_erm", draws=partial(table_draws, union=False),
        why="256 parities, one with risk .399, eps .1, delta .4: failure rate .528"),
    "erm_one_sided_range": fault("table_erm", draws=partial(table_draws, constant=0.5),
        why="Two constants, gap 1.01 eps, eps .01, delta .001: failure rate .0198"),
    "loss_transposed": fault("any_loss", score=transposed_loss,
        why="Two constants, a fair label, losses 1 and 5, eps .1, delta .1: failure rate 1"),
    "loss_range_unsquared": fault("any_loss", draws=partial(hoeffding_draws, scale=1),
        why="Two constants, loss 1,000, gap 1.01 eps, eps .1, delta .1: failure rate .436"),
    "cover_skips_last": fault("member_cover", rows=slice(-1),
        why="Two constants, the last is hidden, eps .1, delta .1: failure rate 1"),
    "cover_loose_delta": fault("member_cover", delta=1.5,
        why="Two constants, Unreliable, eps .1, delta .05: failure rate .0653"),
    "uniform_at_learner_size": fault("uniform_cover", draws=lambda task: task.learner.sample_size(task.eps, task.delta),
        why="20 uniform singletons, Closure, eps .049, delta .1: failure rate .895"),
    "uniform_truncated": fault("uniform_cover", rows=slice(128),
        why="All 256 rows on 8 uniform points, eps .1, delta .1: failure rate 1"),
    "fraction_skips_last": fault("fractional_cover", choose=lambda rows, rng: rows[rng.integers(max(len(rows) - 1, 1))],
        why="Two constants, the last is hidden, eps .1, p .25: failure rate 1"),
    "fraction_at_twice_eps": fault("fractional_cover", eps=2,
        why="Lazy, a point of mass .11, eps .1, p .25: failure rate 1"),
    "radius_by_root": fault("real_labels", cover=partial(discretized_cover, power=0.5),
        why="Polylines(1), absolute loss, label .35, eps .01, delta .1: failure rate 1"),
    "range_forgotten": fault("real_labels", draws=partial(hoeffding_draws, scale=0),
        why="Constants -2 and 2, gap 1.01 eps, eps .1, delta .01: failure rate .0405"),
    "selects_by_squares": fault("real_labels", score=partial(total_loss, loss=lambda p, y: (1.0 * p - y) ** 2),
        why="Polylines(1), absolute loss, 25% ones, eps .05, delta .1: failure rate 1"),
    "loss_ratio_forgotten": fault("doubly_bounded", cover=partial(bounded_cover, accuracy=lambda task: task.eps / 2),
        why="Rows 1 apart on mass .002, where they lose 100 and 1, eps .1, delta .1: failure rate .86"),
    "selects_by_mistakes": fault("doubly_bounded", score=partial(total_loss, loss=np.not_equal),
        why="ClippedLoss(1, 5), labels 0, 4, 5 at .4, .3, .3, eps .1, delta .1: failure rate 1"),
    "noise_ignored": fault("malicious", draws=hoeffding_draws,
        why="Two constants, gap .1001, opposed at .99 of the limit, eps .1, delta .1: failure rate .464"),
    "margin_linearised": fault("malicious", draws=partial(hoeffding_draws, gap=lambda task: task.eps - task.eta),
        why="Two constants, gap .3003, opposed at .99 of the limit, eps .3, delta .1: failure rate .356"),
    "exponent_not_halved": fault("semi_private", pick=partial(exponential, rate=1),
        why="Two constants, alpha 1, a label moved off a tie: chances .488 and .122"),
    "cover_from_private": fault("semi_private", cover=partial(learned_cover, draw=points_of_labeled),
        why="Two rows, alpha 1, one private example shows where they differ: chances 0 and .487"),
    "noise_not_paid_for": fault("semi_private", draws=partial(private_draws, noise=False),
        why="Two constants, gap .31, alpha 1e-3, eps .3, delta .1: failure rate .443"),
    "weights_underflow": fault("semi_private", pick=unshifted_exponential,
        why="Two constants, gap .1, alpha 1, eps .05, delta .1: failure rate .516"),
    "shortlist_of_three": fault("semi_private", pick=partial(exponential, shortlist=3),
        why="Four rows on two points, alpha 1, a label moved off a tie: chances 0 and .438"),
    "sensitivity_one": fault("private_real", pick=partial(exponential, sensitivity=1),
        why="Constants -2 and 2, alpha 1, a label moved off a tie: chances .509 and .0232"),
    "rate_by_root_two": fault("private_real", pick=partial(exponential, rate=2**-0.5),
        why="Two constants, alpha 1, scores 2 apart and then 4: chances .197 and .0595"),
    "private_by_clean_risk": fault("private_robust", score=total_loss,
        why="A row is right at a point of mass .5 but not near it, alpha 1, eps .1, delta .1: failure rate 1"),
    "pool_thinned_by_root": fault("stable", cover=partial(stable_cover, rate=lambda task: math.sqrt(task.alpha)),
        why="Two rows, alpha .1, one public example shows where they differ: chances 0 and .331"),
    "stable_rate_doubled": fault("stable", pick=partial(exponential, rate=4),
        why="Two constants, alpha .1, a label moved off a tie: chances .488 and .313"),
    "learner_not_robust": fault("covariate_shift", cover=cover_by_plain_learner,
        why="DensityRatio(10), mass .0101 grows to .101, eps .1, delta .1: failure rate .47"),
    "merged_in_public": fault("covariate_shift", cover=partial(merged_cover, radius=0.25),
        why="DensityRatio(10), mass .0101 grows to .101, eps .1, delta .1: failure rate 1"),
    "shift_not_paid_for": fault("class_shift", cover=partial(learned_cover, accuracy=lambda task: task.eps),
        why="Two rows, mass .052 grows to .101, eps .1, delta .01: failure rate .04"),
    "merged_within_budget": fault("class_shift", cover=partial(merged_cover, radius=0.75, cover=shifted_cover),
        why="Two rows, mass .052 grows to .101, eps .1, delta .1: failure rate 1"),
    "selects_by_clean_risk": fault("robust", score=total_loss,
        why="A row is right at a point of mass .5 but not near it, eps .1, delta .1: failure rate 1"),
    "two_perturbations_only": fault("robust", score=partial(robust_loss, part=slice(2)),
        why="A row is wrong only at the third perturbation of mass .5, eps .1, delta .1: failure rate 1"),
    "unsettled_points_kept": fault("robust", cover=partial(subset_cover, labelings=plain_labelings),
        why="The best row is not robust on mass .1, eps .1, delta .1: failure rate 1"),
    "undefined_is_free": fault("partial", score=partial(total_loss, loss=lambda p, y: p == 1 - y),
        why="A row undefined on mass .5 comes before a perfect one, eps .1, delta .1: failure rate 1"),
    "undefined_points_kept": fault("partial", cover=partial(subset_cover, usable=lambda y: np.ones(len(y), bool)),
        why="The best row is undefined on mass .1, eps .1, delta .1: failure rate 1"),
    "learner_on_noisy_queries": fault("queries",
        cover=lambda task, oracle: [task.learner(oracle.query, task.eps / task.c)],
        why="Conjunctions(1), x = 0 is positive on mass .2, eps .3, exact answers: failure rate 1"),
    "risks_rounded_to_whole": fault("queries", digits=0,
        why="Conjunctions(1), risks .29 and .71, eps .2, exact answers: failure rate 1"),
    "pairs_unweighted": fault("fair", weights=np.ones_like,
        why="A fair indicator of mass .2, alpha .375, eps .1, delta .1: failure rate 1"),
    "audit_sized_by_eps": fault("fair", slack=lambda task: task.eps,
        why="An indicator unfair by 1.01 eps_alpha, eps_alpha 1e-4, eps .1, delta .1: failure rate .513"),
    "slack_spent_twice": fault("fair", allowed=1.25,
        why="An indicator unfair by 1.01 eps_alpha, eps_alpha .01, eps .1, delta .1: failure rate 1"),
    "bound_without_union": fault("selection_bound", union=False,
        why="256 parities, fair labels, eps .1, delta .1: failure rate .98"),
    "bound_at_fast_rate": fault("selection_bound", root=lambda x: 2 * x,
        why="Two constants, a fair label, eps .1, delta .1: failure rate .807"),
    "divergence_dropped": fault("pac_bayes", divergence=0,
        why="256 parities, fair labels, eps .1, delta .4: failure rate .833"),
    "rank_from_n": fault("conformal", extra=0, why="Continuous scores, n 10, alpha .1: misses exactly 2/11"),
    "largest_score_for_infinity": fault("conformal", beyond=np.max,
        why="Continuous scores, n 5, alpha .05: misses exactly 1/6"),
    "hedge_rate_doubled": fault("hedge", factor=2,
        why="N 2, T 1,000, the heavier expert loses for 940 rounds and then the second: regret 22.4 > 18.6"),
    "hedge_without_log": fault("hedge", log=lambda n: 1,
        why="N 5,000, T 200, all but one always lose: regret 43.1 > 29.2"),
    "hedge_underflows": fault("hedge", shift=False, why="N 100, T 20,000, all always lose: the weights are NaN"),
    "hedge_forgets": fault("hedge", memory=0.999,
        why="N 2, T 40,000, constant losses .5 and .55: regret 720.8 > 117.7"),
    "halving_polls_few": fault("halving", voters=15,
        why="127 singletons and then zero, each in 8 rows, all labels 0: mistakes 127 > 10"),
    "halving_by_two_thirds": fault("halving", majority=2 / 3,
        why="Thresholds as 243 rows, each point splits the rest 2 to 1: mistakes 12 > 7.92"),
    "perceptron_with_intercept": fault("perceptron", intercept=1,
        why="Points .1 and -.1 in turn, R = gamma = .1: mistakes 2 > 1"),
    "boosting_step_doubled": fault("adaboost", half=1,
        why="m 100, gamma .1, T 300, errors on the most missed that fit: error .13 > .00248"),
    "boosting_smoothed": fault("adaboost", smoothing=0.5,
        why="m 100, gamma .2, T 300, errors on the most missed that fit: error .1 > 3.78e-11"),
    "exp3_unweighted": fault("exp3", importance=0, why="Two coins of mean .3 and .7, T 3,000: regret 381 > 91"),
    "exp3_rate_too_small": fault("exp3", factor=0.25, why="K 2, T 1,000, losses always 0 and 1: regret 107 > 53"),
    "ucb_bonus_tiny": fault("ucb", bonus=0.1, why="A coin of mean .3 and a constant .6, T 20,000: regret 1860 > 1263"),
    "arms_without_union": fault("best_arm", union=False,
        why="50 coins, the best last, .45 against .551, eps .1, delta .4: failure rate .62"),
    "arms_by_log10": fault("best_arm", log=math.log10,
        why="50 coins, the best last, .4 against .601, eps .2, delta .05: failure rate .12"),
    "blocks_sorted": fault("median_of_means", prepare=np.sort,
        why="A standardised coin of bias .3, n 2,000, delta .1: failure rate 1"),
    "three_blocks": fault("median_of_means", blocks=lambda delta: 3,
        why="Rare outliers that just move a block, n 9,990, delta 1e-6: failure rate .000125"),
    "clipped_about_zero": fault("median_of_means", prepare=lambda x: np.clip(x, -(len(x) ** 0.5), len(x) ** 0.5),
        why="Normal with mean 100, n 2,000, delta .1: failure rate 1"),
    "known_variance_constant": fault("bernstein", constant=2 / 3,
        why="A coin of bias .0056, n 1,000, delta .001: failure rate .00364"),
    "variance_squared": fault("bernstein", spread=lambda x: x.var(ddof=1) ** 2,
        why="A coin of bias .1, n 10,000, delta .05: failure rate .218"),
    "peeking": fault("sequence", share=lambda t: 1, why="A fair coin, n 10,000, delta .1: failure rate .302"),
    "noise_clipped": fault("noisy_sum",
        noise=lambda rng, scale, shape: np.clip(laplace(rng, scale, shape), -5 * scale, 5 * scale),
        why="[-1] and [1], output over 9: chances 0 and .0092"),
    "scale_as_deviation": fault("histogram", scale=2**0.5,
        why="[0] and [1], first cell over 1 and second below 0: chances .25 and .061"),
    "empty_cells_exact": fault("histogram", noisy=lambda counts: counts > 0,
        why="[0] and [1], first cell exactly 0: chances 0 and 1"),
    "argmax_as_if_monotone": fault("noisy_argmax", scale=1,
        why="Zeros and [-1, 1, 1, 1, 1], first wins: chances .2 and .0272"),
    "query_noise_halved": fault("above_threshold", scale=2,
        why="Zeros and nine 1s then -1, halts at the last: chances .00918 and .00199"),
    "never_halts": fault("above_threshold", halt=False,
        why="Five 1s then five -1s and its negative, just the first five above: chances .00371 and 6.6e-05"),
    "gaussian_per_coordinate": fault("gaussian", norm=lambda length: 1,
        why="Zeros and ones, sum over 4.6: chances .311 and .079, which needs delta .097"),
    "response_mixes_wrongly": fault("response", truthful=math.e / (math.e + 1),
        why="Bits 0 and 1, output 1: chances .134 and .866"),
    "band_one_sided": fault("dkw", sides=1, why="n 200, delta .1: failure rate .201"),
    "holm_with_discovery_limits": fault("holm", limits=lambda rank, m: rank / m,
        why="10 nulls, 10 signals, delta .1: failure rate .433"),
    "holm_off_by_one": fault("holm", limits=lambda rank, m: 1 / np.maximum(m - rank, 1),
        why="2 nulls, no signals, delta .1: failure rate .19"),
    "best_stake_in_hindsight": fault("betting", combine=np.max, why="n 500, delta .05: failure rate .0881"),
    "discoveries_over_m_less_one": fault("discoveries", limits=lambda rank, m: rank / max(m - 1, 1),
        why="4 nulls, no signals, level .2: mean .27 > .2"),
    "add_one_prior": fault("minimax_bias", prior=lambda n: 1, why="n 100, p .5: mean .0024 > .00207"),
    "fifth_held_out": fault("least_positive", used=0.8, why="n 20, cut .2: mean .0583 > .0476"),
    "cut_on_a_grid": fault("least_positive", grid=256, why="n 300, cut .2: mean .0053 > .00332"),
}
# fmt: on
