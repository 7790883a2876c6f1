"""The ways in: `examine`, `check` and `replay`."""

import functools
import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from hypothesis.strategies import SearchStrategy

from properties.engine.attempt import Attempt, Bench, Terms
from properties.engine.profiles import Profile, chosen_profile, chosen_seed
from properties.engine.promise import ONE_INSTANCE, Guarantee, NamesRanges, Narrowable, Promise, Subject
from properties.engine.sequential import Levels
from properties.engine.streams import globals_restored
from properties.engine.verdict import Verdict
from properties.engine.watchdog import SecondsSpent, Unfinished, limited, positive, supervised, watched, within
from properties.search.examples import Examples
from properties.search.findings import verdict_of
from properties.search.ground import Ground, Progress
from properties.search.purse import Purse
from properties.search.scheduler import Ending, Scheduler
from properties.search.shrinking import shrunk
from properties.storage.fresh_process import note_on_state
from theory.stack import with_room

# The pytest plugin listens here, which spares it importing this package.
_checks = logging.getLogger("pacverify.checks")
_checks.setLevel(logging.INFO)
_checks.propagate = False


class Prepared:
    """A guarantee that keeps the instances it generates, for examining many subjects in turn."""

    def __init__(self, guarantee: Guarantee) -> None:
        if isinstance(guarantee, type):
            raise ValueError(f"pass a guarantee, not its class: {guarantee.__name__}()")
        if not isinstance(guarantee, Guarantee) or not (promises := guarantee.promises()):
            raise ValueError(f"the guarantee must make promises, as Agnostic() does; got {guarantee!r}")
        self.guarantee, self._promises = guarantee, promises
        self.examples = functools.cache(Examples)
        self.named = guarantee.named_ranges() if isinstance(guarantee, NamesRanges) else {}

    def promises(self) -> Sequence[Promise]:
        return self._promises

    @functools.cached_property
    def rarest(self) -> list[Sequence[SearchStrategy[Any]]]:
        """For each promise, its families at the least delta, if the guarantee can be narrowed to that."""
        narrowed = self.guarantee.rarest() if isinstance(self.guarantee, Narrowable) else None
        promises = narrowed.promises() if narrowed else ()
        if len(promises) != len(self._promises):
            return [()] * len(self._promises)
        return [promise.instances for promise in promises]

    def grounds(
        self,
        subject: Subject,
        seed: int,
        effort: Profile,
        terms: Terms,
        levels: Levels,
        depth: int,
        seconds: float | None = None,
    ) -> list[Ground]:
        return [
            Ground(
                subject,
                promise.at_depth(depth),
                effort,
                Random(f"{seed} {number}"),
                Purse.of(effort, promise.share, seconds),
                Bench(terms, levels),
                self.examples,
                self.rarest[number],
                self.named,
            )
            for number, promise in enumerate(self._promises)
        ]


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
    seconds: float | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Verdict:
    """Search for an instance on which `subject` breaks `guarantee`.

    `seed` and `profile` default to the pytest run's, and otherwise to 0 and "default".
    `shrink=False` keeps the first refuting instance, and does not try its replay in a fresh process.
    `progress(activity, fraction)` is called as the work goes on.
    `deterministic` declares that the subject and its learner use no randomness, so tiny instances are enumerated.
    `witnesses` is a folder: a refuting instance is saved there, and those already there are tried first.
    `trials` is the most that settling any one instance may take, in place of the profile's limit on work.
    `tolerance=0.1` certifies a failure rate within 10% of delta, so that an exactly tight theorem can pass.
    `seconds` is a budget in time, in place of the profile's work. The seed then no longer fixes the verdict.
    A run that takes over `time_limit` seconds (30), or `memory_limit` gigabytes (4), makes the verdict undecided.
    After Ctrl-C, the `KeyboardInterrupt` has the partial verdict as a note, and as its attribute `verdict`.
    """
    seed, effort, terms = chosen_seed(seed), chosen_profile(profile), Terms(trials, tolerance, deterministic)
    seconds = None if seconds is None else positive("the budget", "seconds", seconds)
    prepared, levels = guarantee if isinstance(guarantee, Prepared) else Prepared(guarantee), Levels()
    _require_callable(subject)
    grounds = prepared.grounds(subject, seed, effort, terms, levels, effort.depth, seconds)
    folder = None
    if witnesses is not None:
        from properties.storage.witnesses import Folder  # storage loads sympy, which a passing `Probably` never needs

        folder = Folder(witnesses, prepared.guarantee, grounds)
    run = Examination(prepared.guarantee, seed, grounds, Scheduler(progress))

    def search() -> None:
        if folder and (saved := folder.replay(seed)):
            run.ending = grounds[saved[0]], saved[1]
            return
        for ground in grounds:
            run.scheduler.explore(ground)
        run.first = run.ending = run.scheduler.run()
        if run.ending and run.ending[1].state == "refuted":
            ground, refuted = run.ending
            run.ending = ground, shrunk(ground, refuted, progress) if shrink else refuted
            if folder:
                folder.save(grounds.index(ground), run.ending[1])

    with limited(time_limit, memory_limit):
        verdict = run.concluded(search, seconds)
    for ground in grounds:
        ground.forget()
    if shrink and verdict.status == "refuted" and verdict.witness and (note := note_on_state(verdict.witness.replay)):
        verdict = verdict.noting(note)
    if folder is None:
        return verdict
    if folder.doubts and verdict.status == "passed":
        verdict = replace(verdict, status="undecided", reason="; ".join(folder.doubts))
    return replace(verdict, notes=(*verdict.notes, *folder.notes))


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
    seconds: float | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Verdict:
    """`examine`, but raises an `AssertionError` unless the subject passed."""
    verdict = examine(**locals())
    __tracebackhide__ = True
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
    work: float = 0,
) -> Verdict:
    """Test the one instance in a refutation's snippet. Raises `AssertionError` if it is refuted or suspicious.

    A snippet passes `work` if its refutation took more than a replay usually gets.
    """
    __tracebackhide__ = True
    _require_callable(subject)
    seed, chosen, effort = chosen_seed(seed), Prepared(guarantee).promises()[promise], chosen_profile("default")
    purse = Purse(max(work, effort.work), effort.reserve, least_runs=effort.instances)
    bench = Bench(Terms(deterministic=deterministic))
    ground = Ground(subject, chosen.at_depth(ONE_INSTANCE), effort, Random(seed), purse, bench)
    run = Examination(guarantee, seed, [ground], Scheduler(), first_promise=promise)

    def search() -> None:
        run.scheduler.enter(ground, instance, seed)
        run.ending = run.scheduler.run()

    verdict = run.concluded(search)
    if verdict.witness:
        raise AssertionError(str(verdict)) from verdict.witness.error
    return verdict


class Examination:
    """Gives a verdict however the search ends. `first` is the refutation before it was shrunk."""

    def __init__(
        self, guarantee: Guarantee, seed: int, grounds: list[Ground], scheduler: Scheduler, first_promise: int = 0
    ) -> None:
        self._guarantee, self._seed, self._grounds, self._first_promise = guarantee, seed, grounds, first_promise
        self.scheduler = scheduler
        self.first: Ending | None = None
        self.ending: Ending | None = None

    def concluded(self, search: Callable[[], None], seconds: float | None = None) -> Verdict:
        @with_room
        def whole() -> Verdict:
            try:
                with within(seconds):
                    search()
            except SecondsSpent:
                pass
            return self._verdict()

        with globals_restored(), watched():
            try:
                return supervised(whole)
            except Unfinished as abandoned:
                if self.scheduler.current:
                    self.ending = self.ending or self.scheduler.stopped(abandoned)
                return self._verdict(cut=abandoned.reason)
            except KeyboardInterrupt as interrupt:
                partial = vars(interrupt)["verdict"] = self._verdict(
                    cut="it was interrupted, so this is a partial verdict"
                )
                if not hasattr(interrupt, "__notes__"):  # the first says where the subject was, if it was running
                    interrupt.add_note("Interrupted.")
                interrupt.add_note(str(partial))
                raise

    def _verdict(self, cut: str = "") -> Verdict:
        verdict = verdict_of(self._guarantee, self._seed, self._grounds, self.ending, self._snippet, cut)
        if self.first and self.ending and self.first[1].outline.text != self.ending[1].outline.text:
            return verdict.noting(f"shrunk from {self.first[1].outline.text}, where the cause may be another")
        return verdict

    def _snippet(self, ground: Ground, attempt: Attempt) -> str:
        from properties.storage.source import replay_snippet

        options = {
            "promise": self._first_promise + self._grounds.index(ground),
            "deterministic": ground.bench.terms.deterministic,
            "work": round(2 * attempt.work) if attempt.work > chosen_profile("default").work else 0,
        }
        given = {name: value for name, value in options.items() if value}
        return replay_snippet(ground.subject, self._guarantee, attempt.instance, seed=attempt.seed, **given)


def _require_callable(subject: object) -> None:
    if not callable(subject):
        hint = "; for an estimator, use impl.on_arrays" if hasattr(subject, "fit") else ""
        raise ValueError(f"the subject must be a callable (task, oracle, rng), not {subject!r}{hint}")
