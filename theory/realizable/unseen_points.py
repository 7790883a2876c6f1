"""What the lower bounds share: m draws from k equally likely points leave many of them unseen."""

from sympy import symbols

from theory.results import Cited

k = symbols("k", positive=True)
m = symbols("m", nonnegative=True)  # a budget may be zero
u = symbols("u", nonnegative=True)  # stands for UNSEEN in proof steps

UNSEEN = (1 - 1 / k) ** m

BERNOULLI = Cited("Bernoulli's inequality, (1 - 1/k)^m >= 1 - m/k", "classical")
NEGATIVE_ASSOCIATION = Cited("the counts of balls in bins are negatively associated", "Dubhashi and Ranjan 1998")

FOR_EVERY_SIZE = "the closed form is computed to be the optimum on small sizes; for all sizes it rests on "
