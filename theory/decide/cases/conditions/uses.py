"""What the use of a name says of it: that it is whole, has a derivative, or starts at the index 0."""

from collections.abc import Iterable, Iterator

from theory import ranges
from theory.decide.cases.conditions.rules import CaseRules
from theory.decide.cases.terms import (
    constant,
    family_of,
    head_of,
    parts_of,
    references_in,
    shifted,
)
from theory.formulas.structure import BINDERS, ONE, Node


def note_uses(rules: CaseRules, formulas: list[Node]) -> None:
    forms = rules.forms
    spans = [part.args[1] for part in parts_of(formulas, *BINDERS) if is_over_indices(part)]
    sizes = [size for family in rules.kinds.ranks for size in rules.kinds.shape(family)]
    indices = [index for part in parts_of(formulas, "name", "entry") for index in part.args[part.kind == "entry" :]]
    indices += [part for one in parts_of(formulas, "binomial", "factorial", "copies") for part in one.args[-1:]]
    filters = [part.args[2] for part in parts_of(formulas, *BINDERS) if is_over_indices(part)]
    tests = parts_of([*parts_of(formulas, "indicator"), *filters], "=", "!=")
    choices = [pair for test in tests for pair in _paired(*test.args)]
    indices += [
        side for sides in choices if any(x.is_letter and ranges.is_index(x.label) for x in sides) for side in sides
    ]
    for form, ends in (
        ("dimension", sizes),
        ("size", [end for span in spans for end in span.args]),
        ("index", indices),
    ):
        for end in ends:
            for reference in _counted_in(end):
                forms[family_of(reference)] |= {"whole", form}
    calls = {*parts_of(formulas, "call")}
    labels = [call.args[0].label for call in calls]
    rules.single = {call for call in calls if labels.count(call.args[0].label) == 1}
    for gradient in parts_of(formulas, "gradient"):
        rules.traits[gradient.args[0].args[0].label]["curved"] = ONE
    for derivative in parts_of(formulas, "derivative"):
        for call in (one for one in derivative.args[0].find("call") if derivative.label in one.labels):
            rules.traits[call.args[0].label]["curved"] = ONE
    continuous = {fact.args[0].label for fact in parts_of(formulas, "is") if fact.label == "continuous"}
    for integral in parts_of(formulas, "integral"):
        is_endless = bool(parts_of(integral.args[1:], "inf"))
        for call in (one for one in integral.args[0].find("call") if integral.label in one.labels):
            is_plain = len(call.args) == 2 and call.args[0].label not in continuous
            is_plain = is_plain and not rules.kinds.rank(call) and not rules.kinds.rank(call.args[1])
            words = ("integrated", "fading") if is_endless else ("integrated",)
            rules.traits[call.args[0].label] |= dict.fromkeys(words if is_plain else ("curved",), ONE)
    lows = {
        part.label: constant(part.args[1].args[0]) for part in parts_of(formulas, *BINDERS) if is_over_indices(part)
    }
    for reference in references_in(formulas):
        for index in head_of(reference).args:
            pair = shifted(index)
            low = lows.get(pair[0].label) if pair else constant(index)
            if low is not None and low + (pair[1] if pair else 0) < 1:
                rules.starts[family_of(reference)] = 0


def _paired(left: Node, right: Node) -> Iterable[tuple[Node, Node]]:
    return zip(left.args, right.args, strict=False) if left.kind == right.kind == "vector" else [(left, right)]


def _counted_in(end: Node) -> Iterator[Node]:
    """The names that must be whole for a limit or an index to be."""
    if end.kind in ("name", "call"):
        yield end
    elif end.kind in ("add", "neg", "min", "max") or (
        end.kind in ("floor", "ceil") and ranges.is_index(end.args[0].label)
    ):
        for part in end.args:
            yield from _counted_in(part)
    elif end.kind in ("mul", "pow"):
        yield from (part for part in end.args if part.is_letter and ranges.is_index(part.label))


def is_over_indices(binder: Node) -> bool:
    return len(binder.args) == 3 and binder.args[1].kind == "integers"
