"""Two variables, and the regions that conditions on them describe."""

from theory import parse
from theory.decide.orders.question import OrderQuestion
from theory.formulas.reading.bounds import read_bounds

x, y = parse("x"), parse("y")


def posed(f, g, given=()):
    """Both sides, and the region under the usual reading of its ranges."""
    question = OrderQuestion(*read_bounds(f, g, given, "O"), 120)
    return question.goal.left, question.goal.right, question.regions()[0]


def region(*given, over="x"):
    return posed(over, "1", given)[2]
