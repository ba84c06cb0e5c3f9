"""Names the trackers that a person can wear, and says where each sits on the body."""

from math import hypot, isfinite, pi

from ahmss_core.body.model import Body
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import OUTWARD, SIDES
from ahmss_core.spatial import Pose, about_y, about_z, multiply

TRACKERS = {"back": "spine3", "head": "head", "left_palm": "left_wrist", "right_palm": "right_wrist"}
"""Each tracker moves with this joint."""
PALM_ALONG = 0.6  # of the way from the wrist to the middle knuckle
SILENCE = 0.25  # seconds without a pose, after which a tracker is lost
VELOCITY_SILENCE = 0.6
FURTHEST, HEIGHTS = 10_000.0, (-0.5, 3.5)

TrackerRecording = dict[str, Array]
"""Each tracker has rows (sample, 8) of a rising time, a position and a quaternion, from time zero."""


def mounts(body: Body) -> dict[str, Pose]:
    """Return each tracker's pose in its joint. A palm's x runs along the fingers, and z out of the back."""
    centre = 0.0, 0.0, PALM_ALONG * body.offsets["left_middle1"][2]
    palms = {
        f"{side}_palm": Pose(centre, multiply(about_z(OUTWARD[side] * pi / 2), about_y(pi / 2)))
        for side in SIDES
    }
    return {"back": Pose((-body.radii["chest"], 0.0, 0.0)), "head": Pose(), **palms}


def usable(pose: Pose) -> Pose:
    """Return a pose with a unit quaternion. Raise ValueError for one that nobody could be wearing."""
    (x, y, z), (w, i, j, k), size = *pose, hypot(*pose.rotation)
    if not isfinite(x + y + z + size):
        raise ValueError("a number is not finite")
    if not 0.9 < size < 1.1:
        raise ValueError(f"the quaternion's length is {size:.3g}, not 1")
    if not HEIGHTS[0] <= z <= HEIGHTS[1]:
        span = f"from {HEIGHTS[0]:g} to {HEIGHTS[1]:g}"
        raise ValueError(f"z is {z:g}. Give metres above the floor, {span}: not cm or mm, and Z-up, not Y-up")
    if hypot(x, y) > FURTHEST:
        raise ValueError(f"it is more than {FURTHEST:g} m from the origin")
    return Pose((x, y, z), (w / size, i / size, j / size, k / size))
