"""`slack`: how many times fewer examples would still do."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from typing import Protocol

from properties.engine.promise import Guarantee, Subject
from properties.engine.watchdog import limited, watched
from properties.measure import pool
from properties.measure.cut_constant import CutConstant
from properties.measure.race import Race
from properties.measure.rationing import RationedCase, Watched
from properties.measure.results import Slack
from properties.pac.likely import Likely
from properties.parallel.shards import Shards
from properties.search.ground import Progress


def slack(
    subject: Subject,
    guarantee: Guarantee,
    *,
    seed: int | None = None,
    profile: str | None = None,
    executor: Executor | None = None,
    resume: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Slack:
    """How many times fewer examples would still meet `guarantee`, on the hardest instance found.

    The subject gets a fraction of each request, or of the sample that it is handed. `seed`, `profile` and `progress`
    are as in `examine`. The result is the same on any `executor`. `resume` names a file that keeps finished work.
    A run beyond `time_limit` or `memory_limit`, which are as in `examine` too, raises a `RuntimeError`.
    """
    watch = watched() if executor is None else nullcontext()  # once, and not for each of a thousand shards
    with limited(time_limit, memory_limit), Shards(executor, resume=resume, progress=progress) as shards, watch:
        return measurement(subject, guarantee, seed, profile, shards, progress).run()


class Measurement(Protocol):
    """After `run`, a baseline counts draws on `cases`, and failures at each of `watched`."""

    seed: int
    cases: list[RationedCase]

    @property
    def watched(self) -> Sequence[Watched]: ...

    def run(self) -> Slack: ...


def measurement(
    subject: Subject,
    guarantee: Guarantee,
    seed: int | None,
    profile: str | None,
    shards: Shards,
    progress: Progress | None = None,
) -> Measurement:
    """A race needs a failure rate of about 0.1 and an oracle. In return it gives confidence intervals, in shards."""
    if not callable(subject):
        raise ValueError(f"the subject must be a callable, such as (task, oracle, rng), not {subject!r}")
    if any(isinstance(promise, Likely) for promise in pool.promises(guarantee)):
        return Race(subject, guarantee, seed, profile, shards)
    return CutConstant(subject, guarantee, seed, profile, progress)
