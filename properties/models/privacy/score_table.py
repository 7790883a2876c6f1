"""Scores each whole output by how far it leans toward one of two inputs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from impl.points import Array
from properties.models.privacy.outputs import OutputColumn, OutputReading, Outputs


def score_table(both: Outputs, most_columns: int) -> Iterator[OutputReading]:
    """`both` holds as many runs on one input as on the other, in turn. There is no table unless outputs repeat."""
    columns = list(both.columns)[:most_columns]
    keys, first, rows = np.unique(_keys(both, columns), return_index=True, return_inverse=True)
    if 2 < len(keys) < both.size // 2:
        one, other = (np.bincount(side, minlength=len(keys)) for side in rows.reshape(2, -1))
        leanings = (one - other) / (one + other + 4 * np.sqrt(one + other))
        ends = (_in_words(both, columns, first[end]) for end in (leanings.argmax(), leanings.argmin()))
        yield _LookedUp(columns, keys, leanings, *ends)


@dataclass(frozen=True, eq=False)
class _LookedUp:
    columns: list[OutputColumn]
    keys: Array
    scores: Array
    highest: str
    lowest: str

    @cached_property
    def _places(self) -> Array:
        """By the leading bits of a key, which is far faster than a search. Of keys that collide, the most telling."""
        places, order = np.zeros(2**self._bits, np.int32), np.argsort(-abs(self.scores), kind="stable")
        slots, first = np.unique(self._slots(self.keys[order]), return_index=True)
        places[slots] = order[first]
        return places

    @property
    def _bits(self) -> int:
        return max(len(self.keys).bit_length() + 3, 14)

    def _slots(self, keys: Array) -> Array:
        return (keys >> np.uint64(64 - self._bits)).view(np.int64)

    def of(self, outputs: Outputs) -> Array:
        keys = _keys(outputs, self.columns)
        places = self._places.take(self._slots(keys))
        return np.where(self.keys.take(places) == keys, self.scores.take(places), 0.0)

    def __str__(self) -> str:
        return f"its score in a table of {len(self.keys):,} outputs (highest: {self.highest}; lowest: {self.lowest})"


def _keys(outputs: Outputs, columns: list[OutputColumn]) -> Array:
    """A hash of each output."""
    keys = np.zeros(outputs.size, np.uint64)
    for column in columns:
        keys ^= outputs[column].view(np.uint64)
        keys ^= keys >> np.uint64(32)
        keys *= np.uint64(0x9E3779B97F4A7C15)
    return keys


def _in_words(outputs: Outputs, columns: list[OutputColumn], row: int) -> str:
    found = [(one, value) for one in columns if not np.isnan(value := outputs[one][row])]
    return ", ".join(
        repr(outputs.symbols[int(value)]) if one.of_symbols else f"{value:g}"
        for one, value in found
        if not one.name.startswith("len(")
    )[:200]
