"""Base learners that keep their promise on a given problem, some of them only just."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn

from impl.classes.protocol import HypothesisClass
from impl.classes.table import Table
from impl.distributions import Distribution
from impl.learners.consistent import Closure, FirstConsistent, RandomConsistent, worst_consistent
from impl.learners.lazy import Lazy, Unreliable
from impl.learners.protocol import Learner
from impl.losses import ZERO_ONE, Loss
from properties.strategies.choices import drawn_rng, pick

LearnerChoice: TypeAlias = Learner | Callable[[Any], Learner]

KINDS = ("first", "worst", "random", "lazy", "unreliable")
_MOST_TABULATED_POINTS = 32


@st.composite
def learners(
    draw: DrawFn, hypotheses: HypothesisClass, distribution: Distribution, *, loss: Loss = ZERO_ONE
) -> Learner:
    """Consistent, closure and lazy learners for the class, valid on this distribution's points."""
    return learner_of_kind(draw, pick(draw, KINDS[:-1]), hypotheses, distribution, loss, 0.1, 0.1)


def learner_of_kind(
    draw: DrawFn, kind: str, hypotheses: Any, distribution: Distribution, loss: Loss, eps: float, delta: float
) -> Learner:
    """`eps` and `delta` only tune an unreliable learner to be tight near them; each is valid for all values."""
    points = distribution.marginal.points
    searchable = hasattr(hypotheses, "consistent") and any(getattr(hypotheses, n, None) for n in ("size", "vc"))
    wants_table = kind in ("worst", "random") and len(points) <= _MOST_TABULATED_POINTS
    if not isinstance(hypotheses, Table) and (wants_table or not searchable):
        hypotheses = Table.restricting(hypotheses, points)
    is_table, largest = isinstance(hypotheses, Table), _largest_loss(hypotheses, loss)
    if is_table and kind == "worst":
        return worst_consistent(hypotheses, distribution, loss=loss, largest_loss=largest)
    if is_table and kind == "random":
        return RandomConsistent(hypotheses, rng=drawn_rng(draw), largest_loss=largest)
    closed = getattr(hypotheses, "sides", None) is not None
    honest = (Closure if closed else FirstConsistent)(hypotheses, largest_loss=largest)
    if kind in ("first", "worst", "random"):
        return honest
    labels = hypotheses.labels if is_table else np.arange(2)
    if kind == "lazy":
        return Lazy(honest, labels=tuple(labels.tolist()), largest_loss=largest)
    if kind == "one-sided":  # it errs toward one label, and so fits some samples and not others
        return Lazy(honest, labels=(pick(draw, labels.tolist()),), largest_loss=largest)
    if (kind == "unreliable" and delta >= 1e-3) or kind == "always unreliable":
        toll = honest.sample_size(eps / 8, delta / 100)
        return Unreliable(honest, toll, rng=drawn_rng(draw), labels=tuple(labels.tolist()))
    return honest


def is_learner(choice: LearnerChoice) -> bool:
    return hasattr(choice, "sample_size") and not isinstance(choice, type)


def chosen_learner(choice: Any, hypotheses: HypothesisClass, loss: Loss) -> Learner:
    learner: Learner = choice if is_learner(choice) else choice(hypotheses)
    if not (callable(learner) and is_learner(learner)):
        raise ValueError(
            f"a learner must be callable and have sample_size(eps, delta), but {choice!r} gave {learner!r}"
        )
    return _in_units_of(loss, hypotheses, learner)


def _in_units_of(loss: Loss, hypotheses: HypothesisClass, learner: Learner) -> Learner:
    """A built-in learner that takes losses to be smaller than they are would break its promise, and the subject's."""
    if type(learner) not in (FirstConsistent, Closure, RandomConsistent, Lazy, Unreliable):
        return learner  # a subclass may be built in another way
    if isinstance(learner, Lazy | Unreliable):
        learner = replace(learner, learner=_in_units_of(loss, hypotheses, learner.learner))
    if isinstance(learner, FirstConsistent | Closure | RandomConsistent | Lazy):
        largest = loss.largest if isinstance(learner, Lazy) else _largest_loss(hypotheses, loss)  # Lazy has own labels
        if learner.largest_loss < largest:
            return replace(learner, largest_loss=largest)
    return learner


def _largest_loss(hypotheses: HypothesisClass, loss: Loss) -> float:
    """The learners' bounds are tight only if they count just the losses between labels that members give."""
    if loss is ZERO_ONE or not isinstance(hypotheses, Table):
        return float(loss.largest)
    return float(loss(hypotheses.labels[:, None], hypotheses.labels).max()) or loss.largest
