"""A bracket that a display leaves open, or closes without having opened it."""

import re

from theory.sources.latex.files import TexToken
from theory.sources.latex.layout import MAX_LENGTH, Layout
from theory.sources.latex.scanner import Formula

_IGNORED = re.compile(
    r"\\(?:text[a-z]*|mbox|[a-z]*intertext|label|tag|[a-zC]*ref|[hv]?phantom)\s*\{(?:[^{}]|\{[^{}]*\})*\}"
)
_BRACKET = re.compile(r"\\\\(?:\s*\[[^][]*\])?|\\[A-Za-z]+|\\.|[][(),;]")
_PAIRS = {"(": ")", "[": "]", r"\{": r"\}", r"\langle": r"\rangle", r"\lceil": r"\rceil", r"\lfloor": r"\rfloor"}
_SPELLINGS = {r"\lbrace": r"\{", r"\rbrace": r"\}", r"\lbrack": "[", r"\rbrack": "]", r"\lparen": "(", r"\rparen": ")"}
_ONE_SIDED = re.compile(
    r"\\left\s*\\(?:\{|lbrace)(?=\s*\\begin)|(?:(?<=array\})|(?<=aligned\})|(?<=matrix\}))\s*\\right\s*\\\}"
)
_DIRAC = re.compile(r"\\langle[^,]{1,48}?\\rangle|(?<!\\)\|[^|,]{1,30}?\\rangle|\\langle[^|,]{1,24}(?<!\\)\|")
_TEXT = re.compile(r"\\(?:text[a-z]*|mbox)")
_OUTWARD_INTERVAL = re.compile(r"(?:\\in|=|\\subset(?:eq)?)\s*(?:\\left\s*)?(?:\]|\[[^][]*[,;][^][]*\[)")


def unbalanced(formula: Formula) -> tuple[TexToken, str] | None:
    """Where and what is wrong. Half-open intervals, rounding, kets and the one brace of cases are right."""
    layout = Layout(formula.tokens)
    if len(layout.text) > MAX_LENGTH:  # its link says so
        return None
    whole = _blanked(_ONE_SIDED, layout.text) if re.search(r"\\(?:left|right)\s*\.", layout.text) else layout.text
    text = _blanked(_IGNORED, whole)
    if _OUTWARD_INTERVAL.search(text) or not (fault := _first_fault(text)):
        return None
    with_words = _blanked(_IGNORED, _blanked(_TEXT, whole))  # a bracket may open among words, and close after them
    if not (_first_fault(with_words) and _first_fault(_blanked(_DIRAC, text))):
        return None
    bracket, problem = fault
    return layout.token_at(bracket.start()), f"this {_spelled(bracket)} {problem}: {_around(bracket)}"


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: " " * len(found[0]), text)


def _first_fault(text: str) -> tuple[re.Match[str], str] | None:
    opened: list[re.Match[str]] = []
    listing: set[re.Match[str]] = set()  # the open brackets that hold a comma
    for found in _BRACKET.finditer(text):
        sign = _spelled(found)
        if sign in _PAIRS:
            opened.append(found)
        elif sign in (",", ";"):
            listing.update(opened[-1:])
        elif sign in _PAIRS.values():
            if not opened:
                return found, "closes nothing"
            opener = opened.pop()
            is_interval = opener in listing and _spelled(opener) + sign in ("(]", "[)")
            is_rounding = _spelled(opener) + sign in (r"\lfloor\rceil", r"\lceil\rfloor")
            if _PAIRS[_spelled(opener)] != sign and not (is_interval or is_rounding):
                return opener, f"is still open at a {sign}"
    return (opened[-1], "is never closed") if opened else None


def _spelled(bracket: re.Match[str]) -> str:
    return _SPELLINGS.get(bracket[0], bracket[0])


def _around(bracket: re.Match[str]) -> str:
    before, after = bracket.string[: bracket.start()].split(), bracket.string[bracket.end() :].split()
    return f"{' '.join(before[-4:])[-60:]} >>{bracket[0]}<< {' '.join(after[:4])[:60]}".strip()
