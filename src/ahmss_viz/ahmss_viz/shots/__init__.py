"""These modules choose which moments of a run to show, and where the camera stands for them."""
