"""What depends on the eigenvalues or the rank of a matrix."""

from flint import acb_mat, arb, arb_mat, fmpq, fmpq_mat

from theory.decide.cases.meaning.kinds import MISFIT
from theory.decide.cases.values import algebra, numbers
from theory.decide.cases.values.algebra import Array, Value, array
from theory.decide.cases.values.numbers import HALF, ONE, Discard, Number


def eigenvalues(x: Value) -> Value:
    """Of a symmetric matrix, the largest first."""
    if not algebra.is_symmetric(algebra.square(x)):
        raise Discard("it takes an eigenvalue of a matrix that is not symmetric")
    if algebra.is_diagonal(x):
        return _falling(list(x.diagonal()))
    try:
        return _falling([z.real for z in acb_mat([[arb(entry) for entry in row] for row in x]).eig(multiple=True)])
    except (ValueError, TypeError):
        raise Discard("an eigenvalue could not be enclosed") from None


def _falling(values: list[Number]) -> Value:
    """Balls that overlap have no order, so each pair is replaced by its maximum and its minimum."""
    for last in reversed(range(1, len(values))):
        for place in range(last):
            pair = values[place : place + 2]
            values[place : place + 2] = numbers.larger(*pair), numbers.smaller(*pair)
    return array(values)


def singular_values(x: Value, exponent: Number = ONE) -> Value:
    if not (isinstance(x, Array) and x.ndim == 2):
        raise Discard(MISFIT)
    squares = eigenvalues(x.T.dot(x) if len(x) >= len(x.T) else x.dot(x.T))
    return array(algebra.power_of_size(square, exponent * HALF) for square in squares)


def norm(x: Value, order: Value, exponent: Number = ONE) -> Number:
    """As `algebra.norm`, and also of a matrix as an operator, or its "nuclear" norm."""
    if not (isinstance(x, Array) and x.ndim == 2) or isinstance(order, Array) or order in ("F", "TV"):
        return algebra.norm(x, 2 * ONE if isinstance(order, str) and order == "nuclear" else order, exponent)
    if order == 2:
        return singular_values(x, exponent)[0]
    if order == "nuclear":
        return algebra.power_of_size(singular_values(x).sum(), exponent)
    if order not in (None, 1):
        raise Discard("this norm of a matrix has several meanings")
    return algebra.norm(array(algebra.norm(line, ONE) for line in (x if order is None else x.T)), None, exponent)


def exponential(x: Value, *, by_entries: bool = False) -> Value:
    """Of a matrix, or else of each entry."""
    if by_entries or not (isinstance(x, Array) and x.ndim == 2):
        return algebra.each(numbers.exp, x)
    if not all(type(entry) in (fmpq, arb) and abs(entry) < 1000 for entry in algebra.square(x).flat):
        raise Discard("a value is too large")
    return array(arb_mat(x.tolist()).exp().tolist())


def _exactly(x: Value) -> fmpq_mat:
    if not (isinstance(x, Array) and x.ndim == 2):
        raise Discard(MISFIT)
    if not algebra.is_exact(x):
        raise Discard("the rank of a matrix with irrational entries is not computed")
    return fmpq_mat(x.tolist())


def rank(x: Value) -> fmpq:
    return fmpq(_exactly(x).rank())


def pseudo_inverse(x: Value) -> Value:
    """With R a basis of its rows, it is R^T (C^T C)^-1 C^T for C = x R^T."""
    reduced, count = _exactly(x).rref()
    if not count:
        return x.T
    rows = array(reduced.tolist()[:count])
    columns = x.dot(rows.T)
    return rows.T.dot(algebra.power(columns.T.dot(columns), -ONE)).dot(columns.T)


def geometric_sum(ratio: Value) -> Value:
    """I + M + M^2 + ..., which converges if some power of M is a contraction."""
    if not norm(algebra.power(ratio, 8 * ONE), None) < 1:
        raise Discard("a series of matrices may not converge")
    return algebra.power(algebra.identity(len(ratio)) - ratio, -ONE)
