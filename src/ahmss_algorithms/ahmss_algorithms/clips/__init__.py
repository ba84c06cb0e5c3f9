"""The ways in which a clip is warped onto a person and an object."""
