"""Coordination of the upper body with a walk, learned from examples, after Juarez-Perez and Kallmann."""
