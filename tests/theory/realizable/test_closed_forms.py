import math
from fractions import Fraction as F

import pytest
import sympy

from theory import statement
from theory.evaluate import evaluate
from theory.realizable.cover_separation import LEAST_FAILURE
from theory.realizable.deleted_samples import LEAST_ERROR
from theory.realizable.paired_labels import LEAST_LOSS
from theory.realizable.private_lower_bounds import PUBLIC_FAILURE
from theory.realizable.proper_public_samples import PROPER_FAILURE
from theory.realizable.two_hypotheses import PADDED_FAILURE, PRIVATE_FAILURE

CASES = [
    (LEAST_LOSS, {"q": 3, "c": 4, "k": 3, "m": 2}),
    (LEAST_FAILURE, {"N": 6, "k": 2, "M": 3, "m": 2}),
    (LEAST_ERROR, {"d": 3, "p": F(1, 10), "tau": F(1, 4), "m": 2, "r": 1}),
    (PUBLIC_FAILURE, {"N": 3, "p": F(1, 5), "ratio": F(3, 2), "m": 3, "public": 2}),
    (PROPER_FAILURE, {"k": 4, "m": 6}),
    (PADDED_FAILURE, {"m": 5, "a": 1, "p": F(1, 2), "q": F(1, 5)}),
    (PRIVATE_FAILURE, {"m": 5, "ratio": 2, "p": F(1, 2), "q": F(1, 5)}),
]


def unrolled(node, at):
    """Term by term, since sympy's symbolic summation is slow here, and gets one of these wrong."""
    if isinstance(node, sympy.Sum):
        index, first, last = node.limits[0]
        return sum(unrolled(node.function, at | {index: sympy.S(i)}) for i in range(first, unrolled(last, at) + 1))
    return node.func(*(unrolled(part, at) for part in node.args)) if node.args else at.get(node, node)


@pytest.mark.parametrize(("form", "values"), CASES)
def test_both_evaluations_agree_with_sympy(form, values):
    expected = F(str(unrolled(form.formula, {s: sympy.S(values[s.name]) for s in form.formula.free_symbols})))
    assert form.exact(**values) == expected
    assert form.value(**values) == pytest.approx(expected, abs=1e-15)


def test_an_alternating_sum_survives_its_cancellation():
    # One example leaves 399 points unseen, and the terms reach 1e116.
    assert PROPER_FAILURE.value(k=400, m=1) == pytest.approx(1 - 1 / 400, abs=1e-15)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"m": 2.5}, "m must be a whole number"),
        ({"m": -1}, "needs m >= 0"),
        ({"p": math.nan}, "p must be a finite number"),
        ({"p": 0.9}, r"needs p \+ q <= 1"),
        ({"m": 10**9}, "terms, which is the limit"),
        ({"z": 1}, "takes a, m, p, q"),
    ],
)
def test_bad_values_are_named(values, message):
    with pytest.raises(ValueError, match=message):
        PADDED_FAILURE.value(**{"m": 5, "a": 1, "p": 0.5, "q": 0.2, **values})


def test_a_closed_form_is_evaluated_once_its_sizes_are_given():
    def names(**given):
        return [bound.name for bound, _ in evaluate(statement("realizable:6.27"), given)]

    assert names(eps=0.1) == ["n_proper", "n_pub", "R"]
    assert names(eps=0.1, k=4.0, m=6.0) == ["n_proper", "n_pub", "R", "least"]
    with pytest.raises(ValueError, match="least needs a value for m"):
        names(eps=0.1, k=4)


def test_a_sum_whose_weight_is_zero_is_skipped():
    # With p + q = 1 only one of the 1,001 inner sums counts, and all of them would be beyond the limit.
    assert PADDED_FAILURE.value(m=1000, a=1000, p=0.75, q=0.25) == pytest.approx(0.5)
