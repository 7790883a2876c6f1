"""From one counterexample to a plainer one, and to starts for finding another."""

from collections.abc import Iterator

from flint import fmpq

from theory.decide.cases.case import Case, Key, key_of
from theory.decide.cases.checking import Result
from theory.decide.cases.gaps import gaps_of
from theory.decide.cases.search import WORK, CaseSearch
from theory.decide.cases.values.numbers import HALF, ONE, ZERO, short


def at_rest(search: CaseSearch, broken: Result) -> Result | None:
    """The counterexample with 0 for each number that the claim does not read, if the conditions allow that."""
    own = Case(search.rules, broken.case.draws, dict(broken.case.atoms), sure=True)
    gaps_of(own, search.claim, {})
    idle = [key for key, is_whole in broken.case.used.items() if not (is_whole or key in own.used)]
    calm = broken.case.atoms | {key: ZERO for key in idle if key[0] != "#weight"}
    trial = search.attempt(calm, broken.case.draws)
    return trial and search.confirmed(trial)


def shrunk(search: CaseSearch) -> Result:
    """The counterexample with fewer and simpler numbers."""
    assert search.counterexample is not None
    best, limit = search.counterexample, search.work + 2 * WORK
    for denominator in (2, 4, 10, 100):  # values that were adjusted together can be rounded only together
        rounded = {key: short(value, denominator) for key, value in best.case.atoms.items()}
        if (trial := search.attempt(rounded, best.case.draws)) and trial.is_broken and _size(trial) < _size(best):
            best = trial
    for _ in range(3):
        before = best
        for key in sorted(best.case.used, key=lambda key: not before.case.used[key]):
            for value in _simpler(best.case.atoms[key], best.case.used[key]) if key in best.case.used else ():
                if search.work > limit:
                    break
                trial = search.attempt(best.case.atoms | {key: value}, best.case.draws)
                if trial and trial.is_broken and _size(trial) < _size(best):
                    best = trial
                    break
        if best is before:
            break
    return search.confirmed(best) or search.counterexample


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
