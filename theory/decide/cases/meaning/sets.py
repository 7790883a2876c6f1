"""An unspecified set becomes a short list, so that what follows meets only sums over indices.

It has one of three forms. If its elements are computed with, element k of W is the name W_k. If they only tell values
apart, as indices and the arguments of tables do, they are 1 to |W|. If it is also compared with other sets or ranges,
it is a table W(k) of zeros and ones.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from theory import ranges
from theory.decide.cases.meaning.text import ANY_SIZE, SHAPES, Text, hidden
from theory.decide.cases.terms import (
    Guess,
    Slot,
    anywhere,
    head_of,
    index_letters,
    is_declaration,
    parts_of,
    slots_of,
    written,
)
from theory.formulas.reading.sets import size_of
from theory.formulas.structure import BINDERS, COMPARISONS, ONE, TRUE, ZERO, Node, name, node, number

_ELEMENT = "#e"
_MOST_INSTANCES = 16


def is_membership(fact: Node) -> bool:
    return fact.kind == "in" and fact.args[1].kind == "set"


def only_tells_apart(letter: str, formulas: Iterable[Node], text: Text) -> bool:
    """Does it stand only as an index, as the argument of a table, or in a comparison with another name?"""
    formulas = [one.mapped(lambda part: part.having() if part.label.endswith("_weights") else part) for one in formulas]
    if letter in index_letters(formulas):
        return True
    computed = text.declared(*SHAPES) | {part.args[0].args[0].label for part in text.parts("gradient")}
    computed |= set() if ranges.is_index(letter) else text.defined("call")

    def without(part: Node) -> Node:
        is_table = part.kind == "call" and part.args[0].label not in computed
        is_plain = part.kind in ("=", "!=") and all(side.kind in ("name", "call") for side in part.args)
        if not (is_table or is_plain or is_membership(part) or part.kind in ("place", "name")):
            return part
        kept = part.args[:1] if is_table else ()
        return part.having(*kept, *(x for x in part.args[len(kept) :] if (x.kind, x.label) != ("name", letter)))

    return not any(letter in formula.mapped(without).labels for formula in formulas)


def list_sets(text: Text) -> None:
    text.restate(_one_at_most)
    _events_in_inclusions(text)
    text.change(lambda part: _with_a_range(part, text))
    named = {part.label for part in text.parts("set")}
    text.restate(lambda fact: [] if fact.label == "event" and fact.args[0].label in named else [fact])
    _count_elements(text, named)
    described = _descriptions(text)
    text.restate(lambda fact: [] if fact.kind in ("same", "subset") else [fact])
    searched = {one.args[1].label for part in _searches(text) for one in _memberships(part)}
    of_points = {label for label in searched if not _holds_indices(label, described.get(label), text)}
    in_space = {label for label, fact in described.items() if any(fact.find("power", "interval"))}
    for label in sorted(described.keys() & (of_points | in_space)):
        _describe_points(text, described.pop(label))
    _spell_out(text, described)
    searched = {one.args[1].label for part in _searches(text) for one in _memberships(part)}
    _instantiate(text, searched)
    tables = _tables(text, searched - of_points) | ({*described} & searched)
    supersets = {x.label for fact in described.values() if fact.kind == "subset" for x in fact.args[1].find("set")}
    _doubt_lone_sets(text, tables, {*described, *supersets})
    _list_indices(text, searched - of_points - tables, tables)
    _guess_overlaps(text, tables, supersets)
    _list_points(text, of_points)
    _test_memberships(text)


def _descriptions(text: Text) -> dict[str, Node]:
    """One for each set. Of several inclusions it meets all."""
    found: dict[str, Node] = {}
    for fact in (one for one in text.facts if one.kind in ("same", "subset")):
        first = found.setdefault(fact.args[0].label, fact)
        if first.kind == fact.kind == "subset" and first.args[0] == fact.args[0] and first != fact:
            found[fact.args[0].label] = first.having(first.args[0], node("and", first.args[1], fact.args[1]))
        elif first != fact:
            found[fact.args[0].label], other = (fact, first) if fact.kind == "same" else (first, fact)
            text.doubts.append(f"'{other.spelling}' could not be used beside another description of that set")
    return found


def _searches(text: Text) -> list[Node]:
    """The binders that visit every element. The "for all" of a condition need not."""
    inner = [part for fact in text.facts for part in fact.find(*BINDERS - {"all"})]
    return [*text.claim.find(*BINDERS), *inner]


def _memberships(binder: Node) -> list[Node]:
    found = parts_of(binder.args[1:], "in")
    return [one for one in found if is_membership(one) and one.args[0] == name(binder.label)]


def _with_a_range(part: Node, text: Text) -> Node:
    """A supremum that names only its variable runs over the set of that letter. Functions run over some class."""
    if part.kind not in ("sup", "least") or part.args[1:] or ranges.is_counter(part.label):
        return part
    variable = name(part.label)
    alike = [x for one in text.parts("sup", "least") if one.label == part.label for x in one.args[1:]]
    sets = (x for x in (*alike, *text.facts) if x.kind == "in" and x.args[0] == variable and not is_declaration(x))
    if inside := next(sets, None):
        return part.having(*part.args, inside)
    if any(call.args[0].label == part.label for call in part.find("call")):
        return part.having(*part.args, node("in", variable, Node("set", (), f"{part.label}_class", part.label)))
    return part


def _one_at_most(fact: Node) -> list[Node]:
    """Disjoint events A_i say which value one random index has."""
    if (fact.kind, fact.label) != ("is", "disjoint"):
        return [fact]
    if len((event := fact.args[0]).args) != 1:
        raise ValueError("disjoint is read of several names, or of a sequence of events")
    which, index = hidden(f"which_{event.label}", rf"\mathrm{{which}}({event.spelling})"), name("#0")
    definition = node("=", event.having(index), node("indicator", node("=", which, index)))
    return [node("is", which, label="random"), node("in", which, node("integers", ZERO, number(3))), definition]


def _events_in_inclusions(text: Text) -> None:
    """Between events, inclusion is implication, and a union is an "or"."""
    events = {one.label for part in text.parts("indicator") for one in part.find("name")} | text.declared("event")
    for fact in text.parts("same", "subset") * 2:
        events |= {one.label for one in fact.find("set")} if fact.args[0].label in events else set()

    def as_event(part: Node) -> Node:
        return replace(part.args[1], kind="name") if is_membership(part) else part

    def restated(fact: Node) -> list[Node]:
        if fact.kind not in ("subset", "same") or fact.args[0].label not in events:
            return [fact]
        event, other = replace(fact.args[0], kind="name"), node("indicator", fact.args[1].mapped(as_event))
        if fact.kind == "subset":
            return [node("<=", node("indicator", event), other)]
        if _ELEMENT not in other.labels:
            return [node("=", event, other)]
        if all(one.label != event.label for one in text.parts("set") if one is not fact.args[0]):
            text.doubts.append(f"'{fact.spelling}' was not read as an event; write it without its outcome")
        return [fact]

    text.restate(restated)


def _count_elements(text: Text, named: set[str]) -> None:
    """Bars around a set count it. A capital that stands nowhere but between bars is one."""
    alone = Counter(part.args[0].label for part in text.parts("abs") if part.args[0].is_letter)
    anywhere = Counter(part.label for part in text.parts("name"))
    is_certain = not text.parts("mean", "variance")
    barred = {x for x, count in alone.items() if is_certain and x[0].isupper() and count == anywhere[x]}
    described = {fact.args[0].label for fact in text.facts if fact.kind in ("same", "subset")}

    def sized(part: Node) -> Node:
        inside = part.args[0] if part.kind == "abs" and part.args[0].kind == "name" else TRUE
        if inside.label in described or (inside.args and inside.label in named):
            return node("sum", ONE, node("in", name(_ELEMENT), replace(inside, kind="set")), label=_ELEMENT)
        if inside.label in named | barred or inside.label.endswith("_cal"):
            return size_of(inside).having(*inside.args)
        return part

    text.change(sized)


def _holds_indices(label: str, description: Node | None, text: Text) -> bool:
    binders = [part for part in text.parts(*BINDERS) if any(x.args[1].label == label for x in _memberships(part))]
    members = [one.args[0] for one in text.facts if is_membership(one) and one.args[1].label == label]
    if description and any(description.find("power", "interval")):
        return False
    is_listed = all(ranges.is_counter(x.label) or only_tells_apart(x.label, x.args[:1], text) for x in binders)
    return is_listed and all(one.kind == "name" and only_tells_apart(one.label, [text.claim], text) for one in members)


def _describe_points(text: Text, description: Node) -> None:
    """What is said of a set of points is said of each. A few of them are not all, nor those of another set."""
    collection, said = description.args
    if description.kind == "same" or any(said.find("set")):
        text.doubts.append(f"'{description.spelling}' could be met only in part")
    if not any(said.find("set")):
        inside = node("in", name(_ELEMENT), collection)
        text.formulas.append(Node("all", (said, inside), _ELEMENT, description.spelling))


def _spell_out(text: Text, described: dict[str, Node]) -> None:
    """To lie in a described set is to meet its description, and in a subset also to be chosen."""

    def spelled(part: Node, done: frozenset[str] = frozenset()) -> Node:
        if part.kind in BINDERS:
            return part.having(part.args[0], *(x for one in part.args[1:] for x in _conjuncts(one)))
        if not is_membership(part) or (label := part.args[1].label) not in described.keys() - done:
            return part
        pattern, said = described[label].args
        letters = {x.label: value for x, value in zip(pattern.args, part.args[1].args, strict=False) if x.is_letter}
        said = said.replaced(letters | {_ELEMENT: part.args[0]}).mapped(lambda x: spelled(x, done | {label}))
        return said if described[label].kind == "same" else node("and", said, part)

    text.change(spelled)
    text.restate(_conjuncts)


def _conjuncts(fact: Node) -> list[Node]:
    return [one for part in fact.args for one in _conjuncts(part)] if fact.kind == "and" else [fact]


def _instantiate(text: Text, searched: set[str]) -> None:
    """A set that nothing searches may as well hold only its stated members. Where a table is meant, everything."""
    members = [fact.args for fact in text.facts if is_membership(fact) and fact.args[1].label not in searched]

    def instances(fact: Node, depth: int = 0) -> list[Node]:
        if fact.kind != "all":
            return [fact]
        inside = [one for one in fact.args[1:] if is_membership(one) and one.args[1].label not in searched]
        guards = [one for one in fact.args[1:] if one not in inside]
        bodies = instances(fact.args[0], depth + 1)
        points = [x for x, collection in members if inside and collection.label == inside[0].args[1].label]
        is_general = slots_of(fact.label, fact.args[0]) or (not points and fact.label != _ELEMENT)
        if not inside or guards or is_general or len(points) * len(bodies) > _MOST_INSTANCES:
            return [fact.having(body, *guards) for body in bodies]
        apart = [x.replaced({i: name(f"#{i}{depth}") for i in index_letters([x])}) if depth else x for x in points]
        return [body.replaced({fact.label: x}) for body in bodies for x in apart]

    spoken_of = {one.label for fact in text.facts if not is_membership(fact) for one in fact.find("set")}
    spoken_of |= {collection.label for collection, _ in text.projected}
    text.confined += [(x, collection) for x, collection in members if collection.label not in spoken_of]
    text.restate(lambda fact: [] if is_membership(fact) and fact.args in members else instances(fact))


def _tables(text: Text, labels: set[str]) -> set[str]:
    """Those of these sets for which it matters which indices they hold, and not only how many."""
    found = {part.label for part in text.parts("set") if part.args}
    events = (
        part.mapped(lambda x: x.args[0] if x.kind == "sum" else x) for part in text.parts("indicator", "not", "or")
    )
    found |= {one.label for event in events for one in event.find("set")}
    covers: dict[Slot, set[Node]] = {}
    for binder in _searches(text):
        domains = {x.args[1] for x in binder.args[1:] if x.kind == "in" and x.args[0] == name(binder.label)}
        found |= {one.label for one in domains if len(domains) > 1}
        for slot, offset in slots_of(binder.label, binder.args[0]):
            covers.setdefault(slot, set()).update(domains)
            found |= {one.label for one in domains if offset}
        if not only_tells_apart(binder.label, [binder.args[0].mapped(_without_indices)], text):
            found |= {one.label for one in domains}
    whole = {(one.label, len(one.args) + 1) for one in text.parts("name")}
    for (family, _), domains in covers.items():
        is_entry = family in whole and not any(part.args for part in text.parts("simplex"))
        if len(domains) > 1 or (is_entry and not text.parts("simplex")):
            found |= {one.label for one in domains}
    return found & labels


def _without_indices(part: Node) -> Node:
    return part.having() if part.kind == "name" else part


def _doubt_lone_sets(text: Text, tables: set[str], described: set[str]) -> None:
    """Sets with indices may divide a range among them, whatever else is said."""
    left, right = ({*side.find("set")} for side in text.claim.args) if len(text.claim.args) == 2 else (set(), set())
    both = set.intersection(*map(text.reached, text.claim.args)) if left | right else set()
    for one in sorted(left | right, key=lambda one: one.label):
        if one.label in tables - both and (one.args or one.label not in described):
            text.doubts.append(f"{one.spelling} stands on one side only; define it in a given")


def _list_indices(text: Text, counted: set[str], tables: set[str]) -> None:
    collections = {part.label: part for part in text.parts("set") if part.label in tables}

    def ranged(part: Node) -> Node:
        if part.kind == "name" and part.label.strip("|") in tables and part.label[0] == "|":
            inside = node("in", name(_ELEMENT), collections[part.label.strip("|")].having(*part.args))
            part = node("sum", ONE, inside, label=_ELEMENT)
        if part.kind not in BINDERS or not any(one.args[1].label in tables for one in _memberships(part)):
            return part
        if any(one.kind in COMPARISONS or (one.args[1:] and one.args[1].kind == "integers") for one in part.args[1:]):
            return part
        return part.having(*part.args, node("in", name(part.label), node("integers", ONE, ANY_SIZE)))

    def listed(part: Node) -> Node:
        if is_membership(part) and part.args[1].label in counted:
            return part.having(part.args[0], node("integers", ONE, size_of(part.args[1])))
        return (
            _chosen(text, part.args[1], part.args[0]) if is_membership(part) and part.args[1].label in tables else part
        )

    text.change(ranged)
    text.change(listed)


def _guess_overlaps(text: Text, tables: set[str], supersets: set[str]) -> None:
    """A set may be meant not to be empty. Several may be meant to be equal, or to divide their range."""
    entries = list(dict.fromkeys(anywhere(call) for call in text.parts("call") if call.args[0].label in tables))
    parts = [one for one in entries if one.args[0].label not in supersets]
    options = [[node("=", one.having(*one.args[:-1], ONE), ONE) for one in entries]]
    if parts[1:]:
        options = [[node("=", one, ONE) for one in entries], [node("=", node("add", *parts), ONE)]]
    if entries:
        text.guesses.append([Guess(tuple(facts), "define each set in a given", is_range=True) for facts in options])


def _chosen(text: Text, collection: Node, element: Node) -> Node:
    places = (*collection.args, *(element.args if element.kind == "tuple" else [element]))
    entry = node("call", replace(collection, kind="name", args=()), *places)
    text.imply(node("in", anywhere(entry), node("finite", ZERO, ONE)))
    return node("=", entry, ONE)


def _list_points(text: Text, labels: set[str]) -> None:
    def own(binder: Node) -> list[Node]:
        return [one for one in binder.args[1:] if is_membership(one) and one.args[1].label in labels]

    facts = text.facts
    for place, side in enumerate(text.claim.args if len(text.claim.args) == 2 else ()):
        elsewhere = text.reached(text.claim.args[1 - place])
        for part in (one for one in side.find(*BINDERS) if own(one) and own(one)[0].args[1].label not in elsewhere):
            # A few points can show that a supremum is too large, but never that it is too small.
            if text.claim.kind == "=" or (part.kind == "least") != bool(place):
                text.doubts.append(f"{own(part)[0].args[1].spelling} stands on one side only; define it in a given")
    for part in (one for one in _searches(text) if own(one)):
        inside = own(part)[0]
        if inside.args[1].args:
            if inside.args[1].labels & text.bound():
                raise ValueError(f"small cases cannot be made for the set that {part.label} runs over")
            text.doubts.append(f"the set {written(replace(inside.args[1], kind='name'))} was taken to be any set")
        if inside.args[1].label in text.declared("convex") or text.parts("gradient", "derivative"):
            text.doubts.append(f"{inside.args[1].spelling} was taken for a few points, which are no convex set")
        about = (fact for fact in facts if part.label in fact.labels and not is_membership(fact))
        about = (fact for fact in about if fact.kind != "=" or part.label not in text.claim.labels)
        text.formulas += [Node("all", (fact, inside), part.label, fact.spelling) for fact in about]  # of w, so of each

    def listed(part: Node) -> Node:
        if part.kind not in BINDERS or not own(part):
            return part
        collection, others = own(part)[0].args[1], [one for one in part.args if one is not own(part)[0]]
        index = Node("name", (), f"#{part.label}", part.label)
        span = node("in", index, node("integers", ONE, size_of(collection)))
        return Node(part.kind, (*(_at_element(x, part.label, collection, index) for x in others), span), index.label)

    text.change(listed)
    members = [fact.args for fact in text.facts if is_membership(fact)]
    text.restate(lambda fact: [] if is_membership(fact) else [fact])
    for member, collection in members:
        if member.kind != "name":
            raise ValueError(f"small cases cannot be made for membership in {collection.spelling}")
        index = replace(member, label=f"#{member.label}", spelling=f"the place of {member.spelling}")
        text.formulas = [_at_element(one, member.label, collection, index, member) for one in text.formulas]
        text.imply(node("in", index, node("integers", ONE, size_of(collection))))


def _at_element(formula: Node, variable: str, collection: Node, index: Node, member: Node | None = None) -> Node:
    """`member` is the one reference to replace, where others of its name are not meant."""
    if formula.kind in BINDERS and formula.label == variable:
        return formula
    args = [_at_element(one, variable, collection, index, member) for one in formula.args]
    if formula.kind != "name":
        return formula.having(*args)
    args = [
        index if old.is_letter and old.label == variable else new for old, new in zip(formula.args, args, strict=True)
    ]
    if formula.label != variable or (member and len(formula.args) < len(member.args)):
        return formula.having(*args)
    own = len(member.args) if member else 0
    return Node("name", (index.having(*args[:own]), *args[own:]), collection.label, collection.spelling)


def _test_memberships(text: Text) -> None:
    """In an event or a filter, a set that nothing searches is a table too. In M(x) in S, the M is random."""

    def tested(part: Node) -> Node:
        if not is_membership(part):
            return part
        member, collection = part.args
        if member.kind == "call" and ranges.is_random(head_of(member).label):
            text.imply(node("is", member.args[0], label="random"))
        return _chosen(text, collection, member)

    text.change(tested)
