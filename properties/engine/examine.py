"""The ways in: `examine`, `check` and `replay`."""

import functools
import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from hypothesis.strategies import SearchStrategy

from properties.engine import search
from properties.engine.attempt import Attempt, Levels, globals_restored
from properties.engine.examination import Examination, Progress
from properties.engine.growth import flat_draws
from properties.engine.profiles import chosen_profile, chosen_seed
from properties.engine.promise import Guarantee, Promise, Subject
from properties.engine.saved import Folder
from properties.engine.source import replay_snippet
from properties.engine.verdict import Ranges, Status, Verdict, Witness
from properties.instance import Instance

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
        self.examples = functools.cache(search.Examples)

    def promises(self) -> Sequence[Promise]:
        return self._promises

    @functools.cached_property
    def rarest(self) -> list[Sequence[SearchStrategy[Instance]]]:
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
    profile: str | None = None,
    shrink: bool = True,
    progress: Progress | None = None,
    deterministic: bool = False,
    witnesses: str | os.PathLike[str] | None = None,
) -> Verdict:
    """Search for an instance on which `subject` breaks `guarantee`.

    `seed` and `profile` default to the pytest run's, and otherwise to 0 and "default".
    `progress(stage, fraction)` is called as the work goes on.
    `deterministic` declares that the subject and its learner use no randomness, so tiny instances are enumerated.
    `witnesses` is a folder: a refuting instance is saved there, and those already there are tried first.
    """
    seed, effort, levels = chosen_seed(seed), chosen_profile(profile), Levels()
    prepared = guarantee if isinstance(guarantee, Prepared) else Prepared(guarantee)
    guarantee, progress = prepared.guarantee, progress or _silent
    examinations = [
        Examination(
            subject,
            promise,
            effort,
            np.random.default_rng([seed, number]),
            levels,
            progress,
            prepared.examples,
            rarest=prepared.rarest[number],
            deterministic=deterministic,
        )
        for number, promise in enumerate(prepared.promises())
    ]
    with globals_restored():
        folder = None if witnesses is None else Folder(witnesses, guarantee, examinations)
        found = (folder and folder.replay(seed)) or _search(examinations, shrink, folder)
        witness = found and _witness(guarantee, found[0], examinations[found[0]], found[1])
        verdict = _verdict(guarantee, seed, examinations, witness)
    return replace(verdict, notes=(*verdict.notes, *folder.notes)) if folder else verdict


def check(
    subject: Subject,
    guarantee: Guarantee,
    *,
    seed: int | None = None,
    profile: str | None = None,
    deterministic: bool = False,
    witnesses: str | os.PathLike[str] | None = None,
) -> Verdict:
    """`examine`, but raises an `AssertionError` unless the subject passed."""
    __tracebackhide__ = True
    verdict = examine(subject, guarantee, seed=seed, profile=profile, deterministic=deterministic, witnesses=witnesses)
    _checks.info(verdict.status, extra={"verdict": verdict})
    if verdict.status != "passed":
        raise AssertionError(str(verdict)) from (verdict.witness.error if verdict.witness else None)
    return verdict


def replay(
    subject: Subject,
    guarantee: Guarantee,
    instance: Instance,
    *,
    seed: int,
    promise: int = 0,
    deterministic: bool = False,
) -> Verdict:
    """Test the one instance in a refutation's snippet. Raises `AssertionError` if it is refuted or suspicious."""
    __tracebackhide__ = True
    seed, chosen = chosen_seed(seed), Prepared(guarantee).promises()[promise]
    examination = Examination(
        subject,
        chosen,
        chosen_profile("default"),
        np.random.default_rng(seed),
        Levels(),
        _silent,
        deterministic=deterministic,
    )
    with globals_restored():
        attempt = examination.attempt(instance, seed)
        examination.attempts.append(attempt)
        if not examination.settle():
            examination.steer()
        shown = attempt.state in ("refuted", "suspicious")
        verdict = _verdict(
            guarantee, seed, [examination], _witness(guarantee, promise, examination, attempt) if shown else None
        )
    if verdict.witness:
        raise AssertionError(str(verdict)) from verdict.witness.error
    return verdict


def name_of(subject: object) -> str:
    if isinstance(subject, functools.partial):
        return name_of(subject.func)
    return str(getattr(subject, "__name__", type(subject).__name__))


def _search(examinations: list[Examination], shrink: bool, folder: Folder | None) -> tuple[int, Attempt] | None:
    """The number of the first promise that is broken, and the attempt that shows it."""
    if (found := _surveyed(examinations) or _deepened(examinations)) is None:
        return None
    number, refuted = found
    refuted = examinations[number].shrunk(refuted) if shrink else refuted
    if folder:
        folder.save(number, refuted)
    return number, refuted


def _surveyed(examinations: list[Examination]) -> tuple[int, Attempt] | None:
    """Most faults show in a first look, so the promises take turns at that, whichever has had the least work."""
    surveys = [examination.survey() for examination in examinations]
    spent = dict.fromkeys(range(len(surveys)), 0.0)
    while spent:
        number = min(spent, key=spent.__getitem__)
        if (attempt := next(surveys[number], None)) is None:
            del spent[number]
        elif attempt.state == "refuted":
            return number, attempt
        else:
            spent[number] += attempt.work
    return None


def _deepened(examinations: list[Examination]) -> tuple[int, Attempt] | None:
    return next(((number, found) for number, one in enumerate(examinations) if (found := one.deepen())), None)


def _witness(guarantee: Guarantee, number: int, examination: Examination, attempt: Attempt) -> Witness:
    experiment, tally = attempt.experiment, attempt.rare or attempt.confirmation
    return Witness(
        instance=attempt.instance,
        promise=examination.promise.text,
        failures=tally.failures,
        trials=tally.trials,
        allowed=attempt.allowed,
        allowed_as=experiment.allowed_as if experiment else "",
        reason=attempt.reason,
        replay=replay_snippet(
            examination.subject, guarantee, attempt.instance, attempt.seed, number, examination.deterministic
        ),
        repeatable=attempt.repeats_itself(),
        error=attempt.error,
        rare=attempt.rare,
    )


def _verdict(guarantee: Guarantee, seed: int, examinations: list[Examination], witness: Witness | None) -> Verdict:
    attempts = [attempt for examination in examinations for attempt in examination.attempts]
    states = Counter(attempt.state for attempt in attempts)
    status: Status = "refuted" if states["refuted"] else "passed"
    reason = ""
    for number, examination in enumerate(examinations):
        if status == "passed" and (reason := _why_undecided(examination)):
            status = "undecided"
            suspect = next((attempt for attempt in examination.attempts if attempt.state == "suspicious"), None)
            if suspect and not witness:
                witness = _witness(guarantee, number, examination, suspect)
    return Verdict(
        status=status,
        subject=name_of(examinations[0].subject),
        guarantee=name_of(guarantee),
        seed=seed,
        trials=sum(attempt.runs for attempt in attempts),
        certified=states["certified"],
        exact=states["exact"],
        screened=states["screened"],
        set_aside=states["set aside"],
        unsettled=states["suspicious"],
        ranges=_ranges([attempt for attempt in attempts if attempt.state != "set aside"]),
        certified_ranges=_ranges([attempt for attempt in attempts if attempt.state == "certified"]),
        only_screened=tuple(
            examination.promise.text
            for examination in examinations
            if examination.refute_only and any(attempt.state == "screened" for attempt in examination.attempts)
        ),
        reason=reason,
        witness=witness,
        enumerated=states["enumerated"],
        notes=tuple({note: None for one in examinations if (note := flat_draws(one.attempts))}),
    )


def _why_undecided(examination: Examination) -> str:
    states = {attempt.state for attempt in examination.attempts}
    if "suspicious" in states:
        return "an instance fails suspiciously often, but the work ran out before it was settled; try profile='deep'"
    if states == {"set aside"}:
        return f"every instance was too large to run: {examination.attempts[0].reason}"
    if not (states & {"certified", "exact", "enumerated"} or examination.refute_only):
        return (
            f"no instance was certified for '{examination.promise.text}': that takes at least 7.6/delta trials, and "
            "many more when the failure rate is near delta; try a larger delta or profile='deep'"
        )
    return ""


def _ranges(attempts: list[Attempt]) -> Ranges:
    values: dict[str, list[float]] = {}
    for attempt in attempts:
        for name, value in attempt.instance.parameters.items():
            values.setdefault(name, []).append(value)
    return {name: (min(seen), max(seen)) for name, seen in values.items()}


def _silent(stage: str, fraction: float) -> None:
    """Reports no progress."""
