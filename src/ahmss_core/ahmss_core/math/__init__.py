"""These modules handle arrays, rotations, curves and chance, and know nothing of bodies or scenes."""
