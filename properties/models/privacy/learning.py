"""Learns events that may be far likelier on one of two inputs. They are only guesses, which other runs must bear out.

Each run is kept as one bit for each condition, so that counting and combining conditions is cheap.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from impl.points import Array
from properties.models.privacy.events import Condition, Event, Weighted, conditions
from properties.models.privacy.limits import shown_loss
from properties.models.privacy.outputs import OutputColumn, OutputReading, Outputs
from properties.models.privacy.score_table import score_table

_MOST_COLUMNS = 48  # that get conditions of their own
_LONGEST_RULE = 12
_MOST_TERMS = 40
_WORDS_FOR_COVARIANCES = 512
_SCORE_TAILS = np.array([0.5, 0.35, 0.22, 0.14, 0.08, 0.045, 0.025, 0.013, 0.006, 0.002, 5e-4])


class EventLearner:
    """The first outputs of each input fix the conditions, and `add` takes any number more."""

    def __init__(self, one: Outputs, other: Outputs, delta: float) -> None:
        self._both, self._half, self._delta = one.joined(other), one.size, delta
        columns = self._most_telling()
        self._linear = list(self._linear_readings(columns))
        readings: list[OutputReading] = [*columns, *self._linear, *self._differences(columns)]
        self._conditions = [one for reading in readings for one in self._conditions_on(reading)]
        self._bits: tuple[list[Array], list[Array]] = [], []
        self._runs = 0
        self.add(one, other)

    def add(self, one: Outputs, other: Outputs) -> None:
        self._runs += one.size
        for kept, outputs in zip(self._bits, (one, other), strict=True):
            bits = np.zeros((len(self._conditions) + 1, -(-outputs.size // 64) * 8), np.uint8)
            used = -(-outputs.size // 8)
            for row, condition in zip(bits, self._conditions, strict=False):
                row[:used] = np.packbits(condition.holds(outputs))
            bits[-1, :used] = np.packbits(np.ones(outputs.size, bool))  # which of the bits stand for runs
            kept.append(bits.view(np.uint64))

    def events(self) -> list[Event]:
        if not self._conditions:
            return []
        bits = np.stack([np.concatenate(kept, axis=1) for kept in self._bits])
        bits, runs = bits[:, :-1], bits[:, -1]
        rules = [*self._rules(bits, runs), *self._rules(bits[::-1], runs[::-1])]
        leading = dict.fromkeys(rule[0].reading for rule in rules if rule[0].relation not in ("is", "is not"))
        scores = dict.fromkeys(
            [*leading, *self._fitted(bits, runs), *self._linear, *score_table(self._both, 4 * _MOST_COLUMNS)]
        )
        return [*rules, *(Event([one]) for score in scores for one in self._tails(score))]

    def _most_telling(self) -> list[OutputColumn]:
        """The columns that vary, or if they are many, those whose lower halves differ most between the inputs."""
        columns = [one for one, read in self._both.columns.items() if (read != read[0]).any()]
        if len(columns) <= _MOST_COLUMNS:
            return columns
        read = np.nan_to_num([self._both[one] for one in columns], nan=-np.inf)
        median = np.sort(read)[:, self._half, None]
        gaps = sum(
            abs(side[:, : self._half].sum(1) - side[:, self._half :].sum(1)) for side in (read < median, read > median)
        )
        return [columns[place] for place in np.sort(np.argsort(-gaps, kind="stable")[:_MOST_COLUMNS])]

    def _conditions_on(self, reading: OutputReading) -> Iterator[Condition]:
        yield from conditions(self._both, reading)
        if isinstance(reading, OutputColumn) and reading.of_symbols:
            return
        # An output may be impossible on one input, beyond the range that was seen there.
        sides = self._both[reading].reshape(2, -1)
        high, low = np.fmax.reduce(sides, axis=1).min(), np.fmin.reduce(sides, axis=1).max()
        for cut, beyond in ((high, sides > high), (np.nextafter(low, -np.inf), sides < low)):
            if np.count_nonzero(beyond) > 8:
                yield Condition(reading, "is at most", float(cut))

    def _is_dense(self, column: OutputColumn) -> bool:
        return not column.of_symbols and bool((abs(self._both[column]) < 1e100).all())

    def _linear_readings(self, varying: list[OutputColumn]) -> Iterator[Weighted]:
        """The plain sum, and Fisher's discriminant, which also finds noise that cancels."""
        is_wide = len(varying) == _MOST_COLUMNS
        columns = list(filter(self._is_dense, self._both.columns if is_wide else varying))
        if len(columns) < 2:
            return
        sides = np.array([self._both[one] for one in columns]).reshape(len(columns), 2, -1)
        means = sides.mean(axis=2)
        gaps, centred = means[:, 0] - means[:, 1], (sides - means[:, :, None])[:, :, :2048].reshape(len(columns), -1)
        floor = 1e-9 * (centred.var(axis=1) + gaps**2) + 1e-100
        if is_wide:
            weights = gaps / (centred.var(axis=1) + floor)
        else:
            weights = np.linalg.solve(centred @ centred.T / centred.shape[1] + np.diag(floor), gaps)
        yield Weighted([(1.0, one) for one in columns])
        if weights.any():
            yield Weighted(list(zip((weights / abs(weights).max()).tolist(), columns, strict=True)))

    def _differences(self, columns: list[OutputColumn]) -> Iterator[Weighted]:
        """Of adjacent columns that share much of their noise, as running totals do."""
        for before, after in pairwise(filter(self._is_dense, columns)):
            first, second = self._both[before][:2048], self._both[after][:2048]
            if (second - first).var() < 0.7 * second.var() and len(np.unique(second)) > len(second) / 4:
                yield Weighted([(1.0, after), (-1.0, before)])

    def _rules(self, bits: Array, kept: Array) -> Iterator[Event]:
        """Adds the condition that shows the greatest loss, for as long as that grows."""
        rule, best = list[Condition](), -np.inf
        while len(rule) < _LONGEST_RULE:
            hits = _ones(bits & kept[:, None])
            hits = np.concatenate([hits, _ones(kept)[:, None] - hits], axis=1)
            losses = shown_loss(hits[0], hits[1], self._runs, 2.0, self._delta)
            if losses.max() <= best:
                return
            best, (is_opposite, place) = losses.max(), divmod(int(losses.argmax()), len(self._conditions))
            rule.append(self._conditions[place].opposite(self._both) if is_opposite else self._conditions[place])
            kept = kept & (~bits[:, place] if is_opposite else bits[:, place])
            yield Event(rule)

    def _fitted(self, bits: Array, runs: Array) -> Iterator[Weighted]:
        """Sums of conditions that estimate the log ratio of an output's chances, by forward least squares."""
        gaps = np.subtract(*_ones(bits)) / self._runs
        some, count = (
            np.concatenate(bits[:, :, :_WORDS_FOR_COVARIANCES], axis=1),
            _ones(runs[:, :_WORDS_FOR_COVARIANCES]).sum(),
        )
        means = _ones(some) / count
        variances = means * (1 - means) + 8 / count
        yield from self._votes(gaps, means)
        chosen, factor, left, sizes = list[int](), np.zeros((_MOST_TERMS, len(gaps))), gaps.copy(), set[int]()
        for deviations in (3.5, 2.3):
            while len(chosen) < _MOST_TERMS:
                merits = left**2 / variances * self._runs / 2
                merits[chosen] = 0
                if merits[place := int(merits.argmax())] < deviations**2:
                    break
                covariances = _ones(some & some[place]) / count - means * means[place] - factor[:, place] @ factor
                row = factor[len(chosen)] = covariances / np.sqrt(variances[place])
                row[place] = factor[len(chosen), place] = np.sqrt(variances[place])
                left, variances = left - row * left[place] / row[place], np.maximum(variances - row**2, 8 / count)
                chosen.append(place)
            sizes.add(len(chosen))
        for size in sorted(sizes - {0, 1}):
            upper = np.triu(factor[:size, chosen[:size]])
            yield self._sum(chosen[:size], np.linalg.solve(upper.T @ upper, gaps[chosen[:size]]))

    def _votes(self, gaps: Array, means: Array) -> Iterator[Weighted]:
        """One condition of each column, for a leak that is spread too thinly for any of them to stand out."""
        evenest = {
            self._conditions[place].reading: int(place) for place in np.argsort(-abs(means - 0.5), kind="stable")
        }
        places = [place for reading, place in evenest.items() if isinstance(reading, OutputColumn) and gaps[place]]
        if len(places) > 2:
            yield self._sum(places, gaps[places])
            yield self._sum(places, np.ones(len(places)))  # for columns that all move alike

    def _sum(self, places: list[int], weights: Array) -> Weighted:
        scaled = (weights / abs(weights).max()).tolist()
        return Weighted([(weight, self._conditions[place]) for weight, place in zip(scaled, places, strict=True)])

    def _tails(self, score: OutputReading) -> Iterator[Condition]:
        ordered = np.sort(self._both[score][~np.isnan(self._both[score])])
        ranks = (_SCORE_TAILS * len(ordered)).astype(int)
        for cut in np.unique(ordered[ranks]).tolist():
            yield Condition(score, "is at most", cut)
        for cut in np.unique(ordered[np.searchsorted(ordered, ordered[-1 - ranks]) - 1]).tolist():
            yield Condition(score, "is above", cut)


def _ones(bits: Array) -> Array:
    return np.asarray(np.bitwise_count(bits).sum(axis=-1, dtype=np.int64))
