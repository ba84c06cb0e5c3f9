"""The world's snapshots, served to whoever asks."""
