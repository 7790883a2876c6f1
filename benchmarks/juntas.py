"""The exact junta search beside its peers and the hardware limit. Prints Markdown; takes about a minute.

    python benchmarks/juntas.py

Times are wall-clock, the best of a few rounds, and include checking and packing the input. The peers are
optional: pip install scikit-mdr mlxtend
"""

import math
import time
import tracemalloc
import warnings
from functools import partial
from importlib.util import find_spec
from itertools import combinations, islice

import numpy as np

from impl.juntas import best_junta
from impl.juntas.bits import blank_words

ENGINES = ["numpy", "numba"] if find_spec("numba") else ["numpy"]


def noisy_parity(n, d):
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(n, d), dtype=np.uint8)
    return X, X[:, 1] ^ X[:, d // 2] ^ X[:, -2] ^ (rng.random(n) < 0.1)


def seconds(run, rounds=5):
    def once():
        start = time.perf_counter()
        run()
        return time.perf_counter() - start

    return min(once() for _ in range(rounds))


def table(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def bincount(X, y):
    columns = np.ascontiguousarray(X.T)
    return min(
        np.bincount(columns[a] * 8 + columns[b] * 4 + columns[c] * 2 + y, minlength=16).reshape(8, 2).min(axis=1).sum()
        for a, b, c in combinations(range(len(columns)), 3)
    )


def scikit_mdr(X, y):
    from mdr import MDRClassifier
    from mdr.utils import n_way_models

    return len(list(islice(n_way_models(MDRClassifier(), X, y, n=[3]), 40)))


def mlxtend(X, y):
    from mlxtend.feature_selection import ExhaustiveFeatureSelector
    from sklearn.tree import DecisionTreeClassifier

    selector = ExhaustiveFeatureSelector(DecisionTreeClassifier(), 3, 3, print_progress=False, cv=0)
    return len(selector.fit(X[:, :12], y).subsets_)


def peers(n=10_000, d=100):
    X, y = noisy_parity(n, d)
    errors = bincount(X, y)
    baseline = seconds(partial(bincount, X, y), 2)
    for name, peer in [("scikit-mdr", scikit_mdr), ("mlxtend", mlxtend)]:
        try:
            with warnings.catch_warnings(action="ignore"):
                subsets = peer(X, y)
                whole = seconds(partial(peer, X, y), 1) * math.comb(d, 3) / subsets
        except ImportError:
            yield name, "not installed", "", ""
        else:
            yield f"{name}, scaled from {subsets} subsets", f"{whole:.0f}", f"{baseline / whole:.2g}", ""
    yield "np.bincount for each subset", f"{baseline:.2f}", 1, errors
    for engine in ENGINES:
        run = partial(best_junta, X, y, 3, engine=engine, threads=1)
        found, took = run().errors, seconds(run, 20)
        assert found == errors
        yield f"best_junta, {engine}, one thread", f"{took:.4f}", f"{baseline / took:.0f}", found


def bare_loop():
    """Words a second of XOR, popcount and add, on two aligned arrays in the first-level cache."""
    import numba

    from impl.juntas.kernel_numba import popcount

    @numba.njit
    def loop(a, b, rounds):
        total = 0
        for _ in range(rounds):
            for i in range(len(a)):
                total += popcount(a[i] ^ b[i])
            a[-1] = total  # Otherwise the compiler would run one round and multiply.
        return total

    a, b = blank_words(2, 1536)
    return len(a) * 500_000 / seconds(partial(loop, a, b, 500_000), 10)


def hardware_limit(n=100_000, d=200):
    X, y = noisy_parity(n, d)
    words, limit = math.comb(d, 3) * math.ceil(n / 64), bare_loop()
    yield "bare loop", f"{words / limit:.3f}", f"{limit / 1e9:.1f}", "100%", ""
    alone = None
    for engine, threads, rounds in [("numba", 1, 10), ("numba", 2, 10), ("numpy", 1, 1)]:
        took = seconds(partial(best_junta, X, y, 3, engine=engine, threads=threads), rounds)
        alone = alone or took
        rate = words / took
        yield (
            f"{engine}, {threads}",
            f"{took:.3f}",
            f"{rate / 1e9:.1f}",
            f"{rate / limit:.0%}",
            f"{alone / took:.2f}",
        )


def scaling():
    for n, d, k in [
        (10_000, 100, 3),
        (10_000, 400, 3),
        (10_000, 1000, 3),
        (10_000, 100, 4),
        (10_000, 100, 5),
        (100_000, 200, 3),
        (1_000_000, 200, 3),
    ]:
        subsets = math.comb(d, k)
        if "numba" not in ENGINES and subsets * n > 2e11:
            continue
        run = partial(best_junta, *noisy_parity(n, d), k, engine=ENGINES[-1], threads=2)
        took = seconds(run, 3 if subsets * n < 5e11 else 1)
        tracemalloc.start()  # It sees numba's arrays as well as numpy's.
        run()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield f"{n:,}", d, k, f"{subsets:,}", f"{took:.3f}", f"{peak / 1e6:.1f}"


if __name__ == "__main__":
    table("n = 10,000, d = 100, k = 3", ["Method", "Seconds", "Times bincount's speed", "Errors"], peers())
    if "numba" in ENGINES:
        header = ["Engine, threads", "Seconds", "10^9 words/s", "Of the bare loop", "Of numba, 1"]
        table("n = 100,000, d = 200, k = 3", header, hardware_limit())
    else:
        print("\nnumba is not installed, so the comparison with the bare loop is left out.")
    header = ["n", "d", "k", "Subsets", "Seconds", "Peak MB beyond the input"]
    table(f"Growth ({ENGINES[-1]}, at most two threads)", header, scaling())
