"""Families cut down to a few points, for models whose reductions range over subsets of a sample."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.families import MarginalFamily
from properties.strategies import free
from properties.strategies.choices import drawn_rng
from properties.strategies.families import PacSetting
from properties.strategies.planted import planted
from properties.strategies.scene import Problem, ProblemFamily, Scene


def within(most: int, family: ProblemFamily, draw: DrawFn, scene: Scene) -> Any:
    """A problem of the family with at most this many points in its support."""
    for _ in range(8):
        problem = family(draw, scene)
        if len(problem[1].marginal.points) <= most:
            return problem
    return assume(False)


def barely(family: ProblemFamily, draw: DrawFn, scene: Scene) -> Any:
    """The family with its bad hypotheses 1.0001 eps behind: near a noise limit, the usual 1.01 eps is ample room."""
    return family(draw, replace(scene, eps=scene.eps * 1.0001 * scene.eps / scene.gap))


def given_families(setting: PacSetting, most: int) -> Iterator[tuple[str, Any, ProblemFamily]]:
    """A name, the class and its family, for each of the caller's classes. With none, random tables stand in."""
    for number, hypotheses in enumerate(setting.classes or [None], 1):
        name = "dense" if hypotheses is None else type(hypotheses).__name__
        yield f"{name} {number}", hypotheses, partial(on_few_points, st.just(hypotheses), setting.marginals, most)


def on_few_points(
    classes: SearchStrategy[Any], marginals: MarginalFamily | None, most: int, draw: DrawFn, scene: Scene
) -> Problem:
    """A planted problem for a drawn class, or for a random table if None is drawn. `marginals` is not cut down."""
    hypotheses, rng = draw(classes), drawn_rng(draw)
    marginal = None if marginals is None else marginals.draw(rng)
    if hypotheses is None:
        hypotheses = free.dense(draw, scene, np.arange(most) if marginal is None else marginal.points)
    marginal = marginal or free.marginal_on(draw, np.asarray(hypotheses.draw_points(most, rng)))
    return hypotheses, planted(draw, scene, hypotheses, marginal)
