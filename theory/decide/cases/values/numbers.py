"""Rigorous arithmetic. A number is an exact fraction for as long as it can be, and then a ball that contains it."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpz

Number: TypeAlias = Any  # a fraction, a ball, or one of the two classes here
ZERO, ONE, TWO, HALF = fmpq(0), fmpq(1), fmpq(2), fmpq(1, 2)
BITS = 160
_MOST_BITS = 2000  # of a fraction, beyond which it becomes a ball
_LARGEST_EXPONENT = 10**6
_SLACK, _LARGEST_END = fmpq(1, 2**40), fmpq(2**1000)


class Discard(Exception):
    """The case says nothing, since a value is undefined, undecidable or too costly there."""


class Unmet(Discard):
    """The case breaks a condition."""


class TooCostly(Discard):
    def __init__(self) -> None:
        super().__init__("its cases are too large to compute; check its parts one by one")


class _Unordered:
    """Only `sign` may compare it with anything."""

    __slots__ = ()

    def __lt__(self, _: object) -> bool:
        raise Discard("a derivative or an approximate value cannot be used there")

    __le__ = __gt__ = __ge__ = __lt__


@dataclass(slots=True)  # a frozen one takes three times as long to make
class Dual(_Unordered):
    """A value with its derivative. An inner derivative has a greater `depth`, and takes the outer ones as constants."""

    value: Number
    slope: Number
    depth: int

    def _pair(self, other: Number) -> tuple["Dual", "Dual"]:
        if not isinstance(other, Dual) or other.depth < self.depth:
            return self, Dual(other, ZERO, self.depth)
        return self if other.depth == self.depth else Dual(self, ZERO, other.depth), other

    def __add__(self, other: Number) -> "Dual":
        a, b = self._pair(other)
        return Dual(a.value + b.value, a.slope + b.slope, a.depth)

    def __mul__(self, other: Number) -> "Dual":
        a, b = self._pair(other)
        return Dual(a.value * b.value, a.slope * b.value + a.value * b.slope, a.depth)

    def __neg__(self) -> "Dual":
        return Dual(-self.value, -self.slope, self.depth)

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__

    def through(self, value: Number, slope: Number) -> "Dual":
        return Dual(value, slope * self.slope, self.depth)


@dataclass(frozen=True)
class Beyond(_Unordered):
    """A value that is known only to be at least (`side` 1) or at most (-1) another, as a searched supremum is."""

    value: Number
    side: int

    def __add__(self, other: Number) -> "Beyond":
        if isinstance(other, Beyond) and other.side != self.side:
            raise Discard("two approximate values pull in opposite directions")
        return Beyond(self.value + (other.value if isinstance(other, Beyond) else other), self.side)

    def __mul__(self, other: Number) -> Number:
        if not isinstance(other, Beyond):
            return Beyond(self.value * other, self.side * sign(other)) if sign(other) else ZERO
        if self.side == other.side == 1 and self.value >= 0 and other.value >= 0:
            return Beyond(self.value * other.value, 1)
        raise Discard("a product of approximate values has no safe direction")

    def __neg__(self) -> "Beyond":
        return Beyond(-self.value, -self.side)

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


def sign(x: Number) -> int:
    if type(x) is fmpq:
        return 0 if not x else 1 if x.p > 0 else -1
    if isinstance(x, Dual):
        return sign(x.value)
    if isinstance(x, Beyond):
        if x.side * x.value > 0:
            return x.side
    elif x > 0:
        return 1
    elif x < 0:
        return -1
    elif x == 0:
        return 0
    raise Discard("two values are too close to tell apart")


def whole(x: Number) -> int:
    if type(x) is fmpq and x.q == 1:
        return int(x.p)
    raise Discard("an index or a limit is not a whole number")


def near(x: Number) -> fmpq:
    """A fraction close to the value."""
    if type(x) is fmpq:
        return x
    if isinstance(x, Dual | Beyond):
        return near(x.value)
    if not (x.is_finite() and abs(x) < 1e300):
        raise Discard("a value is too large")
    return x.mid().fmpq() if abs(x) > 1e-300 else ZERO


def short(x: fmpq, denominator: int) -> fmpq:
    """The closest fraction whose denominator is no larger."""
    if x.q <= denominator:
        return x
    return fmpq(*Fraction(int(x.p), int(x.q)).limit_denominator(denominator).as_integer_ratio())


def rounded(x: fmpq, bits: int) -> fmpq:
    """Quicker than `short`, where it need not be the simplest."""
    return x if x.q.bit_length() <= bits else fmpq((x * 2**bits).floor(), 2**bits)


def inside(end: Number, side: int) -> fmpq:
    """A short fraction on the allowed side of a bound, or the bound itself if it is one."""
    if type(end) is fmpq and end.height_bits() < 200:
        return end
    if not abs(middle := near(end)) < _LARGEST_END:
        raise TooCostly
    return fmpq(*(float(arb(middle - side * _SLACK * abs(middle)))).as_integer_ratio())


def tidy(x: Number) -> Number:
    return arb(x) if type(x) is fmpq and x.height_bits() > _MOST_BITS else x


def inverse(x: Number) -> Number:
    if type(x) is fmpq and x:
        return 1 / x
    if isinstance(x, Dual):
        value = inverse(x.value)
        return x.through(value, -value * value)
    if sign(x) == 0:
        raise Discard("it divides by zero")
    if isinstance(x, Beyond):  # sign has found it to be away from zero
        return Beyond(inverse(x.value), -x.side)
    return 1 / x


def exp(x: Number) -> Number:
    if isinstance(x, Dual):
        return x.through(value := exp(x.value), value)
    if isinstance(x, Beyond):
        return Beyond(exp(x.value), x.side)
    if not x < _LARGEST_EXPONENT:
        raise Discard("a value is too large")
    return ONE if x == 0 else arb(x).exp()


def log(x: Number) -> Number:
    if isinstance(x, Dual):
        return x.through(log(x.value), inverse(x.value))
    if isinstance(x, Beyond):
        return Beyond(log(x.value), x.side)
    if not x > 0:
        raise Discard("it takes the logarithm of a number that is not positive")
    return ZERO if x == 1 else arb(x).log()


def log_to_base(x: Number, base: Number) -> Number:
    """Exact where it is whole, so that it can be rounded or be a limit."""
    found = log(x) * inverse(log(base))
    if type(x) is type(base) is fmpq and abs(count := (near(found) + HALF).floor()) < 200 and base ** int(count) == x:
        return fmpq(count)
    return found


def power(x: Number, y: Number) -> Number:
    if type(y) is not fmpq:
        return ZERO if type(x) is fmpq and x == 0 and sign(y) > 0 else exp(y * log(x))
    if y == TWO and type(x) in (fmpq, arb):
        return tidy(x * x)
    if y == HALF and type(x) is fmpq and sign(x) > 0:
        (top, rest), (bottom, remainder) = x.p.sqrtrem(), x.q.sqrtrem()
        return arb(x).sqrt() if rest or remainder else fmpq(top, bottom)
    if y == 0 or y == 1:
        return x if y else ONE
    if y < 0:
        return inverse(power(x, -y))
    if isinstance(x, Dual):
        return x.through(power(x.value, y), y * power(x.value, y - 1))
    if isinstance(x, Beyond):
        if x.value >= 0 and (x.side == 1 or y.q > 1):
            return Beyond(power(x.value, y), x.side)
        raise Discard("a power of an approximate value has no safe direction")
    if y > _LARGEST_EXPONENT:
        raise Discard("a value is too large")
    if y.q == 1:
        if type(x) is fmpq and x.height_bits() * y < _MOST_BITS:
            return x ** int(y.p)
        return functools.reduce(lambda a, _: a * x, range(int(y.p) - 1), x) if y <= 8 else arb(x) ** int(y.p)
    if type(x) is fmpq and x > 0 and y.q == 2 and type(root := power(x, HALF)) is fmpq:
        return power(root, 2 * y)
    if x == 0 or x == 1:
        return x
    if not x > 0:
        raise Discard("it takes a root of a negative number")
    return arb(x).sqrt() if y == HALF else arb(x) ** arb(y)


def absolute(x: Number) -> Number:
    if isinstance(x, Dual) and sign(x) == 0:
        raise Discard("there is no derivative at a corner")
    return x * fmpq(sign(x)) if isinstance(x, Dual | Beyond) else abs(x)


def larger(x: Number, y: Number) -> Number:
    if type(x) is type(y) is fmpq:
        return x if x >= y else y
    if sides := {one.side for one in (x, y) if isinstance(one, Beyond)}:
        if len(sides) > 1:
            raise Discard("two approximate values pull in opposite directions")
        return Beyond(larger(*(one.value if isinstance(one, Beyond) else one for one in (x, y))), sides.pop())
    if isinstance(x, Dual) or isinstance(y, Dual):
        return (x + y + absolute(x - y)) * HALF
    return x if x >= y else y if y >= x else arb(x).max(arb(y))


def smaller(x: Number, y: Number) -> Number:
    return -larger(-x, -y)


def floor(x: Number) -> Number:
    found = x.floor() if type(x) is fmpq else x.floor().unique_fmpz() if type(x) is arb and abs(x) < 1e40 else None
    if found is None:
        raise Discard("two values are too close to tell apart")
    return fmpq(found)


def factorial(x: Number) -> Number:
    if not 0 <= (count := whole(x)) <= 5000:
        raise Discard("a factorial is undefined or too large")
    return fmpq(fmpz.fac_ui(count)) if count <= 30 else arb.fac_ui(count)


def binomial(top: Number, bottom: Number) -> Number:
    if not 0 <= (count := whole(bottom)) <= 300:
        raise Discard("a binomial coefficient is undefined or too large")
    return functools.reduce(lambda product, i: product * (top - i) * fmpq(1, i + 1), range(count), ONE)


def wave(x: Number, quarters: int) -> Number:
    """The sine, this many quarter turns further on."""
    if isinstance(x, Dual):
        return x.through(wave(x.value, quarters), wave(x.value, quarters + 1))
    if not abs(near(x)) < _LARGEST_EXPONENT or isinstance(x, Beyond):
        raise Discard("a value is too large, or only approximate")
    found = (ONE if quarters % 2 else ZERO) if x == 0 else arb(x).cos() if quarters % 2 else arb(x).sin()
    return found if quarters % 4 < 2 else -found


def gamma(x: Number) -> Number:
    if not 0 < x < 5000:
        raise Discard("the gamma function is taken at a negative or huge number")
    return factorial(x - 1) if type(x) is fmpq and x.q == 1 else arb(x).gamma()


OF_ONE: dict[str, Callable[[Number], Number]] = {
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "factorial": factorial,
    "gamma": gamma,
    "positive": lambda x: larger(x, ZERO),
    "sin": lambda x: wave(x, 0),
    "cos": lambda x: wave(x, 1),
    "sign": lambda x: fmpq(sign(x)),
    "cosh": lambda x: (exp(x) + exp(-x)) * HALF,
    "sinh": lambda x: (exp(x) - exp(-x)) * HALF,
    "tanh": lambda x: 1 - 2 * inverse(exp(2 * x) + 1),
}
