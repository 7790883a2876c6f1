"""The verdict on one link. Whatever cannot be read, or may mean something else, is `unknown`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from theory.asymptotics.answers import Answer
from theory.asymptotics.region import SMALL
from theory.manuscripts.asides import bare_symbols, may_leave_usual
from theory.manuscripts.chains import Link
from theory.manuscripts.exact import LASTING, decide_exactly
from theory.manuscripts.orders import decide_order
from theory.manuscripts.ranges import relations_of, stated_of
from theory.manuscripts.reading import Claim, claim_of, is_constant, letters_in, names_in, spellings_in
from theory.parsing.conditions import Constant, sides_of
from theory.parsing.hidden import hidden_terms, is_hidden
from theory.parsing.quantities import is_opaque
from theory.parsing.source import printable
from theory.parsing.vocabulary import GREEK, WORDS

_ORDERS = ("O", "Omega", "Theta")


@dataclass(frozen=True)
class Finding:
    link: Link
    answer: Answer

    @property
    def place(self) -> str:
        return f"{self.link.file}:{self.link.line}"

    def details(self, *, verbose: bool = True) -> list[str]:
        answer = self.answer if verbose else replace(self.answer, argument=(), notes=())
        lines = [f"it {answer.headline}"] * bool(answer.caveat) + [f"read as {answer.claim}"] * bool(answer.claim)
        lines += [f"for {', '.join(answer.region)}"] * bool(answer.region)
        return [*lines, *(line for detail in answer.details() for line in detail.splitlines())]

    def text(self, *, verbose: bool = False, label: str = "") -> str:
        lines = [f"{self.place}: {label}{self.answer.status}: {self.link.written}", *self.details(verbose=verbose)]
        return "\n    ".join(map(printable, lines))


def check(link: Link, parameters: frozenset[str], seconds: float, *, explained: bool) -> Finding:
    """`parameters` are the names that some given of the manuscript mentions."""
    try:
        answer = _answer(link, parameters, seconds, explained)
    except ValueError as error:
        return Finding(link, Answer("unknown", reason=str(error)))
    except Exception as error:  # sympy raises many kinds on odd formulas, and one link must not stop the rest
        return Finding(link, Answer("unknown", reason=f"pacverify could not handle this link: {error!r}"))
    if answer.status == "fails" and (binary := _with_binary_logarithms(link)) != link:
        with suppress(ValueError):
            if _answer(binary, parameters, seconds, False).status == "holds":
                answer = replace(
                    answer, caveat=r"for the natural logarithm; it holds for base 2, which is written \log_2"
                )
    return Finding(link, answer)


def _with_binary_logarithms(link: Link) -> Link:
    def binary(text: str) -> str:
        return re.sub(r"\\log(?![A-Za-z_])", r"\\log_2 ", text)

    left, right = (replace(side, latex=binary(side.latex)) for side in (link.left, link.right))
    return replace(link, left=left, right=right, conditions=tuple((binary(text), at) for text, at in link.conditions))


def _answer(link: Link, parameters: frozenset[str], seconds: float, explained: bool) -> Answer:
    if link.problem:
        raise ValueError(link.problem)
    if link.kind == "other":
        raise ValueError(f"{link.sign.latex} is not a sign that can be checked; use =, an inequality, or \\lesssim")
    claim, signed = claim_of(link, signed=False), claim_of(link, signed=True)
    if link.kind in _ORDERS or hidden_terms(claim.sides):
        stated = stated_of(signed.sides.free_symbols, signed.conditions, signed.sizes).values()
        if negative := [s.variable for s in stated if s.signed and (s.ranged or not s.counts)]:
            raise ValueError(f"{negative[0]} may be negative, but orders of growth are compared for positive values")
        if link.left.latex != link.chain[0] and link.kind not in _ORDERS and not hidden_terms(claim.right):
            raise ValueError("the link before has fixed the constant on the left, so no plain formula can follow")
        answer = decide_order(claim, link.kind, link.sign.latex.partition("_")[2], seconds, explained=explained)
    elif link.kind == "in":
        raise ValueError("membership is checked only in O(...), Omega(...) and Theta(...)")
    else:
        answer = decide_exactly(signed, link.kind, seconds)
    if answer.status == "fails" and (doubt := link.doubt or stands_for_more(link, claim, parameters)):
        answer = Answer("unknown", answer.claim, answer.region, reason=doubt)
    if answer.status == "holds" and (doubt := _one_point(signed) or _beyond_the_assumed(link, signed, seconds)):
        answer = Answer("unknown", answer.claim, answer.region, reason=doubt)
    return _in_own_notation(answer, spellings_in(link))


def _one_point(claim: Claim) -> str:
    """Ranges that only touch were hardly meant together."""
    for stated in stated_of((), claim.conditions, claim.sizes).values():
        if ends := {low.left for low in stated.lows} & {high.right for high in stated.highs}:
            return f"these conditions leave only {stated.variable} = {min(ends)}; {LASTING}"
    return ""


def _beyond_the_assumed(link: Link, claim: Claim, seconds: float) -> str:
    """Where unused text speaks of values outside a variable's assumed range, the link must hold for all real ones."""
    variables = sorted(v.name for v in claim.sides.free_symbols if not is_opaque(v) and v.name not in claim.sizes)
    for remark, loose in _unused_about(link, variables):
        wider = [(rf"{v} \in \mathbb{{R}}", "") for v in loose if may_leave_usual(remark, usually_small=v in SMALL)]
        with suppress(ValueError):
            widened = replace(link, conditions=(*link.conditions, *wider), remarks=())
            if not wider or _answer(widened, frozenset(), seconds, False).status == "holds":
                continue
        return f"it holds on the ranges shown, but the manuscript also says '{remark}'; state the ranges in a given"
    return ""


def _unused_about(link: Link, variables: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each remark with the variables that it may be about. A condition on x_t is such a remark on x_{t+1}."""
    for remark in link.remarks:
        named = letters_in(bare_symbols(remark))
        yield remark, [v for v in variables if not named or v.partition("_")[0] in named]
    stated = names_in(text for text, _ in link.conditions)
    for text, _ in link.conditions:
        stems = {name.partition("_")[0] for name in names_in([text]) if "_" in name}
        yield text, [v for v in variables if v not in stated and "_" in v and v.partition("_")[0] in stems]


def stands_for_more(link: Link, claim: Claim, parameters: frozenset[str]) -> str:
    """Why some name is probably not a free variable, so that a value chosen for it refutes nothing."""
    relations = relations_of(claim.conditions)
    bounded = sides_of(relations).free_symbols
    defined = sides_of(r for r in relations if r.sign == "=")
    bare_right = claim.right.replace(is_hidden, lambda term: term.args[0])
    names, plain = {symbol.name for symbol in claim.sides.free_symbols}, not hidden_terms(claim.sides)
    for variable in sorted(claim.left.free_symbols ^ claim.right.free_symbols, key=str):
        name, (stem, *subscripts) = variable.name, variable.name.split("_")
        if link.kind == "=" and plain and variable in claim.sides and variable not in defined:
            return f"this reads as the definition of {name}; write := for it, or state it in a given"
        fixed = Constant(variable) in claim.conditions and (not plain or link.kind in _ORDERS)
        if is_constant(name) and "b" not in names and not (variable in bounded or fixed or name in claim.sizes):
            return f"{name} may stand for some constant; give '{name} constant' for an O, or its value or range"
        if name in parameters or is_opaque(variable):
            continue
        lone = variable == claim.left and not (bare_right.is_Symbol and not subscripts)
        substituted = link.kind == "=" and plain  # as when a tuned step size is put in
        word = len(stem) > 1 and stem not in GREEK and stem not in WORDS - {"Reg", "err"}
        if lone or substituted or word or {"star", "hat", *names} & {*subscripts}:
            return f"{name} seems to be defined elsewhere; state what is known of it in a given"
    return ""


def _in_own_notation(answer: Answer, spellings: dict[str, str]) -> Answer:
    def spelled(text: str) -> str:
        return re.sub(rf"(?<![\w\\])(?!a [a-z]{{3}})(?:{names})(?!\w)", lambda name: spellings.get(name[0], ""), text)

    names = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))  # the word "a" in a sentence is none
    path, point = ({spelled(name): spelled(value) for name, value in m.items()} for m in (answer.path, answer.point))
    region, reason, caveat = tuple(map(spelled, answer.region)), spelled(answer.reason), spelled(answer.caveat)
    return replace(answer, path=path, point=point, region=region, reason=reason, caveat=caveat)
