"""A model is shown one of the paper's feature sets A to H, or one with the joints and the last second."""

from typing import NamedTuple

import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_prediction.masses import GROUPS, Masses
from ahmss_prediction.state import State

_HEAD, _LEGS, _PARTS = ("head",), ("left_leg", "right_leg"), GROUPS[1:]


class FeatureSet(NamedTuple):
    """A feature set names the groups whose centres and momenta are used. The body's momenta always are."""

    centres: tuple[str, ...] = ()
    momenta: tuple[str, ...] = ()
    history: bool = False


FEATURE_SETS = {
    "A": FeatureSet(),
    "B": FeatureSet(centres=_HEAD),
    "C": FeatureSet(centres=_LEGS),
    "D": FeatureSet(centres=_PARTS),
    "E": FeatureSet(momenta=_LEGS),
    "F": FeatureSet(momenta=_HEAD),
    "G": FeatureSet(momenta=_PARTS),
    "H": FeatureSet(centres=_PARTS, momenta=_PARTS),
    "history": FeatureSet(centres=_PARTS, momenta=_PARTS, history=True),
}


def features_of(state: State, masses: Masses, name: str) -> Array:
    """Return the features (frame, feature) of the named set.

    A group's momenta are the linear, the angular, and the rate of change of each.
    """
    chosen, centres = FEATURE_SETS[name], masses.centres(state.points)
    moving = [GROUPS.index(group) for group in ("body", *chosen.momenta)]
    columns = [centres[:, [GROUPS.index(group) for group in chosen.centres]]]
    for rates in (state.velocities, state.accelerations):
        columns += [masses.momenta(rates)[:, moving], masses.angular_momenta(state.points, rates)[:, moving]]
    if chosen.history:
        # A part's trail is taken against the body's, which would otherwise drown it.
        trail = state.trail - centres[:, None]
        trail[:, :, 1:] -= trail[:, :, :1]
        columns += [state.points, state.velocities - masses.centres(state.velocities)[:, :1], trail]
    return np.hstack([each.reshape(len(each), -1) for each in columns])
