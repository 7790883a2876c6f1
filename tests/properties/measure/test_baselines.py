import json

import numpy as np
import pytest

from impl import TooLarge
from impl.hypotheses import Constant
from pacverify.baselines import check_baseline
from properties import Agnostic, NonUniformCover
from properties.measure import baseline


@pytest.fixture
def path(tmp_path):
    return tmp_path / "baseline.json"


@pytest.fixture
def three_points(certain):
    return Agnostic(instances=[certain(eps=eps) for eps in (0.1, 0.2, 0.3)])


@pytest.mark.parametrize("power", [1, 3, 200])
def test_wasting_half_is_caught_and_no_change_is_not(gambler, one_point, path, power):
    check_baseline(gambler(10**6, 10**5, power=power), one_point, path, update=True, profile="quick")
    recorded = path.read_bytes()
    for seed in (1, 2):
        assert check_baseline(gambler(10**6, 10**5, power=power), one_point, path, seed=seed).status == "passed"
    with pytest.raises(AssertionError, match="less joint slack"):
        check_baseline(gambler(10**6, 10**5, power=power, uses=0.5), one_point, path)
    check_baseline(gambler(10**6, 10**5, power=power, uses=0.9), one_point, path)
    check_baseline(gambler(10**6, 10**5, power=power, uses=2), one_point, path)
    assert path.read_bytes() == recorded


def test_drawing_twice_as_many_is_caught_even_on_one_instance(gambler, one_point, path):
    check_baseline(gambler(1000, 100, power=50), one_point, path, update=True, profile="quick")
    with pytest.raises(AssertionError, match=r"more labeled examples.* 2 times"):
        check_baseline(gambler(2000, 100, power=50), one_point, path)
    check_baseline(gambler(2000, 100, power=50), one_point, path, update=True, profile="quick")
    check_baseline(gambler(2000, 100, power=50), one_point, path)


def test_a_subject_with_randomness_of_its_own(three_points, path):
    def restless(mean, own):
        return lambda task, oracle, rng: Constant(int(oracle.labeled(int(mean * own.uniform(0.4, 1.6))).size > 100))

    check_baseline(restless(1000, np.random.default_rng(0)), three_points, path, update=True, profile="quick")
    for seed in range(1, 6):
        check_baseline(restless(1000, np.random.default_rng(seed)), three_points, path)
    with pytest.raises(AssertionError, match="more labeled examples"):
        check_baseline(restless(2000, np.random.default_rng(6)), three_points, path)


def test_other_instances_are_never_a_pass(gambler, one_point, certain, path):
    subject = gambler(1000, 100, power=50)
    with pytest.raises(ValueError, match="no baseline"):
        check_baseline(subject, one_point, path)
    check_baseline(subject, one_point, path, update=True, profile="quick")
    for other in (Agnostic(instances=[certain(eps=0.3)]), NonUniformCover()):
        with pytest.raises(AssertionError, match="stale"):
            check_baseline(subject, other, path)

    def gives_up(task, oracle, rng):
        raise TooLarge

    with pytest.raises(AssertionError, match=r"(?s)^stale.*too large to run"):
        check_baseline(gives_up, one_point, path)


def test_a_baseline_outlives_the_strategies_that_made_its_instances(gambler, three_points, path, monkeypatch):
    check_baseline(gambler(1000, 100, power=50), three_points, path, update=True, profile="quick")
    monkeypatch.setattr(baseline, "rebuilt", lambda recipe, families: None)
    assert len(check_baseline(gambler(1000, 100, power=50), three_points, path).lines) == 2  # none skipped
    with pytest.raises(AssertionError, match="more labeled examples"):
        check_baseline(gambler(2000, 100, power=50), three_points, path)
    path.write_text(path.read_text().replace('"copy": "eN', '"copy": "AA'))
    with pytest.raises(ValueError, match="damaged"):
        check_baseline(gambler(1000, 100, power=50), three_points, path)


def test_a_file_with_wrong_entries_is_named_and_kept(gambler, one_point, path):
    subject = gambler(1000, 100, power=50)
    check_baseline(subject, one_point, path, update=True, profile="quick")
    good = json.loads(path.read_text())
    probe = good["probes"][0]
    damaged = [{**good, "probes": [{**probe, **change}]} for change in ({"trials": 0}, {"cut": "x"}, {"instance": {}})]
    damaged += [{**good, "draws": []}, {**good, "seed": -1}, {"format": 1, "claims": []}, []]
    for content in map(json.dumps, damaged):
        path.write_text(content)
        for update in (False, True):
            with pytest.raises(ValueError, match=r"baseline\.json is damaged"):
                check_baseline(subject, one_point, path, update=update)
        assert path.read_text() == content
