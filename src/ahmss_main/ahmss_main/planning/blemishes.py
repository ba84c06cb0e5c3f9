"""Measures the flaws of a previewed motion that are a reason to try another way, though not to refuse it."""

from collections.abc import Collection, Sequence
from itertools import groupby
from math import atan2, hypot

import numpy as np

from ahmss_core.body import kinematics
from ahmss_core.geometry.grip_errors import GRIP_LIMITS, grip_errors
from ahmss_core.geometry.penetration import MAX_DEPTH
from ahmss_core.geometry.self_contact import self_penetration
from ahmss_core.geometry.spilling import EMPTY, MOST_TILT
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed, flat, inverted
from ahmss_core.scene.actions import Action
from ahmss_core.scene.world import World
from ahmss_core.skeleton import SIDES
from ahmss_core.spatial import rotate

TOLERATED = 0.93  # the share of a limit, which leaves some for what happens between the frames
CLOSE_CALL = 0.55  # the share of a limit from which the frames around are looked at too


class BlemishMeter:
    """Keeps the worst flaw in one person's frames: the body in itself, a hand off its grip, or a spill."""

    def __init__(self, start: World, human: str, actions: Collection[Action]) -> None:
        self._human, self._body, self._held = human, start.scene.humans[human].body, start.people[human].holds
        # A vessel is tilted on purpose by the action that drinks from it.
        vessels = {id: thing.vessel for id, thing in start.scene.things.items() if thing.vessel}
        tilted = {(each.object, each.name) for each in actions}
        self._vessels = {id: each for id, each in vessels.items() if (id, each.drink) not in tilted}
        self._worst = 0.0

    @property
    def excess(self) -> float:
        """The share of its limit by which the worst flaw is more than is tolerated."""
        return max(self._worst - TOLERATED, 0.0)

    def observe(self, frames: Sequence[World]) -> set[float]:
        """Measure some frames, and return the times of those that need a closer look."""
        postures = np.array([frame.people[self._human].posture for frame in frames])
        spills = [self._spill(frame) for frame in frames]
        shares = np.maximum(self_penetration(self._body, postures) / MAX_DEPTH, spills)
        self._worst = max(self._worst, float(shares.max()), self._off_grip(frames, postures))
        if self.excess:
            return set()
        return {frame.time for frame, share in zip(frames, shares, strict=True) if share > CLOSE_CALL}

    def _spill(self, frame: World) -> float:
        """Return how far a filled vessel in the person's hand is tilted, as a share of the limit."""
        tilts = [0.0]
        for hold in frame.people[self._human].holds.values():
            if (vessel := self._vessels.get(hold.object)) and frame.things[hold.object].values[
                vessel.content
            ] > EMPTY:
                x, y, z = rotate(frame.frame(hold.object, vessel.rim).rotation, (0.0, 0.0, 1.0))
                tilts.append(atan2(hypot(x, y), z))
        return max(tilts) / MOST_TILT

    def _off_grip(self, frames: Sequence[World], postures: Array) -> float:
        """Return the worst error of a hand from its grip's nearest alternative, as a share of the limit."""
        shares = [0.0]
        for side in SIDES:
            holds = [frame.people[self._human].holds.get(side) for frame in frames]
            for hold, group in groupby(range(len(frames)), holds.__getitem__):
                if hold is None or hold == self._held.get(side):  # that one is not this plan's doing
                    continue
                rows = list(group)[: 1 if hold.carried else None]  # what is carried follows the hand
                wrists = kinematics.forward(self._body, postures[rows], fingers=False).pose(f"{side}_wrist")
                errors = []
                for grip in frames[0].scene.things[hold.object].grips[hold.grip]:
                    parts = np.array([flat(frames[row].pose(hold.object, grip.part)) for row in rows])
                    errors.append(grip_errors(self._body, grip, side, composed(inverted(parts), wrists)))
                shares.append(float((errors / GRIP_LIMITS).max(axis=(1, 2)).min()))
        return max(shares)
