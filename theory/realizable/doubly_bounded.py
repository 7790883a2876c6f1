"""Theorem 7.2: when every loss between distinct labels lies in [A, B], there is no factor on OPT."""

from sympy import Min, symbols

from theory.bound import Bound
from theory.cited import HOEFFDING, HOEFFDING_TAIL
from theory.realizable import cite
from theory.realizable.discretization import LABELED, c1
from theory.realizable.finite_labels import A
from theory.realizable.non_uniform_cover import asked
from theory.results import Erratum, Printed, Statement, Step
from theory.symbols import OPT, B, K, Pi, delta, eps, m, n

near, disagreement = symbols("near disagreement", nonnegative=True)

RADIUS = Bound("radius", Min(A * eps / (2 * B * c1), A / 2), "of the discretization", requires=(A <= B,), whole=False)
UNLABELED = Bound("m_U", n(c1 * RADIUS.formula, delta / 2), "unlabeled examples", requires=RADIUS.requires)
COVER_SIZE = Bound("K", Pi(UNLABELED.formula), "hypotheses in the cover, at most", requires=RADIUS.requires)
_accuracy, _missed = asked(UNLABELED)

THEOREM_7_2 = Statement(
    id="realizable:7.2",
    title="Doubly bounded loss",
    citation=cite("Theorem 7.2"),
    says=(
        "Let every loss between distinct labels lie in [A, B], on any number of labels, and for each e let some "
        "e-discretization of H be learnable to error c1 e. Algorithm 1 on the one at `radius`, with m_U "
        "unlabeled and m_L labeled examples, has risk at most OPT + eps with probability at least 1 - delta."
    ),
    assumes=("n(a, delta) examples give error a on the discretization, at a = c1 radius; Pi is its growth function",),
    printed=(Printed("radius", A * eps / (4 * B), when="in the proof, which takes c1 = 1"),),
    bounds=(RADIUS, UNLABELED, COVER_SIZE, LABELED),
    steps=(
        Step(
            "the radius is below every loss between distinct labels, so the discretization holds the best hypothesis",
            given=RADIUS.requires,
            claim=RADIUS.formula < A,
        ),
        Step(
            "a small loss against the best hypothesis means rare disagreement, hence risk at most OPT + eps/2",
            given=(A * disagreement <= _accuracy, near <= OPT + B * disagreement, *RADIUS.requires),
            claim=near <= OPT + eps / 2,
        ),
        Step(
            "with m_L examples, the chance that any of K hypotheses eps/2 worse ties with it is at most delta/2",
            given=(m >= LABELED.formula,),
            claim=K * HOEFFDING_TAIL.at(t=eps / 2, width=2 * B) <= delta - _missed,
        ),
    ),
    cited=(HOEFFDING,),
    argued=(
        "the two samples are independent, so K may be the size of the cover actually built",
        "a discretization below radius A is the class itself, so if it exists an agnostic learner learns it",
    ),
    as_printed="needs-assumption",
    erratum=Erratum(
        printed="Agnostic learnability implies discrete learnability, for every class.",
        correct=(
            "The converse holds if discretizations exist, as in Theorem 6.6. The forward direction stands; its "
            "proof's radius should be divided by the c1 of Definition 6.4."
        ),
        witness=(
            "All constant functions with natural-number labels, under 0-1 loss. The most frequent label learns them "
            "agnostically, but below radius 1 the only cover is the class itself, which has infinitely many labels."
        ),
    ),
)
