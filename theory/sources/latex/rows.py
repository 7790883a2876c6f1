"""Which rows and columns of a display belong to one chain of relations, and which only stand beside it."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from theory.formulas.reading.conditions import read_conditions
from theory.formulas.reading.grammar import Notation
from theory.sources.latex.asides import CONDITIONAL, in_symbols, is_for_all
from theory.sources.latex.layout import SIGNS, Piece, joined

UNCLEAR = r"\unclear"  # is put into a side whose extent cannot be told from the layout
_SPOILER = Piece(UNCLEAR, 0, 0)
_NEW_ROW = "\\\\"
_OPENERS = {"(", "[", r"\{", r"\lbrace", r"\langle", r"\lceil", r"\lfloor"}
_CLOSERS = {")", "]", r"\}", r"\rbrace", r"\rangle", r"\rceil", r"\rfloor"}
_OPERATORS = {"+", "-", "−", "/", "*", r"\cdot", r"\times", r"\pm"}
_GAPS = (r"\quad", r"\qquad", r"\hfill", r"\eqno")
_ARROWS = (r"\implies", r"\iff", r"\Rightarrow", r"\Longrightarrow", r"\Leftrightarrow", r"\Longleftrightarrow")
_BECAUSE = (r"\because", r"\triangleright", r"\vartriangleright", r"\blacktriangleright", r"\rhd")
_COLONS = (":", r"\colon", r"\vcentcolon")
_STOPS = (",", ";", ".", ":", r"\forall", *_ARROWS)

_VAGUE = r"unless|otherwise|eventually|large|sufficiently|w\.p|w\.h\.p|as(?=\s*\$?\S+\s*\\to)"
_RESTRICTS = re.compile(rf"[\s(,]*(?:(?:{CONDITIONAL}|{_VAGUE})\b|\\forall)", re.I)
_JUSTIFIES = re.compile(r"[\s(,]*(?:by|since|because|as|using|from)\b", re.I)
_JOINS = re.compile(r"\s*(?:and|or|so|hence|thus|then|i\.e|a\.s)\b", re.I)
_ALTERNATIVE = re.compile(r"\\exists|\b(?:or|only if)\b")
_LABEL = re.compile(
    r"\(\s*(?:\\text.*|[0-9.]*|[a-z*]|i+|\\star|\\ast)\s*\)|\\(?:black)?square|\\Box|\(?\\(?:text|[A-Za-z]*ref).*"
)
_NAMED_RESULT = re.compile(
    r"(?:\\text\{)?\((?:\\text\{)?\s*(?:Azuma|Bayes|Bernstein|Cauchy|Chebyshev|Chernoff|Fubini|H[^ ]{1,6}lder|Hoeffding"
    r"|Jensen|Markov|McDiarmid|Pinsker|Taylor|Young|[Cc]onvexity|[Ss]moothness|[Tt]riangle|[Uu]nion)(?:'s?|-+\w+)?"
    r"(?:\s+(?i:inequality|ineq\.?|bound|lemma|rule|theorem))?\s*\}?\)\}?"
)
_NUMBER, _NAME = r"(?:[-0-9./]+|\\t?frac\{[0-9]+\}\{[0-9]+\})", r"(?:\\[A-Za-z]+|[A-Za-z])"
_SIGN = r"\s*(?:[<>]|\\[lg]eq?(?![A-Za-z]))\s*"
_RANGE = re.compile(rf"\(?\s*(?:{_NUMBER}{_SIGN})?({_NAME})(?:(?:{_SIGN}{_NUMBER})?\s*\)?|\s*\\in(?![A-Za-z]).*)")
_ONLY_NAMES = re.compile(rf"(?:{_NAME}'?|{_NUMBER})(?:\s*\\in(?![A-Za-z]).*|(?:{_SIGN}(?:{_NAME}'?|{_NUMBER})){{1,2}})")
_MAY_RESTRICT = re.compile(rf"\(?\s*{_NAME}(?:{_SIGN}{_NAME}|\s*=\s*{_NUMBER})\s*\)?")


@dataclass
class Segment:
    """Mathematics between two breaks. `lead` is the break before it: spacing, punctuation and prose."""

    lead: list[Piece] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    signs: list[Piece] = field(default_factory=list)
    in_brackets: bool = False
    column: int = 0  # how many & stand before it in its row
    outer: list[Piece] = field(default_factory=list)  # not within a term's brackets, as those of \Pr[...] are
    conditions: list[str] = field(default_factory=list)  # those written beside it, if it is a chain

    def led_by(self, *texts: str) -> bool:
        return any(piece.text in texts for piece in self.lead)

    @property
    def is_implied(self) -> bool:
        return self.led_by(*_ARROWS)

    @property
    def prose(self) -> str:
        """The words before it in its own row."""
        row = itertools.takewhile(lambda piece: piece.text != _NEW_ROW, reversed(self.lead))
        return " ".join(p.words or p.text for p in reversed(list(row)) if p.words or p.text == r"\forall")

    @property
    def words(self) -> str:
        return " ".join(piece.words.strip() for piece in self.lead if piece.words)

    @property
    def written(self) -> str:
        return f"{self.words} {joined(self.pieces)}".strip()

    @property
    def restrictions(self) -> list[str]:
        return [piece.words for piece in self.lead if piece.words and _RESTRICTS.match(piece.words)]


@dataclass
class Display:
    chains: list[Segment] = field(default_factory=list)
    doubt: str = ""  # why a counterexample to one of its links may be none
    has_alternative: bool = False  # an "or" or an "exists"
    remarks: list[str] = field(default_factory=list)  # its conditions and notes, as written
    latest: Segment | None = None  # the chain that was written to last
    columns: dict[int, Segment] = field(default_factory=dict)  # the chain that last opened a cell in each

    def continued_by(self, segment: Segment) -> Segment | None:
        """After an empty cell, a sign goes on with the chain above it, and not with one that stands beside that."""
        after_empty_cell = segment.led_by(_NEW_ROW) or [piece.text for piece in segment.lead].count("&") > 1
        above = self.columns.get(segment.column)
        return above if above and after_empty_cell and self.latest and not _ends_open(self.latest) else self.latest

    def is_unclear(self, before: Segment, segment: Segment) -> bool:
        """Whether a new row might as well go on with another chain of the row above."""
        if not segment.led_by(_NEW_ROW) or self.latest is None or _ends_open(before):
            return False
        if before is self.latest:  # then no column told which chain goes on
            return segment.column not in self.columns and before is not self.chains[0] and not before.led_by(_NEW_ROW)
        return not self.latest.led_by("&") and (not segment.column or self.latest.led_by(*_STOPS))

    def add_conditions(self, asides: list[str]) -> None:
        """Move them to the latest chain, if there is one yet."""
        while asides and self.latest:
            aside = asides.pop(0)
            if is_for_all(aside):
                continue
            text = in_symbols(aside)
            try:
                read_conditions(text, Notation(signed=True))
                self.latest.conditions.append(text)
            except ValueError:
                self.doubt = f"the display has a condition that could not be read: {' '.join(aside.split())}"

    def beside(self, chain: Segment) -> tuple[list[str], str]:
        """Its conditions and its doubt. Beside an 'or' or an 'otherwise', no condition can be relied on."""
        if not chain.conditions and any(other.conditions for other in self.chains):
            return [], "a condition stands beside another chain of the display; if it is meant here too, use a given"
        return [] if self.doubt else chain.conditions, self.doubt

    def remarks_on(self, chain: Segment) -> list[str]:
        """All that the display says beside this chain, and is not used. A row of its own is another statement."""
        others = (other for other in self.chains[not self.doubt :] if self.doubt or not other.led_by(_NEW_ROW))
        remarks = self.remarks + [other.written for other in others if other is not chain]
        return [remark for remark in remarks if remark and in_symbols(remark) not in self.beside(chain)[0]]


def arranged(pieces: Sequence[Piece], *, one_chain: bool) -> Display:
    display, role = Display(), "chain"
    asides: list[str] = []  # the conditions of this row that have no chain yet
    segments = _segments(_whole_remarks(_without_leading_remarks(list(_whole_signs(pieces)))))
    quantified = _after_quantifier(segments)
    for segment in segments:
        before, text = display.continued_by(segment), joined(segment.pieces)
        display.has_alternative |= bool(_ALTERNATIVE.search(f"{segment.prose} {joined(segment.outer)}"))
        if segment.is_implied or display.has_alternative:
            display.doubt = "the display has an implication, an 'or' or an 'exists', so a link may not be claimed alone"
        if segment.led_by(_NEW_ROW, *_ARROWS) or (not before and segment.led_by(*_GAPS)):
            role = "chain"
            display.add_conditions(asides)
        role = "chain" if segment.led_by(":") or segment is quantified else _role(segment, before) or role
        display.remarks.append(segment.words if role == "chain" else segment.written)
        if role == "condition" and text:
            listed = bool(asides) and not segment.prose and not re.search(r"[<>=]|\\(?:[lg]e|in)", asides[-1])
            prose = "" if segment.prose.strip() == "and" and not segment.led_by(*_GAPS) else segment.prose
            asides.append(f"{asides.pop()}, {text}" if listed else f"{prose} {text}")
            continue
        asides += segment.restrictions
        if role == "note" or not text:
            continue
        if before and (between := _continuation(before, segment, one_chain=one_chain)) is not None:
            if display.is_unclear(before, segment):
                between = [_SPOILER]
            before.pieces += [*between, *segment.pieces]
            before.signs += segment.signs
            display.latest = before
        else:
            display.chains.append(segment)
            display.latest = segment
            if before and not segment.led_by(_NEW_ROW) and not segment.prose and _MAY_RESTRICT.fullmatch(text):
                display.doubt = f"{text} may be a condition of the display; if it is, write 'for' before it"
        if segment.led_by("&", _NEW_ROW) or not display.columns:
            display.columns[segment.column] = display.latest
    display.add_conditions(asides)
    for before, chain in itertools.pairwise(display.chains):
        if not chain.signs and not chain.led_by(*_STOPS) and not chain.prose:
            before.pieces.append(_SPOILER)  # what follows may be the rest of its last side
    return display


def _after_quantifier(segments: list[Segment]) -> Segment | None:
    r"""The statement of \forall t \le T, a_t \le b_t, which only a comma parts from its range."""
    row = itertools.takewhile(lambda one: one.led_by(",") and not one.led_by(_NEW_ROW, *_GAPS, *_ARROWS), segments[1:])
    relations = (one for one in row if one.signs and segments[0].led_by(r"\forall"))
    return next((one for one in relations if not _ONLY_NAMES.fullmatch(joined(one.pieces))), None)


def _segments(pieces: Sequence[Piece]) -> list[Segment]:
    segments, depth, column = [Segment()], 0, 0
    for place, piece in enumerate(pieces):
        text, last = piece.text, segments[-1]
        column = 0 if text == _NEW_ROW else column + (text == "&")
        if text in SIGNS and not last.pieces and last.led_by("&"):
            depth = 0  # an aligned sign is a link even after a bracket that was left open
        if text in ("&", _NEW_ROW) or (depth == 0 and (text in (*_GAPS, *_STOPS) or _is_prose(pieces, place, last))):
            if last.pieces or (text == _NEW_ROW and last.restrictions):
                segments.append(last := Segment(in_brackets=depth > 0))
            last.lead.append(piece)
            last.column = column
        elif text not in _GAPS and (last.pieces or text.strip()):
            if depth == 0 and _is_sign(text):
                last.signs.append(piece)
            last.pieces.append(piece)
            if depth == 0 or (last.pieces[0].text in _OPENERS and not last.signs and not last.in_brackets):
                last.outer.append(piece)
            depth = max(depth + (text in _OPENERS) - (text in _CLOSERS), 0)
    return segments


def _is_sign(text: str) -> bool:
    return text.partition("_")[0] in SIGNS


def _whole_signs(pieces: Sequence[Piece]) -> Iterator[Piece]:
    r"""\lesssim_d is one sign, and so is \vcentcolon=."""
    place = 0
    while place < len(pieces):
        piece, after = pieces[place], pieces[place + 1 : place + 4]
        texts = [other.text.strip() for other in after]
        if SIGNS.get(piece.text) in ("O", "Omega", "Theta") and len(after) > 1 and texts[0] == "_":
            piece, place = Piece(f"{piece.text}_{texts[1]}", piece.start, after[1].end), place + 2
        elif piece.text in _COLONS and next(filter(None, texts), "") == "=":
            piece, place = replace(piece, text=":="), place + 1 + texts.index("=")
        elif piece.text in _BECAUSE:
            piece = replace(piece, words="because")
        yield piece
        place += 1


def _without_leading_remarks(pieces: list[Piece]) -> list[Piece]:
    r"""A row may open with the name of a result, as in (Jensen) &\le. Any other word there may name a term."""
    starts = [place + 1 for place, piece in enumerate(pieces) if piece.text == _NEW_ROW]
    for start in reversed(starts):
        cell = [*itertools.takewhile(lambda one: one.text != "&" and not _is_sign(one.text), pieces[start:])]
        if _NAMED_RESULT.fullmatch(joined(cell)):
            del pieces[start : start + len(cell)]
    return pieces


def _whole_remarks(pieces: list[Piece]) -> list[Piece]:
    r"""A row may end in (\text{by convexity}). After a name, as in P(\text{it fails}), that is an argument."""
    shown = [place for place, piece in enumerate(pieces) if piece.text.strip()]
    texts = [pieces[place].text for place in shown] + [_NEW_ROW]
    for at in reversed(range(2, len(shown) - 1)):
        before, opener, _, closer, after = texts[at - 2 : at + 3]
        words = pieces[shown[at]].words or ""
        is_apart = before in (*_CLOSERS, *_GAPS, *_STOPS, "&") or _JUSTIFIES.match(words)
        if len(words) > 3 and opener + closer in ("()", "[]") and is_apart and after in (_NEW_ROW, "&", *_STOPS):
            pieces[shown[at - 1] : shown[at + 1] + 1] = [replace(pieces[shown[at]], words=f"({words})")]
    return pieces


def _is_prose(pieces: Sequence[Piece], place: int, segment: Segment) -> bool:
    r"""A \text may also be a name, such as OPT, or stand for a term, as (I) does in (I) + (II) <= n."""
    words = pieces[place].words
    if words is None:
        return False
    if not words.strip(" .,;") or any(pattern.match(words) for pattern in (_RESTRICTS, _JUSTIFIES, _JOINS)):
        return True
    after = next((p.text for p in itertools.islice(pieces, place + 1, None) if p.text.strip() not in ("", "&")), "")
    if _is_sign(after) or after in (*_OPERATORS, "^", "_") or (segment.pieces and _ends_open(segment)):
        return False
    ends_row = bool(segment.signs) and after in ("", _NEW_ROW, ".", ",")
    phrase = " " in words and (ends_row or not (segment.pieces or segment.led_by(_NEW_ROW)))
    return phrase or "$" in words or words.lstrip().startswith(("(", "["))


def _role(segment: Segment, before: Segment | None) -> str:
    """Whether what stands beside a chain restricts it ("condition"), or only explains it ("note")."""
    prose, text = segment.prose, joined(segment.pieces)
    restricts = prose and _RESTRICTS.match(f"{prose} {text}")
    if restricts and not segment.led_by(_NEW_ROW):
        return "condition"
    if not segment.pieces or segment.pieces[0] in segment.signs or segment.in_brackets:
        return ""
    if restricts:
        return "condition"
    if _JUSTIFIES.match(prose) or prose.count("(") > prose.count(")"):
        return "note"
    if before is None or not before.signs or segment.led_by(_NEW_ROW, *_ARROWS) or _ends_open(before):
        return ""
    bounded = _RANGE.fullmatch(text) if segment.signs or "(" in text else None
    if bounded and not prose and re.search(r"[<>]|\\(?:[lg]e|in)", text) and bounded[1] in joined(before.pieces):
        return "condition"
    unaligned = segment.signs and not _ends_open(segment) and not _MAY_RESTRICT.fullmatch(text)
    in_margin = segment.column > before.column + 1 and segment.lead[-1].text == "&" and segment.column % 2
    return "note" if _LABEL.fullmatch(text) or (unaligned and in_margin) else ""


def _ends_open(chain: Segment) -> bool:
    last = next(piece for piece in reversed(chain.pieces) if piece.text.strip())
    return last in chain.signs or last.text in _OPERATORS


def _continuation(before: Segment, segment: Segment, *, one_chain: bool) -> list[Piece] | None:
    """What to put between the two if they are one chain, or None if they are two. If that is not clear, a spoiler."""
    first = segment.pieces[0]
    blank = [Piece(" ", first.start, first.start)]
    if first in segment.signs or _ends_open(before) or segment.in_brackets:
        return blank
    if [piece.text for piece in segment.lead] == ["."]:  # a product, unless it may part two relations
        return [_SPOILER] if before.signs and segment.signs else [replace(segment.lead[0], text=r"\cdot")]
    if segment.led_by(*_STOPS) or segment.prose:
        in_a_number = re.search(r"[0-9]$", joined(before.pieces)) and first.text.isdigit()  # 1,000 or 0,5
        in_a_number = in_a_number and (len(first.text) == 3 or (not segment.signs and len(segment.lead) == 1))
        return None if before.signs and not in_a_number and first.text != "+" else [_SPOILER]
    new_row = segment.led_by(_NEW_ROW)
    starts_row = new_row and segment.lead[-1].text == _NEW_ROW
    flush_left = bool(segment.signs) and before.led_by("&") and not segment.led_by(*_GAPS)  # every row begins with &
    if first.text in ("-", "−") and before.signs and not one_chain and (starts_row or flush_left):
        return None if starts_row else [_SPOILER]
    if first.text in _OPERATORS or (one_chain and new_row):
        return blank
    return None if before.signs and (starts_row or flush_left or not new_row) else [_SPOILER]
