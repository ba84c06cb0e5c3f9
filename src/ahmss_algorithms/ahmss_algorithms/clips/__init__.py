"""These modules warp a clip onto a person and an object, for `plugins.clip`.

`free`, `on_grip` and `on_seat` hold the players. `sampling` cleans a library motion, `reaching` and `sitting`
find the useful part of one, and `joining` blends one into and out of standing.
"""
