"""The one given that would settle a link: what is left of it without the terms that its two sides share."""

import re

from theory.formulas.reading.quantities import term_end
from theory.formulas.reading.source import MAX_LENGTH
from theory.sources.latex.chains import Excerpt
from theory.sources.latex.letters import squeezed

_REACHES_ON = re.compile(r"\\(?:sum|prod|int|sup|inf|max|min|lim|mathbb\{E\})(?![A-Za-z])")
_SAME = {r"\leqslant": r"\le", r"\geqslant": r"\ge", r"\leq": r"\le", r"\geq": r"\ge"}
_EXACT = ("=", "<", "<=", ">", ">=")


def given_for(link: Excerpt) -> str:
    """In the author's macros."""
    return _remainder(link.left.written, link.sign.latex, link.right.written) if _can_be_given(link) else ""


def place_that_states(link: Excerpt) -> str:
    """Where a condition says just what the link does, or nothing."""
    if not _can_be_given(link):
        return ""
    forms = {_plain(link.stated), _plain(_remainder(link.left.latex, link.sign.latex, link.right.latex))}
    return next((place for text, place in link.conditions if forms & {*map(_plain, (text, *text.split(";")))}), "")


def _can_be_given(link: Excerpt) -> bool:
    return link.kind in _EXACT and len(link.stated) <= MAX_LENGTH


def _plain(latex: str) -> str:
    latex = re.sub(r"\\[lg]eq(?:slant)?(?![A-Za-z])", lambda sign: _SAME[sign[0]], latex)
    return re.sub(r"\s", "", latex)


def _remainder(left: str, sign: str, right: str) -> str:
    lefts, rights = _summands(left), _summands(right)
    for term in list(lefts):
        if twin := next((other for other in rights if _plain(other) == _plain(term)), None):
            lefts.remove(term)
            rights.remove(twin)
    left, right = (" ".join(terms).removeprefix("+").strip() or "0" for terms in (lefts, rights))
    return f"{left} {sign} {right}"


def _summands(latex: str) -> list[str]:
    """Each with its sign. A sum or a supremum may reach to the end of the side, so all from there on is one."""
    text, start, terms = latex if latex.startswith("-") else f"+ {latex}", 0, list[str]()
    while start < len(text):
        end = term_end(text, start + 1, in_bars=False)
        is_whole = text[end : end + 1] in ("+", "-") and not squeezed(text[start:end]).endswith(("^", "_"))
        if not is_whole or _REACHES_ON.search(text, start, end):
            end = len(text)
        terms.append(text[start:end].strip())
        start = end
    return terms
