"""Decides one step. Runs in the child process of `theory.decide.deadline`."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import sympy
from flint import ctx

from theory.answers import BY_ARITHMETIC, Answer, EmptyRegion
from theory.decide.steps import refute
from theory.decide.steps.comparisons import TermComparison, clauses
from theory.decide.steps.context import Context
from theory.decide.steps.facts import SignFact, denial
from theory.decide.steps.goals import Goal
from theory.decide.steps.obligations import context_of, converges, derived, keeps_sign, meets
from theory.decide.steps.refute import Point
from theory.decide.steps.samples import BITS, Draw, Sampler
from theory.decide.steps.search import TANGENTS, Derivation, ProofSearch, told
from theory.decide.steps.smt import SmtProblem
from theory.formulas import exact
from theory.formulas.algebra.functions import rebuilt
from theory.formulas.algebra.reading import Reader, variable
from theory.formulas.algebra.terms import ONE
from theory.ranges import signs

UNDEFINED = "is defined; add a hypothesis under which it is"
DEEPEST = 18
_ALLOWANCES = (2, 4, 6, 8, 11, 14, DEEPEST)
_FOLDED = "sympy evaluated {} to {} before the prover saw it; write it as Le(a, b, evaluate=False)"


class _Refuted(Exception):
    def __init__(self, point: Point) -> None:
        self.point = point


def decide(claim: sympy.Basic, given: Sequence[sympy.Basic], deepest: int = DEEPEST) -> Answer:
    """Raises `EmptyRegion` if nothing satisfies the hypotheses."""
    symbols = sorted(sympy.Tuple(claim, *given).free_symbols, key=str)
    try:
        with ctx.workprec(BITS):
            return _Decision(symbols, [*(end for x in symbols for end in signs(x)), *given], claim).answer(deepest)
    except ArithmeticError as error:
        return Answer("unknown", reason=f"{error}; write the step without it")


class _Decision:
    def __init__(self, symbols: list[sympy.Symbol], given: list[sympy.Basic], claim: sympy.Basic) -> None:
        self.symbols, self.given, self.claim = symbols, given, claim
        self.clauses = clauses(claim)
        self.context, self.unused = context_of(given)
        self.search = ProofSearch()
        self.obstacle = ""

    def answer(self, deepest: int) -> Answer:
        if any(hypothesis is sympy.false for hypothesis in self.given):
            raise EmptyRegion(_FOLDED.format("a hypothesis", False))
        if self.claim is sympy.true or self.claim is sympy.false:
            return Answer("unknown", reason=_FOLDED.format("the claim", self.claim))
        try:
            if (example := self._example()) is None:
                if self._is_empty():
                    raise EmptyRegion
                return Answer(
                    "unknown", reason="no point that satisfies the hypotheses was found; check that there is one"
                )
            self._test(example)
            derivations = [self._derivation(clause, deepest) for clause in self.clauses]
        except _Refuted as refuted:
            return Answer("fails", witness={s.name: value for s, value in refuted.point.items()})
        if any(derivation is None for derivation in derivations):
            return Answer("unknown", reason=self._advice())
        how = told([plan for derivation in derivations for plan in derivation or ()])
        return Answer(
            "holds", argument=(how or BY_ARITHMETIC,), witness={s.name: value for s, value in example.items()}
        )

    @cached_property
    def sampler(self) -> Sampler:
        return Sampler(self.context, map(variable, self.symbols))

    def _example(self) -> Point | None:
        problem = SmtProblem(self.context.facts, self.context.choices)
        return next((point for point in self._examples(problem) if refute.satisfies(point, self.given)), None)

    def _examples(self, problem: SmtProblem) -> Iterator[Point]:
        for draws, _ in self.sampler.points(1) if not problem.is_exact else ():
            yield from self._near(draws)
        if problem.is_impossible():
            return
        yield from self._solution(problem)
        for draws, _ in self.sampler.points(40, enough=12):
            yield from self._near(draws)
        solutions: list[Point] = []
        self._is_impossible(problem, 1, solutions.append)
        yield from solutions

    def _is_empty(self) -> bool:
        if self._is_impossible(SmtProblem(self.context.facts, self.context.choices), 10, self._test):
            return True
        return ProofSearch().prove(Goal(self.context, -ONE), _ALLOWANCES[3]) is not None

    def _derivation(self, clause: list[TermComparison], deepest: int) -> Derivation | None:
        """Cheap attempts at a proof and at a counterexample come first."""
        if (found := self._attempt(clause, 0)) is not None:
            return found
        is_polynomial = not any(
            term.of_kind("log", "exp", "power", "gamma", "sum")
            for term in (*self.context.terms, *(comparison.fact.term for comparison in clause))
        )
        by_z3 = [] if is_polynomial else [TANGENTS]
        if self._by_z3(clause, effort=1):
            return by_z3
        self._look(clause, thorough=False)
        for allowance in (x for x in _ALLOWANCES if x <= deepest):
            if (found := self._attempt(clause, allowance)) is not None:
                return found
            if allowance == _ALLOWANCES[1]:
                if is_polynomial and self._by_z3(clause, effort=10):
                    return by_z3
                self._look(clause, thorough=True)
                self._look_at_sums(clause)
        return by_z3 if deepest == DEEPEST and self._by_z3(clause, effort=40 if is_polynomial else 2) else None

    def _attempt(self, clause: list[TermComparison], allowance: int) -> Derivation | None:
        with contextlib.suppress(ArithmeticError):
            defined = [comparison.fact for comparison in clause if self._is_defined(comparison, allowance)]
            return derived(self.context, defined, self.search, allowance)
        return None

    def _is_defined(self, comparison: TermComparison, allowance: int) -> bool:
        self.obstacle = ""
        for need in comparison.needs:
            if not meets(self.context, need, self.search, allowance):
                self.obstacle = f"could not show that {need.of} {UNDEFINED}"
                return False
        for node, atom in comparison.infinite:
            if not (allowance and converges(self.context, atom, min(allowance, 6))):
                self.obstacle = f"could not show that {node} converges; bound its terms by those of a simpler sum"
                return False
        return True

    def _by_z3(self, clause: list[TermComparison], effort: int) -> bool:
        """The whole clause at once. Each solution of its denial is tried as a counterexample."""
        if any(c.infinite or any(need.within for need in c.needs) for c in clause):
            return False
        denials = [denial(way) for comparison in clause for way in comparison.ways(assumed=False)]
        problem = SmtProblem(self.context.facts, (*self.context.choices, *denials))
        if self._is_impossible(problem, effort, self._test):
            return True
        # That may have found only points at which the claim is undefined.
        for comparison in clause if len(clause) == 1 and self.obstacle else ():
            for *needs, fact in comparison.ways(assumed=False):
                problem = SmtProblem((*self.context.facts, *needs, fact.negated()), self.context.choices)
                self._is_impossible(problem, 1, self._test)
        return False

    def _is_impossible(self, problem: SmtProblem, effort: int, heed: Callable[[Point], None]) -> bool:
        """z3 is told more for as long as it finds a solution: first the tangents, and then what is whole."""

        def check(*, whole: bool = False) -> bool:
            is_impossible = problem.is_impossible(effort=effort, whole=whole)
            for point in self._solution(problem):
                heed(point)
            return is_impossible

        if check():
            return True
        if not problem.is_exact and problem.model() is not None:
            problem.add_tangents()
            if check():
                return True
        is_worth_it = problem.is_exact or effort > 1
        return is_worth_it and any(symbol.is_integer for symbol in self.symbols) and check(whole=True)

    def _solution(self, problem: SmtProblem) -> list[Point]:
        return [] if (model := problem.model()) is None else [refute.point_of(model, self.symbols)]

    def _look(self, clause: list[TermComparison], *, thorough: bool) -> None:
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
        if exact.is_met(sympy.Not(self.claim, evaluate=False), point) and refute.satisfies(point, self.given):
            raise _Refuted(point)

    def _look_at_sums(self, clause: list[TermComparison]) -> None:
        """A sum that is too long to add up is refuted by proving the opposite at a point."""
        if len(clause) != 1 or not (comparison := clause[0]).fact.term.of_kind("sum"):
            return
        for height in (0, -3, 3, 10, 20, 40):
            draws = [Draw(height if height < 5 or v.kind == "whole" else 0, None) for v, _ in self.sampler.slots]
            points = (x for x in self._near(draws) if refute.satisfies(x, self.given))
            with contextlib.suppress(ArithmeticError):
                if (point := next(points, None)) is not None and self._fails_at(comparison, point):
                    raise _Refuted(point)

    def _fails_at(self, comparison: TermComparison, point: Point) -> bool:
        values = {variable(symbol): Reader().term(value) for symbol, value in point.items()}
        there = Context().given(*(SignFact(atom.term - value, "=") for atom, value in values.items()))
        if not all(meets(there, need, ProofSearch(), 2) for need in comparison.needs):
            return False
        # A sum of terms of one sign has a value, though it may be infinite.
        if len(comparison.infinite) > 1 or not all(keeps_sign(there, atom, 1, 2) for _, atom in comparison.infinite):
            return False
        opposite = comparison.fact.negated()
        return (
            derived(Context(), [SignFact(rebuilt(opposite.term, values), opposite.sign)], ProofSearch(), 6) is not None
        )

    def _advice(self) -> str:
        if self.obstacle:
            return self.obstacle
        if self.unused:
            return f"the hypothesis {self.unused[0]} was not used; add hypotheses under which its terms are defined"
        return (
            "no proof and no counterexample was found; split the step at an intermediate bound, "
            "or name a repeated part as a variable"
        )
