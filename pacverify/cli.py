"""The `pacverify` command: gathers the subcommands in `pacverify.commands`."""

import atexit
import gc
import importlib
import os
import pkgutil
import sys

import typer

from pacverify import commands, exits
from pacverify.supervisor import supervised

_RUNNING_SUBJECTS = {"check", "slack", "scaling"}  # in their own process; `verify` uses workers

# Plain help text spares the import of rich, and never reads a user's brackets as markup.
app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def _describe() -> None:
    """Learning theorems as checks that can fail.

    Exit codes: 0 passed or holds, 1 refuted or fails, 2 bad usage or input, 3 undecided or unknown.
    """


for _module in pkgutil.iter_modules(commands.__path__):
    _command = importlib.import_module(f"{commands.__name__}.{_module.name}").command
    app.command(_module.name)(exits.running_command()(_command))


def main() -> None:
    # Idle threads of numpy's OpenBLAS spin for 2^this cycles after each product. Its default wastes CPU time.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    atexit.register(gc.freeze)  # or Python would walk all of sympy's objects several times before it ends
    if _RUNNING_SUBJECTS & set(sys.argv[1:2]):
        supervised(lambda: app(prog_name="pacverify"))
    else:
        app(prog_name="pacverify")
