from typing import Annotated

import typer

from pacverify import exits
from pacverify.floors import require_unshadowed
from pacverify.options import Profile, ProfileName, Resume, Scheduler, Seed, Workers


def command(
    names: Annotated[list[str] | None, typer.Argument(metavar="[LAW ...]", help="Such as labeled-eps; or all.")] = None,
    profile: Profile = ProfileName.default,
    seed: Seed = 0,
    workers: Workers = "1",
    scheduler: Scheduler = None,
    resume: Resume = None,
) -> None:
    """Fit how the examples needed grow, beside the bounds' exponents."""
    with exits.reading_input():
        require_unshadowed()
        from pacverify.workers import chosen_shards
        from properties.measure.laws import laws
        from properties.measure.scaling_fit import fit_together

        known = laws()
        names = list(known) if not names or names == ["all"] else names
        if unknown := [name for name in names if name not in known]:
            raise ValueError(f"unknown law {', '.join(unknown)}; choose from {', '.join(known)}")
        with chosen_shards(workers, scheduler, resume) as shards:
            fits = fit_together([known[name] for name in names], seed, profile.value, shards)
    for name, fit in zip(names, fits, strict=True):
        typer.echo(f"{name}\n  {fit}\n  {fit.variable:>16}  {'needed':>10}  {'95% interval':<22}{'bound':>10}")
        for point in fit.points:
            interval = "[{:.3g}, {:.3g}]".format(*point.interval)
            typer.echo(f"  {point.x:16.4g}  {point.needed:10.3g}  {interval:<22}{point.bound:10.3g}")
