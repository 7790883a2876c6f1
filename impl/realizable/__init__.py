"""The algorithms of "Realizable Learning is All You Need", one file for each statement."""
