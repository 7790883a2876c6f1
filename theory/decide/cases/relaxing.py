"""Easier questions. A claim that is true on fewer conditions, or term by term, is true as it was asked."""

from theory.decide.cases.meaning.text import unquantified
from theory.decide.cases.search import CaseSearch, can_be_met, searched
from theory.decide.cases.terms import index_letters
from theory.decide.cases.unstated.readings import Readings
from theory.formulas.structure import Node, name, node, stem_of


def on_fewer_conditions(readings: Readings, stuck: CaseSearch) -> tuple[CaseSearch, list[Node]]:
    """A search that tells more than the one that is `stuck`, if there is one, and the conditions that it left out."""
    if (fewer := _meetable(readings)) is None:
        return stuck, []
    dropped = [fact for fact in readings.stated if fact not in fewer]
    if not stuck.met and stuck.is_unmet and any(one.labels - index_letters([one]) <= readings.own for one in dropped):
        return stuck, []  # they may contradict one another
    search = searched(readings.wide(fewer), readings.claim, effort=stuck.effort)
    if search.counterexample is not None:
        again = searched(stuck.rules, readings.claim, [search.shrunk().case.atoms] * 12, stuck.effort)
        return (again, []) if again.counterexample else (search, dropped)
    return (stuck, []) if search.is_broken or search.hollow or not search.is_enough else (search, dropped)


def _meetable(readings: Readings) -> list[Node] | None:
    """As many of the conditions as cases can be made for, those about the claim's own names first."""
    facts, own = readings.stated, {*map(stem_of, readings.claim.labels)}

    def distance(text: str) -> int:
        return len({stem_of(label) for fact in facts if fact.spelling == text for label in fact.labels} - own)

    def chosen(texts: list[str]) -> list[Node]:
        return [fact for fact in facts if _is_always_kept(fact) or fact.spelling in texts]

    def fit(texts: list[str]) -> bool:
        return can_be_met(readings.wide(chosen(texts)), readings.claim)

    texts = sorted(dict.fromkeys(fact.spelling for fact in facts if not _is_always_kept(fact)), key=distance)
    if (count := next((count for count in reversed(range(len(texts))) if fit(texts[:count])), None)) is None:
        return None
    kept = texts[:count]
    for text in texts[count + 1 :]:
        if fit([*kept, text]):
            kept.append(text)
    return chosen(kept)


def _is_always_kept(fact: Node) -> bool:
    return not fact.spelling or unquantified(fact).kind in ("is", "in")


def term_by_term(claim: Node, facts: list[Node]) -> tuple[Node, list[Node]] | None:
    """If both sides are the same supremum, infimum or integral of something: the relation between those things."""
    if claim.kind not in ("=", "<="):
        return None
    left, right = claim.args
    if left.having(*left.args[1:]) != right.having(*right.args[1:]):
        return None
    narrower = (one for one in facts if name(left.label) in one.args and one not in left.args)
    if any(one.kind == "=" or (left.args[1:] and one.kind in ("<", "<=")) for one in narrower):
        return None
    if left.kind in ("sup", "least") and not any(part.kind == "set" for one in left.args[1:] for part in one.parts):
        return claim.having(left.args[0], right.args[0]), [*facts, *left.args[1:]]
    if left.kind == "integral" and left.args[1].kind in ("number", "neg"):
        inside = node("in", name(left.label), node("interval", *left.args[1:], label="()"))
        return claim.having(left.args[0], right.args[0]), [*facts, inside]
    return None
