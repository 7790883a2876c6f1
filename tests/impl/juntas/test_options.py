"""Many values, weights, forced columns and rankings, against a count of every subset in exact fractions."""

import math
from collections import Counter
from fractions import Fraction
from importlib.util import find_spec
from itertools import combinations

import numpy as np
import pytest

from impl.juntas import best_junta, grouped, plan, search, sweep

NUMBA = pytest.param("numba", marks=pytest.mark.skipif(not find_spec("numba"), reason="needs the fast extra"))


def ranked(X, y, k, weights, include=()):
    def loss(features):
        votes = Counter()
        for cell, label, weight in zip(X[:, list(features)].tolist(), y.tolist(), weights, strict=True):
            votes[tuple(cell), label] += weight
        return sum(min(votes[cell, 0], votes[cell, 1]) for cell in {cell for cell, _ in votes})

    return sorted((loss(s), s) for s in combinations(range(X.shape[1]), k) if set(include) <= set(s))


def awkward_table(rng, n, d, arities):
    """Columns with skewed and skipped values, one of them repeated so that subsets tie."""
    X = np.array([rng.choice(a, n, p=rng.dirichlet(np.ones(a))) for a in rng.choice(arities, d)]).T
    X[:, rng.integers(d)] = X[:, rng.integers(d)]
    return X, X[:, rng.integers(d, size=2)].sum(axis=1) % 2 ^ (rng.random(n) < rng.choice([0, 0.2, 0.5]))


def some_weights(rng, y):
    """The options, and each row's weight under them."""
    given = [np.ones(len(y)), rng.integers(4, size=len(y)), rng.integers(2**30, size=len(y)) / 2**20][rng.integers(3)]
    given[0] = 1
    weights, labels = list(map(Fraction, given.tolist())), y.tolist()
    sizes = [sum(w for w, label in zip(weights, labels, strict=True) if label == c) for c in (0, 1)]
    kinds = [
        (None, [1, 1]),
        ({0: 0.25, 1: 3}, [Fraction(1, 4), 3]),
        ("balanced", sizes[::-1] if all(sizes) else [1, 1]),
    ]
    class_weight, factors = kinds[rng.integers(3 if given.max() < 4 else 2)]
    options = {"class_weight": class_weight, "sample_weight": None if (given == 1).all() else given}
    return options, [w * factors[label] for w, label in zip(weights, labels, strict=True)]


@pytest.fixture(params=["numpy", NUMBA, "counting"])
def route(request, monkeypatch):
    monkeypatch.setattr(search, "plan", lambda *_, threads, **__: plan.SearchPlan(request.param, threads or 1, 0))


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize(("side", "threads"), [(384, 1), (7, 1), (1, 3)])
def test_every_option_on_every_route(monkeypatch, side, threads):
    monkeypatch.setattr(grouped, "SIDE", side)
    monkeypatch.setattr(grouped, "_FEW_CELLS", min(side, 256))
    rng = np.random.default_rng(side)
    for _ in range(50):
        n, d = int(rng.choice([1, 2, 9, 40, 65])), int(rng.integers(1, 8))
        k, top = int(rng.integers(min(d, 5) + 1)), int(rng.choice([1, 3, 50]))
        X, y = awkward_table(rng, n, d, [[2], [3], [1, 2, 3, 4, 5, 11]][rng.integers(3)])
        include = rng.choice(d, rng.integers(min(k, 2) + 1), replace=False).tolist()
        options, weights = some_weights(rng, y)
        options |= {"many": "keep" if X.max() > 1 else "refuse", "include": include, "top": top, "threads": threads}
        reports = []
        junta = best_junta(X, y, k, progress=lambda *r, to=reports: to.append(r), **options)
        expected = ranked(X, y, k, weights, include)
        assert reports[-1] == (len(expected),) * 2
        assert junta.beats_constant == (expected[0][0] < ranked(X, y, 0, weights)[0][0])
        for found, (loss, features) in zip([junta, *junta.runners_up], expected[:top], strict=True):
            wrong = found.predict(X) != y
            assert (found.features, found.errors) == (features, wrong.sum())
            assert sum(w for w, mistaken in zip(weights, wrong, strict=True) if mistaken) == loss
            assert found.risk == pytest.approx(loss / sum(weights))


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize("side", [127, 3])
def test_two_valued_columns_are_ranked(monkeypatch, side):
    monkeypatch.setattr(sweep, "_SIDE", side)
    rng = np.random.default_rng(side)
    for _ in range(25):
        X, y = awkward_table(rng, int(rng.choice([3, 40])), 8, [2])
        k, top = int(rng.integers(6)), int(rng.choice([2, 5, 100]))
        junta = best_junta(X, y, k, top=top)
        assert [(j.errors, j.features) for j in (junta, *junta.runners_up)] == ranked(X, y, k, [1] * len(y))[:top]


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize(("n", "d", "k", "arities"), [(3000, 5, 3, [3]), (30, 70, 2, [3]), (1000, 4, 2, [2, 64])])
def test_long_wide_and_many_valued_tables(n, d, k, arities):
    X, y = awkward_table(np.random.default_rng(n), n, d, arities)
    junta = best_junta(X, y, k, many="keep", top=10)
    assert [(j.errors, j.features) for j in (junta, *junta.runners_up)] == ranked(X, y, k, [1] * n)[:10]


@pytest.mark.parametrize(
    "values",
    [[0, 1, 2], [-1, 0, 1], [-100, 3, 100], [0.5, 1.5, np.nan], ["AA", "AG", "GG"], ["AA", "AG", None], [1, 2, None]],
)
@pytest.mark.parametrize("container", [np.array, list])
def test_values_of_any_kind(values, container):
    X = np.random.default_rng(0).integers(3, size=(200, 5))
    y = (X[:, 1] == 1) ^ (X[:, 3] == 2)
    table = container([[values[v] for v in row] for row in X])
    junta = best_junta(table, y, 2, many="keep", missing="encode")
    assert (junta.features, junta.errors) == ((1, 3), 0)
    assert junta.values[0] == tuple(None if v != v else v for v in values)
    assert junta.predict(table).tolist() == y.tolist()


def test_an_unseen_value_gets_the_default():
    junta = best_junta([["a"], ["a"], ["a"], ["b"], ["c"]], [0, 0, 0, 1, 1], 1, many="keep", class_weight={1: 2})
    assert junta.predict([["a"], ["z"], [None]]).tolist() == [0, 1, 1]


@pytest.mark.parametrize("scale", [1e-300, 0.1, 1e300])
def test_the_scale_of_the_weights_does_not_matter(scale):
    X, y = awkward_table(np.random.default_rng(5), 100, 6, [2])
    plain = best_junta(X, y, 2, class_weight="balanced")
    scaled = best_junta(X, y, 2, class_weight="balanced", sample_weight=np.full(100, scale))
    assert (scaled.features, scaled.risk) == (plain.features, pytest.approx(plain.risk))


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([[0], [math.nan]], {"many": "keep"}, "missing in row 1"),
        ([["a"], [1]], {"many": "keep"}, "different kinds"),
        ([[0], [1]], {"many": "yes"}, "many must be"),
        ([[0], [1]], {"missing": "encode"}, "with many='keep'"),
        ([[0], [1]], {"sample_weight": [1]}, "one weight for each"),
        ([[0], [1]], {"sample_weight": [1, -1]}, "negative"),
        ([[0], [1]], {"sample_weight": [1, math.inf]}, "finite"),
        ([[0], [1]], {"sample_weight": [0, 0]}, "zero"),
        ([[0], [1]], {"class_weight": {0: 0, 1: 0}}, "zero"),
        ([[0], [1]], {"class_weight": {"1": 2}}, "names '1'"),
        ([[0], [1]], {"class_weight": "even"}, "class_weight must be"),
        ([[0], [1]], {"include": [1]}, "only 1 columns"),
        ([[0, 1], [1, 1]], {"include": [0, 1]}, "count toward k"),
        ([[0], [1]], {"top": 0}, "whole number"),
        ([[0], [1]], {"top": 1001}, "at most 1000"),
    ],
)
def test_bad_options_are_named(X, options, message):
    with pytest.raises(ValueError, match=message):
        best_junta(X, [0, 1], 1, **options)


def test_a_column_of_measurements_is_refused():
    with pytest.raises(ValueError, match="has 65 values"):
        best_junta(np.arange(65)[:, None], np.arange(65) % 2, 1, many="keep")
