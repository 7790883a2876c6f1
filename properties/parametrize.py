"""One pytest item for each pair of a reduction and a guarantee."""

import functools
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from properties.engine.promise import Guarantee, Subject, name_of
from properties.examining import Prepared, check
from properties.storage.fields import fields_of

_LONGEST_OPTION = 24


def parametrize_with_checks(
    reductions: Iterable[Subject] | Mapping[str, Subject],
    guarantees: Iterable[Guarantee] | Mapping[str, Guarantee],
    *,
    witnesses: str | os.PathLike[str] | None = None,
) -> Any:
    """Decorates `def test(reduction, check): check(reduction)`. Dictionaries give the items names of your own.

    `check` is `properties.check` with the guarantee and `witnesses` filled in, and takes its other options.
    """
    import pytest

    subjects = _named("reductions", reductions, name_of)
    for _, subject in subjects:
        if not callable(subject):
            raise ValueError(f"a reduction must be a callable (task, oracle, rng), not {subject!r}")
    # Prepared once, so that the reductions share the instances generated for a guarantee.
    checks = [
        (name, functools.partial(check, guarantee=Prepared(guarantee), witnesses=witnesses))
        for name, guarantee in _named("guarantees", guarantees, _with_options)
    ]
    items = [
        pytest.param(subject, one, id=f"{first}-{second}") for first, subject in subjects for second, one in checks
    ]
    return pytest.mark.parametrize(("reduction", "check"), items)


def _named(what: str, given: Any, name: Any) -> list[tuple[str, Any]]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise ValueError(f"{what} must be a list or a dictionary, not {given!r}")
    named = list(given.items()) if isinstance(given, Mapping) else [(name(one), one) for one in given]
    if not named:
        raise ValueError(f"{what} is empty, so nothing would be checked")
    return named


def _with_options(guarantee: Any) -> str:
    if isinstance(guarantee, type):
        return guarantee.__name__
    options = ",".join(f"{name}={_short(value)}" for name, value in fields_of(guarantee, defaults=False).items())
    return f"{name_of(guarantee)}({options})" if options else name_of(guarantee)


def _short(value: object) -> str:
    """Never an address or a set's order, since xdist needs every worker to give an item the same name."""
    if value is None or isinstance(value, int | float | str):
        text = str(value)
    elif isinstance(value, list | tuple):
        text = ("[{}]" if isinstance(value, list) else "({})").format(",".join(map(_short, value)))
    else:
        text = name_of(value)
    return re.sub(r"\s", "", text) if len(text) <= _LONGEST_OPTION else f"{text[: _LONGEST_OPTION - 3]}..."
