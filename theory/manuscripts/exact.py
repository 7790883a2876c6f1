"""Links that are plain inequalities or equalities.

One holds if it is proved on the widest range that the names allow, and fails if it has a counterexample in the
narrow range that they usually have. Between the two, the author is asked for the range.
"""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from theory import exact
from theory.asymptotics.answers import Answer
from theory.asymptotics.region import is_count
from theory.asymptotics.unknowns import Unknowns, tied
from theory.inert import substitute
from theory.manuscripts.ranges import Stated, relations_of, stated_of
from theory.manuscripts.reading import Claim
from theory.parsing.conditions import Monotone, Relation, Whole, relation, sides_of
from theory.parsing.formulas import render
from theory.results import Step
from theory.solver import Proof, prove

LASTING = "each given lasts until the end of its environment, and adds to the earlier ones"


@dataclass(frozen=True)
class _Setting:
    stated: dict[Expr, Stated]
    given: tuple[Relation, ...]  # with what is assumed
    seconds: float

    def where(self, more: Iterable[Relation]) -> "_Setting":
        return replace(self, given=(*self.given, *more))

    def prove(self, claim: Relation, *, whole: bool = False) -> Proof:
        """With `whole`, every variable that seems to count something is an integer."""
        symbols = {variable: self._symbol(entry, whole) for variable, entry in self.stated.items()}

        def written(part: Relation) -> sympy.Basic:
            sides = (substitute(side, symbols) for side in (part.left, part.right))
            return sympy.Rel(*sides, "==" if part.sign == "=" else part.sign, evaluate=False)

        try:
            step = Step("link", tuple(map(written, self.given)), written(claim))
        except TypeError:  # sympy refuses to compare what is not real
            return Proof("unknown", "a side is not defined under these conditions")
        return prove(step, seconds=self.seconds, named_ranges=False)

    def pinned(self, proof: Proof, variables: Iterable[Expr]) -> "_Setting":
        return self.where(Relation(v, "=", proof.point[v.name]) for v in variables if v.name in proof.point)

    def _symbol(self, entry: Stated, whole: bool) -> Expr:
        ends = [r for r in self.given if r.right == entry.variable and r.left.is_Rational]
        positive = any(r.left > 0 or (r.left == 0 and r.sign == "<") for r in ends)
        sign = "positive" if positive else "nonnegative" if any(r.left == 0 for r in ends) else "real"
        kind = {"integer": True} if entry.whole or (whole and entry.counts) else {}
        return sympy.Symbol(entry.variable.name, **{sign: True}, **kind)


def decide_exactly(claim: Claim, sign: str, seconds: float) -> Answer:
    conditions = list(dict.fromkeys([*claim.conditions, *_whole_lengths(claim)]))
    unknowns = Unknowns(claim.sides, conditions, signed=True)
    goal = relation(unknowns.named(claim.left), sign, unknowns.named(claim.right))
    formulas = (goal.left, goal.right, *unknowns.arguments(), *unknowns.symbols.values())
    stated = stated_of(formulas, unknowns.conditions, claim.sizes)
    assumed = [end for entry in stated.values() for end in entry.assumed()]
    setting = _Setting(stated, (*relations_of(unknowns.conditions), *assumed), seconds)
    region = (*map(str, unknowns.conditions), *(f"{end} (assumed)" for end in assumed))
    answer = Answer("unknown", f"{render(claim.left)} {sign} {render(claim.right)}", region)

    shows = functools.cache(lambda need, facts: setting.where(facts).prove(need).status == "proved")
    forms, facts = unknowns.closed_forms(shows), unknowns.facts(shows)
    goal = _with(goal, forms)
    proof = setting.where(facts).prove(goal)
    loose = tied(sides_of([goal, *relations_of(unknowns.conditions)]).free_symbols)
    totals = {symbol: value for value, symbol in unknowns.symbols.items() if isinstance(value, sympy.Sum)}
    if proof.status in ("refuted", "unknown") and loose and {*loose} <= totals.keys():  # the prover knows sums too
        goal, *given = (_with(r, totals) for r in (goal, *setting.given))
        setting, loose = _Setting({v: stated[v] for v in stated if v not in totals}, tuple(given), seconds), []
        proof = setting.prove(goal)
    if proof.status == "proved":
        return replace(answer, status="holds", argument=(proof.reason,))
    if proof.status == "vacuous":
        return replace(answer, reason=f"no values satisfy these conditions together; {LASTING}")
    found = _despite(loose, goal, setting, facts, proof, claim) if loose else _refutation(goal, setting, proof)
    if found.status != "refuted":
        return replace(answer, reason=found.reason)
    point = {name: render(value) for name, value in found.point.items()}
    left, right = (goal.right, goal.left) if sign.startswith(">") else (goal.left, goal.right)
    reason = "" if point else "it is false as it stands"
    return replace(answer, status="fails", point=point, values=_values(left, right, found.point), reason=reason)


def _whole_lengths(claim: Claim) -> list[Whole]:
    """The n of a sum that runs up to n or 2n - 1 is whole. The x of one that runs up to ceil(x) or x n need not be."""
    ends = [total.limits[0][2] for total in sympy.ordered(claim.sides.atoms(sympy.Sum))]
    variables = ((v, end) for end in ends if end.is_polynomial() for v in sympy.ordered(end.free_symbols))
    return [Whole(v) for v, end in variables if end.free_symbols == {v} or is_count(v)]


def _values(left: Expr, right: Expr, point: Mapping[str, Expr]) -> tuple[tuple[str, str], ...]:
    """Each side as a short fraction, or else to enough digits to tell the two apart. Empty if that cannot be done."""
    at = {symbol: point[symbol.name] for symbol in left.free_symbols | right.free_symbols if symbol.name in point}
    fractions = [exact.rational(side, at) for side in (left, right)]
    ends = [
        (x,) if x is not None else exact.enclosure(s, 140, at) for x, s in zip(fractions, (left, right), strict=True)
    ]
    numbers = [sympy.Rational(end[0]) for end in ends if end]
    if len(numbers) < 2:
        return ()
    digits = next((n for n in range(4, 40) if len({str(x.evalf(n)) for x in numbers}) == 2), 4)
    short = [x is not None and abs(x.numerator) * x.denominator < 10**12 for x in fractions]
    shown = (str(x) if exactly else f"about {x.evalf(digits)!s}" for x, exactly in zip(numbers, short, strict=True))
    return tuple(zip(("left", "right"), shown, strict=True))


def _refutation(goal: Relation, setting: _Setting, wide: Proof) -> Proof:
    """A counterexample that the author cannot dismiss, or why there is none. `wide` is the answer on the wide range."""
    typical = setting.where(end for entry in setting.stated.values() for end in entry.typical())
    narrow = wide if typical == setting else typical.prove(goal)
    if narrow.status == "vacuous":
        typical, narrow = setting, wide
    counts = [variable for variable, entry in setting.stated.items() if entry.counts and variable.name in narrow.point]
    broken = [count.name for count in counts if not narrow.point[count.name].is_Integer]
    if narrow.status == "refuted" and broken:
        advice = f"it is false at {_at(narrow)}; if that is not meant, give {', '.join(broken)} integer"
        whole = typical.prove(goal, whole=True)
        return whole if whole.status == "refuted" else narrow if whole.status == "vacuous" else Proof("unknown", advice)
    if narrow.status != "refuted" and wide.status == "refuted":
        names = ", ".join(variable.name for variable, entry in setting.stated.items() if entry.silent)
        return Proof("unknown", f"it is false at {_at(wide)}, which may not be meant; give the range of {names}")
    return narrow if narrow.status == "refuted" else wide


def _despite(
    loose: list[Expr], goal: Relation, setting: _Setting, facts: list[Relation], wide: Proof, claim: Claim
) -> Proof:
    """A link that compares unknown values fails if, at some point, the reverse holds whatever they are."""
    monotone = any(isinstance(condition, Monotone) for condition in claim.conditions)
    ordered = sides_of(facts).free_symbols if monotone else set()
    if all(symbol in ordered or (goal.left.has(symbol) and goal.right.has(symbol)) for symbol in loose):
        setting = setting.where(facts)
        free = _refutation(goal, setting, wide)
        there = setting.pinned(free, setting.stated.keys() - {*loose})
        if free.status == "refuted" and not sympy.expand(goal.left - goal.right, multinomial=False).has(*loose):
            return free
        reverse = Relation(goal.right, "<=", goal.left)
        if free.status == "refuted" and goal.sign == "<=" and there.prove(reverse).status == "proved":
            return free
    return Proof("unknown", f"it depends on {' and '.join(map(str, loose))}, of which too little is stated")


def _with(part: Relation, values: dict[Expr, Expr]) -> Relation:
    return Relation(substitute(part.left, values), part.sign, substitute(part.right, values))


def _at(proof: Proof) -> str:
    return ", ".join(f"{name} = {render(value)}" for name, value in proof.point.items())
