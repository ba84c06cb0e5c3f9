"""This package holds the mannequin, the file writers, and the mapping of the world to ROS topics."""
