"""A supremum over numbers or vectors: exact for a linear function, and otherwise searched and enclosed."""

import functools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from flint import arb, fmpq

from theory.decide.cases.terms import Scope, degree_in, is_affine
from theory.decide.cases.values import algebra, numbers
from theory.decide.cases.values.algebra import Array, Value, array
from theory.decide.cases.values.approximation import ball, plain
from theory.decide.cases.values.curvature import Curvature
from theory.decide.cases.values.evaluator import Evaluator
from theory.decide.cases.values.intervals import is_true_throughout
from theory.decide.cases.values.numbers import HALF, ONE, ZERO, Beyond, Discard, Number, near, whole
from theory.formulas.structure import TRUE, Node, name, node

Scored = tuple[fmpq, Number, list[fmpq]]  # a value as a fraction near it, then as it is, then its point
_STEPS = 14
_SLACKS = (fmpq(1, 50), fmpq(1, 5))


@dataclass
class _Domain:
    """A box, perhaps within a ball or the simplex."""

    size: int | None  # None for a number
    low: Number | None = None
    high: Number | None = None
    radius: Number | None = None
    order: Value = None
    is_simplex: bool = False
    sphere: Node | None = None  # the constraint that fixes its norm
    is_simple: bool = True  # nothing else constrains it

    def shaped(self, entries: list[Number]) -> Value:
        return entries[0] if self.size is None else array(entries)

    def projected(self, entries: list[fmpq]) -> list[fmpq]:
        """A point that is likely to be inside."""
        if self.low is not None or self.is_simplex:
            entries = [max(x, near(self.low or ZERO)) for x in entries]
        if self.high is not None:
            entries = [min(x, near(self.high)) for x in entries]
        if self.is_simplex:
            return [x * numbers.inverse(sum(entries)) for x in entries]
        if self.radius is not None and not (length := algebra.norm(array(entries), self.order)) <= self.radius:
            factor = numbers.short(near(self.radius * numbers.inverse(length)), 10**15) * (1 - fmpq(1, 10**12))
            return [x * factor for x in entries]
        return entries


def _domain(at: Evaluator, formula: Node, scope: Scope) -> _Domain:
    variable = name(formula.label)
    shape = [whole(at.value(size, scope)) for size in at.rules.kinds.shape((formula.label, 0))]
    if len(shape) > 1 or (shape and not 0 < shape[0] < 9):
        raise Discard("a supremum over matrices or long vectors is not computed")
    domain = _Domain(shape[0] if shape else None)
    for one in formula.args[1:]:
        left, right = one.args if len(one.args) == 2 else (one, one)
        is_upper, is_free = one.kind in ("<", "<="), formula.label not in right.labels
        box = right.args[0] if right.kind == "power" else right
        if one == TRUE:
            continue
        if one.kind == "in" and left == variable and box.kind == "interval":
            domain.low, domain.high = (None if any(end.find("inf")) else at.number(end, scope) for end in box.args)
        elif one.kind == "in" and left == variable and box.kind == "simplex":
            domain.is_simplex = True
        elif is_upper and left == variable and is_free:
            domain.high = at.number(right, scope)
        elif is_upper and right == variable and formula.label not in left.labels:
            domain.low = at.number(left, scope)
        elif one.kind != "!=" and left.kind in ("norm", "abs") and left.args[0] == variable and is_free:
            domain.radius, domain.order = at.number(right, scope), at.order_of(left, scope)
            domain.is_simple &= is_upper or domain.size is not None
            domain.sphere = None if is_upper else one
        else:
            domain.is_simple = False
    return domain


def supremum(at: Evaluator, formula: Node, scope: Scope) -> Value:
    body, *constraints = formula.args
    domain = _domain(at, formula, scope)

    def height(of: Node, entries: list[Number]) -> Number:
        at.check_work()
        return at.number(of, {**scope, formula.label: domain.shaped(entries)})

    options = [body.args[0], -body.args[0]] if body.kind == "abs" else [body]
    if domain.is_simple and all(is_affine(option, formula.label) for option in options):
        found = [_of_affine(functools.partial(height, option), domain) for option in options]
        return functools.reduce(numbers.larger, found)
    is_free = domain.is_simple and domain == _Domain(domain.size)
    if is_free and degree_in(body, {formula.label: 1}) == 2:
        return _of_quadratic(functools.partial(height, body), domain.size or 1)
    boxes = [one for one in constraints if one.kind == "in" and one.args[1].kind in ("power", "simplex")]
    inside = node("and", *(one for one in constraints if one not in (*boxes, domain.sphere)))

    def score(entries: list[fmpq]) -> Scored | None:
        try:
            point = entries = domain.projected(entries)
            if domain.sphere:
                point = list(array(point) * domain.radius * numbers.inverse(algebra.norm(array(point), domain.order)))
            if not height(inside, point) or not all(_is_in_box(at, one.args[1], point, scope) for one in boxes):
                return None
            return near(found := height(body, point)), found, entries
        except Discard:
            at.check_work()
            return None

    (_, best, point), gain = _climb(score, domain)
    if at.sure and domain.size is None:
        shape = Curvature(at, scope, formula.label, domain.low is not None and bool(domain.low >= 0))
        with suppress(Discard):
            if domain.is_simple and shape.bends(body, -1):
                return _of_concave(score, point[0])
        if (enclosed := _enclosure(at, formula, scope, best)) is not None:
            return enclosed
    if at.sure:
        return best if isinstance(best, Beyond) and best.side == 1 else Beyond(ZERO, 1) + best
    return ball(plain(best), 8 * gain + (abs(near(best)) + fmpq(1, 100)) / (10**6 if domain.size is None else 10**3))


def _of_concave(score: Callable[[list[fmpq]], Scored | None], top: fmpq) -> arb:
    """Between two lower points at equal distances, it stays under the continued chords, and beyond them it falls."""
    step = (abs(top) or ONE) / 256
    points = [[top + side * step] for side in (-1, 0, 1)]
    found = [scored for point in points if (scored := score(point)) and scored[2] == point]
    if len(found) < 3:
        raise Discard("its supremum lies at an end")
    before, best, after = (arb(plain(value)) for _, value, _ in found)
    if not (before < best and after < best):
        raise Discard("its supremum was not bracketed")
    return best.union(2 * best - before.min(after))


def _enclosure(at: Evaluator, formula: Node, scope: Scope, best: Number) -> arb | None:
    """From the best value that was found up to one that no number exceeds, if intervals can confirm that."""
    if type(best) not in (fmpq, arb):
        return None
    body, *constraints = formula.args
    statement = node("or", node("not", node("and", *constraints)), node("<=", body, name("#top")))
    for share in _SLACKS:
        top = near(best) + (abs(near(best)) or ONE) * share
        if is_true_throughout(at, statement, {**scope, "#top": top}, [formula.label]):
            return arb(best).union(arb(top))
    return None


def _is_in_box(at: Evaluator, box: Node, entries: list[fmpq], scope: Scope) -> bool:
    inside = node("in", name("#x"), box.args[0]) if box.kind == "power" else None
    return inside is None or all(at.value(inside, {**scope, "#x": x}) for x in entries)


def _of_affine(height: Callable[[list[Number]], Number], domain: _Domain) -> Number:
    """Exactly: at a corner of a box or the simplex, and by the dual norm on a ball."""
    size = domain.size or 1
    offset = height([ZERO] * size)
    slopes = [height(list(row)) - offset for row in algebra.identity(size)]
    has_box = domain.low is not None or domain.high is not None
    if domain.is_simplex + has_box + (domain.radius is not None) > 1:
        raise Discard("a supremum over this set is not computed")
    if domain.is_simplex:
        return offset + functools.reduce(numbers.larger, slopes)
    if domain.radius is not None:
        if numbers.sign(domain.radius) < 0:
            raise Discard("it takes a supremum over nothing")
        return offset + domain.radius * algebra.norm(array(slopes), _dual(domain.order))
    if domain.low is not None and domain.high is not None and numbers.sign(domain.high - domain.low) < 0:
        raise Discard("it takes a supremum over nothing")
    ends = [(slope, domain.high if side > 0 else domain.low) for slope in slopes if (side := numbers.sign(slope))]
    if any(end is None for _, end in ends):
        raise Discard("a supremum is infinite")
    return offset + sum((slope * end for slope, end in ends), ZERO)


def _of_quadratic(height: Callable[[list[Number]], Number], size: int) -> Number:
    """Exactly, as c + b^T A^{-1} b / 4 is for c + b^T x - x^T A x."""
    axes, top = algebra.identity(size), height([ZERO] * size)
    ahead, behind = (array(height(list(axis * side)) - top for axis in axes) for side in (ONE, -ONE))
    slopes = (ahead - behind) * HALF
    bends = array(
        [(ahead[i] + ahead[j] + top - height(list(axes[i] + axes[j]))) * HALF for j in range(size)] for i in range(size)
    )
    if not all(minor > 0 for minor in algebra.minors(bends)):
        raise Discard("a supremum is infinite")
    return top + slopes.dot(algebra.power(bends, -ONE).dot(slopes)) / 4


def _dual(order: Value) -> Value:
    if isinstance(order, Array):
        return algebra.power(order, -ONE)
    if isinstance(order, str):
        raise Discard("a supremum over this set is not computed")
    return ONE if order is None else None if order == 1 else order * numbers.inverse(order - 1)


def _starts(domain: _Domain) -> Iterator[list[fmpq]]:
    if domain.size is not None:
        yield from ([x] * domain.size for x in (ZERO, ONE, -ONE))
        yield from (list(row * x) for row in algebra.identity(domain.size) for x in (2, -2))
    elif domain.low is not None and domain.high is not None:
        shares = [fmpq(k, 8) for k in range(9)] + [fmpq(1, 512), fmpq(511, 512)]
        yield from ([near(domain.low + (domain.high - domain.low) * share)] for share in shares)
    else:
        origin = near(domain.low if domain.low is not None else domain.high if domain.high is not None else ZERO)
        sides = [side for side, end in ((1, domain.high), (-1, domain.low)) if end is None]
        yield from ([origin + side * x] for side in sides for x in (ZERO, *(fmpq(4) ** k for k in range(-5, 6))))


def _climb(score: Callable[[list[fmpq]], Scored | None], domain: _Domain) -> tuple[Scored, fmpq]:
    """The best value found by steps that halve, and what the last few of them gained."""
    if not (found := [scored for start in _starts(domain) if (scored := score(start))]):
        raise Discard("it takes a supremum over nothing")
    best = max(found, key=lambda scored: scored[0])
    step, heights = max(map(abs, best[2])) * HALF or fmpq(1, 64), list[fmpq]()
    for _ in range(4 * _STEPS):
        before = best
        for place in range(len(best[2])):
            for move in (step, -step):
                trial = score([x + move if i == place else x for i, x in enumerate(best[2])])
                if trial and trial[0] > best[0]:
                    best = trial
                    break
        if best is before:
            step, heights = step * HALF, [*heights, best[0]]
            if len(heights) == (_STEPS if domain.size is None else _STEPS - 5):
                return best, best[0] - heights[-3]
        elif not heights:
            step *= 2
    raise Discard("a supremum was not found, and may be infinite")
