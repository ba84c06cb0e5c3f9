"""Turns a timed path into footsteps, poses and a track.

Footsteps are chosen (`footsteps`, `body_clearance`, `itinerary`), the root follows them (`balance`), a pose
generator poses the body (`generator`, `gait`), and the poses are repaired (`repair`).
"""
