"""Tells the user's own code from the libraries that it calls."""

import sysconfig
from pathlib import Path
from traceback import StackSummary

_HOME = Path(__file__).resolve().parents[2]
_OURS = tuple(str(_HOME / floor) + "/" for floor in ("theory", "impl", "properties"))
_LIBRARIES = (*_OURS, *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))


def place_of(frames: StackSummary) -> str:
    """The last line of the user's own that ran, or else the last of all."""
    frame = next((frame for frame in reversed(frames) if not frame.filename.startswith(_LIBRARIES)), frames[-1])
    return f"{frame.filename}, line {frame.lineno}"


def has_users_code(frames: StackSummary) -> bool:
    return any(not frame.filename.startswith(_LIBRARIES) for frame in frames)


def ends_in_our_code(frames: StackSummary) -> bool:
    return frames[-1].filename.startswith(_OURS)
