"""Whole instances: a family's problem, with parameters and a base learner."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.protocol import HypothesisClass
from impl.families import MarginalFamily
from impl.losses import ZERO_ONE, Loss
from impl.task import Task
from properties.pac.instance import Instance
from properties.strategies import free, hard
from properties.strategies.base_learners import KINDS, LearnerChoice, chosen_learner, is_learner, learner_of_kind
from properties.strategies.choices import drawn_rng, pick
from properties.strategies.planted import planted
from properties.strategies.ranges import DELTA, EPS, Range, between, grid, mostly_large
from properties.strategies.scene import Problem, ProblemFamily, Scene

# Below this, only the smallest covers with the largest delta stay within 2^53 examples.
_FINEST_USUAL_EPS = 1e-6
_CONSISTENT = KINDS[:3]
_STEPS = range(201)


@dataclass(frozen=True, eq=False)
class PacSetting:
    """The caller's choices, checked. `properties.pac.scope.Scope` describes them."""

    eps: Range = EPS
    delta: Range = DELTA
    loss: Loss | SearchStrategy[Loss] = ZERO_ONE
    classes: Sequence[HypothesisClass] | None = None
    learners: Sequence[LearnerChoice] | None = None
    marginals: MarginalFamily | None = None
    realizable: bool = False

    def __post_init__(self) -> None:
        grid(self.eps, "eps")
        grid(self.delta, "delta")
        if not (isinstance(self.loss, SearchStrategy) or (callable(self.loss) and hasattr(self.loss, "largest"))):
            raise ValueError(f"loss must be a loss, such as impl.MatrixLoss(...), or a strategy; got {self.loss!r}")
        if isinstance(self.loss, type):
            raise ValueError(f"pass a loss, not its class: {self.loss.__name__}()")
        if self.marginals is not None and not all(hasattr(self.marginals, n) for n in ("__contains__", "draw")):
            raise ValueError("marginals must be a family, such as impl.AllMarginals(points) or impl.BoundedDensity(m)")
        for name, given in {"classes": self.classes, "learners": self.learners}.items():
            if given is not None and not (isinstance(given, Sequence) and given):
                raise ValueError(f"{name} must be a list of at least one, not {given!r}")
        for hypotheses in self.classes or ():
            if isinstance(hypotheses, type) or not hasattr(hypotheses, "labelings"):
                raise ValueError(f"a class must be an object with a labelings(points) method, not {hypotheses!r}")
            if self.marginals is None and not hasattr(hypotheses, "draw_points"):
                raise ValueError(f"{hypotheses!r} does not name its points; pass marginals=impl.AllMarginals(points)")
        if any(map(is_learner, self.learners or ())) and len(self.classes or ()) != 1:
            raise ValueError("a learner serves one class: give exactly one, or give a function from class to learner")

    @cached_property
    def usual_eps(self) -> list[float]:
        """In decreasing order, without those at which few instances can run."""
        return [eps for eps in grid(self.eps) if eps >= _FINEST_USUAL_EPS] or grid(self.eps)

    @cached_property
    def deltas(self) -> list[float]:
        return mostly_large(grid(self.delta))


def families(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    """One strategy for each family, the simplest first."""
    of = partial(instances_of, setting)
    if setting.classes is not None:
        return [of(type(h).__name__, partial(_on_class, h, setting.marginals)) for h in setting.classes]
    if setting.marginals is not None:
        return [of("dense", partial(_on_class, None, setting.marginals))]
    found = [
        of("pair", hard.pair),
        of("light", hard.light, (*_CONSISTENT, "first", "unreliable")),
        of("lazy pair", partial(hard.behind_ladder, hard.pair), ("lazy",)),
        of("small", free.small),
        of("many", hard.many),
        of("lazy many", partial(hard.behind_ladder, hard.many), ("lazy",)),
        of("cube", hard.cube, _CONSISTENT),
        of("dense", partial(_on_class, None, None)),
    ]
    if setting.loss == ZERO_ONE:
        found.append(of("structured", lambda draw, scene: _on_class(draw(free.classes()), None, draw, scene)))
    else:
        found.append(of("detour", hard.detour, _CONSISTENT))
    if grid(setting.eps)[-1] < _FINEST_USUAL_EPS and setting.loss == ZERO_ONE and not setting.realizable:
        close_call = partial(hard.behind_ladder, partial(hard.beside_shared_errors, hard.pair), rungs_spent=(1,))
        found.append(of("finest", close_call, ("lazy",), finest=True))
    return found


@st.composite
def instances_of(
    draw: DrawFn,
    setting: PacSetting,
    name: str,
    family: ProblemFamily,
    kinds: Sequence[str] = KINDS,
    *,
    finest: bool = False,
    smooth: bool = False,
) -> Instance:
    """Instances of one family, with a base learner of one of these kinds unless the caller gave their own.

    eps and delta are round values, or if `smooth` any in their ranges.
    """
    if smooth:
        eps = between(setting.usual_eps, pick(draw, _STEPS) / 200)
        delta = between(setting.deltas, (pick(draw, _STEPS) / 200) ** 2)
    elif finest:
        eps, delta = grid(setting.eps)[-1], setting.deltas[0]
    else:
        eps, delta = pick(draw, setting.usual_eps), pick(draw, setting.deltas)
    loss = _drawn_loss(draw, setting)
    hypotheses, distribution = family(draw, Scene(eps, loss, setting.realizable))
    if setting.learners is not None:
        learner = chosen_learner(pick(draw, setting.learners), hypotheses, loss)
    else:
        learner = learner_of_kind(draw, pick(draw, kinds), hypotheses, distribution, loss, eps, delta)
    return Instance(Task(eps, delta, hypotheses, learner, loss), distribution, name)


def drawn_basics(draw: DrawFn, setting: PacSetting) -> tuple[float, float, Any]:
    """eps, delta and the loss, for a family that builds its own learner."""
    eps, loss = pick(draw, setting.usual_eps), _drawn_loss(draw, setting)
    return eps, pick(draw, setting.deltas), loss


def _drawn_loss(draw: DrawFn, setting: PacSetting) -> Loss:
    return draw(setting.loss) if isinstance(setting.loss, SearchStrategy) else setting.loss


def _on_class(hypotheses: HypothesisClass | None, family: MarginalFamily | None, draw: DrawFn, scene: Scene) -> Problem:
    marginal = None if family is None else family.draw(drawn_rng(draw))
    if hypotheses is None:
        hypotheses = free.dense(draw, scene, None if marginal is None else marginal.points)
    return hypotheses, planted(draw, scene, hypotheses, marginal)
