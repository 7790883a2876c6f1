"""The promise of a learner that a theorem assumes: what it must look like, and how it reads."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from theory.formulas.inert import substitute, with_decimals
from theory.kernel.context import ProofContext
from theory.kernel.declared import Distribution, Learner, Set
from theory.kernel.printing import listed, shown
from theory.kernel.terms import Apply, Mean, Name, Refused, is_condition


def checked_learner(
    context: ProofContext,
    name: Name,
    law: Distribution,
    targets: Set,
    needs: Callable[..., Any],
    promise: Callable[..., Any],
    usable: Callable[[Any], Any],
) -> Learner:
    count = len(inspect.signature(promise).parameters) - 2
    letters = ("f", "target", *("a" + "'" * index for index in range(count)), "b")
    output, target, *accuracies, chance = slots = [Name(f"<{letter}>", real=True) for letter in letters]
    size = sympy.sympify(needs(*accuracies, chance), strict=True)
    promised, shown_only = promise(output, target, *accuracies), usable(target)
    if count < 0 or not (is_condition(promised) and is_condition(shown_only)):
        raise Refused("a promise is a condition on an output and a target, and `usable` is one on a target")
    size, promised, shown_only = map(with_decimals, (size, promised, shown_only))
    # Their form is checked once a rule has filled the slots. Here: they mention nothing that varies.
    for formula, free in ((size, slots[2:]), (promised, slots[:-1]), (shown_only, [target, law.point])):
        for other in sympy.Tuple(targets.name, formula).atoms(Name) - set(free):
            context.constant(other)
    if not (all(map(size.has, slots[2:])) and all(map(promised.has, slots[:-1]))):
        raise Refused(
            f"`needs` or `promise` of {name} ignores one of its arguments, so it assumes that {shown(size)} draws "
            f"give {shown(promised)} whatever that argument is; write each in its own arguments"
        )
    if not _grows(size, slots[2:]):
        raise Refused(f"{name} would be as accurate and as sure as you like on {shown(size)} draws, which do not grow")
    return Learner(name, law, targets, tuple(slots), size, promised, shown_only)


def _grows(size: sympy.Expr, slots: Iterable[Name]) -> bool:
    """Whether the size gains a draw as accuracy and chance go from 1e-3 to 1e-300, for some values of the rest."""
    if any(call.has(*slots) for call in size.atoms(AppliedUndef, Apply)):
        return True  # an unspecified function may
    for other in (sympy.Rational(1, 3), sympy.Integer(3)):
        rest = dict.fromkeys(size.atoms(sympy.Symbol, AppliedUndef, Apply, Mean), other)
        loose, strict = (size.xreplace(rest | dict.fromkeys(slots, sympy.Float(x))).evalf() for x in (1e-3, 1e-300))
        if loose.is_comparable and strict.is_comparable and strict > max(loose, 0) + 1:
            return True
    return False


def promise_in_words(learner: Learner) -> str:
    """Each slot gets its letter, primed until nothing else in the sentence has that name."""
    formulas = sympy.Tuple(learner.needs, learner.promise, learner.usable)
    others = (*formulas.atoms(sympy.Symbol, AppliedUndef), learner.name, learner.law.name, learner.targets.name)
    taken, letters = {other.name for other in others}, {}
    for slot in learner.slots:
        letter = slot.name.strip("<>")
        while letter in taken:
            letter += "'"
        taken.add(letter)
        letters[slot] = Name(letter, real=True)
    output, target, *numbers = letters.values()
    needs, promise, usable = (shown(substitute(formula, letters)) for formula in formulas)
    given = "" if learner.usable is sympy.true else f", conditioned on {usable}"
    return (
        f"Assume a learner {learner.name} with this promise, for every {target} in {learner.targets.name} and all "
        f"{listed(numbers)} in (0, 1). Shown at least {needs} draws from {learner.law.name}{given}, labelled by "
        f"{target}, it returns an {output} such that, except with chance {numbers[-1]}:\n{promise}."
    )
