"""The generators of a trial. Each is set anew before every trial, so trials are independent whatever a subject copies.

A copy of the subject's own generator repeats it, as numpy's always do. The oracle and the base learner stand for
sources whose calls are independent, so a copy of one, here or in another process, gets randomness of its own.
"""

import os
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any, Literal

import numpy as np
from numpy.random import PCG64, Generator, SeedSequence
from numpy.random.bit_generator import ISpawnableSeedSequence

from properties.engine.calling import Misuse

Role = Literal["data", "subject", "learner"]

_SLICES = {"data": slice(0, 16), "subject": slice(16, 32), "learner": slice(32, 48)}  # of a trial's digest
_MULTIPLIER, _INCREMENT = 0x2360ED051FC65DA44385DF649FCCF645, 0x5851F42D4C957F2D14057B7EF767814F  # PCG64's own
_latest = threading.local()


class Streams:
    """A trial is named by a key and a number, and all its randomness follows from that name."""

    def __init__(self, *key: object) -> None:
        self.trials = 0  # begun so far, under any key
        self._open: dict[Role, Generator] = {}
        self._spawner = _Spawner()
        self._digest = bytes(64)
        self._state: Any = {"bit_generator": "PCG64", "state": {"inc": _INCREMENT}, "has_uint32": 0, "uinteger": 0}
        self.seek(*key)

    @property
    def data(self) -> Generator:
        """For the oracle."""
        return self._generator("data")

    @property
    def subject(self) -> Generator:
        return self._generator("subject")

    @property
    def learner(self) -> Generator:
        return self._generator("learner")

    @property
    def seed(self) -> int:
        """For randomness that lasts over all the trials under this key."""
        return int.from_bytes(blake2b(self._key, digest_size=16).digest())

    def seek(self, *key: object, number: int = 0) -> None:
        """Chooses the next trial."""
        self._key, self._number = repr(key).encode(), number

    def renew(self) -> None:
        """Begins the next trial. The global generators are set too, since a subject may use them."""
        self._digest = digest = blake2b(b"%b %d" % (self._key, self._number)).digest()
        self._number, self.trials, _latest.streams = self._number + 1, self.trials + 1, self
        for role in self._open:
            self._set(role)
        self._spawner.start, self._spawner.children, self._spawner.was_read = digest, 0, False
        self._set_globals()

    def forbid_copies_of_data(self) -> None:
        """For an oracle whose draws are counted, since a copy's would not be."""
        source = self.data
        assert isinstance(source, _Source)
        source.counted = True

    def words(self) -> dict[Role, int]:
        """How many 64-bit words this trial has taken from each generator."""
        return {role: _steps(self._start(role), rng.bit_generator.state) for role, rng in self._open.items()}

    def were_used(self) -> bool:
        """Whether this trial has drawn from any generator, the global ones too. Ask only once it is over."""
        following = random.random(), np.random.random()  # noqa: NPY002
        self._set_globals()
        globals_used = following != (random.random(), np.random.random())  # noqa: NPY002
        return globals_used or self._spawner.was_read or self._spawner.children > 0 or any(self.words().values())

    def _set_globals(self) -> None:
        np.random.seed(int.from_bytes(self._digest[48:52]))  # noqa: NPY002
        random.seed(int.from_bytes(self._digest[52:]))

    def _generator(self, role: Role) -> Generator:
        if role not in self._open:
            self._open[role] = self._around(role, PCG64)
            self._set(role)
        return self._open[role]

    def _around(self, role: Role, kind: Any) -> Generator:
        was_read, bits = self._spawner.was_read, kind(self._spawner)
        self._spawner.was_read = was_read  # only the subject's reading counts
        return Generator(bits) if role == "subject" else _Source(bits)

    def _start(self, role: Role) -> int:
        return int.from_bytes(self._digest[_SLICES[role]])

    def _set(self, role: Role) -> None:
        self._state["state"]["state"] = self._start(role)
        self._open[role].bit_generator.state = self._state


class _Spawner(ISpawnableSeedSequence):
    """Gives `rng.spawn` other children in every trial. Building a real `SeedSequence` takes longer than many trials."""

    start, children, was_read = b"", 0, False

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        self.was_read = True  # a subject may seed a generator of its own from `rng.bit_generator.seed_seq`
        return SeedSequence(int.from_bytes(self.start)).generate_state(n_words, dtype)

    def spawn(self, n_children: int) -> Any:
        first, self.children = self.children, self.children + n_children
        return [SeedSequence(int.from_bytes(self.start), spawn_key=(child,)) for child in range(first, self.children)]


class _Source(Generator):
    counted = False

    def __reduce__(self) -> Any:
        if self.counted:
            return _Refusing, (PCG64(0),)
        return _Source, (PCG64(self.integers(2**63, size=2)),)


class _Refusing(_Source):
    counted = True

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("_") or name == "counted":
            return super().__getattribute__(name)
        raise Misuse(
            "the subject drew from a copy of the oracle, or from one in another process, where the budget cannot count "
            "its examples. Draw the samples first, and pass those on"
        )


def _steps(start: int, state: Any) -> int:
    """The steps of PCG64 between two states, found bit by bit: 2^k steps change bit k and none below it."""
    end, multiplier, increment, steps = state["state"]["state"], _MULTIPLIER, _INCREMENT, 0
    for bit in range(128):
        if start == end:
            break
        if (start ^ end) >> bit & 1:
            start, steps = (start * multiplier + increment) % 2**128, steps + (1 << bit)
        multiplier, increment = multiplier**2 % 2**128, (multiplier + 1) * increment % 2**128
    return steps


@contextmanager
def globals_restored() -> Iterator[None]:
    """Leaves the caller's global generators as they were."""
    python, numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        _latest.streams = None
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002


def _sources() -> list[_Source]:
    streams: Streams | None = vars(_latest).get("streams")
    return [rng for rng in streams._open.values() if type(rng) is _Source] if streams else []


def _before_fork() -> None:
    _latest.seeds = [rng.integers(2**63, size=2) for rng in _sources()]


def _in_forked_child() -> None:
    for rng, seed in zip(_sources(), _latest.seeds, strict=True):
        rng.bit_generator.state = type(rng.bit_generator)(seed).state
        if rng.counted:
            rng.__class__ = _Refusing


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_forked_child)
