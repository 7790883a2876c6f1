"""One strategy for all that the built-in guarantees search, for a guarantee of the user's own."""

from collections.abc import Sequence
from functools import partial

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from impl.classes.protocol import HypothesisClass
from impl.families import MarginalFamily
from impl.losses import ZERO_ONE, Loss
from properties.pac.instance import Instance
from properties.search.branches import branching
from properties.strategies.base_learners import LearnerChoice
from properties.strategies.extremes import extremes
from properties.strategies.families import PacSetting, families
from properties.strategies.free_form import climbing
from properties.strategies.hard_cases import hard_cases
from properties.strategies.ranges import DELTA, EPS, Range


def instances(
    *,
    eps: Range = EPS,
    delta: Range = DELTA,
    loss: Loss | SearchStrategy[Loss] = ZERO_ONE,
    classes: Sequence[HypothesisClass] | None = None,
    learners: Sequence[LearnerChoice] | None = None,
    marginals: MarginalFamily | None = None,
    realizable: bool = False,
) -> SearchStrategy[Instance]:
    """Instances of every family, hard and free-form. The options are those of a guarantee.

    A search over this strategy, or over any that is built on it, also gets the extremes and the families for the climb.
    """
    setting = PacSetting(eps, delta, loss, classes, learners, marginals, realizable)
    usual = st.one_of(families(setting))
    return branching(usual, lambda: [*extremes(setting), *hard_cases(setting)], partial(climbing, setting))
