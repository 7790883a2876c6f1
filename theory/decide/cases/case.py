"""One case: the value of each name, drawn when it is first needed, within the bounds that the conditions set."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import Any

from flint import arb, fmpq

from theory.decide.cases.conditions.rules import SHAPED, CaseRules, Role, Stipulation
from theory.decide.cases.draws import Dice, Ends
from theory.decide.cases.functions import LAST_STEP, Coefficients, middle_of_step, shaped_value
from theory.decide.cases.terms import Family, Scope, family_of
from theory.decide.cases.values import algebra, chance, numbers, spectra
from theory.decide.cases.values.algebra import Array, Value, array
from theory.decide.cases.values.evaluation import Evaluation
from theory.decide.cases.values.evaluator import Coin
from theory.decide.cases.values.numbers import HALF, ONE, ZERO, Discard, Dual, TooCostly, inside, near, whole
from theory.formulas.structure import TRUE, Node

Key = tuple[Hashable, ...]  # a label, then what tells its values apart
_SHARED = ("#outcome",)
_RAW = -1  # after an outcome, marks the value that is drawn before it is centred
_LARGEST_SIDE = 8
_MOST_LEANED_ON = 2
_DEEPEST = 60  # definitions and bounds that wait for one another
_ANY = Ends()


class _Circular(Discard):
    """A value is needed in order to find itself."""


class Case(Evaluation):
    def __init__(self, rules: CaseRules, draws: Dice, atoms: dict[Key, fmpq], *, sure: bool = False) -> None:
        super().__init__(rules, sure=sure)
        self.draws, self.atoms = draws, atoms
        self.used: dict[Key, bool] = {}  # each atom that was read, and whether it must be whole
        self.seen: dict[Family, dict[Key, tuple[Value, ...]]] = defaultdict(dict)  # the indices and arguments met
        self.drawn: dict[tuple[Family, Key, tuple[int, ...]], Value] = {}
        self.shapes: dict[Hashable, list[Coefficients]] = {}  # of each function that has only properties
        self.computed: dict[str, bool] = {}  # of each name that a formula gave a number, whether one was not 0
        self.moves: list[tuple[Node, Hashable]] = []  # each fact that was mended, and the kind of value that moved
        self._waiting: set[Hashable] = set()
        self._vectors: list[Value] = []

    @property
    def values(self) -> dict[Key, fmpq]:
        """The atoms that were read."""
        return {key: self.atoms[key] for key in self.used}

    def forget(self) -> None:
        """After an atom has changed."""
        self.used, self.drawn, self.known, self.certain, self.shapes = {}, {}, {}, {}, {}
        self.plural, self.computed = set(), {}

    def atom(self, key: Key, span: Ends, forms: set[str] | None = None) -> fmpq:
        """With `forms`, it is whole."""
        found = self.atoms.get(key)
        if forms is not None:
            span = span.of_whole_numbers()
        if found is None:
            label = " ".join(part for part in key if isinstance(part, str))
            found = self.draws.number(label, span) if forms is None else self.draws.count(span, forms)
        elif span is not _ANY and not span.holds(found):
            found = span.nearest(found)
        self.work += 2
        self.atoms[key], self.used[key] = found, forms is not None
        return found

    def lookup(self, reference: Node, places: tuple[Value, ...]) -> Value:
        role = self.rules.role(reference)
        family, is_formula, is_moving = role.family, role.is_shaped or role.is_defined, False
        if reference.kind == "call":
            self.work += 3
            is_moving = Dual in [type(x) for one in places for x in algebra.entries(one)]
            if is_moving and not is_formula:
                raise Discard(f"{reference.args[0].label} has no derivative here")
            if role.is_stepped:
                places = (*places[:-1], middle_of_step(self, places[-1]))
        key = tuple(map(key_of, places))
        self.work += 1
        self.check_work()
        if not is_moving:
            self.seen[family].setdefault(key, places)
        if role.is_stepped and "fading" in self.rules.traits[reference.args[0].label] and abs(places[-1]) > LAST_STEP:
            return ZERO
        # A formula tells apart even the arguments that share a key.
        if is_moving or (is_formula and not all(map(_is_whole, places))):
            return self._found(reference, role, key, places)
        return self.remembered((family, key), functools.partial(self._found, reference, role, key, places))

    def _found(self, reference: Node, role: Role, key: Key, places: tuple[Value, ...]) -> Value:
        family = role.family
        if role.is_defined and (found := self._defined(family, key, places)) is not None:
            return found
        if family in self.rules.recurrent and min(map(whole, places)) < self.rules.starts.get(family, 1):
            raise Discard("an index lies before the start of its sequence")
        if role.is_shaped:
            count = len(reference.args[0].args)
            return shaped_value(self, reference, key[:count], places[count:])
        if role.is_made_of_entries:
            shape = self._shape(family)
            entry = reference.having(*reference.args, *[TRUE] * len(shape))  # only the count of indices matters
            entries = [self.lookup(entry, (*places, *map(fmpq, at))) for at in _positions(shape)]
            if any(isinstance(one, Array) for one in entries):
                raise Discard(f"an entry of {family[0]} is itself a vector")
            return array(entries).reshape(shape)
        if role.container:
            count = role.container[1]
            return self.entry(self.lookup(reference.having(*reference.args[:count]), places[:count]), places[count:])
        if role.is_random or family in self.rules.centres:
            return self._at_random(role, key, places)
        return self._drawn(family, key, places, ())

    def is_quadratic(self, call: Node) -> bool:
        is_shaped = not SHAPED.isdisjoint(self.rules.traits.get(call.args[0].label, ()))
        return is_shaped and all(w == 0 for shape in self.shapes.values() for _, _, w, *_ in shape)

    def derived(self, call: Node, places: tuple[Value, ...], order: int) -> Value:
        if call.args[2:]:
            raise Discard("it is unclear by which argument a derivative is taken")
        traits = self.rules.traits[call.args[0].label]
        if family_of(call) in self.rules.definitions or order > 2 or traits.keys() & {"linear", "flat"}:
            self.lookup(call, places)  # conditions on the function now apply at this point
            return super().derived(call, places, order)
        key = tuple(map(key_of, places))
        if not any(type(x) is Dual for x in algebra.entries(places[-1])):
            self.seen[family_of(call)].setdefault(key, places)
        return shaped_value(self, call, key[:-1], places[-1:], order)

    def _defined(self, family: Family, key: Key, places: tuple[Value, ...]) -> Value | None:
        for limit in self.rules.definitions.get(family, ()):
            if (scope := self._matched(limit, places)) is not None:
                if limit.value.kind == "law":
                    return chance.drawn(self, limit.value, scope, (family[0], *key), *self._shape(family)[:1])
                found = self._waited((family, key), functools.partial(self.value, limit.value, scope))
                if limit.value.names and not self.computed.get(family[0]):
                    self.computed[family[0]] = type(found) is not fmpq or bool(found)
                return found
        return None

    def _waited(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        if key in self._waiting or len(self._waiting) > _DEEPEST:
            raise _Circular("its definitions depend on one another in a circle, or too deeply")
        self._waiting.add(key)
        try:
            return compute()
        finally:
            self._waiting.discard(key)

    def _matched(self, limit: Stipulation, places: tuple[Value, ...]) -> Scope | None:
        """The values of the rule's variables at which it speaks of these indices and arguments."""
        scope: Scope = {}
        for (pattern, letter, offset), value in zip(limit.patterns, places, strict=True):
            if letter:
                scope[letter] = value - offset if offset else value
                is_stepping = limit.lag and letter in limit.stepping
                if is_stepping and value - limit.lag < min(self.rules.starts.get(one, 1) for one in limit.behind):
                    return None
            elif key_of(self.value(pattern, scope)) != key_of(value):
                return None
        return scope if not limit.rule.guard.args or self.value(limit.rule.guard, scope) else None

    def _limits(self, family: Family, places: tuple[Value, ...]) -> Iterator[tuple[Stipulation, Scope, Value]]:
        """Those that apply and can be computed yet. The others are left to the checks."""
        for limit in self.rules.bounds.get(family, ()):
            try:
                scope = self._matched(limit, places)
                value = None if scope is None else self.value(limit.value, scope)
            except _Circular:
                continue
            if scope is not None:
                yield limit, scope, value

    def _shape(self, family: Family) -> list[int]:
        if not self.rules.kinds.ranks.get(family):
            return []
        shape = [whole(self.value(size, {})) for size in self.rules.kinds.shape(family)]
        if min(shape) < 1 or max(shape) > _LARGEST_SIDE // len(shape):
            raise TooCostly
        return shape

    def _at_random(self, role: Role, key: Key, places: tuple[Value, ...]) -> Value:
        family, is_random, label = role.family, role.is_random, role.family[0].removesuffix("()")
        shape = self._shape(family)
        if is_random and "signs" in self.rules.traits_at(label, key):
            signs = [2 * ONE * self.tossed((label, *key, *at), lambda: [HALF, HALF]) - 1 for at in _positions(shape)]
            return array(signs).reshape(shape) if shape else signs[0]
        coins = self.coins_of(label, key) if is_random else []
        outcome = tuple([self.tossed(coin, functools.partial(self.law, coin)) for coin in coins])
        if (mean := self._moment(self.rules.centres.get(family, []), key, places)) is None:
            return self._drawn(family, key, places, outcome)
        if not coins:
            found = algebra.add(mean, self._drawn(family, key, places, ()) * ZERO) if shape else mean
            self.drawn[family, key, ()] = found
            return found
        law = self.law(coins[-1])
        raw = [self._drawn(family, key, places, (*outcome[:-1], k, _RAW)) for k in range(len(law))]
        values = chance.centred(raw, law, mean)
        if (square := self._moment(self.rules.squares.get(family, []), key, places)) is not None:
            values = chance.spread(values, law, mean, square)
        self.drawn[family, key, outcome] = values[outcome[-1]]
        return values[outcome[-1]]

    def _moment(self, stated: list[Stipulation], key: Key, places: tuple[Value, ...]) -> Value | None:
        for moment in stated:
            if (scope := self._matched(moment, places)) is not None:
                return self._waited(
                    (family_of(moment.subject), key), functools.partial(self.value, moment.value, scope)
                )
        return None

    def _drawn(self, family: Family, key: Key, places: tuple[Value, ...], outcome: tuple[int, ...]) -> Value:
        if (found := self.drawn.get((family, key, outcome))) is None:
            label = family[0].removesuffix("()")
            prefix = (*family, *key)
            if outcome and "iid" in self.rules.traits_at(label, key):
                prefix = (self._owner(label), 0) if family[0] == label else family
            if outcome:
                prefix = (*prefix, f"outcome {outcome}")
            shape = self._shape(family)
            side = sum(k for k in outcome if k != _RAW) if outcome and self.draws.style == "coins" else None
            draw = functools.partial(self._array, shape=shape) if shape else functools.partial(self._number, side=side)
            found = self._waited((family, key, outcome), lambda: draw(family, prefix, places))
            self.drawn[family, key, outcome] = found
        return found

    def _number(
        self, family: Family, key: Key, places: tuple[Value, ...], span: Ends = _ANY, side: int | None = None
    ) -> Value:
        """A `side` of a coin puts a new value at one end of its range."""
        if "event" in self.rules.traits.get(family[0], ()):
            return self.atom(key, Ends(ZERO, ONE), {"index"})
        term = tuple(map(key_of, places)) if self.rules.confined else ()
        if (options := self.rules.values.get(family)) and self.rules.reaches("finite", family[0], term):
            return self.value(
                options.args[whole(self.atom(key, Ends(ZERO, fmpq(len(options.args) - 1)), {"index"}))], {}
            )
        for limit, _, end in self._limits(family, places):
            if limit.measure is not None or isinstance(end, Array):
                continue
            sign = limit.rule.fact.kind
            narrower = span.narrowed(near(end) if sign == "=" else inside(end, limit.side), limit.side, sign == "<")
            if not (narrower.is_empty and limit.value.names):  # then other names must move
                span = narrower
        if side is not None and span.low is not None and span.high is not None:
            self.atoms.setdefault(key, (span.low, span.high)[(side + self.draws.turn_of(key[:-1])) % 2])
        forms = self.rules.forms_at(family, term)
        return self.atom(key, span, forms if "whole" in forms else None)

    def _array(self, family: Family, key: Key, places: tuple[Value, ...], shape: list[int]) -> Value:
        forms, limits = self.rules.forms_at(family, tuple(map(key_of, places))), list(self._limits(family, places))
        positions = list(_positions(shape))
        if (*key, *positions[0]) not in self.atoms and len(shape) == 1 and "simplex" not in forms:
            self._suggest(key, shape[0], exact_norm=any(limit.measure for limit, _, _ in limits))
        entries: Family = (family[0], family[1] + len(shape))
        span = Ends(ZERO) if forms & {"simplex", "stochastic"} else _ANY
        if self.rules.is_restricted(entries):
            values = [self._number(entries, (*key, *at), (*places, *map(fmpq, at)), span) for at in positions]
        else:
            values = [self.atom((*key, *at), span) for at in positions]
        found = array(values).reshape(shape)
        if "simplex" in forms:
            found = found * numbers.inverse(found.sum())
        elif "stochastic" in forms:
            found = array(row * numbers.inverse(row.sum()) for row in found)
        elif "orthogonal" in forms:
            found = algebra.orthonormal(found)
        elif "projection" in forms:
            found = algebra.projection(found)
        elif "symmetric" in forms:
            found = self._symmetric(algebra.square(found), limits)
        if "diagonal" in forms:
            found = algebra.diagonal(algebra.diagonal(found))
        for limit, scope, end in limits:
            if limit.measure is not None and "simplex" not in forms:
                with suppress(_Circular):
                    centre = self.value(limit.centre, scope)
                    found = algebra.add(centre, self._scaled(algebra.add(found, -centre), limit, scope, end))
        if len(shape) == 1:
            self._vectors.append(found)
        if entries in self.rules.watched and not self.rules.kinds.ranks.get(entries):
            for at in positions:
                self.seen[entries].setdefault((*map(key_of, places), *at), (*places, *map(fmpq, at)))
        return found

    def _suggest(self, key: Key, size: int, *, exact_norm: bool) -> None:
        """Now and then a new vector is parallel to an earlier one, a corner of the cube, or of whole length."""
        alike = [one for one in self._vectors if len(one) == size]
        if alike and self.draws.style == "equal":
            entries = list(alike[-1])
        elif alike and self.draws.chance(0.7 if self.draws.style == "tied" else 0.15):
            entries = list(self.draws.pick(alike) * self.draws.pick((ONE, ONE, -ONE, 2 * ONE, HALF)))
        elif self.draws.chance(0.5 if self.draws.style in ("tied", "plain") and exact_norm else 0.05):
            entries = [self.draws.pick((ONE, -ONE)) for _ in range(size)]
        elif self.draws.chance(0.6 if exact_norm else 0.1):
            entries = self.draws.direction(size)
        else:
            return
        self.atoms.update({(*key, place): near(entry) for place, entry in enumerate(entries, 1)})

    def _symmetric(self, raw: Value, limits: list[tuple[Stipulation, Scope, Value]]) -> Value:
        for limit, _, end in sorted(limits, key=lambda found: found[0].side):
            if limit.rule.fact.kind in ("psd", "pd"):
                excess = raw.dot(raw.T)
                if limit.rule.fact.kind == "pd":
                    excess = excess + algebra.identity(len(raw)) * (raw[0, 0] * raw[0, 0] / 4 or ONE)
                return algebra.add(end, excess * -limit.side)
        return (raw + raw.T) * HALF

    def _scaled(self, found: Value, limit: Stipulation, scope: Scope, end: Value) -> Value:
        assert limit.measure is not None
        length = spectra.norm(found, self.order_of(limit.measure, scope))
        if length == 0 or (limit.side > 0 and length < end) or (limit.side < 0 and length > end):
            return found
        factor = end * numbers.inverse(length)
        if limit.side == 0:
            return found * factor
        return found * inside(
            factor * (1 - limit.side * fmpq(1, 16)) if limit.rule.fact.kind == "<" else factor, limit.side
        )

    def _owner(self, label: str) -> str:
        """The name whose law it shares."""
        first = self.rules.traits[label]["iid"]
        return first.label if first.kind == "name" else label

    def coins_of(self, label: str, key: Key) -> list[Coin]:
        """Those on which a random value depends. In a process, they are its own round and the one before."""
        traits = self.rules.traits_at(label, key)
        if "fixed" in traits:
            return []
        if "independent" in traits or "iid" in traits:
            return [(traits["with"].label if "with" in traits else label, *key)]
        if "adapted" not in traits or not key or not isinstance(key[0], int):
            return [_SHARED] if "apart" in traits else [*self._leaned_on(label, key), _SHARED]
        before: list[Coin] = [("#round", key[0] - 1)] if key[0] > 1 else []
        return before if "predictable" in traits else [*before, ("#round", key[0])]

    def _leaned_on(self, label: str, key: Key) -> list[Coin]:
        """Beside independent X_i, any other Y may depend on none, on one or on a few, as Y_i does on X_i."""
        terms = [
            (source, tuple(key[at] if x is None and at < len(key) else x or first for at, x in enumerate(term)))
            for source, term in self.rules.sources
            for first in (1, 2)
        ]
        if not (coins := list(dict.fromkeys(coin for one in terms for coin in self.coins_of(*one)))):
            return []
        options = [[], coins[:_MOST_LEANED_ON], *([coin] for coin in coins[1:])]
        return options[whole(self.atom(("#leans", label), Ends(ZERO, fmpq(len(options) - 1)), {"index"}))]

    def law(self, coin: Coin) -> list[fmpq]:
        traits = self.rules.traits.get(str(coin[0]), {})
        coin = (self._owner(str(coin[0])),) if "iid" in traits else coin
        most = 4 if coin == _SHARED else 3 if len(coin) == 1 and "iid" not in traits else 2
        return self.remembered(("#law", coin), lambda: self._chances(coin, most))  # type: ignore[no-any-return]

    def _chances(self, coin: Coin, most: int) -> list[fmpq]:
        if self.draws.style == "coins":
            self.atoms = {
                ("#outcomes", *coin): 2 * ONE,
                ("#weight", *coin, 0): ONE,
                ("#weight", *coin, 1): ONE,
            } | self.atoms
        count = whole(self.atom(("#outcomes", *coin), Ends(2 * ONE, fmpq(most)), {"index"}))
        weights = [self.atom(("#weight", *coin, k), Ends(ZERO, low_open=True)) for k in range(count)]
        total = sum(weights, ZERO)
        return [weight / total for weight in weights]


def key_of(value: Value) -> Hashable:
    """Equal for equal values. Values that differ by very little may share a key, and then a function's value too."""
    if type(value) is fmpq and value.q == 1:
        return int(value.p)
    if isinstance(value, algebra.ARRAYS):
        return tuple(map(key_of, algebra.entries(value)))
    return round(float(value if type(value) is fmpq and value.height_bits() < 900 else arb(near(value))), 12)


def _is_whole(value: Value) -> bool:
    return type(value) is fmpq and value.q == 1


def _positions(shape: list[int]) -> Iterator[tuple[int, ...]]:
    return itertools.product(*(range(1, side + 1) for side in shape))
