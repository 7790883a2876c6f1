"""Runs a derivation, and checks that what it returns is the theorem that it states."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import sympy

from theory.kernel.context import Fact, ProofContext
from theory.kernel.hollow import require_an_algorithm, require_consistent, require_content
from theory.kernel.lemmas import Lemmas
from theory.kernel.printing import Derivation, how_surely, listed, shown
from theory.kernel.setting import Setting
from theory.kernel.terms import Refused, at_most, is_whole
from theory.ranges import range_of

_MOST_LISTED = 6


Theorem = Callable[[Setting, Lemmas], Fact | Sequence[Fact]]


def derive(theorem: Theorem | tuple[Theorem, ...], *, seconds: float = 60.0) -> Derivation:
    """Run `theorem(let, by)`, which states its claims and returns a fact for each, or raise `Refused`.

    A tuple holds the parts of one result, each with its own setting. `seconds` is the limit for one side condition.
    """
    if not isinstance(theorem, tuple):
        return _derive(theorem, seconds)
    if not (parts := [_derive(part, seconds) for part in theorem]):
        raise Refused("a derivation needs at least one part")

    def joined(sections: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
        numbered = enumerate(sections, 1)
        return tuple(line for number, (first, *rest) in numbered for line in (f"Part {number}. {first}", *rest))

    setting, goals, steps = map(joined, zip(*((p.setting, p.goals, p.steps) for p in parts), strict=True))
    return Derivation(setting, goals, steps, tuple(sorted({axiom for part in parts for axiom in part.axioms})))


def _derive(theorem: Theorem, seconds: float) -> Derivation:
    context = ProofContext(seconds)
    returned = theorem(Setting(context), Lemmas(context))
    facts: list[Any] = list(returned) if isinstance(returned, list | tuple) else [] if returned is None else [returned]
    if not context.goals or len(facts) != len(context.goals):
        raise Refused(
            f"a derivation returns one fact for each claim: {len(context.goals)} claimed, {len(facts)} returned"
        )
    goals = [
        _conclude(context, context.own(fact, Fact), *goal) for fact, goal in zip(facts, context.goals, strict=True)
    ]
    require_an_algorithm(context)
    require_consistent(context)
    for fact, goal in zip(facts, context.goals, strict=True):
        require_content(context, fact, *goal)
    axioms = sorted({axiom for fact in facts for axiom in fact.axioms})
    setting = (*_parameters(context), *context.setting, *_existence(context))
    return Derivation(setting, tuple(goals), tuple(context.steps), tuple(axioms))


def _conclude(context: ProofContext, fact: Fact, claim: Any, chance: sympy.Expr) -> str:
    if each := fact.separately:
        raise Refused(f"a union bound is missing: {fact.label} holds for each {each[0]}, not for all at once")
    if claim != fact.claim:
        context.require(claim, f"{fact.label} does not give the claim that {shown(claim)}", [fact])
    context.require(
        at_most(fact.chance, chance), f"the chances of failure add up to {shown(fact.chance)}, not {shown(chance)}"
    )
    return f"{how_surely(chance, context.variables_in(claim))}: {shown(claim)}."


def _parameters(context: ProofContext) -> list[str]:
    """The ranges that the symbols brought with them are hypotheses too."""
    numbers, functions = [], []
    for name, parameter in sorted(context.parameters.items()):
        if isinstance(parameter, sympy.Symbol):
            ends = range_of(parameter, context.conventions[parameter])
            ranges = " and ".join(map(shown, ends)).replace(f"> 0 and {name} < 1", "in (0, 1)")
            numbers.append(f"{'whole ' if parameter.is_integer else ''}{ranges or f'number {name}'}")
        else:
            functions.append(f"{'positive ' if parameter(0).is_positive else ''}function {name}")
    lines = [f"Fix any {', any '.join(numbers + functions)}."] if context.parameters else []
    if whole := [variable for variable in context.variables if is_whole(variable)]:
        lines.append(f"These variables take the values 0, 1, 2 and so on: {listed(whole)}.")
    return lines


def _existence(context: ProofContext) -> list[str]:
    """The kernel treats an expectation as a real number, which under a heavy tail it is not."""
    means = list(dict.fromkeys(map(shown, context.unbounded)))
    if len(means) > _MOST_LISTED:
        return ["Assume that the expectations here and in the steps converge absolutely, nested ones jointly."]
    start = "Assume that these expectations exist and are finite, absolutely and nested ones jointly, for all values"
    return [f"{start}: {', '.join(means)}."] if means else []
