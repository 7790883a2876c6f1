import base64
import json
import math
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
import sympy
from typer.testing import CliRunner

import impl
import theory
from pacverify import ledger, papers, report
from pacverify.cli import app
from pacverify.report import measurements
from pacverify.report.measurements import Measurements
from properties import Instance
from properties.lower_bounds import Curve, Observation, exhibits
from properties.measure.results import Crossing, Fit, Rate, SampleNeed, Slack
from properties.parallel.shards import Shards

pytest.importorskip("jinja2")
pytest.importorskip("matplotlib")

from pacverify.report import page as template
from pacverify.report.typeset import Typesetter

MARKUP = "\"'><script>alert(1)</script><b id=theirs>{{ 7 * 7 }} $\\frac{$ &amp;"
PLAIN = "ordinary-name"


@pytest.fixture(scope="module")
def measure():
    known = papers.read(None, tests=True)
    return lambda found, shards: measurements.measure(found, known, shards)


def page(found, plots):
    return template.page(found, plots, {statement.id: statement for statement in theory.statements()})


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]

    @property
    def images(self):
        return [base64.b64decode(source.removeprefix("data:image/svg+xml;base64,")) for source in self.values("src")]


def ledger_of(*ids, status="passed", text=PLAIN):
    shared = {"title": text, "as_printed": "stands", "test": text, "position": 0, "of": 1, "status": status}
    shared |= {"scope": None, "decisive": True, "unchecked": []}
    found = {"evidence": [{"kind": "exact", "what": text}], "mutants": {text: status == "passed"}, "false_alarm": 1e-9}
    message = "" if status == "passed" else text
    return ledger.build([{"id": one, "message": message, **shared, **found} for one in ids], seed=0, profile="quick")


def measured(claim, text=PLAIN):
    table = impl.Table([[0], [1]])
    instance = Instance(impl.Task(0.1, 0.1, table, impl.FirstConsistent(table)), impl.Distribution([0], [1], [1]), text)
    rates = (Rate(0.1, 30, 40), Rate(1, 0, 40))
    margin = Crossing("joint", math.inf, (0, math.inf), text, 0.1, {"labeled": 3000.0}, rates, instance, text)
    fit = Fit(
        text, text, tuple(SampleNeed(x, x * x, (x * x / 2, 2 * x * x), 9 * x * x) for x in (1, 9, 99)), 1, 2, (1, 3), 2
    )
    series = {text: tuple(Observation(budget, 0.3, 0.4, 0.2, 0.6, 100) for budget in (0, 5))}
    slack = Slack(text, text, 0, margin, None, None, 1, 80)
    curve = Curve(claim, text, text, text, series)
    return Measurements("quick", [(claim, text, slack)], [(claim, fit)], [curve], [(claim, text)])


def test_names_and_messages_stay_text():
    marked, plain = (
        Parsed(page(ledger_of(text, status="failed", text=text), measured(text, text))) for text in (MARKUP, PLAIN)
    )
    assert [(tag, list(given)) for tag, given in marked.tags] == [(tag, list(given)) for tag, given in plain.tags]
    assert marked.text.count(MARKUP) == plain.text.count(PLAIN) > 15
    assert len(marked.images) == 3
    for image in marked.images:
        assert not [node for node in ElementTree.fromstring(image).iter() if node.tag.endswith("script")]


def test_a_message_that_is_not_valid_unicode_can_still_be_written():
    assert b"\\udcff" in page(ledger_of("mine:1", status="failed", text="\udcff"), Measurements("quick")).encode()


def test_the_page_holds_every_statement_and_needs_nothing_else():
    statements = theory.statements()
    text = page(ledger_of(*(statement.id for statement in statements)), measured(statements[0].id))
    parsed = Parsed(text)
    ids = parsed.values("id")
    assert len(ids) == len(set(ids))
    assert {link.removeprefix("#") for link in parsed.values("href")} <= set(ids)
    assert all(source.startswith("data:") for source in parsed.values("src"))
    assert not {"script", "link", "iframe", "object"} & {tag for tag, _ in parsed.tags}
    assert "url(" not in text
    for statement in statements:
        assert all(f"{bound.name} = {bound.formula}" in parsed.text for bound in statement.bounds)
        assert not statement.erratum or statement.erratum.witness in parsed.text
    formulas = sum(len(statement.bounds) + len(statement.printed) for statement in statements)
    assert parsed.values("class").count("math") > 0.95 * formulas


def test_the_same_results_give_the_same_page():
    first, second = (page(ledger_of("realizable:2.3"), measured("realizable:2.3")) for _ in range(2))
    assert first == second


def test_notation_that_cannot_be_typeset_is_shown_as_text():
    x = sympy.Symbol("x")
    assert Typesetter()(sympy.Piecewise((1, x < 2), (x, True))) == "<code>Piecewise((1, x &lt; 2), (x, True))</code>"


def test_what_cannot_be_measured_is_listed(measure, monkeypatch):
    def too_large(claim, **options):
        raise ValueError("too large")

    with Shards() as shards:
        assert measure(ledger_of(exhibits()[0].claim), shards).curves
        assert measure(ledger_of("mine:1", status="failed"), shards).left_out == [("mine:1", "it did not pass")]
        monkeypatch.setattr(measurements, "curves", too_large)
        assert measure(ledger_of("mine:1"), shards).left_out == [("mine:1", "lower bounds: too large")]


def test_a_crash_in_measuring_is_listed_too():
    found = Measurements("quick")
    with found.noting_errors("realizable:2.1", "lower bounds"):
        raise KeyError("size")
    assert found.left_out == [("realizable:2.1", "lower bounds: KeyError('size')")]


def test_a_claims_reduction_gets_its_failure_rates_and_its_scaling_laws(measure, monkeypatch):
    laws = measurements.laws()
    chosen = {name: laws[name] for name in ("labeled-eps", "labeled-delta", "private-eps")}
    monkeypatch.setattr(measurements, "laws", lambda: chosen)
    with Shards() as shards:
        found = measure(ledger_of("realizable:2.3"), shards)
    parsed = Parsed(page(ledger_of("realizable:2.3"), found))
    assert [(claim, fit.variable) for claim, fit in found.fits] == [("realizable:2.3", "1/eps")]
    assert len(parsed.images) == 4
    assert "labeled-delta takes too many trials" in parsed.text


def test_a_reduction_that_draws_nothing_gets_no_empty_plot(measure):
    with Shards() as shards:
        found = measure(ledger_of("realizable:11.2"), shards)
    assert (found.slacks, [claim for claim, _ in found.left_out]) == ([], ["realizable:11.2"])


def test_verify_writes_the_report(tmp_path):
    html, data = tmp_path / "report.html", tmp_path / "ledger.json"
    options = ["--profile=quick", f"--html={html}", f"--json={data}"]
    result = CliRunner().invoke(app, ["verify", "juntas:lemma-3", *options])
    assert result.exit_code == 0, result.output
    parsed, (claim,) = Parsed(html.read_text(encoding="utf-8")), json.loads(data.read_text())["claims"]
    assert all(entry["what"] in parsed.text for entry in claim["evidence"])
    assert "juntas:lemma-3: no subject in it gets a sample" in parsed.text


PAPER = """
import math
from impl import Thresholds
from properties import Claim, Holds, InExpectation, Realizable, Regret
from theory import Statement

def consistent(task, oracle, rng):
    sample = oracle.labeled(math.ceil(3 * math.log(2 / task.delta) / task.eps))
    return task.hypotheses.consistent(sample.points, sample.labels)

def squared_error(estimate, n, rng, size):
    return (estimate(rng.random((size, n))) - 0.5) ** 2

held = [
    Holds(consistent, Realizable(classes=[Thresholds()], eps=(0.02, 0.1), delta=0.3)),
    Holds(lambda x: x.mean(axis=1), InExpectation(squared_error, [100], at_most=0.01)),
    Holds(lambda task, oracle, rng: oracle.play([0.5, 0.5]), Regret(1, rounds=1, experts=2)),
]
CLAIMS = [Claim(Statement(f"mine:{n}", "A title", "A paper", "It holds."), one) for n, one in enumerate(held, 1)]
"""


def test_each_claim_of_a_users_paper_is_plotted_or_listed(tmp_path):
    (path := tmp_path / "three_claims.py").write_text(PAPER)
    with Shards() as shards:
        found = measurements.measure(ledger_of("mine:1", "mine:2", "mine:3"), papers.read([path]), shards)
    assert [claim for claim, *_ in found.slacks] == ["mine:1", "mine:2"]
    assert [(claim, fit.variable) for claim, fit in found.fits] == [("mine:1", "1/eps")]
    assert [claim for claim, _ in found.left_out] == ["mine:3"]
    result = CliRunner().invoke(app, ["scaling", "--paper", str(path), "--profile=quick", "--candidate=x^2"])
    assert result.exit_code == 0, result.output
    assert "x^2 is ruled out" in result.output
    assert "mine:3\n  not measured" in result.output


def test_results_plot_themselves_and_keep_text_as_text():
    found = measured("mine:1", MARKUP)
    for result in (found.slacks[0][2], found.fits[0][1]):
        parsed = Parsed(result._repr_html_())
        assert (len(parsed.images), MARKUP in parsed.text) == (1, True)
        assert {tag for tag, _ in parsed.tags} <= {"div", "b", "img", "pre"}


def test_ctrl_c_while_measuring_still_gives_the_ledger(tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(measurements, "measure", interrupted)
    result = CliRunner().invoke(app, ["verify", "juntas:lemma-3", "--profile=quick", f"--html={tmp_path / 'r.html'}"])
    assert (result.exit_code, "nothing was measured" in (tmp_path / "r.html").read_text(encoding="utf-8")) == (0, True)


@pytest.mark.parametrize("interrupted", [True, False], ids=["among the claims", "while measuring"])
def test_ctrl_c_keeps_a_finished_report(tmp_path, monkeypatch, interrupted):
    def press(*_):
        raise KeyboardInterrupt

    path, found = tmp_path / "report.html", ledger_of("mine:1")
    with Shards() as shards, monkeypatch.context() as patch:
        report.write(path, found, papers.Contents(), shards)
        finished = path.read_bytes()
        patch.setattr(measurements, "measure", press)
        for _ in range(2):
            note = report.write(path, found | {"interrupted": interrupted}, papers.Contents(), shards)
        assert (path.read_bytes(), "report.unfinished.html" in note) == (finished, True)
        (tmp_path / "report.unfinished.html").replace(path)
        report.write(path, ledger_of("mine:2") | {"interrupted": interrupted}, papers.Contents(), shards)
    assert (list(tmp_path.iterdir()), b"mine:2" in path.read_bytes()) == ([path], True)


def test_a_bad_destination_or_a_missing_extra_is_refused_before_the_run(tmp_path, monkeypatch):
    def refusal(*options):
        result = CliRunner().invoke(app, ["verify", *options])
        assert result.exit_code == 2
        return result.output

    assert "does not exist" in refusal(f"--html={tmp_path}/missing/a.html")
    assert "a file of its own" in refusal(f"--html={tmp_path}/a", f"--json={tmp_path}/a")
    monkeypatch.setattr(report, "find_spec", lambda name: None)
    assert 'pip install ".[report]"' in refusal(f"--html={tmp_path}/a.html")
    assert not list(tmp_path.iterdir())
