"""What the provers say to z3. It goes as text, which z3 reads much faster than Python can build its terms."""

import functools
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TypeAlias

from flint import fmpz

Operand: TypeAlias = "Text | int | Fraction"


def _operator(name: str) -> Callable[["Text", Operand], "Text"]:
    return lambda left, right: Text(f"({name} {left} {text_of(right)})")


class Text:
    """A real number, or a statement about some."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text

    def __invert__(self) -> "Text":
        return Text(f"(not {self})")

    __add__ = _operator("+")
    __sub__ = _operator("-")
    __mul__ = _operator("*")
    __lt__ = _operator("<")
    __le__ = _operator("<=")
    __gt__ = _operator(">")
    __ge__ = _operator(">=")
    equals = _operator("=")


@functools.lru_cache(maxsize=4096)
def _number(numerator: int, denominator: int) -> Text:
    """Python refuses to print a very long whole number, and FLINT does not."""
    size = f"{fmpz(abs(numerator))}.0"
    size = size if denominator == 1 else f"(/ {size} {fmpz(denominator)}.0)"
    return Text(f"(- {size})" if numerator < 0 else size)


def text_of(operand: Operand) -> Text:
    return operand if isinstance(operand, Text) else _number(operand.numerator, operand.denominator)


def _joined(name: str, empty: str) -> Callable[[Iterable[Text]], Text]:
    return lambda parts: Text(f"({name} {empty} {' '.join(part.text for part in parts)})")


all_of, any_of = _joined("and", "true"), _joined("or", "false")
sum_of, product_of = _joined("+", "0.0"), _joined("*", "1.0")


def compared(left: Text, sign: str, right: Operand) -> Text:
    return _operator("distinct" if sign == "!=" else sign)(left, right)


def implies(premises: Iterable[Text], *conclusions: Text) -> Text:
    return Text(f"(=> {all_of(premises)} {all_of(conclusions)})")


def script(unknowns: Iterable[Text], claims: Iterable[Text], sort: str = "Real") -> str:
    return "".join([*(f"(declare-const {x} {sort})" for x in unknowns), *(f"(assert {claim})" for claim in claims)])


def in_one_order(a: Text, b: Operand, c: Text, d: Operand) -> Text:
    """That a compares with b as c does with d. So it is if c and d are their logarithms."""
    return all_of([(a < b).equals(c < d), (a > b).equals(c > d)])


def is_greatest(y: Text, among: Sequence[Text]) -> Text:
    return all_of([*(y >= x for x in among), any_of(y.equals(x) for x in among)])


def is_floor(y: Text, x: Text) -> Text:
    """As far as it can be said without whole numbers."""
    return all_of([y <= x, x < y + 1, *(any_of([y <= whole, y >= whole + 1]) for whole in (-2, -1, 0, 1))])
