"""A manuscript as its marks, or, where it has none, as the bounds that it states."""

import bisect
import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import sympy

from theory.manuscripts.chains import Link, links_of
from theory.manuscripts.files import Problem
from theory.manuscripts.layout import Layout
from theory.manuscripts.links import Finding, check, stands_for_more
from theory.manuscripts.reading import claim_of, names_in
from theory.manuscripts.scanner import Formula, scan
from theory.parsing.formulas import read, render
from theory.parsing.hidden import is_hidden
from theory.parsing.quantities import bracket_end, is_opaque
from theory.parsing.source import printable

MAX_SUGGESTIONS = 100
_LETTER = r"(?:O|\\Omega|\\Theta|[ΩΘÕ])"
_STYLE = r"\\(?:mathcal|mathscr|mathrm|operatorname|cal|tilde|widetilde)\s*\{?\s*"
_WRAPPER = re.compile(
    rf"(?:{_STYLE})*(?<![A-Za-z\\]){_LETTER}(?![A-Za-z])[\s}}]*(?:_(?:\{{[^{{}}]*\}}|\\?[A-Za-z]+))?\s*(?=\(|\{{\()"
)
_PLACEHOLDER = re.compile(r"[{( ]*\\[cl]?dots?[ )}]*")


@dataclass(frozen=True)
class Bound:
    """One O(...), Omega(...) or Theta(...)."""

    file: Path
    line: int
    latex: str
    read: str  # empty if it was refused
    problem: str

    def __str__(self) -> str:
        reading = f"read as {self.read}" if self.read else f"not read: {self.problem}"
        return printable(f"{self.file}:{self.line}: bound: {self.latex}, {reading}")


class Manuscript:
    def __init__(self, path: Path) -> None:
        """Reads the files, and decides nothing yet. Raises `ValueError` if they cannot be read at all."""
        found = scan(path)
        self.path, self._formulas = path, found.formulas
        self.problems: list[Problem] = found.problems
        self.marks = [links_of(formula) for formula in found.formulas if formula.marked]
        self._parameters = names_in(dict.fromkeys(Layout(given.tokens).text for given in found.givens))

    def check(self, link: Link, seconds: float, *, explained: bool = False) -> Finding:
        return check(link, self._parameters, seconds, explained=explained)

    def bounds(self) -> list[Bound]:
        return [bound for formula in self._with_bounds for bound in _bounds(formula)]

    def suggestions(self) -> list[Link]:
        """The links f = O(g) in which f is a formula, and not the name of something. Each is listed once."""
        links: dict[object, Link] = {}
        for link in (link for formula in self._with_bounds for link in links_of(formula)):
            if _WRAPPER.search(link.right.latex):
                links.setdefault((link.left.latex, link.sign.latex, link.right.latex, link.conditions), link)
        return list(itertools.islice(filter(self._is_self_contained, links.values()), MAX_SUGGESTIONS))

    @functools.cached_property
    def _with_bounds(self) -> list[Formula]:
        return [f for f in self._formulas if any(re.search("O|Theta|[ΩΘÕ]", token.text) for token in f.tokens)]

    def _is_self_contained(self, link: Link) -> bool:
        if not (link.conditions or names_in([f"${link.left.latex}$"]) & names_in([f"${link.right.latex}$"])):
            return False
        try:
            claim = claim_of(link, signed=False)
        except ValueError:
            return False
        parts = sympy.preorder_traversal(claim.sides)
        plain = (part for part in parts if not (is_hidden(part) or isinstance(part, sympy.Sum)))
        return not any(map(is_opaque, plain)) and not stands_for_more(link, claim, self._parameters)


def _bounds(formula: Formula) -> Iterator[Bound]:
    layout = Layout(formula.tokens)
    try:
        pieces = layout.pieces()
    except ValueError as error:
        if found := _WRAPPER.search(layout.text.replace(r"\left", "")):
            yield Bound(
                formula.opener.file.path, formula.opener.line, layout.text[found.start() :][:200], "", str(error)
            )
        return
    texts = [piece.text + " " * bool(re.search(r"\\[A-Za-z]+$", piece.text)) for piece in pieces]
    text, starts, end = "".join(texts), [0, *itertools.accumulate(map(len, texts))], 0
    while found := _WRAPPER.search(text, end):
        try:
            end = bracket_end(text, found.end())
        except ValueError:
            end = len(text)
        if not _PLACEHOLDER.fullmatch(text, found.end(), end):
            token = layout.token_at(pieces[bisect.bisect_right(starts, found.start()) - 1].start)
            latex = re.sub(r" (?![A-Za-z])", "", " ".join(text[found.start() : end].split()))
            latex = "{" * (latex.count("}") - latex.count("{")) + latex
            yield Bound(token.file.path, token.line, latex, *_reading(latex))


@functools.lru_cache(maxsize=4096)
def _reading(latex: str) -> tuple[str, str]:
    try:
        reading = read(f"${latex}$")
    except ValueError as error:
        return "", re.sub(r" \(at position.*", "", str(error), flags=re.DOTALL)
    subscript = f"_{','.join(sorted(reading.depends))}" * bool(reading.depends)
    return f"{reading.wrapper or ''}{subscript}({render(reading.expression)})", ""
