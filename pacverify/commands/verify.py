import textwrap
from pathlib import Path
from typing import Annotated

import typer

from pacverify import exits, ledger, report
from pacverify.files import require_writable, write_atomically
from pacverify.floors import require_unshadowed
from pacverify.options import Profile, ProfileName, Resume, Scheduler, Seed, Workers


def command(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID ...]", help="Claims to run; all by default.")] = None,
    profile: Profile = ProfileName.default,
    seed: Seed = 0,
    json: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the ledger here.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report with plots here.")] = None,
    workers: Workers = "1",
    scheduler: Scheduler = None,
    resume: Resume = None,
) -> None:
    """Run the papers' claims and print the ledger."""
    with exits.reading_input():
        require_unshadowed()
        import theory
        from pacverify.runner import run_claims
        from pacverify.workers import chosen_shards

        wanted = [theory.statement(claim).id for claim in ids] if ids else [s.id for s in theory.statements()]
        if json is not None:
            require_writable(json)
            if resume is not None and resume.resolve() == json.resolve():
                raise ValueError("--json and --resume need different files")
        if html is not None:
            report.require_installed()
            require_writable(html)
            if html.resolve() in [other.resolve() for other in (json, resume) if other is not None]:
                raise ValueError("--html needs a file of its own, apart from those of --json and --resume")
        with chosen_shards(workers, scheduler, resume) as shards:
            found, code, printed = run_claims(ids or [], profile=profile.value, seed=seed, shards=shards)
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
        if html is not None:
            with exits.reading_input(), chosen_shards(workers, scheduler, resume) as shards:
                report.write(html, found, shards, finished=code <= 1)  # pytest's 1 means a test failed
    statuses = {claim["status"] for claim in claims}
    missing = sorted(set(wanted) - {claim["id"] for claim in claims})
    if missing or (code and statuses <= {"passed", "incomplete"}):
        typer.echo(f"{printed}\nThe run did not finish; claims not reached: {', '.join(missing) or 'none'}", err=True)
    if "failed" in statuses:
        raise typer.Exit(exits.REFUTED)
    raise typer.Exit(exits.UNDECIDED if missing or code or statuses != {"passed"} else exits.PASSED)
