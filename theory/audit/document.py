"""A user's own paper, from TOML tables: variables, bounds, claims and steps. docs/bounds.md has the format."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import sympy
from sympy import Expr

from theory.asymptotics.answers import Answer, Status
from theory.asymptotics.questions import SECONDS, monotone, pose
from theory.asymptotics.region import inequality
from theory.audit.checks import Check
from theory.audit.definitions import Definitions, within
from theory.parsing.conditions import Condition, Constant, Range, Relation
from theory.parsing.formulas import read, read_next, render
from theory.parsing.grammar import Grammar
from theory.results import Step
from theory.solver import prove

_MAX_ENTRIES = 200
_MONOTONE = re.compile(r"(.+) (in|de)creases in (.+)", re.DOTALL)
_KINDS: dict[type, str] = {str: "text", list: "a list", dict: "a table"}


@dataclass(frozen=True)
class Document:
    title: str
    bounds: tuple[str, ...]  # as they were read
    checks: tuple[Check, ...]


def document_from(tables: object, title: str, *, seconds: float = SECONDS) -> Document:
    """Validates everything, and decides nothing yet. `title` serves if the tables have none."""
    data = _table(tables, title=str, given=list, variables=dict, bounds=dict, claims=list, steps=list)
    for key in ("variables", "bounds"):
        _texts(data[key].values(), key)
    known = Definitions(data["variables"], data["bounds"])
    with within("given"):
        shared = known.conditions(_texts(data["given"], "given"))
    checks: dict[str, Check] = {}
    for kind, build in (("claims", _claim), ("steps", _step)):
        for number, raw in enumerate(data[kind], 1):
            with within(f"{kind[:-1]} {number}"):
                entry = _table(raw, name=str, says=str, given=list, expect=str)
                if not entry["says"]:
                    raise ValueError('it needs says = "..."')
                name = _one_line(entry["name"] or entry["says"])
                if name in checks:
                    raise ValueError(f"the name {name!r} is used twice")
                given = [*shared, *known.conditions(_texts(entry["given"], "given"))]
                decide = build(entry["says"], known, given, seconds)
                checks[name] = Check(name, decide, (_expected(entry["expect"]),))
    if not checks:
        raise ValueError("there is nothing to check; add [[claims]] or [[steps]]")
    bounds = [f"{name} = {render(value)}" for name, value in known.names.items() if value not in known.ranges]
    bounds = [f"{name} = {render(call())}" for name, call in known.functions.items()] + bounds
    return Document(_one_line(data["title"] or title), tuple(bounds), tuple(checks.values()))


def _table(raw: object, **kinds: type) -> dict[str, Any]:
    if not isinstance(raw, dict):
        raise ValueError("expected a table")
    for key, value in raw.items():
        if key not in kinds:
            raise ValueError(f"unknown key {key!r}; the keys here are {', '.join(kinds)}")
        if not isinstance(value, kinds[key]):
            raise ValueError(f"{key} must be {_KINDS[kinds[key]]}")
        if isinstance(value, list | dict) and len(value) > _MAX_ENTRIES:
            raise ValueError(f"{key} has more than {_MAX_ENTRIES} entries")
    return {key: raw.get(key, kind()) for key, kind in kinds.items()}


def _texts(values: Iterable[Any], key: str) -> list[str]:
    if not all(isinstance(value, str) for value in values):
        raise ValueError(f"every entry of {key} must be text in quotes")
    return list(values)


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _expected(text: str) -> Status:
    if text not in ("", "holds", "fails"):
        raise ValueError('expect must be "holds" or "fails"')
    return "fails" if text == "fails" else "holds"


def _bearing_on(formulas: list[Expr], known: Definitions, given: list[Condition]) -> list[Condition]:
    """The conditions, with the range of every variable that they or the formulas mention."""
    stated: dict[Expr, Range] = {}
    relations = [c for c in given if isinstance(c, Relation)]
    for span in (c for c in given if isinstance(c, Range)):
        if span.variable.is_positive and not span.positive:  # sympy has already simplified on that assumption
            raise ValueError(f"{span} reaches 0, but {span.variable} is declared positive; widen it under [variables]")
        if stated.setdefault(span.variable, span) is not span:
            relations += span.relations()
    ranges = known.ranges | stated
    used = sympy.Tuple(*formulas, *(side for r in relations for side in (r.left, r.right))).free_symbols
    constants = [c for c in (*known.constants, *given) if isinstance(c, Constant) and c.variable in used]
    return [*(span for variable, span in ranges.items() if variable in used), *constants, *relations]


def _claim(text: str, known: Definitions, given: list[Condition], seconds: float) -> Callable[[], Answer]:
    if found := _MONOTONE.fullmatch(text):
        formula, variable = (read(found[i], names=known.names, functions=known.functions).expression for i in (1, 3))
        if variable not in known.ranges:
            raise ValueError(f"{found[3]!r} is not a variable")
        question = pose(formula, variable, given=_bearing_on([formula, variable], known, given), seconds=seconds)
        sides = question.f.expression, question.g.expression
        return partial(monotone, *sides, 1 if found[2] == "in" else -1, question.region, seconds=seconds)
    grammar = Grammar(text, known.names, known.functions)
    left = read_next(grammar)
    if not grammar.take("=", "in", "<=", ">="):
        raise grammar.unexpected("= O(...), = Omega(...), = Theta(...), increases in or decreases in")
    sign, first = grammar.last.kind, grammar.next
    right = read_next(grammar)
    grammar.expect("end")
    if right.wrapper is None:
        raise grammar.error("expected O(...), Omega(...) or Theta(...); an exact inequality is a step", first)
    if (sign, right.wrapper.removeprefix("soft-")) in ((">=", "O"), ("<=", "Omega")):
        raise grammar.error(f"{sign} does not go with {right.wrapper}(...)", first)
    conditions = _bearing_on([left.expression, right.expression], known, given)
    relation = right.wrapper.replace("Theta", {"<=": "O", ">=": "Omega"}.get(sign, "Theta"))
    return pose(left, right, given=conditions, relation=relation, seconds=seconds).answer


def _step(text: str, known: Definitions, given: list[Condition], seconds: float) -> Callable[[], Answer]:
    claims = _relations(known.conditions([text]))
    if not claims:
        raise ValueError("a step must say an inequality")
    conditions = _bearing_on([side for claim in claims for side in (claim.left, claim.right)], known, given)
    return partial(_prove_step, claims, conditions, seconds)


def _relations(conditions: list[Condition]) -> list[Relation]:
    ends = [end for c in conditions if isinstance(c, Range) for end in c.relations()]
    return ends + [c for c in conditions if isinstance(c, Relation)]


def _prove_step(claims: list[Relation], conditions: list[Condition], seconds: float) -> Answer:
    said = " and ".join(map(str, claims))
    step = Step(said, tuple(map(inequality, _relations(conditions))), sympy.And(*map(inequality, claims)))
    region = tuple(str(c) for c in conditions if not isinstance(c, Constant))
    proof = prove(step, seconds=seconds, named_ranges=False)
    if proof.status == "vacuous":
        raise ValueError(f"the region is empty: nothing satisfies {', '.join(region)}")
    if proof.status == "proved":
        return Answer("holds", said, region, argument=(proof.reason,))
    if proof.status == "unknown":
        return Answer("unknown", said, region, reason=proof.reason)
    point = ", ".join(f"{name} = {value}" for name, value in proof.point.items())
    return Answer("fails", said, region, reason=f"counterexample: {point or 'any point'}")
