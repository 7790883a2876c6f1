"""The search: draw cases, climb from the closest, and confirm. Work is counted, not timed."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median

from flint import fmpq
from numpy.random import Generator, default_rng

from theory.decide.cases.case import Case, Key
from theory.decide.cases.checking import Result, tried
from theory.decide.cases.conditions.rules import CaseRules
from theory.decide.cases.draws import Dice
from theory.decide.cases.everywhere import UnmetElsewhere, broken_at
from theory.decide.cases.moves import around_edge, highest_edge, moved, thresholds
from theory.decide.cases.values.numbers import Discard, Number, TooCostly, Unmet
from theory.formulas.structure import Node

FEWEST_CASES = 12
_FEWEST_PLURAL = 3
WORK = 16_000  # for drawing; as much again goes to climbing
_PATIENCE = 6  # times as much, while too few cases have met the conditions
_MOST_DRAWS = 240
_STEPS = 40  # of a climb, where cases are so costly that its work would allow fewer
_MOST_STRETCHES, _NEAR_TIE = 6, 1e-3
_CASE_COST = 10
_STYLES = ("plain", "fine", "tied", "wide", "plain", "fine", "tiny")
_ALIKE = 11  # every so many turns, most numbers of a case are the same
_LENGTHS = (2, 0, 3, 0, 1, 0, 2, 4, 0, 3, 12, 0, 2, 0, 1, 3, 0, 6, 2, 0, 4, 0, 30)
_SHORT = (2, 1, 3, 2, 2, 3, 2, 4)
_EQUAL = {5: 3, 9: 10, 16: 40, 33: 100}  # the turns at which all terms are equal, with how many there are


@dataclass
class CaseSearch:
    rules: CaseRules
    claim: Node
    rng: Generator
    effort: float = 1
    work: int = 0
    met: int = 0
    cases: set[frozenset[tuple[Key, str]]] = field(default_factory=set)
    discards: Counter[str] = field(default_factory=Counter)
    counterexample: Result | None = None  # confirmed
    suspect: Result | None = None  # a tie in a strict claim, or a failure that could not be confirmed
    _doubted: int = 0
    _unmet: int = 0
    _excused: int = 0  # they broke the claim, but also a condition for all values
    _is_excused: bool = False  # and the others say little
    _too_large: int = 0  # though nothing was spared
    # Of each size and each sum that may have several terms, the cases where it had.
    _plural: Counter[Key | Node] = field(default_factory=Counter)
    _zeros: list[tuple[bool, bool]] = field(default_factory=list)  # of each case, whether each side was 0
    _was_nonzero: Counter[str] = field(default_factory=Counter)  # by the label of a name that is not whole
    _was_computed: Counter[str] = field(default_factory=Counter)  # likewise, of the claim's names that have a formula
    _all_whole: bool = True
    _work_met: int = 0

    def run(self, starts: Sequence[dict[Key, fmpq]] = ()) -> "CaseSearch":
        """The first cases have the values of `starts`, as far as the conditions allow."""
        found: list[Result] = []
        for turn in range(_MOST_DRAWS * _PATIENCE):
            if self.is_over or self._has_drawn_all(turn):
                break
            is_pressed = self.work > WORK * max(self.effort, 1) or self._too_large > self.met  # short cases only
            length, style = _LENGTHS[turn % len(_LENGTHS)], _STYLES[turn % len(_STYLES)]
            style = "alike" if turn % _ALIKE == 2 else style
            if is_pressed:
                most = 3 if 2 * self._too_large < self.met else 1 + turn % 2 + self.lacks_plural
                draws = Dice(self.rng, style, 2 + length % 2, most=most)
            else:
                draws = Dice(self.rng, "equal", _EQUAL[turn]) if turn in _EQUAL else Dice(self.rng, style, length)
            start = starts[turn] if turn < len(starts) else {}
            attempt = self.attempt(start, draws, thrifty=self.met > 0 and not is_pressed, keeps=turn % 2 == 1)
            if result := self._count(attempt):
                found.append(result)
                if not result.case.used:
                    self.met = 3 * FEWEST_CASES
                    break
        found += self._at_extremes()
        self._seek_edges(found, self.effort * WORK / 2)
        if self.claim.kind != "=" and found:
            ties = [one for one in found if one.margin > -1e-12]
            others = sorted((one for one in found if one.margin <= -1e-12), key=lambda one: -one.margin)
            cheap = [one for one in others if one.case.work <= median(x.case.work for x in found)]
            longest = sorted(others[:20], key=lambda one: len(one.case.used))[-1:]
            closest = [*cheap[:3], *longest, *ties[-1:]]
            work = self.effort * min(max(WORK, _STEPS * median(x.case.work for x in found)), 4 * WORK)
            climbed = [self._climb(result, work / len(closest)) for result in closest]
            self._climb_on([one for one in climbed if one.margin < -_NEAR_TIE])
        if self._excused >= _FEWEST_PLURAL and not self.is_broken:
            self._is_excused = any(any(x.instances) for x in self.rules.searched) or not _some_meet_everywhere(found)
        return self

    def _at_extremes(self) -> list[Result]:
        """Bounds are closest in short cases whose numbers are at the ends of their ranges, as in fair coins."""
        found: list[Result] = []
        limit, is_random = self.work + self.effort * WORK, any(self.claim.find("mean", "variance"))
        for turn in range(_MOST_DRAWS // 2 if self.met and self.claim.kind != "=" else 0):
            if self.work > limit or self.is_over:
                break
            length, has_coins = _SHORT[turn // 2 % len(_SHORT)], is_random and turn % 2 == 0
            draws = Dice(self.rng, "coins" if has_coins else "level", length, most=length)
            if result := self._count(self.attempt({}, draws)):
                found.append(result)
                for key in thresholds(result.case) if has_coins and any(self.claim.find("indicator")) else ():
                    self._move_to_edge(result.case, key, highest_edge(result.case))
        return found

    def _has_drawn_all(self, turn: int) -> bool:
        if self.met >= 2 * FEWEST_CASES and self.is_enough and not self.lacks_plural:
            return self.work > WORK * self.effort or turn > _MOST_DRAWS
        if not self.met and turn > (_MOST_DRAWS // 2 if self._unmet else _MOST_DRAWS // 6):
            return True
        hope = 1 + min(self.met, 3) if self.met < FEWEST_CASES else 1
        return self.work > WORK * _PATIENCE * hope

    @property
    def is_broken(self) -> bool:
        return self.counterexample is not None or self.suspect is not None

    @property
    def obstacle(self) -> str:
        return self.discards.most_common(1)[0][0] if self.discards else "they are too costly"

    @property
    def is_over(self) -> bool:
        return self.counterexample is not None or self._doubted >= 4

    @property
    def is_enough(self) -> bool:
        """Repeated cases count only where there are few to choose from."""
        return self.met >= FEWEST_CASES and (len(self.cases) >= FEWEST_CASES or self._all_whole or not self.discards)

    @property
    def is_convincing(self) -> bool:
        return not self.is_broken and self.is_enough and not self.hollow

    @property
    def hollow(self) -> str:
        """Why its cases say too little, if they do."""
        if self.lacks_plural:
            return f"few cases had more than one term or entry: {self.obstacle}"
        if self._is_excused:
            return "some would that meet a quoted result where it is used; state the instance that it needs"
        # The conditions may have let only zeros through.
        is_filtered = self.discards.total() - self.discards[str(TooCostly())] > self.met
        is_zero = all(side.names for side in self.claim.args) and all(map(all, self._zeros))
        random = [label for label in self.rules.traits if self.rules.is_random(label)]
        is_lost = any(label.endswith(f"_{one}") for label in self.claim.labels for one in random)  # in a subscript
        if is_zero and (is_filtered or is_lost or any(self.claim.find("entropy"))):
            return "both sides were 0 in all of them"
        moved = [*self._was_computed.items(), *(self._was_nonzero.items() if is_filtered else ())]
        if idle := [label for label, count in moved if not count]:
            return f"{idle[0].removesuffix('()')} was 0 in all of them"
        is_chance = self.claim.kind in ("<", "<=") or (self.claim.kind == "=" and bool(self.claim.args[1].names))
        is_chance = is_chance and any(self.claim.args[0].find("indicator"))
        if is_chance and sum(not is_zero for is_zero, _ in self._zeros) < _FEWEST_PLURAL:
            return "its event happened in almost none of them"
        return ""

    @property
    def lacks_plural(self) -> bool:
        return any(count < _FEWEST_PLURAL for count in self._plural.values())

    @property
    def is_unmet(self) -> bool:
        """Were most cases discarded because they broke a condition?"""
        return 2 * self._unmet > self.discards.total()

    def attempt(
        self, atoms: dict[Key, fmpq], draws: Dice, *, sure: bool = False, thrifty: bool = False, keeps: bool = False
    ) -> Result | None:
        """If `thrifty`, it may cost only so much more than the usual case. If it `keeps` the atoms, others move."""
        case = Case(self.rules, draws, dict(atoms), sure=sure)
        if draws.most is not None:
            case.most_work *= 4
        if thrifty:
            case.most_work = min(case.most_work, WORK // 10 + 4 * self._work_met // self.met)
        try:
            result = tried(case, self.claim, mend=not sure, kept=atoms if keeps else ())
            self._work_met += case.work
            return result
        except Discard as discard:
            self._unmet += isinstance(discard, Unmet)
            self._excused += isinstance(discard, UnmetElsewhere)
            self._too_large += isinstance(discard, TooCostly) and not thrifty
            self.discards[str(discard)] += 1
            self._plural.update(dict.fromkeys(self._plurals_of(case), 0))
        except RecursionError:
            self.discards["its definitions are nested too deeply"] += 1
        finally:
            self.work += case.work + _CASE_COST
        return None

    def _count(self, result: Result | None) -> Result | None:
        if result is None:
            return None
        if result.is_broken:
            self.counterexample = self.confirmed(result)
            if self.counterexample is None:
                self.suspect, self._doubted = self.suspect or result, self._doubted + 1
            return None
        if result.is_tied and self.suspect is None:
            self.suspect = result
        self.met += 1
        self._plural.update(self._plurals_of(result.case))
        self._was_computed.update(
            {x: int(is_so) for x, is_so in result.case.computed.items() if x in self.claim.labels}
        )
        self._zeros.append((all(_is_zero(x.left) for x in result.gaps), all(_is_zero(x.right) for x in result.gaps)))
        for key, is_whole in result.case.used.items():
            if not is_whole:
                self._was_nonzero[str(key[0])] += bool(result.case.atoms[key])
        self._all_whole &= all(result.case.used.values())
        self.cases.add(frozenset((key, str(result.case.atoms[key])) for key in result.case.used))  # text hashes fast
        return result

    def _plurals_of(self, case: Case) -> list[Key | Node]:
        sizes = (key for key in case.used if key[:2] in self.rules.sizes and case.atoms[key] > 1)
        return [*sizes, *case.plural.intersection(self.claim.parts)]

    def confirmed(self, result: Result) -> Result | None:
        found = self.attempt(result.case.atoms, result.case.draws, sure=True)
        return found if found and found.is_broken else None

    def _seek_edges(self, found: list[Result], work: float) -> None:
        """No margin leads to a change in an event, so move one number until a comparison is just met or missed."""
        limit, draws = self.work + work, Dice(self.rng, "fine")
        found = [one for one in found if one.case.edges and not all(one.case.used.values())]
        for _ in range(_MOST_DRAWS if found and any(self.claim.find("indicator")) else 0):
            if self.work > limit or self.is_over:
                return
            case = min(draws.pick(found), draws.pick(found), key=lambda one: one.case.work).case
            place = draws.pick(range(len(case.edges)))
            keys = [key for key, is_whole in case.used.items() if not is_whole and key[0] != "#weight"]
            self._move_to_edge(case, draws.pick(keys or list(case.used)), place)

    def _move_to_edge(self, case: Case, key: Key, place: int) -> None:
        draws, step = Dice(self.rng, "fine"), abs(case.atoms[key]) / 16 or fmpq(1, 16)
        if beside := self._count(self.attempt(case.atoms | {key: case.atoms[key] - step}, draws, thrifty=True)):
            for value in around_edge(case, beside.case, key, place):
                self._count(self.attempt(case.atoms | {key: value}, draws, thrifty=True))

    def _climb_on(self, reached: list[Result]) -> None:
        """From the best, for as long as the gap keeps closing."""
        best = max(reached, key=lambda one: one.margin * one.case.work, default=None)
        for _ in range(_MOST_STRETCHES):
            if best is None or best.margin > -_NEAR_TIE:
                return
            further = self._climb(best, self.effort * WORK / 4)
            best = further if further.margin > 0.9 * best.margin else None

    def _climb(self, best: Result, work: float) -> Result:
        limit, draws = self.work + work, Dice(self.rng, "fine")
        while self.work < limit and not self.is_over and best.case.used:
            neighbour = moved(best.case, self.claim, draws)
            self.work += neighbour.work
            trial = self._count(self.attempt(neighbour.atoms, draws, thrifty=True))
            if trial and best.margin < trial.margin < -1e-12:
                best = trial
        return best


def searched(rules: CaseRules, claim: Node, starts: Sequence[dict[Key, fmpq]] = (), effort: float = 1) -> CaseSearch:
    return CaseSearch(rules, claim, default_rng(0), effort).run(starts)


def can_be_met(rules: CaseRules, claim: Node) -> bool:
    """Are a few short cases soon found?"""
    search, met = CaseSearch(rules, claim, default_rng(0)), 0
    for turn in range(FEWEST_CASES):
        met += bool(search.attempt({}, Dice(search.rng, _STYLES[turn % 2], 2, most=2)))
        if met == _FEWEST_PLURAL or search.work > WORK // 2:
            break
    return met == _FEWEST_PLURAL


def _some_meet_everywhere(found: list[Result]) -> bool:
    def meets(case: Case) -> bool:
        with suppress(Discard):
            return all(broken_at(case, rule) is None for rule in case.rules.searched)
        return False

    telling = [one.case for one in found if not any(_is_zero(gap.left) for gap in one.gaps)]
    return sum(map(meets, telling[: 2 * FEWEST_CASES])) >= _FEWEST_PLURAL


def _is_zero(x: Number) -> bool:
    return not (x > 0 or x < 0)
