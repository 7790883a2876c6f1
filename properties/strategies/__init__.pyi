import properties.search.branches

from .base_learners import learners
from .free import classes, distributions, loss_matrices, marginals, tables
from .neighbouring import neighbouring_data_sets, neighbouring_queries
from .ranges import parameters
from .real_laws import laws
from .whole import instances

with_extremes = properties.search.branches.with_extremes

__all__ = [
    "classes",
    "distributions",
    "instances",
    "laws",
    "learners",
    "loss_matrices",
    "marginals",
    "neighbouring_data_sets",
    "neighbouring_queries",
    "parameters",
    "tables",
    "with_extremes",
]
