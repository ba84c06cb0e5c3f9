"""Affordance-based human motion synthesis."""
