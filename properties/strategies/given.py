"""Which of a guarantee's ranges the user gave, since a pass must reach their ends."""

from dataclasses import fields
from numbers import Real
from typing import Any


def given_ranges(guarantee: Any, **parameters: str) -> dict[str, list[float]]:
    """Each option that was set to a pair of numbers. `rounds="T"` says that instances call that one T."""
    ranges = {}
    for option in fields(guarantee):
        match getattr(guarantee, option.name):
            case (Real() as low, Real() as high) as ends if ends is not option.default:
                ranges[parameters.get(option.name, option.name)] = [float(low), float(high)]
    return ranges
