"""Events: conditions on outputs that must all hold, and that can be put in words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from impl.points import Array
from properties.models.privacy.outputs import OutputColumn, OutputReading, Outputs

_RELATIONS: dict[str, Callable[[Array, float], Array]] = {
    "is": np.equal,
    "is not": np.not_equal,
    "is at most": np.less_equal,
    "is above": np.greater,
    "is not a number up to": lambda values, cut: ~(values <= cut),
}
_TAILS = np.array([0.35, 0.2, 0.1, 0.04, 0.01, 0.002, 3e-4, 3e-5])
_LEVELS = np.concatenate([_TAILS[::-1], [0.5], 1 - _TAILS])
_COMMON = 0.03  # the share of a value that may be a flag among numbers
_TERMS_SHOWN = 6


class Condition(NamedTuple):
    reading: OutputReading
    relation: str
    value: float
    shown: str = ""  # in place of the value

    def holds(self, outputs: Outputs) -> Array:
        return _RELATIONS[self.relation](outputs[self.reading], self.value)

    def opposite(self, outputs: Outputs) -> "Condition":
        """On these outputs."""
        if self.relation == "is":
            return self._replace(relation="is not")
        return self._replace(relation="is not a number up to" if np.isnan(outputs[self.reading]).any() else "is above")

    def __str__(self) -> str:
        return f"{self.reading} {self.relation} {self.shown or format(self.value, '.6g')}"


class Event(tuple[Condition, ...]):
    def holds(self, outputs: Outputs) -> Array:
        holds = self[0].holds(outputs) if self else np.ones(outputs.size, bool)
        for condition in self[1:]:
            holds &= condition.holds(outputs)
        return holds

    def hits(self, outputs: Outputs) -> int:
        return int(np.count_nonzero(self.holds(outputs)))

    def __str__(self) -> str:
        return " and ".join(map(str, self)) or "there is an output"


@dataclass(frozen=True, eq=False)
class Weighted:
    """A weighted sum of columns, or of conditions, which count as 1 where they hold."""

    terms: list[tuple[float, OutputColumn | Condition]]

    def of(self, outputs: Outputs) -> Array:
        total = np.zeros(outputs.size)
        with np.errstate(all="ignore"):
            for weight, term in self.terms:
                total += weight * (term.holds(outputs) if isinstance(term, Condition) else outputs[term])
        return total

    def __str__(self) -> str:
        terms = sorted(self.terms, key=lambda term: -abs(term[0]))
        words = [f"{weight:+.3g} {f'if {term}' if isinstance(term, Condition) else term}" for weight, term in terms]
        if len(words) > _TERMS_SHOWN + 1:
            words[_TERMS_SHOWN:] = [f"{len(words) - _TERMS_SHOWN} more terms"]
        return f"the sum ({', '.join(words)})"


def conditions(outputs: Outputs, reading: OutputReading, values: int = 8) -> Iterator[Condition]:
    """That the reading has one of its commonest `values`, or is at most one of its quantiles."""
    read = outputs[reading]
    found, counts = np.unique(read[~np.isnan(read)], return_counts=True)
    is_partial = counts.sum() < outputs.size
    if len(found) < (1 if is_partial else 2):
        return
    of_symbols = isinstance(reading, OutputColumn) and reading.of_symbols
    repeated = np.flatnonzero(counts >= (2 if len(found) > values else 1))
    for value in found[repeated[np.argsort(-counts[repeated], kind="stable")[:values]]].tolist():
        yield Condition(reading, "is", value, f"{outputs.symbols[int(value)]!r:.200}" if of_symbols else "")
    if of_symbols:
        return
    if len(found) > 2:
        # Common values are set apart, so that flags such as -1 do not crowd out the quantiles of the other values.
        common = counts >= max(_COMMON * counts.sum(), 2)
        ranks = np.cumsum(np.where(common, 0, counts))
        cuts = np.union1d(found[common], found[np.searchsorted(ranks, _LEVELS * ranks[-1])])
        yield from (Condition(reading, "is at most", cut) for cut in cuts[cuts < found[-1]].tolist())
    if is_partial:
        yield Condition(reading, "is at most", np.inf, "infinity")
