"""What the k-junta paper's learners promise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hypothesis.strategies import SearchStrategy

from impl.juntas.hypotheses import Juntas
from impl.oracles import SampleOracle
from properties.engine.calling import guarded
from properties.engine.promise import Experiment, Promise, Subject
from properties.engine.streams import Streams
from properties.models.agnostic.guarantee import near_optimal
from properties.models.juntas.instances import EPS, SHAPES, junta_families, real_instances
from properties.pac.budget import Budget
from properties.pac.instance import Instance
from properties.pac.likely import Likely, run
from properties.strategies.ranges import Range
from theory.juntas.regression import DIMENSION, RISK


@dataclass(frozen=True, kw_only=True, eq=False)
class LearnsJuntas:
    """`Agnostic`, on the classes `shapes` and the distributions that are hard for them."""

    shapes: Sequence[Juntas] = SHAPES
    eps: Range = EPS
    budget: Budget | None = None

    def promises(self) -> list[Likely]:
        instances = junta_families(self.shapes, self.eps)
        return [Likely("risk at most OPT + eps", instances, near_optimal, budget=self.budget)]


@dataclass(frozen=True, eq=False)
class TwiceOptOnAverage(Promise):
    """Theorem 4. The expected risk is the chance of misclassifying one more example, so that is a trial."""

    text = "expected risk at most 2 OPT + 2.5 eps + the VC deviation"
    work_to_build = 12

    @property
    def instances(self) -> list[SearchStrategy[Instance]]:  # type: ignore[override]
        return [real_instances()]

    def promises(self) -> list["TwiceOptOnAverage"]:
        return [self]

    def experiment(self, subject: Subject, instance: Instance, seed: int) -> Experiment:
        task, distribution = instance.task, instance.distribution
        dimension = DIMENSION(d=distribution.points.shape[1], k=task.k)
        bound = RISK.value(OPT=instance.opt, eps=task.eps, V=dimension, m=task.m)

        def outcomes(streams: Streams) -> Iterator[bool]:
            while True:
                output = run(
                    subject, task, SampleOracle(distribution, streams.data), streams.subject, {"labeled": task.m}
                )
                yield bool(streams.learner.random() < guarded(distribution.risk, output))

        return Experiment(bound, outcomes, cost=12, allowed_as="the bound on the expected risk")
