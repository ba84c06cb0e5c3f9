"""A figure for a body."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ahmss_core import kinematics, rotations, spatial
from ahmss_core.arrays import Array
from ahmss_core.scene import Human, Shape
from ahmss_core.skeleton import INDEX
from ahmss_export.mesh import Indices, Mesh
from ahmss_export.shapes import shape_mesh


@dataclass(frozen=True, eq=False)
class Mannequin:
    human: Human
    mesh: Mesh
    joints: Indices
    colors: Array

    def posed(self, posture: Array) -> Mesh:
        at, turn = (values[self.joints] for values in kinematics.forward(self.human.body, posture))
        vertices, normals, triangles = self.mesh
        return Mesh(at + rotations.rotate(turn, vertices), rotations.rotate(turn, normals), triangles)


@lru_cache(maxsize=256)
def mannequin_of(human: Human) -> Mannequin:
    ball = shape_mesh(Shape("", "sphere", "", spatial.Pose(), (2.0, 2.0, 2.0), (1.0, 1.0, 1.0, 1.0)))
    nose = human.body.landmarks["nose"].offset
    vertices, normals, triangles, joints, colors = [], [], [], [], []
    capsules = [*human.body.capsules, ("", "head", (0.0, 0.0, nose[2]), spatial.scale(nose, 0.9), 0.015)]
    for index, (_, joint, start, end, radius) in enumerate(capsules):
        out = rotations.rotate(spatial.between((0.0, 0.0, 1.0), spatial.sub(end, start)), ball.normals)
        vertices.append(np.where(ball.normals[:, 2:] > 0.01, end, start) + radius * out)
        normals.append(out)
        triangles.append(ball.triangles + index * len(out))
        joints += [INDEX[joint]] * len(out)
        colors += [(0.3, 0.5, 0.7, 1.0) if radius > 0.035 else (0.87, 0.68, 0.55, 1.0)] * len(ball.triangles)
    mesh = Mesh(np.concatenate(vertices), np.concatenate(normals), np.concatenate(triangles))
    return Mannequin(human, mesh, np.array(joints), np.array(colors))
