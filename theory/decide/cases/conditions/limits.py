"""What a condition says of one name: its value, a bound on it, or its mean. A case meets these as it is drawn."""

from collections.abc import Iterator
from dataclasses import replace

from theory.decide.cases.conditions.rules import SHAPED, CaseRules, Rule, Stipulation
from theory.decide.cases.terms import (
    Family,
    constant,
    family_of,
    head_of,
    places_of,
    references,
    shifted,
    slots_of,
)
from theory.formulas.structure import ONE, ZERO, Node, node


def defined_by(rules: CaseRules, rule: Rule) -> Stipulation | None:
    if rule.fact.kind != "=":
        return None
    for subject, value in (rule.fact.args, rule.fact.args[::-1]):
        if subject.kind not in ("name", "call") or not _binds_all(subject, rule):
            continue
        family, label = family_of(subject), head_of(subject).label
        arguments = subject.args[1:] if subject.kind == "call" else ()
        is_formula = all(one.is_letter and one.label in rule.variables for one in arguments)
        is_formula &= any(one.label in value.labels for one in arguments)
        is_only_value = subject in rules.single and not SHAPED & rules.traits[label].keys()
        is_only_value &= not any(one.labels & {*rule.variables} for one in arguments)
        if arguments and not (is_formula or is_only_value):
            continue
        others = (one for one in rules.definitions.get(family, ()) if not (one.rule.guard.args and rule.guard.args))
        known = (_pattern(one.subject, one.rule) for one in others)
        whole = rules.kinds.whole_of(family)
        is_part = whole and (whole in rules.definitions or _pattern(subject, rule)[-1] is not None or rule.guard.args)
        if _pattern(subject, rule) in known or is_part or rules.entries_of(family):
            continue
        lags = list(_lags(rules, subject, subject, value, 0, set()))
        is_drawn = value.kind == "name" and {"independent", "iid", "signs"} & rules.traits[label].keys()
        if all(lag > 0 for lag in lags) and not is_drawn:
            return Stipulation(rule, subject, value, 0, max(_lag(subject, value), *lags) if lags else 0)
    return None


def _lags(
    rules: CaseRules, goal: Node, subject: Node, value: Node, lag: int, visited: set[tuple[Family, int]]
) -> Iterator[int]:
    """How far back each chain of definitions has gone when it returns to the goal."""
    for reference in dict.fromkeys(references(value)):
        further = lag + _lag(subject, reference)
        if family_of(reference) == family_of(goal):
            yield further
        elif abs(further) < 4 and (family_of(reference), further) not in visited:
            visited.add((family_of(reference), further))
            for limit in rules.definitions.get(family_of(reference), ()):
                yield from _lags(rules, goal, limit.subject, limit.value, further, visited)


def define(rules: CaseRules, rule: Rule) -> bool:
    """Whether that meets the rule. It does not if cases may overlap, or if the first terms are left out."""
    if (limit := defined_by(rules, rule)) is None:
        return False
    earlier = rules.definitions.get(family_of(limit.subject), ())
    if any(_is_instance(limit, one) for one in earlier):
        return False
    is_overridden = any(_is_instance(one, limit) for one in earlier)
    if limit.lag and _start_elsewhere(rules, limit):
        limit = replace(limit, lag=max(_lag(limit.subject, limit.value), 0))
    known = rules.definitions[family_of(limit.subject)]
    known.append(limit)
    known.sort(key=lambda one: len(one.rule.variables))  # x_1 = 0 comes before x_{t+1} = ...
    if limit.lag:
        rules.recurrent.add(family_of(limit.subject))
    return not (rule.guard.args or is_overridden) and limit.lag <= max(_lag(limit.subject, limit.value), 0)


def start_recurrences(rules: CaseRules) -> None:
    """An equation for x_t that looks at y_{t-1} is meant for t = 1 too, unless x_1 or y_1 has one of its own."""
    limits = [limit for group in rules.definitions.values() for limit in group]
    begun = {family_of(one.subject) for one in limits if ONE in places_of(one.subject)}
    for limit in limits:
        is_current = all(index.is_letter for index in head_of(limit.subject).args if index.labels & limit.stepping)
        if limit.lag == 1 == _lag(limit.subject, limit.value) and is_current:
            rules.starts |= dict.fromkeys(() if begun & {*limit.behind, family_of(limit.subject)} else limit.behind, 0)


def _is_instance(special: Stipulation, general: Stipulation) -> bool:
    """Beside a_t = 1/t, a_0 = 1 is an exception, but a_T = 1 says something of T, and a_3 = 1 contradicts it."""
    places = zip(_pattern(special.subject, special.rule), _pattern(general.subject, general.rule), strict=False)
    fixed = [one for one, other in places if one and other is None]
    is_late = special.subject.kind == "name" and not general.lag and any((constant(one) or 0) > 1 for one in fixed)
    return not general.rule.guard.args and (is_late or any(one.names for one in fixed))


def _start_elsewhere(rules: CaseRules, closing: Stipulation) -> bool:
    """Beside x_{t+1} = x_t - g_t, it is x_1 that is free, and g_t = f'(x_t) is meant for g_1 too."""
    has_start = False
    for family in dict.fromkeys(map(family_of, rules.reach(closing.value))):
        for place, limit in enumerate(rules.definitions.get(family, ())):
            is_in_circle = family_of(closing.subject) in map(family_of, rules.reach(limit.value))
            if is_in_circle and (lag := _lag(limit.subject, limit.value)) > 0:
                rules.definitions[family][place], has_start = replace(limit, lag=max(lag, limit.lag)), True
                rules.recurrent.add(family)
    return has_start


def limits_of(rules: CaseRules, rule: Rule) -> Iterator[Stipulation]:
    if rule.fact.kind not in ("<", "<=", "=", "psd", "pd"):
        return
    left, right = rule.fact.args
    for side, one, other in ((1, left, right), (-1, right, left)):
        if one.kind == "pow" and one.args[0].kind in ("norm", "abs") and one.args[1].label == "2":
            one, other = one.args[0], node("pow", other, Node("number", label="1/2"))
        if one.kind == "norm":
            subject, centre = _around(one.args[0])
            found = [
                Stipulation(rule, subject, other, 0 if rule.fact.kind == "=" else side, measure=one, centre=centre)
            ]
        elif one.kind == "abs" and side == 1 and rule.fact.kind != "=":
            subject, rest = _around(one.args[0])
            found = [Stipulation(rule, subject, node("add", rest, end), s) for s, end in ((1, other), (-1, -other))]
        else:
            found = [Stipulation(rule, one, other, s) for s in ((1, -1) if rule.fact.kind == "=" else (side,))]
        for limit in found:
            if limit.subject.kind in ("name", "call") and _binds_all(limit.subject, rule):
                reached = rules.reach(node("tuple", limit.value, limit.centre))
                if all(_lag(limit.subject, x) >= 0 and not rules.is_random(head_of(x).label) for x in reached):
                    yield replace(limit, lag=_lag(limit.subject, node("tuple", limit.value, limit.centre)))


def is_built_in(rules: CaseRules, limit: Stipulation) -> bool:
    family = family_of(limit.subject)
    is_drawn = family not in rules.definitions and family not in rules.values
    is_plain = limit.subject in limit.rule.fact.args and not rules.traits.get(head_of(limit.subject).label)
    is_number = not rules.kinds.rank(limit.subject) and not rules.kinds.whole_of(family)
    return is_drawn and is_plain and is_number and bool(limit.rule.variables) and not limit.value.names


def ceiling_of(rules: CaseRules, rule: Rule) -> tuple[str, int] | None:
    """The sigma of E[X^2] <= sigma^2, which a case can fit to the other side at once."""
    if rule.fact.kind != "<=":
        return None
    left, right = rule.fact.args
    taken = {head_of(one).label for one in rules.reach(left)} | {*rule.variables}
    top = right.args[0] if right.kind == "div" else right
    for factor in reversed(top.args if top.kind == "mul" else [top]):
        base, power = (factor.args[0], factor.args[1].label) if factor.kind == "pow" else (factor, "1")
        family = (base.label, 0)
        is_free = not (family in rules.definitions or rules.forms.get(family) or rules.kinds.ranks.get(family))
        is_alone = rules.reach(right).count(base) == right.names.count(base) == 1 and base.label not in taken
        if base.is_letter and power.isdigit() and is_free and is_alone and not rules.traits.get(base.label):
            return base.label, int(power)
    return None


def note_moment(rules: CaseRules, rule: Rule) -> None:
    """E[X] = m, and E[X^2] = s for a number without bounds."""
    if rule.fact.kind != "=" or rule.fact.args[0].kind != "mean":
        return
    subject, value, moments = rule.fact.args[0].args[0], rule.fact.args[1], rules.centres
    if subject.kind == "pow" and subject.args[1].label == "2" and not rules.kinds.rank(subject.args[0]):
        subject, moments = subject.args[0], rules.squares
    if (
        subject.kind != "name"
        or not _binds_all(subject, rule)
        or family_of(subject) in map(family_of, rules.reach(value))
    ):
        return
    is_bounded = any(family[0] == subject.label for family in rules.bounds)
    may_be_bounded = moments is rules.centres and not rules.kinds.rank(subject)
    is_listed = family_of(subject) in rules.values or rules.forms.get(family_of(subject))
    if (may_be_bounded or not is_bounded) and not (is_listed or any(value.find("mean"))):
        moments.setdefault(family_of(subject), []).append(Stipulation(rule, subject, value, 0))


def _around(difference: Node) -> tuple[Node, Node]:
    """x and c, for x - c."""
    if difference.kind == "add":
        return difference.args[0], -node("add", *difference.args[1:])
    return difference, ZERO


def _pattern(subject: Node, rule: Rule) -> list[Node | None]:
    return [None if place.labels & {*rule.variables} else place for place in places_of(subject)]


def _binds_all(subject: Node, rule: Rule) -> bool:
    """Do the indices and arguments of one value tell what each variable is?"""
    pairs = [shifted(place) for place in places_of(subject) if place.labels & {*rule.variables}]
    return all(pair and pair[0].is_letter for pair in pairs) and {p[0].label for p in pairs if p} == {*rule.variables}


def _lag(subject: Node, value: Node) -> int:
    """By how much the least index in the value is behind that of the subject."""
    lags = [
        pair[1] - offset
        for index in head_of(subject).args
        if (pair := shifted(index))
        for _, offset in slots_of(pair[0].label, value)
    ]
    return max(lags, default=0)
