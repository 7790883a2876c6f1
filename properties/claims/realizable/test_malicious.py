"""Theorem 6.11."""

import pytest

from theory.realizable.malicious import THEOREM_6_11

pytestmark = pytest.mark.pac_claim(THEOREM_6_11)


def test_proof(evidence):
    evidence.proof()
