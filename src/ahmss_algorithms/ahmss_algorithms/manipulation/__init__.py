"""Plans reaches: where to stand, and how the hand gets to its target."""
