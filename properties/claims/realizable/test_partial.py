"""Theorem 9.5."""

import math
from dataclasses import replace

import pytest
import scipy

from impl import UNDEFINED, Distribution, PartialConsistent, SampleOracle, Table, Task, partial_class
from properties import Budget, Partial
from properties.mutants.restricted import PARTIAL, PARTIAL_MUTANTS, labeled_for_all_subsets, unlabeled
from theory.rates import FINITE_CLASS
from theory.realizable.partial import THEOREM_9_5
from theory.realizable.restriction import UNLABELED

pytestmark = pytest.mark.pac_claim(THEOREM_9_5)

GUARANTEE = Partial()
# One look at the second point settles this class, so n = 1 is a valid promise for every eps and delta.
TABLE, RARE = Table([[UNDEFINED, 0], [UNDEFINED, 1]]), Distribution([0, 1], [0, 1], [0.89, 0.11])


def test_proof(evidence):
    evidence.proof()


def test_algorithm_6_is_agnostic(evidence):
    guarantee = Partial(budget=Budget(unlabeled=unlabeled, labeled=labeled_for_all_subsets))
    what = "Algorithm 6 reaches OPT + eps within the theorem's sample sizes, on tables and margin classes"
    evidence.holds(partial_class, guarantee, what)


@pytest.mark.parametrize("name", PARTIAL_MUTANTS)
def test_mutant(evidence, name):
    evidence.refutes(name, PARTIAL_MUTANTS[name], GUARANTEE)


@pytest.mark.parametrize(
    "rate", [lambda e, d: 1, lambda e, d: FINITE_CLASS(eps=e, delta=d, H=50, B=1), lambda e, d: e**-2]
)
def test_the_halvings_serve_every_usable_mass(evidence, rate):
    for eps, delta in [(0.3, 0.3), (0.1, 0.01), (0.003, 1e-6)]:
        size = UNLABELED(eps=eps, delta=delta, n=rate)
        for mass in (eps ** (step / 40) for step in range(40)):
            assert scipy.stats.binom.cdf(math.ceil(rate(eps / (2 * mass), delta / 3)) - 1, size, mass) <= delta / 3
    evidence.record("exact", "m_U holds enough usable examples at 120 masses between the halvings, by binomial tails")


def test_the_printed_size_rests_on_its_footnote(evidence):
    assert [0.89 ** (constant * 10) for constant in (1, 2, 4)] == pytest.approx([0.31, 0.097, 0.0095], rel=0.01)
    for delta in (0.1, 1e-3, 1e-9):
        assert 0.89 ** UNLABELED(eps=0.1, delta=delta, n=lambda *_: 1) <= delta / 3
    task, printed = Task(0.1, 1e-9, TABLE, PartialConsistent(TABLE)), replace(PARTIAL, unlabeled=lambda task: 10)

    def fails(rng):
        return RARE.risk(printed(task, SampleOracle(RARE, rng), rng)) > RARE.opt(TABLE) + 0.1

    evidence.matches("where n = 1, m_U = n/eps fails whatever delta is", 0.89**10, fails, trials=1000)
