"""The ways in: `examine`, `check` and `replay`."""

import functools
import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from properties.engine.attempt import Attempt, Levels, Terms, globals_restored
from properties.engine.profiles import Profile, chosen_profile, chosen_seed
from properties.engine.promise import Guarantee, Promise, Subject
from properties.engine.verdict import Verdict
from properties.engine.watchdog import limited, watched
from properties.search import stages
from properties.search.examples import Examples
from properties.search.findings import Snippet, verdict_of
from properties.search.ground import Ground, Progress
from properties.search.shrinking import shrunk
from properties.storage.source import replay_snippet
from properties.storage.witnesses import Folder

# The pytest plugin listens here, which spares it importing this package.
_checks = logging.getLogger("pacverify.checks")
_checks.setLevel(logging.INFO)
_checks.propagate = False


class Prepared:
    """A guarantee that keeps the instances it generates, for examining many subjects in turn."""

    def __init__(self, guarantee: Guarantee) -> None:
        if isinstance(guarantee, type):
            raise ValueError(f"pass a guarantee, not its class: {guarantee.__name__}()")
        if not hasattr(guarantee, "promises") or not (promises := guarantee.promises()):
            raise ValueError(f"the guarantee must make promises, as Agnostic() does; got {guarantee!r}")
        self.guarantee, self._promises = guarantee, promises
        self.examples = functools.cache(Examples)

    def promises(self) -> Sequence[Promise]:
        return self._promises

    @functools.cached_property
    def rarest(self) -> list[Sequence[SearchStrategy[Any]]]:
        """For each promise, its families at the least delta, if the guarantee can be narrowed to that."""
        narrowed = self.guarantee.rarest() if hasattr(self.guarantee, "rarest") else None
        promises = narrowed.promises() if narrowed else ()
        if len(promises) != len(self._promises):
            return [()] * len(self._promises)
        return [promise.instances for promise in promises]


def examine(
    subject: Subject,
    guarantee: Guarantee,
    *,
    seed: int | None = None,
    profile: str | Profile | None = None,
    shrink: bool = True,
    progress: Progress | None = None,
    deterministic: bool = False,
    witnesses: str | os.PathLike[str] | None = None,
    trials: int | None = None,
    tolerance: float = 0.0,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Verdict:
    """Search for an instance on which `subject` breaks `guarantee`.

    `seed` and `profile` default to the pytest run's, and otherwise to 0 and "default".
    `progress(stage, fraction)` is called as the work goes on.
    `deterministic` declares that the subject and its learner use no randomness, so tiny instances are enumerated.
    `witnesses` is a folder: a refuting instance is saved there, and those already there are tried first.
    `trials` is the most that settling any one instance may take, in place of the profile's limit on work.
    `tolerance=0.1` certifies a failure rate within 10% of delta, so that an exactly tight theorem can pass.
    A run that takes over `time_limit` seconds (30), or `memory_limit` gigabytes (4), makes the verdict undecided.
    """
    seed, effort, levels, terms = chosen_seed(seed), chosen_profile(profile), Levels(), Terms(trials, tolerance)
    prepared = guarantee if isinstance(guarantee, Prepared) else Prepared(guarantee)
    guarantee = prepared.guarantee
    grounds = [
        Ground(
            subject,
            promise,
            effort,
            np.random.default_rng([seed, number]),
            levels,
            progress or _silent,
            prepared.examples,
            rarest=prepared.rarest[number],
            deterministic=deterministic,
            terms=terms,
        )
        for number, promise in enumerate(prepared.promises())
    ]
    with globals_restored(), limited(time_limit, memory_limit), watched():
        folder = None if witnesses is None else Folder(witnesses, guarantee, grounds)
        ending = (folder and folder.replay(seed)) or _search(grounds, shrink, folder)
        verdict = verdict_of(guarantee, seed, grounds, ending, _snippet(subject, guarantee, deterministic))
    return replace(verdict, notes=(*verdict.notes, *folder.notes)) if folder else verdict


def check(
    subject: Subject,
    guarantee: Guarantee,
    *,
    seed: int | None = None,
    profile: str | None = None,
    deterministic: bool = False,
    witnesses: str | os.PathLike[str] | None = None,
    trials: int | None = None,
    tolerance: float = 0.0,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Verdict:
    """`examine`, but raises an `AssertionError` unless the subject passed."""
    __tracebackhide__ = True
    verdict = examine(
        subject,
        guarantee,
        seed=seed,
        profile=profile,
        deterministic=deterministic,
        witnesses=witnesses,
        trials=trials,
        tolerance=tolerance,
        time_limit=time_limit,
        memory_limit=memory_limit,
    )
    _checks.info(verdict.status, extra={"verdict": verdict})
    if verdict.status != "passed":
        raise AssertionError(str(verdict)) from (verdict.witness.error if verdict.witness else None)
    return verdict


def replay(
    subject: Subject,
    guarantee: Guarantee,
    instance: Any,
    *,
    seed: int,
    promise: int = 0,
    deterministic: bool = False,
) -> Verdict:
    """Test the one instance in a refutation's snippet. Raises `AssertionError` if it is refuted or suspicious."""
    __tracebackhide__ = True
    seed, chosen = chosen_seed(seed), Prepared(guarantee).promises()[promise]
    rng, profile = np.random.default_rng(seed), chosen_profile("default")
    ground = Ground(subject, chosen, profile, rng, Levels(), _silent, deterministic=deterministic)
    snippet = _snippet(subject, guarantee, deterministic)
    with globals_restored(), watched():
        attempt = stages.settle(ground, instance, seed)
        ending = (0, attempt) if attempt.ends_search else None
        verdict = verdict_of(guarantee, seed, [ground], ending, lambda _, shown: snippet(promise, shown))
    if verdict.witness:
        raise AssertionError(str(verdict)) from verdict.witness.error
    return verdict


def _search(grounds: list[Ground], shrink: bool, folder: Folder | None) -> tuple[int, Attempt] | None:
    """The attempt that ends the search, after the number of its promise."""
    ending = _surveyed(grounds) or _deepened(grounds)
    if ending is None or ending[1].state != "refuted":
        return ending
    number, refuted = ending
    refuted = shrunk(grounds[number], refuted) if shrink else refuted
    if folder:
        folder.save(number, refuted)
    return number, refuted


def _surveyed(grounds: list[Ground]) -> tuple[int, Attempt] | None:
    """Most faults show in a first look, so the promises take turns at that, whichever has had the least work."""
    surveys = list(map(stages.survey, grounds))
    spent = dict.fromkeys(range(len(surveys)), 0.0)
    while spent:
        number = min(spent, key=spent.__getitem__)
        if (attempt := next(surveys[number], None)) is None:
            del spent[number]
        elif attempt.ends_search:
            return number, attempt
        else:
            spent[number] += attempt.work
    return None


def _deepened(grounds: list[Ground]) -> tuple[int, Attempt] | None:
    return next(((number, found) for number, one in enumerate(grounds) if (found := stages.deepen(one))), None)


def _snippet(subject: Subject, guarantee: Guarantee, deterministic: bool) -> Snippet:
    return lambda promise, one: replay_snippet(subject, guarantee, one.instance, one.seed, promise, deterministic)


def _silent(stage: str, fraction: float) -> None:
    """Reports no progress."""
