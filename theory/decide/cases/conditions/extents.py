"""Whether a claim may speak of terms outside the range of a condition, as one about a_{k+1} does for t <= k."""

from collections.abc import Iterator, Sequence

from theory import ranges
from theory.decide.cases.conditions.uses import is_over_indices
from theory.decide.cases.terms import Slot, constant, family_of, places_of, references, shifted, slots_of, slots_reached
from theory.formulas.structure import BINDERS, INFINITY, ONE, ZERO, Node, name

Index = tuple[Node, int]  # a formula, and the whole number that is added to it


def is_plain_range(guard: Node, variable: str, fact: Node) -> bool:
    """Does it say only that an index starts at 0 or 1, or where it ends?"""
    if not slots_reached(variable, fact):
        return False
    if guard.kind == "in":
        return guard.args[1].kind == "integers" and guard.args[1].args[0] in (ZERO, ONE)
    is_bound = guard.kind in ("<", "<=") and (guard.args[0] in (ZERO, ONE) or guard.args[0] == name(variable))
    return is_bound and ranges.is_index(variable)


def is_exceeded(guard: Node, variable: str, fact: Node, claim: Node, facts: Sequence[Node]) -> bool:
    """Of a plain range. A round that nothing ties to its end, such as t in T, is taken to lie within it."""
    first, last = guard.args[1].args if guard.kind == "in" else guard.args
    step = int(guard.kind == "<")
    for slot in dict(places := slots_reached(variable, fact)):
        offsets = [offset for other, offset in places if other == slot]
        for index, offset in _reached(slot, claim):
            if (start := constant(first)) is not None and index == ZERO and offset < start + step + min(offsets):
                return True
            is_end = last not in (name(variable), INFINITY) and last.names and index.names
            if is_end and _may_pass((index, offset - max(offsets) + step), _parted(last), facts):
                return True
    return False


def _parted(index: Node) -> Index:
    value = constant(index)
    return (ZERO, int(value)) if value is not None else shifted(index) or (index, 0)


def _reached(slot: Slot, claim: Node) -> Iterator[Index]:
    """The ends of each sum over it, and each other index that stands there."""
    for binder in filter(is_over_indices, claim.find(*BINDERS)):
        offsets = [offset for other, offset in slots_of(binder.label, binder.args[0]) if other == slot]
        for index, own in map(_parted, binder.args[1].args):
            yield from ((index, own + offset) for offset in offsets)
    yield from (_parted(places_of(one)[slot[1]]) for one in references(claim) if family_of(one) == slot[0])


def _may_pass(index: Index, end: Index, facts: Sequence[Node]) -> bool:
    (letter, offset), (last, allowed) = index, end
    if letter == last:
        return offset > allowed
    orders = [(x.kind == "<", _parted(x.args[0]), _parted(x.args[1])) for x in facts if x.kind in ("<", "<=")]
    highs = [high[1] - low[1] - is_strict for is_strict, low, high in orders if (low[0], high[0]) == (letter, last)]
    if highs:
        return offset + min(highs) > allowed
    is_later = any((low[0], high[0]) == (last, letter) for _, low, high in orders)
    return is_later or any(ranges.is_size(label) for label in letter.labels)
