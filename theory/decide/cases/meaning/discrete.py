"""Random variables of information theory: X takes the values x, and P_{Y|X}(y | x) is a chance."""

import re

from theory.decide.cases.meaning.text import RANDOM, Text, hidden
from theory.decide.cases.terms import anywhere
from theory.formulas.reading.sets import all_of, size_of
from theory.formulas.structure import ONE, TRUE, Node, name, node

_MASS = re.compile(r"[Pp]_([A-Z](?:_?[A-Z])*)(?:(?:\||mid)((?:[A-Z],?)+))?")


def read_discrete(text: Text) -> None:
    text.change(_with_joint_entropy)
    _read_masses(text)
    events = (part.args for event in text.parts("indicator") for part in event.find("="))
    found = {x.label for x, y in events if x.is_letter and y.is_letter and x.label == y.label.upper() != y.label}
    described = {label for fact in text.facts if fact.kind in ("sim", "in", "=") for label in [fact.args[0].label]}
    if found and not found & described and found & {label.upper() for label in text.bound()}:
        for place, label in enumerate(order := sorted(found)):
            is_apart = label in text.declared("independent", "iid")
            _draw(text, label, [] if is_apart else order[:place])


def _with_joint_entropy(part: Node) -> Node:
    """H(XY) is H(X, Y)."""
    if part.kind != "entropy":
        return part
    lists = (
        node("tuple", *(x for one in side.args for x in (one.args if one.kind == "mul" else [one])))
        for side in part.args
    )
    return part.having(*lists)


def _read_masses(text: Text) -> None:
    random = text.declared(*RANDOM).union(*(part.labels for part in text.parts("entropy")))
    defined = text.defined("call")

    def chance(part: Node) -> Node:
        found = _MASS.fullmatch(part.args[0].label) if part.kind == "call" else None
        if not found or found[0] in defined or part.args[0].args:
            return part
        own, given = (re.findall("[A-Z]", letters or "") for letters in found.groups())
        if not {*own, *given} <= random or len(own + given) != len(part.args) - 1:
            return part
        events = [node("=", name(label), value) for label, value in zip(own + given, part.args[1:], strict=True)]
        before = node("tuple", *events[len(own) :]) if given else TRUE
        return node("mean", node("indicator", all_of(events[: len(own)])), before)

    text.change(chance)


def _draw(text: Text, label: str, earlier: list[str]) -> None:
    """From 1 to the size of its set, by a law of its own for each value of the earlier variables."""
    letter = name(label.lower())
    sets = (one.args[1] for one in text.parts("in") if one.args[0] == letter and one.args[1].kind == "set")
    size = size_of(next(sets, Node("set", (), f"{label}_cal", rf"\mathcal{{{label}}}")))
    inside = node("in", letter, node("integers", ONE, size))

    def ranged(part: Node) -> Node:
        if part.kind in ("sum", "prod", "sup", "least") and part.label == letter.label:
            return part.having(part.args[0], inside, *(one for one in part.args[1:] if not any(one.find("set"))))
        return part

    text.change(ranged)
    law = hidden(f"law_{label}", rf"\mathrm{{law}}({' | '.join([label, *earlier])})")
    law = node("call", law, *map(name, earlier), label="function") if earlier else law
    text.imply(node("in", anywhere(law), node("simplex", size)), node("is", name(label), label="independent"))
    text.imply(node("=", name(label), node("law", law, label="index")))
    if letter in text.claim.names:
        text.imply(inside)
