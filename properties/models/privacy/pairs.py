"""The pairs of neighbouring inputs that a user gives."""

import pickle
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from hypothesis.strategies import SearchStrategy

from properties.engine.calling import Misuse
from properties.engine.outline import Outline
from properties.search.examples import Examples

Neighbours: TypeAlias = Sequence[Any] | SearchStrategy[Any]

_GENERATED = (8, 20, 80, 20)  # for each profile's depth, and then for a replay


class Pairs:
    """All the neighbours, as one instance, since they share the work. A witness names the one pair that leaks."""

    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours = neighbours
        self.outline = Outline("the guarantee's neighbours", "neighbours", {}, {})

    def __repr__(self) -> str:
        return self.outline.text

    def inputs(self, seed: int, depth: int) -> list[Any]:
        if isinstance(self._neighbours, SearchStrategy):
            examples = Examples(self._neighbours, seed)
            extremes = list(examples.extremes())
            drawn = examples.first(max(_GENERATED[depth] - len(extremes), _GENERATED[depth] // 3))
            pairs = _listed([example.value for example in (*extremes, *drawn)])
        else:
            pairs = self._neighbours
        return [data for pair in pairs for data in pair]


def checked(neighbours: Any) -> Neighbours:
    return neighbours if isinstance(neighbours, SearchStrategy) else _listed(neighbours)


def _listed(neighbours: Any) -> Sequence[Any]:
    if isinstance(neighbours, str) or not isinstance(neighbours, Iterable) or not (pairs := list(neighbours)):
        raise Misuse(f"neighbours must be a list or a Hypothesis strategy of pairs of inputs, not {neighbours!r:.80}")
    for pair in pairs:
        if not (isinstance(pair, tuple | list | np.ndarray) and np.iterable(pair) and len(pair) == 2):
            raise Misuse(f"neighbours must hold pairs of inputs, as [(0, 1)] does, but it holds {pair!r:.80}")
    if all(_are_equal(*pair) for pair in pairs):
        raise Misuse(
            f"each pair holds one input twice, as {pairs[0]!r:.80} does; write one pair as [(input, neighbour)]"
        )
    return pairs


def _are_equal(one: Any, other: Any) -> bool:
    try:
        return type(one) is type(other) and pickle.dumps(one) == pickle.dumps(other)
    except (pickle.PicklingError, AttributeError, TypeError):
        return one is other
