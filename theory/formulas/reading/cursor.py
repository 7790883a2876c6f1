"""A position in the tokens, with the limit on nesting and the errors that quote the text."""

import functools
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from sympy import Expr

from theory.formulas.reading import arithmetic
from theory.formulas.reading.names import Lexeme
from theory.formulas.reading.source import Source
from theory.formulas.reading.tokens import tokenize

MAX_DEPTH = 16
BRACKETS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}"}


@functools.lru_cache(maxsize=4096)  # the links of a proof share their conditions, and each side is in two links
def _lexed(lexer: Callable[..., list[Lexeme]], text: str, declared: frozenset[str]) -> tuple[Source, list[Lexeme]]:
    return (source := Source(text)), lexer(source, declared)


class Cursor:
    def __init__(self, text: str, declared: Collection[str]) -> None:
        self.source, tokens = _lexed(self.tokenized, text, frozenset(declared))
        self.tokens = list(tokens)
        self.index = 0
        self._depth = 0
        self._allowance = arithmetic.Allowance()

    @staticmethod
    def tokenized(source: Source, declared: Collection[str]) -> list[Lexeme]:
        return tokenize(source, declared)

    @property
    def next(self) -> Lexeme:
        return self.tokens[self.index]

    @property
    def last(self) -> Lexeme:
        return self.tokens[self.index - 1]

    def ahead(self, steps: int) -> Lexeme:
        return self.tokens[min(self.index + steps, len(self.tokens) - 1)]

    def sees(self, *kinds: str) -> bool:
        """Do the coming tokens have these kinds, in order?"""
        return all(self.ahead(steps).kind == kind for steps, kind in enumerate(kinds))

    @property
    def gap(self) -> str:
        """The text between the last token and the next."""
        return self.source.text[self.last.end : self.next.start]

    def advance(self) -> Lexeme:
        self.index += 1
        return self.last

    def take(self, *kinds: str) -> Lexeme | None:
        return self.advance() if self.next.kind in kinds else None

    def expect(self, kind: str) -> Lexeme:
        if self.next.kind != kind:
            raise self.unexpected("an operator or the end" if kind == "end" else kind)
        return self.advance()

    def comma_in_bracket(self, steps: int = 0) -> bool:
        """Does a bracket open so many steps ahead, and hold a list?"""
        depth = 0
        for token in self.tokens[self.index + steps :]:
            depth += (token.kind in BRACKETS) - (token.kind in BRACKETS.values())
            if depth <= 0:
                return False
            if depth == 1 and token.kind == ",":
                return True
        return False

    def split_digit(self) -> None:
        r"""TeX takes one digit as an argument: \frac12 is a half."""
        token = self.next
        if token.kind == "number" and len(token.text) > 1 and token.text.isdigit():
            self.tokens[self.index : self.index + 1] = [
                replace(token, text=token.text[0], end=token.start + 1),
                replace(token, text=token.text[1:], start=token.start + 1),
            ]

    def since(self, first: Lexeme) -> str:
        return self.source.quote(first.start, self.last.end)

    def error(self, problem: str, token: Lexeme | None = None) -> ValueError:
        return self.source.error(problem, (token or self.next).start)

    def unexpected(self, wanted: str) -> ValueError:
        found = "the end" if self.sees("end") else self.source.quote(self.next.start, self.next.end)
        return self.error(f"expected {wanted}, found {found or self.next.text}")

    def apply(self, token: Lexeme, operation: Callable[..., Expr], *arguments: object) -> Expr:
        """Do the arithmetic, blaming `token` if it is refused."""
        try:
            return self._allowance.spend(operation, *arguments)
        except (ValueError, ArithmeticError) as error:
            raise self.error(str(error), token) from None

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self.error(f"the formula is nested too deeply; the limit is {MAX_DEPTH} levels")
        yield
        self._depth -= 1
