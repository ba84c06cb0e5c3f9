"""Arrays, rotations, curves and random streams, which know nothing of bodies or scenes."""
