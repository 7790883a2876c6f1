"""What the sentence around a formula does with it: assume it, suppose it for a while, or claim it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from theory.sources.latex.scanner import Formula, Passage

# The first lasts to the end of its passage, and the second to the end of its sentence. The third may be one of several
# cases, and the fourth is still to be shown.
Role = Literal["assumed", "supposed", "entertained", "sought", "claimed"]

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
_CUE = re.compile(
    r"\b(?:(?P<claims>then|we (?:have|get|obtain)|one has|it (?:holds|follows)|there (?:exists?|is|are)"
    r"|impl(?:y|ies)|since|because|yields?|gives?|so(?! that)|hence|thus|therefore|we used?|follows|where(?! \x00))"
    r"|(?P<seeks>(?:to|we|will|shall|must|now) (?:show|prove|establish|verify)|claim that)"
    r"|(?P<lets>let(?:ting)?|fix|defin(?:e|ing)|set(?:ting)?(?= \x00)|put(?:ting)?|(?<!\x00 )denot(?:e|ing)"
    r"|writ(?:e|ing)(?= \x00)|consider|tak(?:e|ing)(?= \x00)|choos(?:e|ing)|pick(?:ing)?)"
    r"|(?P<assumes>suppose|assum(?:e|ing))|(?P<ranges>for|given)|(?P<branches>if|when(?:ever)?|provided|case)"
    r"|(?P<explains>(?:where|with)(?= \x00)))\b",
    re.IGNORECASE,
)
_ALTERNATIVES = re.compile(
    r"\b(?:only if|iff|equivalent|otherwise|unless|either|or|cases|contradiction|contrary)\b", re.IGNORECASE
)
_ANNOUNCES = re.compile(r"(?is)^(?!.*\b(?:then|one of|equivalent)\b).*\b(?:if|suppose|assume)\b.*(?:following|:\s*$)")
_ABSURD = re.compile(r"(?<!for )(?<!by )(?<!of )contradict|absurd|impossible", re.IGNORECASE)
_EQUALITY = re.compile(
    r"(?i)\bequality,?\s+(?:holds|if|when|only|case|occurs|is|through)|\b(?:for|of|have|with) equality|converse"
)
_COUNTED = re.compile(
    r"\s*(?:(?:independent|random|i\.i\.d|positive|non-?negative|convex|symmetric)\b.*[a-z]{3}s|events)\b"
)
_TRAIT = re.compile(r"\x00(\d+)\x00\s*-\s*(smooth|Lipschitz|strongly convex)")
_SPAN = re.compile(r"(?i)\bfor (?:(?:all|every|each|any) )?(?:[a-z]+ )?\x00(\d+)\x00")
_TRAITS = ("smooth", "lipschitz")
_BEING = re.compile(r"\s*(?:be|is)\b")
_JOINT = re.compile(r"[\s,]*(?:and\s*)?")
_VERB = re.compile(r"\b(?:satisf(?:y|ies)|is|are|has|holds?|achieves|obeys|guarantees)\b")
# Words that introduce a name and say nothing of its values.
_IDLE = re.compile(
    r"\b(?:let|be|and|for|all|any|every|each|reals?|numbers?|vectors?|matri(?:x|ces)|two|three|with|such|that|suppose"
    r"|assume|fix|an?|the|some|arbitrary|given|if|where|in|of|also|are|is|satisfy(?:ing)?|sequences?|consider|now"
    r"|fixed|scalars?|points?|functions?|variables?|parameters?|define|set|put|moreover|further(?:more)?|we|first"
    r"|denot(?:e|es|ing)|defined|as|by|to|note|recall|next|finally|here|again|constants?|values?|dimensions?|sizes?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Use:
    role: Role
    sentence: int  # its number in the passage
    words: tuple[str, ...] = ()  # those next to it, such as "convex", that may restrict its names
    references: tuple[str, ...] = ()  # the labels that its sentence cites
    is_conditional: bool = False  # its sentence has an "if"
    traits: tuple[tuple[Formula, str], ...] = ()  # as L and "smooth" are in "let f be L-smooth"
    lead: str = ""  # its sentence up to it, without the formulas
    is_absurd: bool = False  # its sentence, or the next, speaks of a contradiction
    is_about_equality: bool = False  # its passage has turned to when a bound is attained
    spans: tuple[Formula, ...] = ()  # those that follow a "for" in its sentence


class Prose:
    def __init__(self, passage: Passage) -> None:
        self._formulas = {part.number: part for part in passage.parts if isinstance(part, Formula)}
        text = "".join(part if isinstance(part, str) else _slot(part) for part in passage.parts)
        title = _TITLE.match(text) if passage.kind != "section" else None
        self.title, self._text = (title[1], text[title.end() :]) if title else ("", text)
        self._is_statement = passage.kind == "statement"
        self.labels = labels_in(text)

    def uses(self) -> dict[Formula, Use]:
        found = {}
        sentences = _SENTENCE_END.split(self._text)
        branching = sum(bool(re.search(r"\b(?:If|When)\b", sentence)) for sentence in sentences) > 1
        lists_hypotheses = is_about_equality = False
        for number, sentence in enumerate(sentences):
            is_about_equality |= bool(_EQUALITY.search(sentence))
            is_item = sentence.lstrip().startswith(r"\item")
            if not is_item and re.search("[A-Z]|then", _MARKUP.sub("", sentence)):
                lists_hypotheses = self._is_statement and bool(_ANNOUNCES.search(sentence))
            if not 0 < sentence.count(_SLOT) <= 2 * _MOST_IN_SENTENCE:
                continue
            words = " ".join(
                _MARKUP.sub(" ", f"Suppose {sentence}" if is_item and lists_hypotheses else sentence).split()
            )
            is_absurd = bool(_ABSURD.search(" ".join(sentences[number : number + 2])))
            is_conditional = any(cue.lastgroup == "branches" for cue in _CUE.finditer(words))
            spans = tuple(self._formulas[int(slot)] for slot in _SPAN.findall(words))
            for role, clause in self._clauses(words, branching=branching or is_item):
                parts = _FORMULA.split(_TRAIT.sub(r"\2", clause).replace("strongly convex", "convex"))
                traits = tuple((self._formulas[int(slot)], word) for slot, word in _TRAIT.findall(clause))
                for place in range(1, len(parts), 2):
                    own = traits if len(parts) == 3 or (place == 1 and _BEING.match(parts[2])) else ()
                    described = tuple(word for word in _describing(parts, place) if not (own and word in _TRAITS))
                    lead = _FORMULA.sub("", words.partition(f"{_SLOT}{parts[place]}{_SLOT}")[0])
                    use = Use(role, number, described, references_in(sentence), is_conditional, own, lead, is_absurd)
                    use = replace(use, spans=spans, is_about_equality=is_about_equality)
                    found[self._formulas[int(parts[place])]] = use
        return found

    def _clauses(self, sentence: str, *, branching: bool) -> Iterator[tuple[Role, str]]:
        """Only a statement has hypotheses. What a proof supposes may hold in one of its cases alone."""
        cues = list(_CUE.finditer(sentence))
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
            elif cue[0].lower() == "with" and (verb := _VERB.search(clause)):  # descent with a step of 1 achieves ...
                end = min(end, verb.start())
            is_firm = kind in ("lets", "explains") or (self._is_statement and not (branching and kind == "branches"))
            is_special = kind != "lets" and _EQUALITY.search(sentence, 0, cue.end())  # with equality if x = y
            if exists or forks or is_special or _ALTERNATIVES.search(sentence):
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
        ends = (next(displays, None), re.search("[,:]", clause), _VERB.search(clause))
        return min((end.start() for end in ends if end), default=len(clause))


def _describing(parts: list[str], place: int) -> tuple[str, ...]:
    """Prose and formulas alternate. In 'a and b be positive', the words belong to both."""
    before = next((text for text in parts[place - 1 :: -2] if not _JOINT.fullmatch(text)), "")
    after = next((text for text in parts[place + 1 :: 2] if not _JOINT.fullmatch(text)), "")
    if _COUNTED.match(after):  # as in 'n independent trials'
        return ()
    before = re.split(r",|\band\b", before)[-1] if place > 1 else before
    return tuple(re.findall(r"[a-z][-a-z]+", _IDLE.sub("", f"{before} {after}").lower().replace("i.i.d", "iid")))


def _slot(formula: Formula) -> str:
    """The punctuation that ends a display belongs to its sentence."""
    tail = "".join(token.text for token in formula.tokens[-12:] if token.kind not in ("end", "command"))
    stop = re.search(r"[.,](?=[\s}]*(?:\{[^{}]*\}\s*)?$)", tail) if formula.is_display else None
    return f"{_SLOT}{formula.number}{_SLOT}{stop[0] if stop else ''} " + (_AFTER_DISPLAY if formula.is_display else "")


def references_in(text: str) -> tuple[str, ...]:
    return tuple(label.strip() for labels in _REFERENCE.findall(text) for label in labels.split(","))


def labels_in(text: str) -> list[str]:
    return [label.strip() for label in _LABEL.findall(text)]
