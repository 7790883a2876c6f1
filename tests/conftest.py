import pytest


@pytest.fixture(autouse=True)
def default_seed_and_profile(monkeypatch):
    """--pac-seed and --pac-profile steer the claims. These tests assert on particular runs, so they keep their own."""
    monkeypatch.delenv("PACVERIFY_SEED", raising=False)
    monkeypatch.delenv("PACVERIFY_PROFILE", raising=False)
