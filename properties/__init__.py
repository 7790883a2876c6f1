"""Implementations held against statements: guarantees, strategies and the verdict engine."""

import pkgutil

from properties import _floors  # noqa: F401  (first, to explain a shadowed package before an import trips on it)

# isort: split
from properties import strategies
from properties.budget import Budget
from properties.engine.examine import check, examine, replay
from properties.engine.verdict import Verdict
from properties.guarantees.agnostic import Agnostic
from properties.guarantees.c_agnostic import CAgnostic
from properties.guarantees.covariate_shift import ClassShift, CovariateShift
from properties.guarantees.covers import FractionalCover, UniformCover
from properties.guarantees.doubly_bounded import DoublyBounded
from properties.guarantees.fairness import MetricFair
from properties.guarantees.likely import Likely
from properties.guarantees.malicious import MaliciousNoise
from properties.guarantees.non_uniform_cover import NonUniformCover
from properties.guarantees.partial import Partial
from properties.guarantees.robust import Robust
from properties.guarantees.semi_private import Privately, SemiPrivate, Stable
from properties.guarantees.statistical_queries import StatisticalQueries
from properties.instance import Instance
from properties.measure.scaling_fit import scaling
from properties.measure.slack_search import slack
from properties.parametrize import parametrize_with_checks

# Python prefers this package to a user's folder of the same name that has no __init__.py. Keep its modules in reach.
__path__ = pkgutil.extend_path(__path__, __name__)

__all__ = [
    "Agnostic",
    "Budget",
    "CAgnostic",
    "ClassShift",
    "CovariateShift",
    "DoublyBounded",
    "FractionalCover",
    "Instance",
    "Likely",
    "MaliciousNoise",
    "MetricFair",
    "NonUniformCover",
    "Partial",
    "Privately",
    "Robust",
    "SemiPrivate",
    "Stable",
    "StatisticalQueries",
    "UniformCover",
    "Verdict",
    "check",
    "examine",
    "parametrize_with_checks",
    "replay",
    "scaling",
    "slack",
    "strategies",
]
