"""One polynomial of degree k in all the features, which may be real: Algorithm 3, and its L1 counterpart."""

import math
from dataclasses import dataclass, field
from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.random import Generator

from impl.checks import require_count
from impl.hypotheses import Hypothesis
from impl.juntas.cube import CubeExamples, Subset, monomials
from impl.juntas.rounding import Rounding, fitted_threshold
from impl.limits import MOST_ENTRIES, TooLarge
from impl.oracles import Oracle
from impl.points import Array
from impl.samples import Sample
from impl.task import Task

_DIGITS = 9  # Values that agree this far count as tied, so that no threshold splits them on rounding noise.


@dataclass(frozen=True, eq=False)
class Polynomial:
    """In the variables (x - centre) / scale, which keeps the fit well conditioned in any units."""

    terms: list[Subset]
    centre: Array
    scale: Array
    coefficients: Array

    def design(self, points: Array) -> Array:
        return monomials((_rows(points) - self.centre) / self.scale, self.terms)

    def __call__(self, points: Array) -> Array:
        return np.asarray((self.design(points) @ self.coefficients).round(_DIGITS))


def _rows(points: Array) -> Array:
    points = np.asarray(points, dtype=np.float64)
    return points[:, None] if points.ndim == 1 else points


def require_degree(k: int, data: CubeExamples, *, powers: bool = False) -> None:
    require_count("k", k, 0)
    rows, d = _rows(data.x).shape
    terms = math.comb(d + k, k) if powers else sum(math.comb(d, j) for j in range(min(k, d) + 1))
    if terms * max(rows, 10) > MOST_ENTRIES:
        raise TooLarge(f"degree {k} in {d} features on {rows:,} points needs over {MOST_ENTRIES:,} entries")


def _zero_polynomial(data: CubeExamples, k: int) -> Polynomial:
    x = _rows(data.x)
    if not len(x):
        return Polynomial([()], np.zeros(x.shape[1]), np.ones(x.shape[1]), np.zeros(1))
    powers = not ((x == x.min(axis=0)) | (x == x.max(axis=0))).all()  # Of two values, a power adds nothing.
    require_degree(k, data, powers=powers)
    choose = combinations_with_replacement if powers else combinations
    terms = [term for degree in range(k + 1) for term in choose(range(x.shape[1]), degree)]
    centre = np.average(x, axis=0, weights=data.weights) if powers else (x.min(axis=0) + x.max(axis=0)) / 2
    scale = np.average(abs(x - centre), axis=0, weights=data.weights)
    return Polynomial(terms, centre, np.where(np.ptp(x, axis=0) > 0, scale, 1), np.zeros(len(terms)))


def least_squares(data: CubeExamples, k: int) -> Polynomial:
    p = _zero_polynomial(data, k)
    root = np.sqrt(data.weights)
    design = p.design(data.x) * root[:, None]
    lengths = np.maximum(np.linalg.norm(design, axis=0), 1)
    p.coefficients[:] = np.linalg.lstsq(design / lengths, data.y * root)[0] / lengths
    return p


def least_absolute(data: CubeExamples, k: int) -> Polynomial:
    """By the dual linear program: maximise y.u subject to design' u = 0 and |u| <= weights."""
    from scipy.optimize import linprog

    p = _zero_polynomial(data, k)
    if len(data.y):
        design = p.design(data.x)
        weights = data.weights / max(data.weights.max() / 1e6, 1)  # The solver's tolerances are absolute.
        bounds = np.column_stack([-weights, weights])
        solved = linprog(-data.y, A_eq=design.T, b_eq=np.zeros(len(p.terms)), bounds=bounds)
        if not solved.success:
            raise ArithmeticError(f"the linear program was not solved: {solved.message}")
        p.coefficients[:] = -solved.eqlin.marginals
    return p


@dataclass(frozen=True)
class L2Regression:
    """Algorithm 3, with the default rounding. Its output is in general no junta."""

    k: int
    rounding: Rounding = field(default=fitted_threshold, kw_only=True)

    def __call__(self, sample: Sample) -> Hypothesis:
        data = CubeExamples.real(sample)
        return self.rounding(least_squares(data, self.k), data)


@dataclass(frozen=True)
class L1Regression:
    """The algorithm of Kalai, Klivans, Mansour and Servedio: least absolute loss, then the best threshold."""

    k: int

    def __call__(self, sample: Sample) -> Hypothesis:
        data = CubeExamples.real(sample)
        return fitted_threshold(least_absolute(data, self.k), data)


def algorithm_3(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Theorem 4 bounds its expected risk. The task gives the degree `k` and the number of examples `m`."""
    return L2Regression(task.k)(oracle.labeled(task.m))
