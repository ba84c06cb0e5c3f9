"""Commands, algorithm control, the mixer and the tick loop."""
