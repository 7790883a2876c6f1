"""Points of a context, many of them at or near its boundary. They guide the search; no answer rests on them."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from flint import arb

from theory.decide.steps.context import Context
from theory.decide.steps.facts import SignFact
from theory.decide.steps.isolation import End
from theory.formulas.algebra.balls import BallValues
from theory.formulas.algebra.terms import Atom

BITS = 256
_LANDMARKS = (arb(0), arb(1), arb(0.5))
Rounding = Callable[[Atom, arb, arb | None, arb | None], arb]  # of a variable's value, which must stay in a range


class Draw(NamedTuple):
    """One variable's place. `height` runs over its range from -inf to inf or, with a `landmark`, closes in on that."""

    height: float
    landmark: int | None


def draw(rng: random.Random) -> Draw:
    height = rng.gauss(0, rng.choice((1, 1, 2, 4, 12))) if rng.random() < 0.85 else rng.choice((-1, 1)) * math.inf
    return Draw(height, rng.randrange(60) if rng.random() < 0.2 else None)


class Sampler:
    """Places the variables in turn, each between the bounds that the earlier ones set."""

    def __init__(self, context: Context, variables: Iterable[Atom]) -> None:
        self._context = context
        self.slots: list[tuple[Atom, list[End]]] = []
        waiting, facts = sorted(context.variables.union(variables)), list(context.facts)
        while waiting:
            ends = {v: [context.end(fact, v) for fact in facts if v in fact.term.variables] for v in waiting}
            last = min(waiting, key=lambda v: _awkwardness(v, ends[v], facts))
            self.slots.insert(0, (last, [end for end in ends[last] if end]))
            facts = [fact for fact in facts if last not in fact.term.variables]
            waiting.remove(last)

    def points(self, count: int, *, enough: int = 0) -> list[tuple[list[Draw], BallValues]]:
        rng, found = random.Random(0), []
        for attempt in range(6 * count if self.slots else 1):
            draws = [draw(rng) if attempt else Draw(0, None) for _ in self.slots]
            if values := self.place(draws):
                found.append((draws, values))
                if len(found) == (enough or count):
                    break
        return found

    def place(self, draws: Sequence[Draw], rounding: Rounding | None = None) -> BallValues | None:
        """None if the point is outside the context."""
        values, placed = BallValues({}), list(_LANDMARKS)
        for (variable, ends), where in zip(self.slots, draws, strict=True):
            limits = {side: [values.of(end.value) for end in ends if end.side == side] for side in (1, 0, -1)}
            low, high = max(limits[1], default=None), min(limits[-1], default=None)
            value = limits[0][0] if limits[0] else _between(low, high, where, placed)
            if not value.is_finite():
                return None
            if variable.kind == "whole" and not limits[0]:
                value = (value.mid() + 0.5).floor()
                value += int(low is not None and value < low) - int(high is not None and value > high)
            elif variable.kind == "whole" and not value.contains_integer():
                return None
            elif rounding and not limits[0]:
                value = rounding(variable, value, low, high)
            values.known[variable] = value
            placed.append(value)
        inside = all(_may_hold(fact, values) for fact in self._context.facts) and all(
            any(all(_may_hold(fact, values) for fact in way) for way in choice) for choice in self._context.choices
        )
        return values if inside else None


def _awkwardness(variable: Atom, ends: list[End | None], facts: list[SignFact]) -> tuple[int, ...]:
    """Of placing this variable after all the others."""
    moving = {end.side for end in ends if end and end.value.variables}
    fixed = {end.side for end in ends if end and not end.value.variables}
    squeezed = len(moving) > 1 or any(-side in fixed for side in moving)
    steep = any(end and end.value.of_kind("exp") for end in ends)
    length = sum(len(end.value.key) for end in ends if end and not end.side)
    curved = sum(variable in fact.term.variables and not fact.term.linear_in(variable) for fact in facts)
    return 0 not in moving | fixed, ends.count(None), steep, squeezed, curved, variable.kind == "whole", length


def _between(low: arb | None, high: arb | None, where: Draw, landmarks: list[arb]) -> arb:
    height = where.height
    if where.landmark is not None:
        centre = landmarks[where.landmark % len(landmarks)]
        near = centre + (abs(centre) if centre != 0 else arb(1)) * math.copysign(math.exp(-abs(height)), height)
        if (low is None or near > low) and (high is None or near < high):
            return near
    if math.isinf(height):
        if (end := high if low is None or (height > 0 and high is not None) else low) is not None:
            return end
        height = 0
    step = arb(height).exp().mid()
    if low is None:
        return step - 1 / step if high is None else high - step
    return low + step * (1 + abs(low)) if high is None else low + (high - low) * step / (1 + step)


def _may_hold(fact: SignFact, values: BallValues) -> bool:
    value = values.of(fact.term)
    if not value.is_finite():
        return bool(fact.term.of_kind("sum"))
    return bool({">": value > 0, ">=": not value < 0, "=": value.contains(0), "!=": value != 0}[fact.sign])
