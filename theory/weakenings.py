"""Bolder variants of a bound. Checks that still pass with one in its place do not pin the bound down."""

import itertools
import math
import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

import sympy
from sympy.core.function import AppliedUndef

from theory.bound import Bound
from theory.formulas import exact
from theory.formulas.inert import substitute
from theory.kernel.deriving import derive
from theory.kernel.terms import Refused
from theory.proving import prove
from theory.results import Statement, Step

_VALUES = [exact.meant(x) for x in (0.001, 0.02, 0.1, 0.3, 0.6, 0.9, 1, 2, 3, 8, 50, 500)]
_TRIES, _POINTS = 2000, 60
_SECONDS = 20.0  # for one side condition


@dataclass(frozen=True)
class Weakening:
    bound: Bound
    change: str
    formula: sympy.Expr

    def __str__(self) -> str:
        return f"{self.bound.name}, {self.change}"

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """Meanwhile, whatever calls or reads the bound gets this formula: reductions, guarantees and derivations."""
        state = vars(self.bound)
        saved, fields = dict(state), {name: state[name] for name in self.bound.__dataclass_fields__}
        kept = {name: getattr(self.bound, name) for name in ("parameters", "conditions", "functions", "_symbols")}
        try:
            state.clear()  # of all that was compiled from the old formula; it still takes the same arguments
            state.update(fields, **kept, formula=self.formula)
            yield
        finally:
            state.clear()
            state.update(saved)


def weakenings(bound: Bound) -> list[Weakening]:
    """A quarter of the bound, each term dropped and each logarithm dropped, where that makes it bolder."""
    if bound.sense == "exactly":
        return []
    upper = bound.sense == "at most"
    found = {bound.formula / 4: "a quarter of it"} if upper else {4 * bound.formula: "four times it"}
    for change, formula in _dropped(bound.formula):
        found.setdefault(formula, change)
    bolder = _bolder(bound, [formula for formula in found if not formula.has(sympy.zoo, sympy.nan)])
    changes = [found[formula] for formula in bolder]
    return [
        Weakening(
            bound, change if changes.count(change) == 1 else f"{change} ({changes[: index + 1].count(change)})", formula
        )
        for index, (change, formula) in enumerate(zip(changes, bolder, strict=True))
    ]


def against_proofs(statement: Statement, weakening: Weakening) -> Literal["broken", "unproved", "enough", "unseen"]:
    """With the weakening in place, a proof is `broken`, or `unproved` if the prover cannot tell. If all go through,
    it is `enough` when the derivation's theorem has changed, and otherwise `unseen`.
    """
    try:
        with weakening.in_place():
            new = weakening.bound.quoted
            weakened = statement.derivation and derive(statement.derivation, seconds=_SECONDS)
    except Refused as refusal:
        return "unproved" if refusal.undecided else "broken"
    swap = {weakening.bound.quoted: new}
    for step in statement.steps:
        weaker = Step(step.text, tuple(substitute(given, swap) for given in step.given), substitute(step.claim, swap))
        if weaker != step and (status := prove(weaker, seconds=_SECONDS).status) != "proved":
            return "unproved" if status == "unknown" else "broken"
    if weakened and statement.derivation:
        original = derive(statement.derivation)
        return "unseen" if (weakened.setting, weakened.goals) == (original.setting, original.goals) else "enough"
    return "unseen"


def _dropped(part: sympy.Expr) -> Iterator[tuple[str, sympy.Expr]]:
    """A factor under a logarithm counts as a term, and so does each side of a maximum."""
    if isinstance(part, AppliedUndef | sympy.binomial):
        return
    if isinstance(part, sympy.Add | sympy.Max | sympy.Min):
        for term in part.args:
            yield f"without the term {term}", part.func(*(other for other in part.args if other != term))
    elif isinstance(part, sympy.log):
        yield f"without {part}", sympy.S.One
        for factor in part.args[0].args if part.args[0].is_Mul else ():
            yield f"without the term {sympy.log(factor, evaluate=False)}", sympy.log(part.args[0] / factor)
    for index, inner in enumerate(part.args):
        for change, new in _dropped(inner):
            with suppress(ValueError):  # a maximum refuses a part that is no longer a real number
                yield change, part.func(*part.args[:index], new, *part.args[index + 1 :])


def _bolder(bound: Bound, candidates: list[sympy.Expr]) -> list[sympy.Expr]:
    """Those that claim more somewhere, on values that meet the bound's conditions and are the same in every run."""
    conditions = Bound(bound.name, sympy.Tuple(*bound.conditions)).quoted
    symbols = sorted(bound.quoted.free_symbols | conditions.free_symbols, key=str)
    rng = random.Random(0)
    tried = ({symbol: rng.choice(_VALUES) for symbol in symbols} for _ in range(_TRIES))
    allowed = (point for point in tried if all(exact.is_met(condition, point) for condition in conditions))
    points = list(itertools.islice(allowed, _POINTS))

    def values(formula: sympy.Expr) -> list[float]:
        quoted = Bound(bound.name, formula).quoted
        found = (exact.as_float(quoted, point) for point in points)
        return [math.ceil(value) if bound.whole and math.isfinite(value) else value for value in found]

    old, sign = values(bound.formula), 1 if bound.sense == "at most" else -1
    if not any(map(math.isfinite, old)):  # nothing to judge by
        return candidates
    return [new for new in candidates if any(sign * (a - b) > 1e-9 for a, b in zip(old, values(new), strict=True))]
