"""Searches for a proof: each method reduces a goal to others, until z3 can finish."""

import contextlib
from collections.abc import Iterator

from theory.decide.steps.facts import positive, simplified
from theory.decide.steps.goals import Goal, Plan
from theory.decide.steps.methods import METHODS, SIMPLIFICATIONS, Method
from theory.decide.steps.smt import SmtProblem
from theory.formulas.algebra.factoring import is_zero
from theory.formulas.algebra.reading import written

Derivation = list[Plan]  # each plan, before those for its goals
_MOST_GOALS = 700
_LONGEST_TERM = 6_000  # characters of its key
TANGENTS = Plan((), "bound log and exp by their tangents")


class ProofSearch:
    """Counts work and not time, so that a busy machine finds the same proofs."""

    def __init__(self) -> None:
        self._proved: dict[Goal, Derivation] = {}
        self._tried: dict[Goal, int] = {}
        self._plausible: dict[Goal, bool] = {}
        self._plans: dict[tuple[Goal, Method], tuple[list[Plan], Iterator[Plan]]] = {}

    @property
    def is_spent(self) -> bool:
        return len(self._plausible) >= _MOST_GOALS

    def prove(self, goal: Goal, allowance: int) -> Derivation | None:
        """The costs of the methods along any branch add up to at most the allowance."""
        if goal not in self._proved and self._tried.get(goal, -1) < allowance:
            is_new, self._tried[goal] = goal not in self._tried, allowance
            with contextlib.suppress(ArithmeticError, RecursionError):  # a term or a branch grew too long
                found = directly(goal) if is_new else None
                if found is None and allowance:
                    found = self._reduce(goal, allowance)
                if found is not None:
                    self._proved[goal] = found
        return self._proved.get(goal)

    def _reduce(self, goal: Goal, allowance: int) -> Derivation | None:
        for method in SIMPLIFICATIONS:  # these lose nothing, so the first that applies is the only one tried
            for plan in self._offered(goal, method):
                return self._follow(plan, allowance)
        for method, cost in METHODS:
            for plan in self._offered(goal, method) if cost <= allowance else ():
                if (found := self._follow(plan, allowance - cost - _growth(goal, plan))) is not None:
                    return found
        return None

    def _follow(self, plan: Plan, allowance: int) -> Derivation | None:
        if allowance < 0 or not all(map(self._is_worth_trying, plan.goals)):
            return None
        derivation = [plan]
        for goal in plan.goals:
            if (found := self.prove(goal, allowance)) is None:
                return None
            derivation += found
        return derivation

    def _is_worth_trying(self, goal: Goal) -> bool:
        if goal not in self._plausible:
            if self.is_spent or len(goal.term.key) > _LONGEST_TERM:
                return False
            self._plausible[goal] = goal.context.evident(goal.term, goal.strict) or goal.is_plausible()
        return self._plausible[goal]

    def _offered(self, goal: Goal, method: Method) -> Iterator[Plan]:
        """Each plan is made once, when it is first wanted."""
        made, more = self._plans.setdefault((goal, method), ([], method(goal)))
        yield from made[:]
        while not self.is_spent:
            plan = None
            with contextlib.suppress(ArithmeticError):
                plan = next(more, None)
            if plan is None:
                return
            made.append(plan)
            yield plan


def _growth(goal: Goal, plan: Plan) -> int:
    """What a plan costs for leaving a much longer term that z3 cannot finish."""
    open_ = (x.term for x in plan.goals if any(atom.variables for atom in x.term.of_kind("log", "exp", "gamma")))
    return max((len(term.key) // max(2 * len(goal.term.key), 300) for term in open_), default=0)


def directly(goal: Goal) -> Derivation | None:
    context = goal.context
    if context.evident(goal.term, goal.strict) or (not goal.strict and is_zero(goal.term)):
        return []
    denials = list(simplified(positive(goal.term, goal.strict).negated(), context.evident))
    if any(context.evident(-term, sign == ">=") for term, sign in denials):
        return []
    problem = SmtProblem((*context.facts, *denials), context.choices)
    if problem.is_impossible(brief=any(fact.sign == "=" and fact.term.of_kind("log", "exp") for fact in context.facts)):
        return []
    if problem.is_exact:
        return None
    problem.add_tangents()
    return [TANGENTS] if problem.is_impossible(brief=True) else None


def told(derivation: Derivation, most: int = 4) -> str:
    """The first few moves, in words."""
    spoken = list(dict.fromkeys((plan.says, plan.about) for plan in derivation if plan.says))
    moves = [says.format(*map(written, about)) for says, about in spoken[:most]]
    return "; ".join([*moves, "and so on"] if len(spoken) > most else moves)
