"""Semi-private learning on real data, with a scikit-learn estimator as the black-box learner.

The data are the Wisconsin diagnostic breast cancer set (Wolberg, Street and Mangasarian), which scikit-learn ships.
Its 569 rows, equally weighted, serve as the true distribution, so every risk below is exact.
"""

import math

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.tree import DecisionTreeClassifier

from impl import Distribution, Estimator, SampleOracle, Task, Thresholds, semi_private
from properties import Instance, SemiPrivate, check

data = load_breast_cancer()
radius = data.data[:, list(data.feature_names).index("worst radius")]
malignant = data.target == list(data.target_names).index("malignant")
PATIENTS = Distribution(radius, malignant, np.full(len(radius), 1 / len(radius)))


def stump_promise(eps, delta):
    """A stump that fits threshold labels errs on more than eps only if no example fell in the eps on one side."""
    return math.log(2 / delta) / eps


STUMP = Estimator(DecisionTreeClassifier(max_depth=1), stump_promise, rng=np.random.default_rng(0))
TASK = Task(eps=0.1, delta=0.3, hypotheses=Thresholds(), learner=STUMP, model={"alpha": 0.5})


def test_the_best_threshold_misjudges_44_patients():
    mistakes = min(np.count_nonzero((radius >= cut) != malignant) for cut in radius)
    assert mistakes == 44
    assert PATIENTS.opt(Thresholds()) == pytest.approx(mistakes / 569)


def test_one_run_uses_few_public_examples():
    rng = np.random.default_rng(0)
    oracle = SampleOracle(PATIENTS, rng)
    rule = semi_private(TASK, oracle, rng)
    assert oracle.drawn["unlabeled"] == 52
    assert PATIENTS.risk(rule) <= PATIENTS.opt(Thresholds()) + TASK.eps


def test_the_guarantee_holds_on_these_data():
    verdict = check(semi_private, SemiPrivate(instances=[Instance(TASK, PATIENTS, "breast cancer")]), profile="quick")
    assert verdict.certified == 1
    assert verdict.exact > 0  # privacy, from the mechanism's output law on neighbouring samples
