"""Impossibility results as constructions to run, and the value of the best possible learner."""

from impl.lower_bounds.construction import Construction, Rationed, Round
from impl.lower_bounds.optimum import Values, best_possible
from impl.lower_bounds.paired_labels import PairedLabels
from impl.lower_bounds.players import Memoriser, from_sample

__all__ = ["Construction", "Memoriser", "PairedLabels", "Rationed", "Round", "Values", "best_possible", "from_sample"]
