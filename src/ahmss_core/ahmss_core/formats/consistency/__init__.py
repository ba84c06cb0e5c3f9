"""These modules check that a scene can exist."""
