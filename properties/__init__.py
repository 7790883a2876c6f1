"""Implementations held against statements."""
