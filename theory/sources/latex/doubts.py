"""Why a counterexample may be none, since the paper says more of its names than was used. Each doubt has its advice."""

import re
from collections.abc import Sequence
from dataclasses import replace

import sympy

from theory import ranges
from theory.answers import Answer
from theory.formulas.conditions import ORDERS, Condition, HeldConstant, Relation, facts_of, formulas_of, relations_of
from theory.formulas.greek import GREEK
from theory.formulas.hidden import hidden_terms, is_hidden
from theory.formulas.opaque import Quantity, is_opaque
from theory.formulas.reading.structures import unbold
from theory.formulas.reading.vocabulary import WORDS
from theory.formulas.structure import Node, stem_of
from theory.sources.latex.chains import Excerpt
from theory.sources.latex.facts import Said
from theory.sources.latex.letters import clauses_in, head, in_latex, letters, mentions, subject, with_indices
from theory.sources.latex.mentions import is_order
from theory.sources.latex.reading import names_in, notation_of, question_of, spellings_in
from theory.sources.latex.reasons import bare_appeal, unstated_reason
from theory.sources.latex.steps import ProofStep, is_idle, names_of, readable, under
from theory.sources.latex.terms import with_terms_named

_BOUNDS = re.compile(r"[<>]|\\[lg]e(?!ft)")
_SPACE = re.compile(r"\\in(?![A-Za-z])\s*(?:\\mathbb\s*\{?R\}?\s*\^|.*times)")
_DEMANDS = re.compile(
    r"\b(?:(?:such|so) that|solv(?:e|es|ing)|solutions?|roots?|equivalent(?:ly)?|only if|iff|needs?|requir\w+|want"
    r"|goal|aim|ensur\w+|suffic\w+|enough|conditions?|constraints?|events?|probability|to zero"
    r"|at the \w+um|attained|vanishes (?:at|when)|balancing|equating|claim (?:becomes|reduces)|update is)\b",
    re.IGNORECASE,
)


def doubt_about(step: ProofStep, facts: Sequence[Said], answer: Answer) -> str:
    """`answer` has a case that breaks the link under these facts."""
    link, terms = with_terms_named(under(step.link, facts))
    if step.refused:
        return f"a condition could not be read: {next(iter(step.refused.values()))}"
    if "e" in (step.link.left.latex, step.link.right.latex) and step.names:
        return r"a lone e may be a variable; write another letter, or \exp(1) for the number"
    for name, term in terms.items():
        texts = (text for text, _ in under(step.link, facts).conditions if term.latex in text)
        if term.latex not in step.link.stated and not any(letters(text) & step.names for text in texts):
            continue
        if term.span or not any(name in text for text, _ in link.conditions):
            return f"it turns on {term.latex}, which is not read and so counts as a name of its own"
    if far := next((fact for fact in facts if fact.kind == "equation"), None):
        return f"it is false with {far}; if that is meant here, state it in a given"
    one_sided = step.one_sided
    if answer.cases:  # a letter that has no value in the case and no definition was read as notation, as P in P_X is
        one_sided &= letters(" ; ".join((*answer.point, *(text for text, _ in link.conditions))))
    settled = (fact.text for fact in facts if fact.kind != "link" or fact.name or step.context.cited)
    return (
        ("" if _follows(step) else link.doubt)
        or _not_free(link, answer, step.context.parameters | names_in(settled))
        or _unread(step)
        or _put_in(step, facts, one_sided)
        or _untied(step, under(step.link, facts), one_sided)
        or (_unknown_value(link, answer) if answer.cases else "")
        or _demanded(step)
        or _invoked(link, step.context.words)
    )


def _follows(step: ProofStep) -> bool:
    """It comes after an implication sign, and what stands before that was read and has the same names."""
    before = step.link.antecedent
    return any(fact.text == before for fact in step.used) and names_of(step.link) ^ letters(before) <= step.stated


def _not_free(link: Excerpt, answer: Answer, parameters: frozenset[str]) -> str:
    """Small cases look inside norms and sums, and have their own doubts about the names there."""
    relation, given = question_of(link)
    if answer.cases and any(map(is_opaque, sympy.preorder_traversal(relation.formulas))):
        return ""
    equations = (fact for condition in given for fact in facts_of(condition) if _is_recurrence(fact))
    own = facts_of(relation)[0].labels
    equations = (fact for fact in equations if not _defines_another(fact, own))
    sequences = {part.label for fact in equations for part in fact.find("name") if part.args and part.args[0].names}
    terms = [x.name for x in relation.formulas.free_symbols if x.name.partition("_")[0] in sequences and answer.cases]
    indices = (index for term in terms for index in re.findall("[A-Za-z]+", term.partition("_")[2]))
    name, doubt = stands_for_more(relation, given, parameters, frozenset((*terms, *indices)))
    return doubt.replace("#", spellings_in(link).get(name, name))


def _defines_another(fact: Node, own: frozenset[str]) -> bool:
    """Then it leaves these names as free as they were."""
    subject = fact.args[0].args[0] if fact.args and fact.args[0].kind == "call" else None
    return fact.kind == "=" and subject is not None and subject.label not in own


def _is_recurrence(fact: Node) -> bool:
    """An equation, or a bound on one term by another."""
    labels = [term.label for term in {*fact.find("name")} if term.args]
    return any(fact.find("=")) or len({*labels}) < len(labels)


def stands_for_more(
    relation: Relation, given: list[Condition], parameters: frozenset[str], computed: frozenset[str] = frozenset()
) -> tuple[str, str]:
    """A name that is probably no free variable, so that a value for it refutes nothing. In the reason, # is it.

    The `computed` names are terms of a sequence for which an equation was used at every index, and their indices.
    """
    left, right, relations = relation.left, relation.right, relations_of(given)
    bounded = formulas_of(relations).free_symbols
    defined = formulas_of(r for r in relations if r.sign == "=")
    bare_right = right.replace(is_hidden, lambda term: term.args[0])
    names = {symbol.name for symbol in relation.formulas.free_symbols}
    hides_one = relation.sign in ORDERS or bool(hidden_terms(relation.formulas))
    is_equation = relation.sign == "=" and not hides_one
    for variable in sorted(left.free_symbols ^ right.free_symbols, key=str):
        name, (stem, *subscripts) = variable.name, variable.name.split("_")
        if name in computed:
            continue
        if is_equation and variable in (left, right) and variable not in defined:
            return name, "this reads as the definition of #; write := for it, or state it in a given"
        settled = (
            variable in bounded or name in relation.written.sizes or (hides_one and HeldConstant(variable) in given)
        )
        if ranges.is_constant(name) and "b" not in names and not settled:
            return name, "# may stand for some constant; give '# constant' for an O, or its value or range"
        if name in parameters | {"I"} or isinstance(variable, Quantity):
            continue
        lone = left in (variable, abs(variable)) and not (bare_right.is_Symbol and not subscripts)
        word = len(stem) > 1 and stem not in GREEK and stem not in WORDS - {"Reg", "err"}
        if lone or is_equation or word or {"star", "hat", *names} & {*subscripts}:  # an equation may put in a value
            return name, "# seems to be defined elsewhere; state what is known of it in a given"
    return "", ""


def _unread(step: ProofStep) -> str:
    unstated, defined = step.names - step.stated, {fact.name for fact in step.used if fact.name}
    spoken = " ".join((step.link.stated, *(fact.text for fact in step.used), *dict(step.link.conditions)))
    for fact in (*step.unread, *(fact for fact in step.context.doubts if fact.kind == "description")):
        if fact.kind == "description" and head(fact.text) in defined:
            continue
        if is_unstated(fact, step) and (not fact.name or mentions(spoken, fact.name)):
            return f"what {fact.place} says of {fact.text} was not read; state what matters of it in a given"
    for fact in step.context.doubts:
        is_open = fact.kind == "supposition" and fact.subject & unstated and not is_idle(fact)
        if is_open and not readable(step.link, [fact]):
            return f"{fact.text}, at {fact.place}, was not read; state what matters of it in a given"
    return ""


def is_unstated(fact: Said, step: ProofStep) -> bool:
    """A given replaces what the paper says of its names, unless that is an inequality and the given only names them."""
    if fact.subject & (step.names - step.stated):
        return True
    if not (_BOUNDS.search(fact.text.partition("=")[0]) and fact.subject and fact.subject <= step.names) or fact.name:
        return False
    clauses = (clause for text, _ in step.link.conditions for clause in clauses_in(text))
    own = letters(fact.text)
    return len(own) == 1 or not any(_BOUNDS.search(clause) and own <= letters(clause) for clause in clauses)


def _put_in(step: ProofStep, facts: Sequence[Said], one_sided: frozenset[str]) -> str:
    """A name on one side only may have been replaced by its value, or by a bound."""
    link, cited, definitions = step.link, step.context.cited, [fact for fact in facts if fact.name]
    pinned = step.stated.union(letters(link.right.latex), *(fact.subject for fact in (*step.used, *definitions)))
    if head(link.left.latex) and not subject(link.left.latex) <= pinned and facts != step.used and not cited:
        return f"{link.left.written} seems to be defined elsewhere; state what is known of it in a given"
    loose = one_sided - step.stated.union(*(letters(fact.text) for fact in definitions))
    if loose and link.kind == "=" and not is_order(link):
        return f"{in_latex(min(loose))} stands on one side only, so a value may have been put in; state it in a given"
    if cited and one_sided - step.stated:
        return f"it cites {cited[0]}, which may be meant for other names; state that instance in a given"
    return ""


def _untied(step: ProofStep, link: Excerpt, one_sided: frozenset[str]) -> str:
    """It compares names between which no condition states a relation."""
    left, right = letters(link.left.latex) & one_sided, letters(link.right.latex) & one_sided
    pairs = ((left, right, link.left.latex), (right, left, link.right.latex))
    for one, other, side in pairs if left and right and not is_order(link) else ():
        picking = {
            letter for letter in with_indices(side) - letters(side) if letter.isupper() and not ranges.is_size(letter)
        }
        loose = other - _tied(one | picking, link)
        if loose == other or (loose and link.kind == "="):
            tie = "equation" if link.kind == "=" else "condition"
            return f"no {tie} ties {in_latex(min(one))} to {in_latex(min(loose))}; state one in a given"
    for fact in step.context.conditions:
        is_in_a_set = fact.kind == "hypothesis" and is_idle(fact) and r"\mathbb" not in fact.text
        if is_in_a_set and fact.subject & one_sided and _tied(fact.subject, link) == fact.subject:
            return f"it may need {fact.text}, at {fact.place}; state what matters of that set in a given"
    return ""


def _tied(names: frozenset[str], link: Excerpt) -> frozenset[str]:
    """With all that its conditions relate them to. Only equations can make an equation true."""
    signs = (
        r"=|\\sim|(?:i\.?d\.?|independent)\s+\S+\("
        if link.kind == "="
        else r"[=<>]|\\(?:[lgn]e|sim|prec|succ|partial|subset)|smooth|Lipschitz|strongly|aussian"
    )
    clauses = [part for text, _ in link.conditions for part in clauses_in(text)]
    spaces = [part for part in clauses if _SPACE.search(part)]
    ties = [letters(part) for part in clauses if part not in spaces and re.search(signs + r"|\\in(?![A-Za-z])", part)]
    # A space ties a name to its dimension, but two names of one dimension are not thereby related.
    names = names.union(*(with_indices(part) for part in spaces if with_indices(part.partition("^")[2]) & names))
    for _ in ties:
        names = names.union(*(tie for tie in ties if tie & names))
    return names.union(*(tie for tie in map(with_indices, spaces) if tie & names))


def _unknown_value(link: Excerpt, answer: Answer) -> str:
    """A set, or a function's value at a point, that stands on one side and of which no condition speaks."""
    relation, given = question_of(link)
    facts = [fact for condition in given for fact in facts_of(condition)]
    stated = {part for fact in facts for part in fact.find("call", "set")}
    fixed = frozenset(one.label for one in facts_of(relation)[0].names if one.is_letter)
    general = {part.label for fact in facts for part in _spoken_of_everywhere(fact, fixed)}
    searches = facts_of(relation)[0].find("sup", "least")  # these speak of every value
    general |= {x.args[0].label for one in searches for x in one.find("call") if one.label in x.labels}
    functions = {stem_of(name) for name in notation_of(link).functions}
    left, right = ({*side.find("call", "set")} for side in facts_of(relation)[0].args)
    laws = general | {draw.args[1].label for fact in facts for draw in fact.find("sim")}
    stated |= {part for part in left | right if part.kind == "set" and part.label in laws}
    for part in sorted((left ^ right) - stated, key=str):
        if part.kind == "set":
            return f"nothing is stated of the set {part.spelling or part.label}, which stands on one side only"
        name = part.args[0]
        is_drawn = any(shown.startswith(name.spelling) and "(" in shown for shown in answer.point)
        is_factor = part.label != "function" and ranges.is_coefficient(name.label)
        if is_drawn and not is_factor and stem_of(name.label) in functions and name.label not in general:
            return f"it turns on a value of {name.spelling} of which nothing is stated; define it in a given"
    return ""


def _spoken_of_everywhere(fact: Node, fixed: frozenset[str]) -> list[Node]:
    """The functions that it describes, defines, or bounds at all points."""
    if fact.kind == "is":
        return list(fact.args[0].find("name"))
    sides = (side for side in fact.args if side.kind == "call")
    is_general = any(all(unbold(x).is_letter or x.labels == {"t"} for x in side.args[1:]) for side in sides)
    is_general = fact.kind == "all" or (is_general and fact.kind == "=")
    dummies = {Node("name", (), label) for label in fact.labels - fixed if ranges.is_dummy(label)}
    at_letters = {call for call in fact.find("call") if all(x.is_letter for x in call.args[1:])}
    calls = (call for call in fact.find("call") if is_general or (call in at_letters and dummies & {*call.args[1:]}))
    return [replace(call.args[0], label=call.args[0].label.removesuffix("_prime")) for call in calls]


def _demanded(step: ProofStep) -> str:
    """A relation that stands alone may be a condition on its names, and no claim about all their values."""
    link, lead = step.link, step.context.use.lead
    is_solved = link.kind == "=" and re.search(r"satisf\w+[\s:]*$", lead)
    if len(link.chain) == 2 and step.names and (is_solved or _DEMANDS.search(lead)):
        return "its sentence may state it as a condition; if it is a claim, mark it with a check of its own"
    return ""


def _invoked(link: Excerpt, words: str) -> str:
    word = unstated_reason(link, words) or bare_appeal(link, words)
    return word and f"the proof says '{word}', and no condition does; state that in a given"
