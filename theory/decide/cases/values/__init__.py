"""The value of a formula, in rigorous arithmetic."""
