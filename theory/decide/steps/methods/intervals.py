"""On a bounded box, bisect until rigorous interval arithmetic shows the margin positive on every piece."""

from collections.abc import Iterator

from flint import arb

from theory.decide.steps.goals import Goal, Plan
from theory.formulas.algebra.balls import BallValues
from theory.formulas.algebra.calculus import derivative, is_smooth
from theory.formulas.algebra.terms import Atom, Term

Box = dict[Atom, tuple[arb, arb]]
_MOST_VARIABLES = 3
_MOST_PIECES = 3_000
_MOST_HALVINGS = 36  # of each side


def bisect(goal: Goal) -> Iterator[Plan]:
    if not 0 < len(goal.variables) <= _MOST_VARIABLES or not all(x > 0 for x in goal.values(goal.term)):
        return
    box: Box = {}
    for variable in goal.variables:
        lows, highs = (
            [x for end in goal.context.ends(variable, side) if (x := BallValues({}).of(end.value)).is_finite()]
            for side in (1, -1)
        )
        if not (lows and highs):
            return
        box[variable] = max(x.lower() for x in lows), min(x.upper() for x in highs)
    smooth = all(is_smooth(goal.term, variable) for variable in box)
    slopes = {variable: derivative(goal.term, variable) for variable in box} if smooth else {}
    pieces = [(box, 0)]
    for count in range(_MOST_PIECES):
        if not pieces:
            yield Plan((), f"interval arithmetic shows the margin positive, on {(count + 1) // 2} pieces")
            return
        piece, depth = pieces.pop()
        if _is_settled(goal, piece, slopes):
            continue
        if depth > _MOST_HALVINGS * len(box):
            return
        variable = goal.variables[depth % len(box)]
        low, high = piece[variable]
        middle = ((low * high).sqrt() if high > 8 * low > 0 else (low + high) / 2).mid()
        pieces += [(piece | {variable: half}, depth + 1) for half in ((low, middle), (middle, high))]


def _is_settled(goal: Goal, piece: Box, slopes: dict[Atom, Term]) -> bool:
    whole = BallValues({variable: low.union(high) for variable, (low, high) in piece.items()})
    if (value := whole.of(goal.term)) > 0:
        return True
    if any(fact.sign != "!=" and whole.of(fact.term) < 0 for fact in goal.context.facts):
        return True
    if not (slopes and value.is_finite()):
        return False
    centre = BallValues({variable: whole.known[variable].mid() for variable in piece})  # the mean value theorem
    change = sum(whole.of(slope) * (whole.known[v] - centre.known[v]) for v, slope in slopes.items())
    return bool(centre.of(goal.term) + change > 0)
