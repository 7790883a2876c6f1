"""From a step's comparisons to a context and to goals, with what it takes for every term to be defined."""

from collections.abc import Iterable, Iterator, Sequence

import sympy

from theory.decide.steps.comparisons import TermComparison, clauses
from theory.decide.steps.context import Context
from theory.decide.steps.facts import Choice, SignFact, denial
from theory.decide.steps.goals import Goal
from theory.decide.steps.methods.telescoping import estimates
from theory.decide.steps.search import Derivation, ProofSearch
from theory.decide.steps.smt import SmtProblem
from theory.formulas.algebra.functions import rebuilt
from theory.formulas.algebra.reading import Need
from theory.formulas.algebra.terms import ONE, Atom, fresh


def context_of(hypotheses: Iterable[sympy.Basic]) -> tuple[Context, list[sympy.Basic]]:
    """The context, and the hypotheses left out of it because the algebra may misread their terms."""
    facts: list[SignFact] = []
    choices: list[Choice] = []
    doubtful = []
    for hypothesis in hypotheses:
        for clause in clauses(hypothesis):
            if any(c.infinite or any(need.implied is None for need in c.needs) for c in clause):
                doubtful.append((hypothesis, clause))
            else:
                _assume(clause, facts, choices)
    context, unused = Context((), choices).given(*facts), []
    for hypothesis, clause in doubtful:
        needs = (need for c in clause for need in c.needs if need.implied is None)
        converge = all(converges(context, atom, 4) for c in clause for _, atom in c.infinite)
        if converge and all(meets(context, need, ProofSearch(), 4) for need in needs):
            _assume(clause, facts, choices)
            context = Context((), choices).given(*facts)
        else:
            unused.append(hypothesis)
    bare = Context(context.facts)
    open_ = [choice for choice in context.choices if not any(_is_evident(bare, way) for way in choice)]
    return Context(context.facts, open_), unused


def _is_evident(context: Context, facts: Iterable[SignFact]) -> bool:
    return all(sign in (">", ">=") and context.evident(term, sign == ">") for term, sign in facts)


def _assume(clause: list[TermComparison], facts: list[SignFact], choices: list[Choice]) -> None:
    ways = [way for comparison in clause for way in comparison.ways(assumed=True)]
    shared = [fact for fact in ways[0] if all(fact in way for way in ways)] if ways else []
    facts += shared
    if len(ways) != 1:
        choices.append(tuple(tuple(fact for fact in way if fact not in shared) for way in ways))


def meets(context: Context, need: Need, search: ProofSearch, allowance: int) -> bool:
    inside = context.given(*(SignFact(*sign) for sign in need.within))
    ways = [[SignFact(*sign) for sign in way] for way in need.ways]
    if len(ways) == 1:
        return all(inside.shows(x) or derived(inside, [x], search, allowance) is not None for x in ways[0])
    return SmtProblem(inside.facts, (*inside.choices, *map(denial, ways))).is_impossible()


def converges(context: Context, atom: Atom, allowance: int) -> bool:
    """The terms keep one sign, and the partial sums are bounded."""
    search = ProofSearch()
    return any(
        all(search.prove(goal, allowance) is not None for goal in premises)
        for side in (1, -1)
        if keeps_sign(context, atom, side, allowance)
        for apart in (0, 1, 2)
        for _, (premises, _) in estimates(context, atom, side, apart)
    )


def keeps_sign(context: Context, atom: Atom, side: int, allowance: int) -> bool:
    summand, index, first = atom.args
    i = fresh("i", context.variables | atom.variables, whole=True).term
    terms = Goal.of(
        context.given(SignFact(i - first, ">=")), rebuilt(summand, dict.fromkeys(index.variables, i)) * side
    )
    return terms.is_plausible() and ProofSearch().prove(terms, allowance) is not None


def derived(context: Context, facts: Sequence[SignFact], search: ProofSearch, allowance: int) -> Derivation | None:
    """That at least one of the facts holds at each point. Their terms are defined throughout the context."""
    for goals in _readings(context, facts):
        if allowance and not all(goal.is_plausible() for goal in goals):
            continue
        derivation: Derivation = []
        for goal in goals:
            if (found := search.prove(goal, allowance)) is None:
                break
            derivation += found
        else:
            return derivation
    return None


def _readings(context: Context, facts: Sequence[SignFact]) -> Iterator[list[Goal]]:
    """Sets of goals, any of which is enough."""
    for fact in facts:
        inside = context.given(*(other.negated() for other in facts if other != fact))
        if fact.sign == "=":
            yield [Goal.of(inside, fact.term), Goal.of(inside, -fact.term)]
        elif fact.sign == "!=":
            yield from ([Goal.of(inside, fact.term * side, True)] for side in (1, -1))
            yield [Goal(inside.given(fact.negated()), -ONE)]
        else:
            yield [Goal.of(inside, fact.term, fact.sign == ">")]
