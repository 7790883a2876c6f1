"""Instances with a parameter alpha, of privacy or of stability."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.limits import TooLarge
from impl.points import Array
from properties.models.privacy.neighbours import FEW_CANDIDATES, MANY_CANDIDATES, crowded, with_finite_labels
from properties.pac.instance import Instance
from properties.search.examples import generate
from properties.strategies.choices import SEEDS
from properties.strategies.ranges import Range, grid, mostly_large


def alphas(span: Range) -> list[float]:
    """In decreasing order. Unlike the other parameters, it may exceed 1."""
    return grid(span, "alpha", below=math.inf)


def with_alpha(
    families: Sequence[SearchStrategy[Instance]], span: Range, *, large: bool = False
) -> list[SearchStrategy[Instance]]:
    """`large` is for telling inputs apart, which takes about 1/alpha^2 runs. It also tries each instance many times."""
    values = alphas(span)
    chosen = st.just(values[0]) | st.sampled_from(mostly_large(values)) if large else st.sampled_from(values)
    return [_given_alpha(family, chosen, repeated=large) for family in families]


@dataclass(frozen=True, eq=False)
class Simple:
    """One simple instance at each alpha of `span`, which every seed examines closely.

    `families(span)` gives the promise's strategies, and each instance is the simplest of one of them.
    """

    families: Callable[[Range], Sequence[SearchStrategy[Instance]]]
    span: Range
    with_crowd: bool = False  # adds one at the greatest alpha whose class has many members

    def after_generated(self) -> list[SearchStrategy[Instance]]:
        """They come last, since stored recipes number the families."""
        places = range(len(alphas(self.span)) + (1 if self.with_crowd else 0))
        return [*self.families(self.span), *(st.builds(partial(self._instance, place)) for place in places)]

    def rank(self, instance: Instance) -> int:
        """2 for the one with the greatest alpha, 1 for the others, and 0 for any other instance."""
        if instance is self._instances[0]:
            return 2
        return 1 if instance in self._instances else 0

    def _instance(self, place: int) -> Instance:
        return self._instances[place]

    @cached_property
    def _instances(self) -> list[Instance]:
        greatest, *others = alphas(self.span)
        simplest = [generate(family, 1, 0)[0] for family in self.families(greatest)]
        best = max(range(len(simplest)), key=lambda family: _choices(simplest[family]))
        chosen = [simplest[best], *(generate(self.families(alpha)[best], 1, 0)[0] for alpha in others)]
        if self.with_crowd:
            some = (one for family in self.families(greatest) for one in generate(family, 4, 0))
            crowd = max(some, key=lambda one: (_split(one), -len(one.distribution.marginal.points)))
            easy = chosen[0].task  # its own eps may ask for more examples than can be drawn
            chosen.append(crowd.replacing(eps=easy.eps, delta=easy.delta))
        return [instance.replacing() for instance in chosen]  # copies, since a listed instance is also generated


def _choices(instance: Instance) -> int:
    """The labelings of its first points, up to four, which is enough for every ladder but a crowd."""
    return min(len(_labelings(instance, 3)), FEW_CANDIDATES)


def _split(instance: Instance) -> int:
    """How many members of its crowd can be put ahead of as many others by one example."""
    rows = _labelings(instance, MANY_CANDIDATES)
    alike = (rows == rows[:1]).sum(axis=0)
    return min(int(np.minimum(alike, len(rows) - alike).max(initial=0)), MANY_CANDIDATES // 2)


def _labelings(instance: Instance, points: int) -> Array:
    with suppress(TooLarge):
        return crowded(with_finite_labels(instance.task).hypotheses, instance.distribution.marginal.points[:points])[1]
    return np.zeros((0, 0))


def with_beta(families: Sequence[SearchStrategy[Instance]], beta: float) -> list[SearchStrategy[Instance]]:
    return [family.map(partial(Instance.replacing, beta=beta)) if beta else family for family in families]


@st.composite
def _given_alpha(
    draw: DrawFn, family: SearchStrategy[Instance], values: SearchStrategy[float], *, repeated: bool
) -> Instance:
    if not isinstance(instance := draw(family), Instance):
        raise ValueError("privacy needs a guarantee about learning from examples, on properties.Instance objects")
    if repeated:  # a choice that changes nothing, so that equal instances are not merged
        draw(SEEDS)
    return instance if "alpha" in instance.task.model else instance.replacing(alpha=draw(values))
