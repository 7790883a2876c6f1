"""A claim as data: a statement, the subjects that meet its guarantees, and the mutants that must not.

pytest, `slack`, the report and the generated pages all read this one object.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol, runtime_checkable

from properties.engine.profiles import PROFILES, chosen_profile
from properties.engine.promise import Guarantee, Subject, name_of
from properties.evidence import Evidence
from properties.weakenings import check_weakenings
from theory import Statement, usage


@dataclass(frozen=True)
class Check:
    """One pytest item. One that is not `decisive` adds evidence, but cannot pass a claim by itself."""

    name: str
    run: Callable[[Evidence], object]
    decisive: bool = True
    in_quick_profile: bool = True


@runtime_checkable
class ClaimPart(Protocol):
    def checks(self) -> Iterator[Check]: ...


@dataclass(frozen=True)
class Refutes:
    """Each mutant, a wrong variant of a subject, breaks the guarantee. One that passes or crashes fails the claim."""

    guarantee: Guarantee
    mutants: Mapping[str, Subject]

    def __post_init__(self) -> None:
        if isinstance(self.guarantee, type) or not hasattr(self.guarantee, "promises"):
            raise ValueError(f"expected a guarantee, such as Agnostic(), not {self.guarantee!r}")
        if not (isinstance(self.mutants, Mapping) and all(map(callable, self.mutants.values()))):
            raise ValueError(f"mutants must be a dict from each mistake to its subject, not {self.mutants!r}")

    def checks(self) -> Iterator[Check]:
        for name, mutant in self.mutants.items():
            yield Check(
                f"mutant[{name}]", partial(Evidence.refutes, name=name, mutant=mutant, guarantee=self.guarantee)
            )


@dataclass(frozen=True)
class Holds:
    """The subject meets the guarantee, and each of `mutants` breaks it. `what` is the ledger's sentence for this."""

    subject: Subject
    guarantee: Guarantee
    what: str = ""
    mutants: Mapping[str, Subject] = field(default_factory=dict, kw_only=True)

    def __post_init__(self) -> None:
        if not (callable(self.subject) and isinstance(self.what, str)):
            raise ValueError("write Holds(subject, guarantee, what, mutants={...}), where the subject is a function")
        Refutes(self.guarantee, self.mutants)

    def checks(self) -> Iterator[Check]:
        holds = partial(Evidence.holds, subject=self.subject, guarantee=self.guarantee, what=self.what)
        yield Check(f"holds[{name_of(self.subject)}]", holds)
        yield from Refutes(self.guarantee, self.mutants).checks()


@dataclass(frozen=True, init=False, eq=False)
class Claim:
    """A statement and what is checked of it. Assign it to a name at the top level of a file, and pytest runs it.

    The statement's proof is always checked, and in the deep profile so are the weakenings of its bounds. Where a file
    has one claim, its test functions are that claim's too.
    """

    statement: Statement
    parts: tuple[ClaimPart, ...]

    def __init__(self, statement: Statement, *parts: ClaimPart) -> None:
        if not isinstance(statement, Statement):
            raise ValueError(f"a claim starts with a theory.Statement, not {statement!r}")
        if strays := [part for part in parts if not isinstance(part, ClaimPart)]:
            raise ValueError(f"{statement.id}: each part of a claim is a Holds or a Refutes, not {strays[0]!r}")
        object.__setattr__(self, "statement", statement)
        object.__setattr__(self, "parts", parts)

    @property
    def mark(self) -> Any:
        """Decorates a test that belongs to this claim, in a file that has several."""
        import pytest

        return pytest.mark.pac_claim(self.statement)

    def checks(self) -> Iterator[Check]:
        yield Check("proof", self._proof, decisive=bool(self.statement.steps or self.statement.derivation))
        for part in self.parts:
            yield from part.checks()
        if self.statement.printed or self.statement.remarks:
            yield Check("audit", Evidence.audit, decisive=False, in_quick_profile=False)

    def _proof(self, evidence: Evidence) -> None:
        __tracebackhide__ = True
        evidence.proof()
        if chosen_profile(None) is PROFILES["deep"]:
            runs = [(part.subject, part.guarantee) for part in self.parts if isinstance(part, Holds)]
            with usage.unnoted():
                check_weakenings(evidence, runs)
