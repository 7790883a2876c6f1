"""What is assumed where the conditions are silent.

The wide reading assumes as little as the names allow, and a claim is `tested` on it. A narrow reading assumes whatever
an author may have taken for granted, and a claim `fails` only if it has a counterexample in each of those.
"""

import itertools
from collections import defaultdict
from dataclasses import replace

import sympy

from theory import ranges
from theory.decide.cases.kinds import MATRIX, VECTOR, Kinds
from theory.decide.cases.randomness import mark_events, randomness_of
from theory.decide.cases.rules import SHAPED, Rules, rules_of
from theory.decide.cases.terms import (
    Family,
    Guess,
    Slot,
    anywhere,
    constant,
    family_of,
    head_of,
    parts_of,
    places_of,
    references,
    references_in,
    slots_of,
    written,
)
from theory.decide.cases.text import Text, unquantified
from theory.formulas.conditions import Range, Relation, facts_of
from theory.formulas.intervals import narrowed
from theory.formulas.structure import BINDERS, COMPARISONS, INFINITY, ONE, TRUE, ZERO, Node, name, node, stem_of

_BRANCHING = ("abs", "max", "min", "positive", "sup", "least", "extreme", "indicator", "sign", "floor", "ceil", "cases")
_HOLE = sympy.Symbol("#", real=True)


class Readings:
    def __init__(self, text: Text, kinds: Kinds, *, signed: bool = False) -> None:
        """If `signed`, no number is assumed to be positive."""
        self.text, self.kinds, self.signed = text, kinds, signed
        self.assumes_signs = False
        mark_events(text)
        self.claim, *self.stated = text.formulas
        self.rules = rules_of(self.claim, self.stated, kinds)
        self.doubts = [*text.doubts, *self.rules.doubts]
        self.reached = self.rules.reach(self.claim)
        self._doubt_bound(text.parts("extreme", "derivative"))
        rules = [*self.rules.checks, *(limit.rule for limits in self.rules.definitions.values() for limit in limits)]
        free = {one for rule in rules for one in references(rule.fact) if one.label not in rule.variables}
        free |= {*references(self.claim), *(one for shape in kinds.sizes.values() for one in references_in(shape))}
        named = (one for one in references_in(text.formulas) if one in free or not one.is_letter)
        self.subjects = {family_of(one): one for one in reversed([*named, *references(kinds.dimension)])}
        chance = randomness_of(text, self.rules)
        described = (fact for fact in self.stated if fact.spelling or fact.label != "event")
        self.mentioned = {head_of(one).label for one in references_in(described)} | {*chance.signs}
        self.random, self.assumed = chance.labels, chance.assumed
        self.guesses = [*text.guesses, *chance.guesses]  # the alternatives for each open point
        self.placed: set[Family] = set()
        self._indices()
        self._ranges()
        self._kinds()
        self._functions()
        self._namesakes()
        self._members()
        self.suspicions = [
            *chance.doubts,
            *self._lone_names(),
            *self._operators(),
        ]  # that a name means more than is stated

    def wide(self) -> Rules:
        return rules_of(self.claim, [*self.stated, *self.assumed], self.kinds)

    def narrow(self) -> list[list[Guess]] | None:
        """The guesses of each reading. None if the readings are too many to try."""
        is_identity = self.claim.kind == "=" and not self.text.parts(*_BRANCHING)
        points = [
            # An identity between smooth formulas that is false on one range is false on the others.
            ("ranges" if is_identity and one[0].key and one[0].is_range else one[0].key or place, one)
            for place, one in enumerate(self.guesses)
        ]
        return ranges.every_reading(points) if points or self.rules.has_local else []

    def under(self, guesses: list[Guess], *, with_ranges: bool) -> Rules:
        facts = [fact for guess in guesses if with_ranges or not guess.is_range for fact in guess.facts]
        return rules_of(self.claim, [*self.stated, *self.assumed, *facts], self.kinds, universal=with_ranges)

    def echoed(self) -> list[str]:
        found = [*(fact.spelling for fact in self.assumed), *self.text.assumed, *self.kinds.assumed]
        return [f"{line} (assumed)" for line in dict.fromkeys(found) if line]

    def _assume(self, fact: Node, spelling: str = "") -> None:
        self.assumed.append(replace(fact, spelling=spelling))

    def _doubt_bound(self, binders: list[Node]) -> None:
        for binder in binders:
            defined = (x for x in references(binder.args[0]) if x.is_letter and family_of(x) in self.rules.definitions)
            if any(one.label != binder.label and name(binder.label) in self.rules.reach(one) for one in defined):
                raise ValueError(f"a definition depends on {binder.label}, which is bound here; write it out")
            if binder.kind == "extreme" and not binder.args[1:]:
                self.doubts.append(f"it does not say what {binder.label} ranges over")

    def _operators(self) -> list[str]:
        """A map of vectors to vectors that only a definition uses is most likely a projection or the like."""
        said = self.claim.labels.union(self.text.defined("call"), *(rule.fact.labels for rule in self.rules.checks))
        maps = (x for x in self.reached if x.kind == "call" and self.kinds.rank(x) and self.kinds.rank(x.args[1]))
        return [f"nothing is stated of {written(x.args[0])}" for x in maps if x.args[0].label not in said]

    def _has(self, label: str, trait: str) -> bool:
        return trait in self.rules.traits.get(label, ())

    def _is_formula(self) -> bool:
        return any(label.endswith("()") for label, _ in self.rules.definitions)

    def _indices(self) -> None:
        """A free index lies in the range of the sums over its place, and a round t is at most T."""
        limits = {label for high in self.kinds.highs.values() for label in high.labels}
        free = {one.label for one in references(self.claim) if one.is_letter}
        related = [
            fact.labels for fact in self.stated if fact.kind in COMPARISONS and all(x.is_letter for x in fact.args)
        ]
        pairs: list[tuple[Node, Node]] = []
        unplaced: list[Node] = []
        for reference in self.reached:
            family = family_of(reference)
            container = self.kinds.whole_of(family)
            for position, index in enumerate(places_of(reference)):
                high = self.kinds.highs.get((family, position))
                if container and position >= container[1]:
                    high = self.kinds.shape(container)[position - container[1]]
                is_free = index.kind == "call" or (index.kind == "name" and (index.label in free or index.args))
                if not is_free or self.kinds.rank(index) or index.label in limits or ranges.is_size(index.label):
                    continue
                if high and family_of(index) not in self.rules.definitions:
                    pairs.append((index, high))
                elif index in head_of(reference).args and family_of(index) not in self.rules.definitions:
                    unplaced.append(index)
        for binder in self.text.parts("sum", "sup", "least", "any", "all"):  # a_t = a, for each a up to K
            choices = (part.args for part in binder.args[0].find("=") if name(binder.label) in part.args)
            others = (side for sides in choices for side in sides if side.kind in ("name", "call"))
            high = binder.args[1].args[1] if binder.args[1].kind == "integers" else INFINITY
            if high.is_letter and high.label not in self.text.bound():
                pairs += [(one, high) for one in others if head_of(one).label not in self.text.bound()]
        counted = {family[0] for family, forms in self.rules.forms.items() if forms}
        pairs += [(name(x), name(x.upper())) for x in sorted(free & counted) if x.islower() and x.upper() in limits]
        for index, high in dict.fromkeys(pairs):
            if not any(index.label in labels and high.labels & labels for labels in related):
                self._place(index, high)
        self._limits()
        highs = [part.args[1] for part in self.text.parts("integers") if part.args[1].is_letter]
        sets = [high for high in highs if high.label[0] == "|"]
        if within := [node("<=", size, high) for size in sets for high in highs if high not in sets]:
            self.guesses.append(
                [Guess(tuple(dict.fromkeys(within)), "an unspecified set may be a set of indices", True)]
            )
        for index in dict.fromkeys(one for one in unplaced if one not in dict(pairs)):
            if facts := tuple(node("<=", index, high) for high in dict.fromkeys(self.kinds.highs.values())):
                self.guesses.append([Guess(facts, f"give the range of {written(index)}", True)])

    def _place(self, index: Node, high: Node) -> None:
        shown = f"{written(index)} <= {written(high)}"
        if high.label.startswith("|"):
            shown = rf"{written(index)} \in {high.spelling[1:-1]}"
        subject = anywhere(index) if index.labels & self.text.bound() or index.kind == "call" else index
        self._assume(node("<=", subject, high), "" if "#" in high.label + index.label else shown)
        if not self.rules.forms.get(family_of(index)):  # the argument of a table
            self.placed.add(family_of(index))
            self._assume(node("in", anywhere(index), node("integers", ONE, INFINITY)))

    def _limits(self) -> None:
        """No sum runs backwards. Two sums over one sequence may have limits whose order goes without saying."""
        bound = {part.label for part in self.text.parts(*BINDERS)}
        ends: dict[Slot, list[Node]] = defaultdict(list)
        for part in self.claim.find("sum", "prod", "sup", "least", "any", "all"):
            if part.args[1].kind != "integers" or part.args[1].labels & bound or any(part.args[1].find("inf")):
                continue
            low, high = part.args[1].args
            if low.names:
                self._assume(node("<=", low, node("add", high, ONE)), f"{written(low)} <= {written(high)} + 1")
            for slot, _ in slots_of(part.label, part.args[0]):
                ends[slot] += [one for one in high.names if one.is_letter and one not in ends[slot]]
        for first, second in dict.fromkeys(pair for names in ends.values() for pair in itertools.pairwise(names)):
            if not any({first.label, second.label} <= fact.labels for fact in self.stated):
                equal = node("<=", first, second), node("<=", second, first)
                self.guesses.append([Guess(equal, f"say how {written(first)} compares with {written(second)}")])

    def _ranges(self) -> None:
        bare = (
            one.mapped(lambda x: x.having(*(y for y in x.args if y.kind != "name")) if x.kind == "call" else x)
            for one in self.text.formulas
        )
        numbers = {one.label for formula in bare for one in formula.find("name")}  # the others are only arguments
        sides = [{head_of(one).label for one in self.rules.reach(side)} for side in self.claim.args]
        mingled = set.intersection(*sides or [set()]).union(
            *(x.labels for x in map(unquantified, self.stated) if x.kind in COMPARISONS)
        )
        for family, subject in sorted(self.subjects.items()):
            label, forms = head_of(subject).label, self.rules.forms.get(family, set())
            is_number = not self.kinds.ranks.get(family) and not self.kinds.whole_of(family)
            is_free = not (any(one.rule.variables or not family[1] for one in self.rules.definitions.get(family, ())))
            traits = self.rules.traits.get(label, {}).keys()
            if not is_number or not is_free or family in self.rules.values or (SHAPED | {"event", "signs"}) & traits:
                continue
            if family in self.placed:
                continue
            if subject.kind == "name" and label not in numbers and not forms and not self._is_formula():
                continue
            everywhere = anywhere(subject)
            variable = self._variable(family, subject)
            if "whole" in forms or (variable.seems_whole and subject.kind == "name" and label not in self.random):
                self._assume(node("is", everywhere, label="whole"))
            is_count = bool(forms - {"whole"})
            is_signed = subject.kind == "call" or label in self.random
            if is_count and not variable.has_low:
                self._assume(node("<=", ONE, everywhere))
            elif not is_signed and not (self.signed and not variable.starts_at_one):
                for end in variable.widest():
                    self.assumes_signs = True
                    shown = str(end).replace(variable.name, written(subject))
                    self._assume(_about(end, variable, everywhere), shown)
            if (
                not variable.is_stated
                and not variable.may_be_negative
                and "index" not in forms
                and label[0] not in "#|"
            ):
                spans = ranges.suggested_values(variable) if is_signed else variable.suggested()
                spans = spans[:1] if is_count else spans
                if not (is_count and spans[0].high.is_finite):
                    advice = f"give the range of {written(subject)}"
                    key = ranges.kind_of(label) if label in mingled or subject.kind == "call" else label
                    self.guesses.append([Guess((_about(x, variable, everywhere),), advice, True, key) for x in spans])
            elif is_signed and not variable.has_low and not variable.may_be_negative and not variable.confined:
                self.guesses.append(
                    [Guess((node("<", ZERO, everywhere),), f"give the range of {written(subject)}", True)]
                )

    def _variable(self, family: Family, subject: Node) -> ranges.Variable:
        """What the conditions state of it, in the terms of the one policy on ranges."""
        label = head_of(subject).label
        symbol = sympy.Symbol(f"{label}_i" if subject.args and subject.kind == "name" else label, real=True)
        variable = ranges.Variable(
            Range(symbol), size=label[0] == "|", whole="whole" in self.rules.forms.get(family, ())
        )
        for limit in self.rules.bounds.get(family, ()):
            if (end := constant(limit.value)) is not None and limit.subject in limit.rule.fact.args:
                value, is_open = sympy.Rational(end), limit.rule.fact.kind == "<"
                span = (
                    Range(symbol, high=value, high_open=is_open)
                    if limit.side > 0
                    else Range(symbol, value, low_open=is_open)
                )
                variable.span = narrowed(variable.span, span)
            elif limit.side < 0 and any(limit.value.find("neg")):
                variable.hinted = True
        for fact in parts_of(self.stated, "in", "=", "!="):
            families = {family_of(one) for one in references(fact)}
            variable.hinted |= fact.kind == "!=" and families == {family} and ZERO in fact.args
            if fact.kind == "in" and fact.args[0].kind in ("name", "call") and family_of(fact.args[0]) == family:
                variable.interval = True
                variable.real = fact.args[1].kind == "interval" and fact.args[1].args[1].kind != "inf"
            variable.confined |= fact.kind == "=" and family in families and not any(x.is_letter for x in fact.args)
        barred = [one for part in self.text.parts("abs", "sign") for one in references(part.args[0])]
        variable.hinted |= any(family_of(one) == family for one in barred)
        return variable

    def _kinds(self) -> None:
        for doubt, fact in self.kinds.guesses.items():
            self.guesses.append([Guess((fact,), doubt)])
        laws = [x for part in self.text.parts("kl", "tv", "renyi") for x in part.args[:2] if x.kind == "name"]
        weights = [x for part in self.text.parts("norm") for y in part.args[1:] for x in references(y)]
        equated = {label for fact in self.stated if fact.kind == "=" for label in fact.labels}
        for family, subject in sorted(self.subjects.items()):
            rank, forms, everywhere = (
                self.kinds.ranks.get(family),
                self.rules.forms.get(family, set()),
                anywhere(subject),
            )
            if family in self.rules.definitions or forms & {"simplex", "symmetric", "stochastic", "orthogonal"}:
                continue
            label = head_of(subject).label
            is_weight = ranges.is_weight(label, mentioned=label in self.mentioned)
            is_weight &= label not in equated and not self.kinds.whole_of(family)
            high = self.kinds.highs.get((family, family[1] - 1))
            if rank == VECTOR and family in map(family_of, laws):
                self._assume(node("in", everywhere, Node("simplex")), f"{written(subject)} a probability vector")
            elif rank == MATRIX and family in map(family_of, weights):
                self._assume(node("pd", ZERO, everywhere), rf"{written(subject)} \succ 0")
            elif rank == MATRIX and family not in self.kinds.declared:
                advice = rf"give {written(subject)} \succ 0, or {written(subject)} \in \mathbb{{R}}^{{d \times d}}"
                words = {"U": ["orthogonal"], "V": ["orthogonal"], "Q": ["orthogonal"], "P": ["stochastic"]}
                facts = (node("is", everywhere, label=x) for x in ("definite", *words.get(stem_of(label), ())))
                self.guesses.append([Guess((fact,), advice) for fact in facts])
            elif rank == VECTOR and is_weight and ranges.is_weight(label, mentioned=True):
                advice = f"give '{written(subject)} probability vector' if it is one"
                self.guesses.append([Guess((node("in", everywhere, Node("simplex")),), advice, True)])
            elif not rank and is_weight and high:
                total = node("sum", everywhere, node("integers", ONE, high), TRUE, label=everywhere.args[-1].label)
                self.guesses = [
                    one for one in self.guesses if not (one[0].is_range and label in one[0].facts[0].labels)
                ]
                advice = f"say whether the {written(subject)} add up to 1"
                self.guesses.append([Guess((node("=", total, ONE), node("<=", ZERO, everywhere)), advice, True)])

    def _functions(self) -> None:
        """An unspecified function may be convex, monotone, small or a factor, as a constant or linear one is."""
        called = {call.args[0].label: call for call in reversed(self.reached) if call.kind == "call"}
        for label, call in sorted(called.items()):
            is_described = (SHAPED - {"curved"}) & self.rules.traits.get(label, {}).keys()
            is_bounded = label in self.mentioned and not self._has(label, "curved")
            is_table = all(
                self.rules.forms.get(family_of(x)) or (x.kind == "name" and ranges.is_index(x.label))
                for x in call.args[1:]
            )
            is_table |= any(index.label.startswith("#") for index in call.args[0].args)  # one of a class
            if not (is_described or is_bounded or is_table or family_of(call) in self.rules.definitions):
                words = ["linear"] if self.claim.kind == "=" else ["flat", "linear"]
                words = ["convex"] if label in self.mentioned else words
                advice = f"say what is known of {call.args[0].spelling}, as in 'f convex'"
                self.guesses.append([Guess((node("is", call.args[0], label=word),), advice) for word in words])

    def _namesakes(self) -> None:
        """What is stated of x may be meant of x_t and x^* too, if nothing is stated of those."""
        stated = {family_of(one) for one in references_in(x for x in self.stated if not _is_declaration(x))}
        for family, subject in self.subjects.items():
            letter = stem_of(family[0])
            is_alike = self.kinds.ranks.get(family) == self.kinds.ranks.get((letter, 0))
            if subject.kind == "name" and family not in stated and (letter, 0) in stated and is_alike:
                about = (x for x in self.stated if x.kind in ("<", "<=", "in", "pd", "psd") and letter in x.labels)
                if facts := tuple(fact.replaced({letter: anywhere(subject)}) for fact in about):
                    self.guesses.append([Guess(facts, f"state the conditions on {written(subject)}", True)])

    def _members(self) -> None:
        """An unspecified set may be small. Whatever is compared with a projection may be meant to lie in its set."""
        inside = [x for x, _ in self.text.confined if x.kind == "name" and self.kinds.rank(x) == VECTOR]
        if facts := tuple(node("in", anywhere(point), Node("simplex")) for point in inside):
            self.guesses.append([Guess(facts, f"say what is known of {self.text.confined[0][1].spelling}", True)])
        points = [one for family, one in self.subjects.items() if self.kinds.ranks.get(family) == VECTOR]
        points = [anywhere(one) for one in points if one.kind == "name" and stem_of(one.label) not in ("g", "nabla")]
        for collection, radius in dict.fromkeys(self.text.projected):
            facts = tuple(node("<=", node("norm", point), radius) for point in points if point.label != "y")
            self.guesses.append([Guess(facts, f"say which points lie in {collection.spelling}", True)])

    def _lone_names(self) -> list[str]:
        """A name on one side only, of which nothing is stated, is most likely defined elsewhere."""
        if len(self.claim.args) != 2:
            return []
        bound = {part.label for part in self.text.parts(*BINDERS)}
        summed = {head_of(one).label for one in self.reached if any(place.labels & bound for place in places_of(one))}
        counted = {family[0] for family, forms in self.rules.forms.items() if forms - {"whole"}}
        settled = self.mentioned | {label for label in counted if label[0] != "|"}  # a set may be part of another

        def identity(one: Node) -> Node:
            """x_1 and x_2 are two names, unless a sum runs over the x_i."""
            return name(head_of(one).label) if head_of(one).label in summed else head_of(one)

        left, right = ({identity(one): one for one in self.rules.reach(side)} for side in self.claim.args)
        lone = [one for key, one in (left | right).items() if not (key in left and key in right)]
        described = {head_of(one).label for one in references_in(x for x in self.stated if not _is_declaration(x))}
        special = (x for x in lone if x.kind == "name" and (ranges.is_singled_out(x.label) or any(x.find("add"))))
        settled -= {one.label for one in special if one.label not in summed} - described - counted
        settled -= {
            side.label for side in self.claim.args if side.is_letter and self.claim.kind == "="
        } - self.mentioned
        lone = [one for one in lone if head_of(one).label not in settled and head_of(one).label[0] != "#"]
        return [f"nothing is stated of {written(head_of(one))}, which stands on one side only" for one in lone]


def _is_declaration(fact: Node) -> bool:
    """Does it say only that something is a vector or a matrix?"""
    return fact.kind == "in" and fact.args[1].kind == "power" and fact.args[1].args[0].args[:1] == (-INFINITY,)


def _about(condition: Relation | Range, variable: ranges.Variable, subject: Node) -> Node:
    return facts_of(condition.changed(lambda x: x.xreplace({variable.symbol: _HOLE})))[0].replaced(
        {_HOLE.name: subject}
    )
