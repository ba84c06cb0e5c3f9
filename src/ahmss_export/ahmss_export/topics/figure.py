"""This module lays out a person as the frames and hinges that /tf, the joint states and the URDF share."""

from typing import NamedTuple

from ahmss_core.body.kinematics import local_rotations
from ahmss_core.math.arrays import Array
from ahmss_core.ros_names import ros_name
from ahmss_core.scene.model import Human
from ahmss_core.skeleton import ANGLES, JOINTS, PARENT, POSITION
from ahmss_core.spatial import NO_TURN, Pose, Quat, Vec, about, add, lerp, multiply
from ahmss_export.topics.chains import AXES, Chain, chains_of
from ahmss_export.topics.naming import LIMB_FRAMES, Naming

OPTICAL: Quat = (0.5, -0.5, 0.5, -0.5)  # z forward, x right, y down

Transform = tuple[str, str, Vec, Quat]
"""A transform is a parent frame, a child frame, and the child's position and rotation in the parent."""


class PlacedChain(NamedTuple):
    """This is a chain with its frames. `links` follow each hinge, and the last is the joint's own frame."""

    chain: Chain
    parent: str
    offset: Vec
    links: tuple[str, ...]


class HumanFrames:
    """This class names one person's frames and hinges, and poses them."""

    def __init__(self, human: Human, naming: Naming) -> None:
        self.human, self.naming = human, naming
        self.name = ros_name(human.id)
        self.pelvis, self.body_frame = self.frame("pelvis"), naming.human_frame("body", human.id)
        self.limbs = [self._limb(chain) for chain in chains_of(human.body)]
        self.hinges = [f"{hinge}_{self.name}" for limb in self.limbs for hinge in limb.chain.hinges]
        self.riders = self._riders()
        """These are REP-155's frames but `body`, each fixed to a joint."""

    def frame(self, joint: str) -> str:
        return self.naming.frame(self.human.id, joint)

    def posed(self, posture: Array) -> tuple[list[Transform], list[float]]:
        """Return all the person's transforms, and the angle of each of `hinges`."""
        turns = local_rotations(posture).tolist()
        sources = posture[ANGLES].reshape(-1, 3).tolist()[1:] + turns[len(JOINTS) :]
        pelvis = self.naming.origin.pose() @ Pose(tuple(posture[POSITION].tolist()), turns[0])
        transforms: list[Transform] = [(self.naming.root_frame, self.pelvis, *pelvis)]
        values: list[float] = []
        for (chain, parent, offset, links), source, turn in zip(self.limbs, sources, turns[1:], strict=True):
            angles = chain.angles(source)
            values += angles
            transforms.append((parent, links[-1], offset, turn))
            # RViz wants a frame for every link, even one between two hinges.
            partial = NO_TURN
            for n in range(len(links) - 1):
                partial = multiply(partial, about(AXES[chain.axes[n]], angles[n]))
                transforms.append((parent, links[n], offset, partial))
        return [*transforms, (self.pelvis, self.body_frame, *Pose()), *self.riders], values

    def _limb(self, chain: Chain) -> PlacedChain:
        links = tuple(self.frame(name) for name in (*chain.hinges[:-1], chain.joint))
        return PlacedChain(
            chain, self.frame(PARENT[chain.joint]), self.human.body.offsets[chain.joint], links
        )

    def _riders(self) -> list[Transform]:
        offsets, marks = self.human.body.offsets, self.human.body.landmarks
        between_shoulders = 0.0, 0.0, add(offsets["left_collar"], offsets["left_shoulder"])[2]
        between_eyes = lerp(marks["left_eye"].offset, marks["right_eye"].offset, 0.5)
        places = {
            "torso": ("spine3", Pose(between_shoulders)),
            "head": ("head", Pose()),
            "face": ("head", Pose(between_eyes)),
            "gaze": ("head", Pose(between_eyes, OPTICAL)),
            **{kind: (joint, Pose()) for kind, joint in LIMB_FRAMES.items()},
        }
        return [
            (self.frame(joint), self.naming.human_frame(kind, self.human.id), *pose)
            for kind, (joint, pose) in places.items()
        ]
