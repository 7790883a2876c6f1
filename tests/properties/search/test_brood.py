"""Broods, held against the instances that the strategies build from the same choices."""

import time
from random import Random

import numpy as np
import pytest

import impl
from properties import Agnostic, Instance, Likely, Realizable, SemiPrivate, examine, replay, strategies
from properties.search.branches import MOVE, Branch
from properties.search.examples import brood_of, drawn, example_of, rebuild
from properties.storage.recipes import fingerprint


def broods(strategy, count=25):
    rng = np.random.default_rng(0)
    for seed in range(count):
        parent = drawn(strategy, Random(seed), Branch("climbing", seed % 5))
        if parent and parent.request.moving:
            yield parent, brood_of(parent, rng.integers(256, size=(6, MOVE), dtype=np.uint8))


def first_family(guarantee):
    return guarantee.promises()[0].instances[0]


def first_is_heavy(instance):
    return instance.distribution.probabilities[0] > 0.2


@pytest.mark.parametrize(
    "strategy",
    [
        first_family(Agnostic()),
        first_family(Realizable()),
        first_family(SemiPrivate(loss=strategies.loss_matrices())),
        strategies.instances().filter(first_is_heavy),
    ],
)
def test_each_of_a_brood_is_what_its_choices_build(strategy):
    children = [(parent, child) for parent, brood in broods(strategy) for child in brood]
    assert len(children) > 5
    for parent, child in children:
        example, law = example_of(child, parent), child.value.distribution
        assert fingerprint(rebuild(strategy, example.choices, example.branch).value) == fingerprint(child.value)
        plain = Instance(child.value.task, impl.Distribution(law.points, law.labels, law.probabilities))
        assert child.value.opt == pytest.approx(plain.opt, abs=1e-14)
        assert law.marginal.probabilities == pytest.approx(plain.distribution.marginal.probabilities, rel=1e-12)
        assert child.value.cost == plain.cost


def test_no_law_stands_twice_in_a_brood():
    parent = next(parent for parent, brood in broods(first_family(Agnostic())) if brood)
    assert len(brood_of(parent, np.zeros((5, MOVE), np.uint8))) == 1


class Judged:
    """The subject does nothing, and fails on the laws that `bad` names."""

    def __init__(self, bad, strategy):
        self.bad, self.strategy = bad, strategy

    def promises(self):
        return [Likely("a good law", [self.strategy], lambda instance: lambda _: not self.bad(instance))]


def test_a_fault_on_a_narrow_band_of_laws_is_found_and_its_witness_is_kept(tmp_path):
    def in_band(instance):
        masses = instance.distribution.probabilities
        return instance.family.startswith("free") and bool(((masses > 0.3137) & (masses < 0.3145)).any())

    guarantee = Judged(in_band, strategies.instances(delta=1e-6))
    for seed in range(3):
        assert examine(lambda *_: None, guarantee, seed=seed, shrink=False, witnesses=tmp_path / str(seed)).witness
    assert any('"moved"' in file.read_text() for file in tmp_path.glob("*/*"))
    for seed in range(3):
        assert "by the saved witness" in str(examine(lambda *_: None, guarantee, witnesses=tmp_path / str(seed)))


def test_a_filter_holds_for_broods():
    guarantee = Judged(lambda instance: seen.append(instance), strategies.instances(eps=0.1).filter(first_is_heavy))
    seen = []
    examine(lambda *_: None, guarantee, profile="quick")
    assert any("opt" in vars(instance) for instance in seen)  # which only a brood has worked out
    assert all(map(first_is_heavy, seen))


def only_in_a_brood(trouble):
    def subject(task, oracle, rng):
        if oracle._distribution.probabilities.base is not None:  # a row of the brood's array
            trouble(rng)
        return impl.agnostic(task, oracle, rng)

    return subject


def test_a_rare_crash_in_a_brood_refutes_and_replays():
    def sometimes(rng):
        if rng.random() < 0.01:
            raise KeyError(rng.integers(10**9))

    witness = examine(subject := only_in_a_brood(sometimes), Agnostic(), shrink=False).witness
    seed = int(witness.replay.rpartition("seed=")[2].split(")")[0].split(",")[0])
    with pytest.raises(AssertionError, match=f"KeyError.*{witness.error.args[0]}"):
        replay(subject, Agnostic(), witness.instance, seed=seed)


def test_a_hang_in_a_brood_leaves_the_verdict_undecided():
    verdict = examine(only_in_a_brood(lambda rng: time.sleep(60)), Agnostic(), time_limit=0.5)
    assert (verdict.status, verdict.witness.instance.family[:4]) == ("undecided", "free")
