"""What an author may take for granted of vectors, matrices and functions, and which names may be defined elsewhere."""

from itertools import pairwise

from theory import ranges
from theory.decide.cases.conditions.rules import SHAPED
from theory.decide.cases.meaning.kinds import MATRIX, VECTOR
from theory.decide.cases.meaning.text import MATRIX_FORMS
from theory.decide.cases.terms import (
    Guess,
    anywhere,
    family_of,
    head_of,
    is_declaration,
    parts_of,
    places_of,
    references,
    references_in,
    written,
)
from theory.decide.cases.unstated.silence import Silence
from theory.formulas.structure import BINDERS, ONE, TRUE, ZERO, Node, name, node, stem_of


def guess_kinds(silence: Silence) -> None:
    for doubt, fact in silence.kinds.guesses.items():
        silence.guesses.append([Guess((fact,), doubt)])
    laws = [x for part in silence.text.parts("kl", "tv", "renyi") for x in part.args[:2] if x.kind == "name"]
    laws += [part.args[0] for part in silence.text.parts("copies")]
    weights = [x for part in silence.text.parts("norm") for y in part.args[1:] for x in references(y)]
    equated = {label for fact in silence.stated if fact.kind == "=" for label in fact.labels}
    for family, subject in sorted(silence.subjects.items()):
        rank, forms, everywhere = (
            silence.kinds.ranks.get(family),
            silence.rules.forms.get(family, set()),
            anywhere(subject),
        )
        if family in silence.rules.definitions or forms & {"simplex", "symmetric", *MATRIX_FORMS}:
            continue
        label = head_of(subject).label
        is_weight = ranges.is_weight(label, mentioned=label in silence.mentioned)
        is_weight &= label not in equated and not silence.kinds.whole_of(family)
        high = silence.kinds.highs.get((family, family[1] - 1))
        if rank == VECTOR and family in map(family_of, laws):
            silence.assume(node("in", everywhere, Node("simplex")), f"{written(subject)} a probability vector")
        elif rank == MATRIX and family in map(family_of, weights):
            silence.assume(node("pd", ZERO, everywhere), rf"{written(subject)} \succ 0")
        elif rank == MATRIX and family not in silence.kinds.declared:
            advice = rf"give {written(subject)} \succ 0, or {written(subject)} \in \mathbb{{R}}^{{d \times d}}"
            words = {"U": ["orthogonal"], "V": ["orthogonal"], "Q": ["orthogonal"], "P": ["stochastic"]}
            facts = (node("is", everywhere, label=x) for x in ("definite", *words.get(stem_of(label), ())))
            silence.guesses.append([Guess((fact,), advice) for fact in facts])
        elif rank == VECTOR and is_weight and ranges.is_weight(label, mentioned=True):
            advice = f"give '{written(subject)} probability vector' if it is one"
            silence.guesses.append([Guess((node("in", everywhere, Node("simplex")),), advice, True)])
        elif not rank and is_weight and high:
            total = node("sum", everywhere, node("integers", ONE, high), TRUE, label=everywhere.args[-1].label)
            silence.guesses = [
                one for one in silence.guesses if not (one[0].is_range and label in one[0].facts[0].labels)
            ]
            advice = f"say whether the {written(subject)} add up to 1"
            silence.guesses.append([Guess((node("=", total, ONE), node("<=", ZERO, everywhere)), advice, True)])


def guess_functions(silence: Silence) -> None:
    """An unspecified function may be convex, monotone, small or a factor, as a constant or linear one is."""
    called = {call.args[0].label: call for call in reversed(silence.reached) if call.kind == "call"}
    for label, call in sorted(called.items()):
        is_described = (SHAPED - {"curved"}) & silence.rules.traits.get(label, {}).keys()
        is_bounded = label in silence.mentioned and not _has(silence, label, "curved")
        is_table = all(
            silence.rules.forms.get(family_of(x)) or (x.kind == "name" and ranges.is_index(x.label))
            for x in call.args[1:]
        )
        is_table |= any(index.label.startswith("#") for index in call.args[0].args)  # one of a class
        if not (is_described or is_bounded or is_table or family_of(call) in silence.rules.definitions):
            words = ["linear"] if silence.claim.kind == "=" else ["flat", "linear"]
            words = ["convex"] if label in silence.mentioned else words
            advice = f"say what is known of {call.args[0].spelling}, as in 'f convex'"
            silence.guesses.append([Guess((node("is", call.args[0], label=word),), advice) for word in words])


def _has(silence: Silence, label: str, trait: str) -> bool:
    return trait in silence.rules.traits.get(label, ())


def guess_namesakes(silence: Silence) -> None:
    """What is stated of x may be meant of x_t and x^* too, if nothing is stated of those."""
    stated = {family_of(one) for one in references_in(x for x in silence.stated if not is_declaration(x))}
    for family, subject in silence.subjects.items():
        letter = stem_of(family[0])
        is_alike = silence.kinds.ranks.get(family) == silence.kinds.ranks.get((letter, 0))
        if subject.kind == "name" and family not in stated and (letter, 0) in stated and is_alike:
            about = (x for x in silence.stated if x.kind in ("<", "<=", "in", "pd", "psd") and letter in x.labels)
            if facts := tuple(fact.replaced({letter: anywhere(subject)}) for fact in about):
                silence.guesses.append([Guess(facts, f"state the conditions on {written(subject)}", True)])


def guess_later_terms(silence: Silence) -> None:
    """What kind of thing x_0 is may go without saying of x_t."""
    confined = {label for label, _ in silence.rules.confined}
    for fact in (one for one in silence.stated if one.kind in ("is", "in", "pd", "psd")):
        for term in (
            one for one in fact.args if one.kind == "name" and one.label in confined and one.labels == {one.label}
        ):
            general = fact.having(*(anywhere(term) if one == term else one for one in fact.args))
            silence.guesses.append([Guess((general,), f"say whether '{fact.spelling}' is meant for all indices", True)])


def guess_members(silence: Silence) -> None:
    """An unspecified set may be small. Whatever is compared with a projection may be meant to lie in its set."""
    inside = [x for x, _ in silence.text.confined if x.kind == "name" and silence.kinds.rank(x) == VECTOR]
    if facts := tuple(node("in", anywhere(point), Node("simplex")) for point in inside):
        silence.guesses.append([Guess(facts, f"say what is known of {silence.text.confined[0][1].spelling}", True)])
    points = [one for family, one in silence.subjects.items() if silence.kinds.ranks.get(family) == VECTOR]
    points = [anywhere(one) for one in points if one.kind == "name" and stem_of(one.label) not in ("g", "nabla")]
    for collection, radius in dict.fromkeys(silence.text.projected):
        facts = tuple(node("<=", node("norm", point), radius) for point in points if point.label != "y")
        silence.guesses.append([Guess(facts, f"say which points lie in {collection.spelling}", True)])


def lone_names(silence: Silence) -> list[str]:
    """A name on one side only, of which nothing is stated, is most likely defined elsewhere."""
    if len(silence.claim.args) != 2:
        return []
    bound = {part.label for part in silence.text.parts(*BINDERS)}
    summed = {head_of(one).label for one in silence.reached if any(place.labels & bound for place in places_of(one))}
    counted = {family[0] for family, forms in silence.rules.forms.items() if forms - {"whole"}}
    settled = silence.mentioned | {label for label in counted if label[0] != "|"}  # a set may be part of another

    def identity(one: Node) -> Node:
        """x_1 and x_2 are two names, unless a sum runs over the x_i."""
        return name(head_of(one).label) if head_of(one).label in summed else head_of(one)

    left, right = ({identity(one): one for one in silence.rules.reach(side)} for side in silence.claim.args)
    lone = [one for key, one in (left | right).items() if not (key in left and key in right)]
    described = {head_of(one).label for one in references_in(x for x in silence.stated if not is_declaration(x))}
    special = (x for x in lone if x.kind == "name" and (ranges.is_singled_out(x.label) or any(x.find("add"))))
    settled -= {one.label for one in special if one.label not in summed} - described - counted
    arguments = {x.label for call in silence.text.parts("call") for x in places_of(call) if x.kind == "name"}
    settled |= {f"{label}_prime" for label in arguments & settled} & arguments  # another point of the same kind
    stated = references_in(silence.stated)
    first_terms = {x.label for x in stated} - {x.label for x in stated if x.is_letter or x.labels - {x.label}}
    general_terms = {x.label for x in lone if x.kind == "name" and x.labels - {x.label}}
    settled -= general_terms & (first_terms - counted)  # x_0 is not x_t
    unrelated = [one for one in lone if one.label not in summed | counted and _is_unrelated_term(one, silence)]
    lone = [one for one in lone if head_of(one).label not in settled and head_of(one).label[0] != "#"] + unrelated
    if silence.claim.kind == "=":
        named = [side for side in silence.claim.args if side.is_letter and side.label not in silence.mentioned]
        lone += [one for one in named if silence.claim.names.count(one) == 1]
    return [f"nothing is stated of {written(head_of(one))}, which stands on one side only" for one in lone]


def _is_unrelated_term(term: Node, silence: Silence) -> bool:
    """What is stated of C_1 says nothing of C_3. Only a recurrence can make x_j equal to a formula in x_i."""
    if term.kind != "name" or not term.args or silence.kinds.whole_of(family_of(term)):
        return False
    stated = [{one for one in references(fact) if one.label == term.label} for fact in silence.stated]
    if not term.labels - {term.label}:
        return all(one != term and one.args and not one.labels - {one.label} for some in stated for one in some)
    has_namesake = any(one.label == term.label and one != term for one in references(silence.claim))
    is_tied = family_of(term) in silence.rules.definitions or any(len(some) > 1 for some in stated)
    is_random = term.label in silence.random and any(silence.claim.find("mean")) and not silence.kinds.rank(term)
    return silence.claim.kind == "=" and has_namesake and not is_tied and not is_random


def unknown_blocks(silence: Silence) -> list[str]:
    """Sums from T_{i-1} to T_i are meant to divide a range, from wherever the first of them starts."""
    limits = (one for span in silence.claim.find("integers") for one in span.names if one.args)
    bound = {part.label for part in silence.claim.find(*BINDERS)}
    ends = {one.label: one for one in limits if one.labels & bound}
    begun = {one.label for one in references_in(silence.stated) if one.args and one.labels == {one.label}}
    return [f"the first {ends[label].spelling} is not stated" for label in sorted(ends.keys() - begun)]


def unknown_operators(silence: Silence) -> list[str]:
    """A map of vectors to vectors that only a definition uses is most likely a projection or the like. So is a
    function that is named by a word, or a sign between two operands.

    A word before a random variable, as in Med[X], is most likely no function of its value.
    """
    checks = (x.fact for x in silence.rules.checks if x.fact.kind != "=" or x.fact.args[0].kind != "name")
    said = silence.claim.labels.union(silence.text.defined("call"), *(fact.labels for fact in checks))
    calls = [x for x in silence.reached if x.kind == "call"]
    maps = [x for x in calls if silence.kinds.rank(x) and silence.kinds.rank(x.args[1])]
    maps += [x for x in calls if ranges.is_spelled_out(x.args[0].label)]
    said -= {x.args[0].label for x in calls if x.args[0].label.startswith("infix_")} - silence.text.defined("call")
    doubts = [f"nothing is stated of {written(x.args[0])}" for x in maps if x.args[0].label not in said]
    bare = [one.mapped(lambda x: ONE if x.kind in ("mean", "variance") else x) for one in silence.text.formulas]
    words = (x for x in parts_of(bare, "call") if ranges.is_word(x.args[0].label) and x.labels & silence.random)
    return doubts + [f"{written(x.args[0])} may be an operator on laws; say what it means" for x in words]


def mixed_uses(silence: Silence) -> list[str]:
    """If one letter was read as two unrelated things, one of the readings is probably wrong."""
    ranks, called = silence.kinds.ranks, {call.args[0].label for call in silence.text.parts("call")}
    reached = {head_of(one).label for one in silence.reached}
    arrays = [(family, one) for family, one in silence.subjects.items() if one.kind == "name" and ranks.get(family)]
    tied = {family_of(x) for fact in silence.stated if fact.kind == "=" for x in references(fact)}
    lines = [one for (label, count), one in arrays if ranks.get((label, count - 1)) == MATRIX != ranks[label, count]]
    doubts = [f"{written(one)} may be a row or a column; define it" for one in lines if family_of(one) not in tied]
    tables = (x for (label, count), x in silence.subjects.items() if count and label in silence.text.tabled)
    doubts += [
        f"{x.spelling} is used in two ways"
        for x in tables
        if ranks.get((x.label, 0)) == MATRIX and len(x.args) == 1 and not silence.kinds.rank(x)
    ]
    values = (fact.args for fact in silence.stated if fact.kind == "=" and fact.args[1].kind == "call")
    for whole, value in values:
        term = silence.subjects.get((whole.label, len(whole.args) + 1)) if whole.kind == "name" else None
        is_unrelated = not silence.kinds.rank(whole) and whole.label not in value.labels
        if term and is_unrelated and any(map(silence.kinds.rank, value.args[1:])):
            doubts.append(f"{written(term)} may be an entry of {written(whole)}; say that it is a vector")
    pairs = (pair for product in silence.text.parts("mul") for pair in pairwise(product.args))
    if any(one.kind == "ones" and silence.kinds.rank(other) == VECTOR for one, other in pairs):
        doubts.append("a bold 1 before a vector may be the identity matrix; write I or a transpose")
    return doubts + [
        f"{one.spelling} is used in two ways"
        for (label, count), one in arrays
        if label in called or (label in silence.text.tabled and ranks.get((label, count - 1)))
        if label in reached
    ]
