"""Divides a formula into links, each as an excerpt of its text. In a <= b = O(c), they are a <= b and b = O(c)."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from theory.sources.latex.files import TexToken
from theory.sources.latex.layout import SIGNS, Layout, Piece, joined
from theory.sources.latex.rows import UNCLEAR, Display, Segment, arranged
from theory.sources.latex.scanner import Formula, Given

_SIZE = re.compile(r"\\(?:m?left|[bB]igg?l?)$")
_KEYWORDS = re.compile(
    r"\s*(?:(?:and|is|are|an?|in|constants?|fixed|integers?|base|[-a-z]*creas(?:ing|es)|for|all|every|each|any|random"
    r"|independent|i\.i\.d|Rademacher|signs?|Bernoulli|events?|convex|concave|strongly|smooth|Lipschitz|symmetric"
    r"|distributions?|probability|vectors?|matri(?:x|ces)|(?:non-?)?(?:positive|negative)|real|orthogonal"
    r"|invertible|stochastic|unit|uniform|on|mean|zero|centered|martingale|difference|measurable|predictable|adapted"
    r"|sub-?[gG]aussian|differentiable|twice|continuous|sequence|finite)\b[-.\s]*)+"
)
_CITATION = re.compile(r"(?:^|[,;]|\band\b)\s*\\(?:eq|auto|[cC])?ref\s*\{[^{}]*\}\s*(?=$|[,;]|and\b)")


@dataclass(frozen=True)
class Side:
    latex: str  # with macros expanded
    written: str


@dataclass(frozen=True)
class Excerpt:
    """One relation sign with the formula on each side of it, and what the manuscript says around them."""

    file: Path
    line: int  # of its sign
    left: Side
    sign: Side
    right: Side
    chain: tuple[str, ...] = ()  # the LaTeX of all the sides
    conditions: tuple[tuple[str, str], ...] = ()  # each with the place where it is stated
    doubt: str = ""  # why a counterexample may be none
    remarks: tuple[str, ...] = ()  # what else the display says, which is not used as a condition
    antecedent: str = ""  # the chain before its implication sign
    problem: str = ""  # why it cannot be read
    macros: tuple[tuple[str, str], ...] = ()  # what each call of a macro became, with the call
    is_given: bool = False  # a condition says just what it does

    @property
    def kind(self) -> str:
        return SIGNS.get(self.sign.latex.partition("_")[0].strip(), "other")

    @property
    def stated(self) -> str:
        """As a given would state it."""
        return f"{self.left.latex} {'=' if self.kind == 'defines' else self.sign.latex} {self.right.latex}"

    @property
    def written(self) -> str:
        return " ".join(side.written for side in (self.left, self.sign, self.right)).strip()


def excerpts_of(formula: Formula) -> list[Excerpt]:
    """Its links, which a definition is not."""
    return [excerpt for excerpt in relations_in(formula) if excerpt.kind != "defines"]


def relations_in(formula: Formula) -> list[Excerpt]:
    """If it is broken, or has a mark of its own and no link, there is one that says so."""
    layout = Layout(_without_options(formula))
    try:
        if not formula.closed:
            raise ValueError("the formula is never closed")
        display = arranged(layout.pieces(), one_chain=formula.kind.startswith("multline"))
        links = [link for chain in display.chains for link in _excerpts(chain, layout, formula, display)]
        is_empty = formula.order == "check" and all(link.kind == "defines" for link in links)
        problem = "this display has no relation to check" if is_empty else ""
    except ValueError as error:
        links, problem = [], str(error)
    if not problem:
        return list(_with_trust(links, formula)) if formula.givens else links
    sign, whole = formula.first_sign or formula.opener, Side("", " ".join(layout.text.split())[:200])
    return [Excerpt(sign.file.path, sign.line, whole, Side("", ""), Side("", ""), problem=problem)]


def _without_options(formula: Formula) -> list[TexToken]:
    """alignat and its kin begin with an argument about their columns."""
    kinds = [token.kind for token in formula.tokens]
    if re.search("alignat|IEEE|empheq", formula.kind) and "}" in kinds:
        return formula.tokens[kinds.index("}") + 1 :]
    return formula.tokens


def _excerpts(chain: Segment, layout: Layout, formula: Formula, display: Display) -> Iterator[Excerpt]:
    sides: list[list[Piece]] = [[]]
    signs: list[Piece] = []
    marks = {id(sign) for sign in chain.signs}
    for piece in chain.pieces:
        if id(piece) not in marks:
            sides[-1].append(piece)
        elif signs and signs[-1].text == piece.text and not joined(sides[-1]):  # repeated at the start of the next row
            signs[-1] = piece
        else:
            signs.append(piece)
            sides.append([])
    latex = tuple(map(joined, sides))
    macros, (asides, doubt) = _macros(layout.tokens), display.beside(chain)
    beside, remarks = dict.fromkeys(asides, "the condition in the display"), tuple(display.remarks_on(chain))
    before = display.chains[: next(place for place, one in enumerate(display.chains) if one is chain)]
    is_implied = before and before[-1].signs and chain.is_implied and not (display.has_alternative or chain.conditions)
    antecedent = joined(before[-1].pieces) if is_implied else ""
    for place, sign in enumerate(signs):
        token = layout.token_at(sign.start)
        earlier = (one for one in formula.givens if one.place.file is not token.file or one.place.line <= token.line)
        stated = {stated_by(given): f"the given at {given.place.file.path}:{given.place.line}" for given in earlier}
        conditions = tuple((text, where) for text, where in (stated | beside).items() if text)
        parts = _side(sides[place], layout, sign), _side([sign], layout, None), _side(sides[place + 1], layout, sign)
        yield Excerpt(token.file.path, token.line, *parts, latex, conditions, doubt, remarks, antecedent, "", macros)


def _with_trust(links: list[Excerpt], formula: Formula) -> Iterator[Excerpt]:
    """A given in a display that repeats one of its links says nothing of the others."""
    file, start = formula.opener.file, formula.opener.start
    within = (stated_by(given) for given in formula.givens if given.place.file is file and given.place.start > start)
    trusted = {text for text in within if any(_plain(text) == _plain(link.stated) for link in links)}
    for link in links:
        clauses = (clause for text in (*trusted, *dict(link.conditions)) for clause in (text, *text.split(";")))
        is_given = _plain(link.stated) in map(_plain, clauses)
        yield replace(
            link, conditions=tuple(one for one in link.conditions if one[0] not in trusted), is_given=is_given
        )


def _plain(latex: str) -> str:
    return re.sub(r"\s|(?<=\\[lg]e)q(?:slant)?(?![A-Za-z])", "", latex)


@functools.lru_cache(maxsize=4096)
def stated_by(given: Given) -> str:
    """Its conditions, without the labels that it cites."""
    layout = Layout([token for token in given.tokens if token.kind != "$"])
    try:
        pieces = [Piece(f" {p.words} ", 0, 0) if _KEYWORDS.fullmatch(p.words or "") else p for p in layout.pieces()]
    except ValueError:
        pieces = [Piece(layout.text, 0, 0)]
    return _CITATION.sub("", joined(pieces)).strip(" ,;")


def _side(pieces: list[Piece], layout: Layout, sign: Piece | None) -> Side:
    latex, shown = joined(pieces), [piece for piece in pieces if piece.text.strip() and piece.text != UNCLEAR]
    span = layout.source_span(shown[0].start, shown[-1].end) if shown else None
    around = layout.source_span(sign.start, sign.end) if sign else None
    if span is None or (around and span[0] < around[1] and around[0] < span[1]):  # one macro wrote the sign too
        return Side(latex, latex)
    text = layout.token_at(shown[0].start).file.text
    size = _SIZE.search(text, max(span[0] - 8, 0), span[0])
    source = text[size.start() if size else span[0] : span[1]]
    written = " ".join(re.sub(r"(?<!\\)%.*|\\\\|&|\\(?:nonumber|notag|q?quad)\b", " ", source).split())
    return Side(latex, written if written.count("{") == written.count("}") else latex)


def _macros(tokens: Sequence[TexToken]) -> tuple[tuple[str, str], ...]:
    """A call begins with an empty token that spans it."""
    calls: dict[str, str] = {}
    for place, call in enumerate(tokens):
        if not call.text and (written := " ".join(call.file.text[call.start : call.end].split())) not in calls:
            rest = (tokens[later] for later in range(place, len(tokens)))
            inside = itertools.takewhile(lambda t: t.file is call.file and call.start <= t.start < call.end, rest)  # noqa: B023
            calls[written] = Layout(list(inside)).text
    return tuple((text, written) for written, text in calls.items())
