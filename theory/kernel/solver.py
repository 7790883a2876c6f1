"""Side conditions that need no calculus, as text for z3: logic, polynomials, and equal things having equal values.

A function that z3 does not know is left unspecified, and so is each mean and sum, as a function of those of its parts
that do not vary within it. That forgets things, so it can only lose proofs. z3 may use a premise at any values of its
variables.
"""

import functools
from collections.abc import Sequence
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from theory.decide.deadline import OutOfTime, run_within
from theory.kernel.printing import shown
from theory.kernel.search import LONG, SHORT, SHORT_WITH_PRODUCTS, SearchEffort
from theory.kernel.terms import (
    BINDERS,
    Apply,
    Every,
    Indicator,
    Mean,
    Name,
    Point,
    Private,
    Refused,
    Replaced,
    is_condition,
    is_free,
    is_positive,
    is_whole,
)

Premise = tuple[Any, tuple[Any, ...]]  # a condition, and the variables for all of whose values it holds
_Text = tuple[str, frozenset[str]]  # with the lines that declare its names, and say what is always true of its parts

_HIGHEST_POWER = 6
_SHORTCUT = 3.0  # seconds for a search whose failure only passes the question on
_SIGNS = {
    **{sympy.And: "and", sympy.Or: "or", sympy.Not: "not", sympy.Implies: "=>", sympy.Add: "+"},
    **{sympy.Eq: "=", sympy.Ne: "distinct", sympy.Le: "<=", sympy.Lt: "<", sympy.Ge: ">=", sympy.Gt: ">"},
}
_WHOLE = (
    "(declare-fun whole (Real) Bool)",
    "(declare-fun thing (Real) Bool)",  # true of everything: it marks the terms that z3 should try as witnesses
    "(whole 0.0)",
    "(forall ((n Real)) (! (=> (whole n) (>= n 0.0)) :pattern ((whole n))))",
    "(forall ((m Real) (n Real)) (! (=> (and (whole m) (whole n) (< m n)) (<= (+ m 1.0) n)) "
    ":pattern ((whole m) (whole n))))",
)


class Z3Solver:
    def __init__(self, seconds: float, *, linear: bool = False) -> None:
        """If `linear`, products are unspecified too."""
        self._seconds, self._linear = seconds, linear
        self._names: dict[Any, str] = {}
        self._texts: dict[Any, _Text] = {}

    def proves(self, claim: Any, premises: Sequence[Premise], *, at_length: bool = False) -> bool:
        goal, lines = self._text(claim)
        stated, general = [f"(not {goal})"], []
        counted = any(formula.has(Every) for formula in (claim, *(condition for condition, _ in premises)))
        for condition, variables in premises:
            text, more = self._text(condition)
            lines |= more
            stated.append(text)
            groups = [variables] if variables else []
            if counted and len(variables) > 1:  # a witness may stand for one variable, and leave the others be
                groups += [(variable,) for variable in variables if _mark(variable, condition)]
            general += [self._for_all(group, condition) for group in groups]
        counts = any("(whole x" in line or "(whole (x" in line for line in (*lines, *stated))
        lines |= set(_WHOLE if counts else _WHOLE[:2])
        declared = {line for line in lines if line.startswith("(declare")}
        ground = " ".join((*sorted(lines - declared), *stated))
        stages = dict.fromkeys((ground, " ".join((ground, *general))))
        problems = tuple(f"{''.join(sorted(declared))}(assert (and {stage}))" for stage in stages)
        search = LONG if at_length else SHORT if self._linear else SHORT_WITH_PRODUCTS
        is_shortcut = search is SHORT_WITH_PRODUCTS  # z3 does not count all its work on products, and can stall
        try:
            return _is_impossible(problems, search, min(self._seconds, _SHORTCUT) if is_shortcut else self._seconds)
        except OutOfTime as error:
            if is_shortcut:
                return False
            raise Refused(f"the prover could not decide whether {shown(claim)} ({error})", undecided=True) from None

    def _for_all(self, variables: Sequence[Any], condition: Any) -> str:
        """z3 tries the whole terms for a whole variable. Others it finds by matching, where it can."""
        names, text = [self._name(variable) for variable in variables], self._text(condition)[0]
        guards = [f"({mark} {self._name(one)})" for one in variables if (mark := _mark(one, condition))]
        body = f"(=> (and true {' '.join(guards)}) {text})"
        if len(guards) == len(variables) == 1:
            body = f"(! {body} :pattern ({guards[0]}))"
        return f"(forall ({''.join(f'({name} Real)' for name in names)}) {body})"

    def _name(self, key: Any) -> str:
        return self._names.setdefault(key, f"x{len(self._names)}")

    def _text(self, part: Any) -> _Text:
        if part not in self._texts:
            lines: set[str] = set()
            text = self._written(part, lines)
            lines.update(_always(part, text))
            self._texts[part] = text, frozenset(lines)
        return self._texts[part]

    def _written(self, part: Any, lines: set[str]) -> str:
        def text(inner: Any) -> str:
            written, more = self._text(inner)
            lines.update(more)
            return written

        def unspecified(key: Any, parts: Sequence[Any], sort: str = "Real") -> str:
            name = self._name(key)
            lines.add(f"(declare-fun {name} ({' '.join(['Real'] * len(parts))}) {sort})")
            numbers = (f"(ite {text(p)} 1.0 0.0)" if is_condition(p) else text(p) for p in parts)
            return f"({name} {' '.join(numbers)})" if parts else name

        if part is sympy.true or part is sympy.false:
            return str(part).lower()
        if part.is_Rational:
            return f"(/ {part.p}.0 {part.q}.0)" if part.p >= 0 else f"(- (/ {-part.p}.0 {part.q}.0))"
        if not part.args or isinstance(part, Private):  # things that happen to be equal need not be equally private
            return unspecified(part, (), "Bool" if is_condition(part) else "Real")
        if type(part) in _SIGNS:
            return f"({_SIGNS[type(part)]} {' '.join(map(text, part.args))})"
        if isinstance(part, Indicator):
            return f"(ite {text(part.args[0])} 1.0 0.0)"
        if isinstance(part, Every):
            text(point := part.args[0])
            text(part.args[1])
            return self._for_all([point], part.args[1])
        if isinstance(part, BINDERS):
            shape, parts = _shape(part, ())
            return unspecified(shape, parts)
        if isinstance(part, sympy.Abs):
            return f"(let ((a {text(part.args[0])})) (ite (>= a 0.0) a (- a)))"
        if isinstance(part, sympy.Max | sympy.Min):
            choice = "(let ((a {}) (b {})) (ite (" + (">=" if isinstance(part, sympy.Max) else "<=") + " a b) a b))"
            return functools.reduce(choice.format, map(text, part.args))
        if part.is_Mul and (gated := next((f for f in part.args if f.is_Add and f.has(Indicator)), None)):
            rest = sympy.Mul(*(factor for factor in part.args if factor is not gated))
            return f"(+ {' '.join(text(rest * term) for term in gated.args)})"
        if part.is_Mul:
            weight, factors = part.as_coeff_mul()
            gates = [text(factor.args[0]) for factor in factors if isinstance(factor, Indicator)]
            rest = [factor for factor in factors if not isinstance(factor, Indicator)]
            product = " ".join(map(text, rest))
            if self._linear and len(rest) > 1:
                product = unspecified(("*", len(rest)), rest)
            product = f"(* {text(weight)} 1.0 {product})"
            return f"(ite (and true {' '.join(gates)}) {product} 0.0)" if gates else product
        if (
            part.is_Pow
            and part.exp.is_Rational
            and not self._linear
            and max(abs(part.exp.p), part.exp.q) <= _HIGHEST_POWER
        ):
            x, (times, degree) = text(part.base), (part.exp.p, part.exp.q)
            if degree > 1:
                root = unspecified(("root", degree), [part.base])
                lines.add(f"(=> (>= {x} 0.0) (and (>= {root} 0.0) (= (* {f'{root} ' * degree}) {x})))")
                x = root
            if times < 0:
                inverse = unspecified(("inverse", degree), [part.base])
                lines.add(f"(or (= {x} 0.0) (and (= (* {x} {inverse}) 1.0) (= (> {x} 0.0) (> {inverse} 0.0))))")
                x = inverse
            return f"(* 1.0 {f'{x} ' * abs(times)})"
        written = unspecified((part.func, len(part.args)), part.args, "Bool" if is_condition(part) else "Real")
        if isinstance(part, Replaced):
            (sequence, place, entry), apply = map(text, part.args), self._name((Apply, 2))
            lines.add(f"(declare-fun {apply} (Real Real) Real)")
            there = f"(= ({apply} {written} n) (ite (= n {place}) {entry} ({apply} {sequence} n)))"
            lines.add(f"(forall ((n Real)) (! (=> (whole n) {there}) :pattern (({apply} {written} n))))")
        if isinstance(part, sympy.floor | sympy.ceiling):
            gap = f"(- {written} {text(part.args[0])})"
            gap = gap if isinstance(part, sympy.ceiling) else f"(- {gap})"
            lines.add(f"(and (<= 0.0 {gap}) (< {gap} 1.0))")
        return written


def _always(part: Any, text: str) -> list[str]:
    """What the form of a term says of it, wherever it is defined."""
    if not isinstance(part, sympy.Expr) or isinstance(part, Indicator):
        return []
    facts = [f"(thing {text})"] if isinstance(part, Name | Replaced) else []
    if _is_plainly_whole(part):
        facts.append(f"(whole {text})")
    if part.is_Number or part.is_Add or part.is_Mul:
        return facts
    if is_positive(part) or (isinstance(part, AppliedUndef) and part.is_positive):
        facts.append(f"(> {text} 0.0)")
    elif is_positive(part, or_zero=True):
        facts.append(f"(>= {text} 0.0)")
    if isinstance(part, Mean) and isinstance(part.args[2], Indicator):
        facts.append(f"(<= {text} 1.0)")
    return facts


def _is_plainly_whole(part: Any) -> bool:
    """sympy is slow to find that it cannot tell, so it is asked only where the answer may be yes."""
    if not (part.is_Atom or part.is_Pow) and part.has(sympy.Pow, *BINDERS):
        return False
    if (part.is_Add or part.is_Mul) and not all(term.is_integer for term in part.args):
        return False
    return is_whole(part)


def _mark(variable: Any, condition: Any) -> str:
    return "whole" if is_whole(variable) else "" if _is_exposed(variable, condition) else "thing"


def _is_exposed(point: Point, part: Any) -> bool:
    """Whether the point stands outside any further `every`, where z3 can match it."""
    return bool(part == point) or (
        not isinstance(part, Every) and any(_is_exposed(point, inner) for inner in part.args)
    )


def _multiplied_out(term: Any) -> Any:
    if not (term.is_Add or term.is_Mul):
        return term
    return sympy.expand_mul(term.func(*map(_multiplied_out, term.args)), deep=False)


def _shape(part: Any, points: tuple[Point, ...]) -> tuple[str, list[Any]]:
    """A formula with holes for its largest parts that are free of the points, and those parts."""

    def varies(inner: Any) -> bool:
        return any(is_free(point, inner) for point in points)

    if points and not varies(part):
        return "_", [part]
    if part in points:
        return f"#{points[::-1].index(part)}", []
    kind = f"{part.func.__module__}.{part.func.__name__}"
    if isinstance(part, BINDERS):
        *outer, point, body = part.args
        kind += f" {is_whole(point)} {outer.pop()}" if isinstance(part, Mean) else f" {is_whole(point)}"
        inner = [_shape(limit, points) if points else ("_", [limit]) for limit in outer]
        inner.append(_shape(body, (*points, point)))
    elif part.is_Add or part.is_Mul:
        inner = sorted((_shape(term, points) for term in part.args if varies(term)), key=lambda found: found[0])
        inner.append(("_", [part.func(*(term for term in part.args if not varies(term)))]))
    elif isinstance(part, sympy.exp):
        inner = [_shape(_multiplied_out(part.args[0]), points)]
    else:
        inner = [_shape(term, points) for term in part.args]
        if isinstance(part, sympy.And | sympy.Or):
            inner.sort(key=lambda found: found[0])
    return f"{kind}({','.join(shape for shape, _ in inner)})", [hole for _, holes in inner for hole in holes]


@functools.lru_cache(maxsize=4096)
def _is_impossible(problems: tuple[str, ...], search: SearchEffort, seconds: float) -> bool:
    return run_within(seconds, search.refutes, problems)
