"""Local worker processes that start quickly and never outlive their parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from properties.engine.watchdog import excuse


class OwnPool(ProcessPoolExecutor):
    """Its futures are never cancelled one by one: before Python 3.12, a pool that then breaks trips over them."""


@contextmanager
def processes(workers: int) -> Iterator[Executor]:
    """Workers that end as soon as the block does, or as this process does, however it dies."""
    context = multiprocessing.get_context(_start_method())
    lifeline, held = context.Pipe(duplex=False)
    pool = OwnPool(workers, context, _follow, (lifeline, held))
    try:
        yield pool
    finally:
        held.close()
        pool.shutdown()
        lifeline.close()


def _start_method() -> str:
    """Forking spares each worker seconds of imports. It is safe only on Linux, and while no thread holds a lock."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def _follow(lifeline: Any, held: Any) -> None:
    def end_with_it() -> None:
        lifeline.poll(None)
        excuse()
        os._exit(0)

    held.close()  # a forked worker inherits this end too
    gc.freeze()  # or each collection would walk, and so copy, all that was inherited
    gc.set_threshold(100_000)  # a search makes many objects and few cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=end_with_it, daemon=True).start()
