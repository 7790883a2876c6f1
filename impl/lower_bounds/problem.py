"""The arguments of `best_possible`, checked, and apart from the sample size."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from impl.checks import require_count
from impl.classes.protocol import HypothesisClass
from impl.distributions import Distribution
from impl.learners.consistent import FirstConsistent
from impl.losses import ZERO_ONE
from impl.lower_bounds import exact
from impl.lower_bounds.actions import Actions, Choices, Functions
from impl.lower_bounds.enumeration import Adversary, Observations
from impl.lower_bounds.exact import Law, fraction
from impl.task import Task

MOST_ALPHA = 20

AnyDistribution: TypeAlias = Distribution | Mapping[Any, Any]


class DecisionProblem:
    def __init__(
        self,
        distributions: Iterable[AnyDistribution],
        *,
        prior: Sequence[Any] | None = None,
        hypotheses: HypothesisClass | None = None,
        proper: bool = False,
        loss: Any = ZERO_ONE,
        labels: Sequence[float] | None = None,
        actions: Iterable[Any] | None = None,
        eps: Any = None,
        alpha: Any = None,
        ratio: Any = None,
        public: int = 0,
        adversary: Adversary | None = None,
        drawn_from: Sequence[AnyDistribution] | None = None,
    ) -> None:
        if isinstance(distributions, Distribution | Mapping):
            raise ValueError("give a list of distributions, even if there is only one")
        given, self.public = list(distributions), require_count("public", public, 0)
        labeled = actions is None or self.public > 0
        self.laws = [exact.law_of(each, labeled=labeled) for each in given]
        self.sources = self.laws if drawn_from is None else [exact.law_of(e, labeled=labeled) for e in drawn_from]
        if not given:
            raise ValueError("give at least one distribution")
        even = [Fraction(1, len(given))] * len(given)
        self.prior = even if prior is None else exact.normalised("the prior's weights", prior)
        if not len(given) == len(self.prior) == len(self.sources):
            raise ValueError(f"prior and drawn_from need one entry for each of the {len(given)} distributions")
        if proper and hypotheses is None:
            raise ValueError("proper learners need a class: pass hypotheses")
        if eps is not None and (eps := fraction("eps", eps)) < 0:
            raise ValueError(f"eps must not be negative, but is {eps}")
        self.eps, self.ratios, self.adversary, self._loss = eps, _ratios(alpha, ratio), adversary, loss
        if self.ratios and adversary is not None:
            raise ValueError("privacy and an adversary cannot be combined, since samples would differ in size")
        self.actions: Actions
        if actions is None:
            self.actions = Functions(self.laws, hypotheses, loss, labels, eps, proper=proper, private=bool(self.ratios))
        elif hypotheses is not None or labels is not None:
            raise ValueError("actions take the place of hypotheses and labels, so give one or the other")
        else:
            self.actions = Choices(given, actions, loss, eps)

    @cached_property
    def marginals(self) -> list[Law]:
        """The laws of the public examples."""
        if not self.public:
            return [{None: Fraction(1)}] * len(self.laws)
        return [exact.merged((point, mass) for (point, _), mass in law.items()) for law in self.laws]

    @property
    def task(self) -> Task:
        """What a reduction is told. A task needs an eps and a delta in (0, 1), so 1/8 stands in where there is none."""
        eps = float(self.eps) if self.eps is not None and 0 < self.eps < 1 else 1 / 8
        model = {"alpha": math.log(self.ratios[0])} if self.ratios else {}
        rivals: Any = self.actions.rivals
        return Task(eps, 1 / 8, rivals, rivals and FirstConsistent(rivals), self._loss, model)

    def observations(self, size: int) -> Observations:
        size = require_count("size", size, 0)
        return Observations(self.sources, size, self.marginals, self.public, self.adversary, private=bool(self.ratios))


def _ratios(alpha: Any, ratio: Any) -> tuple[Fraction, ...]:
    """None without privacy. e^alpha is irrational, and the values fall as it grows, so two fractions enclose them."""
    if alpha is not None and ratio is not None:
        raise ValueError("give alpha or ratio = e^alpha, not both")
    if alpha is not None:
        if not 0 <= fraction("alpha", alpha) <= MOST_ALPHA:
            raise ValueError(f"alpha must lie in [0, {MOST_ALPHA}], not {alpha}")
        return exact.around_exp(fraction("alpha", alpha)) if alpha else (Fraction(1),)
    if ratio is not None and not 1 <= fraction("ratio", ratio) <= math.exp(MOST_ALPHA):
        raise ValueError(f"ratio must lie in [1, e^{MOST_ALPHA}], not {ratio}")
    return () if ratio is None else (fraction("ratio", ratio),)
