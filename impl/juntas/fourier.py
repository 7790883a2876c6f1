"""Algorithm 2 (Theorem 2), and the low-degree algorithm of Linial, Mansour and Nisan that it adjusts."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.juntas.cube import CubeExamples, Subset, TruthTable, cells_of, monomials, signs, subsets_up_to
from impl.juntas.hypotheses import Juntas, juntas_of
from impl.juntas.regression import require_degree
from impl.juntas.rounding import Rounding, sign
from impl.oracles import Oracle
from impl.points import Array
from impl.samples import Sample
from impl.task import Task
from theory.juntas.fourier import COEFFICIENTS, SAMPLES


def correlations(data: CubeExamples, k: int) -> dict[Subset, int]:
    """The sum of y chi_S(x) for each |S| <= k, which is n 2^d times the paper's estimate of a_S.

    No sign depends on that factor, and 2^-d is 0 in floats from d = 1075 on.
    """
    signed = data.weights * data.y
    return {S: int(signed.dot(data.x.take(S, 1).prod(axis=1))) for S in subsets_up_to(range(data.x.shape[1]), k)}


def projection(coefficients: dict[Subset, int], features: Subset) -> Array:
    """The paper's f^J in each cell of J: the part of the expansion that lies within these features."""
    within: list[Subset] = [()]
    for feature in features:
        within += [(*S, feature) for S in within]
    values = [coefficients[S] for S in within]
    for _ in features:  # The fast Walsh-Hadamard transform. A sum for each cell would exceed Theorem 2's running time.
        pairs = list(zip(values[::2], values[1::2], strict=True))
        values = [a - b for a, b in pairs] + [a + b for a, b in pairs]
    return np.array(values, dtype=object)


def mistakes(data: CubeExamples, values: Array, features: Subset) -> int:
    """Of the sign of these values, one for each cell of the features."""
    return data.mistakes(np.where(values >= 0, 1, -1)[cells_of(data.x, features)])


@dataclass(frozen=True)
class StochasticFourier:
    """The first of equally good subsets is kept. f^J is 0, so the label 1, in tied and unseen cells."""

    hypotheses: Juntas

    def __call__(self, sample: Sample) -> TruthTable:
        data, subsets = CubeExamples.boolean(sample, self.hypotheses.d), self.hypotheses.subsets()
        coefficients = correlations(data, self.hypotheses.k)
        features = min(subsets, key=lambda subset: mistakes(data, projection(coefficients, subset), subset))
        return TruthTable.sign_of(features, projection(coefficients, features), data.low)

    def sample_size(self, eps: float, delta: float) -> int:
        return self.hypotheses.consistent_size(eps, delta)


def fourier_size(task: Task) -> int:
    juntas = juntas_of(task)
    return SAMPLES(K=COEFFICIENTS(d=juntas.d, k=juntas.k), k=juntas.k, eps=task.eps, delta=task.delta)


def algorithm_2(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Risk at most OPT + eps with probability 1 - delta, when the task's class is `Juntas` with k <= d/2."""
    return StochasticFourier(juntas_of(task))(oracle.labeled(fourier_size(task)))


@dataclass(frozen=True, eq=False)
class Expansion:
    """The sum of c_S chi_S, added up in integers so that its sign is exact."""

    coefficients: dict[Subset, int]
    size: int

    def __call__(self, points: Array) -> Array:
        sums = monomials(signs(points), self.coefficients) @ np.array([*self.coefficients.values()], dtype=object)
        return np.asarray(sums / max(self.size, 1), dtype=np.float64)


@dataclass(frozen=True)
class LowDegree:
    """Rounds the whole expansion up to degree k, which is the least-squares fit only if X is uniform."""

    k: int
    rounding: Rounding = field(default=sign, kw_only=True)

    def __call__(self, sample: Sample) -> Hypothesis:
        data = CubeExamples.boolean(sample)
        require_degree(self.k, data)
        return self.rounding(Expansion(correlations(data, self.k), sample.size), CubeExamples.real(sample))
