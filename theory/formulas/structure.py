"""A formula as it is written, with nothing simplified or reordered, so that its names may stand for anything.

The kinds of node, with their arguments:

    number, e, pi, inf, ones          name (its indices)            call (a name, then its arguments)
    add, neg, mul, div, pow           log, exp, abs, max, ...       entry (a vector or matrix, then indices)
    norm (x, perhaps a subscript)     inner, transpose, trace, det, eigenvalue      cases (value, when, value, ...)
    sum, prod, sup, least, any, all (the body, then constraints on the variable that is the label)
    eigenvalues, singulars, rank, pinv, dagger (a matrix)           against (body, measure)
    integral (body, low, high)        derivative, limit (body, where)               gradient (a call)
    mean, variance (body, given, then what the subscript says)      entropy (what, given)      kl, tv, renyi
    <, <=, =, !=, psd, pd, in, is, sim, perp, subset      and, or, not, indicator         tuple, dot
    sets: interval, integers, finite, simplex, power (a set, then sizes), set (its indices)
    law (its parameters)              unsure (two readings, the likelier first; the label says which they are)
    based (a call that may be an entropy or a divergence, then the base of logarithms)
    slope (a body, then the name by which it is to be differentiated)
    place (an index, as a value)      slice (the ends of a run of indices)      copies (a law, then how many)
    vector (its entries, or `list` binders that give them)        matrix (its rows, as vectors)
"""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import sympy
from sympy.core.function import AppliedUndef

from theory.formulas.hidden import is_hidden
from theory.formulas.inert import unsealed
from theory.formulas.opaque import Quantity, letters_of

AT_POINTS = frozenset({"integral", "derivative", "limit"})  # these bind their variable in the body alone
BINDERS = AT_POINTS | {"sum", "prod", "sup", "least", "any", "all", "argmin", "each", "extreme", "list"}
MARKS = ("_plus", "_minus", "_dagger")  # superscripts that only the structure takes for part of a name
COMPARISONS = frozenset({"<", "<=", "=", "!="})


@dataclass(frozen=True)
class Node:
    kind: str
    args: tuple["Node", ...] = ()
    label: str = ""
    spelling: str = field(default="", compare=False)  # a name without its indices, or a condition, as it was written

    # What the grammar asks of any value that it has read.
    is_Symbol = is_Pow = False

    @property
    def is_Add(self) -> bool:
        return self.kind == "add"

    @property
    def is_Mul(self) -> bool:
        return self.kind == "mul"

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind, self.args, self.label))

    def __reduce__(self) -> tuple[type["Node"], tuple[object, ...]]:
        return Node, (self.kind, self.args, self.label, self.spelling)  # text hashes differently in another process

    def __neg__(self) -> "Node":
        return number(-Fraction(self.label)) if self.kind == "number" else Node("neg", (self,))

    @property
    def is_letter(self) -> bool:
        return self.kind == "name" and not self.args

    @cached_property
    def depth(self) -> int:
        return 1 + max((argument.depth for argument in self.args), default=0)

    @cached_property
    def parts(self) -> tuple["Node", ...]:
        """Itself and all below it, outer ones first."""
        return (self, *(part for argument in self.args for part in argument.parts))

    @cached_property
    def names(self) -> tuple["Node", ...]:
        """The names in it that nothing in it binds."""
        if self.kind in AT_POINTS:
            inside = (one for one in self.args[0].names if one.label != self.label)
            return (*inside, *(one for argument in self.args[1:] for one in argument.names))
        found = (one for argument in self.args for one in argument.names)
        if self.kind in BINDERS:
            return tuple(one for one in found if one.label != self.label)
        return (self, *found) if self.kind in ("name", "set") else tuple(found)

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset(one.label for one in self.names)

    def having(self, *args: "Node") -> "Node":
        return Node(self.kind, args, self.label, self.spelling)

    def mapped(self, change: Callable[["Node"], "Node"]) -> "Node":
        """With each node changed, inner ones first."""
        args = [argument.mapped(change) for argument in self.args]
        return change(self if all(map(operator.is_, args, self.args)) else self.having(*args))

    def replaced(self, letters: Mapping[str, "Node"]) -> "Node":
        if self.is_letter:
            return letters.get(self.label, self)
        inner = {x: value for x, value in letters.items() if x != self.label} if self.kind in BINDERS else letters
        if self.kind in AT_POINTS:
            return self.having(self.args[0].replaced(inner), *(point.replaced(letters) for point in self.args[1:]))
        return self.having(*(argument.replaced(inner) for argument in self.args))

    def find(self, *kinds: str) -> Iterator["Node"]:
        return (part for part in self.parts if part.kind in kinds)


def node(kind: str, *args: Node, label: str = "") -> Node:
    return Node(kind, args, label)


def number(value: int | Fraction) -> Node:
    return Node("number", label=str(value))


def name(label: str, *indices: Node) -> Node:
    return Node("name", indices, label, label)


def named(variable: str) -> Node:
    """What the provers call a_t is a term of a sequence."""
    stem, _, index = variable.rpartition("_")
    return name(stem, name(index)) if stem and index in ("i", "j", "k", "s", "t") else name(variable)


def compared(left: Node, sign: str, right: Node) -> Node:
    """With the smaller side first. The label remembers that the sides were swapped."""
    if sign.startswith(">"):
        return node(sign.replace(">", "<"), right, left, label="swapped")
    return node("=" if sign == "==" else sign, left, right)


def related(left: Node, sign: str, right: Node) -> Node:
    """As `compared`, also of matrices and sets."""
    if sign.startswith(("succ", "prec")):
        link = compared(left, ">" if sign.startswith("succ") else "<", right)
        return replace(link, kind="psd" if sign.endswith("eq") else "pd")
    return compared(left, sign, right)


def stem_of(label: str) -> str:
    """x, for x_hat and x_star."""
    return label.partition("_")[0]


def is_scalar_text(formula: Node) -> bool:
    """Is it only arithmetic on plain names, which the provers read as well as anything can?"""
    if formula.kind == "is":
        return formula.label in ("constant", "whole") and formula.args[0].is_letter
    if any(
        one.args[1:] == (name("T"),) and one.kind == "pow" for part in formula.find("mul") for one in part.args[:-1]
    ):
        return False  # it may be a transpose
    if any(part.label.endswith(MARKS) for part in formula.find("name")):
        return False
    return all(part.kind in _ARITHMETIC and not (part.kind == "name" and part.args) for part in formula.parts)


_ARITHMETIC = {"number", "e", "pi", "inf", "name", "add", "neg", "mul", "div", "pow", "log", "exp", "abs", "max", "min"}
_ARITHMETIC |= {"floor", "ceil", "factorial", "binomial", "in", "interval", "integers", "unsure", *COMPARISONS}
ZERO, ONE, TWO, TRUE, INFINITY = number(0), number(1), number(2), Node("and"), Node("inf")
HALF, REALS = number(Fraction(1, 2)), node("interval", -INFINITY, INFINITY, label="()")
DOT = Node("dot")  # the open place of f(., z)

_KINDS = {sympy.Add: "add", sympy.Mul: "mul", sympy.Pow: "pow", sympy.And: "and", sympy.Or: "or", sympy.Not: "not"}
_FUNCTIONS = {"log", "exp", "Abs", "Max", "Min", "floor", "ceiling", "factorial", "binomial"}
_CONSTANTS = {sympy.E: Node("e"), sympy.pi: Node("pi"), sympy.oo: INFINITY, -sympy.oo: -INFINITY}
_CONSTANTS |= {sympy.true: TRUE, sympy.false: Node("or")}


def structure_of(formula: sympy.Basic) -> Node:
    """Of a formula in sympy. A part that has none is a node of the kind `unread`, which holds its letters."""
    if formula in _CONSTANTS:
        return _CONSTANTS[formula]
    if formula.is_Rational:
        return number(Fraction(formula.p, formula.q))
    if isinstance(formula, Quantity):
        return node("unread", *map(name, sorted(letters_of(formula.name))), label=formula.name)
    if formula.is_Symbol:
        return named(formula.name)
    if isinstance(formula, sympy.Sum | sympy.Product):
        body = structure_of(formula.function)
        for index, *ends in formula.limits:
            span = node("in", name(index.name), node("integers", *map(structure_of, ends)))
            body = node("sum" if isinstance(formula, sympy.Sum) else "prod", body, span, label=index.name)
        return body
    args, kind = tuple(map(structure_of, formula.args)), type(formula).__name__
    if formula.is_Relational:
        return compared(args[0], formula.rel_op, args[1])
    if isinstance(formula, AppliedUndef) and not is_hidden(formula):
        return node("call", name(formula.name), *args, label="function")
    if isinstance(formula, sympy.Implies):
        return node("or", node("not", args[0]), args[1])
    if kind in _FUNCTIONS:
        return Node(kind.lower().removesuffix("ing"), args)
    known = _KINDS.get(unsealed(type(formula)))
    return Node(known, args) if known else Node("unread", args, kind)
