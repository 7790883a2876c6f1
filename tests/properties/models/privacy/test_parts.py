from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare, hypergeom, kstest

from impl import Marginal, Sample, Table
from impl.models.covariate_shift import DensityRatio, MovedMass, class_distance
from impl.models.privacy import draw_index, exponential_law
from impl.samples import random_part
from properties import strategies
from properties.models.privacy.neighbours import ScriptedSample

repeatable = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def test_the_law_agrees_with_plain_weights():
    weights = [Fraction(1, 2**k) for k in (0, 3, 3, 1)]
    law = exponential_law([0, 3, 3, 1], 2 * np.log(2), 1)
    assert np.exp(law) == pytest.approx([float(w / sum(weights)) for w in weights])


def test_the_law_survives_a_million_examples_ties_and_a_best_candidate_of_no_weight():
    law = exponential_law([0, 10**6, 10**6, 10**6 + 2, 10**15], 0.5, 1, prior=[0, 1, 1, 1, 1])
    assert np.exp(law) == pytest.approx(np.array([0, 1, 1, np.exp(-0.5), 0]) / (2 + np.exp(-0.5)))
    assert np.isfinite(law[1:]).all()


def test_draws_follow_the_law():
    law, rng = exponential_law([0, 1, 3, 3], 1, 1), np.random.default_rng(0)
    assert chisquare(np.bincount([draw_index(law, rng) for _ in range(5000)]), 5000 * np.exp(law)).pvalue > 1e-6


@pytest.mark.parametrize("arguments", [([0, 1], 0, 1), ([0, 1], np.nan, 1), ([], 1, 1), ([0, np.nan], 1, 1)])
def test_a_law_without_meaning_is_refused(arguments):
    with pytest.raises(ValueError, match=r"alpha|candidate|finite"):
        exponential_law(*arguments)


@pytest.mark.parametrize("size", [5, 10**6, 2 * 10**12, 4 * 10**12 - 10**6])
def test_a_random_part_of_a_huge_sample_is_hypergeometric(size):
    total, marked, rng = 4 * 10**12, 10**12, np.random.default_rng(0)
    parts = [random_part(Sample([0, 1], None, [marked, total - marked]), size, rng) for _ in range(1500)]
    assert {part.size for part in parts} == {size}
    found = np.array([part.counts[part.points == 0].sum() for part in parts])
    standard = (found - size / 4) / np.sqrt(size * 3 / 16 * (total - size) / (total - 1))
    assert abs(standard.mean()) < 0.13
    assert abs(standard.std() - 1) < 0.1
    assert size == 5 or kstest(standard, "norm").pvalue > 1e-6


def test_a_random_part_of_a_small_sample_is_hypergeometric():
    rng, sample = np.random.default_rng(0), Sample([0, 1], None, [3, 4])
    found = [part.counts[part.points == 0].sum() for part in (random_part(sample, 3, rng) for _ in range(3000))]
    assert chisquare(np.bincount(found), 3000 * hypergeom.pmf(range(4), 7, 3, 3)).pvalue > 1e-6


@repeatable
@given(
    st.integers(0, 20) | st.integers(0, 2**53), st.integers(-3, 3), st.lists(st.integers(0, 9), min_size=2, max_size=5)
)
def test_adjacent_steps_of_a_script_are_neighbours(size, step, weights):
    shares = np.array(weights) + np.eye(len(weights))[0]
    script = ScriptedSample(np.arange(len(shares)), None, shares / shares.sum())
    counts = np.zeros((2, len(shares)), dtype=np.int64)
    for row, sample in zip(counts, (script.sample(size, step), script.sample(size, step + 1)), strict=True):
        row[sample.points] = sample.counts
    assert counts.sum(axis=1).tolist() == [size, size]
    assert counts.min() >= 0
    assert np.abs(counts[0] - counts[1]).sum() <= 2


@repeatable
@given(st.data(), strategies.tables(labels=3))
def test_class_distance_against_every_pair(data, table):
    public, private = (data.draw(strategies.marginals(table.points)) for _ in range(2))
    moved = private.probabilities - public.probabilities
    expected = max(abs(moved[a != b].sum()) for a, b in product(table.rows, repeat=2))
    assert class_distance(table, public, private) == pytest.approx(expected, abs=1e-12)


def test_shifts_allow_up_to_their_limit_and_no_further():
    public = Marginal([0, 1], [0.1, 0.9])
    for shift in (MovedMass(), DensityRatio(2)):
        assert shift.allows(public, Marginal([0, 1], [0.2, 0.8]), 0.2)
        assert not shift.allows(public, Marginal([0, 1], [0.21, 0.79]), 0.2)
    assert not DensityRatio(100).allows(public, Marginal([1, 2], [0.99, 0.01]), 0.2)


@repeatable
@given(st.data(), strategies.tables(labels=3))
def test_moving_mass_to_twin_points_adds_no_class_distance(data, table):
    public, private = (data.draw(strategies.marginals(table.points)) for _ in range(2))
    twins = Marginal(private.points + len(table.points), private.probabilities)
    doubled = Table(np.tile(table.rows, 2))
    assert class_distance(doubled, public, twins) == pytest.approx(class_distance(table, public, private), abs=1e-12)
