"""Deciding f = O(g) uniformly in several parameters."""

from theory.asymptotics.answers import Answer, Ordering
from theory.asymptotics.questions import compare, relate

__all__ = ["Answer", "Ordering", "compare", "relate"]
