"""The constructions by which a case meets its conditions, against their definitions."""

import itertools
from contextlib import suppress

import numpy as np
import pytest
from flint import fmpq

from theory.decide.cases.case import Case
from theory.decide.cases.conditions.sorting import rules_of
from theory.decide.cases.draws import Dice
from theory.decide.cases.meaning.kinds import Kinds
from theory.decide.cases.question import Question
from theory.decide.cases.values import algebra, chance
from theory.decide.cases.values.curvature import Curvature
from theory.decide.cases.values.numbers import Discard
from theory.formulas.structure import TRUE, ZERO, Node, name, node


def fractions(rng, *shape):
    entries = [fmpq(int(k), 8) for k in rng.integers(-16, 17, int(np.prod(shape)))]
    return algebra.array(entries).reshape(shape)


@pytest.mark.parametrize("seed", range(20))
def test_centred_numbers_have_their_mean_and_move_no_further_from_it(seed):
    rng = np.random.default_rng(seed)
    weights = abs(fractions(rng, 2 + seed % 3)) + 1
    law, values, centre = list(weights / weights.sum()), list(fractions(rng, len(weights))), fractions(rng, 1)[0]
    found = chance.centred(values, law, centre)
    assert sum(p * x for p, x in zip(law, found, strict=True)) == centre
    assert max(abs(x - centre) for x in found) <= max(abs(x - centre) for x in values)
    assert len(set(found)) > 1


@pytest.mark.parametrize("shape", [(1, 1), (3, 1), (3, 2), (4, 4)])
def test_orthonormal_columns(shape):
    found = algebra.orthonormal(fractions(np.random.default_rng(0), *shape))
    assert found.shape == shape
    assert (found.T.dot(found) == algebra.identity(shape[1])).all()


def random_formula(rng, depth):
    """Of X, Y and Z, with expectations over some of them inside one another."""
    if depth == 0:
        return name("XYZ"[rng.integers(3)])
    kind = ["add", "mul", "max", "mean"][rng.integers(4)]
    if kind != "mean":
        return node(kind, random_formula(rng, depth - 1), random_formula(rng, depth - 1))
    return node("mean", random_formula(rng, depth - 1), TRUE, *(name(x) for x in "XYZ" if rng.random() < 0.4))


def by_enumeration(formula, laws, values):
    if formula.kind == "name":
        return values[formula.label]
    if formula.kind != "mean":
        a, b = (by_enumeration(part, laws, values) for part in formula.args)
        return {"add": a + b, "mul": a * b, "max": max(a, b)}[formula.kind]
    over, total = [one.label for one in formula.args[2:]] or [*laws], fmpq(0)
    for outcome in itertools.product(*(laws[label] for label in over)):
        drawn = {label: value for label, (_, value) in zip(over, outcome, strict=True)}
        total += np.prod([p for p, _ in outcome]) * by_enumeration(formula.args[0], laws, values | drawn)
    return total


@pytest.mark.parametrize("seed", range(60))
def test_nested_expectations_agree_with_going_through_every_outcome(seed):
    rng = np.random.default_rng(seed)
    formula = node("mean", random_formula(rng, 4), TRUE)
    facts = [node("is", name(label), label="independent") for label in "XYZ"]
    case = Case(Question(node("=", formula, ZERO), facts).readings.wide(), Dice(rng, "fine"), {}, sure=True)
    found = case.value(formula, {})
    laws = {label: case.outcomes(lambda label=label: case.value(name(label), {})) for label in "XYZ"}
    assert found == by_enumeration(formula, laws, {})


def random_function(rng, depth):
    """Of the positive x."""
    if depth == 0:
        return name("x") if rng.random() < 0.7 else Node("number", label=str(rng.integers(1, 4)))
    kind = ["add", "add", "mul", "div", "neg", "exp", "log", "pow", "max"][rng.integers(9)]
    first = random_function(rng, depth - 1)
    if kind == "pow":
        return node(kind, first, Node("number", label=["2", "3", "1/2"][rng.integers(3)]))
    return node(kind, first) if kind in ("neg", "exp", "log") else node(kind, first, random_function(rng, depth - 1))


def test_what_is_called_convex_lies_under_its_chords():
    rng, checked = np.random.default_rng(0), 0
    for _ in range(400):
        formula = random_function(rng, rng.integers(1, 4))
        case = Case(rules_of(node("<=", formula, ZERO), [], Kinds()), Dice(rng), {})
        for way in (1, -1):
            with suppress(Discard):
                if Curvature(case, {}, "x", is_positive=True).bends(formula, way):
                    values = np.array([float(case.number(formula, {"x": fmpq(k, 4)})) for k in range(1, 10)])
                    assert (way * np.diff(values, 2) >= -1e-9 * (1 + abs(values).max())).all(), formula
                    checked += 1
    assert checked > 200
