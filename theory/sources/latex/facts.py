"""What one formula states, given what its sentence does with it."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from theory.sources.latex.chains import Excerpt, Side, stated_by
from theory.sources.latex.letters import bound_in, head, letters, subject, with_indices
from theory.sources.latex.prose import Role, Use
from theory.sources.latex.scanner import Formula, Given

# An equation is one that stands far from the link, and so may have ended by now.
Kind = Literal["given", "hypothesis", "definition", "supposition", "description", "link", "equation"]

_KINDS: dict[Role, Kind] = {"assumed": "hypothesis", "claimed": "link", "sought": "link"}
_KINDS |= {"supposed": "supposition", "entertained": "supposition"}
_ADJECTIVES = {word: word for word in ("random", "independent", "convex", "concave", "symmetric", "integer", "events")}
_ADJECTIVES |= {"iid": "i.i.d.", "integers": "integer"}
_ADJECTIVES |= {"positive": "> 0", "nonnegative": r"\ge 0", "non-negative": r"\ge 0"}
_ADJECTIVES |= {"negative": "< 0", "nonpositive": r"\le 0", "non-positive": r"\le 0", "realnumber": r"\in \mathbb{R}"}
_ADJECTIVES |= dict.fromkeys(("zero-mean", "mean-zero", "centered", "centred"), "centered")
_HAS_RANGE = re.compile(r"[<>]|\\[lg]eq?(?![A-Za-z])|\\in\s*[(\[]")
_ASSERTS = re.compile(
    r"(?i)(?:^|[,:;]|\b(?:that|have|get|obtain|since|because|as|so|hence|thus|therefore|then|and|but|also|clearly|using"
    r"|gives|yields|implies|note|recall|observe|know|satisf\w+|fact|property))\s*$"
)
_GIVES_AN_EXAMPLE = re.compile(r"(?i)\([^)]*$|e\.g|example|instance|\bsay\b|\b(?:equality|tight|optimal|best)\b")
_INDEX_RANGE = re.compile(
    r"(?:\d\s*(?:<|\\leq?)\s*)?(?P<index>[ijknst])\s*(?:(?:[<>]|\\[lg]eq?)[^,]*|\\in\s*\[\w\]|(?:=|\\in).*dots.*)"
)
_ONE_INDEX = re.compile(
    r"(?P<index>[a-z]|\\tau)(?:(?P<within>\s*\\neq?(?![A-Za-z]).*|(?<=[ijkt])\s*\\(?:not)?in\s+[A-Z].*)|\s*[<>\\].*)?"
)
_INDICES = ("i", "j", "t", "T")
_RESTRICTS = re.compile(
    r"small|large|enough|even|odd|prime|power|multiple|divis|imal|im[iu]|least|solution|root|unique"
    r"|conjugate|dual|sum|consecutive|sorted|creasing|square|dominat"
)


@dataclass(frozen=True)
class Said:
    kind: Kind
    text: str  # as a given would state it
    place: str
    subject: frozenset[str]  # the names that it is about
    name: str = ""  # what it defines, if it has the shape of a definition
    link: Excerpt | None = None
    formula: Formula | None = None
    indices: tuple[tuple[str, str], ...] = ()  # each of which it speaks for some values only, and their set if known
    is_remark: bool = False  # it describes a name that is already there, as "since A is symmetric" does
    is_likely: bool = False  # it is said to hold with some probability, or on average

    def __str__(self) -> str:
        return f"the {self.kind} {self.text}, at {self.place}"


def fact_of(given: Given) -> Said:
    text = stated_by(given)
    return Said("given", text, f"{given.place.file.path.name}:{given.place.line}", letters(text))


def facts_of(formula: Formula, relations: list[Excerpt], use: Use) -> Iterator[Said]:
    for fact in _stated(formula, relations, use):
        yield replace(fact, indices=tuple(_singled_out(fact.text, formula, use)), is_likely=use.is_likely)


def _singled_out(text: str, formula: Formula, use: Use) -> Iterator[tuple[str, str]]:
    if use.is_of_some_terms:
        yield from ((index, "") for index in sorted({*"ijknst"} - bound_in(text)))
    for other in (*use.singled, *use.spans):
        found = _ONE_INDEX.fullmatch(_text_of(other).strip()) if other is not formula else None
        if found and (other in use.singled or found["within"]):
            yield found["index"], found["within"] or ""


def _stated(formula: Formula, relations: list[Excerpt], use: Use) -> Iterator[Said]:
    relations = [relation for relation in relations if not relation.problem]
    place = f"{formula.opener.file.path.name}:{formula.opener.line}"
    if formula.is_display and formula.first_sign and not relations and _KINDS[use.role] == "hypothesis":
        yield Said("description", _text_of(formula), place, letters(_text_of(formula)))
    if not formula.is_display:
        text = _text_of(formula)
        if use.role != "claimed" or use.is_subject:
            yield from _described(text, use, place)
        if relations and not any(one.kind == "defines" for one in relations):
            yield from _inline(formula, relations, use, place)
            return
    if _KINDS[use.role] != "link":
        yield from (_fact(relation, formula, "description") for relation in relations if _is_conditional(relation))
    relations = [relation for relation in relations if not _is_conditional(relation)]
    for relation in relations:
        fact = _fact(relation, formula, "link" if continues_an_equation(relation, relations) else _KINDS[use.role])
        yield replace(fact, text=fact.text + _spans_of(fact.text, formula, use)) if fact.kind == "hypothesis" else fact
    for whole in _whole_chains(relations):
        yield replace(_fact(whole, formula, "link"), link=None)


def continues_an_equation(link: Excerpt, relations: list[Excerpt]) -> bool:
    """In 'let x = a <= b' the second link is a claim, but not in 'let a <= x <= b' or in 'let x = y = 2a'."""
    first = next(one for one in relations if one.chain == link.chain)
    return first is not link and first.kind in ("=", "defines") and not defined_by(link)


def defined_by(relation: Excerpt) -> str:
    """The name on the left of an equation, unless it comes again on the right, or an argument does not."""
    left, right = relation.left.latex, relation.right.latex
    name = head(left) if relation.kind in ("=", "defines") else ""
    again = re.search(rf"(?<![\\A-Za-z_]){re.escape(name)}(?![A-Za-z_'])", re.sub(r"[{}]", "", right))
    at_a_point = relation.kind == "=" and letters(left) != subject(left) and not letters(left) & letters(right)
    return "" if again or at_a_point else name


def _text_of(formula: Formula) -> str:
    return stated_by(Given(tuple(formula.tokens), formula.opener))


def _inline(formula: Formula, relations: list[Excerpt], use: Use, place: str) -> Iterator[Said]:
    """It is taken as a whole, since 'a, b > 0' is no chain."""
    first, kind = relations[0], _KINDS[use.role]
    text = first.stated if len(relations) > 1 and first.kind == "=" else _text_of(formula)
    name = defined_by(first)
    is_in_passing = not _ASSERTS.search(use.lead) or _GIVES_AN_EXAMPLE.search(use.lead)
    if use.role == "claimed" and not formula.marked and is_in_passing:  # as in "with equality at x = 0"
        kind = "supposition"
    own: Kind = "definition" if name and kind == "hypothesis" else kind
    about = subject(first.left.latex) or letters(text)
    text += _spans_of(text, formula, use) if own in ("hypothesis", "link") else ""
    yield Said(own, text, place, about, name, first if len(relations) == 1 else None, formula)
    if first.kind == "=":
        yield from (_fact(one, formula, kind) for one in relations[1:] if one.chain == first.chain)


def _spans_of(text: str, formula: Formula, use: Use) -> str:
    """The ranges that its sentence gives to its indices, as in 'suppose that a_t <= 1 for all t < T'."""
    spans = (_INDEX_RANGE.fullmatch(_text_of(span)) for span in use.spans if span is not formula)
    indices = with_indices(text) - letters(text) - bound_in(text)
    return "".join(f" for all {span[0]}" for span in spans if span and span["index"] in indices)


def _described(text: str, use: Use, place: str) -> Iterator[Said]:
    """'Let X, Y be independent' is a hypothesis. Any other word, as in 'with mean', adds a doubt."""
    if re.search(r"(?<![\^{])\\perp", text):
        yield Said("hypothesis", text, place, letters(text))
    names = re.split(r"[:<>]|\\(?:in|sim|colon|[lg]eq?)(?![A-Za-z])", text)[0].strip()
    listed = [name.strip() for name in names.split(",")]
    if not all(head(name) or "dots" in name for name in listed):
        return
    is_only_named = _HAS_RANGE.search(text) or names in _INDICES  # then its words mostly just give it a name
    is_remark = use.role == "claimed"
    is_unread = is_remark or {*use.words} - _ADJECTIVES.keys()
    if is_unread and (not is_only_named or any(map(_RESTRICTS.search, use.words))):
        yield Said("description", names, place, frozenset().union(*map(subject, listed)), is_remark=is_remark)
    if use.role == "sought" or {"definite", "semidefinite", "semi-definite"} & {*use.words}:
        return
    if "dots" in names:  # a_1, ..., a_n is the whole sequence
        names = re.sub(r"_\{?[01]\}?$", "_i", listed[0])
    if "negative" in use.words and {*use.words} - _ADJECTIVES.keys():  # as in "the negative entropy"
        return
    traits = [_ADJECTIVES[word] for word in itertools.takewhile(_ADJECTIVES.__contains__, use.words)]
    traits += [f"{_text_of(constant)}-{word}" for constant, word in use.traits]
    yield from (Said(_KINDS[use.role], f"{names} {trait}", place, letters(names)) for trait in traits)


def _fact(relation: Excerpt, formula: Formula, kind: Kind) -> Said:
    link = relation
    if relation.sign.latex in ("=:", r"\eqqcolon"):
        relation = replace(relation, left=relation.right, right=relation.left)
    name = defined_by(relation)
    if kind != "description" and (relation.kind == "defines" or (name and kind == "hypothesis")):
        kind = "definition" if name else "description"  # w := w - 1 defines nothing
    about = subject(relation.left.latex) or letters(relation.right.latex)
    spans = [f" for all {text}" for text in _ranges_of(relation)]
    return Said(
        kind, relation.stated + "".join(spans), f"{relation.file.name}:{relation.line}", about, name, link, formula
    )


def _is_conditional(relation: Excerpt) -> bool:
    """It is stated for one case only, or as one side of an implication."""
    if any(re.search(r"forall|for (?:all|each|every|any)", remark) for remark in relation.remarks):
        return "implication" in relation.doubt
    return bool(relation.doubt) or any("=" in text and "dots" not in text for text in _ranges_of(relation))


def _ranges_of(relation: Excerpt) -> list[str]:
    """The conditions that stand beside it in its display."""
    return [text for text, place in relation.conditions if not place.startswith("the given")]


def _whole_chains(relations: list[Excerpt]) -> Iterator[Excerpt]:
    """The two ends of each chain that runs one way."""
    for chain in dict.fromkeys(relation.chain for relation in relations if len(relation.chain) > 2):
        links = [relation for relation in relations if relation.chain == chain]
        ways = {link.kind[0] for link in links if link.kind not in ("=", "defines")}
        if ways in (set(), {"<"}, {">"}):
            sign = {"<": r"\le", ">": r"\ge"}[ways.pop()] if ways else "="
            yield replace(links[-1], left=links[0].left, sign=Side(sign, sign))
