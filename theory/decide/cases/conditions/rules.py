"""The conditions, sorted by how a case comes to meet them.

A definition gives a name its value. A bound narrows the draw of one value. A trait picks how a name is drawn at all.
Whatever is not a definition is also a check, and a case counts only if it passes every check.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from theory.decide.cases.meaning.kinds import Kinds
from theory.decide.cases.meaning.text import RANDOM, SHAPES
from theory.decide.cases.terms import (
    Family,
    Slot,
    family_of,
    head_of,
    places_of,
    references_in,
    shifted,
    slots_of,
)
from theory.formulas.structure import ONE, TRUE, ZERO, Node, name

Term = tuple[Hashable, ...]  # the indices of one
SHAPED = frozenset({*SHAPES, "linear", "flat", "curved"})


@dataclass(frozen=True)
class Rule:
    """A fact, for all values of its variables that pass its guard."""

    fact: Node
    variables: tuple[str, ...] = ()
    guard: Node = TRUE
    slots: tuple[tuple[tuple[Slot, int], ...], ...] = ()  # of each variable
    own: frozenset[str] = frozenset()  # the variables that have a value of their own in the claim
    instances: tuple[tuple[Node, ...], ...] = ()  # of each variable, the values at which the claim may use the rule
    is_built_in: bool = False  # every drawn value meets it
    ceiling: tuple[str, int] | None = None  # a number that only its larger side has, as a factor with this exponent

    @property
    def endless(self) -> list[str]:
        """The variables of which a case cannot list the values that matter."""
        return [x for slots, x in zip(self.slots, self.variables, strict=True) if not (slots or self.range_of(x))]

    @cached_property
    def counted(self) -> set[str]:
        """The variables that run over whole numbers, as the k of a bound on the k-th moment by k! does."""
        members = (one.args[0] for one in self.guard.args if one.kind == "in" and one.args[1].kind == "integers")
        counts = (*members, *(part.args[0] for part in self.fact.find("factorial")))
        return {one.label for one in counts if one.is_letter and one.label in self.variables}

    def range_of(self, variable: str) -> Node | None:
        """The whole numbers over which it runs, if they are finitely many."""
        spans = (one.args[1] for one in self.guard.args if one.kind == "in" and one.args[0] == name(variable))
        fixed = (one for one in spans if not one.labels & {*self.variables} and not any(one.find("inf")))
        return next((one for one in fixed if one.kind == "integers"), None)


@dataclass(frozen=True)
class Stipulation:
    """What a rule says of one reference. `side` is 1 for an upper bound, -1 for a lower one, and 0 for its value."""

    rule: Rule
    subject: Node
    value: Node
    side: int
    lag: int = 0  # how many indices further back the value looks
    measure: Node | None = None  # the norm of the subject, if it is that which is bounded
    centre: Node = ZERO  # from which that norm measures

    @cached_property
    def patterns(self) -> list[tuple[Node, str, int]]:
        """Each place of the subject. One that first sets a variable has its letter, and what is added to that."""
        found: list[tuple[Node, str, int]] = []
        for place in places_of(self.subject):
            letter, offset = (pair[0].label, pair[1]) if (pair := shifted(place)) else ("", 0)
            is_new = letter in self.rule.variables and all(letter != earlier for _, earlier, _ in found)
            found.append((place, letter if is_new else "", offset))
        return found

    @cached_property
    def stepping(self) -> set[str]:
        """The variables along which it looks back."""
        pairs = [pair for index in head_of(self.subject).args if (pair := shifted(index))]
        back = {x.label for x, own in pairs if own > 0 or any(at < own for _, at in slots_of(x.label, self.value))}
        return back or {x.label for x, _ in pairs[:1]}  # through another name

    @cached_property
    def behind(self) -> set[Family]:
        """The sequences at whose earlier terms it looks."""
        pairs = (pair for index in head_of(self.subject).args if (pair := shifted(index)))
        earlier = {family for x, own in pairs for (family, _), at in slots_of(x.label, self.value) if at < own}
        return earlier if earlier and family_of(self.subject) not in earlier else {family_of(self.subject)}


class Role(NamedTuple):
    """How a case finds the values of one family."""

    family: Family
    is_defined: bool
    is_shaped: bool  # a function that is drawn as a formula
    is_stepped: bool
    is_random: bool
    is_made_of_entries: bool
    container: Family | None  # of which it holds the entries


@dataclass
class CaseRules:
    kinds: Kinds
    definitions: dict[Family, list[Stipulation]] = field(default_factory=lambda: defaultdict(list))
    bounds: dict[Family, list[Stipulation]] = field(default_factory=lambda: defaultdict(list))
    centres: dict[Family, list[Stipulation]] = field(default_factory=dict)  # stated means that a draw can be given
    squares: dict[Family, list[Stipulation]] = field(default_factory=dict)  # likewise of squares, beside a mean
    checks: list[Rule] = field(default_factory=list)
    endless: list[Rule] = field(default_factory=list)  # the checks for all values of some numbers
    searched: list[Rule] = field(default_factory=list)  # those of them whose worst value a search can find
    helpful: dict[Node, list[Hashable]] = field(default_factory=lambda: defaultdict(list))  # what has mended a fact
    single: set[Node] = field(default_factory=set)  # each call that is the only one of its function
    independent: set[Family] = field(default_factory=set)  # those that are drawn one by one, even as entries
    sources: list[tuple[str, tuple[int | None, ...]]] = field(default_factory=list)  # stated so, with their indices
    traits: dict[str, dict[str, Node]] = field(default_factory=lambda: defaultdict(dict))  # by label, with a constant
    forms: dict[Family, set[str]] = field(default_factory=lambda: defaultdict(set))  # whole, simplex, symmetric, size
    values: dict[Family, Node] = field(default_factory=dict)  # the finite set of each
    # The terms of which alone a form, a trait or a finite set is stated, by the label and that word.
    confined: dict[tuple[str, str], set[Term]] = field(default_factory=dict)
    starts: dict[Family, int] = field(default_factory=dict)  # the first index of a sequence, if it is not 1
    recurrent: set[Family] = field(default_factory=set)
    doubts: list[str] = field(default_factory=list)
    has_local: bool = False  # a condition was taken only for its own letters, and may be meant for all
    _roles: dict[Family, Role] = field(default_factory=dict)

    def role(self, reference: Node) -> Role:
        """Once the rules are complete."""
        if (found := self._roles.get(family := family_of(reference))) is None:
            label, is_defined = head_of(reference).label, family in self.definitions
            found = self._roles[family] = Role(
                family,
                is_defined,
                reference.kind == "call" and not SHAPED.isdisjoint(self.traits.get(label, ())),
                self.is_stepped(reference),
                self.is_random(label),
                bool(self.entries_of(family)),
                None if is_defined or family in self.independent else self.kinds.whole_of(family),
            )
        return found

    def is_random(self, label: str) -> bool:
        is_fixed = "fixed" in self.traits.get(label, ()) and (label, "fixed") not in self.confined
        return not RANDOM.isdisjoint(self.traits.get(label, ())) and not is_fixed

    def reaches(self, word: str, label: str, term: Term) -> bool:
        """What is said of x_0 alone is not said of x_1."""
        terms = self.confined.get((label, word)) if self.confined else None
        return terms is None or any(term[: len(one)] == one for one in terms)

    def forms_at(self, family: Family, term: Term) -> set[str]:
        forms = self.forms.get(family, set())
        return {form for form in forms if self.reaches(form, family[0], term)} if self.confined else forms

    def traits_at(self, label: str, term: Term) -> dict[str, Node]:
        traits = self.traits[label]
        return {word: x for word, x in traits.items() if self.reaches(word, label, term)} if self.confined else traits

    def is_stepped(self, reference: Node) -> bool:
        traits = self.traits.get(head_of(reference).label, {}).keys() if reference.kind == "call" else set()
        return "integrated" in traits and SHAPED.isdisjoint(traits) and family_of(reference) not in self.definitions

    def is_restricted(self, family: Family) -> bool:
        return bool(self.bounds.get(family) or self.forms.get(family)) or family in self.values

    @cached_property
    def sizes(self) -> set[Family]:
        return {family for family, forms in self.forms.items() if forms & {"size", "dimension"}}

    @cached_property
    def watched(self) -> set[Family]:
        """Those at whose indices and arguments a check applies."""
        return {family for rule in self.checks for slots in rule.slots for (family, _), _ in slots}

    def entries_of(self, family: Family) -> Family | None:
        """The family of the entries of a vector or a matrix, if it is those that are defined or independent."""
        entries = family[0], family[1] + self.kinds.ranks.get(family, 0)
        is_primary = entries in self.definitions or entries in self.independent
        return entries if is_primary and self.kinds.whole_of(entries) == family else None

    def reach(self, formula: Node, without: tuple[str, ...] = ()) -> list[Node]:
        """Its references, and those of the definitions that they lead to, but for the parts of some kinds."""

        def references_of(formulas: Iterable[Node]) -> list[Node]:
            bare = (one.mapped(lambda part: ONE if part.kind in without else part) for one in formulas)
            return references_in(bare if without else formulas)

        found = references_of([formula])
        known = set(found)
        for reference in found:
            family = self.entries_of(family_of(reference)) or family_of(reference)
            further = references_of(limit.value for limit in self.definitions.get(family, ()))
            found += [one for one in further if one not in known]
            known.update(further)
        return found
