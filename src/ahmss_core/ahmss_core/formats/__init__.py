"""Readers of the users' files."""
