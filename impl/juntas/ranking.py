"""The best few subsets found so far."""

from collections.abc import Iterable

Candidate = tuple[int, tuple[int, ...]]
"""(loss, features): lesser pairs are better, which settles ties."""

Batch = tuple[list[Candidate], int]
"""The best subsets of a part of the search, and the number of subsets that the part covered."""


class Ranking:
    """Workers may read `bar` while one thread adds: a stale bar only lets more candidates through."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.best: list[Candidate] = []
        self.bar = 1 << 60
        """A subset with a greater loss cannot enter."""

    def add(self, candidates: Iterable[Candidate]) -> None:
        self.best = sorted([*self.best, *candidates])[: self.size]
        if len(self.best) == self.size:
            self.bar = self.best[-1][0]
