"""The fields of a dataclass, and which of them have their defaults."""

import dataclasses
from typing import Any


def fields_of(value: Any, *, defaults: bool) -> dict[str, Any]:
    """The arguments that build a dataclass again; none for any other object."""
    fields = [field for field in dataclasses.fields(value) if field.init] if dataclasses.is_dataclass(value) else []
    values = [(field, getattr(value, field.name)) for field in fields]
    return {field.name: item for field, item in values if defaults or not is_default(field, item)}


def is_default(field: "dataclasses.Field[Any]", value: object) -> bool:
    default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
    return value is default or (_is_plain(value) and _is_plain(default) and value == default)


def _is_plain(value: Any) -> bool:
    """Whether `==` gives one answer, as it does not for an array."""
    if type(value) in (tuple, dict):
        return all(map(_is_plain, value.values() if type(value) is dict else value))
    return type(value) in (bool, int, float, str)
