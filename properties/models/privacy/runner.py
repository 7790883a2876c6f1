"""Runs a learner on the inputs of one ladder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from impl.hypotheses import predictions
from impl.task import Task
from properties.engine.calling import called, guarded
from properties.engine.promise import Subject
from properties.engine.streams import Streams
from properties.models.privacy.neighbours import Ladder
from properties.models.privacy.outputs import OutputColumn, OutputReader, Outputs
from properties.pac.likely import task_on


@dataclass
class Runner:
    """Runs the subject on a ladder's inputs, and reads its labels on the watched points."""

    subject: Subject
    task: Task
    ladder: Ladder
    rng: Generator
    reads_whole: bool = True  # or else only the label at each point
    runs: int = 0

    def __post_init__(self) -> None:
        self._streams = Streams(self.rng.integers(2**63))
        self.task = task_on(self._streams, self.task)
        self._reader = OutputReader()
        self._draws: bool | None = None  # whether the subject's first run moved its generator on

    def __call__(self, step: int) -> tuple[float, ...]:
        """For the pilot alone. Setting the generators anew is slow, and needless if the subject moves its own on."""
        labels = self._run(step, renews=not self._draws)
        if self._draws is None:
            self._draws = self._streams.words()["subject"] > 0
        return labels

    def _run(self, step: int, *, renews: bool) -> tuple[float, ...]:
        self.runs += 1
        if renews:
            self._streams.renew()
        output = called(self.subject, self.task, self.ladder.oracle(step), self._streams.subject)
        return tuple(guarded(predictions, output, self.ladder.watched).tolist())

    def fresh(self, step: int, runs: int, key: int) -> Iterator[Outputs]:
        self._streams.seek(key, step)
        if runs:
            yield self.read([self._run(step, renews=True) for _ in range(runs)])

    def read(self, outputs: Sequence[tuple[float, ...]]) -> Outputs:
        points, labels = self.ladder.watched.tolist(), np.array(outputs, dtype=np.float64).T
        columns = {OutputColumn(f"the label at {point}"): row for point, row in zip(points, labels, strict=True)}
        if not self.reads_whole:
            return Outputs(len(outputs), columns)
        whole = self._reader.coded(f"the labeling of {points}", outputs)
        first, *others = columns.items()
        return Outputs(len(outputs), dict([first, *whole.columns.items(), *others]), whole.symbols)

    def for_each_draw(self) -> list[Ladder]:
        """A subject may draw several times, and must protect the examples of every draw."""
        ladder, oracle = self.ladder, self.ladder.oracle(0)
        called(self.subject, self.task, oracle, self._streams.subject)
        script = ladder.private if ladder.varies == "labeled" else ladder.public
        return [replace(ladder, call=call, ends=script.ends(size)) for call, size in enumerate(oracle.sizes or [0])]
