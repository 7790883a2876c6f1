"""The conditions, sorted by how a case comes to meet them.

A definition gives a name its value. A bound narrows the draw of one value. A trait picks how a name is drawn at all.
Whatever is not a definition is also a check, and a case counts only if it passes every check.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from theory import ranges
from theory.decide.cases.kinds import Kinds
from theory.decide.cases.terms import (
    Family,
    Slot,
    constant,
    family_of,
    head_of,
    index_letters,
    parts_of,
    places_of,
    references,
    references_in,
    shifted,
    slots_of,
    slots_reached,
)
from theory.decide.cases.text import RANDOM, SHAPES
from theory.formulas.structure import BINDERS, INFINITY, ONE, TRUE, ZERO, Node, name, node

SHAPED = frozenset({*SHAPES, "linear", "flat", "curved"})


@dataclass(frozen=True)
class Rule:
    """A fact, for all values of its variables that pass its guard."""

    fact: Node
    variables: tuple[str, ...] = ()
    guard: Node = TRUE
    slots: tuple[tuple[tuple[Slot, int], ...], ...] = ()  # of each variable
    own: frozenset[str] = frozenset()  # the variables that have a value of their own in the claim
    is_built_in: bool = False  # every drawn value meets it


@dataclass(frozen=True)
class Limit:
    """What a rule says of one reference. `side` is 1 for an upper bound, -1 for a lower one, and 0 for its value."""

    rule: Rule
    subject: Node
    value: Node
    side: int
    lag: int = 0  # how many indices further back the value looks
    measure: Node | None = None  # the norm of the subject, if it is that which is bounded
    centre: Node = ZERO  # from which that norm measures

    @cached_property
    def stepping(self) -> set[str]:
        """The variables along which it looks back."""
        pairs = [pair for index in head_of(self.subject).args if (pair := shifted(index))]
        return {
            x.label for x, own in pairs if own > 0 or any(offset < own for _, offset in slots_of(x.label, self.value))
        }


@dataclass
class Rules:
    kinds: Kinds
    definitions: dict[Family, list[Limit]] = field(default_factory=lambda: defaultdict(list))
    bounds: dict[Family, list[Limit]] = field(default_factory=lambda: defaultdict(list))
    centres: dict[Family, Limit] = field(default_factory=dict)  # the stated mean of each, where a draw can be given it
    checks: list[Rule] = field(default_factory=list)
    traits: dict[str, dict[str, Node]] = field(default_factory=lambda: defaultdict(dict))  # by label, with a constant
    forms: dict[Family, set[str]] = field(default_factory=lambda: defaultdict(set))  # whole, simplex, symmetric, size
    values: dict[Family, Node] = field(default_factory=dict)  # the finite set of each
    starts: dict[Family, int] = field(default_factory=dict)  # the first index of a sequence, if it is not 1
    recurrent: set[Family] = field(default_factory=set)
    doubts: list[str] = field(default_factory=list)
    has_local: bool = False  # a condition was taken only for its own letters, and may be meant for all

    def is_random(self, label: str) -> bool:
        return not RANDOM.isdisjoint(self.traits.get(label, ())) and "fixed" not in self.traits[label]

    def reach(self, formula: Node) -> list[Node]:
        """Its references, and those of the definitions that they lead to."""
        found = references_in([formula])
        known = set(found)
        for reference in found:
            further = references_in(limit.value for limit in self.definitions.get(family_of(reference), ()))
            found += [one for one in further if one not in known]
            known.update(further)
        return found


def rules_of(claim: Node, facts: Sequence[Node], kinds: Kinds, *, universal: bool = False) -> Rules:
    return _Sorter(claim, facts, kinds, universal).sort()


class _Sorter:
    def __init__(self, claim: Node, facts: Sequence[Node], kinds: Kinds, universal: bool) -> None:
        self.rules, self.kinds, self.claim, self.facts, self.universal = Rules(kinds), kinds, claim, facts, universal
        self.formulas = [claim, *facts]
        self.indices = index_letters(self.formulas)
        highs = (part.args[1].args[1] for part in parts_of(self.formulas, *BINDERS) if _is_over_indices(part))
        self.sizes = {label for high in highs for label in high.labels if ranges.is_size(label)}
        plain = [fact for fact in facts if fact.kind == "=" and fact.args[0].is_letter]
        self.fixed = {one.label for one in references_in([claim, *plain]) if one.is_letter}

    def sort(self) -> Rules:
        self._note_uses()
        rules = [self._quantified(fact) for fact in self.facts]
        rules = [
            replace(rule, fact=replace(part, spelling=rule.fact.spelling))
            for rule in rules
            for part in self._plain(rule.fact)
        ]
        rules = [self._with_variables(rule) for rule in rules]
        checks = [rule for rule in rules if not self._define(rule)]
        checks = [replace(one, slots=tuple(tuple(self._slots(x, one.fact)) for x in one.variables)) for one in checks]
        for rule in checks:
            limits = [] if rule.fact.kind == "in" else list(self._limits(rule))
            for limit in limits:
                self.rules.bounds[family_of(limit.subject)].append(limit)
            self.rules.checks.append(replace(rule, is_built_in=any(map(self._is_built_in, limits))))
            self._doubt_unless_pointwise(rule)
            bound = {part.label for part in self.claim.find(*BINDERS)} - self.fixed - {*rule.variables}
            if len(rule.fact.labels) > 1 and bound & rule.fact.labels and not rule.variables:
                self.rules.doubts.append(f"'{rule.fact.spelling}' may be meant for each value of a bound variable")
        for family, limits in self.rules.definitions.items():
            label = family[0].removesuffix("()")
            words = self.rules.traits[label].keys() & {*SHAPES, "independent", "iid", "signs"}
            namesakes = {family_of(call) for call in parts_of(self.formulas, "call") if call.args[0].label == label}
            if words and limits[0].value.kind != "law" and namesakes <= self.rules.definitions.keys():
                self.rules.doubts.append(f"{label} has both a formula and a property")
        for rule in checks:
            self._centre(rule)
        return self.rules

    def _centre(self, rule: Rule) -> None:
        if rule.fact.kind != "=" or rule.fact.args[0].kind != "mean":
            return
        subject, value = rule.fact.args[0].args[0], rule.fact.args[1]
        if subject.kind != "name" or not _binds_all(subject, rule) or subject.label in value.labels:
            return
        is_bounded = self.kinds.rank(subject) and any(family[0] == subject.label for family in self.rules.bounds)
        is_listed = family_of(subject) in self.rules.values or self.rules.forms.get(family_of(subject))
        if not (is_bounded or is_listed or any(value.find("mean"))):
            self.rules.centres.setdefault(family_of(subject), Limit(rule, subject, value, 0))

    def _note_uses(self) -> None:
        forms, formulas = self.rules.forms, self.formulas
        spans = [part.args[1] for part in parts_of(formulas, *BINDERS) if _is_over_indices(part)]
        sizes = [size for family in self.kinds.ranks for size in self.kinds.shape(family)]
        indices = [index for part in parts_of(formulas, "name", "entry") for index in part.args[part.kind == "entry" :]]
        indices += [part for one in parts_of(formulas, "binomial", "factorial") for part in one.args[-1:]]
        choices = [part.args for event in parts_of(formulas, "indicator") for part in event.find("=", "!=")]
        indices += [
            side for sides in choices if any(x.is_letter and ranges.is_index(x.label) for x in sides) for side in sides
        ]
        for form, ends in (
            ("dimension", sizes),
            ("size", [end for span in spans for end in span.args]),
            ("index", indices),
        ):
            for end in ends:
                for reference in _counted_in(end):
                    forms[family_of(reference)] |= {"whole", form}
        for gradient in parts_of(formulas, "gradient"):
            self.rules.traits[gradient.args[0].args[0].label]["curved"] = ONE
        for derivative in parts_of(formulas, "derivative"):
            for call in (one for one in derivative.args[0].find("call") if derivative.label in one.labels):
                self.rules.traits[call.args[0].label]["curved"] = ONE
        lows = {
            part.label: constant(part.args[1].args[0])
            for part in parts_of(formulas, *BINDERS)
            if _is_over_indices(part)
        }
        for reference in references_in(formulas):
            for index in head_of(reference).args:
                pair = shifted(index)
                low = lows.get(pair[0].label) if pair else constant(index)
                if low is not None and low + (pair[1] if pair else 0) < 1:
                    self.rules.starts[family_of(reference)] = 0

    def _quantified(self, fact: Node) -> Rule:
        """A range that begins at 1 or before is dropped, since x_0 or x_{T+1} is hardly meant to be left out."""
        variables, guards, spelling = [], [], fact.spelling
        while fact.kind == "each":
            variables.append(fact.label)
            guards += [one for one in fact.args[1:] if not _is_whole_range(one, fact.label, variables)]
            fact = fact.args[0]
        return Rule(replace(fact, spelling=spelling), tuple(variables), node("and", *guards))

    def _plain(self, fact: Node) -> Iterator[Node]:
        """As comparisons. What is no comparison is noted as a trait."""
        subject = fact.args[0] if fact.args else fact
        if fact.kind == "and":
            for part in fact.args:
                yield from self._plain(part)
        elif fact.kind == "in":
            yield from self._member(subject, fact.args[1])
        elif fact.kind == "=" and (root := self._root(fact)):
            yield root
        elif fact.kind != "is":
            if fact.kind in ("psd", "pd"):
                for side in (one for one in fact.args if one.kind == "name"):
                    self.rules.forms[family_of(side)].add("symmetric")
            yield fact
        elif fact.label in ("definite", "semidefinite"):
            yield from self._plain(node("pd" if fact.label == "definite" else "psd", ZERO, subject))
        elif fact.label == "distribution":
            yield from self._member(subject, Node("simplex"))
        elif fact.label == "whole":
            yield from self._member(subject, node("integers", -INFINITY, INFINITY))
        elif fact.label in ("orthogonal", "stochastic"):
            self.rules.forms[family_of(subject)].add(fact.label)
        elif fact.label == "symmetric":
            self.rules.forms[family_of(subject)].add("symmetric")
            yield node("=", node("transpose", subject), node("add", subject, ZERO))
        elif fact.label in ("rises", "falls") and not self._is_called(subject.label):
            pair = [subject.having(name("#t")), subject.having(node("add", name("#t"), ONE))]
            yield node("<=", *pair[:: 1 if fact.label == "rises" else -1])
        else:
            word = "fixed" if fact.label == "constant" else fact.label
            self.rules.traits[subject.label][word] = fact.args[-1] if fact.args[1:] else ONE

    def _root(self, equation: Node) -> Node | None:
        """s^2 = v is met by defining s as the root of v."""
        for square, other in (equation.args, equation.args[::-1]):
            base = square.args[0] if square.kind == "pow" and square.args[1].label == "2" else ZERO
            if base.is_letter and not self.kinds.rank(base) and other.names and base.label not in other.labels:
                return node("=", base, node("pow", other, Node("number", label="1/2")))
        return None

    def _is_called(self, label: str) -> bool:
        return any(call.args[0].label == label for call in parts_of(self.formulas, "call"))

    def _member(self, subject: Node, domain: Node) -> Iterator[Node]:
        forms = self.rules.forms[family_of(subject)] if subject.kind in ("name", "call") else set()
        if domain.kind in ("interval", "integers"):
            low, high = domain.args
            ends = domain.label or "[]"
            if low != -INFINITY:
                yield node("<" if ends[0] == "(" else "<=", low, subject)
            if high != INFINITY:
                yield node("<" if ends[1] == ")" else "<=", subject, high)
            if domain.kind == "integers":
                forms.add("whole")
                yield node("whole", subject)
        elif domain.kind == "finite":
            if subject.kind in ("name", "call"):
                self.rules.values[family_of(subject)] = domain
            yield node("in", subject, domain)
        elif domain.kind == "simplex":
            forms.add("simplex")
            yield node("simplex", subject)
        elif domain.kind == "power" and subject.kind == "name":
            entry = subject.having(*subject.args, *(name(f"#{axis}") for axis in range(len(domain.args) - 1)))
            yield from self._member(entry, domain.args[0])
        elif domain.kind != "power" or domain.args[0].args != (-INFINITY, INFINITY):
            self.rules.doubts.append("a condition of membership could not be met")

    def _with_variables(self, rule: Rule) -> Rule:
        """A letter that stands as an index or an argument is taken for all its values, with or without the words."""
        fact = rule.fact
        letters = [one.label for one in references_in([fact]) if one.is_letter and slots_reached(one.label, fact)]
        letters = [
            x for x in letters if x[0] == "#" or (x in self.indices and x not in self.sizes) or ranges.is_dummy(x)
        ]
        letters = [x for x in letters if x not in rule.variables and (x not in self.sizes or _is_stepped(x, fact))]
        if fact.kind == "=" and fact.args[0].is_letter and not any(fact.find("mean", "variance")):
            letters = []  # x = a_t speaks of one t
        own = [x for x in letters if x in self.fixed]
        at_points = fact.kind == "=" and any(x not in self.indices for x in own)
        is_of_one = sum(bool({*own} & x.labels) for x in references_in([fact]) if not x.is_letter) == 1
        if ((len(own) > 1 and not is_of_one) or at_points) and not self._defined_by(
            replace(rule, variables=(*rule.variables, *letters))
        ):
            self.rules.has_local |= not at_points
            if at_points or not self.universal:
                letters = [x for x in letters if x not in own]
        variables = tuple(x for x in (*rule.variables, *letters) if x in fact.labels)
        return replace(rule, variables=variables, own=frozenset(self.fixed & {*variables}))

    def _slots(self, variable: str, formula: Node, depth: int = 0) -> list[tuple[Slot, int]]:
        """Also those that definitions lead to: b_t >= 0 speaks of a_t, if b_t is a_{t+1} - a_t."""
        found = slots_reached(variable, formula)
        for (family, position), offset in list(found) if depth < 4 else ():
            for limit in self.rules.definitions.get(family, ()):
                pair = shifted(places_of(limit.subject)[position])
                if pair and pair[0].label in limit.rule.variables and not limit.lag:
                    further = self._slots(pair[0].label, limit.value, depth + 1)
                    found += [(slot, own + offset - pair[1]) for slot, own in further]
        return list(dict.fromkeys(found))

    def _defined_by(self, rule: Rule) -> Limit | None:
        if rule.fact.kind != "=":
            return None
        for subject, value in (rule.fact.args, rule.fact.args[::-1]):
            if subject.kind not in ("name", "call") or not _binds_all(subject, rule):
                continue
            family, label = family_of(subject), head_of(subject).label
            arguments = subject.args[1:] if subject.kind == "call" else ()
            is_formula = all(one.is_letter and one.label in rule.variables for one in arguments)
            if arguments and not (is_formula and any(one.label in value.labels for one in arguments)):
                continue
            known = (_pattern(one.subject, one.rule) for one in self.rules.definitions.get(family, ()))
            if _pattern(subject, rule) in known or self.kinds.whole_of(family):
                continue
            lags = list(self._lags(subject, subject, value, 0, set()))
            is_drawn = value.kind != "law" and {"independent", "iid", "signs"} & self.rules.traits[label].keys()
            if all(lag > 0 for lag in lags) and not is_drawn:
                return Limit(rule, subject, value, 0, max(_lag(subject, value), 0) if lags else 0)
        return None

    def _lags(
        self, goal: Node, subject: Node, value: Node, lag: int, visited: set[tuple[Family, int]]
    ) -> Iterator[int]:
        """How far back each chain of definitions has gone when it returns to the goal."""
        for reference in dict.fromkeys(references(value)):
            further = lag + _lag(subject, reference)
            if family_of(reference) == family_of(goal):
                yield further
            elif abs(further) < 4 and (family_of(reference), further) not in visited:
                visited.add((family_of(reference), further))
                for limit in self.rules.definitions.get(family_of(reference), ()):
                    yield from self._lags(goal, limit.subject, limit.value, further, visited)

    def _define(self, rule: Rule) -> bool:
        if (limit := self._defined_by(rule)) is None:
            return False
        known = self.rules.definitions[family_of(limit.subject)]
        known.append(limit)
        known.sort(key=lambda one: len(one.rule.variables))  # x_1 = 0 comes before x_{t+1} = ...
        if limit.lag:
            self.rules.recurrent.add(family_of(limit.subject))
        return True

    def _limits(self, rule: Rule) -> Iterator[Limit]:
        if rule.fact.kind not in ("<", "<=", "=", "psd", "pd"):
            return
        left, right = rule.fact.args
        for side, one, other in ((1, left, right), (-1, right, left)):
            if one.kind == "pow" and one.args[0].kind in ("norm", "abs") and one.args[1].label == "2":
                one, other = one.args[0], node("pow", other, Node("number", label="1/2"))
            if one.kind == "norm":
                subject, centre = _around(one.args[0])
                found = [Limit(rule, subject, other, 0 if rule.fact.kind == "=" else side, measure=one, centre=centre)]
            elif one.kind == "abs" and side == 1 and rule.fact.kind != "=":
                subject, rest = _around(one.args[0])
                found = [Limit(rule, subject, node("add", rest, end), s) for s, end in ((1, other), (-1, -other))]
            else:
                found = [Limit(rule, one, other, s) for s in ((1, -1) if rule.fact.kind == "=" else (side,))]
            for limit in found:
                if limit.subject.kind in ("name", "call") and _binds_all(limit.subject, rule):
                    reached = self.rules.reach(node("tuple", limit.value, limit.centre))
                    if all(_lag(limit.subject, x) >= 0 and not self.rules.is_random(head_of(x).label) for x in reached):
                        yield replace(limit, lag=_lag(limit.subject, node("tuple", limit.value, limit.centre)))

    def _is_built_in(self, limit: Limit) -> bool:
        family = family_of(limit.subject)
        is_drawn = family not in self.rules.definitions and family not in self.rules.values
        is_plain = limit.subject in limit.rule.fact.args and not self.rules.traits.get(head_of(limit.subject).label)
        is_number = not self.kinds.rank(limit.subject) and not self.kinds.whole_of(family)
        return is_drawn and is_plain and is_number and bool(limit.rule.variables) and not limit.value.names

    def _doubt_unless_pointwise(self, rule: Rule) -> None:
        """A case can be checked at its own points only. Other points may then have no values that would do."""
        points = [slots for slots in rule.slots if any(family[0].endswith("()") for (family, _), _ in slots)]
        points = [
            slots
            for slots, x in zip(rule.slots, rule.variables, strict=True)
            if slots in points and x not in self.indices
        ]
        called = {call.args[0].label for call in rule.fact.find("call")}
        is_formula = any(SHAPED & self.rules.traits[x].keys() for x in called)
        if not all(rule.slots) or len(points) > 1 or (points and is_formula):
            self.rules.doubts.append(f"'{rule.fact.spelling}' could be checked only at the points of the case")


def _is_over_indices(binder: Node) -> bool:
    return len(binder.args) == 3 and binder.args[1].kind == "integers"


def _is_stepped(size: str, fact: Node) -> bool:
    """Is it an equation for every n, as S_n = a_1 + ... + a_n is?"""
    return fact.kind == "=" and bool(slots_of(size, fact))


def _counted_in(end: Node) -> Iterator[Node]:
    """The names that must be whole for a limit or an index to be."""
    if end.kind in ("name", "call"):
        yield end
    elif end.kind in ("add", "neg", "min", "max") or (
        end.kind in ("floor", "ceil") and ranges.is_index(end.args[0].label)
    ):
        for part in end.args:
            yield from _counted_in(part)
    elif end.kind in ("mul", "pow"):
        yield from (part for part in end.args if part.is_letter and ranges.is_index(part.label))


def _is_whole_range(guard: Node, variable: str, variables: list[str]) -> bool:
    if len(guard.labels & {*variables}) > 1 or guard.kind not in ("in", "<", "<="):
        return False
    if guard.kind == "in":
        domain = guard.args[1]
        if domain.kind == "power":
            domain = domain.args[0]
        return domain.args == (-INFINITY, INFINITY) or (domain.kind == "integers" and domain.args[0] in (ZERO, ONE))
    return ranges.is_index(variable) and (
        guard.args[0] in (ZERO, ONE) or (guard.args[0] == name(variable) and guard.kind == "<=")
    )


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
