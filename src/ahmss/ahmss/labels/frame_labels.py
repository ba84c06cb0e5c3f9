"""This module words one frame's labels: its line of `frames.jsonl`, and each picture's annotations."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ahmss.labels import keypoints
from ahmss.labels.categories import PERSON, category_of
from ahmss.labels.coco import FORMAT, Entry
from ahmss.labels.rle import regions
from ahmss_core.body import kinematics
from ahmss_core.math import rotations
from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.cameras import optical_pose, pinhole_of
from ahmss_core.scene.world import World
from ahmss_core.skeleton import ALL_JOINTS
from ahmss_viz.cameras import Picture

ROUNDING = 1e-9  # seconds
METRE_DIGITS, MATRIX_DIGITS, PIXEL_DIGITS = 5, 8, 2


class ActionTimeline:
    """This tells which actions are under way, at times that never go back. `records` may grow meanwhile."""

    def __init__(self, records: Sequence[ActionRecord]) -> None:
        self._records, self._seen = records, 0
        self._open: list[ActionRecord] = []

    def at(self, time: float) -> list[ActionRecord]:
        known, self._seen = [*self._open, *self._records[self._seen :]], len(self._records)
        self._open = [each for each in known if each.status == "running" or each.end > time + ROUNDING]
        return [each for each in self._open if each.start <= time + ROUNDING]


class FrameLabels:
    """This holds the labels of one world, in which some actions are under way."""

    def __init__(self, world: World, actions: Sequence[ActionRecord]) -> None:
        self._world, self._actions = world, actions
        humans = world.scene.humans
        self._joints = {id: kinematics.forward(humans[id].body, world.people[id].posture) for id in humans}
        self._keypoints = {id: keypoints.keypoints_of(humans[id], self._joints[id]) for id in humans}

    def line(self, frame: int, cameras: Sequence[str]) -> Entry:
        return {
            "format": FORMAT,
            "generator": "AHMSS",
            "frame": frame,
            "time": self._world.time,
            "cameras": {id: self._camera(id) for id in cameras},
            "people": {id: self._person(id) for id in self._joints},
        }

    def annotations(self, camera: str, picture: Picture, tracks: dict[str, int]) -> list[Entry]:
        """Return an annotation for each person and object of which the picture has a pixel."""
        found = []
        for value, region in regions(picture.mask):
            id = picture.ids[value - 1]
            if id in self._keypoints:
                category = PERSON
                points = keypoints.in_picture(self._world, camera, picture, id, self._keypoints[id])
                rows = [(x, y, int(seen)) for x, y, seen in _rounded(points, PIXEL_DIGITS)]
            else:
                # Loaders and COCOeval look for keypoints in every annotation of a file that has any.
                category, rows = (
                    category_of(self._world.scene.things[id].type),
                    [(0, 0, 0)] * len(keypoints.KEYPOINTS),
                )
            found.append(
                {
                    "category": category,
                    "instance": id,
                    "track_id": tracks[id],
                    "mask_value": value,
                    "iscrowd": 0,
                }
                | region
                | {"keypoints": [each for row in rows for each in row]}
                | {"num_keypoints": sum(seen != keypoints.OUTSIDE for *_, seen in rows)}
            )
        return found

    def _camera(self, id: str) -> Entry:
        pinhole = pinhole_of(self._world, id)
        T_camera_world = rotations.to_transform(*optical_pose(self._world, id).inverse())
        return {
            "pixels": pinhole.pixels,
            "K": _rounded(pinhole.matrix, MATRIX_DIGITS),
            "T_camera_world": _rounded(T_camera_world, MATRIX_DIGITS),
        }

    def _person(self, id: str) -> Entry:
        person = self._world.people[id]
        return {
            "actions": [self._action(each) for each in self._actions if each.human == id],
            "posture": person.support_kind,
            "holds": {side: hold.object for side, hold in sorted(person.holds.items())},
            "keypoints": _rounded(self._keypoints[id], METRE_DIGITS),
            "joints": dict(zip(ALL_JOINTS, _rounded(self._joints[id].positions, METRE_DIGITS), strict=True)),
        }

    def _action(self, record: ActionRecord) -> Entry:
        begun = [each.name for each in record.phases if each.start <= self._world.time + ROUNDING]
        phase = begun[-1] if begun else None
        return {"action": record.action, "phase": phase, "object": record.object, "hand": record.hand}


def _rounded(numbers: ArrayLike, digits: int) -> list[list[float]]:
    return (np.round(np.asarray(numbers, dtype=float), digits) + 0.0).tolist()  # with no -0.0
