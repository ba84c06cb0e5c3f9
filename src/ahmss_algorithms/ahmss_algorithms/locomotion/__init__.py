"""Turns a timed path into footsteps and a gait."""
