"""Coordinates the upper body with a walk, as learned from examples, after Juarez-Perez and Kallmann."""
