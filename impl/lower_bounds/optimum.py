"""The value of the best possible learner against a finite prior over distributions."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from impl.checks import require_count
from impl.classes.protocol import HypothesisClass, labelings_of
from impl.distributions import Distribution
from impl.limits import require_within
from impl.losses import ZERO_ONE, Loss, MatrixLoss, ZeroOneLoss
from impl.lower_bounds import exact
from impl.lower_bounds.exact import Law, fraction
from impl.lower_bounds.game import MOST_CONSTRAINTS, MOST_STEPS, Game, as_integers
from impl.points import Array, numbers

MOST_EXAMPLES = 1_000
MOST_SAMPLES = 50_000  # distinct ones, summed over the distributions
MOST_ALPHA = 20

AnyDistribution: TypeAlias = Distribution | Mapping[Any, Any]
Adversary: TypeAlias = Callable[[Counter[Any]], Mapping[Any, int]]


@dataclass(frozen=True)
class Values:
    """Each true value lies between the one given and that plus `error`, which is 0 unless `alpha` was given."""

    bayes: Fraction
    minimax: Fraction
    error: Fraction = Fraction(0)


def best_possible(
    distributions: Sequence[AnyDistribution],
    size: int,
    *,
    prior: Sequence[Any] | None = None,
    hypotheses: HypothesisClass | None = None,
    proper: bool = False,
    loss: Loss = ZERO_ONE,
    labels: Sequence[float] | None = None,
    eps: Any = None,
    alpha: Any = None,
    ratio: Any = None,
    public: int = 0,
    adversary: Adversary | None = None,
    drawn_from: Sequence[AnyDistribution] | None = None,
) -> Values:
    """The least expected risk from `size` examples; or, given `eps`, the least chance of a risk above OPT + eps.

    `bayes` averages over `prior` (uniform by default), and `minimax` takes each learner's worst distribution.
    Learners may randomise, and answer with any function into `labels`, or if `proper` with a member of `hypotheses`.
    OPT is taken over `hypotheses`, or else over all functions.

    `alpha`, or `ratio` = e^alpha, admits only learners that are private under the replacement of one example.
    `public` adds unlabeled examples that need no privacy. `adversary` rewrites the sample, a Counter of
    (point, label). `drawn_from` gives, for each distribution, another that the labeled sample comes from.

    Raises `TooLarge` beyond 1,000 examples, 50,000 samples, 10^7 pairs of a sample and an output, or a linear
    program of 2,000 variables, 4,000 constraints or 2 million exact operations.
    """
    laws = list(map(exact.law_of, distributions))
    sources = laws if drawn_from is None else list(map(exact.law_of, drawn_from))
    if not laws:
        raise ValueError("give at least one distribution")
    weights = exact.normalised("the prior's weights", [Fraction(1, len(laws))] * len(laws) if prior is None else prior)
    if not len(laws) == len(weights) == len(sources):
        raise ValueError(f"prior and drawn_from need one entry for each of the {len(laws)} distributions")
    if proper and hypotheses is None:
        raise ValueError("proper learners need a class: pass hypotheses")
    if eps is not None and (eps := fraction("eps", eps)) < 0:
        raise ValueError(f"eps must not be negative, but is {eps}")
    ratios = _ratios(alpha, ratio)
    if ratios and adversary is not None:
        raise ValueError("privacy and an adversary cannot be combined, since samples would differ in size")
    chances = _observations(laws, sources, size, public, adversary)
    costs, scale = _costs(laws, sum(map(len, chances)), hypotheses, proper, loss, labels, eps)
    game = Game(weights, chances, costs, scale)
    if not ratios:
        return Values(game.bayes, game.minimax)
    pairs = _neighbours(sources, chances, size)
    games = [replace(game, neighbours=pairs, ratio=each) for each in ratios]
    strict, loose = games[0], games[-1]
    return Values(loose.bayes, loose.minimax, max(strict.bayes - loose.bayes, strict.minimax - loose.minimax))


def _ratios(alpha: Any, ratio: Any) -> tuple[Fraction, ...]:
    """None without privacy. e^alpha is irrational, and the values fall as it grows, so two fractions enclose them."""
    if alpha is not None and ratio is not None:
        raise ValueError("give alpha or ratio = e^alpha, not both")
    if alpha is not None:
        if not 0 <= fraction("alpha", alpha) <= MOST_ALPHA:
            raise ValueError(f"alpha must lie in [0, {MOST_ALPHA}], not {alpha}")
        return exact.around_exp(fraction("alpha", alpha)) if alpha else (Fraction(1),)
    if ratio is not None and not 1 <= fraction("ratio", ratio) <= math.exp(MOST_ALPHA):
        raise ValueError(f"ratio must lie in [1, e^{MOST_ALPHA}], not {ratio}")
    return () if ratio is None else (fraction("ratio", ratio),)


def _observations(
    laws: list[Law], sources: list[Law], size: int, public: int, adversary: Adversary | None
) -> list[Law]:
    """Each world's law of (public sample, labeled sample). Order is dropped: a learner gains nothing from it."""
    for name, count in {"size": size, "public": public}.items():
        require_within("examples", require_count(name, count, 0), MOST_EXAMPLES)
    marginals = [exact.merged((point, mass) for (point, _), mass in law.items()) for law in laws]
    worlds = list(zip(marginals, sources, strict=True))
    samples = sum(exact.count_histograms(len(x), public) * exact.count_histograms(len(xy), size) for x, xy in worlds)
    require_within("samples", samples, MOST_SAMPLES)
    found = []
    for marginal, source in worlds:
        labeled = exact.sample_law(source, int(size))
        if adversary is not None:
            labeled = exact.merged((_rewritten(seen, adversary), chance) for seen, chance in labeled.items())
        unlabeled = exact.sample_law(marginal, int(public))
        found.append({(x, xy): unlabeled[x] * labeled[xy] for x, xy in product(unlabeled, labeled)})
    return found


def _rewritten(seen: exact.Histogram, adversary: Adversary) -> exact.Histogram:
    shown = adversary(Counter(dict(seen)))
    if not (isinstance(shown, Mapping) and all(isinstance(n, Integral) and int(n) >= 0 for n in shown.values())):
        raise ValueError(f"an adversary must return a mapping from examples to counts, not {shown!r}")
    return frozenset((example, count) for example, count in shown.items() if count)


def _neighbours(sources: list[Law], chances: list[Law], size: int) -> list[tuple[Any, Any]]:
    examples = list(dict.fromkeys(example for source in sources for example in source))
    publics = dict.fromkeys(public for law in chances for public, _ in law)
    pairs = exact.count_histograms(len(examples), size - 1) * math.comb(len(examples), 2) if size else 0
    require_within("pairs of neighbouring samples", len(publics) * pairs, MOST_CONSTRAINTS)
    return [((x, one), (x, other)) for x, (one, other) in product(publics, exact.neighbours(examples, int(size)))]


def _costs(
    laws: list[Law],
    samples: int,
    hypotheses: HypothesisClass | None,
    proper: bool,
    loss: Loss,
    labels: Sequence[float] | None,
    eps: Fraction | None,
) -> tuple[Array, int]:
    """Each output's cost in each world, as integers over a common denominator."""
    points = list(dict.fromkeys(point for law in laws for point, _ in law))
    members = None
    if hypotheses is not None and (proper or eps is not None):
        members = labelings_of(hypotheses, numbers(points, "points", dimensions=(1, 2)))
    if proper and members is not None:
        outputs = members
    else:
        answers = _answers(loss, labels, (label for law in laws for _, label in law))
        require_within("steps of enumeration", samples * len(answers) ** len(points), MOST_STEPS)
        outputs = np.array(list(product(answers, repeat=len(points))))
    rivals = outputs if members is None or proper else np.concatenate([outputs, members])
    require_within("steps of enumeration", max(samples, sum(map(len, laws))) * len(rivals), MOST_STEPS)
    risks, scale = _risks(laws, points, rivals, loss)
    if eps is None:
        return risks, scale
    opt = risks[:, -len(outputs if members is None else members) :].min(axis=1, keepdims=True)
    return np.where(risks[:, : len(outputs)] - opt > math.floor(eps * scale), 1, 0).astype(object), 1


def _answers(loss: Loss, labels: Sequence[float] | None, occurring: Iterable[float]) -> list[float]:
    if labels is not None:
        if not len(labels):
            raise ValueError("labels must not be empty")
        return list(np.unique(numbers(labels, "labels")).tolist())
    if isinstance(loss, MatrixLoss):
        return list(range(len(loss.matrix)))
    if not isinstance(loss, ZeroOneLoss):
        raise ValueError("under this loss the best answer may be a label that never occurs: list the choices in labels")
    return list(np.unique(numbers(list(occurring), "labels")).tolist())


def _risks(laws: list[Law], points: list[Any], outputs: Array, loss: Loss) -> tuple[Array, int]:
    answers, places = np.unique(outputs, return_inverse=True)
    places, column = places.reshape(outputs.shape), {point: index for index, point in enumerate(points)}
    true = list(dict.fromkeys(label for law in laws for _, label in law))
    table = loss(answers[None, :], numbers(true, "labels")[:, None])
    losses, loss_scale = as_integers([fraction("a loss", value) for value in table.ravel().tolist()])
    against = dict(zip(true, losses.reshape(table.shape), strict=True))
    scale = math.lcm(*(mass.denominator for law in laws for mass in law.values()))
    risks = [sum((against[y] * int(p * scale))[places[:, column[x]]] for (x, y), p in law.items()) for law in laws]
    return np.array(risks, dtype=object), scale * loss_scale
