"""Users' own private reductions, written only against task, oracle and rng."""

import math
import re
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

import impl
from impl.realizable.partial import partial_cover
from properties import (
    Agnostic,
    ClassShift,
    CovariateShift,
    Instance,
    MaliciousNoise,
    MetricFair,
    NonUniformCover,
    Partial,
    Privately,
    Regret,
    RiskBound,
    SemiPrivate,
    Stable,
    StatisticalQueries,
    check,
    examine,
)
from properties.engine.profiles import PROFILES
from properties.models.privacy.neighbours import Ladders
from properties.models.privacy.runner import Runner
from properties.search.examples import generate


def reduction(select, *, draws=1):
    def subject(task, oracle, rng):
        eps, delta = task.eps, task.delta
        public = oracle.unlabeled(task.learner.sample_size(eps / 2, delta / 2))
        cover = [task.learner(public.with_labels(y)) for y in task.hypotheses.labelings(public.points)]
        size = math.ceil(math.log(4 * len(cover) / delta) * max(32 / eps**2, 8 / (task.alpha * eps)))
        samples = [oracle.labeled(size) for _ in range(draws)]
        mistakes = [np.array([s.counts @ (h(s.points) != s.labels) for h in cover]) for s in samples]
        return cover[select(*mistakes, task.alpha, rng)]

    return subject


def gumbel_max(mistakes, alpha, rng):
    return np.argmax(-alpha * mistakes / 2 + rng.gumbel(size=len(mistakes)))


def noisy_max(mistakes, alpha, rng):
    return np.argmax(-alpha * mistakes / 2 + rng.exponential(size=len(mistakes)))


def shown_alpha(verdict):
    return float(re.search(r"true alpha is at least (\S+)", str(verdict))[1])


class PrivacyAlone(SemiPrivate):
    def promises(self):
        return [self.privacy()]


def test_a_correct_gumbel_max_passes_and_the_verdict_does_not_call_it_certified_private():
    # Privacy gets the default profile's close search. The claims search this guarantee's accuracy in full.
    verdict = examine(reduction(gumbel_max), SemiPrivate(), profile=replace(PROFILES["quick"], depth=1))
    assert verdict.status == "passed"
    assert "not certified: alpha-private" in str(verdict)


def test_a_mechanism_that_attains_its_limit_is_not_refuted():
    verdict = check(reduction(noisy_max), PrivacyAlone(alpha=0.1))
    assert 0.03 < shown_alpha(verdict) < 0.1


def test_a_floor_under_alpha_is_refuted_and_measured():
    verdict = examine(reduction(lambda m, alpha, rng: gumbel_max(m, 0.01, rng)), PrivacyAlone(alpha=1e-4), shrink=False)
    assert verdict.status == "refuted"
    assert 1e-3 < shown_alpha(verdict) < 0.01


def test_a_replay_finds_the_same_leak_many_replacements_apart():
    doubled = reduction(lambda mistakes, alpha, rng: gumbel_max(mistakes, 2 * alpha, rng))
    witness = examine(doubled, PrivacyAlone(alpha=1e-3), shrink=False).witness
    assert re.search(r"\d{3} labeled examples replaced", witness.observed)
    with pytest.raises(AssertionError, match=re.escape(witness.observed)):
        exec(witness.replay, {})


def test_approximate_privacy_allows_a_leak_of_chance_beta_and_no_more():
    def leaking(times):
        def subject(task, oracle, rng):
            leaks = rng.random() < times * task.beta
            return reduction(lambda m, alpha, rng: m.argmin() if leaks else gumbel_max(m, alpha, rng))(
                task, oracle, rng
            )

        return subject

    guarantee = PrivacyAlone(alpha=0.01, beta=0.2)
    assert "(alpha, beta)-private" in str(check(leaking(1), guarantee, profile="quick"))
    witness = examine(leaking(4), guarantee, profile="quick", shrink=False).witness
    assert (witness.reason, "beta=0.2" in witness.replay) == ("", True)
    likelier, rarer = map(float, re.findall(r"(\S+) \([\d,]+ of [\d,]+ fresh runs\)", witness.observed))
    assert likelier > math.exp(0.01) * rarer + 0.2


def test_approximate_privacy_of_a_built_in_selector_is_judged_exactly():
    leaky = replace(impl.semi_private, losses=lambda *given: 1.1 * impl.semi_private.losses(*given))
    assert check(leaky, PrivacyAlone(beta=0.05), profile="quick").exact
    assert "> beta = 1e-06" in examine(leaky, PrivacyAlone(beta=1e-6), shrink=False).witness.reason


@pytest.mark.parametrize("kept", [10, 25])
def test_selecting_among_the_best_few_is_refuted(kept):
    def among_the_best(mistakes, alpha, rng):
        best = np.argsort(mistakes, kind="stable")[:kept]
        return best[gumbel_max(mistakes[best], alpha, rng)]

    witness = examine(reduction(among_the_best), PrivacyAlone(alpha=0.5), shrink=False).witness
    assert "members nearly tie" in witness.observed


def test_a_built_in_selector_is_judged_exactly():
    verdict = check(impl.semi_private, PrivacyAlone())
    assert "not against floating-point" in str(verdict)
    assert (verdict.trials, verdict.only_screened, verdict.exact > 40) == (0, (), True)
    leaky = replace(impl.semi_private, losses=lambda *given: 1.001 * impl.semi_private.losses(*given))
    assert "log-probability moves by" in examine(leaky, PrivacyAlone()).witness.reason


def test_the_built_in_reduction_also_passes_as_a_black_box():
    assert check(lambda *given: impl.semi_private(*given), PrivacyAlone(), profile="quick").trials


def test_a_leak_in_a_second_draw_is_found_and_replays():
    leaky = reduction(lambda first, second, alpha, rng: second.argmin(), draws=2)
    witness = examine(leaky, PrivacyAlone()).witness
    assert witness.failures == witness.trials
    with pytest.raises(AssertionError, match="alpha-private"):
        exec(witness.replay, {})


def test_on_any_pair_of_points_some_newcomer_to_the_pool_changes_the_output():
    table, rng = impl.Table(np.eye(3, dtype=int)), np.random.default_rng(0)
    task = impl.Task(0.1, 0.1, table, impl.FirstConsistent(table), model={"alpha": 1})
    for points in permutations(range(3)):
        ladders = Ladders(task, np.array(points), np.arange(2)).newcomers("unlabeled", public=False)
        runners = [Runner(reduction(gumbel_max), task, ladder, rng) for ladder in ladders]
        assert any(all(run(0)[0] != run(1)[0] for _ in range(12)) for run in runners)


def test_semi_privacy_is_not_stability():
    verdict = examine(reduction(gumbel_max), Stable(), profile="quick", shrink=False)
    assert "one unlabeled example replaced" in str(verdict)


def test_privately_adds_privacy_to_another_guarantee():
    verdict = check(impl.semi_private, Privately(Agnostic(), beta=0.05), profile="quick")
    assert (verdict.exact > 0, verdict.ranges["beta"]) == (True, (0.05, 0.05))
    assert examine(impl.agnostic, Privately(Agnostic()), profile="quick", shrink=False).status == "refuted"


@pytest.mark.parametrize("alpha", [8, 1000])
def test_no_noise_at_all_does_not_pass_at_a_large_alpha(alpha):
    best = reduction(lambda mistakes, alpha, rng: mistakes.argmin())
    assert examine(best, PrivacyAlone(alpha=alpha), profile="quick", trials=1000).status == "undecided"


def test_little_noise_passes_at_a_large_alpha():
    check(reduction(gumbel_max), PrivacyAlone(alpha=10), profile="quick")


def test_a_subclass_that_ignores_its_output_law_is_refuted():
    class Likeliest(impl.Private):
        def __call__(self, task, oracle, rng):
            cover, log_law = self.output_law(task, oracle, rng)
            return cover[int(log_law.argmax())]

    verdict = examine(Likeliest(impl.semi_private.cover), PrivacyAlone(), profile="quick", shrink=False)
    assert (verdict.status, verdict.witness.error) == ("refuted", None)


def test_every_ladder_on_one_point_has_neighbours():
    table = impl.Table([[0], [1]])
    task = impl.Task(0.1, 0.1, table, impl.FirstConsistent(table), model={"alpha": 1})
    coin, rng = Instance(task, impl.Distribution([0], [1], [1])), np.random.default_rng(0)
    drawn = [Ladders.of(coin, rng).drawn("labeled", rng) for _ in range(60)]
    ladders = [Runner(impl.semi_private, task, ladder, rng).for_each_draw()[0] for ladder in drawn]
    assert any(ladder.what == "random examples" for ladder in ladders)
    assert all(ladder.ends[0] < ladder.ends[1] for ladder in ladders)


def test_privately_finds_a_failure_that_is_rare_but_above_delta():
    def careless(task, oracle, rng):
        return impl.semi_private(task.replacing(delta=max(task.delta, 1e-3)), oracle, rng)

    class AccuracyAlone(Privately):
        def promises(self):
            return super().promises()[:1]

    verdict = examine(careless, AccuracyAlone(Agnostic()), profile="default", shrink=False)
    assert (verdict.status, verdict.witness.instance.task.delta) == ("refuted", 1e-9)


def test_privacy_under_a_partial_class_shows_only_real_labels():
    def counting(task, cover, sample):
        assert sample.labels.min() >= 0
        return impl.semi_private.losses(task, cover, sample)

    assert check(impl.Private(partial_cover, losses=counting), Privately(Partial()), profile="quick").exact


@pytest.mark.parametrize(
    ("guarantee", "as_promised"),
    [
        (CovariateShift(), lambda learner: isinstance(learner, impl.ShiftRobust)),
        (ClassShift(), lambda learner: not isinstance(learner, impl.Lazy | impl.Unreliable)),
    ],
)
def test_under_shift_privacy_is_tested_with_the_promised_kind_of_learner(guarantee, as_promised):
    instances = [instance for family in guarantee.privacy().instances for instance in generate(family, 5, 0)]
    assert all(as_promised(instance.task.learner) for instance in instances)


def test_listed_instances_take_the_options_that_they_leave_open():
    table = impl.Table([[0], [1]])
    listed = [Instance(impl.Task(0.1, 0.2, table, impl.FirstConsistent(table)), impl.Distribution([0], [1], [1]))]
    for subject, guarantee, name in [
        (impl.semi_private, SemiPrivate(instances=listed, alpha=0.03), "alpha"),
        (impl.stable, Stable(instances=listed, alpha=0.03), "alpha"),
        (impl.malicious, MaliciousNoise(instances=listed, eta=0.03), "eta"),
    ]:
        assert check(subject, guarantee, profile="quick").ranges[name] == (0.03, 0.03)
    for family in ClassShift(instances=listed).promises()[0].instances:
        assert all(instance.task.hypotheses is table for instance in generate(family, 20, 0))


CONSTANTS = impl.Table([[0, 0], [1, 1], [0, 1]])


def shifted(learner):
    task = impl.Task(0.1, 0.1, CONSTANTS, learner)
    return [Instance(task, impl.Distribution([1], [1], [1]), hidden={"public": impl.Marginal([0], [1])})]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: SemiPrivate(alpha=0), "alpha must be a number"),
        (lambda: SemiPrivate(beta=(0, 0.1)), "beta must be one number"),
        (lambda: Stable(alpha=1), r"alpha must be a number in \(0, 1\)"),
        (lambda: Privately(Agnostic), "takes a guarantee"),
        (lambda: Privately(StatisticalQueries()), "sees no examples"),
        (lambda: Privately(NonUniformCover()), "without labeled examples"),
        (lambda: Privately(MetricFair()), "unfair pairs"),
        (lambda: Privately(RiskBound()), "also returns a bound"),
        (lambda: examine(impl.semi_private, Privately(Regret("T"))), "about learning from examples"),
        (lambda: CovariateShift(shifts=[]), "at least one shift"),
        (lambda: impl.DensityRatio(0.5), "at least 1"),
        (lambda: examine(impl.semi_private, ClassShift(loss=impl.MatrixLoss([[0, 4], [4, 0]]))), "needs 0-1 loss"),
        (lambda: examine(impl.semi_private, ClassShift(instances=shifted(impl.FirstConsistent(CONSTANTS)))), "1 apart"),
        (
            lambda: examine(
                impl.semi_private,
                CovariateShift(
                    instances=shifted(impl.ShiftRobust(impl.FirstConsistent(CONSTANTS), shift=impl.MovedMass()))
                ),
            ),
            "needs the private marginal in",
        ),
    ],
)
def test_a_broken_condition_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
