"""This package is the terminal of the main paper, with its steps 1 to 5, on any Engine.

`launch` builds a `Session`, and `terminal` or `piped` reads lines. `lines` sends each to one of the
`handlers`, and `history` records what was done so that it can be saved.
"""
