"""The exact junta search beside its peers and the hardware limit. Prints Markdown; takes about a minute.

    OMP_NUM_THREADS=1 python benchmarks/juntas.py

Times are CPU time on one thread, the best of a few rounds. They include checking and packing the input, but
not numba's start-up. The peers are timed on their first subsets. One is optional: pip install scikit-mdr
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


def noisy_parity(n, d, values=2, k=3):
    """Uniform values. The label is the parity of the 1s in k columns, with a tenth of the labels flipped."""
    rng = np.random.default_rng(0)
    X = rng.integers(values, size=(n, d), dtype=np.uint8)
    return X, ((X[:, [1, d // 2, -2][:k]] == 1).sum(axis=1) % 2 ^ (rng.random(n) < 0.1)).astype(np.uint8)


def seconds(run, rounds=1):
    def once():
        start = time.process_time()
        run()
        return time.process_time() - start

    return min(once() for _ in range(rounds))


def table(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def errors_by_bincount(columns, y, subset, values):
    cells = y
    for place, j in enumerate(subset):
        cells = cells + columns[j] * (2 * values**place)
    return np.bincount(cells, minlength=2 * values ** len(subset)).reshape(-1, 2).min(axis=1).sum()


def bincount(columns, y, k, values, subsets=4000):
    return min(errors_by_bincount(columns, y, s, values) for s in islice(combinations(range(len(columns)), k), subsets))


def scikit_mdr(X, y, k):
    from mdr import MDRClassifier
    from mdr.utils import n_way_models

    return len(list(islice(n_way_models(MDRClassifier(), X, y, n=[k]), 10)))


def peer_seconds(peer, X, y, k):
    """For one subset, or None if the peer is not installed."""
    try:
        with warnings.catch_warnings(action="ignore"):
            subsets = peer(X, y, k)
            return seconds(partial(peer, X, y, k)) / subsets
    except ImportError:
        return None


def peers(n=10_000):
    for values, d, k in [(2, 100, 3), (3, 1000, 2), (3, 100, 3), (3, 300, 3)]:
        X, y = noisy_parity(n, d, values, k)
        columns, subsets = np.ascontiguousarray(X.T), math.comb(d, k)
        search = partial(best_junta, X, y, k, many="keep" if values > 2 else "refuse", threads=1)
        took = {"scikit-mdr": peer_seconds(scikit_mdr, X, y, k)}
        baseline, fastest = math.inf, math.inf
        for _ in range(5):  # In turns, so that a busy moment slows both.
            baseline = min(baseline, seconds(partial(bincount, columns, y, k, values)) / 4000)
            fastest = min(fastest, seconds(partial(search, engine=ENGINES[-1])) / subsets)
        junta = search(engine=ENGINES[-1])
        assert junta.errors == errors_by_bincount(columns, y, junta.features, values) < 0.11 * n
        took["numpy"] = seconds(partial(search, engine="numpy")) / subsets if subsets < 1e6 else None
        took[ENGINES[-1]] = fastest
        yield values, d, k, *(f"{baseline / t:.3g}" if t else "not run" for t in took.values())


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
    return len(a) * 500_000 / seconds(partial(loop, a, b, 500_000), 5)


def hardware_limit(n=100_000, d=200):
    search = partial(best_junta, *noisy_parity(n, d), 3, engine="numba", threads=1)
    yield (f"{math.comb(d, 3) * math.ceil(n / 64) / seconds(search, 3) / bare_loop():.0%}",)


def growth():
    first = None
    for n, d, k in [(10_000, 100, 3), (10_000, 400, 3), (10_000, 100, 4), (1_000_000, 100, 3)]:
        search = partial(best_junta, *noisy_parity(n, d), k, engine=ENGINES[-1], threads=1)
        took = seconds(search, 1 if first else 5)
        first = first or took
        tracemalloc.start()  # It sees numba's arrays as well as numpy's.
        search()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield f"{n:,}", d, k, f"{math.comb(d, k):,}", f"{took / first:.0f}", f"{peak / 1e6:.1f}"


if __name__ == "__main__":
    table("Times np.bincount's speed, n = 10,000", ["Values", "d", "k", "scikit-mdr", *ENGINES], peers())
    if "numba" in ENGINES:
        table("Two values, n = 100,000, d = 200, k = 3", ["Share of a bare loop's speed"], hardware_limit())
    header = ["n", "d", "k", "Subsets", "Time over the first row's", "Peak MB beyond the input"]
    table(f"Growth ({ENGINES[-1]})", header, growth())
