"""An integral against a measure, as a sum over a few points. A density is then a probability vector."""

from theory import ranges
from theory.decide.cases.meaning.notation import distributions
from theory.decide.cases.meaning.text import Text
from theory.decide.cases.terms import Guess, written
from theory.formulas.structure import ZERO, Node, name, node

_POINT = name("#w")


def read_measures(text: Text) -> None:
    measures = {part.args[1].label for part in text.parts("against")} | distributions(text)
    text.change(lambda part: _as_integral(part, measures))
    if not (integrals := text.parts("against")):
        return
    ratios = [part for one in integrals for part in one.args[0].find("slope")]
    bare = {x.label for one in integrals for x in one.args[0].mapped(_without_calls).names if x.is_letter}
    against = {one.args[1].label for one in integrals} | {part.args[1].label for part in ratios}
    stated = distributions(text)
    densities = bare & (stated | {"p", "q"}) - against | {part.args[0].label for part in ratios}
    laws = densities | {label for label in against if label in stated or ranges.is_weight(label, mentioned=True)}
    called = {call.args[0].label for call in text.parts("call")} - text.declared("constant")
    functions = {label for label in bare - laws - against if label in called or ranges.is_function(label)}

    def at_the_point(part: Node) -> Node:
        if part.kind == "slope":
            return node("div", *map(weight, part.args))
        if part.kind in ("call", "either", "against", "sum"):
            return part
        if part.is_letter and part.label in functions:
            return node("call", part, _POINT, label="function")
        return weight(part) if part.is_letter and part.label in laws else part.having(*map(at_the_point, part.args))

    def weight(measure: Node) -> Node:
        """Densities are taken with respect to the counting measure."""
        if measure.label in laws:
            text.imply(node("in", measure, Node("simplex")))
            text.assumed += [] if measure.label in stated else [f"{written(measure)} is a distribution"]
        elif densities:
            return Node("number", label="1")
        else:
            text.imply(node("is", measure, label="vector"), node("<=", ZERO, measure.having(*measure.args, name("#0"))))
            advice = f"give '{written(measure)} distribution' if it is one"
            guess = [Guess((node("in", measure, Node("simplex")),), advice, True)]
            text.guesses += [] if guess in text.guesses else [guess]
        return measure.having(*measure.args, _POINT)

    def summed(part: Node) -> Node:
        if part.kind != "against":
            return part
        body, measure, *within = part.args
        inside = (at_the_point(one.replaced({part.label: _POINT})) for one in within)
        return node("sum", node("mul", weight(measure), at_the_point(body)), *inside, label=_POINT.label)

    text.change(summed)


def _as_integral(part: Node, measures: set[str]) -> Node:
    """E_Q[f dP/dQ] is one against Q, and so is an E_P[f] beside it."""
    is_over_one = part.kind == "mean" and len(part.args) == 3 and not part.args[1].args and part.args[2].kind == "name"
    is_pointwise = is_over_one and part.args[2].label in measures and not any(part.find("call", "sim", "indicator"))
    if is_pointwise and (any(part.find("slope")) or any(map(ranges.is_function, part.args[0].labels))):
        return node("against", part.args[0], part.args[2])
    return part


def _without_calls(part: Node) -> Node:
    return ZERO if part.kind in ("call", "either") else part
