"""These modules are the stages of the software renderer that `ahmss_viz.pictures` runs."""
