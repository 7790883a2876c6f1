"""Facts as a problem in polynomial arithmetic, for z3.

z3 knows no logarithm, so each atom becomes an unknown, tied to its argument by true statements only. "No solution"
therefore carries over to the real functions; a solution may not.
"""

import itertools
from collections.abc import Iterable
from fractions import Fraction

import z3
from flint import ctx

from theory.decide.steps.facts import Choice, SignFact
from theory.formulas.algebra.balls import BallValues
from theory.formulas.algebra.functions import exp, log
from theory.formulas.algebra.terms import Atom, Rational, Term, constant, in_smt, total
from theory.formulas.exact import around, fraction

Model = dict[Atom, Fraction]
_HIGHEST_POWER = 64
# In z3's own count of steps, which does not depend on the machine's load. It does not count all of its work.
_EFFORT, _BRIEF_EFFORT = 60_000, 10_000
_MILLISECONDS_PER_STEP = 1 / 20
_MOST_PAIRED = 6
_NLSAT = z3.Tactic("qfnra-nlsat")


class SmtProblem:
    def __init__(self, facts: Iterable[SignFact], choices: Iterable[Choice] = ()) -> None:
        self._names: dict[object, str] = {}
        self._lines: list[str] = []
        self._variables: dict[Atom, str] = {}
        self._wholes: list[str] = []
        self._logs: dict[Term, tuple[str, str]] = {}  # each argument, as text, with the unknown for its logarithm
        self._exps: dict[Term, tuple[str, str]] = {}
        self._has_floor = False
        self._solver: z3.Solver | None = None
        facts = list(facts)
        for fact in facts:
            self._state(self._fact(fact))
        for choice in choices:
            ways = (f"(and true {' '.join(map(self._fact, way))})" for way in choice)
            self._state(f"(or false {' '.join(ways)})")
        self._order(facts)

    @property
    def is_exact(self) -> bool:
        """Is a solution a real one, as far as logarithms and exponentials go?"""
        return not (self._logs or self._exps or self._has_floor)

    def is_impossible(self, *, brief: bool = False, effort: int = 1, whole: bool = False) -> bool:
        """`whole` tells z3 which unknowns are whole numbers, which takes the problem out of what it always decides."""
        self._solver = solver = z3.SimpleSolver() if whole else _NLSAT.solver()
        steps = (_BRIEF_EFFORT if brief else _EFFORT) * effort
        solver.set("rlimit", steps, "timeout", int(steps * _MILLISECONDS_PER_STEP))
        declared = (f"(declare-const {name} Real)" for name in self._names.values())
        wholes = (f"(declare-const i{name} Int)(assert (= {name} (to_real i{name})))" for name in self._wholes if whole)
        solver.from_string("".join((*declared, *wholes, *self._lines)))
        answer = solver.check()
        if answer != z3.sat:
            self._solver = None
        return bool(answer == z3.unsat)

    def model(self) -> Model | None:
        """The solution that the last check found, if any."""
        if self._solver is None:
            return None
        model = self._solver.model()
        values = {atom: model.eval(z3.Real(name), True) for atom, name in self._variables.items()}
        return {atom: (x.approx(12) if z3.is_algebraic_value(x) else x).as_fraction() for atom, x in values.items()}

    def add_tangents(self) -> None:
        """log is concave and exp is convex: each keeps to one side of its tangent at 0, 1 or any other argument."""
        for (x, y), (u, v) in itertools.permutations([("1", "0"), *self._logs.values()][: _MOST_PAIRED + 1], 2):
            self._state(f"(=> (and (> {x} 0) (> {u} 0)) (<= (* {u} (- {y} {v})) (- {x} {u})))")
        for (x, y), (u, v) in itertools.permutations([("0", "1"), *self._exps.values()][: _MOST_PAIRED + 1], 2):
            self._state(f"(>= {y} (* {v} (+ 1 (- {x} {u}))))")

    def _order(self, facts: list[SignFact]) -> None:
        """log and exp increase. That compares each with the others, and with the numbers that bound its argument."""
        ends = [(term.line[0], -Fraction(term.offset) / term.line[1]) for term, _ in facts if term.line]
        for table, function in ((self._logs, log), (self._exps, exp)):
            pairs = list(itertools.combinations(list(table.values())[:_MOST_PAIRED], 2))
            for argument, pair in list(table.items()):
                for atom, end in ends:
                    if argument == atom.term and end > 0 and (image := function(constant(end))):
                        pairs.append((pair, (in_smt(end), self._term(image))))
            for (x, y), (u, v) in pairs:
                defined = f"(and (> {x} 0) (> {u} 0))" if table is self._logs else "true"
                self._state(f"(=> {defined} (and (= (< {x} {u}) (< {y} {v})) (= (= {x} {u}) (= {y} {v}))))")

    def _state(self, statement: str) -> None:
        self._lines.append(f"(assert {statement})")

    def _fact(self, fact: SignFact) -> str:
        return f"({'distinct' if fact.sign == '!=' else fact.sign} {self._term(fact.term)} 0)"

    def _term(self, term: Term) -> str:
        parts = []
        for monomial, weight in term.parts.items():
            factors = [self._power(atom, exponent) for atom, exponent in monomial if atom.kind != "exp"]
            if exponent := total(atom.args[0] * times for atom, times in monomial if atom.kind == "exp"):
                factors.append(self._exp(exponent))
            parts.append(f"(* {in_smt(weight)} {' '.join(factors)})" if factors else in_smt(weight))
        return f"(+ 0.0 {' '.join(parts)})" if parts else "0.0"

    def _unknown(self, key: object) -> tuple[str, bool]:
        """Its name, and whether it is new."""
        is_new = key not in self._names
        return self._names.setdefault(key, f"x{len(self._names)}"), is_new

    def _power(self, atom: Atom, exponent: Rational) -> str:
        x = self._term(atom.args[0]) if atom.kind == "base" else self._atom(atom)
        if max(abs(exponent.numerator), exponent.denominator) > _HIGHEST_POWER:
            y, is_new = self._unknown((atom, "power", exponent))
            if is_new:
                self._general_power(y, x, in_smt(exponent))
                self._enclose(y, Term({((atom, exponent),): 1}))
                self._state(f"(>= {y} 0)" if exponent % 2 != 1 else f"(>= (* {x} {y}) 0)")
            return y
        if exponent.denominator > 1:
            root, is_new = self._unknown((atom, "root", exponent.denominator))
            if is_new:
                self._state(f"(and (>= {root} 0) (or (< {x} 0) (= (* {f'{root} ' * exponent.denominator}) {x})))")
            x = root
        if exponent < 0:
            inverse, is_new = self._unknown((atom, "inverse", exponent.denominator))
            if is_new:
                self._state(f"(or (= {x} 0) (= (* {x} {inverse}) 1))")
            x = inverse
        return " ".join([x] * abs(exponent.numerator))

    def _exp(self, argument: Term) -> str:
        y, is_new = self._unknown(("exp", argument))
        if is_new and not self._enclose(y, exp(argument)):
            x = self._term(argument)
            self._state(f"(and (> {y} 0) (= (> {x} 0) (> {y} 1)) (= (= {x} 0) (= {y} 1)))")
            for other, (_, v) in self._exps.items():
                for first, second, a, b in ((argument, other, y, v), (other, argument, v, y)):
                    if first == second * 2 or first == -second:
                        self._state(f"(= (* {a} {b}) 1)" if first == -second else f"(= {a} (* {b} {b}))")
            self._exps[argument] = x, y
        return y

    def _atom(self, atom: Atom) -> str:
        y, is_new = self._unknown(atom)
        if is_new and atom.kind in ("whole", "floor"):
            self._wholes.append(y)
        if is_new and atom.name:
            self._variables[atom] = y
        if not is_new or atom.name or atom.kind == "sum" or (atom.kind != "max" and self._enclose(y, atom.term)):
            return y
        x, *others = map(self._term, atom.args)
        if atom.kind == "log":
            self._logs[atom.args[0]] = x, y
            self._state(f"(and (= (> {x} 1) (> {y} 0)) (= (= {x} 1) (= {y} 0)))")
        elif atom.kind == "max":
            self._state(f"(and (>= {y} {x}) (>= {y} {others[0]}) (or (= {y} {x}) (= {y} {others[0]})))")
        elif atom.kind == "floor":
            self._has_floor = True
            self._state(f"(and (<= {y} {x}) (< {x} (+ {y} 1)))")
            for whole in map(in_smt, (-1, 0, 1)):
                self._state(f"(or (>= {y} {whole}) (<= {y} (- {whole} 1)))")
        elif atom.kind == "power":
            self._general_power(y, x, others[0])
        return y

    def _general_power(self, y: str, base: str, exponent: str) -> None:
        above = f"(* {exponent} (- {base} 1))"
        self._state(f"(=> (> {base} 0) (and (> {y} 0) (= (> {y} 1) (> {above} 0)) (= (= {y} 1) (= {above} 0))))")
        self._state(f"(=> (= {base} 0) (= {y} (ite (= {exponent} 0) 1.0 0.0)))")

    def _enclose(self, y: str, term: Term) -> bool:
        if term.variables:
            return False
        with ctx.workprec(256):
            if not ((value := BallValues({}).of(term)) == 0 or 1e-300 < abs(value) < 1e300):
                return False
            low, high = map(in_smt, around(value, 44))
        self._state(f"(= {y} {in_smt(fraction(value))})" if value.is_exact() else f"(< {low} {y} {high})")
        return True
