import dataclasses
import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from pacverify import exits


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Your paper, as .tex or .toml; by default the two here.")
    ] = None,
    claims: Annotated[
        list[str] | None, typer.Option("--claim", metavar="ID", help="Only this statement. Repeatable.")
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show the argument for all that holds.")] = False,
    seconds: Annotated[float, typer.Option(help="Time limit for each question in FILE.")] = 10.0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For a .tex file, also write the findings typeset.")
    ] = None,
) -> None:
    """Check bounds against their printed forms, lower bounds and simplifications.

    In a LaTeX manuscript, check each link of the displays marked with the comment "% pacverify: check", under the
    conditions of "% pacverify: given ...". With no marks, list the bounds and make suggestions.

    A failure that is already recorded, as an erratum or with expect = "fails", does not change the exit code.
    """
    from pacverify.manuscripts import is_manuscript

    with exits.reading_input():
        if file is not None and claims:
            raise ValueError("--claim picks from the two papers, so it does not go with a file")
        if html is not None and not (file and is_manuscript(file)):
            raise ValueError("--html needs a .tex file; for the two papers, use pacverify verify --html")
    if file is not None and is_manuscript(file):
        raise typer.Exit(_audit_manuscript(file, seconds, html, verbose=verbose, as_json=as_json))

    import theory
    from theory.audit.definitions import within
    from theory.audit.papers import checks_of

    with exits.reading_input():
        if file is not None:
            from pacverify.audit_files import load

            document = load(file, seconds=seconds)
            groups = [(document.title, document.bounds, document.checks)]
        else:
            chosen = [theory.statement(claim) for claim in claims] if claims else theory.statements()
            groups = [
                (s.id, (), checks) for s in chosen if (checks := tuple(checks_of(s, explained=verbose or as_json)))
            ]
            if not groups:
                raise ValueError("there is no bound to audit in the statements chosen")

    def show(text: str) -> None:
        if not as_json:
            typer.echo(text)

    rows: list[dict[str, Any]] = []
    for title, bounds, checks in groups:
        show("\n  ".join([title, *bounds]) + "\n" * bool(bounds))
        for check in checks:
            with exits.reading_input(), within(check.name):
                finding = check.run()
            brief = file is None and not verbose and finding.verdict == "holds"
            show(f"  {finding.name}: holds" if brief else f"  {finding}")
            about = {"of": title, "name": finding.name, "outcome": finding.outcome, "verdict": finding.verdict}
            rows.append(about | dataclasses.asdict(finding.answer))
    counts = Counter(row["verdict"] for row in rows)
    summary = f"\n{len(rows)} check{'s' * (len(rows) != 1)}. " + "; ".join(
        f"{verdict}: {count}" for verdict, count in counts.items()
    )
    typer.echo(json.dumps({"format": 1, "findings": rows}, indent=2) if as_json else summary)
    raise typer.Exit(_exit_code({row["outcome"] for row in rows}))


def _audit_manuscript(file: Path, seconds: float, html: Path | None, *, verbose: bool, as_json: bool) -> int:
    from pacverify import files, manuscripts, report
    from theory.asymptotics.questions import require_time_limit
    from theory.manuscripts.manuscript import Manuscript

    with exits.reading_input():
        require_time_limit(seconds)
        if html is not None:
            report.require_installed()
            files.require_writable(html)
            if manuscripts.is_manuscript(html):
                raise ValueError(f"--html would write a page over the LaTeX file {html}")
        manuscript = Manuscript(file)
    audit = manuscripts.audit(manuscript, seconds, (lambda _: None) if as_json else typer.echo, verbose=verbose)
    typer.echo(json.dumps(audit.as_json(), indent=2) if as_json else f"\n{audit.summary}")
    for problem in audit.problems:
        typer.echo(f"{'error' if problem.error else 'warning'}: {problem}", err=True)
    if html is not None:
        from pacverify.report.templates import filled

        with exits.reading_input():
            files.write_atomically(html, filled("manuscript.html", f"Audit of {file.name}", audit=audit))
    if any(problem.error for problem in audit.problems):
        return exits.BAD_INPUT
    return _exit_code({finding.answer.status for finding in audit.checks})


def _exit_code(words: set[str]) -> int:
    if words & {"refuted", "fails"}:
        return exits.REFUTED
    return exits.UNDECIDED if words & {"undecided", "unknown"} else exits.PASSED
