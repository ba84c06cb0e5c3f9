"""The space server serves snapshots of the world to whoever asks."""
