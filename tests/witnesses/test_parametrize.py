import functools
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import impl
import properties
from properties import Agnostic, Budget, parametrize_with_checks

USERS_TESTS = """
import impl
from properties import Agnostic, parametrize_with_checks

def always_zero(task, oracle, rng):
    return lambda points: 0 * points

@parametrize_with_checks(
    {"ours": impl.agnostic, "zero": always_zero, "twin": always_zero},
    [Agnostic(classes=[impl.Thresholds()], eps=0.1)],
    witnesses="witnesses",
)
def test_it(reduction, check):
    check(reduction, profile="quick")
"""


def names(*arguments):
    return [item.id for item in parametrize_with_checks(*arguments).args[1]]


def test_items_are_named_after_the_reduction_and_the_options():
    reductions = [impl.agnostic, functools.partial(impl.finite_labels)]
    guarantees = [Agnostic(), Agnostic(eps=(0.01, 0.1), classes=[impl.Thresholds()], budget=Budget(total=lambda t: 9))]
    assert names(reductions, guarantees) == [
        f"{reduction}-Agnostic{options}"
        for reduction in ("agnostic", "finite_labels")
        for options in ("", "(eps=(0.01,0.1),classes=[Thresholds],budget=Budget)")
    ]
    assert names({"mine": impl.agnostic}, {"loose": Agnostic()}) == ["mine-loose"]


@pytest.mark.parametrize(
    ("reductions", "guarantees", "cause"),
    [
        ([], [Agnostic()], "nothing would be checked"),
        (impl.agnostic, [Agnostic()], "must be a list"),
        ([impl.agnostic], Agnostic(), "must be a list"),
        ([impl.agnostic], [Agnostic], "not its class"),
        ([Agnostic()], [impl.agnostic], "must be a callable"),
    ],
)
def test_bad_lists_are_refused(reductions, guarantees, cause):
    with pytest.raises(ValueError, match=cause):
        parametrize_with_checks(reductions, guarantees)


def test_the_items_run_and_share_a_folder_between_workers(tmp_path):
    (tmp_path / "test_mine.py").write_text(USERS_TESTS)
    command = [sys.executable, "-m", "pytest", "-q", "-rA", *["-n2"] * bool(find_spec("xdist"))]
    environment = {**os.environ, "PYTHONPATH": str(Path(properties.__file__).parents[1])}
    printed = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300).stdout
    assert "2 failed, 1 passed" in printed
    assert "PASSED test_mine.py::test_it[ours-Agnostic(eps=0.1,classes=[Thresholds])]" in printed
    assert [path.name.endswith(".witness.json") for path in (tmp_path / "witnesses").iterdir()] == [True]
