"""The plots of reports and notebooks, each as the address of an SVG image that holds itself."""

import base64
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from properties.engine.promise import Units
from properties.lower_bounds import Curve
from properties.measure.results import Bracket, Crossing, Fit, Slack

_COLOURS = ("#1f62a8", "#c8600a", "#1b8a5a", "#8a4fb0", "#a8325e", "#6b6b00")
_MARKERS = "os^Dv<"
_TELLING = 20  # trials; a rate from fewer would bend the line by luck
_INK = "#30363d"
_STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e8ebee",
    "legend.frameon": False,
    "legend.fontsize": 8,
    "svg.hashsalt": "pacverify",  # or the ids in an image would differ from run to run
    "text.parse_math": False,  # a name with dollar signs is still only a name
}


def of(result: Bracket | Slack | Fit) -> list[str]:
    if isinstance(result, Slack):
        return [failure_rates(margin) for margin in result.plotted]
    return [scaling(result) if isinstance(result, Fit) else constants(result)]


def constants(bracket: Bracket) -> str:
    """Where checks were run, on a line that is shaded as far as it was refuted."""
    tried = [constant for constant in bracket.checks if constant]
    left, right = min(tried) / 1.3, 1.3 * max(tried)
    with _axes("the constant", "", height=1.6) as axes:
        axes.axvspan(left, max(bracket.low, left), color=_COLOURS[4], alpha=0.2, label=f"refuted: {bracket.low:g}")
        axes.axvline(bracket.high, color=_COLOURS[2], label=f"passed: {bracket.high:g}")
        axes.plot(tried, [0] * len(tried), "o", color=_INK, markersize=4, label="checks")
        axes.set(xlim=(left, right), yticks=[])
        _logarithmic(axes, "x")
        return _address(axes)


def failure_rates(margin: Crossing) -> str:
    """The failure rate, or the mean, against the examples given, with the theorem's size and limit marked."""
    size, units = margin.asked.get(margin.kind, sum(margin.asked.values())), margin.units or Units("failure rate")
    least = min(_TELLING, max(rate.trials for rate in margin.curve)) or 1
    rates, limit = [rate for rate in margin.curve if rate.trials >= least], units.of(margin.allowed)
    across = f"{margin.kind} examples given" if margin.kind in margin.asked else "examples given"
    with _axes(across, units.name) as axes:
        x, y = [size * rate.fraction for rate in rates], [units.of(rate.rate) for rate in rates]
        bars = [(units.of(low), units.of(high)) for low, high in (rate.interval for rate in rates)]
        _points(axes, x, y, bars, "observed", joined=True)
        axes.axhline(limit, color=_INK, linestyle=":", label=f"{'bound' if margin.units else 'δ'} = {limit:.3g}")
        axes.axvline(size, color=_COLOURS[1], label="the theorem's size")
        _logarithmic(axes, "x")
        if not margin.units:
            axes.set_ylim(bottom=-0.02)
        return _address(axes)


def scaling(fit: Fit) -> str:
    """The needs beside the bound, with the candidates that are not ruled out, or else with the fitted power."""
    with _axes(fit.variable, fit.title.rpartition(", ")[2]) as axes:
        x = [point.x for point in fit.points]
        _points(axes, x, [point.needed for point in fit.points], [point.interval for point in fit.points], "needed")
        curves = {f"order {one.rate}": one.curve for one in fit.candidates if not one.ruled_out}
        curves = curves or {f"fit, slope {fit.exponent:.2f}": tuple(map(fit.predicted, x))}
        for (name, curve), colour in zip(curves.items(), cycle((_COLOURS[0], *_COLOURS[2:]))):
            axes.plot(x, curve, color=colour, label=name)
        bounds = [point.bound for point in fit.points]
        axes.plot(x, bounds, color=_COLOURS[1], linestyle="--", label=f"bound, slope {fit.bound_exponent:.2f}")
        _logarithmic(axes, "x")
        _logarithmic(axes, "y")
        return _address(axes)


def lower_bound(curve: Curve) -> str:
    with _axes("examples allowed", "mean failure") as axes:
        first = next(iter(curve.series.values()))
        budgets, predicted = [seen.budget for seen in first], [seen.predicted for seen in first]
        axes.plot(budgets, predicted, color=_INK, label="predicted floor")
        axes.fill_between(budgets, predicted, color=_INK, alpha=0.08, linewidth=0)
        for number, (name, series) in enumerate(curve.series.items()):
            x, y = [seen.budget for seen in series], [seen.observed for seen in series]
            _points(axes, x, y, [(seen.low, seen.high) for seen in series], name, number)
        if min(budgets) > 0 and max(budgets) >= 30 * min(budgets):
            _logarithmic(axes, "x")
        else:
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.set_ylim(-0.02, 1.02)
        return _address(axes)


@contextmanager
def _axes(across: str, up: str, height: float = 3.0) -> Iterator[Axes]:
    """No pyplot and none of the user's settings, so that it needs no screen and looks the same everywhere."""
    with matplotlib.style.context(["default", _STYLE]):
        yield Figure(figsize=(4.2, height), layout="constrained").add_subplot(xlabel=across, ylabel=up)


def _points(
    axes: Axes,
    x: Sequence[float],
    y: Sequence[float],
    intervals: Sequence[tuple[float, float]],
    label: str,
    number: int = 0,
    *,
    joined: bool = False,
) -> None:
    colour, marker = _COLOURS[number % len(_COLOURS)], _MARKERS[number % len(_MARKERS)]
    axes.vlines(x, [low for low, _ in intervals], [high for _, high in intervals], color=colour, alpha=0.45)
    axes.plot(x, y, color=colour, marker=marker, markersize=4, linewidth=0.8 if joined else 0, label=label)


def _logarithmic(axes: Any, which: str) -> None:
    getattr(axes, f"set_{which}scale")("log")
    axis, (low, high) = getattr(axes, f"{which}axis"), getattr(axes, f"get_{which}lim")()
    axis.set_major_formatter(FuncFormatter(_tick))
    axis.set_minor_formatter(NullFormatter())
    if high < 100 * low:  # too few powers of ten to read the scale by
        steps = [1, 2, 3, 4, 6, 8] if high < 6 * low else [1, 2, 5]
        ticks = np.outer(10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high)), steps).ravel()
        axis.set_ticks(ticks[(low <= ticks) & (ticks <= high)])


def _tick(value: float, _: object) -> str:
    if value < 1e4:
        return f"{value:g}"
    digit, power = f"{value:.0e}".split("e")
    raised = "10" + str(int(power)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return raised if digit == "1" else f"{digit}·{raised}"


def _address(axes: Axes) -> str:
    figure: Any = axes.figure
    labels = axes.get_legend_handles_labels()[1]
    figure.legend(loc="outside upper center", ncols=3 if sum(map(len, labels)) < 46 else 2, columnspacing=1.2)
    drawn = io.BytesIO()
    figure.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None, "Format": None, "Type": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(drawn.getvalue()).decode()}"
