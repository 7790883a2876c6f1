"""What a law or a history says, in terms of sums, integrals and finitely many outcomes."""

import math
from dataclasses import replace

from theory import ranges
from theory.decide.cases.meaning.notation import distributions
from theory.decide.cases.meaning.text import Text, hidden, unquantified
from theory.decide.cases.terms import anywhere, head_of, shifted, slots_of, written
from theory.formulas.reading.sets import size_of
from theory.formulas.structure import DOT, HALF, INFINITY, ONE, TRUE, TWO, ZERO, Node, name, node, number, stem_of

_MOMENTS = 5  # that the few outcomes which stand in for a continuous law share with it


def read_laws(text: Text) -> None:
    _condition_on_the_past(text)
    _read_histories(text)
    _read_words(text)
    _read_conditional_laws(text)
    _name_samples(text)
    _state_draws(text)
    _sum_over_draws(text)
    _assume_draws(text)
    _define_draws(text)
    _read_continuous_laws(text)


def _condition_on_the_past(text: Text) -> None:
    """If E[g_t] is a formula in x_t, and x_t comes from the earlier g_s, then that E is given the past."""
    stated = (fact.args for fact in map(unquantified, text.facts) if fact.kind == "=" and fact.args[0].kind == "mean")
    for mean, value in stated:
        noise = mean.args[0]
        moving = {x.label for x, step in text.equations() if noise.label in step.labels and x.label in step.labels}
        if mean.args[1:] != (TRUE,) or noise.kind != "name" or len(noise.args) != 1 or not moving & value.labels:
            continue
        past = node("history", node("add", noise.args[0], -ONE))

        def conditioned(part: Node, past: Node = past) -> Node:
            is_plain = part.kind == "mean" and part.args[1:] == (TRUE,) and past.labels <= part.labels
            return part.having(part.args[0], past) if is_plain else part

        text.restate(lambda fact: [fact.mapped(conditioned)])
        if moving & text.claim.mapped(lambda part: ONE if part.kind == "mean" else part).labels:
            text.change(conditioned)


def _read_histories(text: Text) -> None:
    """E_t and a filtration become the last round that is known. If round t is still open, F_t is what came before."""

    def round_of(average: Node) -> Node | None:
        if average.args[1].kind == "history":
            return None
        past = [one.args[0] for one in average.args[1].args if one.kind == "name" and _is_history(one)]
        past += [one for one in average.args[2:] if (pair := shifted(one)) and _is_round(pair[0])]
        return past[0] if len(past) == 1 and len(average.args[1].args) + len(average.args) == 3 else None

    def latest(letter: str, formula: Node) -> int:
        offsets = []
        for (family, _), offset in slots_of(letter, formula):
            own = [(shifted(x.args[0]), y) for x, y in text.equations() if x.label == family[0] and x.args]
            steps = [max((at - pair[1] for _, at in slots_of(pair[0].label, y)), default=0) for pair, y in own if pair]
            offsets.append(offset + min(steps, default=0))
        return max(offsets, default=1000)

    rounds = [(shifted(past), part) for part in text.parts("mean", "variance") if (past := round_of(part))]
    is_open = any(pair and latest(pair[0].label, part.args[0]) <= pair[1] for pair, part in rounds)

    def known(past: Node) -> Node:
        return node("add", past, -ONE) if is_open else past

    def averaged(part: Node) -> Node:
        past = round_of(part) if part.kind in ("mean", "variance") else None
        return part.having(part.args[0], node("history", known(past))) if past else part

    def measured(fact: Node) -> list[Node]:
        if fact.kind != "is" or fact.label != "measurable":
            return [fact]
        own, past = (shifted(one.args[0]) if one.args else None for one in fact.args)
        if not (own and past and own[0] == past[0]):
            raise ValueError("this history is not understood")
        words = ["random", "predictable"] if past[1] - is_open < own[1] else ["random"]
        return [node("is", fact.args[0], label=word) for word in words]

    text.change(averaged)
    text.restate(measured)


def _is_history(reference: Node) -> bool:
    return ranges.is_history(reference.label) and len(reference.args) == 1


def _is_round(reference: Node) -> bool:
    return reference.is_letter and reference.label in ("t", "k")


def _read_words(text: Text) -> None:
    """A variable within s of its centre is s-sub-Gaussian. The centre is 0, unless its mean is spoken of."""
    averaged = {part.args[0].label for part in text.parts("mean")}

    def restated(fact: Node) -> list[Node]:
        if fact.kind != "is" or fact.label not in ("martingale", "subgaussian"):
            return [fact]
        subject, scale = fact.args[0], fact.args[-1]
        facts = [node("is", subject, label="random")]
        if fact.label == "martingale":
            past = node("history", node("add", *subject.args[:1], -ONE))
            return [*facts, node("=", node("mean", subject, past), ZERO)]
        scale = scale.args[0] if scale.kind == "pow" and scale.args[1] == TWO else scale
        if subject.label in averaged:
            return [*facts, node("<=", node("abs", node("add", subject, -hidden("centre"))), scale)]
        return [*facts, node("<=", node("abs", subject), scale), node("=", node("mean", subject, TRUE), ZERO)]

    text.restate(restated)


def _read_conditional_laws(text: Text) -> None:
    """p(y | x) is entry y of a probability vector p_x, if y is summed. Otherwise it is some positive number."""
    calls = [call for call in text.parts("call") if call.label == "conditional"]
    laws = {call.args[0].label for call in calls if ranges.is_weight(call.args[0].label, mentioned=True)}
    laws -= text.defined("call")
    joint = {call.args[0].label for call in text.parts("call") if call.label != "conditional"} - laws
    summed = {x.args[0].label for x in calls if x.args[1] == DOT or x.args[1].label in text.bound()}
    summed |= {part.args[1].label for part in text.parts("sim")}

    def read(part: Node) -> Node:
        if part.kind != "call" or part.label != "conditional":
            return part
        law, outcome, *given = part.args
        if law.label in joint:
            return node("call", replace(law, label=f"{law.label}_given"), outcome, *given, label="function")
        letters = [name(f"#{at}") for at in range(len(law.args) + len(given))]
        if law.label in laws & summed:
            text.imply(node("in", law.having(*letters), Node("simplex")))
            return law.having(*law.args, *given, *([] if outcome == DOT else [outcome]))
        if law.label in laws:
            text.imply(node("<", ZERO, anywhere(replace(part, label="function"))))
        return replace(part, label="function")

    text.change(read)


def _is_summed(draw: Node, body: Node) -> bool:
    """Is it a letter, or a tuple of letters, that is drawn from an unspecified law for this expectation alone?"""
    variable, law = draw.args
    letters = variable.args if variable.kind == "tuple" else (variable,)
    return law.kind == "set" and all(one.is_letter for one in letters) and any(x.label in body.labels for x in letters)


def _name_samples(text: Text) -> None:
    """An expectation over a sample S is one over the z_i in it, and over S' one over the z'_i."""

    def named(part: Node) -> Node:
        if part.kind not in ("mean", "variance"):
            return part
        over: list[Node] = []
        for one in part.args[2:]:
            sample = one.args[0] if one.kind == "sim" else one
            points = {x.label: x for x in part.args[0].names if _may_be_in(x, sample)}
            if sample.label in part.args[0].labels or not points:
                over.append(one)
            elif one.kind == "sim" and one.args[1].kind == "power" and len(points) == 1:
                over += [one.having(x.having(name("#0")), one.args[1].args[0]) for x in points.values()]
            else:
                over += map(name, points)
        return part.having(*part.args[:2], *over)

    text.change(named)


def _may_be_in(point: Node, sample: Node) -> bool:
    is_primed = {"S": False, "S_prime": True}.get(sample.label)
    return len(point.args) == 1 and stem_of(point.label) in "zZxXyY" and point.label.endswith("_prime") is is_primed


def _state_draws(text: Text) -> None:
    """A draw in a subscript is a condition, if it has indices or a named law, or if a sample comes from its law."""
    draws = [
        (one, part.args[0]) for part in text.parts("mean", "variance") for one in part.args[2:] if one.kind == "sim"
    ]
    sampled = {draw.args[1] for draw in text.parts("sim") if draw.args[0].kind == "name" and draw.args[0].args}
    sampled = {law for law in sampled if law.kind == "set" and not _is_vector(law, text)}
    if any(draw.args[1].kind == "power" for draw, _ in draws) and any(_is_summed(*pair) for pair in draws):
        text.doubts.append("it is unclear which names the sample holds")

    def stated(part: Node) -> Node:
        if part.kind not in ("mean", "variance"):
            return part
        body, given, *over = part.args
        for place, draw in enumerate(over):
            if draw.kind != "sim" or (_is_summed(draw, body) and draw.args[1] not in sampled):
                continue
            variable, law = draw.args
            if variable.is_letter and law in sampled:  # a fresh point, beside the sample
                fresh = replace(variable, label=f"{variable.label}_fresh")
                body, variable = body.replaced({variable.label: fresh}), fresh
            over[place] = variable
            if variable.kind == "name" and not (law.kind == "power" and variable.label not in body.labels):
                is_listed = sum(head_of(one.args[0]).label == variable.label for one in part.args[2:] if one.args) > 1
                text.imply(draw.having(variable.having(name("#0")) if is_listed else variable, law))
        return part.having(body, given, *(x for one in over for x in (one.args if one.kind == "tuple" else [one])))

    text.change(stated)


def _is_vector(law: Node, text: Text) -> bool:
    return any(one.label == law.label for one in text.parts("name")) or law.label in distributions(text)


def _sum_over_draws(text: Text) -> None:
    """An expectation over x ~ D is a weighted sum: over the entries of D if it has any, or else over a few points."""
    vectors = {draw.args[1].label for draw in text.parts("sim") if _is_vector(draw.args[1], text) or draw.args[1].args}
    stated = [fact for fact in text.facts if fact.kind != "is" and not any(fact.find("sim"))]

    def summed(part: Node) -> Node:
        draws = [one for one in part.args[2:] if one.kind == "sim"] if part.kind == "mean" else []
        if not draws or part.args[1] != TRUE:
            return part
        rest = [one for one in part.args[2:] if one not in draws]
        body = part.having(*part.args[:2], *rest) if rest else part.args[0]
        for variable, law in (draw.args for draw in reversed(draws)):
            if variable.kind == "tuple":
                letters, variable = variable.args, name("#pair")
                drawn = {x.label: replace(x, label=f"{x.label}_{law.label}", args=(variable,)) for x in letters}
                body = body.replaced(drawn)
                text.imply(*(fact.replaced(drawn) for fact in stated if drawn.keys() & fact.labels))
                text.imply(*(node("is", one.having(), label="constant") for one in drawn.values()))
            if law.label in vectors:
                weights, constraints = replace(law, kind="name"), []
                text.imply(node("in", anywhere(weights), Node("simplex")))
            else:
                weights = hidden(f"{law.label}_weights", rf"\mathrm{{weights}}({law.spelling})")
                constraints = [node("in", variable, law)]
                text.imply(node("in", weights, node("simplex", size_of(law))))
            share = weights.having(*weights.args, variable)
            body = node("sum", node("mul", share, body), *constraints, label=variable.label)
        return body

    text.change(summed)


def _assume_draws(text: Text) -> None:
    """An arm I_t, of whose law nothing is said, is drawn from the one probability vector p_t of its round."""
    sides = [side for event in text.parts("indicator") for part in event.find("=") for side in part.args]
    arms = {x for x in sides if x.kind == "name" and len(x.args) == 1 and x.label in ("I", "A", "a", "i")}
    places = [(x.args[0], 1) if x.kind == "call" else (x, 0) for x in text.parts("name", "call")]
    laws = {
        x.having(x.args[0]) for x, more in places if x.label in ("p", "q", "P") and len(x.args) + more == 2 and x.args
    }
    if len({x.label for x in arms}) != 1 or len({x.label for x in laws}) != 1 or not any(text.claim.find("mean")):
        return
    arm, law = (min(group, key=written).having(name("t")) for group in (arms, laws))
    said = [x for x in text.facts if arm.label in x.labels and any(x.find("sim", "mean", "argmin"))]
    if not said and arm.label not in text.defined("name"):
        text.assumed.append(rf"{written(arm)} \sim {written(law)}")
        text.imply(node("in", law, Node("simplex")), node("sim", arm, replace(law, kind="set")))


def _define_draws(text: Text) -> None:
    """X ~ law gives X its value, as an equation does. All that are drawn from one unspecified law are i.i.d."""
    owners: dict[str, Node] = {}
    vectors = {fact.args[1].label for fact in text.parts("sim") if _is_vector(fact.args[1], text)}

    def restated(fact: Node) -> list[Node]:
        if (draw := unquantified(fact)).kind != "sim" or draw.args[0].kind != "name":
            return [fact]
        subject, law = draw.args
        if law.kind == "set" and law.label not in vectors and not law.args:
            return [node("is", subject, owners.setdefault(law.label, subject), label="iid")]
        if law.kind == "set":
            law = node("law", replace(law, kind="name"), label="index")
            text.imply(node("in", law.args[0], Node("simplex")))
        if law.label == "unknown":
            text.doubts.append(f"the law of {written(subject)} could not be used")
            return [node("is", subject, label="independent")]
        if law.kind != "law" or any(law.find("set")):
            raise ValueError("small cases cannot be made for this law")
        if law.label == "uniform" and any({*part.args} == {ONE, -ONE} for part in law.find("finite")):
            return [node("is", subject, label="signs")]
        if subject.args and subject.label not in text.declared("independent", "iid"):
            text.assumed.append(f"each {subject.spelling} is drawn afresh")
        return [node("=", subject, law), node("is", subject, label="independent")]

    text.restate(restated)


def _is_continuous(law: Node) -> bool:
    return law.label in ("normal", "laplace") or (law.label == "uniform" and any(law.find("interval")))


def _read_continuous_laws(text: Text) -> None:
    """Three outcomes give its low moments exactly. Beyond those, one number is integrated, and more are any law."""
    draws = {x.label: (x, law) for x, law in text.equations() if law.kind == "law" and _is_continuous(law)}
    if not draws:
        return
    others = [fact for fact in text.facts if fact.kind != "is" and not any(fact.find("law"))]
    checks = [text.claim, *(fact for fact in others if fact.kind != "=" or fact.args[0].kind != "name")]
    if all(_degree(one, text, {*draws}) == 0 for one in checks):
        return
    text.restate(lambda fact: [] if fact.labels & {*draws} and fact not in others else [fact])
    (subject, law), *further = draws.values()
    is_alone = not further and not subject.args and not any(subject.label in fact.labels for fact in others)
    is_number = not any(map(ranges.is_matrix, law.labels)) and not any(law.find("power"))
    averages = [part for part in text.parts("mean", "variance", "entropy") if subject.label in part.labels]
    if is_alone and is_number and all(part.kind == "mean" and part.args[1] == TRUE for part in averages):
        is_mixed = bool(text.declared("random", "independent", "iid", "signs"))
        text.change(lambda x: _integral(x, subject, law, is_mixed) if x.kind == "mean" and subject in x.names else x)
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
    else:
        (low, high), ends, density = law.args[0].args, (ZERO, ONE), number(1)
        value = node("add", low, node("mul", node("add", high, -low), z))
    body = mean.args[0].replaced({subject.label: value})
    return node("integral", node("mul", node("mean", body, TRUE) if is_mixed else body, density), *ends, label=z.label)
