"""The built-in papers and their statements. Each paper is a folder here, with a `PAPER` and an `INDEX`."""

import difflib
import importlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from theory.results import Statement

T = TypeVar("T")

_FOLDERS = ("realizable", "juntas")  # the earliest paper first


@dataclass(frozen=True)
class Paper:
    """Heads the statements whose ids start with `name` and a colon. `versions` says, in Markdown, which were read."""

    name: str
    authors: str
    title: str
    year: int
    versions: str = ""


def papers() -> tuple[Paper, ...]:
    return tuple(importlib.import_module(f"theory.{folder}").PAPER for folder in _FOLDERS)


@cache
def statements() -> tuple[Statement, ...]:
    """Every statement, in the papers' order."""
    return tuple(map(statement, _modules()))


def statement(claim_id: str) -> Statement:
    """The statement with this id, such as "realizable:2.3"."""
    values = vars(importlib.import_module(find(claim_id, _modules()))).values()  # all modules would take over a second
    return next(value for value in values if isinstance(value, Statement) and value.id == claim_id)


@cache
def _modules() -> dict[str, str]:
    indices = {folder: importlib.import_module(f"theory.{folder}").INDEX for folder in _FOLDERS}
    return {
        f"{folder}:{label}": f"theory.{folder}.{module}"
        for folder, index in indices.items()
        for label, module in index.items()
    }


def find(claim_id: str, known: Mapping[str, T]) -> T:
    if claim_id in known:
        return known[claim_id]
    close = [name for name in known if name.endswith(f":{claim_id}")]
    close = close or difflib.get_close_matches(claim_id, known)
    hint = (
        f"did you mean {' or '.join(close)}?"
        if close
        else "`pacverify show` lists them; with --paper, only that paper's are known"
    )
    raise ValueError(f"unknown claim id {claim_id!r}; {hint}")
