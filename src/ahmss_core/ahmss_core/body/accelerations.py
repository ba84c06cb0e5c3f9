"""Says how sharply a body's joints may accelerate. The limits come from capture."""

from ahmss_core.skeleton import SIDES

STEP = 1 / 30  # seconds, over which second differences are taken
FOOT_JOINTS = [f"{side}_{joint}" for side in SIDES for joint in ("ankle", "foot")]
ACCELERATION_LIMITS = {
    "trunk_acceleration": (15.0, ["pelvis", "head"]),
    "wrist_acceleration": (30.0, ["left_wrist", "right_wrist"]),
    "foot_acceleration": (70.0, FOOT_JOINTS),
}
"""Each figure has its limit, in m/s², and its joints."""
