import os
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from pacverify import exits, ledger
from pacverify.files import require_writable, write_atomically
from pacverify.floors import require_unshadowed
from pacverify.options import Profile, ProfileName, Seed
from pacverify.progress import progress


def command(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID ...]", help="Claims to run; all by default.")] = None,
    profile: Profile = ProfileName.default,
    seed: Seed = 0,
    json: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the ledger here.")] = None,
    workers: Annotated[str, typer.Option("-n", metavar="WORKERS", help="A number of processes, or auto.")] = "1",
) -> None:
    """Run the papers' claims and print the ledger."""
    from pacverify.runner import run_claims

    with exits.reading_input():
        require_unshadowed()
        import theory

        wanted = [theory.statement(claim).id for claim in ids] if ids else [s.id for s in theory.statements()]
        if json is not None:
            require_writable(json)
        with progress() as report:
            found, code, printed = run_claims(
                ids or [], profile=profile.value, seed=seed, workers=_count(workers), progress=report
            )
    claims = found.get("claims", [])
    for claim in claims:
        for problem in claim["problems"]:
            typer.echo(f"{claim['id']}, {problem['test']}:\n{problem['message']}\n")
        if ids:
            typer.echo(f"{claim['id']}: {claim['title']}")
            for entry in claim["evidence"]:
                typer.echo(textwrap.fill(f"  {entry['kind']:8} {entry['what']}", 120, subsequent_indent=" " * 11))
            typer.echo()
    if claims:
        typer.echo("\n".join(ledger.table(found)))
        if json is not None:
            with exits.reading_input():
                write_atomically(json, ledger.as_json(found))
    statuses = {claim["status"] for claim in claims}
    missing = sorted(set(wanted) - {claim["id"] for claim in claims})
    if missing or (code and statuses == {"passed"}):
        typer.echo(f"{printed}\nThe run did not finish; claims not reached: {', '.join(missing) or 'none'}", err=True)
    if "failed" in statuses:
        raise typer.Exit(exits.REFUTED)
    raise typer.Exit(exits.UNDECIDED if missing or code or statuses != {"passed"} else exits.PASSED)


def _count(workers: str) -> int:
    if workers == "auto":
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not workers.isdecimal():
        raise ValueError(f"-n takes a number of processes or auto, not {workers!r}")
    return int(workers)
