import math
from dataclasses import dataclass

import numpy as np
import pytest
from scipy.stats import binom

from impl import Distribution, FirstConsistent, SampleOracle, Table, Task, agnostic
from impl.hypotheses import Constant
from properties import Agnostic, Budget, Instance, slack
from properties.measure import crossing
from properties.measure.rationing import RationedCase, RationedOracle


@pytest.mark.parametrize(("truth", "power"), [(0.02, 3), (3, 1), (3, 200), (5000, 3)])
def test_a_known_slack_is_found(gambler, one_point, truth, power):
    found = slack(gambler(10**8, 10**8 / truth, power=power), one_point, seed=1, profile="quick")
    assert found.factor == pytest.approx(truth, rel=0.2)
    assert found.interval[0] < truth < found.interval[1] < 4 * found.interval[0]
    assert (found.labeled.factor, found.unlabeled) == (found.factor, None)
    assert found.joint.asked == {"labeled": 10**8}
    fractions = [rate.fraction for rate in found.joint.curve]
    assert fractions == sorted(fractions)
    assert 1 in fractions


def test_algorithm_1_on_a_coin_against_the_binomial_sum():
    table = Table([[0], [1]])
    coin = Instance(Task(0.01, 0.1, table, FirstConsistent(table)), Distribution([0, 0], [0, 1], [0.494, 0.506]))
    found = slack(agnostic, Agnostic(instances=[coin], budget=Budget(total=1)), profile="quick")
    sizes = np.arange(1, 10**5, 2)
    needed = sizes[binom.cdf(sizes // 2, sizes, 0.506) <= 0.1][0]
    assert found.labeled.interval[0] < found.labeled.asked["labeled"] / needed < found.labeled.interval[1]
    assert found.unlabeled.factor == math.inf
    assert "no cut broke" in str(found)


def test_a_gentle_instance_is_found_among_steep_and_noisy_ones(certain):
    # By eps: a cliff at 4, a steady half of delta up to 50, and the hardest, whose rate is only 2 delta at 4.
    chances = {0.1: lambda cut: cut > 4, 0.2: lambda cut: 0.05 + (cut > 50), 0.3: lambda cut: 0.05 * cut}

    def subject(task, oracle, rng):
        return Constant(int(rng.random() >= chances[task.eps](10**6 / oracle.labeled(10**6).size)))

    instances = [certain("cliff", 0.1)] * 5 + [certain("steady", 0.2)] * 10 + [certain("gentle", 0.3)] * 3
    found = slack(subject, Agnostic(instances=instances), profile="quick")
    assert (found.joint.instance.family, found.factor) == ("gentle", pytest.approx(2, rel=0.25))


def test_a_wrong_estimate_rarely_gives_a_wrong_limit(gambler, one_point, certain):
    # The worst case: the first cut tested is the crossing itself, and the rate is flat around it.
    case = RationedCase.of(gambler(100, 100, power=0), one_point.promises()[0], certain())
    ends = [crossing.limit(case, "joint", (seed,), -0.16, 1, 0)["cut"] for seed in range(40)]
    assert sum(end < math.inf for end in ends) <= 3


def test_a_subject_that_is_always_wrong_has_none(one_point):
    found = slack(lambda task, oracle, rng: oracle.labeled(10) and Constant(0), one_point, profile="quick")
    assert (found.factor, found.interval[0]) == (0, 0)
    assert found.interval[1] < 1


@pytest.mark.parametrize(("asks", "truth"), [(2**53, 1.3), (2**52, 0.7), (2**60, 150)])
def test_a_slack_just_short_of_what_is_too_large_to_run_is_found(gambler, one_point, asks, truth):
    for seed in range(3):
        found = slack(gambler(asks, asks / truth, power=200), one_point, seed=seed, profile="quick")
        assert (found.factor, found.joint.note) == (pytest.approx(truth, rel=0.05), "")
        assert 0 < found.interval[0] < truth < found.interval[1]


@pytest.mark.parametrize(("asks", "factor", "note"), [(2**45, 0, "did not mend it"), (2**60, 128, "may be far lower")])
def test_runs_that_are_too_large_are_no_evidence(one_point, asks, factor, note):
    found = slack(lambda task, oracle, rng: oracle.labeled(asks) and Constant(0), one_point, profile="quick")
    assert (found.factor, found.interval[0], note in found.joint.note) == (pytest.approx(factor, rel=0.03), 0, True)
    assert {rate.rate for rate in found.joint.curve} == {1}
    assert str(found).startswith("slack at most 1" if factor else "slack 0:")


def test_a_run_that_is_too_large_by_chance_is_set_aside(gambler, one_point):
    def subject(task, oracle, rng):
        return gambler(2**60 if rng.random() < 0.1 else 300, 100, power=20)(task, oracle, rng)

    found = slack(subject, one_point, profile="quick")
    assert 2 < found.interval[0] < 3 < found.interval[1] < 4


def test_a_crash_on_a_short_sample_is_named(one_point):
    def fussy(task, oracle, rng):
        assert oracle.labeled(1000).size >= 500, "too few"
        return Constant(1)

    found = slack(fussy, one_point, profile="quick")
    assert found.factor == pytest.approx(2, rel=0.05)
    assert "AssertionError: too few" in found.joint.note


def test_other_promises_are_left_out_by_name(gambler, one_point):
    class Secrecy:
        text, refute_only = "tells no tales", True

    @dataclass
    class Own:
        listed: list

        def promises(self):
            return self.listed

    found = slack(gambler(1000, 500, power=50), Own([Secrecy(), *one_point.promises()]), profile="quick")
    assert found.left_out == ("tells no tales",)
    assert "tells no tales" in str(found)
    with pytest.raises(ValueError, match="no slack to measure"):
        slack(agnostic, Own([Secrecy()]))


def test_bad_input_is_named(certain):
    with pytest.raises(ValueError, match="delta of at least"):
        slack(agnostic, Agnostic(instances=[certain(delta=1e-6)]))
    with pytest.raises(ValueError, match="not its class"):
        slack(agnostic, Agnostic)
    with pytest.raises(ValueError, match="must be a callable"):
        slack(None, Agnostic())


def test_rationing_cuts_one_kind_and_rounds_up(certain):
    oracle = RationedOracle(SampleOracle(certain().distribution, np.random.default_rng(0)), "labeled", 2**10)
    assert [oracle.labeled(m).size for m in (0, 1, 1025, 2**60)] == [0, 1, 2, 2**50]
    assert oracle.unlabeled(7).size == 7
    with pytest.raises(ValueError, match="whole number"):
        oracle.labeled(1.5)
