"""Sample sizes n(eps, delta) of the base learners. Each stays valid for larger samples."""

import math

from sympy import Ge, Max, Rational, exp, log, sqrt, symbols

from theory.bound import Bound
from theory.cited import CHERNOFF_LOWER_TAIL
from theory.results import Step
from theory.symbols import B, H, d, delta, eps, m

sides, spoiled, toll = symbols("sides spoiled toll", positive=True)

FINITE_CLASS = Bound("n", B * log(H / delta) / eps, "any consistent learner on H hypotheses, losses at most B")

VC_CLASS = Bound(
    "n",
    Max(4 / eps * log(2 / delta, 2), 8 * d / eps * log(13 / eps, 2)),
    "any consistent proper learner at VC dimension d (Blumer, Ehrenfeucht, Haussler and Warmuth 1989)",
)

PROPER_LEARNER = "the base learner is proper"  # a statement that assumes this is audited at the rate above

CLOSURE = Bound(
    "n",
    sides * log(sides / delta) / eps,
    "the closure learner, whose error region is a union of this many nested families",
    requires=(Ge(sides, 1),),
)

HANNEKE = Bound("n", 1800 / eps * (d + log(18 / delta)), "Hanneke's majority vote (Hanneke 2016)")

# A lazy learner errs on purpose on this share of eps, and leaves the rest to an honest learner.
LAZY_SHARE = Rational(49, 50)
_surprise = log(2 / delta)
_lazy_mean = spoiled + _surprise + sqrt(_surprise**2 + 2 * spoiled * _surprise)
LAZY = Bound(
    "n",
    B * _lazy_mean / (LAZY_SHARE * eps),
    "examples after which a prefix holding `spoiled` of them has loss at most 0.98 eps, except with chance delta/2",
)

# An unreliable learner gives up with chance UNRELIABLE_SHARE * toll / m.
UNRELIABLE_SHARE = Rational(9, 10)
UNRELIABLE = Bound("n", toll / delta, "examples after which giving up has chance at most 0.9 delta")

STEPS = (
    Step(
        "no hypothesis of risk above eps survives the finite-class sample",
        given=(m >= FINITE_CLASS.formula,),
        claim=H * exp(-m * eps / B) <= delta,
    ),
    Step(
        "each side of the closure leaves out less than eps/sides",
        given=(m >= CLOSURE.formula, *CLOSURE.requires),
        claim=sides * exp(-m * eps / sides) <= delta,
    ),
    Step(
        "a prefix of loss 0.98 eps holds more than `spoiled` examples",
        given=(m >= _lazy_mean,),
        claim=CHERNOFF_LOWER_TAIL.at(mean=m, t=m - spoiled) <= delta / 2,
    ),
)


def sauer_sum(points: int, dimension: int) -> int:
    """The most labelings of this many points at this VC dimension: exact, and valid for points < dimension."""
    return sum(math.comb(points, size) for size in range(min(points, dimension) + 1))
