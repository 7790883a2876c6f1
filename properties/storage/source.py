"""Writes objects as Python source, for the snippet that replays a refutation."""

import base64
import dataclasses
import functools
import inspect
import math
import re
import sys
import sysconfig
import types
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from hypothesis.strategies import SearchStrategy

from properties.storage.fields import is_default

# Marks a guarantee's fields that only steer generation, which a replay does not need.
GENERATES = {"generates": True}

_FLOORS = ("impl", "properties", "theory")
_LONGEST_LITERAL = 2_000  # entries of an array that is written out


def replay_snippet(subject: object, guarantee: object, instance: object, **options: object) -> str:
    script = _Script()
    parts = ", ".join(
        script.named(value, name)
        for name, value in {"subject": subject, "guarantee": guarantee, "instance": instance}.items()
    )
    script.imports.add("import properties")
    given = ", ".join(f"{name}={value!r}" for name, value in options.items())
    return script.text(f"properties.replay({parts}, {given})")


class _Script:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self._folders: dict[str, None] = {}
        self._lines: list[str] = []
        self._names: dict[int, tuple[str, object]] = {}  # holds each object, so that its id is not reused

    def text(self, last: str) -> str:
        paths = [f"sys.path.append({folder!r})" for folder in self._folders]
        opening = ["import sys", *paths] if paths else []
        return "\n".join([*opening, *sorted(self.imports), *self._lines, last])

    def named(self, value: object, name: str) -> str:
        if id(value) not in self._names:
            written = self._written(value)
            taken = {taken for taken, _ in self._names.values()} | {
                line.split()[1].split(".")[0] for line in self.imports
            }
            while name in taken:
                name += "_"
            self._lines.append(f"{name} = {written}")
            self._names[id(value)] = name, value
        return self._names[id(value)][0]

    def _source(self, value: Any) -> str:
        """Objects compared by identity hold the arrays and may be shared, so each gets a line of its own."""
        if dataclasses.is_dataclass(value) and type(value).__eq__ is object.__eq__ and not isinstance(value, type):
            return self.named(value, re.sub(r"(?<!^)(?=[A-Z])", "_", type(value).__name__).lower())
        return self._written(value)

    def _written(self, value: Any) -> str:
        if isinstance(value, np.generic):
            value = value.item()
        if type(value) is float and not math.isfinite(value):
            return f"float({str(value)!r})"
        if value is None or type(value) in (bool, int, float, str):
            return repr(value)
        if type(value) in (list, tuple):
            items = ", ".join(map(self._source, value))
            return f"[{items}]" if type(value) is list else f"({items},)" if len(value) == 1 else f"({items})"
        if isinstance(value, Mapping) and type(value) in (dict, types.MappingProxyType):
            return "{" + ", ".join(f"{self._source(k)}: {self._source(v)}" for k, v in value.items()) + "}"
        if isinstance(value, np.ndarray) and value.dtype in (np.int64, np.float64, np.bool_):
            if 0 < value.size <= _LONGEST_LITERAL and np.isfinite(value).all():
                self.imports.add("import numpy")
                return f"numpy.array({value.tolist()})"
        elif isinstance(value, np.random.Generator):  # the engine hands learners a new one anyway
            self.imports.add("import numpy")
            return "numpy.random.default_rng(0)"
        elif isinstance(value, SearchStrategy):
            self.imports.add("import hypothesis.strategies")
            return "hypothesis.strategies.nothing()"
        elif isinstance(value, functools.partial):
            self.imports.add("import functools")
            return self._call("functools.partial", [value.func, *value.args], value.keywords)
        return self._imported(value) or self._constructed(value) or self._pickled(value)

    def _call(self, function: str, arguments: list[Any], keywords: Mapping[str, Any]) -> str:
        written = [*map(self._source, arguments), *(f"{k}={self._source(v)}" for k, v in keywords.items())]
        return f"{function}({', '.join(written)})"

    def _constructed(self, value: Any) -> str | None:
        if not dataclasses.is_dataclass(value) or isinstance(value, type):
            return None
        fields = [field for field in dataclasses.fields(value) if field.init]
        maker = self._imported(type(value))
        if maker is None or {field.name for field in fields} != inspect.signature(type(value)).parameters.keys():
            return None
        needed = [field.name for field in fields if not _can_omit(field, getattr(value, field.name))]
        return self._call(maker, [], {name: getattr(value, name) for name in needed})

    def _imported(self, value: Any) -> str | None:
        name, module = getattr(value, "__qualname__", None), getattr(value, "__module__", None)
        if not (isinstance(name, str) and isinstance(module, str)):
            return None
        floor = module.partition(".")[0]
        for home in [floor, module] if floor in _FLOORS else [module]:
            found = functools.reduce(
                lambda owner, part: getattr(owner, part, None), name.split("."), sys.modules.get(home)
            )
            if found is value and self._reachable(home):
                self.imports.add(f"import {home}")
                return f"{home}.{name}"
        return None

    def _reachable(self, module: str) -> bool:
        """Whether a fresh interpreter can import the module, if need be from a folder noted here."""
        parts = module.split(".")
        file = getattr(sys.modules.get(module), "__file__", None)
        if parts[0] in _FLOORS or parts[0] in sys.stdlib_module_names:
            return True
        if module == "__main__" or file is None or not all(part.isidentifier() for part in parts):
            return False
        path = Path(file).resolve()
        path = path.parent if path.name == "__init__.py" else path.with_name(path.name.partition(".")[0])
        if list(path.parts[-len(parts) :]) != parts:
            return False
        if not path.is_relative_to(Path(sysconfig.get_path("purelib")).resolve()):
            self._folders[str(path.parents[len(parts) - 1])] = None
        return True

    def _pickled(self, value: Any) -> str:
        """A frozen copy, for lambdas, closures and whatever else has no name to import."""
        home = sys.modules.get(getattr(value, "__module__", None) or "")
        by_value = home is not None and not self._reachable(home.__name__)
        try:
            if by_value:
                cloudpickle.register_pickle_by_value(home)
            packed = base64.b64encode(zlib.compress(cloudpickle.dumps(value))).decode()
        except Exception:
            return f"put_here_your({type(value).__name__!r})"
        finally:
            if by_value:
                cloudpickle.unregister_pickle_by_value(home)
        self.imports |= {"import base64", "import pickle", "import zlib"}
        if callable(value):
            name = getattr(value, "__qualname__", type(value).__name__)
            self._lines.append(f"# {name!r} cannot be imported, so it is frozen below; to test a fix, put it there.")
        return f"pickle.loads(zlib.decompress(base64.b64decode({packed!r})))"


def _can_omit(field: "dataclasses.Field[Any]", value: object) -> bool:
    optional = field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING
    return optional and ("generates" in field.metadata or is_default(field, value))
