"""What a subject may report: one number, which is an upper bound, or an interval."""

import math
from contextlib import suppress
from typing import Any

import numpy as np


def ends(reported: Any) -> tuple[float, float]:
    """A number may come in an array of one, as numpy's functions often return it."""
    with suppress(TypeError, ValueError):
        numbers = np.asarray(reported, dtype=np.float64).ravel().tolist()
        if len(numbers) in (1, 2) and not any(map(math.isnan, numbers)):
            return numbers[0] if len(numbers) == 2 else -math.inf, numbers[-1]
    raise ValueError(f"it must report a number or a pair (low, high), not {reported!r:.80}")
