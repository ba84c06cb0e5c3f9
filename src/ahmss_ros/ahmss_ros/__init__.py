"""This package holds what the ROS nodes share, and the Python client of a running graph.

A call costs about a millisecond, nearly all of it in rclpy and DDS, and rclpy builds its wait set anew for
every wait. So orders go in batches (`algorithm_links`), what is waited on often has a hidden node of its own,
and frames are published as bytes (`raw`). Main sends a phase's clip with its task, so no other node needs the
motion library.

What comes over ROS is read as JSON, MessagePack or plain YAML, and checked. None of it may be unpickled,
evaluated or used as a path.
"""
