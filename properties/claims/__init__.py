"""The claims, as pytest tests."""
