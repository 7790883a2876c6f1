"""Ends a run whose subject hangs, takes all the memory or exits, and says on which instance.

The subject stays in the caller's process. A thread interrupts a run that takes too long; where that cannot work, the
sentinel ends the process. A clock can only make a verdict `undecided`, so a seed still fixes every other verdict.
"""

import ctypes
import math
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar, copy_context
from numbers import Real
from typing import Any, NamedTuple, TypeVar

import numpy as np

from impl.limits import ON_REQUEST
from properties.engine import sentinel
from properties.engine.confinement import confined, default_gigabytes
from properties.engine.places import place_of
from properties.engine.sentinel import BEATS, EXCUSED, LABELED, TICK, TIME_LIMIT, UNLABELED, Page, Stopwatch

T = TypeVar("T")

_NUMPY_DEFAULTS = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}
_TICKS_TO_HEED = 5
_DEFAULT_SECONDS = 30.0
_UNDECIDED = 3  # the exit code
_DEBUGGERS = ("bdb", "pydevd")


class Unfinished(RuntimeError):
    """The subject could not finish a run, which shows nothing about its guarantee."""

    def __init__(self, reason: str, instance: str) -> None:
        super().__init__(reason, instance)
        self.reason, self.instance = reason, instance

    def __str__(self) -> str:
        return f"{self.reason}\n  instance: {self.instance}"


class SecondsSpent(BaseException):
    """The seconds that the user gave the examination are over."""


class Limits(NamedTuple):
    seconds: float  # for one run of the subject
    gigabytes: float  # beyond what the process held when the watch began


class _Stop(BaseException):
    """Raised inside the subject, whose `except Exception` must not catch it."""


_limits: ContextVar[Limits | None] = ContextVar("limits", default=None)
_watch: ContextVar["_Watch | None"] = ContextVar("watch", default=None)
# True in a pool's worker, whose death the pool survives, and may be no fault of the subject.
REPLACEABLE = ContextVar("replaceable", default=False)
_of_thread = threading.local()
_watches: "weakref.WeakSet[_Watch]" = weakref.WeakSet()


def chosen_limits(time_limit: float | None = None, memory_limit: float | None = None) -> Limits:
    """Those given, or else the enclosing block's, or else the run's, which pytest passes on in the environment."""
    seconds, gigabytes = _limits.get() or (
        os.environ.get("PACVERIFY_TIME_LIMIT", _DEFAULT_SECONDS),
        os.environ.get("PACVERIFY_MEMORY_LIMIT") or default_gigabytes(),
    )
    return Limits(
        positive("the time limit", "seconds", seconds if time_limit is None else time_limit),
        positive("the memory limit", "gigabytes", gigabytes if memory_limit is None else memory_limit),
    )


@contextmanager
def limited(time_limit: float | None, memory_limit: float | None) -> Iterator[None]:
    """Sets the limits of every watch that begins in this block."""
    token = _limits.set(chosen_limits(time_limit, memory_limit))
    try:
        yield
    finally:
        _limits.reset(token)


@contextmanager
def watched() -> Iterator[None]:
    """Around all the work on a subject. It takes a millisecond to set up, and watches only blocks of `running`."""
    if _watch.get() is not None:
        yield
        return
    limits = chosen_limits()
    watch = _of_thread.watch = getattr(_of_thread, "watch", None) or _Watch()
    with ExitStack() as stack:
        stack.callback(_watch.reset, _watch.set(watch))
        stack.callback(ON_REQUEST.reset, ON_REQUEST.set(watch.note_request))
        stack.enter_context(watch.timing(limits))
        stack.enter_context(confined(limits.gigabytes, _exiting, _code_if_running))
        stack.enter_context(np.errstate(**_NUMPY_DEFAULTS))  # type: ignore[arg-type]
        yield


@contextmanager
def within(seconds: float | None) -> Iterator[None]:
    """Inside `watched`. After this long, the next run raises `SecondsSpent` in place of beginning."""
    watch = _watch.get()
    assert watch is not None
    before, watch.deadline = watch.deadline, None if seconds is None else time.monotonic() + seconds
    try:
        yield
    finally:
        watch.deadline = before


def has_deadline() -> bool:
    return (watch := _watch.get()) is not None and watch.deadline is not None


def supervised(work: Callable[[], T]) -> T:
    """Inside `watched`. Only the main thread can be woken from a sleep, so any other leaves the work to a thread that
    it can abandon, and then raises `Unfinished`."""
    watch = _watch.get()
    assert watch is not None
    if watch.by_signal:
        return work()
    outcome: Future[T] = Future()

    def working() -> None:
        watch.thread = threading.get_ident()
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=(working,), daemon=True).start()
    unheeded = 0
    while not wait([outcome], TICK).done:
        if (unheeded := unheeded + 1 if watch.trouble else 0) > _TICKS_TO_HEED:
            instance, watch.page.instance, _of_thread.watch = watch.page.instance, "", None
            raise Unfinished(watch.trouble, instance)
    watch.thread = threading.get_ident()
    return outcome.result()


@contextmanager
def running(instance: str) -> Iterator[None]:
    """Around runs on one instance, each of which begins with `begin_run`. Raises `Unfinished` if one cannot finish."""
    if (watch := _watch.get()) is None:
        yield
        return
    page, outer = watch.page, watch.page.instance
    page.instance = instance or "(unnamed)"
    try:
        try:
            begin_run()
            with np.errstate():  # undoes what the subject sets
                yield
        finally:
            page.instance, (trouble, watch.trouble) = outer, (watch.trouble, "")
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(page.interrupted(instance))
        raise
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)  # they hold what the subject took
        raise Unfinished(_out_of_memory(error, watch), instance) from error
    except SystemExit as error:
        raise Unfinished(_exited(f"sys.exit({error.code!r})", page), instance) from error
    except (_Stop, Exception) as error:
        if not (trouble or isinstance(error, _Stop)):
            raise
        place = place_of(traceback.extract_tb(error.__traceback__))
        raise Unfinished(f"{trouble or page.hung()}. It was stopped at {place}", instance) from error
    if trouble:  # the subject caught the interruption
        raise Unfinished(trouble, instance)


def begin_run() -> None:
    if (watch := _watch.get()) is not None:
        watch.beat()
        watch.numbers[UNLABELED] = watch.numbers[LABELED] = 0


def beat() -> None:
    """Restarts the clock, for trials that do not call their subject through the engine."""
    if (watch := _watch.get()) is not None:
        watch.beat()


def excuse() -> None:
    """This process is about to be ended from outside, which is no fault of its subject."""
    for watch in list(_watches):
        watch.numbers[EXCUSED] = 1


class _Watch:
    """One thread's page and sentinel. Both are kept for its next examination, and end when the thread does."""

    def __init__(self) -> None:
        with tempfile.TemporaryFile() as file:
            file.truncate(sentinel.SIZE)
            self.page = Page(file.fileno())
            self.lifeline = _start_sentinel(self, file.fileno())
        self.numbers, self.trouble, self.gigabytes = self.page.numbers, "", math.inf
        self.thread, self._stalled = threading.get_ident(), -1.0
        self.deadline: float | None = None
        self.by_signal = threading.current_thread() is threading.main_thread() and hasattr(signal, "pthread_kill")
        _watches.add(self)

    def beat(self) -> None:
        if self.trouble:
            raise _Stop
        if self.deadline and time.monotonic() > self.deadline:
            raise SecondsSpent
        self.numbers[BEATS] += 1

    def note_request(self, kind: str, total: int) -> None:
        self.numbers[UNLABELED if kind == "unlabeled" else LABELED] = total if total < 1e300 else math.inf

    @contextmanager
    def timing(self, limits: Limits) -> Iterator[None]:
        self.numbers[TIME_LIMIT], self.gigabytes = limits
        with ExitStack() as stack:
            if self.by_signal:  # which also wakes a thread that sleeps or waits. Few programs have a use for this one.
                before = signal.signal(signal.SIGURG, self._on_signal)
                stack.callback(signal.signal, signal.SIGURG, before or signal.SIG_DFL)
            over = threading.Event()
            (timer := threading.Thread(target=self._keep_time, args=(over,), daemon=True)).start()
            stack.callback(timer.join)
            stack.callback(over.set)
            yield

    def _keep_time(self, over: threading.Event) -> None:
        stopwatch = Stopwatch(self.page)
        while not over.wait(TICK):
            if stopwatch.tick() <= self.numbers[TIME_LIMIT] or self.numbers[BEATS] != stopwatch.beats:
                continue
            if self._in_debugger():
                self.numbers[BEATS] += 1
                continue
            self._stalled = stopwatch.beats
            if self.by_signal:
                signal.pthread_kill(self.thread, signal.SIGURG)
            else:
                self.trouble = self.trouble or self.page.hung()
                _stop(self.thread)
                with suppress(_Stop):  # until some thread takes one, Python 3.11 hangs in any code that is traced
                    _stop(threading.get_ident())
                    time.sleep(0)
                self.numbers[BEATS] += 1  # Python still answers, so the sentinel must spare the host program

    def _on_signal(self, *_: object) -> None:
        if self.numbers[BEATS] == self._stalled:
            self.trouble = self.trouble or self.page.hung()
            raise _Stop

    def _in_debugger(self) -> bool:
        frames = traceback.walk_stack(sys._current_frames()[self.thread])
        return any(str(frame.f_globals.get("__name__")).startswith(_DEBUGGERS) for frame, _ in frames)


def _stop(thread: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Stop))


def _start_sentinel(owner: _Watch, page: int) -> "weakref.finalize[Any, Any] | None":
    """Gives the function that dismisses it."""
    if not (hasattr(os, "posix_spawn") and sys.executable):
        return None
    theirs, ours = os.pipe()
    # pytest captures standard error, and loses it if the process dies. Its plugin names a copy of the real one.
    process, _, copy = os.environ.get("PACVERIFY_STDERR", "").partition(":")
    streams = [theirs, page, int(copy or 2)] if process == str(os.getpid()) else [theirs, page]
    actions = [(os.POSIX_SPAWN_DUP2, stream, number) for number, stream in enumerate(streams)]
    command = [sys.executable, "-I", "-S", sentinel.__file__, str(os.getpid())]
    child = os.posix_spawn(sys.executable, command, os.environ, file_actions=actions, setsigmask={signal.SIGINT})
    os.close(theirs)
    return weakref.finalize(owner, _dismiss, ours, child)


def _dismiss(lifeline: int, child: int) -> None:
    os.close(lifeline)
    with suppress(ChildProcessError):  # as in a forked copy of this process
        os.waitpid(child, 0)


def _forget_watches() -> None:
    """In a forked child, which must neither write to its parent's page nor keep the sentinel's pipe open."""
    for watch in list(_watches):
        if watch.lifeline:
            watch.lifeline()
    _watches.clear()
    _of_thread.watch = None
    _watch.set(None)
    ON_REQUEST.set(None)


def _exiting(code: int) -> int:
    """Stops the run if it can. From a worker, or a thread of the subject's own, the exit goes ahead, but not with 0."""
    if (watch := _watch.get()) is not None and watch.page.instance and not REPLACEABLE.get():
        watch.trouble = _exited(f"os._exit({code})", watch.page)
        raise _Stop
    return code or _code_if_running()


def _code_if_running() -> int:
    return _UNDECIDED if any(watch.page.instance for watch in list(_watches)) else 0


def _exited(call: str, page: Page) -> str:
    return f"it called {call}{page.drawn}. A subject must return or raise, and never end the process"


def _out_of_memory(error: MemoryError, watch: _Watch) -> str:
    cause = f"MemoryError: {error}" if str(error) else "MemoryError"
    return (
        f"it ran out of memory{watch.page.drawn} ({cause}). Use a sample's counts "
        "without writing it out, narrow the guarantee to larger eps or smaller instances, or raise impl.TooLarge where "
        f"the subject cannot go. It may take {watch.gigabytes:.3g} GB: see memory_limit (--memory-limit, "
        "--pac-memory-limit)"
    )


def positive(name: str, unit: str, value: object) -> float:
    with suppress(ValueError):
        if isinstance(value, Real | str) and not isinstance(value, bool) and float(value) > 0:
            return float(value)
    raise ValueError(f"{name} must be a positive number of {unit}, or inf, not {value!r}")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_watches)
