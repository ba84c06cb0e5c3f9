"""Wiping: a flat hand goes round in circles about a grip, in the plane of its palm."""

from functools import cached_property
from math import cos, pi, sin

from pydantic import Field

from ahmss_algorithms.plugins.keyframe import Keyframe, KeyframeSettings
from ahmss_core import SHAPES, SLOT, LiveInputs, MotionTrack, Pose, Proposal


class WipeSettings(KeyframeSettings):
    """Adds the radius of the circles, in metres, and their number."""

    radius: float = Field(default=0.0, ge=0, le=0.15)
    turns: float = Field(default=4, gt=0)


class Wipe(Keyframe):
    """Keyframe finds where to stand and brings the arm to the grip, so only the circles are left to add."""

    Settings = WipeSettings

    @cached_property
    def _wiping(self) -> WipeSettings:
        return WipeSettings.model_validate(self.task.settings)

    def step(self, track: MotionTrack, time: float, inputs: LiveInputs) -> Proposal:
        share = min(max((time - track.start) / (track.end - track.start), 0.0), 1.0)
        # The circles grow from nothing and shrink again, so that the hand starts and ends at rest.
        radius = self._wiping.radius * sin(pi / 2 * min(4 * share, 4 - 4 * share, 1.0)) ** 2
        angle = 2 * pi * self._wiping.turns * share
        # In a wrist's frame the fingers point along -z, and the thumb is toward +x.
        shift = Pose((radius * cos(angle), 0.0, 0.6 * radius * sin(angle)))
        proposal = track.proposal(time)
        flat = proposal.posture.copy()
        flat[SLOT[f"{self.task.side}_fingers"]] = SHAPES["flat"]
        hands = tuple(hand._replace(pose=hand.pose @ shift) for hand in proposal.hands)
        return proposal._replace(posture=flat, hands=hands)
