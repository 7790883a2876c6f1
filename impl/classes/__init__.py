"""Hypothesis classes. `protocol` says what one must offer, and what it may."""
