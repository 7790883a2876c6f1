"""Refuses theorems that are true but say nothing. No proof rests on these checks."""

from typing import Any

import sympy

from theory.formulas.inert import substitute
from theory.kernel.context import Fact, ProofContext
from theory.kernel.printing import shown
from theory.kernel.solver import Premise
from theory.kernel.terms import Apply, Every, Mean, Member, Name, Point, Refused, at_most, is_whole, point_named, put


def require_consistent(context: ProofContext) -> None:
    """Contradictory hypotheses make a theorem true and worthless.

    Trying a few values finds the plain cases. One that the proof uses, even half at a time, shows among its facts.
    """
    values = [{v: sympy.Integer(x + 2 if is_whole(v) else x) for v in context.variables} for x in (-2, 2)]
    established = _premises(context, context.facts)
    established += [(substitute(fact.claim, value), ()) for fact in context.given for value in values]
    established += [(case, ()) for fact in context.given for case in _outcomes(context, fact.claim)]
    if context.z3_proves(sympy.false, established, context.standing, linear=True):
        raise Refused("the hypotheses contradict each other")
    stated = [fact.claim for fact in context.given]
    plain = [claim for claim in stated if not (claim.has(Name) and claim.has(sympy.log, sympy.exp))]
    if (possible := context.can_hold([*stated, *context.standing])) is None and plain != stated:
        possible = context.can_hold([*plain, *context.standing])  # the prover seldom solves equations with exp
    if possible is None:
        raise Refused("the prover could not decide whether the hypotheses can all hold", undecided=True)
    if not possible:
        raise Refused("the hypotheses contradict each other")


def _outcomes(context: ProofContext, part: Any) -> list[Any]:
    """Where a relation holds between means, some one outcome reaches their difference, and some one stays within it."""
    if not part.is_Relational:
        return [] if isinstance(part, Every) else [case for inner in part.args for case in _outcomes(context, inner)]
    gap = part.lhs - part.rhs
    cases: list[Any] = []
    for law in sympy.ordered({mean.args[0] for mean in gap.atoms(Mean)}):
        terms = [(t / m, m) for t in sympy.Add.make_args(gap) for m in sympy.Mul.make_args(t) if isinstance(m, Mean)]
        terms = [(weight, m) for weight, m in terms if m.args[0] == law and not weight.has(Mean)]
        for sign in (1, -1) if terms else ():
            outcome = point_named(f"outcome {len(cases)} of {shown(part)}", whole=is_whole(context.points[law]))
            cases.append(at_most(sign * sum(w * (m - put(m.args[2], m.args[1], outcome)) for w, m in terms), 0))
    return cases


def _premises(context: ProofContext, facts: list[Fact]) -> list[Premise]:
    """The hypotheses for all values of their variables, and the steps as they stand, which is far cheaper."""
    return [fact.premise if fact in context.given else (fact.claim, ()) for fact in facts]


def require_an_algorithm(context: ProofContext) -> None:
    """An algorithm cannot see a distribution, nor a name that a hypothesis makes a stand-in for its means."""
    hidden = {name for name in context.points if not context.names[name]}
    stated = [part for fact in context.given if not fact.events for part in sympy.And.make_args(fact.claim)]
    while more := {name for part in stated if part.has(*hidden) for name in _tables(context, part)} - hidden:
        hidden |= more
    for made, formula in context.algorithm:
        if seen := hidden & formula.atoms(Name):
            name = min(seen, key=str)
            what = "a distribution" if name in context.points else "tied to a distribution by a hypothesis"
            raise Refused(f"{made} is chosen by looking at {name}, which is {what}; an algorithm sees only samples")


def _tables(context: ProofContext, part: Any) -> set[Name]:
    """Outside its means, a formula's fixed constants, and the functions and sets of which it speaks at a variable."""
    if isinstance(part, Mean):
        return set()
    found = set().union(*(_tables(context, inner) for inner in part.args))
    if part.is_Relational:  # its constants
        terms = (factor for side in part.args for t in sympy.Add.make_args(side) for factor in sympy.Mul.make_args(t))
        found |= {t for t in terms if isinstance(t, Name) and t not in context.variables and not context.names[t]}
    if isinstance(part, Apply | Member) and (context.variables_in(part) or part.has(Point)):
        found |= {name for name in part.atoms(Name) if name not in context.variables and not context.names[name]}
    return found


def require_content(context: ProofContext, fact: Fact, claim: Any, chance: sympy.Expr) -> None:
    """A goal must need an axiom and, if it may fail, a bound on a chance. To cite one idly is not enough."""
    cited = {event for other in context.given for event in other.events}
    free = [other for other in context.facts if not (other.axioms if chance == 0 else other.events - cited)]
    if chance != 0 and fact.events and fact.events <= cited:
        free = [other for other in free if not other.axioms]
    if fact in free or context.z3_proves(claim, _premises(context, free), context.standing, linear=True):
        raise Refused(f"{shown(claim)} comes from the hypotheses alone, so it is trivial or they restate the theorem")
    if cited and context.z3_proves(claim, _premises(context, context.given), context.standing, at_length=True):
        raise Refused(f"{shown(claim)} comes from the citations alone, so they restate the theorem")
    sure = [(other.claim, ()) for other in context.facts if not other.events]
    if isinstance(claim, sympy.Implies) and context.z3_proves(~claim.args[0], sure, context.standing, linear=True):
        raise Refused(f"it never holds that {shown(claim.args[0])}, so the claim says nothing")
    if chance != 0 and context.follows(at_most(1, chance), [], context.standing).status == "proved":
        raise Refused(f"the chance of failure {shown(chance)} is at least 1, so the claim says nothing")
