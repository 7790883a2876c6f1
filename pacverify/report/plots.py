"""The three kinds of plot, each as the address of an SVG image that holds itself."""

import base64
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from properties.lower_bounds import Curve
from properties.measure.results import Crossing, Fit

_COLOURS = ("#1f62a8", "#c8600a", "#1b8a5a", "#8a4fb0", "#a8325e", "#6b6b00")
_MARKERS = "os^Dv<"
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


def failure_rates(margin: Crossing) -> str:
    """Failure rate against the examples given, with the theorem's size and delta marked."""
    size = margin.asked.get(margin.kind, sum(margin.asked.values()))
    rates = [rate for rate in margin.curve if rate.trials]
    with _axes(f"{margin.kind} " * (margin.kind in margin.asked) + "examples given", "failure rate") as axes:
        x = [size * rate.fraction for rate in rates]
        _points(axes, x, [rate.rate for rate in rates], [rate.interval for rate in rates], "observed", joined=True)
        axes.axhline(margin.allowed, color=_INK, linestyle=":", label=f"δ = {margin.allowed:.3g}")
        axes.axvline(size, color=_COLOURS[1], label="the theorem's size")
        _logarithmic(axes, "x")
        axes.set_ylim(bottom=-0.02)
        return _address(axes)


def scaling(fit: Fit) -> str:
    with _axes(fit.variable, fit.title.rpartition(", ")[2]) as axes:
        x = [point.x for point in fit.points]
        _points(axes, x, [point.needed for point in fit.points], [point.interval for point in fit.points], "needed")
        axes.plot(x, [fit.predicted(one) for one in x], color=_COLOURS[0], label=f"fit, slope {fit.exponent:.2f}")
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
def _axes(across: str, up: str) -> Iterator[Axes]:
    """No pyplot and none of the user's settings, so that it needs no screen and looks the same everywhere."""
    with matplotlib.style.context(["default", _STYLE]):
        yield Figure(figsize=(4.2, 3.0), layout="constrained").add_subplot(xlabel=across, ylabel=up)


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
    axes.plot(x, y, color=colour, marker=marker, markersize=4, linewidth=0.8 * joined, label=label)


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
    return f"{digit}·" * (digit != "1") + "10" + str(int(power)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _address(axes: Axes) -> str:
    figure: Any = axes.figure
    labels = axes.get_legend_handles_labels()[1]
    figure.legend(loc="outside upper center", ncols=3 if sum(map(len, labels)) < 46 else 2, columnspacing=1.2)
    drawn = io.BytesIO()
    figure.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None, "Format": None, "Type": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(drawn.getvalue()).decode()}"
