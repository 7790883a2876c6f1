"""A normal, Laplace, uniform or Poisson law, which no finite list of outcomes has."""

import math

from theory import ranges
from theory.decide.cases.meaning.text import Text
from theory.decide.cases.terms import head_of, written
from theory.formulas.structure import HALF, INFINITY, ONE, TRUE, TWO, ZERO, Node, name, node, number

_MOMENTS = 5  # that the few outcomes which stand in for a continuous law share with it


def _is_continuous(law: Node) -> bool:
    return law.label in ("normal", "laplace", "poisson") or (law.label == "uniform" and any(law.find("interval")))


def read_continuous_laws(text: Text) -> None:
    """Three outcomes give its low moments exactly. Beyond those, one number is integrated, and more are any law."""
    draws = {x.label: (x, law) for x, law in text.equations() if law.kind == "law" and _is_continuous(law)}
    if not draws:
        return
    others = [fact for fact in text.facts if fact.kind != "is" and not any(fact.find("law"))]
    checks = [text.claim, *(fact for fact in others if fact.kind != "=" or fact.args[0].kind != "name")]
    has_stand_in = all(law.label != "poisson" for _, law in draws.values())
    if has_stand_in and all(_degree(one, text, {*draws}) == 0 for one in checks):
        return
    text.restate(lambda fact: [] if fact.labels & {*draws} and fact not in others else [fact])
    (subject, law), *further = draws.values()
    is_alone = not further and not subject.args and not any(subject.label in fact.labels for fact in others)
    is_number = not any(map(ranges.is_matrix, law.labels)) and not any(law.find("power"))
    averages = [part for part in text.parts("mean", "variance", "entropy") if subject.label in part.labels]
    if is_alone and is_number and all(part.kind == "mean" and part.args[1] == TRUE for part in averages):
        is_mixed = bool(text.declared("random", "independent", "iid", "signs"))
        text.change(
            lambda x: _integral(x, subject, law, is_mixed=is_mixed) if x.kind == "mean" and subject in x.names else x
        )
        if subject in text.claim.names:
            raise ValueError(f"{written(subject)} has a continuous law, and stands outside an expectation")
        return
    text.imply(*(node("is", one, label="independent") for one, _ in draws.values()))
    text.doubts += [f"the law of {written(one)} could not be used" for one, _ in draws.values()]


def _degree(formula: Node, text: Text, drawn: set[str], depth: int = 0) -> float:
    """As a polynomial in the drawn names. An expectation of one of low degree has none."""
    below = [_degree(part, text, drawn, depth) for part in formula.args]
    if formula.kind in ("name", "call") and not any(below[formula.kind == "call" :]):
        label = head_of(formula).label
        if label in drawn:
            return 1
        values = (value for subject, value in text.equations() if head_of(subject).label == label)
        return max((_degree(x, text, drawn, depth + 1) if depth < 3 else math.inf for x in values), default=0)
    if not any(below[:2] if formula.kind in ("mean", "variance") else below):
        return 0
    if formula.kind in ("mean", "variance") and not below[1]:
        return 0 if below[0] * (1 if formula.kind == "mean" else 2) <= _MOMENTS else math.inf
    if formula.kind == "pow" and formula.args[1].label.isdigit():
        base, exponent = formula.args[0], int(formula.args[1].label)
        is_even_norm = base.kind in ("norm", "abs") and exponent % 2 == 0 and all(x.label != "1" for x in base.args[1:])
        is_even_norm &= not any(base.find("inf")) and all(x == TWO or x.names for x in base.args[1:])
        return exponent * (_degree(base.args[0], text, drawn, depth) if is_even_norm else below[0])
    if formula.kind in ("add", "neg", "transpose", "trace") or (formula.kind in ("div", "sum") and not any(below[1:])):
        return max(below)
    return sum(below) if formula.kind in ("mul", "inner") else math.inf


def _integral(mean: Node, subject: Node, law: Node, is_mixed: bool) -> Node:
    z, ends = name("#z"), (-INFINITY, INFINITY)
    if law.label == "normal":
        value = node("add", law.args[0], node("mul", node("pow", law.args[1], HALF), z))
        scale = node("pow", node("mul", TWO, Node("pi")), -HALF)
        density = node("mul", scale, node("exp", node("mul", -HALF, node("pow", z, TWO))))
    elif law.label == "laplace":
        value = node("add", law.args[0], node("mul", law.args[1], z))
        density = node("mul", HALF, node("exp", -node("abs", z)))
    elif law.label == "poisson":
        value = z
        density = node("div", node("mul", node("exp", -law.args[0]), node("pow", law.args[0], z)), node("factorial", z))
    else:
        (low, high), ends, density = law.args[0].args, (ZERO, ONE), number(1)
        value = node("add", low, node("mul", node("add", high, -low), z))
    body = mean.args[0].replaced({subject.label: value})
    weighted = node("mul", node("mean", body, TRUE) if is_mixed else body, density)
    if law.label == "poisson":
        return node("sum", weighted, node("in", z, node("integers", ZERO, INFINITY)), label=z.label)
    return node("integral", weighted, *ends, label=z.label)
