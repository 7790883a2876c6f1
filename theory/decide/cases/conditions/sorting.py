"""From the conditions, as they were written, to `CaseRules`."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from theory import ranges
from theory.decide.cases.conditions.extents import is_exceeded, is_plain_range
from theory.decide.cases.conditions.instances import instances_in
from theory.decide.cases.conditions.limits import (
    ceiling_of,
    define,
    defined_by,
    is_built_in,
    limits_of,
    note_moment,
    start_recurrences,
)
from theory.decide.cases.conditions.rules import SHAPED, CaseRules, Rule, Term
from theory.decide.cases.conditions.uses import is_over_indices, note_uses
from theory.decide.cases.meaning.kinds import Kinds
from theory.decide.cases.meaning.text import MATRIX_FORMS, SHAPES
from theory.decide.cases.terms import (
    Family,
    Slot,
    family_of,
    head_of,
    index_letters,
    is_affine,
    parts_of,
    places_of,
    references_in,
    shifted,
    slots_of,
    slots_reached,
)
from theory.formulas.structure import BINDERS, INFINITY, ONE, ZERO, Node, name, node, stem_of


def rules_of(claim: Node, facts: Sequence[Node], kinds: Kinds, *, universal: bool = False) -> CaseRules:
    return _Sorter(claim, facts, kinds, universal).sort()


class _Sorter:
    def __init__(self, claim: Node, facts: Sequence[Node], kinds: Kinds, universal: bool) -> None:
        self.rules, self.kinds = CaseRules(kinds), kinds
        self.claim, self.facts, self.universal = claim, facts, universal
        self.formulas = [claim, *facts]
        self.terms: dict[tuple[str, str], set[Term]] = defaultdict(set)  # of which a word is said; () is all
        self.indices = index_letters(self.formulas)
        highs = (part.args[1].args[1] for part in parts_of(self.formulas, *BINDERS) if is_over_indices(part))
        self.sizes = {label for high in highs for label in high.labels if ranges.is_size(label)}
        plain = [fact for fact in facts if fact.kind == "=" and fact.args[0].is_letter]
        calls = parts_of(self.formulas, "call")
        self.points = {x.label for call in calls for x in call.args[1:] if x.kind == "name"}
        self.points |= {x.label for call in calls for one in call.args[1:] for x in one.names if kinds.rank(x)}
        self.fixed = {one.label for one in references_in([claim, *plain]) if one.is_letter}

    def sort(self) -> CaseRules:
        note_uses(self.rules, self.formulas)
        rules = [self._quantified(fact) for fact in self.facts]
        rules = [
            replace(rule, fact=replace(part, spelling=rule.fact.spelling))
            for rule in rules
            for part in self._plain(rule.fact)
        ]
        self.rules.confined = {said: terms for said, terms in self.terms.items() if () not in terms}
        rules = [self._with_variables(rule) for rule in rules]
        checks = [rule for rule in rules if not define(self.rules, rule)]
        start_recurrences(self.rules)
        checks = [self._with_places(rule) for rule in checks]
        for rule in checks:
            limits = [] if rule.fact.kind == "in" else list(limits_of(self.rules, rule))
            for limit in limits:
                self.rules.bounds[family_of(limit.subject)].append(limit)
            is_met = any(is_built_in(self.rules, one) for one in limits)
            is_drawn = any(family_of(x.subject) not in self.rules.definitions and x.side > 0 for x in limits)
            ceiling = None if is_drawn else ceiling_of(self.rules, rule)
            self.rules.checks.append(replace(rule, is_built_in=is_met, ceiling=ceiling))
            self._doubt_unless_pointwise(rule)
            bound = {part.label for part in self.claim.find(*BINDERS)} - self.fixed - {*rule.variables}
            counted = {family[0] for family, forms in self.rules.forms.items() if "whole" in forms}
            is_range = rule.fact.labels <= self.sizes | self.indices | counted
            if len(rule.fact.labels) > 1 and bound & rule.fact.labels and not (rule.variables or is_range):
                self.rules.doubts.append(f"'{rule.fact.spelling}' may be meant for each value of a bound variable")
        for limits in self.rules.bounds.values():
            limits.sort(key=lambda one: bool(one.value.names))  # a bound by other names may have to give way
        self._doubt_properties()
        self._note_sources()
        for rule in checks:
            note_moment(self.rules, rule)
        return self.rules

    def _note_sources(self) -> None:
        stated = (x.args[0] for x in parts_of(self.facts, "is") if x.label in ("independent", "iid") and x.spelling)
        for one in dict.fromkeys(one for one in stated if family_of(one) not in self.rules.definitions):
            self.rules.sources.append((one.label, tuple(int(x.label) if x.label.isdigit() else None for x in one.args)))

    def _doubt_properties(self) -> None:
        """A property is met by how a name is drawn, so a name that is computed may lack it."""
        for family, limits in self.rules.definitions.items():
            label = family[0].removesuffix("()")
            words = self.rules.traits[label].keys() & {*SHAPES, "independent", "iid", "signs"}
            words |= self.rules.forms.get(self.kinds.whole_of(family) or family, set()) & MATRIX_FORMS
            namesakes = {family_of(call) for call in parts_of(self.formulas, "call") if call.args[0].label == label}
            is_computed = bool(words) and limits[0].value.kind != "law" and not self._is_total(family)
            if is_computed and namesakes <= self.rules.definitions.keys():
                self.rules.doubts.append(f"{label} has both a formula and a property")

    def _is_total(self, family: Family) -> bool:
        """As X is beside X_i, if it is not their vector. A law of that letter is then not about it."""
        label, count = family
        has_terms = any(one.label == label and one.args for one in parts_of(self.formulas, "name"))
        return not count and has_terms and not self.kinds.whole_of((label, 1))

    def _quantified(self, fact: Node) -> Rule:
        """A range within which the claim stays is dropped. One that it leaves may be meant to be wider."""
        variables, guards, spelling = [], [], fact.spelling
        while fact.kind == "each":
            variables.append(fact.label)
            for guard in (one for one in fact.args[1:] if not _is_everywhere(one)):
                if len(guard.labels & {*variables}) > 1 or not is_plain_range(guard, fact.label, fact.args[0]):
                    guards.append(guard)
                elif is_exceeded(guard, fact.label, fact.args[0], self.claim, self.facts):
                    self.rules.has_local = True
                    guards += [] if self.universal else [guard]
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
                    self._note_form(side, "symmetric")
            yield fact
        elif fact.label in ("definite", "semidefinite"):
            yield from self._plain(node("pd" if fact.label == "definite" else "psd", ZERO, subject))
        elif fact.label == "distribution":
            yield from self._member(subject, Node("simplex"))
        elif fact.label == "whole":
            yield from self._member(subject, node("integers", -INFINITY, INFINITY))
        elif fact.label in MATRIX_FORMS:
            self._note_form(subject, fact.label)
        elif fact.label == "symmetric":
            self._note_form(subject, "symmetric")
            yield node("=", node("transpose", subject), node("add", subject, ZERO))
        elif fact.label in ("rises", "falls") and not self._is_called(subject):
            pair = [subject.having(name("#t")), subject.having(node("add", name("#t"), ONE))]
            yield node("<=", *pair[:: 1 if fact.label == "rises" else -1])
        else:
            word = "fixed" if fact.label == "constant" else fact.label
            self._note_trait(subject, word, fact.args[-1] if fact.args[1:] else ONE)

    def _note_term(self, subject: Node, word: str) -> None:
        numbers = itertools.takewhile(lambda index: index.label.isdigit(), subject.args)
        self.terms[subject.label, word].add(tuple(int(index.label) for index in numbers))

    def _note_form(self, subject: Node, form: str) -> None:
        if subject.kind in ("name", "call"):
            self.rules.forms[family_of(subject)].add(form)
            self._note_term(subject, form)

    def _note_trait(self, subject: Node, word: str, value: Node) -> None:
        traits = self.rules.traits[subject.label]
        if word in SHAPES:
            value = value.replaced({x.label: name(f"#at{at}") for at, x in enumerate(subject.args) if x.is_letter})
            if traits.get(word, value) != value:  # of two constants, the one that says more
                value = node("max" if word == "strong" else "min", traits[word], value)
        traits[word] = value
        self._note_term(subject, word)
        if word in ("independent", "iid"):
            self.rules.independent.add(family_of(subject))

    def _root(self, equation: Node) -> Node | None:
        """s^2 = v is met by defining s as the root of v."""
        for square, other in (equation.args, equation.args[::-1]):
            base = square.args[0] if square.kind == "pow" and square.args[1].label == "2" else ZERO
            if base.is_letter and not self.kinds.rank(base) and other.names and base.label not in other.labels:
                return node("=", base, node("pow", other, Node("number", label="1/2")))
        return None

    def _is_called(self, subject: Node) -> bool:
        """N_k is a sequence, even beside a function N."""
        callees = (call.args[0] for call in parts_of(self.formulas, "call"))
        return any(one.label == subject.label and (one.args or not subject.args) for one in callees)

    def _member(self, subject: Node, domain: Node) -> Iterator[Node]:
        if domain.kind in ("interval", "integers"):
            low, high = domain.args
            ends = domain.label or "[]"
            if low != -INFINITY:
                yield node("<" if ends[0] == "(" else "<=", low, subject)
            if high != INFINITY:
                yield node("<" if ends[1] == ")" else "<=", subject, high)
            if domain.kind == "integers":
                self._note_form(subject, "whole")
                if low == ONE and high.is_letter and ranges.is_size(high.label):  # a large one would force a large set
                    self._note_form(subject, "index")
                yield node("whole", subject)
        elif domain.kind == "finite":
            if subject.kind in ("name", "call"):
                self.rules.values[family_of(subject)] = domain
                self._note_term(subject, "finite")
            yield node("in", subject, domain)
        elif domain.kind == "simplex":
            self._note_form(subject, "simplex")
            yield node("simplex", subject)
        elif domain.kind == "power" and subject.kind == "name":
            entry = subject.having(*subject.args, *(name(f"#{axis}") for axis in range(len(domain.args) - 1)))
            yield from self._member(entry, domain.args[0])
        elif domain.kind != "power" or domain.args[0].args != (-INFINITY, INFINITY):
            raise ValueError("small cases cannot be made for this set")

    def _with_variables(self, rule: Rule) -> Rule:
        """A letter that stands as an index or an argument is taken for all its values, with or without the words."""
        fact = rule.fact
        letters = [one.label for one in references_in([fact]) if one.is_letter and slots_reached(one.label, fact)]
        letters = [x for x in letters if self._stands_for_all(x, fact)]
        letters = [x for x in letters if x not in rule.variables and (x not in self.sizes or _is_stepped(x, fact))]
        if fact.kind == "=" and fact.args[0].is_letter and not any(fact.find("mean", "variance")):
            letters = []  # x = a_t speaks of one t
        if fact.kind == "=" and fact.args[0].kind == "name" and fact.args[0].args and {*letters} - fact.args[0].labels:
            letters = [x for x in letters if x in fact.args[0].labels and x not in self.fixed]  # w_k = x_i, of one i
        if fact.kind == "=" and fact.args[0].kind == "call":  # and f(u) = u S_n of one n
            letters = [x for x in letters if x in fact.args[0].labels or x not in self.sizes | self.fixed]
        own = [x for x in letters if x in self.fixed]
        relates_given_points = {*own} - self.indices and fact.labels & self.points - {*letters}
        if fact.kind != "=" and relates_given_points:
            self.rules.has_local = True
            letters = [x for x in letters if self.universal or x in self.indices or x not in own]
        if fact.kind == "=" and any(place.args and place.kind == "name" for place in fact.args[0].args):
            letters = [x for x in letters if x not in own or fact.args[0].kind == "call"]  # n_{m_i} = ... is of one i
        at_points = fact.kind == "=" and any(x not in self.indices for x in own)
        is_of_one = sum(bool({*own} & x.labels) for x in references_in([fact]) if not x.is_letter) == 1
        if ((len(own) > 1 and not is_of_one) or at_points) and not defined_by(
            self.rules, replace(rule, variables=(*rule.variables, *letters))
        ):
            self.rules.has_local |= not at_points
            if at_points or not self.universal:
                letters = [x for x in letters if x not in own]
        variables = tuple(x for x in (*rule.variables, *letters) if x in fact.labels)
        return replace(rule, variables=variables, own=frozenset(self.fixed & {*variables}))

    def _stands_for_all(self, letter: str, fact: Node) -> bool:
        if "point" in self.rules.traits.get(letter, ()) or letter in ("#n", "#d"):  # the sizes that nothing states
            return False
        is_parameter = fact.kind == "=" and self._is_parameter(letter, *fact.args)
        return letter[0] == "#" or letter in self.indices - self.sizes or ranges.is_dummy(letter) or is_parameter

    def _is_parameter(self, letter: str, subject: Node, value: Node) -> bool:
        """R(eta) = eta^2 defines R, and m_T = T^2 every m, unless the question speaks of that one value alone."""
        places = places_of(subject) if subject.kind in ("name", "call") else ()
        is_special = ranges.is_singled_out(letter) and name(stem_of(letter)) not in places  # unlike in l(y, y_hat)
        if name(letter) not in places or letter not in value.labels or is_special:
            return False
        is_used_elsewhere = any(
            family_of(x) == family_of(subject) and x != subject for x in references_in([self.claim])
        )
        if name(letter) in head_of(subject).args:
            return is_used_elsewhere
        is_differentiated = "curved" in self.rules.traits.get(head_of(subject).label, ())
        return letter not in self.fixed or is_differentiated or is_used_elsewhere

    def _with_places(self, rule: Rule) -> Rule:
        slots = tuple(tuple(self._slots(variable, rule.fact)) for variable in rule.variables)
        pairs = zip(rule.variables, slots, strict=True)
        instances = tuple(() if own else instances_in(self.claim, variable, rule.fact) for variable, own in pairs)
        return replace(rule, slots=slots, instances=instances)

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
        if rule.fact.kind == "<=" and rule.fact.args[0].kind == "norm" and rule.fact.args[0].args[0].kind == "gradient":
            is_formula &= not all("strong" in self.rules.traits[x] for x in called)  # it is meant on a bounded set
        relates_points = len(points) > 1 and _ties_values(rule.fact)
        is_formula |= any(map(self.rules.is_stepped, rule.fact.find("call"))) and not _is_alike_within_steps(rule)
        is_pointwise = not relates_points and not (points and is_formula)
        if is_pointwise and not rule.endless:
            return
        is_number = len(rule.variables) == 1 and not self.kinds.ranks.get((rule.variables[0], 0))
        is_hit = any(rule.variables[0] in part.labels for part in rule.fact.find("=", "!=", "integers", "factorial"))
        events = (part for event in rule.fact.find("indicator") for part in event.find("<", "<="))
        is_hit |= not all(is_affine(side, rule.variables[0]) for part in events for side in part.args)
        if is_number and rule.fact.kind in ("<", "<=") and not is_hit:
            self.rules.searched.append(rule)
        if not rule.fact.labels - {*rule.variables}:  # it says nothing of any name
            return
        if is_pointwise and not any(self.kinds.ranks.get((letter, 0)) for letter in rule.endless):
            self.rules.endless.append(rule)
        else:
            self.rules.doubts.append(
                f"'{rule.fact.spelling or 'what its notation implies'}' could be checked only at the points of the case"
            )


def _is_alike_within_steps(rule: Rule) -> bool:
    """As K(u) = K(-u) is, and p(x) >= 0 for x > 0."""
    letters = [name(x) for x in rule.variables]
    plain = [*letters, *(-letter for letter in letters)]
    rest = rule.fact.mapped(lambda part: part.args[0] if part.kind == "call" and part.args[-1] in plain else part)
    ends = {part for part in rule.guard.parts if not part.args and part.kind not in ("inf", "and")} - {*letters}
    return not rest.labels & {*rule.variables} and ends <= {ZERO, ONE, -ONE}


def _ties_values(fact: Node) -> bool:
    """Of functions at different points. A function that is called once can be given any value at further points."""
    calls = {*fact.find("call")}
    outermost = [call for call in calls if not any(call in other.parts[1:] for other in calls)]
    labels = [call.args[0].label for call in calls]
    is_solved = fact.kind == "=" and any(x in outermost and labels.count(x.args[0].label) == 1 for x in fact.args)
    return len({call.args[1:] for call in outermost}) > 1 and not is_solved


def _is_stepped(size: str, fact: Node) -> bool:
    """Is it an equation for every n, as S_n = a_1 + ... + a_n is?"""
    return fact.kind == "=" and bool(slots_of(size, fact))


def _is_everywhere(guard: Node) -> bool:
    domain = guard.args[1] if guard.kind == "in" else guard
    return (domain.args[0] if domain.kind == "power" else domain).args == (-INFINITY, INFINITY)
