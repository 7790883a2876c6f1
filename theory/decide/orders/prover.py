"""Proves inequalities on a region by showing that no numbers satisfy the linear facts and their negation."""

from collections.abc import Mapping
from fractions import Fraction

import sympy
import z3
from flint import fmpq
from sympy import Expr

from theory.decide.orders.facts import Facts, LinearFact
from theory.decide.orders.lemmas import LogLemmas
from theory.decide.region import Region
from theory.decide.smt import Text, all_of, compared, implies, script, sum_of
from theory.formulas.conditions import Relation, own_requirements, relations_of, requirements
from theory.formulas.rewriting import of_ordering, summands

_ROUNDS = 60
_SIGN_ROUNDS = 3
_MANY_TERMS = 75
_EFFORT = 3_000_000  # z3's own count of steps for one check, which does not depend on the machine's load
# The problems are small and purely linear, so z3's machinery for mixed theories only costs time.
_PLAIN_SIMPLEX = {"arith.solver": 2, "relevancy": 0}


class Prover:
    """Facts about a formula are true only where it is defined, so ask `gap_in` before using one."""

    def __init__(self, region: Region, *, thorough: bool = False, far: bool = False) -> None:
        """If `far` or `thorough`, it works with numbers large enough for log log log t to grow. Those slow z3 down."""
        self.region, self.facts = region, Facts(thorough=thorough, on_a_path=far)
        self._lemmas = LogLemmas(self.facts, far=far or thorough)
        self._context = z3.Context()
        self._solver, self._may_retry = self._new_solver(_PLAIN_SIMPLEX), True
        self._unknowns: dict[Text, z3.FuncDeclRef] = {}
        self._stated = self._asked = 0  # how many facts and questions the solver has been given
        self._established: set[Relation] = set()
        self._defined: set[Expr] = set()
        for end in relations_of(region.ranges.values()):
            self.facts.assume(end)
        for relation in region.relations:
            for needed in requirements(relation.formulas):  # a condition holds only where it is defined
                self.facts.assume(needed)
            self.facts.assume(relation, f"it is given that {relation}")
        orderings = [(r.left, r.right) for r in region.relations if r.left.is_Symbol and r.right.is_Symbol]
        for product in of_ordering(orderings[:3]) if thorough and len(orderings) > 1 else ():
            self.facts.exponent(product)

    @property
    def is_crowded(self) -> bool:
        """Together, the terms of long sums multiply each other's case splits."""
        return len(self.facts.terms) > _MANY_TERMS and not self.facts.thorough

    def gap_in(self, formula: Expr) -> Relation | None:
        """The first requirement of the formula that could not be proved."""
        for part in sympy.postorder_traversal(formula):
            if part in self._defined:
                continue
            if gap := next((needed for needed in own_requirements(part) if not self.shows(needed)), None):
                return gap
            self._defined.add(part)
            # A sign that is known once saves a case split in every fact that follows.
            unsigned = isinstance(part, sympy.log | sympy.Add) and not self.facts.term(part).sign
            if unsigned and self.excludes(self.facts.term(part).value <= 0, _SIGN_ROUNDS):
                self.facts.note_positive(part)
        return None

    def shows(self, relation: Relation, *, rounds: int = _ROUNDS) -> bool:
        if relation in self._established:
            return True
        if relation.left == 0 and relation.sign != "=":
            inner = relation.right.args[0] if isinstance(relation.right, sympy.Abs) else relation.right
            term = self.facts.term(inner)
            if term.sign == 1:
                return True
            if inner != relation.right:
                return relation.sign == "<=" or self.excludes(term.value.equals(0), rounds)
            left, right = self.facts.term(relation.left), term
        else:
            left, right = self.facts.link(relation.left), self.facts.link(relation.right)
        if proved := self.excludes(~compared(left.value, relation.sign, right.value), rounds):
            self._established.add(relation)
        return proved

    def bounds(self, f: Expr, g: Expr, *, hidden: Mapping[Expr, Fraction] | None = None, rounds: int = _ROUNDS) -> bool:
        """Is f at most a constant times g times the hidden powers? Needs g and those to be positive."""
        if self.facts.thorough:  # x^a/x^b as x^(a - b), where the exponents can be compared exactly
            merged = self.facts.term(sympy.powsimp(f / g, combine="exp"))
            self.facts.rewrite(f / g, [merged.formula])
            for power in sympy.ordered(sympy.Tuple(f, g).atoms(sympy.Pow)):
                if power.base.is_Symbol and power.exp.is_Symbol:  # k log(d/k) <= d - k, for d^k against k!
                    self.facts.exponent(power.exp * sympy.log(power.base / power.exp))
        parts = summands(f) if self.is_crowded else [f]
        return all(self.excludes(self.exceeding(part, g, hidden or {}), rounds) for part in parts)

    def exceeding(self, f: Expr, g: Expr, hidden: Mapping[Expr, Fraction], limit: Text | None = None) -> Text:
        """That log(f/g) is beyond the limit, and beyond every function of the constants that is at hand."""
        above, below = self.facts.term(f), self.facts.term(g)
        excess = above.size - below.size - (limit or self._lemmas.beyond)
        excess -= sum_of(self.facts.term(factor).size * power for factor, power in hidden.items())
        claims = [above.value > 0, excess > 0]
        for constant in self.region.constants & self.region.ranges.keys():
            self.facts.link(constant**4 + constant**-4)
        for formula, term in self.facts.terms.items():
            if formula.free_symbols and formula.free_symbols <= self.region.constants:
                claims += [excess > form * k for form in (term.value, term.size) for k in (2**30, -(2**30))]
        return all_of(claims)

    def excludes(self, claim: Text, rounds: int = _ROUNDS) -> bool:
        """Is there no point of the region at which it holds?"""
        self._asked += 1
        goal = z3.Bool(str(name := Text(f"q{self._asked}")), self._context)
        self._tell(script([name], [implies([name], claim)], "Bool"))
        while (answer := self._solver.check(goal)) == z3.sat and rounds:
            if not (broken := self._lemmas.broken_by(self.facts.at(self._model()))):
                break
            self.facts.facts += broken
            self._tell()
            rounds -= 1
        if answer == z3.unknown and self._may_retry:  # z3's defaults are slower, but seldom stuck on the same problem
            self._solver, self._may_retry, self._unknowns, self._stated = self._new_solver({}), False, {}, 0
            return self.excludes(claim, rounds)
        self._solver.from_string(script([], [~name]))
        return bool(answer == z3.unsat)

    def economise(self) -> None:
        """For proofs that only improve the wording, and must not cost the answer."""
        self._solver.set("rlimit", _EFFORT // 60)
        self._may_retry = False

    def facts_needed(self, claim: Text) -> list[LinearFact]:
        """A small set of the facts worth a sentence that, with the bookkeeping, excludes the claim."""
        solver, facts = self._new_solver(_PLAIN_SIMPLEX), self.facts.facts[: self._stated]
        spoken = {Text(f"f{index}"): fact for index, fact in enumerate(facts) if fact.says}
        solver.from_string(script(self.facts.unknowns, [claim, *(fact.claim for fact in facts if not fact.says)]))
        solver.from_string(script(spoken, (implies([label], fact.claim) for label, fact in spoken.items()), "Bool"))
        tracked = {z3.Bool(str(label), self._context): fact for label, fact in spoken.items()}
        solver.set("rlimit", _EFFORT // 6)
        core = list(solver.unsat_core()) if solver.check(*tracked) == z3.unsat else list(tracked)
        solver.set("rlimit", _EFFORT // 60)
        for label in core[:12]:
            rest = [other for other in core if not other.eq(label)]
            if len(rest) < len(core) and solver.check(*rest) == z3.unsat:
                core = list(solver.unsat_core())
        kept = {label.get_id() for label in core}
        return [fact for label, fact in tracked.items() if label.get_id() in kept]

    def _new_solver(self, options: Mapping[str, int]) -> z3.Solver:
        solver = z3.SimpleSolver(ctx=self._context)
        solver.set(rlimit=_EFFORT, **options)
        return solver

    def _tell(self, question: str = "") -> None:
        new, facts = list(self.facts.unknowns)[len(self._unknowns) :], self.facts.facts[self._stated :]
        self._solver.from_string(script(new, []) + question + script([], (fact.claim for fact in facts)))
        self._unknowns |= {unknown: z3.Real(str(unknown), self._context).decl() for unknown in new}
        self._stated = len(self.facts.facts)

    def _model(self) -> dict[Text, fmpq]:
        """Through z3's C functions, since its Python objects would cost more than the check did."""
        context, model = self._context.ref(), self._solver.model()
        values = {x: z3.Z3_model_get_const_interp(context, model.model, y.ast) for x, y in self._unknowns.items()}
        return {x: fmpq(z3.Z3_get_numeral_string(context, value) if value else 0) for x, value in values.items()}
