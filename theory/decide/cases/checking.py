"""Whether a case meets the conditions, mending it where it does not, and how the claim fares there."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from flint import fmpq

from theory.decide.cases.case import Case, Key, key_of
from theory.decide.cases.conditions.rules import Rule
from theory.decide.cases.draws import Ends
from theory.decide.cases.everywhere import UnmetElsewhere, broken_at
from theory.decide.cases.gaps import Gap, gaps_of
from theory.decide.cases.mending import mended
from theory.decide.cases.terms import Scope, references
from theory.decide.cases.values.algebra import Value
from theory.decide.cases.values.numbers import ONE, ZERO, Discard, TooCostly, Unmet, inside, near, power, whole
from theory.formulas.structure import Node, name

_SWEEPS = 3
_TIGHT = ("#tight", 0)
_FIRST_COUNTS = range(1, 9)
_ROUNDS = 3  # of conditions that lead to further values, and so to further conditions


def instances(case: Case) -> Iterator[tuple[Rule, Scope]]:
    """Each check at each value of its variables that the case has met. Between two indices, it takes all."""
    done: set[tuple[int, Key]] = set()
    for _ in range(_ROUNDS):
        count = len(done)
        for place, rule in enumerate(case.rules.checks):
            if rule.is_built_in and not case.sure:
                continue
            options = [candidates(case, rule, at) for at in range(len(rule.variables))]
            for chosen in itertools.product(*(list(one.items()) for one in options)):
                if (mark := (place, tuple(key for key, _ in chosen))) not in done:
                    done.add(mark)
                    case.check_work()
                    scope = {variable: value for variable, (_, value) in zip(rule.variables, chosen, strict=True)}
                    if not rule.guard.args or case.truth(rule.guard, scope):
                        yield rule, scope
        if len(done) == count or not any(rule.variables for rule in case.rules.checks):
            return


def candidates(case: Case, rule: Rule, at: int) -> dict[object, Value]:
    found: dict[object, Value] = {}
    slots = rule.slots[at]
    letter = name(rule.variables[at])
    if not slots and (span := rule.range_of(letter.label)):
        low, high = (whole(case.value(end, {})) for end in span.args)
        if high - low > 1000:
            raise TooCostly
        return {index: fmpq(index) for index in range(low, high + 1)}
    if not slots or letter.label in rule.own:
        found = _values_of(case, rule.instances[at] or (letter,))
    if not slots and letter.label in rule.counted:
        found = {count: fmpq(count) for count in _FIRST_COUNTS} | found
    for family, position in dict.fromkeys(slot for slot, _ in slots):
        offsets = [offset for slot, offset in slots if slot == (family, position)]
        seen = {key[position]: places[position] for key, places in case.seen.get(family, {}).items()}
        is_stepping = any(offset != slots[0][1] for _, offset in slots)
        if is_stepping and (met := [key for key in seen if isinstance(key, int)]) and len(met) == len(seen):
            low, high = min(case.rules.starts.get(family, 1), *met), max(met)
            if high - low > 1000:
                raise TooCostly
            found |= {t: fmpq(t) for t in range(low - min(offsets), high - max(offsets) + 1)}
        elif offsets[0]:
            found |= {key_of(value - offsets[0]): value - offsets[0] for value in seen.values()}
        else:
            found |= seen
    is_shared = any(one.is_letter and one.label not in rule.variables for one in references(rule.fact))
    if not found and is_shared and letter.label[0] != "#":  # a_t <= b says something of b, whatever the claim is about
        is_index = "index" in case.rules.forms.get((letter.label, 0), ())
        return {2: 2 * ONE} if is_index else _values_of(case, (letter,))
    return found


def _values_of(case: Case, formulas: tuple[Node, ...]) -> dict[object, Value]:
    """Under every outcome."""
    return {key_of(x): x for one in formulas for _, x in case.outcomes(partial(case.value, one, {}))}


@dataclass(frozen=True)
class Result:
    """The claim, at a case that meets the conditions."""

    case: Case
    gaps: list[Gap]
    margin: float
    close: tuple[str, ...]  # the conditions that are met only as closely as `gaps.CLOSE`

    @property
    def is_broken(self) -> bool:
        tolerance = 1e-3 if self.case.rules.searched else 1e-9 if self.close else 0
        return any(gap.is_broken(tolerance) for gap in self.gaps)

    @property
    def is_tied(self) -> bool:
        """Irrational sides can only be seen to be very close, and at extreme values unequal ones are too."""
        strict = [gap for gap in self.gaps if gap.sign in ("<", "!=")]
        if any(gap.is_undecided and gap._replace(sign="=").is_close for gap in strict):
            return all(1 <= 8 * abs(x) <= 32 for x in map(self.case.atoms.get, self.case.used) if x)
        return any(gap.excess == 0 for gap in strict)


def tried(case: Case, claim: Node, *, mend: bool, kept: Iterable[Key] = ()) -> Result:
    """Raises `Discard` if the case does not meet the conditions. No mending moves the `kept` atoms."""
    spent = set(kept)
    for rule in case.rules.checks if mend and not spent else ():
        is_due = rule.fact in case.rules.helpful and not (rule.variables or rule.ceiling)
        if is_due:  # the claim is dearer than what often needs mending
            _require(mended(case, rule.fact, {}, spent), rule)
            case.forget()
            case.seen.clear()
    if mend and any(rule.ceiling for rule in case.rules.checks):
        gaps_of(case, claim, {})
        _fit_ceilings(case, spent)
    for sweep in range(_SWEEPS + 1):
        close, is_met = [], True
        gaps = gaps_of(case, claim, {})
        for rule, scope in instances(case):
            found = [gap for gap in gaps_of(case, rule.fact, scope) if not gap.is_met]
            if not all(gap.is_close for gap in found):
                if all(gap.is_close or gap.is_undecided for gap in found):
                    raise Discard(f"'{rule.fact.spelling}' could not be checked closely enough")
                _require(mend and sweep < _SWEEPS and mended(case, rule.fact, scope, spent), rule)
                is_met = False
            elif found:
                close.append(rule.fact.spelling)
        for rule in case.rules.searched if is_met and any(gap.is_broken() for gap in gaps) else ():
            if is_met and (point := broken_at(case, rule)) is not None:
                is_met = False
                if not (mend and sweep < _SWEEPS and mended(case, rule.fact, {rule.variables[0]: point}, spent)):
                    raise UnmetElsewhere(f"none met '{rule.fact.spelling}'")
        if is_met:
            break
        case.forget()
        case.seen.clear()
    if any(gap.is_blurred for gap in gaps):
        raise Discard("its sides could not be computed closely enough")
    for fact, kind in dict(case.moves).items():
        case.rules.helpful[fact].append(kind)
    return Result(case, gaps, max(gap.margin for gap in gaps), tuple(dict.fromkeys(close)))


def _fit_ceilings(case: Case, kept: set[Key]) -> None:
    """Each is raised as far as it must be. In most cases it is also lowered, since a claim has least room there."""
    factors: dict[Key, list[fmpq]] = defaultdict(list)
    for rule, scope in instances(case):
        if rule.ceiling and (key := (rule.ceiling[0], 0)) not in kept:
            shares = (
                near(gap.left) / near(gap.right) for gap in gaps_of(case, rule.fact, scope) if near(gap.right) > 0
            )
            factors[key] += [inside(power(x, fmpq(1, rule.ceiling[1])), -1) for x in shares if x > 0]
    is_tight = case.atom(_TIGHT, Ends(ZERO, 2 * ONE), {"index"}) > 0
    for ceiling, needed in factors.items():
        if needed and (is_tight or max(needed) > 1):
            case.atoms[ceiling] = inside(case.atoms[ceiling] * max(needed), -1)
    case.forget()
    case.seen.clear()
    case.used[_TIGHT] = True


def _require(is_met: bool, rule: Rule) -> None:
    if not is_met:
        raise Unmet(f"none met '{rule.fact.spelling}'; solve it for one name, or leave it out")
