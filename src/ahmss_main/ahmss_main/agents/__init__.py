"""The state of each person and each robot. None of them knows of the others."""
