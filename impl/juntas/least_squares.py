"""Least squares without rounding. In floats, a tied cell's fitted 0 gets a sign at random."""

from impl.points import Array


def exact_least_squares(design: Array, y: Array, weights: Array) -> tuple[Array, int]:
    """The weighted fit of least norm, for integer data: Python integers, and their positive denominator."""
    if abs(design).max(initial=0) > 1:  # Otherwise every sum is at most the sample's size.
        design = design.astype(object)
    weighted = design.T * weights
    gram, moments = (weighted @ design).astype(object), (weighted @ y).astype(object)
    solution, denominator, rank = _solve(gram, moments)
    if rank < len(gram):  # The fit of least norm is the one in the range of the Gram matrix.
        solution, denominator, _ = _solve(gram @ gram, moments)
        solution = gram @ solution
    return solution, denominator


def _solve(matrix: Array, right: Array) -> tuple[Array, int, int]:
    """Bareiss's elimination on a consistent, positive semidefinite system. Free unknowns are 0."""
    rows = [[*row, value] for row, value in zip(matrix.tolist(), right.tolist(), strict=True)]
    previous, pivots = 1, []
    for i in range(len(rows)):
        top = rows[i]
        if pivot := top[i]:  # Where it is 0, semidefiniteness makes its whole row 0.
            rows = [
                row if row is top else [(pivot * a - row[i] * b) // previous for a, b in zip(row, top, strict=True)]
                for row in rows
            ]
            previous = pivot
            pivots.append(i)
    solution = right * 0
    solution[pivots] = [rows[i][-1] for i in pivots]
    return solution, previous, len(pivots)
