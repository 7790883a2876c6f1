"""Finds the built-in papers and their statements, so that adding one edits no list."""

import difflib
import importlib
import pkgutil
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from theory.results import Statement


@dataclass(frozen=True)
class Paper:
    """Heads the statements whose ids start with `name` and a colon. `versions` says, in Markdown, which were read."""

    name: str
    authors: str
    title: str
    year: int
    versions: str = ""


@cache
def papers() -> tuple[Paper, ...]:
    """The `PAPER` of each folder here that has one, the earliest first."""
    folders = [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]) if found.ispkg]
    declared = (getattr(importlib.import_module(f"theory.{folder}"), "PAPER", None) for folder in folders)
    return tuple(sorted(filter(None, declared), key=lambda paper: paper.year))


@cache
def statements() -> tuple[Statement, ...]:
    """Every statement, in the papers' order."""
    found: dict[str, Statement] = {}
    for value in _declared(mentioning=""):
        if found.setdefault(value.id, value) is not value:
            raise ValueError(f"two statements have the id {value.id}")
    return tuple(found[claim_id] for claim_id in sorted(found, key=_paper_order))


def statement(claim_id: str) -> Statement:
    """The statement with this id, such as "realizable:2.3"."""
    quickly = (entry for entry in _declared(mentioning=f'"{claim_id}"') if entry.id == claim_id)
    return next(quickly, None) or find(claim_id, {entry.id: entry for entry in statements()})


def _declared(*, mentioning: str) -> Iterator[Statement]:
    """In the modules whose text holds this, since importing them all takes over a second."""
    for paper in papers():
        for file in sorted(Path(__file__).with_name(paper.name).glob("[!_]*.py")):
            if mentioning in file.read_text(encoding="utf-8"):
                values = vars(importlib.import_module(f"theory.{paper.name}.{file.stem}")).values()
                yield from (value for value in values if isinstance(value, Statement))


def find(claim_id: str, known: Mapping[str, Statement]) -> Statement:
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


def _paper_order(claim_id: str) -> tuple[int, str]:
    paper, _, label = claim_id.partition(":")
    return [one.name for one in papers()].index(paper), re.sub(r"\d+", lambda number: number[0].zfill(4), label)
