"""Refusals of text that the grammar could read, but that may well mean something else."""

import re

from sympy import Expr

from theory.formulas.reading import applications
from theory.formulas.reading.cursor import BRACKETS, Cursor
from theory.formulas.reading.names import Lexeme

_VALUES = ("number", "name", "quantity")
_BINDS_TO_THE_LEFT = ("^", "*", "/", "!", *_VALUES, "function", "frac", "sqrt", *BRACKETS)


def require_plain_product(cursor: Cursor) -> None:
    """Refuse neighbours that are more likely prose, or a formula whose layout was lost."""
    left, right, after = cursor.last, cursor.next, cursor.ahead(1).kind
    if "word" in (left.kind, right.kind):
        word = left if left.kind == "word" else right
        raise cursor.error(f"unknown function or word {word.text}; write * to multiply by it", word)
    if "\n" in cursor.gap and not cursor.source.is_latex:
        raise cursor.error("a line break between two factors may be a lost fraction bar; write * or /")
    after_whole_number = left.kind == "number" and cursor.tokens[cursor.index - 2].kind not in ("^", "**")
    is_closed = left.kind in (")", "}") or (left.kind == "name" and cursor.tokens[cursor.index - 2].kind == "^")
    coefficient = cursor.source.is_latex and is_closed and after in ("name", "function", "frac", "sqrt", "(")
    if right.kind == "number" and (after_whole_number or not (coefficient or after in ("^", "**"))):
        raise cursor.source.ambiguity(f"...*{right.text}", f"...^{right.text}", right.start)
    if after_whole_number and cursor.sees("frac", "{", "number", "}", "{", "number", "}"):
        raise cursor.error("ambiguous: a number before a fraction; write + or *")


def require_power(cursor: Cursor, name: str, base: str) -> None:
    """Refuse a superscript on a name that is as likely an index or a transpose. The cursor is after the ^."""
    raised = any(token.font.endswith("raised") and token.text.rpartition("_")[0] == name for token in cursor.tokens)
    script = "".join(token.text for token in cursor.tokens[cursor.index : cursor.index + 7])
    if (raised and not re.match(r"\{?[2-9]", script)) or re.match(r"\{\([tijl][-+]1\)\}", script):
        raise cursor.source.ambiguity(f"({base})^...", f"{base}_... for an index", cursor.last.start)
    transposed = base.isalnum() and re.match(r"[A-Zuvwxy](?:_|$)", name) and re.match(r"T|\{T\}", script)
    if transposed and cursor.ahead(1 if cursor.sees("name") else 3).kind in ("name", "quantity"):
        raise cursor.error("ambiguous: this may be a transpose; write * after it if it is a power")


def require_no_call(cursor: Cursor, name: str, first: Lexeme) -> None:
    """In f^2(x) and f^{-1}(x), the bracket is no factor. The cursor is after the power that begins at `first`."""
    if cursor.sees("(") and applications.role(name, cursor.tokens, cursor.index) == "function":
        power = cursor.since(first)
        raise cursor.source.ambiguity(f"{power}*(...)", f"{name}(...) raised to a power", cursor.next.start)


def require_visible(cursor: Cursor, opener: int, value: Expr) -> None:
    """TeX prints no braces, so its reader sees 2{a + b} as 2a + b. The cursor is after the closing brace."""
    depth, is_sum, inside = 0, False, cursor.tokens[opener + 1 : cursor.index - 1]
    for place, token in enumerate(inside):
        depth += (token.kind in BRACKETS) - (token.kind in BRACKETS.values())
        is_sum |= token.kind in ("+", "-") and depth == 0 and place > 0
    before = cursor.tokens[opener - 1].kind  # the end, if nothing is
    after_factor = before in (*_VALUES, ")", "}")
    operand = after_factor or before in ("-", "*", "/") or cursor.next.kind in _BINDS_TO_THE_LEFT
    signed = after_factor and inside[0].kind in ("+", "-")  # a{+b}
    raised_product = value.is_Mul and inside[0].kind in ("number", "name") and cursor.sees("^")
    if cursor.source.is_latex and ((value.is_Add and is_sum and operand) or raised_product or signed):
        problem = "ambiguous: braces are not printed; use brackets here, or drop the braces"
        raise cursor.error(problem, cursor.tokens[opener])


def require_number(cursor: Cursor, name: Lexeme) -> None:
    """Refuse a vector or a matrix, which obeys other laws. Between bars it gives a number."""
    is_vector = name.font.startswith("bold") or "vec" in name.text.split("_")[1:]
    if is_vector and not (cursor.tokens[cursor.index - 2].kind == cursor.next.kind == "|"):
        written = cursor.source.quote(name.start, name.end)
        raise cursor.error(f"{written} is a vector or a matrix, and only its norm is read", name)
