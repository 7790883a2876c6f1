"""A counterexample in the author's notation."""

import itertools
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable

from flint import arb, fmpq

from theory.decide.cases.case import Case, Key
from theory.decide.cases.checking import Result
from theory.decide.cases.functions import LAST_STEP, formula_of
from theory.decide.cases.terms import Family, head_of, with_indices
from theory.decide.cases.values import algebra
from theory.decide.cases.values.algebra import Array, Value
from theory.decide.cases.values.numbers import Beyond, near
from theory.formulas.structure import Node


def shown(value: Value, digits: int = 4) -> str:
    if isinstance(value, algebra.Row):
        return rf"{shown(value.column, digits)}^\top"
    if isinstance(value, Array):
        return "({})".format(", ".join(shown(entry, digits) for entry in value))
    if isinstance(value, Beyond):
        return f"{'at least' if value.side > 0 else 'at most'} {shown(value.value, digits)}"
    if type(value) is fmpq and abs(value.p) * value.q < 10**12:
        return str(value)
    return f"about {arb(near(value)).str(digits, radius=False)}"


def point_of(result: Result, subjects: dict[Family, Node]) -> dict[str, str]:
    case, point = result.case, {}
    drawn: dict[tuple[Family, Key], dict[tuple[int, ...], Value]] = defaultdict(dict)
    for (family, key, outcome), value in case.drawn.items():
        drawn[family, key][outcome] = value
    random = [one for one, values in drawn.items() if len({shown(value) for value in values.values()}) > 1]
    for (family, key), values in sorted(drawn.items(), key=lambda item: (item[0][0], _order(item[0][1]))):
        if family in subjects and family[0][0] != "#":
            written = _reference(subjects[family], case.seen[family][key])
            point[written] = shown(values[()]) if () in values else _random(case, family, key, values, random)
    formulas: dict[tuple[Hashable, ...], dict[tuple[Hashable, ...], fmpq]] = defaultdict(dict)
    for key in case.used:
        if key[1:2] == ("formula",):
            formulas[key[0], *key[2:-2]][key[-2:]] = case.atoms[key]
    for (label, *indices), atoms in formulas.items():
        spelling = next(head_of(one).spelling for family, one in subjects.items() if family[0] == label)
        point[f"{with_indices(spelling, list(map(str, indices)))}(x)"] = formula_of(atoms)
    for family, subject in subjects.items():
        if case.rules.is_stepped(subject):
            beyond = "0" if "fading" in case.rules.traits[head_of(subject).label] else "constant"
            point[head_of(subject).spelling] = f"a step function with those values, and {beyond} beyond ±{LAST_STEP}"
        if "signs" in case.rules.traits.get(family[0], ()):
            point[subject.spelling] = "independent uniform signs"
    return point


def _order(key: Key) -> list[tuple[int, str]]:
    return [(len(str(part)), str(part)) for part in key]


def _reference(subject: Node, places: Iterable[Value]) -> str:
    texts, head = [shown(place) for place in places], head_of(subject)
    written = with_indices(head.spelling, texts[: len(head.args)])
    return f"{written}({', '.join(texts[len(head.args) :])})" if subject.kind == "call" else written


def _random(
    case: Case, family: Family, key: Key, values: dict[tuple[int, ...], Value], random: list[tuple[Family, Key]]
) -> str:
    """Equal values are merged, unless another variable is listed by the same outcomes."""
    coins = case.coins_of(family[0].removesuffix("()"), key)
    laws = [case.law(coin) for coin in coins]
    outcomes = itertools.product(*(range(len(law)) for law in laws))
    texts = [shown(values[one]) if one in values else "anything" for one in outcomes]
    if len({*texts} - {"anything"}) == 1:
        return f"{min({*texts} - {'anything'})} always"
    others = [case.coins_of(other[0].removesuffix("()"), at) for other, at in random if (other, at) != (family, key)]
    is_joint = any({*coins} & {*theirs} for theirs in others)
    chances: dict[tuple[str, int], fmpq] = defaultdict(fmpq)
    for place, (text, parts) in enumerate(zip(texts, itertools.product(*laws), strict=True)):
        chances[text, place if is_joint else 0] += math.prod(parts)
    how = "jointly, " if is_joint else "independently, " if others else ""
    listed = " or ".join(text for text, _ in chances)
    return f"{listed} ({how}with probabilities {' and '.join(map(shown, chances.values()))})"


def sides_of(result: Result, claim: Node) -> tuple[tuple[str, str], ...]:
    """With enough digits to tell them apart. Where they are random, under an outcome at which the claim is false."""
    if len(claim.args) != 2:
        return ()
    case = result.case
    case.work = 0
    pairs = [pair for _, pair in case.outcomes(lambda: [case.value(side, {}) for side in claim.args])]
    broken = [(gap.left, gap.right) for gap in result.gaps if gap.is_broken()]
    pair = broken[0] if broken and len(pairs) > 1 else pairs[0]
    digits = next(
        (
            n
            for n in range(4, 40)
            if len({shown(arb(near(algebra.entries(x)[0])), n) for x in pair if not isinstance(x, Array)}) != 1
        ),
        4,
    )
    texts = [shown(value, digits) for value in pair]
    return tuple(zip(("left", "right"), texts[::-1] if claim.label == "swapped" else texts, strict=True))
