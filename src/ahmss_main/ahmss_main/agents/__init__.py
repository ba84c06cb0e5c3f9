"""Keeps the state of each person and each robot."""
