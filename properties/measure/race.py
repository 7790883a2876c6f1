"""The slack of `Likely` promises: race the instances to find the one that breaks first, then measure where."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from properties.engine.profiles import chosen_profile, chosen_seed
from properties.engine.promise import Guarantee, Subject, name_of
from properties.measure import crossing, pool
from properties.measure.climbing import summits
from properties.measure.rationing import JOINT, KINDS, RationedCase, Watched
from properties.measure.results import Crossing, Rate, Slack
from properties.parallel.shards import Shards
from properties.storage.recipes import rebuilt

# Work for one shard of each stage, in trials times `Instance.cost`.
_CHALLENGE_WORK, _ROUGH_WORK, _FINE_WORK, _LIMIT_WORK = 1_000, 1_500, 9_000, 5_000
_CLIMB_WORK = 1_000
_PLACES, _MOST_ROUNDS = 3, 6
_LEAD = 0.04  # a challenger must break this much earlier, in the logarithm of the cut
_LONG_STEP = math.log(4)
_MOST_COST = 14  # a cover of 64
_CURVE_CUTS, _CURVE_FAILURES = (0.25, 0.5, 2, 4), 4  # times the factor
_SCOUT, _ROUGH, _CHALLENGE, _FINE, _LIMIT, _CURVE, _REQUESTS, _CLIMB = range(8)


@dataclass
class Entrant:
    """One case, with one kind of example being cut."""

    kind: str
    number: int
    position: float = 0.0
    floor: float = crossing.LOWEST
    located: bool = False
    measured: bool = False
    rate: float = 1.0  # at the leader's cut; 0 once it is out of the race
    ends: list[dict[str, Any]] = field(default_factory=list)

    @property
    def cut_before_crossing(self) -> float:
        """Past a cliff every trial fails already, and nothing could get worse."""
        return math.exp(max(self.position - 0.1 if self.located else self.position, self.floor))


class Race:
    """Locate the crossing on a few instances, try all the others just short of it, and repeat with any that break."""

    def __init__(
        self, subject: Subject, guarantee: Guarantee, seed: int | None, profile: str | None, shards: Shards
    ) -> None:
        self.seed, self._shards, self._names = chosen_seed(seed), shards, (name_of(subject), name_of(guarantee))
        instances, self._scale = chosen_profile(profile).instances, crossing.scale_of(chosen_profile(profile))
        self.cases, self._left_out = pool.cases(subject, guarantee, instances, _MOST_COST * max(self._scale, 1))
        self._guarantee = guarantee
        self._shared = [shards.share(case) for case in self.cases]
        self._trials, self._kinds = 0, list[str]()
        self.standings: dict[str, list[Entrant]] = {}  # by kind, the hardest first

    def run(self) -> Slack:
        asked = self._scout([JOINT])
        kinds = self._kinds = [kind for kind in KINDS if kind in asked]
        if len(kinds) > 1:
            self._scout(kinds)
        self._advance("locating")
        self._climb()
        for number in range(_MOST_ROUNDS):
            self._challenge(number)
            self._advance(f"locating, round {number + 1}")
            self._settle([ranked for ranked in self.standings.values() if not any(map(_challenges, ranked))])
            if not any(_challenges(entrant) for ranked in self.standings.values() for entrant in ranked):
                break
        self._settle(list(self.standings.values()))
        winners = [ranked[0] for ranked in self.standings.values()]
        for winner in winners:
            winner.position = winner.position if winner.located else crossing.HIGHEST
        margins = {margin.kind: margin for margin in self._margins(winners)}
        if len(kinds) == 1:
            margins[kinds[0]] = replace(margins[JOINT], kind=kinds[0])
        joint, labeled, unlabeled = margins[JOINT], margins.get("labeled"), margins.get("unlabeled")
        tried = len(self.standings[JOINT])
        return Slack(*self._names, self.seed, joint, labeled, unlabeled, tried, self._trials, self._left_out)

    @property
    def watched(self) -> list[Watched]:
        """For each kind the hardest case, and the next of another family unless it has twice the slack."""
        entrants = []
        for first, *others in self.standings.values():
            family = self.cases[first.number].instance.family
            near = [one for one in others if one.located and one.position < first.position + math.log(2)]
            entrants += [first, *[one for one in near if self.cases[one.number].instance.family != family][:1]]
        return [Watched(self.cases[one.number], one.kind, one.cut_before_crossing) for one in entrants]

    def hardest(self, kind: str) -> list[RationedCase]:
        """The cases, as they stand when this kind of example is cut. There are none if it is never drawn."""
        ranked = self.standings.get(kind, self.standings[JOINT]) if kind in self._kinds else []
        return [self.cases[entrant.number] for entrant in ranked]

    def _scout(self, kinds: list[str]) -> set[str]:
        """Enters every case for these kinds of cut, and says which kinds of example the subject asks for."""
        entrants = [Entrant(kind, number) for kind in kinds for number in range(len(self.cases))]
        # Cutting one kind seldom breaks a case earlier than cutting all, and often breaks it far later.
        joint = {entrant.number: entrant.position for entrant in self.standings.get(JOINT, ())}
        starts = {one: (max(at - _LONG_STEP, 0), _LONG_STEP) for one, at in joint.items() if at < crossing.HIGHEST}
        calls = [self._call(entrant, _SCOUT, *starts.get(entrant.number, ())) for entrant in entrants]
        found = self._map(crossing.scout, calls, "scouting")
        for entrant, result in zip(entrants, found, strict=True):
            entrant.position = result["position"]
            if result["ran"]:
                self.standings.setdefault(entrant.kind, []).append(entrant)
        if JOINT not in self.standings:
            raise ValueError("every instance was too large to run")
        self._rank()
        return {kind for result in found for kind in result["kinds"]}

    def _advance(self, stage: str) -> None:
        favourites = [entrant for ranked in self.standings.values() for entrant in self._favourites(ranked)]
        self._locate(favourites, _ROUGH, _ROUGH_WORK, 0.03, stage)

    def _climb(self) -> None:
        """Enters the instances that a climb finds just short of the leader's cut."""
        if not (leader := self.standings[JOINT][0]).located:
            return
        case, effort = self.cases[leader.number], (math.exp(self._mark(JOINT)), _CLIMB_WORK * self._scale)
        try:
            shared = self._shards.share(self._guarantee)
        except ValueError:  # its strategies cannot be pickled
            found = summits(case, self._guarantee, (self.seed, _CLIMB), *effort)
            self._trials += found["trials"]
        else:
            (found,) = self._map(
                summits, [(self._shared[leader.number], shared, (self.seed, _CLIMB), *effort)], "climbing"
            )
        promise = pool.promises(self._guarantee)[case.origin[0]]
        for recipe in found["recipes"]:
            if example := rebuilt(recipe, promise.instances):
                for kind, ranked in self.standings.items():
                    ranked.append(Entrant(kind, len(self.cases), leader.position))
                self.cases.append(
                    RationedCase.drawn(case.subject, promise, example, (case.origin[0], recipe["family"]))
                )
                self._shared.append(self._shards.share(self.cases[-1]))

    def _challenge(self, number: int) -> None:
        challengers = [entrant for ranked in self.standings.values() for entrant in ranked if _challenges(entrant)]
        marks, work = {kind: self._mark(kind) for kind in self.standings}, _CHALLENGE_WORK * self._scale
        calls = [self._call(entrant, _CHALLENGE, marks[entrant.kind], work, part=number) for entrant in challengers]
        found = self._map(crossing.challenge, calls, f"challenging, round {number + 1}")
        for entrant, result in zip(challengers, found, strict=True):
            entrant.rate, entrant.position = result["rate"], marks[entrant.kind]
        self._rank()

    def _settle(self, races: list[list[Entrant]]) -> None:
        """Measure each leader well. One that led by luck falls back, and those that it put out may then try again."""
        while leaders := [ranked[0] for ranked in races if ranked[0].located and not ranked[0].measured]:
            self._locate(leaders, _FINE, _FINE_WORK, 0.01, "measuring")
            for leader in leaders:
                leader.measured = True
        for leader, *others in races:
            for entrant in others:
                if leader.located and not entrant.located and entrant.position < leader.position - 4 * _LEAD:
                    entrant.rate = 1.0

    def _mark(self, kind: str) -> float:
        """Where to challenge. With no leader, try near the joint one: a rate may rise there and fall again later."""
        own, joint = self.standings[kind][0], self.standings[JOINT][0]
        if own.located:
            return own.position - _LEAD
        return joint.position + math.log(2) if joint.located else crossing.HIGHEST - _LEAD

    def _favourites(self, ranked: list[Entrant]) -> list[Entrant]:
        """The most promising challengers, from different families where there are enough."""
        seen: Counter[str] = Counter()
        turns = []
        for entrant in ranked:
            if _challenges(entrant) and entrant.position < crossing.HIGHEST:
                family = self.cases[entrant.number].instance.family
                seen[family] += 1
                turns.append((seen[family], entrant))
        return [entrant for _, entrant in sorted(turns, key=lambda turn: turn[0])[: math.ceil(_PLACES * self._scale)]]

    def _locate(self, entrants: list[Entrant], purpose: int, work: float, precision: float, stage: str) -> None:
        effort = work * self._scale, precision / self._scale
        calls = [self._call(entrant, purpose, entrant.position, *effort) for entrant in entrants]
        for entrant, result in zip(entrants, self._map(crossing.locate, calls, stage), strict=True):
            entrant.position, entrant.floor, entrant.located = result["position"], result["floor"], True
        self._rank()

    def _rank(self) -> None:
        for ranked in self.standings.values():
            ranked.sort(key=lambda entrant: (not entrant.located, entrant.position, -entrant.rate))

    def _margins(self, winners: list[Entrant]) -> list[Crossing]:
        sides, work = [(winner, side) for winner in winners for side in (-1, 1)], _LIMIT_WORK * self._scale
        calls = [self._call(one, _LIMIT, one.position, side, work, one.floor, part=side + 1) for one, side in sides]
        for (winner, _), end in zip(sides, self._map(crossing.limit, calls, "bounding"), strict=True):
            winner.ends.append(end)
        return [self._margin(winner) for winner in winners]

    def _margin(self, winner: Entrant) -> Crossing:
        case, (below, above) = self.cases[winner.number], winner.ends
        factor, low, high, note = math.exp(winner.position), below["cut"], above["cut"], ""
        more, fewer = ([Rate(*rate) for rate in end["rates"]] for end in winner.ends)
        given_more = any(rate.fraction > 1 for rate in more)
        if not winner.located or (high == math.inf and fewer and not any(rate.failures for rate in fewer)):
            reach = "down to one example for each request" if fewer else "but some are too large to run"
            factor, low, note = math.inf, 0.0, f"no cut broke the promise, {reach}"
        elif low == 0 and given_more and all(rate.rate > case.allowed for rate in more):
            factor, note = 0.0, "more examples did not mend it"
        elif low == 0 and winner.floor > crossing.LOWEST:
            note = f"the slack may be far lower: below a cut of {math.exp(winner.floor):.3g} it is too large to run"
        if above["crash"]:
            note = "; ".join(filter(None, (note, f"a crash counts as a failure, and {above['crash']}")))
        if factor == math.inf and not self._kinds:
            note = "it draws no examples, so there is nothing to cut"
        curve = self._curve(winner, case, factor) + (more + fewer if 0 < factor < math.inf else [])
        curve.sort(key=lambda rate: rate.fraction)
        shared, seed = self._shared[winner.number], (self.seed, _REQUESTS)
        call = (shared, seed, 8, factor if 1 < factor < math.inf else 1.0, winner.kind)
        (runs,) = self._shards.map(crossing.requests, [call], "counting")
        asked = crossing.mean_request(runs)
        return Crossing(
            winner.kind, factor, (low, high), case.promise.text, case.allowed, asked, tuple(curve), case.instance, note
        )

    def _curve(self, winner: Entrant, case: RationedCase, factor: float) -> list[Rate]:
        """Rates further out than the interval's, and at the subject's own size."""
        cuts = sorted({1.0, *((factor if 0 < factor < math.inf else 1) * times for times in _CURVE_CUTS)})
        runs = math.ceil(_CURVE_FAILURES * self._scale / case.allowed)
        calls = [self._call(winner, _CURVE, cut, runs, part=part) for part, cut in enumerate(cuts)]
        found = zip(cuts, self._map(crossing.count, calls, "tracing the curve"), strict=True)
        return [Rate(1 / cut, seen["failures"], seen["trials"]) for cut, seen in found if seen["trials"]]

    def _call(self, entrant: Entrant, purpose: int, *arguments: object, part: int = 0) -> tuple[object, ...]:
        seed = (self.seed, purpose, (JOINT, *KINDS).index(entrant.kind), entrant.number, part)
        return self._shared[entrant.number], entrant.kind, seed, *arguments

    def _map(self, function: Any, calls: list[tuple[object, ...]], stage: str) -> list[Any]:
        results = self._shards.map(function, calls, stage)
        self._trials += sum(result["trials"] for result in results)
        return results


def _challenges(entrant: Entrant) -> bool:
    return not entrant.located and entrant.rate > 0
