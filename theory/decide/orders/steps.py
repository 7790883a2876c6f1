"""What is left to the step prover, which can follow cancellation and derivatives where linear facts cannot."""

import sympy
from sympy import Expr

from theory.answers import Answer
from theory.decide.orders.region import Region
from theory.decide.steps.decide import decide
from theory.decide.steps.question import in_sympy
from theory.formulas.conditions import Relation

_FACTORS = (1, 16, 2**20)
_DEEPEST = 4


def exactly(claim: Relation, region: Region) -> Answer:
    goal, *given = in_sympy((claim, *region.conditions()), region.whole)
    return decide(goal, given, _DEEPEST)


def as_a_step(f: Expr, g: Expr, region: Region) -> tuple[str, ...]:
    """An argument that 0 <= f <= c g and g > 0 on the region; empty if none was found."""
    signs = Relation(sympy.S.Zero, "<=", f), Relation(sympy.S.Zero, "<", g)
    for factor in _FACTORS:
        if (proof := exactly(Relation(f, "<=", factor * g), region)).status == "fails":
            continue
        if proof.status == "holds" and all(exactly(sign, region).status == "holds" for sign in signs):
            return *proof.argument, f"so on the ranges, the ratio is at most {factor}"
        break
    return ()


def may_cancel(formula: Expr) -> bool:
    """Is it a short sum that subtracts and takes logarithms or exponentials? Then the step prover should go first."""
    subtracts = any(part.could_extract_minus_sign() for total in formula.atoms(sympy.Add) for part in total.args)
    is_short = formula.is_Add and len(formula.free_symbols) <= 3
    return bool(is_short and subtracts and formula.has(sympy.log, sympy.exp))
