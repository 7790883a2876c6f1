"""Inequalities taken from the literature. The tests hold each against exact tails or counts."""

from sympy import E, exp, symbols

from theory.bound import Bound
from theory.remarks import LowerBound
from theory.results import Cited
from theory.symbols import d, m

t, width, mean = symbols("t width mean", positive=True)

HOEFFDING_TAIL = Bound(
    "tail",
    exp(-2 * m * t**2 / width**2),
    "chance that the average of m independent values, each in a range of this width, falls t below its mean",
    whole=False,
)
HOEFFDING = Cited("Hoeffding's inequality", "Hoeffding 1963", HOEFFDING_TAIL)

CHERNOFF_LOWER_TAIL = Bound(
    "tail", exp(-(t**2) / (2 * mean)), "chance that a binomial falls t below its mean", whole=False
)

CHERNOFF_UPPER_TAIL = Bound(
    "tail", exp(-(t**2) / (2 * mean + t)), "chance that a binomial rises t above its mean", whole=False
)
CHERNOFF_UPPER = Cited("Chernoff's upper tail bound", "Chernoff 1952", CHERNOFF_UPPER_TAIL)

SAUER_GROWTH = Bound("Pi", (E * m / d) ** d, "labelings of m points at VC dimension d", requires=(m >= d,), whole=False)
SAUER = Cited("Sauer's lemma", "Sauer 1972", SAUER_GROWTH)

AGNOSTIC_VC_FLOOR = LowerBound(
    "the agnostic VC lower bound (Anthony and Bartlett 1999, Theorem 5.2)", "(d + log(1/delta))/eps^2", "m_L"
)
