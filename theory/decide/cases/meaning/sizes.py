"""How long each vector is, and how far a sum runs that does not say."""

from itertools import pairwise

from theory import ranges
from theory.decide.cases.meaning.kinds import MATRIX, VECTOR, Kinds
from theory.decide.cases.meaning.text import ANY_SIZE, Text
from theory.decide.cases.terms import (
    Slot,
    family_of,
    index_letters,
    references_in,
    slots_of,
)
from theory.formulas.structure import BINDERS, INFINITY, ONE, Node, node


def find_sizes(kinds: Kinds, text: Text) -> None:
    binders = [part for part in text.parts(*BINDERS) if len(part.args) == 3 and part.args[1].kind == "integers"]
    bound = {part.label for part in binders}
    by_letter: dict[str, Node] = {}
    for binder in binders:
        high = binder.args[1].args[1]
        if high not in (ANY_SIZE, INFINITY) and not high.labels & bound and not any(high.find("floor", "ceil", "add")):
            by_letter.setdefault(binder.label, high)
            for slot in _slots_in(binder):
                kinds.highs.setdefault(slot, high)
    for fact in text.formulas[1:] * 2:  # the places of one letter in one condition have one range
        for letter in sorted(index_letters([fact]) & fact.labels):
            slots = [slot for slot, _ in slots_of(letter, fact)]
            for high in [kinds.highs[slot] for slot in slots if slot in kinds.highs][:1]:
                kinds.highs = dict.fromkeys(slots, high) | kinds.highs
    for (family, position), high in kinds.highs.items():
        if (whole := kinds.whole_of(family)) and position >= whole[1] and not kinds.sizes.get(whole):
            kinds.sizes[whole] = (high,) * kinds.ranks[whole]
    stated = [size for family, sizes in kinds.sizes.items() for size in sizes if "_weights" not in family[0]]
    if len({*stated}) > 1:
        _fit_vectors(kinds, text)
    limits = {label for high in kinds.highs.values() for label in high.labels}
    computed = {subject for subject, value in text.equations() if any(value.find(*BINDERS, "norm", "mean"))}
    letters = (one for one in references_in(text.formulas) if one.is_letter and one not in computed)
    counts = [one for one in letters if ranges.is_size(one.label) and not kinds.rank(one)]
    unused = [one for one in counts if one.label not in limits]

    def guessed(what: str, letters: str, candidates: list[Node], hidden: Node) -> Node:
        """A size that is not stated is hardly unrelated to the counts that the formulas mention."""
        if not candidates:
            return hidden
        size = min(candidates, key=lambda one: (letters + one.label).index(one.label))
        kinds.assumed.append(f"{what} is {size.spelling}")
        for other in (one for one in candidates if one != size):
            kinds.guesses[f"it is unclear whether {what} is {size.spelling} or {other.spelling}"] = node(
                "=", other, size
            )
        return size

    if stated:
        kinds.dimension = stated[-1]
        undeclared = any(rank and not kinds.sizes.get(family) for family, rank in kinds.ranks.items())
        for other in (one for one in stated if undeclared and one != stated[-1]):
            kinds.guesses["the size of a vector is not stated"] = node("=", other, stated[-1])
    elif any(kinds.ranks.values()) or text.parts("ones"):
        kinds.dimension = guessed(
            "the dimension", "dnKNm", [x for x in unused if x.label != "T"], Node("name", (), "#d", "dim")
        )
    for doubt in [doubt for doubt, fact in kinds.guesses.items() if fact.kind == "flat"]:
        kinds.guesses[doubt] = node("=", kinds.dimension, ONE)

    def known_for(part: Node) -> list[Node]:
        slots = _slots_in(part)
        entries = [
            (whole, at - whole[1]) for family, at in slots if (whole := kinds.whole_of(family)) and at >= whole[1]
        ]
        known = [kinds.shape(whole)[axis] for whole, axis in entries] + [
            kinds.highs[s] for s in slots if s in kinds.highs
        ]
        known += [kinds.dimension] if any(part.label in one.labels for one in part.find("entry")) else []
        for slot in slots if known else ():
            kinds.highs.setdefault(slot, known[0])
        return known

    for binder in [one for one in binders if one.args[1].args[1] == ANY_SIZE] * 2:
        known_for(binder)

    def completed(part: Node) -> Node:
        if part.kind not in BINDERS or len(part.args) != 3 or part.args[1].args[1:] != (ANY_SIZE,):
            return part
        if not (known := known_for(part)) and part.label not in by_letter:
            own = [one for one in counts if one.label == part.label.upper()]
            hidden = Node("name", (), "#n", "the number of terms")
            by_letter[part.label] = guessed(f"the last {part.label}", "nNKmTd", own or unused, hidden)
        high = known[0] if known else by_letter[part.label]
        for slot in _slots_in(part):
            kinds.highs.setdefault(slot, high)
        return part.having(part.args[0], part.args[1].having(part.args[1].args[0], high), part.args[2])

    text.change(completed)
    for part in text.parts("norm"):
        if kinds.rank(part.args[0]) == MATRIX and not part.label and not part.args[1:]:
            kinds.guesses["a norm of a matrix has no subscript; write 2 or F"] = node("=", kinds.dimension, ONE)


def _fit_vectors(kinds: Kinds, text: Text) -> None:
    """In Ax - b, the sides of A give the lengths of x and b. With one length for both, only a square A would fit."""

    def sides(part: Node) -> tuple[Node, ...]:
        if part.kind == "mul":
            first = next((one for one in part.args if kinds.rank(one)), ONE)
            return sides(first)[:1] if kinds.rank(part) == VECTOR else ()
        if part.kind == "transpose":
            return sides(part.args[0])[::-1]
        if part.kind in ("add", "neg"):
            return next(filter(None, map(sides, part.args)), ())
        return kinds.sizes.get(family_of(part), ()) if part.kind == "name" else ()

    def fit(part: Node, length: tuple[Node, ...]) -> None:
        if part.kind == "name" and kinds.rank(part) == VECTOR and len(length) == 1 and not sides(part):
            kinds.sizes[family_of(part)] = length
        for term in part.args if part.kind in ("add", "neg") else ():
            fit(term, length)

    for part in text.parts("mul", "add", "inner") * 2:
        for one, other in pairwise(part.args):
            if part.kind == "mul":
                fit(other, sides(one)[1:])
            else:
                fit(other, sides(one))
                fit(one, sides(other))


def _slots_in(binder: Node) -> list[Slot]:
    return [slot for slot, _ in slots_of(binder.label, node("and", binder.args[0], binder.args[2]))]
