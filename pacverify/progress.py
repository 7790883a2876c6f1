"""Progress on standard error: a bar on a terminal, and an occasional line elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_LINES = 5


@contextmanager
def progress() -> Iterator[Callable[[str, float], None]]:
    """Gives a function of (stage, fraction done)."""
    stream = sys.stderr
    if not stream.isatty():
        last = time.monotonic()

        def line(stage: str, fraction: float) -> None:
            nonlocal last
            if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
                last = time.monotonic()
                print(f"{stage}: {fraction:.0%}", file=stream, flush=True)

        yield line
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(file=stream), transient=True, redirect_stdout=False, redirect_stderr=False
    ) as bar:
        task = bar.add_task("starting", total=1)
        yield lambda stage, fraction: bar.update(task, description=stage, completed=min(fraction, 0.999))
