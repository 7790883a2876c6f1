"""The auditor of mechanisms: what it refutes, what it says, and how often it errs."""

import copy
import math
import re
import time
from dataclasses import dataclass
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

from properties import DifferentialPrivacy, check, examine, privacy_loss
from properties.engine import sequential
from properties.engine.watchdog import SecondsSpent
from properties.models.privacy import differential, race
from properties.models.privacy.loss import least_epsilon
from properties.models.privacy.mechanism import Mechanism
from properties.models.privacy.outputs import OutputReader, frozen
from properties.search.examples import Examples
from properties.strategies.neighbouring import neighbouring_data_sets, neighbouring_queries

BIT = [(0, 1)]
QUICK = {"profile": "quick", "shrink": False}


def laplace(data, rng, size):
    return data + rng.laplace(size=size)


def flipped(bit, rng):
    """Randomised response at epsilon = ln 9."""
    return bit ^ (rng.random() < 0.1)


def first_above(answers, rng):
    threshold, told = rng.laplace(0, 1), []
    for answer in answers:
        if (noisy := answer + rng.laplace(0, 1)) > threshold:
            return [*told, noisy]
        told.append(False)
    return told


def parity(bit, rng, size):
    bits = rng.integers(2, size=(size, 4))
    return np.column_stack([bits, (bits.sum(axis=1) + bit) % 2])


@dataclass
class Release:
    count: float


LEAKY = {
    "a number": lambda data, rng: data + rng.laplace(0, 0.5),
    "a string": lambda data, rng: ("no", "yes")[flipped(data, rng)],
    "a set": lambda data, rng: {int(rng.integers(2, 50)), flipped(data, rng)},
    "a dict": lambda data, rng: {"noise": rng.random(), "bit": flipped(data, rng)},
    "a dataclass": lambda data, rng: Release(data + rng.laplace(0, 0.3)),
    "a length": lambda data, rng: rng.random(1 + flipped(data, rng)),
    "a flag among numbers": lambda data, rng: None if flipped(data, rng) else rng.normal(),
    "a parity": parity,
    "noise that cancels": lambda data, rng, size: rng.laplace(0, 50, (size, 1)) * [1, 3] + [data, 0],
    "one entry of many": lambda data, rng, size: rng.laplace(0, 0.3, (size, 200)) + data * (np.arange(200) == 150),
    "a matrix": lambda data, rng, size: data + rng.laplace(size=(size, 2, 2)),
    "a rare release": lambda data, rng, size: np.where(rng.random(size) < 1e-3, data, laplace(data, rng, size)),
    "bounded noise": lambda data, rng, size: data + rng.uniform(-100, 100, size),
    "a batch of lists": lambda data, rng, size: [[0.5] * flipped(data, rng) for _ in range(size)],
}


@pytest.mark.parametrize("name", LEAKY)
def test_a_leak_is_found_in_any_form_of_output(name):
    verdict = examine(LEAKY[name], DifferentialPrivacy(1, BIT), **QUICK)
    assert (verdict.status, verdict.witness.reason, verdict.witness.repeatable) == ("refuted", "", True)


def in_place(data, rng):
    data += rng.laplace(size=1)
    return data


BUFFER = np.zeros(1)


def into_a_buffer(data, rng):
    BUFFER[:] = data + rng.laplace()
    return True, BUFFER


PRIVATE = {
    "writes to its input": in_place,
    "reuses its output": into_a_buffer,
    "copies its generator": lambda data, rng: data + copy.deepcopy(rng).laplace(),
    "uses the global generator": lambda data, rng: data + np.random.laplace(),  # noqa: NPY002
    "masks the data": lambda data, rng, size: np.ma.masked_array(np.full(size, data[0]), True),
    "is constant": lambda data, rng: "nothing",
}


@pytest.mark.parametrize("name", PRIVATE)
def test_a_private_mechanism_passes_whatever_its_habits(name):
    check(PRIVATE[name], DifferentialPrivacy(1, [(np.zeros(1), np.ones(1))]), profile="quick")


def test_a_refutation_names_the_pair_the_event_its_chances_and_epsilon_and_replays():
    witness = examine(laplace, DifferentialPrivacy(1, [(0, 1), (5, 7), (3, 3)]), **QUICK).witness
    relation, cut = re.search(r"output is (above|at most) (\S+)", witness.observed).groups()
    assert sorted(witness.instance) == [5, 7]
    for data, chance in zip(witness.instance, re.findall(r"(\S+) \([\d,]+ of", witness.observed), strict=True):
        above = np.mean(laplace(data, np.random.default_rng(0), 10**5) > float(cut))
        assert float(chance) == pytest.approx(above if relation == "above" else 1 - above, abs=0.08)
    assert 1 < float(re.search(r"epsilon is at least (\S+)", witness.observed)[1]) <= 2
    with pytest.raises(AssertionError, match="1-differentially private"):
        exec(witness.replay, {})


def test_a_saved_witness_is_tried_first(tmp_path):
    guarantee = DifferentialPrivacy(0.5, BIT)
    assert "saved the witness" in str(examine(laplace, guarantee, witnesses=tmp_path, **QUICK))
    assert "refuted by the saved witness" in str(examine(laplace, guarantee, witnesses=tmp_path, **QUICK))


def test_flags_mixed_with_numbers_fall_to_the_ready_queries():
    assert examine(first_above, DifferentialPrivacy(1, neighbouring_queries(4)), **QUICK).status == "refuted"


@pytest.mark.parametrize(("times", "status"), [(1, "passed"), (2, "refuted")])
def test_delta_allows_a_release_of_that_chance_and_no_more(times, status):
    def releasing(data, rng, size):
        return np.where(rng.random(size) < times * 0.01, data, -1)

    assert examine(releasing, DifferentialPrivacy(0, BIT, 0.01), **QUICK).status == status


@pytest.mark.parametrize("epsilon", [20, 50, 1e6])
def test_no_noise_at_all_does_not_pass_at_an_epsilon_too_large_to_refute(epsilon):
    guarantee = DifferentialPrivacy(epsilon, BIT)
    assert examine(lambda data, rng: data, guarantee, trials=1000, **QUICK).status == "undecided"


def test_time_that_no_count_sees_is_budgeted_by_the_clock():
    def sleepy(data, rng):
        time.sleep(0.001)
        return data + rng.laplace()

    assert "by the clock" in str(check(sleepy, DifferentialPrivacy(1, BIT), profile="quick"))


def test_the_clocks_noise_changes_no_verdict_and_the_note_gives_the_cost_that_fixes_it(monkeypatch):
    def mechanism(data, rng):
        return data + rng.laplace()

    verdicts = []
    for timed in (13.0, 19.0):
        monkeypatch.setattr(Mechanism, "_timed", lambda self, timed=timed: timed)
        verdicts.append(check(mechanism, DifferentialPrivacy(1, BIT), profile="quick"))
    assert verdicts[0] == verdicts[1]
    assert "declare cost_per_run = 16 " in str(verdicts[0])
    mechanism.cost_per_run = 16
    assert check(mechanism, DifferentialPrivacy(1, BIT), profile="quick").trials == verdicts[0].trials


@pytest.mark.parametrize(
    ("mechanism", "cause"),
    [
        (lambda data, rng: (True, math.nan if data else 1.0), r"output\[1\] was NaN on the input 1"),
        (lambda data, rng, size: np.full((size, 2), [0, np.nan]), r"output\[1\] was NaN on the input 0"),
        (lambda data, rng: 1 / data, "ZeroDivisionError.*on the input 0"),
    ],
)
def test_a_nan_or_a_crash_is_named(mechanism, cause):
    assert re.search(cause, examine(mechanism, DifferentialPrivacy(1, BIT), **QUICK).witness.reason)
    with pytest.raises(ValueError, match=cause):
        privacy_loss(mechanism, BIT)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: DifferentialPrivacy(-1, BIT), "epsilon must be"),
        (lambda: DifferentialPrivacy(math.nan, BIT), "epsilon must be"),
        (lambda: DifferentialPrivacy(1, BIT, 1), "delta must be"),
        (lambda: DifferentialPrivacy(1, []), "neighbours must be"),
        (lambda: DifferentialPrivacy(1, (0, 1)), "must hold pairs"),
        (lambda: privacy_loss(laplace, BIT, 99), "confidence must"),
        (lambda: privacy_loss(lambda data: data, BIT), r"must take \(data, rng\)"),
        (lambda: privacy_loss(lambda data, rng, size: rng.random((1, size)), BIT), r"not shape \(1, 3\)"),
        (lambda: privacy_loss(lambda data, rng, size: rng.random(), BIT), r"not shape \(\)"),
        (lambda: privacy_loss(lambda data, rng: object(), BIT, profile="quick"), "never repeat"),
        (lambda: privacy_loss(lambda data, rng: 10**400, BIT), "too large for a float"),
        (lambda: neighbouring_queries(0), "length must"),
        (lambda: neighbouring_data_sets((1, 0)), "bounds must"),
        (lambda: neighbouring_data_sets((0, 1), change="add or remove", rows=(3, 3)), "rows must"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_an_output_reads_the_same_alone_as_among_others():
    outputs = [frozen(one) for one in (1.5, None, [False, 2], (), {"a": [1]}, "x", {3}, np.eye(2), [[True], 0])]
    together = (reader := OutputReader()).of_list(outputs)
    for row, output in enumerate(outputs):
        alone = reader.of_list([output])
        for column in together.columns | alone.columns:
            np.testing.assert_equal(alone[column][0], together[column][row])


def test_the_loss_comes_close_to_the_true_epsilon():
    assert 0.97 < privacy_loss(laplace, BIT, 0.9999, profile="quick").at_least <= 1
    assert privacy_loss(lambda data, rng, size: np.zeros(size), BIT, profile="quick").at_least == 0


def tight(bit, rng, size):
    """Its epsilon is exactly ln 3, and its other entries tempt the search into events that only seem to show more."""
    return np.column_stack([bit ^ (rng.random(size) < 0.25), rng.random((size, 3))])


@pytest.fixture
def little_work(monkeypatch):
    monkeypatch.setattr(race, "_MOST_RUNS", [1500] * 4)


@pytest.mark.usefixtures("little_work")
def test_the_loss_is_too_high_about_as_often_as_its_confidence_says():
    bounds = [privacy_loss(tight, BIT, 0.7, seed=seed, profile="quick").at_least for seed in range(120)]
    assert 10 < sum(bound > math.log(3) for bound in bounds) <= binom.isf(1e-4, 120, 0.3)


@pytest.mark.parametrize(("likelier", "rarer", "delta"), [(0.6, 0.2, 0), (0.05, 0.04, 0), (1, 0.1, 0), (0.7, 0.2, 0.1)])
def test_the_bound_on_epsilon_keeps_its_level_exactly(likelier, rarer, delta):
    wrong, size, epsilon = 0.0, 30, math.log((likelier - delta) / rarer)
    for first in range(size + 1):
        runs = first, size - first
        chances = np.outer(*(binom.pmf(range(n + 1), n, p) for n, p in zip(runs, (likelier, rarer), strict=True)))
        too_high = [least_epsilon(hits, runs, 0.3, delta) > epsilon for hits in product(*map(range, chances.shape))]
        wrong += binom.pmf(first, size, 0.5) * (chances.ravel() @ too_high)
    assert 0 < wrong <= 0.3


@pytest.mark.usefixtures("little_work")
def test_false_alarms_stay_within_their_level_even_if_every_leak_is_taken_for_a_suspect(monkeypatch):
    monkeypatch.setattr(sequential, "FALSE_ALARM", 0.4)  # of which the first confirmation gets half
    monkeypatch.setattr(differential, "_is_suspicious", lambda *_: True)

    def refutations(epsilon, seeds):
        guarantee = DifferentialPrivacy(epsilon, BIT)
        return sum(examine(tight, guarantee, seed=seed, trials=5000, **QUICK).status == "refuted" for seed in seeds)

    assert refutations(math.log(3), range(80)) <= 0.2 * 80
    assert refutations(math.log(2), range(10)) >= 8


def pairs_of(strategy):
    examples = Examples(strategy, 0)
    return [example.value for example in (*examples.extremes(), *examples.first(60))]


@pytest.mark.parametrize(("changed", "norm"), [("all", np.inf), ("one", 1)])
@pytest.mark.parametrize("length", [1, 6])
def test_ready_queries_are_neighbours(length, changed, norm):
    for one, other in pairs_of(neighbouring_queries(length, changed=changed, sensitivity=2, around=5)):
        assert (one.shape, np.linalg.norm(one - other, norm)) == ((length,), 2)


@pytest.mark.parametrize("bounds", [(-1, 2), range(-1, 3), [(-1, 2), range(-1, 3)]])
@pytest.mark.parametrize(("change", "rows"), [("replace", (1, 5)), ("replace", (4, 4)), ("add or remove", (0, 5))])
def test_ready_data_sets_are_neighbours(bounds, change, rows):
    for one, other in pairs_of(neighbouring_data_sets(bounds, change=change, rows=rows)):
        assert rows[0] <= len(other) <= len(one) <= rows[1]
        assert all(((data >= -1) & (data <= 2)).all() for data in (one, other))
        if change == "replace":
            assert (one != other).reshape(len(one), -1).any(axis=1).sum() == 1
        else:
            assert any(np.array_equal(np.delete(one, row, axis=0), other) for row in range(len(one)))


def test_a_pair_without_its_list_is_refused():
    with pytest.raises(ValueError, match="one input twice"):
        DifferentialPrivacy(1, ([0, 0], [1, 1]))


def test_one_draw_of_noise_for_a_whole_batch_is_refused():
    with pytest.raises(ValueError, match="outputs of a batch are the same"):
        examine(lambda bit, rng, size: np.full(size, bit + rng.laplace()), DifferentialPrivacy(1, BIT), **QUICK)


@pytest.mark.parametrize(("last", "status", "said"), [(0, "undecided", "more seconds="), (1, "passed", "'quick'")])
def test_a_budget_in_seconds_keeps_the_searches_that_were_finished(monkeypatch, last, status, said):
    def work_until_the_time_is_spent(mechanism, depth):
        if depth == last:
            raise SecondsSpent
        return 300

    monkeypatch.setattr(differential, "work_on", work_until_the_time_is_spent)
    verdict = examine(lambda bit, rng, size: bit + rng.laplace(0, 1, size), DifferentialPrivacy(1, BIT), seconds=600)
    assert (verdict.status, verdict.set_aside) == (status, 0)
    assert said in str(verdict)
