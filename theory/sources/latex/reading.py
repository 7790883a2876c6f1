"""The sides of an excerpt and its conditions, read in one notation."""

import functools
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sympy import Expr

from theory import ranges
from theory.formulas.conditions import ORDERS, Condition, Described, Relation, facts_of
from theory.formulas.hidden import hidden_term, hidden_terms, reading_from, require_agreement
from theory.formulas.reading import applications
from theory.formulas.reading.bounds import require_one_reading
from theory.formulas.reading.conditions import declared_in, read_conditions
from theory.formulas.reading.facts import clauses_of
from theory.formulas.reading.grammar import Notation
from theory.formulas.reading.names import Lexeme
from theory.formulas.reading.quantities import spelled
from theory.formulas.reading.relations import read_relation
from theory.formulas.reading.source import Source
from theory.formulas.reading.tokens import tokenize
from theory.formulas.structure import Node
from theory.relevance import bearing_on, names_of
from theory.sources.latex.chains import Excerpt, Side
from theory.sources.latex.rows import UNCLEAR
from theory.sources.links import within

_OF_FUNCTIONS = ("convex", "concave", "strong", "smooth", "lipschitz", "function")


@functools.lru_cache(maxsize=256)
def question_of(excerpt: Excerpt, base: Expr | None = None) -> tuple[Relation, list[Condition]]:
    """With `base` as that of a plain log, unless a given sets one. A `ValueError` names what cannot be read."""
    if excerpt.problem:
        raise ValueError(excerpt.problem)
    if excerpt.kind == "other":
        raise ValueError(f"{excerpt.sign.latex} is not a sign that can be checked; use =, an inequality, or \\lesssim")
    notation, fonts = notation_of(excerpt, base), dict[str, str]()
    for side, which in ((excerpt.left, "left"), (excerpt.right, "right")):
        if UNCLEAR in side.latex:
            problem = "the layout leaves open where it begins or ends; start a continued row with its operator"
            raise ValueError(f"the {which} side: {problem}")
    relation = read_relation(excerpt.left.latex, excerpt.kind, excerpt.right.latex, notation, fonts)
    require_one_reading(relation.left, relation.right)
    relation = _with_its_sign(relation, excerpt)
    conditions, unread = [], {}
    for text, place in excerpt.conditions:
        try:
            with within(place):
                conditions += read_conditions(text, notation)
        except ValueError as error:
            unread[text] = error
    conditions = bearing_on(relation, conditions)
    names = set().union(*map(names_of, (relation, *conditions)))
    used = letters_in(" ".join([excerpt.left.latex, excerpt.right.latex, *names]))
    for text, refusal in unread.items():
        if not letters_in(text) or letters_in(text) & used:
            raise refusal
    for token, _ in _occurrences(text for text, _ in excerpt.conditions):
        if token.text in names - notation.sizes and fonts.setdefault(token.text, token.font) != token.font:
            if not any(_tells_from_its_set(fact, token.text) for one in conditions for fact in facts_of(one)):
                raise ValueError(f"{token.text} has two fonts here and in the conditions; use two letters, or one font")
            conditions = [_for_cases(one) if token.text in names_of(one) else one for one in conditions]
    return relation, conditions


def _tells_from_its_set(fact: Node, letter: str) -> bool:
    labels = [part.label for part in fact.args]
    return (fact.kind, labels) == ("in", [letter, f"{letter}_cal"]) or (fact.label, labels) == ("random", [letter])


def _for_cases(condition: Condition) -> Condition:
    """Small cases tell fonts apart, and the provers do not."""
    return Described(facts_of(condition)[0].spelling, meaning=facts_of(condition))


@functools.lru_cache(maxsize=8192)
def is_formula(latex: str) -> bool:
    """Can all of it be read, for small cases too? A hidden constant needs none."""
    side = Side(latex, latex)
    with suppress(Exception):  # sympy raises many kinds on odd formulas
        relation, _ = question_of(Excerpt(Path(), 0, side, Side("=", "="), Side("0", "0"), (latex,)))
        return bool(hidden_terms(relation.formulas)) or not any(facts_of(relation)[0].find("unread"))
    return False


@functools.lru_cache(maxsize=4096)
def is_condition(text: str) -> bool:
    """Can all of it be read, for small cases too?"""
    zero = Side("0", "0")
    with suppress(Exception):  # sympy raises many kinds on odd formulas
        conditions = read_conditions(text, notation_of(Excerpt(Path(), 0, zero, zero, zero, (), ((text, ""),))))
        return not any(any(fact.find("unread")) for condition in conditions for fact in facts_of(condition))
    return False


def _with_its_sign(relation: Relation, excerpt: Excerpt) -> Relation:
    r"""Membership in an O is an equation, and \lesssim_d is an O whose constant may depend on d."""
    left, sign, right = relation.left, relation.sign, relation.right
    if sign in ORDERS:
        f, g = reading_from(left), reading_from(right)
        require_agreement(f, sign, "left")
        require_agreement(g, sign, "right")
        if depends := names_in([f"${excerpt.sign.latex.partition('_')[2]}$"]):
            wrapper = (g.wrapper or sign).removeprefix("soft-") + ("_tilde" if g.soft else "")
            right = hidden_term(wrapper, [right], 0, tuple(depends))
        return replace(relation, sign=f"soft-{sign}" if g.soft else sign, right=right)
    if hidden_terms(left) and not hidden_terms(right) and excerpt.left.latex != excerpt.chain[0]:
        raise ValueError("the link before has fixed the constant on the left, so no plain formula can follow")
    if sign == "in" and not hidden_terms(relation.formulas):
        raise ValueError("membership is checked only in O(...), Omega(...) and Theta(...)")
    return replace(relation, sign="=") if sign == "in" else relation


def spellings_in(excerpt: Excerpt) -> dict[str, str]:
    """How the author writes each variable: a size with its bars, and with the macro that stands for it, if any."""

    def plain(latex: str) -> str:
        return re.sub(r"\\xspace|\\operatorname|[\s{}]", "", spelled(latex))

    def with_macro(latex: str) -> str:
        ends = reversed([script.start() for script in re.finditer(r"[_^'\[]|$", latex)])
        return next((calls[plain(latex[:end])] + latex[end:] for end in ends if plain(latex[:end]) in calls), latex)

    calls = {plain(latex): call for latex, call in excerpt.macros if plain(latex)}
    sizes, spellings = _sizes(_texts(excerpt)), dict[str, str]()
    for text in _texts(excerpt):
        for token, (start, end) in _occurrences([text]):
            source = Source(text)
            name = re.sub(r"(?<![A-Za-z]) | (?![A-Za-z])|\$", "", source.quote(token.start, token.end))
            size = calls.get(plain(source.quote(start, end)), f"|{with_macro(name)}|")
            spellings.setdefault(token.text, size if token.text in sizes else with_macro(name))
    return spellings


def names_in(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(token.text for tokens in _tokens(texts) for token in tokens if token.kind in ("name", "word"))


def letters_in(text: str) -> frozenset[str]:
    """The names in a text that need not be readable, without their subscripts."""
    return names_in(re.findall(r"\\?[^\W\d_]+", text))


def _texts(excerpt: Excerpt) -> list[str]:
    return [*(f"${side}$" for side in excerpt.chain), *(text for text, _ in excerpt.conditions)]


def _tokens(texts: Iterable[str]) -> list[list[Lexeme]]:
    return [tokens for tokens in map(_tokens_of, texts) if tokens]


@functools.lru_cache(maxsize=4096)
def _tokens_of(text: str) -> list[Lexeme]:
    with suppress(ValueError):
        return tokenize(Source(text), ())
    return []


def _occurrences(texts: Iterable[str]) -> Iterator[tuple[Lexeme, tuple[int, int]]]:
    r"""Each variable's token, and its span with the bars if it stands alone between two. \mathbb{R} is no variable."""
    for tokens in _tokens(texts):
        in_bars = False
        for before, token, after in zip([tokens[-1], *tokens], tokens, tokens[1:], strict=False):
            in_bars ^= token.kind == "|"
            if token.kind in ("name", "word", "quantity") and before.kind != "in":
                barred = in_bars and before.kind == after.kind == "|"
                yield token, (before.start, after.end) if barred else (token.start, token.end)


def _sizes(texts: Iterable[str]) -> frozenset[str]:
    """A capital that stands nowhere but between bars is a set."""
    found = [(token, start < token.start) for token, (start, _) in _occurrences(texts)]
    capitals = {token.text for token, _ in found if token.kind == "name" and token.text[0].isupper()}
    return frozenset(capitals - {token.text for token, barred in found if not barred})


def notation_of(excerpt: Excerpt, base: Expr | None = None) -> Notation:
    """A name that never stands without a bracket after it is a function, which is the safer of its two readings."""
    texts = _texts(excerpt)
    variables = {name for tokens in _tokens(texts) for name in applications.bare_names(tokens)}
    functions = {name for name in names_in(texts) - variables - {"e", "pi"} if not ranges.is_constant(name)}
    sides = _tokens(f"${side}$" for side in excerpt.chain)
    called = {
        name for tokens in sides for name in applications.called_names(tokens) if ranges.is_function(name.lower())
    }
    functions |= called.difference(*map(applications.bare_names, sides))  # though a condition says F = f + g
    declared = declared_in((text for text, _ in excerpt.conditions), Notation(base=base))
    functions |= declared.functions.union(*(_shaped_in(text) for text, _ in excerpt.conditions))
    return Notation(frozenset(functions), frozenset(variables - functions), True, _sizes(texts), declared.base)


@functools.lru_cache(maxsize=4096)
def _shaped_in(text: str) -> frozenset[str]:
    """The names that it calls convex or the like, which are functions though no bracket follows."""
    with suppress(ValueError):
        facts = (fact for clause in clauses_of(text, Notation(signed=True)) for fact in clause.facts)
        return frozenset(fact.args[0].label for fact in facts if fact.kind == "is" and fact.label in _OF_FUNCTIONS)
    return frozenset()
