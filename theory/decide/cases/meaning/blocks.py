"""Several terms under one name: x_{1:t}, the X^n of information theory, and the product law P^n."""

from dataclasses import replace

from theory import ranges
from theory.decide.cases.meaning.text import Text
from theory.decide.cases.terms import written
from theory.formulas.structure import ONE, Node, name, node

_TERM = name("#b")


def read_blocks(text: Text) -> None:
    """In an entropy or a norm, a slice is the list of its terms. Elsewhere it is a name with both ends as indices."""
    plain = [one for one in text.parts("name") if not _slices(one)]
    whole = {one.label for one in plain}
    sequences = {one.label for one in plain if one.args}
    defined = {subject.label for subject, _ in text.equations() if _slices(subject)}
    sliced = {one.label: one for one in text.parts("name") if _slices(one) and one.label in whole - defined}

    declared = {fact.args[0] for fact in text.parts("is") if len(fact.args[0].args) == 2}

    def listed(part: Node) -> Node:
        if part.kind == "pow" and sum(one.label == part.args[0].label for one in declared) > 1:  # X_1^n and X_2^n
            own = part.args[0].having(part.args[1], *part.args[0].args)
            return own if own in declared else part
        if part.kind == "pow" and part.args[0].label in sequences and part.args[0].kind == "name":
            base, last = part.args
            if last.names and not base.args[1:]:
                return _list(base.having(node("slice", *(base.args or [ONE]), last)))
        return _list(part) if part.kind == "name" and _slices(part) and part.label not in defined else part

    def read(part: Node) -> Node:
        is_entropy = part.kind == "call" and part.args[0].label == "H"
        if part.kind == "entropy":
            return part.having(*(side.having(*map(listed, side.args)) for side in part.args))
        if is_entropy:
            return part.having(part.args[0], *map(listed, part.args[1:]))
        if part.kind == "norm" and part.args[0].label in sliced and _slices(part.args[0]):
            return part.having(node("vector", _list(part.args[0])), *part.args[1:])
        if part.kind == "norm" and part.label == "TV":
            return part.mapped(_product_law)
        if part.kind in ("kl", "tv", "renyi") and not part.label:
            return part.having(*map(_product_law, part.args[:2]), *part.args[2:])
        return part

    measured = {x.label for part in text.parts("entropy", "call") if _is_information(part) for x in part.find("name")}
    text.doubts += [
        f"a slice of {written(x.having())} may be a sum or a list" for x in sliced.values() if x.label not in measured
    ]
    text.change(read)
    text.change(lambda part: part.having(*_ends(part)) if part.kind == "name" and _slices(part) else part)


def _is_information(part: Node) -> bool:
    return part.kind == "entropy" or part.args[0].label == "H"


def _slices(reference: Node) -> list[Node]:
    return [index for index in reference.args if index.kind == "slice"]


def _ends(reference: Node) -> list[Node]:
    return [end for index in reference.args for end in (index.args if index.kind == "slice" else [index])]


def _list(reference: Node) -> Node:
    span = _slices(reference)[0]
    term = reference.having(*(_TERM if index is span else index for index in reference.args))
    return node("list", term, node("in", _TERM, replace(span, kind="integers")), label=_TERM.label)


def _product_law(law: Node) -> Node:
    is_product = law.kind == "pow" and law.args[0].kind == "name" and ranges.is_size(law.args[1].label)
    return replace(law, kind="copies") if is_product else law
