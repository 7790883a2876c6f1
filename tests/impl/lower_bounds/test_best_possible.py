import math
from collections import Counter
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

from impl import Distribution, MatrixLoss, SquareLoss, Table, TooLarge
from impl.lower_bounds import best_possible, simplex
from impl.lower_bounds.simplex import Program, certified, maximum

COINS = [{(0, 1): F(2, 3), (0, 0): F(1, 3)}, {(0, 1): F(1, 3), (0, 0): F(2, 3)}]


def by_sequences(laws, prior, size, outputs, loss, members, eps, ratio):
    """Both values in floats, from one program over ordered samples."""
    examples = sorted({example for law in laws for example in law})
    samples = list(product(examples, repeat=size))

    def risk(law, output):
        return sum(mass * int(loss[output[x]][y]) for (x, y), mass in law.items())

    def cost(law, output):
        return risk(law, output) if eps is None else risk(law, output) > min(risk(law, h) for h in members) + eps

    worlds = np.array(
        [[math.prod(law.get(e, 0) for e in s) * cost(law, o) for s in samples for o in outputs] for law in laws], float
    )
    unit = np.eye(worlds.shape[1]).reshape(len(samples), len(outputs), -1)
    private = [0 * unit[0]] + [
        unit[i] - float(ratio) * unit[j]
        for (i, s), (j, t) in product(enumerate(samples), repeat=2)
        if ratio and sum(a != b for a, b in zip(s, t, strict=True)) == 1
    ]
    rows = np.vstack([np.pad(np.vstack(private), [(0, 0), (0, 1)]), np.c_[worlds, -np.ones(len(laws))]])
    rest = rows, np.zeros(len(rows)), np.pad(unit.sum(axis=1), [(0, 0), (0, 1)]), np.ones(len(samples))
    objectives = np.r_[np.array(prior, float) @ worlds, 0], np.r_[np.zeros(worlds.shape[1]), 1]
    return [linprog(objective, *rest).fun for objective in objectives]


def random_law(keys, rng):
    weights = rng.integers(4, size=len(keys)) + np.eye(len(keys), dtype=int)[rng.integers(len(keys))]
    return {key: F(int(weight), int(weights.sum())) for key, weight in zip(keys, weights, strict=True)}


@pytest.mark.parametrize("seed", range(60))
def test_against_a_program_over_ordered_samples(seed):
    rng = np.random.default_rng(seed)
    laws = [random_law(list(product(range(2), repeat=2)), rng) for _ in range(rng.integers(2, 5))]
    prior, size = list(random_law(range(len(laws)), rng).values()), int(rng.integers(3))
    loss, members = rng.integers(1, 4, (2, 2)) * (1 - np.eye(2, dtype=int)), rng.integers(2, size=(3, 2))
    proper, eps, ratio = seed % 2, [None, F(1, 10), F(0)][seed % 3], [None, None, F(3, 2), F(5), F(1)][seed % 5]
    options = {"hypotheses": Table(members), "loss": MatrixLoss(loss), "eps": eps, "ratio": ratio}
    found = best_possible(laws, size, prior=prior, proper=proper, **options)
    rough = best_possible(laws, size, prior=prior, proper=proper, exact=False, **options)
    assert rough.bayes <= found.bayes <= rough.bayes + rough.error < rough.bayes + F(1, 10**8)
    assert rough.minimax <= found.minimax <= rough.minimax + rough.error
    outputs = members if proper else list(product(range(2), repeat=2))
    expected = by_sequences(laws, prior, size, outputs, loss, members, eps, ratio)
    assert [float(found.bayes), float(found.minimax)] == pytest.approx(expected, abs=1e-8)
    assert (type(found.bayes), type(found.minimax), found.error) == (F, F, 0)


def test_minimax_randomises_and_ignores_the_prior():
    found = best_possible([{(0, 0): 1}, {(0, 1): 1}], 0, prior=[0.9, 0.1])
    assert (found.bayes, found.minimax) == (F(1, 10), F(1, 2))


def test_alpha_encloses_an_irrational_value():
    found = best_possible([{(0, 0): 1}, {(0, 1): 1}], 1, alpha=0.7)
    assert found.bayes < 1 / (1 + math.exp(0.7)) < found.bayes + found.error < found.bayes + 1e-12


def test_floats_are_read_as_the_fractions_they_round():
    floats = [Distribution([[0, 5], [0, 5]], [1, 0], masses) for masses in ([2 / 3, 1 / 3], [1 / 3, 2 / 3])]
    assert best_possible(floats, 3, eps=0.1) == best_possible(COINS, 3, eps=F(1, 10))
    assert best_possible(COINS, 3, eps=F(1, 10)).bayes == F(7, 27)


def test_an_excess_of_exactly_eps_is_no_failure():
    assert best_possible(COINS, 1, eps=F(1, 3)).minimax == 0


def test_differences_far_below_float_precision_count():
    tiny = F(1, 10**30)
    laws = [{(0, 0): 1 - tiny, (1, 0): tiny}, {(0, 1): 1}, {(0, 0): 1 - 3 * tiny, (2, 0): 3 * tiny}]
    rare = [{(0, 0): 1 - tiny, (1, 0): tiny}, {(0, 0): 1}, {(0, 0): 1 - 3 * tiny, (2, 0): 3 * tiny}]
    found = best_possible(laws, 1, drawn_from=rare, hypotheses=Table([[0, 0, 0], [1, 1, 1]]), proper=True)
    assert found.minimax == (1 - tiny) / (2 - tiny)


def test_public_examples_and_adversaries():
    apart = [{(0, 0): F(1, 2), (1, 0): F(1, 2)}, {(0, 1): F(1, 2), (2, 1): F(1, 2)}]
    assert best_possible(apart, 0, public=2, eps=0).bayes == F(1, 8)
    assert best_possible(apart, 1, public=2, eps=0, alpha=0).minimax == F(1, 8)
    assert best_possible(COINS, 5, eps=0, adversary=lambda seen: Counter()).bayes == F(1, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"distributions": []}, "at least one"),
        ({"distributions": [{(0, 0): F(1, 2)}]}, "sum to one"),
        ({"distributions": [{(0, 0): 2, (0, 1): -1}]}, "negative"),
        ({"distributions": [{(0, 0): math.nan}]}, "finite"),
        ({"distributions": [{0: 1}]}, "point, label"),
        ({"size": -1}, "whole number"),
        ({"size": 1.5}, "whole number"),
        ({"prior": [1]}, "one entry for each"),
        ({"proper": True}, "need a class"),
        ({"eps": -1}, "negative"),
        ({"alpha": math.inf}, "finite"),
        ({"alpha": 1, "ratio": 2}, "not both"),
        ({"ratio": 0.5}, "ratio must lie"),
        ({"alpha": 1, "adversary": dict}, "cannot be combined"),
        ({"adversary": list}, "must return a mapping"),
        ({"loss": SquareLoss()}, "list the choices"),
        ({"distributions": COINS[0]}, "a list of distributions"),
        ({"actions": []}, "must not be empty"),
        ({"actions": "ab"}, "loss is a function of"),
        ({"actions": "ab", "loss": [[0, 1]]}, "one row for each"),
        ({"actions": "ab", "loss": lambda action, law: math.inf}, "finite"),
        ({"actions": "ab", "labels": [0]}, "one or the other"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        best_possible(**{"distributions": COINS, "size": 1, **arguments})


@pytest.mark.parametrize(
    ("laws", "size", "options", "message"),
    [
        (COINS, 10**9, {}, "examples"),
        ([{(x, 0): F(1, 10) for x in range(10)}], 50, {}, "samples"),
        ([{(x, x % 2): F(1, 60) for x in range(60)}], 1, {"eps": 0.1}, "steps of enumeration"),
        ([{(x, 0): F(1, 200) for x in range(200)}], 2, {"alpha": 1}, "neighbouring"),
    ],
)
def test_it_refuses_beyond_its_limits(laws, size, options, message):
    with pytest.raises(TooLarge, match=f"{message}.* exceed the limit"):
        best_possible(laws, size, **options)


@pytest.mark.parametrize("seed", range(40))
def test_the_simplex_recovers_from_any_suggested_basis(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    matrix = np.vstack([rng.integers(-3, 4, (5, 6)), np.ones(6, dtype=int)])
    gains, limits = rng.integers(-3, 4, 6), rng.integers(3, size=6)
    rows = [{j: F(entry) for j, entry in enumerate(row) if entry} for row in matrix.tolist()]
    program = Program(list(map(F, gains.tolist())), rows, list(map(F, limits.tolist())))
    value = maximum(program).value
    assert float(value) == pytest.approx(-linprog(-gains, matrix, limits).fun, abs=1e-9)
    monkeypatch.setattr(simplex, "_preferred_columns", lambda program: rng.permutation(12).tolist())
    assert maximum(program).value == value


@pytest.mark.parametrize(("primal", "dual"), [({0: 1}, {0: 1}), ({0: F(1, 4)}, {0: F(1, 4)}), ({}, {0: F(1, 2)})])
def test_a_wrong_certificate_is_rejected(primal, dual):
    program = Program([F(1)], [{0: F(2)}], [F(1)])
    assert certified(program, {0: F(1, 2)}, {0: F(1, 2)}) == F(1, 2)
    with pytest.raises(ArithmeticError):
        certified(program, primal, dual)
