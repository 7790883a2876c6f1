"""The steps from one case to the next, on the way to where a claim breaks."""

from contextlib import suppress

from flint import fmpq

from theory.decide.cases.case import Case, Key
from theory.decide.cases.checking import instances
from theory.decide.cases.draws import Dice
from theory.decide.cases.gaps import gaps_of
from theory.decide.cases.mending import mended
from theory.decide.cases.values.numbers import HALF, ONE, ZERO, Discard, inverse, near, short
from theory.formulas.structure import Node, node

Atoms = dict[Key, fmpq]
_FACTORS = (fmpq(2), HALF, fmpq(5, 4), fmpq(4, 5), fmpq(8), fmpq(1, 8), fmpq(17, 16), fmpq(15, 16), -ONE, ZERO)


def moved(start: Case, claim: Node, draws: Dice) -> Case:
    """A neighbour, which has yet to be tried. Its work is that of finding it."""
    case = Case(start.rules, draws, start.values)
    with suppress(Discard, RecursionError):
        if claim.kind == "<=" and draws.chance(0.2):  # until the claim is just false; mending often leaves it so
            mended(case, node("<", *reversed(claim.args)), {}, set())
        elif case.rules.helpful and draws.chance(0.15):
            _tighten(case, claim)
        else:
            _nudge(case.atoms, start.used, draws)
    return case


def _tighten(case: Case, claim: Node) -> None:
    """Until a condition has no room left, which is where a claim that rests on it has least."""
    gaps_of(case, claim, {})
    if bounds := [(x, scope) for x, scope in instances(case) if x.fact.kind == "<=" and x.fact in case.rules.helpful]:
        rule, scope = case.draws.pick(bounds)
        mended(case, node("<=", *reversed(rule.fact.args)), scope, set())


def _nudge(atoms: Atoms, is_whole: dict[Key, bool], draws: Dice) -> None:
    chosen = draws.pick(list(atoms))
    if is_whole[chosen]:
        atoms[chosen] = draws.pick((atoms[chosen] + 1, atoms[chosen] - 1, 2 * atoms[chosen]))
    elif draws.chance(0.15):
        atoms[chosen] = draws.pick(list(atoms.values())) + draws.pick((0, 1, -1)) * draws.magnitude() / 16
    elif draws.chance(0.25):
        atoms[chosen] += draws.pick((1, -1)) * draws.magnitude() / draws.pick((2, 16, 128))
    else:
        factor = draws.pick(_FACTORS)
        alike = [key for key in atoms if key[0] == chosen[0]] if draws.chance(0.35) else [chosen]
        atoms.update({key: atoms[key] * factor for key in alike if not is_whole[key]})


def thresholds(case: Case) -> list[Key]:
    """The plain numbers, one of which likely bounds an event."""
    return [key for key, is_whole in case.used.items() if not is_whole and key[1:] == (0,)][:3]


def highest_edge(case: Case) -> int:
    """Of a tail t <= X, the outcome with the largest X."""
    return min(range(len(case.edges)), key=lambda place: near(case.edges[place]), default=0)


def around_edge(case: Case, beside: Case, key: Key, place: int) -> list[fmpq]:
    """The values of the one number in which the cases differ, at which a comparison is just met or just missed."""
    step = beside.atoms[key] - case.atoms[key]
    with suppress(Discard, IndexError):
        before, after = near(case.edges[place]), near(beside.edges[place])
        edge = case.atoms[key] + step * before * inverse(before - after)
        if len(beside.edges) == len(case.edges):
            return [short(value, 10**4) for value in (edge, edge + step / 16, edge - step / 16)]
    return []
