"""Runs a subject and judges its output, telling the subject's faults from a misuse of the library."""

import math
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Number, Real
from typing import Any

import numpy as np

from impl.checks import takes
from impl.limits import TooLarge
from properties.engine.places import ends_in_our_code, has_users_code, place_of
from properties.engine.promise import Outcome, Subject, Trial, Violation, name_of
from properties.engine.watchdog import begin_run

MARGINS = 256  # of a batch, which are enough to steer by
_FARTHEST = -1e6  # a nearness, which keeps sums of them finite


class Misuse(ValueError):
    """The check was set up wrongly, so there is no verdict on the subject."""


@dataclass(frozen=True, slots=True)
class Margin:
    """A judge's answer that also says how close the call was. It is true if the output is good.

    For a batch of trials, both are arrays, and `nearness` is of the first few.
    """

    good: Any
    nearness: Any

    def __bool__(self) -> bool:
        return bool(self.good)


def at_most(value: Any, limit: Any, *, best: Any = 0.0) -> Margin:
    """`value <= limit`, for a judge to return. The search then steers toward trials that bring them together.

    `best` is the least that the value can be, from which the room up to the limit is measured. Each may be an array,
    with one entry for each trial of a batch.
    """
    good = value <= limit
    if isinstance(good, np.ndarray) and good.ndim:
        value, limit, best = (one[:MARGINS] for one in np.broadcast_arrays(value, limit, best))
        with np.errstate(all="ignore"):
            within = np.where(limit > best, (value - best) / (limit - best), 1 / (1 + np.abs(limit - value)))
        return Margin(good, np.fmax(np.fmin(within, 1.0), _FARTHEST))
    if not good:
        return Margin(False, 1.0)
    nearness = float(value - best) / float(limit - best) if limit > best else 1 / (1 + float(limit - value))
    return Margin(True, nearness if nearness > _FARTHEST else _FARTHEST)


def called(subject: Subject, *arguments: Any, expected: str = "(task, oracle, rng)") -> Any:
    """The subject's output. A crash is a `Violation` that names its file and line."""
    begin_run()
    try:
        return subject(*arguments)
    except (Violation, Misuse, TooLarge, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, TypeError) and not takes(subject, *arguments):
            hint = "; for fit(X, y) or an estimator, use impl.on_arrays" if "oracle" in expected else ""
            raise Misuse(f"the subject {name_of(subject)} must take {expected}, but: {error}{hint}") from None
        raise Violation(f"it raised {_described(error)}{_advice(error, expected)}") from error


def _described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error} ({place_of(traceback.extract_tb(error.__traceback__))})"


def _advice(error: BaseException, expected: str) -> str:
    if isinstance(error, TypeError) and not has_users_code(traceback.extract_tb(error.__traceback__)):
        return f". It is called with {expected}"
    if isinstance(error, ValueError):
        return ". If it refuses such input on purpose, narrow the guarantee to leave it out, or raise impl.TooLarge"
    return ""


def declared_cost(subject: Subject, task: Any) -> float | None:
    """What a `Costly` subject says of itself. `isinstance` on a protocol would take as long as a trial."""
    if (declared := getattr(subject, "cost_per_run", None)) is None:
        return None
    cost = declared(task) if callable(declared) else declared
    if not (isinstance(cost, Real) and 0 < float(cost) < math.inf):
        raise Misuse(f"cost_per_run must be a positive number, or a function that gives one; got {cost!r:.80}")
    return float(cost)


def judged(judge: Callable[[Any], Any], output: Any) -> Outcome:
    """The trial that this output makes. One that cannot be judged is a `Violation`."""
    return outcome_of(guarded(judge, output))


def guarded(judge: Callable[..., Any], *arguments: Any) -> Any:
    """Calls code that reads the subject's output, and blames that output for an error."""
    try:
        return judge(*arguments)
    except (Violation, Misuse, TooLarge, MemoryError):
        raise
    except Exception as error:
        if ends_in_our_code(frames := traceback.extract_tb(error.__traceback__)) or not has_users_code(frames):
            raise Violation(f"its output is not valid: {error}") from error
        raise Violation(f"its output is not valid, or the code that reads it is wrong: {_described(error)}") from error


def outcome_of(answer: Any) -> Outcome:
    if isinstance(answer, Margin):
        if type(answer.good) is bool:
            return Trial(not answer.good, answer.nearness)
        if np.size(answer.good) != 1:
            raise Misuse(
                "at_most got arrays for one trial. To run trials in batches, give the trial a parameter `size`"
            )
        return Trial(not answer.good, float(np.ravel(answer.nearness)[0]))
    if not isinstance(answer, bool | np.bool_) and _is_no_answer(answer):
        raise Misuse(
            f"a judge must return True, False or properties.at_most(value, limit), but it returned {answer!r:.80}"
        )
    return not answer


def _is_no_answer(answer: object) -> bool:
    """Python would read a margin such as `eps - risk` as true, whatever its sign."""
    if isinstance(answer, np.ndarray):
        return answer.size != 1 or answer.dtype != bool
    return answer is None or callable(answer) or isinstance(answer, Number | tuple | list | str)
