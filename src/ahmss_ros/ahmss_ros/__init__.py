"""This package holds what the ROS nodes share, and the Python client of a running graph."""
