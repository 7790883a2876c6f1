"""Arrays of points: numbers, or rows of features."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]


def numbers(values: ArrayLike, name: str, *, dimensions: tuple[int, ...] = (1,)) -> Array:
    """A read-only copy, checked to hold finite numbers. Integers widen, so that no arithmetic wraps."""
    try:
        array = np.array(values)
    except ValueError:
        raise ValueError(f"{name} must be a rectangular array") from None
    if (kind := array.dtype.kind) not in "biuf":
        raise ValueError(f"{name} must be numbers, not {array.dtype.name} values")
    if array.ndim not in dimensions:
        wanted = " or ".join(f"{count}-D" for count in dimensions)
        raise ValueError(f"{name} must be a {wanted} array, not one of shape {array.shape}")
    if kind == "f" and not all_finite(array):
        raise ValueError(f"{name} must be finite, but there is a NaN or an infinity")
    if kind == "u" and array.max(initial=0) >= 2**63:
        raise ValueError(f"{name} must be below 2^63, but one is {array.max()}")
    array = array.astype(np.float64 if kind == "f" else np.int64, copy=False)
    array.setflags(write=False)
    return array


def all_finite(array: Array) -> bool:
    return bool(np.count_nonzero(np.isfinite(array)) == array.size)  # `all` is slower on a short array


def require_aligned(**arrays: Array) -> None:
    if len({len(array) for array in arrays.values()}) > 1:
        raise ValueError("mismatched lengths: " + ", ".join(f"{len(a)} {name}" for name, a in arrays.items()))


def distinct(points: Array) -> tuple[Array, Array]:
    """The distinct points in increasing order, and where each given point stands among them."""
    if points.ndim > 1:
        firsts, places = _grouped(points.T)
        return points[firsts], places
    if increasing(points):
        return points.copy(), np.arange(len(points))
    return np.unique(points, return_inverse=True)


def distinct_values(array: Array) -> Array:
    """In increasing order. `np.unique` hashes, which takes ten times as long on a table of few labels."""
    ordered = np.sort(array, axis=None)
    return np.asarray(ordered[run_starts([ordered])])


def increasing(values: Array) -> bool:
    """Strictly, as an oracle gives unlabeled points."""
    return not np.count_nonzero(values[1:] <= values[:-1])


def distinct_examples(points: Array, labels: Array) -> tuple[Array, Array, Array]:
    """The distinct (point, label) pairs, and where each given pair stands among them."""
    firsts, places = _grouped([points, labels] if points.ndim == 1 else [*points.T, labels])
    return points[firsts], labels[firsts], places


def _grouped(columns: Array | list[Array]) -> tuple[Array, Array]:
    """The first of each group of equal rows, in increasing order, and each row's group. `np.unique` is slow on rows."""
    if not len(columns):
        raise ValueError("a row of features must have at least one")
    order = np.lexsort(columns[::-1])
    starts = run_starts([column[order] for column in columns])
    if np.count_nonzero(starts) == len(order):
        return order, order.argsort()
    places = np.empty_like(order)
    places[order] = starts.cumsum() - 1
    return order[starts], places


def run_starts(columns: Array | list[Array]) -> Array:
    """Whether each row differs from the one before it."""
    starts = np.zeros(len(columns[0]), dtype=bool)
    starts[:1], later = True, starts[1:]
    for column in columns:
        later |= column[1:] != column[:-1]
    return starts


class Domain:
    """Finds points in a fixed list of distinct points."""

    def __init__(self, points: ArrayLike) -> None:
        self.points = numbers(points, "the domain", dimensions=(1, 2))
        self._places = {key: place for place, key in enumerate(hashable(self.points))}
        if len(self._places) < len(self.points):
            raise ValueError("the domain lists a point twice")

    def locate(self, points: ArrayLike) -> Array:
        try:
            return np.array([self._places[key] for key in hashable(points)], dtype=np.intp)
        except KeyError as missing:
            raise ValueError(f"the point {missing} is outside the domain") from None

    def __reduce__(self) -> tuple[type, tuple[Array]]:
        return Domain, (self.points,)


def columns_at(table: Array, points: ArrayLike, domain: Domain | None) -> Array:
    """The entries for these points, along the last axis. Without a domain, a point is its column's number."""
    if domain is not None:
        return table.take(domain.locate(points), -1)
    columns = np.asarray(points)
    if not columns.size:
        return table[..., :0].copy()
    try:
        # numpy would read a negative point from the far end.
        if columns.item(columns.argmin()) >= 0:
            return table.take(columns, -1)
    except (IndexError, TypeError):
        pass
    raise ValueError(f"this table's points are the integers 0 to {table.shape[-1] - 1}, not {points!r}")


def hashable(points: ArrayLike) -> list[Any]:
    """Each point as a number or a tuple."""
    points = np.asarray(points)
    return list(map(tuple, points.tolist())) if points.ndim > 1 else list(points.tolist())
