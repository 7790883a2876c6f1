"""General results that follow from the rules. None of this is trusted: it makes facts only by calling them."""

from typing import Any

import sympy
from sympy import Eq, Implies, Max, exp, log, sqrt

from theory.kernel.context import Fact
from theory.kernel.declared import Distribution, Sequence
from theory.kernel.rules import Over, Rules
from theory.kernel.terms import Indices, Name, at_most, equal, indicator, put


class Lemmas(Rules):
    """The rules, and the lemmas that a derivation may use as it does a rule."""

    def picking(self, over: Indices, value: Any, at: Any) -> Fact:
        """The sum of the value, counted only where the variable equals `at`, is the value there or else 0."""
        n, point = self._fresh("n", whole=True), over.point
        picked = indicator(equal(point, at)) * value
        there = indicator(point.below(n).has(at)) * put(sympy.sympify(value), point, at)
        return self.induction(n, equal(point.below(n).sum(picked), there)).at(**{n.name: over.limit})

    def one_term(self, over: Indices, value: Any, at: Any, *cited: Fact) -> Fact:
        """No term of a sum exceeds it, if the facts cited show that none is negative."""
        fewer = self.averaging(over, at_most(indicator(equal(over.point, at)) * value, value), *cited)
        claim = Implies(over.has(at), at_most(put(value, over.point, at), over.sum(value)))
        return self.arithmetic(claim, fewer, self.picking(over, value, at), why="keeping one term")

    def any_of(self, law: Distribution, over: Indices, condition: Any) -> Fact:
        """The union bound with a chance for each: that of some of the conditions is at most the sum of theirs."""
        n, point = self._fresh("n", whole=True), over.point

        def by_then(limit: Any) -> Any:
            return indicator(point.below(limit).some(condition))

        none = self.averaging(law, at_most(by_then(0), 0))
        one_more = self.averaging(law, at_most(by_then(n + 1), by_then(n) + indicator(put(condition, point, n))))
        claim = at_most(law.mean(by_then(n)), point.below(n).sum(law.chance(condition)))
        return self.induction(n, claim, none, one_more).at(**{n.name: over.limit})

    def markov(self, over: Over, value: Any, level: Any, *cited: Fact) -> Fact:
        """`level` times the chance of reaching it is at most the mean of a value that is not negative."""
        return self.averaging(over, at_most(level * indicator(at_most(level, value)), value), *cited)

    def jensen(self, law: Distribution, value: Any) -> Fact:
        """exp of the expectation is at most the expectation of exp."""
        a, b, mean = self._fresh("a"), self._fresh("b"), law.mean(value)
        tangent = self.arithmetic(exp(a) * (1 + b - a) <= exp(b)).at(**{a.name: mean, b.name: value})
        return self.arithmetic(at_most(exp(mean), law.mean(exp(value))), self.averaging(law, tangent.claim, tangent))

    @staticmethod
    def divergence(law: Distribution, density: Any) -> sympy.Expr:
        """The Kullback-Leibler divergence from `law` of the law that has this density against it."""
        return law.mean(density * _log_if_positive(density))

    def change_of_measure(self, law: Distribution, density: Any, value: Any) -> Fact:
        """Under any other law, the value's mean is at most the divergence plus the log of its mean exp under this."""
        r, x, total = self._fresh("r"), self._fresh("x"), law.mean(exp(value))
        c, is_density = self._fresh("c"), law.point.every(density >= 0)
        young = Implies(r >= 0, r * (x - c) <= r * _log_if_positive(r) - r + exp(x) * exp(-c))
        young = self.arithmetic(young).at(**{r.name: density, x.name: value, c.name: log(total)})
        averaged = self.averaging(law, young.claim.args[1], young, given=is_density)
        claim = at_most(law.mean(density * value), self.divergence(law, density) + log(total))
        return self.arithmetic(
            Implies(is_density & Eq(law.mean(density), 1), claim), averaged, why="Young's inequality"
        )

    def hoeffding_lemma(self, law: Distribution, value: Any, rate: Any, *cited: Fact) -> Fact:
        """For a value in [0, 1], the expectation of exp(rate (value - its mean)) is at most exp(rate^2/8)."""
        p, h, c, mean = self._fresh("p"), self._fresh("h"), self._fresh("c"), law.mean(value)
        unit = (p >= 0) & (p <= 1)
        convex = self.arithmetic(Implies(unit, exp(h * (p - c)) <= exp(-h * c) * (1 - p + p * exp(h))))
        convex = convex.at(**{p.name: value, h.name: rate, c.name: mean})
        coin = self.arithmetic(Implies(unit, exp(-h * p) * (1 - p + p * exp(h)) <= exp(h**2 / 8)))
        ends = [self.averaging(law, end, *cited) for end in (at_most(0, value), at_most(value, 1))]
        chord = self.averaging(law, convex.claim.args[1], convex, *cited)
        claim = at_most(chord.claim.lhs, exp(rate**2 / 8))
        return self.arithmetic(claim, chord, coin.at(**{p.name: mean, h.name: rate}), *ends, why="Hoeffding's lemma")

    def product(self, law: Sequence, over: Indices, value: Any, bound: Any, *cited: Fact) -> Fact:
        """If exp of a draw's value has mean at most exp(bound), then so have their sums over independent draws."""
        n = self._fresh("n", whole=True)
        process, _, fair = self.compensated(law, over.point.below(n), value, bound, *cited)
        now, following = put(process, over.point, n), put(process, over.point, n + 1)
        steps = self.redrawing(law, following, n), self.averaging(law, fair.claim, fair)
        return self.induction(n, at_most(law.mean(now), 1), *steps).at(**{n.name: over.limit})

    def deviation(self, law: Sequence, over: Indices, value: Any, margin: Any, *cited: Fact) -> Fact:
        """Hoeffding's inequality: a sum of n values in [0, 1] passes its mean by n margins with small chance."""
        each, n = _independent(law), self._fresh("n", whole=True)
        a, b, c = self._fresh("a"), self._fresh("b"), self._fresh("c")
        centred = value - each.mean(value)
        lemma = self.hoeffding_lemma(each, value, 4 * c, *cited)
        small = self.product(law, over.point.below(n), 4 * c * centred, 2 * c**2, lemma)
        excess = over.point.below(n).sum(put(centred, each.point, law.point(over.point)))
        tail = Implies(c >= 0, indicator(a >= b * c) <= exp(4 * c * a - 2 * b * c**2) * exp(-2 * b * c**2))
        tail = self.arithmetic(tail).at(**{a.name: excess, b.name: n})
        averaged = self.averaging(law, tail.claim.args[1], tail, given=c >= 0)
        claim = Implies(c >= 0, law.chance(excess >= n * c) <= exp(-2 * n * c**2))
        scaled = self.arithmetic(Implies(a <= 1, a * exp(b) <= exp(b)))
        scaled = scaled.at(**{a.name: law.mean(exp(4 * c * excess - 2 * n * c**2)), b.name: -2 * n * c**2})
        bounded = self.arithmetic(claim, averaged, small, scaled, why="Markov's inequality")
        return bounded.at(**{n.name: over.limit, c.name: margin})

    def compensated(
        self, law: Sequence, rounds: Indices, value: Any, bound: Any, *cited: Fact
    ) -> tuple[Any, Fact, Fact]:
        """exp of the sum of value - bound over the first t draws, and the two facts that make it a supermartingale.

        The value is a term in one draw and the round, and the facts cited give E[exp(value)] <= exp(bound).
        """
        each, t, n = _independent(law), rounds.point, rounds.limit
        u, a, b, c = self._fresh("u", whole=True), self._fresh("a"), self._fresh("b"), self._fresh("c")
        term = put(put(value - bound, each.point, law.point(u)), t, u)
        process, so_far = exp(u.below(t).sum(term)), u.below(n).sum(term)
        same = self.averaging(u.below(t), equal(law.redrawn(term, n), term), given=t <= n)
        adapted = self.arithmetic(Implies(t <= n, equal(law.redrawn(process, n), process)), same)

        value, bound = put(value, t, n), put(sympy.sympify(bound), t, n)
        split = self.arithmetic(Eq(exp(a + b - c), exp(a - c) * exp(b), evaluate=False))
        following = law.redrawn(put(process, t, n + 1), n)
        factored = equal(following, exp(so_far - bound) * exp(value))
        parts = split.at(**{a.name: so_far, b.name: value, c.name: bound})
        factored = self.averaging(each, factored, parts, same.at(**{t.name: n}))
        scaled = self.arithmetic(Implies(b <= exp(c), exp(a - c) * b <= exp(a)))
        scaled = scaled.at(**{a.name: so_far, b.name: each.mean(exp(value)), c.name: bound})
        return process, adapted, self.arithmetic(at_most(each.mean(following), exp(so_far)), factored, scaled, *cited)

    def ville(self, law: Sequence, rounds: Indices, process: Any, level: Any, *cited: Fact) -> Fact:
        """A supermartingale that is not negative ever reaches `level` with chance at most its first mean over that.

        `rounds` is `t.below(n)` for a variable n. The facts cited show that the process at t <= n ignores draw n,
        and that over a fresh draw n, its mean at n + 1 is at most its value at n.
        """
        each, t, n = _independent(law), rounds.point, rounds.limit
        reached = at_most(level, process)

        def stopped(limit: Any, at: Any) -> Any:
            before = t.below(limit).some(reached)
            return level * indicator(before) + indicator(~before) * put(process, t, at)

        by_now, following = t.below(n + 1).some(reached), put(process, t, n + 1)
        known = level * indicator(by_now) + indicator(~by_now) * law.redrawn(following, n)
        same = self.averaging(each, at_most(law.redrawn(stopped(n + 1, n + 1), n), known), *cited)
        fair = self.averaging(law, at_most(same.claim.lhs, stopped(n, n)), same, *cited)
        start = law.mean(put(process, t, sympy.S.Zero))
        first = self.averaging(law, at_most(stopped(0, sympy.S.Zero), put(process, t, sympy.S.Zero)))
        falls = at_most(law.mean(stopped(n, n)), start)
        falls = self.induction(n, falls, first, fair, self.redrawing(law, stopped(n + 1, n + 1), n))
        crossed = self.averaging(law, at_most(level * indicator(rounds.some(reached)), stopped(n, n)), *cited)
        return self.ever(law, rounds, reached, start / level, falls, crossed)

    def two_points(self, law: Distribution, density: Any, test: Any, *cited: Fact) -> Fact:
        """Le Cam's bound. Any test that should hold under the law with this density, and not under `law`, has two
        chances of error that add up to at least half the squared expectation of the density's root.
        """
        r, c, e = self._fresh("r"), self._fresh("c"), self._fresh("e")
        errors, affinity = indicator(test) + indicator(~test) * density, law.mean(sqrt(abs(density)))
        means = Implies((r >= 0) & (Eq(e, 1) | Eq(e, r)), 2 * c * sqrt(abs(r)) <= e + c**2 * (1 + r))
        means = self.arithmetic(means).at(**{r.name: density, c.name: affinity / 2, e.name: errors})
        averaged = self.averaging(law, means.claim.args[1], means, *cited)
        return self.arithmetic(at_most(affinity**2 / 2, law.mean(errors)), averaged, *cited, why="Le Cam's method")

    def _fresh(self, name: str, *, whole: bool = False) -> Name:
        """A variable whose name is not in use."""
        names = (f"{name}_{index}" for index in range(1, len(self._context.names) + 100))
        return self._context.variable(next(one for one in names if not self._context.is_taken(one)), whole=whole)


def _log_if_positive(number: Any) -> sympy.Expr:
    """So that 0 log 0 is 0."""
    return log(Max(number, indicator(number <= 0), evaluate=False))


def _independent(law: Sequence) -> Distribution:
    if law.each is None:
        raise ValueError(f"the entries of {law.name} are not independent")
    return law.each
