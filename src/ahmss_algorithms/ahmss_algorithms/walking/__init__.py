"""The steps from a goal to a gait: floor map, path, footsteps, and the body over them."""
