"""Weakened constructions. On each, a learner that the bound covers fails less often than the original predicts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.lower_bounds.added_samples import PaddedSample
from impl.lower_bounds.construction import Construction, Player
from impl.lower_bounds.cover_separation import HiddenSupport, memorise_and_guess
from impl.lower_bounds.deleted_samples import DeletedTags
from impl.lower_bounds.erased_code import Coded, ErasedCode
from impl.lower_bounds.malicious import MirroredNoise
from impl.lower_bounds.paired_labels import PairedLabels
from impl.lower_bounds.players import EVERYTHING, Memoriser, algorithm_1, base_learner
from impl.lower_bounds.private_lower_bounds import PrivateChoice, RareSingleton
from impl.lower_bounds.proper_public_samples import HiddenHole
from impl.lower_bounds.worlds import World
from impl.oracles import Oracle
from impl.points import Array
from impl.realizable.private_selection import private_finite_class
from impl.realizable.semi_private import semi_private
from impl.samples import labeled_rows
from impl.task import Task


@dataclass(frozen=True)
class Weakened:
    original: Construction
    weakened: Construction
    learner: Player
    trials: int = 250


def _changed(original: Any, learner: Player, *, trials: int = 250, **changes: Any) -> Weakened:
    return Weakened(original, replace(original, **changes), learner, trials)


class _FirstHalfFixed(PairedLabels):
    def labels(self, rng: Generator) -> Array:
        return self.values + rng.integers(self.values, size=self.points)


class _CodeKept(ErasedCode):
    def labels(self, rng: Generator) -> Array:
        return Coded(self.points, self.bits).member(super().labels(rng).tolist())(np.arange(self.points))


class _NoPadding(PaddedSample):
    allowance = 0


class _WideGap(PaddedSample):
    @property
    def chances(self) -> Any:
        return PaddedSample(gamma=1, budget=0, noisy=True).chances


class _HoleInOnePlace(HiddenHole):
    @property
    def worlds(self) -> list[World]:
        return super().worlds[:1]


def _first_coordinate_that_fits(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    sample = oracle.labeled(EVERYTHING)
    index = int(np.equal(sample.points[:, :-1].T, labeled_rows(sample)[1]).all(axis=1).argmax())
    return lambda points: points[:, index]


_BITS = PairedLabels(points=40, budget=10, c=24)
_PAIRS = PairedLabels(points=40, budget=4, c=4, values=10)
_CODE = ErasedCode(points=16, budget=4)
_NOISE = MirroredNoise(mass=0.25, eta=0.2, budget=60)
_TAGS = DeletedTags(dimension=300, bias=0.2, tag=0.4, share=0.8, budget=5)
_NOISY = PaddedSample(gamma=0.2, budget=100, noisy=True)
_RARE = RareSingleton(count=40, mass=0.1, alpha=0.1, private=100, budget=3)
_CHOICE = PrivateChoice(right=0.2, alpha=0.1, budget=30)
_HOLE = HiddenHole(points=12, budget=12)
_SUPPORT = HiddenSupport(domain=100, points=8, cap=10, budget=12)

MUTANTS: dict[str, dict[str, Weakened]] = {
    "realizable:5.6": {
        "the first bit is fixed": Weakened(_BITS, _FirstHalfFixed(points=40, budget=10, c=24), Memoriser(2)),
        "fewer points than examples": _changed(_BITS, Memoriser(), points=3),
    },
    "realizable:6.8": {
        "two values for each half": _changed(_PAIRS, Memoriser(), values=2),
        "no more points than examples": _changed(_PAIRS, Memoriser(), points=4),
    },
    "realizable:6.1": {
        "the labels keep their code": Weakened(_CODE, _CodeKept(points=16, budget=4), base_learner),
        "fewer points than examples": _changed(_CODE, Memoriser(0.5), points=2),
    },
    "realizable:6.11": {
        "half the noise of Kearns and Li": _changed(_NOISE, algorithm_1, eta=0.1),
    },
    "realizable:6.13": {
        "too few deletions to remove the tags": _changed(_TAGS, base_learner, share=0.1, trials=450),
        "a dimension that does not grow with m": _changed(_TAGS, _first_coordinate_that_fits, dimension=2, trials=450),
    },
    "realizable:6.15": {
        "nothing is added": Weakened(_NOISY, _NoPadding(gamma=0.2, budget=100, noisy=True), algorithm_1, 400),
        "a gap too wide to pad": Weakened(_NOISY, _WideGap(gamma=0.2, budget=100, noisy=True), algorithm_1),
        "a fixed labeling, held against improper learners": _changed(_NOISY, Memoriser(), noisy=False),
    },
    "realizable:6.25": {
        "a class that does not grow with the private sample": _changed(
            _RARE, private_finite_class, count=2, trials=500
        ),
        "a point too heavy for the public sample to miss": _changed(_RARE, semi_private, mass=0.6),
    },
    "realizable:6.26": {
        "a privacy parameter too large to bind": _changed(_CHOICE, semi_private, alpha=2),
        "every example tells the two apart": _changed(_CHOICE, semi_private, right=1, trials=1200),
    },
    "realizable:6.27": {
        "the hole is not random": Weakened(_HOLE, _HoleInOnePlace(points=12, budget=12), base_learner),
        "a block too small for the budget": _changed(_HOLE, base_learner, points=3),
    },
    "realizable:13.4": {
        "the cap allows the whole domain": _changed(_SUPPORT, memorise_and_guess, domain=10),
        "too few points for the budget": _changed(_SUPPORT, memorise_and_guess, points=3),
    },
}
