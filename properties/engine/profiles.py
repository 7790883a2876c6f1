"""How hard to look. Work is counted in trials times `Experiment.cost`, never in seconds."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    instances: int  # generated for each promise
    screen_work: float  # on one instance, for as long as it fails too often
    certify_work: float  # on all certificates of one promise
    confirm_work: float  # on the instances that a first confirmation left open
    shrink_work: float

    @property
    def rare_instances(self) -> int:
        """Generated besides, at the guarantee's least delta."""
        return self.instances // 5

    @property
    def tilt_work(self) -> float:
        """On screening with tilted trials."""
        return self.certify_work / 4


PROFILES = {
    "quick": Profile(instances=48, screen_work=2_000, certify_work=2_500, confirm_work=50_000, shrink_work=5_000),
    "default": Profile(instances=192, screen_work=6_000, certify_work=12_000, confirm_work=300_000, shrink_work=25_000),
    "deep": Profile(instances=1920, screen_work=40_000, certify_work=250_000, confirm_work=3e6, shrink_work=100_000),
}


def chosen_profile(name: str | None) -> Profile:
    """The named profile, or else the run's, which the pytest plugin passes on in the environment."""
    name = os.environ.get("PACVERIFY_PROFILE", "default") if name is None else name
    if name not in PROFILES:
        raise ValueError(f"unknown profile {name!r}; choose from {', '.join(PROFILES)}")
    return PROFILES[name]


def chosen_seed(seed: int | None) -> int:
    text = os.environ.get("PACVERIFY_SEED", "0") if seed is None else str(seed)
    if not text.isdecimal():
        raise ValueError(f"the seed must be a whole number, not negative; got {text}")
    return int(text)
