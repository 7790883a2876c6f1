"""Reads outputs of any form into columns of numbers. What a column holds for one output depends on no other output."""

import dataclasses
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from decimal import Decimal
from itertools import chain, islice, zip_longest
from numbers import Real
from typing import Any, NamedTuple, Protocol

import numpy as np

from impl.points import Array
from properties.engine.calling import Misuse

MOST_COLUMNS = 4096

_MOST_SYMBOLS = 100_000
_PLAIN = {float, int, bool, str, type(None), np.float64, np.int64, np.bool_}


class _Absent:
    """In place of a part that one output lacks."""


_ABSENT = _Absent()


class OutputReading(Protocol):
    """A number for each output, or NaN where it has none. Its `str` says what it is."""

    def of(self, outputs: "Outputs", /) -> Array: ...


class OutputColumn(NamedTuple):
    """One place in an output. Values that are not numbers, such as flags, are called symbols, and get codes."""

    name: str
    of_symbols: bool = False

    def of(self, outputs: "Outputs") -> Array:
        return outputs.columns[self] if self in outputs.columns else np.full(outputs.size, np.nan)

    def __str__(self) -> str:
        return self.name


@dataclasses.dataclass
class Outputs:
    """Of several runs. `outputs[reading]` is computed once."""

    size: int
    columns: dict[OutputColumn, Array]
    symbols: Sequence[Hashable] = ()  # by their codes
    _read: dict[OutputReading, Array] = dataclasses.field(default_factory=dict)

    def __getitem__(self, reading: OutputReading) -> Array:
        if reading not in self._read:
            self._read[reading] = reading.of(self)
        return self._read[reading]

    def joined(self, other: "Outputs") -> "Outputs":
        columns = {one: np.concatenate([self[one], other[one]]) for one in self.columns | other.columns}
        return Outputs(self.size + other.size, columns, self.symbols)


class _Parts(dict[str, Any]):
    """The parts of a mapping, a set or a dataclass. Each key is what follows the whole's name in the part's."""


def frozen(output: Any) -> Any:
    """A copy that the subject cannot change later, made of tuples, `_Parts` and hashable values."""
    if type(output) in _PLAIN:
        return output
    if isinstance(output, list | tuple):
        return tuple(output) if _PLAIN.issuperset(map(type, output)) else tuple(map(frozen, output))
    if isinstance(output, np.ndarray):
        return frozen(output.tolist())
    if isinstance(output, Mapping):
        return _Parts({f"[{key!r}]": frozen(value) for key, value in output.items()})
    if isinstance(output, Set):
        return _Parts(dict.fromkeys(sorted(f" holding {member!r}" for member in output), True))
    if dataclasses.is_dataclass(output):
        return _Parts({f".{one.name}": frozen(getattr(output, one.name)) for one in dataclasses.fields(output)})
    if isinstance(output, Hashable) and not hasattr(output, "__array__"):
        return output
    if (array := np.asarray(output)).ndim or array.dtype != object:
        return frozen(array.tolist())
    raise Misuse(f"a mechanism must return numbers, arrays, containers of them or a hashable value, not {output!r:.80}")


class OutputReader:
    """Keeps the columns and the symbols' codes, so that they mean the same in all that it reads."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self._codes: dict[Hashable, int] = {}
        self._symbols: list[Hashable] = []
        self._has_repeated = False

    @property
    def never_repeats(self) -> bool:
        """Whether it has read many symbols, and none of them twice."""
        return len(self._symbols) > 100 and not self._has_repeated

    def of_array(self, array: Array) -> Outputs:
        """Each row is one output."""
        places = list(islice(np.ndindex(array.shape[1:]), MOST_COLUMNS))
        names = ["output" + "".join(f"[{index}]" for index in place) for place in places]
        self.names.update(names)
        rows = np.array(array.reshape(len(array), -1)[:, :MOST_COLUMNS].T, dtype=np.float64, order="C")
        if np.isnan(rows).any():
            raise FloatingPointError(names[np.isnan(rows).any(axis=1).argmax()])
        return Outputs(len(array), dict(zip(map(OutputColumn, names), rows, strict=True)))

    def of_list(self, outputs: Sequence[Any]) -> Outputs:
        """They must be `frozen`. Both methods raise `FloatingPointError` with the place of a NaN."""
        return Outputs(len(outputs), dict(self._columns("output", outputs)), self._symbols)

    def coded(self, name: str, symbols: Sequence[Hashable]) -> Outputs:
        codes = np.array([self._code(one) for one in symbols], dtype=np.float64)
        return Outputs(len(symbols), {OutputColumn(name, of_symbols=True): codes}, self._symbols)

    def _columns(self, name: str, values: Sequence[Any]) -> Iterator[tuple[OutputColumn, Array]]:
        if name not in self.names and len(self.names) >= MOST_COLUMNS:
            return
        self.names.add(name)
        kinds = set(map(type, values))
        numbers = {kind for kind in kinds - {bool} if issubclass(kind, Real | Decimal)}
        if numbers:
            found = values if kinds == numbers else [one if type(one) in numbers else np.nan for one in values]
            column = np.array(found, dtype=np.float64)
            if any(type(values[row]) in numbers for row in np.flatnonzero(np.isnan(column)).tolist()):
                raise FloatingPointError(name)
            yield OutputColumn(name), column
        if symbols := kinds - numbers - {tuple, _Parts, _Absent}:
            codes = [self._code(one) if type(one) in symbols else np.nan for one in values]
            yield OutputColumn(name, of_symbols=True), np.array(codes, dtype=np.float64)
        if tuple in kinds:
            yield from self._columns(f"len({name})", [len(one) if type(one) is tuple else _ABSENT for one in values])
            entries = zip_longest(*(one if type(one) is tuple else () for one in values), fillvalue=_ABSENT)
            for place, entry in enumerate(entries):
                yield from self._columns(f"{name}[{place}]", entry)
        if _Parts in kinds:
            parts = [one if type(one) is _Parts else _Parts() for one in values]
            for key in dict.fromkeys(chain.from_iterable(parts)):
                if name + key in self.names or len(self.names) < MOST_COLUMNS:
                    yield from self._columns(name + key, [one.get(key, _ABSENT) for one in parts])

    def _code(self, symbol: Hashable) -> float:
        if (code := self._codes.get(symbol)) is not None:
            self._has_repeated = True
            return code
        if len(self._symbols) == _MOST_SYMBOLS:
            return np.nan
        self._codes[symbol] = len(self._symbols)
        self._symbols.append(symbol)
        return self._codes[symbol]
