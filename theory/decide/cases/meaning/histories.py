"""What is known when an expectation is taken given the past."""

from theory import ranges
from theory.decide.cases.meaning.text import Text, unquantified
from theory.decide.cases.terms import shifted, slots_of
from theory.formulas.structure import ONE, TRUE, Node, node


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


def read_histories(text: Text) -> None:
    """E_t and a filtration become the last round that is known. If round t is still open, F_t is what came before."""

    _condition_on_the_past(text)
    stated = (fact.args[0] for fact in map(unquantified, text.facts) if fact.kind == "=")
    noisy = (mean for mean in stated if mean.kind == "mean" and mean.args[0].kind == "name")
    steps = {(x.label, label) for x, step in text.equations() if x.label in step.labels for label in step.labels}
    # In E[g_t | x_t], the iterate stands for all that came before g_t.
    iterates = {x.label for mean in noisy for x in mean.args[1].args if (x.label, mean.args[0].label) in steps}

    def round_of(average: Node) -> Node | None:
        if average.args[1].kind == "history":
            return None
        past = [one.args[0] for one in average.args[1].args if one.kind == "name" and _is_history(one, iterates)]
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


def _is_history(reference: Node, iterates: set[str]) -> bool:
    return (ranges.is_history(reference.label) or reference.label in iterates) and len(reference.args) == 1


def _is_round(reference: Node) -> bool:
    return reference.is_letter and reference.label in ("t", "k")
