import itertools
import math
import re

import numpy as np
import pytest

from impl.models.anticipation import Anticipation
from impl.models.bandits import BanditOracle, BanditTask, Rehearsal
from properties import BanditRegret, BestArm, examine
from properties.models.bandits.instances import comeback

SHORT = {"rounds": (1, 600), "arms": (2, 4)}


def ucb(task, oracle, rng):
    """With a random first order, and random ties."""
    totals, pulls = np.zeros(task.arms), np.ones(task.arms)
    for arm in rng.permutation(task.arms)[: task.rounds]:
        totals[arm] = oracle.pull(arm)
    for _ in range(task.rounds - task.arms):
        bounds = totals / pulls - np.sqrt(math.log(task.rounds) / pulls)
        arm = rng.choice(np.flatnonzero(bounds == bounds.min()))
        totals[arm], pulls[arm] = totals[arm] + oracle.pull(arm), pulls[arm] + 1


def at_random(task, oracle, rng):
    for arm in rng.integers(task.arms, size=task.rounds):
        oracle.pull(arm)


@pytest.mark.parametrize("noise", ["coins", "no noise", "coins on the best arm", "uniform noise"])
def test_the_regret_counted_is_the_expectation_of_that_drawn(noise):
    task = BanditTask(20_000, 3)
    oracle = BanditOracle(
        task, comeback(1, 0.25, (0.9, 0.4), (0.2, 0.7)).schedule(task), noise, np.random.default_rng(0)
    )
    losses = np.array([oracle.pull(round_ % 2) for round_ in range(task.rounds)])
    assert 0 <= losses.min() <= losses.max() <= 1
    assert oracle.regret == pytest.approx(-2500 * 0.5 + 7500 * 0.5)
    assert losses.sum() - (5000 * 0.9 + 15_000 * 0.2) == pytest.approx(oracle.regret, abs=300)


def test_a_rehearsed_rule_loses_every_round_whatever_its_ties():
    task = BanditTask(300, 3)
    ucb(task, rehearsal := Rehearsal(task, np.random.default_rng(0)), np.random.default_rng(1))
    ucb(task, oracle := BanditOracle(task, rehearsal.schedule, "no noise", None), np.random.default_rng(2))
    assert oracle.regret > 195


def thompson(task, oracle, rng):
    counts = np.ones((2, task.arms))
    for _ in range(task.rounds):
        arm = rng.beta(*counts).argmin()
        loss = oracle.pull(arm)
        counts[:, arm] += loss, 1 - loss


@pytest.mark.parametrize(("adversarial", "status"), [(True, "refuted"), (False, "passed")])
def test_thompson_sampling_meets_its_bound_on_steady_arms_only(adversarial, status):
    guarantee = BanditRegret("sqrt(2 T K ln(K))", adversarial, rounds=400, arms=2)
    assert examine(thompson, guarantee, profile="quick", shrink=False).status == status


def test_a_subject_that_gives_up_on_an_unlucky_arm_is_refuted_by_those_games_alone():
    def greedy(task, oracle, rng):
        best = np.argmin([oracle.pull(arm) for arm in range(2)])
        for _ in range(task.rounds - 2):
            oracle.pull(best)

    class UnluckyAlone(BanditRegret):
        def promises(self):
            return super().promises()[1:]

    # A coin of mean 0.4 loses first with chance 0.4, and greed then pays 0.4 a round against a constant 0.8.
    verdict = examine(greedy, UnluckyAlone("0.1 T", False, rounds=200, arms=2), shrink=False)
    assert verdict.status == "refuted"
    assert "add to the expected regret was 31.84," in verdict.witness.observed
    assert len(BanditRegret("0.17 T", False, rounds=200, arms=2).promises()) == 1
    assert examine(ucb, UnluckyAlone("0.1 T", False, rounds=200, arms=2)).status == "passed"


@pytest.mark.parametrize("memory", [0, 1, 3])
def test_an_anticipating_adversary_puts_one_loss_on_the_arms_before_it_sees_the_pull(memory):
    def last_loss(pulls):
        oracle = Anticipation(BanditTask(len(pulls), 3), memory)
        return [oracle.pull(arm) for arm in pulls][-1]

    for past in itertools.product(range(3), repeat=5):
        assert sorted(last_loss([*past, arm]) for arm in range(3)) == [0, 0, 1]


@pytest.mark.parametrize(("cycle", "memory"), [([2], 0), ([2, 0, 1], 1), ([1, 1, 0, 2, 2], 3)])
def test_an_anticipating_adversary_learns_a_cycle(cycle, memory):
    oracle = Anticipation(BanditTask(300, 3), memory)
    for arm in itertools.islice(itertools.cycle(cycle), 300):
        oracle.pull(arm)
    assert 190 < oracle.regret <= 200


@pytest.mark.parametrize(("bound", "status"), [("0.3 T", "passed"), ("0.2 T", "refuted")])
def test_a_known_regret_is_told_from_its_neighbours(bound, status):
    def explores_half(task, oracle, rng):
        """A gap of 1 costs it a quarter of the rounds, and a narrower one less."""
        totals = [sum(oracle.pull(arm) for _ in range(50)) for arm in (0, 1)]
        for _ in range(100):
            oracle.pull(np.argmin(totals))

    guarantee = BanditRegret(bound, adversarial=False, rounds=200, arms=2)
    assert examine(explores_half, guarantee, profile="quick", shrink=False).status == status


def test_a_bound_that_random_play_meets_earns_no_pass():
    verdict = examine(at_random, BanditRegret("8 sqrt(K T ln(T)) + 3 K", **SHORT), profile="quick")
    assert verdict.status == "undecided"
    assert "give more rounds=" in str(verdict)


@pytest.mark.parametrize(
    ("arm", "extra", "named"),
    [
        (-1, 0, "arm -1"),
        (2, 0, "arm 2"),
        (math.nan, 0, "arm nan"),
        ([0], 0, "arm [0]"),
        (0, 1, "too many"),
        (0, -1, "too few"),
    ],
)
def test_a_foul_is_named_even_if_it_is_caught(arm, extra, named):
    def subject(task, oracle, rng):
        try:
            for _ in range(task.rounds + extra):
                oracle.pull(arm)
        except ValueError:
            pass

    assert named in examine(subject, BanditRegret("T", arms=2), shrink=False).witness.reason


@pytest.mark.parametrize("options", [{"arms": 1}, {"adversarial": "no"}, {"rounds": (5, 2)}, {"bound": "sqrt(N T)"}])
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        BanditRegret(**{"bound": "sqrt(K T)"} | options)


def test_a_witness_is_saved_and_its_snippet_replays(tmp_path):
    guarantee = BanditRegret("sqrt(2 T K ln(K))", **SHORT)
    verdict = examine(at_random, guarantee, witnesses=tmp_path, shrink=False)
    with pytest.raises(AssertionError, match="expected regret"):
        exec(verdict.witness.replay, {})
    assert "by the saved witness" in str(examine(at_random, guarantee, witnesses=tmp_path, shrink=False))


def evenly(share):
    def subject(task, oracle, rng):
        each = math.ceil(task.rounds // task.arms * share)
        return np.argmin([sum(oracle.pull(arm) for _ in range(each)) for arm in range(task.arms)])

    return subject


@pytest.mark.parametrize(
    ("subject", "said"),
    [
        (evenly(1), "^passed"),
        (evenly(0.02), "^refuted"),
        (evenly(2), "too many pulls"),
        (lambda *_: None, "returned arm None"),
    ],
)
def test_best_arm(subject, said):
    guarantee = BestArm("K (2 ln(K/delta)/eps^2 + 1)", arms=(2, 5), eps=(0.2, 0.4))
    assert re.search(said, str(examine(subject, guarantee, profile="quick", shrink=False)))


def test_a_best_arm_with_no_union_over_many_arms_is_refuted():
    def subject(task, oracle, rng):
        each = math.ceil(math.log(1 / task.delta) / task.eps**2)
        return np.argmin([sum(oracle.pull(arm) for _ in range(each)) for arm in range(task.arms)])

    assert examine(subject, BestArm("K + K ln(K/delta)/eps^2"), profile="quick", shrink=False).status == "refuted"
