"""Questions whose answer turns on how they are read: default ranges, unknown functions, sums and hidden constants."""

import pytest
import sympy
from sympy.core.function import AppliedUndef

from theory import compare, parse, relate
from theory.decide.orders import sums


@pytest.mark.parametrize("text", [r"n(\varepsilon/2)", r"\tau(2m)", r"\text{Comp}(\mathcal F)", "T(n-1) + T(n/2)"])
def test_a_function_is_not_read_as_a_product(text):
    assert all(isinstance(term, AppliedUndef) for term in sympy.Add.make_args(parse(text)))


@pytest.mark.parametrize(
    ("f", "g", "given", "status"),
    [
        ("n(eps/2, delta/2) + log(1/delta)", "n(eps/2, delta/2) log(1/delta)", [], "holds"),
        ("n(eps, delta)", "n(eps/2, delta/2)", [], "unknown"),
        ("n(eps, delta)", "n(eps/2, delta/2)", ["n decreasing"], "holds"),
        ("n(eps, delta)", "n(eps/2, delta/2)", ["n decreasing in eps"], "unknown"),
        ("n(eps, delta)", "n(eps/2, delta)", ["n(a, b) is nonincreasing in a"], "holds"),
        ("n(eps, delta)", "n(eps, delta/2)", ["n(a, b) is nonincreasing in a"], "unknown"),
        ("n(eps, delta)", "n(eps/2, delta/2)", ["n increasing"], "unknown"),
        ("n(eps/2)", "n(eps)", ["n decreasing"], "unknown"),
        ("Pi(n(eps))", "Pi(n(eps/2))", ["n decreasing, Pi increasing"], "holds"),
        ("T(n - 1)", "T(n)", [], "unknown"),
        ("n(eps)/eps^2", "n(eps)/eps", [], "fails"),
        ("f(n)", "f(n)^2", [], "unknown"),
        (r"\|w\|^2/\epsilon", r"\left\lVert w \right\rVert^2/\epsilon^2", [], "holds"),
        (r"\|w\|^2", r"\|w\|", [], "fails"),
        (r"\|w\|_2", r"\|w\|_1", [], "unknown"),
        (r"\|x + y\|", r"\|x\| + \|y\|", [], "unknown"),
        ("n_{k+1}^2", "n_{k+1}", [], "fails"),
        (r"\sum_{i=1}^n i", r"\Theta(n^2)", [], "holds"),
        (r"\sum_{i=1}^n i^2", "n^2", [], "fails"),
        (r"\sum_{i=1}^n 1/i", r"\Theta(\log n)", [], "holds"),
        (r"\sum_{t=1}^T \frac{d}{\sqrt{t}}", r"d\log T", [], "fails"),
        (r"\sum_{t=1}^T \log(T/\delta)/t", r"\Theta(\log(T) \log(T/\delta))", [], "holds"),
        (r"\sum_{i=0}^k 2^i", r"\Theta(2^k)", [], "holds"),
        (r"\sum_i \Delta_i", "1", [], "unknown"),
        ("k", r"k + \sum_{k=1}^n \log(k)/k", [], "holds"),
        ("n", r"n + \sum_{i=1}^n \log(1/i)", [], "unknown"),
        ("n", r"n + \sum_{i=1}^n (1/i - 1)", [], "unknown"),
        ("n", r"n + \sum_{i=1}^n 1/(i - 1)", [], "unknown"),
        ("n", "k", [r"n + \sum_{i=1}^n (1 - i) <= k"], "fails"),
        ("d^100 n^3", "poly(d, n)", [], "holds"),
        ("2^d", "poly(d)", [], "fails"),
        ("d^{log d}", "poly(d)", [], "fails"),
        ("d n", "poly(d)", [], "fails"),
        ("poly(d)", "d^7", [], "fails"),
        ("poly(d)", "2^d", [], "holds"),
        ("d poly(d) poly(1/eps)", "poly(d, 1/eps)", [], "holds"),
        ("poly(d)/poly(d)", "1", [], "fails"),
        ("n log(n)^9", "n polylog(n)", [], "holds"),
        ("n^{1.01}", "n polylog(n)", [], "fails"),
        ("polylog(n)", "sqrt(n)", [], "holds"),
        ("log(n)^3", r"(\log n)^{O(1)}", [], "holds"),
        ("1/eps^3", "1/poly(eps)", [], "holds"),
        ("d", "poly(d, eps)", [], "unknown"),
        ("2^k d^{3k}", "d^{O(k)}", [], "holds"),
        ("d^{k^2}", "d^{O(k)}", [], "fails"),
        ("d^k", "2^{O(k)}", [], "fails"),
        ("d^{O(k)}", "d^k", [], "fails"),
        ("2^{O(k)}", "d^{O(k)}", [], "holds"),
        ("2^{-O(k^2)}", "2^{-k}", [], "unknown"),
        ("e^{-n/8}", r"e^{-\Omega(n)}", [], "holds"),
        ("1/n", r"e^{-\Omega(n)}", [], "fails"),
        ("2^{k/9}", r"\Omega(2^{\Omega(k)})", [], "holds"),
        ("k^2", r"\Omega(2^{\Omega(k)})", [], "fails"),
        ("2^d n", "O_d(n)", [], "holds"),
        ("n^d", "O_d(n)", [], "fails"),
        ("O_d(n)", "O(n)", [], "unknown"),
        ("d m", "O_d(n) + O(m)", [], "unknown"),
    ],
)
def test_functions_norms_sums_and_hidden_constants(f, g, given, status):
    assert compare(f, g, given=given, seconds=60).status == status


def test_a_sum_is_not_taken_to_start_at_a_fixed_positive_index():
    i, k, n = sympy.symbols("i k n", integer=True)
    assert compare(sympy.log(n), sympy.Sum(1 / i, (i, k, n)), given="k <= n").status == "unknown"
    assert compare(sympy.Sum(abs(i), (i, -n, n)), 1).status == "unknown"


def test_each_direction_chooses_the_constants_on_its_own_right():
    assert relate("d^3", "poly(d)", seconds=60).verdict == "tighter"


def test_capitals_have_one_reading_in_both_bounds():
    with pytest.raises(ValueError, match="one name on one side"):
        compare(r"\mathrm{AB}", "AB")


@pytest.mark.parametrize("term", ["i^3 + 2i", "1/i", "i^{-2}", r"3/\sqrt{i}", r"\sqrt{2i}", "2^{-i}", "5", "3^{i+1}"])
@pytest.mark.parametrize("low", [1, 3])
def test_the_bounds_on_a_sum_enclose_its_terms_added_up(term, low):
    total = parse(rf"\sum_{{i={low}}}^n ({term})")
    (n,), (index, *_) = total.free_symbols, total.limits[0]
    lower, upper = sums.enclosure(total)
    for high in (low, low + 1, 20):
        value = sum(total.function.subs(index, i) for i in range(low, high + 1))
        assert lower.subs(n, high) - 1e-9 <= value <= upper.subs(n, high) + 1e-9


def test_readings_that_are_too_many_to_try_need_one_proof_for_all():
    product = "a*b*h*u*v*w*x*y"
    assert compare(product, f"{product}*n").status == "holds"
    # Bounded unless a, b, h and u are large while v, w, x and y are small.
    answer = compare("min(a, b, h, u, 1/v, 1/w, 1/x, 1/y)", "1")
    assert answer.status == "unknown"
    assert answer.reason.endswith("give the range of a, b, h, u, v, w, x, y")


def test_counts_that_nearly_meet_are_refuted_on_whole_numbers():
    for whole in ([], ["k, d integer"]):
        answer = compare("k log(e d/k)", "k log(d/k)", given=["k < d", *whole])
        assert answer.path == {"d": "t + 1", "k": "t"}
