"""`scaling`: how the examples that a subject needs grow along a sequence of instances."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from statistics import fmean, stdev
from typing import Any

import numpy as np

from impl.task import Task
from properties.engine.profiles import chosen_profile, chosen_seed
from properties.engine.promise import Guarantee, Subject, name_of
from properties.measure import crossing, pool
from properties.measure.rates import Rates, singled_out
from properties.measure.rationing import KINDS, RationedCase
from properties.measure.results import CONFIDENCE, Fit, SampleNeed
from properties.pac.instance import Instance
from properties.pac.likely import Likely
from properties.parallel.shards import Shards
from properties.search.ground import Progress

_REPEATS, _WORK, _PRECISION = 4, 1_200, 0.04
_EFFORTS = (1, 4, 12)  # times the trials
_SMALLEST_DELTA = 1e-4


def scaling(
    subject: Subject,
    guarantee: Guarantee,
    instances: Mapping[float, Instance],
    *,
    kind: str = "labeled",
    variable: str = "x",
    bound: Callable[[Task], float] | None = None,
    candidates: Sequence[str] = (),
    seed: int | None = None,
    profile: str | None = None,
    executor: Executor | None = None,
    resume: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Fit:
    """Fit needed = constant * x^exponent, where `instances` maps each x to an instance and `variable` names x.

    Needed are the examples of this `kind` after which the guarantee's first `Likely` promise fails with chance delta.
    `bound(task)` is fitted too; by default it is what the subject asks for. `candidates` are rates in x, such as
    "x log(x)", and the fit's `best` is the one that the data single out. The other options are those of `slack`.
    """
    title = f"{kind} examples of {name_of(subject)}"
    sweep = Sweep(title, subject, guarantee, instances, kind, variable, bound, candidates=candidates)
    with Shards(executor, resume=resume, progress=progress) as shards:
        return sweep.fit(seed, profile, shards)


@dataclass(frozen=True)
class Sweep:
    title: str
    subject: Subject
    guarantee: Guarantee
    instances: Mapping[float, Instance]
    kind: str
    variable: str
    bound: Callable[[Task], float] | None = None
    unit: Callable[[Task], float] | None = None  # what both sizes are divided by
    candidates: Sequence[str] = ()
    promise: int = 0  # the first `Likely` one from this number on is measured

    def __post_init__(self) -> None:
        if not callable(self.subject):
            raise ValueError(f"the subject must be a callable (task, oracle, rng), not {self.subject!r}")
        if self.kind not in KINDS:
            raise ValueError(f"kind must be {' or '.join(map(repr, KINDS))}, not {self.kind!r}")
        if not (isinstance(self.instances, Mapping) and len(self.instances) >= 3):
            raise ValueError("a fit with an interval needs a dict from at least three values of x to their instances")
        for x in self.instances:
            if not (isinstance(x, Real) and 0 < float(x) < math.inf):
                raise ValueError(f"each x must be a positive number, not {x!r}")

    def fit(self, seed: int | None, profile: str | None, shards: Shards) -> Fit:
        return fit_together([self], seed, profile, shards)[0]

    def cases(self) -> list[RationedCase]:
        """In increasing order of x."""
        promises = pool.promises(self.guarantee)[self.promise :]
        promise = next((promise for promise in promises if isinstance(promise, Likely)), None)
        if promise is None:
            raise ValueError("scaling needs a PAC guarantee, such as Agnostic(), or another with a Likely promise")
        cases = [RationedCase.of(self.subject, promise, self.instances[x]) for x in sorted(self.instances)]
        if min(case.allowed for case in cases) < _SMALLEST_DELTA:
            raise ValueError(f"a fit takes over 100/delta trials, so needs delta of {_SMALLEST_DELTA:g} or more")
        return cases

    def rates(self) -> Rates:
        return Rates(self.candidates, sorted(self.instances), self.variable)

    def fitted(self, estimates: Iterator[dict[str, Any]]) -> Fit:
        """Takes from `estimates` the repeats of each case in turn."""
        repeats = {x: list(islice(estimates, _REPEATS)) for x in sorted(self.instances)}
        points = tuple(self._need(x, found) for x, found in repeats.items())
        logs = np.log([(point.x, point.needed, point.bound) for point in points]).T
        exponent, intercept, error = _line(logs[0], logs[1])
        reach = _student(len(points) - 2) * error
        interval, bound_exponent = (exponent - reach, exponent + reach), _line(logs[0], logs[2])[0]
        # A few repeats can agree by luck, so no point is taken to be more precise than its trials allow.
        scatter = np.log([point.interval[1] / point.needed for point in points]) / _student(_REPEATS - 1)
        least = [fmean(repeat["error"] for repeat in found) / math.sqrt(_REPEATS) for found in repeats.values()]
        judged = self.rates().judged(np.exp(logs[1]), np.maximum(scatter, least))
        law = math.exp(intercept), exponent, interval, bound_exponent
        return Fit(self.title, self.variable, points, *law, judged, singled_out(judged))

    def _need(self, x: float, repeats: list[dict[str, Any]]) -> SampleNeed:
        if trouble := next((repeat["trouble"] for repeat in repeats if repeat["trouble"]), None):
            raise ValueError(f"at {self.variable} = {x:g}, {trouble}")
        task = self.instances[x].task
        unit = self.unit(task) if self.unit else 1
        logs = [math.log(repeat["asked"] / unit) - repeat["position"] for repeat in repeats]
        middle, reach = fmean(logs), _student(len(logs) - 1) * stdev(logs) / math.sqrt(len(logs))
        bound = self.bound(task) if self.bound else fmean(repeat["asked"] for repeat in repeats)
        if not 0 < bound < math.inf:
            raise ValueError(f"the bound must be a positive number, but at {self.variable} = {x:g} it is {bound}")
        return SampleNeed(
            float(x), math.exp(middle), (math.exp(middle - reach), math.exp(middle + reach)), float(bound / unit)
        )


def fit_together(sweeps: Sequence[Sweep], seed: int | None, profile: str | None, shards: Shards) -> list[Fit]:
    """Each sweep's own fit. One that leaves several candidates is measured again, with more trials."""
    seed, scale = chosen_seed(seed), crossing.scale_of(chosen_profile(profile))
    wide = [sweep.rates().is_wide for sweep in sweeps]
    fits: dict[int, Fit] = {}
    for effort in _EFFORTS:
        waiting = [one for one in range(len(sweeps)) if one not in fits or (wide[one] and _is_open(fits[one]))]
        fits |= zip(waiting, _fit_once([sweeps[one] for one in waiting], seed, scale, effort, shards), strict=True)
    return list(fits.values())


def _is_open(fit: Fit) -> bool:
    return sum(not candidate.ruled_out for candidate in fit.candidates) > 1


def _fit_once(sweeps: Sequence[Sweep], seed: int, scale: float, effort: int, shards: Shards) -> list[Fit]:
    """From one batch of shards, so that no worker waits for the end of a sweep."""
    calls: list[tuple[object, ...]] = []
    costs: list[float] = []
    for sweep in sweeps:
        for number, case in enumerate(sweep.cases()):
            shared = shards.share(case)
            calls += [(shared, sweep.kind, (seed, number, repeat, effort), scale, effort) for repeat in range(_REPEATS)]
            costs += [case.cost / case.allowed] * _REPEATS
    estimates = iter(shards.map(_measure, calls, "measuring", costs) if calls else ())
    return [sweep.fitted(estimates) for sweep in sweeps]


def _measure(case: RationedCase, kind: str, seed: crossing.Seed, scale: float, effort: int) -> dict[str, Any]:
    """One independent estimate of one point."""
    scouted = [crossing.scout(case, kind, (*seed, 0, attempt)) for attempt in range(4)]
    start = min(result["position"] for result in scouted)
    if not any(result["ran"] for result in scouted):
        return {"trouble": "the instance is too large to run"}
    if not any(kind in result["kinds"] for result in scouted):
        return {"trouble": f"the subject draws no {kind} examples"}
    if start == crossing.HIGHEST:
        return {"trouble": f"no cut in the {kind} examples breaks the promise; choose a harder instance"}
    work = _WORK * scale * min(1, 10 * case.allowed) ** 0.5  # at a smaller delta the rate falls more steeply
    work = effort * max(work, crossing.LEAST_RUNS * case.cost)
    found = crossing.locate(case, kind, (*seed, 1), start, work, _PRECISION / scale / math.sqrt(effort))
    position = found["position"]
    asked = crossing.mean_request(crossing.requests(case, (*seed, 2), 8, math.exp(position), kind))
    if position <= max(found["floor"], crossing.LOWEST + 1) or kind not in asked:
        return {"trouble": f"no number of {kind} examples that can be drawn keeps the promise"}
    return {"trouble": "", "position": position, "error": found["error"], "asked": asked[kind]}


def _line(x: Any, y: Any) -> tuple[float, float, float]:
    """Least squares: the slope, the intercept and the slope's standard error, which a bent curve widens too."""
    slope, intercept = np.polyfit(x, y, 1)
    variance = np.sum((y - slope * x - intercept) ** 2) / (len(x) - 2)
    return float(slope), float(intercept), math.sqrt(variance / np.sum((x - x.mean()) ** 2))


def _student(freedom: int) -> float:
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(freedom, (1 + CONFIDENCE) / 2))
