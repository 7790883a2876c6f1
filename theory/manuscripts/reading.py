"""The sides of a link and its conditions, read in one notation."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import sympy
from sympy import Expr
from sympy.core.function import AppliedUndef

from theory.asymptotics.inputs import require_one_reading
from theory.audit.definitions import within
from theory.manuscripts.chains import Link
from theory.manuscripts.rows import UNCLEAR
from theory.parsing import applications
from theory.parsing.conditions import Condition, Monotone, Relation, read_conditions
from theory.parsing.grammar import Grammar, Notation
from theory.parsing.hidden import is_hidden
from theory.parsing.names import Token
from theory.parsing.quantities import spelled
from theory.parsing.source import Source
from theory.parsing.tokens import tokenize

_CONSTANT = re.compile(r"[Cc](?:$|[_\d])")


@dataclass(frozen=True)
class Claim:
    left: Expr
    right: Expr
    conditions: list[Condition]  # those that bear on it
    sizes: frozenset[str]  # the names that stand for the size of a set

    @property
    def sides(self) -> sympy.Tuple:
        return sympy.Tuple(self.left, self.right)


def claim_of(link: Link, *, signed: bool) -> Claim:
    """Raises `ValueError`, naming the side or the condition that cannot be read."""
    notation, sides = _notation(link, signed), []
    fonts: dict[str, str] = {}
    for name, side in (("the left side", link.left), ("the right side", link.right)):
        with within(name):
            if UNCLEAR in side.latex:
                raise ValueError(
                    "the layout leaves open where it begins or ends; start a continued row with its operator"
                )
            grammar = Grammar(f"${side.latex}$", None, {}, notation)
            grammar.fonts = fonts
            sides.append(grammar.formula())
            grammar.expect("end")
    require_one_reading(*sides)
    conditions, unread = [], {}
    for text, place in link.conditions:
        try:
            with within(place):
                conditions += read_conditions(text, notation=notation)
        except ValueError as error:
            unread[text] = error
    conditions, names = _bearing_on(sympy.Tuple(*sides), conditions)
    for text, problem in unread.items():
        if not letters_in(text) or letters_in(text) & letters_in(" ".join([link.left.latex, link.right.latex, *names])):
            raise problem
    for token, _ in _occurrences(text for text, _ in link.conditions):
        if token.text in names - notation.sizes and fonts.setdefault(token.text, token.font) != token.font:
            raise ValueError(
                f"{token.text} appears in two fonts here and in the conditions; use two letters, or one font"
            )
    return Claim(sides[0], sides[1], conditions, notation.sizes)


def spellings_in(link: Link) -> dict[str, str]:
    """How the author writes each variable: a size with its bars, and with the macro that stands for it, if any."""

    def plain(latex: str) -> str:
        return re.sub(r"\\xspace|\\operatorname|[\s{}]", "", spelled(latex))

    def with_macro(latex: str) -> str:
        ends = reversed([script.start() for script in re.finditer(r"[_^'\[]|$", latex)])
        return next((calls[plain(latex[:end])] + latex[end:] for end in ends if plain(latex[:end]) in calls), latex)

    calls = {plain(latex): call for latex, call in link.macros if plain(latex)}
    sizes, spellings = _sizes(_texts(link)), dict[str, str]()
    for text in _texts(link):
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


def is_constant(name: str) -> bool:
    """C and c_1 usually stand for some constant, and not for any number."""
    return bool(_CONSTANT.match(name))


def _texts(link: Link) -> list[str]:
    return [*(f"${side}$" for side in link.chain), *(text for text, _ in link.conditions)]


def _tokens(texts: Iterable[str]) -> list[list[Token]]:
    found = []
    for text in texts:
        with suppress(ValueError):
            found.append(tokenize(Source(text), ()))
    return found


def _occurrences(texts: Iterable[str]) -> Iterator[tuple[Token, tuple[int, int]]]:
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


def _notation(link: Link, signed: bool) -> Notation:
    """A name that never stands without a bracket after it is a function, which is the safer of its two readings."""
    texts = _texts(link)
    variables = {name for tokens in _tokens(texts) for name in applications.bare_names(tokens)}
    functions = {name for name in names_in(texts) - variables - {"e", "pi"} if not is_constant(name)}
    for text, _ in link.conditions:
        with suppress(ValueError):
            functions |= {c.function for c in read_conditions(text) if isinstance(c, Monotone)}
    return Notation(frozenset(functions), frozenset(variables - functions), signed, _sizes(texts))


def _bearing_on(sides: sympy.Tuple, conditions: list[Condition]) -> tuple[list[Condition], set[str]]:
    """The conditions that a chain of shared names ties to the sides, and those names."""

    def names(part: sympy.Basic | Condition) -> set[str]:
        if isinstance(part, Monotone):
            return {part.function}
        if not isinstance(part, sympy.Basic):
            return names(sympy.Tuple(part.left, part.right) if isinstance(part, Relation) else part.variable)
        return {atom.name for atom in (*part.free_symbols, *part.atoms(AppliedUndef)) if not is_hidden(atom)}

    reached, mentions = names(sides), list(map(names, conditions))
    while further := set().union(*(mentioned for mentioned in mentions if mentioned & reached)) - reached:
        reached |= further
    return [
        c for c, mentioned in zip(conditions, mentions, strict=True) if mentioned & reached or not mentioned
    ], reached
