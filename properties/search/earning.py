"""What a pass needs besides the absence of a refutation, and what to say when it is lacking."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from properties.engine.attempt import Attempt, Tester
from properties.engine.sequential import CERTIFICATE_LEVEL, SequentialTest
from properties.engine.verdict import Ranges, span
from properties.search.ground import Ground
from properties.search.purse import Purpose

_ALWAYS_AFFORDED = 200  # trials, for the certificate of a listed instance
_ROOM_TO_CERTIFY = 4  # times the work that it takes if no trial fails
_LEAST_REACH = 4  # the greatest value of a parameter over its least, where our own limits cut its range short
_MOST_TRIED = 20  # instances, for a first certificate


class Unreached(NamedTuple):
    name: str
    asked: tuple[float, float]
    reached: tuple[float, float]

    def lies_beyond(self, attempt: Attempt) -> bool:
        value = attempt.outline.parameters.get(self.name)
        return value is not None and not self.reached[0] <= value <= self.reached[1]


def shortfall(ground: Ground) -> str:
    """Why the search of this promise has earned no pass, or else nothing."""
    if reason := ground.promise.unearned():
        return reason
    if not (ran := [attempt for attempt in ground.attempts if attempt.has_run]):
        reasons = [attempt.reason for attempt in ground.attempts if attempt.state == "set aside"]
        if reasons:
            return f"every instance was too large to run: {reasons[0]}"
        if ground.purse.seconds:
            return "the time ran out on the first instance; allow more seconds="
        return "no instance was run"
    for attempt in ground.attempts:
        if attempt.state == "set aside" and (attempt.owed or attempt.listed):
            return f"a listed instance was too large to run ({attempt.outline.text}): {attempt.reason}"
        if attempt.listed and not (attempt.owed or attempt.has_run):
            return f"the time ran out before a listed instance was run ({attempt.outline.text}); allow more seconds="
    for gap in _unreached(ground):
        return _not_reached(ground, gap)
    generated = [attempt for attempt, origin in ground.origins.items() if origin.place is not None]
    if 2 * len(refused := [attempt for attempt in generated if attempt.refused]) > len(generated):
        return (
            f"the subject refused {len(refused)} of the {len(generated)} generated instances ({refused[0].reason}); "
            "narrow the guarantee to what it can run"
        )
    if not ground.surveyed and (unseen := _unseen_families(ground)):
        return f"the time ran out before {unseen} of the {len(ground.usual)} families were run; allow more seconds="
    if open_ := [attempt for attempt in ran if attempt.owed and attempt.allowed and not attempt.is_settled]:
        which = "no instance was certified" if lacks_certificate(ground) else "a listed instance was not certified"
        return f"{which} for '{ground.promise.text}': {_obstacle(ground, open_[0])}"
    if lacks_certificate(ground):
        easiest = min((attempt for attempt in ran if attempt.allowed), key=_least_work)
        return f"no instance was certified for '{ground.promise.text}': {_obstacle(ground, easiest)}"
    return ""


def never_certified(ground: Ground) -> bool:
    """Trials can refute such a promise, and no number of them establishes it."""
    return ground.promise.refute_only or not any(attempt.allowed and attempt.has_run for attempt in ground.attempts)


def lacks_certificate(ground: Ground) -> bool:
    return not never_certified(ground) and not any(attempt.is_settled for attempt in ground.attempts)


def allowance(ground: Ground, attempt: Attempt) -> float:
    """What an instance adds to the reserve, so that a long list can be settled too."""
    if trials := ground.bench.terms.trials:
        return trials * attempt.cost
    return _ROOM_TO_CERTIFY * _least_work(attempt) if _is_affordable(ground, attempt) else 0.0


def to_certify(ground: Ground) -> list[Tester]:
    """The testers that are likeliest to earn a first certificate within the reserve."""
    reserve = ground.purse.limit(Purpose.DOUBT)
    testers = [one for attempt in ground.attempts if attempt.state == "screened" for one in attempt.testers]
    affordable = [one for one in testers if one.work_to_certify <= reserve or _is_affordable(ground, one.attempt)]
    return sorted(affordable, key=lambda tester: tester.work_to_certify)[:_MOST_TRIED]


def to_reach_the_ranges(ground: Ground) -> Iterator[Attempt]:
    """For each range that falls short, the cheapest instance beyond it that has not been tried."""
    waiting = [one for one in ground.attempts if one.state == "screened" and not one.runs and one.testers]
    for gap in _unreached(ground):
        if beyond := [one for one in waiting if gap.lies_beyond(one) and one.cost <= ground.purse.limit(Purpose.DOUBT)]:
            yield min(beyond, key=lambda attempt: attempt.cost)


def ranges_of(records: Iterable[Mapping[str, float]]) -> Ranges:
    values: dict[str, list[float]] = {}
    for record in records:
        for name, value in record.items():
            values.setdefault(name, []).append(value)
    return {name: (min(seen), max(seen)) for name, seen in values.items()}


def reach_notes(ground: Ground) -> Iterator[str]:
    """For ranges that were left open, and reached far enough for a pass but not to their ends."""
    for gap in _gaps(ground):
        blocked = next((one for one in ground.attempts if one.state == "set aside" and gap.lies_beyond(one)), None)
        if blocked and gap.name not in blocked.outline.sizes:
            end = f"down to {gap.reached[0]:.3g}" if gap.asked[0] < gap.reached[0] else f"up to {gap.reached[1]:.3g}"
            yield f"{gap.name} was reached {end}; beyond that, {blocked.reason}"


def _gaps(ground: Ground) -> Iterator[Unreached]:
    reached = ranges_of(attempt.outline.parameters for attempt in ground.attempts if attempt.has_run)
    records = [attempt.outline.parameters for attempt in ground.attempts]
    if not ground.surveyed:
        records += [{name: value} for name, values in ground.named.items() for value in values]
    for name, asked in ranges_of(records).items():
        if name in reached and reached[name] != asked:
            yield Unreached(name, asked, reached[name])


def _unreached(ground: Ground) -> Iterator[Unreached]:
    """A range that the user gave must be reached to its ends. One that was left open must be reached over half of its
    powers of ten if the subject itself refuses to go further, and otherwise over `_LEAST_REACH`."""
    for gap in _gaps(ground) if ground.promise.explores else ():
        (least, most), (low, high) = gap.asked, gap.reached
        if any(least <= value <= most and not low <= value <= high for value in ground.named.get(gap.name, ())):
            yield gap
        elif least > 0:
            beyond = [attempt for attempt in ground.attempts if gap.lies_beyond(attempt)]
            refused = any(attempt.refused and gap.name not in attempt.outline.sizes for attempt in beyond)
            if high / low * (1 + 1e-9) < min(math.sqrt(most / least), math.inf if refused else _LEAST_REACH):
                yield gap


def _not_reached(ground: Ground, gap: Unreached) -> str:
    found = f"the guarantee names {span(gap.name, *gap.asked)}, but only {span(gap.name, *gap.reached)} was reached"
    beyond = [attempt for attempt in ground.attempts if gap.lies_beyond(attempt)]
    if ground.purse.seconds and not (ground.surveyed and all(attempt.reason for attempt in beyond)):
        return f"{found} before the time ran out; allow more seconds="
    why = next((attempt.reason for attempt in beyond if attempt.reason), "the rest costs too much; try profile='deep'")
    return f"{found} ({why}); narrow the guarantee to that range, if it is all that you claim"


def _unseen_families(ground: Ground) -> int:
    seen = {origin.family for attempt, origin in ground.origins.items() if attempt.runs or attempt.state != "screened"}
    return len(set(ground.usual) - seen) if ground.origins else 0


def _least_trials(attempt: Attempt) -> float:
    tolerated = attempt.tally.tolerated
    return SequentialTest(tolerated).trials_to_certify(CERTIFICATE_LEVEL) if tolerated else math.inf


def _least_work(attempt: Attempt) -> float:
    return _least_trials(attempt) * attempt.cost


def _is_affordable(ground: Ground, attempt: Attempt) -> bool:
    most = ground.bench.terms.trials or max(_ALWAYS_AFFORDED, ground.profile.reserve / attempt.cost)
    return _least_trials(attempt) <= most


def _obstacle(ground: Ground, attempt: Attempt) -> str:
    assert attempt.experiment is not None
    tally, units, needed = attempt.tally, attempt.experiment.units, _least_trials(attempt)
    rate = tally.failures / max(tally.trials, 1)
    limit = f"{attempt.experiment.allowed_as} = {units.of(attempt.allowed) if units else attempt.allowed:.3g}"
    found, where = f"{units.name} {units.of(rate):.3g}" if units else f"the rate {rate:.3g}", attempt.outline.text
    if tally.runs >= needed and tally.failures:
        return (
            f"after {tally.trials:,} trials {found} cannot be told from {limit} ({where}). "
            "If the bound is exactly tight, pass tolerance=0.1; otherwise try more trials="
        )
    if tally.runs >= needed:
        return f"only {tally.trials:,} of {tally.runs:,} trials had an outcome ({where})"
    takes = f"{limit} takes at least {needed:,.0f} trials"
    if (trials := ground.bench.terms.trials) and trials < needed:
        return f"{takes}, and trials={trials} allows fewer ({where})"
    if ground.purse.seconds:
        return f"{takes}, and the time allowed {tally.trials:,} ({where}); try a larger delta, or more seconds="
    remedy = "a larger delta" if needed > ground.profile.reserve / 2 else "a smaller instance"
    remedies = f"{remedy}, profile='deep' or trials={2 * needed:.0f}"
    return f"{takes}, and the work allowed {tally.trials:,} ({where}); try {remedies}"
