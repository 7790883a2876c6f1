import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from pacverify import exits
from pacverify.options import Papers

if TYPE_CHECKING:
    from theory import Statement


def command(
    claim: Annotated[str | None, typer.Argument(metavar="[ID]", help="Such as realizable:2.3.")] = None,
    paper: Papers = None,
) -> None:
    """List the claims, or show one statement with its erratum."""
    from pacverify import papers

    known = papers.read(paper)
    if claim is None:
        width = max(map(len, known.statements))
        for statement in known.statements.values():
            scope = f" ({statement.scope.kind})" if statement.scope else ""
            typer.echo(f"{statement.id:{width}}  {statement.grade:16}  {statement.title}{scope}")
        raise typer.Exit(exits.BAD_INPUT if paper and known.errors else exits.PASSED)
    with exits.reading_input():
        statement = known.statement(claim)
    typer.echo(f"{statement.id}: {statement.title}\n{statement.citation}\n\n{textwrap.fill(statement.says, 100)}")
    for heading, entries in _sections(statement).items():
        if entries:
            typer.echo(f"\n{heading}")
            for entry in entries:
                typer.echo(textwrap.fill(entry, 100, initial_indent="  ", subsequent_indent="      "))


def _sections(statement: "Statement") -> dict[str, list[str]]:
    erratum, scope = statement.erratum, statement.scope
    return {
        **({f"Scope: {scope.kind}": [scope.what]} if scope else {}),
        "Assumes": list(statement.assumes),
        "Bounds as printed": [
            f"{p.of} = {f'O({p.formula})' if p.big_o else p.formula}{f', {p.when}' if p.when else ''}"
            for p in statement.printed
        ],
        "Bounds with explicit constants": [
            f"{b.name} = {b.formula}: {b.meaning}" + "".join(f"; needs {condition}" for condition in b.requires)
            for b in statement.bounds
        ],
        **_derivation(statement),
        "Steps that `pacverify verify` gives to z3": [step.text for step in statement.steps],
        "Cited": [f"{fact.name} ({fact.source})" for fact in statement.cited],
        "Argued in prose only": list(statement.argued),
        f"As printed: {statement.grade}": (
            [f"Printed: {erratum.printed}", f"Correct: {erratum.correct}", f"Witness: {erratum.witness}"]
            if erratum
            else ["No erratum is recorded with this statement."]
        ),
        "The authors' own correction": [erratum.credit] if erratum and erratum.credit else [],
        "Harmless slips": list(statement.slips),
    }


def _derivation(statement: "Statement") -> dict[str, list[str]]:
    """It is checked here, so that one which the kernel refuses is never printed as a proof."""
    from theory import Refused, derive

    try:
        return derive(statement.derivation).sections() if statement.derivation else {}
    except Refused as refusal:
        return {"Not derived": [str(refusal)]}
