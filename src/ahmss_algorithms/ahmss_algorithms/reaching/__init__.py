"""What the algorithms that move a hand share."""
