"""A folder of refuting instances, for users to commit. docs/regression-tests.md gives the format.

A file is replayed only under the guarantee that it was found under, options included, since under another its instance
might be one that the subject never promised to handle. Options that hold code cannot be compared. There the file holds
Hypothesis's choices, and the guarantee's own strategy builds the instance again, so it is always within the promise.
"""

import dataclasses
import hashlib
import json
import os
import re
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from impl.limits import TooLarge
from properties.engine import search
from properties.engine.attempt import Attempt
from properties.engine.examination import Examination
from properties.engine.records import NotData, from_data, to_data, type_name
from properties.instance import Instance

FORMAT = 1
SUFFIX = ".witness.json"

_LARGEST = 2**20  # bytes of one file
_CODE = "(code)"


class Folder:
    """Reads every file at once, so that a damaged one is named before any work. `notes` says what was done."""

    def __init__(self, path: str | os.PathLike[str], guarantee: object, examinations: list[Examination]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise ValueError(f"witnesses must be the path of a folder, not {path!r}")
        self._path, self._examinations = Path(path), examinations
        if not next(above for above in (self._path, *self._path.absolute().parents) if above.exists()).is_dir():
            raise ValueError(f"cannot keep witnesses in {self._path}: it is a file, or lies under one")
        self._guarantee, self._all_data = described(guarantee)
        self.notes: list[str] = []
        files = sorted(self._path.glob(f"[!.]*{SUFFIX}"))
        records = {file: record for file in files if (record := _read(file, self._guarantee))}
        self._saved = {
            file: (record["promise"], instance)
            for file, record in records.items()
            if (instance := self._instance(file, record))
        }

    def replay(self, seed: int) -> tuple[int, Attempt] | None:
        """On fresh randomness: the draws that once refuted were picked for doing so, and would bias a test."""
        for file, (number, instance) in self._saved.items():
            fresh = np.random.default_rng([seed, int(_digest(file.name), 16)]).integers(2**48)
            if (attempt := self._examinations[number].revisit(instance, int(fresh))).state == "refuted":
                self.notes.append(f"refuted by the saved witness {file}")
                return number, attempt
        if self._saved:
            self.notes.append(f"{len(self._saved)} saved witness{'es' * (len(self._saved) > 1)} replayed")
        return None

    def save(self, number: int, attempt: Attempt) -> None:
        """Failing to save is a note, so that it never hides the refutation."""
        instance = attempt.instance
        record = {"format": FORMAT, "guarantee": self._guarantee, "promise": number, "summary": str(instance)}
        try:
            text = self._text(record, attempt)
            stem = re.sub(r"\W+", "-", f"{self._guarantee['name']} {instance.family}".lower(), flags=re.ASCII)[:60]
            file = self._path / f"{stem}-{_digest(text)}{SUFFIX}"
            _create(file, text)
            self.notes.append(f"saved the witness as {file}")
        except (NotData, OSError) as error:
            self.notes.append(f"could not save the witness: {error}")

    def _text(self, record: dict[str, Any], attempt: Attempt) -> str:
        with suppress(ValueError):
            if self._all_data:
                require_runnable(from_data(data := to_data(attempt.instance)))
                return laid_out({**record, "instance": data})
        recipe = {
            "family": self._examinations[record["promise"]].origins[attempt][0],
            "choices": [spelled(choice) for choice in search.CHOICES[attempt.instance]],
            "digest": fingerprint(attempt.instance),
        }
        return laid_out({**record, "recipe": recipe})

    def _instance(self, file: Path, record: dict[str, Any]) -> Instance | None:
        if record["promise"] < len(self._examinations):
            if self._all_data and "instance" in record:
                return record["instance"]  # type: ignore[no-any-return]
            families, recipe = self._examinations[record["promise"]].families, record.get("recipe")
            if recipe and recipe["family"] < len(families):
                instance = search.rebuild(families[recipe["family"]], recipe["choices"])
                if isinstance(instance, Instance) and fingerprint(instance) == recipe["digest"]:
                    return instance
        self.notes.append(f"{file} was not replayed: this guarantee no longer generates its instance")
        return None


def _read(file: Path, guarantee: dict[str, Any]) -> dict[str, Any] | None:
    """None for a witness of another guarantee."""
    try:
        if not file.is_file() or file.stat().st_size > _LARGEST:
            raise ValueError(f"it is not a file of at most {_LARGEST:,} bytes")
        match record := json.loads(file.read_bytes()):
            case {"format": int(version)} if version > FORMAT:
                pass
            case {"format": 1, "guarantee": dict(), "promise": int(number)} if number >= 0:
                return {**record, **_content(record)} if record["guarantee"] == guarantee else None
            case _:
                raise ValueError("it lacks a format, a guarantee or a promise")
    except (ValueError, OSError, RecursionError) as error:
        raise ValueError(f"the witness {file} is damaged: {error}. Restore it or delete it") from None
    raise ValueError(f"the witness {file} has format {version}, but this pacverify reads {FORMAT}; upgrade pacverify")


def _content(record: dict[str, Any]) -> dict[str, Any]:
    match record:
        case {"instance": data}:
            if isinstance(instance := from_data(data), Instance):
                require_runnable(instance)
                return {"instance": instance}
        case {"recipe": {"family": int(family), "choices": list(choices), "digest": str()} as recipe} if family >= 0:
            return {"recipe": {**recipe, "choices": [unspelled(choice) for choice in choices]}}
    raise ValueError("it holds neither an instance nor a recipe")


def require_runnable(instance: Instance) -> None:
    """Or the subject would be blamed for crashing on it."""
    task = instance.task
    if not (hasattr(task.hypotheses, "labelings") and hasattr(task.learner, "sample_size") and callable(task.loss)):
        raise ValueError("its task lacks a class, a learner or a loss")
    try:
        with suppress(TooLarge):
            _ = str(instance), instance.cost, instance.opt
    except Exception as error:
        raise ValueError(f"its instance is not valid: {error}") from error


def described(guarantee: Any) -> tuple[dict[str, Any], bool]:
    """The guarantee's name with the options that it was given, and whether that says all about it."""
    options: dict[str, Any] = {}
    for name, value in given_options(guarantee).items():
        if name != "budget":  # has no bearing on which instances are promised
            try:
                options[name] = to_data(value)
            except NotData:
                options[name] = _CODE
    all_data = type_name(type(guarantee)) is not None and _CODE not in options.values()
    short = {name: data if len(text := json.dumps(data)) <= 200 else _digest(text) for name, data in options.items()}
    return {"name": type(guarantee).__name__, "options": short}, all_data


def given_options(guarantee: Any) -> dict[str, Any]:
    """The fields of a guarantee that differ from their defaults."""
    if not dataclasses.is_dataclass(guarantee):
        return {}
    values = [(field, getattr(guarantee, field.name)) for field in dataclasses.fields(guarantee) if field.init]
    return {field.name: value for field, value in values if value is not field.default}


def fingerprint(instance: Instance) -> str:
    """Rounded, so that it is the same on every processor."""
    distribution = instance.distribution
    numbers = np.concatenate([np.ravel(distribution.points), distribution.labels, distribution.probabilities])
    return _digest(f"{instance} {' '.join(f'{number:.6g}' for number in numbers)}")


def spelled(choice: Any) -> Any:
    return {type(choice).__name__: choice.hex()} if isinstance(choice, bytes | float) else choice


def unspelled(choice: Any) -> Any:
    match choice:
        case bool() | int() | str():
            return choice
        case {"bytes": str(digits)}:
            return bytes.fromhex(digits)
        case {"float": str(digits)} if len(digits) < 30:
            with suppress(OverflowError):
                return float.fromhex(digits)
    raise ValueError(f"cannot read the choice {str(choice)[:60]}")


def laid_out(record: dict[str, Any]) -> str:
    """One line for each entry, which keeps a table from taking a line for each label."""
    text = "{\n" + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in record.items()) + "\n}\n"
    if len(text) > _LARGEST:
        raise NotData(f"it takes over {_LARGEST:,} bytes")
    return text


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _create(file: Path, text: str) -> None:
    """All or nothing, and never over another file. A name follows from the content, so racing writers agree."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        try:
            os.link(draft, file)
        except OSError:  # it exists already, or the file system has no links
            if not file.exists():
                draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
