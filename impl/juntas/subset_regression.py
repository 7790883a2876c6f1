"""Algorithm 1 (Theorem 1): a least-squares polynomial on each subset of k features, then its sign."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.juntas.cube import CubeExamples, Subset, TruthTable, cells_of, characters
from impl.juntas.hypotheses import Juntas, juntas_of
from impl.juntas.least_squares import exact_least_squares
from impl.oracles import Oracle
from impl.points import Array
from impl.samples import Sample
from impl.task import Task
from theory.juntas.subset_regression import SAMPLES


def regress(data: CubeExamples, features: Subset) -> tuple[Array, int]:
    """The least-squares polynomial in these features: its value in each cell, over a denominator."""
    basis = characters(len(features))
    coefficients, denominator = exact_least_squares(basis[cells_of(data.x, features)], data.y, data.weights)
    return basis @ coefficients, denominator


@dataclass(frozen=True)
class SubsetRegression:
    """`select="square"` keeps the subset of least square loss, as printed, and is no agnostic learner.

    The first of equally good subsets is kept. The polynomial is 0, so the label 1, in tied and unseen cells.
    """

    hypotheses: Juntas
    select: Literal["zero-one", "square"] = field(default="zero-one", kw_only=True)

    def __post_init__(self) -> None:
        if self.select not in ("zero-one", "square"):
            raise ValueError(f"select must be 'zero-one' or 'square', not {self.select!r}")

    def __call__(self, sample: Sample) -> TruthTable:
        data = CubeExamples.boolean(sample, self.hypotheses.d)

        def loss(features: Subset) -> Fraction | int:
            values, denominator = regress(data, features)
            fitted = values[cells_of(data.x, features)]
            if self.select == "zero-one":
                return data.mistakes(fitted)
            residuals = data.y.astype(object) * denominator - fitted
            return Fraction(int(data.weights.astype(object) @ residuals**2), denominator**2)

        features = min(self.hypotheses.subsets(), key=loss)
        return TruthTable.sign_of(features, regress(data, features)[0], data.low)

    def sample_size(self, eps: float, delta: float) -> int:
        return self.hypotheses.consistent_size(eps, delta)


def regression_size(task: Task) -> int:
    juntas = juntas_of(task)
    return SAMPLES(d=juntas.d, k=juntas.k, eps=task.eps, delta=task.delta)


def algorithm_1(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Risk at most OPT + eps with probability 1 - delta, when the task's class is `Juntas`."""
    return SubsetRegression(juntas_of(task))(oracle.labeled(regression_size(task)))
