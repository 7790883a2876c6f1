"""Measurements beyond pass or fail: slack, scaling laws, and the shards that they run in."""
