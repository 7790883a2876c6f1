"""What the prover takes as true: facts, lemmas, rewritings and the values of constants."""

import itertools
import math
import operator
import random

import pytest
import sympy
from flint import fmpq

from tests.theory.decide.orders.plane import x, y
from tests.theory.decide.orders.reference import MP, NoValue, evaluate, is_true
from theory import parse
from theory.decide.orders.facts import Facts, enclose
from theory.decide.orders.lemmas import LogLemmas
from theory.formulas import exact, rewriting
from theory.formulas.conditions import requirements

SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
GRID = [1 / 64, 0.25, 0.5, 0.75, 1, 1.125, 1.5, 2, 2.5, 3, 4, 40]  # exact in binary, so that ties are ties
LINE = [{x: MP.mpf(a)} for a in [*GRID, 0.375, 0.625, 1.25, 1.75, 1.875, 3.5, 8]]
PLANE = [{x: MP.mpf(a), y: MP.mpf(b)} for a, b in itertools.product([0.25, 0.5, 1, 1.5, 2, 4, 40], repeat=2)]


def real(number):
    return MP.mpf(number.numerator) / number.denominator


def assert_true(facts, stated, points):
    """Strict inequalities are held to be strict. Points at which a part is undefined are passed over."""
    checked = 0
    for point in points:
        try:
            parts = [(kind, evaluate(formula, point)) for kind, formula in facts.unknowns.values()]
        except NoValue:
            continue
        if any(1e-100 < abs(value) < 1e-60 or abs(value) > 1e60 for _, value in parts):
            continue  # the digits at hand could not tell a true fact from a false one
        values = [v if kind == "value" else MP.log(abs(v)) if abs(v) > 1e-100 else 0 for kind, v in parts]
        for fact in stated:
            assert is_true(fact.claim, dict(zip(facts.unknowns, values, strict=True)), 1e-80), (fact.says, point)
        checked += 1
    assert checked >= 5


RULES = [
    *["x + y + 1", "x - y", "x + log(y)", "x y", "-3x/7", "(x - 1)(y - 2)", "-x log(y)", "log(3) log(x)", "pi x"],
    *["log(1/3) log(x)", "(x - 2)^2", "(x - 2)^3", "1/(x - 2)", "(-x - 1)^3", "(-x - 1)^2", "sqrt(x - 1)", "x^y"],
    *["exp(x - 1)", "exp(1 - x)", "log(x + 1)", "log(2 - x)", "log(x) log(y + 1)", "2^(x log(x + 1))", "x + 10007/6"],
    *["max(x, y)", "min(x, y)", "max(x - 2, 1 - x)", "min(x, log(x))", "abs(x - 2)"],
    *["ceil(x)", "floor(x)", "ceil(x - 3)", "floor(2 - x)", "x!", "(x - 1)!", "binomial(x, y)", "binomial(x, y - 1)"],
]


@pytest.mark.parametrize("text", RULES)
def test_the_facts_about_each_operation_are_true(text):
    formula, facts = parse(text), Facts(thorough=True)
    facts.link(formula)
    points = [p for p in (PLANE if formula.has(y) else LINE) if is_defined(formula, p)]
    assert_true(facts, facts.facts, points)
    for term, point in itertools.product(facts.terms.values(), points[::3]):
        if term.sign and is_defined(term.formula, point):
            assert evaluate(term.formula, point) * term.sign > 0, (term.formula, point)


def is_defined(formula, point):
    return all(SIGNS[r.sign](evaluate(r.left, point), evaluate(r.right, point)) for r in requirements(formula))


@pytest.mark.parametrize("texts", [["x"], ["-x", "x - 1"], ["x", "y"], ["x - 2", "1 - y"]])
def test_a_lemma_is_true_whatever_model_called_for_it(texts):
    facts, rng = Facts(thorough=False), random.Random(0)
    lemmas, found = LogLemmas(facts), []
    terms = [facts.link(parse(text)) for text in texts]
    for _ in range(25):
        model = {unknown: fmpq(rng.randint(-40, 40), 8) for unknown in facts.unknowns}
        if rng.random() < 0.7:  # values and sizes that nearly agree reach the later stages
            for term in terms:
                size = math.log(abs(float(facts.at(model)[term.value])) + 0.01) + rng.gauss(0, 0.2)
                model[term.size] = fmpq(*size.as_integer_ratio())
            for unknown, (kind, formula) in facts.unknowns.items():
                if kind == "size" and formula.is_number:
                    model[unknown] = fmpq(*float(sympy.log(formula)).as_integer_ratio())
        found += lemmas.broken_by(facts.at(model))
    assert len(found) > 10
    assert_true(facts, found, PLANE if "y" in texts[-1] else LINE)


@pytest.mark.parametrize("text", ["(x + y)^2 - x", "(x + 1)^3", "x - 1/y", "y log(x + 1)", "log(3 x^y exp(x))"])
def test_rewriting_keeps_the_value(text):
    formula, point = parse(text), {x: MP.mpf(3), y: MP.mpf(7)}
    forms = [*rewriting.of_exponent(formula, thorough=True), rewriting.with_exponents_down(formula)]
    for form in [*forms, *rewriting.of_sum(formula)]:
        assert abs(evaluate(form, point) - evaluate(formula, point)) < 1e-100, form


@pytest.mark.parametrize("text", ["log(2)", "log(3)", "log(1/7)", "pi", "exp(-40)", "sqrt(2) - 1.414", "exp(300)"])
def test_a_constant_lies_strictly_inside_a_narrow_enclosure(text):
    low, high = map(real, enclose(parse(text)))
    assert low < evaluate(parse(text), {}) < high < low + 1e-6 * abs(low)


def test_constants_are_ordered_by_value_and_equal_only_by_algebra():
    one = sympy.S.One
    near = [one + sympy.Rational(step, 10**digits) for step, digits in [(1, 60), (-1, 60), (0, 1), (1, 120)]]
    for side in (1, -1):
        assert [exact.order(side * other, side * one, {}) for other in near] == [side, -side, 0, side]


@pytest.mark.parametrize("text", ["log(x - 3)", "sqrt(x - 3)", "log(x - 2)", "1/(x - 2)"])
def test_a_value_that_is_not_real_and_finite_is_no_value(text):
    assert not exact.value(parse(text), {x: 2}, 64).is_finite()


def test_a_number_has_its_own_sign():
    assert [Facts(thorough=False).term(sympy.Rational(n, 3)).sign for n in (-1, 0, 1)] == [-1, 0, 1]


def test_a_logarithm_is_split_only_around_a_positive_term():
    formula, point = parse("y log(3 - 2x)"), {x: MP.mpf(1), y: MP.mpf(7)}
    for form in rewriting.of_exponent(formula, thorough=True):
        assert abs(evaluate(form, point)) < 1e-100, form
