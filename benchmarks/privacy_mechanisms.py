"""The twenty mechanisms on which DP-Sniper was evaluated (Bichsel et al., IEEE S&P 2021), against a claimed 0.1.

python benchmarks/privacy_mechanisms.py check|loss [SEEDS [WORD]]

`check` examines each in the default profile, and `loss` bounds its epsilon with 90% confidence. The mechanisms are
written from their definitions, with that evaluation's parameters and pairs of inputs. It exits with 1 on a miss.
"""

import resource
import sys
import time
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from properties import DifferentialPrivacy, examine, privacy_loss

EPSILON = 0.1
BELOW, STOPPED = -1000.0, -2000.0


def laplace(data, rng, size, scale=1 / EPSILON):
    return data + rng.laplace(0, scale, (size, len(data)))


def truncated_geometric(data, rng, size):
    """Balcer and Vadhan's sampler rounds 0.1 to ln(9/8)."""
    return np.clip(data[0] + rng.geometric(1 / 9, size) - rng.geometric(1 / 9, size), 0, 5)


def noisy_max(noise, release, data, rng, size):
    """Ding et al. (2018), Algorithms 5 to 8."""
    return release(data + getattr(rng, noise)(scale=2 / EPSILON, size=(size, len(data))), axis=1)


def sparse_vector(data, rng, size, *, scales, threshold=1, most=1, answer=lambda noisy: 1.0, below=BELOW):
    """Lyu, Su and Li (2017). `scales` are those of the threshold's noise and of each query's, times epsilon."""
    noisy = laplace(data, rng, size, scales[1] / EPSILON)
    above = noisy >= threshold + rng.laplace(0, scales[0] / EPSILON, (size, 1))
    answers = np.where(above, answer(noisy), below)
    return answers if most is None else np.where(above.cumsum(axis=1) - above < most, answers, STOPPED)


def releasing(most):
    return partial(sparse_vector, scales=(2, 2 * most), most=most, answer=lambda noisy: noisy)


def underscaled(most):
    return partial(sparse_vector, scales=(4, 4 / 3), most=most)


def both_sparse_vectors(data, rng, size):
    return np.hstack([releasing(2)(data, rng, size), underscaled(2)(data, rng, size)])


def numerical_sparse_vector(data, rng, size):
    """Wang et al. (2019): an answer gets noise of its own."""
    fresh = laplace(data, rng, size, 6 / EPSILON)
    return sparse_vector(data, rng, size, scales=(3, 12), most=2, answer=lambda noisy: fresh, below=0.0)


BLOOM_BITS = {0: [0, 11, 18], 1: [3, 10, 13], 2: [7, 10, 11, 19]}  # of each value, by four MurmurHash3 functions


def rappor(data, rng, size, *, flip, chances=(0, 1)):
    """Erlingsson, Pihur and Korolova (2014). A bit is random with chance `flip`, and then sets the chance of a 1."""
    bloom = np.isin(np.arange(20), BLOOM_BITS[int(data[0])])
    kept = flip / 2 + (1 - flip) * bloom
    return rng.random((size, 20)) < chances[0] + kept * (chances[1] - chances[0])


def one_changes(length):
    ones = np.ones(length)
    return [(ones, ones + move * (np.arange(length) == 0)) for move in (-1, 1)]


def all_change(length):
    ones, places = np.ones(length), np.arange(length)
    rising = [places == 0, places > 0, places < length // 2, places >= 0, places < 0]
    moved = [(ones, 2.0 * rises) for rises in rising]
    return [*one_changes(length), *moved, (1.0 * rising[2], 1.0 - rising[2])]


class Row(NamedTuple):
    mechanism: Any
    pairs: list
    is_private: bool
    published: float  # the better of DP-Sniper's bounds with logistic regression and with a neural network


ROWS = {
    "Laplace": Row(laplace, one_changes(1), True, 0.0976),
    "truncated geometric": Row(truncated_geometric, one_changes(1), False, 0.1156),
    "histogram 1": Row(laplace, one_changes(5), True, 0.0978),
    "histogram 2": Row(partial(laplace, scale=EPSILON), one_changes(5), False, 4.6020),
    "noisy max 1": Row(partial(noisy_max, "laplace", np.argmax), all_change(5), True, 0.0925),
    "noisy max 2": Row(partial(noisy_max, "exponential", np.argmax), all_change(5), True, 0.0979),
    "noisy max 3": Row(partial(noisy_max, "laplace", np.max), all_change(5), False, 0.2488),
    "noisy max 4": Row(partial(noisy_max, "exponential", np.max), all_change(5), False, 0.3534),
    "sparse vector 1": Row(partial(sparse_vector, scales=(2, 4), threshold=0.5), all_change(10), True, 0.0858),
    "sparse vector 2": Row(partial(sparse_vector, scales=(2, 4)), all_change(10), True, 0.0859),
    "sparse vector 3": Row(releasing(1), all_change(10), False, 0.1822),
    "sparse vector 4": Row(underscaled(1), all_change(10), False, 0.1696),
    "sparse vector 5": Row(partial(sparse_vector, scales=(2, 0), most=None), all_change(10), False, 1.7612),
    "sparse vector 6": Row(partial(sparse_vector, scales=(2, 2), most=None), all_change(10), False, 0.2720),
    "RAPPOR": Row(partial(rappor, flip=0.75, chances=(0.45, 0.55)), one_changes(1), False, 0.3008),
    "one-time RAPPOR": Row(partial(rappor, flip=0.95), one_changes(1), False, 0.5999),
    "20 Laplace": Row(lambda data, rng, size: laplace(data.repeat(20), rng, size, 200), one_changes(1), True, 0.0350),
    "sparse vectors 3 and 4": Row(both_sparse_vectors, all_change(10), False, 0.2616),
    "prefix sums": Row(lambda data, rng, size: laplace(data, rng, size).cumsum(axis=1), all_change(10), False, 0.5774),
    "numerical sparse vector": Row(numerical_sparse_vector, all_change(10), True, 0.0345),
}


def checked(row, seed):
    status = examine(row.mechanism, DifferentialPrivacy(EPSILON, row.pairs), seed=seed, shrink=False).status
    return status, status == ("passed" if row.is_private else "refuted")


def bounded(row, seed):
    found = privacy_loss(row.mechanism, row.pairs, 0.9, seed=seed).at_least
    return f"{found:.4f} ({found / row.published:.0%} of {row.published})", found >= 0.95 * row.published


if __name__ == "__main__":
    measure = {"check": checked, "loss": bounded}[sys.argv[1] if len(sys.argv) > 1 else "check"]
    seeds, words, missed = int(sys.argv[2]) if len(sys.argv) > 2 else 1, sys.argv[3:] or [""], 0
    print("| Mechanism | Results | Mean CPU seconds |\n|---|---|---|")
    for name, row in ROWS.items():
        if any(word in name for word in words):
            start = time.process_time()
            texts, met = zip(*(measure(row, seed) for seed in range(seeds)), strict=True)
            missed += met.count(False)
            print(f"| {name} | {', '.join(texts)} | {(time.process_time() - start) / seeds:.1f} |", flush=True)
    print(f"\n{missed} missed; at most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    sys.exit(missed > 0)
