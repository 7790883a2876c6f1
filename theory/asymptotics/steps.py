"""f = O(g) as an exact inequality, for the step prover: it can follow cancellation that linear facts cannot."""

import sympy
from sympy import Expr

from theory.asymptotics.region import Region, inequality
from theory.parsing.conditions import Relation
from theory.results import Step
from theory.solver.decide import decide
from theory.solver.proof import Proof

_FACTORS = (1, 16, 2**20)
_DEEPEST = 4


def as_a_step(f: Expr, g: Expr, region: Region) -> tuple[str, ...]:
    """An argument that 0 <= f <= c g and g > 0 on the region; empty if none was found."""
    given = tuple(map(inequality, region.conditions()))

    def proof_of(claim: Relation) -> Proof:
        return decide(Step("", given, inequality(claim)), named_ranges=False, deepest=_DEEPEST)

    for factor in _FACTORS:
        if (proof := proof_of(Relation(f, "<=", factor * g))).status == "refuted":
            continue
        signs = map(proof_of, (Relation(sympy.S.Zero, "<=", f), Relation(sympy.S.Zero, "<", g)))
        if proof.status == "proved" and all(sign.status == "proved" for sign in signs):
            return proof.reason, f"so on the ranges, the ratio is at most {factor}"
        break
    return ()


def may_cancel(formula: Expr) -> bool:
    """Is it a short sum that subtracts and takes logarithms or exponentials? Then the step prover should go first."""
    subtracts = any(part.could_extract_minus_sign() for total in formula.atoms(sympy.Add) for part in total.args)
    is_short = formula.is_Add and len(formula.free_symbols) <= 3
    return bool(is_short and subtracts and formula.has(sympy.log, sympy.exp))
