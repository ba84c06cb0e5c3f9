"""A key-framed clip is timed postures, with signals that say what the hands are doing."""

from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from ahmss_core.errors import unknown_name
from ahmss_core.file_model import FileModel, Format
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import JOINTS, POSITION, POSTURE_SIZE, SLOT
from ahmss_core.spatial import ORIGIN, Vec
from ahmss_motions.interpolation import cubic, postures_between


def _joint(name: str) -> str:
    if name not in JOINTS:
        raise ValueError(unknown_name("joint", name, JOINTS))
    return name


Signal = Literal["gaze", "lap", "travel", "work"]
JointAngles = dict[Annotated[str, AfterValidator(_joint)], Vec]
"""This gives, by joint, the degrees of swing about x and y and of twist about z."""


def as_posture(joints: JointAngles) -> Array:
    posture = np.zeros(POSTURE_SIZE)
    for name, angles in joints.items():
        posture[SLOT[name]] = np.radians(angles)
    return posture


class ClipKey(FileModel):
    """A key gives the posture and the signals at one time, in seconds."""

    time: Annotated[float, Field(ge=0, le=3600)]
    """This is in seconds. The first key is at 0."""
    pelvis: Vec = ORIGIN
    """The position is in metres, with x ahead of where the clip starts.

    On a seat, its path is stretched between the stance and the seat.
    """
    joints: JointAngles = Field(default={})
    """Each has degrees of swing about x and y, and of twist about z. One that is left out is at zero."""
    signals: dict[Signal, Annotated[float, Field(ge=0, le=1)]] = Field(default={})
    """Each signal runs from 0 to 1 between the keys that give it.

    The first and last keys of `travel` mark when the `drive` runs, and `work` is the value of the `work`
    state. `gaze` is how far the eyes are on the hand, and `lap` how far the hands are on the thighs.
    """


class Clip(FileModel):
    """This is a key-framed clip as its file has it. A one-handed clip is for the right hand."""

    format: Format
    """This is the version of the file format, which is 1."""
    origin: Literal["key-framed", "captured", "synthesized"]
    """This says how the motion was made."""
    help: str = ""
    """This line says what it shows."""
    keys: tuple[ClipKey, ...] = Field(min_length=2)
    """These are the postures, in order of time."""

    @model_validator(mode="after")
    def _times_rise_from_zero(self) -> Self:
        if self.keys[0].time or any(first.time >= second.time for first, second in pairwise(self.keys)):
            raise ValueError("a clip's keys start at time 0, and each is later than the one before")
        return self

    @property
    def seconds(self) -> float:
        return self.keys[-1].time

    @property
    def travel(self) -> tuple[float, float]:
        """Return the seconds at which a drive starts and ends."""
        marks = [key.time for key in self.keys if "travel" in key.signals] or [0.0, self.seconds]
        return marks[0], marks[-1]

    def postures(self, shares: Array) -> Array:
        """Return the postures at shares (0 to 1) of the clip's length."""
        keys = np.array([as_posture(key.joints) for key in self.keys])
        keys[:, POSITION] = [key.pelvis for key in self.keys]
        return postures_between(np.array([key.time for key in self.keys]), keys, shares * self.seconds)

    def signal(self, name: Signal, shares: Array) -> Array:
        """Return a signal, interpolated between the keys that give it. It is zero if none does."""
        given = np.array(
            [(key.time, key.signals[name]) for key in self.keys if name in key.signals] or [(0, 0)]
        )
        return cubic(given[:, 0], given[:, 1], shares * self.seconds)
