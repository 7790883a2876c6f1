"""Textbook steps: one or two for each method. `python benchmarks/steps.py` runs them all."""

import runpy
from pathlib import Path

import pytest

from theory import compare, prove

_READER = runpy.run_path(str(Path(__file__).with_name("textbook.py")))
steps, step = _READER["steps"], _READER["step"]


def decided(step):
    return prove(step, seconds=300, named_ranges=False)


@pytest.mark.parametrize(("step", "true"), [*steps("steps.jsonl")], ids=lambda value: getattr(value, "text", ""))
def test_a_labelled_step_is_decided(step, true):
    assert decided(step).status == ("proved" if true else "refuted")


@pytest.mark.parametrize(
    ("given", "true", "false", "how"),
    [
        ("x in [0, 1]; s in (-oo, oo)", "exp(s*x) <= 1 + (exp(s) - 1)*x", "exp(s*x) <= 1 + s*x", ""),
        ("x in (-oo, 1.79]", "exp(x) <= 1 + x + x**2", "exp(x) <= 1 + x + 0.99*x**2", "cut the range"),
        (
            "p in (0, 1); q in (0, 1); c in (0, oo); p*log(p/q) + (1-p)*log((1-p)/(1-q)) <= c",
            "q <= p + sqrt(2*p*c) + 2*c",
            "q <= p + sqrt(2*p*c) + c/2",
            "contraposition",
        ),
        ("p in (0, 1)", "p*log(p) + (1-p)*log(1-p) >= -log(4)*sqrt(p*(1-p))", "p*log(p) >= -sqrt(p*(1-p))/2", ""),
        ("x in (0, oo)", "x*log(x) >= -1/E", "x*log(x) > -1/E", ""),
        ("n whole; k whole; 1 <= k; k <= n", "binomial(n, k) <= n**k", "binomial(n, k) <= (2*n/k)**k", "Stirling"),
        ("T in [1, oo)", "Sum(1/t, (t, 1, T)) <= 1 + log(T)", "Sum(1/t, (t, 1, T)) >= 0.6 + log(T)", "induct"),
        ("T whole; T >= 1", "Sum(1/t**2, (t, 1, T)) <= 2", "Sum(1/t**2, (t, 1, T)) <= 1.6", "integral"),
        ("g in (0, 1)", "Sum(g**t, (t, 0, oo)) <= 1/(1-g)", "Sum(g**t, (t, 0, oo)) <= 1 + g", "closed form"),
        (
            "m whole; d whole; 1 <= d; d <= m",
            "Sum(binomial(m, i), (i, 0, d)) <= (E*m/d)**d",
            "Sum(binomial(m, i), (i, 0, d)) <= m**d",
            "binomial theorem",
        ),
    ],
)
def test_a_step_is_proved_in_words_and_its_false_neighbour_is_not(given, true, false, how):
    proof = decided(step(given.split("; "), true))
    assert (proof.status, how in proof.reason) == ("proved", True), proof
    assert decided(step(given.split("; "), false)).status == "refuted"


def test_the_limit_of_a_sum_is_said_to_be_whole():
    assert decided(step(["T in [1, oo)"], "Sum(t, (t, 1, T)) <= T**2")).assumed == ("whole T",)


@pytest.mark.parametrize("scale", ["1", "4", "10**30/7"])
def test_rescaling_a_constant_changes_no_proof(scale):
    given = ["eps in (0, 1)", "delta in (0, 1)", "H in [1, oo)", "m in (0, oo)", f"m >= {scale}*log(H/delta)/eps"]
    assert decided(step(given, f"H*(1 - eps/({scale}))**m <= delta")).status == "proved"


def test_a_comparison_falls_back_on_the_step_prover():
    divergence = "p log(p/q) + (1-p) log((1-p)/(1-q))"
    answer = compare("(p-q)^2", divergence, given="p, q in (0, 1), p < q", seconds=300)
    assert (answer.status, answer.argument[-1]) == ("holds", "so on the ranges, the ratio is at most 1")


def test_a_sum_that_is_written_out_is_proved_term_by_term():
    given = [f"x{i} in [0, oo)" for i in range(12)]
    left, right = (" + ".join(term.format(i) for i in range(12)) for term in ("log(2 + 2*x{})", "x{}"))
    assert decided(step(given, f"{left} <= {right} + 12*log(2)")).status == "proved"
    assert decided(step(given, f"{left} <= {right} + 11*log(2)")).status == "refuted"
