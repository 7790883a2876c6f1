"""What a subject may be held to. One file for each model."""
