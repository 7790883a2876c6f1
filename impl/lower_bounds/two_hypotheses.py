"""Two hypotheses that agree at point 0, and two distributions that each favour one of them."""

from fractions import Fraction

from impl.classes.table import Table
from impl.learners.consistent import FirstConsistent
from impl.lower_bounds.exact import Law
from impl.task import Task

PAIR = Table([[0, 0, 0], [0, 1, 1]])
ONE_POINT = ((1, 0), (1, 1))  # the example that favours each hypothesis
TWO_POINTS = ((1, 0), (2, 1))  # these fit one fixed labeling


def mirrored(right: Fraction, wrong: Fraction, examples: tuple[tuple[int, int], ...] = ONE_POINT) -> list[Law]:
    return [{good: right, bad: wrong, (0, 0): 1 - right - wrong} for good, bad in (examples, examples[::-1])]


def choosing(eps: Fraction, **model: float) -> Task:
    return Task(float(eps), 1 / 8, PAIR, FirstConsistent(PAIR), model=model)
