"""What may be assumed at one place in a proof."""

import itertools
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property

from theory.decide.steps.facts import Choice, SignFact, cleared, defining, positive, simplified
from theory.decide.steps.isolation import End, solved
from theory.decide.steps.smt import SmtProblem
from theory.formulas.algebra.balls import BallValues, constant_sign
from theory.formulas.algebra.factoring import factored
from theory.formulas.algebra.functions import by_shape, rebuilt, side
from theory.formulas.algebra.terms import Atom, Rational, Term


class Context:
    """The points at which each fact is defined and true, and so is one way of each choice."""

    def __init__(self, facts: Iterable[SignFact] = (), choices: Iterable[Choice] = ()) -> None:
        self.facts, self.choices = tuple(dict.fromkeys(facts)), tuple(choices)
        self.points: list[BallValues] = []  # some that seem to lie in it, which spare z3 hopeless questions
        self._evident: dict[tuple[Term, bool], bool] = {}
        self._known: dict[tuple[Term, bool], bool] = {}
        self._ends: dict[tuple[SignFact, Atom], End | None] = {}

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Context) and self._key == other._key

    @cached_property
    def _key(self) -> frozenset[SignFact | Choice]:
        return frozenset((*self.facts, *self.choices))

    @cached_property
    def terms(self) -> list[Term]:
        return [fact.term for fact in (*self.facts, *(f for choice in self.choices for way in choice for f in way))]

    @cached_property
    def variables(self) -> frozenset[Atom]:
        return frozenset().union(*(term.variables for term in self.terms))

    def given(self, *facts: SignFact) -> "Context":
        """With more facts, each simplified by those shorter than it."""
        context = self
        for fact in sorted(dict.fromkeys(facts), key=lambda fact: len(fact.term.key)):
            if fact in context.facts:
                continue
            quickly = context.evident if len(fact.term.parts) <= 2 >= len(fact.term.all_atoms) else context.known
            for part in simplified(fact, quickly):
                if not context._is_trivial(part):
                    parent, context = context, Context((*context._not_implied_by(part), part), context.choices)
                    context._known = {question: True for question, answer in parent._known.items() if answer}
                    if part.sign in (">", ">="):
                        context.points = [point for point in parent.points if point.of(part.term) > 0]
        return context

    def _not_implied_by(self, new: SignFact) -> list[SignFact]:
        """Drops x > 0 when x >= 2 arrives."""
        alike = [fact for fact in self.facts if fact.term.atoms == new.term.atoms and len(new.term.atoms) == 1]
        implied = [fact for fact in alike if Context([new])._is_trivial(fact)]
        return [fact for fact in self.facts if fact not in implied]

    def _is_trivial(self, fact: SignFact) -> bool:
        if fact.sign == "=":
            return not fact.term
        return (
            bool(side(fact.term, self.evident, True))
            if fact.sign == "!="
            else self.evident(fact.term, fact.sign == ">")
        )

    def replacing(self, values: Mapping[Atom, Term], *more: SignFact) -> "Context":
        """For atoms that equal these values. `more` is added."""

        def replaced(fact: SignFact) -> SignFact:
            return SignFact(rebuilt(fact.term, values), fact.sign)

        kept = [fact for fact in self.facts if not values.keys() & fact.term.all_atoms]
        choices = [tuple(tuple(map(replaced, way)) for way in choice) for choice in self.choices]
        return Context(kept, choices).given(*(replaced(fact) for fact in self.facts if fact not in kept), *more)

    def about(self, variables: frozenset[Atom]) -> "Context":
        """Without the facts that have no bearing on these variables."""
        for _ in self.terms:
            wider = variables.union(*(term.variables for term in self.terms if term.variables & variables))
            if wider == variables:
                break
            variables = wider
        facts = [fact for fact in self.facts if fact.term.variables <= variables]
        if len(facts) == len(self.facts) or self.choices:
            return self
        smaller = Context(facts)
        smaller.points = self.points
        return smaller

    def end(self, fact: SignFact, variable: Atom) -> End | None:
        if (fact, variable) not in self._ends:
            self._ends[fact, variable] = solved(fact, variable, self.known)
        return self._ends[fact, variable]

    def ends(self, variable: Atom, direction: int) -> list[End]:
        """The lower bounds on the variable for direction 1, and the upper ones for -1, without the evidently weaker."""
        found = (self.end(fact, variable) for fact in self.facts if variable in fact.term.variables)
        ends = [End(end.value, direction, end.strict) for end in found if end and end.side != -direction]
        for end in list(ends):
            others = [other for other in ends if other is not end]
            if any(self.evident((x.value - end.value) * direction, end.strict and not x.strict) for x in others):
                ends = others
        return ends

    def without(self, variable: Atom) -> "Context":
        """What follows for the other variables."""
        lows, highs = self.ends(variable, 1), self.ends(variable, -1)
        room = (positive(b.value - a.value, a.strict or b.strict) for a, b in itertools.product(lows, highs))
        rest = Context(
            (fact for fact in self.facts if variable not in fact.term.variables),
            (c for c in self.choices if not any(variable in fact.term.variables for way in c for fact in way)),
        )
        rest.points = [
            BallValues({v: x.known[v] for v in rest.variables - {variable} if v in x.known}) for x in self.points
        ]
        return rest.given(*defining(*(end.value for end in (*lows, *highs))), *room)

    def tidy(self, term: Term, values: Mapping[Atom, Term] | None = None) -> Term:
        return rebuilt(term, values or {}, self.known)

    def shows(self, fact: SignFact) -> bool:
        if fact.sign == "=":
            return self.known(fact.term, False) and self.known(-fact.term, False)
        if fact.sign == "!=":
            return bool(side(fact.term, self.known, True)) or self.known(fact.term * fact.term, True)
        return self.known(fact.term, fact.sign == ">")

    def known(self, term: Term, strict: bool) -> bool:
        """Is the term, where it is defined, at least zero (or above it), for a reason that is quick to find?"""
        if (term, strict) not in self._known:
            self._known[term, strict] = self._find(term, strict)
        return self._known[term, strict]

    def _find(self, term: Term, strict: bool) -> bool:
        if self.evident(term, strict):
            return True
        if not term.variables or self.evident(-term, not strict) or any(x.of(term) < 0 for x in self.points[:12]):
            return False
        opposite = positive(cleared(term, self.evident), strict).negated()
        relevant = self.about(term.variables)
        return SmtProblem((*relevant.facts, opposite), relevant.choices).is_impossible(brief=True)

    def evident(self, term: Term, strict: bool) -> bool:
        """As `known`, without z3: by the signs of its parts, after taking away a fact or two."""
        if (term, strict) not in self._evident:
            self._evident[term, strict] = False  # for a question that leads back to itself
            self._evident[term, strict] = self._from_facts(term, strict, 2) or self._from_factors(term, strict)
        return self._evident[term, strict]

    def _from_facts(self, term: Term, strict: bool, depth: int) -> bool:
        if not term.variables:
            return by_shape(term, strict) or (term.number is None and constant_sign(term) == 1)
        doubtful = next((m for m, w in term.parts.items() if m and not self._product(Term({m: w}), False)), None)
        none_negative = doubtful is None and term.offset >= 0
        if none_negative and (not strict or any(self._product(part, True) for part in term.summands())):
            return True
        for fact in self.facts if depth else ():
            shared = doubtful or next((m for m in term.parts if m and m in fact.term.parts), None)
            if shared in fact.term.parts and fact.sign != "!=":
                share = Fraction(term.parts[shared]) / fact.term.parts[shared]
                usable = share > 0 or fact.sign == "="
                if usable and self._from_facts(term - fact.term * share, strict and fact.sign != ">", depth - 1):
                    return True
        return False

    def _from_factors(self, term: Term, strict: bool) -> bool:
        weight, factors = factored(term)
        if len(factors) == 1 and factors[0][1] == 1:
            return False
        signs = [self._power_side(factor, exponent, strict) for factor, exponent in factors]
        return all(signs) and (weight * (-1) ** signs.count(-1) > 0 if weight else not strict)

    def _product(self, term: Term, strict: bool) -> bool:
        ((monomial, weight),) = term.parts.items()
        for atom, exponent in monomial:
            if atom.kind not in ("exp", "pi"):
                weight *= self._power_side(atom.args[0] if atom.kind == "base" else atom, exponent, strict)
        return weight > 0

    def _power_side(self, base: Term | Atom, exponent: Rational, strict: bool) -> int:
        strict = strict and exponent > 0
        if exponent % 2 != 1 and not strict:
            return 1
        turn = side(base, self.evident, strict) if isinstance(base, Term) else self._atom_side(base, strict)
        return turn if exponent % 2 == 1 else abs(turn)

    def _atom_side(self, atom: Atom, strict: bool) -> int:
        if atom.kind == "log" and (turn := side(atom.args[0] - 1, self.evident, strict)):
            return turn
        if atom.kind == "max" and any(self.evident(argument, strict) for argument in atom.args):
            return 1
        return self._stated_sides.get((atom, strict), 0)

    @cached_property
    def _stated_sides(self) -> dict[tuple[Atom, bool], int]:
        sides = {}
        for term, sign in self.facts:
            if term.line and sign in (">", ">=") and term.offset <= 0:
                atom, slope = term.line
                for strict in {False, sign == ">" or term.offset < 0}:
                    sides[atom, strict] = 1 if slope > 0 else -1
        return sides
