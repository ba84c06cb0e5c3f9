"""These modules are the stages of the software renderer that `ahmss_viz.pictures` runs.

It draws film strips and films in numpy, so that the demo runs after `pip install` alone. MuJoCo, which
`cameras` uses, needs OpenGL, and with no GPU that is a system package.
"""
