"""Hypothesis strategies for learning problems, for use in guarantees and in ordinary `@given` tests."""

from properties.strategies.base_learners import learners
from properties.strategies.free import classes, distributions, loss_matrices, marginals, tables
from properties.strategies.problems import instances
from properties.strategies.ranges import parameters

__all__ = ["classes", "distributions", "instances", "learners", "loss_matrices", "marginals", "parameters", "tables"]
