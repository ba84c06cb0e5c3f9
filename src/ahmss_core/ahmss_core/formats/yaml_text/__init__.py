"""Reads and rewrites YAML text, with the line of every value."""
