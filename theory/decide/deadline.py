"""A hard time limit for z3 and sympy, whose own limits are advisory or absent.

Calls run in one long-lived child process, which is killed when a call overruns.
"""

import atexit
import gc
import io
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import sympy

from theory.formulas.inert import held
from theory.stack import with_room

T = TypeVar("T")

_START_SECONDS = 120.0
_SERVE = "import sys; sys.path[:] = sys.argv[1:]; from theory.decide.deadline import _serve; _serve()"
_Reply = tuple[str, Any]


class OutOfTime(Exception):
    """The call was stopped without an answer: it overran, or its process died."""


def run_within(seconds: float, function: Callable[..., T], *arguments: object) -> T:
    """Return `function(*arguments)`, or raise `OutOfTime`. Function, arguments and result must pickle.

    Starting the child and importing the function's module do not count against `seconds`. A call from within the child
    shares the limit of the call that makes it.
    """
    global _worker
    if _is_child:
        return function(*arguments)
    request = _pickled((function, arguments))
    with _lock:
        if _worker is None or not _worker.usable():
            _worker = _Worker()
        try:
            kind, value = _worker.ask(request, seconds)
        except BaseException:  # an interrupt too: a late reply must not answer the next call
            _worker.stop()
            raise
    if kind == "raised":
        raise value
    result: T = value
    return result


class _Verbatim(pickle.Pickler):
    """sympy would evaluate each formula anew on arrival, and so decide `a <= b` by its numerics."""

    def reducer_override(self, value: Any) -> Any:
        return (held, (value.func, *value.args)) if isinstance(value, sympy.Basic) and value.args else NotImplemented


def _pickled(value: object) -> bytes:
    _Verbatim(stream := io.BytesIO()).dump(value)
    return stream.getvalue()


class _Worker:
    def __init__(self) -> None:
        self._parent = os.getpid()
        self._process = subprocess.Popen(
            [sys.executable, "-c", _SERVE, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # A fixed hash seed keeps the order of sympy's sets, and so its answers, the same in every run.
            env={**os.environ, "PYTHONHASHSEED": "0"},
        )
        atexit.register(self.stop)

    def usable(self) -> bool:
        return self._parent == os.getpid() and self._process.poll() is None

    def ask(self, request: bytes, seconds: float) -> _Reply:
        assert self._process.stdin is not None
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        reply = self._reply(_START_SECONDS)
        return self._reply(seconds) if reply[0] == "started" else reply

    def stop(self) -> None:
        if self._parent == os.getpid():
            with self._process:  # closes its pipes, and waits for it
                self._process.kill()

    def _reply(self, seconds: float) -> _Reply:
        """The listener ends with the reply, since a process with a second thread cannot fork its workers."""
        replies: list[_Reply] = []

        def listen() -> None:
            assert self._process.stdout is not None
            with suppress(Exception):
                replies.append(pickle.load(self._process.stdout))

        (listener := threading.Thread(target=listen, daemon=True)).start()
        listener.join(min(seconds, threading.TIMEOUT_MAX))
        if listener.is_alive():
            raise OutOfTime(f"no answer within {seconds:g} s")
        if not replies:
            raise OutOfTime("the solver's process ended without an answer")
        return replies[0]


_worker: _Worker | None = None
_lock = threading.Lock()
_is_child = False


@with_room
def _serve() -> None:
    global _is_child
    _is_child = True
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not corrupt the replies
    gc.freeze()  # or each full collection would walk through all of sympy
    gc.set_threshold(20_000)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:  # the parent is gone, so even a call that never returns must end
            os._exit(0)

    def send(kind: str, value: object) -> None:
        replies.write(_pickled((kind, value)))
        replies.flush()

    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            request = requests.get()
            try:
                function, arguments = pickle.loads(request)
                send("started", None)
                send("returned", function(*arguments))
            except Exception as error:
                send("raised", error)
    except KeyboardInterrupt:
        os._exit(1)
