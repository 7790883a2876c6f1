"""Table 1."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from impl import Distribution, Sample, Task
from impl.juntas import BruteForce, Juntas, L1Regression, L2Regression, LowDegree, RandomizedRounding, sign
from impl.juntas.cube import CubeExamples, corners, monomials, subsets_up_to
from impl.juntas.least_squares import exact_least_squares
from impl.juntas.regression import least_squares
from impl.juntas.subset_regression import regression_size
from properties import Agnostic, Claim, Holds, Instance, swapped
from properties.claims.coins import majority_fails, majority_is_best
from properties.claims.juntas import exact
from properties.claims.juntas.methods import methods, size_for_all_functions
from properties.claims.juntas.witnesses import CORRELATED_FEATURES, NEAR_TIES, SEPARATING, UNIFORM_NEAR_XOR
from properties.models.juntas.guarantee import LearnsJuntas
from properties.models.juntas.instances import count_tables
from theory.juntas.comparison import ROUNDED, SQUARE_LOSS, TABLE_1


def instance(name, sample, eps, delta):
    juntas = Juntas(sample.points.shape[1], 1)
    distribution = Distribution(sample.points > 0, sample.labels > 0, sample.counts / sample.size)
    return Instance(Task(eps, delta, juntas, BruteForce(juntas)), distribution, name)


# L1 regression solves a linear program in each trial, which is too slow for the generated families.
LISTED = Agnostic(
    instances=[
        *(instance(name, sample, 0.1, 0.1) for name, sample in NEAR_TIES.items()),
        *(instance(name, sample, 0.01, 0.2) for name, sample in SEPARATING.items()),
    ]
)


def projection(sample, k):
    """The least-squares polynomial of degree k in all the features, in fractions, at each point of the sample."""
    design = monomials(sample.points, subsets_up_to(range(sample.points.shape[1]), k))
    coefficients, denominator = exact_least_squares(design, sample.labels, sample.counts)
    values = (Fraction(value, denominator) for value in design @ coefficients)
    return dict(zip(map(tuple, sample.points.tolist()), values, strict=True))


def require_l2_entries(sample, k, p):
    opt = exact.opt(sample, k)
    assert exact.expectation(sample, lambda x, y: (y - p[x]) ** 2) <= SQUARE_LOSS.at(OPT=opt)
    assert exact.risk(sample, lambda x: exact.sign(p[x])) <= 2 * opt
    rounded = exact.expectation(sample, lambda x, y: 1 - RandomizedRounding.chance_of_one(y * p[x]).item())
    assert rounded <= ROUNDED.at(OPT=opt)


def brute_force(task, oracle, rng):
    return BruteForce(task.hypotheses)(oracle.labeled(regression_size(task)))


def l1_regression(task, oracle, rng):
    return L1Regression(1)(oracle.labeled(size_for_all_functions(task)))


def without_the_first_subset(juntas):
    return BruteForce(SimpleNamespace(d=juntas.d, k=juntas.k, subsets=lambda: list(juntas.subsets())[1:]))


CLAIM = Claim(
    TABLE_1,
    Holds(
        brute_force,
        LearnsJuntas(),
        "brute-force ERM reaches OPT + eps",
        mutants={
            "tries functions of k - 1 features": swapped(
                brute_force, BruteForce=lambda juntas: BruteForce(replace(juntas, k=juntas.k - 1))
            ),
            "skips the first subset": swapped(brute_force, BruteForce=without_the_first_subset),
        },
    ),
    Holds(
        l1_regression,
        LISTED,
        "L1 regression reaches OPT + eps on near ties and on the separating instances",
        mutants={
            "the sign of L2 regression in place of L1": swapped(
                l1_regression, L1Regression=partial(L2Regression, rounding=sign)
            ),
        },
    ),
)


def test_l1_regression_reaches_opt(evidence):
    def reaches(case):
        sample, k = case
        assert exact.fitted_risk(sample, L1Regression(k)) <= exact.opt(sample, k)

    evidence.for_all("L1 regression makes no more mistakes than the best k-junta", count_tables(), reaches)


def test_l2_regression(evidence):
    def bounded(case):
        sample, k = case
        p = projection(sample, k)
        require_l2_entries(sample, k, p)
        running = least_squares(CubeExamples.real(sample), k)(np.array(list(p)))
        assert running == pytest.approx([float(value) for value in p.values()], abs=1e-6)

    what = "L2 regression has square loss <= 4 OPT (1 - OPT), and risk <= half that when rounded, <= 2 OPT by sign"
    evidence.for_all(what, count_tables(), bounded)


def test_low_degree_is_l2_regression_on_uniform_features(evidence):
    def same(case):
        table, k = case
        d = table.points.shape[1]
        plus = evidence.rng.integers(5, size=2**d)
        examples, counts = corners(d + 1), np.concatenate([4 - plus, plus])
        sample = Sample(examples[counts > 0, :d], examples[counts > 0, d], counts[counts > 0])
        p = projection(sample, k)
        assert LowDegree(k)(sample).score(np.array(list(p))).tolist() == list(p.values())
        require_l2_entries(sample, k, p)

    evidence.for_all("on uniform X the low-degree expansion is that fit, with its bounds", count_tables(), same)


def test_the_low_degree_algorithm_misses_opt(evidence):
    assert exact.fitted_risk(UNIFORM_NEAR_XOR, LowDegree(1)) == Fraction(21, 32)
    assert exact.opt(UNIFORM_NEAR_XOR, 1) == Fraction(15, 32)
    evidence.record("exact", "as printed: on uniform X the low-degree algorithm has risk 21/32, where OPT is 15/32")
    assert exact.fitted_risk(CORRELATED_FEATURES, LowDegree(1)) == Fraction(1, 5)
    assert exact.opt(CORRELATED_FEATURES, 1) == 0
    evidence.record("exact", "off uniform X it has risk 1/5 where OPT is 0, so no multiple of OPT bounds it")


def test_no_learner_reaches_opt_from_one_over_eps_examples(evidence):
    # Y is a coin of bias 1/2 + 2 eps or 1/2 - 2 eps, so an output within eps of OPT leans the coin's way.
    majority_is_best(evidence, Fraction(5002, 10_000))
    for constant in (1, 10, 100, 1000):
        assert majority_fails(10**4 * constant**2, 1 / 2 + 2 / (10**4 * constant)) > 0.48
    what = "on c/eps examples at eps = 1/(10,000 c), that vote fails with chance above 0.48, for c = 1, 10, 100, 1,000"
    evidence.record("exact", f"as printed, the L1 and low-degree sizes: {what}")


@pytest.mark.parametrize(
    ("name", "opt", "printed", "l2_sign", "l2_threshold", "low_degree"),
    [
        ("square-loss decoy", "1/4", "37/100", "1/4", "1/4", "1/4"),
        ("correlated features", "0", "0", "0", "0", "1/5"),
        ("uniform, near XOR", "15/32", "15/32", "21/32", "9/32", "21/32"),
        ("misleading plane", "3/10", "3/10", "7/20", "7/20", "7/20"),
    ],
)
def test_separating_instances(evidence, name, opt, printed, l2_sign, l2_threshold, low_degree):
    sample = SEPARATING[name]
    risks = {method: exact.fitted_risk(sample, fit) for method, fit in methods(sample.points.shape[1], 1).items()}
    assert risks.pop("L1 regression") <= exact.opt(sample, 1) == Fraction(opt)
    assert {method: str(risk) for method, risk in risks.items()} == {
        "Brute-force ERM": opt,
        "Algorithm 1, corrected": opt,
        "Algorithm 1, as printed": printed,
        "Algorithm 2": opt,
        "L2 regression, sign": l2_sign,
        "L2 regression, fitted threshold": l2_threshold,
        "Low-degree, sign": low_degree,
    }
    evidence.record(
        "exact",
        f"{name}: ERM, L1 and Algorithms 1 and 2 reach OPT = {opt}; Algorithm 1 as printed has {printed}, "
        f"L2 {l2_sign} by sign and {l2_threshold} by threshold, low-degree {low_degree}",
    )
