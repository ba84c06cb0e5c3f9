"""Computes the features of a moment: the shortest vectors from the torso and each arm to an object.

Unlike the paper, we measure from a plain walking pose and not from the pose as it plays, so a pass can be
checked before it starts.
"""

from dataclasses import replace

import numpy as np

from ahmss_algorithms.navigation.path import arc_lengths, resampled
from ahmss_algorithms.postures.rest import shoulder_half_width
from ahmss_core.body.model import Body
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothed
from ahmss_core.math.planar import turned
from ahmss_core.scene.world import World

SECTIONS = ("torso", "left_arm", "right_arm")
FEATURES = tuple(f"{section}_{axis}" for section in SECTIONS for axis in "xyz")
SPACING = 0.1  # metres between the samples of a path
SWAY_REACH = 6  # samples either way over which a stride's sway is taken out
HEIGHTS = {"torso": (0.53, 0.95), "left_arm": (0.42, 0.8), "right_arm": (0.42, 0.8)}  # shares of stature
POINTS = 5  # up each section
STEP = 1e-3  # metres, for the central difference that gives a vector's direction
FAR = 50.0  # metres, up to which distances are exact


def plain_walk(path: Array) -> tuple[Array, Array]:
    """Return even distances along a path (n, 2), and the places there of someone who faces along it."""
    points = resampled(path, SPACING)
    heading = smoothed(np.gradient(points, axis=0), SWAY_REACH)
    along = np.linspace(0.0, arc_lengths(path)[-1], len(points))
    return along, np.column_stack([points, np.unwrap(np.arctan2(heading[:, 1], heading[:, 0]))])


def fixed_pieces(world: World, thing: str) -> Obstacles:
    """Return an object's fixed shapes as obstacles, or all its shapes if none is fixed.

    A part that the hand moves stays at arm's length, and so says nothing of how far the walk has got.
    """
    whole = world.scene.things[thing]
    fixed = tuple(shape for shape in whole.shapes if shape.solid and not shape.part)
    scene = replace(
        world.scene, things=world.scene.things | {thing: replace(whole, shapes=fixed or whole.shapes)}
    )
    return Obstacles.of(replace(world, scene=scene), [thing])


def features(body: Body, places: Array, obstacles: Obstacles) -> Array:
    """Return the shortest vectors as rows (place, feature), in the frame of the body's heading."""
    return turned(shortest_vectors(body, places, obstacles)[1], -places[:, None, 2]).reshape(len(places), -1)


def shortest_vectors(body: Body, places: Array, obstacles: Obstacles) -> tuple[Array, Array]:
    """Return starts and vectors (place, section, 3) in the world. Sections hang as in a plain walk."""
    sides = (0.0, shoulder_half_width(body), -shoulder_half_width(body))
    local = np.array(
        [
            [(0.0, side, body.height * share) for share in np.linspace(*HEIGHTS[section], POINTS)]
            for section, side in zip(SECTIONS, sides, strict=True)
        ]
    )
    points = turned(local, places[:, None, None, 2]) + np.insert(places[:, :2], 2, 0.0, axis=1)[:, None, None]
    gaps = obstacles.distance(points, FAR)
    nearest = np.take_along_axis(points, gaps.argmin(axis=-1)[..., None, None], axis=2)
    ahead, behind = (obstacles.distance(nearest + sign * STEP * np.eye(3), FAR) for sign in (1, -1))
    return nearest[:, :, 0], (behind - ahead) / (2 * STEP) * gaps.min(axis=-1, keepdims=True)


def distances(rows: Array) -> Array:
    """Return the nearest section's distance from the object, for each row of features."""
    return np.linalg.norm(rows.reshape(len(rows), len(SECTIONS), 3), axis=-1).min(axis=1)


def mirrored_features(rows: Array) -> Array:
    return (rows.reshape(len(rows), len(SECTIONS), 3)[:, [0, 2, 1]] * (1.0, -1.0, 1.0)).reshape(len(rows), -1)
