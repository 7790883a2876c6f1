"""`pacverify junta`: the k columns of a table that best predict another."""

import json
import math
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from pacverify.exits import reading_input
from pacverify.floors import require_unshadowed
from pacverify.tables import Many, Missing

HOPELESS_SECONDS = 3600


def command(
    file: Annotated[Path, typer.Argument(help="A text table (CSV, TSV, ...), compressed or not; - is stdin.")],
    k: Annotated[int, typer.Option("--k", "-k", min=0, help="How many columns to choose.")],
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column to predict.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    missing: Annotated[Missing, typer.Option(help="What to do about missing cells.")] = Missing.REFUSE,
    many: Annotated[
        Many, typer.Option(help="What to do about columns of over two values; auto keeps up to 10.")
    ] = Many.AUTO,
    cut: Annotated[
        str | None, typer.Option(metavar="median|NUMBER", help="Cut numeric columns of many values in two, here.")
    ] = None,
    balanced: Annotated[
        bool, typer.Option("--balanced", help="Minimise the mean of the classes' error rates.")
    ] = False,
    include: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Force among the k; repeatable.")] = None,
    top: Annotated[int, typer.Option(min=1, max=1000, help="How many of the best subsets to list.")] = 3,
    ignore: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave out; repeatable.")] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="VALUE", help="Predict this value of the target against the rest.")
    ] = None,
    separator: Annotated[str | None, typer.Option(help="One character, 'tab' or 'space'.")] = None,
    decimal: Annotated[
        str | None, typer.Option(metavar="point|comma", help="The decimal mark; the other groups thousands.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as cp1250 or shift_jis.")] = None,
    no_header: Annotated[bool, typer.Option("--no-header", help="The columns are named 1, 2, ...")] = False,
    delta: Annotated[float, typer.Option(help="The bound's failure probability.")] = 0.05,
    threads: Annotated[int | None, typer.Option(min=1, help="By default, every core.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Run even if it would take over an hour.")] = False,
) -> None:
    """Find the k columns that best predict another, exactly."""
    notes: list[str] = []
    with reading_input():
        require_unshadowed()
        from pacverify.tables import answer, display
        from pacverify.tables.features import Recoding, read_table
        from pacverify.tables.grid import read_grid
        from pacverify.tables.text import read_blocks

        if not 1e-300 < delta < 1:
            raise ValueError(f"--delta must lie between 0 and 1, not {delta}")
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator or "", separator)
        if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
            raise ValueError(f"--separator must be one character, 'tab' or 'space', not {separator!r}")
        decimal = {"point": ".", "comma": ","}.get(decimal or "", decimal)
        if decimal not in (None, ".", ","):
            raise ValueError(f"--decimal must be 'point' or 'comma', not {decimal!r}")
        asked = Recoding(missing, many, _cut_point(cut), positive)
        try:
            blocks = read_blocks(file, encoding, target, notes)
            grid = read_grid(
                blocks, target, notes, separator=separator, decimal=decimal, header=not no_header, ignore=ignore or []
            )
            table = read_table(grid, asked, notes)
        except ValueError as error:
            raise ValueError(f"{'standard input' if str(file) == '-' else file}: {error}") from error
        finally:
            for note in notes:
                typer.echo(f"note: {note}", err=True)
        question = answer.JuntaQuestion(
            table, k, answer.forced_columns(table, include or [], k), balanced, top, threads
        )
        answer.require_feasible(question, None if force else HOPELESS_SECONDS)
    result = answer.search(question, delta, asked.cut == "median") | {"notes": notes}
    if as_json:
        if k and not result["beats_constant"]:
            notes.append("no subset beats the constant rule, so the features given are merely the first")
            typer.echo(f"note: {notes[-1]}", err=True)
        typer.echo(json.dumps(result, indent=2))
    else:
        display.show(result)


def _cut_point(cut: str | None) -> Literal["median"] | float | None:
    if cut is None or cut == "median":
        return None if cut is None else "median"
    with suppress(ValueError):
        if math.isfinite(float(cut)):
            return float(cut)
    raise ValueError(f"--cut must be 'median' or a number such as 0.5, not {cut!r}")
