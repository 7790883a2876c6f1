"""Implementations held against statements: guarantees, strategies and the verdict engine."""

from properties import _floors  # noqa: F401  (first, to explain a shadowed package before an import trips on it)

# isort: split
from properties import strategies
from properties.budget import Budget
from properties.engine.examine import check, examine, replay
from properties.engine.verdict import Verdict
from properties.guarantees.agnostic import Agnostic
from properties.guarantees.likely import Likely
from properties.guarantees.non_uniform_cover import NonUniformCover
from properties.instance import Instance
from properties.measure.slack_search import slack

__all__ = [
    "Agnostic",
    "Budget",
    "Instance",
    "Likely",
    "NonUniformCover",
    "Verdict",
    "check",
    "examine",
    "replay",
    "slack",
    "strategies",
]
