"""Every statement's bounds against the printed ones, the lower bounds and the papers' own remarks."""

import pytest

import theory
from theory.audit.papers import checks_of

AUDITED = [
    pytest.param(s, id=s.id, marks=pytest.mark.pac_claim(s, supplement=True))
    for s in theory.statements()
    if any(checks_of(s))
]


@pytest.mark.parametrize("statement", AUDITED)
def test_bounds(statement, evidence):
    for check in checks_of(statement):
        finding = check.run()
        evidence.undecided = finding.outcome == "undecided"
        assert finding.outcome == "passed", str(finding)
        answer = finding.answer
        why = [answer.reason, answer.divergence] if answer.status == "fails" else []
        evidence.record(
            "proved", "; ".join(filter(None, [f"audit, {check.name}: {answer.status}", answer.claim, *why]))
        )
