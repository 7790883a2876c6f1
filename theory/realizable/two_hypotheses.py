"""Telling two hypotheses apart: a draw favours the right one with chance p, the wrong one with chance q, or neither.

Only the lead matters, the count for the right one less the count for the wrong one.
"""

from sympy import Abs, Expr, Max, Min, Sum, binomial, floor, sign, symbols

from theory.closed_form import ClosedForm
from theory.realizable.unseen_points import m

p, ratio = symbols("p ratio", positive=True)
q, a = symbols("q a", nonnegative=True)
_telling, _right = symbols("i j")
_lead = 2 * _right - _telling

_RANGES = (q <= p, p + q <= 1)


def _averaged(against: Expr) -> Expr:
    """The failure of a learner that goes against the lead with this chance."""
    failure = (1 - sign(_lead) * (1 - 2 * against)) / 2  # sympy would pull a Piecewise out of the sum
    given = Sum(binomial(_telling, _right) * p**_right * q ** (_telling - _right) * failure, (_right, 0, _telling))
    return Sum(binomial(m, _telling) * (1 - p - q) ** (m - _telling) * given, (_telling, 0, m))


PADDED_FAILURE = ClosedForm(
    "least",
    _averaged(Max(0, Min(1, a + 1 - Abs(_lead))) / 2),
    "the best learner's chance of the wrong choice from m examples, when a lead of up to a is padded to a tie",
    requires=_RANGES,
    counts=("m", "a"),
)

# One replacement moves the lead by two. An even lead ends at a tie, and an odd one beside its mirror image.
_odd = _telling - 2 * floor(_telling / 2)
PRIVATE_FAILURE = ClosedForm(
    "least",
    _averaged(ratio ** -floor(Abs(_lead) / 2) / (2 + _odd * (ratio - 1))),
    "the best private learner's chance of the wrong choice from m examples, where ratio = e^alpha",
    requires=(*_RANGES, ratio >= 1),
    counts=("m",),
)
