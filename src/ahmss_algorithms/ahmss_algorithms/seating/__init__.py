"""These modules find room to sit and rise, and move a seat to make it: by hand, or by shuffling on it."""
