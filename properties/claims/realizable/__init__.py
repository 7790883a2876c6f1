"""Claims of "Realizable Learning is All You Need"."""
