"""Remembers a bound's latest values, since trial after trial asks for the same ones."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar, cast

from theory import usage

Method = TypeVar("Method", bound=Callable[..., Any])

_MOST_REMEMBERED = 256


def recalling(evaluate: Method) -> Method:
    """For a method `(bound, **values)`. A value is reused only if `bound.functions` still answer as they did then."""

    @wraps(evaluate)
    def recall(bound: Any, /, **values: Any) -> Any:
        usage.note(bound)
        numbers = values
        for name in bound.functions:
            numbers = {**numbers, name: name in values}
        key = (evaluate.__name__, *numbers.items())
        try:
            result, calls = bound.__dict__["_recalled"][key]
        except KeyError:
            pass
        except TypeError:  # such as an array, which cannot be a key
            return evaluate(bound, **values)
        else:
            for name, arguments, answer in calls:
                if values[name](*arguments) != answer:
                    break
            else:
                return result
        calls = []
        noting = {name: partial(_noted, calls, name, values[name]) for name in bound.functions if name in values}
        result = evaluate(bound, **values | noting)
        if len(memory := bound.__dict__.setdefault("_recalled", {})) >= _MOST_REMEMBERED:
            memory.clear()
        memory[key] = result, calls
        return result

    return cast(Method, recall)


def _noted(calls: list[Any], name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    calls.append((name, arguments, answer := function(*arguments)))
    return answer
