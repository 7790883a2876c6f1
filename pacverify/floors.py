"""`impl`, `theory` and `properties` are common names, so a user's own package may hide one of ours."""

from importlib.util import find_spec
from pathlib import Path

HOME = Path(__file__).resolve().parents[1]


def require_unshadowed() -> None:
    for name in ("theory", "impl", "properties"):
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parent != HOME / name:
            raise ValueError(f"{spec.origin} shadows pacverify's package {name!r}; rename it, or take it off sys.path")
