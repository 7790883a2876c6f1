"""Audits of bounds: the two papers' in `papers`, a user's own in `document`."""
