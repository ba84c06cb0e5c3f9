"""Says when a vessel counts as spilling."""

from math import radians

EMPTY = 0.01  # of a full vessel
MOST_TILT = radians(15)
