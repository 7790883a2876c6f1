"""How witnesses and baselines say where an instance came from: under which guarantee, and by which choices."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from fractions import Fraction
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from properties.engine.outline import outline_of
from properties.pac.instance import Instance
from properties.search.branches import Branch
from properties.search.examples import Example, rebuild
from properties.storage.fields import fields_of
from properties.storage.records import NotData, digest, to_data
from properties.storage.stored_types import stored_names

Recipe = dict[str, Any]

_CODE = "(code)"
_LONGEST_OPTION = 200  # characters, beyond which a digest stands for it
_DEEPEST_CONTENT = 5


def described(guarantee: Any) -> tuple[dict[str, Any], bool]:
    """The guarantee's name with the options that it was given, and whether that says all about it."""
    options: dict[str, Any] = {}
    all_data = _is_built_in(guarantee)
    for name, value in fields_of(guarantee, defaults=False).items():
        if name == "budget":  # has no bearing on which instances are promised
            continue
        try:
            data, whole = described(value) if _is_built_in(value) else (to_data(value, defaults=False), True)
        except NotData:
            data, whole = _CODE, False
        options[name] = data if len(json.dumps(data)) <= _LONGEST_OPTION else digest(data)
        all_data &= whole
    return {"name": type(guarantee).__name__, "options": options}, all_data


def names_in(option: Any) -> Any:
    """What the code in a guarantee's options is called. It tells apart most guarantees that `described` does not."""
    if _is_built_in(option):
        fields = fields_of(option, defaults=False).items()
        return {name: found for name, value in fields if name != "budget" and (found := names_in(value))}
    if isinstance(option, list | tuple):
        return sorted({found for found in map(names_in, option) if isinstance(found, str)})
    if isinstance(option, SearchStrategy) or _is_data(option):
        return None
    named = option if isinstance(option, FunctionType | type) else type(option)
    return None if _is_ours(named) else named.__qualname__


def _is_ours(named: Any) -> bool:
    """The inner names and fields of our own code may change, so none is stored."""
    return str(named.__module__).partition(".")[0] in ("theory", "impl", "properties")


def _is_data(value: object) -> bool:
    try:
        to_data(value)
    except NotData:
        return False
    return True


def recipe_of(instance: Any, family: int, choices: Sequence[Any], branch: Branch | None) -> Recipe:
    recipe = {"family": family, "choices": list(map(_spelled, choices)), "digest": fingerprint(instance)}
    return recipe | ({"branch": list(branch)} if branch else {})


def require_recipe(data: Any) -> None:
    match data:
        case {"family": int(family), "choices": list(choices), "digest": str(digits)} if family >= 0:
            for choice in choices:
                _unspelled(choice)
            _branch(data)
            if len(digits) == 12 and set(digits) <= set("0123456789abcdef"):
                return
    raise ValueError("a recipe lacks its family, its choices or its digest")


def rebuilt(recipe: Recipe, families: Sequence[SearchStrategy[Any]]) -> Example[Any] | None:
    """None if these families no longer make the recipe's instance."""
    if recipe["family"] >= len(families):
        return None
    example = rebuild(families[recipe["family"]], list(map(_unspelled, recipe["choices"])), _branch(recipe))
    if example is None or fingerprint(example.value) != recipe["digest"]:
        return None
    return example if "content" not in recipe or _content(example.value) == recipe["content"] else None


def with_content(recipe: Recipe, families: Sequence[SearchStrategy[Any]]) -> Recipe:
    """A fingerprint hardly sees inside a user's own object, so the recipe gets a digest of what that holds.

    It is taken from fresh copies, which no run has changed, and left out unless two of them agree.
    """
    first, second = (rebuilt(recipe, families) for _ in range(2))
    if first and second and (content := _content(first.value)) == _content(second.value):
        return recipe | {"content": content}
    return recipe


def fingerprint(instance: Any) -> str:
    """Stored, so it rests on none of our wording or inner names. Rounded, to be the same on every processor."""
    if isinstance(instance, Instance):
        task = instance.task
        parts = [task.eps, task.delta, task.hypotheses, task.learner, task.loss, instance.distribution]
        outline = [*map(_outline, parts), {name: _outline(value) for name, value in task.model.items()}]
    else:
        outline = [_outline(instance), dict(outline_of(instance).parameters)]
    return _rounded_digest(outline)


def _content(instance: Any) -> str:
    return _rounded_digest(_held(instance, _DEEPEST_CONTENT))


def _held(value: Any, depth: int) -> Any:
    """The numbers and text within a value, apart from those in our own types."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, int | float | str):
        return value
    if isinstance(value, Fraction):
        return str(value)
    if depth == 0 or isinstance(value, FunctionType | ModuleType | type) or _is_ours(type(value)):
        return None
    if isinstance(value, list | tuple):
        return [_held(item, depth - 1) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((_held(item, depth - 1) for item in value), key=json.dumps)
    if not isinstance(value, Mapping):
        value = fields_of(value, defaults=False) if is_dataclass(value) else getattr(value, "__dict__", {})
    return [_held(item, depth - 1) for item in value.values()]


def _rounded_digest(data: Any) -> str:
    return digest(json.loads(json.dumps(data), parse_float=lambda text: f"{float(text):.6g}"))


def _branch(recipe: Recipe) -> Branch | None:
    match recipe.get("branch"):
        case None:
            return None
        case ["extreme" | "climbing" | "moved" as kind, int(number)] if number >= 0:
            return Branch(kind, number)
    raise ValueError("a recipe's branch must be its kind and its number")


def _outline(part: object) -> Any:
    try:
        return to_data(part, defaults=False)
    except NotData:
        return stored_names().get(type(part), type(part).__name__)


def _is_built_in(guarantee: object) -> bool:
    return type(guarantee).__module__.startswith("properties.") and hasattr(guarantee, "promises")


def _spelled(choice: Any) -> Any:
    return {type(choice).__name__: choice.hex()} if isinstance(choice, bytes | float) else choice


def _unspelled(choice: Any) -> Any:
    match choice:
        case bool() | int() | str():
            return choice
        case {"bytes": str(digits)}:
            return bytes.fromhex(digits)
        case {"float": str(digits)} if len(digits) < 30:
            with suppress(OverflowError):
                return float.fromhex(digits)
    raise ValueError(f"cannot read the choice {str(choice)[:60]}")
