"""Hypothesis, used to generate, rebuild and shrink. An example is identified by the choices that its strategy made.

Only this file and `quick` import Hypothesis's internals, which is why the version is capped. They patch nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis.control import BuildContext
from hypothesis.errors import Flaky, StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData, Status
from hypothesis.internal.conjecture.engine import ConjectureRunner
from hypothesis.strategies import SearchStrategy

from properties.search.branches import Branch, Moves, Request, requesting
from properties.search.quick import Choice, Independent, QuickData

T = TypeVar("T")

_PATIENCE = 60  # repeats in a row after which a strategy is taken to be exhausted; ten rejections count as one


@dataclass(frozen=True, eq=False)
class Example(Generic[T]):
    """`nodes` holds each choice with its type and constraints, and `request` the branch that it was drawn from."""

    value: T
    strategy: SearchStrategy[T]
    nodes: Sequence[Any]
    request: Request

    @property
    def choices(self) -> tuple[Any, ...]:
        return tuple(node.value for node in self.nodes)

    @property
    def branch(self) -> Branch | None:
        return self.request.branch

    @property
    def is_listed(self) -> bool:
        """Whether the user gave this very instance, or what it is built on."""
        return self.request.listed or not self.nodes

    @cached_property
    def key(self) -> str:
        return repr((self.branch, self.choices))


class Child(NamedTuple, Generic[T]):
    """One of a brood. It `was_rebuilt` if a strategy around the `Movable` made something else of it."""

    value: T
    move: bytes
    was_rebuilt: bool


def drawn(
    strategy: SearchStrategy[T], random: Random | None, branch: Branch | None = None, start: Sequence[Any] = ()
) -> Example[T] | None:
    """Makes the choices in `start`, then random ones, or without `random` the simplest. None if they are rejected."""
    return _example(strategy, QuickData(random, start), branch)


def at_ends(strategy: SearchStrategy[T], random: Random, bottom: float, top: float) -> Example[T] | None:
    """With these shares of its numbers at the ends of their ranges. Chance alone seldom puts several there at once."""
    return _example(strategy, QuickData(random, (), (bottom, top)), None)


def rebuild(strategy: SearchStrategy[T], choices: Sequence[Any], branch: Branch | None = None) -> Example[T] | None:
    """The example that these choices make, or None if the strategy no longer takes them."""
    return _example(strategy, ConjectureData.for_choices(choices), branch)


def brood_of(parent: Example[T], moves: Moves) -> list[Child[T]]:
    """What these moves make of it. The strategy still adds to each what it would, or refuses it."""
    moving, choices = parent.request.moving, parent.choices
    assert moving is not None
    brood, data = [], QuickData(None, choices[: moving.start] + choices[moving.rest :])
    with BuildContext(data, wrapped_test=drawn), requesting(parent.branch) as request:
        for place, request.ready in moving.moved(moves).items():
            data.rewind()
            with suppress(StopTest, UnsatisfiedAssumption):
                value = data.draw(parent.strategy)
                brood.append(Child(value, moves[place].tobytes(), was_rebuilt=value is not request.ready))
    return brood


def example_of(child: Child[T], parent: Example[T]) -> Example[T]:
    """One of a brood, with the choices that would make it."""
    moving, nodes, move = parent.request.moving, parent.nodes, child.move
    assert moving is not None
    assert parent.branch is not None
    choice = Choice("bytes", move, {"min_size": len(move), "max_size": len(move)}, was_forced=False)
    request = Request(Branch("moved", parent.branch.number), moving=moving._replace(rest=moving.end + 1, move=move))
    return Example(child.value, parent.strategy, [*nodes[: moving.end], choice, *nodes[moving.rest :]], request)


class Examples(Generic[T]):
    """Distinct examples, the simplest first. Each is made when it is first reached, and kept."""

    def __init__(self, strategy: SearchStrategy[T], seed: int) -> None:
        if not isinstance(strategy, SearchStrategy):
            raise ValueError(f"instances must come from a Hypothesis strategy, not {strategy!r:.80}")
        self._strategy, self._random = strategy, Random(seed)
        self._found: dict[str, Example[T]] = {}
        self._extremes: dict[Branch, Example[T] | None] = {}
        self._misses = 0.0
        self._keep(drawn(strategy, None))

    def first(self, count: int) -> Iterator[Example[T]]:
        for index in range(count):
            while len(self._found) <= index and self._misses < _PATIENCE + 4 * len(self._found):
                self._keep(drawn(self._strategy, self._random))
            if not self._found:
                raise ValueError("a strategy of this guarantee generates no instances")
            if len(self._found) <= index:
                return
            yield next(islice(self._found.values(), index, None))

    def extremes(self) -> Iterator[Example[T]]:
        for branch in next(self.first(1)).request.offered("extreme"):
            if branch not in self._extremes:
                self._extremes[branch] = drawn(self._strategy, None, branch)
            if example := self._extremes[branch]:
                yield example

    def _keep(self, example: Example[T] | None) -> None:
        if example is None or example.key in self._found:
            self._misses += 1 if example else 0.1
        else:
            self._found[example.key] = example
            self._misses = 0 if example.nodes else float("inf")


def generate(strategy: SearchStrategy[T], count: int, seed: int) -> list[T]:
    return [example.value for example in Examples(strategy, seed).first(count)]


class Enough(Exception):
    """Ends a shrinking."""


def shrink(start: Example[T], still_fails: Callable[[Example[T]], bool]) -> Example[T]:
    """Offers `still_fails` ever simpler examples, each at most once, until there are none or it raises `Enough`."""
    built: dict[str, Example[T]] = {}
    answers = {repr(start.choices): True}

    def build(data: ConjectureData) -> None:
        if example := _example(start.strategy, data, start.branch):
            built[repr(example.choices)] = example
        elif not data.frozen:
            data.mark_invalid()

    def accepted(result: Any) -> bool:
        if result.status != Status.VALID:
            return False
        if (key := repr(result.choices)) not in answers:
            answers[key] = still_fails(built[key])
        return answers[key]

    # Every setting is explicit, since CI=true and a user's own profile change the defaults.
    chosen = settings(
        phases=[Phase.shrink],
        backend="hypothesis",
        database=None,
        deadline=None,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    runner = ConjectureRunner(build, settings=chosen, random=Random(0), ignore_limits=True)
    runner.provider = Independent
    if not accepted(first := runner.cached_test_function(start.choices)):
        return start
    shrinker = runner.new_shrinker(first, accepted)  # type: ignore[arg-type]
    with suppress(Enough, Flaky):  # only a strategy that is itself random is flaky
        shrinker.shrink()
    key = repr(shrinker.shrink_target.choices)
    return start if key == repr(start.choices) else built[key]


def falsify(strategy: SearchStrategy[T], test: Callable[[T], object], count: int, seed: int) -> int:
    """Run `test` on distinct examples, and say how many `assume` let through. An error comes from a shrunk one."""
    errors: dict[str, Exception] = {}
    ran = 0

    def fails(example: Example[T]) -> bool:
        nonlocal ran
        try:
            with BuildContext(ConjectureData.for_choices(()), wrapped_test=falsify):
                test(example.value)
            ran += 1
        except UnsatisfiedAssumption:
            pass
        except Exception as error:
            errors[example.key] = error
        return example.key in errors

    for example in Examples(strategy, seed).first(10 * count):
        if fails(example):
            simplest = shrink(example, fails)
            errors[simplest.key].add_note(f"Falsified by {simplest.value!r}")
            raise errors[simplest.key]
        if ran == count:
            break
    return ran


def _example(strategy: SearchStrategy[T], data: ConjectureData, branch: Branch | None) -> Example[T] | None:
    with (
        suppress(StopTest, UnsatisfiedAssumption),
        BuildContext(data, wrapped_test=drawn),
        requesting(branch) as request,
    ):
        value = data.draw(strategy)
        return Example(value, strategy, data.made if isinstance(data, QuickData) else tuple(data.nodes), request)
    return None
