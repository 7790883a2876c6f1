"""A proof in words. Every line is read off the prover, or proved by it afresh."""

import sympy
from sympy import Expr

from theory.asymptotics.paths import families
from theory.asymptotics.prover import Prover
from theory.asymptotics.refuter import suggestions
from theory.asymptotics.rewriting import summands
from theory.asymptotics.terms import Fact
from theory.parsing.conditions import Relation
from theory.parsing.formulas import render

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


def _sentence(prover: Prover, fact: Fact) -> str:
    if isinstance(fact.says, str):
        return fact.says
    left, right = fact.says.left, fact.says.right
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
    """Which term of g absorbs each term of f, where one does so alone."""
    above, below = summands(f), summands(g)
    if not 2 < len(above) + len(below) <= 8:
        return []
    if not all(prover.shows(Relation(sympy.S.Zero, "<", part), rounds=4) for part in (*above, *below)):
        return []
    paths, lines = [next(families(prover.region))], []
    for part in above:
        likely = (rival for rival in below if not any(suggestions(part, rival, prover.region, paths)))
        rival = next((rival for rival in likely if prover.bounds(part, rival, rounds=4)), None)
        if rival is None:
            lines.append(f"{render(part)} is absorbed by the second bound as a whole")
        else:
            lines.append(f"{render(part)} = O({render(rival)})")
    return lines
