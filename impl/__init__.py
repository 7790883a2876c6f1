"""What runs: samples, distributions, classes, losses, learners, oracles and reductions."""
