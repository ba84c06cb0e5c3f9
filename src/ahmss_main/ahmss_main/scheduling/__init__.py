"""Decides whose turn it is, asks for plans, and commits them. Only this package sees all people at once."""
