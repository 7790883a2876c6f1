"""Linear programs solved exactly: floats suggest a basis, fractions finish it, and both solutions are checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from impl.limits import TooLarge

Sparse: TypeAlias = dict[int, Fraction]

MOST_WORK = 2 * 10**6  # operations on small fractions; a large one counts for several


@dataclass(frozen=True)
class Program:
    """Maximise gains @ x over x >= 0 with rows @ x <= limits. No limit is negative, and the maximum is finite."""

    gains: Sequence[Fraction]
    rows: Sequence[Sparse]
    limits: Sequence[Fraction]


class Certificate(NamedTuple):
    value: Fraction
    primal: Sparse
    dual: Sparse


def maximum(program: Program) -> Certificate:
    if not any(program.gains):
        return Certificate(Fraction(0), {}, {})
    basis = _Basis(program)
    basis.adopt(_preferred_columns(program))
    basis.optimise()
    primal, dual = basis.solutions()
    return Certificate(certified(program, primal, dual), primal, dual)


def certified(program: Program, primal: Mapping[int, Fraction], dual: Mapping[int, Fraction]) -> Fraction:
    """The value of two feasible solutions that agree, which by weak duality is the maximum."""
    priced = [Fraction(0)] * len(program.gains)
    for row, price in dual.items():
        for column, entry in program.rows[row].items():
            priced[column] += price * entry
    value = _dot(dict(enumerate(program.gains)), primal)
    if not (
        all(x >= 0 for x in (*primal.values(), *dual.values()))
        and all(_dot(row, primal) <= limit for row, limit in zip(program.rows, program.limits, strict=True))
        and all(price >= gain for price, gain in zip(priced, program.gains, strict=True))
        and value == _dot(dict(enumerate(program.limits)), dual)
    ):
        raise ArithmeticError("these solutions do not certify the linear program's maximum")
    return value


def _preferred_columns(program: Program) -> list[int]:
    """Variables, then slacks: first those that a floating-point optimum uses, then by reduced cost."""
    from scipy.optimize import linprog  # slow to import
    from scipy.sparse import coo_array

    entries = [(float(entry), i, j) for i, row in enumerate(program.rows) for j, entry in row.items()]
    data, rows, columns = zip(*entries, strict=True)
    matrix = coo_array((data, (rows, columns)), shape=(len(program.rows), len(program.gains)))
    largest = max(map(abs, program.gains))
    found = linprog(
        [-float(gain / largest) for gain in program.gains],
        matrix,
        list(map(float, program.limits)),
        method="highs-ds",
        options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
    )
    if not found.success:
        return []
    values = np.concatenate([found.x, found.slack])
    reduced = np.abs(np.concatenate([found.lower.marginals, found.ineqlin.marginals]))
    return list(np.lexsort((-values, reduced)).tolist())


class _Basis:
    """The revised simplex method, with the inverse as a product of pivots. Bland's rule keeps it from cycling."""

    def __init__(self, program: Program) -> None:
        self._width, height = len(program.gains), len(program.rows)
        self._columns: list[Sparse] = [{} for _ in program.gains] + [{row: Fraction(1)} for row in range(height)]
        for index, row in enumerate(program.rows):
            for column, entry in row.items():
                self._columns[column][index] = entry
        self._gains = [*program.gains, *[Fraction(0)] * height]
        self._limits = dict(enumerate(program.limits))
        self._basic = list(range(self._width, self._width + height))
        self._pivots: list[tuple[int, Sparse]] = []
        self._work = 0

    def adopt(self, preferred: list[int]) -> None:
        """Take each column in turn, unless it depends on those already taken."""
        rank = {column: place for place, column in enumerate(preferred)}
        free = set(range(len(self._basic)))
        for column in preferred:
            if column - self._width in free:
                free.remove(column - self._width)
            elif free:
                direction = self._solve(self._columns[column])
                if rows := free & direction.keys():
                    row = max(rows, key=lambda row: rank[row + self._width])
                    self._pivot(row, column, direction)
                    free.remove(row)

    def optimise(self) -> None:
        # Dual pivots reach a feasible basis, under gains lowered until the starting one looks optimal.
        lowered = [
            gain - max(extra, Fraction(0)) for gain, extra in zip(self._gains, self._reduced(self._gains), strict=True)
        ]
        while negative := [row for row, value in self._solve(self._limits).items() if value < 0]:
            row, reduced = min(negative, key=self._basic.__getitem__), self._reduced(lowered)
            entries = self._priced({row: Fraction(1)})
            column = min((reduced[j] / entry, j) for j, entry in enumerate(entries) if entry < 0)[1]
            self._pivot(row, column, self._solve(self._columns[column]))
        while improving := [j for j, extra in enumerate(self._reduced(self._gains)) if extra > 0]:
            values, direction = self._solve(self._limits), self._solve(self._columns[improving[0]])
            row = min((values.get(i, 0) / step, self._basic[i], i) for i, step in direction.items() if step > 0)[2]
            self._pivot(row, improving[0], direction)

    def solutions(self) -> tuple[Sparse, Sparse]:
        primal = {self._basic[row]: value for row, value in self._solve(self._limits).items()}
        dual = self._solve_transposed({row: self._gains[column] for row, column in enumerate(self._basic)})
        return {column: value for column, value in primal.items() if column < self._width}, dual

    def _pivot(self, row: int, column: int, direction: Sparse) -> None:
        self._basic[row] = column
        self._pivots.append((row, direction))

    def _reduced(self, gains: Sequence[Fraction]) -> list[Fraction]:
        priced = self._priced({row: gains[column] for row, column in enumerate(self._basic)})
        return [gain - price for gain, price in zip(gains, priced, strict=True)]

    def _priced(self, weights: Sparse) -> list[Fraction]:
        prices = self._solve_transposed(weights)
        self._spend(sum(map(len, self._columns)), next(iter(prices.values()), Fraction(0)))
        return [_dot(column, prices) for column in self._columns]

    def _solve(self, column: Sparse) -> Sparse:
        result = dict(column)
        for row, direction in self._pivots:
            if result.get(row):
                share = result[row] / direction[row]
                self._spend(len(direction), share)
                result |= {i: result.get(i, 0) - share * step for i, step in direction.items()}
                result[row] = share
        return {row: value for row, value in result.items() if value}

    def _solve_transposed(self, weights: Sparse) -> Sparse:
        result = {row: weight for row, weight in weights.items() if weight}
        for row, direction in reversed(self._pivots):
            own = result.pop(row, 0)
            if value := (own - _dot(direction, result)) / direction[row]:
                result[row] = value
            self._spend(min(len(direction), len(result)), value)
        return result

    def _spend(self, operations: int, typical: Fraction) -> None:
        self._work += operations * (1 + typical.denominator.bit_length() // 500) ** 2
        if self._work > MOST_WORK:
            raise TooLarge(f"the exact linear program exceeds the limit of {MOST_WORK:,} operations")


def _dot(left: Mapping[int, Fraction], right: Mapping[int, Fraction]) -> Fraction:
    return sum((left[index] * right[index] for index in left.keys() & right.keys()), Fraction(0))
