"""What a claim's tests call to check something and enter it in the ledger under its true name."""

import zlib
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, Literal, TypeVar, get_args

import numpy as np
from hypothesis.strategies import SearchStrategy
from numpy.random import Generator
from sympy.logic.boolalg import BooleanAtom

from impl.checks import require_count
from properties.engine.profiles import PROFILES, chosen_profile, chosen_seed
from properties.engine.promise import Guarantee, Subject
from properties.engine.sequential import FALSE_ALARM
from properties.engine.verdict import Verdict
from properties.examining import Prepared, examine
from properties.search.examples import falsify
from theory import Bound, Refused, Statement, Step, derive, prove, usage
from theory.findings import check
from theory.sources.statements.papers import links_of
from theory.weakenings import Weakening, against_proofs

T = TypeVar("T")
Recordable = Literal["exact", "sampled", "cited", "argued"]

_EARNED_BY = {
    "derived": "the check of a statement's `derivation`",
    "proved": "the proof of one of a statement's `steps`",
    "audited": "the audit of a statement's bounds",
}
_prepared = lru_cache(maxsize=1)(Prepared)


class Evidence:
    """One test's findings. The plugin passes it as the `evidence` fixture, and keeps its entries if the test passes.

    The statement and the entries cannot be set, so `derived`, `proved` and `audited` come only from their checkers.
    """

    def __init__(self, statement: Statement, test: str) -> None:
        self._statement, self._test = statement, test
        self._entries: list[dict[str, Any]] = []
        self.mutants: dict[str, bool] = {}
        self.false_alarm = 0.0
        self.undecided = False
        self.held: list[tuple[Subject, Guarantee, str]] = []

    @property
    def statement(self) -> Statement:
        return self._statement

    @property
    def entries(self) -> list[dict[str, Any]]:
        """A copy."""
        return list(map(dict, self._entries))

    @cached_property
    def rng(self) -> Generator:
        """Follows from the run's seed and the test's name, whatever else runs and wherever."""
        return np.random.default_rng([chosen_seed(None), zlib.crc32(f"{self.statement.id} {self._test}".encode())])

    def record(self, kind: Recordable, what: str) -> None:
        """Enter what this test's own assertions show, or what it takes on trust. The ledger marks it as `recorded`."""
        __tracebackhide__ = True
        if kind not in get_args(Recordable):
            instead = f"only {_EARNED_BY[kind]} enters it" if kind in _EARNED_BY else "there is no such kind"
            raise ValueError(f"cannot record {kind!r}: {instead}. A test may record {', '.join(get_args(Recordable))}")
        if not (isinstance(what, str) and what.strip()):
            raise ValueError(f"say in words what was found, not {what!r}")
        self._enter(kind, what, recorded=True)

    def proof(self) -> None:
        """Check the statement's derivation and steps, and enter what it takes on trust."""
        __tracebackhide__ = True
        if self.statement.derivation:
            try:
                derived = derive(self.statement.derivation)
            except Refused as refusal:
                self.undecided = refusal.undecided
                raise
            what = " ".join(derived.goals)
            if self.statement.not_derived:
                what = f"a part of the result, by the kernel: {what} Not derived: {self.statement.not_derived}."
            what += " The derivation lists its hypotheses and axioms, and pacverify show prints it."
            self._enter(self._kind_of_derivation, what, derivation=str(derived))
        for step in self.statement.steps:
            proof = prove(step)
            self.undecided = proof.status == "unknown"
            _require(proof.status == "proved", f"{step.text}: {proof}")
            assumed = f" (for {', '.join(proof.assumed)})" if proof.assumed else ""
            self._enter("proved", step.text + assumed)
            for bound in self.statement.bounds:
                if _quotes(step, bound):
                    usage.note(bound)
        for fact in self.statement.cited:
            self._enter("cited", f"{fact.name} ({fact.source})")
        for text in self.statement.argued:
            self._enter("argued", text)

    @usage.unnoted()
    def weaken(self, weakening: Weakening) -> str:
        """What becomes of the proofs with a bolder bound. One with which the derivation goes through is entered."""
        fate = against_proofs(self.statement, weakening)
        if fate == "enough":
            better = f"{weakening.bound.name} = {weakening.formula}"
            self._enter(self._kind_of_derivation, f"a better bound: the derivation also goes through with {better}")
        return fate

    @usage.unnoted()  # it compares a bound only up to a constant
    def audit(self) -> None:
        """Hold the statement's bounds against the printed ones, the lower bounds and the paper's own remarks."""
        __tracebackhide__ = True
        for link in links_of(self.statement):
            finding = check(link)
            self.undecided = finding.outcome == "undecided"
            _require(finding.outcome == "passed", str(finding))
            answer = finding.answer
            why = [answer.reason, answer.divergence] if answer.status == "fails" else []
            found = [f"{link.name}: {answer.status}", answer.claim, *why]
            self._enter("audited", "; ".join(filter(None, found)))

    def holds(self, subject: Subject, guarantee: Guarantee, what: str = "") -> Verdict:
        """The subject must pass."""
        __tracebackhide__ = True
        self.held.append((subject, guarantee, what))
        is_deep = chosen_profile(None) is PROFILES["deep"]  # its instances are too many to keep
        verdict = examine(subject, guarantee if is_deep else _reusing(guarantee))
        self.false_alarm += verdict.false_alarm
        self.undecided = verdict.status == "undecided"
        _require(verdict.status == "passed", str(verdict))
        what = what or f"{verdict.subject} meets {verdict.guarantee}"
        self._enter("sampled" if verdict.trials else "exact", f"{what}: {verdict.coverage}")
        return verdict

    @usage.unnoted()
    def refutes(self, name: str, mutant: Subject, guarantee: Guarantee) -> Verdict:
        """The mutant must be refuted, and for breaking the promise: one that merely crashes shows no power."""
        __tracebackhide__ = True
        verdict = examine(mutant, _reusing(guarantee), profile="default", shrink=False)
        crashed = verdict.witness is not None and verdict.witness.error is not None
        caught = verdict.status == "refuted" and not crashed
        self.mutant(name, caught=caught, detail="" if caught else str(verdict))
        return verdict

    def mutant(self, name: str, *, caught: bool, detail: str = "") -> None:
        """Count a mutant that was judged some other way, such as exactly. A survivor fails the claim."""
        __tracebackhide__ = True
        self.mutants[name] = bool(caught) and self.mutants.get(name, True)
        _require(caught, f"the mutant {name!r} survived\n{detail}")

    def for_all(
        self, what: str, strategy: SearchStrategy[T], test: Callable[[T], object], *, examples: int = 50
    ) -> None:
        """`test` asserts something exact about each generated example. `examples` is for the default profile.

        Returning False fails as an assertion does. An example that `hypothesis.assume` rejects is not counted.
        """
        __tracebackhide__ = True

        def asserted(example: T) -> None:
            __tracebackhide__ = True
            answer = test(example)
            _require(
                not isinstance(answer, bool | np.bool_ | BooleanAtom) or answer, f"{what}: the test returned False"
            )

        count = max(5, examples * chosen_profile(None).instances // PROFILES["default"].instances)
        ran = falsify(strategy, asserted, count, int(self.rng.integers(2**48)))
        self.undecided = not ran
        _require(ran, f"{what}: assume() rejected all the cases, so move the condition into the strategy")
        self._enter("exact", f"{what}, on {ran} generated case{'' if ran == 1 else 's'}")

    def matches(self, what: str, predicted: float, event: Callable[[Generator], Any], *, trials: int = 2000) -> None:
        """Running code must show `event` as often as computed: a two-sided exact binomial test."""
        __tracebackhide__ = True
        from scipy.stats import binom  # slow to import

        require_count("trials", trials)
        seen = sum(bool(event(self.rng)) for _ in range(trials))
        tail = min(binom.cdf(seen, trials, predicted), binom.sf(seen - 1, trials, predicted))
        self.false_alarm += FALSE_ALARM
        found = f"{what}: {seen:,} of {trials:,} trials, against a computed chance of {predicted:.3g}"
        _require(tail > FALSE_ALARM / 2, found)
        self._enter("sampled", found)

    @property
    def _kind_of_derivation(self) -> str:
        return "proved" if self.statement.not_derived else "derived"

    def _enter(self, kind: str, what: str, **more: object) -> None:
        self._entries.append({"kind": kind, "what": what, **more})


@usage.unnoted()
def _quotes(step: Step, bound: Bound) -> bool:
    cases = {bound.formula, *usage.special_cases(bound.formula)}
    forms = cases | {Bound(bound.name, case).quoted for case in cases}
    return any(part.has(*forms) for part in (*step.given, step.claim))


def _reusing(guarantee: Any) -> Prepared:
    """Mutants run against one guarantee in turn, and generating instances would be most of their cost."""
    try:
        hash(guarantee)
    except TypeError:
        return Prepared(guarantee)
    return _prepared(guarantee)


def _require(condition: object, message: str) -> None:
    __tracebackhide__ = True
    if not condition:
        raise AssertionError(message)
