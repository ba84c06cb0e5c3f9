"""This package plans reaches: where to stand, and how the hand gets to its target.

A reach is planned in five steps.

1. Wrist constraints: `targets` and `drives` turn an object file's words into wrist poses.
2. Stance: `stances` chooses a place and a trunk pose. `base_path` does so for a hand that goes a long way,
   and `in_place` for a person who takes no step.
3. Pose generator: `pose_generator` is the interface, and `key_postures` is the stock implementation.
4. Repair: `repair` bows the hand's path round obstacles, and keeps the idle arm clear.
5. Track: `arm_motion.plan_reach` runs steps 3 and 4, and returns what the mixer plays.

Stances come from a grid of places and a table of trunk poses (`table_stances`). Where none is easy, the best
become first guesses for `posture_solver`. A crouch or a kneel has its own table (`low_stances`). `lifting`
has two-handed loads.
"""
