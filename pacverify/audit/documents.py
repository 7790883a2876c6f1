"""Which source reads a file."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theory.sources.links import Document

_OURS = re.compile(
    r"""^\s*(?:\[\s*["']?variables["']?\s*\]|variables\s*[.=]|\[\[\s*(?:claims|steps)\s*\]\](?s:.*)\bsays\s*=)""",
    re.MULTILINE,
)
_LOOKED_AT = 200_000  # bytes


def read(path: Path, root: Path | None = None, *, everything: bool = False) -> "Document":
    """Raises a `ValueError` that names the file and the place in it."""
    if not path.is_file():
        raise ValueError(f"{path}: {'it is a folder' if path.is_dir() else 'there is no such file'}")
    if is_manuscript(path):
        from theory.sources.latex import document as manuscript

        return manuscript.read(path, root, everything=everything)
    from theory.sources.toml import document as table

    return table.read(path)


def read_each(paths: list[Path], root: Path | None, *, everything: bool) -> list["Document"]:
    """A file that another includes is audited there, where its macros are known, even if that one is not named."""
    named = {path.resolve(): read(path, root, everything=everything) for path in paths}
    found = {
        path: document
        for path, document in named.items()
        if not any(path in other.files for other in named.values() if other is not document)
    }
    parts = [path for path in paths if path.resolve() in found and is_manuscript(path) and not _is_main(path)]
    for main in dict.fromkeys(main for part in parts for main in _mains_above(part, root)):
        with suppress(ValueError, OSError):  # nobody has asked about this file
            whole = read(main, root, everything=everything)
            if included := whole.files & found.keys() & {part.resolve() for part in parts}:
                shown = frozenset(included.union(*(found.pop(path).files for path in included)))
                found[main.resolve()] = whole.only(shown)
    return list(found.values())


def _mains_above(part: Path, root: Path | None) -> list[Path]:
    """In its folder, and in those above it as far as the root."""
    top = (root or part.parent).resolve()
    folders = (folder for folder in part.resolve().parents if folder.is_relative_to(top))
    files = (file for folder in folders for file in sorted(folder.glob("*.tex")) if file.resolve().is_relative_to(top))
    return [Path(os.path.relpath(file)) for file in files if file.is_file() and _is_main(file)]


def _is_main(path: Path) -> bool:
    return bool(re.search(r"(?m)^[^%\n]*\\documentclass", _opening(path)))


def _opening(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(_LOOKED_AT)
    return data.decode(json.detect_encoding(data), "replace").replace("\r", "\n")


def of_statements(claims: list[str]) -> list["Document"]:
    """Of these statements of the two papers, or of all."""
    import theory
    from theory.sources.links import Document
    from theory.sources.statements.papers import links_of

    chosen = [theory.statement(claim) for claim in claims] if claims else theory.statements()
    documents = [Document(statement.id, [[link] for link in links_of(statement)]) for statement in chosen]
    if not (documents := [document for document in documents if document.marks]):
        raise ValueError("there is no bound to audit in the statements chosen")
    return documents


def is_manuscript(path: Path) -> bool:
    return path.suffix.lower() in (".tex", ".ltx")


def is_collected(path: Path, *, named: bool) -> bool:
    """Other tools use TOML too, so such a file must also have our table of variables, or our kind of entry."""
    if is_manuscript(path):
        return named
    stem = path.stem.lower()
    if path.suffix.lower() != ".toml" or not (named or stem.startswith("audit_") or stem.endswith("_audit")):
        return False
    return bool(_OURS.search(_opening(path)))  # one of ours with a bad byte must not be skipped
