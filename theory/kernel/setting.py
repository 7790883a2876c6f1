"""The formal statement of a theorem: what is fixed, what is assumed, what the algorithm does, and what is claimed.

Each method prints what it declares, and those lines are the whole of the theorem's hypotheses.
"""

from collections.abc import Callable, Iterable
from typing import Any

import sympy
from sympy.core.function import UndefinedFunction

from theory.formulas.inert import built, substitute, with_decimals
from theory.kernel.context import BadEvent, Fact, ProofContext
from theory.kernel.declared import Cover, Distribution, Learner, Mechanism, Parts, Sample, Sequence, Set
from theory.kernel.learners import checked_learner, promise_in_words
from theory.kernel.printing import listed, shown
from theory.kernel.terms import Mean, Name, Numbering, Private, Refused, at_most, below, is_condition, is_whole
from theory.ranges import convention


class Setting:
    """Declares a theorem. Once it has a claim, nothing more may be assumed or drawn."""

    def __init__(self, context: ProofContext) -> None:
        self._context = context

    def variables(self, names: str, *, whole: bool = False) -> tuple[Name, ...]:
        """Variables, named in one string. A formula that holds one is meant for all of its values.

        The values of a `whole` one are 0, 1, 2 and so on.
        """
        return tuple(self._context.variable(_word(name), whole=whole) for name in names.split())

    def fixed(self, name: str, *, within: Set | None = None, means: str = "", whole: bool = False) -> Name:
        """Any one thing or function that is fixed before anything is drawn, such as a target or a loss.

        With `whole`, it is a function whose values are whole numbers.
        """
        context = self._open()
        if within is not None and context.sources(context.own(within, Set).name):
            raise Refused(f"{within.name} depends on a sample, so none of its members is fixed in advance")
        made = context.declare(_word(name), kind=Numbering if whole else Name)
        member, reading = "" if within is None else f" in {within.name}", " ".join(means.split())
        what = f"function {name} with whole values" if whole else name
        self._fix(f"{what}{member} ({reading})" if reading else f"{what}{member}")
        context.standing += [] if within is None else [within.has(made)]
        return made

    def set(self, name: str, *, size: Any = None) -> Set:
        """A fixed set that is not empty, with at most `size` members if that is given."""
        context = self._open()
        size = None if size is None else context.constant(size)
        made = context.keep(Set(self._name(name), size))
        members = "" if size is None else f" of size at most {shown(size)}"
        self._fix(f"non-empty set {name}{members}")
        context.standing += [] if size is None else [at_most(1, size)]
        return made

    def distribution(self, name: str, point: Name) -> Distribution:
        """Any distribution of this variable."""
        context = self._open()
        made = context.keep(Distribution(self._name(name), self._variable(point)))
        context.points[made.name] = point
        self._fix(f"distribution {name}, and write {point} for a draw from it")
        return made

    def sequence(self, name: str, point: Name, each: Distribution) -> Sequence:
        """The law of an endless sequence point(0), point(1), ... of independent draws from `each`."""
        each = self._open().own(each, Distribution)
        if point == each.point:
            raise Refused(f"{point} stands for one draw from {each.name}, so the sequence needs another variable")
        words = (
            f"Let {name} be the law of a sequence {point}(0), {point}(1), ... of independent draws from {each.name}."
        )
        return self._sequence(name, point, each, None, words)

    def exchangeable(self, name: str, point: Name, length: Any) -> Sequence:
        """Any law of a sequence that stays the same when two of its first `length` entries trade places."""
        length = self._open().constant(length)
        words = f"Fix any law {name} of a sequence {point} whose first {shown(length)} entries are exchangeable."
        return self._sequence(name, point, None, length, words)

    def cite(self, text: str, condition: Any, *, on: Sample | None = None, chance: Any = 0) -> Fact:
        """A known theorem, which is printed as an assumption. It may fail with this chance `on` one sample."""
        context = self._open()
        condition, chance = context.condition(condition), context.constant(chance)
        if on is None and chance != 0:
            raise Refused("say `on` which sample the cited theorem may fail")
        if on is None:
            return self._hypothesis(f"Assume, as cited, {text}", context.not_random(condition))
        sample = context.own(on, Sample).name
        for name in condition.atoms(Name) - {sample} | context.reads[sample]:
            context.not_random(name)
        if condition.has(Private):
            raise Refused("privacy must be derived and not cited")
        context.require(at_most(0, chance), f"the chance {shown(chance)} may be negative")
        start = f"Assume, as cited, {text}, except with chance {shown(chance)}"
        return self._hypothesis(start, condition, [context.event(sample, chance, ())])

    def assume(self, text: str, *conditions: Any) -> Fact:
        """A hypothesis of the theorem, about fixed things only. One on parameters alone need never be cited."""
        context = self._open()
        stated = [with_decimals(condition) for condition in conditions if is_condition(condition)]
        for symbol in sympy.Tuple(*stated).free_symbols:
            context.conventions.setdefault(symbol, convention(symbol, stated))
        checked = [context.not_random(context.condition(condition)) for condition in conditions]
        fact = self._hypothesis(f"Assume {text}", sympy.And(*checked))
        context.standing += [condition for condition in checked if not condition.has(Name)]
        return fact

    def draw(self, name: str, law: Distribution, size: Any, *, pool: Any = None) -> Sample:
        """Fresh independent draws, `size` of them rounded up. The size may depend on earlier samples.

        With `pool`, that many are drawn, and a uniformly random part of them is kept.
        """
        context = self._open()
        law, size = context.own(law, Distribution), context.term(size, variables=())
        context.require(below(0, size), f"{name} may be empty: nothing established that {shown(size)} > 0")
        count, start = built(sympy.ceiling, size), f"Draw a fresh sample {name} from {law.name}"
        if pool is not None:
            pool = context.constant(pool)
            context.require(at_most(context.not_random(count), pool), f"the pool may be smaller than {name}")
            start = f"Draw a pool of {shown(pool)} from {law.name}, rounded up. Keep a uniformly random part {name}"
        made = context.keep(Sample(self._name(name, size, random=True), count, law, size, pool))
        context.points[made.name] = law.point
        rounded = "" if size.is_integer else ", rounded up"
        context.setting.append(f"{start}, of size {shown(size)}{rounded}.")
        return made

    def parts(self, name: str, sample: Sample, kept: Any) -> Parts:
        """The lists of this many of a sample's draws, repeats allowed: what a compression scheme may keep."""
        context = self._open()
        sample, kept = context.own(sample, Sample), context.constant(kept)
        if not (kept.is_integer and kept.is_nonnegative):
            raise Refused(f"{shown(kept)} counts draws, so declare it with integer=True and positive=True")
        made = context.keep(Parts(self._name(name, sample.name), context.term(sample.size**kept), sample, kept))
        context.setting.append(f"Let {name} be the lists of {shown(kept)} draws of {sample.name}, repeats allowed.")
        return made

    def learner(
        self,
        name: str,
        law: Distribution,
        targets: Set,
        *,
        needs: Callable[..., Any],
        promise: Callable[..., Any],
        usable: Callable[[Any], Any] = lambda target: sympy.true,
    ) -> Learner:
        """Assume a learner. On `needs(a, b)` or more draws that a target labels, `promise(output, target, a)` fails
        with chance at most b. There may be several accuracies a. It is shown only the draws that are `usable(target)`.
        """
        context = self._open()
        law, targets = context.own(law, Distribution), context.own(targets, Set)
        learner = checked_learner(context, self._name(name), law, targets, needs, promise, usable)
        context.setting.append(promise_in_words(learner))
        return context.keep(learner)

    def cover(
        self, name: str, learner: Learner, sample: Sample, *, growth: Any = None, labels: int | None = None
    ) -> Cover:
        """The learner's outputs on every labeling that its targets give the sample. Its size is a random number.

        `growth` is a sympy function, which is then assumed to bound the number of labelings. Given the number of
        `labels` that the targets use, it runs the learner on every subset of the sample too.
        """
        context = self._open()
        learner, sample = context.own(learner, Learner), context.own(sample, Sample)
        if sample.law is not learner.law:
            raise Refused(f"{learner.name} promises nothing on {sample.law.name}, from which {sample.name} is drawn")
        if growth is not None and not (isinstance(growth, UndefinedFunction) and learner.usable is sympy.true):
            raise Refused("a growth function is a sympy Function, and counts the labelings of whole samples only")
        if labels is not None:
            return self._cover_of_subsets(name, learner, sample, labels)
        most = None if growth is None else context.term(growth(sample.asked))
        made = self._name(name, sample.name)
        size = context.declare(f"|{name}|", [made], positive=True)
        context.standing.append(size >= 1)
        seen = sample.name if learner.usable is sympy.true else f"those draws of {sample.name} that it is shown,"
        counted = f" Assume, for every m > 0, that ceiling(m) points have at most {growth}(m) such labelings."
        context.setting.append(
            f"For every target in {learner.targets.name}, write {learner.name}({sample.name}, target) for what "
            f"{learner.name} returns on {seen} labelled by the target. Let {name} list these outputs, one for each of "
            f"the finitely many labelings, and let |{name}| be their number.{'' if growth is None else counted}"
        )
        return context.keep(Cover(made, size, learner, sample, most))

    def least(
        self, name: str, variable: Name, within: Set, score: Any, *, where: Any = sympy.true
    ) -> tuple[Name, Fact]:
        """A member of a finite set with the least score, among those that meet `where`; and the fact that it is."""
        context, variable = self._context, self._variable(variable)
        score, where = context.term(score, variables=[variable]), context.condition(where, variables=[variable])
        made = self._name(name, self._finite(within).name, score, where, random=True)
        context.standing.append(within.has(made))
        context.algorithm.append((made, sympy.Tuple(score, where)))
        best = sympy.And(substitute(where, {variable: made}), at_most(substitute(score, {variable: made}), score))
        fact = context.fact(sympy.Implies(within.has(variable) & where, best), ())
        among = "" if where is sympy.true else f", among those with {shown(where)} if there are any"
        context.setting.append(
            f"{fact.label} Let {name} be a {variable} in {within.name} with the least {shown(score)}{among}. "
            "Ties are broken without looking at any other sample or choice."
        )
        return made, fact

    def mechanism(
        self, name: str, variable: Name, within: Set, sample: Sample, *, loss: Any, largest: Any, alpha: Any
    ) -> Mechanism:
        """A member of a finite set, picked with chance proportional to exp(-alpha (summed loss)/(2 largest))."""
        context, variable = self._open(), self._variable(variable)
        if variable == context.own(sample, Sample).law.point:
            raise Refused(f"{variable} stands for the draws of {sample.name}, so the candidates need another variable")
        loss = context.term(loss, variables=[variable, sample.law.point])
        largest, alpha = (context.constant(number) for number in (largest, alpha))
        context.require(
            below(0, largest) & below(0, alpha), "the mechanism needs a positive alpha and a positive largest loss"
        )
        made = self._name(name, self._finite(within).name, sample.name, loss, random=True)
        context.standing.append(within.has(made))
        context.algorithm.append((made, loss))
        total = f"the sum over {sample.law.point} in {sample.name} of {shown(loss)}"
        context.setting.append(
            f"Pick {name} from the {variable} in {within.name} with chance proportional to "
            f"exp(-({shown(alpha / (2 * largest))}) * {total})."
        )
        context.mechanisms[made] = mechanism = Mechanism(made, variable, within, sample, loss, largest, alpha)
        return context.keep(mechanism)

    def computed(
        self,
        name: str,
        text: str,
        reads: Iterable[Set | Name],
        such_that: Callable[[Name], Any],
        *,
        whole: bool = False,
    ) -> tuple[Name, Fact]:
        """Assume that the algorithm computes, from what it `reads`, something that always meets a condition.

        The condition is one that an algorithm could check, so it may not speak of a distribution.
        """
        context = self._open()
        read = [context.term(each.name if isinstance(each, Set) else each, variables=()) for each in reads]
        made = context.declare(_word(name), read, random=True, kind=Numbering if whole else Name)
        condition = context.condition(such_that(made))
        if unread := context.sources(condition) - context.names[made]:
            raise Refused(f"the condition on {name} speaks of {min(map(str, unread))}, which {name} does not read")
        if any(not context.sources(mean.args[0]) for mean in condition.atoms(Mean)) or condition.has(Private):
            raise Refused(f"the condition on {name} speaks of a distribution, so it must be derived and not assumed")
        if not all(part.has(made) for part in sympy.And.make_args(condition)):
            raise Refused(f"each part of the condition on {name} must speak of {name}")
        context.reads[made] |= condition.atoms(Name) - {made}
        context.algorithm.append((made, condition))
        what = f"a function {name} with whole values" if whole else name
        inputs = listed(read) or "coins alone"
        start = f"Assume that, whatever is drawn, {what} is computed from {inputs} so that {text}"
        return made, self._hypothesis(start, condition)

    def claim(self, condition: Any, *, chance: Any = 0) -> None:
        """A goal: except with this chance, the condition holds for all values of its variables at once."""
        context = self._context
        context.goals.append((context.claim(condition), context.constant(chance)))

    def _cover_of_subsets(self, name: str, learner: Learner, sample: Sample, labels: int) -> Cover:
        """Each draw is left out or has one of the labels."""
        context = self._context
        if not (isinstance(labels, int) and labels > 0):
            raise Refused(f"the number of labels is a positive int, unlike {labels!r}")
        made, size = self._name(name, sample.name), context.term(sympy.Pow(labels + 1, sample.size))
        context.setting.append(
            f"Assume that the targets in {learner.targets.name} use {labels} labels where they are shown. "
            f"Let {name} list what {learner.name} returns on every such labeling of every subset of {sample.name}, "
            f"so it has at most {shown(size)} members. Write {learner.name}({sample.name}, target) for the one from "
            "all those draws that it is shown for that target."
        )
        return context.keep(Cover(made, size, learner, sample, None))

    def _sequence(self, name: str, point: Name, each: Distribution | None, length: Any, words: str) -> Sequence:
        context = self._context
        if is_whole(self._variable(point)):
            raise Refused(f"{point} is a whole number, so it cannot stand for a sequence")
        made = context.keep(Sequence(self._name(name), point, each, length))
        context.points[made.name] = point
        context.setting.append(words)
        return made

    def _fix(self, what: str) -> None:
        drawn = any(self._context.names.values())
        self._context.setting.append(f"Fix{', independently of every draw,' if drawn else ''} any {what}.")

    def _hypothesis(self, start: str, condition: Any, events: Iterable[BadEvent] = ()) -> Fact:
        context = self._context
        fact, variables = context.fact(condition, (), events=events), listed(context.variables_in(condition))
        context.given.append(fact)
        start = " ".join(start.split())
        context.setting.append(
            f"{fact.label} {start}: {f'for all {variables}, ' if variables else ''}{shown(condition)}."
        )
        return fact

    def _open(self) -> ProofContext:
        if self._context.goals:
            raise Refused("the claim is already stated, and its proof may not add to the theorem's hypotheses")
        return self._context

    def _name(self, name: str, *depends_on: Any, random: bool = False) -> Name:
        return self._context.declare(_word(name), depends_on, random=random)

    def _variable(self, variable: Any) -> Name:
        return self._context.require_variable(variable)

    def _finite(self, candidates: Set) -> Set:
        if self._context.own(candidates, Set).size is None:
            raise Refused(f"{candidates.name} may be infinite, so nothing need be least in it; give it a size")
        return candidates


def _word(name: str) -> str:
    if not (isinstance(name, str) and name.rstrip("'*").isidentifier()):
        raise Refused(f"a name is a word, perhaps followed by ' or *, unlike {name!r}")
    return name
