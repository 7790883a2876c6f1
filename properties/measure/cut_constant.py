"""Slack as a best constant: the constant is the fraction of its sample that the subject is given."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import stdev

from properties.engine.attempt import Terms
from properties.engine.profiles import chosen_profile, chosen_seed
from properties.engine.promise import Guarantee, Promise, Subject, name_of
from properties.engine.watchdog import Unfinished
from properties.measure import crossing, pool
from properties.measure.constant import Bracketing
from properties.measure.layout import layout_of
from properties.measure.rationing import JOINT, RationedCase, Rationing, Watched, seeded_trials
from properties.measure.results import Crossing, Rate, Slack
from properties.search.examples import Examples
from properties.search.ground import Progress

_LEAST_FRACTION, _MOST_FRACTION = 1e-18, 1e3
_CURVE_CUTS, _CURVE_RUNS, _MOST_CURVE_WORK = (0.25, 0.5, 1, 2, 4), 200, 2_000  # the cuts are times the factor
_SPREAD = 8  # instances, on which a baseline counts draws


@dataclass(frozen=True)
class _Only:
    kept: Sequence[Promise]

    def promises(self) -> Sequence[Promise]:
        return self.kept


class CutConstant:
    """For any guarantee whose subject gets a sample. It runs in this process, at the guarantee's own deltas."""

    def __init__(
        self, subject: Subject, guarantee: Guarantee, seed: int | None, profile: str | None, progress: Progress | None
    ) -> None:
        self._subject, self._name, self.seed = subject, name_of(guarantee), chosen_seed(seed)
        self._promises = promises = pool.promises(guarantee)
        layouts = [layout_of(subject, promise) for promise in promises]
        if (layout := next(filter(None, layouts), None)) is None:
            raise pool.NothingToMeasure(
                "there is no slack to measure, since the subject gets no sample to cut: no oracle of examples, and no "
                "array or list that changes from trial to trial. For a constant in a bound, use best_constant"
            )
        self._layout, self._places = layout, [place for place, one in enumerate(layouts) if one == layout]
        kept = _Only([promises[place] for place in self._places])
        self._search = Bracketing(
            lambda fraction: (Rationing(subject, layout, JOINT, 1 / fraction), kept),
            (_LEAST_FRACTION, _MOST_FRACTION if layout.oracles else 1.0),
            self.seed,
            chosen_profile(profile),
            Terms(),
            progress,
        )
        families = [(place, *family) for place in self._places for family in enumerate(promises[place].instances)]
        self.cases = [
            RationedCase.drawn(subject, promises[place], example, (place, number), layout)
            for place, number, family in families
            for example in Examples(family, number).first(-(-_SPREAD // len(families)))
        ]
        self.watched: list[Watched] = []

    def run(self) -> Slack:
        search, case = self._search, self.cases[0]
        search.run()
        last = search.checks[max(search.checks)]
        if search.stopped and last.witness:
            raise Unfinished(last.reason, str(last.witness.instance))
        if search.low is None and last.status != "passed":
            raise ValueError(f"with one example the check was undecided: {last.reason}")
        if search.low is not None and (hard := search.refutations[search.low].culprit):
            place = self._places[hard.promise]
            origin = place, hard.origin.family
            case = RationedCase.drawn(self._subject, self._promises[place], hard.origin.example, origin, self._layout)
        factor, interval, note = self._figures()
        cut = math.exp(crossing.HIGHEST) if factor == math.inf else interval[0] or 1.0
        self.watched = [Watched(case, JOINT, cut)]
        asked = crossing.mean_request(crossing.requests(case, (self.seed,), 8))
        curve, text = self._curve(case, factor), case.promise.text
        joint = Crossing(JOINT, factor, interval, text, case.limit, asked, curve, case.instance, note, case.units)
        left_out = tuple(one.text for place, one in enumerate(self._promises) if place not in self._places)
        tried = max(one.certified + one.exact + one.screened for one in search.checks.values())
        names = name_of(self._subject), self._name
        return Slack(*names, self.seed, joint, None, None, tried, search.trials, left_out, by_checks=True)

    def _figures(self) -> tuple[float, tuple[float, float], str]:
        """The factor, the cuts that passed and were refuted, and a note."""
        search = self._search
        if search.low is None:
            return math.inf, (0.0, math.inf), "no cut broke the promise, down to one example"
        refuted, witness = 1 / search.constants[search.low], search.refutations[search.low].verdict.witness
        crash = f"a crash counts as a failure, and {witness.reason}" if witness and witness.error else ""
        if search.high is not None:
            passed = 1 / search.constants[search.high]
            return math.sqrt(passed * refuted), (passed, refuted), crash
        if search.low < len(search.constants) - 1:
            reason = search.checks[max(search.checks)].reason
            return refuted, (0.0, refuted), f"the slack may be lower, since no smaller cut passed: {reason}"
        if self._layout.oracles:
            return 0.0, (0.0, refuted), crash or "more examples did not mend it"
        below_one = math.nextafter(1, 0)
        return below_one, (0.0, below_one), crash or "it is refuted on its whole sample, and cannot be given more"

    def _curve(self, case: RationedCase, factor: float) -> tuple[Rate, ...]:
        middle, rates = factor if 0 < factor < math.inf else 1.0, []
        wanted = _CURVE_RUNS if case.units else _CURVE_RUNS * 0.1 / case.allowed
        runs = max(min(wanted, _MOST_CURVE_WORK / case.cost), 20)
        with seeded_trials(case, JOINT, (self.seed, 0)) as trials:
            for cut in sorted({1.0, *(middle * times for times in _CURVE_CUTS)}, reverse=True):
                scores = [trials.score(cut) for _ in range(math.ceil(runs)) if cut >= 1 or self._layout.oracles]
                if len(ran := [score for score in scores if score is not None]) > 1:
                    error = stdev(ran) / math.sqrt(len(ran)) if case.units else None
                    rates.append(Rate(1 / cut, math.fsum(ran), len(ran), error))
        return tuple(rates)
