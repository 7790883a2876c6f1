"""Which conditions bear on a relation. The others are set aside, so that they cannot change its answer."""

import functools
from collections.abc import Sequence

import sympy
from sympy.core.function import AppliedUndef

from theory import ranges
from theory.formulas.conditions import Claim, Condition, Described, Monotone, Relation, facts_of, has_only_structure
from theory.formulas.hidden import is_hidden
from theory.formulas.opaque import Quantity, letters_of
from theory.formulas.structure import Node, is_scalar_text, stem_of


def bearing_on(relation: Claim, given: Sequence[Condition]) -> list[Condition]:
    """Those that a chain of shared names ties to the relation, in their order. One on a_t bears on a sum of a_s."""
    chosen = bearing_on_variables(relation, given)
    if is_plain(relation) and all(map(is_plain, given)):
        return chosen
    chosen = [one for one in chosen if not any(fact.kind == "all" and fact.labels for fact in one.meaning)]
    reached = set().union(*(stems_of(one, bound=True) for one in (relation, *chosen)))
    others = [condition for condition in given if not any(condition is one for one in chosen)]
    while further := [one for one in others if _subjects(one) & reached and not _only_defines(one, reached, given)]:
        others = [one for one in others if not any(one is new for new in further)]
        reached = reached.union(*(stems_of(one, bound=True) for one in further))
    return [condition for condition in given if not any(condition is one for one in others)]


def is_plain(part: Condition) -> bool:
    """Is there nothing to it but arithmetic on numbers?"""
    return (
        not isinstance(part, Described) and all(map(is_scalar_text, part.meaning)) and not part.formulas.has(Quantity)
    )


def stems_of(part: Condition, *, bound: bool = False) -> set[str]:
    """Its names without indices and marks: x, for x_t and x_hat. With `bound`, also those that a supremum binds."""
    facts = facts_of(part)
    found = {stem for fact in facts for stem in _stems_in(fact)}
    return found | {stem_of(one.label) for fact in facts for one in fact.find("sup", "least", "sim") if bound}


def _subjects(condition: Condition) -> set[str]:
    """A condition on a_t says nothing of t."""
    bare = (fact.mapped(lambda part: part.having() if part.kind == "name" else part) for fact in facts_of(condition))
    return {stem for fact in bare for stem in _stems_in(fact)}


def _stems_in(fact: Node) -> set[str]:
    """A bold 1 counts as a name, since a condition may show that it is not the vector of ones."""
    return {*map(stem_of, fact.labels), *("1" for _ in fact.find("ones"))}


def _only_defines(condition: Condition, reached: set[str], given: Sequence[Condition]) -> bool:
    """As h(p) = p ln p and f(x) <= x do, if nothing else speaks of h or f."""
    facts = facts_of(condition)
    if len(facts) != 1 or facts[0].kind not in ("=", "<", "<="):
        return False
    elsewhere = reached.union(*(stems_of(other) for other in given if other is not condition))
    for side, other in (facts[0].args, facts[0].args[::-1]):
        head = side.args[0] if side.kind == "call" else side
        is_new = (
            head.kind == "name" and (side.kind == "call" or facts[0].kind == "=") and head.label not in other.labels
        )
        has_a_meaning = head.label == "I" or ranges.is_count(head.label) or _is_known_function(side, facts[0])
        if is_new and not has_a_meaning and stem_of(head.label) not in elsewhere:
            return True
    return False


def _is_known_function(side: Node, fact: Node) -> bool:
    """y = round(x) says something of y, though nothing else speaks of round. Lap(z) = e^{-|z|} only defines."""
    is_defined = fact.kind == "=" and side is fact.args[0] and fact.args[1].kind != "name"
    return side.kind == "call" and ranges.is_spelled_out(side.args[0].label) and not is_defined


def bearing_on_variables(relation: Claim, given: Sequence[Condition]) -> list[Condition]:
    """As the provers see them, to whom a_t and a_s are two unrelated variables."""
    given = [condition for condition in given if not has_only_structure(condition)]
    names = {condition: names_of(condition) for condition in given}
    reached, inside = names_of(relation), _letters_inside(relation)
    hidden = inside.union(*map(_letters_inside, given))
    while idle := next((c for c in names if _only_introduces(c, reached, hidden, names)), None):
        del names[idle]
    chosen = {condition for condition, own in names.items() if not own}
    while further := [c for c in names if c not in chosen and (names[c] & reached or _letters(names[c], inside))]:
        chosen.update(further)
        reached = reached.union(*(names[condition] for condition in further))
    return [condition for condition in names if condition in chosen]


def names_of(part: Condition) -> set[str]:
    if isinstance(part, Monotone):
        return {part.function}
    cancelled = part.written.terms if isinstance(part, Relation) else ()
    return {atom.name for formula in (*part.formulas, *cancelled) for atom in _named_parts(formula)}


@functools.lru_cache(maxsize=4096)  # the links of one proof share most of their conditions
def _named_parts(formula: sympy.Basic) -> frozenset[sympy.Basic]:
    return frozenset(atom for atom in (*formula.free_symbols, *formula.atoms(AppliedUndef)) if not is_hidden(atom))


def _letters_inside(part: Condition) -> set[str]:
    """A condition on ||x|| or on x bears on ||x - y||."""
    quantities = (x for formula in part.formulas for x in _named_parts(formula) if isinstance(x, Quantity))
    return {letter for quantity in quantities for letter in letters_of(quantity.name)}


def _letters(names: set[str], among: set[str]) -> bool:
    return bool(among) and any(letters_of(name) & among for name in names)


def _only_introduces(condition: Condition, used: set[str], hidden: set[str], names: dict[Condition, set[str]]) -> bool:
    """As f(x) <= x and y = x^2 do, if nothing else speaks of f or y. They can be met whatever x is."""
    if not isinstance(condition, Relation):
        return False
    elsewhere = used.union(*(own for other, own in names.items() if other != condition))
    for side, other in ((condition.left, condition.right), (condition.right, condition.left)):
        is_new = type(side) is sympy.Symbol and condition.sign == "="
        is_defined = condition.sign == "=" and side is condition.left and not other.is_Symbol
        is_new |= isinstance(side, AppliedUndef) and (is_defined or not ranges.is_spelled_out(side.name))
        inside = {atom.name for atom in _named_parts(other)}
        if is_new and not ranges.is_count(str(side)) and side.name not in elsewhere | inside:
            return not _letters({side.name}, hidden)
    return False
