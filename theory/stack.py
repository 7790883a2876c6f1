"""Spares deep calls a cost in CPython 3.11 and later, which was about a twentieth of the time of `verify`.

Python keeps its frames in chunks of 16 kB. A call that does not fit maps a new chunk, and unmaps it on return, so a
loop at that depth makes two system calls in each turn. One oversized frame gets a chunk with room for all below it.
"""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_WORDS = 2**15  # just too many for a chunk of 256 kB, so that it gets one of 512


def with_room(function: Callable[P, T]) -> Callable[P, T]:
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        __tracebackhide__ = True
        return function(*arguments, **options)

    call.__code__ = call.__code__.replace(co_stacksize=_WORDS)
    return functools.wraps(function)(call)
