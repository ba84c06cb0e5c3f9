"""Builds a starting world and its scripts from a scenario, and edits them."""
