"""Plausible wrong variants, which the checks that pass the right ones must refute."""
