"""Decides one step. Runs in the child process of `theory.deadline`."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import sympy
from flint import ctx

from theory.algebra.functions import rebuilt
from theory.algebra.reading import Reader, variable
from theory.algebra.terms import ONE
from theory.inert import substitute
from theory.results import Step
from theory.solver import refute
from theory.solver.comparisons import Comparison, groups
from theory.solver.context import Context
from theory.solver.facts import Fact, denial
from theory.solver.goals import Goal, Plan
from theory.solver.obligations import context_of, converges, derived, keeps_sign, meets
from theory.solver.proof import BY_ARITHMETIC, Proof
from theory.solver.refute import Point
from theory.solver.samples import BITS, Draw, Sampler
from theory.solver.search import Derivation, Search, told
from theory.solver.smt import Problem
from theory.symbols import named_range, range_of

_ALLOWANCES = (2, 4, 6, 8, 11, 14, 18)
_REFINEMENTS = 10
_PINNED = Plan((), "bound log and exp by tangents at chosen points")
_FOLDED = "sympy evaluated {} to {} before the prover saw it; write it as Le(a, b, evaluate=False)"


class _Refuted(Exception):
    def __init__(self, point: Point) -> None:
        self.point = point


def decide(step: Step, named_ranges: bool = True, deepest: int = _ALLOWANCES[-1]) -> Proof:
    parts = sympy.Tuple(step.claim, *step.given)
    # A sum's limit is a whole number, whether or not its symbol says so.
    limits = [end for node in parts.atoms(sympy.Sum, sympy.Product) for _, *ends in node.limits for end in ends]
    limits += [node.args[0] for node in parts.atoms(sympy.harmonic)]
    counts = [s for s in sorted(parts.free_symbols, key=str) if not s.is_integer and _is_limit(s, limits)]
    wholes = {s: sympy.Symbol(str(s), **s.assumptions0 | {"integer": True}) for s in counts if s.is_integer is None}
    symbols = sorted(parts.free_symbols, key=str)
    ranges = [condition for symbol in symbols for condition in range_of(symbol, named=named_ranges)]
    whole = tuple(f"whole {symbol}" for symbol in wholes)
    assumed = (*(str(c) for symbol in symbols if named_ranges for c in named_range(symbol)), *whole)
    claim, *given = (substitute(part, wholes) for part in (step.claim, *ranges, *step.given))
    try:
        with ctx.workprec(BITS):
            proof = _Decision([wholes.get(s, s) for s in symbols], given, claim).proof(deepest)
    except ArithmeticError as error:
        proof = Proof("unknown", f"{error}; write the step without it")
    return replace(proof, ranges=(*map(str, ranges), *whole), assumed=assumed)


def _is_limit(symbol: sympy.Symbol, limits: list[sympy.Expr]) -> bool:
    return any(symbol in (part, -part) for end in limits for part in sympy.Add.make_args(end))


class _Decision:
    def __init__(self, symbols: list[sympy.Symbol], given: list[sympy.Basic], claim: sympy.Basic) -> None:
        self.symbols, self.given, self.claim = symbols, given, claim
        self.clauses = groups(claim, sympy.And)
        self.context, self.unused = context_of(given)
        self.search = Search()
        self.obstacle = ""

    def proof(self, deepest: int) -> Proof:
        if any(hypothesis is sympy.false for hypothesis in self.given):
            return Proof("vacuous", _FOLDED.format("a hypothesis", False))
        if self.claim is sympy.true or self.claim is sympy.false:
            return Proof("unknown", _FOLDED.format("the claim", self.claim))
        try:
            if (example := self._example()) is None:
                if self._is_empty():
                    return Proof("vacuous", "no point satisfies the hypotheses")
                return Proof("unknown", "no point that satisfies the hypotheses was found; check that there is one")
            self._test(example)
            derivations = [self._derivation(clause, deepest) for clause in self.clauses]
        except _Refuted as refuted:
            return Proof("refuted", point={s.name: value for s, value in refuted.point.items()})
        if any(derivation is None for derivation in derivations):
            return Proof("unknown", self._advice())
        how = told([plan for derivation in derivations for plan in derivation or ()])
        return Proof("proved", how or BY_ARITHMETIC, {s.name: value for s, value in example.items()})

    @cached_property
    def sampler(self) -> Sampler:
        return Sampler(self.context, map(variable, self.symbols))

    def _example(self) -> Point | None:
        problem = Problem(self.context.facts, self.context.choices)
        return next((point for point in self._examples(problem) if refute.satisfies(point, self.given)), None)

    def _examples(self, problem: Problem) -> Iterator[Point]:
        for draws, _ in self.sampler.points(1) if not problem.is_exact else ():
            yield from self._near(draws)
        if problem.is_impossible():
            return
        if (model := problem.model()) is not None:
            yield refute.point_of(model, self.symbols)
        for draws, _ in self.sampler.points(40)[:12]:
            yield from self._near(draws)
        yield from self._models(problem)

    def _is_empty(self) -> bool:
        context = self.context
        problem = Problem(context.facts, context.choices)
        if problem.is_impossible(effort=10) or self._is_refined_away(problem):
            return True
        return Search().prove(Goal(context, -ONE), _ALLOWANCES[3]) is not None

    def _derivation(self, clause: list[Comparison], deepest: int) -> Derivation | None:
        """Cheap attempts at a proof and at a counterexample come first."""
        if (found := self._attempt(clause, 0)) is not None:
            return found
        is_polynomial = not any(
            term.of_kind("log", "exp", "power", "gamma", "sum")
            for term in (*self.context.terms, *(comparison.fact.term for comparison in clause))
        )
        by_z3 = [] if is_polynomial else [_PINNED]
        if self._by_z3(clause, effort=1, rounds=4):
            return by_z3
        self._look(clause, thorough=False)
        for allowance in (x for x in _ALLOWANCES if x <= deepest):
            if (found := self._attempt(clause, allowance)) is not None:
                return found
            if allowance == _ALLOWANCES[1] and self._by_z3(clause, effort=10 if is_polynomial else 1):
                return by_z3
            if allowance == _ALLOWANCES[1]:
                self._look(clause, thorough=True)
                self._look_at_sums(clause)
        return by_z3 if deepest == _ALLOWANCES[-1] and self._by_z3(clause, effort=40) else None

    def _attempt(self, clause: list[Comparison], allowance: int) -> Derivation | None:
        with contextlib.suppress(ArithmeticError):
            defined = [comparison.fact for comparison in clause if self._is_defined(comparison, allowance)]
            return derived(self.context, defined, self.search, allowance)
        return None

    def _is_defined(self, comparison: Comparison, allowance: int) -> bool:
        self.obstacle = ""
        for need in comparison.needs:
            if not meets(self.context, need, self.search, allowance):
                self.obstacle = f"could not show that {need.of} is defined; add a hypothesis under which it is"
                return False
        for node, atom in comparison.infinite:
            if not (allowance and converges(self.context, atom, min(allowance, 6))):
                self.obstacle = f"could not show that {node} converges; bound its terms by those of a simpler sum"
                return False
        return True

    def _by_z3(self, clause: list[Comparison], effort: int, rounds: int = _REFINEMENTS) -> bool:
        """The whole clause at once, with z3 told more wherever it proposes a point that is no counterexample."""
        if any(c.infinite or any(need.within for need in c.needs) for c in clause):
            return False
        denials = [denial(way) for comparison in clause for way in comparison.ways(assumed=False)]
        problem = Problem(self.context.facts, (*self.context.choices, *denials))
        if self._is_refined_away(problem, effort, rounds, testing=True):
            return True
        # That may have found only points at which the claim is undefined.
        for comparison in clause if len(clause) == 1 and self.obstacle else ():
            for *needs, fact in comparison.ways(assumed=False):
                problem = Problem((*self.context.facts, *needs, fact.negated()), self.context.choices)
                self._is_refined_away(problem, testing=True)
        return False

    def _is_refined_away(
        self, problem: Problem, effort: int = 1, rounds: int = _REFINEMENTS, *, testing: bool = False
    ) -> bool:
        for point in self._models(problem, effort, rounds):
            if testing:
                self._test(point)
        return problem.was_impossible

    def _models(self, problem: Problem, effort: int = 1, rounds: int = _REFINEMENTS) -> Iterator[Point]:
        whole = any(symbol.is_integer for symbol in self.symbols) and effort > 1
        for attempt in range(rounds):
            if problem.is_impossible(effort=effort) or (model := problem.model()) is None:
                break
            yield refute.point_of(model, self.symbols)
            if problem.is_exact:
                whole = any(symbol.is_integer for symbol in self.symbols)
                break
            problem.pin(model) if attempt else problem.add_tangents()
        if whole and not problem.was_impossible:
            problem.is_impossible(effort=effort, whole=True)
            if (model := problem.model()) is not None:
                yield refute.point_of(model, self.symbols)

    def _look(self, clause: list[Comparison], *, thorough: bool) -> None:
        sides = [(c.larger, c.smaller) for c in clause] + [(c.smaller, c.larger) for c in clause if c.fact.sign == "="]
        ties = any(comparison.fact.sign in (">", "!=") for comparison in clause)
        for draws in refute.suspects(self.sampler, sides, ties=ties, thorough=thorough):
            for point in self._near(draws):
                self._test(point)
        for comparison in clause if ties and thorough else ():
            for values in refute.turning_points(self.sampler, Goal(self.context, comparison.fact.term)):
                self._test(refute.point_of(values, self.symbols))
        with ctx.workprec(refute.EXTREME_BITS):
            for draws in refute.extremes(self.sampler, sides) if thorough else ():
                for point in self._near(draws):
                    self._test(point)

    def _near(self, draws: Sequence[Draw]) -> Iterator[Point]:
        return (refute.point_of(values, self.symbols) for values in refute.exactly(self.sampler, draws))

    def _test(self, point: Point) -> None:
        if refute.truth(self.claim, point) is False and refute.satisfies(point, self.given):
            raise _Refuted(point)

    def _look_at_sums(self, clause: list[Comparison]) -> None:
        """A sum that is too long to add up is refuted by proving the opposite at a point."""
        if len(clause) != 1 or not (comparison := clause[0]).fact.term.of_kind("sum"):
            return
        for height in (0, -3, 3, 10, 20, 40):
            draws = [Draw(height if height < 5 or v.kind == "whole" else 0, None) for v, _ in self.sampler.slots]
            points = (x for x in self._near(draws) if refute.satisfies(x, self.given))
            with contextlib.suppress(ArithmeticError):
                if (point := next(points, None)) is not None and self._fails_at(comparison, point):
                    raise _Refuted(point)

    def _fails_at(self, comparison: Comparison, point: Point) -> bool:
        values = {variable(symbol): Reader().term(value) for symbol, value in point.items()}
        there = Context().given(*(Fact(atom.term - value, "=") for atom, value in values.items()))
        if not all(meets(there, need, Search(), 2) for need in comparison.needs):
            return False
        # A sum of terms of one sign has a value, though it may be infinite.
        if len(comparison.infinite) > 1 or not all(keeps_sign(there, atom, 1, 2) for _, atom in comparison.infinite):
            return False
        opposite = comparison.fact.negated()
        return derived(Context(), [Fact(rebuilt(opposite.term, values), opposite.sign)], Search(), 6) is not None

    def _advice(self) -> str:
        if self.obstacle:
            return self.obstacle
        if self.unused:
            return f"the hypothesis {self.unused[0]} was not used; add hypotheses under which its terms are defined"
        return (
            "no proof and no counterexample was found; split the step at an intermediate bound, "
            "or name a repeated part as a variable"
        )
