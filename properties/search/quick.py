"""Draws from a Hypothesis strategy without the bookkeeping that only shrinking needs, in a fraction of the time.

Like `examples`, it leans on Hypothesis's internals. It patches nothing.
"""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from hypothesis.internal.conjecture.choice import choice_from_index, choice_permitted
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.strategies import SearchStrategy

_TYPES = {"boolean": bool, "integer": int, "float": float, "string": str, "bytes": bytes}
_MOST_CHOICES, _DEEPEST = 4096, 90
_LARGEST = 2**63  # a greater end stands for none
_UNIFORM = 256  # beyond so many, Hypothesis favours the small numbers
_NEVER_USED = Random(0)


class Choice(NamedTuple):
    type: str
    value: Any
    constraints: Any
    was_forced: bool


class Independent(HypothesisProvider):
    def _maybe_draw_constant(self, *_: Any, **__: Any) -> None:
        """Hypothesis mixes in constants from whichever local modules are loaded, so a seed would not fix a run."""

    def draw_bytes(self, min_size: int = 0, max_size: int = 10**10) -> bytes:
        assert self._random is not None
        return self._random.randbytes(min_size) if min_size == max_size else super().draw_bytes(min_size, max_size)


class Place(SearchStrategy[int]):
    """A whole number below `count`, which is at least 2. It makes the same choice as `sampled_from(range(count))`."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.count = count
        self.constraints = {"min_value": 0, "max_value": count - 1, "weights": None, "shrink_towards": 0}

    def do_draw(self, data: ConjectureData) -> int:
        return data.draw_integer(0, self.count - 1)


class QuickData(ConjectureData):
    """Makes the choices in `start`, then random ones, or without `random` the simplest.

    With the chances `ends`, a random number is put at the bottom or at the top of its range instead.
    """

    def __init__(self, random: Random | None, start: Sequence[Any], ends: tuple[float, float] = (0, 0)) -> None:
        super().__init__(random=random or _NEVER_USED, provider=Independent)
        self.made: list[Choice] = []
        self._ends, self._chooser = ends, random or _NEVER_USED
        self._start, self._is_random, self._nesting = start, random is not None, 0

    def rewind(self) -> None:
        """For another draw from the same start, which spares setting up anew."""
        self.made, self.frozen, self.depth = [], False, 0
        self._shared_strategy_draws.clear()

    def draw(self, strategy: Any, *_: Any, **__: Any) -> Any:
        if type(strategy) is Place:
            return self._place(strategy)
        strategy.validate()
        if strategy.is_empty or self._nesting > _DEEPEST:
            self.mark_invalid()
        self._nesting += 1
        try:
            return strategy.do_draw(self)
        finally:
            self._nesting -= 1

    def _place(self, strategy: Place) -> int:
        """Most draws are these, and most repeat a choice or make a uniform one."""
        if (made := len(self.made)) < len(self._start):
            value = self._start[made]
        elif self._is_random and not any(self._ends) and strategy.count <= _UNIFORM and made < _MOST_CHOICES:
            value = int(self._chooser.random() * strategy.count)
        else:
            value = None
        if type(value) is not int or not 0 <= value < strategy.count:
            return strategy.do_draw(self)
        self.made.append(Choice("integer", value, strategy.constraints, False))
        return value

    def start_span(self, label: int) -> None:
        self.depth += 1

    def stop_span(self, *, discard: bool = False) -> None:
        self.depth -= 1

    def freeze(self) -> None:
        self.frozen = True

    def _pooled_constraints(self, choice_type: Any, constraints: Any) -> Any:
        return constraints

    def _draw(self, choice_type: Any, constraints: Any, *, observe: bool, forced: Any) -> Any:
        if (place := len(self.made)) > _MOST_CHOICES:
            self.mark_overrun()
        value: Any
        if forced is not None:
            value = forced
        elif observe and place < len(self._start):
            value = self._start[place]
            if not (type(value) is _TYPES[choice_type] and choice_permitted(self._start[place], constraints)):
                value = choice_from_index(0, choice_type, constraints)
        elif any(self._ends) and (end := self._end(choice_type, constraints)) is not None:
            value = end
        elif self._is_random:
            value = getattr(self.provider, f"draw_{choice_type}")(**constraints)
        else:
            value = choice_from_index(0, choice_type, constraints)
        if observe:
            self.made.append(Choice(choice_type, value, constraints, forced is not None))
        return value

    def _end(self, choice_type: str, constraints: Any) -> Any:
        (bottom, top), coin = self._ends, self._chooser.random()
        if choice_type not in ("integer", "float") or coin >= bottom + top:
            return None
        end = constraints["min_value" if coin < bottom else "max_value"]
        return end if end is not None and abs(end) < _LARGEST and choice_permitted(end, constraints) else None
