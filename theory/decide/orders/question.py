"""A comparison up to constants, from its conditions to its answer.

It is decided on each plausible reading of its ranges, and is unknown unless they agree. Only positive values count.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import sympy
from sympy import Expr

from theory import ranges
from theory.answers import Answer, EmptyRegion
from theory.decide.domains import more_than_needed
from theory.decide.orders import sums
from theory.decide.orders.monotone import decide_monotone
from theory.decide.orders.refuter import apart, closing, has_whole_gap
from theory.decide.orders.sides import OrderComparison
from theory.decide.question import Question, cancelled
from theory.decide.region import Region
from theory.formulas.conditions import (
    ORDERS,
    TRENDS,
    Compound,
    Condition,
    Monotone,
    Range,
    Relation,
    formulas_of,
    lost_requirements,
    relations_of,
)
from theory.formulas.hidden import hidden_terms, is_hidden, reading_from
from theory.formulas.inert import plug_in
from theory.formulas.intervals import as_bound, is_empty, spanning
from theory.formulas.opaque import Quantity
from theory.formulas.printing import render

MAX_VARIABLES = 16
_FEW_READINGS = 16
_POSITIVE_ONLY = "orders of growth are compared where variables are positive"


def is_order(relation: Relation) -> bool:
    return relation.sign in (*ORDERS, *TRENDS) or bool(hidden_terms(relation.formulas))


def decide_order(relation: Relation, given: Sequence[Condition], seconds: float, *, explained: bool) -> Answer:
    return replace(OrderQuestion(relation, given, seconds).answer(explained), claim=_as_claimed(relation))


def _as_claimed(relation: Relation) -> str:
    if relation.sign in ORDERS:
        f, g = (render(reading_from(side).expression) for side in relation.formulas)
        return f"{f} = {relation.sign}({g})"
    f, g = map(render, relation.formulas)
    if relation.sign in TRENDS:
        return f"{f} never {'de' if TRENDS[relation.sign] > 0 else 'in'}creases as {g} grows"
    return f"{f} {relation.sign} {g}"


class OrderQuestion(Question):
    goal: Relation

    def __init__(self, relation: Relation, given: Sequence[Condition], seconds: float) -> None:
        if compound := next((condition for condition in given if isinstance(condition, Compound)), None):
            raise ValueError(f"a comparison needs each condition to be an inequality, unlike {compound}")
        symbols = formulas_of([relation, *given]).free_symbols.union(*(t.free_symbols for t in relation.written.terms))
        positive = {x: type(x)(x.name, positive=True) for x in symbols if not x.is_positive}
        change = functools.partial(plug_in, values=positive)
        super().__init__(relation.changed(change), [condition.changed(change) for condition in given], signed=False)
        self.seconds = seconds
        if len(self.variables) > MAX_VARIABLES:
            raise ValueError(f"the question has {len(self.variables)} variables; the limit is {MAX_VARIABLES}")
        self._options = {x: variable.plausible(self.goal.formulas) for x, variable in self.variables.items()}

    def answer(self, explained: bool) -> Answer:
        for variable in self._signed_in(formulas_of(self.claims) + cancelled(self.goal)):
            if variable.is_stated_negative:
                raise ValueError(f"{variable.name} may be negative, but {_POSITIVE_ONLY}")
            return Answer("unknown", reason=f"{variable.name} may be negative, but {_POSITIVE_ONLY}; give its range")
        for variable in self.variables.values():  # elsewhere, what holds near 0 holds at 0 if it is defined there
            rounded = sympy.Tuple(*self.goal.formulas.atoms(sympy.floor, sympy.ceiling)).has(variable.symbol)
            if variable.span.low == 0 and not variable.span.low_open and (variable.whole or rounded):
                return Answer("unknown", reason=f"{variable.name} may be 0, but {_POSITIVE_ONLY}")
        if not 0 < len(regions := self.regions()) <= _FEW_READINGS:  # one proof may cover them all
            with suppress(EmptyRegion):
                whole = self._region(map(spanning, self._options.values()))
                if (answer := self._on(whole, explained)).status == "holds":
                    return answer
        if not regions:
            names = ", ".join(symbol.name for symbol, spans in self._options.items() if len(spans) > 1)
            return Answer("unknown", reason=f"there are too many readings to try each; give the range of {names}")
        agreed: tuple[Region, Answer] | None = None
        senseless = []  # the answers on readings under which a side is not even positive
        for region in regions:
            with suppress(EmptyRegion):
                answer = self._on(region, explained and agreed is None)
                if answer.status == "unknown" and answer.witness:
                    senseless.append(answer)
                elif agreed is None and answer.status == "unknown":
                    return answer
                elif agreed is None:
                    agreed = region, answer
                elif answer.status != agreed[1].status:
                    return agreed[1].doubted(_disagreement(*agreed, region, answer))
        if agreed or senseless:
            return agreed[1] if agreed else senseless[0]
        return self._on(self._region(ranges.unrestricted(self.variables.values()).values()), explained)

    def regions(self) -> list[Region]:
        """One for each reading of the ranges, or none if they are too many."""
        regions = list(map(self._region, ranges.every_reading(list(self._options.items())) or ()))
        return [region for place, region in enumerate(regions) if region not in regions[:place]]

    def _region(self, reading: Iterable[Range]) -> Region:
        """Without the conditions on values that may be negative."""
        relations = [relation for relation in self._relations if relation not in self._doubtful]
        used = formulas_of([*self.claims, *relations]).free_symbols
        variables = [variable for symbol, variable in self.variables.items() if symbol in used]
        constants = frozenset(variable.symbol for variable in variables if variable.constant)
        relations = [apart(r) if r.sign == "<" and has_whole_gap(r, self.whole) else r for r in relations]
        spans = {span.variable: span for span in reading if span.variable in used}
        return Region(self.seconds, spans, tuple(relations), self.whole & used, constants=constants, counts=self.counts)

    @functools.cached_property
    def _relations(self) -> list[Relation]:
        """Those that are not the ends of a range, as the prover takes them."""
        stated = [c for c in self.given if isinstance(c, Relation) and not as_bound(c)]
        relations = [*stated, *(need for condition in stated for need in lost_requirements(condition))]
        return [_as_inequality(relation) if relation.sign == "!=" else relation for relation in relations]

    @functools.cached_property
    def _doubtful(self) -> list[Relation]:
        """On positive values these would say more than they do. A proof does without them; a path must meet them."""
        return [
            relation
            for relation in self._relations
            if any(self._signed_in(relation.formulas + cancelled(relation), as_terms=False))
        ]

    def _signed_in(self, formulas: sympy.Tuple, *, as_terms: bool = True) -> Iterator[ranges.Variable]:
        # The terms of a sum are checked one by one, in `_with_what_is_known`.
        totals = [symbol for value, symbol in self.opaque.items() if isinstance(value, sympy.Sum)]
        for symbol, variable in self.variables.items():
            if symbol in totals or not formulas.has(symbol):
                continue
            if variable.may_be_negative or _sign_matters(variable, formulas, as_terms):
                yield variable

    def _on(self, region: Region, explained: bool) -> Answer:
        if empty := next(filter(is_empty, region.ranges.values()), None):
            raise EmptyRegion(f"the region is empty: there is no positive {empty}")
        answer = self._decided(region, explained)
        if answer.status == "holds" and (need := self._taken_for_granted(region)):
            answer = answer.doubted(f"it holds where {need}, but the conditions may be met elsewhere too")
        if answer.status == "fails" and self._doubtful:
            answer = self._with_doubtful(answer, region)
        if answer.status == "fails" and (wider_gaps := self._closing(answer)):
            with suppress(EmptyRegion):
                if (again := self._decided(region.where(*wider_gaps), False)).status == "fails":
                    answer = replace(again, region=answer.region, notes=answer.notes)
            if self._closing(answer):
                counts = ", ".join(sorted(map(str, formulas_of(wider_gaps).free_symbols)))
                answer = answer.doubted(f"it was refuted only with counts that are not whole; give {counts} integer")
        return replace(answer, region=answer.region or region.describe())

    def _taken_for_granted(self, region: Region) -> Relation | None:
        """The prover takes a condition on x^n to say that x > 0, so that must follow from the other conditions."""
        stated = [one for one in self.given if isinstance(one, Relation) and one not in self._doubtful]
        needs = [need for one in stated for need in more_than_needed(one)]
        others = (r for r in region.relations if not more_than_needed(r) and (r in stated or r not in needs))
        plain = replace(region, relations=tuple(others))
        return next((need for need in needs if not plain.shows(need)), None)

    def _with_doubtful(self, answer: Answer, region: Region) -> Answer:
        more = formulas_of(self._doubtful).free_symbols - region.ranges.keys()
        spans = ranges.unrestricted(variable for symbol, variable in self.variables.items() if symbol in more)
        wider = region.over(*spans.values()).where(*self._doubtful)
        with suppress(EmptyRegion):
            if not any(map(is_empty, spans.values())) and (again := self._decided(wider, False)).status == "fails":
                return again
        return answer.doubted(f"it may depend on {self._doubtful[0]}, but {_POSITIVE_ONLY}")

    def _closing(self, answer: Answer) -> list[Relation]:
        path = {x: answer.witness[x.name] for x in self.variables if x.name in answer.witness}
        return closing(relations_of(self.given), self.counts, path, sympy.Symbol(answer.parameter, positive=True))

    def _decided(self, region: Region, explained: bool) -> Answer:
        relation = self.goal
        for need, purpose in self.needs.items():
            if not region.shows(need):
                return Answer("unknown", reason=f"could not show that {purpose} on the whole region")
        if relation.sign in TRENDS:
            if relation.formulas.has(sympy.Sum):
                return Answer("unknown", reason="the trend of a sum is not decided; give its closed form")
            calls = {one.function: one.direction for one in self.given if isinstance(one, Monotone)}
            return region.run(decide_monotone, relation.left, relation.right, TRENDS[relation.sign], region, calls)
        if self.opaque:
            relation, region, obstacle = self._with_what_is_known(region)
            if obstacle:
                return Answer("unknown", reason=obstacle)
        tied = self.tied([*region.relations, *(c for c in self.given if c not in self._doubtful)])
        answer = OrderComparison(region, explained, tied).answer(relation)
        return replace(answer, region=region.describe())

    def _with_what_is_known(self, region: Region) -> tuple[Relation, Region, str]:
        """Of sums and monotone functions. The last is why no answer on that region would be true of them."""
        totals = {total: symbol for total, symbol in self.opaque.items() if isinstance(total, sympy.Sum)}
        totals = {total: symbol for total, symbol in totals.items() if symbol in region.ranges}
        forms, facts = sums.known_of(totals, [self.goal, *region.relations], region)
        facts += self.monotonicity(region)
        facts = [fact for fact in facts if fact.formulas.free_symbols <= region.ranges.keys()]
        relation, *conditions = (r.changed(lambda x: plug_in(x, forms)) for r in (self.goal, *region.relations))
        outside = Region(self.seconds).where(*(c for c in region.conditions() if not c.formulas.has(*totals.values())))
        spans = {symbol: span for symbol, span in region.ranges.items() if symbol not in forms}
        region = replace(region, ranges=spans, relations=(*conditions, *facts))
        for total, symbol in totals.items():
            if symbol in spans and not sums.has_no_negative_term(total, outside):
                return relation, region, f"a term of {symbol} may be negative or undefined; split the sum, or bound it"
        return relation, region, ""


def _as_inequality(unequal: Relation) -> Relation:
    return Relation(sympy.S.Zero, "<", sympy.Abs(unequal.left - unequal.right, evaluate=False), unequal.written)


def _sign_matters(variable: ranges.Variable, formulas: sympy.Tuple, as_terms: bool) -> bool:
    """An opaque value is taken as positive only where it is a factor or, in a bound but not a condition, a term."""
    x = variable.symbol
    if not isinstance(x, Quantity) or variable.span.low >= 0 or variable.widest():
        return False

    def is_factor(part: Expr, alone: bool = not as_terms) -> bool:
        if part == x or not part.has(x):
            return True
        if part.is_Pow:
            return not part.exp.has(x) and is_factor(part.base, alone or not part.exp.is_positive)
        if part.is_Add and (alone or any(term.could_extract_minus_sign() for term in part.args)):
            return False
        keeps = is_hidden(part) or isinstance(
            part, sympy.Add | sympy.Mul | sympy.Max | sympy.Min | sympy.log | sympy.ceiling
        )
        return keeps and all(is_factor(inner, alone) for inner in part.args)

    return x.is_inner_product or not all(map(is_factor, formulas))


def _disagreement(region: Region, answer: Answer, other: Region, second: Answer) -> str:
    changed = [symbol for symbol, span in region.ranges.items() if other.ranges[symbol] != span]
    usual, also = (", ".join(str(one.ranges[symbol]) for symbol in changed) for one in (region, other))
    otherwise = "that is not shown" if second.status == "unknown" else f"it {second.status}"
    return (
        f"it {answer.status} for {usual}, but {otherwise} for {also}; give the range of {', '.join(map(str, changed))}"
    )
