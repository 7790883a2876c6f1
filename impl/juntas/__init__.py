"""Heidari and Szpankowski, "Agnostic PAC Learning of k-juntas Using L2-Polynomial Regression"."""

from typing import TYPE_CHECKING, Any

from impl.juntas.brute_force import BruteForce
from impl.juntas.fourier import LowDegree, StochasticFourier, algorithm_2
from impl.juntas.hypotheses import Juntas
from impl.juntas.junta import Junta
from impl.juntas.mmse import MMSE, sign_of_mmse
from impl.juntas.regression import L1Regression, L2Regression, algorithm_3
from impl.juntas.rounding import RandomizedRounding, RandomThreshold, fitted_threshold, sign
from impl.juntas.search import best_junta
from impl.juntas.subset_regression import SubsetRegression, algorithm_1

if TYPE_CHECKING:
    from impl.juntas.classifier import JuntaClassifier as JuntaClassifier

# JuntaClassifier is public too, but `import *` has to work without scikit-learn.
__all__ = [
    "MMSE",
    "BruteForce",
    "Junta",
    "Juntas",
    "L1Regression",
    "L2Regression",
    "LowDegree",
    "RandomThreshold",
    "RandomizedRounding",
    "StochasticFourier",
    "SubsetRegression",
    "algorithm_1",
    "algorithm_2",
    "algorithm_3",
    "best_junta",
    "fitted_threshold",
    "sign",
    "sign_of_mmse",
]


def __getattr__(name: str) -> Any:
    if name != "JuntaClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from impl.juntas.classifier import JuntaClassifier

    return JuntaClassifier
