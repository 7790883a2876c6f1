"""Small questions about the structure of a formula."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from theory.formulas.structure import AT_POINTS, BINDERS, INFINITY, TWO, Node, name

Scope = dict[str, Any]  # the values of the bound variables
Family = tuple[str, int]  # a name with its number of indices; a function's name ends in (), and its arguments count too
Slot = tuple[Family, int]  # one place among the indices and arguments of a family


_BRANCHING = ("abs", "max", "min", "positive", "sup", "least", "extreme", "indicator", "sign", "floor", "ceil", "cases")


@dataclass(frozen=True)
class Guess:
    """Conditions that the author may have had in mind."""

    facts: tuple[Node, ...]
    advice: str
    is_range: bool = False  # it may contradict the stated conditions, and is then dropped
    key: str = ""  # open points that share one are guessed alike
    is_minor: bool = False  # it seldom matters, so its advice is given only where there is no other


def family_of(reference: Node) -> Family:
    if reference.kind == "call":
        return f"{reference.args[0].label}()", len(places_of(reference))
    return reference.label, len(reference.args)


def places_of(reference: Node) -> tuple[Node, ...]:
    return (*reference.args[0].args, *reference.args[1:]) if reference.kind == "call" else reference.args


def head_of(reference: Node) -> Node:
    return reference.args[0] if reference.kind == "call" else reference


def anywhere(subject: Node) -> Node:
    """The reference, at any indices and arguments."""
    letters = [name(f"#{position}") for position in range(len(places_of(subject)))]
    if subject.kind != "call":
        return subject.having(*letters)
    count = len(subject.args[0].args)
    return subject.having(subject.args[0].having(*letters[:count]), *letters[count:])


def references(formula: Node, bound: frozenset[str] = frozenset()) -> Iterator[Node]:
    """Its names and calls, without the variables that it binds."""
    if formula.kind in ("name", "call"):
        if head_of(formula).label not in bound:
            yield formula
        below = places_of(formula)
    else:
        below = formula.args
    for place, part in enumerate(below):
        binds = formula.kind in BINDERS and (place == 0 or formula.kind not in AT_POINTS)
        yield from references(part, bound | {formula.label} if binds else bound)


def references_in(formulas: Iterable[Node]) -> list[Node]:
    return list(dict.fromkeys(found for formula in formulas for found in references(formula)))


def parts_of(formulas: Iterable[Node], *kinds: str) -> list[Node]:
    return [part for formula in formulas for part in formula.find(*kinds)]


def shifted(index: Node) -> tuple[Node, int] | None:
    """t and 1, for t + 1."""
    if index.kind == "name":
        return index, 0
    if index.kind == "add" and len(index.args) == 2 and index.args[0].kind == "name":
        offset = constant(index.args[1])
        if offset is not None and offset.denominator == 1:
            return index.args[0], int(offset)
    return None


def constant(formula: Node) -> Fraction | None:
    return Fraction(formula.label) if formula.kind == "number" else None


def slots_of(letter: str, formula: Node) -> list[tuple[Slot, int]]:
    """Where the letter stands as an index or an argument, each with what is added to it there."""
    found = []
    for reference in references(formula):
        for position, place in enumerate(places_of(reference)):
            if (pair := shifted(place)) and pair[0].is_letter and pair[0].label == letter:
                found.append(((family_of(reference), position), pair[1]))
    return found


def slots_reached(letter: str, formula: Node) -> list[tuple[Slot, int]]:
    """As `slots_of`, and also where the letter is the last index of a sum."""
    found = slots_of(letter, formula)
    for part in formula.find(*BINDERS):
        if len(part.args) == 3 and part.args[1].kind == "integers":
            high = part.args[1].args[1]
            pair = shifted(high.args[0] if high.kind == "floor" else high)
            if pair and pair[0].label == letter and letter in formula.labels:
                found += [(slot, offset + pair[1]) for slot, offset in slots_of(part.label, part.args[0])]
    return found


def index_letters(formulas: Iterable[Node]) -> set[str]:
    indices = (index for part in parts_of(formulas, "name", "entry") for index in part.args[part.kind == "entry" :])
    return {pair[0].label for index in indices if (pair := shifted(index)) and pair[0].is_letter}


def is_declaration(fact: Node) -> bool:
    """Does it say only that something is a vector or a matrix?"""
    return fact.kind == "in" and fact.args[1].kind == "power" and fact.args[1].args[0].args[:1] == (-INFINITY,)


def is_identity(claim: Node, facts: Iterable[Node]) -> bool:
    """An equation between formulas without corners. If it is false anywhere, it is false almost everywhere."""
    return claim.kind == "=" and not parts_of([claim, *facts], *_BRANCHING, "mod")


def degree_in(formula: Node, letters: Mapping[str, float]) -> float:
    """As a polynomial in the names, each of which has a degree of its own. By its shape alone."""
    below = [degree_in(part, letters) for part in formula.args]
    if not any(below):
        return letters.get(formula.label, 0) if formula.kind == "name" else 0
    if formula.kind == "pow" and formula.args[1].label.isdigit():
        base, exponent = formula.args[0], int(formula.args[1].label)
        is_length = base.kind in ("norm", "abs") and base.label != "op" and base.args[1:] in ((), (TWO,))
        return exponent * (degree_in(base.args[0], letters) if is_length and exponent % 2 == 0 else below[0])
    is_first = formula.kind in ("div", "sum", "mean") and not any(below[1:])
    if is_first or formula.kind in ("add", "neg", "transpose", "trace"):
        return max(below)
    return sum(below) if formula.kind in ("mul", "inner") else math.inf


def is_affine(formula: Node, variable: str) -> bool:
    return degree_in(formula, {variable: 1}) <= 1


def written(formula: Node) -> str:
    """For the short formulas that a message names."""
    if formula.kind == "call":
        return f"{written(formula.args[0])}({', '.join(map(written, formula.args[1:]))})"
    if formula.kind == "name":
        return with_indices(formula.spelling, [written(index) for index in formula.args])
    if formula.kind in ("add", "mul"):
        return (" + " if formula.kind == "add" else " ").join(map(written, formula.args)).replace("+ -", "- ")
    return formula.label if formula.kind == "number" else "..."


def with_indices(spelling: str, indices: list[str]) -> str:
    script = ",".join(indices)
    return spelling if not script else f"{spelling}_{script}" if len(script) == 1 else f"{spelling}_{{{script}}}"
