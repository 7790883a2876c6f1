"""What one numbered result says, as printed and as checked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

import sympy

from theory.bound import Bound
from theory.notebook import statement_card
from theory.remarks import LowerBound, OutsideTheTotal, Remark
from theory.symbols import require_symbolic

AsPrinted = Literal["ungraded", "stands", "typo", "gap", "needs-assumption", "false", "open"]


@dataclass(frozen=True)
class Step:
    """An implication for z3: `claim` follows from `given` and the symbols' ranges, for all values."""

    text: str
    given: tuple[sympy.Basic, ...]
    claim: sympy.Basic

    def __post_init__(self) -> None:
        require_symbolic(f"the step {self.text!r}", *self.given, self.claim)


@dataclass(frozen=True)
class Cited:
    """A result taken from the literature without proof."""

    name: str
    source: str
    bound: Bound | None = None


@dataclass(frozen=True)
class Printed:
    """The paper's own formula for the explicit bound named `of`.

    `when` is for readers. The audit reads the fields after it, which say the same in its terms.
    """

    of: str
    formula: sympy.Expr
    big_o: bool = True
    when: str = ""
    given: tuple[str, ...] = ()  # conditions, as `compare` takes them
    lower: bool = False  # a lower bound, which the explicit one must reach
    binary: bool = False  # for any binary class, so that Pi(m) = 2^m
    unrounded: bool = False  # for values at which the explicit bound has nothing to round up


@dataclass(frozen=True)
class Omission:
    """The term that the paper's formula for the bound named `of` lacks, up to a constant."""

    of: str
    term: sympy.Expr


@dataclass(frozen=True)
class Erratum:
    """How the wording departs from what is checked, and the instance that shows it.

    `printed` quotes the paper, in its own symbols. `credit` says what of the correction is the authors' own.
    """

    printed: str
    correct: str
    witness: str
    omits: tuple[Omission, ...] = ()
    credit: str = ""


@dataclass(frozen=True)
class ClaimScope:
    """That the checks concern something other than the result itself, and what that is."""

    kind: Literal["analogue", "variant", "shortcut", "conjecture"]
    what: str


@dataclass(frozen=True)
class Statement:
    """A result in its correct form. A bound may use the name of an earlier one as a parameter.

    `argued` lists the parts of the proof that rest on prose alone, and `slips` the paper's harmless ones.
    `derivation` states the result formally and proves it, as `theory.derive` takes it. `not_derived` names what of
    the result the derivation assumes or leaves out. The derivation is then only `proved`.
    """

    id: str
    title: str
    citation: str
    says: str
    assumes: tuple[str, ...] = ()
    printed: tuple[Printed, ...] = ()
    bounds: tuple[Bound, ...] = ()
    steps: tuple[Step, ...] = ()
    cited: tuple[Cited, ...] = ()
    argued: tuple[str, ...] = ()
    as_printed: AsPrinted = "ungraded"
    erratum: Erratum | None = None
    scope: ClaimScope | None = None
    slips: tuple[str, ...] = ()
    remarks: tuple[Remark | LowerBound | OutsideTheTotal, ...] = ()  # for the audit
    derivation: Callable[[Any, Any], Any] | tuple[Callable[[Any, Any], Any], ...] | None = None
    not_derived: str = ""

    def __post_init__(self) -> None:
        if self.as_printed not in get_args(AsPrinted):
            raise ValueError(f"as_printed is one of {', '.join(get_args(AsPrinted))}, not {self.as_printed!r}")
        if self.is_disputed and self.erratum is None:
            raise ValueError(f"{self.id} is marked {self.as_printed!r}, so it needs an erratum")
        if self.not_derived and self.derivation is None:
            raise ValueError(f"{self.id} says what its derivation leaves out, but has no derivation")
        omissions = self.erratum.omits if self.erratum else ()
        if strays := ({p.of for p in self.printed} | {o.of for o in omissions}) - {bound.name for bound in self.bounds}:
            raise ValueError(f"{self.id} has no explicit bound named {', '.join(sorted(strays))}")

    @property
    def is_disputed(self) -> bool:
        """Whether the paper's wording was found wanting, or is a conjecture."""
        return self.as_printed not in ("ungraded", "stands")

    def _repr_html_(self) -> str:
        return statement_card(self)
