"""The objects and what they afford, and the state of the world at one moment."""
