"""Which names are events or random variables, where the conditions do not say."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from theory import ranges
from theory.decide.cases.conditions.rules import CaseRules
from theory.decide.cases.meaning.text import RANDOM, Text, unquantified
from theory.decide.cases.terms import Guess, family_of, head_of, index_letters, written
from theory.formulas.structure import BINDERS, COMPARISONS, Node, name, node

_AVERAGES = ("mean", "variance", "entropy")


@dataclass
class Randomness:
    labels: set[str]
    signs: list[str] = field(default_factory=list)  # those that may be meant as uniform signs
    assumed: list[Node] = field(default_factory=list)
    guesses: list[list[Guess]] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def randomness_of(text: Text, rules: CaseRules) -> Randomness:
    """A name under E is random if the subscript names it or, where nothing is said, if it stands nowhere else."""
    found, averages = Randomness(text.declared(*RANDOM)), text.parts(*_AVERAGES)
    if not averages:
        return found
    declared = found.labels - text.declared("event")
    over = {one.label for part in averages for one in part.args[2:]}
    given = {one.label for part in averages for one in part.args[1].args if one.kind == "name"} - index_letters(
        text.formulas
    )
    taken = {family[0] for family, forms in rules.forms.items() if forms & {"size", "dimension"}}
    taken |= index_letters(text.formulas) | {part.label for part in text.parts(*BINDERS)} | text.declared("constant")
    taken |= found.labels
    taken |= {label for part in text.parts("extreme") for one in part.args[1:] for label in one.labels}
    inside = [one for part in averages for one in rules.reach(node("tuple", *part.args[:2]))]
    if _are_only_computed([one for one in inside if head_of(one).label in found.labels], rules):
        declared = set()  # so some name in their definitions is random too
    undefined = (one for one in inside if one.kind == "name" and family_of(one) not in rules.definitions)
    candidates = {one.label: one for one in undefined if one.label not in taken}
    is_settled = declared or (all(part.args[2:] for part in averages) and over <= {*candidates})
    unsure = set() if is_settled else {*candidates} - {head_of(one).label for one in rules.reach(text.claim, _AVERAGES)}
    conditioned = {label for part in averages if part.args[1].args for label in part.args[0].labels}
    unsure |= {one for one in conditioned & {*candidates} if ranges.is_random(one) and not declared}
    likely = {*filter(ranges.is_random, unsure)} or {one for one in unsure if not ranges.is_coefficient(one)}
    likely |= {one for one in unsure if ranges.is_sign(one) and candidates[one].args}
    named = (over | given) & {*candidates}
    for event in (part.args[0] for part in text.claim.find("mean") if part.args[0].kind == "indicator"):
        own = [one.label for one in rules.reach(event)]
        if not {*own} & (found.labels | named | likely):  # nobody asks for the chance of what is certain
            likely.update([label for label in own if label in candidates and not ranges.is_coefficient(label)][:1])
    chosen = sorted(named | likely if named or likely or found.labels else unsure)
    found.labels |= {*chosen}
    found.assumed += [node("is", name(label), label="independent") for label in sorted(found.labels & over)]
    found.assumed += [Node("is", (candidates[x],), "random", f"{written(candidates[x])} random") for x in chosen]

    def guess(word: str, labels: list[str], advice: str) -> None:
        found.guesses.append([Guess(tuple(node("is", name(label), label=word) for label in labels), advice)])

    has_values = {family[0] for family in rules.values}
    signs = (x for x in sorted(found.labels) if ranges.is_sign(x) and (x in chosen or x in has_values))
    found.signs = [label for label in signs if "signs" not in rules.traits.get(label, ())]
    others = [label for label in chosen if label not in found.signs]
    if text.parts("history") or over - found.labels or any(map(ranges.is_history, given - declared)):
        noise = {mean.args[0].label for mean, _ in _conditional_means(text)}
        guess(
            "constant", sorted(found.labels - noise), "say which names are known before round t, as 'x_t predictable'"
        )
    elif len({*others} - named) > 1 or (found.signs and others):
        guess("constant", others, "say which names are random, as in 'X, Y random'")
    spelled = {one.label: written(one) for one in inside if one.kind == "name"}
    for label in found.signs:
        guess("signs", [label], f"give '{spelled.get(label, label)} Rademacher' if that is meant")
    for label in (one for one in others if candidates[one].args):
        advice = f"give '{spelled[label]} independent', 'i.i.d.' or 'Rademacher' if that is meant"
        is_described = rules.forms.get(family_of(candidates[label])) or any(label in x.labels for x in text.facts)
        words = ("iid",) if is_described else ("iid", "signs")
        found.guesses.append([Guess((node("is", name(label), label=word),), advice, key="law") for word in words])
    for label in (one for one in sorted(found.labels) if one.endswith("_prime") and one[:-6] in found.labels):
        if label not in text.declared("iid"):
            copies = tuple(node("is", name(one), name(label[:-6]), label="iid") for one in (label, label[:-6]))
            found.guesses.append([Guess(copies, "give 'i.i.d.' if a primed name is an independent copy")])
    apart = text.declared("independent", "iid") - {family[0] for family in rules.definitions}
    if apart and (rest := sorted(found.labels - apart - text.declared("signs") - {x[0] for x in rules.definitions})):
        other, source = (spelled.get(label, label) for label in (rest[0], min(apart)))
        if rules.sources:
            guess("apart", rest, f"give '{other} independent of {source}' if that is meant")
        else:
            text.assumed.append(f"{other} is independent of {source}")
    stated = (fact for fact in text.facts if fact.label in ("independent", "iid") and fact.spelling)
    groups = {fact.spelling: fact.args[0] for fact in stated}  # each is drawn apart from the others too
    for earlier, later in pairwise({x.label: x for x in groups.values()}.values()):
        text.assumed.append(f"{written(later)} is independent of {written(earlier)}")
    found.assumed += _as_process(text, found.labels)
    if not found.labels and not candidates and any(text.claim.find(*_AVERAGES)):
        found.doubts.append("nothing in it is said to be random")
    return found


def _are_only_computed(references: list[Node], rules: CaseRules) -> bool:
    definitions = [rules.definitions.get(family_of(one), ()) for one in references]
    is_drawn = any(limit.value.kind == "law" for limits in definitions for limit in limits)
    return bool(definitions) and all(definitions) and not is_drawn


def _conditional_means(text: Text) -> list[tuple[Node, ...]]:
    """Each that a condition states of a name, with its value."""
    stated = (fact.args for fact in map(unquantified, text.facts) if fact.kind == "=" and fact.args[0].kind == "mean")
    return [(mean, value) for mean, value in stated if mean.args[1].args and mean.args[0].kind == "name"]


def _as_process(text: Text, labels: set[str]) -> list[Node]:
    """Given a history, X_t is revealed in round t. It is known before if it is treated as a constant beside one."""
    stated = _conditional_means(text)
    if not stated and not text.parts("history"):
        return []
    known = {label for mean, value in stated for label in value.labels | mean.args[1].labels}
    for product in text.parts("mul", "inner"):
        if any(one.kind == "mean" and one.args[1].kind == "history" for one in product.args):
            known |= {label for one in product.args if one.kind != "mean" for label in one.labels}
    revealed = [{*part.args[0].labels} & labels for part in text.parts("mean") if part.args[1].args]
    known -= {label for alone in revealed if len(alone) == 1 for label in alone}
    facts = [node("is", name(label), label="adapted") for label in sorted(labels)]
    return facts + [node("is", name(label), label="predictable") for label in sorted(labels & known)]


def mark_events(text: Text) -> None:
    """A name that stands where a statement should is an event. With a bar or a raised c, it is the complement."""
    found: dict[str, Node] = {}

    def event(part: Node) -> Node:
        if part.kind == "pow" and part.args[1].label in ("c", "C"):
            return node("not", event(part.args[0]))
        if part.kind == "name" and "_bar" in part.label:
            plain = part.spelling.replace(r"\bar", "").replace(r"\overline", "")
            return node("not", event(replace(part, label=part.label.replace("_bar", ""), spelling=plain)))
        if part.kind == "name":
            found.setdefault(part.label, part)
        if part.kind in ("max", "min"):
            return node("or" if part.kind == "max" else "and", *map(event, part.args))
        return part

    def marked(part: Node) -> Node:
        if part.kind in ("indicator", "and", "or", "not"):
            return part.having(*map(event, part.args))
        return part.having(event(part.args[0]), *part.args[1:]) if part.kind in ("any", "all") else part

    def given(part: Node) -> Node:
        is_named = part.kind == "name" and (part.label.replace("_bar", "") in found or ranges.is_event(part.label))
        is_named &= part.label not in text.defined("name") or not text.parts("entropy")
        return event(part) if part.kind == "pow" or (is_named and part.label not in variables) else part

    def conditioned(part: Node) -> Node:
        if part.kind not in _AVERAGES:
            return part
        return part.having(part.args[0], part.args[1].having(*map(given, part.args[1].args)), *part.args[2:])

    variables = text.declared(*RANDOM - {"event", "independent"})
    text.change(marked)
    text.change(conditioned)
    comparisons = (part for part in text.parts(*COMPARISONS) if part.kind != "=" or part.args[1].kind != "indicator")
    compared = (side for part in comparisons for side in part.args if side.kind == "name")
    for one in (side for side in compared if side.label in found):
        raise ValueError(f"{written(one)} is an event in one place and a number in another")
    text.formulas += [node("is", one, label="event") for one in found.values()]
