"""What one numbered result says, as printed and as checked."""

from dataclasses import dataclass
from typing import Literal

import sympy

from theory.bound import Bound
from theory.symbols import require_symbolic

AsPrinted = Literal["stands", "typo", "gap", "needs-assumption", "false", "open"]


@dataclass(frozen=True)
class Step:
    """An implication for z3: `claim` follows from `given` and the symbols' ranges, for all values."""

    text: str
    given: tuple[sympy.Basic, ...]
    claim: sympy.Basic

    def __post_init__(self) -> None:
        require_symbolic(f"the step {self.text!r}", *self.given, self.claim)


@dataclass(frozen=True)
class Fact:
    """A result taken from the literature without proof."""

    name: str
    source: str
    bound: Bound | None = None


@dataclass(frozen=True)
class Printed:
    """The paper's own formula for the explicit bound named `of`."""

    of: str
    formula: sympy.Expr
    big_o: bool = True
    when: str = ""


@dataclass(frozen=True)
class Erratum:
    """How the wording departs from what is checked, and the instance that shows it."""

    printed: str
    correct: str
    witness: str


@dataclass(frozen=True)
class Statement:
    """A result in its correct form. A bound may use the name of an earlier one as a parameter.

    `argued` lists the parts of the proof that rest on prose alone.
    """

    id: str
    title: str
    citation: str
    says: str
    assumes: tuple[str, ...] = ()
    printed: tuple[Printed, ...] = ()
    bounds: tuple[Bound, ...] = ()
    steps: tuple[Step, ...] = ()
    cited: tuple[Fact, ...] = ()
    argued: tuple[str, ...] = ()
    as_printed: AsPrinted = "stands"
    erratum: Erratum | None = None

    def __post_init__(self) -> None:
        if self.as_printed != "stands" and self.erratum is None:
            raise ValueError(f"{self.id} is marked {self.as_printed!r}, so it needs an erratum")
        if strays := {p.of for p in self.printed} - {bound.name for bound in self.bounds}:
            raise ValueError(f"{self.id} has no explicit bound named {', '.join(sorted(strays))}")
