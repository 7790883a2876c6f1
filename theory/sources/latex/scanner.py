"""Finds a manuscript's formulas, the passage in which each stands, and which of the author's comments bear on it."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from theory.sources.latex.expander import Expander
from theory.sources.latex.files import File, TexToken
from theory.sources.latex.layout import SIGNS
from theory.sources.links import Problem

_DISPLAY = re.compile(
    r"(?:equation|(?:fl|x|xx)?align(?:at)?|gather|multline|(?:IEEE)?eqnarray|displaymath|dmath|empheq)\*?"
)
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_DIRECTIVE = re.compile(
    r"\s*(?:(?P<verb>check|skip)(?:\s+(?:this\s+|the\s+)?(?P<reach>proof|inline))?\s*[.,;]?\s*)?"
    r"(?:given\b:?(?P<given>.+?))?\s*(?:(?<!\\)%.*)?",
    re.IGNORECASE,
)
_EXPECTED = (
    "expected '% pacverify: check', 'check proof', 'check inline', 'skip', 'skip proof', 'given CONDITION' "
    "or the definition of a macro"
)
_ASSUMPTION = re.compile(r"^as[sm]|assum|^cond|hypoth", re.IGNORECASE)
_STATEMENT = re.compile(r"theo|thm|lem|prop(?!ert)|^cor|corollary|claim|^fact|observation|restatable", re.IGNORECASE)
_PROOF = re.compile(r"proof|^pf", re.IGNORECASE)
_OPENS_A_PROOF = re.compile(r"\s*\\begin\s*\{(?:[^{}]*proof|pf)", re.IGNORECASE)
_HEADING = re.compile(r"\\(?:part|chapter|(?:sub)*section|paragraph)")
_BASE_TWO = re.compile(
    r"(?:\blog(?:arithm)?s?\b|\\log\b)[^.]{0,80}?\bbases?[\s~$-]*(?:(?:of|is)[\s~$]+)?(?:2|two)\b"
    r"|\b(?:base[\s~$-]*(?:2|two)|binary)[\s$]+log|\\log\s*(?::?=|\\equiv)\s*\\log_\{?2",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Given:
    tokens: tuple[TexToken, ...]
    place: TexToken


@dataclass(eq=False)
class Passage:
    """A theorem or its kin, a proof, or the rest of a section."""

    kind: Literal["statement", "proof", "section"]
    opener: TexToken | None = None
    outer: "Passage | None" = None
    parts: "list[str | Formula]" = field(default_factory=list)  # its prose and its formulas, in order
    givens: list[Given] = field(default_factory=list)
    follows: "Passage | None" = None  # the last statement before a proof, if that has had no proof yet
    order: str = ""  # "check" or "skip", for all of its displays

    @property
    def ordered(self) -> str:
        return self.order or (self.outer.ordered if self.outer else "")


@dataclass(eq=False)
class Formula:
    opener: TexToken
    kind: str  # the environment's name, or the opening delimiter
    givens: tuple[Given, ...]
    passage: Passage
    number: int  # its place among the formulas
    order: str = ""  # "check" or "skip", from a comment of its own
    tokens: list[TexToken] = field(default_factory=list)
    closed: bool = False
    is_standing: bool = False  # it stands in an environment for assumptions

    @property
    def marked(self) -> bool:
        return (self.order or (self.passage.ordered if self.is_display else "")) == "check"

    @property
    def skipped(self) -> bool:
        return (self.order or self.passage.ordered) == "skip"

    @property
    def is_display(self) -> bool:
        return self.kind not in ("$", r"\(", "math")

    @property
    def first_sign(self) -> TexToken | None:
        return next(
            (t for t in self.tokens if t.text in SIGNS or (t.kind == "text" and re.search("[=<>]", t.text))), None
        )


@dataclass(frozen=True)
class Scan:
    formulas: list[Formula]
    passages: list[Passage]
    givens: list[Given]
    problems: list[Problem]
    files: list[File]

    @property
    def speaks_of_base_two(self) -> bool:
        return any(_BASE_TWO.search(file.text) for file in self.files)


def scan(path: Path, root: Path | None = None) -> Scan:
    """Raises `ValueError` if the manuscript cannot be read at all."""
    return _Scanner(Expander(path, root)).run()


@dataclass
class _Mark:
    """A check or a skip that has not met its formula yet."""

    token: TexToken
    verb: str
    reach: str  # "proof", "inline", or empty for the next display
    after_text: bool = False
    relation: Formula | None = None  # the first inline one since, for which it is meant if no display follows soon
    after_paragraph: bool = False  # since that relation


class _Scanner:
    def __init__(self, expander: Expander) -> None:
        self.expander = expander
        self.formulas: list[Formula] = []
        self.givens: list[Given] = []
        self.in_force: tuple[Given, ...] = ()
        self.passages = [Passage("section")]
        self.passage = self.passages[0]
        self.unproved: dict[Passage, Passage] = {}  # the last statement within each passage
        self.scopes: list[tuple[str, tuple[Given, ...], Passage]] = []  # each open environment, and what held before it
        self.mark: _Mark | None = None
        self.inner_mark: _Mark | None = None  # one within a display is for that display, if it is ever closed
        self.for_proof: tuple[Given, ...] = ()  # those of a comment that stands before its proof
        self.formula: Formula | None = None
        self.braces = 0  # open in the formula

    def run(self) -> Scan:
        files: dict[File, None] = {}
        for token in self.expander:
            files[token.file] = None
            if self.mark and self.formula is None:
                self.follow_mark(self.mark, token)
            if token.kind == "directive":
                self.directive(token)
            elif self.formula is not None and self.continues(self.formula, token):
                continue
            elif token.kind == "begin":
                self.enter(token)
            elif token.kind == "end":
                self.leave(token.text)
                if token.text == "document" and all(scope[0] != "document" for scope in self.scopes):
                    break
            elif token.kind == "$":
                self.open(token, "$$" if self.second_dollar() else "$")
            elif token.kind in ("command", "primitive") and token.text in _CLOSERS:
                self.open(token, token.text)
            else:
                self.prose(token)
        self.mark = self.mark or self.inner_mark
        self.drop_mark()
        marked = any(formula.marked for formula in self.formulas)
        missing = [replace(problem, error=marked) for problem in self.expander.missing]  # it may hold more marks
        problems = list(dict.fromkeys([*self.expander.problems, *missing]))
        return Scan(self.formulas, self.passages, self.givens, problems, [file for file in files if not file.is_style])

    def prose(self, token: TexToken) -> None:
        if _HEADING.fullmatch(token.text) and token.text != r"\paragraph" and self.passage.kind == "section":
            self.passage = Passage("section", token)
            self.passages.append(self.passage)
        self.passage.parts.append({"command": f"{token.text} ", "space": " "}.get(token.kind, token.text))

    def follow_mark(self, mark: _Mark, token: TexToken) -> None:
        """A mark does not reach into another section, nor far past an inline relation, for which it is then meant."""
        moved_on = token.kind == "end" or (token.kind == "text" and mark.after_paragraph)
        if (mark.relation and moved_on) or (token.kind == "command" and _HEADING.fullmatch(token.text)):
            self.drop_mark()
        mark.after_text |= token.kind == "text"
        mark.after_paragraph |= token.kind == "paragraph" and mark.relation is not None

    def drop_mark(self) -> None:
        if self.mark and self.mark.relation:
            self.mark.relation.order = self.mark.verb
        elif self.mark:
            wanted = {"": "display", "inline": "inline relation"}.get(self.mark.reach, self.mark.reach)
            self.report(self.mark.token, f"no {wanted} follows this {self.mark.verb}")
        self.mark, self.for_proof = None, ()

    def directive(self, token: TexToken) -> None:
        found = _DIRECTIVE.fullmatch(token.text)
        if not (found and (found["verb"] or found["given"])):
            self.report(token, _EXPECTED)
            return
        verb, reach = (found["verb"] or "").lower(), (found["reach"] or "").lower()
        display = self.formula if self.formula and self.formula.is_display else None
        if reach == "proof" and self.passage.kind == "proof" and not _OPENS_A_PROOF.match(token.file.text, token.end):
            self.passage.order = verb
        elif verb and display:
            self.inner_mark = _Mark(token, verb, reach)
        elif verb:
            if self.mark and not self.mark.relation:
                self.report(self.mark.token, "another check comes before any display", error=self.mark.reach != "")
                self.mark = None
            self.drop_mark()
            self.mark = _Mark(token, verb, reach)
        if found["given"]:
            self.givens.append(given := Given(tuple(self.expander.expanded(found["given"], token)), token))
            if display:
                display.givens += (given,)
            elif self.mark and self.mark.reach == "proof":
                self.for_proof += (given,)
            else:
                self.in_force += (given,)
                self.passage.givens.append(given)

    def enter(self, token: TexToken) -> None:
        name, outer = token.text, self.passage
        self.scopes.append((name, self.in_force, outer))
        if _DISPLAY.fullmatch(name) or name == "math":
            self.open(token, name)
        elif _PROOF.search(name):
            self.passage = Passage("proof", token, outer, follows=self.unproved.pop(outer, None))
            if self.mark and self.mark.reach == "proof":
                self.passage.order, self.mark = self.mark.verb, None
                self.in_force, self.for_proof = self.in_force + self.for_proof, ()
        elif _STATEMENT.search(name) and outer.kind != "statement":
            self.passage = self.unproved[outer] = Passage("statement", token, outer)
        else:
            outer.parts.append("\n\n")
        if self.passage is not outer:
            outer.parts.append("\n\n")
            self.passages.append(self.passage)

    def open(self, token: TexToken, kind: str) -> None:
        self.formula = Formula(token, kind, self.in_force, self.passage, len(self.formulas))
        self.formula.is_standing = any(_ASSUMPTION.search(name) for name, _, _ in self.scopes)
        self.formulas.append(self.formula)
        self.passage.parts.append(self.formula)
        self.braces, self.expander.in_math = 0, True
        if self.mark and not self.mark.reach and self.formula.is_display:
            self.formula.order, self.mark = self.mark.verb, None

    def continues(self, formula: Formula, token: TexToken) -> bool:
        """Add the token to the formula, or end the formula with it. False if the token has more to do."""
        ends_outer = token.kind == "end" and any(scope[0] == token.text for scope in self.scopes)
        if token.kind == "$":
            formula.closed = self.braces <= 0 and (
                formula.kind == "$" or (formula.kind == "$$" and self.second_dollar())
            )
        else:
            formula.closed = token.text == (formula.kind if token.kind == "end" else _CLOSERS.get(formula.kind))
        another = _DISPLAY.fullmatch(token.text) if token.kind == "begin" else token.text == r"\["
        runs_away = token.kind == "paragraph" and formula.kind in _CLOSERS and formula.kind != r"\["
        if formula.closed or ends_outer or another or runs_away:
            self.close(formula)
            return not (another or token.kind == "end")
        self.braces += (token.kind == "{") - (token.kind == "}")
        formula.tokens.append(token)
        return True

    def close(self, formula: Formula) -> None:
        self.formula, self.expander.in_math, mark = None, False, self.mark
        if self.inner_mark and formula.closed:
            formula.order = self.inner_mark.verb
        elif self.inner_mark:
            self.mark = mark or self.inner_mark
        elif mark and mark.reach != "proof" and not (mark.relation or formula.is_display) and formula.first_sign:
            mark.relation = formula
            if mark.reach == "inline" or not mark.after_text:
                self.drop_mark()
        self.inner_mark = None

    def second_dollar(self) -> bool:
        pending = self.expander.stream.pending
        return bool(pending and pending[-1].kind == "$" and pending.pop())

    def leave(self, name: str) -> None:
        names = [scope[0] for scope in self.scopes]
        if name in names:
            place = len(names) - 1 - names[::-1].index(name)
            (_, self.in_force, outer), self.scopes = self.scopes[place], self.scopes[:place]
            if self.passage.kind != "section":
                self.passage = outer

    def report(self, token: TexToken, message: str, *, error: bool = True) -> None:
        self.expander.problems.append(Problem(token.file.path, token.line, message, error))
