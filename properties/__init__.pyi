from . import strategies
from .claim import Claim, Holds, Refutes
from .engine.calling import at_most
from .engine.verdict import Verdict
from .examining import check, examine, replay
from .kinds import InExpectation, Probably
from .measure.constant import best_constant
from .measure.scaling_fit import scaling
from .measure.slack_search import slack
from .models.agnostic.guarantee import Agnostic, Realizable
from .models.bandits.best_arm import BestArm
from .models.bandits.guarantee import BanditRegret
from .models.boosting.guarantee import Boosting
from .models.covariate_shift.guarantee import ClassShift, CovariateShift
from .models.covers.non_uniform import NonUniformCover
from .models.covers.uniform import FractionalCover, UniformCover
from .models.discretization.guarantee import CAgnostic
from .models.doubly_bounded.guarantee import DoublyBounded
from .models.experts.guarantee import Regret
from .models.fairness.guarantee import MetricFair
from .models.malicious.guarantee import MaliciousNoise
from .models.means.estimation import MeanEstimation
from .models.means.interval import MeanInterval
from .models.mistakes.guarantee import MistakeBound
from .models.partial.guarantee import Partial
from .models.privacy.differential import DifferentialPrivacy
from .models.privacy.guarantee import Privately, SemiPrivate, Stable
from .models.privacy.loss import privacy_loss
from .models.reported.coverage import Coverage
from .models.reported.risk import RiskBound
from .models.robust.guarantee import Robust
from .models.statistical_queries.guarantee import StatisticalQueries
from .mutation import swapped
from .pac.budget import Budget
from .pac.instance import Instance
from .pac.likely import Likely
from .parametrize import parametrize_with_checks

__all__ = [
    "Agnostic",
    "BanditRegret",
    "BestArm",
    "Boosting",
    "Budget",
    "CAgnostic",
    "Claim",
    "ClassShift",
    "CovariateShift",
    "Coverage",
    "DifferentialPrivacy",
    "DoublyBounded",
    "FractionalCover",
    "Holds",
    "InExpectation",
    "Instance",
    "Likely",
    "MaliciousNoise",
    "MeanEstimation",
    "MeanInterval",
    "MetricFair",
    "MistakeBound",
    "NonUniformCover",
    "Partial",
    "Privately",
    "Probably",
    "Realizable",
    "Refutes",
    "Regret",
    "RiskBound",
    "Robust",
    "SemiPrivate",
    "Stable",
    "StatisticalQueries",
    "UniformCover",
    "Verdict",
    "at_most",
    "best_constant",
    "check",
    "examine",
    "parametrize_with_checks",
    "privacy_loss",
    "replay",
    "scaling",
    "slack",
    "strategies",
    "swapped",
]
