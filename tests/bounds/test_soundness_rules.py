"""Each rule of the prover and the refuter on its own, at the ties and changes of sign where a slip would show."""

import itertools
import operator
import random
from fractions import Fraction

import pytest
import sympy

from theory import parse
from theory.asymptotics import decide as deciding
from theory.asymptotics import refuter, rewriting
from theory.asymptotics.decide import decide
from theory.asymptotics.facts import Facts
from theory.asymptotics.lemmas import Lemmas
from theory.asymptotics.monotone import decide_monotone
from theory.asymptotics.paths import T
from theory.asymptotics.precise import MP, NoValue, enclose, evaluate, sign_of_difference
from theory.asymptotics.prover import Prover, requirements
from theory.asymptotics.questions import monotone, pose
from theory.asymptotics.refuter import diverges, find_point, values_along
from theory.parsing.conditions import Relation

x, y = parse("x"), parse("y")
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
SIGNS["distinct"] = operator.ne
GRID = [1 / 64, 0.25, 0.5, 0.75, 1, 1.125, 1.5, 2, 2.5, 3, 4, 40]  # exact in binary, so that ties are ties
LINE = [{x: MP.mpf(a)} for a in [*GRID, 0.375, 0.625, 1.25, 1.75, 1.875, 3.5, 8]]
PLANE = [{x: MP.mpf(a), y: MP.mpf(b)} for a, b in itertools.product([0.25, 0.5, 1, 1.5, 2, 4, 40], repeat=2)]


def region(*given, over="x"):
    return pose(over, "1", given=given).region


def real(number):
    return MP.mpf(number.numerator) / number.denominator


def is_true(atom, values):
    total = sum((weight * values[u] for u, weight in atom.form.weights.items()), atom.form.offset)
    return SIGNS[atom.sign](total if abs(total) > 1e-11 else 0, 0)


def assert_true(facts, stated, points):
    """Strict inequalities are held to be strict. Points at which a part is undefined are passed over."""
    checked = 0
    for point in points:
        try:
            parts = [(kind, evaluate(formula, point)) for kind, formula in facts.unknowns]
        except NoValue:
            continue
        if any(1e-100 < abs(value) < 1e-9 or abs(value) > 1e300 for _, value in parts):
            continue  # floating point could not tell a true fact from a false one
        values = [float(v if kind == "value" else MP.log(abs(v)) if abs(v) > 1e-100 else 0) for kind, v in parts]
        for fact in stated:
            for clause in fact.clauses:
                assert any(is_true(atom, values) for atom in clause), (fact.says, point)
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
    lemmas, found = Lemmas(facts), []
    terms = [facts.link(parse(text)) for text in texts]
    for _ in range(25):
        model = [Fraction(rng.randint(-40, 40), 8) for _ in facts.unknowns]
        if rng.random() < 0.7:  # values and sizes that nearly agree reach the later stages
            for term in terms:
                (size,) = term.size.weights
                model[size] = Fraction(float(MP.log(abs(real(term.value.at(model))) + 0.01)) + rng.gauss(0, 0.2))
            for u, (kind, formula) in enumerate(facts.unknowns):
                if kind == "size" and formula.is_number:
                    model[u] = Fraction(float(sympy.log(formula)))
        found += lemmas.broken_by(model)
    assert len(found) > 10
    assert_true(facts, found, PLANE if "y" in texts[-1] else LINE)


@pytest.mark.parametrize(
    ("text", "fine", "undefined"),
    [
        ("log(x - 2)", "x > 2", "x >= 2"),
        ("1/(x - 2)", "x > 2", "x >= 2"),
        ("1/(x - 3)^2", "x < 3", "x <= 3"),
        ("sqrt(x - 3)", "x >= 3", "x >= 2.5"),
        ("1/sqrt(x - 2)", "x > 2", "x >= 2"),
        ("(x - 2)^x", "x > 2", "x >= 2"),
        ("(x - 3)!", "x >= 3", "x >= 2.5"),
        ("binomial(x, 3)", "x >= 3", "x >= 2.5"),
        ("binomial(x, x - 3)", "x >= 3", "x >= 2.5"),
    ],
)
def test_a_formula_is_defined_up_to_the_edge_and_no_further(text, fine, undefined):
    assert Prover(region(fine)).gap_in(parse(text)) is None
    assert Prover(region(undefined)).gap_in(parse(text)) is not None


@pytest.mark.parametrize(
    ("left", "sign", "right", "true"),
    [
        ("0", "<=", "x - 2", True),
        ("0", "<", "x - 2", False),
        ("0", "=", "x", False),
        ("0", "<=", "-x", False),
        ("0", "<=", "3 - x", False),
        ("0", "<=", "abs(x - 3)", True),
        ("0", "<", "abs(x - 3)", False),
        ("0", "<", "abs(x - 1)", True),
        ("1", "<", "x", True),
        ("2", "<", "x", False),
        ("x", "<=", "2", False),
        ("0", "<", "log(x - 1)", False),
    ],
)
def test_an_inequality_is_shown_only_if_true(left, sign, right, true):
    prover = Prover(region())
    assert prover.gap_in(parse(right)) is None
    for _ in range(2):  # the second answer may come from memory
        assert prover.shows(Relation(parse(left), sign, parse(right))) == true


@pytest.mark.parametrize(
    ("f", "g", "given", "path", "true"),
    [
        ("x", "1", [], {x: T}, True),
        ("x", "1", ["x constant"], {x: T}, False),
        ("x", "1", ["x <= 1000"], {x: T}, False),
        ("1/x", "1", [], {x: 1 / T}, False),
        ("x", "x + 1", [], {x: T}, False),
        ("2 - 1/x", "1", [], {x: T}, False),
        ("1", "log(x)", [], {x: T}, False),
        ("-x", "-1", [], {x: T}, False),
        ("x", "y", ["x <= y"], {x: T**2, y: T}, False),
        ("x", "1", ["x < y"], {x: T, y: T}, False),
        ("x", "1", ["x <= y"], {x: T, y: T}, True),
        ("x + (x - y)/log(x/y)", "1", [], {x: T, y: T}, False),
    ],
)
def test_a_path_refutes_only_if_it_stays_in_the_region_and_diverges(f, g, given, path, true):
    assert diverges(parse(f), parse(g), region(*given), path) == true


@pytest.mark.parametrize(
    ("given", "found"),
    [
        (["x <= y", "y <= x"], True),
        (["x < y", "y <= x"], False),
        (["x + 1e-20 <= y", "y <= x"], False),
        (["x + 1e-20 = y", "y <= x"], False),
        (["x + y <= 4"], True),
        (["x + y < 4"], False),
    ],
)
def test_a_point_is_checked_beyond_floating_point(given, found):
    assert (find_point(region(*given), wide=False) is not None) == found


@pytest.mark.parametrize(
    ("given", "ends"),
    [
        (["x > 2"], (2, True, sympy.oo, True)),
        (["x > 1"], (2, False, sympy.oo, True)),
        (["x >= 3", "x < 5"], (3, False, 5, True)),
        (["x > 3", "x >= 3", "x < 5", "x <= 5"], (3, True, 5, True)),
        (["x <= 5", "x < 5"], (2, False, 5, True)),
        (["x <= 5", "x < 6"], (2, False, 5, False)),
        (["x = 1"], (1, False, 1, False)),
        (["x in (0, 1]"], (0, True, 1, False)),
    ],
)
def test_a_region_keeps_its_ends_open_or_closed(given, ends):
    span = region(*given).ranges[x]
    assert (span.low, span.low_open, span.high, span.high_open) == ends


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
    question = pose(f, g, given=given)
    assert decide(parse(f), parse(g), question.region, soft, explain_until=0).status != wrong


@pytest.mark.parametrize(
    ("text", "given", "direction"),
    [
        ("-x", "x > 2", -1),
        ("1/x", "x > 2", -1),
        ("2^(-x)", "x > 2", -1),
        ("(1/2)^x", "x > 2", -1),
        ("(3/2)^x", "x > 2", 1),
        ("ceil(x) log(x)", "x > 2", 1),
        ("x/log(x)", "x > 3", 1),
        ("x!", "x > 2", 1),
        ("binomial(x, 2)", "x > 2", 1),
        ("ceil(x) (2 - x)", "x > 2", -1),
        ("-y ceil(x)", "y > 2", -1),
        ("max(2x, 9) - x", "x >= 5", 1),
        ("max(2x, 9) - x", "x > 2", None),
        ("(ceil(x) - 5)^2", "x > 2", None),
        ("1/(x - 4)", "abs(x - 4) >= 1", None),
        ("x!", "x in (0, 4]", None),
        ("x log(x)", "x in (0, 4]", None),
        ("(x - 3)^2", "x > 2", None),
        ("binomial(8, x)", "x <= 8", None),
        ("1/(x - 4)", "(x - 4)^2 >= 1", None),
    ],
)
def test_a_formula_is_called_monotone_only_in_its_own_direction(text, given, direction):
    held = [way for way in (1, -1) if decide_monotone(parse(text), x, way, region(given), {}).status == "holds"]
    assert held == [direction] * bool(direction)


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
        assert [sign_of_difference(side * other, side * one, {}) for other in near] == [side, -side, 0, None]


@pytest.mark.parametrize("text", ["log(x - 3)", "sqrt(x - 3)", "log(x - 2)", "1/(x - 2)"])
def test_a_value_that_is_not_real_and_finite_is_no_value(text):
    with pytest.raises(NoValue):
        evaluate(parse(text), {x: MP.mpf(2)})


@pytest.mark.parametrize("given", ["x in (-1/2, 1)", "x in [0, 1)"])
def test_a_range_cannot_break_the_rule_that_variables_are_positive(given):
    with pytest.raises(ValueError, match="variables are positive"):
        region(given)


def test_the_default_ranges_are_those_of_the_contract():
    spans = region(over="eps + delta + alpha + tau + eta + gamma + x").ranges
    ends = {v.name: (span.low, span.low_open, span.high, span.high_open) for v, span in spans.items()}
    assert ends.pop("x") == (2, False, sympy.oo, True)
    assert set(ends.values()) == {(0, True, sympy.Rational(1, 4), False)}


@pytest.mark.parametrize(
    ("given", "wider"),
    [
        (["x >= 1"], ["x in [1, inf)"]),
        (["x > 1"], ["x in (1, inf)"]),
        (["x >= 0"], ["x in (0, inf)"]),
        (["x > -1"], ["x in (0, inf)"]),
        (["eps < 1"], ["eps in (0, 1)", "x in [2, inf)"]),
        (["eps <= 1"], ["eps in (0, 1]", "x in [2, inf)"]),
        (["x >= 3"], None),
        (["x in [2, 5]", "x >= 1"], None),
    ],
)
def test_the_wider_reading_of_a_loose_inequality(given, wider):
    found = region(*given).wider
    assert (found and list(found.describe())) == wider


def test_a_second_range_narrows_the_first_and_an_equality_of_variables_is_no_range():
    assert region("x in [1, 5]", "x in (3, 9]").describe() == ("x in (3, 5]",)
    assert region("x = y").describe() == ("x in [2, inf)", "y in [2, inf)", "x = y")
    for given in (["x in [3, 3)"], ["x in (3, 3]"], ["x in [4, 3]"]):
        with pytest.raises(ValueError, match="the region is empty"):
            region(*given)


@pytest.mark.parametrize("thorough", [False, True])
@pytest.mark.parametrize(
    ("f", "g", "given", "true"),
    [
        ("x", "1", [], False),
        ("x", "1/x", [], False),
        ("x^y", "x^(-y)", [], False),
        ("x^(2y)", "x^y", [], False),
        ("x", "1", ["x constant"], True),
        ("x y", "x", ["y constant"], True),
        ("x y", "y", ["y constant"], False),
        ("x + y", "y", ["y constant"], False),
        ("log(x + y)", "1", ["y constant"], False),
    ],
)
def test_the_prover_alone_bounds_only_what_is_bounded(f, g, given, true, thorough):
    """In `decide` the refuter goes first, and would hide a proof of something false."""
    prover = Prover(region(*given, over="x + y"), thorough=thorough)
    assert prover.gap_in(parse(f)) is prover.gap_in(parse(g)) is None
    assert prover.bounds(parse(f), parse(g), rounds=8) == true


@pytest.mark.parametrize(("power", "true"), [(Fraction(1, 2), False), (Fraction(2), True)])
def test_a_hidden_factor_counts_at_its_own_power(power, true):
    prover, logarithm = Prover(region()), parse("log(x)")
    assert prover.gap_in(logarithm) is None
    assert prover.bounds(logarithm, sympy.S.One, hidden={logarithm: power}) == true


def test_a_number_has_its_own_sign():
    assert [Facts(thorough=False).term(sympy.Rational(n, 3)).sign for n in (-1, 0, 1)] == [-1, 0, 1]


def status(f, g, given=(), soft=False):
    return decide(parse(f), parse(g), pose(f, g, given=given).region, soft, explain_until=0).status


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


def test_an_unspecified_function_moves_only_as_declared():
    call = sympy.Function("n", positive=True)(x)
    found = [
        [decide_monotone(formula, x, way, region(), {"n": -1}).status for way in (1, -1)]
        for formula in (call, 1 / call, x * call)
    ]
    assert found == [["unknown", "holds"], ["holds", "unknown"], ["unknown", "unknown"]]


def test_what_cannot_be_evaluated_is_neither_a_point_nor_a_path(monkeypatch):
    def no_value(*_):
        raise NoValue

    monkeypatch.setattr(refuter, "sign_of_difference", no_value)
    assert find_point(region(), wide=False) is None
    assert not diverges(parse("x + 1/(x - y)"), sympy.S.One, region(over="x + y"), {x: T, y: T})
    monkeypatch.setattr(Prover, "bounds", no_value)
    assert not diverges(x, sympy.S.One, region(), {x: T})


def test_the_values_shown_are_those_of_the_ratio_inside_the_region():
    values = values_along(x**2, x, region("x >= 50"), {x: T})
    assert [(float(t), float(ratio)) for t, ratio in values] == [(t, t) for t in (1e2, 1e3, 1e6, 1e12)]


def test_a_monotone_answer_names_the_direction_that_it_decided():
    found = [monotone(x, x, way, region(), seconds=120) for way in (1, -1)]
    assert [(answer.claim, answer.status) for answer in found] == [
        ("x never decreases as x grows", "holds"),
        ("x never increases as x grows", "fails"),
    ]


def test_a_logarithm_is_split_only_around_a_positive_term():
    formula, point = parse("y log(3 - 2x)"), {x: MP.mpf(1), y: MP.mpf(7)}
    for form in rewriting.of_exponent(formula, thorough=True):
        assert abs(evaluate(form, point)) < 1e-100, form


def test_conditions_that_sympy_has_already_decided():
    assert region(sympy.true).describe() == region().describe()
    for condition, cause in [(sympy.false, "region is empty"), (sympy.Ne(x, 3), "inequality"), (x, "inequality")]:
        with pytest.raises(ValueError, match=cause):
            region(condition)
