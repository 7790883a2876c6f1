"""Lemma 6: a random threshold turns square loss into half as much 0-1 loss."""

from sympy import Max, Min, symbols

from theory.bound import Bound
from theory.juntas import cite
from theory.results import Statement, Step

p = symbols("p", real=True)

_clipped = Max(-1, Min(1, p))
THRESHOLD_ABOVE = Bound(
    "miss",
    (1 - 2 * _clipped + _clipped * Max(_clipped, -_clipped)) / 2,
    "chance that the random threshold lies above the value p",
    whole=False,
    sense="exactly",
)

LEMMA_6 = Statement(
    id="juntas:lemma-6",
    title="A random threshold halves the square loss",
    citation=cite("Lemma 6, page 9"),
    says=(
        "Draw t with density 1 - |t| on [-1, 1]. For any real function p, the expected empirical risk of "
        "sign(p - t) is at most half the empirical square loss of p."
    ),
    bounds=(THRESHOLD_ABOVE,),
    steps=(
        Step("an example labeled +1", given=(), claim=THRESHOLD_ABOVE.formula <= (1 - p) ** 2 / 2),
        Step("an example labeled -1", given=(), claim=1 - THRESHOLD_ABOVE.formula <= (1 + p) ** 2 / 2),
    ),
    argued=(
        "the chance that the threshold lies above p is the integral of its density",
        "the steps concern one example; averaging over the sample gives the lemma",
    ),
    as_printed="stands",
)
