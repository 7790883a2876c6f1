"""Formulas as people write them: Python, ASCII, Unicode or LaTeX."""

from theory.parsing.formulas import parse

__all__ = ["parse"]
