"""The exact test of `impl.Private`, which states the chance of each of its outputs."""

import math
from dataclasses import replace
from itertools import permutations
from typing import TypeAlias, TypeGuard

import numpy as np

from impl.learners.protocol import with_rng
from impl.realizable.private_selection import Private
from impl.task import Task
from properties.engine.calling import called
from properties.engine.promise import Subject, Violation
from properties.models.privacy.limits import PrivacyLimit
from properties.models.privacy.neighbours import Ladder

_Law: TypeAlias = dict[bytes, float]  # the log-probability of each possible labeling of the watched points


def follows_its_law(subject: Subject) -> TypeGuard[Private]:
    """A subclass with its own `__call__` inherits `output_law`, but need not draw from it."""
    return isinstance(subject, Private) and type(subject).__call__ is Private.__call__


def exactly_private(subject: Private, task: Task, ladder: Ladder, limit: PrivacyLimit, seed: int) -> bool:
    """Compares whole output laws. With a random cover that is enough for privacy, but a difference proves nothing."""
    # A leak is plainest a little way from a tie, before its chance has dropped below beta.
    starts = {-2, -1, 0, 1, *(round(units * limit.unit) for units in (-6, -3, 3, 6))}
    starts = {start for start in starts if ladder.ends[0] <= start < ladder.ends[1]}
    steps = sorted({0, *starts, *(start + 1 for start in starts)})
    laws, random, sizes = zip(*(_law(subject, task, ladder, step, seed) for step in steps), strict=True)
    rounding = 1 + 1e-9 + 1e-14 * max(sizes)  # sums of real losses round in proportion to their size
    for place in map(steps.index, sorted(starts)):
        for one, other in permutations(laws[place : place + 2]):
            if fault := _fault(one, other, limit.alpha * rounding, limit.beta * rounding):
                if any(random):
                    return False
                raise Violation(f"{fault}, where {ladder.what}")
    return True


def _fault(one: _Law, other: _Law, alpha: float, beta: float) -> str:
    gaps = {output: log_chance - other.get(output, -math.inf) for output, log_chance in one.items()}
    if not beta:
        gap = max(gaps.values())
        return f"an output's log-probability moves by {gap:.4g} > alpha = {alpha:.4g}" if gap > alpha else ""
    excess = sum(math.exp(one[output]) * -math.expm1(alpha - gap) for output, gap in gaps.items() if gap > alpha)
    fault = f"an event's chance exceeds e^alpha times its neighbour's by {excess:.4g} > beta = {beta:.4g}"
    return fault if excess > beta else ""


def _law(subject: Private, task: Task, ladder: Ladder, step: int, seed: int) -> tuple[_Law, bool, int]:
    """Also whether the cover was random, and the number of labeled examples."""
    rng, oracle = np.random.default_rng(seed), ladder.oracle(step)
    before, task = rng.bit_generator.state, replace(task, learner=with_rng(task.learner, rng))
    cover, log_law = called(subject.output_law, task, oracle, rng)
    law: _Law = {}
    for labels, log_chance in zip(cover.predict(ladder.watched).astype(np.float64), log_law.tolist(), strict=True):
        output = labels.tobytes()
        law[output] = float(np.logaddexp(law[output], log_chance)) if output in law else log_chance
    possible = {output: log_chance for output, log_chance in law.items() if log_chance > -math.inf}
    return possible, rng.bit_generator.state != before, oracle.drawn["labeled"]
