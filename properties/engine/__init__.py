"""The verdict engine: searches for an instance, tests it sequentially, and reports what it ran."""
