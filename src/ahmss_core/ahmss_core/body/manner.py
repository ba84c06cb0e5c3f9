"""Says how one person's way of moving differs from the average: by a named manner, and by a seed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import radians
from typing import Literal, NamedTuple

import numpy as np

from ahmss_core.body.model import Body
from ahmss_core.math.random_streams import stream
from ahmss_core.skeleton import POSTURE_SIZE, SLOT, mirrored
from ahmss_core.spatial import Vec

MannerName = Literal["seeded", "average", "hurried", "tired", "elderly"]

# Each lies within what benchmarks/manners.py measures between captured walkers.
PACES = 0.85, 1.1
FACTORS = {"stride": (0.9, 1.08), "arm_swing": (0.8, 1.7)}
ANGLES = {"lean": (radians(-3), radians(4)), "elbow_bend": (radians(1), radians(10))}
NAMED_SPREAD = 0.4  # the share of those differences that a seed makes to a named manner


@dataclass(frozen=True)
class WalkingManner:
    """Holds how a walk and a wait differ from the average, as factors and as angles in radians."""

    name: MannerName = "seeded"
    stride: float = 1.0
    """Scales a step's length over steps a second. More gives longer and slower steps at the same speed."""
    arm_swing: float = 1.0
    lean: float = 0.0
    """The trunk leans forward by this much in a full walk."""
    elbow_bend: float = 0.0
    foot_roll: float = 1.0
    """Scales how far a foot pitches and rises in a step. Less gives a flat, low step."""
    patience: float = 1.0
    """Scales how long the weight stays on one leg in a wait, and how long the head stays on one view."""
    sag: float = 1.0
    """Scales how far the body sinks onto that leg."""


class NamedManner(NamedTuple):
    """Holds all that the key `manner` changes."""

    manner: WalkingManner
    pace: float = 1.0
    carriage: Mapping[str, Vec] = {}
    """These degrees are added to the posture at ease. Those of the left side are mirrored to the right.

    A collar may only swing forward, since the key postures of a lift take the shoulders to be level.
    """
    sink: float = 0.0
    """The knees bend so that the pelvis is lower by this share of the leg's length."""

    def carried_by(self, body: Body) -> Body:
        """Return a body that holds itself in this manner."""
        carriage = np.zeros(POSTURE_SIZE)
        for joint, degrees in self.carriage.items():
            carriage[SLOT[joint]] = np.radians(degrees) / (1 if joint.startswith("left") else 2)
        carriage += mirrored(carriage)
        carriage[2] = -self.sink * body.leg
        return replace(body, carriage=carriage)


# The angles are our own, and are chosen to be seen at a glance.
MANNERS: dict[MannerName, NamedManner] = {
    "seeded": NamedManner(WalkingManner()),
    "average": NamedManner(WalkingManner("average")),
    "hurried": NamedManner(
        WalkingManner(
            "hurried", stride=0.92, arm_swing=1.35, lean=radians(3), elbow_bend=radians(30), patience=0.3
        ),
        pace=1.25,
        carriage={
            "spine1": (0, 4, 0),
            "neck": (0, 2, 0),
            "head": (0, -5, 0),
            "left_shoulder": (0, 3, 0),
            "left_elbow": (0, -18, 0),
        },
    ),
    "tired": NamedManner(
        WalkingManner(
            "tired", stride=1.05, arm_swing=0.45, elbow_bend=radians(-6), foot_roll=0.8, patience=1.6, sag=1.3
        ),
        pace=0.76,
        carriage={
            "spine1": (0, -2, 0),
            "spine2": (0, 4, 0),
            "spine3": (0, 10, 0),
            "neck": (0, 10, 0),
            "head": (0, 4, 0),
            "left_collar": (0, 0, -9),
            "left_shoulder": (1, -13, 0),
            "left_elbow": (0, 8, 0),
        },
    ),
    "elderly": NamedManner(
        WalkingManner(
            "elderly", stride=0.8, arm_swing=0.5, lean=radians(2), foot_roll=0.65, patience=1.3, sag=0.45
        ),
        # 0.95 m/s is the mean of women aged 80 to 99 (Bohannon and Williams Andrews, Physiotherapy 97, 2011).
        pace=0.73,
        carriage={
            "spine1": (0, 4, 0),
            "spine2": (0, 8, 0),
            "spine3": (0, 10, 0),
            "neck": (0, 2, 0),
            "head": (0, -16, 0),
            "left_collar": (0, 0, -5),
            "left_shoulder": (2, -6, 0),
            "left_elbow": (0, -20, 0),
        },
        sink=0.012,
    ),
}


def draw_pace(seed: int, human: str, named: NamedManner) -> float:
    drawn = stream(seed, "manner", human, "pace").uniform(*PACES)
    return named.pace * drawn ** _spread(named.manner)


def draw_manner(seed: int, human: str, usual: WalkingManner) -> WalkingManner:
    """Return a manner with the differences that a seed gives one person."""
    changes, spread = {}, _spread(usual)
    for name, ends in (FACTORS | ANGLES).items():
        drawn, own = stream(seed, "manner", human, name).uniform(*ends), getattr(usual, name)
        changes[name] = own * drawn**spread if name in FACTORS else own + drawn * spread
    return replace(usual, **changes)


def _spread(manner: WalkingManner) -> float:
    return {"seeded": 1.0, "average": 0.0}.get(manner.name, NAMED_SPREAD)
