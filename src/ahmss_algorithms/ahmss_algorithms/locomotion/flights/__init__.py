"""Takes a walk over stairs, kerbs and slopes, from one level to another.

Such a walk is a chain of level walks with a climb between each two. A climb is one or more flights, with the
small landings that join them.

`climbs` chooses the flights, `approach` and `footholds` place the steps, and `journey` joins them to the next
level's walk in mid-stride. The pose generator still works on a level floor, so `relief` and `stair_feet` then
raise its poses onto the treads. The goal of the hand on the rail is `loose`, so the mixer lets any other
phase take that arm.
"""
