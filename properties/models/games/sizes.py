"""Whole-number options, such as the number of rounds."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from impl.checks import require_count

Sizes: TypeAlias = int | tuple[int, int]


class SizeSpan(NamedTuple):
    low: int
    high: int

    @classmethod
    def of(cls, name: str, given: Sizes, *, most: int) -> "SizeSpan":
        ends = [require_count(name, end) for end in (given if isinstance(given, Sequence) else (given, given))]
        if len(ends) != 2 or not ends[0] <= ends[1] <= most:
            raise ValueError(f"{name} must be one number or a pair (low, high), at most {most:,}; got {given!r}")
        return cls(*ends)

    def nearest(self, size: int) -> int:
        return min(max(size, self.low), self.high)

    def up_to(self, *ceilings: int) -> SearchStrategy[int]:
        """Each ceiling is equally likely to be the one that applies, so that small sizes are common."""
        return _up_to(self.low, *sorted(set(map(self.nearest, ceilings))))


@lru_cache(maxsize=256)  # a family asks for each instance, and building a strategy costs more than drawing from it
def _up_to(low: int, *tops: int) -> SearchStrategy[int]:
    return st.one_of([st.integers(low, top) for top in tops])
