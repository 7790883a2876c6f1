"""What one derivation has declared and established, and the checks that every formula must pass.

Randomness comes from sources: each sample is the start of its own endless stream of independent draws, and each
randomised choice has its own coins. Sources are independent, and every name records the sources that it depends on.
"""

import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import sympy
from sympy.core.function import AppliedUndef

from theory.formulas.inert import substitute, trusted, with_decimals
from theory.kernel.arithmetic import Arithmetic
from theory.kernel.printing import shown
from theory.kernel.solver import Premise
from theory.kernel.terms import (
    BINDERS,
    Apply,
    Every,
    Indicator,
    Mean,
    Member,
    Name,
    Numbered,
    Point,
    Private,
    Refused,
    Replaced,
    Stable,
    Total,
    at_most,
    below,
    is_condition,
    is_positive,
    is_whole,
    names_in,
    point_named,
)
from theory.ranges import convention

T = TypeVar("T")

_LOGIC = (sympy.And, sympy.Or, sympy.Not, sympy.Implies, Indicator)  # their parts are conditions
_ARITHMETIC = (
    *(sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log, sympy.binomial, Apply, Replaced, Member, Private, Stable),
    *(sympy.Abs, sympy.Max, sympy.Min, sympy.floor, sympy.ceiling),
    *(sympy.Eq, sympy.Ne, sympy.Le, sympy.Lt, sympy.Ge, sympy.Gt),
)
_CONSTANTS = (sympy.E, sympy.pi, sympy.true, sympy.false)
_TAKEN = {"sqrt", *map(str, _CONSTANTS), *(kind.__name__ for kind in _ARITHMETIC)}  # or a goal could be misread
_SIGNS = ("real", "positive", "nonnegative", "negative", "nonpositive")
_PLAIN = [{}, *({sign: True} for sign in _SIGNS)]
_PLAIN += [{**sign, "integer": True} for sign in _PLAIN]


@dataclass(frozen=True)
class BadEvent:
    """A bad event. Whatever the other sources do, and for each value of `arguments`, it has at most this chance.

    Neither its arguments nor its chance depend on its own source, but arguments may read `spare` of its draws.
    """

    number: int
    source: Name
    chance: sympy.Expr
    arguments: tuple[sympy.Expr, ...]
    spare: sympy.Expr


@dataclass(frozen=True, eq=False)
class Fact:
    """For all values of its variables, `claim` holds unless one of `events` happens. Only the kernel makes one."""

    claim: sympy.Basic
    events: frozenset[BadEvent]
    axioms: frozenset[str]
    label: str
    _context: "ProofContext" = field(repr=False)

    @property
    def chance(self) -> sympy.Expr:
        """The union bound on the chance that the claim fails."""
        return sympy.Add(*(event.chance for event in self.events))

    @property
    def separately(self) -> list[Name]:
        """The variables that still need a union bound: the chance is for each of their values, not for all at once."""
        return self._context.variables_in(*(argument for event in self.events for argument in event.arguments))

    @property
    def premise(self) -> Premise:
        """The claim, and the variables for all of whose values it holds at once."""
        each = self.separately
        return self.claim, tuple(v for v in self._context.variables_in(self.claim) if v not in each)

    def at(self, **terms: Any) -> "Fact":
        """This fact with terms in place of its variables. A term may not depend on a sample that tests it."""
        context = self._context
        context.own(self, Fact)
        known = {v.name: v for v in context.variables_in(self.claim, *self.separately)}
        if unknown := sorted(terms.keys() - known.keys()):
            raise Refused(f"{self.label} has no variable {unknown[0]}; it has {', '.join(known) or 'none'}")
        chosen = {known[name]: context.term(term) for name, term in terms.items()}
        for variable, term in chosen.items():
            if is_whole(variable) and not is_whole(term):
                raise Refused(f"{variable} is a whole number, and {shown(term)} may not be")
        for event in self.events:
            for variable in chosen.keys() & context.variables_in(*event.arguments):
                if event.source in context.sources(chosen[variable]):
                    raise Refused(
                        f"{shown(chosen[variable])} is chosen on {event.source}, the very sample that tests it: "
                        f"{self.label} holds only for each {variable} fixed in advance. A union bound over a set that "
                        "holds it is missing, or else test it on a fresh sample"
                    )
        events = (replace(e, arguments=tuple(substitute(a, chosen) for a in e.arguments)) for e in self.events)
        label = f"{self.label} at {', '.join(f'{v} = {shown(term)}' for v, term in chosen.items())}"
        claim = context.condition(substitute(self.claim, chosen))
        return context.keep(Fact(claim, frozenset(events), self.axioms, label, context))


class ProofContext:
    def __init__(self, seconds: float) -> None:
        self.conventions: dict[Any, Any] = {}  # what each parameter's name implies, settled when it is first met
        arithmetic = Arithmetic(seconds, self.conventions)
        self.follows, self.can_hold = arithmetic.follows, arithmetic.can_hold
        self.z3_proves = arithmetic.z3_proves
        self.unbounded: list[Mean] = []  # the expectations that need not exist
        self.parameters: dict[str, Any] = {}  # sympy's own symbols and unspecified functions, by name
        self.names: dict[Name, frozenset[Name]] = {}  # with the sources that each depends on
        self.variables: list[Name] = []
        self.points: dict[Name, Name] = {}  # of each distribution and sample
        self.standing: list[Any] = []  # conditions that always hold, which a step need not cite
        self.reads: dict[Name, frozenset[Name]] = {}  # the names from which each is made
        self.mechanisms: dict[Name, Any] = {}  # by their outputs
        self.algorithm: list[tuple[Name, Any]] = []  # each thing that it computes, with the formula that defines it
        self.given: list[Fact] = []  # the hypotheses, cited theorems among them
        self.goals: list[tuple[Any, sympy.Expr]] = []
        self.setting: list[str] = []
        self.steps: list[str] = []
        self.count = 0  # of numbered facts
        self._numbers = itertools.count()
        self._kept: dict[int, object] = {}
        self._admitted: set[tuple[Any, frozenset[Point]]] = set()

    @property
    def facts(self) -> list[Fact]:
        return [made for made in self._kept.values() if isinstance(made, Fact)]

    def keep(self, made: T) -> T:
        self._kept[id(made)] = made
        return made

    def own(self, thing: Any, kind: type[T]) -> T:
        """Refuse what this derivation's own rules did not make, copies included."""
        if id(thing) in self._kept and isinstance(thing, kind):
            return thing
        if kind is Fact:
            what = shown(getattr(thing, "claim", thing))
            raise Refused(f"nothing established {what}: a step may cite only facts of this derivation")
        raise Refused(f"expected a {kind.__name__.lower()} that this setting declared, not {thing!r}")

    def declare(
        self, name: str, reads: Iterable[Any] = (), *, random: bool = False, kind: type[Name] = Name, **sign: bool
    ) -> Name:
        if self.is_taken(name):
            raise Refused(f"the name {name} is already in use")
        made, read = kind(name, real=True, **sign), sympy.Tuple(*reads)
        self.names[made] = self.sources(read) | ({made} if random else set())
        self.reads[made] = names_in(read)
        return made

    def is_taken(self, name: str) -> bool:
        return name in self.parameters or name in _TAKEN or any(name == other.name for other in self.names)

    def variable(self, name: str, *, whole: bool) -> Name:
        made = self.declare(name, integer=True, nonnegative=True) if whole else self.declare(name)
        self.variables.append(made)
        return made

    def require_variable(self, variable: Any) -> Name:
        if not (isinstance(variable, Name) and variable in self.variables):
            raise Refused(f"{variable} is not a variable of this setting")
        return variable

    def fact(
        self, claim: Any, cited: Collection[Fact], *, axiom: str = "", events: Iterable[BadEvent] | None = None
    ) -> Fact:
        """Number a new fact. Unless told otherwise, it fails only if one of those cited does."""
        self.count += 1
        bad = frozenset(event for fact in cited for event in fact.events) if events is None else frozenset(events)
        axioms = frozenset([axiom] if axiom else []).union(*(fact.axioms for fact in cited))
        return self.keep(Fact(claim, bad, axioms, f"({self.count})", self))

    def event(self, source: Name, chance: Any, arguments: tuple[Any, ...], spare: Any = sympy.S.Zero) -> BadEvent:
        return BadEvent(next(self._numbers), source, chance, arguments, spare)

    def sources(self, *formulas: Any) -> frozenset[Name]:
        return frozenset().union(*(self.names[name] for name in names_in(*formulas)))

    def variables_in(self, *formulas: Any) -> list[Name]:
        names = names_in(*formulas)
        return [variable for variable in self.variables if variable in names]

    def require(self, claim: Any, otherwise: str, cited: Collection[Fact] = (), given: Sequence[Premise] = ()) -> None:
        """The prover must derive the claim, or the step is refused with this message."""
        premises = [*given, *(self.own(fact, Fact).premise for fact in cited)]
        proof = self.follows(claim, premises, self.standing)
        if proof.status == "vacuous":
            raise Refused(f"the hypotheses contradict each other, so it means nothing that {shown(claim)}")
        if proof.status == "unknown":
            raise Refused(f"the prover could not decide whether {shown(claim)} ({proof})", undecided=True)
        if proof.status != "proved":
            raise Refused(f"{otherwise}{self._unmet(cited, premises)} ({proof})")

    def _unmet(self, cited: Collection[Fact], premises: list[Premise]) -> str:
        for fact in cited:
            for guard in sympy.And.make_args(fact.claim.args[0]) if isinstance(fact.claim, sympy.Implies) else ():
                if self.follows(guard, premises, self.standing).status == "refuted":
                    return f". Nothing established that {shown(guard)}, which {fact.label} needs"
        return ""

    def term(self, term: Any, *, variables: Iterable[Name] | None = None) -> sympy.Expr:
        """The term, once it is known to be well formed and defined, and to hold no variables but these."""
        if isinstance(term, int | float) and not isinstance(term, bool):
            term = sympy.sympify(term)
        if not isinstance(term, sympy.Expr):
            raise Refused(f"expected a number or a sympy expression, not {term!r}")
        return self._checked(term, variables)

    def constant(self, term: Any) -> sympy.Expr:
        """A term that holds no variable and depends on nothing random."""
        return self.not_random(self.term(term, variables=()))

    def not_random(self, formula: Any) -> Any:
        if sources := self.sources(formula):
            raise Refused(
                f"{shown(formula)} depends on {min(map(str, sources))}, which is random, so it cannot be fixed or "
                "assumed in advance"
            )
        return formula

    def condition(self, condition: Any, *, variables: Iterable[Name] | None = None) -> Any:
        if not is_condition(condition):
            raise Refused(f"expected a condition, not {condition!r}; write Eq(a, b) for a == b, and & for `and`")
        return self._checked(condition, variables)

    def claim(self, claim: Any) -> Any:
        """A condition that is to be proved, which sympy must not have decided on the way here."""
        if claim is sympy.true or claim is sympy.false:
            raise Refused(
                f"the claim is just {claim}, so it is trivial or sympy evaluated it before the kernel saw it; "
                "write it as Le(a, b, evaluate=False)"
            )
        return self.condition(claim)

    def _checked(self, formula: Any, variables: Iterable[Name] | None) -> Any:
        if formula.has(sympy.Float):
            formula = with_decimals(formula)
        if not trusted(formula):
            raise Refused(f"{shown(formula)} has a constant too close to zero for its sign to be established")
        self._admit(formula, frozenset())
        if variables is not None and (loose := set(self.variables_in(formula)) - set(variables)):
            raise Refused(f"{shown(formula)} may not depend on the variable {min(map(str, loose))}")
        return formula

    def _admit(self, part: Any, points: frozenset[Point]) -> None:
        """The prover reads a hypothesis as saying that its terms are defined, so none may enter unless they are."""
        if (part, points) in self._admitted:
            return
        if type(part) in BINDERS:
            self._admit_binder(part, points)
        elif type(part) in (*_LOGIC, *_ARITHMETIC, Numbered) or isinstance(part, AppliedUndef):
            for inner in part.args:
                if is_condition(inner) != (type(part) in _LOGIC):
                    raise Refused(f"{shown(part)} mixes numbers and conditions")
                self._admit(inner, points)
            self._require_defined(part)
        elif type(part) is sympy.Symbol:
            self._parameter(part, [sympy.Symbol(part.name, **plain) for plain in _PLAIN])
            self.conventions.setdefault(part, convention(part))
        elif not (part in self.names or part in points or part.is_Rational or part in _CONSTANTS):
            raise Refused(f"the kernel does not know {shown(part)}")
        self._admitted.add((part, points))

    def _admit_binder(self, part: Any, points: frozenset[Point]) -> None:
        *outer, point, value = part.args
        whole = is_whole(point)
        if point != point_named(point.name, whole=whole) or is_condition(value) != isinstance(part, Every):
            raise Refused(f"{shown(part)} mixes numbers and conditions")
        if isinstance(part, Mean) and (outer[0] not in self.points or whole != is_whole(self.points[outer[0]])):
            raise Refused(f"{shown(part)} is not a mean over a distribution or sample of this setting")
        if any(point.name == other.name and type(other) is not Point for other in value.atoms(sympy.Symbol)):
            raise Refused(f"{shown(part)} uses {point} both as its own draw and as a variable")
        if isinstance(part, Total):
            self._admit(outer[0], points)
        self._admit(value, points | {point})
        if isinstance(part, Mean) and not (self.names[outer[0]] or _is_bounded(value)):
            self.unbounded.append(part)

    def _require_defined(self, part: Any) -> None:
        needs = sympy.true
        if isinstance(part, AppliedUndef):
            self._parameter(part.func, [sympy.Function(part.name), sympy.Function(part.name, positive=True)])
        elif isinstance(part, Private) and (part.has(Point, *self.variables) or not self.names.get(part.args[1])):
            raise Refused(f"{shown(part)} must speak of a sample, and hold no variable")
        elif isinstance(part, sympy.log | sympy.Pow) and is_positive(part.args[0]) and not _has_a_base(part):
            return
        elif isinstance(part, sympy.log):
            needs = sympy.And(
                *(below(0, inner) for inner in part.args),
                *(sympy.Ne(base, 1, evaluate=False) for base in part.args[1:]),
            )
        elif isinstance(part, sympy.binomial):
            needs = at_most(0, part.args[1]) & at_most(part.args[1], part.args[0])
        elif isinstance(part, sympy.Pow) and not (part.exp.is_integer and part.exp.is_nonnegative):
            base, power = part.args
            positive = at_most(0, base) if power.is_positive else below(0, base)
            needs = sympy.Ne(base, 0, evaluate=False) if power.is_integer else positive
        if needs is not sympy.true:
            sure = [fact.premise for fact in self.given if not fact.events]
            if part.has(Name, Point) and self.z3_proves(needs, sure, self.standing, at_length=True):
                return
            self.require(needs, f"{shown(part)} may be undefined: nothing established that {shown(needs)}")

    def _parameter(self, parameter: Any, plain: list[Any]) -> None:
        name = parameter.name
        if parameter not in plain or not name.isidentifier() or name in _TAKEN:
            raise Refused(f"the parameter {name} needs a plain name, and may assume only a sign or being whole")
        if self.parameters.setdefault(name, parameter) != parameter or any(name == own.name for own in self.names):
            raise Refused(f"two different things are named {name}")


def _is_bounded(value: Any) -> bool:
    """By its form, whatever the draws are."""
    if isinstance(value, Mean | Total):
        return not value.args[0].has(Point) and _is_bounded(value.args[2])
    return isinstance(value, Indicator) or (value.is_Mul and all(map(_is_bounded, value.args)))


def _has_a_base(part: Any) -> bool:
    return isinstance(part, sympy.log) and len(part.args) > 1
