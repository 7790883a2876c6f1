"""What the papers say: statements, bounds and proof steps."""

from theory.asymptotics import compare, relate
from theory.bound import Bound
from theory.catalogue import statement, statements
from theory.parsing import parse
from theory.results import Statement, Step
from theory.solver import Proof, prove

__all__ = ["Bound", "Proof", "Statement", "Step", "compare", "parse", "prove", "relate", "statement", "statements"]
