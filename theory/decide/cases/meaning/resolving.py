"""Settling what one formula alone leaves open, from the whole question.

Is a subscript an index or a label? Is a(b + c) a call or a product? The other steps have files of their own. After
them, a formula holds only sums over indices, and no sets, minimisers or abstract laws.
"""

import itertools
from collections import defaultdict
from dataclasses import replace

from theory import ranges
from theory.decide.cases.meaning import laws, minimisers, notation, operators, sets
from theory.decide.cases.meaning.blocks import read_blocks
from theory.decide.cases.meaning.domains import settle_domains
from theory.decide.cases.meaning.matrices import read_matrices
from theory.decide.cases.meaning.measures import read_measures
from theory.decide.cases.meaning.properties import part_by_properties, read_properties
from theory.decide.cases.meaning.slopes import read_slopes
from theory.decide.cases.meaning.text import SHAPES, Text, hidden, unquantified
from theory.decide.cases.terms import family_of, is_declaration, places_of, references_in, shifted, written
from theory.formulas.structure import BINDERS, DOT, MARKS, Node, name, node

_LEFT_OVER = {
    "dots": "the pattern of the dots is unclear; write a sum or a product",
    "argmin": "small cases cannot be made for a minimiser",
    "slice": "a slice is read only as the subscript of a name",
    "dot": "small cases cannot be made for a function with an open place",
    **dict.fromkeys(("sim", "set", "such", "subset", "same"), "small cases cannot be made for this set or law"),
}


def resolved(formulas: list[Node], unlikely: tuple[str, ...] = ()) -> Text:
    text = Text(list(formulas), unlikely)
    text.bold = {family_of(part.args[0]) for part in text.parts("bold")}
    text.base = next((part.args[1] for part in text.parts("based")), text.base)
    text.change(lambda part: part.args[0] if part.kind in ("bold", "based") else part)
    text.change(lambda part: text.either(part.label, *part.args) if part.kind == "unsure" else part)
    read_measures(text)
    read_slopes(text)
    read_blocks(text)
    read_matrices(text)
    _name_constants(text)
    _lower_iterates(text)
    _multiply_indices(text)
    _part_namesakes(text)
    _free_pairs(text)
    part_by_properties(text)
    notation.read_named_functions(text)
    _fold_labels(text)
    laws.read_laws(text)
    _pass_functions(text)
    _settle_calls(text)
    _index_rounds(text)
    operators.read_operators(text)
    read_properties(text)
    minimisers.read_minimisers(text)
    sets.list_sets(text)
    settle_domains(text)
    _stack_tuples(text)
    _doubt_marginals(text)
    _doubt_phrases(text)
    for part in text.parts(*_LEFT_OVER):
        raise ValueError(_LEFT_OVER[part.kind])
    return text


def _stack_tuples(text: Text) -> None:
    """One that is computed with is a column, also where it is written as a transposed row."""

    def stacked(part: Node) -> Node:
        is_row = part.kind == "transpose" or (part.kind == "pow" and part.args[1] == name("T"))
        if is_row and part.args[0].kind == "tuple":
            return node("vector", *part.args[0].args)
        if part.kind in ("mean", "variance", "entropy", "in"):
            return part
        return part.having(*(node("vector", *one.args) if one.kind == "tuple" else one for one in part.args))

    text.change(stacked)
    if text.parts("vector") and _overloaded(node("tuple", text.claim, *text.facts)):
        text.doubts.append("a function may take a tuple in one place, and its entries in another")


def _overloaded(formula: Node) -> set[str]:
    """The functions that it calls with different numbers of arguments."""
    forms = {(call.args[0].label.removesuffix("_given"), len(call.args)) for call in formula.find("call")}
    return {label for label, count in forms for other, more in forms if label == other and count < more}


def _form_of(call: Node) -> tuple[str, int]:
    return call.args[0].label, len(call.args)


def _doubt_marginals(text: Text) -> None:
    """p(x), p(z) and p(x | z) are three laws under one name, and the rules of probability tie them."""
    tied = {label for fact in text.facts if any(fact.find("=")) for label in _overloaded(fact)}
    defined = {_form_of(subject) for subject, _ in text.equations() if subject.kind == "call"}
    loose = {call.args[0].label for call in text.claim.find("call") if _form_of(call) not in defined}
    untied = (_overloaded(text.claim) - tied) & loose
    for callee in dict.fromkeys(call.args[0] for call in text.claim.find("call") if call.args[0].label in untied):
        text.doubts.append(f"{written(callee)} may name several laws or functions; tie them in a given")


def _doubt_phrases(text: Text) -> None:
    """The words of "found" and "not found" tie those events, and no case knows that."""
    words = {label: {*label.lower().split()} for label in text.claim.labels if len(label) > 2}
    for one, other in itertools.permutations(sorted(words), 2):
        if " " in one and words[one] & words[other]:
            text.doubts.append(f"'{one}' and '{other}' are read as unrelated; write them as events, such as A and A^c")


def _name_constants(text: Text) -> None:
    """As a vector or a distribution, e or pi is a name. A raised + may take the positive part."""
    holders = text.parts("norm", "inner", "transpose", "kl", "tv", "renyi", "call")
    inside = (
        one for part in holders for side in part.args[: 1 if part.kind == "call" else 2] for one in (side, *side.args)
    )
    named = {one.label or one.kind for one in inside if one.kind in ("e", "pi") or one.label == "pi"}
    named |= {part.args[0].kind for part in text.parts("is")} & {"e", "pi"}
    named |= text.bound() & {"e"}
    spellings = {"e": "e", "pi": r"\pi"}
    text.change(lambda part: Node("name", (), part.kind, spellings[part.kind]) if part.kind in named else part)
    stated = {label for fact in text.facts for label in fact.labels}
    marked = (one for one in text.claim.names if one.label.endswith(MARKS))
    if not text.parts("norm", "inner", "transpose"):
        text.doubts += [
            f"{written(one)} may be an operation; write that out" for one in marked if one.label not in stated
        ]


def _lower_iterates(text: Text) -> None:
    """The t of x^t is an index if x^t stands under a norm, or a condition is about it. Elsewhere it may be either."""

    def is_raised(part: Node) -> bool:
        pair = shifted(part.args[1]) if part.kind == "pow" and part.args[0].kind == "name" else None
        if pair is None or not pair[0].is_letter:
            return False
        return pair[0].label in ("t", "k", "s", "i") or (bool(part.args[0].args) and ranges.is_tag(pair[0].label))

    def lowered(part: Node) -> Node:
        if part.kind != "pow" or part.args[0].kind != "name" or part.args[0].label not in iterates:
            return part
        base, script = part.args
        is_round = script.label == "1" or script.labels & {"K", "n"} or (script.kind == "add" and "T" in script.labels)
        return base.having(script, *base.args) if is_raised(part) or is_round else part

    around = text.parts("norm", "inner", "gradient", "transpose")
    iterates = {one.args[0].label for part in around for one in part.find("pow") if is_raised(one)}
    iterates = {*filter(ranges.is_vector, iterates)}
    subjects = (fact.args[0] for fact in map(unquantified, text.facts) if fact.kind in ("=", "in"))
    iterates |= {one.args[0].label for one in subjects if is_raised(one)}
    numbers = {side.label for fact in text.facts for side in fact.args if side.kind == "name"}
    bases = [part.args[0] for part in text.parts("pow") if is_raised(part)]
    for base, script in (part.args for part in text.parts("pow") if is_raised(part)):
        if base.label not in numbers | iterates and (base.args or ranges.is_vector(base.label)):
            if not ranges.is_tag(script.label):
                text.doubts.append(
                    f"the superscript of {written(base)} may be an index or a power; state it in a given"
                )
            if bases.count(base) == text.parts("name").count(base):  # what holds of any sequence holds of powers
                iterates = iterates | {base.label}
    text.change(lowered)


def _multiply_indices(text: Text) -> None:
    """Beside a plain c_t, the index of c_{2t} is one number, unless c_t may be a vector with entries."""
    single = {one.label for one in text.parts("name") if len(one.args) == 1}
    single -= {label for part in text.parts("norm", "inner", "transpose", "power") for label in part.labels}
    single -= text.arrays()

    def multiplied(part: Node) -> Node:
        is_pair = part.kind == "name" and part.label in single and len(part.args) == 2 and part.args[1].is_letter
        is_multiple = is_pair and part.args[0].kind == "number" and part.args[0].label not in "01"
        return part.having(node("mul", *part.args)) if is_multiple else part

    text.change(multiplied)


def _part_namesakes(text: Text) -> None:
    """Under a sum over a, the a_t of round t is another name. Only x_i or x_j may be an entry of a bound x."""
    clashing = set()
    for binder in text.parts(*BINDERS):
        namesakes = [one for one in binder.args[0].find("name") if one.label == binder.label and one.args]
        is_entry = all(ranges.is_counter(label) for one in namesakes for index in one.args for label in index.labels)
        if namesakes and (
            not is_entry or any(one.args[1].kind == "integers" for one in binder.args if one.kind == "in")
        ):
            clashing.add(binder.label)

    def renamed(part: Node) -> Node:
        is_namesake = part.kind == "name" and part.args and part.label in clashing
        return replace(part, label=f"{part.label}_each") if is_namesake else part

    text.change(renamed)


def _free_pairs(text: Text) -> None:
    r"""Beside a free i, \sum_{i \ne j} runs over j alone."""
    free = text.claim.labels

    def single(part: Node) -> Node:
        inner = part.args[0] if part.kind in ("sum", "prod") and not part.args[1:] else part
        if (part.label, inner.label, inner.kind) != ("i", "j", part.kind) or len(free & {"i", "j"}) != 1:
            return part
        return inner if "i" in free else replace(inner, label="i")

    text.formulas[0] = replace(text.claim.mapped(single), spelling=text.claim.spelling)


def _index_rounds(text: Text) -> None:
    """If a condition ties x(t + 1) to x(t), then x is a sequence."""
    rounds: dict[str, list[tuple[Node, int] | None]] = defaultdict(list)
    for call in text.parts("call"):
        last = call.args[-1]
        rounds[call.args[0].label].append((last, 0) if last.label.isdigit() else shifted(last))
    sequences = {
        label
        for label, pairs in rounds.items()
        if all(pair and (pair[0].kind == "number" or pair[0].label in (*"tsknT", "tau")) for pair in pairs)
        if any(len({x.args[-1] for x in fact.find("call") if x.args[0].label == label}) > 1 for fact in text.facts)
        if any(pair and pair[1] for pair in pairs)
    }
    sequences -= text.declared(*SHAPES, "function") | {one.args[0].args[0].label for one in text.parts("gradient")}
    if text.parts("integral", "derivative"):
        return

    def indexed(part: Node) -> Node:
        is_term = part.kind == "call" and part.args[0].label in sequences
        return part.args[0].having(*places_of(part)) if is_term else part

    text.change(indexed)


def _fold_labels(text: Text) -> None:
    r"""The D of L_D and the X of \sigma_X belong to the name."""
    bound = text.bound() | text.arguments | {part.args[0].label for part in text.parts("sim")}
    bound |= {label for part in text.parts("integers") for label in part.labels}
    collections = {part.label for part in text.parts("set")}
    varying = {part.label for part in text.parts("set") if any(map(str.islower, part.labels - {part.label}))}
    shaped = {fact.args[0].label for fact in text.parts("is") if fact.label in SHAPES and fact.args[0].is_letter}
    scripts = ((one.label, index) for one in text.parts("name") for index in one.args if index.kind != "name")
    varied = {(label, letter) for label, index in scripts for letter in index.labels}  # as in f_{lambda/2}

    def fold(part: Node) -> Node:
        is_fixed = all(
            x.kind == "number" or (x.is_letter and x.label.isupper() and x.label not in bound) for x in part.args
        )
        if part.kind in ("name", "set") and part.label in collections - varying and part.args and is_fixed:
            label = "_".join([part.label, *(one.label for index in part.args for one in index.parts)])
            return Node(part.kind, (), label, written(replace(part, kind="name")))  # S_0 and S_1 are two sets
        if part.kind != "name" or not part.args or (part.label == "I" and ranges.is_size(part.args[0].label)):
            return part
        if samples := [one for one in part.args if one.label in ("S", "D", "S_prime") and one.labels - {one.label}]:
            indices = (index for one in part.args for index in (one.args if one in samples else [one]))
            label = "_".join([part.label, *(one.label for one in samples), "at"])  # as in R_{S^{(i)}}
            return Node("name", tuple(indices), label, written(part.having(*(one.having() for one in samples))))
        labels = [
            one for one in part.args if one.kind == "name" and not one.labels & bound and _is_label(one, collections)
        ]
        if not labels or part.label in shaped:
            return part
        if any((part.label, one.label) in varied for one in labels):
            text.doubts.append(f"{written(part)} may be a function of its subscript; write it as one")
        if ranges.is_vector(part.label) and any(one.label in collections or one.label == "S" for one in labels):
            text.doubts.append(f"{written(part)} may be a part of {part.spelling}")
        label = "_".join([part.label, *(part.label for one in labels for part in one.parts)])
        return Node("name", tuple(one for one in part.args if one not in labels), label, written(part.having(*labels)))

    text.change(fold)


def _is_label(script: Node, collections: set[str]) -> bool:
    is_fixed = all(one.kind == "number" for one in script.args)
    return is_fixed and (not ranges.is_index(script.label) or script.label in collections or "_cal" in script.label)


def _pass_functions(text: Text) -> None:
    """A function that is also an argument, as h is in err(h), is a number that picks a row of one table."""
    calls = text.parts("call")
    passed = {one.label for call in calls for one in call.args[1:] if one.is_letter and ranges.is_hypothesis(one.label)}
    passed &= {call.args[0].label for call in calls if call.args[0].is_letter}
    passed -= text.declared(*SHAPES) | text.defined("call")

    def applied(part: Node) -> Node:
        if part.kind == "call" and part.args[0].is_letter and part.args[0].label in passed:
            return node("call", hidden("value", r"\mathrm{value}"), *part.args, label="function")
        return part

    text.change(applied)


def _is_term_of(letter: Node, total: Node) -> bool:
    return total.kind == "add" and not {letter, -letter}.isdisjoint(total.args)


def _settle_calls(text: Text) -> None:
    plain = [one.mapped(lambda part: part.args[2] if part.kind == "either" else part) for one in text.formulas]
    plain = [one.mapped(lambda part: part.having(*part.args[:2]) if part.kind == "mean" else part) for one in plain]
    bound, defined = text.bound(), text.defined("call")
    words = text.declared(*SHAPES, "function")
    bare = {family_of(one) for one in references_in(f for f in plain if f.kind != "is") if one.kind == "name"}
    constants = (value for f in plain if f.kind == "is" and f.label in SHAPES for value in f.args[1:])
    bare |= {family_of(one) for one in references_in(constants) if one.kind == "name"}
    bare |= {family_of(f.args[0]) for f in plain if f.label in ("distribution", "vector")}
    bare -= {family_of(f.args[0]) for f in map(unquantified, plain) if f.kind == "in" and f.args[1].kind == "set"}
    numbers = {part.label for part in text.parts(*BINDERS) if not any(part.find("set"))}
    drawn = {x.label for x, law in text.equations() if law.kind == "law" and law.label == "index"}
    called = {part.args[0].label for part in text.parts("call")}
    matrices = {fact.args[0] for fact in text.facts if is_declaration(fact) and len(fact.args[1].args) == 3}

    def is_factor(call: Node) -> bool:
        callee = call.args[0]
        if callee.label in words or len(call.args) != 2 or callee.label in defined:
            return False
        plain = callee.label.removesuffix("_prime") if ranges.is_vector(callee.label) else callee.label
        is_number = not bare.isdisjoint([family_of(callee), (plain, len(callee.args))]) or callee.label in numbers
        is_number |= bool(callee.args) and (ranges.is_sign(callee.label) or callee.label == "y")
        is_evident = is_number and (callee.label in ("n", "m") or _is_term_of(callee, call.args[1]))  # f(1 - f)
        return (
            is_evident
            or callee in matrices
            or (call.label != "function" and (is_number or ranges.is_coefficient(callee.label)))
        )

    def choose(part: Node) -> Node:
        return (
            part.args[1 if part.args[2].kind == "call" and is_factor(part.args[2]) else 0]
            if part.kind == "either"
            else part
        )

    def settle(part: Node) -> Node:
        if part.kind == "mul":
            return part.having(*(x for one in part.args for x in (one.args if one.kind == "mul" else [one])))
        if part.kind != "call" or DOT in part.args:
            return part
        callee, *arguments = part.args
        if is_factor(part):
            return node("mul", *part.args)
        if family_of(callee) in bare and callee.label not in words:
            if all(
                one.kind == "name" and (one.label in bound | drawn or ranges.is_index(one.label)) for one in arguments
            ):
                text.tabled.add(callee.label)
                return callee.having(*callee.args, *arguments)  # p(i) is an entry of p
            raise ValueError(f"{written(callee)} is a function in one place and a value in another")
        base, order = callee.label.replace("_prime", ""), callee.label.count("_prime")
        if order and len(arguments) == 1 and (base in defined | words or ranges.is_function(base)):
            function = replace(callee, label=base, spelling=callee.spelling.rstrip("'"))
            return node("gradient", node("call", function, *arguments), label=str(order))
        if order and base in called and len(arguments) == 1:
            text.doubts.append(f"{written(callee)} may be a derivative; give '{base} differentiable' if it is")
        return replace(part, label="")

    text.change(choose)
    text.change(settle)
