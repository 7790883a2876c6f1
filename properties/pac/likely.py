"""The usual shape of a promise: with probability at least 1 - delta, the output is good."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any, TypeAlias

from hypothesis.strategies import SearchStrategy
from numpy.random import Generator

from impl.distributions import Distribution
from impl.hypotheses import predictions
from impl.learners.protocol import with_rng
from impl.limits import TooLarge
from impl.losses import ZERO_ONE
from impl.oracles import Oracle, SampleOracle
from impl.task import Task
from properties.engine.attempt import Attempt
from properties.engine.calling import Margin, Misuse, at_most, called, declared_cost, guarded, judged
from properties.engine.promise import Experiment, Outcome, Promise, Subject, Violation
from properties.engine.streams import Streams
from properties.pac.budget import Budget, overrun
from properties.pac.growth import flat_draws
from properties.pac.instance import Instance
from properties.pac.steerable import Steerable

Judge: TypeAlias = Callable[[Any], bool | Margin]

# Times the greatest loss: far above the rounding in a sum of risks, and far below any eps that can be run.
ROUNDING = 1e-12
_JUDGED = 100  # examples of the distribution, in a unit of work
_EXPLAINING_RUNS = 3


def sample_oracle(instance: Instance, rng: Generator) -> Oracle:
    return SampleOracle(instance.distribution, rng)


@dataclass(frozen=True)
class Likely(Promise):
    """`judge(instance)` gives the function that says whether an output is good. `oracle` is built anew for each trial.

    If that function returns `at_most(value, limit)` in place of a bool, the search climbs toward failure.
    An error in `judge(instance)` is the instance's fault and propagates. One in the subject, or in judging its
    output, refutes the subject. `overhead(instance)` is the work of a trial over that of Algorithm 1.
    """

    text: str
    instances: Sequence[SearchStrategy[Instance]]
    judge: Callable[[Instance], Judge]
    oracle: Callable[[Instance, Generator], Oracle] = field(default=sample_oracle, kw_only=True)
    budget: Budget | None = field(default=None, kw_only=True)
    overhead: Callable[[Instance], float] | None = field(default=None, kw_only=True)

    work_to_build = 12

    def experiment(self, subject: Subject, instance: Instance, seed: int) -> Experiment:
        if not isinstance(instance, Instance):
            raise Misuse(f"this guarantee's instances must be properties.Instance objects, not {instance!r}")
        if not callable(is_good := self.judge(instance)):
            raise Misuse(f"judge(instance) must return a function of the subject's output, not {is_good!r}")
        limits = self.budget.limits(instance.task) if self.budget else {}
        drawn: dict[str, int] = {}
        outcomes = partial(self._outcomes, subject, instance, is_good, limits, drawn)
        plain = type(instance.distribution) is Distribution  # a subclass may draw in its own way
        declared = declared_cost(subject, instance.task)
        return Experiment(
            instance.task.delta,
            outcomes,
            self.cost(instance) if declared is None else declared + len(instance.distribution.labels) / _JUDGED,
            steering=Steerable(subject, self, instance) if plain else None,
            explain=partial(self._explained, subject, instance),
            drawn=drawn,
        )

    def cost(self, instance: Instance) -> float:
        return instance.cost * (self.overhead(instance) if self.overhead else 1)

    def notes(self, attempts: Sequence[Attempt]) -> list[str]:
        return [flat_draws(attempts)]

    def _outcomes(
        self,
        subject: Subject,
        instance: Instance,
        is_good: Judge,
        limits: dict[str, float],
        drawn: dict[str, int],
        streams: Streams,
    ) -> Iterator[Outcome]:
        task, data, rng = task_on(streams, instance.task), streams.data, streams.subject
        while True:
            if limits:
                streams.forbid_copies_of_data()
            oracle = self.oracle(instance, data)
            output = run(subject, task, oracle, rng, limits)
            if not drawn:
                drawn.update(getattr(oracle, "drawn", ()))
            outcome = judged(is_good, output)
            _require_within(limits, oracle)  # a hypothesis may draw when it is first asked to predict
            yield outcome

    def _explained(self, subject: Subject, instance: Instance, streams: Streams) -> str:
        """Names a common slip, which only shows as a large risk."""
        task, distribution = task_on(streams, instance.task), instance.distribution
        if task.loss != ZERO_ONE or (distribution.labels % 1).any():
            return ""
        for _ in range(_EXPLAINING_RUNS):
            streams.renew()
            output = called(subject, task, self.oracle(instance, streams.data), streams.subject)
            hypothesis = output[0] if isinstance(output, tuple | list) and output else output
            answers = guarded(predictions, hypothesis, distribution.marginal.points)
            if len(strays := answers[answers % 1 != 0]):
                return (
                    f"its hypothesis answered {strays[0]:.3g}, which is no label. Under 0-1 loss that is a mistake "
                    "whatever the label is, so return labels, and not probabilities or scores"
                )
        return ""


def task_on(streams: Streams, task: Task) -> Task:
    """With a learner that takes its randomness from these streams."""
    return _with_rng(task, streams.learner)


@lru_cache(maxsize=1)  # a brood shares its task
def _with_rng(task: Task, rng: Generator) -> Task:
    learner = with_rng(task.learner, rng)
    return task if learner is task.learner else replace(task, learner=learner)


def run(subject: Subject, task: Task, oracle: Oracle, rng: Generator, limits: dict[str, float]) -> Any:
    """The subject's output. A crash or an exceeded budget is a `Violation`."""
    try:
        output = called(subject, task, oracle, rng)
    except (TooLarge, MemoryError):
        _require_within(limits, oracle)
        raise
    _require_within(limits, oracle)
    return output


def risk_at_most(instance: Instance, bound: float, best: float = 0.0) -> Judge:
    distribution, loss = instance.distribution, instance.task.loss
    bound += ROUNDING * loss.largest
    return lambda hypothesis: at_most(distribution.risk(hypothesis, loss), bound, best=best)


def _require_within(limits: dict[str, float], oracle: Oracle) -> None:
    if limits and (exceeded := overrun(limits, oracle.drawn)):
        raise Violation(exceeded)
