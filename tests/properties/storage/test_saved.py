import json
import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import strategies as st
from typer.testing import CliRunner

import impl
import properties
from impl.hypotheses import Constant
from pacverify.cli import app
from properties import Agnostic, Budget, Instance, NonUniformCover, Privately, check, examine
from properties.claims.realizable.test_agnostic import MUTANTS, with_m_u
from properties.search import examples as search
from properties.storage import witnesses as saved
from properties.storage.recipes import described
from properties.storage.records import from_data, to_data
from properties.storage.witnesses import Folder

BROKEN = MUTANTS["100 labeled examples"]
TABLE = impl.Table([[0], [1]])
ONE_POINT = Agnostic(
    instances=[Instance(impl.Task(0.1, 0.1, TABLE, impl.FirstConsistent(TABLE)), impl.Distribution([0], [1], [1]))]
)


class Halves:
    """A user's own class."""

    def labelings(self, points):
        return np.unique([points < 2, points >= 2], axis=0).astype(int)


def wrong(task, oracle, rng):
    return Constant(0)


def quick(subject, guarantee, folder, **options):
    return examine(subject, guarantee, witnesses=folder, profile="quick", **options)


@pytest.fixture
def file(tmp_path):
    quick(wrong, ONE_POINT, tmp_path)
    (file,) = tmp_path.iterdir()
    return file


def rewrite(file, old, new):
    """With a checksum to fit, so as to reach the checks behind it."""
    assert old in file.read_text()
    record = json.loads(file.read_text().replace(old, new))
    file.write_text(json.dumps({**record, "checksum": saved.checksum(record)}))


def test_nothing_is_written_unless_asked_and_refuted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AssertionError):
        check(wrong, ONE_POINT)
    check(lambda *_: Constant(1), ONE_POINT, witnesses="kept")
    assert not [path for path in tmp_path.iterdir() if path.name != ".hypothesis"]


@pytest.mark.parametrize(
    ("guarantee", "form"),
    [
        (lambda: Agnostic(), "instance"),
        (lambda: Agnostic(classes=[impl.Thresholds()], eps=(1e-3, 0.1)), "instance"),
        (lambda: Agnostic(classes=[Halves()], marginals=impl.AllMarginals(np.arange(4))), "recipe"),
        (lambda: Agnostic(classes=[impl.Thresholds()], learners=[lambda h: impl.FirstConsistent(h)]), "recipe"),
    ],
)
def test_a_witness_is_saved_and_replayed_first(guarantee, form, tmp_path):
    folder = tmp_path / "new" / "folder"
    first = quick(BROKEN, guarantee(), folder)
    (file,) = folder.iterdir()
    assert json.loads(file.read_text()).keys() == {"format", "guarantee", "promise", "summary", form, "checksum"}
    assert file.stat().st_size < 5000
    again = quick(BROKEN, guarantee(), folder, seed=7)
    assert (again.status, again.screened, again.certified) == ("refuted", 0, 0)
    assert str(again.witness.instance) == str(first.witness.instance)
    assert f"refuted by the saved witness {file}" in str(again)
    assert list(folder.iterdir()) == [file]


TRIAL = (lambda subject, instance, rng: subject(instance)), st.integers(0, 9)
NEEDED = {
    "Privately": ([Agnostic()], {}),
    "Probably": (TRIAL, {"delta": 0.1}),
    "InExpectation": (TRIAL, {"at_most": 0.1}),
    "Regret": (["sqrt(T)"], {}),
    "MistakeBound": (["log(H)"], {}),
    "BanditRegret": (["sqrt(K T)"], {}),
    "BestArm": (["K log(K/delta)/eps^2"], {}),
    "MeanEstimation": (["1/sqrt(n delta)"], {}),
    "DifferentialPrivacy": ([1, [(0, 1)]], {}),
    "Boosting": (["exp(-2 gamma^2 T)"], {}),
}


@pytest.mark.parametrize(
    "name", [name for name in properties.__all__ if hasattr(getattr(properties, name), "promises")]
)
def test_every_built_in_guarantee_can_keep_a_witness(name, tmp_path):
    arguments, options = NEEDED.get(name, ((), {}))
    guarantee = getattr(properties, name)(*arguments, **options)
    first, again = (quick(lambda *_: 1 / 0, guarantee, tmp_path, shrink=False) for _ in range(2))
    assert first.notes[-1].startswith("saved the witness")
    assert again.notes[-1].startswith("refuted by the saved witness")
    assert str(again.witness.instance) == str(first.witness.instance)


def test_the_command_line_keeps_witnesses_too(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "mine.py").write_text("def zero(task, oracle, rng):\n    return lambda points: 0 * points\n")
    command = ["check", f"{tmp_path}/mine.py:zero", "--profile=quick", "--deterministic", f"--witnesses={tmp_path}"]
    first, again = (CliRunner().invoke(app, command) for _ in range(2))
    assert (first.exit_code, again.exit_code) == (1, 1)
    assert "refuted by the saved witness" in again.output
    (tmp_path / "cut.witness.json").write_text("{")
    assert CliRunner().invoke(app, command).exit_code == 2


def test_a_fixed_subject_passes_and_the_file_stays(file):
    before = file.read_bytes()
    verdict = quick(lambda *_: Constant(1), ONE_POINT, file.parent)
    assert (verdict.status, verdict.notes, file.read_bytes()) == ("passed", ("1 saved witness replayed",), before)


def test_a_rare_failure_is_replayed_too(tmp_path):
    hasty = with_m_u(lambda eps, delta, n: n(eps / 2, 1e-4))
    assert quick(hasty, Agnostic(), tmp_path).witness.rare
    assert "refuted by the saved witness" in str(quick(hasty, Agnostic(), tmp_path, seed=3))


def test_a_witness_is_not_held_against_another_guarantee(file):
    for other in (Agnostic(eps=0.2), NonUniformCover(eps=0.2)):
        assert "saved witness" not in str(quick(lambda *_: None, other, file.parent, shrink=False))
    with_budget = Agnostic(instances=ONE_POINT.instances, budget=Budget(total=lambda task: 5))
    assert "refuted by the saved witness" in str(quick(wrong, with_budget, file.parent))


def test_options_are_compared_by_what_they_say():
    def wrapped(**options):
        return described(Privately(Agnostic(**options)))

    plain = wrapped()
    assert plain == ({"name": "Privately", "options": {"guarantee": {"name": "Agnostic", "options": {}}}}, True)
    assert wrapped(eps=tuple(map(float, map(str, Agnostic().eps))), budget=Budget(total=lambda task: 5)) == plain
    assert wrapped(eps=0.2)[0] != plain[0]
    assert not wrapped(learners=[lambda h: impl.FirstConsistent(h)])[1]


def test_a_recipe_that_now_makes_something_else_gives_way_to_its_copy(tmp_path):
    def guarantee(learner):
        return Agnostic(classes=[impl.Thresholds()], learners=[lambda h: learner(h)])

    quick(BROKEN, guarantee(impl.FirstConsistent), tmp_path)
    learners = set()

    def fixed(task, oracle, rng):
        learners.add(type(task.learner))
        return impl.agnostic(task, oracle, rng)

    assert quick(fixed, guarantee(impl.Closure), tmp_path).status == "passed"
    assert learners == {impl.FirstConsistent, impl.Closure}


class Box:
    """An instance that is not data."""

    def __init__(self, n):
        self.n = n

    def __repr__(self):
        return f"Box({self.n})"


def answers(subject, case, rng):
    return subject(case.n if isinstance(case, Box) else case["n"])


def between(low, high, make=lambda n: {"n": n}, trial=answers):
    return properties.Probably(trial, st.integers(low, high).map(make), delta=0.1)


def test_plain_data_outlives_its_strategy(tmp_path):
    assert quick(lambda n: n != 0, between(0, 3), tmp_path).status == "refuted"
    seen = set()
    fixed = quick(lambda n: seen.add(n) or True, between(5, 9), tmp_path)
    assert (fixed.status, 0 in seen, fixed.ranges["n"]) == ("passed", True, (5, 9))
    (file,) = tmp_path.iterdir()
    assert Folder(tmp_path, between(5, 9), [SimpleNamespace(families=[])]).saved == [(file, 0, {"n": 0}, False)]


@pytest.mark.parametrize("make", [lambda n: {"n": n}, Box], ids=["with a copy", "without"])
def test_a_witness_that_no_longer_rebuilds_neither_passes_nor_refutes(tmp_path, make):
    assert quick(lambda n: n != 0, between(0, 3, make), tmp_path).status == "refuted"
    (file,) = tmp_path.iterdir()
    verdict = quick(lambda n: n != 0, between(5, 9, make), tmp_path)
    assert (verdict.status, f"{file} is not settled" in verdict.reason) == ("undecided", True)
    assert quick(lambda n: n != 7, between(5, 9, make), tmp_path).status == "refuted"


def test_guarantees_that_differ_in_their_code_can_share_a_folder(tmp_path):
    assert quick(lambda n: n != 0, between(0, 3), tmp_path).status == "refuted"
    other = between(5, 9, int, trial=lambda subject, case, rng: subject(case))
    assert quick(lambda n: n > 4, other, tmp_path).status == "passed"


def test_a_witness_that_is_too_large_to_run_is_no_pass(tmp_path):
    def gives_up(n):
        if n == 0:
            raise impl.TooLarge("too large")
        return True

    quick(lambda n: n != 0, between(0, 30), tmp_path)
    assert quick(gives_up, between(0, 30), tmp_path).status == "undecided"


def test_every_generated_instance_survives_both_forms():
    for strategy in Agnostic().strategies():
        for example in search.Examples(strategy, 0).first(5):
            instance = example.value
            data = to_data(instance)
            assert to_data(from_data(json.loads(json.dumps(data)))) == data
            assert to_data(search.rebuild(strategy, example.choices).value) == data


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"promise"', '"other"', "lacks a guarantee, a promise"),
        ('"instance"', '"other"', "neither an instance nor a recipe"),
        ('"instance"', '"recipe"', "lacks its family"),
        ('"eps": 0.1', '"eps": NaN', "eps must be a number"),
        ("[1.0]", "[0.5]", "sum to one"),
        ('"int64"', '"object"', "cannot read"),
        ('{"type": "impl.ZeroOneLoss", "fields": {}}', "3", "lacks a class, a learner"),
        ('"items": [0]}', '"items": [5]}', "not valid"),
        ('"given"', "[" * 30 + "]" * 30, "nested over 24 deep"),
    ],
)
def test_an_instance_that_cannot_run_is_never_blamed_on_the_subject(file, old, new, cause):
    rewrite(file, old, new)
    with pytest.raises(ValueError, match=f"{file.name} is damaged: .*{cause}"):
        quick(wrong, ONE_POINT, file.parent)


def test_an_edited_instance_is_refused_but_its_summary_is_free(file):
    file.write_text(file.read_text().replace('"summary": "', '"summary": "found on Monday; '))
    assert "refuted by the saved witness" in str(quick(wrong, ONE_POINT, file.parent))
    file.write_text(file.read_text().replace('"eps": 0.1', '"eps": 0.2'))
    with pytest.raises(ValueError, match="no longer fits its checksum"):
        quick(wrong, ONE_POINT, file.parent)


@pytest.mark.parametrize(
    "name",
    [
        "planted.Thing",
        "builtins.print",
        "impl.agnostic",
        "impl.samples.np",
        "impl.models.malicious.Chaser",
        "impl.Estimator",
    ],
)
def test_a_file_can_name_only_our_data_types(file, name, monkeypatch):
    (file.parent / "planted.py").write_text("class Thing: ...")
    monkeypatch.syspath_prepend(file.parent)
    rewrite(file, "impl.ZeroOneLoss", name)
    with pytest.raises(ValueError, match="not one of pacverify's data types"):
        quick(wrong, ONE_POINT, file.parent)
    assert "planted" not in sys.modules


def test_a_failed_write_leaves_nothing_and_keeps_the_refutation(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError("no space left")

    monkeypatch.setattr(os, "fsync", full)
    verdict = quick(wrong, ONE_POINT, tmp_path)
    assert verdict.status == "refuted"
    assert verdict.notes[0].startswith(f"could not save the witness: cannot write {tmp_path}")
    assert verdict.notes[0].endswith(".witness.json: no space left")
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_listed_is_not_taken_for_empty(file, monkeypatch):
    def denied(path):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "listdir", denied)
        with pytest.raises(ValueError, match=r"cannot keep witnesses in .*: Permission denied"):
            quick(wrong, ONE_POINT, file.parent)


def test_a_bad_folder_is_refused_at_once(file):
    for folder, cause in [(file, "it is a file"), (file / "below", "lies under one"), (True, "path of a folder")]:
        with pytest.raises(ValueError, match=cause):
            quick(wrong, ONE_POINT, folder)
