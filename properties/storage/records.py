"""Objects as JSON data and back. Reading builds only arrays and the classes in `stored_types`, and imports nothing."""

import hashlib
import json
import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from impl.limits import TooLarge
from properties.pac.instance import Instance
from properties.storage.fields import fields_of
from properties.storage.stored_types import stored_names, stored_types

_DTYPES = ("bool", "int8", "int16", "int32", "int64", "uint8", "float32", "float64")
_DEEPEST = 24


class NotData(ValueError):
    """The object holds code, such as a function, a strategy or a user's own class."""


def to_data(value: Any, *, defaults: bool = True, depth: int = 0) -> Any:
    """Without `defaults`, a field that has its default is left out, so that a new one changes nothing."""

    def inner(item: Any) -> Any:
        return to_data(item, defaults=defaults, depth=depth + 1)

    if depth > _DEEPEST:
        raise NotData(f"it is nested over {_DEEPEST} deep")
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or type(value) in (bool, int, str) or (type(value) is float and math.isfinite(value)):
        return value
    if type(value) is list:
        return list(map(inner, value))
    if type(value) is tuple:
        return {"type": "tuple", "items": list(map(inner, value))}
    if isinstance(value, Mapping) and all(type(key) is str for key in value):
        return {"type": "dict", "items": {key: inner(item) for key, item in value.items()}}
    if type(value) is np.ndarray and value.dtype.name in _DTYPES and value.size and np.isfinite(value).all():
        return {"type": "array", "dtype": value.dtype.name, "items": value.tolist()}
    if type(value) is np.random.Generator:  # the engine hands learners a new one anyway
        return {"type": "generator"}
    if type(value) not in stored_names():
        raise NotData(f"it holds a {type(value).__name__}")
    fields = fields_of(value, defaults=defaults)
    return {"type": stored_names()[type(value)], "fields": {name: inner(item) for name, item in fields.items()}}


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
            if name not in stored_types():
                raise ValueError(f"{name[:60]!r} is not one of pacverify's data types, unless of a newer release")
            return _built(name, stored_types()[name], {key: from_data(item, depth + 1) for key, item in fields.items()})
    raise ValueError(f"cannot read {str(data)[:60]}")


def instance_from(data: Any) -> Instance:
    """Raises `ValueError` unless it can be run, or the subject would be blamed for crashing on it."""
    if not isinstance(instance := from_data(data), Instance):
        raise ValueError("it holds no instance")
    task = instance.task
    if not (hasattr(task.hypotheses, "labelings") and callable(task.learner) and callable(task.loss)):
        raise ValueError("its task lacks a class, a learner or a loss")
    try:
        with suppress(TooLarge):
            _ = str(instance), instance.cost, instance.opt
    except Exception as error:
        raise ValueError(f"its instance is not valid: {error}") from error
    return instance


def digest(data: Any) -> str:
    """Of JSON data, whatever a formatter does to its layout, its order of keys and its spelling of numbers."""
    respelled = json.loads(json.dumps(data), parse_float=lambda text: int(x) if (x := float(text)).is_integer() else x)
    return hashlib.sha256(json.dumps(respelled, sort_keys=True).encode()).hexdigest()[:12]


def _built(name: str, maker: Any, arguments: dict[str, Any]) -> Any:
    try:
        return maker(**arguments)
    except Exception as error:
        raise ValueError(f"its {name} is not valid: {error}") from error
