"""The parts of a claim, apart from pytest."""

import pickle
from dataclasses import replace

import pytest
from hypothesis import assume
from hypothesis import strategies as st

import impl
from properties import Agnostic, Claim, Holds, Refutes, swapped
from properties.evidence import Evidence
from theory import Refused, Statement, statement

STATEMENT = Statement("mine:1", "Title", "Lemma 1", "Text.")
FACTOR, OFFSET = 2, 1


def scaled(x):
    return FACTOR * x


def affine(x, *, times=1):
    return times * scaled(x) + OFFSET


def test_a_swap_reaches_the_files_helpers_and_leaves_the_original():
    tripled = swapped(affine, FACTOR=3)
    assert (tripled(10), tripled(10, times=2), affine(10)) == (31, 61, 21)
    assert swapped(tripled, OFFSET=0)(10) == 30
    assert swapped(affine, scaled=lambda x: scaled(x) + 5)(10) == 26


class Affine:
    def __call__(self, x):
        return self.scaled(x) + OFFSET

    def scaled(self, x):
        return FACTOR * x


def test_a_swap_reaches_an_objects_methods():
    original = Affine()
    assert (swapped(original, FACTOR=3, OFFSET=0)(10), original(10)) == (30, 21)


def test_a_mutant_pickles_and_is_named():
    mutant = swapped(impl.agnostic, learning_to_cover=max)
    assert mutant._rebound.__globals__["learning_to_cover"] is max
    assert pickle.loads(pickle.dumps(mutant)).__name__ == "agnostic with another learning_to_cover"


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: swapped(affine, FACTOUR=3), "no top-level name FACTOUR"),
        (lambda: swapped(print, size=3), "takes a function"),
        (lambda: Claim("mine:1"), "starts with a theory.Statement"),
        (lambda: Claim(STATEMENT, impl.agnostic), "a Holds or a Refutes"),
        (lambda: Holds(Agnostic(), impl.agnostic), "the subject is a function"),
        (lambda: Holds(impl.agnostic, Agnostic(), {"wrong": print}), "mutants="),
        (lambda: Refutes(Agnostic(), [print]), "must be a dict"),
    ],
)
def test_misuse_is_named_where_the_claim_is_written(misuse, cause):
    with pytest.raises(ValueError, match=cause):
        misuse()


@pytest.mark.filterwarnings("error")
def test_assume_sets_a_case_aside_and_hides_no_failure():
    evidence = Evidence(STATEMENT, "test")
    evidence.for_all("even", st.integers(0, 9), lambda n: assume(n % 2 == 0) and 1 / (1 - n % 2), examples=200)
    assert evidence.entries == [{"kind": "exact", "what": "even, on 5 generated cases"}]
    with pytest.raises(ZeroDivisionError, match="Falsified by 12"):
        evidence.for_all("small", st.integers(0, 99), lambda n: assume(n % 2 == 0) and 1 / (n < 11))
    with pytest.raises(AssertionError, match="rejected all"):
        evidence.for_all("none", st.integers(), lambda n: assume(False))
    assert evidence.undecided


@pytest.mark.parametrize("kind", ["derived", "proved", "audited", "verified"])
def test_a_test_cannot_record_what_only_a_checker_earns(kind):
    evidence = Evidence(STATEMENT, "test")
    with pytest.raises(ValueError, match=f"cannot record '{kind}'"):
        evidence.record(kind, "anything")
    evidence.record("exact", "audit, anything")
    evidence.entries.append({"kind": kind, "what": "anything"})
    evidence.entries[0]["kind"] = kind
    for name in ("entries", "statement"):
        with pytest.raises(AttributeError):
            setattr(evidence, name, None)
    assert evidence.entries == [{"kind": "exact", "what": "audit, anything", "recorded": True}]


def test_nothing_is_entered_for_a_check_that_could_not_fail():
    evidence = Evidence(STATEMENT, "test")
    with pytest.raises(AssertionError, match=r"(?s)returned False.*Falsified by 10"):
        evidence.for_all("small", st.integers(0, 99), lambda n: n < 10)
    with pytest.raises(ValueError, match="trials must be"):
        evidence.matches("heads", 0.5, lambda rng: True, trials=0)
    with pytest.raises(Refused):
        Evidence(replace(STATEMENT, derivation=lambda let, by: []), "test").proof()
    assert not evidence.entries


def test_a_derivation_that_leaves_something_out_is_only_proved():
    whole = statement("juntas:lemma-2")
    for not_derived, kind in [("", "derived"), ("the last step", "proved")]:
        (evidence := Evidence(replace(whole, not_derived=not_derived), "test")).proof()
        assert (evidence.entries[0]["kind"], not_derived in evidence.entries[0]["what"]) == (kind, True)
