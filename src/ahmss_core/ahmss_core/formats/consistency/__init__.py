"""Checks that a scene can exist."""
