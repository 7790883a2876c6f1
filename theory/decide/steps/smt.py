"""Facts as a problem in polynomial arithmetic, for z3.

z3 knows no logarithm, so each atom becomes an unknown, tied to its argument by true statements only. "No solution"
therefore carries over to the real functions; a solution may not.
"""

import itertools
from collections.abc import Iterable
from fractions import Fraction

import z3
from flint import ctx

from theory.decide import smt
from theory.decide.smt import Text, all_of, any_of, implies, product_of, text_of
from theory.decide.steps.facts import Choice, SignFact
from theory.formulas.algebra.balls import BallValues
from theory.formulas.algebra.functions import exp, log
from theory.formulas.algebra.terms import Atom, Rational, Term, constant, total
from theory.formulas.exact import around, fraction

_HIGHEST_POWER = 64
# In z3's own count of steps, which does not depend on the machine's load. It does not count all of its work.
_EFFORT, _BRIEF_EFFORT = 60_000, 10_000
_MILLISECONDS_PER_STEP = 1 / 20
_MOST_PAIRED = 6
_NLSAT = z3.Tactic("qfnra-nlsat")
_ZERO, _ONE = text_of(0), text_of(1)


class SmtProblem:
    def __init__(self, facts: Iterable[SignFact], choices: Iterable[Choice] = ()) -> None:
        self._unknowns: dict[object, Text] = {}
        self._claims: list[Text] = []
        self._logs: dict[Term, tuple[Text, Text]] = {}  # each argument, with the unknown for its logarithm
        self._exps: dict[Term, tuple[Text, Text]] = {}
        self._solver: z3.Solver | None = None
        facts = list(facts)
        for fact in facts:
            self._state(self._fact(fact))
        for choice in choices:
            self._state(any_of(all_of(map(self._fact, way)) for way in choice))
        self._order(facts)

    @property
    def is_exact(self) -> bool:
        """Is a solution a real one, as far as logarithms and exponentials go?"""
        return not (self._logs or self._exps or any(atom.variables for atom in self._atoms("floor")))

    def is_impossible(self, *, brief: bool = False, effort: int = 1, whole: bool = False) -> bool:
        """`whole` tells z3 which unknowns are whole numbers, which takes the problem out of what it always decides."""
        solver = z3.SimpleSolver() if whole else _NLSAT.solver()
        steps = (_BRIEF_EFFORT if brief else _EFFORT) * effort
        solver.set("rlimit", steps, "timeout", int(steps * _MILLISECONDS_PER_STEP))
        wholes = (Text(f"(is_int {unknown})") for unknown in self._atoms("whole", "floor").values() if whole)
        solver.from_string(smt.script(self._unknowns.values(), [*wholes, *self._claims]))
        answer = solver.check()
        self._solver = solver if answer == z3.sat else None
        return bool(answer == z3.unsat)

    def model(self) -> dict[Atom, Fraction] | None:
        """The solution that the last check found, if any."""
        if self._solver is None:
            return None
        model = self._solver.model()
        values = {atom: model.eval(z3.Real(str(x)), True) for atom, x in self._atoms("variable", "whole").items()}
        return {atom: (x.approx(12) if z3.is_algebraic_value(x) else x).as_fraction() for atom, x in values.items()}

    def add_tangents(self) -> None:
        """log is concave and exp is convex: each keeps to one side of its tangent at 0, 1 or any other argument."""
        for (x, y), (u, v) in itertools.permutations([(_ONE, _ZERO), *self._logs.values()][: _MOST_PAIRED + 1], 2):
            self._state(implies([x > 0, u > 0], u * (y - v) <= x - u))
        for (x, y), (u, v) in itertools.permutations([(_ZERO, _ONE), *self._exps.values()][: _MOST_PAIRED + 1], 2):
            self._state(y >= v * (x - u + 1))

    def _order(self, facts: list[SignFact]) -> None:
        """log and exp increase. That compares each with the others, and with the numbers that bound its argument."""
        ends = [(term.line[0], -Fraction(term.offset) / term.line[1]) for term, _ in facts if term.line]
        for table, function in ((self._logs, log), (self._exps, exp)):
            pairs = list(itertools.combinations(list(table.values())[:_MOST_PAIRED], 2))
            for argument, pair in list(table.items()):
                for atom, end in ends:
                    if argument == atom.term and end > 0 and (image := function(constant(end))):
                        pairs.append((pair, (text_of(end), self._term(image))))
            for (x, y), (u, v) in pairs:
                self._state(implies([x > 0, u > 0] if function is log else [], smt.in_one_order(x, u, y, v)))

    def _atoms(self, *kinds: str) -> dict[Atom, Text]:
        return {key: x for key, x in self._unknowns.items() if isinstance(key, Atom) and key.kind in kinds}

    def _state(self, *claims: Text) -> None:
        self._claims += claims

    def _fact(self, fact: SignFact) -> Text:
        return smt.compared(self._term(fact.term), fact.sign, 0)

    def _term(self, term: Term) -> Text:
        parts = []
        for monomial, weight in term.parts.items():
            factors = [self._power(atom, exponent) for atom, exponent in monomial if atom.kind != "exp"]
            if exponent := total(atom.args[0] * times for atom, times in monomial if atom.kind == "exp"):
                factors.append(self._exp(exponent))
            parts.append(product_of([text_of(weight), *factors]))
        return smt.sum_of(parts)

    def _unknown(self, key: object) -> tuple[Text, bool]:
        """With whether it is new."""
        is_new = key not in self._unknowns
        return self._unknowns.setdefault(key, Text(f"x{len(self._unknowns)}")), is_new

    def _power(self, atom: Atom, exponent: Rational) -> Text:
        x = self._term(atom.args[0]) if atom.kind == "base" else self._atom(atom)
        if max(abs(exponent.numerator), exponent.denominator) > _HIGHEST_POWER:
            y, is_new = self._unknown((atom, "power", exponent))
            if is_new:
                self._general_power(y, x, text_of(exponent))
                self._enclose(y, Term({((atom, exponent),): 1}))
                self._state(y >= 0 if exponent % 2 != 1 else x * y >= 0)
            return y
        if exponent.denominator > 1:
            root, is_new = self._unknown((atom, "root", exponent.denominator))
            if is_new:
                self._state(root >= 0, any_of([x < 0, product_of([root] * exponent.denominator).equals(x)]))
            x = root
        if exponent < 0:
            inverse, is_new = self._unknown((atom, "inverse", exponent.denominator))
            if is_new:
                self._state(any_of([x.equals(0), (x * inverse).equals(1)]))
            x = inverse
        return product_of([x] * abs(exponent.numerator))

    def _exp(self, argument: Term) -> Text:
        y, is_new = self._unknown(("exp", argument))
        if is_new and not self._enclose(y, exp(argument)):
            x = self._term(argument)
            self._state(y > 0, smt.in_one_order(x, 0, y, 1))
            for other, (_, v) in self._exps.items():
                for first, second, a, b in ((argument, other, y, v), (other, argument, v, y)):
                    if first == second * 2 or first == -second:
                        self._state((a * b).equals(1) if first == -second else a.equals(b * b))
            self._exps[argument] = x, y
        return y

    def _atom(self, atom: Atom) -> Text:
        y, is_new = self._unknown(atom)
        if not is_new or atom.name or atom.kind == "sum" or (atom.kind != "max" and self._enclose(y, atom.term)):
            return y
        x, *others = map(self._term, atom.args)
        if atom.kind == "log":
            self._logs[atom.args[0]] = x, y
            self._state(smt.in_one_order(x, 1, y, 0))
        elif atom.kind == "max":
            self._state(smt.is_greatest(y, [x, *others]))
        elif atom.kind == "floor":
            self._state(smt.is_floor(y, x))
        elif atom.kind == "power":
            self._general_power(y, x, others[0])
        return y

    def _general_power(self, y: Text, base: Text, exponent: Text) -> None:
        self._state(implies([base > 0], y > 0, smt.in_one_order(y, 1, exponent * (base - 1), 0)))
        self._state(implies([base.equals(0)], y.equals(Text(f"(ite {exponent.equals(0)} 1.0 0.0)"))))

    def _enclose(self, y: Text, term: Term) -> bool:
        if term.variables:
            return False
        with ctx.workprec(256):
            if not ((value := BallValues({}).of(term)) == 0 or 1e-300 < abs(value) < 1e300):
                return False
            low, high = around(value, 44)
        self._state(y.equals(fraction(value)) if value.is_exact() else all_of([y > low, y < high]))
        return True
