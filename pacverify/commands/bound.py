import math
import re
from typing import Annotated, Any

import typer

from pacverify import exits
from pacverify.options import Papers


def command(
    claim: Annotated[str, typer.Argument(metavar="ID", help="Such as realizable:2.3.")],
    values: Annotated[list[str] | None, typer.Argument(metavar="NAME=VALUE ...", help="Such as eps=0.1 d=3.")] = None,
    solve: Annotated[str | None, typer.Option(metavar="NAME", help="Find this parameter from a sample size.")] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Print LaTeX; without values, the formulas alone.")] = False,
    paper: Papers = None,
) -> None:
    """Evaluate a statement's explicit sample sizes, or solve them backwards.

    Describe the class by d (its VC dimension) or H (its size); the base learner is then any consistent one.
    Or give n, your own learner's sample size, with K (the cover's size) or Y (the number of labels).

    With --solve, a sample size is a limit: d=3 delta=0.05 m_L=10^6 --solve eps finds the least eps it buys.
    """
    from pacverify import papers
    from theory.evaluate import evaluate
    from theory.formulas.greek import respelled
    from theory.formulas.printing import render_latex
    from theory.invert import invert, limits_in

    comment = "% " if latex else ""
    with exits.reading_input():
        statement, given = papers.statement(claim, paper), _assignments(values or [])
        if solve is not None:
            solve, limits = respelled(solve), limits_in(statement, given)
            within = " and ".join(f"{name} <= {_shown(limit)}" for name, limit in limits.items())
            if (solution := invert(statement, solve, given)) is None:
                typer.echo(f"no value of {solve} gives {within}")
                raise typer.Exit(exits.REFUTED)
            why = ", beyond which a precondition fails" if solution.by_precondition else ""
            found = f"{solve} = {_shown(solution.value)} is the {'least' if solution.least else 'greatest'}"
            typer.echo(f"{comment}{found} with {within}{why}")
            given = {name: value for name, value in given.items() if name not in limits} | {solve: solution.value}
        symbolic = latex and not given and statement.bounds
        results = [(bound, math.nan) for bound in statement.bounds] if symbolic else evaluate(statement, given)
    at = ", ".join(f"{name} = {value:g}" for name, value in given.items())
    typer.echo(f"{comment}{statement.id} at {at}" if at else f"{comment}{statement.id}")
    if latex:
        rows = [
            f"  {render_latex(b.name)} &= {render_latex(b.formula)}{_latex_value(b, value, given)}"
            for b, value in results
        ]
        typer.echo("\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}")
        return
    for bound, value in results:
        origin = "as given" if bound.name in given else bound.formula
        typer.echo(f"  {bound.name} = {_shown(value)}   {bound.meaning}: {origin}")
    if "n" not in given and any("n" in bound.parameters and bound.name not in given for bound, _ in results):
        typer.echo("  n is the sample size of any consistent learner of such a class; give n=... for your own learner")


def _latex_value(bound: Any, value: float, given: dict[str, float]) -> str:
    if not given:
        return ""
    digits = re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", re.sub(r"about 10\^(.*)", r"10^{\1}", _shown(value)))
    how = "given as" if bound.name in given else "about" if value >= 10**18 or not bound.whole else "rounded up,"
    return rf" && \text{{{how} }} {digits}"


def _assignments(texts: list[str]) -> dict[str, float]:
    from theory import parse
    from theory.formulas.greek import respelled

    given: dict[str, float] = {}
    for text in texts:
        name, equals, number = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise ValueError(f"expected NAME=VALUE, such as eps=0.1, not {text!r}")
        if (name := respelled(name)) in given:
            raise ValueError(f"{name} is given twice")
        try:
            given[name] = float(parse(number))
        except (ValueError, TypeError):
            raise ValueError(f"{name} must be a number, such as 0.1, 1e-6, 10^6 or 1/3, not {number!r}") from None
        if not math.isfinite(given[name]):
            raise ValueError(f"{name} must be finite, not {number}")
    return given


def _shown(value: float) -> str:
    if value >= 10**18:
        return f"about 10^{math.log10(value):.2f}"
    return str(int(value)) if value == int(value) else f"{value:.6g}"
