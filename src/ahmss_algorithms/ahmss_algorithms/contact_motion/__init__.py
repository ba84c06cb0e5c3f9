"""Whole-body moves between key postures with contacts, and the low postures that they join.

`keys` describes a move and `solver.solve` makes it. `posture_graph` has the keys between any two postures.

A key has a duration, the contacts that bear weight meanwhile, and a rough posture to arrive at. The solver
decides where the contacts are, so one list of keys serves every body. A move is first solved on open floor
and tested against the room. If it does not fit, it is tried at other places, or solved again among the
obstacles (`room`, `floor_moves`).

A fall is such a move without balance, solved in slow motion. A clip on the floor is one with a key for each
frame.

To add a move, write its poses with `poses.pose`, call `solver.solve` or `room.fitted`, and hand the result to
`tracks`. `plugins.change_posture` is the pattern. `Tolerances` makes a move brisker or stricter.
"""
