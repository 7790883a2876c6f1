"""Links that hide a constant: O, Omega, Theta, poly, and signs such as \\lesssim.

Terms outside the O keep their constants, so f <= g + O(h) is asked as max(f - g, 0) = O(h).
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import sympy
from sympy import Expr

from theory import exact
from theory.asymptotics import quantifiers
from theory.asymptotics.answers import Answer
from theory.asymptotics.precise import substitute
from theory.asymptotics.questions import Question, pose
from theory.asymptotics.region import bounded_variable
from theory.manuscripts.ranges import Stated, relations_of, small_range, stated_of
from theory.manuscripts.reading import Claim, names_in
from theory.parsing.conditions import Condition, Range, Relation, sides_of
from theory.parsing.formulas import Reading, parse, reading_from, render
from theory.parsing.hidden import hidden_terms, is_hidden

_WAYS = {"<=": 1, "<": 1, ">=": -1, ">": -1, "=": 0, "in": 0}
_SHOWN = {"O": "≲", "Omega": "≳", "Theta": "≍"}
Asker = Callable[[Expr | Reading, Expr | Reading, str], Question]


def decide_order(claim: Claim, kind: str, subscript: str, seconds: float, *, explained: bool) -> Answer:
    """`kind` is a value of `layout.SIGNS`. Raises `ValueError` for a link that has no one meaning."""
    left, right = claim.left, claim.right
    stated = stated_of(claim.sides, claim.conditions, claim.sizes)

    def question(f: Expr | Reading, g: Expr | Reading, relation: str, more: tuple[Condition, ...] = ()) -> Question:
        replaced = {span.variable for span in more if isinstance(span, Range)}
        given = [*more, *_conditions(claim.conditions, {v: s for v, s in stated.items() if v not in replaced})]
        return replace(pose(f, g, given=given, relation=relation, seconds=seconds), explained=explained)

    if kind in _WAYS:
        way = _WAYS[kind]
        if not hidden_terms(right):
            if not way:
                raise ValueError("only the left side hides a constant, so it equals no one formula")
            left, right, way = right, left, -way
        f, g, relation, doubts = _separated(left, right, way, question)
    else:
        depends = names_in([f"${subscript}$"])
        f, g, relation, doubts = reading_from(left), reading_from(right), kind, {}
        g = replace(g, depends=g.depends | depends, depends_throughout=g.depends_throughout | depends)
        _require_agreement(g, relation, "right")
    _require_agreement(f, relation, "left")
    if f.soft and not g.soft:
        doubts["holds"] = "true of the part shown, but its tilde hides unstated logarithms"
    relation = "soft-" * g.soft + relation
    silent = [variable for variable, entry in stated.items() if entry.silent]

    def ask(*more: Condition) -> Answer:
        answer = question(f, g, relation, more).answer()
        one_sided = _WAYS.get(kind) and relation.endswith("O")
        if answer.status == "unknown" and one_sided and not f.expression.is_nonnegative:
            clamped = replace(f, expression=sympy.Max(f.expression, 0, evaluate=False))  # what is negative is below g
            return question(clamped, g, relation, more).answer()
        return answer

    def status_on(more: Sequence[Condition]) -> str | None:
        with suppress(ValueError):  # the conditions rule that out
            return ask(*more).status if more else None
        return None

    try:
        answer = ask()
    except ValueError:  # a condition such as Delta <= eps may leave no room in the default range
        related = sides_of(relations_of(claim.conditions))
        free = [variable for variable in silent if variable in related and _may_be_anything(stated[variable])]
        answer = ask(*(Range(variable, sympy.S.Zero, sympy.oo, True, True) for variable in free))
    if apart := _kept_apart(answer, claim.conditions, stated):
        with suppress(ValueError):
            answer = again if (again := ask(*apart)).status == "fails" else answer
        if _kept_apart(answer, claim.conditions, stated):
            advice = ", ".join(map(str, apart))
            doubts["fails"] = f"it was refuted only with counts that are not whole; if it is meant, give {advice}"
    others = [span for variable, entry in stated.items() if claim.sides.has(variable) and (span := entry.also_meant())]
    if answer.status != "unknown" and status_on(others) not in (None, answer.status):
        spans = ", ".join(map(str, others))
        doubts[answer.status] = f"it {answer.status} on the default ranges, but perhaps not for {spans}; give the range"
    read = f"{render(claim.left)} {_SHOWN.get(kind, kind)} {render(claim.right)}"
    answer = replace(_doubted(answer, doubts), claim=read)
    near_one = [v for v in stated if v.name in ("eps", "delta") and any(end.right == 1 for end in stated[v].highs)]
    if answer.status == "fails" and status_on(list(map(small_range, near_one))) == "holds":
        return replace(answer, caveat=f"only near 1: it holds for {' and '.join(map(str, near_one))} up to 1/4")
    return answer


def _kept_apart(answer: Answer, conditions: list[Condition], stated: dict[Expr, Stated]) -> list[Relation]:
    """k + 1 <= n for each k < n or k <= n on counts whose gap, on the answer's path, ends up between 0 and 1."""
    whole = {variable: sympy.Dummy(integer=True) for variable, entry in stated.items() if entry.counts}
    late, apart = {sympy.Symbol(answer.parameter, positive=True): 100}, []
    for relation in relations_of(conditions) if answer.path else ():
        gap = relation.right - relation.left
        if relation.sign != "=" and gap.xreplace(whole).is_integer:
            gap = substitute(gap, {v: parse(answer.path[v.name]) for v in gap.free_symbols})
            if gap != 0 and exact.order(gap, sympy.S.One, late) not in (0, 1):
                apart.append(Relation(relation.left + 1, "<=", relation.right))
    return apart


def _may_be_anything(entry: Stated) -> bool:
    return not entry.counts and entry.variable.name not in ("eps", "delta")


def _doubted(answer: Answer, doubts: dict[str, str]) -> Answer:
    """A manuscript's verdict never rests on a default range that its author may not have meant."""
    doubt = f"it {answer.headline}" if answer.caveat else doubts.get(answer.status)
    return Answer("unknown", answer.claim, answer.region, reason=doubt) if doubt else answer


def _conditions(conditions: list[Condition], stated: dict[Expr, Stated]) -> list[Condition]:
    """With a range in place of the numeric ends of each variable whose default range cannot be meant."""
    ranges = {variable: span for variable, entry in stated.items() if (span := entry.for_orders())}
    pinned = {bounded_variable(r) for r in relations_of(conditions) if r.sign == "="}
    kept = [r for r in relations_of(conditions) if r.sign == "=" or bounded_variable(r) not in ranges.keys() - pinned]
    others = [condition for condition in conditions if not isinstance(condition, Range | Relation)]
    return [*(span for variable, span in ranges.items() if variable not in pinned), *kept, *others]


def _separated(left: Expr, right: Expr, way: int, question: Asker) -> tuple[Reading, Reading, str, dict[str, str]]:
    """The link as f = relation(g), with the reasons for which a status of that would not be the link's."""
    (bare_left, hidden_left), (bare_right, hidden) = _split(left), _split(right)
    flip = -1 if all(term.could_extract_minus_sign() for term in sympy.Add.make_args(hidden)) else 1
    hidden, way = flip * hidden, flip * way
    g, doubts = reading_from(hidden), {}
    meant = _meant(g, question)
    if (meant, way) in (("O", -1), ("Omega", 1)):
        raise ValueError(
            f"the sign does not go with the right side, which is only {'an upper' if way < 0 else 'a lower'} bound"
        )
    relation = {1: "O", -1: "Omega", 0: meant}[way]
    if not _absorbs(hidden, question):
        doubts["holds"] = "true up to a constant factor, but the right side does not hide one around all of it"
    if bare_right == 0 and flip == 1 and (not hidden_left or not way or left.is_positive):
        return reading_from(left), g, relation, doubts
    gap = flip * (bare_left - bare_right)
    gap = min(
        gap,
        sympy.expand(gap, log=False, multinomial=sympy.count_ops(gap) < 30 and _has_small_powers(gap)),
        key=sympy.count_ops,
    )
    if relation != "O" and hidden_left:
        raise ValueError("both sides have terms outside their hidden constants")
    if relation == "O" and not gap.is_nonnegative:
        gap = sympy.Max(gap, 0, evaluate=False) if way else sympy.Abs(gap)
    if hidden_left and not (gap.is_nonnegative and (flip * hidden_left).is_positive and not gap.has(sympy.Max)):
        doubts["fails"] = "the term hidden on the left may be cancelled by the others"
    magnitude = sympy.Add(*(-t if t.could_extract_minus_sign() else t for t in sympy.Add.make_args(hidden_left)))
    f = reading_from(magnitude)
    return replace(f, expression=f.expression + gap), g, relation, doubts


def _has_small_powers(formula: Expr) -> bool:
    return all(abs(power.exp) <= 6 for power in formula.atoms(sympy.Pow) if power.exp.is_Rational)


def _split(value: Expr) -> tuple[Expr, Expr]:
    """The terms without a hidden constant, and those with one. (1 + O(eps)) n is n and O(eps) n."""
    if not hidden_terms(value):
        return value, sympy.S.Zero
    holders = [part for part in value.args if hidden_terms(part)]
    if value.is_Add:
        bare, hidden = zip(*map(_split, value.args), strict=True)
        return sympy.Add(*bare), sympy.Add(*hidden)
    if value.is_Mul and len(holders) == 1:
        rest = sympy.Mul(*(part for part in value.args if part != holders[0]))
        bare, hidden = _split(holders[0])
        return rest * bare, rest * hidden
    return sympy.S.Zero, value


def _meant(g: Reading, question: Asker) -> str:
    """Whether the right side is an upper bound ("O"), as e^-Omega(n) is, a lower one ("Omega"), or both."""
    if g.wrapper:
        return g.wrapper.removeprefix("soft-")
    posed = question(1, g, "O")
    multipliers = quantifiers.written_out(posed.g.expression, posed.region, posed.solver).multipliers
    ways = {m.trend and m.trend * (-1 if m.kind == "Omega" else 1) for m in multipliers if m.kind != "Theta"}
    if None in ways or len(ways) > 1:
        raise ValueError("it is not clear whether the right side is an upper or a lower bound")
    return "O" if 1 in ways else "Omega" if -1 in ways else "Theta"


def _absorbs(value: Expr, question: Asker) -> bool:
    """Can its hidden constants make up for a constant factor? Those of 2^O(k) can, and those of 2^O(eps) cannot."""
    if is_hidden(value) or not hidden_terms(value):
        return is_hidden(value)
    if value.is_Add or value.is_Mul or isinstance(value, sympy.Max | sympy.Min):
        return (any if value.is_Mul else all)(_absorbs(part, question) for part in value.args)
    base, exponent = value.as_base_exp()
    if exponent.is_Rational:
        return base != value and _absorbs(base, question)
    _, hidden = _split(exponent)
    if not hidden or hidden_terms(base):
        return False
    size = sympy.Abs(
        hidden.replace(is_hidden, lambda term: term.args[0]) * (sympy.log(base) if base.has(sympy.Add) else 1)
    )
    return (
        not (size.is_number and hidden.could_extract_minus_sign()) and question(1, size, "O").answer().status == "holds"
    )


def _require_agreement(side: Reading, relation: str, which: str) -> None:
    kind = (side.wrapper or "Theta").removeprefix("soft-")
    if kind not in ("Theta", relation):
        raise ValueError(
            f"the link needs more than the one-sided bound {kind}({render(side.expression)}) on its {which}"
        )
