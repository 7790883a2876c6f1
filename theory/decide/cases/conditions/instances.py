"""The values at which a claim uses a condition that is stated for all values, as P(X > 2t) uses one on P(X > u)."""

from collections.abc import Iterator

from theory.decide.cases.terms import is_affine, references_in
from theory.formulas.structure import BINDERS, ONE, ZERO, Node, name, node, stem_of

_MOST_INSTANCES = 6
_RECOGNISABLE = ("mean", "variance", "extreme", "sum", "integral", "norm", "inner", "exp", "log", "call")


def instances_in(claim: Node, variable: str, fact: Node) -> tuple[Node, ...]:
    """The names of the claim that have its letter, and whatever makes a term of the fact into one of the claim."""
    found = [one for one in references_in([claim]) if one.kind == "name" and stem_of(one.label) == variable]
    for pattern in (part for part in fact.find(*_RECOGNISABLE) if variable in part.labels):
        found += [value for term in claim.find(pattern.kind) for value in _matches(pattern, term, variable)]
    bound = {part.label for part in claim.find(*BINDERS)}
    return tuple(dict.fromkeys(one for one in found if not one.labels & bound))[:_MOST_INSTANCES]


def _matches(pattern: Node, term: Node, variable: str) -> Iterator[Node]:
    if pattern == name(variable):
        yield term
    elif variable not in pattern.labels:
        return
    elif pattern.labels == {variable} and is_affine(pattern, variable):
        start, end = (pattern.replaced({variable: point}) for point in (ZERO, ONE))
        yield node("div", node("add", term, -start), node("add", end, -start))
    elif (pattern.kind, pattern.label, len(pattern.args)) == (term.kind, term.label, len(term.args)):
        for ours, theirs in zip(pattern.args, term.args, strict=True):
            yield from _matches(ours, theirs, variable)
