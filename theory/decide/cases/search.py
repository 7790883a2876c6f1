"""The search: draw cases, climb from the closest, confirm, and shrink. Work is counted, not timed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median

from flint import fmpq
from numpy.random import Generator, default_rng

from theory.decide.cases.case import Case, Key, key_of
from theory.decide.cases.checking import Result, tried
from theory.decide.cases.conditions.rules import CaseRules
from theory.decide.cases.draws import Dice
from theory.decide.cases.everywhere import UnmetElsewhere
from theory.decide.cases.gaps import gaps_of
from theory.decide.cases.mending import mended
from theory.decide.cases.values.numbers import HALF, ONE, ZERO, Discard, Number, TooCostly, Unmet, inverse, near, short
from theory.formulas.structure import Node, node

FEWEST_CASES = 12
_FEWEST_PLURAL = 3
_EXCUSES = 8  # cases for each that is dropped after it broke the claim
_WORK = 16_000  # for drawing; as much again goes to climbing
_PATIENCE = 6  # times as much, while too few cases have met the conditions
_MOST_DRAWS = 240
_STEPS = 40  # of a climb, where cases are so costly that its work would allow fewer
_MOST_STRETCHES, _NEAR_TIE = 6, 1e-3
_CASE_COST = 10
_STYLES = ("plain", "fine", "tied", "wide", "plain", "fine", "tiny")
_ALIKE = 11  # every so many turns, most numbers of a case are the same
_LENGTHS = (2, 0, 3, 0, 1, 0, 2, 4, 0, 3, 12, 0, 2, 0, 1, 3, 0, 6, 2, 0, 4, 0, 30)
_EQUAL = {5: 3, 9: 10, 16: 40, 33: 100}  # the turns at which all terms are equal, with how many there are
_FACTORS = (fmpq(2), HALF, fmpq(5, 4), fmpq(4, 5), fmpq(8), fmpq(1, 8), fmpq(17, 16), fmpq(15, 16), -ONE, ZERO)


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
    _too_large: int = 0  # though nothing was spared
    _plural: Counter[Key] = field(default_factory=Counter)  # of each size that may exceed 1, the cases where it did
    _zeros: list[tuple[bool, bool]] = field(default_factory=list)  # of each case, whether each side was 0
    _all_whole: bool = True
    _work_met: int = 0

    def run(self, starts: Sequence[dict[Key, fmpq]] = ()) -> "CaseSearch":
        """The first cases have the values of `starts`, as far as the conditions allow."""
        found: list[Result] = []
        for turn in range(_MOST_DRAWS * _PATIENCE):
            if self.is_over or self._has_drawn_all(turn):
                break
            is_pressed = self.work > _WORK * max(self.effort, 1) or self._too_large > self.met  # short cases only
            length, style = _LENGTHS[turn % len(_LENGTHS)], _STYLES[turn % len(_STYLES)]
            style = "alike" if turn % _ALIKE == 2 else style
            if is_pressed:
                most = 3 if 2 * self._too_large < self.met else 2 if self.lacks_plural or turn % 2 else 1
                draws = Dice(self.rng, style, 2 + length % 2, most=most)
            else:
                draws = Dice(self.rng, "equal", _EQUAL[turn]) if turn in _EQUAL else Dice(self.rng, style, length)
            attempt = self.attempt(
                starts[turn] if turn < len(starts) else {}, draws, thrifty=self.met > 0 and not is_pressed
            )
            if result := self._count(attempt):
                found.append(result)
                if not result.case.used:
                    self.met = 3 * FEWEST_CASES
                    break
        self._seek_edges(found, self.effort * _WORK / 2)
        if self.claim.kind != "=" and found:
            ties = [one for one in found if one.margin > -1e-12]
            others = sorted((one for one in found if one.margin <= -1e-12), key=lambda one: -one.margin)
            cheap = [one for one in others if one.case.work <= median(x.case.work for x in found)]
            longest = sorted(others[:20], key=lambda one: len(one.case.used))[-1:]
            closest = [*cheap[:3], *longest, *ties[-1:]]
            work = self.effort * min(max(_WORK, _STEPS * median(x.case.work for x in found)), 4 * _WORK)
            climbed = [self._climb(result, work / len(closest)) for result in closest]
            self._climb_on([one for one in climbed if one.margin < -_NEAR_TIE])
        return self

    def _has_drawn_all(self, turn: int) -> bool:
        if self.met >= 2 * FEWEST_CASES and self.is_enough and not self.lacks_plural:
            return self.work > _WORK * self.effort or turn > _MOST_DRAWS
        if not self.met and turn > (_MOST_DRAWS // 2 if self._unmet else _MOST_DRAWS // 6):
            return True
        hope = 1 + min(self.met, 3) if self.met < FEWEST_CASES else 1
        return self.work > _WORK * _PATIENCE * hope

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
    def hollow(self) -> str:
        """Why its cases say too little, if they do."""
        if self.lacks_plural:
            return f"few cases had more than one term or entry: {self.obstacle}"
        if _EXCUSES * self._excused > self.met and any(any(rule.instances) for rule in self.rules.searched):
            return "it does not follow from the instance of a quoted result that it shows; state the one that is used"
        # The conditions may have let only zeros through.
        is_filtered = self.discards.total() - self.discards[str(TooCostly())] > self.met
        is_zero = all(side.names for side in self.claim.args) and all(map(all, self._zeros))
        if is_zero and (is_filtered or any(self.claim.find("entropy"))):
            return "both sides were 0 in all of them"
        is_chance = self.claim.kind in ("<", "<=") and any(self.claim.args[0].find("indicator"))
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
        self, atoms: dict[Key, fmpq], draws: Dice, *, sure: bool = False, thrifty: bool = False
    ) -> Result | None:
        """If `thrifty`, a case may cost only so much more than the usual one."""
        case = Case(self.rules, draws, dict(atoms), sure=sure)
        if draws.most is not None:
            case.most_work *= 4
        if thrifty:
            case.most_work = min(case.most_work, _WORK // 10 + 4 * self._work_met // self.met)
        try:
            result = tried(case, self.claim, mend=not sure)
            self._work_met += case.work
            return result
        except Discard as discard:
            self._unmet += isinstance(discard, Unmet)
            self._excused += isinstance(discard, UnmetElsewhere)
            self._too_large += isinstance(discard, TooCostly) and not thrifty
            self.discards[str(discard)] += 1
            self._plural.update(dict.fromkeys(_plural_sizes(case), 0))
        except RecursionError:
            self.discards["its definitions are nested too deeply"] += 1
        finally:
            self.work += case.work + _CASE_COST
        return None

    def _count(self, result: Result | None) -> Result | None:
        if result is None:
            return None
        if result.is_broken:
            self.counterexample = self._confirmed(result)
            if self.counterexample is None:
                self.suspect, self._doubted = self.suspect or result, self._doubted + 1
            return None
        if result.is_tied and self.suspect is None:
            self.suspect = result
        self.met += 1
        self._plural.update(_plural_sizes(result.case))
        self._zeros.append((all(_is_zero(x.left) for x in result.gaps), all(_is_zero(x.right) for x in result.gaps)))
        self._all_whole &= all(result.case.used.values())
        self.cases.add(frozenset((key, str(result.case.atoms[key])) for key in result.case.used))  # text hashes fast
        return result

    def _confirmed(self, result: Result) -> Result | None:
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
            key = draws.pick(keys or list(case.used))
            step = abs(case.atoms[key]) / 16 or fmpq(1, 16)
            moved = self._count(self.attempt(case.atoms | {key: case.atoms[key] + step}, draws, thrifty=True))
            if moved is None or len(moved.case.edges) != len(case.edges):
                continue
            with suppress(Discard):
                before, after = near(case.edges[place]), near(moved.case.edges[place])
                edge = case.atoms[key] + step * before * inverse(before - after)
                for value in (edge, edge + step / 16, edge - step / 16):
                    self._count(self.attempt(case.atoms | {key: short(value, 10**4)}, draws, thrifty=True))

    def _climb_on(self, reached: list[Result]) -> None:
        """From the best, for as long as the gap keeps closing."""
        best = max(reached, key=lambda one: one.margin * one.case.work, default=None)
        for _ in range(_MOST_STRETCHES):
            if best is None or best.margin > -_NEAR_TIE:
                return
            further = self._climb(best, self.effort * _WORK / 4)
            best = further if further.margin > 0.9 * best.margin else None

    def _climb(self, best: Result, work: float) -> Result:
        limit, draws = self.work + work, Dice(self.rng, "fine")
        while self.work < limit and not self.is_over and best.case.used:
            atoms = {key: best.case.atoms[key] for key in best.case.used}
            chosen = draws.pick(list(atoms))
            if self.claim.kind == "<=" and draws.chance(0.2):
                atoms = self._pushed(atoms, draws)
            elif best.case.used[chosen]:
                atoms[chosen] = draws.pick((atoms[chosen] + 1, atoms[chosen] - 1, 2 * atoms[chosen]))
            elif draws.chance(0.15):
                atoms[chosen] = draws.pick(list(atoms.values())) + draws.pick((0, 1, -1)) * draws.magnitude() / 16
            elif draws.chance(0.25):
                atoms[chosen] += draws.pick((1, -1)) * draws.magnitude() / draws.pick((2, 16, 128))
            else:
                factor = draws.pick(_FACTORS)
                alike = [key for key in atoms if key[0] == chosen[0]] if draws.chance(0.35) else [chosen]
                atoms.update({key: atoms[key] * factor for key in alike if not best.case.used[key]})
            trial = self._count(self.attempt(atoms, draws, thrifty=True))
            if trial and best.margin < trial.margin < -1e-12:
                best = trial
        return best

    def _pushed(self, atoms: dict[Key, fmpq], draws: Dice) -> dict[Key, fmpq]:
        """Moved until the claim is just false. Mending the conditions then often leaves it so."""
        case = Case(self.rules, draws, atoms)
        with suppress(Discard, RecursionError):
            mended(case, node("<", *reversed(self.claim.args)), {}, set())
        self.work += case.work
        return case.atoms

    def at_rest(self, broken: Result) -> Result | None:
        """The counterexample with 0 for each number that the claim does not read, if the conditions allow that."""
        own = Case(self.rules, broken.case.draws, dict(broken.case.atoms), sure=True)
        gaps_of(own, self.claim, {})
        idle = [key for key, is_whole in broken.case.used.items() if not (is_whole or key in own.used)]
        calm = broken.case.atoms | {key: ZERO for key in idle if key[0] != "#weight"}
        trial = self.attempt(calm, broken.case.draws)
        return trial and self._confirmed(trial)

    def shrunk(self) -> Result:
        """The counterexample with fewer and simpler numbers."""
        assert self.counterexample is not None
        best, limit = self.counterexample, self.work + 2 * _WORK
        for denominator in (2, 4, 10, 100):  # values that were adjusted together can be rounded only together
            rounded = {key: short(value, denominator) for key, value in best.case.atoms.items()}
            if (trial := self.attempt(rounded, best.case.draws)) and trial.is_broken and _size(trial) < _size(best):
                best = trial
        for _ in range(3):
            before = best
            for key in sorted(best.case.used, key=lambda key: not before.case.used[key]):
                for value in _simpler(best.case.atoms[key], best.case.used[key]) if key in best.case.used else ():
                    if self.work > limit:
                        break
                    trial = self.attempt(best.case.atoms | {key: value}, best.case.draws)
                    if trial and trial.is_broken and _size(trial) < _size(best):
                        best = trial
                        break
            if best is before:
                break
        return self._confirmed(best) or self.counterexample


def searched(rules: CaseRules, claim: Node, starts: Sequence[dict[Key, fmpq]] = (), effort: float = 1) -> CaseSearch:
    return CaseSearch(rules, claim, default_rng(0), effort).run(starts)


def can_be_met(rules: CaseRules, claim: Node) -> bool:
    """Are a few short cases soon found?"""
    search, met = CaseSearch(rules, claim, default_rng(0)), 0
    for turn in range(FEWEST_CASES):
        met += bool(search.attempt({}, Dice(search.rng, _STYLES[turn % 2], 2, most=2)))
        if met == _FEWEST_PLURAL or search.work > _WORK // 2:
            break
    return met == _FEWEST_PLURAL


def rescaled(case: Case) -> list[dict[Key, fmpq]]:
    """Its values at several scales, since a relation that is false at one scale is often false at all."""
    factors = (ONE, fmpq(1, 4), fmpq(4), fmpq(1, 16), fmpq(16), fmpq(1, 64))
    places = {place for seen in case.seen.values() for key in seen for place in key}  # tables would lose their values
    fixed = {
        key
        for key, is_whole in case.used.items()
        if is_whole or (key[1:] == (0,) and key_of(case.atoms[key]) in places)
    }
    same, *others = ({key: case.atoms[key] * (1 if key in fixed else x) for key in case.used} for x in factors)
    return [same, same, *[{}] * 20, *others]  # fresh draws give simpler numbers, so some come first


def _is_zero(x: Number) -> bool:
    return not (x > 0 or x < 0)


def _plural_sizes(case: Case) -> list[Key]:
    sizes = {family for family, forms in case.rules.forms.items() if forms & {"size", "dimension"}}
    return [key for key in case.used if key[:2] in sizes and case.atoms[key] > 1]


def _simpler(value: fmpq, is_whole: bool) -> Iterator[fmpq]:
    rounded = (fmpq((value * scale + HALF).floor(), scale) for scale in (1, 2, 4, 10, 100, 1000))
    options = (
        (ZERO, ONE, 2 * ONE, 3 * ONE, fmpq((value / 2).floor()), value - 1)
        if is_whole
        else (ZERO, ONE, -ONE, 2 * ONE, HALF, *rounded)
    )
    return (option for option in dict.fromkeys(options) if _cost(option) < _cost(value))


def _cost(value: fmpq) -> int:
    return int(abs(value.p) + 2 * value.q - 2) * 2 + int(value < 0)


def _size(result: Result) -> tuple[int, int, int]:
    return len(result.close), len(result.case.used), sum(_cost(result.case.atoms[key]) for key in result.case.used)
