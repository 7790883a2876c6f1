"""Functions that are not written as calls: an operator before its argument, as in T V, and a norm with a label."""

from theory import ranges
from theory.decide.cases.meaning.text import Text, hidden, unquantified
from theory.decide.cases.terms import head_of, written
from theory.formulas.structure import ONE, TWO, ZERO, Node, node


def read_operators(text: Text) -> None:
    _call_operators(text)
    _choose_norms(text)


def _call_operators(text: Text) -> None:
    """T is one if it stands nowhere but before a value function. T^pi is another."""

    def joined(part: Node) -> Node:
        is_policy = part.kind == "pow" and part.args[1].labels | {part.args[1].kind} & {"pi", "mu"}
        if is_policy and ranges.is_operator(part.args[0].label) and not part.args[1].args:
            base, policy = part.args[0], part.args[1].label or "pi"
            return Node("name", base.args, f"{base.label}_{policy}", f"{base.spelling}^\\{policy}")
        return part

    def is_applied(operator: Node, operand: Node) -> bool:
        is_value = any(ranges.is_value_function(label) for label in operand.labels)
        return operator.kind == "name" and ranges.is_operator(operator.label) and is_value

    def called(part: Node) -> Node:
        factors = list(part.args)
        for place in reversed(range(len(factors) - 1)) if part.kind == "mul" else ():
            if factors[place].label in operators and is_applied(*factors[place : place + 2]):
                factors[place : place + 2] = [node("call", *factors[place : place + 2])]
        return factors[0] if part.kind == "mul" and len(factors) == 1 else part.having(*factors)

    text.change(joined)
    applied = [
        x for part in text.parts("mul") for x, y in zip(part.args, part.args[1:], strict=False) if is_applied(x, y)
    ]
    applied += [call.args[0] for call in text.parts("call")]
    operators = {one.label for one in applied if applied.count(one) == text.parts("name").count(one)}
    has_vectors = text.parts("norm", "power") or any(label.startswith(("T_", "B_")) for label in operators)
    if operators and has_vectors:
        text.change(called)
        calls = (call for call in text.parts("call") if call.args[0].label in operators and is_applied(*call.args[:2]))
        text.imply(
            *(
                node("is", one, label="vector")
                for call in calls
                for one in (call, call.args[1])
                if one.kind in ("name", "call")
            )
        )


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
