"""`impl`, `theory` and `properties` are common names, so a user's own package may hide one of ours."""

import functools
import runpy
from pathlib import Path

HOME = Path(__file__).resolve().parents[1]


@functools.cache
def require_unshadowed() -> None:
    """Runs the check that importing `properties` starts with. It goes by path, since that name may be hidden too."""
    try:
        runpy.run_path(str(HOME / "properties" / "_floors.py"))
    except ImportError as error:
        raise ValueError(str(error)) from None
