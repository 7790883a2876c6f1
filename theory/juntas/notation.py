"""Symbols and cited facts that several of the paper's results share."""

from sympy import E, Ge, Rational, log, sqrt, symbols

from theory.bound import Bound
from theory.results import Cited
from theory.symbols import m

k = symbols("k", nonnegative=True)  # features that a junta reads, or a polynomial's degree
V = symbols("V", positive=True)  # a VC dimension
t = symbols("t", nonnegative=True)

U = Bound("U", t**3 + Rational(3, 2) * (t**2 + t), "the excess risk allowed at L2 distance t", whole=False)

VC_DEVIATION = Bound(
    "deviation",
    sqrt(2 * V * log(E * m / V) / m),
    "expected greatest excess of risk over empirical risk, at VC dimension V",
    requires=(Ge(V, 1), m >= V),
    whole=False,
)
VC_THEORY = Cited(
    "the VC generalisation bound",
    "Mohri, Rostamizadeh and Talwalkar, Foundations of Machine Learning (2018), Corollary 3.19",
    VC_DEVIATION,
)
