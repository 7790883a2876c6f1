"""A reduction with a subtle bug: found, shrunk, fixed, and pinned by a baseline.

Its author saves work by scoring each distinct behaviour on the labeled sample only once.
"""

import math

import numpy as np

from impl import learning_to_cover
from properties import Agnostic, check, examine, replay

GUARANTEE = Agnostic(eps=(1e-3, 0.4), delta=(0.01, 0.4))


def cover_and_sample(task, oracle):
    public = oracle.unlabeled(task.learner.sample_size(task.eps / 2, task.delta / 2))
    cover = learning_to_cover(task.hypotheses, task.learner, public)
    return cover, oracle.labeled(math.ceil(8 * math.log(2 * len(cover) / task.delta) / task.eps**2))


def buggy(task, oracle, rng):
    cover, sample = cover_and_sample(task, oracle)
    behaviours = np.unique(cover.predict(sample.points), axis=0)
    # np.unique sorts its rows, so a place among the behaviours is not a place in the cover.
    return cover[((behaviours != sample.labels) @ sample.counts).argmin()]


def fixed(task, oracle, rng):
    cover, sample = cover_and_sample(task, oracle)
    behaviours, places = np.unique(cover.predict(sample.points), axis=0, return_index=True)
    return cover[places[((behaviours != sample.labels) @ sample.counts).argmin()]]


def test_the_bug_is_found_and_shrunk():
    verdict = examine(buggy, GUARANTEE)
    print(verdict)  # pytest -s shows the instance, the failure rate and a snippet to paste
    instance = verdict.witness.instance
    assert verdict.status == "refuted"
    assert (instance.task.hypotheses.size, len(instance.distribution.marginal.points)) == (2, 1)


def test_the_fix_passes_on_that_instance_and_in_general():
    assert replay(fixed, GUARANTEE, examine(buggy, GUARANTEE).witness.instance, seed=0).status == "passed"
    check(fixed, GUARANTEE)


def test_the_fix_stays_as_frugal_as_it_was(pac_baseline):
    """`pytest --pac-update` recorded the file under baselines/. Doubling either sample size fails this test."""
    pac_baseline(fixed, GUARANTEE)
