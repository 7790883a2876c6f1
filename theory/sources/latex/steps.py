"""A step is a link with the facts that bear on it, and that can be read together with it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from theory.answers import Answer
from theory.formulas.reading.conditions import read_conditions
from theory.sources.latex.background import Background
from theory.sources.latex.chains import Excerpt
from theory.sources.latex.facts import Said
from theory.sources.latex.letters import letters, mentions, only_in, squeezed, with_indices
from theory.sources.latex.posing import CONTRADICTORY, STANDS, pose
from theory.sources.latex.reading import is_condition, notation_of, question_of
from theory.sources.latex.terms import with_terms_named
from theory.sources.links import Ask

_MOST_CONDITIONS, _MOST_CLAUSES = 12, 100
_PLAIN_SET = re.compile(
    r"\\(?:in|subset(?:eq)?|to|rightarrow)\s*"
    r"(?P<set>\\math(?:cal|scr)\{[^BSP]\}|[A-Z]|\\Omega|\\Theta|\[\w\]|\\mathbb\{R\})(?:\^(?:\w|\{[^{}]*\}))?(?<!\+\})$"
)
_LAST_INDEX = re.compile(r"(\\(?:sum|prod)\s*_\{[^{}]*\})\s*\^\s*(?:[dmnKMNT]|\{[dmnKMNT]\})")
_PICKS = re.compile(r"arg|^[^=]*=[^=]*(?:min|max|ceil|floor)")  # it may define an index
_CLAUSE_END = re.compile(r";(?![^(\[]{0,200}[)\]])")


@dataclass(frozen=True)
class ProofStep:
    link: Excerpt  # without the givens that cannot be read
    context: Background
    used: tuple[Said, ...]  # the hypotheses and definitions that bear on it
    unread: tuple[Said, ...]  # those that do, and cannot be read
    refused: dict[str, str]  # each given about its names that cannot be read, and why

    @property
    def names(self) -> frozenset[str]:
        return names_of(self.link).union(*(letters(fact.text) for fact in self.used if fact.kind == "definition"))

    @property
    def stated(self) -> frozenset[str]:
        """The names of which the author has told pacverify what matters."""
        givens = (fact.text for fact in self.context.conditions if fact.kind == "given")
        return frozenset().union(*map(letters, (*givens, *(text for text, _ in self.link.conditions))))

    @property
    def one_sided(self) -> frozenset[str]:
        """A count that only says how far a sum runs is not among them."""
        left, right = self.link.left.latex, self.link.right.latex
        return only_in(_LAST_INDEX.sub(r"\1", left), right) | only_in(_LAST_INDEX.sub(r"\1", right), left)

    def asked(self, facts: Sequence[Said], ask: Ask) -> "Asked":
        """Under its givens and as many of these facts as cases can be made for. The answer lists those."""
        posed = partial(pose, under(self.link, facts), speaks_of_base_two=self.context.speaks_of_base_two)
        answer = posed(ask)
        met = [
            fact for fact in facts if not any(text and squeezed(text) in squeezed(fact.text) for text in answer.unmet)
        ]
        if answer.reason == CONTRADICTORY:
            met = []
        if answer.status == "unknown" and len(met) < len(facts):
            # If no case meets them all, a given may contradict what the paper says of its names for one case.
            beyond_givens = [fact for fact in facts if not fact.subject <= self.stated]
            return self.asked(met or (beyond_givens if len(beyond_givens) < len(facts) else []), ask)
        if answer.status == "unknown" and answer.witness and not answer.values:  # a prover doubts its counterexample
            on_cases = posed(partial(ask, proofs=False))
            answer = on_cases if on_cases.status == "unknown" and on_cases.values else answer
        for clause, refusal in self.refused.items():
            is_of_sets = re.search(r"\\subset|disjoint", clause)
            if answer.status in STANDS and letters(clause) & assumed_signs(answer) and not is_of_sets:
                answer = answer.doubted(refusal)
        notes = *(f"it uses {fact}" for fact in met), *(f"{clause} could not be read" for clause in self.refused)
        return Asked(tuple(met), replace(answer, notes=(*answer.notes, *notes)))

    def may_use(self, premise: Said, names: frozenset[str]) -> bool:
        """It speaks of these names. It is neither the link said once before, nor just the start of its chain."""
        link, own = self.link, letters(premise.text)
        if squeezed(premise.text) == squeezed(link.stated):
            return False
        is_of_a_function = premise.link is not None and "(" in premise.link.left.latex
        if premise.kind == "equation" and is_of_a_function and _stands_only_indexed(premise.name, link):
            return False
        if premise.name:
            is_elsewhere = premise.subject & (names - names_of(link))
            return bool(is_elsewhere) or mentions(f"{link.left.latex} {link.right.latex}", premise.name)
        is_in_chain = premise.link is not None and premise.link.chain == link.chain
        return not is_in_chain and 2 * len(own & names) > len(own) > 0


@dataclass(frozen=True)
class Asked:
    facts: tuple[Said, ...]
    answer: Answer

    @property
    def stands(self) -> bool:
        return self.answer.status in STANDS

    @property
    def is_broken(self) -> bool:
        """Some case breaks the link, though small cases may have a doubt of their own about it."""
        return self.answer.status == "fails" or bool(self.answer.values)


def step_of(link: Excerpt, context: Background) -> ProofStep:
    link, refused = _without_refused(link)
    bearing = _bearing_on(link, context.conditions)
    if link.antecedent:
        place = f"{link.file.name}:{link.line}"
        bearing.append(Said("supposition", link.antecedent, place, letters(link.antecedent)))
    used = readable(link, bearing[-_MOST_CONDITIONS:])
    unread = [fact for fact in bearing if fact not in used and not is_idle(fact)]
    return ProofStep(link, context, tuple(used), tuple(unread), refused)


def names_of(link: Excerpt) -> frozenset[str]:
    return letters(link.left.latex) | letters(link.right.latex)


def under(link: Excerpt, facts: Iterable[Said]) -> Excerpt:
    return replace(link, conditions=(*link.conditions, *((fact.text, fact.place) for fact in facts)))


def assumed_signs(answer: Answer) -> frozenset[str]:
    """The names whose sign it has only guessed."""
    return letters(
        " ".join(
            line for line in answer.region if line.endswith("0 (assumed)") and not re.match(r"\W*(?:\||lVert)", line)
        )
    )


def is_idle(fact: Said) -> bool:
    """It only puts a name into some set."""
    return bool(_PLAIN_SET.search(fact.text))


def refusal_of(link: Excerpt) -> str:
    """Why it cannot be read with its conditions, or nothing."""
    try:
        question_of(with_terms_named(link)[0])
    except Exception as error:  # sympy raises many kinds on odd formulas
        return str(error) or repr(error)
    return ""


def readable(link: Excerpt, facts: Sequence[Said]) -> list[Said]:
    """As many as can be read together, and leave the link's functions functions."""
    functions = notation_of(link).functions

    def fit(some: Sequence[Said]) -> bool:
        whole = under(link, some)
        named = with_terms_named(whole)[0]
        notation = notation_of(named)
        with suppress(Exception):  # sympy raises many kinds on odd formulas
            for text, _ in named.conditions[len(link.conditions) :]:
                read_conditions(text, notation)
            return not (functions & notation.variables and any(map(_is_set, some))) and not refusal_of(whole)
        return False

    if not facts or fit(facts):
        return list(facts)
    kept: list[Said] = []
    for fact in facts:
        if fit([*kept, fact]):
            kept.append(fact)
    return kept


def clauses_of(link: Excerpt) -> list[tuple[str, str]]:
    return [(clause.strip(), place) for text, place in link.conditions for clause in _CLAUSE_END.split(text)]


def _without_refused(link: Excerpt) -> tuple[Excerpt, dict[str, str]]:
    """A clause that cannot be read does not stop the others. It stays as a remark."""
    kept, refused = replace(link, conditions=()), {}
    if not refusal_of(link) or refusal_of(kept):
        return link, {}
    clauses = sorted(clauses_of(link), key=lambda clause: not is_condition(clause[0]))  # so the right one is blamed
    for clause, place in clauses if len(clauses) <= _MOST_CLAUSES else link.conditions:
        further = replace(kept, conditions=(*kept.conditions, (clause, place)))
        if refusal := refusal_of(further):
            refused[clause] = refusal
            further = replace(kept, remarks=(*kept.remarks, clause))
        kept = further
    return kept, refused


def _bearing_on(link: Excerpt, facts: Sequence[Said]) -> list[Said]:
    """A definition or a membership bears on what uses its name, and any other hypothesis on what shares one with it."""

    def keys(fact: Said) -> frozenset[str]:
        is_member = fact.link is not None and fact.link.kind == "in"
        return fact.subject if fact.name or is_member else letters(fact.text)

    picked = frozenset().union(*(fact.subject for fact in facts if _PICKS.search(fact.text)))
    reached, chosen = names_of(link) | (picked & with_indices(link.stated)), set[Said]()
    facts = [fact for fact in dict.fromkeys(facts) if not (_is_for_another_index(fact, link) or _is_aside(fact, link))]
    while further := [fact for fact in facts if fact not in chosen and keys(fact) & reached]:
        chosen.update(further)
        leading_on = (fact for fact in further if fact.kind == "definition" or len(chosen) < _MOST_CONDITIONS // 2)
        reached = reached.union(*(letters(fact.text) for fact in leading_on))
    return [fact for fact in facts if fact in chosen]


def _is_aside(fact: Said, link: Excerpt) -> bool:
    """It puts a name into a set of which neither the link nor a given speaks."""
    found = _PLAIN_SET.search(fact.text)
    if not found or found["set"].startswith((r"\mathbb", "[")):
        return False
    return not any(found["set"] in text for text in (*link.chain, *(text for text, _ in link.conditions)))


def _is_for_another_index(fact: Said, link: Excerpt) -> bool:
    """f(w) = ... does not define f_t, whose letter it shares."""
    return _stands_only_indexed(fact.name, link) and f"{fact.name}_" in fact.text


def _stands_only_indexed(name: str, link: Excerpt) -> bool:
    uses = re.findall(rf"(?<![A-Za-z\\]){re.escape(name)}(?![a-z])(_?)", f"{link.left.latex} {link.right.latex}")
    return name.lstrip("\\").isalpha() and bool(uses) and all(uses)


def _is_set(fact: Said) -> bool:
    return fact.link is not None and fact.link.kind in ("in", "other") and r"\mathbb" not in fact.text
