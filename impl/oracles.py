"""The only way from a reduction to the distribution."""

import math
from collections import Counter
from numbers import Real
from typing import Any, Protocol

from numpy.random import Generator

from impl.distributions import Distribution, Marginal
from impl.limits import MOST_DRAWS, TooLarge
from impl.samples import Sample


class Oracle(Protocol):
    @property
    def drawn(self) -> Counter[str]:
        """How much has been asked for so far, by kind: "unlabeled", "labeled"."""

    def unlabeled(self, size: int, /) -> Sample: ...

    def labeled(self, size: int, /) -> Sample: ...


class SampleOracle:
    """Fresh independent examples. Unlabeled ones come from `public` if it is given."""

    def __init__(self, distribution: Distribution, rng: Generator, *, public: Marginal | None = None) -> None:
        self._distribution, self._rng = distribution, rng
        self._public = distribution.marginal if public is None else public
        self.drawn: Counter[str] = Counter()

    def unlabeled(self, m: int) -> Sample:
        return self._public.draw(count_request(self.drawn, "unlabeled", m), self._rng)

    def labeled(self, m: int) -> Sample:
        return self._distribution.draw(count_request(self.drawn, "labeled", m), self._rng)


def count_request(drawn: Counter[str], kind: str, size: Any) -> int:
    """Check a request and add it to `drawn`. One that is too large to serve still counts against a budget."""
    if type(size) is not int:
        if not (isinstance(size, Real) and math.isfinite(size) and size == math.floor(size)):
            raise ValueError(f"a sample size must be a whole number, not {size!r}; round it up with math.ceil")
        size = math.floor(size)
    if size < 0:
        raise ValueError(f"a sample size must not be negative, but is {size}")
    drawn[kind] += size
    if size > MOST_DRAWS:
        raise TooLarge("more than 2^53 examples in one draw")
    return int(size)
