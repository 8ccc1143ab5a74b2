"""Whether an answer is right, and what share of its points it earns."""
