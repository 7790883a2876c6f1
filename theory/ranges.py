"""What a name implies. No other file gives a variable a range, a sign or whole values because of what it is called.

The policy has three parts.

1. What the conditions state replaces what the name suggests.
2. The firm conventions need no declaration: eps and delta are small, and the usual counts are at least 1.
3. Any other name has several plausible readings. An answer must not depend on which of them is meant.
"""

import itertools
import math
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import sympy
from sympy import Expr

from theory.formulas.conditions import (
    Claim,
    Condition,
    HeldConstant,
    Range,
    Relation,
    Whole,
    formulas_of,
    from_sympy,
    relations_of,
)
from theory.formulas.exact import order
from theory.formulas.greek import GREEK
from theory.formulas.intervals import as_bound, is_empty, narrowed
from theory.formulas.opaque import Quantity

T = TypeVar("T")

_FIRMLY_SMALL = ("eps", "delta")
_SMALL = (*_FIRMLY_SMALL, "alpha", "eta", "gamma")
_OFTEN_SMALL = {*_SMALL, "beta", "rho", "Delta", "sigma", "mu", "lambda", "nu", "xi", "zeta", "theta", "phi", "tau"}
_OFTEN_SMALL |= {"p", "q", "gap", "err", "tol", "OPT", "opt", "SNR", "MSE", "KL", "TV"}
_LARGE = {*"tACFHQSUVWXYZ", "ell", "kappa", "omega", "Pi"}  # times, and the sizes of sets; so is any other word
# Of the values of functions, only sample sizes and dimensions: d(x, y) is a distance, and k(x, y) a kernel.
_COUNT = re.compile(
    r"(?:[ijkmnKMNT](?:_\w+|_\{.*\})?|d_?\d*|d_VC)$|(?:Pi|VC|Ldim|dim|rank|nnz)(?:$|[_(])|[mnN](?:_\w+)?\(.*eps"
)
_MAY_COUNT = re.compile(r"(?:[lrstAHS]|ell)(?:$|_)")  # if it is given to be at least 1
_CONSTANT = re.compile(r"[Cc](?:$|[_\d])")
_SHARED_SIZES = ("d", "H", "K")  # of `theory.symbols`
_LIKE_LETTERS = (("a", "b", "c"), ("p", "q"), ("u", "v", "w"), ("x", "y", "z"))
MOST_READINGS = 64
_ZERO, _ONE, _TWO, _QUARTER = sympy.S.Zero, sympy.S.One, sympy.Integer(2), sympy.Rational(1, 4)

# The parameters of a statement: their ranges in its audit, which way its sample sizes move, and which are whole.
_SMALL_IN_STATEMENTS = (*_SMALL, "tau", "eps_alpha", "eps_gamma", "Delta")
_IN_STATEMENTS = {"A": (_ZERO, sympy.oo), "p": (_ZERO, _ONE)} | dict.fromkeys(_SMALL_IN_STATEMENTS, (_ZERO, _QUARTER))
_IN_STATEMENTS |= dict.fromkeys(("d", "k", "B", "c", "c1"), (_ONE, sympy.oo))
DIRECTIONS = {
    **dict.fromkeys(("eps", "delta", "alpha", "tau", "eps_alpha", "eps_gamma", "Delta", "A"), -1),
    **dict.fromkeys(("d", "H", "K", "B", "c"), 1),
}
WHOLE_IN_STATEMENTS = ("d", "H", "Y", "n", "k", "K", "V")


def in_statements(symbol: Expr) -> Range:
    low, high = _IN_STATEMENTS.get(symbol.name, (_TWO, sympy.oo))
    return Range(symbol, low, high, low == 0, high == sympy.oo)


def is_count(name: str) -> bool:
    return bool(_COUNT.match(name))


def is_small(name: str) -> bool:
    return name in _SMALL


def is_constant(name: str) -> bool:
    """C and c_1 usually stand for some constant, and not for any number."""
    return bool(_CONSTANT.match(name))


def _named(pattern: str) -> Callable[[str], bool]:
    """Whether a name is one of these, under any accents and marks."""
    compiled = re.compile(rf"(?:{pattern})(?:_|$)")
    return lambda name: bool(compiled.match(name))


# What small cases take a name for where neither the conditions nor its use tell.
is_index = _named("[abhijklmnrstKMNT]|ell|tau|I|#.*")  # in a subscript, where any other letter is a label
is_counter = _named("[ijkmn]$")  # an index even where it is no subscript
is_size = _named(r"(?:[dmnKMNT]|\|.*\|)$")
is_dummy = _named("[a-z]$|theta$|lambda$|alpha$")  # as the argument in a condition, it stands for every point
is_coefficient = _named("alpha|beta|gamma|eta|lambda|eps|delta|rho|kappa|tau")
is_label = _named("y|sigma|xi|[acp]|[LGCT]|mu")  # a number that often multiplies a vector
is_tag = _named("[ADSUVWXYZ]|pi")  # raised above a term, as in P_t^S, where it is hardly a power
is_order = _named("[pqr]$")  # of a norm
is_vector = _named("[bguvwxyz]|theta|phi|mu|nabla")
is_matrix = _named("[ABHIMPQUVW]|Sigma|Lambda|Gamma")
is_function = _named("[fg]|phi|psi|Phi|Psi")  # so that a prime on it is a derivative
is_word = _named("(?!Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Phi|Psi|Omega)[A-Z][A-Za-z]+")  # such as Med
is_spelled_out = _named(f"(?!(?:{'|'.join(GREEK)})(?:_|$))[A-Za-z]{{3,}}")  # a function such as softmax
is_hypothesis = _named("[cfgh]")  # a function that may itself be an argument
is_random = _named("[A-Z]|xi|zeta")
is_sign = _named("sigma|eps|xi")
is_event = _named("[ABEG]")
is_singled_out = _named(".*_(?:star|hat|bar|tilde)")  # as a minimiser or an estimate is
is_mechanism = _named("[AM]")  # a function whose value is compared with an output in an event
is_operator = _named("T|B_cal")  # where it stands before a value function
is_value_function = _named("[JQVqv]")
is_history = _named("[FHG]_cal|F|H")


def is_weight(name: str, *, mentioned: bool) -> bool:
    """May its values be meant to add up to 1? Fewer names may, once a condition has spoken of them."""
    return name.partition("_")[0] in ("p", "q", "pi", "P", "Q", *(() if mentioned else ("w", "lambda", "alpha")))


def suggested_values(variable: "Variable") -> list[Range]:
    """For a random variable or the values of a function, whose names say less."""
    large = Range(variable.symbol, _TWO, sympy.oo, False, True)
    return [large] if is_count(variable.name) else [large, small(variable.symbol)]


def small(variable: Expr) -> Range:
    return Range(variable, _ZERO, _QUARTER, True, False)


@dataclass
class Variable:
    """What the conditions state of one variable, and what its name adds."""

    span: Range  # between the numbers that bound it
    interval: bool = False  # it was given one, so that a missing end is meant to be infinite
    confined: bool = False  # by a condition on it alone that is no plain bound, such as eps^2 <= 9
    defined: bool = False  # by an equation
    hinted: bool = False  # that it may be negative, as |x| does
    whole: bool = False
    real: bool = False
    size: bool = False  # of a set
    constant: bool = False

    @property
    def symbol(self) -> Expr:
        return self.span.variable

    @property
    def name(self) -> str:
        return str(self.symbol.name)

    @property
    def has_low(self) -> bool:
        return self.span.low is not -sympy.oo

    @property
    def has_high(self) -> bool:
        return self.span.high is not sympy.oo

    @property
    def is_stated(self) -> bool:
        return self.interval or self.confined or self.defined or self.has_low or self.has_high

    @property
    def starts_at_one(self) -> bool:
        """By the convention for counts, which an upper end alone does not replace."""
        counted = self.size or is_count(self.name)
        return counted and not (self.interval or self.has_low) and bool(self.span.high > 1)

    @property
    def seems_whole(self) -> bool:
        """A range such as d > 0 or d <= 1/2 says otherwise."""
        low = self.span.low
        if self.whole or self.real or self.defined or isinstance(self.symbol, Quantity):
            return self.whole
        if self.span.high <= 1 or (self.has_low and (not low.is_Integer or (self.span.low_open and low < 1))):
            return False
        return self.size or is_count(self.name) or bool(low >= 1 and not self.has_high and _MAY_COUNT.match(self.name))

    @property
    def is_stated_negative(self) -> bool:
        """Do the conditions themselves allow negative values?"""
        return bool(self.span.low < 0 and (self.has_low or self.interval or self.span.high <= 0))

    @property
    def may_be_negative(self) -> bool:
        hinted = self.hinted and not (self.has_low or self.starts_at_one or self.name in _SMALL)
        return self.is_stated_negative or (hinted and not isinstance(self.symbol, Quantity))

    def widest(self) -> list[Relation]:
        """What a proof may assume: the ends of the widest range that the name allows, where none is stated."""
        x = self.symbol
        if isinstance(x, Quantity) and x.is_probability:
            return [Relation(_ZERO, "<=", x), Relation(x, "<=", _ONE)]
        if isinstance(x, Quantity) and x.is_norm:
            return [Relation(_ZERO, "<=", x)]
        if self.starts_at_one and not self.defined:
            return [Relation(_ONE, "<=", x)]
        if self.defined or self.has_low or self.may_be_negative or isinstance(x, Quantity):
            return []
        if self.name in _FIRMLY_SMALL and not self.is_stated:
            return [Relation(_ZERO, "<", x), Relation(x, "<", _ONE)]
        return [Relation(_ZERO, "<", x)]

    def suggested(self) -> list[Range]:
        """The ranges that the name suggests, the usual one first."""
        x, stem = self.symbol, re.split(r"[_\d]", self.name)[0]
        large = Range(x, _TWO, sympy.oo, False, True)
        if isinstance(x, Quantity):
            return [replace(large, low=_ONE) if is_count(x.name) else Range(x, _ZERO)]
        if self.name in _SMALL:
            return [small(x)]
        if stem in _OFTEN_SMALL:
            return [small(x), large]
        is_word = len(stem) > 1 and stem not in GREEK
        if self.size or self.whole or self.constant or is_count(self.name) or stem in _LARGE or is_word:
            return [large]
        return [large, small(x)]

    def plausible(self, formulas: sympy.Basic) -> list[Range]:
        """Its readings in a comparison of these formulas up to constants, where only positive values count."""
        stated, free = self.span, Range(self.symbol, _ZERO)
        is_firm = self.size or self.name in _FIRMLY_SMALL or is_count(self.name)
        if self.interval or (self.confined and not self.starts_at_one) or (self.defined and not is_firm):
            suggested = [free]
        elif is_firm or self.whole or self.constant or self.has_high:
            suggested = self.suggested()
        else:
            suggested = [*self.suggested(), *_toward_pole(self.symbol, formulas)]
        if self.name in _SMALL and self.has_low:  # eps > 0 may be meant for small eps, or for all
            suggested.append(free)
        if self.has_high and self.starts_at_one and stated.high <= 2:
            suggested = [replace(free, low=_ONE, low_open=False)]
        spans = [span for span in map(self._with_stated_ends, suggested) if not is_empty(span)]
        return list(dict.fromkeys(spans)) or [self._with_stated_ends(free)]

    def _with_stated_ends(self, span: Range) -> Range:
        if self.has_low:
            positive = order(self.span.low, _ZERO) == 1
            span = replace(span, low=self.span.low if positive else _ZERO, low_open=self.span.low_open or not positive)
        if self.has_high:
            span = replace(span, high=self.span.high, high_open=self.span.high_open)
        if self.whole:
            low = sympy.floor(span.low) + 1 if span.low_open else sympy.ceiling(span.low)
            span = replace(span, low=low, low_open=False)
        return span


def variables_of(claims: Sequence[Condition], given: Sequence[Condition]) -> dict[Expr, Variable]:
    formulas = formulas_of([*claims, *given])
    found = {symbol: Variable(Range(symbol)) for symbol in sorted(formulas.free_symbols, key=str)}
    for condition in given:
        if isinstance(condition, Range):
            found[condition.variable].interval = True
            found[condition.variable].real |= condition.interval
        elif isinstance(condition, Whole):
            found[condition.variable].whole = True
        elif isinstance(condition, HeldConstant):
            found[condition.variable].constant = True
    for relation in relations_of(given):
        _note(relation, found)
    texts = [relation.written for relation in relations_of([*claims, *given])]
    limits = whole_limits(formulas)
    for variable in found.values():
        variable.size = any(variable.name in text.sizes for text in texts)
        variable.hinted |= any(variable.name in text.barred for text in texts)
        variable.whole |= variable.symbol in limits
    return found


def _note(relation: Relation, found: dict[Expr, Variable]) -> None:
    left, right, symbols = relation.left, relation.right, relation.formulas.free_symbols
    if bound := as_bound(relation):
        variable = found[bound.variable]
        variable.span = narrowed(variable.span, bound)
        variable.defined |= relation.sign == "="
    elif relation.sign == "=":
        for side, other in ((left, right), (right, left)):
            if side.is_Symbol and not other.is_Symbol:
                found[side].defined = True
    elif relation.sign == "!=":  # who excludes 0 is thinking of both sides of it
        for side, other in ((left, right), (right, left)):
            if side.is_Symbol and other.is_number and other <= 0:
                found[side].hinted = True
    elif len(symbols) == 1:
        found[symbols.pop()].confined = True
    elif right.is_Symbol and not found[right].interval and not _is_plainly_positive(left, found):
        found[right].hinted = True


def _is_plainly_positive(formula: Expr, found: dict[Expr, Variable]) -> bool:
    """By its shape, if its variables are. log(n/delta) counts as positive, and log(x) does not."""
    least = {x: _QUARTER if small(x) in found[x].suggested() else _TWO for x in formula.free_symbols}
    logarithms = [part for part in formula.atoms(sympy.log) if (part.args[0].xreplace(least) - 1).is_positive]
    return bool(formula.xreplace({part: sympy.Dummy(positive=True) for part in (*logarithms, *least)}).is_nonnegative)


def whole_limits(formulas: sympy.Basic) -> set[Expr]:
    """The n of a sum that runs up to n or 2n - 1 is whole. The x of one that runs up to ceil(x) or x n need not be."""
    limits = [end for total in formulas.atoms(sympy.Sum, sympy.Product) for _, *ends in total.limits for end in ends]
    found = set()
    for limit in (*limits, *(number.args[0] for number in formulas.atoms(sympy.harmonic))):
        terms = sympy.Add.make_args(limit)
        for x in limit.free_symbols:
            if x.is_integer is None and (x in terms or -x in terms or (is_count(x.name) and limit.is_polynomial())):
                found.add(x)
    return found


def _toward_pole(variable: Expr, formulas: sympy.Basic) -> list[Range]:
    """Who writes 1 - gamma or 1 - 2 eta is thinking of the range on which that is positive, up to its end.

    1 is the natural end of any rate or chance. An earlier pole is no reason to leave the range of a name that is small
    by convention, unless both sides speak of that name.
    """
    stays_small = is_small(variable.name) and not all(side.has(variable) for side in formulas)
    divisors = [power.base for power in formulas.atoms(sympy.Pow) if power.exp.is_negative]
    logarithms = [divisor for divisor in divisors if isinstance(divisor, sympy.log) and variable.name == "gamma"]
    for part in sympy.ordered([*formulas.atoms(sympy.Add), *logarithms]):
        if not part.has(variable) or part.has(sympy.Max, sympy.Min, sympy.factorial, sympy.binomial):
            continue
        rest, moving = part.as_independent(variable, as_Add=True)
        slope = moving / variable
        root = -rest / slope if slope.is_Rational else _ONE
        if not (root.is_Rational and root > 0 and part.xreplace({variable: root}) == 0):
            continue
        if slope.is_Rational and slope > 0 and root < 2:
            return [Range(variable, root)]
        if root <= 1 and not (stays_small and _QUARTER < root < 1):
            return [Range(variable, root / 4, root, False, True)]
    return []


def kind_of(name: str) -> str:
    """Names of one kind stand for like things, as x_1 and x_2, a and b, or p and q do."""
    stem = re.split(r"[_\d]", name)[0]
    return next((letters[0] for letters in _LIKE_LETTERS if stem in letters), stem)


def every_reading(points: Sequence[tuple[Hashable, Sequence[T]]]) -> list[list[T]] | None:
    """Each way to choose an alternative for every open point. None if they are too many, so that none may decide.

    A point is a key and its alternatives, the usual one first. Points with one key and equally many alternatives move
    together. The usual reading comes first and its opposite second, since those two differ most often.
    """
    groups = [(key, len(alternatives)) for key, alternatives in points]
    distinct = list(dict.fromkeys(groups))
    if math.prod(count for _, count in distinct) > MOST_READINGS:
        return None
    usual, *others = itertools.product(*(range(count) for _, count in distinct))
    return [
        [alternatives[places[distinct.index(group)]] for group, (_, alternatives) in zip(groups, points, strict=True)]
        for places in (usual, *reversed(others))
    ]


def unrestricted(variables: Iterable[Variable]) -> dict[Expr, Range]:
    """For conditions that no plausible reading meets, such as eta >= n. Only the firm conventions are kept."""
    loosened = (replace(one, defined=True) if one.name not in _FIRMLY_SMALL else one for one in variables)
    return {one.symbol: one.plausible(sympy.Tuple())[0] for one in loosened}


def open_ranges(
    variables: Iterable[Variable], claim: Claim, given: Sequence[Condition]
) -> list[tuple[Hashable, list[Range]]]:
    """For `every_reading`. A counterexample to an exact relation is beyond dispute only if each reading has one.

    Names of one kind move together if both sides use them, as in (a + b)^2 <= 2 a^2 + b^2, or a condition does.
    """
    on_both_sides = set.intersection(*(side.free_symbols for side in claim.formulas))
    mingled = on_both_sides | formulas_of(relations_of(given)).free_symbols
    silent = (
        one for one in variables if not (one.is_stated or one.may_be_negative or isinstance(one.symbol, Quantity))
    )
    return [(kind_of(one.name) if one.symbol in mingled else one.symbol, one.suggested()) for one in silent]


def signs(symbol: Expr) -> tuple[sympy.Basic, ...]:
    """What sympy was told of the symbol's sign. Unevaluated, or it would fold `eps > 0` to True."""
    told = {">": symbol.is_positive, ">=": symbol.is_nonnegative, "<": symbol.is_negative, "<=": symbol.is_nonpositive}
    return tuple(sympy.Rel(symbol, 0, sign, evaluate=False) for sign, holds in told.items() if holds)[:1]


def convention(symbol: Expr, given: Iterable[sympy.Basic] = ()) -> tuple[sympy.Basic, ...]:
    """For a sympy symbol, whose assumptions state its range. Only the positive d, H, K, eps and delta say more."""
    if symbol.name not in (*_SHARED_SIZES, *_FIRMLY_SMALL) or symbol != sympy.Symbol(symbol.name, positive=True):
        return ()
    own = [part for condition in given for part in from_sympy(condition) if part.formulas.free_symbols == {symbol}]
    variable = variables_of([Relation(symbol, "=", symbol)], own)[symbol]
    if symbol.name in _SHARED_SIZES:
        return (sympy.Ge(symbol, 1, evaluate=False),) if replace(variable, size=True).starts_at_one else ()
    joined = any(not isinstance(part, Relation) for part in own)
    return () if variable.is_stated or joined else (sympy.Lt(symbol, 1, evaluate=False),)


def range_of(symbol: Expr, by_convention: tuple[sympy.Basic, ...]) -> tuple[sympy.Basic, ...]:
    """Its sign and its convention together, without the sign where that follows."""
    return by_convention if by_convention and symbol.name in _SHARED_SIZES else (*signs(symbol), *by_convention)
