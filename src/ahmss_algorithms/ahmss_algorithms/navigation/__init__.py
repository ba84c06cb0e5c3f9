"""Plans where the body goes over the floor, and when.

A spot is an x and a y, a place adds a heading, and a move is a path with headings and times. Lengths are
metres, times are seconds and angles are radians, unless said otherwise.
"""
