r"""Terms with dots between them, as in a_1 + \cdots + a_n, as one binder over an index."""

from collections.abc import Sequence
from fractions import Fraction

from theory.formulas.structure import Node, name, node, number

DOTS = Node("dots")
_INDEX = name("#k")


def without_dots(terms: Sequence[Node], kind: str) -> list[Node]:
    """The terms around the dots must differ in their indices alone, which rise from a number in steps of one.

    In a sum they may also fall to one.
    """
    if kind == "list" and len(terms) == 5 and terms[2] == DOTS and terms[0].label != terms[1].label:  # a_1, b_1, ...
        return [*_rising([terms[0], DOTS, terms[3]], kind), *_rising([terms[1], DOTS, terms[4]], kind)]
    try:
        return _rising(list(terms), kind)
    except ValueError:
        if kind != "sum":
            raise
        return _rising(list(reversed(terms)), kind)


def _rising(terms: list[Node], kind: str) -> list[Node]:
    while DOTS in terms:
        place = terms.index(DOTS)
        ends: list[tuple[int, Node]] = []
        if (
            not 0 < place < len(terms) - 1
            or not (term := _general(terms[place - 1], terms[place + 1], ends))
            or not ends
        ):
            raise ValueError("the pattern of the dots is unclear; write a sum or a product")
        (low, high), first = ends[0], place - 1
        while first and terms[first - 1] == _at(term, number(low - 1)):
            first, low = first - 1, low - 1
        if first and _general(terms[first - 1], terms[place + 1], []):
            raise ValueError("the pattern of the dots is unclear; write a sum or a product")
        last = place + 1
        while last + 1 < len(terms) and terms[last + 1] == _at(term, _plus(high, 1)):
            last, high = last + 1, _plus(high, 1)
        span = node("in", _INDEX, node("integers", number(low), high))
        terms[first : last + 1] = [node(kind, term, span, label=_INDEX.label)]
    return terms


def _general(first: Node, last: Node, ends: list[tuple[int, Node]]) -> Node | None:
    if first == last:
        return first
    if first.kind == "number" and first.label.isdigit() and last.names:
        ends.append((int(first.label), last))
        shift = ends[-1][0] - ends[0][0]
        return _plus(_INDEX, shift) if _plus(ends[0][1], shift) == last else None
    if (first.kind, first.label, len(first.args)) != (last.kind, last.label, len(last.args)):
        return None
    parts = [_general(a, b, ends) for a, b in zip(first.args, last.args, strict=True)]
    return first.having(*filter(None, parts)) if all(parts) else None


def _plus(formula: Node, shift: int | Fraction) -> Node:
    if formula.kind == "number":
        return number(Fraction(formula.label) + shift)
    if formula.kind == "add" and len(formula.args) == 2 and formula.args[1].kind == "number":
        return _plus(formula.args[0], shift + Fraction(formula.args[1].label))
    return node("add", formula, number(shift)) if shift else formula


def _at(term: Node, index: Node) -> Node:
    def folded(part: Node) -> Node:
        is_sum = part.kind == "add" and len(part.args) == 2 and part.args[1].kind == "number"
        return _plus(part.args[0], Fraction(part.args[1].label)) if is_sum else part

    return term.replaced({_INDEX.label: index}).mapped(folded)
