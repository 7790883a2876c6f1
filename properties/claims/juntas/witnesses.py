"""Distributions that tell the methods of Table I apart. All are for k = 1."""

from properties.claims.juntas.exact import counted

SQUARE_LOSS_DECOY = counted(("++", "+", 26), ("+-", "+", 31), ("+-", "-", 19), ("--", "+", 6), ("--", "-", 18))

# Two copies of a noisy witness outvote the feature that is the label.
CORRELATED_FEATURES = counted(("+++", "+", 4), ("+--", "+", 1), ("---", "-", 4), ("-++", "-", 1))

UNIFORM_NEAR_XOR = counted(
    *[("--", "-", 8), ("-+", "+", 7), ("-+", "-", 1), ("+-", "+", 7), ("+-", "-", 1), ("++", "+", 1), ("++", "-", 7)]
)

# The least-squares plane is 0 on two points that the first feature gets right.
_HALF = [("+++", "+", 6), ("+--", "+", 2), ("++-", "+", 3), ("++-", "-", 3), ("+-+", "+", 3), ("+-+", "-", 3)]
_NEGATE = str.maketrans("+-", "-+")
MISLEADING_PLANE = counted(*_HALF, *[(x.translate(_NEGATE), y.translate(_NEGATE), count) for x, y, count in _HALF])

SEPARATING = {
    "square-loss decoy": SQUARE_LOSS_DECOY,
    "correlated features": CORRELATED_FEATURES,
    "uniform, near XOR": UNIFORM_NEAR_XOR,
    "misleading plane": MISLEADING_PLANE,
}
