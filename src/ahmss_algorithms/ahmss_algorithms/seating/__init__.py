"""These modules find room to sit and rise, and move a seat to make it: by hand, or by shuffling on it.

`places` chooses where to sit. A sitter's place is the one nearest to their pelvis, so the world need not
store it. `room` says how far the seat must come out, and `drawing` how a hand draws it. At a seat that stands
free, `turning` lays a few steps over the clip that `clips.on_seat` plays. `pulling_up` and `shuffling` then
bring the sitter to the table.
"""
