"""Plans where the body goes over the floor, and when.

A spot is an x and a y, a place adds a heading, and a move is a path with headings and times. Lengths are
metres, times are seconds and angles are radians, unless said otherwise.

A walk is planned in these steps, and `locomotion` then turns it into footsteps:

1. `visits` and `destinations` rank stances by strain and by walking. Each is met in passing or at a stop.
2. `floor_map` searches among outlines grown by the body's half width, or by its half depth where that leaves
   no near way. A cart has `cart_ways`, and another level has `level_ways` and `ladder_ways`. `refusals` says
   why there is no way.
3. `path` rounds the way, and keeps it clear.
4. `path_timing` and `corners` time it. Forward, sideways and turning speed draw on one effort. A run has
   `run_timing`.
5. `space_time_planner` threads it between those who move.
"""
