"""Turns the poses of a few trackers into the posture of the whole body."""
