"""Bounds that hold finite sums. Floats would overflow on their binomials and cancel in their alternating terms."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from flint import arb, fmpq

from theory.bound import Bound
from theory.formulas import exact
from theory.recall import recalling

MOST_TERMS = 50_000
_PRECISIONS = (128, 512, 3400)  # bits; the last is 1,000 digits
_MOST_BITS = 10**6  # of one exact power


@dataclass(frozen=True)
class ClosedForm(Bound):
    """A `Bound` that can also be evaluated as a fraction. The parameters named in `counts` are whole numbers."""

    whole: bool = False
    sense: Literal["at most", "at least", "exactly"] = field(default="exactly", kw_only=True)
    counts: tuple[str, ...] = ()

    @recalling
    def value(self, **values: Any) -> float:
        """To within 1e-15."""
        point = self._checked(values)
        for bits in _PRECISIONS:
            found = exact.value(self.formula, point, bits, terms=MOST_TERMS, total=True)
            if isinstance(found, fmpq) or found.rad() < 1e-17:
                return 0.0 if arb(found).contains(0) else float(found)
        raise ValueError(f"{self.name} is not finite, or needs more than 1,000 digits, at these values")

    def exact(self, **values: Any) -> Fraction:
        """The value as a fraction. A float is read as the decimal that it prints as."""
        point = self._checked(values)
        found = exact.value(self.formula, point, 64, fraction_bits=_MOST_BITS, terms=MOST_TERMS, total=True)
        if not isinstance(found, fmpq):
            raise ValueError(f"{self.name} is no fraction of at most {_MOST_BITS:,} bits at these values")
        return Fraction(int(found.p), int(found.q))

    def _checked(self, values: dict[str, Any]) -> dict[Any, Fraction]:
        self._require_parameters(values)
        point = {}
        for symbol in self._symbols:
            name, value = symbol.name, values[symbol.name]
            try:
                point[symbol] = Fraction(str(value))
            except ValueError:
                raise ValueError(f"{name} must be a finite number, not {value!r}") from None
            if name in self.counts and point[symbol].denominator != 1:
                raise ValueError(f"{name} must be a whole number, not {value}")
        for condition in self.conditions:
            if not exact.truth(condition, point):
                raise self._broken(condition, values)
        return point
