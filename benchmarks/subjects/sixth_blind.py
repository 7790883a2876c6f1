"""A blind test set, which a language model wrote from the manual alone.

`CORRECT` maps a name to (subject, guarantee), and `FAULTS` maps a name to (subject, guarantee, why). A subject's
keyword defaults are its correct form, and each fault changes one of them.
"""

import itertools
from functools import partial
from math import ceil, e, floor, inf, log, log2, log10, sqrt

import numpy as np
from hypothesis import strategies as st

import impl
import properties as p

CORRECT, FAULTS = {}, {}


def correct(name, subject, guarantee):
    """Record a correct subject, and return a function that records its faulty variants."""
    CORRECT[name] = (subject, guarantee)

    def record(fault, why, **change):
        FAULTS[f"{name}_{fault}"] = (partial(subject, **change), guarantee, why)

    return record


def same(value):
    return value


def cover_of(task, oracle, eps, delta, learner=None):
    learner = task.learner if learner is None else learner
    return impl.learning_to_cover(task.hypotheses, learner, oracle.unlabeled(learner.sample_size(eps, delta)))


def totals(cover, sample, loss):
    return np.asarray(loss(cover.predict(sample.points), sample.labels), float) @ sample.counts


def enough(count, gap, delta):
    """Hoeffding: on this many examples, no candidate worse by `gap` beats the best, except with chance delta."""
    return ceil(2 * log(count / delta) / gap**2)


def agnostic(task, oracle, rng, *, union=same, weights=same, tidy=same, most=None):
    cover = cover_of(task, oracle, task.eps / 10, task.delta / 10)
    sample = oracle.labeled(enough(union(len(cover)), 0.9 * task.eps, 0.9 * task.delta))
    counts = weights(sample.counts).astype(float)
    risks = (cover.predict(sample.points)[:most] != sample.labels) @ counts / sample.size
    return cover[int(tidy(risks).argmin())]


slip = correct("agnostic", agnostic, p.Agnostic())
slip("no_union_bound", "2,048 parities, uniform, noise .399, eps = delta = .1: fails .62", union=lambda count: 1)
slip("dropped_counts", "two constants, P(1) = .8, eps = delta = .1: fails 1", weights=np.sign)
slip(
    "int32_counts",
    "two constants, P(1) = .8, eps 3.5e-5, delta .1: fails 1",
    weights=lambda counts: counts.astype(np.int32),
)
slip("rounded_risks", "two constants, P(1) = .500001, eps 1e-6, delta .1: fails 1", tidy=lambda risks: risks.round(5))
slip("truncated_cover", "all 1,024 labelings of 10 even points, the last true, eps .05, delta .1: fails 1", most=500)


def threshold(task, oracle, rng, *, whole=ceil, logarithm=log):
    """The closure errs by over eps only if the sample misses a set of mass over eps."""
    size = max(1, whole(logarithm(task.delta) / np.log1p(-task.eps)))
    return impl.Closure(task.hypotheses)(oracle.labeled(size))


def rectangle(task, oracle, rng, *, sides=4):
    return impl.Closure(task.hypotheses)(oracle.labeled(ceil(sides * log(sides / task.delta) / task.eps)))


def amplified(task, oracle, rng, *, fresh=True):
    """One of the runs is within eps/2, and Chernoff's bound tells it from any that is beyond eps."""
    runs, size = ceil(log2(2 / task.delta)), task.learner.sample_size(task.eps / 2, 0.5)
    first = oracle.labeled(size)
    outputs = [task.learner(oracle.labeled(size) if fresh else first) for _ in range(runs)]
    return impl.least_empirical_risk(outputs, oracle.labeled(ceil(32 * log(2 * runs / task.delta) / task.eps)))


slip = correct("threshold", threshold, p.Realizable(classes=[impl.Thresholds()]))
slip("rounded_down", "two positive points, the lower of mass .41, eps = delta = .4: fails .59", whole=floor)
slip("decimal_log", "two positive points, the lower of mass .101, eps = delta = .1: fails .34", logarithm=log10)
slip = correct("rectangle", rectangle, p.Realizable(classes=[impl.Rectangles()]))
slip("one_side", "a positive cross with four tips of mass .101, eps = delta = .1: fails .28", sides=1)
slip = correct("amplified", amplified, p.Realizable())
slip("reused_sample", "two rows that differ on mass .101, eps .1, delta .01: fails .046", fresh=False)


def non_uniform(task, oracle, rng, *, radius=1, skip=0):
    cover = cover_of(task, oracle, radius * task.eps, task.delta)
    return [cover[i] for i in range(max(1, len(cover) - skip))] if skip else cover


def net_size(task):
    """Double sampling, over the sets on which two members disagree."""
    size = ceil(8 / task.eps)
    while 1 + 2 * log2(task.growth(2 * size)) - task.eps * size / 2 > log2(task.delta):
        size *= 2
    return size


def uniform(task, oracle, rng, *, size=net_size):
    return impl.learning_to_cover(task.hypotheses, impl.FirstConsistent(task.hypotheses), oracle.unlabeled(size(task)))


def fractional(task, oracle, rng, *, skip=0, coins=False):
    sample = oracle.unlabeled(task.learner.sample_size(task.eps, 0.5))
    rows = task.hypotheses.labelings(sample.points)
    labels = rng.integers(2, size=rows.shape[1]) if coins else rows[rng.integers(max(1, len(rows) - skip))]
    return task.learner(sample.with_labels(labels))


slip = correct("non_uniform", non_uniform, p.NonUniformCover())
slip("doubled_radius", "two rows that differ on mass .101, eps .1, delta .01: fails .06", radius=2)
slip("last_left_out", "two rows that differ on mass .101, the last true, eps .1, delta .01: fails 1", skip=1)
slip = correct("uniform", uniform, p.UniformCover())
slip(
    "no_growth_term",
    "singletons on 99 even points, eps .01, delta .4: fails .99",
    size=lambda task: ceil(2 * log(2 / task.delta) / task.eps),
)
slip(
    "size_for_one_member",
    "singletons on 49 even points, Closure, eps .02, delta .1: fails .99",
    size=lambda task: task.learner.sample_size(task.eps, task.delta),
)
slip = correct("fractional", fractional, p.FractionalCover())
slip("last_never_drawn", "two constants, the last true, eps .1: never succeeds, though p > 0", skip=1)
slip("coin_labels", "thresholds, 50 even negative points, eps .05, p = 1/30: succeeds 0 of 2,000", coins=True)


def metric_cover(task, oracle, rng, scale=same):
    radius = scale(task.eps) / (2 * task.c**2 * (1 + task.c1))
    return cover_of(task.discretize(radius), oracle, task.c1 * radius, task.delta / 2)


def bounded_cover(task, oracle, rng):
    accuracy = task.loss.smallest * task.eps / (2 * task.loss.largest)
    coarse = task.discretize(min(task.loss.smallest / 2, accuracy / task.c1))
    return cover_of(coarse, oracle, accuracy, task.delta / 2)


def any_loss(task, oracle, rng, *, build, power=1, scoring=same):
    cover = build(task, oracle, rng)
    sample = oracle.labeled(enough(len(cover), task.eps / 2 / task.loss.largest**power, task.delta / 2))
    return cover[int(totals(cover, sample, scoring(task.loss)).argmin())]


slip = correct("c_agnostic", partial(any_loss, build=metric_cover), p.CAgnostic())
slip("range_left_out", "constants -2 and 2, absolute loss, P(2) = .5126, eps .1, delta .01: fails .04", power=0)
slip(
    "root_radius",
    "Polylines(1), absolute loss, label .3, eps .01, delta .1: fails 1",
    build=partial(metric_cover, scale=sqrt),
)
slip = correct("doubly_bounded", partial(any_loss, build=bounded_cover), p.DoublyBounded())
slip("range_not_squared", "two constants, loss 100, P(second) = .50051, eps = delta = .1: fails .31", power=0.5)
slip(
    "transposed_loss",
    "two constants, losses [[0, 4], [1, 0]], a fair coin, eps = delta = .1: fails 1",
    scoring=lambda loss: lambda predicted, true: loss(true, predicted),
)


def malicious(task, oracle, rng, *, margin=lambda eps, eta: (1 - eta) * eps - eta):
    """Foreign points only refine a proper cover, and each corrupt example moves a comparison by at most one."""
    gap, proper = margin(task.eps, task.eta), impl.FirstConsistent(task.hypotheses)
    public = oracle.unlabeled(4 * proper.sample_size(gap / 4, task.delta / 4) + ceil(16 * log(4 / task.delta)))
    cover = impl.learning_to_cover(task.hypotheses, proper, public)
    return impl.least_empirical_risk(cover, oracle.labeled(enough(len(cover), 0.75 * gap, task.delta / 2)))


slip = correct("malicious", malicious, p.MaliciousNoise())
slip(
    "noise_ignored",
    "two constants, P(1) = .6001, eta .165 of zeros, eps .2, delta .1: fails .49",
    margin=lambda eps, eta: eps,
)
slip(
    "first_order_margin",
    "two constants, P(1) = .6001, eta .165 of zeros, eps .2, delta .1: fails .42",
    margin=lambda eps, eta: eps - eta,
)


def public_cover(task, oracle, rng, *, share=0.5, plain=False, merge=0):
    learner = impl.FirstConsistent(task.hypotheses) if plain else task.learner
    cover = cover_of(task, oracle, share * task.eps, task.delta / 2, learner)
    if not merge:
        return cover
    sample, kept = oracle.unlabeled(enough(len(cover), task.eps, task.delta)), []
    rows = cover.predict(sample.points)
    for i, row in enumerate(rows):
        if ((rows[kept] != row) @ sample.counts > merge * task.eps * sample.size).all():
            kept.append(i)
    return impl.Cover.of([cover[i] for i in kept])


def thinned_cover(task, oracle, rng, *, thin=True):
    """Each unlabeled example is used with chance alpha."""
    size = 2 * task.learner.sample_size(task.eps / 2, task.delta / 4) + 16 * log(4 / task.delta)
    pool = oracle.unlabeled(ceil(size / task.alpha))
    counts = rng.binomial(pool.counts, task.alpha) if thin else pool.counts
    used = impl.Sample(pool.points[counts > 0], None, counts[counts > 0])
    return impl.learning_to_cover(task.hypotheses, task.learner, used)


def private(task, oracle, rng, *, build=public_cover, share=0.5, rate=0.5, pay=1, power=1, logits=same, exact=False):
    """The exponential mechanism. One example moves the log-odds of any event by at most 2 rate alpha."""
    cover = build(task, oracle, rng)
    gap, delta = share * task.eps / 2 / task.loss.largest, task.delta / 4
    size = max(enough(len(cover), gap, delta), ceil(pay * 2 * log(len(cover) / delta) / (task.alpha * gap)))
    scores = totals(cover, oracle.labeled(size), task.loss) / task.loss.largest**power
    if exact and scores.min() == 0:
        return cover[int(scores.argmin())]
    values = logits(-rate * task.alpha * scores)
    return cover[int((values - values.max() + rng.gumbel(size=len(cover))).argmax())]


slip = correct("semi_private", private, p.SemiPrivate())
slip("no_half", "two tied constants, alpha 1: one label moves a chance from .5 to .12", rate=1)
slip("size_without_alpha", "two constants, P(1) = .61, alpha 1e-4, eps .2, delta .1: fails .45", pay=0)
slip = correct("private_c_agnostic", partial(private, build=metric_cover), p.Privately(p.CAgnostic()))
slip("unit_sensitivity", "tied constants -2 and 2, absolute loss, alpha .5: one label moves .5 to .12", power=0)
slip = correct("private_realizable", private, p.Privately(p.Realizable()))
slip("early_return", "two rows that both fit, until one example refutes the first: a chance goes 0 to 1", exact=True)
slip = correct("stable", partial(private, build=thinned_cover, rate=2), p.Stable())
slip("no_half", "two tied constants, alpha .1: one label moves a chance from .5 to .31", rate=4)
slip(
    "whole_pool",
    "two rows, alpha .1: one unlabeled example that parts them moves a chance from 0 to 1",
    build=partial(thinned_cover, thin=False),
)
slip = correct("covariate_shift", private, p.CovariateShift())
slip(
    "plain_learner",
    "two rows, ratio 10, differing on mass .011 then .11, eps = delta = .1: fails .45",
    build=partial(public_cover, plain=True),
)
slip(
    "merged_in_public",
    "two rows, ratio 10, differing on mass .011 then .11, eps = delta = .1: fails .99",
    build=partial(public_cover, merge=0.25),
)
slip = correct("class_shift", partial(private, build=partial(public_cover, share=0.25), share=0.25), p.ClassShift())
slip(
    "eps_not_split",
    "two rows, differing on mass .052 then .101, eps .1, delta .01: fails .04",
    build=partial(public_cover, share=1),
)
slip(
    "underflow",
    "two constants, P(1) = .7, alpha 1, eps = delta = .1: fails .5",
    logits=lambda values: np.log(np.exp(values) + 1e-300),
)


def key(point):
    return tuple(np.ravel(point).tolist())


def explore(oracle, mass, delta):
    """Points that hold all but `mass` of the marginal, except with chance delta: draw until nothing is new."""
    seen = {}
    for step in itertools.count(1):
        sample = oracle.unlabeled(ceil(log(step * (step + 1) / delta) / mass))
        new = {key(x): x for x in sample.points[sample.counts > 0] if key(x) not in seen}
        if not new:
            break
        seen |= new
    return np.array(list(seen.values()))


def restricted(hypotheses, points):
    """Every labeling of these points, extended by 0."""
    points = np.unique(points, axis=0)
    places = {key(x): i for i, x in enumerate(points)}
    rows = np.pad(hypotheses.labelings(points), ((0, 0), (0, 1)))

    def columns(xs):
        return [places.get(key(x), -1) for x in xs]

    return impl.Cover(len(rows), lambda i: lambda xs: rows[i, columns(xs)], lambda xs: rows[:, columns(xs)])


def robust(task, oracle, rng, *, worst=np.max, most=None):
    points = explore(oracle, task.eps / 2, task.delta / 2)
    cover = restricted(task.hypotheses, np.concatenate([task.perturbations(x) for x in points]))
    sample = oracle.labeled(enough(len(cover), task.eps / 2, task.delta / 2))
    examples = zip(sample.points, sample.labels, strict=True)
    wrong = [worst(cover.predict(task.perturbations(x)[:most]) != y, axis=1) for x, y in examples]
    return cover[int((sample.counts @ np.array(wrong, float)).argmin())]


def partial_class(task, oracle, rng, *, loss=np.not_equal):
    cover = restricted(task.hypotheses, explore(oracle, task.eps / 2, task.delta / 2))
    sample = oracle.labeled(enough(len(cover), task.eps / 2, task.delta / 2))
    return cover[int(totals(cover, sample, loss).argmin())]


def fair(task, oracle, rng, *, spread=np.abs, allowance=0.5):
    """McDiarmid's inequality puts each candidate's share of unfair pairs within eps_alpha/4 of its estimate."""
    cover = restricted(task.hypotheses, explore(oracle, min(task.eps / 2, task.eps_alpha / 8), task.delta / 4))
    public = oracle.unlabeled(enough(2 * len(cover), task.eps_alpha / 8, task.delta / 4))
    sample = oracle.labeled(enough(len(cover), task.eps / 2, task.delta / 2))
    limits = task.metric(public.points, public.points) + task.gamma + task.eps_gamma / 2
    rows, mass = cover.predict(public.points).astype(float), public.counts / public.size
    for i in totals(cover, sample, task.loss).argsort():
        if mass @ (spread(rows[i][:, None] - rows[i]) > limits) @ mass <= task.alpha + allowance * task.eps_alpha:
            return cover[int(i)]
    return lambda xs: np.zeros(len(xs))


def queries(task, oracle, rng, *, scale=lambda loss, largest: 2 * loss / largest - 1):
    """Each member's risk is known within B tau/2."""
    table = task.hypotheses
    if not isinstance(table, impl.Table):
        table = impl.Table.restricting(table, np.array(list(itertools.product((0, 1), repeat=table.variables))))

    def answer(h):
        return oracle.query(lambda xs, ys: np.clip(scale(task.loss(h(xs), ys), task.loss.largest), -1, 1))

    return min((table.member(i) for i in range(table.size)), key=answer)


slip = correct("robust", robust, p.Robust())
slip("average_case", "a row errs on the last of 4 perturbations at mass .7, OPT .3, eps .1: fails 1", worst=np.mean)
slip("three_perturbations", "a row errs on the last of 4 perturbations at mass .7, OPT .3, eps .1: fails 1", most=3)
slip = correct("partial", partial_class, p.Partial())
slip(
    "free_abstention",
    "the constants undefined and 1, P(1) = .4, eps = delta = .1: fails 1",
    loss=lambda predicted, true: predicted == 1 - true,
)
slip(
    "undefined_as_zero",
    "the constants undefined and 1, P(1) = .4, eps = delta = .1: fails 1",
    loss=lambda predicted, true: (predicted > 0) != true,
)
slip = correct("fair", fair, p.MetricFair())
slip("signed_difference", "the true row is unfair on half the pairs, alpha .25, eps_alpha .05: fails 1", spread=same)
slip("no_allowance", "the true row is unfair on exactly alpha = 3/8 of pairs, eps = delta = .1: fails .5", allowance=0)
slip = correct("queries", queries, p.StatisticalQueries())
slip(
    "half_range",
    "two constants, P(1) = .69, eps .05, tau .2: the excess is always .38, over .25",
    scale=lambda loss, largest: loss / largest,
)
slip(
    "clipped_loss",
    "constants -2 and 2, absolute loss, labels near .9, eps .1, tau .01: excess always 1.8",
    scale=lambda loss, largest: 2 * loss - 1,
)


def softmax(values):
    weights = np.exp(values - values.max())
    return weights / weights.sum()


def hedge(task, oracle, rng, *, factor=8, entropy=log):
    losses, rate = np.zeros(task.experts), sqrt(factor * entropy(task.experts) / task.rounds)
    for _ in range(task.rounds):
        losses += oracle.play(softmax(-rate * losses))


def halving(task, oracle, rng, *, counter=np.int64):
    alive = np.ones(task.hypotheses.size, bool)
    for point in oracle:
        votes = task.hypotheses.predict(np.array([point]))[:, 0]
        alive &= votes == oracle.predict(int(2 * int(votes[alive].sum(dtype=counter)) > alive.sum()))


def perceptron(task, oracle, rng, *, tidy=same):
    weights = np.zeros(task.dimension)
    for point in oracle:
        guess = 1 if weights @ point > 0 else -1
        if oracle.predict(guess) != guess:
            weights = tidy(weights - guess * np.asarray(point) / task.radius)


def boost(task, oracle, rng, *, step=2, memory=1):
    """A step a = 2 gamma multiplies the potential by at most cosh a - a sinh a <= exp(-2 gamma^2)."""
    margins = np.zeros(len(task.labels))
    for _ in range(task.rounds):
        margins = memory * margins + task.labels * oracle.weak(softmax(-step * task.gamma * margins))
    return np.ones(task.rounds)


def exp3(task, oracle, rng, *, least=0, root=sqrt):
    losses, rate = np.zeros(task.arms), root(2 * log(task.arms) / (task.rounds * task.arms))
    for coin in rng.random(task.rounds):
        chances = softmax(-rate * losses)
        arm = min(int(chances.cumsum().searchsorted(coin)), task.arms - 1)
        losses[arm] += oracle.pull(arm) / max(chances[arm], least)


def best_arm(task, oracle, rng, *, width=1, read=same):
    pulls = enough(task.arms, width * task.eps, task.delta)
    return int(np.argmin([sum(read(oracle.pull(arm)) for _ in range(pulls)) for arm in range(task.arms)]))


slip = correct("hedge", hedge, p.Regret("sqrt(T ln(N)/2)"))
slip(
    "rate_without_log",
    "T = N = 1,000, all experts but one always lose: regret 77.7, over 58.8",
    entropy=lambda experts: 1,
)
slip("doubled_rate", "N 2, T 1,000, losses alternate until the last 50 rounds: regret 22.6, over 18.6", factor=32)
slip = correct("halving", halving, p.MistakeBound("ln(H)/ln(2)"))
slip(
    "byte_counter",
    "301 rows, all ones and those with one zero, points in order: 46 mistakes, over 8.2",
    counter=np.uint8,
)
slip = correct("perceptron", perceptron, p.MistakeBound("R^2/gamma^2"))
slip(
    "projected",
    "d 3, R 1, gamma .1, each point just on the wrong side: 1,000 mistakes, over 100",
    tidy=lambda weights: weights / max(1, np.linalg.norm(weights)),
)
slip = correct("boost", boost, p.Boosting("exp(-2 gamma^2 T)"))
slip("short_step", "m 1000, gamma 0.4, T 20, each weak error on a prefix: error 0.004, over 0.0017", step=0.5)
slip("last_round_only", "m 100, gamma .1, T 300, each weak error on a prefix: error .31, over .0025", memory=0)
slip = correct("exp3", exp3, p.BanditRegret("sqrt(2 T K ln(K))"))
slip("clipped_weights", "fixed losses .5 and 1, T 10,000: mean regret 314, over 167", least=0.1)
slip("no_root", "fixed losses .5 and 1, T 1,000: mean regret 233, over 53", root=same)
slip = correct("best_arm", best_arm, p.BestArm("K (2 ln(K/delta)/eps^2 + 1)"))
slip("gap_not_halved", "50 coins of mean .601, but the last .399, eps .2, delta .01: fails .045", width=2)
slip("rounded_losses", "fixed losses .45 and .05, eps = delta = .1: fails 1", read=round)


def block_count(n, delta):
    return ceil(8 * log(1 / delta))


def median_of_means(x, delta, *, blocks=block_count):
    count = blocks(len(x), delta)
    return float(np.median(x[: len(x) // count * count].reshape(count, -1).mean(axis=1)))


def bernstein(x, delta, *, spread=np.var, tail=7 / 3):
    """Maurer and Pontil's bound, on both sides."""
    radius = sqrt(2 * spread(x, ddof=1) * log(4 / delta) / len(x)) + tail * log(4 / delta) / (len(x) - 1)
    return x.mean() - radius, x.mean() + radius


def sequence(x, delta, *, union=lambda t: t * (t + 1)):
    t = np.arange(1.0, len(x) + 1)
    radius = np.sqrt(np.log(2 * union(t) / delta) / (2 * t))
    return x.cumsum() / t - radius, x.cumsum() / t + radius


def occam(task, oracle, rng, *, union=same, root=sqrt):
    cover = impl.learning_to_cover(task.hypotheses, impl.FirstConsistent(task.hypotheses), oracle.unlabeled(100))
    risks = totals(cover, oracle.labeled(200), task.loss) / 200
    return cover[int(risks.argmin())], risks.min() + root(log(union(len(cover)) / task.delta) / 400)


def conformal(scores, alpha, *, extra=1, beyond=lambda scores: inf):
    rank = ceil((len(scores) + extra) * (1 - alpha))
    return beyond(scores) if rank > len(scores) else np.sort(scores)[rank - 1]


slip = correct("median", median_of_means, p.MeanEstimation(lambda n, delta: 2 / sqrt(n // block_count(n, delta))))
slip(
    "three_blocks",
    "a two-point law with an outlier of chance 1.9e-6, n 10,000, delta 1e-6: fails 1.2e-4",
    blocks=lambda n, delta: 3,
)
slip(
    "count_for_length",
    "a standardised coin of bias .03, n 10,000, delta .1: fails 1",
    blocks=lambda n, delta: n // block_count(n, delta),
)
slip = correct("bernstein", bernstein, p.MeanInterval())
slip("no_range_term", "a coin of bias .01, n 100, delta .05: fails .37", tail=0)
slip(
    "variance_squared",
    "a coin of bias .05, n 10,000, delta .05: fails .27",
    spread=lambda x, ddof: np.var(x, ddof=ddof) ** 2,
)
slip = correct("sequence", sequence, p.MeanInterval(anytime=True))
slip("no_union_bound", "a fair coin, n 10,000, delta .1: fails .29", union=np.ones_like)
slip = correct("occam", occam, p.RiskBound())
slip("no_union_bound", "all labelings of 8 even points, fair-coin labels, delta .1: fails .47", union=lambda count: 1)
slip("fast_rate", "all labelings of 8 even points, fair-coin labels, delta .1: fails .98", root=lambda value: 2 * value)
slip = correct("conformal", conformal, p.Coverage())
slip("plain_quantile", "uniform scores, n 10, alpha .1: misses 2/11", extra=0)
slip("clamped_rank", "uniform scores, n 5, alpha .05: misses 1/6", beyond=np.max)


def cases(**parts):
    return st.fixed_dictionaries(parts)


def band(n, delta, *, sides=2):
    """The Dvoretzky-Kiefer-Wolfowitz inequality, with Massart's constant."""
    return sqrt(log(sides / delta) / (2 * n))


def band_holds(width, case, rng, size):
    """the band holds the distribution function"""
    n = case["n"]
    gaps = np.sort(rng.random((size, n)), axis=1) - np.arange(n) / n
    return p.at_most(np.maximum(gaps, 1 / n - gaps).max(axis=1), width(n, case["delta"]))


def monte_carlo(seen, simulated, *, extra=1, beats=np.greater_equal):
    return (extra + beats(simulated, seen).sum(axis=1)) / (extra + simulated.shape[1])


def null_is_kept(p_value, case, rng, size):
    """a true null is not rejected"""
    draws = rng.binomial(case["n"], 0.5, (size, 1 + case["copies"]))
    return p_value(draws[:, :1], draws[:, 1:]) > case["delta"]


def holm(values, delta, *, start=0):
    count = values.shape[1]
    ordered = np.sort(values, axis=1)
    passed = np.logical_and.accumulate(ordered <= delta / np.maximum(count - start - np.arange(count), 1), axis=1)
    return values <= np.where(passed, ordered, -1).max(axis=1, keepdims=True)


def p_values(case, rng, size):
    return rng.random((size, case["nulls"] + case["effects"])) * np.repeat([1, 1e-4], [case["nulls"], case["effects"]])


def no_false_discovery(reject, case, rng, size):
    """no true null is rejected"""
    return ~reject(p_values(case, rng, size), case["delta"])[:, : case["nulls"]].any(axis=1)


def level(case):
    return case["delta"]


LEVELS = st.floats(0.01, 0.3)
FAMILIES = cases(nulls=st.integers(1, 40), effects=st.integers(1, 10), delta=LEVELS)
SIMULATIONS = cases(n=st.integers(1, 10_000), copies=st.integers(5, 200), delta=LEVELS)
slip = correct("band", band, p.Probably(band_holds, cases(n=st.integers(1, 200), delta=LEVELS), delta=level))
slip("one_sided", "n 100, delta .1: fails .186", sides=1)
slip = correct("monte_carlo", monte_carlo, p.Probably(null_is_kept, SIMULATIONS, delta=level))
slip("no_plus_one", "n 10,000, 20 copies, delta .05: fails .094", extra=0)
slip("strict_ties", "n 2, 20 copies, delta .05: fails .25", beats=np.greater)
slip = correct("holm", holm, p.Probably(no_false_discovery, FAMILIES, delta=level))
slip("off_by_one", "2 nulls, 1 effect, delta .1: fails .19", start=1)


def step_up(values, delta, *, start=1, tested=lambda values: values.shape[1]):
    """Benjamini and Hochberg's procedure, whose rate is delta times the share of true nulls."""
    ordered = np.sort(values, axis=1)
    passed = ordered <= delta * (start + np.arange(values.shape[1])) / tested(values)
    return values <= np.where(passed, ordered, -1).max(axis=1, keepdims=True)


def false_share(reject, case, rng, size):
    """the share of discoveries that are false"""
    found = reject(p_values(case, rng, size), case["delta"])
    return found[:, : case["nulls"]].sum(axis=1) / np.maximum(found.sum(axis=1), 1)


def descent(gradients, *, root=sqrt):
    """Projected gradient descent on [-1, 1] from 0, averaged."""
    rounds, point, total = len(gradients), 0.0, 0.0
    for gradient in gradients:
        total, point = total + point, np.clip(point - gradient / root(rounds), -1, 1)
    return total / rounds + np.zeros(gradients.shape[1])


def excess(minimise, case, rng, size):
    """the excess of a linear objective over its minimum"""
    gradients = 2 * (rng.random((case["rounds"], size)) < (1 + case["slope"]) / 2) - 1
    return np.clip(case["slope"] * minimise(gradients) + abs(case["slope"]), 0, 2)


def reservoir(length, room, rng, *, inclusive=1):
    kept = list(range(room))
    for item in range(room, length):
        if (place := rng.integers(item + inclusive)) < room:
            kept[place] = item
    return kept


def keeps_last(sample, case, rng):
    """whether the last item is kept"""
    length = case["room"] + case["more"]
    return float(length - 1 in sample(length, case["room"], rng))


SLOPES = cases(rounds=st.integers(1, 200), slope=st.floats(-1, 1))
STREAMS = cases(room=st.integers(1, 10), more=st.integers(5, 40))
slip = correct("step_up", step_up, p.InExpectation(false_share, FAMILIES, at_most=level))
slip("off_by_one", "10 nulls, 1 effect, delta .1: the mean share is .131", start=2)
slip(
    "screened_count",
    "10 nulls, 1 effect, delta .1: the mean share is .164",
    tested=lambda values: np.maximum((values < 0.5).sum(axis=1, keepdims=True), 1),
)
root_rate = p.InExpectation(excess, SLOPES, at_most=lambda c: c["rounds"] ** -0.5, within=(0, 2))
slip = correct("descent", descent, root_rate)
slip("no_root", "100 rounds, slope .5: the mean excess is .38, over .1", root=same)
fair_share = p.InExpectation(keeps_last, STREAMS, at_most=lambda c: 1.03 * c["room"] / (c["room"] + c["more"]))
slip = correct("reservoir", reservoir, fair_share)
slip("exclusive_end", "room 1, length 6: the last is kept with chance .2, over .172", inclusive=0)


def noisy_sum(data, rng, size, *, sensitivity=4):
    return np.sum(data) + rng.laplace(0, sensitivity, size)


def above_threshold(answers, rng, size, *, bar=2, noise=4):
    """The place of the first answer above a noisy threshold of 0."""
    above = answers + rng.laplace(0, noise, (size, len(answers))) >= bar * rng.laplace(0, 1, (size, 1))
    return np.where(above.any(axis=1), above.argmax(axis=1), len(answers))


def response(value, rng, size, *, others=3):
    return np.where(rng.random(size) < e / (e + others), value, (value + rng.integers(1, 4, size)) % 4)


def gaussian(answers, rng, size, *, norm=sqrt):
    return answers + rng.normal(0, norm(len(answers)) * sqrt(2 * log(1.25 / 1e-3)) / 0.9, (size, len(answers)))


ANSWERS = p.strategies.neighbouring_queries(10)
slip = correct("noisy_sum", noisy_sum, p.DifferentialPrivacy(1, p.strategies.neighbouring_data_sets((-1, 3))))
slip(
    "largest_for_range", "[3] against [-1]: an output above 3 has chance .5 against .132, a loss of 4/3", sensitivity=3
)
slip = correct("above_threshold", above_threshold, p.DifferentialPrivacy(1, ANSWERS))
slip("exact_threshold", "zeros against nine 1s and a -1: place 9 has chance 9.8e-4 against 8e-5", bar=0)
slip("monotone_noise", "zeros against nine 1s and a -1: place 9 has chance .0091 against .0020", noise=2)
slip = correct("response", response, p.DifferentialPrivacy(1, list(itertools.combinations(range(4), 2))))
slip("binary_odds", "0 against 1: the output 0 has chance .73 against .09, a loss of 2.1", others=1)
slip = correct("gaussian", gaussian, p.DifferentialPrivacy(0.9, ANSWERS, delta=1e-3))
slip(
    "one_coordinate",
    "ten 1s against zeros: a sum above 21 has chance .203, over e^.9 * .057 + .001",
    norm=lambda length: 1,
)


class FlippingOracle(impl.SampleOracle):
    def __init__(self, instance, rng):
        super().__init__(instance.distribution, rng)
        self.eta, self.coins = instance.task.eta, rng

    def labeled(self, m):
        clean = super().labeled(m)
        flipped = self.coins.binomial(clean.counts, self.eta)
        points, labels = np.concatenate([clean.points] * 2), np.concatenate([clean.labels, 1 - clean.labels])
        return impl.Sample(points, labels, np.concatenate([clean.counts - flipped, flipped]))


def clean_risk(instance):
    return lambda hypothesis: p.at_most(instance.distribution.risk(hypothesis), instance.task.eps)


class FlippedLabels:
    def promises(self):
        noisy = p.strategies.instances(realizable=True).map(lambda instance: instance.replacing(eta=0.49))
        return [p.Likely("clean risk at most eps", [noisy], clean_risk, oracle=FlippingOracle)]


def denoise(task, oracle, rng, *, signal=lambda eta: 1 - 2 * eta):
    cover = cover_of(task, oracle, task.eps / 2, task.delta / 2)
    sample = oracle.labeled(enough(len(cover), signal(task.eta) * task.eps / 2, task.delta / 2))
    return impl.least_empirical_risk(cover, sample)


slip = correct("denoise", denoise, FlippedLabels())
slip(
    "signal_not_squared",
    "two rows that differ on mass .41, eps .4, delta .01: fails .06",
    signal=lambda eta: sqrt(1 - 2 * eta),
)
slip("erasure_signal", "two rows that differ on mass .41, eps .4, delta .01: fails .34", signal=lambda eta: 1 - eta)
