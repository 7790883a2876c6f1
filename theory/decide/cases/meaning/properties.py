"""The properties of names, such as convex or symmetric: which conditions state one, and of which name."""

from collections import defaultdict
from dataclasses import replace

from theory import ranges
from theory.decide.cases.meaning.text import SHAPES, Text, unquantified
from theory.decide.cases.terms import anywhere, family_of, written
from theory.formulas.structure import DOT, ONE, TWO, ZERO, Node, name, node

_DESCRIBING = ("is", "in", "pd", "psd")


def part_by_properties(text: Text) -> None:
    """A letter has one kind and one formula. So A_1 and A_2, or f and f_i, become two letters if they differ."""
    shapes: dict[Node, set[str]] = defaultdict(set)
    for fact in text.parts("is"):
        if fact.label in SHAPES and fact.args[0].kind == "name":
            shapes[fact.args[0]].add(fact.label)
    numbered = _numbered_apart(text, {one.label for one in shapes})
    indexed = set()
    for subject in (one for one in shapes if one.args and one.label not in numbered):
        shared = (words for one, words in shapes.items() if one.label == subject.label and not _is_numbered(one))
        if _is_numbered(subject) and shapes[subject].difference(*shared):
            raise ValueError(f"a property of {written(subject)} alone is not read; state it for all indices")
        # A function with a formula has its properties only through those of its terms.
        if subject.having() in shapes and subject.label not in text.defined("call") | text.defined("name"):
            indexed.add(subject.label)

    def parted(part: Node) -> Node:
        if part.kind != "name" or not part.args or part.label not in numbered | indexed:
            return part
        if part.label in indexed:
            return replace(part, label=f"{part.label}_each")
        letter = Node("name", (), "_".join([part.label, *(one.label for one in part.args)]), written(part))
        text.bold |= {family_of(letter)} if family_of(part) in text.bold else set()
        return letter

    text.change(parted)


def _numbered_apart(text: Text, functions: set[str]) -> set[str]:
    """The letters that have only numbers below them, and are functions or are not all described alike."""
    said: dict[Node, set[Node]] = defaultdict(set)
    for fact in (one for one in text.facts if one.kind in (*_DESCRIBING, "<", "<=")):
        for subject in filter(_is_numbered, fact.args):
            said[subject].add(fact.having(*(DOT if x == subject else x for x in fact.args)))
    described = {subject for subject, facts in said.items() if any(fact.kind in _DESCRIBING for fact in facts)}
    unlike = {x.label for x in described for y in said if x.label == y.label and said[x] != said[y]}
    others = (one for one in text.parts("name") if not _is_numbered(one))
    shared = {one.label for one in others if one.args or one.label not in functions}
    return (unlike | (functions & {one.label for one in described})) - shared


def _is_numbered(part: Node) -> bool:
    return part.kind == "name" and bool(part.args) and all(one.kind == "number" for one in part.args)


def read_properties(text: Text) -> None:
    """Conditions that say in symbols what a word says, and words that stand for conditions."""
    shapes = {label: call for call in text.parts("call") for label in [call.args[0].label]}

    strong = text.declared("strong")

    def restated(fact: Node) -> list[Node]:
        if fact.kind == "is" and fact.label == "into":
            call = shapes.get(fact.args[0].label)
            return _into(call, fact.args[1]) if call else []
        if fact.kind == "is" and fact.label == "lipschitz" and fact.args[0].label in strong & shapes.keys():
            # A strongly convex function has a bounded slope only on a bounded set, such as the points of a case.
            slope = node("gradient", anywhere(shapes[fact.args[0].label]), label="1")
            return [node("<=", node("norm", slope), fact.args[1])]
        if fact.kind in ("<", "<=") and ZERO in fact.args and (word := _sign_of_derivative(fact, shapes)):
            return [word]
        if fact.kind == "=" and fact.args[1].label == "I" and fact.args[0].kind == "mul":
            *first, last = fact.args[0].args
            if last.kind == "name" and first in ([node("transpose", last)], [node("pow", last, name("T"))]):
                return [node("is", last, label="orthogonal")]
        return [_as_word(unquantified(fact), text) or fact]

    text.restate(restated)


def _sign_of_derivative(fact: Node, calls: dict[str, Node]) -> Node | None:
    """f' >= 0, or f'' >= 0."""
    is_positive = fact.args[0] == ZERO
    base, *primes = fact.args[is_positive].label.split("_prime")
    if not fact.args[is_positive].is_letter or base not in calls or not 0 < len(primes) < 3:
        return None
    return node(
        "is", calls[base].args[0], label=(("falls", "rises"), ("concave", "convex"))[len(primes) - 1][is_positive]
    )


def _into(call: Node, values: Node) -> list[Node]:
    if values.kind == "set" or (values.kind == "interval" and len([*values.find("inf")]) == 2):
        return []
    return [node("in", anywhere(call), values)]


def _as_word(fact: Node, text: Text) -> Node | None:
    """Such as L-smooth, for a bound on the change of the gradient between any two points."""
    calls = [*fact.find("call")]
    if not calls or len({call.args[0] for call in calls}) > 1 or fact.kind not in ("<=", "psd"):
        return None
    function, points = calls[0].args[0], [call.args[1] for call in calls]
    if not all(x.is_letter and ranges.is_dummy(x.label) for x in points) or function.label in text.defined("call"):
        return None
    left, right = fact.args
    if fact.kind == "psd":
        hessian, bound = (left, right) if left.kind == "gradient" else (right, left)
        factors = [one for one in (bound.args if bound.kind == "mul" else [bound]) if one.label != "I"]
        if hessian.kind != "gradient" or not (bound == ZERO or "I" in bound.labels) or any(bound.find("call")):
            return None
        if bound == ZERO:
            return node("is", function, label="concave" if hessian is left else "convex")
        if hessian is left:  # an upper bound alone allows any downward curvature, of which this takes some
            return node("is", function, node("mul", ONE, *factors), label="smooth")
        return node("is", function, node("mul", ONE, *factors), label="strong")
    slopes, bends = ([node("gradient", call, label=order) for call in calls] for order in "12")
    is_bound = left.kind in ("norm", "abs") and not any(right.find("call")) and points[0].label not in right.labels
    if is_bound and left.args == (bends[0],) and left.label != "F":
        return node("is", function, right, label="smooth")
    if is_bound and left.args == (slopes[0],):
        return None if function.label in text.declared("strong") else node("is", function, right, label="lipschitz")
    if len(calls) != 2 or left.kind not in ("norm", "abs") or left.args[1:] not in ((), (TWO,)):
        return None
    changes = {"lipschitz": calls, "smooth": slopes, "steady": bends}
    word = next((word for word, (one, other) in changes.items() if left.args[0] == node("add", one, -other)), None)
    *factors, distance = right.args if right.kind == "mul" else (right,)
    is_distance = distance.kind in ("norm", "abs") and distance.args[1:] in ((), (TWO,))
    if not word or not is_distance or distance.args[0] not in (node("add", x, -y) for x, y in (points, points[::-1])):
        return None
    constant = node("mul", ONE, *factors)
    return None if constant.labels & distance.labels else node("is", function, constant, label=word)
