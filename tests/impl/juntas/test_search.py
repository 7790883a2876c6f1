import json
import math
import subprocess
import sys
import tracemalloc
from collections import Counter
from importlib.util import find_spec
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

from impl.juntas import best_junta, bits, plan, search, sweep

ROOT = Path(__file__).parents[3]
DATA = ROOT.parent / "shared" / "data" / "juntas"
needs_numba = pytest.mark.skipif(not find_spec("numba"), reason="needs the fast extra")
NUMBA = pytest.param("numba", marks=needs_numba)


def reference(X, y, k):
    def errors(features):
        votes = Counter(zip(map(tuple, X[:, list(features)].tolist()), y.tolist(), strict=True))
        return sum(min(votes[cell, 0], votes[cell, 1]) for cell in {cell for cell, _ in votes})

    return min((errors(features), features) for features in combinations(range(X.shape[1]), k))


def awkward_data(rng, n, d):
    """Skewed, constant, repeated and negated columns, so that ties and empty cells are common."""
    X = (rng.random((n, d)) < rng.choice([0, 0.05, 0.5, 0.5, 0.5, 0.9], d)).astype(np.int64)
    X[:, rng.integers(d)] = X[:, rng.integers(d)] ^ rng.integers(2)
    y = X[:, rng.integers(d, size=3)].sum(axis=1) % 2 ^ (rng.random(n) < rng.choice([0, 0.2, 0.5]))
    return X, y


@pytest.fixture(params=["numpy", NUMBA, "counting"])
def route(request, monkeypatch):
    monkeypatch.setattr(search, "plan", lambda *_, threads, **__: plan.SearchPlan(request.param, threads or 1, 0))


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize(("side", "job", "threads"), [(127, 6e7, 1), (3, 200, 1), (2, 1, 3)])
def test_every_route_matches_the_reference_however_the_work_is_cut(monkeypatch, side, job, threads):
    monkeypatch.setattr(sweep, "_SIDE", side)
    monkeypatch.setattr(sweep, "_WORDS_PER_JOB", job)
    monkeypatch.setattr(sweep, "_MIDDLES_AT_ONCE", side + 2)
    rng = np.random.default_rng(side)
    for _ in range(60):
        n, d = int(rng.choice([1, 2, 7, 30, 63, 64, 65, 130])), int(rng.integers(1, 10))
        k = int(rng.integers(d + 1))
        X, y = awkward_data(rng, n, d)
        reports = []
        junta = best_junta(X, y, k, threads=threads, progress=lambda *r, to=reports: to.append(r))
        assert (junta.errors, junta.features) == reference(X, y, k)
        assert (junta.predict(X) != y).sum() == junta.errors
        assert reports[-1] == (math.comb(d, k),) * 2


@pytest.mark.parametrize("engine", ["numpy", NUMBA])
@pytest.mark.parametrize(("n", "d", "k"), [(70_001, 6, 4), (140_000, 4, 2), (40, 135, 2), (513, 14, 3)])
def test_long_and_wide_tables(engine, n, d, k):
    X, y = awkward_data(np.random.default_rng(n), n, d)
    X[:, 0] = 1 - y if k == 2 and n > 100 else X[:, 0]  # Every bit differs: the largest possible counts.
    junta = best_junta(X, y, k, engine=engine)
    assert (junta.errors, junta.features) == reference(X, y, k)


@pytest.mark.parametrize("k", [20, 61, 62, 63, 69, 70])
def test_k_far_beyond_any_truth_table(k):
    rng = np.random.default_rng(k)
    X = np.repeat(rng.random((20, k + 1)) < 0.03, 3, axis=0).astype(int)
    y = rng.integers(2, size=60)
    junta = best_junta(X, y, k)
    assert (junta.errors, junta.features) == reference(X, y, k)
    assert (junta.predict(X) != y).sum() == junta.errors


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint8, np.int64, np.float32, object])
@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, lambda X: X[::-1].copy()[::-1]])
def test_types_layouts_and_codings_agree(monkeypatch, dtype, layout):
    monkeypatch.setattr(bits, "_BLOCK_CELLS", 1)
    X, y = awkward_data(np.random.default_rng(1), 1100, 5)
    codings = [X] if dtype in (bool, np.uint8) else [X, 2 * X - 1, np.where(np.arange(5) % 2, X, 2 * X - 1)]
    for coded in codings:
        junta = best_junta(layout(coded.astype(dtype)), y, 2, engine="numpy")
        assert (junta.errors, junta.features) == reference(X, y, 2)


def test_packing_in_threads_changes_nothing(monkeypatch):
    monkeypatch.setattr(bits, "_BLOCK_CELLS", 1)
    monkeypatch.setattr(bits, "_CELLS_WORTH_A_THREAD", 1)
    X, y = awkward_data(np.random.default_rng(2), 3000, 5)
    assert np.array_equal(bits.pack(X, y == 1, 3), bits.pack(X, y == 1))
    X[:, 1] = 0
    X[512:1024] = 2 * X[512:1024] - 1
    with pytest.raises(ValueError, match="both 0 and -1"):
        bits.pack(X, y == 1, 6)


@pytest.mark.parametrize("labels", [(0, 1), (-1, 1), (False, True), ("no", "yes"), (2.5, 7.0)])
def test_predictions_use_the_labels_given(labels):
    X = np.array(list(product([0, 1], repeat=3)))
    y = np.array(labels)[X[:, 0] ^ X[:, 2]]
    predicted = best_junta(X, y, 2).predict(X)
    assert predicted.dtype == y.dtype
    assert predicted.tolist() == y.tolist()


def test_tied_and_unseen_cells_get_the_commoner_label_then_the_greater():
    X = [[0, 0], [0, 0], [0, 1], [0, 1], [0, 1], [1, 0]]
    cells = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert best_junta(X, list("abaaab"), 2).predict(cells).tolist() == list("aaba")
    assert best_junta(X, list("babbba"), 2).predict(cells).tolist() == list("bbab")
    assert best_junta(X, list("abaabb"), 2).predict(cells).tolist() == list("babb")
    assert best_junta(X, list("aaaaaa"), 2).predict(cells).tolist() == list("aaaa")


@pytest.mark.parametrize(
    ("X", "y", "k", "message"),
    [
        ([[0, 1], [1, 2]], [0, 1], 1, r"X\[1, 1\] is 2"),
        ([[0, 1], [np.nan, 1]], [0, 1], 0, r"X\[1, 0\] is nan"),
        ([[0, 1], [0.5, 1]], [0, 1], 2, r"X\[1, 0\] is 0.5"),
        ([[0, 1], [None, 1]], [0, 1], 1, r"X\[1, 0\] is nan"),
        (np.array([[1, 255], [1, 1]], dtype=np.uint8), [0, 1], 1, r"X\[0, 1\] is 255"),
        ([[0], [-1], [1]], [0, 1, 1], 1, "both 0 and -1"),
        ([["a"], ["b"]], [0, 1], 1, "0/1 or -1/"),
        (np.ma.array([[0], [1]], mask=[[0], [1]]), [0, 1], 1, "masked"),
        ([0, 1], [0, 1], 1, "rows and columns"),
        (np.zeros((0, 2)), [], 1, "no rows"),
        ([[0], [1]], [0], 1, "one label for each"),
        ([[0], [1], [1]], [0, 1, 2], 1, "at most two labels"),
        ([[0], [1]], [0, np.nan], 1, "missing"),
        ([[0], [1]], [0, None], 1, "missing"),
        ([[0], [1]], [0, 1], 2, "only 1 columns"),
        ([[0], [1]], [0, 1], -1, "whole number"),
        ([[0], [1]], [0, 1], 1.0, "whole number"),
    ],
)
def test_bad_input_is_named(X, y, k, message):
    with pytest.raises(ValueError, match=message):
        best_junta(X, y, k)


def test_predict_refuses_other_data():
    junta = best_junta([[0, 1], [1, 1]], [0, 1], 1)
    with pytest.raises(ValueError, match="fitted on 2"):
        junta.predict([[0]])
    with pytest.raises(ValueError, match="is 3"):
        junta.predict([[3, 0]])


def test_memory_does_not_follow_the_number_of_subsets():
    def peak(d):
        X, y = awkward_data(np.random.default_rng(0), 32, d)
        tracemalloc.start()
        best_junta(X, y, 2, engine="numpy")
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(1500) < 1.5 * peak(300)


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr


def test_a_small_job_loads_no_extra():
    run_python(
        "import sys, impl.juntas as j; j.best_junta([[0, 1, 1], [1, 1, 0]], [0, 1], 2)\n"
        "assert not {'numba', 'sklearn'} & set(sys.modules)"
    )


def test_missing_extras_are_explained_or_done_without():
    run_python(
        "import sys, pytest; sys.modules['numba'] = sys.modules['sklearn'] = None\n"
        "import impl.juntas as j; from impl.juntas.plan import plan\n"
        "assert plan(10**6, 500, 3).route == 'numpy'\n"
        "with pytest.raises(ImportError, match='fast'): j.best_junta([[0, 1]], [0], 2, engine='numba')\n"
        "with pytest.raises(ImportError, match='sklearn'): j.JuntaClassifier"
    )


@needs_numba
def test_a_large_job_is_given_to_numba():
    assert plan.plan(10**6, 500, 3, threads=2) == plan.plan(10**6, 500, 3, threads=2, engine="numba")
    assert plan.plan(10**6, 500, 3, engine="numpy").route == "numpy"
    assert plan.plan(100, 5000, 2500).seconds == math.inf


@pytest.mark.skipif(not DATA.is_dir(), reason="the public data sets are not in ../shared")
@pytest.mark.parametrize("engine", ["numpy", NUMBA])
def test_known_optima_of_public_data(engine):
    expected = json.loads((DATA / "expected.json").read_text())
    del expected["_format"]
    for name, facts in expected.items():
        table = np.loadtxt(DATA / name, skiprows=1, delimiter="\t")
        for k, best in facts["best"].items():
            junta = best_junta(table[:, :-1], table[:, -1], int(k), engine=engine)
            assert (junta.errors, list(junta.features)) == (best["errors"], best["subsets"][0]), (name, k)
