"""OUT: run ROS, and then block for ever with Python's lock held, as a stuck destructor does."""

import atexit
import ctypes

from ahmss_ros import process

process.LONGEST_EXIT = 1
atexit.register(ctypes.PyDLL(None).pause)
with process.ros_running():
    pass
