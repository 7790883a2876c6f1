r"""A plain E, as in (E X)^2 \le E X^2, is an expectation unless it seems to be a number, a set or a matrix."""

import re
from dataclasses import replace

from theory.sources.latex.chains import Excerpt

_E = r"(?<![\\A-Za-z_^])(?<![a-z]\{)E"
_OPERAND = r"\s*(?:\^\{?2\}?\s*[(\[]|[A-Z](?![a-z]{2})(?![A-Z]{2})|\\(?:\||sum|exp|xi|lVert)|\|\s*[A-Za-z]|e\^)"
_APPLIED = re.compile(rf"{_E}(?={_OPERAND})")
_ALONE = re.compile(rf"{_E}(?!{_OPERAND}|\s*[(\[]|[A-Za-z])")
_RANDOM = re.compile(r"random|i\.i\.d|independent|\\sim|Var|\\Pr")
_MATRICES = re.compile(r"\\\||Vert|\\top|\^\{?(?:T|-1)|[Tt]r\b|det")


def with_expectations(link: Excerpt) -> Excerpt:
    texts = " ; ".join((link.left.latex, link.right.latex, *(text for text, _ in link.conditions)))
    if not _APPLIED.search(texts) or _ALONE.search(texts) or (_MATRICES.search(texts) and not _RANDOM.search(texts)):
        return link
    left, right = (replace(side, latex=_marked(side.latex)) for side in (link.left, link.right))
    conditions = tuple((_marked(text), place) for text, place in link.conditions)
    return replace(link, left=left, right=right, chain=tuple(map(_marked, link.chain)), conditions=conditions)


def _marked(latex: str) -> str:
    return _APPLIED.sub(r"\\mathbb{E}", latex)
