"""What each sum, maximum and "for all" runs over: a range of indices, or else numbers or vectors."""

from dataclasses import replace

from theory import ranges
from theory.decide.cases.meaning.sets import only_tells_apart
from theory.decide.cases.meaning.text import ANY_SIZE, Text
from theory.decide.cases.terms import index_letters, slots_of
from theory.formulas.structure import AT_POINTS, BINDERS, INFINITY, ONE, TRUE, ZERO, Node, name, node


def settle_domains(text: Text) -> None:
    letters = index_letters(text.formulas)
    searches = (part for part in text.parts("sup", "least") if not part.args[1:])
    letters |= {part.label for part in searches if _is_listed(part, text)}
    text.restate(lambda fact: [_for_each(fact)])
    text.change(lambda part: _with_domain(part, letters) if part.kind in BINDERS - AT_POINTS else part)


def _is_listed(search: Node, text: Text) -> bool:
    return bool(slots_of(search.label, search.args[0])) and only_tells_apart(search.label, search.args[:1], text)


def _for_each(fact: Node) -> Node:
    """The "for all" of a condition is met wherever the case has values, and needs no range of its own."""
    return replace(fact, kind="each", args=(_for_each(fact.args[0]), *fact.args[1:])) if fact.kind == "all" else fact


def _is_low(constraint: Node, variable: Node) -> bool:
    return constraint.kind in ("<", "<=") and constraint.args[1] == variable


def _with_domain(binder: Node, letters: set[str]) -> Node:
    """One over indices becomes (body, range, filter). One over numbers or vectors is an `extreme`."""
    if binder.kind in ("argmin", "each"):
        return binder
    body, *constraints = binder.args
    variable, values = name(binder.label), None
    lows, highs, others = list[Node](), list[Node](), list[Node]()
    is_discrete = binder.kind not in ("sup", "least") or binder.label in letters
    for one in constraints:
        left, right = one.args if len(one.args) == 2 else (TRUE, TRUE)
        step = [ONE] if one.kind == "<" else []
        is_counted = right.kind == "integers" or (right.label == "[]" and binder.kind in ("sum", "prod"))
        if one.kind == "in" and left == variable and is_counted:
            lows, highs, is_discrete = [*lows, right.args[0]], [*highs, right.args[1]], True
        elif one.kind == "in" and left == variable and right.kind == "finite":
            values, is_discrete = right, True
        elif one.kind == "=" and left == variable and not highs:
            lows.append(right)
        elif _is_low(one, variable) and binder.label not in left.labels:
            lows.append(node("add", node("floor", left), ONE) if step else node("ceil", left))
        elif one.kind in ("<", "<=") and left == variable and binder.label not in right.labels:
            highs.append(node("add", node("ceil", right), -ONE) if step else node("floor", right))
        else:
            others.append(one)
    is_positive = node("<", ZERO, variable) in [replace(one, label="") for one in constraints]
    is_counted = ranges.is_index(binder.label) and not any(one.kind == "in" for one in others)
    is_discrete |= is_counted and (
        ranges.is_counter(binder.label) or (bool(slots_of(binder.label, body)) and not is_positive)
    )
    if not is_discrete:
        if binder.kind == "sup":
            return replace(binder, kind="extreme")
        return -Node("extreme", (-body, *constraints), binder.label)
    if any(one.kind == "in" and one.args[0] == variable for one in others):
        raise ValueError(f"small cases cannot be made for the set that {binder.label} runs over")
    if values is None:
        is_endless = not highs and any(one.args[0].kind == "number" for one in constraints if _is_low(one, variable))
        high = node("min", *highs) if highs[1:] else highs[0] if highs else INFINITY if is_endless else ANY_SIZE
        values = node("integers", node("max", *lows) if lows[1:] else lows[0] if lows else ONE, high)
    return binder.having(body, values, node("and", *others))
