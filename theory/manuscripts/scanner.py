"""Finds a manuscript's formulas, and which of the author's comments bear on each."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from theory.manuscripts.expander import Expander
from theory.manuscripts.files import Problem, Token

_DISPLAY = re.compile(
    r"(?:equation|(?:fl|x|xx)?align(?:at)?|gather|multline|(?:IEEE)?eqnarray|displaymath|dmath|empheq)\*?"
)
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_DIRECTIVE = re.compile(r"\s*(?:(?P<check>check)\s*\.?|given\b:?(?P<given>.+?))\s*(?:(?<!\\)%.*)?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Given:
    tokens: tuple[Token, ...]
    place: Token


@dataclass
class Formula:
    opener: Token
    kind: str  # the environment's name, or the opening delimiter
    givens: tuple[Given, ...]
    marked: bool
    tokens: list[Token] = field(default_factory=list)
    closed: bool = False

    @property
    def is_display(self) -> bool:
        return self.kind not in ("$", r"\(", "math")


@dataclass(frozen=True)
class Scan:
    formulas: list[Formula]
    givens: list[Given]
    problems: list[Problem]


def scan(path: Path) -> Scan:
    """Raises `ValueError` if the manuscript cannot be read at all."""
    if not path.is_file():
        raise ValueError(f"{path}: {'it is a folder' if path.is_dir() else 'there is no such file'}")
    return _Scanner(Expander(path)).run()


class _Scanner:
    def __init__(self, expander: Expander) -> None:
        self.expander = expander
        self.formulas: list[Formula] = []
        self.givens: list[Given] = []
        self.in_force: tuple[Given, ...] = ()
        self.scopes: list[tuple[str, tuple[Given, ...]]] = []  # each open environment, with what was in force before it
        self.mark: Token | None = None
        self.inner_mark: Token | None = None  # one within a display is for that display, if it is ever closed
        self.formula: Formula | None = None
        self.braces = 0  # open in the formula

    def run(self) -> Scan:
        for token in self.expander:
            if token.kind == "directive":
                self.directive(token)
            elif self.formula is not None and self.continues(self.formula, token):
                continue
            elif token.kind == "begin":
                self.scopes.append((token.text, self.in_force))
                if _DISPLAY.fullmatch(token.text) or token.text == "math":
                    self.open(token, token.text)
            elif token.kind == "end":
                self.leave(token.text)
                if token.text == "document" and all(name != "document" for name, _ in self.scopes):
                    break
            elif token.kind == "$":
                self.open(token, "$$" if self.second_dollar() else "$")
            elif token.kind in ("command", "primitive") and token.text in _CLOSERS:
                self.open(token, token.text)
        if mark := self.mark or self.inner_mark:
            self.report(mark, "no display follows this check; only displays are checked, not inline formulas")
        marked = any(formula.marked for formula in self.formulas)
        missing = [replace(problem, error=marked) for problem in self.expander.missing]  # it may hold more marks
        return Scan(self.formulas, self.givens, list(dict.fromkeys([*self.expander.problems, *missing])))

    def directive(self, token: Token) -> None:
        if not (found := _DIRECTIVE.fullmatch(token.text)):
            self.report(token, "expected '% pacverify: check' or '% pacverify: given CONDITION, ...'")
        elif found["given"]:
            given = Given(tuple(self.expander.expanded(found["given"], token)), token)
            self.givens.append(given)
            if self.formula and self.formula.is_display:
                self.formula.givens += (given,)
            else:
                self.in_force += (given,)
        elif self.formula and self.formula.is_display:
            self.inner_mark = token
        else:
            if self.mark:
                self.report(self.mark, "another check comes before any display; only displays are checked", error=False)
            self.mark = token

    def open(self, token: Token, kind: str) -> None:
        self.formula = Formula(token, kind, self.in_force, marked=False)
        self.formulas.append(self.formula)
        self.braces, self.expander.in_math = 0, True
        if self.mark and self.formula.is_display:
            self.formula.marked, self.mark = True, None

    def continues(self, formula: Formula, token: Token) -> bool:
        """Add the token to the formula, or end the formula with it. False if the token has more to do."""
        ends_outer = token.kind == "end" and any(name == token.text for name, _ in self.scopes)
        if token.kind == "$":
            formula.closed = self.braces <= 0 and (
                formula.kind == "$" or (formula.kind == "$$" and self.second_dollar())
            )
        else:
            formula.closed = token.text == (formula.kind if token.kind == "end" else _CLOSERS.get(formula.kind))
        another = _DISPLAY.fullmatch(token.text) if token.kind == "begin" else token.text == r"\["
        runs_away = token.kind == "paragraph" and formula.kind in _CLOSERS and formula.kind != r"\["
        if formula.closed or ends_outer or another or runs_away:
            self.formula, self.expander.in_math = None, False
            formula.marked |= formula.closed and self.inner_mark is not None
            self.mark, self.inner_mark = self.mark or (None if formula.closed else self.inner_mark), None
            return not (another or token.kind == "end")
        self.braces += (token.kind == "{") - (token.kind == "}")
        formula.tokens.append(token)
        return True

    def second_dollar(self) -> bool:
        pending = self.expander.stream.pending
        return bool(pending and pending[-1].kind == "$" and pending.pop())

    def leave(self, name: str) -> None:
        names = [open_name for open_name, _ in self.scopes]
        if name in names:
            place = len(names) - 1 - names[::-1].index(name)
            self.scopes, self.in_force = self.scopes[:place], self.scopes[place][1]

    def report(self, token: Token, message: str, *, error: bool = True) -> None:
        self.expander.problems.append(Problem(token.file.path, token.line, message, error))
