"""What the measurements return: plain numbers, ready to print or plot."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

from properties.engine.promise import Units
from properties.engine.sequential import FALSE_ALARM, interval
from properties.engine.verdict import Verdict, Witness

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Bracket:
    """`low` was refuted, and `high` passed a whole check. Only `low` is certain: a harder instance may break `high`.

    `refuted` and `passed` are their verdicts. `unsettled` lists the constants between them that were tried and left in
    doubt. `checks` says, for each constant at which a check was begun, whether it passed.
    """

    low: float
    high: float
    refuted: Verdict = field(repr=False)
    passed: Verdict = field(repr=False)
    unsettled: tuple[float, ...]
    checks: Mapping[float, bool]
    trials: int

    @property
    def witness(self) -> Witness:
        assert self.refuted.witness is not None
        return self.refuted.witness

    @property
    def instance(self) -> Any:
        """The one that refutes `low`."""
        return self.witness.instance

    def __str__(self) -> str:
        lines = [
            f"best constant: {self.low:g} was refuted and {self.high:g} passed, seed {self.passed.seed}",
            f"only the low end is certain (the chance of a false alarm is at most {FALSE_ALARM:g}); "
            f"a harder instance may need more than {self.high:g}",
        ]
        if self.unsettled:
            lines.append(f"tried, and left in doubt: {', '.join(f'{one:g}' for one in self.unsettled)}")
        lines += [f"at {self.high:g}: {self.passed.coverage}", f"at {self.low:g}:"]
        return "\n  ".join(lines) + f"\n{self.witness}"

    def _repr_html_(self) -> str:
        return _plotted(self)


@dataclass(frozen=True)
class Rate:
    """How often a subject failed when given this fraction of the examples it asked for. 1 is its own size.

    For a promise about a mean, `failures` sums the scores, and `error` is the standard error of their mean.
    """

    fraction: float
    failures: float
    trials: int
    error: float | None = None

    @property
    def rate(self) -> float:
        return self.failures / self.trials

    @property
    def interval(self) -> tuple[float, float]:
        if self.error is not None:
            return max(self.rate - 2 * self.error, 0.0), min(self.rate + 2 * self.error, 1.0)
        return interval(self.failures, self.trials, 1 - CONFIDENCE)


@dataclass(frozen=True)
class Crossing:
    """Where the failure rate crosses `allowed` on one instance, as `kind` of example is cut: all, or one kind.

    `factor` is 0 if more examples did not mend it, and infinite if no cut broke the promise. `asked` is the mean
    number of examples that the subject requests, by kind. `curve` is in increasing order of fraction.
    """

    kind: str
    factor: float
    interval: tuple[float, float]
    promise: str
    allowed: float
    asked: Mapping[str, float]
    curve: tuple[Rate, ...]
    instance: Any = field(compare=False)
    note: str = ""
    units: Units | None = None  # for a promise about a mean, whose `allowed` and `curve` are scaled into [0, 1]

    @property
    def figure(self) -> str:
        low, high = self.interval
        return "no break" if self.factor == math.inf else f"{_short(self.factor)} [{_short(low)}, {_short(high)}]"

    def __str__(self) -> str:
        where = f"on {self.instance}" if self.factor < math.inf else ""
        return f"{self.kind:<10}{self.figure:<22} " + f"\n{'':<33}".join(filter(None, (where, self.note)))


@dataclass(frozen=True)
class Slack:
    """How many times fewer examples would still do, on the hardest instance found. A harder one may exist.

    `joint` cuts every request alike. `labeled` and `unlabeled` cut one kind, and are None if none of it is drawn.
    `left_out` names the promises that were not measured, such as privacy. With `by_checks`, the interval's ends are
    cuts that passed a check and were refuted, and only the joint slack is measured.
    """

    subject: str
    guarantee: str
    seed: int
    joint: Crossing
    labeled: Crossing | None
    unlabeled: Crossing | None
    instances: int
    trials: int
    left_out: tuple[str, ...] = ()
    by_checks: bool = False

    @property
    def factor(self) -> float:
        return self.joint.factor

    @property
    def interval(self) -> tuple[float, float]:
        """Unless it is `by_checks`, a 95% confidence interval for the factor on that instance."""
        return self.joint.interval

    @property
    def plotted(self) -> tuple[Crossing, ...]:
        """With one kind of example, cutting it is cutting all."""
        margins = self.margins if self.labeled and self.unlabeled else (self.joint,)
        return tuple(margin for margin in margins if margin.curve and any(margin.asked.values()))

    @property
    def margins(self) -> tuple[Crossing, ...]:
        return tuple(margin for margin in (self.joint, self.labeled, self.unlabeled) if margin)

    def __str__(self) -> str:
        low, high = self.interval
        slack = f"at most {_short(high)}" if low == 0 < self.factor and high < math.inf else _short(self.factor)
        lines = [f"slack {slack}: {self.subject} against {self.guarantee}, seed {self.seed}"]
        lines += [line for margin in self.margins for line in str(margin).splitlines()]
        if self.by_checks:
            lines.append("the interval's lower cut passed a check; only its upper one, which was refuted, is certain")
        else:
            tried = f"the hardest of {self.instances} tried, in {self.trials:,} trials"
            lines.append(f"{CONFIDENCE:.0%} intervals, each for its instance: {tried}")
            lines.append(f"measured at delta = {self.joint.allowed:g}; the slack is often lower at a smaller delta")
        return "\n  ".join(lines + [f"not measured: {text}" for text in self.left_out])

    def _repr_html_(self) -> str:
        return _plotted(self)


@dataclass(frozen=True)
class SampleNeed:
    """At `x`, the examples after which the failure rate is down to delta, and what the bound allows."""

    x: float
    needed: float
    interval: tuple[float, float]
    bound: float


@dataclass(frozen=True)
class Candidate:
    """One rate's best fit. `ruled_out` says why, if it is. `share` is its own part of the need at the greatest x,
    and it `leads` if that is clearly the main part.
    """

    rate: str
    ruled_out: str
    share: float
    leads: bool
    curve: tuple[float, ...]  # at each point

    def __str__(self) -> str:
        if self.ruled_out:
            return f"{self.rate} is ruled out: {self.ruled_out}"
        if self.leads:
            return f"{self.rate} fits, and its term is {self.share:.2g} times the greatest need"
        return f"{self.rate} fits, but is not clearly the leading term"


@dataclass(frozen=True)
class Fit:
    """The law needed = constant * x^exponent, where x is `variable`, such as "1/eps" or "log(1/delta)".

    The exponent is only the slope over these points, which lower-order terms shift. `best` allows for them: it is the
    one of `candidates` that the points single out, or None. `bound_exponent` is the slope of the bound's values.
    """

    title: str
    variable: str
    points: tuple[SampleNeed, ...]
    constant: float
    exponent: float
    interval: tuple[float, float]
    bound_exponent: float
    candidates: tuple[Candidate, ...] = ()
    best: str | None = None

    def predicted(self, x: float) -> float:
        return self.constant * math.pow(x, self.exponent)

    @property
    def conclusion(self) -> str:
        """On the candidates, if there are any."""
        if self.best:
            meaning = "" if self.variable == "x" else f", where x is {self.variable}"
            return f"the data single out {self.best}{meaning}"
        left = [one.rate for one in self.candidates if not one.ruled_out]
        if len(left) > 1:
            return f"the data cannot tell {' from '.join(left)}; try more points, over a wider range of x"
        return "no candidate is singled out" if self.candidates else ""

    def __str__(self) -> str:
        low, high = self.interval
        slope = f"exponent {self.exponent:.2f} [{low:.2f}, {high:.2f}] in {self.variable} over this range"
        lines = [self.conclusion, *map(str, self.candidates), f"{slope}; the bound's is {self.bound_exponent:.2f}"]
        return f"{self.title}: " + "\n  ".join(filter(None, lines))

    def _repr_html_(self) -> str:
        return _plotted(self)


def _plotted(result: Bracket | Slack | Fit) -> str:
    from theory.notebook import card  # slow to import

    if find_spec("matplotlib") is None:
        return card("", f"{result}\n  install matplotlib to see a plot")
    from properties.measure import plots  # slow to import

    return card("", result, folded="# Replay", images=plots.of(result))


def _short(factor: float) -> str:
    return f"{factor:.0f}" if 1e3 <= factor < 1e6 else f"{factor:.3g}"
