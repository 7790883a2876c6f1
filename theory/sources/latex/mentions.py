"""The bounds that a manuscript mentions: each O(...), Omega(...) and Theta(...), with its reading."""

import bisect
import functools
import itertools
import re
from collections.abc import Iterator

from theory.formulas.printing import render
from theory.formulas.reading.formulas import read
from theory.formulas.reading.quantities import bracket_end
from theory.sources.latex.chains import Excerpt
from theory.sources.latex.layout import Layout
from theory.sources.latex.scanner import Formula
from theory.sources.links import Mention

_LETTER = r"(?:O|\\Omega|\\Theta|[ΩΘÕ])"
_STYLE = r"\\(?:mathcal|mathscr|mathrm|operatorname|cal|tilde|widetilde)\s*\{?\s*"
WRAPPER = re.compile(
    rf"(?:{_STYLE})*(?<![A-Za-z\\]){_LETTER}(?![A-Za-z])[\s}}]*(?:_(?:\{{[^{{}}]*\}}|\\?[A-Za-z]+))?\s*(?=\(|\{{\()"
)
_PLACEHOLDER = re.compile(r"[{( ]*\\[cl]?dots?[ )}]*")


def is_order(link: Excerpt) -> bool:
    return link.kind in ("O", "Omega", "Theta") or bool(WRAPPER.search(link.right.latex))


def mentions_in(formula: Formula) -> Iterator[Mention]:
    layout = Layout(formula.tokens)
    try:
        pieces = layout.pieces()
    except ValueError as error:
        if found := WRAPPER.search(layout.text.replace(r"\left", "")):
            yield Mention(
                formula.opener.file.path, formula.opener.line, layout.text[found.start() :][:200], "", str(error)
            )
        return
    texts = [piece.text + (" " if re.search(r"\\[A-Za-z]+$", piece.text) else "") for piece in pieces]
    text, starts, end = "".join(texts), [0, *itertools.accumulate(map(len, texts))], 0
    while found := WRAPPER.search(text, end):
        try:
            end = bracket_end(text, found.end())
        except ValueError:
            end = len(text)
        if not _PLACEHOLDER.fullmatch(text, found.end(), end):
            token = layout.token_at(pieces[bisect.bisect_right(starts, found.start()) - 1].start)
            latex = re.sub(r" (?![A-Za-z])", "", " ".join(text[found.start() : end].split()))
            latex = "{" * (latex.count("}") - latex.count("{")) + latex
            yield Mention(token.file.path, token.line, latex, *_reading(latex))


@functools.lru_cache(maxsize=4096)
def _reading(latex: str) -> tuple[str, str]:
    try:
        reading = read(f"${latex}$")
    except ValueError as error:
        return "", re.sub(r" \(at position.*", "", str(error), flags=re.DOTALL)
    subscript = f"_{','.join(sorted(reading.depends))}" if reading.depends else ""
    return f"{reading.wrapper or ''}{subscript}({render(reading.expression)})", ""
