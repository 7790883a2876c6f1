from .brute_force import BruteForce
from .classifier import JuntaClassifier as JuntaClassifier
from .fourier import LowDegree, StochasticFourier, algorithm_2
from .hypotheses import Juntas
from .junta import Junta
from .mmse import MMSE, sign_of_mmse
from .regression import L1Regression, L2Regression, algorithm_3
from .rounding import RandomizedRounding, RandomThreshold, fitted_threshold, sign
from .search import best_junta
from .subset_regression import SubsetRegression, algorithm_1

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
