"""This module fits a motion to a body of another size."""

import numpy as np

from ahmss_core.body.model import Body
from ahmss_core.body.motion import Motion
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import JOINTS, POSITION
from ahmss_motions.planting import planted


def scaled(motion: Motion, body: Body) -> Array:
    """Return postures with the same angles, and with the pelvis's path in proportion to the legs."""
    postures = motion.postures.copy()
    postures[:, POSITION] *= body.offsets["pelvis"][2] / motion.offsets["pelvis"][2]
    return postures


def on_body(motion: Motion, body: Body) -> Array:
    """Return a motion's postures on a body, with the feet planted again if its proportions differ."""
    ratio = body.height / motion.stature
    alike = all(np.allclose(np.multiply(motion.offsets[name], ratio), body.offsets[name]) for name in JOINTS)
    return scaled(motion, body) if alike else planted(body, scaled(motion, body), motion.rate)
