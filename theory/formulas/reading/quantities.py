"""Norms, expectations, sums and the like. Each is read as one variable, whose name is its own text."""

import re
from collections.abc import Iterator

from theory.formulas.greek import GREEK, greek_name

BLANK = re.compile(
    r"(?:\s|\$|&(?!&)|~(?!O)|\{\}|\\[,;:!> ()\[\]\\]|\\(?:left|right)\.|\\(?:begin|end)\{(?:equation|align)\*?\}"
    r"|\\(?:(?:text)?color|hspace|label|tag)\*?\{[^{}]*\}"
    r"|\\(?:left|right|middle|mleft|mright|[bB]igg?[lrm]?|q?quad|(?:display|text|script)style|nonumber|notag"
    r"|thinspace|allowbreak|(?:no)?limits|ensuremath|mathop)(?![A-Za-z]))+"
)
NORM_BAR = re.compile(r"\\\||‖|∥|\\[lr]?Vert(?![A-Za-z])|\|\|")
_PIECE = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_OPENERS = {"(", "[", "{", r"\{", r"\langle", "⟨", r"\lceil", r"\lfloor", r"\lvert", r"\lVert"}
_CLOSERS = {")", "]", "}", r"\}", r"\rangle", "⟩", r"\rceil", r"\rfloor", r"\rvert", r"\rVert"}
_BARS = {"|", r"\|", "‖", "∥", r"\vert", r"\Vert"}
_ENDS_A_TERM = re.compile(r"[-+,;=<>]|\\(?:[lg]eq?|[lg]eqslant|[lg]t|in|over|choose|vee|wedge|pm|lor|land)")


def _outermost(text: str, start: int) -> Iterator[re.Match[str]]:
    """The pieces that stand in no bracket, and the brackets' closers, up to a closer that was never opened."""
    depth = 0
    for piece in _PIECE.finditer(text, start):
        depth += (piece[0] in _OPENERS) - (piece[0] in _CLOSERS)
        if depth < 0:
            return
        if depth == 0:
            yield piece


def bracket_end(text: str, start: int) -> int:
    """The position after the bracket that opens at `start`."""
    if closer := next(_outermost(text, start), None):
        return closer.end()
    raise ValueError("a bracket is never closed")


def statement_end(text: str, start: int) -> int | None:
    """The position after the bracket that opens at `start`, if it holds an event, or a bar that is not paired."""
    pieces = list(_outermost(text, start + 1))
    end, kinds = pieces[-1].end() if pieces else start + 1, [piece[0] for piece in pieces]
    unpaired = sum(kind in _BARS for kind in kinds) % 2 or "".join(kinds).count("||") == 1 == kinds.count("|") - 1
    related = any(re.fullmatch(r"[;<>=]|\\(?:[lg]eq?|neq?|in|mid)", kind) for kind in kinds)
    return end + 1 if (unpaired or related) and text.startswith(")", end) else None


def norm_end(text: str, start: int) -> tuple[int, int]:
    """Where the closing bars of a norm begin and end; `start` is just after the opening ones."""
    end = start
    for piece in _outermost(text, start):
        if NORM_BAR.match(text, end):
            break
        end = piece.end()
    closer, content = NORM_BAR.match(text, end), spelled(text[start:end])
    if not closer or not content or content[-1] in "+-/" or any(p[0] == "|" for p in _outermost(content, 0)):
        raise ValueError("the bars of this norm cannot be paired; put brackets around what it holds")
    return closer.span()


def term_end(text: str, start: int, *, in_bars: bool) -> int:
    """Where the term under a sum, product or indexed maximum ends: at the next + or -, or with its bracket."""
    end, bars = start, 0
    for piece in _outermost(text, start):
        if piece[0] in _BARS:
            if in_bars and piece[0] in ("|", r"\vert") and spelled(text[start:end]):
                break
            bars += 0 if piece[0] == "|" == text[piece.end() : piece.end() + 1] else 1
        elif bars % 2 == 0 and _ENDS_A_TERM.fullmatch(piece[0]) and spelled(text[start:end]):
            break
        end = piece.end()
    return end


def spelled(text: str) -> str:
    """One spelling for texts that differ only in spacing, the size of brackets or the shape of a Greek letter."""
    words = []
    for piece in _PIECE.findall(BLANK.sub(" ", NORM_BAR.sub("‖", text))):
        letter = greek_name(piece) if len(piece) == 1 else GREEK.get(piece[1:])
        piece = "\\" + letter if letter else {"‖": "||", r"\lvert": "|", r"\rvert": "|"}.get(piece, piece)
        if not piece.isspace():
            words.append(f"{piece} " if piece[1:].isalpha() else piece)
    text = re.sub(r" (?![A-Za-z])", "", "".join(words))
    return re.sub(r"(?<=[_^])\{([^{}\\])\}", r"\1", text)
