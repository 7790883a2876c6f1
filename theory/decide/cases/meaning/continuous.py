"""A normal, Laplace, uniform or Poisson law, or one with a density, which no finite list of outcomes has."""

import math
from dataclasses import replace

from theory import ranges
from theory.decide.cases.meaning.text import Text
from theory.decide.cases.terms import degree_in, head_of, is_declaration, written
from theory.formulas.structure import HALF, INFINITY, ONE, TRUE, TWO, ZERO, Node, name, node, number

_MOMENTS = 5  # that the few outcomes which stand in for a continuous law share with it


def _is_continuous(law: Node) -> bool:
    is_spread = law.label == "uniform" and any(law.find("interval"))
    return is_spread or law.label in ("normal", "laplace", "poisson", "density")


def read_continuous_laws(text: Text) -> None:
    """Three outcomes give its low moments exactly. Beyond those, one number is integrated, and more are any law."""
    draws = {x.label: (x, law) for x, law in text.equations() if law.kind == "law" and _is_continuous(law)}
    if not draws:
        return
    for subject, law in draws.values():
        if law.label == "density":
            _describe_density(text, subject, law.args[0])
    others = [fact for fact in text.facts if fact.kind != "is" and not any(fact.find("law"))]
    relations = (fact for fact in others if not is_declaration(fact))
    checks = [text.claim, *(fact for fact in relations if fact.kind != "=" or fact.args[0].kind != "name")]
    has_stand_in = all(law.label not in ("poisson", "density") for _, law in draws.values())
    if has_stand_in and all(_has_low_moments(one, text, {*draws}) for one in checks):
        return
    laws = [replace(fact, kind="sim") for fact in text.facts if fact.labels & {*draws} and any(fact.find("law"))]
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
    text.unmet += laws


def _describe_density(text: Text, subject: Node, density: Node) -> None:
    """A condition on the variable alone says where its density is 0."""
    z = name("#z")
    height = node("call", density, z, label="function")
    limits = [fact for fact in text.facts if fact.kind in ("<", "<=") and fact.labels == {subject.label}]
    outside = (
        node("all", node("<=", height, ZERO), node("not", x.replaced({subject.label: z})), label="#z") for x in limits
    )
    text.restate(lambda fact: [] if fact in limits else [fact])
    text.imply(node("all", node("<=", ZERO, height), label=z.label), *outside)
    text.imply(node("=", node("integral", height, -INFINITY, INFINITY, label=z.label), ONE))


def _has_low_moments(formula: Node, text: Text, drawn: set[str]) -> bool:
    """Do the drawn names stand only in expectations of polynomials of low degree?"""
    degrees: dict[str, float] = dict.fromkeys(drawn, 1)
    for turn in range(4):  # a degree that still grows in the end belongs to a recurrence
        for subject, value in text.equations():
            label = head_of(subject).label
            if label not in drawn and (degree := degree_in(value, degrees)) > degrees.get(label, 0):
                degrees[label] = degree if turn < 3 and subject.kind == "name" else math.inf

    def averaged(part: Node) -> Node:
        times = {"mean": 1, "variance": 2}.get(part.kind)
        is_low = times and not degree_in(part.args[1], degrees) and times * degree_in(part.args[0], degrees) <= _MOMENTS
        return ONE if is_low else part

    return not degree_in(formula.mapped(averaged), degrees)


def _integral(mean: Node, subject: Node, law: Node, is_mixed: bool) -> Node:
    z, ends = name("#z"), (-INFINITY, INFINITY)
    if law.label == "normal":
        value = node("add", law.args[0], node("mul", node("pow", law.args[1], HALF), z))
        scale = node("pow", node("mul", TWO, Node("pi")), -HALF)
        density = node("mul", scale, node("exp", node("mul", -HALF, node("pow", z, TWO))))
    elif law.label == "laplace":
        value = node("add", law.args[0], node("mul", law.args[1], z))
        density = node("mul", HALF, node("exp", -node("abs", z)))
    elif law.label == "density":
        value, density = z, node("call", law.args[0], z, label="function")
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
