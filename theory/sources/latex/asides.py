r"""An aside is a condition written beside a chain, in words and symbols: \text{for all real } x > -1."""

import re

CONDITIONAL = r"for|if|when|whenever|where|provided|assuming|given|with|as long as|subject to|such that|s\.t"

_FILLER = re.compile(rf"\b(?:{CONDITIONAL}|all|any|every|each|that)\b|\\forall|\$", re.I)
_VARIABLE = r"(?:\\[A-Za-z]+|[A-Za-z](?![A-Za-z]))(?:_(?:\w|\{\w+\}))?"
_NAMES = rf"{_VARIABLE}(?:\s*,\s*{_VARIABLE})*"
_DESCRIBED = re.compile(
    r"(?:(?P<sign>positive|negative|non-?negative)\s+)?(?:(?P<kind>reals?|integers?)\s+)?(?:numbers?\s+)?"
    rf"(?P<names>{_NAMES})\s*(?P<rest>(?:[<>]|\\[lg]e|\\in).*)?"
)
_SIGNS = {"positive": "> 0", "negative": "< 0", "nonnegative": r"\ge 0"}
_NEAR_ZERO = re.compile(r"\bsmall\b|\\(?:to|rightarrow|downarrow)\s*0(?![.0-9])")
_NOT_POSITIVE = re.compile(
    r"\b(?:reals?|(?:non-?)?negative|signs?|arbitrary|zero|unless)\b|\\(?:pm|neq?)(?![a-z])|\\mathbb\s*\{?[RZQC]"
    r"|(?:[\[({,=<>]|\\[lg]eq?)\s*-"  # a side or an end that is negative
    r"|(?:[\[{=<]|\\[lg]eq?)\s*0(?![.0-9])|(?<![.0-9])0\s*(?:>|\\[lg]e)"  # 0 itself, or what lies below
    rf"|(?:\||\\lvert)\s*{_VARIABLE}\s*(?:\||\\rvert)"
)


def in_symbols(aside: str) -> str:
    """Without the words that only introduce it, and with 'real', 'negative' and the like as conditions."""
    text = _FILLER.sub(" ", aside).strip(" ,.")
    text = text.removeprefix("(").removesuffix(")").strip() if text.startswith("(") else text
    if not (found := _DESCRIBED.fullmatch(text)) or not (found["sign"] or found["kind"]):
        return text
    kind = found["kind"] and rf"\in \mathbb{{{'R' if found['kind'].startswith('real') else 'Z'}}}"
    sign = found["sign"] and _SIGNS[found["sign"].replace("-", "")]
    return "; ".join(f"{found['names']} {part}" for part in (kind, sign, found["rest"]) if part)


def is_for_all(aside: str) -> bool:
    """As 'for all j, k' is, which restricts nothing."""
    return bool(re.fullmatch(rf"[\s(,]*(?:\\forall|for (?:all|any|each|every))[\s$]*{_NAMES}[\s$),.]*", aside))


def may_leave_usual(aside: str, *, usually_small: bool) -> bool:
    """Whether it speaks of values outside the range that is assumed of a variable."""
    return bool(_NOT_POSITIVE.search(aside) or (_NEAR_ZERO.search(aside) and not usually_small))


def bare_symbols(aside: str) -> str:
    """Without words, subscripts and sets of numbers, whose letters are not what it speaks of."""
    return re.sub(r"_\{[^{}]*\}|_\w|\\mathbb\s*\{?[A-Z]|(?<![\\A-Za-z])[A-Za-z]{2,}", " ", aside)
