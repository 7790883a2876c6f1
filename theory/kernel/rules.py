"""The rules, which alone make facts: the logic of union bounds, and the named inequalities that it rests on."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import sympy
from sympy import And, Implies, log

from theory.formulas.inert import built, substitute
from theory.kernel.context import BadEvent, Fact, ProofContext
from theory.kernel.declared import Cover, Distribution, Mechanism, Parts, Sample, Sequence, Set
from theory.kernel.printing import how_surely, shown
from theory.kernel.terms import (
    Indices,
    Name,
    Private,
    Refused,
    Stable,
    above,
    at_least,
    at_most,
    below,
    equal,
    is_whole,
    put,
)

UNION = "the union bound"
MONOTONE = "expectation is linear and monotone"
SWAP = "sums and expectations may be swapped (Fubini's theorem)"
INDUCTION = "induction"
CONTINUITY = "the chance that something ever happens is the limit of the chance that it has happened by round n"
REDRAW = "drawing one of independent entries again leaves their law the same"
EXCHANGE = "exchanging two entries leaves their law the same"
COMPOSITION = "levels of privacy add up, and further computing keeps them (Dwork and Roth 2014, Chapters 2 and 3)"
STABILITY = "a draw of a pool that is not kept changes nothing, and what is private is stable at the same level"
HOEFFDING = "Hoeffding's inequality (Hoeffding 1963)"
CHERNOFF = "Chernoff's bounds on a binomial's tails (Chernoff 1952)"
INDEPENDENCE = "m independent draws all miss an event of chance p with chance (1 - p)^m"
PROMISE = "the learner's promise, for a target fixed in advance"
GROWTH = "the definition of the growth function"
UTILITY = "the utility of the exponential mechanism (McSherry and Talwar 2007)"
PRIVACY = "the privacy of the exponential mechanism (McSherry and Talwar 2007)"

Over = Distribution | Sample | Indices


class Rules:
    """Each method checks its side conditions, and returns a `Fact` or raises `Refused`."""

    def __init__(self, context: ProofContext) -> None:
        self._context = context

    def arithmetic(self, claim: Any, *cited: Fact, why: str = "arithmetic") -> Fact:
        """A consequence of the facts cited. Their chances of failure add."""
        claim = self._context.claim(claim)
        self._context.require(claim, f"it does not follow that {shown(claim)}", cited)
        return self._step(why, claim, cited)

    def averaging(self, over: Over, pointwise: Any, *cited: Fact, given: Any = sympy.true) -> Fact:
        """What follows for every draw holds for the mean, or over a range for the sum. It may need `given`."""
        context = self._context
        point, whole_of, name = self._operator(over)
        pointwise, given = context.condition(pointwise), context.condition(given)
        if not isinstance(pointwise, sympy.Le | sympy.Ge | sympy.Eq) or given.has(point):
            raise Refused(f"only <=, >= or an equation can be averaged, under a condition that is free of {point}")
        self._require_at_once(point, cited)
        inside = [] if isinstance(over, Distribution) else [over.has(point)]
        context.require(
            Implies(And(given, *inside), pointwise),
            f"it does not follow for every {point} that {shown(pointwise)}",
            cited,
        )
        means = built(pointwise.func, whole_of(pointwise.lhs), whole_of(pointwise.rhs))
        return self._step(name, Implies(given, means), cited, MONOTONE)

    def swapping(self, outer: Over, inner: Over, value: Any) -> Fact:
        """Two means or sums of a value, over different variables, may be taken in either order."""
        (one, first, _), (other, second, _) = self._operator(outer), self._operator(inner)
        value = self._context.term(value)
        if one == other or sympy.Tuple(*(o.limit for o in (outer, inner) if isinstance(o, Indices))).has(one, other):
            raise Refused("to be swapped, two sums or means need their own variables, and limits that are free of both")
        return self._step("swapping", equal(first(second(value)), second(first(value))), (), SWAP)

    def induction(self, variable: Name, claim: Any, *cited: Fact) -> Fact:
        """A claim for every value of a whole variable: it follows at 0, and at each next value from the one before."""
        context = self._context
        if not is_whole(context.require_variable(variable)):
            raise Refused(f"induction needs a whole variable, and {variable} is not one")
        claim = context.claim(claim)
        self._require_at_once(variable, cited)
        first, following = (context.condition(put(claim, variable, at)) for at in (sympy.S.Zero, variable + 1))
        context.require(first, f"the induction does not start: it does not follow that {shown(first)}", cited)
        message = f"the induction does not go on: it does not follow that {shown(following)}"
        context.require(following, message, cited, [(claim, ())])
        return self._step(f"induction on {variable}", claim, cited, INDUCTION)

    def ever(self, law: Distribution, rounds: Indices, condition: Any, bound: Any, *cited: Fact) -> Fact:
        """A bound on the chance that the condition holds in some round, whatever their number, bounds it for ever."""
        context = self._context
        law, variable, limit = context.own(law, Distribution), self._operator(rounds)[0], rounds.limit
        condition, bound = context.condition(condition), context.term(bound)
        if sympy.Tuple(condition, bound).has(context.require_variable(limit)) or law.point in (variable, limit):
            raise Refused(f"only the number of rounds may depend on {limit}, and neither it nor the round is drawn")
        self._require_at_once(limit, cited)
        so_far = context.condition(at_most(law.chance(rounds.some(condition)), bound))
        context.require(so_far, f"it does not follow that {shown(so_far)}", cited)
        return self._step("going on for ever", at_most(law.chance(variable.some(condition)), bound), cited, CONTINUITY)

    def redrawing(self, law: Sequence, value: Any, place: Any) -> Fact:
        """The expectation over independent draws stays the same if the one in this place is drawn again."""
        context = self._context
        law, value, place = context.own(law, Sequence), context.term(value), self._place(law, place)
        if law.each is None or sympy.Tuple(value, place).has(law.each.point):
            raise Refused("only an independent draw can be drawn again, and its variable must not be in use")
        same = equal(law.mean(value), law.mean(law.each.mean(law.redrawn(value, place))))
        return self._step(f"drawing {law.point}({shown(place)}) again", same, (), REDRAW)

    def exchanging(self, law: Sequence, value: Any, one: Any, other: Any) -> Fact:
        """The expectation stays the same if two entries trade places."""
        context = self._context
        law, value = context.own(law, Sequence), context.term(value)
        places = [self._place(law, place) for place in (one, other)]
        inside = [] if law.length is None else [at_most(place + 1, law.length) for place in places]
        same = equal(law.mean(value), law.mean(law.exchanged(value, *places)))
        return self._step("exchanging two entries", Implies(And(*inside), same), (), EXCHANGE)

    def union(self, fact: Fact, variable: Name, within: Set) -> Fact:
        """From each member of a finite set to all of them at once. The chance is multiplied by the set's size."""
        context = self._context
        fact, within = context.own(fact, Fact), context.own(within, Set)
        varying = [event for event in fact.events if variable in context.variables_in(*event.arguments)]
        if not varying:
            raise Refused(f"{fact.label} has no chance of failure that depends on a variable {variable}")
        if within.size is None:
            raise Refused(f"a union bound needs a finite set, and {within.name} was given no size")
        events = set(fact.events) - set(varying)
        for event in varying:
            spare = event.spare
            if isinstance(within, Parts) and event.source == within.sample.name and spare == within.kept:
                spare = sympy.S.Zero
            elif event.source in context.sources(within.name):
                raise Refused(
                    f"{within.name} is chosen on {event.source}, the very sample that tests its members; a union "
                    "bound needs a set that is fixed before the sample is drawn"
                )
            others = tuple(other for other in context.variables_in(*event.arguments) if other != variable)
            events.add(context.event(event.source, within.size * event.chance, others, spare))
        claim = Implies(within.has(variable), fact.claim)
        return self._step(f"a union bound over {within.name}", claim, [fact], UNION, events)

    def hoeffding(
        self, sample: Sample, value: Any, *cited: Fact, between: tuple[Any, Any], by: Any, chance: Any
    ) -> Fact:
        """The expectation of a bounded value is at most its average plus `by`. The facts cited give its range."""
        context = self._context
        value, by, low, high = map(context.term, (value, by, *between))
        event = self._tail(sample, chance, value, by, low, high)
        self._require_range(value, low, high, cited)
        context.require(below(0, by), f"the margin {shown(by)} must be positive")
        self._require_size(sample, (high - low) ** 2 * log(1 / event.chance) / (2 * by**2), "Hoeffding's inequality")
        claim = at_most(sample.law.mean(value), sample.mean(value) + by)
        return self._step(f"Hoeffding's inequality on {sample.name}", claim, cited, HOEFFDING, [event])

    def chernoff(self, sample: Sample, condition: Any, *, rate: Any, seen: Any, chance: Any) -> Fact:
        """An event of chance at least `rate` is seen in more than a smaller share `seen` of the draws; and one of
        chance at most `rate`, in less than a greater share.
        """
        context = self._context
        condition, rate, seen = context.condition(condition), context.term(rate), context.term(seen)
        event = self._tail(sample, chance, condition, rate, seen)
        lower = context.follows(below(seen, rate), [], context.standing).status != "refuted"
        apart = below(seen, rate) if lower else below(rate, seen)
        context.require(below(0, rate) & apart, "Chernoff's bounds need a positive rate, and a share on one side of it")
        spread = 2 * rate if lower else rate + seen
        self._require_size(sample, spread * log(1 / event.chance) / (rate - seen) ** 2, "Chernoff's bound")
        true, share = sample.law.chance(condition), sample.chance(condition)
        if lower:
            claim = Implies(at_most(rate, true), above(share, seen))
        else:
            claim = Implies(at_most(true, rate), below(share, seen))
        return self._step(f"Chernoff's bound on {sample.name}", claim, (), CHERNOFF, [event])

    def hitting(self, sample: Sample, condition: Any, *, rate: Any, chance: Any, besides: Any = 0) -> Fact:
        """An event of chance at least `rate` is seen. It may be built from `besides` of the draws: see `parts`."""
        context = self._context
        condition, rate = context.condition(condition), context.term(rate)
        besides = context.term(besides, variables=())
        event = self._tail(sample, chance, condition, rate, besides, spare=besides)
        context.require(
            below(0, rate) & at_most(0, besides), f"the rate {shown(rate)} must be positive, and `besides` at least 0"
        )
        what = f"seeing an event of chance {shown(rate)}"
        try:
            self._require_size(sample, besides + log(1 / event.chance) / rate, what)
        except Refused:  # 1 - p <= exp(-p) gave away too much
            if context.follows(below(rate, 1), [], context.standing).status != "proved":
                raise
            self._require_size(sample, besides + log(event.chance) / built(log, 1 - rate), what)
        claim = Implies(at_most(rate, sample.law.chance(condition)), above(sample.chance(condition), 0))
        return self._step(f"independence of the draws in {sample.name}", claim, (), INDEPENDENCE, [event])

    def promise(self, cover: Cover, target: Any, *accuracies: Any, chance: Any) -> Fact:
        """The cover holds the learner's output on a target's labels, and that output keeps the promise."""
        context = self._context
        learner, sample = context.own(cover, Cover).learner, cover.sample
        target, *asked = map(context.term, (target, *accuracies))
        if len(asked) != len(learner.slots) - 3:
            raise Refused(f"{learner.name} takes {len(learner.slots) - 3} accuracies, not {len(asked)}")
        event = self._tail(sample, chance, sympy.S.Zero, target, *asked)
        inside = And(*(below(0, number) & below(number, 1) for number in (*asked, event.chance)))
        context.require(inside, f"{learner.name} promises nothing unless {shown(inside)}")
        filled = dict(zip(learner.slots, (cover.run(target), target, *asked, event.chance), strict=True))
        needs, usable = (
            context.term(substitute(learner.needs, filled)),
            context.condition(substitute(learner.usable, filled)),
        )
        guard = learner.targets.has(target)
        if usable is sympy.true:
            self._require_size(sample, needs, f"the learner {learner.name}")
        else:
            guard &= at_least(sample.asked * sample.chance(usable), needs)
        claim = Implies(guard, cover.has(cover.run(target)) & context.condition(substitute(learner.promise, filled)))
        return self._step(f"the promise of {learner.name}", claim, (), PROMISE, [event])

    def growth(self, cover: Cover) -> Fact:
        """A cover lists one hypothesis for each labeling, so its growth function bounds its size."""
        most: Any = self._context.own(cover, Cover).most
        if most is None:
            raise Refused(f"{cover.name} was declared without a growth function")
        return self._step("counting the labelings", at_most(cover.size, most), (), GROWTH)

    def utility(self, mechanism: Mechanism, *, by: Any, chance: Any) -> Fact:
        """The mechanism's choice has an average loss within `by` of every candidate's."""
        context = self._context
        m = context.own(mechanism, Mechanism)
        by, chance = context.term(by, variables=()), context.term(chance, variables=())
        if m.output in context.sources(by, chance):
            raise Refused(f"the margin and the chance may not depend on {m.output}")
        context.require(below(0, by) & below(0, chance), "the margin and the chance must be positive")
        needs = 2 * m.largest * log(m.candidates.size / chance) / (m.alpha * by)
        self._require_size(m.sample, needs, "the exponential mechanism")
        score = m.sample.mean(m.loss)
        claim = Implies(m.candidates.has(m.variable), at_most(substitute(score, {m.variable: m.output}), score + by))
        return self._step("the mechanism's utility", claim, (), UTILITY, [context.event(m.output, chance, ())])

    def privacy(self, mechanism: Mechanism, *cited: Fact) -> Fact:
        """The mechanism is private, if nothing but its scores reads the sample. The facts cited give the range."""
        m = self._context.own(mechanism, Mechanism)
        if m.sample.name in self._context.sources(m.candidates.name, m.loss):
            raise Refused(f"the candidates or their loss depend on {m.sample.name}, so the choice may reveal it")
        self._require_range(m.loss, sympy.S.Zero, m.largest, cited)
        return self._step("the mechanism's privacy", m.private, cited, PRIVACY)

    def composition(self, thing: Name, sample: Sample, alpha: Any, *cited: Fact) -> Fact:
        """What reads a sample only through mechanisms is private at the sum of their levels. Cite their ranges."""
        context = self._context
        thing, alpha = context.term(thing, variables=()), self._level(alpha)
        spent = self._spent(thing, context.own(sample, Sample), cited)
        context.require(at_most(spent, alpha), f"the levels of privacy add up to {shown(spent)}, not {shown(alpha)}")
        return self._step("composition", Private(thing, sample.name, alpha), cited, f"{PRIVACY}; {COMPOSITION}")

    def stability(self, thing: Name, sample: Sample, alpha: Any, *cited: Fact) -> Fact:
        """Anything is stable in a pool at the share of it that is kept; and in a sample, at its level of privacy."""
        context = self._context
        thing, alpha = context.term(thing, variables=()), self._level(alpha)
        if context.own(sample, Sample).pool is None:
            cited = (self.composition(thing, sample, alpha, *cited),)
        else:
            context.require(at_most(sample.size, alpha * sample.pool), f"too much of the pool is kept in {sample.name}")
        return self._step("stability", Stable(thing, sample.name, alpha), cited, STABILITY)

    def _spent(self, thing: Any, sample: Sample, cited: Collection[Fact]) -> sympy.Expr:
        """The summed levels of the mechanisms on this sample from which the thing is made."""
        context, spent, seen, unseen = self._context, sympy.S.Zero, set(), set(thing.atoms(Name))
        while unseen:
            seen.add(name := unseen.pop())
            if name == sample.name:
                raise Refused(f"{thing} reads {sample.name} other than through a mechanism, so it may reveal it")
            reads, m = context.reads[name], context.mechanisms.get(name)
            if m is not None and m.sample is sample:
                self._require_range(m.loss, sympy.S.Zero, m.largest, cited)
                spent, reads = spent + m.alpha, frozenset({m.candidates.name, *m.loss.atoms(Name)})
            unseen |= reads - seen
        return spent

    def _level(self, alpha: Any) -> sympy.Expr:
        if self._context.sources(alpha := self._context.term(alpha, variables=())):
            raise Refused(f"the level {shown(alpha)} may not be random")
        return alpha

    def _operator(self, over: Over) -> tuple[Name, Callable[[Any], sympy.Expr], str]:
        """The variable that a mean or a sum binds, the function that takes it, and a name for doing so."""
        context = self._context
        if isinstance(over, Indices):
            over = context.require_variable(over.point).below(context.term(over.limit))
            if over.limit.has(over.point):
                raise Refused(f"{over.point} cannot run up to itself; give the limit another variable")
            return over.point, over.sum, f"summing over {over.point}"
        point = (
            context.own(over, Sample).law.point if isinstance(over, Sample) else context.own(over, Distribution).point
        )
        return point, over.mean, f"averaging over {over.name}"

    def _place(self, law: Sequence, place: Any) -> sympy.Expr:
        if not is_whole(place := self._context.term(place)) or place.has(law.point):
            raise Refused(f"the place {shown(place)} must be a whole number that does not depend on {law.point}")
        return place

    def _require_at_once(self, variable: Name, cited: Iterable[Fact]) -> None:
        for fact in cited:
            if variable in self._context.own(fact, Fact).separately:
                raise Refused(f"a union bound is missing: {fact.label} holds for each {variable}, not for all at once")

    def _tail(self, sample: Sample, chance: Any, tested: Any, *numbers: Any, spare: Any = sympy.S.Zero) -> BadEvent:
        """The bad event of a tail bound on `tested`, which alone may mention the draw."""
        context = self._context
        point, chance = context.own(sample, Sample).law.point, context.term(chance, variables=())
        for part in (tested, chance, *numbers):
            if sample.name in context.sources(part):
                raise Refused(
                    f"{shown(part)} is chosen on {sample.name}, the very sample that tests it. State the bound for a "
                    "variable and take a union bound, or test on a fresh sample"
                )
        if sympy.Tuple(*numbers).has(point):
            raise Refused(f"only the value that is averaged may depend on the draw {point}")
        context.require(below(0, chance), f"the chance {shown(chance)} must be positive")
        variables = tuple(variable for variable in context.variables_in(tested, *numbers) if variable != point)
        return context.event(sample.name, chance, variables, spare)

    def _require_range(self, value: Any, low: Any, high: Any, cited: Collection[Fact]) -> None:
        if any(self._context.own(fact, Fact).events for fact in cited):
            raise Refused(f"the range of {shown(value)} must hold always, and not just with high probability")
        message = f"nothing established that {shown(value)} lies between {shown(low)} and {shown(high)}"
        self._context.require(at_most(low, value) & at_most(value, high), message, cited)

    def _require_size(self, sample: Sample, needs: Any, who: str) -> None:
        message = f"{sample.name} is too small: {who} asks for {shown(needs)} draws, and it has {shown(sample.asked)}"
        self._context.require(at_most(needs, sample.asked), message)

    def _step(self, why: str, claim: Any, cited: Collection[Fact], axiom: str = "", events: Any = None) -> Fact:
        context = self._context
        fact = context.fact(context.condition(claim), cited, axiom=axiom, events=events)
        cites = f", from {'; '.join(other.label for other in cited)}" if cited else ""
        surely = how_surely(fact.chance, context.variables_in(fact.claim), fact.separately)
        context.steps.append(f"{fact.label} By {' '.join(why.split())}{cites}. {surely}:\n{shown(fact.claim)}.")
        return fact
