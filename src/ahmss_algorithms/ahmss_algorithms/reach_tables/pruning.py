"""These costs decide which to keep of the many postures that put the palm in one cell."""

from typing import NamedTuple

import numpy as np

from ahmss_algorithms.reach_tables.arm import COLLAR, LOWER, UPPER
from ahmss_core.math.arrays import Array

# Our estimates, in degrees: where each angle is at ease, and how far it strays for one unit of cost.
NEUTRAL = np.radians([0, 0, 8, -10, -10, -50, -20, 5, 3])
LEEWAY = np.radians([12, 12, 32, 70, 50, 90, 80, 40, 28])

# Isometric torque is a bell curve over the joint's angle. For each of the seven angles after the collar's,
# one curve each way: the peak in N m, and its angle and standard deviation in radians. They are the
# "Gymnast" data set of RBDL's muscle add-on (Millard2016TorqueMuscle.cc), which fits measurements by
# Jackson and by Kentel and others. The signs are those of our left arm. They stand for one elite male
# gymnast, so only their shapes are used. The set has no sideways lift, so its horizontal curves stand in.
TORQUE_CURVES = np.array(
    [
        [(128.5, 0.839, 1.280), (94.7, -0.278, 2.371)],  # shoulder: horizontal adduction, abduction
        [(127.4, -2.147, 1.831), (91.1, -0.890, 1.290)],  # extension, flexion
        [(50.5, -1.188, 2.805), (43.6, -0.671, 1.984)],  # inward, outward
        [(69.9, -1.643, 1.308), (101.4, -0.330, 3.622)],  # elbow: extension, flexion
        [(13.5, -0.209, 1.337), (13.0, -0.212, 0.992)],  # forearm: supination, pronation
        [(15.6, -1.553, 1.389), (39.2, -0.663, 1.710)],  # wrist: extension, flexion
        [(31.4, 0.430, 1.478), (23.8, -1.143, 2.561)],  # ulnar, radial
    ]
)
WEAKNESS_COST = 10.0  # of each e-fold loss of a joint's torque, beside the collar's straying
PRIOR_FRAMES = 0.05  # the share of the neutral spread that is added to a clip's, which may hardly move


class AnglePrior(NamedTuple):
    """This is a Gaussian prior over the nine angles. Its cost is the squared Mahalanobis distance."""

    mean: Array
    precision: Array

    @classmethod
    def of(cls, angles: Array) -> "AnglePrior":
        """Fit a prior to angles (frame, 9)."""
        spread = np.cov(angles.T, bias=True) + PRIOR_FRAMES * np.diag((LEEWAY / 2) ** 2)
        return cls(angles.mean(axis=0), np.linalg.inv(spread))

    def cost(self, angles: Array) -> Array:
        off = angles - self.mean
        return ((off @ self.precision) * off).sum(axis=-1)

    def of_pairs(self, upper: Array, lower: Array) -> Array:
        """Return the cost (upper, lower) of each way to combine the first six angles with the last three."""
        above, below, precision = upper - self.mean[UPPER], lower - self.mean[LOWER], self.precision
        return (
            ((above @ precision[UPPER, UPPER]) * above).sum(axis=1)[:, None]
            + ((below @ precision[LOWER, LOWER]) * below).sum(axis=1)
            + 2 * above @ precision[UPPER, LOWER] @ below.T
        )


AT_EASE = AnglePrior(NEUTRAL, np.diag(LEEWAY**-2))


def torques(angles: Array, curves: Array = TORQUE_CURVES) -> Array:
    """Return the torque in N m at each angle (..., curve), as the mean of the joint's two directions."""
    peak, best, width = np.moveaxis(curves, -1, 0)
    return (peak * np.exp(-0.5 * ((angles[..., None] - best) / width) ** 2)).mean(axis=-1)


def weakness_of_pairs(upper: Array, lower: Array) -> Array:
    """Return a cost (upper, lower) that is least where the product of the joints' torques is greatest.

    The collar has no torque curve, and is kept low.
    """
    above, below = (
        np.log(curves[..., 0].mean(axis=1) / torques(angles, curves)).sum(axis=1)
        for angles, curves in ((upper[:, COLLAR.stop :], TORQUE_CURVES[:4]), (lower, TORQUE_CURVES[4:]))
    )
    collar = ((upper[:, COLLAR] / LEEWAY[COLLAR]) ** 2).sum(axis=1)
    return (collar + WEAKNESS_COST * above)[:, None] + WEAKNESS_COST * below
