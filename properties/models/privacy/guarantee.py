"""Semi-private learning (Definition 6.20) and uniform stability (Definition 10.1)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from hypothesis.strategies import SearchStrategy

from properties.engine.promise import Guarantee, NamesRanges, Narrowable, Promise
from properties.models.agnostic.guarantee import near_optimal
from properties.models.partial.guarantee import Partial
from properties.models.privacy.indistinguishable import Privacy, Stability
from properties.models.privacy.instances import Simple, alphas, with_alpha, with_beta
from properties.models.privacy.limits import require_chance
from properties.pac.instance import Instance
from properties.pac.likely import Likely
from properties.pac.scope import COMPLETES, Scope
from properties.storage.source import GENERATES
from properties.strategies import hard
from properties.strategies.families import PacSetting, instances_of
from properties.strategies.given import given_ranges
from properties.strategies.ranges import Range, grid

ALPHA: Range = (1e-4, 1.0)


@dataclass(frozen=True, kw_only=True, eq=False)
class SemiPrivate(Scope):
    """Agnostic, and `task.alpha`-differentially private in the labeled examples, whatever the unlabeled ones are.

    A listed instance that has its own `alpha` keeps it. With a positive `beta`, which the subject reads as `task.beta`,
    privacy is approximate: replacing an example takes an event's chance p to at most e^alpha p + beta.
    """

    alpha: Range = field(default=ALPHA, metadata=COMPLETES)
    beta: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_privacy(self.alpha, self.beta)

    def promises(self) -> list[Promise]:
        generated = all(given is None for given in (self.instances, self.classes, self.marginals))
        least_alpha = alphas(self.alpha)[-1]
        families = [
            *with_alpha(self.strategies(), self.alpha),
            *with_alpha(self._aimed(self._setting(realizable=False)) if generated else [], least_alpha),
        ]
        return [self.accuracy(with_beta(list(map(self._shifted, families)), self.beta)), self.privacy()]

    def accuracy(self, instances: Sequence[SearchStrategy[Instance]]) -> Likely:
        return Likely("risk at most OPT + eps", instances, near_optimal, budget=self.budget)

    def privacy(self) -> Privacy:
        strategies = self.strategies()

        def families(span: Range) -> list[SearchStrategy[Instance]]:
            return with_beta(list(map(self._shifted, with_alpha(strategies, span, large=True))), self.beta)

        simple = Simple(families, self.alpha, with_crowd=True)
        return Privacy(simple.after_generated(), simple, beta=self.beta)

    def _shifted(self, family: SearchStrategy[Instance]) -> SearchStrategy[Instance]:
        """Adds a public marginal and a learner to suit it, for both promises: a subject may rely on its learner."""
        return family

    def _aimed(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        """Where privacy, not noise, sets the sample size: many candidates, and the largest eps and delta."""
        setting = replace(setting, eps=grid(self.eps)[0], delta=grid(self.delta)[0])
        lazy_crowd = partial(hard.behind_ladder, hard.crowd, rungs_spent=(1,))
        return [
            instances_of(setting, "crowd", hard.crowd, ("first",)),
            instances_of(setting, "lazy crowd", lazy_crowd, ("lazy",)),
        ]


@dataclass(frozen=True, eq=False)
class Privately:
    """Any guarantee of accuracy, together with the privacy of `SemiPrivate`."""

    guarantee: Guarantee
    alpha: Range = field(default=ALPHA, kw_only=True, metadata=GENERATES)
    beta: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        _require_privacy(self.alpha, self.beta)
        if isinstance(self.guarantee, type) or not isinstance(self.guarantee, Guarantee):
            raise ValueError(f"Privately takes a guarantee, such as CAgnostic(), not {self.guarantee!r}")
        if isinstance(self.guarantee, Scope) and (reason := self.guarantee.why_not_private):
            raise ValueError(f"Privately cannot take {type(self.guarantee).__name__}: {reason}")

    def promises(self) -> list[Promise]:
        own: Sequence[Any] = self.guarantee.promises()
        accurate = [replace(one, instances=with_beta(with_alpha(one.instances, self.alpha), self.beta)) for one in own]
        simple = Simple(
            lambda span: with_beta(with_alpha(own[0].instances, span, large=True), self.beta),
            self.alpha,
            with_crowd=True,
        )
        partial_class = isinstance(self.guarantee, Partial)
        return [*accurate, Privacy(simple.after_generated(), simple, beta=self.beta, partial_class=partial_class)]

    def named_ranges(self) -> dict[str, Collection[float]]:
        inner = self.guarantee.named_ranges() if isinstance(self.guarantee, NamesRanges) else {}
        return {**inner, **given_ranges(self)}

    def rarest(self) -> Self | None:
        narrowed = self.guarantee.rarest() if isinstance(self.guarantee, Narrowable) else None
        return None if narrowed is None else replace(self, guarantee=narrowed)


@dataclass(frozen=True, kw_only=True, eq=False)
class Stable(Scope):
    """Agnostic, and replacing any one example moves the chance of any prediction by at most `task.alpha`."""

    alpha: Range = field(default=(1e-3, 0.25), metadata=COMPLETES)

    def __post_init__(self) -> None:
        super().__post_init__()
        grid(self.alpha, "alpha")

    def promises(self) -> list[Promise]:
        simple = Simple(partial(with_alpha, self.strategies(), large=True), self.alpha)
        return [
            Likely(
                "risk at most OPT + eps", with_alpha(self.strategies(), self.alpha), near_optimal, budget=self.budget
            ),
            Stability(simple.after_generated(), simple),
        ]


def _require_privacy(alpha: Range, beta: object) -> None:
    alphas(alpha)
    require_chance(beta, "beta")
