"""Records how a subject draws and where it breaks, and tests a later version against that record.

Both versions are known only through samples, so each test is a two-sample test that is exact when nothing changed.
"""

import base64
import json
import math
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from typing import Any, Literal

from properties.engine.promise import Guarantee, Promise, Subject
from properties.engine.sequential import FALSE_ALARM
from properties.measure import crossing, pool
from properties.measure.layout import SampleLayout, layout_of
from properties.measure.rationing import KINDS, RationedCase
from properties.measure.results import Slack
from properties.measure.slack_search import Measurement
from properties.pac.instance import Instance
from properties.parallel.shards import Shards
from properties.storage.recipes import described, fingerprint, rebuilt, recipe_of
from properties.storage.records import instance_from, to_data

Entry = dict[str, Any]

TOLERANCE = 1.2  # a change by a smaller factor is not a regression
MOST_TRIALS = 2_000_000

_INSTANCES, _RUNS = 32, 384  # over which draws are counted; the runs are shared out
_FIRST_TRIALS, _MOST_WORK = 100, 40_000
_LONGEST_COPY, _LONGEST_UNPACKED = 2**15, 2**22  # bytes of one instance
_SEPARATION = 11.5  # in standard errors: 6.5 reach the level, and the rest make a miss rare
_DRAWS, _PILOT, _RECORD, _LATER = range(100, 104)


@dataclass(frozen=True)
class Comparison:
    """`stale` means that the guarantee no longer makes the recorded instances, or that they are too large to run."""

    status: Literal["recorded", "passed", "regressed", "stale"]
    lines: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.status}: " + "\n  ".join(self.lines)


def record(measurement: Measurement, guarantee: Guarantee, shards: Shards) -> tuple[Slack, dict[str, list[Entry]]]:
    """The slack, with the draws on a spread of instances and the failures at the hardest ones' crossings."""
    found, seed, all_data = measurement.run(), measurement.seed, described(guarantee)[1]
    spread = measurement.cases[:: -(-len(measurement.cases) // _INSTANCES)]
    counted = list({(case.origin, fingerprint(case.instance)): case for case in spread}.values())  # each its own seed
    recipes = [_recipe(case, all_data) for case in counted]
    requests = _asked(counted, recipes, [-(-_RUNS // len(counted))] * len(counted), seed, shards)
    draws = [{"instance": recipe, **asked} for recipe, asked in zip(recipes, requests, strict=True)]
    watched = measurement.watched
    calls = [(shards.share(one.case), one.kind, (seed, number), one.cut) for number, one in enumerate(watched)]
    probes = [
        {"kind": one.kind, **probe, "instance": _recipe(one.case, all_data)}
        for one, probe in zip(watched, shards.map(_probe, calls, "recording"), strict=True)
        if probe["trials"]
    ]
    return found, {"probes": probes, "draws": draws}


def compare(subject: Subject, guarantee: Guarantee, saved: Entry, seed: int, shards: Shards) -> Comparison:
    """An unchanged subject is called regressed with probability at most FALSE_ALARM."""
    promises = [(promise, layout_of(subject, promise)) for promise in pool.promises(guarantee)]
    now, all_data = described(guarantee)
    same = all_data and now["options"] == saved.get("options")  # under other options a copy may be outside the promise
    draws, probes = (
        [(entry, case) for entry in saved[part] if (case := _rebuilt(subject, promises, entry["instance"], same))]
        for part in ("draws", "probes")
    )
    gone = len(saved["draws"]) + len(saved["probes"]) - len(draws) - len(probes)
    level = FALSE_ALARM / (len(KINDS) + len(probes))
    # The recorded seed pairs each run with its old self, which cancels the randomness that they share.
    recipes, runs = [old["instance"] for old, _ in draws], [len(old["labeled"]) for old, _ in draws]
    asked = _asked([case for _, case in draws], recipes, runs, saved["seed"], shards)
    worse = [line for kind in KINDS if (line := _draws_more(kind, [entry for entry, _ in draws], asked, level))]
    calls = [
        (shards.share(case), old["kind"], (seed, _LATER, number), old["cut"], old["failures"], old["trials"], level)
        for number, (old, case) in enumerate(probes)
    ]
    retests = shards.map(_retest, calls, "comparing")
    for (old, case), new in zip(probes, retests, strict=True):
        if new["worse"]:
            worse.append(
                f"less {old['kind']} slack: at a cut of {old['cut']:.3g} it fails {new['failures']:,} of "
                f"{new['trials']:,} trials, up from {old['failures']:,} of {old['trials']:,}, on {case.instance}"
            )
    notes = []
    if gone:
        notes.append(f"not compared: {gone} of the recorded instances, which this guarantee no longer makes")
    if unrun := sum(not new["trials"] for new in retests):
        notes.append(f"not compared: {unrun} of the recorded cuts, which are now too large to run")
    if worse:
        return Comparison("regressed", (*worse, *notes))
    if notes:
        return Comparison("stale", tuple(notes))
    instances = "instance" if len(draws) == 1 else "instances"
    cuts = "recorded cut" if len(probes) == 1 else "recorded cuts"
    ran = f"no regression in the draws on {len(draws)} {instances}, or in the failures at {len(probes)} {cuts}"
    return Comparison("passed", (ran,))


def _probe(case: RationedCase, kind: str, seed: crossing.Seed, cut: float) -> Entry:
    """Failures at this cut, in as many trials as it takes to tell it from twice the cut. `sensitive` says if any do."""
    rarity = max(0.1 / case.allowed, 1)
    runs, most = math.ceil(_FIRST_TRIALS * rarity), min(max(_MOST_WORK / case.cost, 1600) * rarity, MOST_TRIALS)
    while True:
        here, halved = (crossing.count(case, kind, (*seed, _PILOT, runs, k), k * cut, runs) for k in (1, 2))
        sensitive = (_angle(halved) - _angle(here)) * math.sqrt(runs / 2) >= _SEPARATION
        if sensitive or 2 * runs > most or cut >= math.exp(crossing.HIGHEST):
            return {"cut": cut, **crossing.count(case, kind, (*seed, _RECORD), cut, runs), "sensitive": sensitive}
        runs *= 2


def _angle(count: Entry) -> float:
    """A rate on the scale where its standard error is 1/sqrt(trials)."""
    return 2 * math.asin(math.sqrt((count["failures"] + 3 / 8) / (count["trials"] + 3 / 4)))


def _retest(
    case: RationedCase, kind: str, seed: crossing.Seed, cut: float, failures: int, trials: int, level: float
) -> Entry:
    """Worse if it fails more at the same cut, by Fisher's exact test, and still does with TOLERANCE times the data."""
    from scipy.stats import hypergeom  # slow to import

    def chance(new: Entry) -> float:
        return float(
            hypergeom.sf(new["failures"] - 1, trials + new["trials"], failures + new["failures"], new["trials"])
        )

    same = crossing.count(case, kind, (*seed, 0), cut, trials)
    worse = chance(same) <= level and chance(crossing.count(case, kind, (*seed, 1), cut / TOLERANCE, trials)) <= 0.01
    return {**same, "worse": worse}


def _asked(
    cases: Sequence[RationedCase], recipes: Sequence[Entry], runs: Sequence[int], seed: int, shards: Shards
) -> list[dict[str, list[int]]]:
    calls = [
        (shards.share(case), (seed, _DRAWS, *case.origin, int(recipe["digest"], 16)), count)
        for case, recipe, count in zip(cases, recipes, runs, strict=True)
    ]
    found = shards.map(crossing.requests, calls, "counting draws")
    return [{kind: [run.get(kind, 0) for run in asked] for kind in KINDS} for asked in found]


def _draws_more(kind: str, old: Sequence[Entry], new: Sequence[Entry], level: float) -> str:
    """The sign test: if nothing changed, either run of a pair is as likely to be the much larger one."""
    from scipy.stats import binom  # slow to import

    pairs = [pair for was, now in zip(old, new, strict=True) for pair in zip(was[kind], now[kind], strict=False)]
    up = [now / was if was else math.inf for was, now in pairs if now > TOLERANCE * was]
    down = sum(was > TOLERANCE * now for was, now in pairs)
    if not up or binom.sf(len(up) - 1, len(up) + down, 1 / 2) > level:
        return ""
    return f"more {kind} examples: {len(up)} of {len(pairs)} runs drew more, typically {median(up):.3g} times as many"


def _recipe(case: RationedCase, all_data: bool) -> Entry:
    """Hypothesis's choices, from which the guarantee makes the instance again, and a copy to outlive its strategies."""
    recipe = {"promise": case.origin[0], **recipe_of(case.instance, case.origin[1], case.choices, case.branch)}
    with suppress(ValueError):  # it holds code
        if all_data and len(text := json.dumps(to_data(case.instance)).encode()) <= _LONGEST_UNPACKED:
            copy = base64.b64encode(zlib.compress(text, 9)).decode()
            if len(copy) <= _LONGEST_COPY and fingerprint(unpacked(copy)) == recipe["digest"]:
                recipe["copy"] = copy
    return recipe


def unpacked(copy: object) -> Instance:
    """Raises `ValueError` for anything but an instance's copy."""
    try:
        text = zlib.decompressobj().decompress(base64.b64decode(str(copy), validate=True), _LONGEST_UNPACKED)
    except (zlib.error, ValueError) as error:
        raise ValueError(f"an instance cannot be unpacked: {error}") from None
    return instance_from(json.loads(text))


def _rebuilt(
    subject: Subject, promises: Sequence[tuple[Promise, SampleLayout | None]], recipe: Entry, use_copy: bool
) -> RationedCase | None:
    if recipe["promise"] >= len(promises):
        return None
    (promise, layout), origin = promises[recipe["promise"]], (recipe["promise"], recipe["family"])
    if layout is None:
        return None
    if use_copy and "copy" in recipe:
        return RationedCase.of(subject, promise, unpacked(recipe["copy"]), origin, layout)
    example = rebuilt(recipe, promise.instances)
    return RationedCase.drawn(subject, promise, example, origin, layout) if example else None
