from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy
from scipy.optimize import linprog

from impl import FirstConsistent, Marginal, Sample, SampleOracle, Task, Thresholds, TooLarge, agnostic
from impl.juntas import (
    MMSE,
    BruteForce,
    Juntas,
    L1Regression,
    L2Regression,
    LowDegree,
    RandomizedRounding,
    RandomThreshold,
    StochasticFourier,
    SubsetRegression,
    algorithm_1,
    algorithm_2,
    fitted_threshold,
    sign,
)
from impl.juntas.cube import CubeExamples
from impl.juntas.least_squares import exact_least_squares
from impl.juntas.mmse import mmse_size
from impl.juntas.regression import least_absolute, least_squares
from theory.juntas.fourier import COEFFICIENTS, SAMPLES
from theory.juntas.mmse import EXCESS
from theory.juntas.subset_regression import THEOREM_1
from theory.weakenings import weakenings

CUBE = np.array(list(product([0, 1], repeat=4)))
PROPER = [BruteForce, SubsetRegression, StochasticFourier]
EVERY = [
    *(learner(Juntas(4, 2)) for learner in PROPER),
    SubsetRegression(Juntas(4, 2), select="square"),
    L1Regression(2),
    L2Regression(2),
    L2Regression(2, rounding=sign),
    LowDegree(2),
    MMSE(),
]


@pytest.mark.parametrize("learner", EVERY, ids=lambda learner: type(learner).__name__)
@pytest.mark.parametrize(("x_low", "y_low"), list(product([0, -1], repeat=2)))
def test_every_learner_recovers_a_parity_in_either_coding(learner, x_low, y_low):
    x, y = np.where(CUBE, 1, x_low), np.where(CUBE[:, 1] ^ CUBE[:, 3], 1, y_low)
    assert learner(Sample(x, y, np.full(16, 10**14)))(x).tolist() == y.tolist()


@pytest.mark.parametrize("learner", EVERY, ids=lambda learner: type(learner).__name__)
def test_counts_mean_repeats_and_zero_means_absent(learner):
    rng = np.random.default_rng(0)
    x, y, counts = np.vstack([CUBE, CUBE]), np.repeat([0, 1], 16), rng.integers(0, 50, 32) * (np.arange(32) != 3)
    weighted = learner(Sample(x, y, counts))
    repeated = learner(Sample(x.repeat(counts, axis=0), y.repeat(counts), np.ones(counts.sum())))
    assert counts @ (weighted(x) != y) == counts @ (repeated(x) != y)
    assert learner(Sample(x, y, np.zeros(32)))(CUBE).tolist() == [1] * 16


@pytest.mark.parametrize("learner", PROPER)
def test_a_margin_of_one_in_10_to_the_15_is_seen(learner):
    sample = Sample([[0], [0], [1], [1]], [0, 1, 0, 1], [10**15 + 1, 10**15, 10**15, 10**15])
    assert learner(Juntas(1, 1))(sample)(np.array([[0], [1]])).tolist() == [0, 1]


@pytest.mark.parametrize("learner", PROPER)
def test_a_junta_learner_is_a_base_learner_for_the_first_paper(learner):
    juntas, rng = Juntas(4, 1), np.random.default_rng(0)
    distribution = Marginal.uniform(CUBE).with_noise(0.2 + 0.6 * CUBE[:, 2])
    task = Task(0.01, 1e-9, juntas, learner(juntas))
    assert task.learner.sample_size(0.1, 0.1) == FirstConsistent(juntas).sample_size(0.1, 0.1)
    assert distribution.risk(agnostic(task, SampleOracle(distribution, rng), rng)) == pytest.approx(0.2)


def test_the_class_against_its_definition():
    def reads(table):
        return sum(not np.array_equal(table, np.flip(table, axis)) for axis in range(3))

    tables = [np.reshape(bits, (2, 2, 2)) for bits in product([0, 1], repeat=8)]
    points = CUBE[:8, 1:]
    for k in range(4):
        juntas, expected = Juntas(3, k), [t.ravel().tolist() for t in tables if reads(t) <= k]
        assert juntas.labelings(points).tolist() == expected
        assert juntas.size == len(expected)
        assert all(juntas.consistent(points, np.array(row))(points).tolist() == row for row in expected)
    assert Juntas(12, 12).consistent_size(0.5, 0.5) == np.ceil(2 * 4097 * np.log(2))


def test_exact_least_squares_is_the_pseudo_inverse():
    rng = np.random.default_rng(0)
    for _ in range(40):
        rows, columns = rng.integers(1, 6, 2)
        design, y = rng.integers(-1, rng.choice([2, 4]), (rows, columns)), rng.choice([-1, 1], rows)
        roots = rng.integers(1, 10 ** rng.integers(1, 7), rows)
        expected = sympy.Matrix(design * roots[:, None]).pinv() @ sympy.Matrix(y * roots)
        numerators, denominator = exact_least_squares(design, y, roots**2)
        assert denominator > 0
        assert [Fraction(value, denominator) for value in numerators] == list(expected)


def real_examples(seed):
    rng = np.random.default_rng(seed)
    return CubeExamples.real(Sample(rng.normal(size=(25, 2)), rng.integers(2, size=25), rng.integers(1, 9, 25)))


@pytest.mark.parametrize("seed", range(5))
def test_the_real_fits_reach_the_least_loss_in_any_units(seed):
    data = real_examples(seed)
    a, b = data.x.T
    design, root = np.column_stack([a**0, a, b, a * a, a * b, b * b]), np.sqrt(data.weights)
    square = np.linalg.lstsq(design * root[:, None], data.y * root)[1][0]
    primal = np.hstack([design, np.eye(25), -np.eye(25)])
    bounds = [(None, None)] * 6 + [(0, None)] * 50
    absolute = linprog([0] * 6 + [*data.weights] * 2, A_eq=primal, b_eq=data.y, bounds=bounds).fun
    for x in (data.x, data.x * [1e9, 1e-9] + [1e12, 0]):
        moved = CubeExamples(x, data.y, data.weights, 0)
        assert data.weights @ (data.y - least_squares(moved, 2)(x)) ** 2 == pytest.approx(square)
        assert data.weights @ abs(data.y - least_absolute(moved, 2)(x)) == pytest.approx(absolute)


@pytest.mark.parametrize("seed", range(20))
def test_the_fitted_threshold_is_the_best_in_range(seed):
    data = real_examples(seed)

    def score(x):
        return np.round(x[:, 0] * 4) / 4

    fitted = fitted_threshold(score, data)
    assert -1 <= fitted.threshold <= 1
    least = min(data.mistakes(score(data.x) - t / 8) for t in range(-8, 9))
    assert data.mistakes(score(data.x) - fitted.threshold) == least


@pytest.mark.parametrize("rule", [RandomThreshold, RandomizedRounding])
def test_random_roundings_follow_their_stated_chances(rule):
    rounding, p = rule(np.random.default_rng(0)), np.linspace(-1.5, 1.5, 13)
    data = real_examples(0)
    frequencies = np.mean([rounding(np.asarray, data)(p) for _ in range(4000)], axis=0)
    assert frequencies == pytest.approx(rule.chance_of_one(p), abs=0.055)  # Hoeffding: 1e-9 in all.


def test_the_sample_sizes_drawn():
    rng = np.random.default_rng(0)
    assert THEOREM_1.bounds[0](d=100, k=3, eps=0.1, delta=0.05) == 4246
    sets = COEFFICIENTS(d=100, k=3)
    assert sets >= 1 + 100 + 4950 + 161700
    assert SAMPLES(K=166751, k=3, eps=0.1, delta=0.05) == 25142
    juntas = Juntas(4, 2)
    for algorithm, surprise in [(algorithm_1, np.log(16 * 6 * 20)), (algorithm_2, 4 * np.log(13 * 20))]:
        oracle = SampleOracle(Marginal.uniform(CUBE).with_noise(0.5), rng)
        algorithm(Task(0.1, 0.1, juntas, BruteForce(juntas)), oracle, rng)
        assert oracle.drawn == {"labeled": np.ceil(200 * surprise)}


def test_bad_input_is_named():
    learner, sample = BruteForce(Juntas(4, 2)), Sample(CUBE, CUBE[:, 0], np.ones(16))
    for call, message in [
        (lambda: Juntas(3, 4), "from 0 to d = 3"),
        (lambda: learner(Sample(CUBE[:, :3], CUBE[:, 0], np.ones(16))), "rows of 4 features"),
        (lambda: learner(Sample(2 * CUBE, CUBE[:, 0], np.ones(16))), "features must be"),
        (lambda: learner(sample.with_labels(CUBE[:, 0] + 1)), "labels must be"),
        (lambda: learner(Sample(CUBE, None, np.ones(16))), "unlabeled"),
        (lambda: SubsetRegression(Juntas(4, 2), select="l1"), "select must be"),
        (lambda: L2Regression(-1)(sample), "whole number"),
        (lambda: algorithm_1(Task(0.1, 0.1, Thresholds(), learner), None, None), "not Thresholds"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    wide = Sample(np.eye(200), np.ones(200), np.ones(200))
    for large in (BruteForce(Juntas(200, 5)), StochasticFourier(Juntas(200, 9)), L2Regression(5), LowDegree(5)):
        with pytest.raises(TooLarge):
            large(wide)


def test_the_size_of_theorem_3_follows_a_weakening_of_its_bound():
    task = Task(0.1, 0.1, Juntas(2, 2), BruteForce(Juntas(2, 2)))
    usual = mmse_size(task)
    with weakenings(EXCESS)[0].in_place():
        assert mmse_size(task) < usual
    assert mmse_size(task) == usual
