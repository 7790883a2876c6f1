import math
from fractions import Fraction
from typing import Annotated

import typer

from pacverify import exits


def command(
    claim: Annotated[str, typer.Argument(metavar="ID", help="Such as realizable:2.3.")],
    values: Annotated[list[str] | None, typer.Argument(metavar="NAME=VALUE ...", help="Such as eps=0.1 d=3.")] = None,
) -> None:
    """Evaluate a statement's explicit sample sizes.

    Describe the class by d (its VC dimension) or H (its size); the base learner is then any consistent one.
    Or give n, your own learner's sample size, with K (the cover's size) or Y (the number of labels).
    """
    import theory
    from theory.evaluate import evaluate

    with exits.reading_input():
        statement, given = theory.statement(claim), _assignments(values or [])
        results = evaluate(statement, given)
    typer.echo(f"{statement.id} at {', '.join(f'{name} = {value:g}' for name, value in given.items())}")
    for bound, value in results:
        origin = "as given" if bound.name in given else bound.formula
        typer.echo(f"  {bound.name} = {_shown(value)}   {bound.meaning}: {origin}")


def _assignments(texts: list[str]) -> dict[str, float]:
    given: dict[str, float] = {}
    for text in texts:
        name, equals, number = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise ValueError(f"expected NAME=VALUE, such as eps=0.1, not {text!r}")
        if name in given:
            raise ValueError(f"{name} is given twice")
        try:
            given[name] = float(Fraction(number) if "/" in number else number)
        except (ValueError, ArithmeticError):
            raise ValueError(f"{name} must be a number, such as 0.1, 1e-6 or 1/3, not {number!r}") from None
        if not math.isfinite(given[name]):
            raise ValueError(f"{name} must be finite, not {number}")
    return given


def _shown(value: float) -> str:
    if value >= 10**18:
        return f"about 10^{math.log10(value):.2f}"
    return str(int(value)) if value == int(value) else f"{value:.6g}"
