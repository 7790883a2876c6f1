"""Numbers as tables write them. A point or a comma may mark decimals or thousands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from pacverify.tables.names import plain

_NUMBER = re.compile(r"[-+]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|inf|infinity)")
_SPACED = re.compile(r"[-+]?[1-9][0-9]{0,2}([ '’][0-9]{3})+([.,][0-9]+)?$")
_DOUBTFUL = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def number(text: str, decimal: str | None = None) -> Decimal | None:
    """With a `decimal` mark, the other one groups thousands. Without, either marks decimals."""
    word = plain(text)
    if _SPACED.match(word):
        word = re.sub("[ '’]", "", word)
    if decimal and (group := "," if decimal == "." else ".") in word:
        if not re.fullmatch(rf"[-+]?[1-9][0-9]{{0,2}}([{group}][0-9]{{3}})+([{decimal}][0-9]*)?", word):
            return None
        word = word.replace(group, "")
    if not _NUMBER.fullmatch(word := word.replace(",", ".")):
        return None
    try:
        return Decimal(word)
    except InvalidOperation:  # an exponent of some twenty digits
        return Decimal(float(word))


def is_doubtful(text: str) -> bool:
    """Whether it reads as well with thousands as with decimals, as 2.338 does."""
    return bool(_DOUBTFUL.fullmatch(plain(text)))


def marks_in(texts: Sequence[str]) -> set[str]:
    return {mark for mark in ".," if any(mark in text for text in texts)}


@dataclass(frozen=True)
class DecimalMarks:
    given: str | None
    """The decimal mark, if the user gave it."""
    mark: str | None
    """The decimal mark, if the user or the first rows settle it."""

    def require_clear(self, name: str, numbers: Sequence[str], order_only: bool) -> None:
        """Whether 1,200 is above 950 depends on what the comma is for. Whether it is above 1,100 does not."""
        if self.given or (marks := marks_in(numbers)) <= {self.mark}:
            return
        doubtful = list(filter(is_doubtful, numbers))
        shown = marks_in([text for text in numbers if not is_doubtful(text)])
        if len(marks) > 1 or not (shown or (order_only and len(doubtful) == len(numbers))):
            raise ValueError(
                f"in column {name!r}, the mark in {(doubtful or numbers)[0]!r} may stand for decimals or thousands; "
                "give --decimal point or --decimal comma"
            )


def notation_of(sample: list[list[str]], separator: str, given: str | None) -> DecimalMarks:
    """`sample` holds the numbers in the first rows, by column."""
    shown = marks_in([text for column in sample for text in column if not is_doubtful(text)])
    # Semicolons suggest decimal commas. A column of 950 and 2.338 suggests thousands, unless commas are taken.
    mixed = any("." in marks_in(column) and not all(map(is_doubtful, column)) for column in sample)
    if not shown and (separator == "," or (separator != ";" and not mixed)):
        shown = {"."}
    return DecimalMarks(given, given or (shown.pop() if len(shown) == 1 else None))
