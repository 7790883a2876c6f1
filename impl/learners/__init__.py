"""Realizable base learners, each with the sample size it promises."""
