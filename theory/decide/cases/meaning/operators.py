"""Functions that are not written as calls: an operator before its argument, as in T V, and a norm with a label."""

from itertools import pairwise

from theory import ranges
from theory.decide.cases.meaning.text import Text, hidden, unquantified
from theory.decide.cases.terms import head_of, written
from theory.formulas.structure import ONE, TWO, ZERO, Node, node


def read_operators(text: Text) -> None:
    _call_operators(text)
    _choose_norms(text)


def _call_operators(text: Text) -> None:
    """T is one if it stands nowhere but before a value function."""
    text.change(_with_policies)
    applied = [x for part in text.parts("mul") for x, y in pairwise(part.args) if _is_applied(x, y)]
    applied += [call.args[0] for call in text.parts("call") if _is_applied(*call.args[:2])]
    operators = {one.label for one in applied if applied.count(one) == text.parts("name").count(one)}
    measured = {label for part in text.parts("norm") for label in part.labels}
    vectors = text.arrays()
    if "T" not in measured and not any(map(ranges.is_value_function, vectors)):  # it is the number of rounds
        operators.discard("T")
    stated = {label for fact in text.facts for label in fact.labels}
    text.doubts += [f"nothing is stated of {written(one)}" for one in applied if one.label in operators - stated]

    def called(part: Node) -> Node:
        factors = list(part.args)
        for place in reversed(range(len(factors) - 1)) if part.kind == "mul" else ():
            if factors[place].label in operators and _is_applied(*factors[place : place + 2]):
                factors[place : place + 2] = [node("call", *factors[place : place + 2])]
        return factors[0] if part.kind == "mul" and len(factors) == 1 else part.having(*factors)

    if operators:
        text.change(called)
    for call in (one for one in text.parts("call") if one.args[0].label in operators):
        text.imply(*(node("is", x, label="vector") for x in (call, call.args[1]) if x.kind in ("name", "call")))


def _is_applied(operator: Node, operand: Node) -> bool:
    is_value = any(map(ranges.is_value_function, operand.labels))
    return operator.kind == "name" and ranges.is_operator(operator.label) and is_value


def _with_policies(part: Node) -> Node:
    """Before a value function, T^pi is an operator of its own, and no power."""
    if part.kind != "mul":
        return part
    factors = list(part.args)
    for place, (raised, operand) in enumerate(pairwise(part.args)):
        if raised.kind == "pow" and _is_applied(base := raised.args[0], operand):
            policy = raised.args[1].label or raised.args[1].kind
            if policy in ("pi", "mu"):
                factors[place] = Node("name", base.args, f"{base.label}_{policy}", f"{base.spelling}^\\{policy}")
    return part.having(*factors)


def _choose_norms(text: Text) -> None:
    """One that no condition defines is a multiple of the 1-norm or of the 2-norm."""
    general = (fact.args[0] for fact in map(unquantified, text.facts) if fact.kind == "=")
    defined = {head_of(one).label for one in general if one.kind == "call" and one.args[1].is_letter}

    def chosen(part: Node) -> Node:
        if part.kind != "call" or not (norm := part.args[0]).label.startswith("norm_") or norm.label in defined:
            return part
        scale, order = (hidden(f"{what}_{norm.label}", f"the {what} of {norm.spelling}") for what in ("scale", "p"))
        text.imply(node("<", ZERO, scale), node("in", order, node("finite", ONE, TWO)))
        text.doubts.append(f"no condition defines the norm {written(norm)}")
        return node("mul", scale, node("norm", part.args[1], order))

    text.change(chosen)
