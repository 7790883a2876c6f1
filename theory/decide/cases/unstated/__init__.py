"""What the conditions leave open."""
