"""The reasons that a proof gives beside a link, as in "by independence". A counterexample must not ignore them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from theory.formulas.reading.structure_tokens import GROUP
from theory.formulas.structure import stem_of
from theory.sources.latex.chains import Excerpt
from theory.sources.latex.facts import Said
from theory.sources.latex.letters import clauses_in, letters
from theory.sources.latex.phrases import FOR_ALL_THINGS
from theory.sources.latex.reading import notation_of


class _Reason(NamedTuple):
    invoked: str  # by the words around a link
    stated: str  # by one of its conditions
    matters: str  # to a link that has this in it, where "()" stands for an unknown function


_SIGN = re.compile(r"\s*(?:[<>=]|\\[lg]eq?(?![A-Za-z]))")
_STACKED = re.compile(rf"\\(?:overset|underset|stackrel)\s*({GROUP})")
_CAPTIONED = re.compile(rf"\\(?:under|over)brace\s*({GROUP})\s*[_^]\s*({GROUP})")
_CANCELLED = re.compile(rf"\\b?cancel\s*({GROUP})")
_SINCE = re.compile(r"[\s(]*(?:by|since|because|as|using)\s+([^$]+)")
_CHANCE = r"\\mathbb\s*\{?[EP]|\\Pr|Var|Cov|\b[EPHI]\s*[(\[]"
_GEOMETRY = r"\\\||Vert|\\langle|\\top|\^\{?T|\\cdot"
_REASONS = (
    _Reason(r"(?<!linear )independen\w+(?! of the)|uncorrelated", r"independent|uncorr|i\.?i\.?d|perp|Radem", _CHANCE),
    _Reason(
        r"cent(?:er|r)(?:ed|ing)|(?:zero.mean|mean\b[a-z ]{0,8}.zero)|unbiased\w*|martingale",
        r"centered|martingale|Radem|aussian|\\sim|\\mathbb\s*\{?E[^;]*=",
        _CHANCE,
    ),
    _Reason(r"convex(?:ity)?(?! (?:set|hull|comb|bod|dom|subs))|concav(?:e|ity)", r"convex|concave", r"\(\)"),
    _Reason(r"linearity of(?! (?:the )?(?:exp|tr|int|sum|inn))", r"linear|=", r"\(\)"),
    _Reason(r"monoton\w+", r"creasing|monoton", r"\(\)"),
    _Reason(r"ortho(?:gon|norm)\w+|Pythagor\w+", r"ortho|perp|proj|\\Pi|=\s*[0I]", _GEOMETRY),
    _Reason(r"normali[sz]\w+|rescal\w+|unit (?:length|norm|vector)", r"=\s*1|ortho|Delta", _GEOMETRY),
)
_APPEAL = re.compile(
    r"(?i)\b(?:(?:by|from|using|applying) (?:the |our )?(?:previous |above )?(?:assumption|hypothesis|choice"
    r"|construction|lemma|theorem|proposition|corollary|claim|citation)|by \(\d+\)|(?:seen|shown) (?:above|before)"
    r"|assume (?:that )?(?:both|all|each|every)|under (?:the )?(?:\w+ )?(?:assumption|condition)s?|for simplicity"
    r"|terms? (?:vanish(?:es)?|is zero)|commut\w+|subadditiv\w+|(?:in|de)creasing|rounding|replac\w+)"
)


def justifications(link: Excerpt, rows: str) -> Iterator[Said]:
    """The relations that its rows give in a remark, over a sign or under a brace."""
    found = [*re.findall(r"\$([^$]+)\$", rows), *(above[1:-1] for above in _STACKED.findall(rows))]
    found += [f"{term[1:-1]} {caption[1:-1]}" for term, caption in _CAPTIONED.findall(rows) if _SIGN.match(caption, 1)]
    found += [f"{term[1:-1]} = 0" for term in _CANCELLED.findall(rows) if rows.count("cancel") == 1]
    found += [reason[1] for remark in link.remarks if (reason := _SINCE.fullmatch(remark))]
    for text in dict.fromkeys(text.strip() for text in found if _SIGN.search(text)):
        yield Said("supposition", text, f"{link.file.name}:{link.line}", letters(text))


def unstated_reason(link: Excerpt, words: str) -> str:
    """The word for one that may matter to the link, and that none of its conditions states."""
    conditions = " ; ".join(text for text, _ in link.conditions)
    functions = {*map(stem_of, notation_of(replace(link, conditions=())).functions)} & letters(link.stated)
    formula = link.stated + (" ()" if functions else "")
    for reason in _REASONS:
        found = re.search(rf"\b(?:{reason.invoked})\b", " ".join((words, *link.remarks)), re.IGNORECASE)
        if found and re.search(reason.matters, formula) and not re.search(reason.stated, conditions):
            return found[0]
    return ""


def bare_appeal(link: Excerpt, words: str) -> str:
    """The words that call on some further fact, if its conditions only give each name its kind or its range."""
    found = _APPEAL.search(" ".join((words, *link.remarks))) or FOR_ALL_THINGS.search(words)
    clauses = (clause for text, _ in link.conditions for clause in clauses_in(text))
    return found[0] if found and not any(map(_relates, clauses)) else ""


def _relates(clause: str) -> bool:
    is_of_a_term = len(letters(clause)) > 1 or re.search(_GEOMETRY, clause)
    return bool(_SIGN.search(clause) and is_of_a_term) or bool(re.search("[a-z]{4}$", clause.strip()))
