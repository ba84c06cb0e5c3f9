"""Turns commands into plans, and plans into frames. It names no action, object type or algorithm.

Start at `engine`, which owns the `loop`. A command goes through `commands` to a person's agenda (`agents`).
`scheduling` asks `planning` for a plan and commits it, and `animation` plays it. `execution` has the tables
that people share, `workers` the processes that plan in real time, and `node` the ROS node.
docs/architecture.md is the overview.
"""
