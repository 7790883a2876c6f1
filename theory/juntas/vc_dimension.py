"""The VC dimension of k-juntas lies between 2^k and 2^k + k log2(d)."""

from functools import cache
from math import comb

from sympy import log

from theory.bound import Bound
from theory.juntas import cite
from theory.juntas.notation import V, k
from theory.results import Statement, Step
from theory.symbols import H, d

LOWER = Bound("lower", 2**k, "the VC dimension, at least", requires=(k <= d,), sense="exactly")
UPPER = Bound("upper", 2**k + k * log(d, 2), "the VC dimension, at most", requires=(k <= d,), whole=False)

VC_DIMENSION = Statement(
    id="juntas:vc-dimension",
    title="The VC dimension of k-juntas",
    citation=cite("Section 1.1, page 3"),
    says="The k-juntas on d features have VC dimension between 2^k and 2^k + k log2(d).",
    assumes=("the logarithm is to base 2: with the natural one, k = 1 and d = 15 exceed the bound",),
    bounds=(LOWER, UPPER),
    steps=(
        Step(
            "shattering V points takes 2^V of the at most d^k 2^(2^k) juntas",
            given=(V * log(2) <= log(H), log(H) <= k * log(d) + 2**k * log(2)),
            claim=UPPER.formula >= V,
        ),
    ),
    argued=(
        "for all d and k, the 2^k cells of k features are shattered, and there are at most d^k 2^(2^k) juntas; both "
        "are computed on small sizes",
    ),
    as_printed="stands",
)


@cache
def count_juntas(features: int, reads: int) -> int:
    """How many functions of this many features depend on at most `reads` of them."""

    def depending_on_all(j: int) -> int:  # By inclusion and exclusion over the features ignored.
        return sum((-1 if (j - i) % 2 else 1) * comb(j, i) * (1 << (1 << i)) for i in range(j + 1))

    return sum(comb(features, j) * depending_on_all(j) for j in range(reads + 1))
