"""Vectors and matrices of rigorous numbers. Sizes that do not fit discard the case."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from flint import arb, fmpq, fmpq_mat

from theory.decide.cases.meaning.kinds import MISFIT
from theory.decide.cases.values import numbers
from theory.decide.cases.values.numbers import HALF, ONE, ZERO, Discard, Number

Value: TypeAlias = Any  # a number, an array of numbers with one or two axes, or a `Row`
Array = np.ndarray


@dataclass(frozen=True)
class Row:
    column: Value


ARRAYS = (Array, Row)


def array(entries: Iterable[Value]) -> Value:
    return np.array(list(entries), dtype=object)


def identity(size: int) -> Value:
    return array([ONE if i == j else ZERO for j in range(size)] for i in range(size))


def scalar(x: Value) -> Number:
    if isinstance(x, ARRAYS):
        raise Discard(MISFIT)
    return x


def entries(x: Value) -> list[Number]:
    return entries(x.column) if isinstance(x, Row) else list(x.flat) if isinstance(x, Array) else [x]


def add(x: Value, y: Value) -> Value:
    if not isinstance(x, ARRAYS) and not isinstance(y, ARRAYS):
        return x + y
    if isinstance(x, Row) and isinstance(y, Row):
        return Row(add(x.column, y.column))
    if isinstance(x, Array) and isinstance(y, Array) and x.shape == y.shape:
        return x + y
    for zero, other in ((x, y), (y, x)):
        if type(zero) is fmpq and zero == 0:
            return other
    raise Discard(MISFIT)


def negative(x: Value) -> Value:
    return Row(-x.column) if isinstance(x, Row) else -x


def multiply(x: Value, y: Value) -> Value:
    """Two vectors side by side give their inner product."""
    if not isinstance(y, ARRAYS):
        if not isinstance(x, ARRAYS):
            return x * y
        return Row(x.column * y) if isinstance(x, Row) else x * y
    if not isinstance(x, ARRAYS):
        return multiply(y, x)
    if isinstance(y, Row):
        if isinstance(x, Row) or x.ndim != 1:
            raise Discard(MISFIT)
        return np.outer(x, y.column)
    left = x.column if isinstance(x, Row) else x
    if left.shape[-1] != len(y) or (left is x and x.ndim < y.ndim):
        raise Discard(MISFIT)
    return Row(left.dot(y)) if left.ndim < y.ndim else left.dot(y)


def transpose(x: Value) -> Value:
    if isinstance(x, Array):
        return Row(x) if x.ndim == 1 else x.T
    return x.column if isinstance(x, Row) else x


def entrywise(x: Value, y: Value) -> Value:
    if np.shape(x) != np.shape(y) or type(x) is Row or type(y) is Row:
        raise Discard(MISFIT)
    return x * y


def inner(x: Value, y: Value) -> Number:
    if any(type(one) is fmpq and one == 0 for one in (x, y)):
        return ZERO
    return product.sum() if isinstance(product := entrywise(x, y), Array) else product


def square(x: Value) -> Value:
    if not (isinstance(x, Array) and x.ndim == 2 and len(x) == len(x.T)):
        raise Discard(MISFIT)
    return x


def determinant(x: Value) -> Number:
    if len(x) <= 1:
        return x[0, 0] if len(x) else ONE
    if is_exact(x):
        return fmpq_mat(x.tolist()).det()
    if len(x) > 4:
        raise Discard("a matrix is too large")
    return sum((x[0, j] * _cofactor(x, 0, j) for j in range(len(x))), ZERO)


def is_exact(x: Value) -> bool:
    return all(type(entry) is fmpq for entry in x.flat)


def _cofactor(x: Value, i: int, j: int) -> Number:
    rows, columns = ([k for k in range(len(x)) if k != gone] for gone in (i, j))
    return determinant(x[rows][:, columns]) * (-1) ** (i + j)


def power(x: Value, y: Number) -> Value:
    if not isinstance(x, ARRAYS):
        return numbers.power(x, y)
    if isinstance(x, Array) and x.ndim == 1 and y == 2:
        return inner(x, x)
    return _matrix_power(square(x), y)


def absolute(x: Value) -> Number:
    """Bars around a vector give its length, and around a matrix its determinant."""
    if isinstance(x, Array):
        return norm(x, 2 * ONE) if x.ndim == 1 else determinant(square(x))
    return numbers.absolute(scalar(x))


def each(compute: Callable[[Number], Number], x: Value) -> Value:
    """Of a number, or of each entry of a vector."""
    return array(map(compute, x)) if isinstance(x, Array) and x.ndim == 1 else compute(scalar(x))


def stacked(*parts: Value) -> Value:
    return array(entry for part in parts for entry in entries(part))


def matrix(*rows: Value) -> Value:
    if len({len(row) for row in rows}) > 1:
        raise Discard(MISFIT)
    return array(rows)


def diagonal(x: Value) -> Value:
    """Of a matrix. A vector gives the matrix of which it is the diagonal."""
    if not isinstance(x, Array):
        raise Discard(MISFIT)
    return identity(len(x)) * x if x.ndim == 1 else square(x).diagonal().copy()


def orthonormal(x: Value) -> Value:
    """Columns as many and as long as those of x, by Cayley's transform."""
    (rows, columns), unit = x.shape, identity(len(x))
    if columns > rows:
        raise Discard(MISFIT)
    padded = x.dot(unit[:columns])
    return (unit - padded + padded.T).dot(power(unit + padded - padded.T, -ONE))[:, :columns]


def projection(x: Value) -> Value:
    """An orthogonal one, whose rank is the number of positive entries on the diagonal of x."""
    basis = orthonormal(square(x))
    return basis.dot(diagonal(array(fmpq(int(entry > 0)) for entry in x.diagonal()))).dot(basis.T)


def _matrix_power(x: Value, y: Number) -> Value:
    size = len(x)
    if type(y) is not fmpq or y.q > 2 or abs(y) > 50:
        raise Discard("only whole and half powers of a matrix are computed")
    if y < 0 and is_exact(x) and determinant(x) != 0:
        return power(array(fmpq_mat(x.tolist()).inv().tolist()), -y)
    if y < 0:
        adjugate = array([_cofactor(x, j, i) for j in range(size)] for i in range(size))
        return power(adjugate * numbers.inverse(x[0].dot(adjugate[:, 0])), -y)
    return functools.reduce(multiply, [_root(x) if y.q == 2 else x] * int(y.p)) if y else identity(size)


def _root(x: Value) -> Value:
    if is_diagonal(x):
        return diagonal(array(numbers.power(entry, HALF) for entry in x.diagonal()))
    if len(x) > 2 or not is_symmetric(x):
        raise Discard("the root of a matrix is computed only if it is symmetric and at most 2 by 2")
    volume = numbers.power(determinant(x), HALF)
    return (x + identity(2) * volume) * numbers.power(x.trace() + 2 * volume, -HALF)


def is_diagonal(x: Value) -> bool:
    return all(entry == 0 for (i, j), entry in np.ndenumerate(x) if i != j)


def is_symmetric(x: Value) -> bool:
    return not any(gap > 0 or gap < 0 for gap in entries(x - x.T))


def minors(x: Value) -> Iterator[Number]:
    """A symmetric matrix is positive semidefinite if none of these is negative, and definite if all are positive."""
    for count in range(1, len(x) + 1):
        for chosen in map(list, itertools.combinations(range(len(x)), count)):
            yield determinant(x[chosen][:, chosen])


def norm(x: Value, order: Value, exponent: Number = ONE) -> Number:
    """To a power. `order` is p, None for infinity, "F" or "TV", or the matrix that weighs the norm."""
    if isinstance(order, Array):
        return numbers.power(inner(x, multiply(order, x)), exponent * HALF)
    if isinstance(order, str):
        return (
            numbers.power(norm(x, ONE) * HALF, exponent)
            if order == "TV"
            else norm(array(entries(x)), 2 * ONE, exponent)
        )
    if isinstance(x, Array) and x.ndim == 2:
        raise Discard(MISFIT)
    if order is None:
        return numbers.power(functools.reduce(numbers.larger, map(numbers.absolute, entries(x))), exponent)
    if order == 0:
        return numbers.power(fmpq(sum(numbers.sign(entry) != 0 for entry in entries(x))), exponent)
    if not order >= 1:
        raise Discard("the order of a norm is below 1")
    terms = (entry * entry if order == 2 else numbers.power(numbers.absolute(entry), order) for entry in entries(x))
    return power_of_size(sum(terms, ZERO), exponent * numbers.inverse(order))


def power_of_size(x: Number, exponent: Number) -> Number:
    """A power of what is known not to be negative, though its ball may reach below 0."""
    if type(x) is arb and type(exponent) is fmpq and exponent > 0 and not x > 0 and x.upper() > 0:
        return arb(0).union(numbers.power(x.upper(), exponent))
    return numbers.power(x, exponent)
