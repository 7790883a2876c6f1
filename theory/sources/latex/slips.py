"""Whether a false link looks like a slip, and not like one that lacks a hypothesis: one small edit makes it true."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from theory.answers import Answer
from theory.formulas.greek import GREEK
from theory.formulas.reading.quantities import term_end
from theory.sources.latex.chains import Excerpt, Side
from theory.sources.latex.facts import Said
from theory.sources.latex.letters import head, letters, subject
from theory.sources.latex.posing import STANDS, pose
from theory.sources.latex.steps import ProofStep, names_of, under
from theory.sources.links import Ask

_MOST_EDITS, _MOST_READINGS = 40, 6
_RUNS_ON = re.compile(r"\\(?:sum|sup|inf|max|min)(?:\s*[_^]\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\w))+")
_SOON = 12  # cases until one broke the link
_SCRIPT = re.compile(r"_\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\w)|\\math[a-z]+\{1\}")
_CONDITION = re.compile(r"\\mid\b[^][]*(?=\])")  # an edit there may only leave fewer cases in which it has a value
_EDITABLE = {
    "sign": r"(?<!\^)(?<!\^\{)\+|(?<!\^)-",
    "number": r"(?<![\d.])\d{1,3}(?![\d.])",
    "square": r"\^\s*(?:2|\{2\})",
    "root": r"\\sqrt(?=\{)",
    "missing square": rf"(?:\)|\\\||\\(?:{'|'.join(GREEK)})|(?<![\\A-Za-z{{^])[A-Za-z]|_)(?![A-Za-z_]|\s*[(^'])",
}
_POWERS = ("square", "missing square", "root")
_REVERSED = {"<=": r"\ge", "<": r"\ge", ">=": r"\le", ">": r"\le"}
_FACTORS = {"-1": "-", "2": "2", "1/2": r"\frac{1}{2}"}


@dataclass(frozen=True)
class _Edit:
    group: str  # of which only one may mend the link
    text: str
    link: Excerpt

    @property
    def is_trivial(self) -> bool:
        return self.link.left.latex.replace(" ", "") == self.link.right.latex.replace(" ", "")


def slip_in(
    step: ProofStep,
    facts: Sequence[Said],
    answer: Answer,
    ask: Ask,
    *,
    is_complete: bool = False,
    signs_too: bool = False,
) -> str:
    """The edit, or nothing. `answer` has a case that breaks the link under these facts.

    It `is_complete` if the paper casts no doubt on that case, and only the usual range of some name does.
    """
    link = step.link
    known = step.stated.union(*(letters(fact.text) for fact in facts))
    alone = frozenset().union(*(subject(side.latex) for side in (link.left, link.right) if head(side.latex)))
    if answer.path or (link.doubt and not link.antecedent) or alone - known:
        return ""
    if answer.cases > _SOON:  # so an edit that is just as false might well survive
        return ""
    stands = partial(_stands_as_read, facts, ask, answer)
    # Any edit can mend an inequality by weakening it. As written, a hypothesis could at most make its sides equal.
    sign = _REVERSED.get(link.kind)
    equations = (letters(one.text) for one in step.unread if "=" in one.text)
    is_known = step.one_sided <= step.stated and not any(names & step.one_sided for names in equations)
    if sign and is_known and not answer.unmet and stands(replace(link, sign=Side(sign, sign))):
        return f"no counterexample is left with {sign} for {link.sign.latex}"
    if link.kind == "=":
        edits = _edits(link, _EDITABLE if step.one_sided <= known else ["sign"])  # only a sign makes a name cancel
    else:
        kinds = _POWERS if sign and is_complete and not answer.unmet and names_of(link) <= known else ()
        edits = _edits(link, ["sign"] if signs_too else kinds)
    edits = itertools.islice((edit for edit in edits if not edit.is_trivial), _MOST_EDITS)
    for _, alike in itertools.groupby(edits, key=lambda edit: edit.group):
        mending = (edit for edit in alike if stands(edit.link))
        if edit := next(mending, None):
            if next(mending, None):
                return ""  # two terms cancel, as they would if a hypothesis made them zero, or the cases are too few
            harder = _FACTORS["1/2"] if link.kind[0] == "<" else "2"
            if stands(_scaled(edit.link, harder)) or stands(_scaled(link, "1")):
                return ""  # the edit only gives a side a sign or leaves much room, or mere brackets change its reading
            return f"no counterexample is left with {edit.text}"
    return ""


def reach_in(step: ProofStep, facts: Sequence[Said], ask: Ask) -> str:
    """Many authors let a sum run on over a + or a -. If that makes the link true, it is no slip."""
    link = step.link
    lefts, rights = ([side.latex, *_widened(side.latex)] for side in (link.left, link.right))
    for left, right in itertools.islice(itertools.product(lefts, rights), 1, _MOST_READINGS):
        if _tried(facts, ask, replace(link, left=Side(left, ""), right=Side(right, ""))).status in STANDS:
            return f"it is true if read as {left} {link.sign.latex} {right}; put in those brackets"
    return ""


def _widened(latex: str) -> Iterator[str]:
    for operator in _RUNS_ON.finditer(latex):
        first = end = term_end(latex, operator.end(), in_bars=False)
        while latex[end : end + 1] in ("+", "-"):
            end = term_end(latex, end + 1, in_bars=False)
        if end > first and not _RUNS_ON.search(latex, first, end):
            yield f"{latex[: operator.end()]} ({latex[operator.end() : end].strip()}) {latex[end:]}".strip()


def _tried(facts: Sequence[Said], ask: Ask, link: Excerpt) -> Answer:
    return pose(under(link, facts), partial(ask, proofs=False, refute=False))


def _stands_as_read(facts: Sequence[Said], ask: Ask, broken: Answer, edited: Excerpt) -> bool:
    """An edit under which further conditions cannot be used has changed what the names stand for."""
    answer = _tried(facts, ask, edited)
    return answer.status in STANDS and {*answer.unmet} <= {*broken.unmet}


def _edits(link: Excerpt, kinds: Iterable[str]) -> Iterator[_Edit]:
    """The right side comes first, since it is the one that was just derived."""
    for kind in kinds:
        for group, text, side in _changed(link.right.latex, kind):
            yield _Edit(f"{group} on the right", f"{text} on the right", replace(link, right=side))
        for group, text, side in _changed(link.left.latex, kind):
            yield _Edit(f"{group} on the left", f"{text} on the left", replace(link, left=side))
        if kind == "number":
            for factor, latex in _FACTORS.items():
                yield _Edit("factor", f"a factor of {factor} on the right", _scaled(link, latex))


def _scaled(link: Excerpt, factor: str) -> Excerpt:
    latex = f"{factor} ({link.right.latex})"
    return replace(link, right=Side(latex, latex))


def _changed(latex: str, kind: str) -> Iterator[tuple[str, str, Side]]:
    """Each with its group: all the signs of a side, or else the edits at one place."""
    masked = _SCRIPT.sub(lambda script: "_" * len(script[0]), latex)
    for found in re.finditer(_EDITABLE[kind], _CONDITION.sub(lambda condition: " " * len(condition[0]), masked)):
        before, old, after = latex[: found.start()], found[0], latex[found.end() :]
        if kind == "missing square":
            before, old = before + latex[found.start() : found.end()], ""
        if kind == "number":
            numbers = int(old) - 1, int(old) + 1, 2 * int(old), int(old) // 2, 1
            options = [str(number) for number in dict.fromkeys(numbers) if number not in (0, -1, int(old))]
        else:
            options = [{"-": "+", "+": "-", "": "^2 "}.get(old, "")]
        where = f"before '{after[:24].strip()}'" if after else "at the end"
        for new in options:
            text = f"{new or 'nothing'} for the {old} {where}" if old else f"a square {where}"
            yield kind if kind == "sign" else f"{kind} {found.start()}", text, Side(before + new + after, "")
