"""Proposition 2.1."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import strategies as st

from impl import Marginal, Task, agnostic, least_empirical_risk
from impl.hypotheses import Constant
from impl.realizable.no_uniform_convergence import OneSample, SetIndicator, SparseOrFull
from properties import Agnostic, Claim, Holds, Instance, swapped
from theory.realizable.agnostic import LABELED
from theory.realizable.no_uniform_convergence import DEVIATION, PROPOSITION_2_1


def sparse(count, most, eps, chance_of_one):
    hypotheses = SparseOrFull(count, most)
    task = Task(eps, eps, hypotheses, OneSample(hypotheses))
    return Instance(task, Marginal.uniform(np.arange(count)).with_noise(chance_of_one), "sparse or full")


# Each class shatters the whole labeled sample that Theorem 2.3 asks for.
SHATTERED = Agnostic(instances=[sparse(1500, 290, 0.4, chance) for chance in (0.9, 1, 0.1, 0.5)])


@st.composite
def sizes(draw, most_points):
    count = draw(st.integers(4, most_points))
    return count, draw(st.integers(1, (count - 1) // 2))


def erm_over_the_class(cover, sample):
    votes = np.bincount(sample.points, sample.counts * (2 * sample.labels - 1))
    return least_empirical_risk([SetIndicator((votes > 0).nonzero()[0]), Constant(1)], sample)


def consistent_members(hypotheses, learner, sample):
    return [hypotheses.consistent(sample.points, row) for row in hypotheses.labelings(sample.points)]


# Both need uniform convergence.
MUTANTS = {
    "ERM over the whole class": swapped(agnostic, least_empirical_risk=erm_over_the_class),
    "any consistent member in place of the learner's output": swapped(agnostic, learning_to_cover=consistent_members),
}

CLAIM = Claim(PROPOSITION_2_1, Holds(agnostic, SHATTERED, mutants=MUTANTS))


def test_one_example_learns(evidence):
    def learns(size):
        count, most = size
        hypotheses, points = SparseOrFull(count, most), np.arange(count)
        single = [Marginal([x], [1]).draw(1, evidence.rng) for x in points]
        for target in hypotheses.labelings(points):
            outputs = [OneSample(hypotheses)(single[x].with_labels([target[x]])) for x in points]
            assert sum((output(points) != target).sum() > most for output in outputs) <= most

    what = "for every target and every example, the error exceeds k/N with chance at most k/N"
    evidence.for_all(what, sizes(9), learns, examples=15)


def test_uniform_convergence_fails(evidence):
    def deviates(case):
        (count, most), share = case
        m, uniform = max(1, most * share // 4), Marginal.uniform(np.arange(count))
        sample = uniform.draw(m, evidence.rng)
        member = SparseOrFull(count, most).consistent(sample.points, np.ones(len(sample.points)))
        assert member(sample.points).all()
        true_error = Fraction(int((member(uniform.points) == 0).sum()), count)
        assert true_error >= DEVIATION.at(m=m, N=count)

    what = "a member with no empirical error has true error at least 1 - m/N"
    evidence.for_all(what, st.tuples(sizes(5000), st.integers(1, 4)), deviates)


def test_plain_erm_fails_at_the_same_sample_size(evidence):
    instance, m = sparse(10**5, 5000, 0.1, 0.9), LABELED(eps=0.1, delta=0.1, K=2)
    sample = instance.distribution.draw(m, evidence.rng)
    erm = least_empirical_risk([SetIndicator(sample.points[sample.labels == 1]), Constant(1)], sample)
    assert (m, instance.opt) == (2952, pytest.approx(0.1))
    # On any sample: the indicator never loses to all-ones, and each of its points saves 0.8/N.
    assert instance.distribution.risk(erm) >= 0.9 - 0.8 * m / 10**5 - 1e-9 > 0.876
    evidence.record("sampled", "N = 100,000, k = 5,000, 2,952 examples: ERM has risk at least 0.876, and OPT = 0.1")
