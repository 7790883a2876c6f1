"""What the sentence around a formula does with it: assume it, suppose it for a while, or claim it."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from theory.sources.latex import phrases
from theory.sources.latex.scanner import Formula, Passage

# The first lasts to the end of its passage, and the second to the end of its sentence. The third may be one of several
# cases, and the fourth is still to be shown.
Role = Literal["assumed", "supposed", "entertained", "sought", "claimed"]

_NEARBY = 3  # sentences before and after a formula, whose words may give its reason
_MOST_RECALLED = 20  # sentences before a formula, which may have picked its index
_MOST_IN_SENTENCE = 100  # formulas; a longer one is not taken apart
_SLOT = "\0"  # stands for a formula, and is followed by its number and by itself again
_AFTER_DISPLAY = "\x01"  # a capital after it begins a sentence
_FORMULA = re.compile(r"\x00(\d+)\x00")
_SENTENCE_END = re.compile(
    r"(?<!\b[a-zA-Z]\.[a-z])(?<!\b[Ee]q)(?<!\bresp)(?<!\bcf)[.!?](?=\s)"
    r"|\n\s*\n|(?=\\item\b)|\x01(?:\s|\\(?:normalsize|noindent|par|[a-z]+skip)\b)*(?=[A-Z])"
)
_REFERENCE = re.compile(r"\\(?:eq|auto|[cC]|v)?ref\s*\*?\{([^{}]*)\}")
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_TITLE = re.compile(r"\s*\[((?:[^][]|\[[^][]*\])*)\]")
_MARKUP = re.compile(r"\\(?:label|cite[a-z]*|[a-zC]*ref)\s*\{[^{}]*\}|\\[A-Za-z]+|[{}~\x01]")
_BACKWARDS = (r"\Leftarrow", r"\Longleftarrow", r"\impliedby")
_CLOSED = re.compile(r"\([^()]*\)")
_FOOTNOTE = re.compile(r"\\footnote\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_TRAITS = ("smooth", "lipschitz")


@dataclass(frozen=True)
class Use:
    role: Role
    sentence: int  # its number in the passage
    words: tuple[str, ...] = ()  # those next to it, such as "convex", that may restrict its names
    references: tuple[str, ...] = ()  # the labels that its sentence cites
    is_subject: bool = False  # an "is" or the like follows it
    is_conditional: bool = False  # its sentence has an "if"
    traits: tuple[tuple[Formula, str], ...] = ()  # as L and "smooth" are in "let f be L-smooth"
    lead: str = ""  # its sentence up to it, without the formulas
    is_absurd: bool = False  # its sentence denies it, or that or the next speaks of a contradiction
    is_about_equality: bool = False  # its passage has turned to when a bound is attained
    spans: tuple[Formula, ...] = ()  # those that follow a "for" in its sentence
    singled: tuple[Formula, ...] = ()  # those that its sentence picks, as in "for some i"
    is_of_some_terms: bool = False  # its sentence speaks of an induction, or of certain indices
    is_likely: bool = False  # its sentence has "with probability"
    is_lasting: bool = False  # its sentence has "throughout" or "we assume"
    explained_until: int = -1  # the last of the sentences that go on to give its reasons, as "Here we used" does
    ends_at: int | None = None  # the sentence at which the proof turns from its case to another
    around: str = ""  # the words from a few sentences before it up to that one


class Prose:
    def __init__(self, passage: Passage) -> None:
        self._formulas = {part.number: part for part in passage.parts if isinstance(part, Formula)}
        text = "".join(part if isinstance(part, str) else _slot(part) for part in passage.parts)
        text = _FOOTNOTE.sub(r" (in passing \1)", text)
        title = _TITLE.match(text) if passage.kind != "section" else None
        self.title, self._text = (title[1], text[title.end() :]) if title else ("", text)
        self._is_statement, self._is_proof = passage.kind == "statement", passage.kind == "proof"
        self.labels, self.references = labels_in(text), references_in(text)
        self.words = _words_in(self._text)
        self.may_last = bool(phrases.LASTS.search(self.words))

    def uses(self) -> dict[Formula, Use]:
        found: dict[Formula, Use] = {}
        sentences = [sentence for sentence in _SENTENCE_END.split(self._text) if sentence.strip()]
        branching = sum(bool(re.search(r"\b(?:If|When)\b", sentence)) for sentence in sentences) > 1
        lists_hypotheses = is_about_equality = has_concluded = False
        ends = _ends_of_cases(sentences) if self._is_proof else {}
        for number, sentence in enumerate(sentences):
            is_about_equality |= bool(phrases.EQUALITY.search(sentence))
            is_item = sentence.lstrip().startswith(r"\item")
            if not is_item and re.search("[A-Z]|then", _MARKUP.sub("", sentence)):
                lists_hypotheses = self._is_statement and bool(phrases.ANNOUNCES.search(sentence))
            if not 0 < sentence.count(_SLOT) <= 2 * _MOST_IN_SENTENCE:
                continue
            words = " ".join(
                _MARKUP.sub(" ", f"Suppose {sentence}" if is_item and lists_hypotheses else sentence).split()
            )
            shared = replace(
                self._shared_by(sentences, number, words), is_about_equality=is_about_equality, ends_at=ends.get(number)
            )
            is_a_part = is_item or has_concluded or bool(phrases.PART.search(words))
            for role, clause in self._clauses(words, branching=branching or is_a_part):
                has_concluded |= role == "claimed" and _SLOT in clause and clause.lower().startswith("then")
                found |= self._uses_in(clause, words, replace(shared, role=role))
        return found

    def _shared_by(self, sentences: list[str], number: int, words: str) -> Use:
        """What is the same for all formulas of one sentence."""
        following = sentences[number + 1 : number + 1 + _NEARBY]
        reasons = list(itertools.takewhile(_gives_a_reason, following))
        picked = phrases.PICKS.findall(" ".join(sentences[max(number - _MOST_RECALLED, 0) : number]))
        return Use(
            "claimed",
            number,
            references=references_in(sentences[number]),
            is_conditional=any(cue.lastgroup == "branches" for cue in phrases.CUE.finditer(words)),
            is_absurd=bool(phrases.ABSURD.search(" ".join(sentences[number : number + 2]))),
            spans=tuple(self._formulas[int(slot)] for slot in phrases.SPAN.findall(words)),
            singled=tuple(self._formulas[int(slot)] for slot in (*phrases.SINGLES.findall(words), *picked)),
            is_of_some_terms=bool(phrases.OF_SOME_TERMS.search(words)),
            is_likely=bool(phrases.LIKELY.search(words)),
            is_lasting=bool(phrases.LASTS.search(words)),
            explained_until=number + len(reasons),
            around=_words_in(" ".join((*sentences[max(number - _NEARBY, 0) : number + 1], *reasons))),
        )

    def _uses_in(self, clause: str, sentence: str, shared: Use) -> Iterator[tuple[Formula, Use]]:
        clause = phrases.LIPSCHITZ_GRADIENT.sub("smooth", clause)
        parts = _FORMULA.split(phrases.TRAIT.sub(r"\2", clause).replace("strongly convex", "convex"))
        traits = tuple((self._formulas[int(slot)], word) for slot, word in phrases.TRAIT.findall(clause))
        for place in range(1, len(parts), 2):
            formula = self._formulas[int(parts[place])]
            own = traits if len(parts) == 3 or (place == 1 and phrases.BEING.match(parts[2])) else ()
            lead, _, rest = (_FORMULA.sub("", x) for x in sentence.partition(f"{_SLOT}{parts[place]}{_SLOT}"))
            is_denied = bool(phrases.DENIES.search(lead))
            is_aside = not formula.is_display and (is_denied or _is_hedged(formula, lead, sentence))
            use = replace(
                shared,
                role="entertained" if is_aside and shared.role != "sought" else shared.role,
                words=tuple(word for word in _describing(parts, place) if not (own and word in _TRAITS)),
                traits=own,
                lead=lead,
                is_subject=bool(phrases.PREDICATE.match(rest)),
                is_absurd=shared.is_absurd or is_denied,
            )
            yield formula, use

    def _clauses(self, sentence: str, *, branching: bool) -> Iterator[tuple[Role, str]]:
        """Only a statement has hypotheses. What a proof supposes may hold in one of its cases alone."""
        cues = list(phrases.CUE.finditer(sentence))
        yield "claimed", sentence[: cues[0].start()] if cues else sentence
        exists, is_goal, forks = False, False, sum(cue[0].lower() in ("if", "when") for cue in cues) > 1
        for place, cue in enumerate(cues):
            later = cues[place + 1 :]
            clause, kind = sentence[cue.start() : later[0].start() if later else None], cue.lastgroup
            exists |= cue[0].lower().startswith("there ")
            is_goal = kind == "seeks" or (is_goal and kind != "claims")
            if kind == "claims":
                yield "entertained" if cue[0].lower().startswith("there ") else "claimed", clause
                continue
            if kind == "seeks":
                yield "sought", clause
                continue
            end = len(clause) if self._is_statement else self._end_of_setting(clause)
            follows_claim = kind == "branches" and any(other.lastgroup == "claims" for other in cues[:place])
            follows_claim &= not sentence[: cue.start()].strip().lower().endswith(("then", ",", "that"))
            if kind in ("ranges", "branches") and not (follows_claim or any(c.lastgroup == "claims" for c in later)):
                end = self._end_of_condition(clause)
            elif cue[0].lower() == "with" and (verb := phrases.VERB.search(clause)):
                end = min(end, verb.start())  # descent with a step of 1 achieves ...
            is_firm = kind in ("lets", "explains") or (self._is_statement and not (branching and kind == "branches"))
            is_special = kind != "lets" and phrases.EQUALITY.search(sentence, 0, cue.end())  # with equality if x = y
            is_waived = phrases.WAIVED.search(sentence, 0, cue.start())
            if exists or forks or is_special or is_waived or phrases.ALTERNATIVES.search(sentence):
                yield "entertained", clause[:end]
            else:
                yield "assumed" if is_firm else "supposed", clause[:end]
            yield "sought" if is_goal else "claimed", clause[end:]

    def _end_of_setting(self, clause: str) -> int:
        """In 'taking x = 1, DISPLAY' and in 'we can write DISPLAY', the display is a claim."""
        for slot in _FORMULA.finditer(clause):
            lead = clause[: slot.start()].strip()
            if self._formulas[int(slot[1])].is_display and re.search(r"(?i)[,:]$|^writ|^consider$", lead):
                return slot.start() if _SLOT in lead or lead[-1] not in ",:" else len(clause)
        return len(clause)

    def _end_of_condition(self, clause: str) -> int:
        """With no 'then', the claim begins at a comma, a verb or a display."""
        displays = (slot for slot in _FORMULA.finditer(clause) if self._formulas[int(slot[1])].is_display)
        ends = (next(displays, None), re.search("[,:]", clause), phrases.VERB.search(clause))
        return min((end.start() for end in ends if end), default=len(clause))


def _ends_of_cases(sentences: list[str]) -> dict[int, int]:
    """A case runs from the last "suppose", or for a converse from the start, up to a turn or a contradiction.

    An item ends only its first sentence.
    """
    ends: dict[int, int] = {}
    start = 0
    for number, sentence in enumerate(sentences):
        opened = sentences[start]
        if phrases.TURNS.match(_words_in(sentence)) and (phrases.OPENS_A_CASE.search(opened) or "onverse" in sentence):
            ends |= dict.fromkeys(range(start, number), number)
        elif sentence.lstrip().startswith(r"\item") and opened.lstrip().startswith(r"\item") and "Let" in opened:
            ends[start] = number
        if phrases.OPENS_A_CASE.search(sentence):
            start = number
        if phrases.ABSURD.search(sentence) and phrases.OPENS_A_CASE.search(sentences[start]):
            ends |= dict.fromkeys(range(start, number + 1), number + 1)
    return ends


def _gives_a_reason(sentence: str) -> bool:
    return _AFTER_DISPLAY not in sentence and bool(phrases.JUSTIFIES.search(sentence))


def _words_in(text: str) -> str:
    return " ".join(_MARKUP.sub(" ", _FORMULA.sub("", text).replace(r"\cite", r"citation \cite")).split())


def _is_hedged(formula: Formula, lead: str, sentence: str) -> bool:
    """It is an example, a hope, an event or one of two alternatives."""
    slot = f"{_SLOT}{formula.number}{_SLOT}"
    is_one_of_two = re.search(rf"{slot} ?,? or {_SLOT}|{_SLOT} ?,? or {slot}", sentence)
    return bool(is_one_of_two or phrases.HEDGES.search(_CLOSED.sub("", lead)))


def _describing(parts: list[str], place: int) -> tuple[str, ...]:
    """Prose and formulas alternate. In 'a and b be positive', the words belong to both."""
    before = next((text for text in parts[place - 1 :: -2] if not phrases.JOINT.fullmatch(text)), "")
    after = next((text for text in parts[place + 1 :: 2] if not phrases.JOINT.fullmatch(text)), "")
    if phrases.COUNTED.match(after):  # as in 'n independent trials'
        return ()
    before = re.split(r",|\band\b", before)[-1] if place > 1 else before
    words = phrases.REAL.sub("realnumber", before) + " " + phrases.IS_REAL.sub(r"\1realnumber", after)
    return tuple(re.findall(r"[a-z][-a-z]+", phrases.IDLE.sub("", words).lower().replace("i.i.d", "iid")))


def _slot(formula: Formula) -> str:
    """The punctuation that ends a display belongs to its sentence."""
    if "".join(token.text for token in formula.tokens[:9]).strip("( )") in _BACKWARDS:
        return " Conversely "
    tail = "".join(token.text for token in formula.tokens[-12:] if token.kind not in ("end", "command"))
    stop = re.search(r"[.,](?=[\s}]*(?:\{[^{}]*\}\s*)?$)", tail) if formula.is_display else None
    return f"{_SLOT}{formula.number}{_SLOT}{stop[0] if stop else ''} " + (_AFTER_DISPLAY if formula.is_display else "")


def references_in(text: str) -> tuple[str, ...]:
    return tuple(label.strip() for labels in _REFERENCE.findall(text) for label in labels.split(","))


def labels_in(text: str) -> list[str]:
    return [label.strip() for label in _LABEL.findall(text)]
