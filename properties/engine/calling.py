"""Runs a subject and judges its output, telling the subject's faults from a misuse of the library."""

import sysconfig
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np

from impl.checks import takes
from impl.limits import TooLarge
from properties.engine.promise import Outcome, Subject, Trial, Violation, name_of
from properties.engine.watchdog import begin_run

_HOME = Path(__file__).resolve().parents[2]
_LIBRARIES = (
    *(str(_HOME / floor) + "/" for floor in ("theory", "impl", "properties")),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
)


class Misuse(ValueError):
    """The check was set up wrongly, so there is no verdict on the subject."""


@dataclass(frozen=True, slots=True)
class Margin:
    """A judge's answer that also says how close the call was. It is true if the output is good."""

    good: bool
    nearness: float

    def __bool__(self) -> bool:
        return self.good


def at_most(value: float, limit: float, *, best: float = 0.0) -> Margin:
    """`value <= limit`, for a judge to return. The search then climbs toward instances that bring them together.

    `best` is the least that the value can be, from which the room up to the limit is measured.
    """
    good = bool(value <= limit)
    return Margin(good, float((value - best) / (limit - best)) if good and limit > best else float(not good))


def called(subject: Subject, *arguments: Any, expected: str = "(task, oracle, rng)") -> Any:
    """The subject's output. A crash is a `Violation` that names its file and line."""
    begin_run()
    try:
        return subject(*arguments)
    except (Violation, Misuse, TooLarge, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, TypeError) and not takes(subject, *arguments):
            hint = "; for fit(X, y) or an estimator, use impl.on_arrays" * ("oracle" in expected)
            raise Misuse(f"the subject {name_of(subject)} must take {expected}, but: {error}{hint}") from None
        raise Violation(f"it raised {type(error).__name__}: {error}{_place(error)}") from error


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
        raise Violation(f"its output is not valid: {error}") from error


def outcome_of(answer: Any) -> Outcome:
    if isinstance(answer, Margin):
        return Trial(not answer.good, answer.nearness)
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


def _place(error: BaseException) -> str:
    """The last line of the user's own that ran, or else the last of all."""
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((frame for frame in reversed(frames) if not frame.filename.startswith(_LIBRARIES)), frames[-1])
    return f" ({frame.filename}, line {frame.lineno})"
