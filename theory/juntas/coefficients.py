"""Lemma 1: the empirical Fourier coefficients concentrate."""

from sympy import log, sqrt, symbols

from theory.bound import Bound
from theory.cited import HOEFFDING, HOEFFDING_TAIL
from theory.juntas import cite
from theory.results import Erratum, Statement, Step
from theory.symbols import K, delta, m

radius = symbols("radius", positive=True)

RADIUS = Bound(
    "radius", sqrt(2 * log(2 * K / delta) / m), "greatest error of K estimates, in units of 2^-d", whole=False
)
PRINTED_RADIUS = Bound("radius", sqrt(log(2 * K / delta) / (2 * m)), whole=False)

LEMMA_1 = Statement(
    id="juntas:lemma-1",
    title="Concentration of the Fourier coefficients",
    citation=cite("Lemma 1"),
    says=(
        "For any K sets S, with probability at least 1 - delta, every estimate of a_S = 2^-d E[Y chi_S(X)] "
        "from m examples is within 2^-d times the radius."
    ),
    bounds=(RADIUS,),
    steps=(
        Step(
            "Y chi_S(X) ranges over [-1, 1], and the 2K tails at this radius add up to at most delta",
            given=(radius >= RADIUS.formula,),
            claim=2 * K * HOEFFDING_TAIL.at(t=radius, width=2) <= delta,
        ),
    ),
    cited=(HOEFFDING,),
    as_printed="false",
    erratum=Erratum(
        printed="The radius is 2^-d sqrt(log(2K/delta) / (2m)).",
        correct=(
            "The radius is twice that, since the averaged terms lie in [-1, 1] and not [0, 1]. "
            "Only the constant hidden in Theorem 2 is affected."
        ),
        witness=(
            "Fair-coin labels, one set, m = 100 and delta = 0.05. The printed radius is exceeded with "
            "probability 0.1933, and the correct one with probability 0.0066."
        ),
    ),
)
