"""This module moves a camera after the people through a run, turning slowly to keep a clear view."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ahmss_core.math.arrays import Array
from ahmss_core.runs.recording import ActionRecord, Recording
from ahmss_core.scene.world import World
from ahmss_viz.captions import under_way
from ahmss_viz.rendering.camera import Camera, Size
from ahmss_viz.shots.framing import AZIMUTHS, ELEVATION, ShotSubject, overview

LOOK_EVERY = 0.5  # seconds between the moments at which views are weighed
TURN_COST = 0.006  # for the square of the degrees turned between two such moments
SMOOTH_TURN, SMOOTH_TRAVEL = 0.9, 0.5  # seconds
MOST_WEIGHED = 4  # people; a crowd looks much the same from all sides


def following_cameras(recording: Recording, size: Size) -> list[Camera]:
    """Return a camera for each frame, on a path that is smoothed by a Gaussian filter."""
    humans = recording.scene.humans
    if not humans:
        return [overview(recording.frames[0], size)] * len(recording.frames)
    stride = max(round(LOOK_EVERY * recording.rate), 1)
    costs = np.array([_costs(world, recording.actions) for world in recording.sampled(stride)])
    frames = np.arange(len(recording.frames))
    azimuths = np.interp(frames, frames[::stride], _cheapest_azimuths(costs))

    spots = np.array([recording.derived(id, lambda postures: postures[:, :2]) for id in humans])
    middle = (spots.min(axis=0) + spots.max(axis=0)) / 2
    spread = np.linalg.norm(spots - middle, axis=-1).max(axis=0)
    tallest = max(human.body.height for human in humans.values())
    distances = 2.4 * tallest + spread * (1.0 + 3.5 * size[1] / size[0])
    elevations = ELEVATION + 18.0 * np.tanh(spread / 4)

    def smoothed(values: Array, seconds: float) -> list[float]:
        return gaussian_filter1d(values, seconds * recording.rate, mode="nearest").tolist()

    travel = (smoothed(values, SMOOTH_TRAVEL) for values in (*middle.T, elevations, distances))
    path = zip(smoothed(azimuths, SMOOTH_TURN), *travel, strict=True)
    return [Camera((x, y, 0.5 * tallest), azimuth, up, far) for azimuth, x, y, up, far in path]


def _costs(world: World, actions: list[ActionRecord]) -> Array:
    """Return how poor the view is from each of AZIMUTHS, as a mean over the first few people."""
    costs = []
    for human in list(world.people)[:MOST_WEIGHED]:
        own = [action for action in under_way(actions, world.time) if action.human == human]
        hand = next((action.hand for action in own if action.hand), None)
        costs.append(ShotSubject(world, human, [action.object for action in own], hand).costs())
    return np.mean(costs, axis=0)


def _cheapest_azimuths(costs: Array) -> Array:
    """Return the azimuths, in degrees, of least view cost plus turning cost, by Viterbi.

    `costs` is (moment, azimuth).
    """
    turning = TURN_COST * ((AZIMUTHS[:, None] - AZIMUTHS + 180.0) % 360.0 - 180.0) ** 2
    total, came_from = costs[0], []
    for cost in costs[1:]:
        came_from.append((total + turning).argmin(axis=1))
        total = cost + (total + turning).min(axis=1)
    path = [total.argmin()]
    for choices in reversed(came_from):
        path.append(choices[path[-1]])
    return np.unwrap(AZIMUTHS[path[::-1]], period=360.0)
