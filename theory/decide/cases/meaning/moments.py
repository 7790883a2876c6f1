"""A condition on the moments of a random variable, as one that a case can be drawn to meet. Each is a special case."""

from theory import ranges
from theory.decide.cases.meaning.text import Text, hidden, unquantified
from theory.decide.cases.terms import written
from theory.formulas.structure import HALF, ONE, REALS, TRUE, TWO, ZERO, Node, name, node


def read_moments(text: Text) -> None:
    """Before the histories in its conditional expectations are read."""
    text.restate(_within_scale)
    text.restate(
        lambda fact: [_as_independent(fact, text)] if (fact.kind, fact.label) == ("is", "pairwise") else [fact]
    )
    _read_covariances(text)


def read_moment_words(text: Text) -> None:
    """A variable within s of its centre is s-sub-Gaussian. That is its stated mean, or 0 if no mean is spoken of."""
    equations = (fact.args for fact in map(unquantified, text.facts) if fact.kind == "=")
    means = {x.args[0]: value for x, value in equations if x.kind == "mean" and x.args[1:] == (TRUE,)}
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
            centre = means.get(subject, hidden("centre"))
            return [*facts, node("<=", node("abs", node("add", subject, -centre)), scale)]
        return [*facts, node("<=", node("abs", subject), scale), node("=", node("mean", subject, TRUE), ZERO)]

    text.restate(restated)


def _as_independent(fact: Node, text: Text) -> Node:
    text.assumed.append(f"{written(fact.args[0])} independent")
    return node("is", fact.args[0], label="independent")


def _within_scale(fact: Node) -> list[Node]:
    """By Hoeffding's lemma, E exp(l (X - m)) <= exp(l^2 s^2 / 2) for all l, if X is within s of its mean m."""
    bound = unquantified(fact)
    if bound.kind != "<=" or [part.kind for part in (*bound.args, *bound.args[0].args[:1])] != ["mean", "exp", "exp"]:
        return [fact]
    mean, exponent, limit = bound.args[0], bound.args[0].args[0].args[0], bound.args[1].args[0]
    if (
        exponent.kind not in ("mul", "call")
        or len(exponent.args) != 2
        or not _is_any_number(rate := exponent.args[0], fact)
    ):
        return [fact]
    subject, *shift = exponent.args[1].args if exponent.args[1].kind == "add" else (exponent.args[1],)
    if subject.kind != "name" or rate.label in exponent.args[1].labels or not _is_multiple_of_square(limit, rate):
        return [fact]
    scale, centre = node("pow", node("mul", TWO, limit.replaced({rate.label: ONE})), HALF), node("add", ZERO, *shift)
    facts = [node("is", subject, label="random")]
    if subject.label in centre.labels:  # it is centred at its own mean
        is_plain = shift == [-node("mean", subject, TRUE)] and mean.args[1:] == (TRUE,)
        return [*facts, node("<=", node("abs", node("add", subject, -hidden("centre"))), scale)] if is_plain else [fact]
    average = node("=", mean.having(subject, *mean.args[1:]), -centre if shift else ZERO)
    return [*facts, node("<=", node("abs", exponent.args[1]), scale), average]


def _is_any_number(letter: Node, fact: Node) -> bool:
    """Is the fact for all its values, and for all those of its other variables?"""
    binders = [*fact.find("all")]
    is_free = all(one.kind == "in" and one.args[1] == REALS for binder in binders for one in binder.args[1:])
    return is_free and letter in [name(binder.label) for binder in binders]


def _is_multiple_of_square(formula: Node, letter: Node) -> bool:
    moving = [part for part in formula.args if letter.label in part.labels]
    is_scaled = len(moving) == 1 and (formula.kind == "mul" or (formula.kind == "div" and moving[0] is formula.args[0]))
    return formula == node("pow", letter, TWO) or (is_scaled and _is_multiple_of_square(moving[0], letter))


def _read_covariances(text: Text) -> None:
    """A vector with a stated mean and matrix of covariances is normal."""
    equations = [fact.args for fact in text.facts if fact.kind == "="]
    means = {x.args[0]: value for x, value in equations if x.kind == "mean" and x.args[1:] == (TRUE,)}
    described = text.defined("name") | {fact.args[0].label for fact in text.parts("sim")}

    def restated(fact: Node) -> list[Node]:
        is_stated = fact.kind == "=" and fact.args[0].kind == "variance" and fact.args[0].args[1:] == (TRUE,)
        if not is_stated or not any(map(ranges.is_matrix, fact.args[1].labels)):
            return [fact]
        subject = fact.args[0].args[0]
        if subject.kind != "name" or subject.label in described or subject not in means:
            return [fact]
        text.assumed.append(f"{written(subject)} is normal")
        return [node("sim", subject, node("law", means[subject], fact.args[1], label="normal"))]

    text.restate(restated)
