"""The exit codes that every command shares."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

PASSED, REFUTED, BAD_INPUT, UNDECIDED = 0, 1, 2, 3


@contextmanager
def reading_input() -> Iterator[None]:
    """Report a `ValueError` or `OSError` as bad input: one message, no traceback."""
    try:
        yield
    except (ValueError, OSError) as error:
        typer.echo(f"error: {error}", err=True)
        raise typer.Exit(BAD_INPUT) from error
