"""The k-junta paper's learners with one mistake each."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.juntas import MMSE, BruteForce, Juntas, L2Regression, LowDegree, SubsetRegression, sign
from impl.juntas.cube import Examples, Subset, TruthTable, cells_of
from impl.juntas.fourier import StochasticFourier, correlations, fourier_size, projection
from impl.juntas.hypotheses import juntas_of
from impl.juntas.mmse import mmse_size
from impl.juntas.subset_regression import regression_size
from impl.oracles import Oracle
from impl.points import Array
from impl.samples import Sample
from impl.task import Reduction, Task

Fit = Callable[[Juntas, Sample], Hypothesis]


@dataclass(frozen=True)
class OnOneSample:
    """Draws `size(task)` labeled examples and fits them."""

    fit: Fit
    size: Callable[[Task], float] = regression_size

    def __call__(self, task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
        return self.fit(juntas_of(task), oracle.labeled(math.ceil(self.size(task))))


def _margins(data: Examples, features: Subset) -> Array:
    return np.bincount(cells_of(data.x, features), data.weights * data.y, 1 << len(features))


@dataclass(frozen=True)
class CellVote:
    """With no arguments, exact ERM: each cell's value is its margin, and the largest total |margin| wins."""

    values: Callable[[Examples, Subset], Array] = _margins
    merit: Callable[[Array], float] = lambda values: abs(values).sum()
    among: slice | None = None

    def __call__(self, juntas: Juntas, sample: Sample) -> Hypothesis:
        data, subsets = Examples.boolean(sample), list(juntas.subsets())[self.among or slice(None)]
        features = max(subsets, key=lambda subset: self.merit(self.values(data, subset)))
        return TruthTable.sign_of(features, self.values(data, features), data.low)


def _greedy(juntas: Juntas, sample: Sample) -> Hypothesis:
    data = Examples.boolean(sample)
    features: Subset = ()
    for _ in range(juntas.k):
        larger = [(*features, j) for j in range(juntas.d) if j not in features]
        features = max(larger, key=lambda subset: abs(_margins(data, subset)).sum())
    return TruthTable.sign_of(features, _margins(data, features), data.low)


def _against_the_class_ratio(data: Examples, features: Subset) -> Array:
    centred = data.y - np.average(data.y, weights=data.weights)
    return np.bincount(cells_of(data.x, features), data.weights * centred, 1 << len(features))


def _without_constant(data: Examples, features: Subset) -> Array:
    return projection(correlations(data, len(features)) | {(): 0}, features)


def _without_top_degree(data: Examples, features: Subset) -> Array:
    return projection(correlations(data, len(features)) | {features: 0}, features)


def _rounded_means(data: Examples, features: Subset) -> Array:
    sizes = np.bincount(cells_of(data.x, features), data.weights, 1 << len(features))
    return np.asarray((_margins(data, features) / np.maximum(sizes, 1)).round(2) * sizes)


def _scaled_in_floats(data: Examples, features: Subset) -> Array:
    return np.asarray(_margins(data, features) / data.weights.sum() * 2.0 ** -data.x.shape[1])


def _unweighted(data: Examples, features: Subset) -> Array:
    return _margins(replace(data, weights=np.ones_like(data.weights)), features)


def _undersampled(fit: Fit, size: Callable[[Task], float]) -> dict[str, Reduction]:
    return {
        "1,000 examples": OnOneSample(fit, lambda task: 1000),
        "m with 1/eps for 1/eps^2": OnOneSample(fit, lambda task: size(task) * task.eps),
    }


printed_algorithm_1 = OnOneSample(lambda juntas, sample: SubsetRegression(juntas, select="square")(sample))

REGRESSION_MUTANTS: dict[str, Reduction] = {
    "chooses the subset by square loss, as printed": printed_algorithm_1,
    "one regression on all features": OnOneSample(lambda juntas, s: L2Regression(juntas.k, rounding=sign)(s)),
    "one regression, with a fitted threshold": OnOneSample(lambda juntas, s: L2Regression(juntas.k)(s)),
    "adds features greedily": OnOneSample(_greedy),
    "skips the last subset": OnOneSample(CellVote(among=slice(-1))),
    "cuts each cell at the overall class ratio": OnOneSample(CellVote(_against_the_class_ratio)),
    "ignores multiplicities": OnOneSample(CellVote(_unweighted)),
    **_undersampled(lambda juntas, sample: SubsetRegression(juntas)(sample), regression_size),
}

FOURIER_MUTANTS: dict[str, Reduction] = {
    "chooses the subset by Fourier energy": OnOneSample(CellVote(merit=lambda f: (f**2).sum()), fourier_size),
    "the low-degree algorithm": OnOneSample(lambda juntas, sample: LowDegree(juntas.k)(sample), fourier_size),
    "omits the constant coefficient": OnOneSample(CellVote(_without_constant), fourier_size),
    "omits degree k": OnOneSample(CellVote(_without_top_degree), fourier_size),
    **_undersampled(lambda juntas, sample: StochasticFourier(juntas)(sample), fourier_size),
}

WIDE_MUTANTS: dict[str, Reduction] = {
    "keeps the factor 2^-d, in floats": OnOneSample(CellVote(_scaled_in_floats), fourier_size),
}

MMSE_MUTANTS: dict[str, Reduction] = {
    "observes only the first feature": OnOneSample(lambda _, s: MMSE(observe=lambda x: x[:, 0])(s), mmse_size),
    "cuts at the overall mean": OnOneSample(CellVote(_against_the_class_ratio), mmse_size),
    "rounds means to 2 places": OnOneSample(CellVote(_rounded_means), mmse_size),
    **_undersampled(lambda _, sample: MMSE()(sample), mmse_size),
}

ERM_MUTANTS: dict[str, Reduction] = {
    "tries functions of k - 1 features": OnOneSample(lambda juntas, s: BruteForce(replace(juntas, k=juntas.k - 1))(s)),
    "skips the first subset": OnOneSample(CellVote(among=slice(1, None))),
}


def _on_real_inputs(fit: Callable[[int, Sample], Hypothesis]) -> Reduction:
    return lambda task, oracle, rng: fit(task.k, oracle.labeled(task.m))


def _once_each(sample: Sample) -> Sample:
    return Sample(sample.points, sample.labels, np.sign(sample.counts))


REAL_INPUT_MUTANTS: dict[str, Reduction] = {
    "degree k - 1": _on_real_inputs(lambda k, sample: L2Regression(k - 1)(sample)),
    "ignores multiplicities": _on_real_inputs(lambda k, sample: L2Regression(k)(_once_each(sample))),
    "5 examples": lambda task, oracle, rng: L2Regression(task.k)(oracle.labeled(5)),
}
