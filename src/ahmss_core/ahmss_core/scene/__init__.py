"""These modules describe the objects and what they afford, and the world at one moment."""
