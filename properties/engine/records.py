"""Objects as JSON data and back. Reading builds only arrays and this package's own dataclasses, and imports nothing."""

import dataclasses
import math
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

# Where the dataclasses that an instance is made of live. Their constructors only check and store their arguments.
_HOMES = ("impl.", "properties.instance.", "properties.guarantees.", "properties.strategies.")
_FLOORS = ("impl", "properties")
_DTYPES = ("bool", "int8", "int16", "int32", "int64", "uint8", "float32", "float64")
_DEEPEST = 24


class NotData(ValueError):
    """The object holds code, such as a function, a strategy or a user's own class."""


def to_data(value: Any, depth: int = 0) -> Any:
    if depth > _DEEPEST:
        raise NotData(f"it is nested over {_DEEPEST} deep")
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or type(value) in (bool, int, str) or (type(value) is float and math.isfinite(value)):
        return value
    if type(value) is list:
        return [to_data(item, depth + 1) for item in value]
    if type(value) is tuple:
        return {"type": "tuple", "items": [to_data(item, depth + 1) for item in value]}
    if isinstance(value, Mapping) and all(type(key) is str for key in value):
        return {"type": "dict", "items": {key: to_data(item, depth + 1) for key, item in value.items()}}
    if type(value) is np.ndarray and value.dtype.name in _DTYPES and value.size and np.isfinite(value).all():
        return {"type": "array", "dtype": value.dtype.name, "items": value.tolist()}
    if type(value) is np.random.Generator:  # the engine hands learners a new one anyway
        return {"type": "generator"}
    name = type_name(type(value))
    if name is None:
        raise NotData(f"it holds a {type(value).__name__}")
    fields = [field.name for field in dataclasses.fields(value) if field.init]
    return {"type": name, "fields": {field: to_data(getattr(value, field), depth + 1) for field in fields}}


def from_data(data: Any, depth: int = 0) -> Any:
    """Raises `ValueError` for anything that `to_data` does not write."""
    if depth > _DEEPEST:
        raise ValueError(f"it is nested over {_DEEPEST} deep")
    match data:
        case None | bool() | int() | float() | str():
            return data
        case list():
            return [from_data(item, depth + 1) for item in data]
        case {"type": "tuple", "items": list(items)}:
            return tuple(from_data(items, depth))
        case {"type": "dict", "items": dict(items)}:
            return {key: from_data(item, depth + 1) for key, item in items.items()}
        case {"type": "array", "dtype": dtype, "items": items} if dtype in _DTYPES:
            return _built("array", np.array, {"object": items, "dtype": dtype})
        case {"type": "generator"}:
            return np.random.default_rng(0)
        case {"type": str(name), "fields": dict(fields)}:
            if (maker := _type_named(name)) is None:
                raise ValueError(f"{name!r} is not one of pacverify's data types")
            return _built(name, maker, {key: from_data(item, depth + 1) for key, item in fields.items()})
    raise ValueError(f"cannot read {str(data)[:60]}")


def type_name(kind: type) -> str | None:
    """The public name where there is one, since that will not move. None for a type that is not ours."""
    for home in (kind.__module__.partition(".")[0], kind.__module__):
        if _type_named(name := f"{home}.{kind.__name__}") is kind:
            return name
    return None


def _type_named(name: str) -> type | None:
    home, _, last = name.rpartition(".")
    found = vars(sys.modules[home]).get(last) if home.partition(".")[0] in _FLOORS and home in sys.modules else None
    ours = isinstance(found, type) and dataclasses.is_dataclass(found) and f"{found.__module__}.".startswith(_HOMES)
    return found if ours else None


def _built(name: str, maker: Any, arguments: dict[str, Any]) -> Any:
    try:
        return maker(**arguments)
    except Exception as error:
        raise ValueError(f"its {name} is not valid: {error}") from error
