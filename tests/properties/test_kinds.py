import math
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st
from scipy.stats import binom

from properties import InExpectation, Probably, at_most, check, examine
from properties.engine.sequential import higher_rates, lower_rates


class Coin(NamedTuple):
    n: int
    p: float


COINS = st.builds(Coin, st.integers(1, 30), st.floats(0.01, 0.99))
always = partial(Probably, delta=0)


def wald(heads, n):
    radius = 1.96 * math.sqrt(heads * (n - heads) / n**3)
    return heads / n - radius, heads / n + radius


def hoeffding(heads, n):
    radius = math.sqrt(math.log(2 / 0.05) / (2 * n))
    return heads / n - radius, heads / n + radius


def holds_p(interval, coin, heads):
    """the interval holds p"""
    low, high = interval(heads, coin.n)
    return low <= coin.p <= high


def sampled(interval, coin, rng):
    return holds_p(interval, coin, rng.binomial(coin.n, coin.p))


def every_count(coin):
    return enumerate(binom.pmf(range(coin.n + 1), coin.n, coin.p))


def test_probably_tells_a_valid_interval_from_an_invalid_one_and_replays():
    guarantee = Probably(sampled, COINS, delta=0.05)
    assert check(hoeffding, guarantee, profile="quick").certified
    verdict = examine(wald, guarantee)
    assert (verdict.status, verdict.witness.instance.n) == ("refuted", 1)
    with pytest.raises(AssertionError, match="refuted"):
        exec(verdict.witness.replay, {})


def test_listed_outcomes_are_decided_exactly_with_no_trials():
    coin = Coin(20, 0.3)
    missed = sum(binom.pmf(k, *coin) for k in range(21) if not holds_p(wald, coin, k))
    verdict = check(wald, Probably(holds_p, [coin], delta=missed, outcomes=every_count))
    assert (verdict.exact, verdict.trials) == (1, 0)
    witness = examine(wald, Probably(holds_p, [coin], delta=missed - 1e-8, outcomes=every_count)).witness
    assert f"exactly {missed:.6g}" in witness.reason
    assert witness.promise == "the interval holds p"


def squared_error(estimate, coin, rng):
    return (estimate(rng.binomial(coin.n, coin.p), coin.n) - coin.p) ** 2


def share(heads, n):
    return heads / n


@pytest.mark.parametrize(("factor", "status"), [(1.1, "passed"), (1.0, "passed"), (0.8, "refuted")])
def test_an_expectation_that_is_at_most_a_quarter_over_n(factor, status):
    guarantee = InExpectation(squared_error, COINS, at_most=lambda coin: factor / (4 * coin.n))
    assert examine(share, guarantee, profile="quick").status == status


@pytest.mark.parametrize(("limit", "status"), [(-2, "passed"), (-4, "refuted"), (10, "passed"), (-10, "refuted")])
def test_a_score_may_have_any_range(limit, status):
    guarantee = InExpectation(lambda draw, _, rng: draw(rng), [None], at_most=limit, within=(-10, 4))
    assert examine(lambda rng: rng.uniform(-10, 4, size=1), guarantee).status == status


def chance_of_crossing(rivals, scores, chances, level, trials):
    """Exact, for a score with two values: the evidence depends only on how often each came."""
    ratios = [np.logaddexp(np.log(s) + rivals.failure, np.log1p(-s) + rivals.success) for s in scores]
    assert np.allclose(ratios, rivals.log_ratios(np.array(scores)))
    alive = np.ones(1)
    for done in range(1, trials + 1):
        alive, highs = np.convolve(alive, chances), np.arange(done + 1)[:, None]
        logs = rivals.weights + (done - highs) * ratios[0] + highs * ratios[1]
        alive[np.logaddexp.reduce(logs, axis=1) >= -math.log(level)] = 0
    return 1 - alive.sum()


@pytest.mark.parametrize("scores", [(0.001, 0.999), (0.05, 0.9), (0.01, 0.3)])
@pytest.mark.parametrize(
    ("rivals", "wrong_by"), [(higher_rates(0.1), 1.8), (lower_rates(0.1), 0.4)], ids=["up", "down"]
)
def test_each_test_of_a_mean_keeps_its_level_and_has_power(scores, rivals, wrong_by):
    def crossing(mean):
        high = (mean - scores[0]) / (scores[1] - scores[0])
        return chance_of_crossing(rivals, scores, [1 - high, high], 1e-3, 600)

    assert crossing(0.1) <= 1e-3
    assert crossing(0.1 * wrong_by) > 0.8


def test_always_climbs_to_one_failure_and_shows_the_call():
    def below_one(function, x, rng):
        return at_most(function(x), 1)

    guarantee = always(below_one, st.integers(0, 10**6))
    verdict = examine(lambda x: 1.001 - abs(x - 765_432) / 10**6, guarantee)
    assert abs(verdict.witness.instance - 765_432) < 1000
    assert f"given ({verdict.witness.instance},), it returned 1.0" in verdict.witness.reason
    assert check(lambda x: x / 10**6, guarantee, profile="quick").only_screened == ("below_one",)


def test_a_crash_or_a_useless_output_refutes():
    guarantee = Probably(sampled, COINS, delta=0.05)
    assert "ZeroDivisionError" in examine(lambda heads, n: 1 / 0, guarantee).witness.reason
    assert "not valid" in examine(lambda heads, n: None, guarantee).witness.reason


def noisy(heads, n):
    return (0, 1) if np.random.default_rng().random() < 0.5 else (0, 0)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Probably(sampled, COINS, delta=1.5), "delta must be"),
        (lambda: always(lambda subject: True, COINS), r"\(subject, instance, rng\)"),
        (lambda: always(sampled, []), "strategy or a list"),
        (lambda: examine(wald, always(lambda subject, coin, rng: coin.q, COINS)), "before it called the subject"),
        (lambda: examine(share, Probably(squared_error, COINS, delta=0.1)), "must return True, False"),
        (lambda: examine(lambda: 0, always(sampled, COINS)), "must take the arguments"),
        (lambda: examine(lambda *_: 3, InExpectation(squared_error, COINS, at_most=0.5)), "outside its range"),
        (lambda: examine(lambda *_: math.nan, InExpectation(squared_error, COINS, at_most=0.5)), "score nan"),
        (lambda: examine(share, InExpectation(squared_error, COINS, at_most=1, within=(0, math.inf))), "finite range"),
        (lambda: examine(share, InExpectation(squared_error, COINS, at_most=lambda coin: -1)), "at_most must be"),
        (lambda: examine(wald, always(holds_p, COINS, outcomes=lambda coin: {0: 0.7})), "sum to 0.7"),
        (lambda: examine(noisy, Probably(holds_p, [Coin(200, 0.5)], delta=1e-9, outcomes=every_count)), "is random"),
        (lambda: examine(noisy, Probably(holds_p, [Coin(999, 0.5)], delta=0.9, outcomes=every_count)), "is random"),
    ],
)
def test_bad_input_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.filterwarnings("ignore:Using `assume` outside")
def test_an_assumption_in_a_trial_is_not_held_against_the_subject():
    with pytest.raises(ValueError, match="cannot use assume"):
        examine(abs, always(lambda subject, x, rng: assume(subject(x) > 0), [0]))


@pytest.mark.parametrize("outcomes", [None, lambda x: {0: 1}])
def test_a_verdict_needs_some_trial_to_call_the_subject(outcomes):
    def only_where_positive(subject, x, rng):
        return x <= 0 or subject(x) > 0

    assert check(abs, Probably(only_where_positive, [0, 1], delta=0.1, outcomes=outcomes)).status == "passed"
    with pytest.raises(ValueError, match="no trial called the subject"):
        examine(abs, Probably(only_where_positive, [0, -1], delta=0.1, outcomes=outcomes))


def test_a_mean_is_reported_in_the_users_own_units():
    def guarantee(limit):
        return InExpectation(lambda draw, _, rng: draw(rng), [None], at_most=limit, within=(100, 200))

    witness = examine(lambda rng: 100 + 100 * rng.integers(2), guarantee(130)).witness
    assert 130 < witness.interval[0] < 150 < witness.interval[1] < 200
    assert f"the mean was {100 + 100 * witness.failures / witness.trials:.4g}" in str(witness)
    assert "against the bound = 130" in str(witness)
    assert "the mean was 125 over" in str(check(lambda rng: 125, guarantee(130)))


def means_within(estimate, case, rng, size):
    return at_most(abs(estimate(rng.normal(size=(size, case["n"])))), case["radius"])


@pytest.mark.parametrize(("delta", "status"), [(1.3e-4, "passed"), (3e-5, "refuted")])
def test_a_trial_with_a_size_runs_in_batches(delta, status):
    sizes = []

    def mean(draws):
        sizes.append(len(draws))
        return draws.mean(axis=1)

    verdict = examine(mean, Probably(means_within, [{"n": 4, "radius": 2.0}], delta=delta), shrink=False)
    assert verdict.status == status  # the true rate is 6.3e-5
    assert max(sizes) > 10_000
    assert verdict.witness is None or verdict.witness.repeatable


@pytest.mark.parametrize(("limit", "status"), [(0.34, "passed"), (0.33, "refuted")])
def test_an_expectation_in_batches_tells_apart_means_that_differ_by_a_hundredth(limit, status):
    guarantee = InExpectation(lambda square, _, rng, size: square(rng.random(size)), [None], at_most=limit)
    assert examine(np.square, guarantee).status == status


@pytest.mark.parametrize(
    ("trial", "cause"),
    [
        (lambda f, _, rng, size: f(np.ones(size + 1)) > 0, "must return 7 results"),
        (lambda f, _, rng, size: f(1) > 0, "must return 7 results"),
        (lambda f, _, rng, size: f(np.ones((size, 2))) > 0, "must return 7 results"),
        (lambda f, _, rng, size: f(np.ones(size)), "must return True, False"),
        (lambda f, _, rng: at_most(f(np.ones(3)), 1), "a parameter `size`"),
    ],
)
def test_a_batch_of_the_wrong_shape_names_the_cause(trial, cause):
    with pytest.raises(ValueError, match=cause):
        examine(abs, Probably(trial, [None], delta=0.1))


def test_a_nan_in_a_batch_is_a_failure_or_an_error():
    def nans(size):
        return np.full(size, np.nan)

    assert examine(nans, Probably(lambda f, _, rng, size: at_most(f(size), 1), [0], delta=0.1)).status == "refuted"
    with pytest.raises(ValueError, match="score nan"):
        examine(nans, InExpectation(lambda f, _, rng, size: f(size), [0], at_most=0.5))


def test_a_mean_without_its_axis_earns_no_certificate():
    def close(mean, n, rng, size):
        return abs(mean(rng.normal(size=(size, n)))) <= np.full(size, 0.1)

    with pytest.raises(ValueError, match="not independent"):
        examine(np.mean, Probably(close, [10], delta=0.1), profile="quick")


def test_an_error_in_the_trial_after_the_call_names_its_kind_and_its_line():
    def mistyped(subject, case, rng):
        return subject() < case["radus"]

    reason = examine(lambda: 0, Probably(mistyped, [{"radius": 1}], delta=0.1), shrink=False).witness.reason
    assert f"KeyError: 'radus' ({__file__}, line " in reason


def shared_coin(chance, _, rng, size):
    return np.full(size, rng.random() > chance())


def outcome_of(chance, guarantee, seed):
    try:
        return examine(lambda: chance, guarantee, seed=seed, profile="quick", shrink=False).status
    except ValueError as error:
        return "refused" if "not independent" in str(error) else error


@pytest.mark.parametrize(("chance", "status"), [(0.1, "passed"), (0.4, "refuted")])
def test_a_costly_batch_with_one_draw_gets_the_verdict_of_single_trials(chance, status):
    assert {outcome_of(chance, Probably(shared_coin, [0], delta=0.2, cost=31), seed) for seed in range(20)} == {status}


def test_one_draw_for_a_whole_batch_certifies_no_slight_fault():
    assert {outcome_of(0.25, Probably(shared_coin, [0], delta=0.1), seed) for seed in range(8)} <= {
        "refused",
        "refuted",
    }


def test_shared_noise_refutes_nothing():
    def partly(chance, _, rng, size):
        return rng.random(size) > chance() * rng.integers(3)

    assert {outcome_of(0.15, Probably(shared_coin, [0], delta=0.2), seed) for seed in range(20)} == {"passed"}
    assert "refuted" not in {outcome_of(0.08, Probably(partly, [0], delta=0.1), seed) for seed in range(20)}


@pytest.mark.parametrize("cost", [2, 40])
def test_a_subject_that_takes_no_batch_of_one_is_not_blamed(cost):
    guarantee = Probably(means_within, [{"n": 4, "radius": 2.0}], delta=0.2, cost=cost)
    assert examine(lambda draws: draws.squeeze().mean(axis=1), guarantee, profile="quick").status == "passed"
