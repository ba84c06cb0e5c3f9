"""Measure the pose model on captured actors who were left out of its fit, beside other ways to pose a body.

    python benchmarks/pose_model.py SHARED_FOLDER

Each way is given the feet, the hands and the head's direction. Each arm is then turned onto its hand by the
contact solve. A figure is the mean distance from the captured joint, in cm. Every actor counts the same.

The target is a quarter less error than the rules have, for the pelvis, the chest and the elbows. The
network's inputs and settings were chosen on these same actors, so it may do a little worse on others.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from everyday_capture import BODY, Clip, read_clips
from fit_pose_model import examples, fit, spreads
from rule_poses import posed_by_rule
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor

from ahmss_algorithms.pose_model.features import BodyPoses, decoded, features_at
from ahmss_algorithms.postures.arm_fit import arm_to
from ahmss_core.body import kinematics
from ahmss_core.body.goals import HandGoal
from ahmss_core.body.solve import restore_contacts
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed, inverted
from ahmss_core.skeleton import SLOT
from ahmss_core.spatial import Pose

PARTS = {"pelvis": ["pelvis"], "chest": ["spine3"], "elbows": ["left_elbow", "right_elbow"]}
EVERY = 3  # frames
LEAST_FRAMES = 90  # that an actor must have, to be measured on
SWIVELS = np.radians(np.arange(-20.0, 111.0, 5.0))
RIDGE, NEIGHBOURS = 10_000.0, 40

Poser = Callable[[Clip], Array]


def with_elbows(clip: Clip, poses: BodyPoses) -> Array:
    """Return postures whose arms are swivelled toward their elbows."""
    postures = poses.postures.copy()
    from_chest = inverted(kinematics.forward(BODY, postures, fingers=False).pose("spine3"))
    for (side, wrists), elbows in zip(clip.cues.wrists.items(), poses.elbows.swapaxes(0, 1), strict=True):
        wanted = from_chest[:, :3] + rotations.rotate(from_chest[:, 3:], elbows)
        turns, bends, found = arm_to(BODY, side, composed(from_chest, wrists[::EVERY])[:, None, :3], SWIVELS)
        nearest = np.arange(len(found)), np.linalg.norm(found - wanted[:, None], axis=2).argmin(axis=1)
        postures[:, SLOT[f"{side}_shoulder"]] = rotations.to_swing_twist(turns[nearest])
        postures[:, SLOT[f"{side}_elbow"]] = rotations.join(0.0, -bends[nearest], 0.0)
    return postures


def posers(clips: list[Clip]) -> dict[str, Poser]:
    """Return each way to pose a body, fitted to some clips."""
    features, outputs = examples(clips)
    spread = spreads(features)

    def poser(predict: Callable[[Array], Array]) -> Poser:
        def pose(clip: Clip) -> Array:
            times, places = clip.times[::EVERY], clip.footing[::EVERY]
            return with_elbows(
                clip, decoded(BODY, predict(features_at(BODY, clip.cues, times, places)), places)
            )

        return pose

    ridge = Ridge(RIDGE).fit(features / spread, outputs)
    nearest = KNeighborsRegressor(NEIGHBOURS, weights="distance").fit(features / spread, outputs)
    return {
        "rules": lambda clip: posed_by_rule(clip)[::EVERY],
        "nearest neighbours": poser(lambda each: nearest.predict(each / spread)),
        "ridge regression": poser(lambda each: ridge.predict(each / spread)),
        "network": poser(fit(clips).predict),
    }


def errors(clip: Clip, postures: Array) -> Array:
    """Return the metres (frame, part) between some postures and every EVERY-th of a clip's, where usable."""
    rows, wrists = np.flatnonzero(clip.usable[::EVERY]), clip.cues.wrists
    solved = []
    for row in rows:
        poses = {side: each[row * EVERY].tolist() for side, each in wrists.items()}
        hands = [
            HandGoal(side, "world", Pose(each[:3], each[3:]), firmness=0.0) for side, each in poses.items()
        ]
        solved.append(restore_contacts(BODY, postures[row], (), hands)[0])
    ours, theirs = (
        kinematics.forward(BODY, each, fingers=False)
        for each in (np.array(solved), clip.postures[rows * EVERY])
    )
    distances = [
        np.mean([np.linalg.norm(ours.point(name) - theirs.point(name), axis=1) for name in names], axis=0)
        for names in PARTS.values()
    ]
    return np.column_stack(distances)


def print_row(label: str, centimetres: Array, yardstick: Array) -> None:
    cells = (
        f"{ours:6.2f} ({ours / theirs - 1:+4.0%})"
        for ours, theirs in zip(centimetres, yardstick, strict=True)
    )
    print(f"{label:28}", *cells, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    clips = [each for each in read_clips(parser.parse_args().shared) if each.usable[::EVERY].any()]
    print(f"{'':28}", *(f"{part:>13}" for part in PARTS))
    by_way = defaultdict(list)
    for actor in sorted({each.actor for each in clips}):
        own = [each for each in clips if each.actor == actor and each.is_everyday]
        if sum(each.usable.sum() for each in own) < LEAST_FRAMES:
            continue
        for way, pose in posers([each for each in clips if each.actor != actor]).items():
            by_way[way].append(100 * np.vstack([errors(each, pose(each)) for each in own]).mean(axis=0))
        print_row(f"network, on actor {actor}", by_way["network"][-1], by_way["rules"][-1])
    for way, found in by_way.items():
        print_row(way, np.mean(found, axis=0), np.mean(by_way["rules"], axis=0))


if __name__ == "__main__":
    main()
