import math
from itertools import pairwise

import pytest
from hypothesis import strategies as st

from impl import TooLarge
from properties import InExpectation, Probably, Regret, examine
from properties.engine.sequential import FALSE_ALARM
from properties.measure import constant
from properties.measure.constant import best_constant


def in_the_subject(c):
    """Fails with chance 0.1 (need / c)^4, so the best constant is the greatest need, 3."""

    def trial(subject, instance, rng, size):
        return rng.random(size) >= 0.1 * (instance["need"] / subject()) ** 4

    return lambda: c, Probably(trial, st.fixed_dictionaries({"need": st.floats(0.1, 3)}), delta=0.1)


def in_the_bound(c):
    """The variance of a coin's mean is at most 1 / (4 n), and this is decided exactly."""

    def outcomes(coin):
        n, p = coin["n"], coin["p"]
        return [(heads, math.comb(n, heads) * p**heads * (1 - p) ** (n - heads)) for heads in range(n + 1)]

    def squared_error(estimate, coin, heads):
        return (estimate(heads, coin["n"]) - coin["p"]) ** 2

    coins = st.fixed_dictionaries({"n": st.integers(1, 5), "p": st.floats(0.01, 0.99)})
    return lambda heads, n: heads / n, InExpectation(
        squared_error, coins, at_most=lambda coin: c / coin["n"], outcomes=outcomes
    )


def cliff(at, refuses=lambda c: False):
    def case(c):
        def subject():
            if refuses(c):
                raise TooLarge("too many")
            return c >= at

        return subject, Probably(lambda subject, instance, rng: subject(), [0], delta=0.3)

    return case


@pytest.mark.parametrize(("case", "truth"), [(in_the_subject, 3), (in_the_bound, 0.25)])
def test_a_known_constant_is_bracketed(case, truth):
    found = best_constant(case, between=(0.01, 100), profile="quick")
    assert found.low < truth < 1.05 * found.high <= 1.05 * 1.2 * found.low
    assert found.passed == examine(*case(found.high), profile="quick")
    assert found.refuted.status == "refuted"
    assert "only the low end is certain" in str(found)
    assert "Replay" in found._repr_html_()


def test_a_game_is_bracketed():
    def even(task, oracle, rng):
        oracle.play([0.5, 0.5])

    found = best_constant(lambda c: (even, Regret(c, rounds=1, experts=2)), (0, 1), profile="quick")
    assert found.low < 0.5 <= found.high <= 1.2 * found.low


def test_a_hard_instance_is_made_again_under_each_constant():
    def case(c):  # the instance that refutes one constant would refute every other
        instances = st.integers(0, 9).map(lambda number: {"c": c, "number": number})
        return lambda one: one["c"] == c >= 2, Probably(lambda subject, one, rng: subject(one), instances, delta=0.3)

    found = best_constant(case, (0.1, 10), profile="quick")
    assert found.instance["c"] == found.low < 2 <= found.high


def test_hints_refute_nothing_and_all_that_counts_shares_one_budget(monkeypatch):
    taken, take = [], constant._Budget.take
    monkeypatch.setattr(constant._Budget, "take", lambda self: taken.append(take(self)) or taken[-1])
    monkeypatch.setattr(constant, "_CHECK_HINT", 1.9)  # so that nearly every suspicion ends a check
    found = best_constant(in_the_subject, (0.01, 100), profile="quick")
    assert 0 < sum(level for level in taken if level < 1e-7) <= FALSE_ALARM
    witness = found.witness
    rate = witness.failures / witness.trials
    entropy = rate * math.log(rate / 0.1) + (1 - rate) * math.log((1 - rate) / 0.9)
    assert found.low < 3
    assert witness.trials * entropy > -math.log(FALSE_ALARM / 3)


@pytest.mark.parametrize("at", [1.01, 1.3, 7, 99, 100])
def test_a_cliff_anywhere_in_the_range(at):
    found = best_constant(cliff(at), (1, 100), profile="quick")
    assert 1 <= found.low < at <= found.high <= min(1.2 * found.low, 100)


def test_undecided_checks_widen_the_bracket():
    found = best_constant(cliff(5, lambda c: 5 <= c < 10), (1, 100), profile="quick")
    assert 4 < found.low < 5 < found.unsettled[0] < 10 <= found.high < 13
    assert "left in doubt" in str(found)


@pytest.mark.parametrize(
    ("case", "between", "message"),
    [
        (cliff(1), (2, 9), "low end, c = 2, was not refuted; lower it, or see that a greater c is safer\npassed"),
        (cliff(10), (2, 9), "high end, c = 9, was refuted; raise it\nrefuted"),
        (cliff(1, lambda c: True), (2, 9), "not refuted.*\nundecided"),
        (cliff(5, lambda c: c >= 5), (2, 9), "no greater constant passed. At c = 9 the check was undecided"),
        (cliff(1), (9, 2), "0 <= low < high"),
        (cliff(1), (1, math.inf), "two finite numbers"),
        (cliff(1), 3, "two finite numbers"),
        (lambda c: c, (1, 2), "must return a subject and a guarantee"),
        (None, (1, 2), "case must be a function"),
    ],
)
def test_what_cannot_be_bracketed_is_named(case, between, message):
    with pytest.raises(ValueError, match=message):
        best_constant(case, between, profile="quick")


@pytest.mark.parametrize("between", [(1e-9, 1e9), (0.97, 1.03), (1.02, 33.3), (0.999, 1.001)])
def test_the_constants_are_close_enough_for_the_width(between):
    constants = constant._constants(between)
    assert (constants[0], constants[-1]) == between
    assert all(1 < high / low < 1.08 for low, high in pairwise(constants))
    assert all(high / low <= constant.WIDTH for low, high in zip(constants[1:], constants[5:-1], strict=False))
