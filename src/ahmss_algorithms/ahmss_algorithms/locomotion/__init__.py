"""Turns a timed path into footsteps, poses and a track.

Starts, stops, turns on the spot, side steps and back steps all come from the same steps:

1. `departure` keeps the committed steps of a walk that is under way, and `sidling` turns the body in narrow
   places.
2. `cadence` fits a whole number of steps between the ends and the corners, and `stride_variation` varies
   them.
3. `footsteps`, `pivots` and `itinerary` place the feet, and `last_steps` suits the final stride to the work
   that follows.
4. `body_clearance` shifts the move until it keeps clear. Failing that, the other foot may go first.
5. `balance` finds the pelvis's path, and `terrain` raises the walk onto rugs and sills.
6. A pose generator (`generator`) poses the body. Ours is `gait`.
7. `repair` keeps the limbs clear and the feet within reach.

If validation finds that the steps go into something, main has the walk planned again with `takes_care`. It
then starts, turns and stops more slowly, in smaller steps, with stiller arms and a wider berth (`style`).

A run has the same footsteps, but a foot lifts before the other lands. All later steps read the gait from that
overlap, so one route can go from walking to running and back. The `run_` modules hold what differs. `flights`
has stairs and slopes.
"""
