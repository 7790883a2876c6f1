"""Lets a strategy offer the search more than it usually draws: fixed extremes, and families made for the climb.

The offer is made while drawing, so it survives `map`, `flatmap` and `composite`: whatever a model or a user adds to
the usual instances is added to these too. Outside the search, as under `@given`, only the usual ones are drawn.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy
from numpy.typing import NDArray

from properties.search.quick import QuickData

T = TypeVar("T")
Kind = Literal["extreme", "climbing", "moved"]
Offer = Callable[[], Sequence[SearchStrategy[Any]]]
Moves = NDArray[np.uint8]  # a row of MOVE bytes for each

MOVE = 14
_MOVES = st.binary(min_size=MOVE, max_size=MOVE)


class Branch(NamedTuple):
    kind: Kind
    number: int


class Moving(NamedTuple):
    """What a `Movable` drew. Its family made the choices from `start` to `end`. Any before `rest` is the `move`."""

    start: int
    end: int
    rest: int
    move: bytes
    moved: Callable[[Moves], Mapping[int, Any]]


@dataclass
class Request:
    """The branch that is wanted, or None for the usual draw. `offers` comes to hold what there is to choose from."""

    branch: Branch | None
    offers: dict[Kind, Offer] | None = None
    listed: bool = False
    moving: Moving | None = None  # only if a `Movable` was drawn just once, and not again for a filter
    movables: int = 0
    ready: Any = None  # what the `Movable` is to give, with no choices made

    def offered(self, kind: Kind) -> list[Branch]:
        return [Branch(kind, number) for number in range(len(self.offers[kind]()))] if self.offers else []


_request: ContextVar[Request | None] = ContextVar("request", default=None)


class Movable(SearchStrategy[T]):
    """A family for the climb whose instances can also be changed directly, many at once.

    `moved(instance, moves)` gives the new instances by the places of their moves, and may leave some out.
    """

    def __init__(self, family: SearchStrategy[T], moved: Callable[[T, Moves], Mapping[int, T]]) -> None:
        super().__init__()
        self._family, self._moved = family, moved

    def do_draw(self, data: Any) -> Any:
        request = _request.get() or Request(None)
        if request.ready is not None:
            return request.ready
        made = data.made if isinstance(data, QuickData) else []
        start, drawn, end = len(made), data.draw(self._family), len(made)
        moved, move = partial(self._moved, drawn), bytes(MOVE)
        if request.branch and request.branch.kind == "moved":
            move = data.draw(_MOVES)
            drawn = (moved(np.frombuffer(move, np.uint8)[None]) or reject())[0]
        request.movables += 1
        request.moving = Moving(start, end, len(made), move, moved) if request.movables == 1 else None
        return drawn


def with_extremes(usual: SearchStrategy[T], extremes: Sequence[T | SearchStrategy[T]]) -> SearchStrategy[T]:
    """Draws as `usual` does. A search also runs each of `extremes` on every seed, in order, so put the cheap first.

    Each is an instance, or a strategy whose simplest example is run, and from which the climb may go on.
    """
    if not isinstance(usual, SearchStrategy) or not isinstance(extremes, Sequence):
        raise ValueError("with_extremes takes a Hypothesis strategy, and then a list of instances")
    return branching(
        usual, lambda: [one if isinstance(one, SearchStrategy) else st.just(one) for one in extremes], list
    )


def listed(instance: T) -> SearchStrategy[T]:
    """Just this instance, which a pass must settle, with whatever is added to it."""

    def marked(value: T) -> T:
        if request := _request.get():
            request.listed = True
        return value

    return st.just(instance).map(marked)


def branching(usual: SearchStrategy[T], extremes: Offer, climbing: Offer) -> SearchStrategy[T]:
    """Stored recipes number the branches, so a released list may only grow at its end."""
    offers: dict[Kind, Offer] = {"extreme": cache(extremes), "climbing": cache(climbing)}
    offers["moved"] = offers["climbing"]

    @st.composite
    def usual_or_requested(draw: DrawFn) -> T:
        if (request := _request.get()) is None:
            return draw(usual)
        request.offers = request.offers or offers
        if request.branch is None or request.offers is not offers:
            return draw(usual)
        if request.branch.number >= len(offered := offers[request.branch.kind]()):
            reject()
        drawn: T = draw(offered[request.branch.number])
        return drawn

    return usual_or_requested()


@contextmanager
def requesting(branch: Branch | None) -> Iterator[Request]:
    token = _request.set(request := Request(branch))
    try:
        yield request
    finally:
        _request.reset(token)
