"""What the papers say: statements, bounds and proof steps."""
