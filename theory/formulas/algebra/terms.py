"""A term is a sum of rational multiples of monomials, and a monomial is a product of rational powers of atoms."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias

Rational: TypeAlias = int | Fraction
Kind = Literal[
    "variable",
    "whole",  # a variable that takes whole values
    "pi",
    "log",
    "exp",  # of one monomial, since exp(2x + y) is exp(x)^2 exp(y)
    "base",  # its argument, kept in one piece under a power that cannot be multiplied out
    "power",  # x^y, where x is not known to be positive
    "max",
    "floor",
    "gamma",  # of k and x: the k-th derivative of log x!
    "sum",  # of a summand, an index, the first value and, unless the sum is infinite, the last
]
_LONGEST_EXPANSION = 8  # the greatest power of a sum that is multiplied out
_LARGEST_POWER = 2_000  # of a number
_MOST_PRODUCTS = 20_000


class Unsupported(ArithmeticError):
    """The algebra has no rule for this, or the result would be too large."""


class Undefined(ArithmeticError):
    """The formula has no real value."""


class Atom(str):
    """As a string it is its own spelling, by which it is hashed, compared and sorted."""

    def __new__(cls, kind: Kind, *args: "Term", name: str = "") -> "Atom":
        return super().__new__(cls, f"{kind}({name!r})" if name else f"{kind}({','.join(arg.key for arg in args)})")

    def __init__(self, kind: Kind, *args: "Term", name: str = "") -> None:
        self.kind, self.args, self.name = kind, args, name
        inside: frozenset[Atom] = frozenset().union(*(arg.variables for arg in args))
        self.variables: frozenset[Atom] = frozenset([self]) if name else inside
        if kind == "sum":
            self.variables -= args[1].variables

    @cached_property
    def term(self) -> "Term":
        return product([(self, 1)])


Monomial: TypeAlias = tuple[tuple[Atom, Rational], ...]


class Term:
    def __init__(self, parts: Mapping[Monomial, Rational]) -> None:
        self.parts = {monomial: weight for monomial, weight in parts.items() if weight}

    @cached_property
    def key(self) -> str:
        def text(monomial: Monomial, weight: Rational) -> str:  # in hexadecimal, which has no limit on its length
            return f"{weight.numerator:x}/{weight.denominator:x}" + "".join(f"*{a}^{e}" for a, e in monomial)

        return "+".join(sorted(text(*part) for part in self.parts.items()))

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        """Those at the top level."""
        return tuple(sorted({atom for monomial in self.parts for atom, _ in monomial}))

    @cached_property
    def variables(self) -> frozenset[Atom]:
        return frozenset().union(*(atom.variables for atom in self.atoms))

    @cached_property
    def all_atoms(self) -> tuple[Atom, ...]:
        """At any depth, innermost first. Of a summand, which need not be defined, only the variables."""
        found: list[Atom] = []
        for atom in self.atoms:
            found += sorted(atom.variables) if atom.kind == "sum" else ()
            found += [inner for arg in atom.args[2 * (atom.kind == "sum") :] for inner in arg.all_atoms]
            found.append(atom)
        return tuple(dict.fromkeys(found))

    @property
    def number(self) -> Rational | None:
        return self.offset if len(self.parts) == (() in self.parts) else None

    @property
    def offset(self) -> Rational:
        return self.parts.get((), 0)

    @cached_property
    def line(self) -> tuple[Atom, Rational] | None:
        """The atom and the a of a * atom + b, if a and b are numbers."""
        match [(monomial, weight) for monomial, weight in self.parts.items() if monomial]:
            case [(((atom, 1),), weight)]:
                return atom, weight
        return None

    @property
    def is_polynomial(self) -> bool:
        return all(not atom.args and e > 0 and e.denominator == 1 for monomial in self.parts for atom, e in monomial)

    @property
    def is_whole(self) -> bool:
        """By its shape alone."""
        return all(
            weight.denominator == 1 and all(a.kind in ("whole", "floor") and e > 0 and e == int(e) for a, e in monomial)
            for monomial, weight in self.parts.items()
        )

    def of_kind(self, *kinds: Kind) -> list[Atom]:
        return [atom for atom in self.all_atoms if atom.kind in kinds]

    def summands(self) -> Iterator["Term"]:
        return (Term({monomial: weight}) for monomial, weight in self.parts.items())

    def collected(self, is_chosen: Callable[[Atom, Rational], object]) -> dict[Monomial, "Term"]:
        """The coefficient of each product of the chosen powers."""
        groups: dict[Monomial, dict[Monomial, Rational]] = {}
        for monomial, weight in self.parts.items():
            chosen = tuple(power for power in monomial if is_chosen(*power))
            groups.setdefault(chosen, {})[tuple(power for power in monomial if power not in chosen)] = weight
        return {chosen: Term(parts) for chosen, parts in groups.items()}

    def linear_in(self, atom: Atom) -> tuple["Term", "Term"] | None:
        """The a and b of a * atom + b, if the atom occurs in neither."""
        groups = self.collected(lambda other, exponent: exponent == 1 and other == atom)
        slope, rest = groups.get(((atom, 1),), ZERO), groups.get((), ZERO)
        return (slope, rest) if slope and atom not in slope.all_atoms and atom not in rest.all_atoms else None

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.key == other.key

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __add__(self, other: "Term | Rational") -> "Term":
        return total([self, other if isinstance(other, Term) else constant(other)])

    def __neg__(self) -> "Term":
        return self * -1

    def __sub__(self, other: "Term | Rational") -> "Term":
        return self + -other

    def __mul__(self, other: "Term | Rational") -> "Term":
        if not isinstance(other, Term):
            return self if other == 1 else Term({m: weight * other for m, weight in self.parts.items()})
        if len(self.parts) * len(other.parts) > _MOST_PRODUCTS:
            raise Unsupported("a formula is too long when multiplied out")
        return total(product((*m, *n), v * w) for m, v in self.parts.items() for n, w in other.parts.items())


def constant(number: Rational) -> Term:
    return Term({(): number})


ZERO, ONE = constant(0), constant(1)


def total(terms: Iterable[Term]) -> Term:
    parts: dict[Monomial, Rational] = {}
    for term in terms:
        for monomial, weight in term.parts.items():
            parts[monomial] = parts.get(monomial, 0) + weight
    return Term(parts)


def product(powers: Iterable[tuple[Atom, Rational]], weight: Rational = 1) -> Term:
    """Whole powers of a base are multiplied out: sqrt(u)^3 is u sqrt(u)."""
    exponents: dict[Atom, Rational] = {}
    for atom, exponent in powers:
        exponents[atom] = exponents.get(atom, 0) + exponent
    spilled = []
    for atom, exponent in exponents.items():
        if atom.kind == "base":
            times, number = math.floor(exponent), atom.args[0].number
            if number is not None and abs(times) <= _LARGEST_POWER:
                weight *= Fraction(number) ** times
                exponents[atom] -= times
            elif 0 < times <= _LONGEST_EXPANSION:
                spilled += [atom.args[0]] * times
                exponents[atom] -= times
    monomial = tuple(sorted((a, int(e) if e.denominator == 1 else e) for a, e in exponents.items() if e))
    return math.prod(spilled, start=Term({monomial: weight}))


def raised(term: Term, exponent: Rational) -> Term:
    """To a whole power or, if the term is not negative and has no factors to take apart, to any."""
    if term.number == 1:
        return ONE
    if len(term.parts) == 1:
        ((monomial, weight),) = term.parts.items()
        if exponent.denominator == 1 and (weight in (1, -1) or -_LARGEST_POWER <= exponent <= _LARGEST_POWER):
            return product(((a, e * exponent) for a, e in monomial), Fraction(weight) ** int(exponent))
        if weight == 1 and len(monomial) == 1 and monomial[0][1].numerator % 2:
            return product([(monomial[0][0], monomial[0][1] * exponent)])
    if not term:
        if exponent < 0:
            raise Undefined("division by zero")
        return ZERO if exponent else ONE
    return product([(Atom("base", term), exponent)])


def fresh(name: str, taken: Iterable[Atom], *, whole: bool = False) -> Atom:
    names = {atom.name for atom in taken}
    while name in names:
        name += "'"
    return Atom("whole" if whole else "variable", name=name)
