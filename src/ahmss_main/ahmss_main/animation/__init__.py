"""Plays planned phases, and mixes them into postures."""
