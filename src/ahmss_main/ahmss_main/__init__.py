"""Turns commands into plans, and plans into frames. It names no action, object type or algorithm."""
