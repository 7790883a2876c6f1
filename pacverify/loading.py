"""Finds the subject and the guarantee that a command line names."""

import functools
import importlib
import importlib.util
import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import properties


def load(target: str) -> Any:
    """The object named by MODULE:NAME or FILE.py:NAME. Importing it runs that module, as `python` would."""
    where, _, name = target.rpartition(":")
    if not (where and name):
        raise ValueError(f"expected MODULE:FUNCTION, such as my_module:my_reduction, not {target!r}")
    try:
        module = _import(where)
    except (Exception, SystemExit) as error:
        raise ValueError(f"cannot import {where}: {type(error).__name__}: {error}") from error
    try:
        return functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        raise ValueError(f"{where} has no {name}") from None


def load_subject(target: str) -> Any:
    if not callable(subject := load(target)):
        raise ValueError(f"{target} is a {type(subject).__name__}, not a function")
    return subject


def load_guarantee(name: str) -> Any:
    """A built-in guarantee, in any letter case and with or without hyphens, or a user's own as MODULE:NAME."""
    if ":" in name:
        found = load(name)
    else:
        built_in = {n: value for n in properties.__all__ if hasattr(value := getattr(properties, n), "promises")}
        found = {_plain(n): value for n, value in built_in.items()}.get(_plain(name))
        if found is None:
            raise ValueError(f"unknown guarantee {name!r}; choose from {', '.join(built_in)}, or give MODULE:NAME")
    if not hasattr(found, "promises"):
        raise ValueError(f"{name} is not a guarantee")
    try:
        return found() if isinstance(found, type) else found
    except TypeError as error:
        raise ValueError(f"{name} needs arguments, so build it in a module and give MODULE:NAME ({error})") from None


def _import(where: str) -> ModuleType:
    if not where.endswith(".py"):
        sys.path.insert(0, os.getcwd())
        return importlib.import_module(where)
    path = Path(where).resolve(strict=True)
    sys.path.insert(0, str(path.parent))
    name = path.stem if path.stem not in sys.modules else f"{path.stem}_subject"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _plain(name: str) -> str:
    return re.sub(r"[-_ ]|\(\)$", "", name).lower()
