"""Whether a case meets the conditions, mending it where it does not, and how the claim fares there."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from flint import arb, fmpq

from theory.decide.cases import algebra
from theory.decide.cases.algebra import Value
from theory.decide.cases.case import Case, Key, key_of
from theory.decide.cases.numbers import ONE, ZERO, Beyond, Discard, Number, TooCostly, Unmet, floor, near, short
from theory.decide.cases.rules import Rule
from theory.decide.cases.terms import Scope, references
from theory.formulas.structure import COMPARISONS, TRUE, Node, name

CLOSE = 1e-30  # an irrational value cannot be shown to equal another, but it can be shown to be this close
_SWEEPS = 3
_ROUNDS = 3  # of conditions that lead to further values, and so to further conditions


@dataclass(frozen=True)
class Gap:
    """One comparison of two numbers."""

    left: Number
    sign: str
    right: Number

    @property
    def excess(self) -> Number:
        return self.left - self.right

    @property
    def is_met(self) -> bool:
        """For certain."""
        excess = self.excess
        if isinstance(excess, Beyond):
            return excess.side < 0 and self.sign[0] == "<" and bool(excess.value < 0)
        if self.sign == "!=":
            return bool(excess > 0 or excess < 0)
        return bool(excess == 0 if self.sign == "=" else excess < 0 if self.sign == "<" else excess <= 0)

    @property
    def is_close(self) -> bool:
        if self.sign not in ("=", "<=") or type(self.excess) not in (fmpq, arb):
            return False
        excess, size = arb(self.excess), abs(arb(self.left)) + abs(arb(self.right))
        if self.sign == "<=" and excess > 0:
            return False
        is_about_zero = not (excess > 0 or excess < 0) or self.left == 0 or self.right == 0
        return bool(abs(excess) < CLOSE and (is_about_zero or abs(excess) < CLOSE * size))

    def is_broken(self, tolerance: float = 0) -> bool:
        """For certain, and by more than a tie."""
        excess = self.excess
        if self.sign == "!=":
            return False
        sides = [1, -1] if self.sign == "=" else [1]
        if isinstance(excess, Beyond):
            excess, sides = excess.value, [side for side in sides if side == excess.side]
        limit = tolerance * (1 + abs(arb(near(self.left)))) if tolerance else 0
        return any(side * excess > limit for side in sides)

    @property
    def margin(self) -> float:
        """From -1 to 1, and positive if it is broken."""
        left, right = near(self.left), near(self.right)
        share = float(arb((left - right) / (abs(left) + abs(right)))) if left != right else 0.0
        return abs(share) if self.sign == "=" else share

    @property
    def is_blurred(self) -> bool:
        """Is it too roughly known to say anything?"""
        excess = self.excess
        if type(excess) is not arb or excess > 0 or excess < 0:
            return False
        return not excess.rad() < (abs(arb(self.left)) + abs(arb(self.right))) / 50 + 1e-4


def gaps_of(case: Case, fact: Node, scope: Scope) -> list[Gap]:
    """Under every outcome."""
    if not case.rules.traits:
        return list(_gaps(case, fact, scope))
    return [gap for _, gaps in case.outcomes(lambda: list(_gaps(case, fact, scope))) for gap in gaps]


def _gaps(case: Case, fact: Node, scope: Scope) -> Iterator[Gap]:
    if fact.kind in COMPARISONS or fact.kind in ("psd", "pd"):
        left, right = (case.value(side, scope) for side in fact.args)
        if fact.kind in COMPARISONS and not any(isinstance(x, algebra.Array | algebra.Row) for x in (left, right)):
            yield Gap(left, fact.kind, right)
            return
        difference = algebra.add(right, algebra.negative(left))
        if fact.kind in ("psd", "pd"):
            matrix = algebra.square(difference)
            case.work += 6 * 2 ** len(matrix)
            yield from (Gap(ZERO, "<" if fact.kind == "pd" else "<=", x) for x in algebra.minors(matrix + matrix.T))
        elif fact.kind == "!=":
            yield Gap(ZERO, "<", algebra.norm(difference, "F"))
        else:
            pairs = zip(
                *(algebra.entries(algebra.add(x, algebra.multiply(difference, ZERO))) for x in (left, right)),
                strict=True,
            )
            yield from (Gap(a, fact.kind, b) for a, b in pairs)
    elif fact.kind == "simplex":
        entries = algebra.entries(case.value(fact.args[0], scope))
        yield from (Gap(sum(entries), "=", ONE), *(Gap(ZERO, "<=", x) for x in entries))
    elif fact.kind == "whole":
        yield Gap(floor(x := case.number(fact.args[0], scope)), "=", x)
    else:
        yield Gap(case.value(fact, scope), "=", ONE)


def instances(case: Case) -> Iterator[tuple[Rule, Scope]]:
    """Each check at each value of its variables that the case has met. Between two indices, it takes all."""
    done: set[tuple[int, Key]] = set()
    for _ in range(_ROUNDS):
        count = len(done)
        for place, rule in enumerate(case.rules.checks):
            if rule.is_built_in and not case.sure:
                continue
            options = [_candidates(case, rule, at) for at in range(len(rule.variables))]
            for chosen in itertools.product(*(list(one.items()) for one in options)):
                if (mark := (place, tuple(key for key, _ in chosen))) not in done:
                    done.add(mark)
                    case.check_work()
                    scope = {variable: value for variable, (_, value) in zip(rule.variables, chosen, strict=True)}
                    if rule.guard == TRUE or case.truth(rule.guard, scope):
                        yield rule, scope
        if len(done) == count or not any(rule.variables for rule in case.rules.checks):
            return


def _candidates(case: Case, rule: Rule, at: int) -> dict[object, Value]:
    found: dict[object, Value] = {}
    slots = rule.slots[at]
    letter = name(rule.variables[at])
    if not slots or letter.label in rule.own:
        value = case.value(letter, {})
        found[key_of(value)] = value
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
        value = 2 * ONE if "index" in case.rules.forms.get((letter.label, 0), ()) else case.value(letter, {})
        found[key_of(value)] = value
    return found


@dataclass(frozen=True)
class Result:
    """The claim, at a case that meets the conditions."""

    case: Case
    gaps: list[Gap]
    margin: float
    close: tuple[str, ...]  # the conditions that are met only as closely as `CLOSE`

    @property
    def is_broken(self) -> bool:
        return any(gap.is_broken(1e-9 if self.close else 0) for gap in self.gaps)

    @property
    def is_tied(self) -> bool:
        return any(gap.sign in ("<", "!=") and gap.excess == 0 for gap in self.gaps)


def tried(case: Case, claim: Node, *, mend: bool) -> Result:
    """Raises `Discard` if the case does not meet the conditions."""
    spent: set[Key] = set()
    for sweep in range(_SWEEPS + 1):
        close, is_met = [], True
        gaps = gaps_of(case, claim, {})
        for rule, scope in instances(case):
            found = [gap for gap in gaps_of(case, rule.fact, scope) if not gap.is_met]
            if not all(gap.is_close for gap in found):
                if not (mend and sweep < _SWEEPS and _mended(case, rule.fact, scope, spent)):
                    raise Unmet(f"none met '{rule.fact.spelling}'")
                is_met = False
            elif found:
                close.append(rule.fact.spelling)
        if is_met:
            break
        case.forget()
        case.seen.clear()
    if any(gap.is_blurred for gap in gaps):
        raise Discard("its sides could not be computed closely enough")
    return Result(case, gaps, max(gap.margin for gap in gaps), tuple(dict.fromkeys(close)))


def _mended(case: Case, fact: Node, scope: Scope, spent: set[Key]) -> bool:
    """Moves one value, or scales all those of one name, until the fact holds. `spent` values have met an equation."""

    def measured() -> list[Gap]:
        case.forget()
        case.work += 8
        return gaps_of(case, fact, scope)

    failures, idle = 0, set[tuple[int, Key]]()  # the values that were moved in vain for a gap
    for _ in range(40):
        gaps = measured()
        if (place := next((i for i, gap in enumerate(gaps) if not (gap.is_met or gap.is_close)), None)) is None:
            return True
        loose = [key for key, is_whole in case.used.items() if not (is_whole or key in spent or (place, key) in idle)]
        if not loose or gaps[place].sign == "!=" or failures > 8:
            return False
        slopes = [key for key in loose if key[1] == "formula" and key[-2] == "b" and key[-1] == place]
        entries = [key for key in loose if gaps[1:] and key[-1] == place + 1 and key[1] != "formula"]
        likely = entries + 3 * slopes if case.draws.chance(0.85) else []
        chosen = case.draws.pick(likely or [key for key in loose if key[0] != "#weight"] or loose)
        keys = [key for key in loose if key[0] == chosen[0]] if not likely and case.draws.chance(0.4) else [chosen]
        before = dict(case.atoms)

        def excess(step: fmpq) -> Gap:
            case.atoms.update({key: before[key] + step * (before[key] if keys[1:] else 1) for key in keys})  # noqa: B023
            return measured()[place]

        with suppress(Discard, IndexError):
            if _solved(excess, gaps[place], case.draws.chance(0.5)):
                spent.update([chosen] if gaps[place].sign == "=" else [])
                continue
        failures += 1
        idle.update((place, key) for key in keys if not keys[1:])
        case.atoms.update(before)
        case.check_work()
    return False


def _solved(at: Callable[[fmpq], Gap], first: Gap, tight: bool) -> bool:
    """By the secant method, which is exact at once for a linear equation."""
    aim = ZERO if first.sign == "=" or (tight and first.sign == "<=") else -abs(near(first.excess)) / 4 - fmpq(1, 1024)
    (a, low), b = (ZERO, near(first.excess) - aim), fmpq(1, 8)
    for step in range(16 if first.sign == "=" else 5):
        gap = at(b)
        if (gap.is_met and step) or gap.is_close:
            return True
        high = near(gap.excess) - aim
        if high == low or (step > 3 and abs(high) > abs(low)):
            return gap.is_met
        if step > 3 and abs(high) < fmpq(1, 10**12) and at(short(b, 10**5)).is_met:
            return True
        (a, low), b = (b, high), short(b - high * (b - a) / (high - low), 10**40)
        if first.sign != "=" and type(gap.excess) is not fmpq:
            b = short(b + (b - a) / 1000, 10**6)
    return False
