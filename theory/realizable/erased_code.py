"""Proposition 6.1: with infinitely many labels, a little noise can erase what made a class learnable."""

from sympy import Abs, And, Rational, Symbol, log, symbols

from theory.bound import Bound
from theory.closed_form import ClosedForm
from theory.realizable import cite
from theory.realizable.unseen_points import BERNOULLI, FOR_EVERY_SIZE, UNSEEN, k, m, u
from theory.results import Scope, Statement, Step

power, bits, code, loss = symbols("power bits code loss", positive=True)
mean, chance, opt = symbols("mean chance opt", nonnegative=True)
y = Symbol("y", real=True)

MOST_OPT = Bound("OPT", 2 ** (-bits * power), "the most that OPT can be", whole=False)
LEAST_LOSS = ClosedForm(
    "least",
    UNSEEN / 2**power,
    "the best learner's expected loss |predicted - true|^power from m examples on k points",
    requires=(k >= 1, power >= 1),
    counts=("k", "m", "power"),
)

PROPOSITION_6_1 = Statement(
    id="realizable:6.1",
    title="Lower bound for infinite labels",
    citation=cite("Proposition 6.1", "Proposition 20, page 25"),
    says=(
        "For each binary f on k points, let h_f add to f a number below 2^-bits that spells out f. One example "
        "identifies h_f. Labelled by a random f itself, OPT is tiny, yet on k >= 2m points every learner has "
        "expected loss at least 1/4 under absolute loss and 1/8 under square loss."
    ),
    bounds=(MOST_OPT, LEAST_LOSS),
    steps=(
        Step(
            "h_f is off by its code, which is below 2^-bits, so OPT is at most that to the power of the loss",
            given=(log(code) <= -bits * log(2), log(loss) <= power * log(code)),
            claim=log(loss) <= log(MOST_OPT.formula),
        ),
        Step(
            "against a fair bit no real answer does better than 1/2, which loses 1/2 or, squared, 1/4",
            given=(),
            claim=And((Abs(y) + Abs(y - 1)) / 2 >= Rational(1, 2), (y**2 + (y - 1) ** 2) / 2 >= Rational(1, 4)),
        ),
        Step(
            "with k >= 2m the loss is at least half of that, as printed, so it exceeds OPT + 1/32 with chance 1/16",
            given=(u >= 1 - m / k, k >= 2 * m, mean >= u / 4, 32 * opt <= 1, mean <= chance + opt + Rational(1, 32)),
            claim=And(u >= Rational(1, 2), chance >= Rational(1, 16)),
        ),
    ),
    cited=(BERNOULLI,),
    argued=(
        FOR_EVERY_SIZE + "an unseen point's label being independent of the sample",
        "absolute and square loss are computed; any other continuous loss rests on the paper's argument",
    ),
    as_printed="stands",
    scope=Scope(
        "analogue",
        "The class is on k points, with k growing with the number of examples. The paper's is the union of these over "
        "all k.",
    ),
)
