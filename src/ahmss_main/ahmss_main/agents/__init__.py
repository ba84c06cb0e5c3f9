"""The state of each person and robot."""
