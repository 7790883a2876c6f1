"""A theorem of your own: learning a finite class under random classification noise (Angluin and Laird, 1988).

Each label is flipped with chance eta < 1/2. Minimising mistakes on enough noisy examples gives clean risk at most eps.
"""

from dataclasses import dataclass

import numpy as np
import pytest
import sympy
from hypothesis import strategies as st

from impl import Sample, SampleOracle, Table, least_empirical_risk
from properties import Likely, strategies
from theory import Bound, Statement, Step, parse

# The statement.
eps, delta, eta, H, m, risk = sympy.symbols("eps delta eta H m risk", positive=True)
noisy_risk = (1 - eta) * risk + eta * (1 - risk)

SIZE = Bound("m", parse("2 log(H/delta) / (eps (1 - 2 eta))^2"), "noisy examples", requires=(2 * eta < 1,))

ANGLUIN_LAIRD = Statement(
    id="example:classification-noise",
    title="Finite classes under random classification noise",
    citation="Angluin and Laird, Learning from Noisy Examples, 1988",
    says="On m noisy examples, the member with fewest mistakes has clean risk above eps with chance at most delta.",
    bounds=(SIZE,),
    steps=(
        Step(
            "under noise, a bad member still trails the target by eps (1 - 2 eta)",
            given=(risk > eps, *SIZE.requires),
            claim=noisy_risk - eta > eps * (1 - 2 * eta),
        ),
        Step(
            "Hoeffding's bound for that gap, summed over the class, is at most delta",
            given=(m >= SIZE.formula, *SIZE.requires),
            claim=H * sympy.exp(-m * (eps * (1 - 2 * eta)) ** 2 / 2) <= delta,
        ),
    ),
)


# The model: an oracle, and a guarantee that uses it.
class NoisyOracle(SampleOracle):
    def __init__(self, instance, rng):
        super().__init__(instance.distribution, rng)
        self._eta, self._coins = instance.task.eta, rng

    def labeled(self, m):
        clean = super().labeled(m)
        flipped = self._coins.binomial(clean.counts, self._eta)
        return Sample(
            np.concatenate([clean.points, clean.points]),
            np.concatenate([clean.labels, 1 - clean.labels]),
            np.concatenate([clean.counts - flipped, flipped]),
        )


@st.composite
def noisy_instances(draw):
    on_tables = strategies.instances(eps=(1e-4, 0.4), realizable=True).filter(
        lambda i: isinstance(i.task.hypotheses, Table)
    )
    return draw(on_tables).replacing(eta=draw(st.sampled_from([0.1, 0.4, 0.49, 0.499])))


@dataclass(frozen=True)
class ClassificationNoise:
    def promises(self):
        def judge(instance):
            return lambda hypothesis: instance.distribution.risk(hypothesis) <= instance.task.eps

        return [Likely("clean risk at most eps", [noisy_instances()], judge, oracle=NoisyOracle)]


# The algorithm, and a plausible mistake.
def fewest_mistakes(task, oracle, rng):
    table = task.hypotheses
    sample = oracle.labeled(SIZE(eps=task.eps, delta=task.delta, eta=task.eta, H=table.size))
    return least_empirical_risk(map(table.member, range(table.size)), sample)


def ignores_the_noise_rate(task, oracle, rng):
    return fewest_mistakes(task.replacing(eta=0.01), oracle, rng)


# The claim. pytest prints its line of the ledger.
pytestmark = pytest.mark.pac_claim(ANGLUIN_LAIRD)


def test_proof(evidence):
    evidence.proof()


def test_the_learner_meets_the_guarantee(evidence):
    evidence.holds(fewest_mistakes, ClassificationNoise())


def test_mutant(evidence):
    evidence.refutes("ignores the noise rate", ignores_the_noise_rate, ClassificationNoise())
