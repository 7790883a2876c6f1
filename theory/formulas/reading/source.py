"""The user's text with its Unicode respelled in ASCII, and errors that point back into the original."""

import re
import unicodedata
from collections.abc import Iterator

MAX_LENGTH = 2000

_RESPELLED = {
    **dict.fromkeys("−–‐‑﹣", "-"),
    **dict.fromkeys("·⋅∙×∗•\u2062", "*"),
    **dict.fromkeys("∕⁄÷", "/"),
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("′’", "'"),
    **dict.fromkeys("\u200b\u2060\u2061\ufeff", " "),
    **{"∣": "|", "∆": "Δ", "ɛ": "ε", "ǫ": "ε", "ℓ": r"\ell ", "˜": "~", "ˆ": "^", "Õ": r"\tilde O"},
    **{"∈": r"\in ", "∞": r"\infty ", "∨": r"\vee ", "∧": r"\wedge "},
    **{"⌈": r"\lceil ", "⌉": r"\rceil ", "⌊": r"\lfloor ", "⌋": r"\rfloor "},
}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
_FONTS = {"SCRIPT": "mathcal", "DOUBLE-STRUCK": "mathbb", "FRAKTUR": "mathfrak"}
_WITHIN_SUPERSCRIPT = {"/": "/", "⁄": "/", "ᐟ": "/", "∕": "/", "·": ".", ".": ".", "˙": ".", "⋅": "."}
# What Python makes of \frac, \tau, \right and the like in a string that is not raw.
_EATEN_BACKSLASH = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|\t(?=au|imes|ilde|ext|frac|heta)|\r(?!\n|$)")


class Misread(ValueError):
    position = 0


def furthest(*refusals: ValueError) -> ValueError:
    """Of two readers that refuse one text, the one that understood more has the complaint that helps."""
    return max(refusals, key=lambda refusal: refusal.position if isinstance(refusal, Misread) else 0)


class Source:
    def __init__(self, original: str) -> None:
        if not isinstance(original, str):
            raise ValueError(f"a formula must be text, not {type(original).__name__}")
        if len(original) > MAX_LENGTH:
            raise ValueError(f"the formula has {len(original)} characters; the limit is {MAX_LENGTH}")
        self.original = original
        self.is_latex = any(mark in original for mark in ("\\", "$", "^{", "_{"))
        pieces = list(_respell(original))
        self.text = "".join(piece for piece, _ in pieces)
        self._origins = [origin for piece, origin in pieces for _ in piece] + [len(original)]
        if control := _EATEN_BACKSLASH.search(self.text):
            raise self.error("a control character; in Python, write LaTeX as a raw string", control.start())

    def quote(self, start: int, end: int) -> str:
        """What the user wrote between two positions of the respelled text."""
        return printable(self.original[self._origins[start] : self._origins[end]]).strip()

    def error(self, problem: str, position: int) -> ValueError:
        column = self._origins[min(position, len(self.text))]
        first = max(0, column - 60)
        excerpt = printable(self.original[first : column + 40])
        refusal = Misread(f"{problem} (at position {column + 1})\n  {excerpt}\n  {' ' * (column - first)}^")
        refusal.position = column
        return refusal

    def ambiguity(self, one: str, other: str, position: int) -> ValueError:
        return self.error(f"ambiguous: write either {one} or {other}", position)


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _respell(text: str) -> Iterator[tuple[str, int]]:
    """Each piece of the respelled text, with the index of the character that it came from."""
    levels = [_level(character) for character in text] + [""]
    for index, character in enumerate(text):
        if character in _WITHIN_SUPERSCRIPT and index and levels[index - 1] == levels[index + 1] == "^":
            levels[index] = "^"
    for index, character in enumerate(text):
        level, piece = levels[index], _plain(character)
        if level:
            piece = _WITHIN_SUPERSCRIPT.get(character, piece)
            if levels[index - 1] != level:
                piece = level + "{" + piece
            if levels[index + 1] != level:
                piece += "}"
        elif accent := _ACCENTS.get(text[index + 1 : index + 2]):
            piece = rf"\{accent}{{{piece}}}"
        elif character in _ACCENTS and index:
            continue
        yield piece, index


def _level(character: str) -> str:
    kind = unicodedata.decomposition(character).partition(" ")[0]
    return {"<super>": "^", "<sub>": "_"}.get(kind, "") if character not in "™℠ªº" else ""


def _plain(character: str) -> str:
    if character.isascii() or character in _RESPELLED:
        return _RESPELLED.get(character, character)
    plain = "".join(_RESPELLED.get(part, part) for part in unicodedata.normalize("NFKC", character))
    if unicodedata.decomposition(character).startswith("<fraction>"):
        return r"\frac{{{}}}{{{}}}".format(*plain.split("/"))
    for style, command in _FONTS.items():
        if style in unicodedata.name(character, "") and plain.isupper():
            return rf"\{command}{{{plain}}}"
    return plain if len(plain) == 1 or plain == r"\ell " else character
