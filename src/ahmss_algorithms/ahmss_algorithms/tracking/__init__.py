"""From the poses of a few trackers to the posture of the whole body."""
