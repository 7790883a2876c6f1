"""A folder of refuting instances, for users to commit. docs/files.md gives the format.

A file is replayed only under the guarantee that it was found under, options included, since under another its instance
might be one that the subject never promised to handle. Options that hold code cannot be compared. There the file holds
Hypothesis's choices, and the guarantee's own strategy builds the instance again, so it is always within the promise.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from properties.engine.attempt import Attempt
from properties.search.ground import Ground
from properties.search.stages import revisit
from properties.storage.files import laid_out, read_stored, write_atomically
from properties.storage.recipes import described, rebuilt, recipe_of, require_recipe
from properties.storage.records import digest, instance_from, to_data

FORMAT = 1
SUFFIX = ".witness.json"

_LARGEST = 2**20  # bytes of a file as it is written


class Folder:
    """Reads every file at once, so that a damaged one is named before any work. `notes` says what was done."""

    def __init__(self, path: str | os.PathLike[str], guarantee: object, grounds: list[Ground]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise ValueError(f"witnesses must be the path of a folder, not {path!r}")
        self._path, self._grounds = Path(path), grounds
        self._guarantee, self._all_data = described(guarantee)
        self.notes: list[str] = []
        records = {file: read_stored(file, "witness", FORMAT, self._checked) for file in _files(self._path)}
        self._saved = {
            file: (record["promise"], instance)
            for file, record in records.items()
            if record and (instance := self._instance(file, record)) is not None
        }

    def replay(self, seed: int) -> tuple[int, Attempt] | None:
        """On fresh randomness: the draws that once refuted were picked for doing so, and would bias a test."""
        for file, (number, instance) in self._saved.items():
            fresh = np.random.default_rng([seed, int(digest(file.name), 16)]).integers(2**48)
            if (attempt := revisit(self._grounds[number], instance, int(fresh))).ends_search:
                self.notes.append(f"{attempt.state} by the saved witness {file}")
                return number, attempt
        if self._saved:
            self.notes.append(f"{len(self._saved)} saved witness{'es' * (len(self._saved) > 1)} replayed")
        return None

    def save(self, number: int, attempt: Attempt) -> None:
        """Failing to save is a note, so that it never hides the refutation."""
        stem = re.sub(r"\W+", "-", f"{self._guarantee['name']} {attempt.outline.family}".lower(), flags=re.ASCII)[:60]
        try:
            text = self._text(number, attempt)
            file = self._path / f"{stem}-{digest(text)}{SUFFIX}"
            self._path.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(file):  # the name follows from the content, so racing writers agree
                write_atomically(file, text)
            self.notes.append(f"saved the witness as {file}")
        except (ValueError, OSError) as error:
            self.notes.append(f"could not save the witness: {error}")

    def _text(self, number: int, attempt: Attempt) -> str:
        def holding(**content: Any) -> str:
            record = {"guarantee": self._guarantee, "promise": number, "summary": attempt.outline.text, **content}
            return laid_out({"format": FORMAT, **record, "checksum": checksum(record)}, _LARGEST)

        with suppress(ValueError):  # it holds code, or is too large
            if self._all_data:
                instance_from(data := to_data(attempt.instance))
                return holding(instance=data)
        family, _, example = self._grounds[number].origins[attempt]
        return holding(recipe=recipe_of(example.value, family, example.choices, example.branch))

    def _checked(self, record: dict[str, Any]) -> dict[str, Any] | None:
        """None for a witness of another guarantee."""
        match record:
            case {"guarantee": dict(), "promise": int(number), "checksum": str()} if number >= 0:
                if record["checksum"] != checksum(record):
                    raise ValueError("it was changed after it was saved, and no longer fits its checksum")
            case _:
                raise ValueError("it lacks a guarantee, a promise or a checksum")
        if record["guarantee"] != self._guarantee:
            return None
        if "instance" in record:
            return {**record, "instance": instance_from(record["instance"])}
        if "recipe" not in record:
            raise ValueError("it holds neither an instance nor a recipe")
        require_recipe(record["recipe"])
        return record

    def _instance(self, file: Path, record: dict[str, Any]) -> Any:
        found = None
        if record["promise"] < len(self._grounds):
            if "instance" not in record:
                example = rebuilt(record["recipe"], self._grounds[record["promise"]].families)
                found = example and example.value
            elif self._all_data:
                found = record["instance"]
        if found is None:
            self.notes.append(f"{file} was not replayed: this guarantee no longer generates its instance")
        return found


def checksum(record: dict[str, Any]) -> str:
    """An edited instance may lie outside the promise, where it would refute a correct subject."""
    return digest({key: record[key] for key in ("guarantee", "promise", "instance", "recipe") if key in record})


def _files(folder: Path) -> list[Path]:
    """Not by `glob`, to which a folder that cannot be read is empty."""
    try:
        if not next(above for above in (folder, *folder.absolute().parents) if above.exists()).is_dir():
            raise OSError("it is a file, or lies under one")
        names = os.listdir(folder) if os.path.lexists(folder) else []
    except OSError as error:
        raise ValueError(f"cannot keep witnesses in {folder}: {error.strerror or error}") from None
    return [folder / name for name in sorted(names) if name.endswith(SUFFIX) and not name.startswith(".")]
