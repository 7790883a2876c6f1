from xml.etree import ElementTree

import pytest
import sympy

import theory
from theory import Bound, Statement, Step

x = sympy.Symbol("x", positive=True)


def shown(value):
    """The text that a reader sees, and the tags. Parsing fails unless the markup is well formed."""
    root = ElementTree.fromstring(value._repr_html_())
    return "".join(root.itertext()), {element.tag for element in root.iter()}


def test_every_statement_shows_what_it_says_and_its_correction():
    for statement in theory.statements():
        text, _ = shown(statement)
        assert statement.says in text
        assert text.count(r"\(") >= len(statement.bounds)
        assert statement.erratum is None or statement.erratum.correct in text


def test_a_users_text_stays_text():
    hostile = "<script>alert(1)</script>"
    bound = Bound(hostile, sympy.Symbol(hostile), hostile)
    text, tags = shown(Statement(hostile, hostile, hostile, hostile, assumes=(hostile,), bounds=(bound,)))
    assert hostile in text
    assert "script" not in tags


@pytest.mark.parametrize(
    ("make", "heading"),
    [
        (lambda: theory.compare("n", "n^2"), "holds"),
        (lambda: theory.compare("n^2", "n"), "fails"),
        (lambda: theory.relate("n", "n^2"), "tighter"),
        (lambda: theory.prove(Step("square", (x > 1,), x**2 > 1)), "proved"),
    ],
)
def test_an_answer_leads_with_its_status(make, heading):
    assert shown(make())[0].startswith(heading)
