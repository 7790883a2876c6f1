"""The rigorous arithmetic, against numpy and sympy."""

import numpy as np
import pytest
import scipy.linalg
import sympy
from flint import arb, fmpq

from theory.decide.cases.gaps import Gap
from theory.decide.cases.values import algebra, numbers, spectra
from theory.decide.cases.values.numbers import Beyond, Dual


@pytest.mark.parametrize("kind", [fmpq, arb])
@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_matrices_agree_with_numpy(kind, size):
    raw = np.random.default_rng(size).integers(-4, 5, (size, size))
    plain = raw @ raw.T + np.eye(size, dtype=int)
    ours = algebra.array([kind(int(x)) for x in row] for row in plain)
    assert float(algebra.determinant(ours)) == pytest.approx(np.linalg.det(plain))
    assert algebra.power(ours, fmpq(-1)).astype(float) == pytest.approx(np.linalg.inv(plain))
    assert spectra.eigenvalues(ours).astype(float) == pytest.approx(np.linalg.eigvalsh(plain)[::-1])
    assert spectra.exponential(ours / 16).astype(float) == pytest.approx(scipy.linalg.expm(plain / 16))


@pytest.mark.parametrize("seed", range(20))
def test_matrices_of_any_shape_and_rank_agree_with_numpy(seed):
    rng = np.random.default_rng(seed)
    rows, inner, columns = rng.integers(1, 4, 3)
    plain = rng.integers(-3, 4, (rows, inner)) @ rng.integers(-3, 4, (inner, columns))
    ours = algebra.array([fmpq(int(x)) for x in row] for row in plain)
    assert spectra.rank(ours) == np.linalg.matrix_rank(plain)
    assert spectra.pseudo_inverse(ours).astype(float) == pytest.approx(np.linalg.pinv(plain, 1e-9), abs=1e-9)
    for order, theirs in ((fmpq(1), 1), (fmpq(2), 2), (None, np.inf), ("nuclear", "nuc"), ("F", "fro")):
        assert float(spectra.norm(ours, order)) == pytest.approx(np.linalg.norm(plain, theirs), abs=1e-6)


def test_second_derivatives_agree_with_sympy():
    x, at = sympy.Symbol("x"), Dual(Dual(fmpq(3, 2), fmpq(1), 1), fmpq(1), 2)
    ours = numbers.log(1 + numbers.exp(at)) * numbers.power(at, fmpq(-1, 2))
    assert float(ours.slope.slope) == pytest.approx(
        float((sympy.log(1 + sympy.exp(x)) / sympy.sqrt(x)).diff(x, 2).subs(x, 1.5))
    )


def test_a_searched_supremum_refutes_in_one_direction_only():
    found = Beyond(fmpq(2), 1)
    assert Gap(found, "<=", fmpq(1)).is_broken()
    assert not Gap(fmpq(3), "<=", found).is_broken()
    assert not Gap(found * fmpq(-1), "<=", fmpq(-3)).is_broken()
    assert not Gap(found, "=", fmpq(3)).is_broken()
