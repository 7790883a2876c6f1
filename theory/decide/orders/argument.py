"""A proof in words. Every line is read off the prover, or proved by it afresh."""

import functools
from collections.abc import Callable, Iterator

import sympy
from sympy import Expr

from theory.decide.orders.facts import LinearFact
from theory.decide.orders.paths import families
from theory.decide.orders.prover import Prover
from theory.decide.orders.refuter import suggestions
from theory.formulas.conditions import Relation
from theory.formulas.printing import render
from theory.formulas.rewriting import summands

_MAX_FACTS = 6
_LONG_PROOF = 250  # facts, beyond which the extra proofs for the wording would cost more than the answer
_FACTORS = (1, 2, 4, 16, 128, 2**12, 2**20)


def explain(prover: Prover, f: Expr, g: Expr) -> tuple[str, ...]:
    """Call once `prover.bounds(f, g)` has succeeded."""
    prover.economise()
    brief = len(prover.facts.facts) > _LONG_PROOF
    factor = None if brief else _factor(prover, f, g)
    needed = prover.facts_needed(prover.exceeding(f, g, {}, prover.facts.log_of(factor) if factor else None))
    reasons = list(dict.fromkeys(_sentence(prover, fact) for fact in needed))
    if len(reasons) > _MAX_FACTS:
        reasons[_MAX_FACTS - 1 :] = [f"{len(reasons) - _MAX_FACTS + 1} more facts of these kinds"]
    if f.has(sympy.Add) or g.has(sympy.Add):
        reasons.append("a sum of positive terms is within a constant of its largest term")
    ratio = f"the ratio {render(f / g)}" if len(render(f / g)) <= 60 else "the ratio"
    if factor:
        conclusion = f"so on the ranges, {ratio} is at most {factor}"
    else:
        conclusion = f"so on the ranges, {ratio} is bounded"
        if constants := sorted(map(str, prover.region.constants)):
            conclusion += f", by a function of {', '.join(constants)}"
    return (*reasons, *([] if brief else _term_by_term(prover, f, g)), conclusion)


def _sentence(prover: Prover, fact: LinearFact) -> str:
    if isinstance(fact.says, str):
        return fact.says
    left, right = fact.says().formulas
    for small, large in ((left, right), (right, left)):
        if prover.shows(Relation(small, "<=", large), rounds=1):
            return f"{render(small)} <= {render(large)}"
    return f"take the cases {render(left)} <= {render(right)} and the reverse"


def _factor(prover: Prover, f: Expr, g: Expr) -> int | None:
    """A constant that the facts at hand give; not the least one."""
    if prover.region.constants:
        return None
    for factor in _FACTORS:
        if prover.excludes(prover.exceeding(f, g, {}, prover.facts.log_of(factor)), rounds=2):
            return factor
    return None


def _term_by_term(prover: Prover, f: Expr, g: Expr) -> list[str]:
    if not 2 < len(summands(f)) + len(summands(g)) <= 8:
        return []
    return [
        f"{render(part)} is absorbed by the second bound as a whole" if rival is None else _absorbed(part, rival)
        for part, rival in _absorbers(prover, f, g, functools.partial(prover.bounds, rounds=4))
    ]


def by_single_terms(prover: Prover, f: Expr, g: Expr) -> tuple[str, ...]:
    """A proof that each term of f is O of one term of g, or nothing. Each pair is a small problem of its own."""

    def bounds(part: Expr, rival: Expr) -> bool:
        alone = Prover(prover.region)
        return not (alone.gap_in(part) or alone.gap_in(rival)) and alone.bounds(part, rival, rounds=12)

    lines = []
    for part, rival in _absorbers(prover, f, g, bounds):
        if rival is None:
            return ()
        lines.append(_absorbed(part, rival))
    return (*lines, "so on the ranges, the ratio is bounded") if lines else ()


def _absorbers(
    prover: Prover, f: Expr, g: Expr, bounds: Callable[[Expr, Expr], bool]
) -> Iterator[tuple[Expr, Expr | None]]:
    """Each term of f, with a term of g that absorbs it alone. Nothing, unless all terms are positive."""
    above, below = summands(f), summands(g)
    if all(prover.shows(Relation(sympy.S.Zero, "<", part), rounds=4) for part in (*above, *below)):
        paths = [next(families(prover.region))]
        for part in above:
            likely = (rival for rival in below if not any(suggestions(part, rival, prover.region, paths)))
            yield part, next((rival for rival in likely if bounds(part, rival)), None)


def _absorbed(part: Expr, rival: Expr) -> str:
    return f"{render(part)} = O({render(rival)})"
