"""What the notation of a question means, and what kind of value each name has."""
