"""Notation that has a usual meaning, spelled out in plainer terms. A name that a condition defines keeps its own."""

import functools
from collections.abc import Callable
from dataclasses import replace

from theory import ranges
from theory.decide.cases.meaning.text import RANDOM, SHAPES, Text, hidden, unquantified
from theory.decide.cases.terms import anywhere, family_of, head_of
from theory.formulas.reading.structures import in_base
from theory.formulas.structure import DOT, HALF, INFINITY, ONE, TRUE, TWO, ZERO, Node, name, node

_PROJECTIONS = ("Pi", "proj", "Proj")


def read_named_functions(text: Text) -> None:
    """Before the subscripts that are labels join their names."""
    text.restate(lambda fact: [] if _goes_without_saying(fact) else [fact])
    _read_perpendicular(text)
    _name_noisy_gradients(text)
    _open_places(text)
    _bound_functions(text)
    _equate_functions(text)
    _drop_inherited(text)
    stated = text.defined("call") | text.defined("name") | text.declared(*SHAPES)
    functions, convex = {call.args[0].label for call in text.parts("call")}, text.declared("convex", "strong")
    collections, laws = {part.label for part in text.parts("set")}, distributions(text)
    if any(any(_entropy(text, call).find("entropy")) for call in text.parts("call") if call.args[0].label == "H"):
        stated.discard("H")  # H(XY) = H(X, Y) is about entropy, and does not define it
    formulas = (call for call, value in text.equations() if call.kind == "call" and call.args[-1].label in value.labels)
    if not any(call.args[0].label == "E" for call in formulas):
        stated.discard("E")  # nor does E(X_i) = mu define the expectation
    readers: dict[str, Callable[[Text, Node], Node]] = {"D": _divergence, "B": _divergence, "H": _entropy}
    readers |= {
        "E": _expectation,
        "Gamma": _gamma,
        "diam": _diameter,
        "infix_circ": _entry_by_entry,
        "infix_oplus": _exclusive_or,
        **dict.fromkeys(_FORMULAS, _by_formula),
        "P": _chance,
        "Q": _chance,
        **dict.fromkeys(_PROJECTIONS, _projection),
    }

    def read(part: Node) -> Node:
        label = head_of(part).label
        if (
            part.kind == "call"
            and label in ("P", "P_cal")
            and [one.label in collections for one in part.args[0].args] == [True]
        ):
            return _projection(text, part)
        if part.kind == "call" and label in readers and label not in stated:
            return readers[label](text, part)
        if part.kind == "call" and label in laws and label not in stated:
            return _chance(text, part)
        if part.kind == "call" and label.endswith("_star") and label[:-5] in convex and label not in stated:
            return _conjugate(part)
        if part.kind == "mul" and part.args[-2:-1] == (name("Delta"),) and part.args[-1] in map(name, functions):
            function = part.args[-1].label
            return part.having(*part.args[:-2], hidden(f"Delta_{function}", rf"\Delta {function}"))  # its sensitivity
        if part.kind == "mean" and len(part.args) == 3 and part.args[0].is_letter and part.args[0].label in functions:
            return _of_a_draw(part)
        is_basis = part.kind == "name" and label == "e" and [x.label for x in part.args] in (["i"], ["j"], ["k"])
        if is_basis and "e" not in functions and not any("e" in fact.labels for fact in text.facts):
            return node("basis", *part.args) if text.parts("inner", "norm", "transpose", "gradient") else part
        return _between_laws(part) if part.kind in ("kl", "tv", "renyi") else part

    text.change(read)


def _goes_without_saying(fact: Node) -> bool:
    """Every value of a case is finite, and a projection is a nearest point."""
    if (fact := unquantified(fact)).kind in ("<", "<="):
        return fact.args[1] == INFINITY
    is_nearest = fact.kind == "=" and fact.args[1].kind == "argmin" and fact.args[0].kind == "call"
    is_nearest = is_nearest and not any(fact.args[1].find("call", "inner", "mul"))
    return is_nearest and fact.args[0].args[0].label in (*_PROJECTIONS, "P", "P_cal")


def _read_perpendicular(text: Text) -> None:
    """Where anything is random, the sign says that two names are independent. Otherwise they are orthogonal."""
    is_random = text.parts("mean", "variance", "entropy", "sim") or text.declared(*RANDOM)

    def restated(fact: Node) -> list[Node]:
        if (pair := unquantified(fact)).kind != "perp":
            return [fact]
        if is_random or all(ranges.is_random(one.label) for one in pair.args):
            return [node("is", one, label="independent") for one in pair.args]
        return [node("=", node("inner", *pair.args), ZERO)]

    text.restate(restated)


def _bound_functions(text: Text) -> None:
    """f >= 0 is meant at every point."""
    calls = {call.args[0].label: call for call in text.parts("call") if not call.args[0].args}
    known = text.declared(*SHAPES, "function") | {
        x for x, call in calls.items() if ranges.is_function(x) or call.args[2:]
    }

    def restated(fact: Node) -> list[Node]:
        is_bound = fact.kind in ("<", "<=") or (fact.kind == "in" and fact.args[1].kind == "interval")
        sides = (side.args[0] if side.kind == "abs" else side for side in fact.args)
        labels = {side.label for side in sides if side.is_letter} & known & calls.keys()
        if not is_bound or len(labels) != 1 or any(fact.find("call", "norm", "mul")):
            return [fact]
        everywhere = anywhere(calls[min(labels)])
        return [node("all", fact.replaced({min(labels): everywhere}), label=everywhere.args[1].label)]

    text.restate(restated)


def _equate_functions(text: Text) -> None:
    """F = f + g is meant at every point."""
    called = {family_of(call.args[0]) for call in text.parts("call") if not call.args[2:]}
    functions = {family for family in called if ranges.is_function(family[0].lower())}
    functions |= {family_of(fact.args[0]) for fact in text.parts("is") if fact.label in SHAPES}

    def applied(part: Node) -> Node:
        is_function = part.kind == "name" and family_of(part) in functions
        return node("call", part, name("x"), label="function") if is_function else part

    def restated(fact: Node) -> list[Node]:
        if fact.kind != "=" or fact.args[0].kind != "name" or any(fact.find("call")) or "x" in fact.labels:
            return [fact]
        subject, value = fact.args[0], fact.args[1].mapped(applied)
        if family_of(subject) not in called or value == fact.args[1] or value.kind not in ("add", "mul", "sum"):
            return [fact]
        return [fact.having(node("call", subject, name("x"), label="function"), value)]

    text.restate(restated)


def _drop_inherited(text: Text) -> None:
    """An average of functions has the properties that each of them has."""
    averaged = {}
    for subject, value in text.equations():
        share, total = value.args if value.kind == "mul" and len(value.args) == 2 else (ONE, value)
        is_mean = total.kind == "sum" and [*total.find("integers")][:1] == [node("integers", ONE, *share.args[1:])]
        is_mean = is_mean and share.kind == "div" and share.args[0] == ONE and len(total.args) == 2
        is_of_calls = (is_mean or value.kind == "mean") and subject.kind == total.args[0].kind == "call"
        if is_of_calls and subject.args[1:] == total.args[0].args[1:]:
            averaged[family_of(subject.args[0])] = family_of(total.args[0].args[0])
    words = {(family_of(fact.args[0]), fact.label, fact.args[1:]) for fact in text.facts if fact.kind == "is"}

    def is_inherited(fact: Node) -> bool:
        return fact.label in SHAPES and (averaged.get(family_of(fact.args[0])), fact.label, fact.args[1:]) in words

    text.restate(lambda fact: [] if fact.kind == "is" and is_inherited(fact) else [fact])


def _name_noisy_gradients(text: Text) -> None:
    r"""If f stands only in \nabla f(x_t, \xi_t), of which an expectation is stated, then that is any random vector."""
    stated = (fact.args[0] for fact in map(unquantified, text.facts) if fact.kind == "=")
    means = (mean.args[0] for mean in stated if mean.kind == "mean" and mean.args[0].kind == "gradient")
    for function in dict.fromkeys(gradient.args[0].args[0] for gradient in means):
        uses = [call for call in text.parts("call") if call.args[0].label == function.label]
        gradients = [one for one in text.parts("gradient") if one.args[0] in uses]
        if len(gradients) < len(uses) or function.label in text.declared(*SHAPES):
            continue
        general = [call for call in dict.fromkeys(uses) if all(one.is_letter for one in call.args[1:])]
        (call, *others) = [one for one in dict.fromkeys(uses) if one not in general] or general
        if others or general[1:] or any(len(one.args) != len(call.args) for one in general):
            continue
        for pattern in general:
            text.restate(functools.partial(_at_the_same_point, pattern, call))
        rounds = dict.fromkeys(index for one in call.args[1:] for index in one.args if one.kind == "name")
        noisy = Node("name", tuple(rounds)[:1], f"g_{function.label}", rf"\nabla {function.spelling}")
        text.change(lambda part: noisy if part.kind == "gradient" and part.args[0] == call else part)  # noqa: B023
        text.imply(
            node("is", noisy, label="random"), *(node("is", x, label="point") for x in call.args[1:] if x.is_letter)
        )


def _at_the_same_point(pattern: Node, call: Node, fact: Node) -> list[Node]:
    """What is stated of the gradient at any point is needed only where it is taken."""
    letters = {letter.label: value for letter, value in zip(pattern.args[1:], call.args[1:], strict=True)}
    if pattern not in fact.parts:
        return [fact]
    while fact.kind == "all" and fact.label in letters:
        fact = fact.args[0]
    without_scripts = fact.mapped(lambda part: part.having(*part.args[:2]) if part.kind == "mean" else part)
    return [without_scripts.replaced(letters)]


def _open_places(text: Text) -> None:
    r"""If \ell(\cdot, z) is convex, or has a gradient, then z only tells which function is meant."""
    places = {one.args[0].label: 1 for part in text.parts("gradient") if len((one := part.args[0]).args) > 2}
    subjects = (fact.args[0] for fact in text.parts("is") if fact.label in SHAPES)
    places |= {one.args[0].label: one.args.index(DOT) for one in subjects if DOT in one.args}

    def opened(part: Node) -> Node:
        if part.kind != "call" or not 0 < (place := places.get(part.args[0].label, 0)) < len(part.args):
            return part
        callee, point = part.args[0], part.args[place]
        others = [one for at, one in enumerate(part.args) if at not in (0, place)]
        text.arguments |= {one.label for one in others if one.is_letter}
        function = callee.having(*callee.args, *others)
        return function if point == DOT else part.having(function, point)

    text.change(opened)


def _divergence(text: Text, call: Node) -> Node:
    """D_f(x, y) is Bregman's, and D(P, Q) of two distributions is KL."""
    callee, *points = call.args
    if len(points) != 2:
        return call
    if not callee.args:
        is_kl = callee.label == "D" and {one.label for one in points} <= text.declared("distribution")
        return in_base(node("kl", *points), text.base) if is_kl else call
    functions = {part.args[0].label for part in text.parts("call")} | text.declared("convex", "strong")
    if callee.args[1:] or callee.args[0].label not in functions:
        return call
    at_x, at_y = (node("call", callee.args[0], point, label="function") for point in points)
    return node(
        "add", at_x, -at_y, -node("inner", node("gradient", at_y, label="1"), node("add", points[0], -points[1]))
    )


def _of_a_draw(mean: Node) -> Node:
    """E_D[f] is the mean of f(z) for z drawn from D."""
    function, given, law = mean.args
    if law.kind != "name":
        return mean
    draw = node("sim", name("z"), replace(law, kind="set"))
    return mean.having(node("call", function, name("z"), label="function"), given, draw)


def _conjugate(call: Node) -> Node:
    function = replace(call.args[0], label=call.args[0].label.removesuffix("_star"))
    there = node(
        "call", replace(function, spelling=function.spelling.removesuffix("^*")), name("v_conjugate"), label="function"
    )
    return node("sup", node("add", node("inner", call.args[1], name("v_conjugate")), -there), TRUE, label="v_conjugate")


def _entropy(text: Text, call: Node) -> Node:
    """Of random variables, or of a probability vector."""
    callee, *arguments = call.args
    inside = {one.label for argument in arguments for one in argument.names if not ranges.is_index(one.label)}
    inside -= {part.args[0].label for argument in arguments for part in argument.find("call")}
    if callee.args:
        return call
    if inside and all(text.reached(name(label)) & text.declared(*RANDOM) for label in inside):
        return in_base(node("entropy", node("tuple", *arguments), node("tuple")), text.base)
    if len(arguments) == 1 and arguments[0].kind == "name" and arguments[0].label in distributions(text):
        share = arguments[0].having(*arguments[0].args, name("#k"))
        return in_base(-node("sum", node("mul", share, node("log", share)), label="#k"), text.base)
    return call


def distributions(text: Text) -> set[str]:
    """The names that are said to be probability vectors."""
    members = {head_of(fact.args[0]).label for fact in text.parts("in") if fact.args[1].kind == "simplex"}
    return members | text.declared("distribution")


def _expectation(text: Text, call: Node) -> Node:
    callee, body, *given = call.args
    is_chancy = text.parts("mean", "variance") or text.declared(*RANDOM) or any(map(ranges.is_random, body.labels))
    if not is_chancy or not text.only_calls(callee) or (given and call.label != "conditional"):
        return call
    return node("mean", body, node("tuple", *given) if given else TRUE, *callee.args)


def _by_formula(_: Text, call: Node) -> Node:
    count, formula = _FORMULAS[call.args[0].label]
    return formula(*call.args[1:]) if len(call.args) == count + 1 and not call.args[0].args else call


def _softmax(x: Node) -> Node:
    weights = node("exp", x, label="softmax")
    return node("div", weights, node("norm", weights, ONE))


_FORMULAS: dict[str, tuple[int, Callable[..., Node]]] = {
    **dict.fromkeys(("ReLU", "relu"), (1, lambda x: node("positive", x))),
    **dict.fromkeys(("softmax", "Softmax"), (1, _softmax)),
    "sigmoid": (1, lambda x: node("div", ONE, node("add", ONE, node("exp", -x)))),
    "clip": (3, lambda x, low, high: node("min", node("max", x, low), high)),
}


def _exclusive_or(text: Text, call: Node) -> Node:
    sets = {fact.args[0].label: fact.args[1] for fact in map(unquantified, text.facts) if fact.kind == "in"}
    is_of_bits = all(
        sets.get(x.label) == node("finite", ZERO, ONE) or x.kind == "mod" or x == ONE for x in call.args[1:]
    )
    return node("mod", node("add", *call.args[1:]), TWO) if is_of_bits else call


def _entry_by_entry(text: Text, call: Node) -> Node:
    arrays = text.arrays()
    return node("hadamard", *call.args[1:]) if all(one.labels & arrays for one in call.args[1:]) else call


def _diameter(text: Text, call: Node) -> Node:
    """It bounds the distances between the stated members, since the set may hold others."""
    collection = call.args[1]
    if not collection.is_letter or call.args[2:]:
        return call
    size = hidden(f"diam_{collection.label}", rf"\mathrm{{diam}}({collection.spelling})")
    inside = [node("in", name(letter), replace(collection, kind="set")) for letter in ("#e", "#f")]
    bound = node("<=", node("norm", node("add", name("#e"), -name("#f"))), size)
    text.imply(node("<=", ZERO, size), node("all", node("all", bound, inside[1], label="#f"), inside[0], label="#e"))
    if any(part.label == collection.label for part in text.claim.find("set")):
        text.doubts.append(f"the diameter of {collection.spelling} was taken for any bound on its distances")
    return size


def _gamma(text: Text, call: Node) -> Node:
    is_plain = not call.args[0].args and len(call.args) == 2 and not any("Gamma" in fact.labels for fact in text.facts)
    is_plain &= text.only_calls(call.args[0])
    if is_plain and call.label != "either" and not text.parts("sum", "sup", "any", "mean"):
        text.assumed.append(r"\Gamma is Euler's function")
        return node("gamma", call.args[1])
    return call


def _chance(text: Text, call: Node) -> Node:
    """P(A) and P(A | B), for events. If P is a probability vector, A is a set of its indices."""
    callee, *events = call.args
    bases = [one.args[0] if one.kind == "pow" and one.args[1].label in ("c", "C") else one for one in events]
    subsets = {fact.args[0].label for fact in text.parts("subset")} if callee.label in distributions(text) else set()
    known = subsets | text.declared("event")
    if callee.args or not all(
        one.kind == "name" and (ranges.is_event(one.label) or one.label in known) for one in bases
    ):
        return call
    if callee.label in distributions(text) and len(events) == 1:
        inside = node("in", name("#k"), replace(bases[0], kind="set"))
        return node("sum", callee.having(name("#k")), inside if bases == events else node("not", inside), label="#k")
    if callee.label != "P":
        return call
    if call.label == "conditional":
        return node("mean", node("indicator", events[0]), node("tuple", *events[1:]))
    return node("mean", node("indicator", node("and", *events)), TRUE)


def _projection(text: Text, call: Node) -> Node:
    """Onto a convex set, which is taken to be a ball. The growth function has a count for its argument."""
    callee, *points = call.args
    if len(points) != 1 or len(callee.args) > 1 or all(map(ranges.is_size, points[0].labels)):
        return call
    if not text.parts("norm", "inner", "transpose") or not all(one.is_letter for one in callee.args):
        return call
    onto = callee.args[0] if callee.args else hidden("K", "K")
    radius = hidden(f"radius_{onto.label}", rf"\mathrm{{radius}}({onto.spelling})")
    memberships = (fact.args for fact in text.facts if fact.kind == "in" and fact.args[1].label == onto.label)
    inside = [member for member, _ in memberships]
    text.imply(node("<", ZERO, radius), *(node("<=", node("norm", member), radius) for member in inside))
    text.assumed.append(f"{onto.spelling} is a ball around 0")
    if any(part.kind == "set" and part.label == onto.label for part in text.claim.parts):
        text.doubts.append(f"{onto.spelling} is both projected on and searched")
    text.projected.append((onto, radius))
    return node("mul", node("div", radius, node("max", radius, node("norm", points[0]))), points[0])


def _between_laws(divergence: Node) -> Node:
    first, second = divergence.args[:2]
    if first.kind != "law" or (first.kind, first.label) != (second.kind, second.label):
        return divergence
    if first.label == "bernoulli":
        return Node(divergence.kind, (*first.args, *second.args, *divergence.args[2:]), "small")
    if first.label != "normal" or divergence.kind != "kl" or not all(map(_is_variance, (first, second))):
        raise ValueError("this divergence between laws is not computed")
    gap = node("add", first.args[0], -second.args[0])
    ratio = node("div", first.args[1], second.args[1])
    terms = node("div", node("mul", gap, gap), second.args[1]), ratio, -node("log", ratio), -ONE
    return node("mul", HALF, node("add", *terms))


def _is_variance(law: Node) -> bool:
    return not any(map(ranges.is_matrix, law.args[1].labels))
