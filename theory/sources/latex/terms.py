"""A term that cannot be read, such as I(A; B | C), gets a name of its own, so that the rest of its link can be.

What is true for all values of that name is true of the term. What is false for some may not be false at all.
"""

import functools
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace

from theory.formulas.greek import GREEK
from theory.formulas.reading.quantities import bracket_end, norm_end, spelled
from theory.formulas.reading.source import MAX_LENGTH
from theory.formulas.reading.structure_tokens import GROUP
from theory.sources.latex.chains import Excerpt
from theory.sources.latex.expectations import with_expectations
from theory.sources.latex.letters import bound_in
from theory.sources.latex.mentions import WRAPPER
from theory.sources.latex.reading import is_condition, is_formula

_MOST_BRACKETS = 60
_SCRIPT = rf"\s*(?:{GROUP}|\\[A-Za-z]+(?:{GROUP})?|[^\s\\{{])"
_STYLE = r"math[a-z]+|text[a-z]*|operatorname|bm|boldsymbol|(?:wide)?(?:hat|tilde)|bar|overline|vec"
_START = re.compile(
    r"(?:\\(?:in|sim)|\bin)(?![A-Za-z])[^;]*|\b(?:is|[a-z]{3,})\b"  # these hold no term
    rf"|(?P<head>(?P<letter>\\(?:{_STYLE})\s*{GROUP}|\\(?:{'|'.join(GREEK)}|Pr)(?![A-Za-z])|[A-Za-z])"
    rf"(?:\s*[_^]{_SCRIPT}|')*)|(?P<norm>\\\||\\lVert)"
    rf"|_{_SCRIPT}|\^\s*(?:\\(?:{'|'.join(GREEK)})|\w)|\\[A-Za-z]+|\\."  # and neither do these
)
_ARGUMENTS = re.compile(r"\s*(?=[(\[])")
_PROBABILITY = re.compile(r"\\Pr|\\math(?:bb|rm|bf)\{P\}|\\operatorname\{Pr\}")
_POWER = re.compile(r"e\s*\^|.*\^\s*\{.*\\(?:[lc]?dots?|frac|sum|int)")  # and so no name with a mark
_LETTER = re.compile(r"\\[A-Za-z]+|[A-Za-z]")
_NAME = re.compile(r"(?:\\operatorname\{)?(term[a-j]{10})\}?(?:_\{[^{}]*\}|_\w)?")


@dataclass(frozen=True)
class UnreadTerm:
    name: str
    latex: str
    span: str  # the set in which it lies; empty if it is only a name with an unusual mark, such as r^+


def with_terms_named(link: Excerpt) -> tuple[Excerpt, dict[str, UnreadTerm]]:
    """And the term for which each new name stands."""
    link = with_expectations(link)
    (left, in_left), (right, in_right) = _in_side(link.left.latex), _in_side(link.right.latex)
    conditions, terms = [], [*in_left, *in_right]
    for text, place in link.conditions:
        named, found = (text, ()) if is_condition(text) else _named(text, bound_in(text))
        conditions.append((named, place))
        terms += found
    if not terms:
        return link, {}
    conditions += [(rf"{term.name} \in {term.span}", "a term") for term in dict.fromkeys(terms) if term.span]
    sides = replace(link.left, latex=left), replace(link.right, latex=right)
    chain = tuple(_in_side(side)[0] for side in link.chain)
    named_link = replace(link, left=sides[0], right=sides[1], chain=chain, conditions=tuple(conditions))
    return named_link, {_NAME.sub(r"\1", term.name): term for term in terms}


def written_out(text: str, terms: dict[str, UnreadTerm]) -> str:
    return _NAME.sub(lambda name: terms[name[1]].latex if name[1] in terms else name[0], text)


def _in_side(latex: str) -> tuple[str, tuple[UnreadTerm, ...]]:
    return (latex, ()) if is_formula(latex) else _named(latex, bound_in(latex))


@functools.lru_cache(maxsize=4096)
def _named(text: str, bound: frozenset[str]) -> tuple[str, tuple[UnreadTerm, ...]]:
    if len(text) > MAX_LENGTH or len(re.findall(r"[(\[]", text)) > _MOST_BRACKETS:
        return text, ()
    parts: list[str] = []
    terms: list[UnreadTerm] = []
    done = position = 0
    while start := _START.search(text, position):
        position = _end_of(start)
        if (start["head"] or start["norm"]) and not is_formula(text[start.start() : position]):
            new, found = _replacement(start, position, bound)
            parts += [text[done : start.start()], f" {new} "]
            terms += found
            done = position
    return "".join([*parts, text[done:]]), tuple(terms)


def _end_of(start: re.Match[str]) -> int:
    with suppress(ValueError):
        if start["norm"]:
            script = re.compile(rf"(?:_{_SCRIPT})?").match(start.string, norm_end(start.string, start.end())[1])
            return script.end() if script else start.end()
        if start["head"] and (gap := _ARGUMENTS.match(start.string, start.end())):
            return bracket_end(start.string, gap.end())
    return start.end()


def _replacement(start: re.Match[str], end: int, bound: frozenset[str]) -> tuple[str, tuple[UnreadTerm, ...]]:
    """As little as makes it readable: something inside it, its name, or else all of it."""
    whole, arguments = start.string[start.start() : end], start.string[start.end() : end]
    opening = start["letter"] or start["norm"]
    inside, terms = _named(whole[len(opening) :], bound)
    if terms and is_formula(opening + inside):
        return opening + inside, terms
    is_operator = whole.startswith((r"\mathbb", r"\Pr", r"\text", r"\|", r"\lVert"))
    if WRAPPER.match(whole) or (is_operator and not arguments):
        return whole, ()
    name = _term(start[0], bound, "")
    inside, terms = _named(arguments, bound)
    if not (is_operator or _POWER.match(start[0])) and is_formula(name.name + inside):
        return name.name + inside, (name, *terms)
    span = "[0, 1]" if _PROBABILITY.match(whole) else r"[0, \infty)" if start["norm"] else r"\mathbb{R}"
    term = _term(whole, bound, span)
    return term.name, (term,)


def _term(latex: str, bound: frozenset[str], span: str) -> UnreadTerm:
    """It depends on the indices in it, and on what a sum, a supremum or an integral runs over."""
    pattern = spelled(latex)
    scripts = " ".join(re.findall(rf"_{_SCRIPT}", re.sub(rf"\\(?:text|mathrm|operatorname){GROUP}", "", pattern)))
    indices = {letter for letter in _LETTER.findall(scripts) if letter in "ijkst"}
    places = list(dict.fromkeys(letter for letter in _LETTER.findall(pattern) if letter in bound | indices))
    pattern = _LETTER.sub(lambda letter: f"#{places.index(letter[0])}" if letter[0] in places else letter[0], pattern)
    code = "".join(chr(ord("a") + int(digit)) for digit in f"{zlib.crc32(pattern.encode()):010}")
    return UnreadTerm(
        rf"\operatorname{{term{code}}}" + (f"_{{{','.join(places)}}}" if places else ""), latex.strip(), span
    )
