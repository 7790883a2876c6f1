from typing import Annotated, Any

import typer

from pacverify import exits
from pacverify.floors import require_unshadowed
from pacverify.options import Profile, ProfileName, Resume, Scheduler, Seed, Workers


def command(
    subject: Annotated[str, typer.Argument(metavar="ID|MODULE:FUNCTION", help="A claim, or a reduction of your own.")],
    guarantee: Annotated[
        str | None, typer.Option(metavar="NAME", help="For your own reduction; Agnostic by default.")
    ] = None,
    profile: Profile = ProfileName.default,
    seed: Seed = 0,
    workers: Workers = "1",
    scheduler: Scheduler = None,
    resume: Resume = None,
) -> None:
    """Find how many times fewer examples would still meet the guarantee.

    Exits with 1 if the slack is shown to be below 1.
    """
    with exits.reading_input():
        require_unshadowed()
        from pacverify.workers import chosen_shards
        from properties.measure.pool import NothingToMeasure
        from properties.measure.slack_search import Race

        entries, found = _entries(subject, guarantee), []
        with chosen_shards(workers, scheduler, resume) as shards:
            for heading, reduction, promised in entries:
                try:
                    found.append(Race(reduction, promised, seed, profile.value, shards).run())
                except NothingToMeasure as error:
                    if len(entries) == 1:
                        raise
                    typer.echo(f"{heading}not measured: {error}")
                else:
                    typer.echo(f"{heading}{found[-1]}")
    if not found:
        raise typer.Exit(exits.BAD_INPUT)
    raise typer.Exit(exits.REFUTED if any(result.interval[1] < 1 for result in found) else exits.PASSED)


def _entries(subject: str, guarantee: str | None) -> list[tuple[str, Any, Any]]:
    """A heading, a subject and a guarantee for each thing to measure."""
    import theory
    from pacverify.loading import load_guarantee, load_subject
    from pacverify.subjects import built_in

    papers = {statement.id.partition(":")[0] for statement in theory.statements()}
    home, _, name = subject.partition(":")
    if name and (home not in papers or name.isidentifier()):  # no claim's label is a Python name
        return [("", load_subject(subject), load_guarantee(guarantee or "Agnostic"))]
    claim = theory.statement(subject).id
    if guarantee is not None:
        raise ValueError("a claim names its own guarantees, so --guarantee goes only with MODULE:FUNCTION")
    if not (found := built_in([claim])):
        raise ValueError(f"{claim} runs no reduction that succeeds with probability 1 - delta, so it has no slack")
    return [(f"{claim}{': ' * bool(entry.what)}{entry.what}\n", entry.subject, entry.guarantee) for entry in found]
