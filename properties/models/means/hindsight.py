"""An interval of a confidence sequence may rest only on the draws so far."""

from collections.abc import Callable

import numpy as np

from impl.points import Array
from properties.engine.promise import Violation
from properties.engine.streams import Streams
from properties.models.means.samples import Draws

_CONFIRMATIONS = 64  # a random subject that ignores the later draws mimics the fault with chance 2^-64
_ROUNDING = 1e-6  # in single precision too


def require_no_hindsight(ends_on: Callable[[Array], Array], draws: Draws, streams: Streams) -> None:
    """Two samples agree in their first half. It is a `Violation` if the intervals there always tell them apart."""
    half = draws.n // 2
    streams.renew()
    one, other = (draws.law.draw(draws.n, streams.data) for _ in range(2))
    other[:half] = one[:half]

    def early_ends(x: Array) -> Array:
        streams.renew()
        return ends_on(x.copy())[:, :half]

    first, second = early_ends(one), early_ends(other)
    differs = ~np.isclose(first, second, rtol=_ROUNDING, atol=_ROUNDING * np.abs([one, other]).max())
    if not differs.any():
        return
    for coin in streams.data.integers(2, size=_CONFIRMATIONS):
        x, seen = (one, first) if coin else (other, second)
        if not np.array_equal(early_ends(x), seen):
            return
    place = differs.any(axis=0).argmax() + 1
    raise Violation(f"its interval after draw {place:,} changes with the draws after the first {half:,}")
