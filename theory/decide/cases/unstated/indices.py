"""The range of an index, and the order of two limits, where no condition gives them."""

import itertools
from collections import defaultdict

from theory import ranges
from theory.decide.cases.terms import (
    Guess,
    Slot,
    anywhere,
    family_of,
    head_of,
    places_of,
    references,
    slots_of,
    written,
)
from theory.decide.cases.unstated.silence import Silence
from theory.formulas.structure import BINDERS, COMPARISONS, INFINITY, ONE, Node, name, node


def place_indices(silence: Silence) -> None:
    """A free index lies in the range of the sums over its place, and a round t is at most T."""
    limits = {label for high in silence.kinds.highs.values() for label in high.labels}
    free = {one.label for one in references(silence.claim) if one.is_letter}
    related = [
        fact.labels for fact in silence.stated if fact.kind in COMPARISONS and all(x.is_letter for x in fact.args)
    ]
    pairs: list[tuple[Node, Node]] = []
    unplaced: list[Node] = []
    for reference in silence.reached:
        family = family_of(reference)
        container = silence.kinds.whole_of(family)
        for position, index in enumerate(places_of(reference)):
            high = silence.kinds.highs.get((family, position))
            if container and position >= container[1]:
                high = silence.kinds.shape(container)[position - container[1]]
            is_free = index.kind == "call" or (index.kind == "name" and (index.label in free or index.args))
            if not is_free or silence.kinds.rank(index) or index.label in limits or ranges.is_size(index.label):
                continue
            if high and family_of(index) not in silence.rules.definitions:
                pairs.append((index, high))
            elif index in head_of(reference).args and family_of(index) not in silence.rules.definitions:
                unplaced.append(index)
    for binder in silence.text.parts("sum", "sup", "least", "any", "all"):  # a_t = a, for each a up to K
        choices = (part.args for part in binder.args[0].find("=") if name(binder.label) in part.args)
        others = (side for sides in choices for side in sides if side.kind in ("name", "call"))
        high = binder.args[1].args[1] if binder.args[1].kind == "integers" else INFINITY
        if high.is_letter and high.label not in silence.text.bound():
            pairs += [(one, high) for one in others if head_of(one).label not in silence.text.bound()]
    counted = {family[0] for family, forms in silence.rules.forms.items() if forms}
    pairs += [(name(x), name(x.upper())) for x in sorted(free & counted) if x.islower() and x.upper() in limits]
    for index, high in dict.fromkeys(pairs):
        if not any(index.label in labels and high.labels & labels for labels in related):
            _place(silence, index, high)
    _order_limits(silence)
    highs = [part.args[1] for part in silence.text.parts("integers") if part.args[1].is_letter]
    sets = [high for high in highs if high.label[0] == "|"]
    if within := [node("<=", size, high) for size in sets for high in highs if high not in sets]:
        silence.guesses.append(
            [Guess(tuple(dict.fromkeys(within)), "an unspecified set may be a set of indices", True)]
        )
    indices = (index for one in silence.claim.names for index in one.args if index.is_letter)
    lasts = [*silence.kinds.highs.values(), *(index for index in indices if ranges.is_size(index.label))]  # n, of a_n
    for index in dict.fromkeys(one for one in unplaced if one not in dict(pairs)):
        if facts := tuple(node("<=", index, high) for high in dict.fromkeys(lasts)):
            silence.guesses.append([Guess(facts, f"give the range of {written(index)}", True)])


def _place(silence: Silence, index: Node, high: Node) -> None:
    shown = f"{written(index)} <= {written(high)}"
    if high.label.startswith("|"):
        shown = rf"{written(index)} \in {high.spelling[1:-1]}"
    subject = anywhere(index) if index.labels & silence.text.bound() or index.kind == "call" else index
    silence.assume(node("<=", subject, high), "" if "#" in high.label + index.label else shown)
    if not silence.rules.forms.get(family_of(index)):  # the argument of a table
        silence.placed.add(family_of(index))
        silence.assume(node("in", anywhere(index), node("integers", ONE, INFINITY)))


def _order_limits(silence: Silence) -> None:
    """No sum runs backwards. Two sums over one sequence may have limits whose order goes without saying."""
    bound = {part.label for part in silence.text.parts(*BINDERS)}
    ends: dict[Slot, list[Node]] = defaultdict(list)
    for part in silence.claim.find("sum", "prod", "sup", "least", "any", "all"):
        if part.args[1].kind != "integers" or part.args[1].labels & bound or any(part.args[1].find("inf")):
            continue
        low, high = part.args[1].args
        if low.names:
            silence.assume(node("<=", low, node("add", high, ONE)), f"{written(low)} <= {written(high)} + 1")
        for slot, _ in slots_of(part.label, part.args[0]):
            ends[slot] += [one for one in high.names if one.is_letter and one not in ends[slot]]
    for first, second in dict.fromkeys(pair for names in ends.values() for pair in itertools.pairwise(names)):
        if not any({first.label, second.label} <= fact.labels for fact in silence.stated):
            equal = node("<=", first, second), node("<=", second, first)
            silence.guesses.append([Guess(equal, f"say how {written(first)} compares with {written(second)}")])
