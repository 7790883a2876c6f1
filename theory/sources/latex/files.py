"""The files of a manuscript, as TeX's tokens. Only those within its folder, or a wider one if named, are opened."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from theory.sources.files import decoded

MAX_BYTES = 8_000_000  # in all, counting a file each time that it is included
_LEAST_BYTES = 2_000  # what including a file counts for, however short it is


@dataclass(frozen=True, eq=False)
class File:
    path: Path
    text: str

    @property
    def is_style(self) -> bool:
        return self.path.suffix in (".sty", ".cls")


class TexToken(NamedTuple):
    """A token that a macro produced has the place of the macro's call."""

    kind: str  # "command", "text", "space", "paragraph", "parameter", "directive", or one of { } $
    text: str
    file: File
    line: int
    start: int
    end: int
    depth: int = 0  # through how many macros it has passed


class Unreadable(ValueError):
    """The manuscript as a whole is beyond a limit."""


_VERBATIM = r"verbatim|Verbatim|lstlisting|minted|comment|filecontents|alltt"
_TOKEN = re.compile(
    r"(?P<text>[^\\{}$%#\s][^\\{}$%#\n]*)"
    rf"|(?P<skipped>\\begin *\{{(?P<name>(?:{_VERBATIM})\*?)\}}(?s:.*?)(?:\\end *\{{(?P=name)\}}|(?P<open>\Z))"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s\[{*]).{0,500}?(?P=fence)|\\(?:url|href)\{[^{}#\n]*\})"
    r"|(?P<command>\\(?:[A-Za-z@]+|(?s:.)))"
    r"|(?P<sign>[{}$])|(?P<parameter>#+[1-9]?)"
    r"|(?P<paragraph>\n(?:[^\S\n]*\n)+)|(?P<space>[^\S\n]+|\n)"
    r"|%+[^\S\n]*(?i:pacverify)[^\S\n]*:(?P<directive>.*)"
    r"|(?P<comment>%.*(?:\n[^\S\n]*+(?!\n))?)"
)


_COMMENT_OPENING = re.compile(r"%+[^\w%\n]*(pac[-_ ]verify|[A-Za-z]{7,11}\b)[^\S\n]*(:?)[^\w\n]*(\w*)", re.IGNORECASE)


def tokenize(file: File) -> list[TexToken]:
    tokens, line = [], 1
    for match in _TOKEN.finditer(file.text):
        kind, text = match.lastgroup or "", match[0]
        if kind == "skipped" and match["open"] is not None:
            raise Unreadable(f"{file.path}:{line}: this {match['name']} environment is never closed")
        if kind == "directive":
            tokens.append(TexToken(kind, match[kind], file, line, *match.span(kind)))
        elif kind == "comment" and _is_mistyped_directive(text):
            tokens.append(TexToken("directive", text, file, line, *match.span()))  # which the scanner refuses
        elif kind not in ("skipped", "comment"):
            tokens.append(TexToken(text if kind == "sign" else kind, text, file, line, *match.span()))
        line += text.count("\n")
    return tokens


def _is_mistyped_directive(comment: str) -> bool:
    """As '% pacverify check' and '% pacverfy: check' are. '% pacverify reads this file' is an ordinary comment."""

    def resembles(word: str, *others: str) -> bool:
        return bool(difflib.get_close_matches(word.lower(), others, 1, 0.75))

    found = _COMMENT_OPENING.match(comment)
    return bool(
        found and resembles(found[1], "pacverify") and (found[2] or resembles(found[3], "check", "given", "skip"))
    )


class RootFolder:
    def __init__(self, main: Path, root: Path | None = None) -> None:
        self.main, self._root, self._bytes = main, main.parent.resolve(), 0
        if root and self._root.is_relative_to(root.resolve()):
            self._root = root.resolve()

    def find(self, name: str, suffix: str, beside: File) -> Path | None:
        """Raises `ValueError` if the name leads out of the folder, by a link too. No such file is looked at."""
        names = [] if name.endswith(suffix) else [name + suffix]
        if name.endswith(suffix) or suffix == ".tex":
            names.append(name)
        paths = [folder / name for folder in (self.main.parent, beside.path.parent) for name in names]
        try:
            within = [path for path in paths if path.resolve().is_relative_to(self._root)]
            found = next((path for path in within if path.is_file()), None)
        except (OSError, RuntimeError, ValueError):  # too long a name, or a loop of links
            return None
        if found is None and paths[0] not in within:
            raise ValueError(f"{name} is outside the manuscript's folder, so it was not read; --root names a wider one")
        return found

    def open(self, path: Path) -> File:
        self._bytes += max(path.stat().st_size, _LEAST_BYTES)
        if self._bytes > MAX_BYTES:
            raise Unreadable(f"{path}: the manuscript is too large; the limit is {MAX_BYTES:,} bytes, includes counted")
        data = path.read_bytes()
        # An accent in some older encoding is replaced, which can spoil no more than the formula that holds it.
        return File(path, decoded(data, "replace"))
