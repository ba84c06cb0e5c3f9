"""Plays planned phases, and mixes them into postures.

`animator` poses any people at any times. It does each of these steps for all of them before the next, so that
a crowd's legs, or the samples of a validation, are solved as arrays:

1. Each running human algorithm samples its track into a Proposal, and `glance` takes up a coming phase's gaze
   early.
2. `mixer` blends the proposals by the weights in the object files.
3. `ahmss_core.body.solve` puts the feet and the hands back on their goals.
4. Object algorithms move objects from the solved hands.

Tracks are still sampled a person at a time, since making a Proposal costs more than its arithmetic.
"""
