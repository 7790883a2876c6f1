"""Finds points of a region, and paths on which a ratio diverges.

Floating point proposes a path. The prover must then show that the path stays in the region and that the
ratio outgrows a power of log log log t, so a refutation is as sound as a proof.
"""

import functools
import itertools
from collections.abc import Iterable, Iterator

import numpy as np
import sympy
from flint import arb
from sympy import Expr, log

from theory.decide.orders.paths import Path, PathFamily, T, families
from theory.decide.orders.prover import Prover
from theory.decide.orders.screen import Screen
from theory.decide.region import Region
from theory.formulas import exact
from theory.formulas.conditions import Range, Relation, requirements
from theory.formulas.inert import built, plug_in
from theory.formulas.rewriting import without_coefficients

_TIMES = (2.0**12, 2.0**22, 2.0**32)
_LATE = Range(T, sympy.Integer(2) ** 200, low_open=False)
_SLOWLY_UNBOUNDED = log(log(log(T))) ** sympy.Rational(1, 16)
_ATTEMPTS = 4
_BITS = 512


@functools.lru_cache(maxsize=256)  # the comparisons of one paper share a few regions
def find_point(region: Region, *, wide: bool = True) -> Path | None:
    """A point of the region, checked beyond floating point."""
    times = (4, 64, 2**20)
    for family in itertools.chain(families(region), families(region, wide=True) if wide else ()):
        screen = family.screen(times)
        inside = family.inside(region, screen, len(times))
        for variable in region.ranges:  # exact arithmetic on larger numbers would not end
            inside &= np.abs(screen.log(variable)) < 1000
        for column, row in np.argwhere(inside.T)[:5]:
            point = {v: plug_in(x, {T: sympy.Integer(times[column])}) for v, x in family.path(row).items()}
            if all(exact.is_met(relation.in_sympy, point) for relation in _with_requirements(region)):
                return point
    return None


def _with_requirements(region: Region) -> list[Relation]:
    return [r for condition in region.conditions() for r in (*requirements(condition.formulas), condition)]


def candidates(f: Expr, g: Expr, region: Region, *, wide: bool) -> Iterator[Path]:
    """A few paths on which f/g appears to diverge."""
    rough = without_coefficients(f), without_coefficients(g)
    among = families(region, wide=wide, balancing=rough[::-1] if wide else ())
    suggested = itertools.islice(suggestions(*rough, region, among, faint_too=wide), 40)
    paths = (rounded for path in suggested for rounded in _on_whole_numbers(path, region))
    growing = itertools.islice((path for path in paths if _keeps_growing(*rough, path)), _ATTEMPTS)
    disputable = []  # these come last, since each would call for a second refutation
    for path in growing:
        if closing(region.relations, region.counts, path, T):
            disputable.append(path)
        else:
            yield path
    yield from disputable


def has_whole_gap(relation: Relation, whole: frozenset[Expr]) -> bool:
    """Do its sides differ by a whole number, if these variables are whole?"""
    gap = relation.right - relation.left
    return bool(whole) and bool(gap.xreplace({x: sympy.Dummy(integer=True) for x in whole}).is_integer)


def apart(relation: Relation) -> Relation:
    return Relation(relation.left + 1, "<=", relation.right)


def closing(relations: Iterable[Relation], counts: frozenset[Expr], path: Path, parameter: Expr) -> list[Relation]:
    """k + 1 <= n for each k < n or k <= n on counts whose gap, on the path, ends up between 0 and 1."""
    found = []
    for relation in relations:
        on_path = relation.formulas.free_symbols <= path.keys()
        if on_path and relation.sign in ("<", "<=") and has_whole_gap(relation, counts):
            gap = plug_in(relation.right - relation.left, path)
            if gap != 0 and exact.order(gap, sympy.S.One, {parameter: 100}) not in (0, 1):
                found.append(apart(relation))
    return found


def _on_whole_numbers(path: Path, region: Region) -> list[Path]:
    """The path as it is if, for whole t, the whole variables are whole. Otherwise with them rounded either way."""
    t = sympy.Dummy(integer=True, positive=True)
    if not (broken := [x for x in region.whole if x in path and not path[x].xreplace({T: t}).is_integer]):
        return [path]
    return [path | {x: _rounded(kind, path[x]) for x in broken} for kind in (sympy.ceiling, sympy.floor)]


def _rounded(kind: type, value: Expr) -> Expr:
    offset, rest = value.as_coeff_Add()
    return offset + built(kind, rest) if offset.is_Integer else built(kind, value)


def suggestions(
    f: Expr, g: Expr, region: Region, among: Iterable[PathFamily], *, faint_too: bool = False
) -> Iterator[Path]:
    faint: list[tuple[PathFamily, int]] = []
    for family in among:
        screen = family.screen(_TIMES)
        inside = family.inside(region, screen, len(_TIMES))
        with np.errstate(all="ignore"):
            above, below = (np.broadcast_to(screen.log(side), inside.shape) for side in (f, g))
            early, late = np.diff(above - below, axis=1).T
            noise = 1e-4 + 1e-13 * (np.abs(above[:, -1]) + np.abs(below[:, -1]))
            # A ratio that converges like 1 - 1/log t gains 0.38 times as much late as early.
            rising = inside[:, 1:].all(axis=1) & np.isfinite(late) & (late > noise) & ~(late < 0.45 * early)
            clear = rising & (late > 0.05) & (early > 0) & (late > 0.58 * early)
        yield from map(family.path, np.flatnonzero(clear)[:3])
        faint += [(family, row) for row in np.flatnonzero(rising & ~clear)[:2]]
    yield from (family.path(row) for family, row in faint if faint_too)


def _keeps_growing(f: Expr, g: Expr, path: Path) -> bool:
    """A second look, much later and then with more digits, before the cost of a proof."""
    clock = Screen({T: np.array([1e9, 1e11])})
    far = Screen({variable: clock.log(value) + np.zeros(2) for variable, value in path.items()})
    above, below = (far.log(side) + np.zeros(2) for side in (f, g))
    if np.isfinite([above, below]).all() and np.diff(above - below)[0] < -1 - 1e-6 * abs(above[1]):
        return False
    ratio = plug_in(f, path) / plug_in(g, path)
    first, second, third = (abs(_at(ratio, 2**k)).log() for k in (80, 160, 320))
    return not (third - second <= 1e-6 or third - second <= 0.75 * (second - first))


def _at(formula: Expr, t: int) -> arb:
    """Where the value is not known, every comparison with it is false."""
    return arb(exact.value(formula, {T: t}, _BITS))


def diverges(f: Expr, g: Expr, region: Region, path: Path, *, thorough: bool = False) -> bool:
    """Is it proved that, for large t, the path is in the region, f and g are positive and f/g is unbounded?"""
    if any(path[constant].has(T) for constant in region.constants & path.keys()):
        return False
    # Substitution can cancel a part that is undefined, so the requirements are those of the originals.
    needed = [r for value in path.values() for r in requirements(value)]
    claims = _with_requirements(region)
    claims += [r for side in (f, g) for r in (*requirements(side), Relation(sympy.S.Zero, "<", side))]
    needed += [Relation(plug_in(r.left, path), r.sign, plug_in(r.right, path)) for r in claims]
    prover = Prover(Region(region.seconds, {T: _LATE}), thorough=thorough, far=True)
    ratio = plug_in(f, path) / plug_in(g, path)
    try:
        return all(map(prover.shows, dict.fromkeys(needed))) and prover.bounds(_SLOWLY_UNBOUNDED, ratio)
    except ArithmeticError:
        return False


def values_along(f: Expr, g: Expr, region: Region, path: Path) -> tuple[tuple[str, str], ...]:
    """Some values of t at which the path is inside the region, with the ratio, from where it starts to rise."""
    ratio = plug_in(f, path) / plug_in(g, path)
    rows: list[tuple[int, arb]] = []
    gaps = [plug_in(condition.right, path) - plug_in(condition.left, path) for condition in region.conditions()]
    for digits in (1, 2, 3, 6, 12, 24, 48, 96):
        value, inside = _at(ratio, 10**digits), [_at(gap, 10**digits) for gap in gaps]
        if value > 0 and value.rel_accuracy_bits() > 20 and all(gap.is_finite() and not gap < 0 for gap in inside):
            rows = [*rows, (digits, value)] if rows and value > rows[-1][1] else [(digits, value)]
        if len(rows) >= 4 and rows[-1][1] > 2 * rows[0][1]:
            break
    return tuple((f"1e{digits}", _short(value)) for digits, value in rows[-4:])


def _short(value: arb) -> str:
    size = value.log_base(10)
    return f"10^({size.str(4, radius=False)})" if abs(size) > 1e4 else str(value.str(4, radius=False))
