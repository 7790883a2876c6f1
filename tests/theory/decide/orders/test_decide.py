"""Each gate before an answer, with the others switched off."""

import pytest

from tests.theory.decide.orders.plane import posed, x
from theory.decide.orders import decide as deciding
from theory.decide.orders.decide import decide
from theory.decide.orders.paths import T
from theory.decide.orders.prover import Prover


@pytest.mark.parametrize(
    ("f", "g", "given", "soft", "wrong"),
    [
        ("x", "y", ["y <= x"], False, "holds"),
        ("x", "y", ["x = y^2"], False, "holds"),
        ("x", "2", [], False, "holds"),
        ("x - 2", "x - 2", [], False, "holds"),
        ("-x", "1", [], False, "holds"),
        ("x^y", "x", ["y constant"], False, "holds"),
        ("x y", "x", ["y constant"], False, "fails"),
        ("x log(x)^4", "x", [], True, "fails"),
    ],
)
def test_a_near_miss_does_not_get_the_wrong_answer(f, g, given, soft, wrong):
    assert status(f, g, given, soft) != wrong


def status(f, g, given=(), soft=False):
    return decide(*posed(f, g, given), soft, explain_within=0).status


@pytest.mark.parametrize(
    ("f", "g", "given", "soft"),
    [
        ("x", "y", ["y <= x"], False),
        ("x", "y", ["y < x"], False),
        ("x", "1", ["x in [1, inf)"], False),
        ("x", "1", [], True),
        ("1/x", "1", ["x in (0, inf)"], True),
        ("x", "1", ["x in (0, inf)"], True),
    ],
)
def test_nothing_false_holds_when_the_refuter_finds_no_path(monkeypatch, f, g, given, soft):
    monkeypatch.setattr(deciding, "candidates", lambda *_, wide: [])
    assert status(f, g, given, soft) == "unknown"


def test_a_proposed_path_refutes_nothing_until_it_is_proved(monkeypatch):
    class Weak(Prover):
        def bounds(self, *_, **__):
            return False

    monkeypatch.setattr(deciding, "candidates", lambda *_, wide: [{x: T}])
    monkeypatch.setattr(deciding, "Prover", Weak)
    monkeypatch.setattr(deciding, "as_a_step", lambda *_: ())
    assert status("x", "x + 1") == "unknown"
    assert status("x log(x)^4", "x", soft=True) == "unknown"


def test_nothing_holds_on_a_region_that_may_be_empty(monkeypatch):
    monkeypatch.setattr(deciding, "find_point", lambda *_, **__: None)
    assert status("x", "x") == "unknown"


@pytest.mark.parametrize(
    ("f", "span"),
    [("log(1 + x)", "(0, inf)"), ("log(1 + 1/x)", "(0, inf)"), ("log(1/x)", "(0, 1]"), ("log(x)", "[1, inf)")],
)
def test_soft_o_hides_logarithms_at_both_ends_of_a_range(f, span):
    assert status(f, "1", [f"x in {span}"], soft=True) == "holds"
