"""Whether a name before a bracket is a function, as in n(eps/2), or a factor, as in k(n - 1)."""

import re
from collections.abc import Sequence
from typing import Literal

from theory.formulas.greek import GREEK
from theory.formulas.reading.cursor import BRACKETS
from theory.formulas.reading.names import Lexeme
from theory.formulas.reading.vocabulary import LOGARITHMS

Role = Literal["function", "factor", "either"]
_FUNCTION_LIKE = re.compile(r"(?:[fg]|omega|Gamma|Phi|Psi|Pi|zeta)(?:_.*)?")
_NAMES = ("name", "word", "quantity")


def before_bracket(tokens: Sequence[Lexeme], index: int) -> bool:
    """Does a bracket follow the token at `index`?"""
    kinds = [token.kind for token in tokens[index + 1 : index + 3]]
    return kinds[0] in ("(", "[", r"\{") or kinds == ["{", "("]


def bare_names(tokens: Sequence[Lexeme]) -> set[str]:
    """The names that stand somewhere without a bracket after them, and so are variables."""
    names = (i for i, token in enumerate(tokens) if token.kind in ("name", "word"))
    return {tokens[i].text for i in names if not before_bracket(tokens, i) or tokens[i - 1].kind in ("^", "sqrt")}


def called_names(tokens: Sequence[Lexeme]) -> set[str]:
    """The names that are evidently functions somewhere."""
    applied = (i for i, token in enumerate(tokens) if token.kind in ("name", "word") and before_bracket(tokens, i))
    return {tokens[i].text for i in applied if role(tokens[i].text, tokens, i + 1) == "function"}


def role(name: str, tokens: Sequence[Lexeme], opener: int) -> Role:
    """Brackets that a product would need suggest a product. Those that it would not need suggest a function."""
    inside, outermost, after = _bracket(tokens, opener + (tokens[opener].kind == "{"))
    kinds = [token.kind for token in outermost]
    if {",", ";"} & {*kinds} or _FUNCTION_LIKE.fullmatch(name):
        return "function"
    variables = [token.text for token in inside if token.kind in _NAMES]
    if {"+", "-", "vee", "wedge", "over", "choose"} & {*kinds[1:]} or name in variables or name in ("e", "pi"):
        return "function" if name == "pi" and len(inside) == len(variables) == 1 else "factor"
    if len(inside) == len(variables) == 1:
        return "function"
    plain = all(token.kind in (*_NAMES, "number", "/", "*", "frac", "{", "}") for token in inside)
    reciprocal = [token.text for token in inside if token.kind in ("number", *_NAMES)][:1] == ["1"]
    multiple = plain and len(variables) == 1 and not reciprocal  # eps/2, 2m
    if after[0] in ("^", "**", "!"):
        return "either" if multiple and "number" in after[1:] else "factor"
    if multiple or (len(inside) == 1 and not variables) or _is_word(name):
        return "function"
    return "factor" if inside and inside[0].text in LOGARITHMS else "either"


def _is_word(name: str) -> bool:
    stem = name.partition("_")[0].rstrip("0123456789")
    return len(stem) > 1 and stem not in GREEK


def _bracket(tokens: Sequence[Lexeme], start: int) -> tuple[list[Lexeme], list[Lexeme], list[str]]:
    """What the bracket at `start` holds, the part of that in no further bracket, and the kinds that follow it."""
    inside: list[Lexeme] = []
    outermost: list[Lexeme] = []
    depth = 1
    for index, token in enumerate(tokens[start + 1 :], start + 1):
        depth -= token.kind in (*BRACKETS.values(), "rangle")
        if depth == 0:
            after = [token.kind for token in tokens[index + 1 : index + 5] if token.kind not in ("{", "}")]
            return inside, outermost, after[:2] or ["end"]
        inside.append(token)
        if depth == 1:
            outermost.append(token)
        depth += token.kind in (*BRACKETS, "langle")
    return inside, outermost, ["end"]
