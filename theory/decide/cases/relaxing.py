"""Easier questions. A claim that is true on fewer conditions, or term by term, is true as it was asked."""

from collections.abc import Callable

from theory.decide.cases.meaning.text import unquantified
from theory.formulas.structure import Node, node, stem_of


def meetable(claim: Node, facts: list[Node], can_meet: Callable[[list[Node]], bool]) -> list[Node] | None:
    """As many of the conditions as cases can be made for, those about the claim's own names first."""
    texts = list(dict.fromkeys(fact.spelling for fact in facts if not _is_declaration(fact)))
    own = {*map(stem_of, claim.labels)}

    def distance(text: str) -> int:
        return len({stem_of(label) for fact in facts if fact.spelling == text for label in fact.labels} - own)

    def chosen(kept: list[str]) -> list[Node]:
        return [fact for fact in facts if _is_declaration(fact) or fact.spelling in kept]

    texts.sort(key=distance)
    count = next((count for count in reversed(range(len(texts))) if can_meet(chosen(texts[:count]))), None)
    if count is None:
        return None
    kept = texts[:count]
    for text in texts[count + 1 :]:
        if can_meet(chosen([*kept, text])):
            kept.append(text)
    return chosen(kept)


def _is_declaration(fact: Node) -> bool:
    return not fact.spelling or unquantified(fact).kind in ("is", "in")


def term_by_term(claim: Node, facts: list[Node]) -> tuple[Node, list[Node]] | None:
    """If both sides are the same supremum, infimum or integral of something: the relation between those things."""
    if claim.kind not in ("=", "<="):
        return None
    left, right = claim.args
    is_defined = any(fact.kind == "=" and fact.args[0].label == left.label for fact in facts)
    if left.having(*left.args[1:]) != right.having(*right.args[1:]) or is_defined:
        return None
    if left.kind in ("sup", "least") and not any(part.kind == "set" for one in left.args[1:] for part in one.parts):
        return claim.having(left.args[0], right.args[0]), [*facts, *left.args[1:]]
    if left.kind == "integral" and left.args[1].kind in ("number", "neg"):
        inside = node("in", Node("name", (), left.label, left.label), node("interval", *left.args[1:], label="()"))
        return claim.having(left.args[0], right.args[0]), [*facts, inside]
    return None
