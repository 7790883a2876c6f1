"""The value of a formula, once its names have values. A statement has the value 1 or 0."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeVar

from flint import arb, fmpq

from theory.decide.cases.conditions.rules import CaseRules
from theory.decide.cases.terms import Scope, places_of
from theory.decide.cases.values import algebra, approximation, chance, numbers, spectra, suprema
from theory.decide.cases.values.algebra import Array, Value, array, scalar
from theory.decide.cases.values.evaluator import Coin
from theory.decide.cases.values.numbers import ONE, ZERO, Discard, Dual, TooCostly, sign, whole
from theory.formulas.structure import INFINITY, Node

T = TypeVar("T")
MOST_WORK = 12_000  # for one case, in values computed
_SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), "!=": (-1, 1)}


@dataclass
class _Branch:
    """Where one expectation has got to among its outcomes."""

    kept: Callable[[Coin], bool] | None  # the coins that it leaves to the expectations around it
    outcome: dict[Coin, int] = field(default_factory=dict)
    weight: fmpq = ONE
    pending: list[tuple[dict[Coin, int], fmpq]] = field(default_factory=list)


@functools.lru_cache(maxsize=4096)
def _fraction(text: str) -> fmpq:
    return fmpq(*Fraction(text).as_integer_ratio())


class Evaluation(ABC):
    """Unless it must be `sure`, a searched extreme or an integral is a ball that very likely holds its value."""

    def __init__(self, rules: CaseRules, *, sure: bool) -> None:
        self.rules, self.sure = rules, sure
        self.work, self.most_work = 0, MOST_WORK * (20 if sure else 1)
        self.known: dict[Hashable, Value] = {}  # under this outcome
        self.certain: dict[Hashable, Value] = {}  # under every outcome
        self.coins_read = 0  # a value is certain if this did not rise while it was computed
        self._branches: list[_Branch] = []
        self.edges: list[Value] = []  # the gap in each comparison so far; values jump where one changes its sign
        self.plural: set[Node] = set()  # the binders that have run over more than one index
        self._depth = 0

    @abstractmethod
    def lookup(self, reference: Node, places: tuple[Value, ...]) -> Value:
        """The value of a name, at these indices or arguments."""

    @abstractmethod
    def is_quadratic(self, call: Node) -> bool:
        """Is the function drawn as a formula, and of degree 2 at most in this case?"""

    def value(self, formula: Node, scope: Scope) -> Value:
        found = _METHODS.get(formula.kind, _meaningless)(self, formula, scope)
        self.work += 1
        if type(found) is Array:
            self.work += found.size * found.ndim
            if formula.kind in ("mul", "hadamard", "pow") and any(numbers.tidy(x) is not x for x in found.flat):
                return array(map(numbers.tidy, found.flat)).reshape(found.shape)
        return found

    def number(self, formula: Node, scope: Scope) -> Value:
        return scalar(self.value(formula, scope))

    def check_work(self) -> None:
        if self.work > self.most_work:
            raise TooCostly

    def remembered(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if (found := self.certain.get(key)) is not None:
            return found
        before = self.coins_read
        if (found := self.known.get(key)) is None:
            found = compute()
            (self.certain if self.coins_read == before else self.known)[key] = found
        else:
            self.coins_read += 1
        return found

    def edges_in(self, compute: Callable[[], object]) -> list[Value]:
        """Of all the comparisons that it makes, so nothing may be remembered from before."""
        outer = self.edges, self.known, self.certain
        self.edges, self.known, self.certain = [], {}, {}
        try:
            compute()
            return self.edges
        finally:
            self.edges, self.known, self.certain = outer

    def tossed(self, coin: Coin, law: Callable[[], list[fmpq]]) -> int:
        """A coin that is needed for the first time shows its first side. The other sides wait for their turn."""
        self.coins_read += 1
        for branch in reversed(self._branches):
            if not (branch.kept and branch.kept(coin)):
                break
        else:
            raise Discard("a random value stands where a fixed one is needed")
        if coin not in branch.outcome:
            (first, share), *others = [(side, p) for side, p in enumerate(law()) if p]
            branch.pending += [(branch.outcome | {coin: side}, branch.weight * p) for side, p in reversed(others)]
            branch.outcome[coin], branch.weight = first, branch.weight * share
        return branch.outcome[coin]

    def outcomes(self, compute: Callable[[], T], kept: Callable[[Coin], bool] | None = None) -> list[tuple[fmpq, T]]:
        """The result under each outcome, with its probability. Only the coins that are needed are tossed.

        Those that are `kept` stay as they are.
        """
        branch, known, before, found = _Branch(kept, pending=[({}, ONE)]), self.known, self.coins_read, []
        self._branches.append(branch)
        try:
            while branch.pending:
                (branch.outcome, branch.weight), self.known = branch.pending.pop(), {}
                self.check_work()
                self.work += 3
                result = compute()
                found.append((branch.weight, result))
        finally:
            self._branches.pop()
            self.known = known
        if not kept:
            self.coins_read = before
        return found

    def _name(self, formula: Node, scope: Scope) -> Value:
        if not formula.args:
            found = scope.get(formula.label)
            if found is None and (found := self.certain.get(((formula.label, 0), ()))) is None:
                return self.lookup(formula, ())
            return found
        places = tuple([self.value(index, scope) for index in formula.args])
        if isinstance(container := scope.get(formula.label), Array) and container.ndim == len(places):
            return self.entry(container, places)
        found = self.certain.get(((formula.label, len(places)), tuple(map(whole, places))))
        return self.lookup(formula, places) if found is None else found

    def _call(self, formula: Node, scope: Scope) -> Value:
        if formula.args[0].label in scope:
            raise Discard("it ranges over functions")
        return self.lookup(formula, tuple([self.value(place, scope) for place in places_of(formula)]))

    def entry(self, container: Value, places: tuple[Value, ...]) -> Value:
        at = tuple([whole(place) - 1 for place in places])
        if not isinstance(container, Array) or len(at) > container.ndim:
            raise Discard("it takes an entry of what has none")
        for index, side in zip(at, container.shape, strict=False):
            if not 0 <= index < side:
                raise Discard("an index lies outside its vector")
        return container[at]

    def _add(self, formula: Node, scope: Scope) -> Value:
        total = self.value(formula.args[0], scope)
        for term in formula.args[1:]:
            total = algebra.add(total, self.value(term, scope))
        return numbers.tidy(total)

    def _mul(self, formula: Node, scope: Scope) -> Value:
        total = self.value(formula.args[0], scope)
        for factor in formula.args[1:]:
            if type(total) is fmpq and not total and _is_spared_by_zero(factor):
                continue
            total = algebra.multiply(total, self.value(factor, scope))
        return numbers.tidy(total)

    def _div(self, formula: Node, scope: Scope) -> Value:
        if formula.args[0].kind == formula.args[1].kind == "log":
            return numbers.log_to_base(*(self.number(part.args[0], scope) for part in formula.args))
        return algebra.multiply(
            self.value(formula.args[0], scope), numbers.inverse(self.number(formula.args[1], scope))
        )

    def _pow(self, formula: Node, scope: Scope) -> Value:
        base, exponent = formula.args[0], self.number(formula.args[1], scope)
        if base.kind == "norm":  # its square is a fraction
            return spectra.norm(self.value(base.args[0], scope), self.order_of(base, scope), exponent)
        return algebra.power(self.value(base, scope), exponent)

    def order_of(self, norm: Node, scope: Scope) -> Value:
        if norm.label in ("F", "TV", "nuclear"):
            return norm.label
        if not norm.args[1:]:
            return 2 * ONE
        return None if norm.args[1] == INFINITY else self.value(norm.args[1], scope)

    def scopes_of(self, formula: Node, scope: Scope) -> Iterator[Scope]:
        """The scopes of a binder over indices."""
        _, domain, wanted = formula.args
        if domain.kind == "finite":
            values: Any = [self.value(option, scope) for option in domain.args]
        else:
            low, high = (whole(self.value(end, scope)) for end in domain.args)
            values = map(fmpq, range(low, high + 1))
            if low < high:
                self.plural.add(formula)
        for value in values:
            self.check_work()
            self.work += 1
            inner = {**scope, formula.label: value}
            if not wanted.args or self.value(wanted, inner):
                yield inner

    def _least(self, formula: Node, scope: Scope) -> Value:
        """A search for a minimiser compares each term with it."""
        return self._once(formula, scope, self._fold)

    def _fold(self, formula: Node, scope: Scope) -> Value:
        if formula.args[1].args[-1] == INFINITY:
            return approximation.series(self, formula, scope)
        body, span, wanted = formula.args
        if formula.kind == "sum" and span.kind == "integers" and not wanted.args and formula.label not in body.labels:
            low, high = (whole(self.value(end, scope)) for end in span.args)
            return algebra.multiply(self.value(body, scope), fmpq(high - low + 1)) if low <= high else ZERO
        terms = [self.value(body, inner) for inner in self.scopes_of(formula, scope)]
        if formula.kind == "list":
            return algebra.stacked(*terms)
        combine, empty = _FOLDS[formula.kind]
        if not terms and empty is None:
            raise Discard("it takes a maximum or minimum of nothing")
        return functools.reduce(lambda a, b: numbers.tidy(combine(a, b)), terms) if terms else empty

    def _compare(self, formula: Node, scope: Scope) -> Value:
        gap = algebra.add(self.value(formula.args[0], scope), algebra.negative(self.value(formula.args[1], scope)))
        found = [sign(entry) in _SIGNS[formula.kind] for entry in algebra.entries(gap)]
        self.edges += algebra.entries(gap)
        return fmpq(int(any(found) if formula.kind == "!=" else all(found)))

    def _member(self, formula: Node, scope: Scope) -> Value:
        x, domain = self.number(formula.args[0], scope), formula.args[1]
        if domain.kind == "finite":
            return fmpq(int(any(sign(x - self.number(option, scope)) == 0 for option in domain.args)))
        if domain.kind not in ("interval", "integers"):
            raise Discard("membership in this set is not computed")
        ends = zip(domain.args, (1, -1), domain.label or "[]", strict=True)
        gaps = [(side * (x - self.number(end, scope)), mark) for end, side, mark in ends if not any(end.find("inf"))]
        self.edges += [gap for gap, _ in gaps]
        is_inside = all(sign(gap) > 0 or (sign(gap) == 0 and mark in "[]") for gap, mark in gaps)
        return fmpq(int(is_inside and (domain.kind == "interval" or numbers.floor(x) == x)))

    def truth(self, formula: Node, scope: Scope) -> bool:
        if type(found := self.value(formula, scope)) is not fmpq or found not in (0, 1):
            raise Discard("it takes a number for an event")
        return bool(found)

    def _cases(self, formula: Node, scope: Scope) -> Value:
        for value, when in zip(formula.args[::2], formula.args[1::2], strict=True):
            if self.truth(when, scope):
                return self.value(value, scope)
        raise Discard("none of its cases applies")

    def _mean(self, formula: Node, scope: Scope) -> Value:
        """Within another expectation, the same one is needed under each outcome."""
        return self._once(formula, scope, functools.partial(chance.mean, self))

    def _once(self, formula: Node, scope: Scope, compute: Callable[[Node, Scope], Value]) -> Value:
        places = [(label, scope[label]) for label in formula.labels if label in scope]
        if not all(type(place) is fmpq for _, place in places):
            return compute(formula, scope)
        return self.remembered((formula, str(places)), lambda: compute(formula, scope))

    def slope(self, compute: Callable[[Value], Value], at: Value) -> Value:
        """The derivative by a number, or the array of those by each entry."""
        if isinstance(at, Array):

            def moved(place: int, x: Value) -> Value:
                return compute(array(x if i == place else entry for i, entry in enumerate(at.flat)).reshape(at.shape))

            found = array(self.slope(functools.partial(moved, place), entry) for place, entry in enumerate(at.flat))
            return found.reshape(at.shape) if found.ndim == 1 else found
        self._depth += 1
        try:
            result = compute(Dual(scalar(at), ONE, self._depth))
            slopes = [x.slope if type(x) is Dual and x.depth == self._depth else ZERO for x in algebra.entries(result)]
        finally:
            self._depth -= 1
        return array(slopes).reshape(result.shape) if isinstance(result, Array) else slopes[0]

    def _derivative(self, formula: Node, scope: Scope) -> Value:
        body, at = formula.args
        return self.slope(lambda x: self.value(body, {**scope, formula.label: x}), self.value(at, scope))

    def _gradient(self, formula: Node, scope: Scope) -> Value:
        call = formula.args[0]
        return self.derived(call, tuple(self.value(place, scope) for place in places_of(call)), int(formula.label))

    def derived(self, call: Node, places: tuple[Value, ...], order: int) -> Value:
        """The derivative of a function by its last argument."""

        def at(depth: int, x: Value) -> Value:
            self.work += 4
            return self.slope(functools.partial(at, depth - 1), x) if depth else self.lookup(call, (*places[:-1], x))

        return at(order, places[-1])

    def _size(self, stated: tuple[Node, ...], scope: Scope) -> int:
        if not 0 < (size := whole(self.value(stated[0] if stated else self.rules.kinds.dimension, scope))) < 9:
            raise TooCostly
        return size

    def _basis(self, formula: Node, scope: Scope) -> Value:
        return self.entry(algebra.identity(self._size((), scope)), (self.value(formula.args[0], scope),))


def _is_spared_by_zero(factor: Node) -> bool:
    """0 log 0 is 0, in any base."""
    return (factor.args[0] if factor.kind == "div" else factor).kind in ("log", "entropy")


def _of_values(compute: Callable[..., Value]) -> Callable[[Evaluation, Node, Scope], Value]:
    return lambda self, formula, scope: compute(*[self.value(part, scope) for part in formula.args])


def _of_numbers(compute: Callable[..., Value]) -> Callable[[Evaluation, Node, Scope], Value]:
    return lambda self, formula, scope: compute(*[self.number(part, scope) for part in formula.args])


def _meaningless(*_: object) -> Value:
    raise Discard("a part of it is infinite, or no number")


_FOLDS: dict[str, tuple[Callable[[Value, Value], Value], Value]] = {
    "sum": (algebra.add, ZERO),
    "prod": (algebra.multiply, ONE),
    "sup": (lambda a, b: numbers.larger(scalar(a), scalar(b)), None),
    "least": (lambda a, b: numbers.smaller(scalar(a), scalar(b)), None),
    "any": (numbers.larger, ZERO),
    "all": (numbers.smaller, ONE),
}
_METHODS: dict[str, Callable[[Any, Node, Scope], Value]] = {
    "number": lambda _, formula, __: _fraction(formula.label),
    "e": lambda *_: arb(1).exp(),
    "pi": lambda *_: arb.pi(),
    "ones": lambda self, formula, scope: array([ONE] * self._size(formula.args, scope)),
    "identity": lambda self, formula, scope: algebra.identity(self._size(formula.args, scope)),
    "name": Evaluation._name,
    "call": Evaluation._call,
    "entry": lambda self, f, scope: self.entry(
        self.value(f.args[0], scope), [self.value(x, scope) for x in f.args[1:]]
    ),
    "add": Evaluation._add,
    "neg": lambda self, formula, scope: algebra.negative(self.value(formula.args[0], scope)),
    "mul": Evaluation._mul,
    "div": Evaluation._div,
    "pow": Evaluation._pow,
    **{kind: _of_numbers(compute) for kind, compute in numbers.OF_ONE.items()},
    "abs": _of_values(algebra.absolute),
    "mod": _of_numbers(lambda x, y: x - y * numbers.floor(x * numbers.inverse(y))),
    "entrywise": _of_values(functools.partial(algebra.each, numbers.absolute)),
    "log": _of_values(functools.partial(algebra.each, numbers.log)),
    "exp": lambda self, f, scope: spectra.exponential(self.value(f.args[0], scope), by_entries=f.label == "entries"),
    **{kind: _of_values(functools.partial(algebra.each, numbers.OF_ONE[kind])) for kind in ("positive", "sign")},
    "vector": _of_values(algebra.stacked),
    "matrix": _of_values(algebra.matrix),
    "cases": Evaluation._cases,
    "place": _of_values(scalar),
    "basis": Evaluation._basis,
    "diagonal": _of_values(algebra.diagonal),
    "singulars": _of_values(spectra.singular_values),
    "singular": lambda self, f, scope: spectra.singular_values(self.value(f.args[0], scope))[-(f.label == "min")],
    "rank": _of_values(spectra.rank),
    "pinv": _of_values(spectra.pseudo_inverse),
    "limit": approximation.limit,
    "binomial": _of_numbers(numbers.binomial),
    "max": _of_numbers(lambda *values: functools.reduce(numbers.larger, values)),
    "min": _of_numbers(lambda *values: functools.reduce(numbers.smaller, values)),
    "norm": lambda self, formula, scope: spectra.norm(
        self.value(formula.args[0], scope), self.order_of(formula, scope)
    ),
    "inner": _of_values(algebra.inner),
    "transpose": _of_values(algebra.transpose),
    "trace": _of_values(lambda x: algebra.square(x).trace() if isinstance(x, Array) else scalar(x)),
    "det": _of_values(lambda x: algebra.determinant(algebra.square(x))),
    "eigenvalues": _of_values(spectra.eigenvalues),
    "eigenvalue": lambda self, f, scope: spectra.eigenvalues(self.value(f.args[0], scope))[-(f.label == "min")],
    **dict.fromkeys((*_FOLDS, "list"), Evaluation._fold),
    "least": Evaluation._least,
    "hadamard": _of_values(algebra.entrywise),
    **dict.fromkeys(_SIGNS, Evaluation._compare),
    "in": Evaluation._member,
    "and": lambda self, formula, scope: fmpq(int(all(self.truth(part, scope) for part in formula.args))),
    "or": lambda self, formula, scope: fmpq(int(any(self.truth(part, scope) for part in formula.args))),
    "not": lambda self, formula, scope: fmpq(int(not self.truth(formula.args[0], scope))),
    "indicator": lambda self, formula, scope: fmpq(int(self.truth(formula.args[0], scope))),
    "mean": Evaluation._mean,
    "copies": _of_values(chance.copies),
    "variance": chance.variance,
    "entropy": chance.entropy,
    **dict.fromkeys(("kl", "tv", "renyi"), chance.divergence),
    "derivative": Evaluation._derivative,
    "gradient": Evaluation._gradient,
    "integral": approximation.integral,
    "extreme": suprema.supremum,
}
