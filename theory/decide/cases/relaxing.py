"""Easier questions. A claim that is true on fewer conditions, or term by term, is true as it was asked."""

import re

from theory import ranges
from theory.decide.cases.meaning.text import unquantified
from theory.decide.cases.moves import Atoms
from theory.decide.cases.search import CaseSearch, can_be_met, searched
from theory.decide.cases.shrinking import shrunk
from theory.decide.cases.terms import head_of, index_letters, is_declaration
from theory.decide.cases.unstated.readings import Readings
from theory.formulas.structure import ONE, ZERO, Node, name, node, stem_of

_EXTENSIONS = 8  # attempts to meet the other conditions beside a case that breaks the claim
_PIECES = re.compile("[A-Z][a-z]*|[a-z]+")


def own_names_first(
    readings: Readings, starts: list[Atoms], effort: float
) -> tuple[CaseSearch, list[Node], list[Node]]:
    """A search, the conditions that the claim does not need, and those that its counterexample could not meet.

    Without the conditions that bring in other names, cases are cheaper and more varied. One that breaks the claim there
    is the best start under all.
    """
    claim, known = readings.claim, readings.own | {label for label, _ in readings.rules.sizes}
    texts = {x.spelling for x in readings.stated if x.labels - index_letters([x]) - known and not _is_always_kept(x)}
    far = [fact for fact in readings.stated if fact.spelling in texts and not _is_always_kept(fact)]
    if not far:
        return searched(readings.wide(), claim, starts, effort), [], []
    near = searched(readings.wide([fact for fact in readings.stated if fact not in far]), claim, starts, effort)
    if near.is_convincing:
        return near, far, []
    broken = [near.counterexample.case.values] * _EXTENSIONS if near.counterexample else []
    search = searched(readings.wide(), claim, [*starts, *broken], effort)
    if broken and not search.is_broken and not _could_save(far, readings):
        return near, [], far
    return search, [], []


def _could_save(facts: list[Node], readings: Readings) -> bool:
    """Conditions that share only the length of a sum with the claim make its cases scarce, and hardly make it true."""
    own = {head_of(one).label for one in readings.rules.reach(readings.claim, ("integers",))}
    return any(own & fact.labels for fact in facts)


def on_fewer_conditions(readings: Readings, stuck: CaseSearch) -> tuple[CaseSearch, list[Node]]:
    """A search that tells more than the one that is `stuck`, if there is one, and the conditions that it left out."""
    if (fewer := _meetable(readings)) is None:
        return stuck, []
    dropped = [fact for fact in readings.stated if fact not in fewer]
    if not stuck.met and stuck.is_unmet and any(one.labels - index_letters([one]) <= readings.own for one in dropped):
        return stuck, []  # they may contradict one another
    search = searched(readings.wide(fewer), readings.claim, effort=stuck.effort)
    if search.counterexample is not None:
        again = searched(stuck.rules, readings.claim, [shrunk(search).case.atoms] * 12, stuck.effort)
        return (again, []) if again.counterexample else (search, dropped)
    return (search, dropped) if search.is_convincing else (stuck, [])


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


def without_idle(claim: Node, facts: list[Node]) -> list[Node]:
    """A name that is only defined, or only drawn, can be given its value whatever the others are."""
    for label in dict.fromkeys(label for fact in facts for label in sorted(fact.labels)):
        about = [fact for fact in facts if _speaks_of(fact, label)]
        values = [fact for fact in map(unquantified, about) if not _only_declares(fact)]
        general = [fact for fact in values if not _is_first_term(fact)]
        is_used = ranges.is_size(label) or ranges.is_word(label) or label == "I" or _speaks_of(claim, label)
        is_computed = any(fact.kind == "=" for fact in values)  # so its independence is that of other names
        is_used |= is_computed and any(fact.label in ("independent", "iid") for fact in about)
        if not is_used and values and len(general) < 2 and all(_gives_value(fact, label) for fact in values):
            return without_idle(claim, [fact for fact in facts if fact not in about or _only_declares(fact)])
    return facts


def _speaks_of(formula: Node, label: str) -> bool:
    """Also through notation: f' and f^* speak of f and the other way round, and P_{X|Y} speaks of X."""
    own = {*_PIECES.findall(label)} - {"prime", "star", "bar", "dagger", "plus", "minus"}
    return any(own <= {*_PIECES.findall(part.label)} for part in formula.parts if part.label)


def _only_declares(fact: Node) -> bool:
    return is_declaration(fact) or (fact.kind == "is" and fact.label in ("random", "independent", "iid", "function"))


def _is_first_term(fact: Node) -> bool:
    return fact.kind == "=" and fact.args[0].kind == "name" and fact.args[0].args in ((ZERO,), (ONE,))


def _gives_value(fact: Node, label: str) -> bool:
    """Some laws say more: the p of a Bernoulli law is a chance, and a law that is a name is a probability vector."""
    if fact.kind not in ("=", "sim") or fact.args[0].kind not in ("name", "call"):
        return False
    subject, value = fact.args
    is_own = head_of(subject).label == label and subject not in value.parts
    return is_own and (fact.kind == "=" or (value.kind == "law" and value.label in ("normal", "laplace", "uniform")))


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
