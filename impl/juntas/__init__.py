"""Heidari and Szpankowski, "Agnostic PAC Learning of k-juntas Using L2-Polynomial Regression"."""

from typing import TYPE_CHECKING, Any

from impl.juntas.junta import Junta
from impl.juntas.search import best_junta

if TYPE_CHECKING:
    from impl.juntas.classifier import JuntaClassifier as JuntaClassifier

# JuntaClassifier is public too, but `import *` has to work without scikit-learn.
__all__ = ["Junta", "best_junta"]


def __getattr__(name: str) -> Any:
    if name != "JuntaClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from impl.juntas.classifier import JuntaClassifier

    return JuntaClassifier
