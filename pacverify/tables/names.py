"""The user's words: tidied, listed in messages, and matched with columns."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

MISSING_WORDS = {"na", "n/a", "nan", "null", "none"}
MISSING_MARKS = {"", "<na>", "-nan", "?", ".", "--", "\\n", "#n/a", "#nv"}
MISSING_MARKS |= {"#value!", "#ref!", "#div/0!", "#name?", "#num!", "#null!"}
MISSING = {*MISSING_WORDS, *MISSING_MARKS, "-"}

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060]")
_AS_ASCII = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | dict.fromkeys(map(ord, "−–"), ord("-"))


def tidy(cell: str) -> str:
    """The cell as it looks: without padding or invisible marks, and on one line."""
    return " ".join((cell if cell.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))).split())


def plain(text: str) -> str:
    """In lower case, with full-width signs and dashes as ASCII has them."""
    return (text if text.isascii() else text.translate(_AS_ASCII)).lower()


def listed(items: Sequence[object], most: int = 6) -> str:
    shown = ", ".join(repr(item[:40]) if isinstance(item, str) else str(item) for item in items[:most])
    return shown + (f" and {len(items) - most} more" if len(items) > most else "")


def find_column(names: Sequence[str], wanted: str) -> int:
    found = [j for j, name in enumerate(names) if name == tidy(wanted)]
    found = found or [j for j, name in enumerate(names) if loosely(name) == loosely(wanted)]
    if len(found) > 1:
        raise ValueError(f"columns {listed([j + 1 for j in found])} are all named {wanted!r}; rename them")
    if not found:
        close = get_close_matches(wanted, names, 1)
        hint = f"did you mean {close[0]!r}?" if close else f"the columns are {listed(names, 12)}"
        if "," in wanted and all(part.strip() in names for part in wanted.split(",")):
            hint = "repeat the option for each column"
        raise ValueError(f"no column is named {wanted!r}; {hint}")
    return found[0]


def loosely(name: str) -> str:
    return tidy(name).casefold().removeprefix("# ").strip("'")
