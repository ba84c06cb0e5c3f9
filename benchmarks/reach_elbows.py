"""Where tables put the elbow: on smooth paths of the hand, and against people who were captured.

python benchmarks/reach_elbows.py [CMU_FOLDER]

A flip is an elbow's move of over 3 cm in one sample, and the target is none. mink's costs were chosen on
these very clips.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from mink_arm import MinkArm
from scipy.interpolate import CubicSpline
from worn_trackers import worn

import ahmss
from ahmss.paths import stock_body
from ahmss.reach import Arms, TableSpec
from ahmss_algorithms.plugins.follow_trackers import LEAD_SECONDS
from ahmss_algorithms.reach_tables.arm import STATURE, Arm, clear_of_trunk, palm_in_wrist
from ahmss_core.body import kinematics
from ahmss_core.body.motion import Motion
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed, inverted
from ahmss_core.skeleton import SIDES, mirrored
from ahmss_motions.capture import ImportOptions, import_capture
from ahmss_motions.fitting import scaled

# No person is in both lists.
BUILT_FROM = (
    "13_29",
    "13_30",
    "14_02",
    "14_04",
    "14_05",
    "14_07",
    "14_08",
    "14_12",
    "14_24",
    "14_27",
    "16_15",
)
HELD_OUT = ("02_01", "02_05", "02_06", "02_10", "29_01", "29_02", "49_02", "49_18", "86_09", "91_02")
POSTURE_COSTS, TURN_COSTS = (0.003, 0.01, 0.03), (0.01, 0.03, 0.1)
TRIAL_EVERY = 15
RATE = 30.0
SAMPLES_A_LEG = 1000  # of a path, between two postures
FLIP = 0.03  # metres that an elbow moves in one sample, while the palm moves a few millimetres
BODY = stock_body(STATURE)


def smooth_paths(arm: Arm, count: int, seed: int = 0) -> list[Array]:
    """Palm poses along splines through random postures from the whole of the joints' ranges."""
    random, paths = np.random.default_rng(seed), []
    middle, half = np.add(arm.upper, arm.lower) / 2, np.subtract(arm.upper, arm.lower) / 2
    while len(paths) < count:
        spline = CubicSpline(range(4), np.arctanh(random.uniform(-0.95, 0.95, (4, 9))))
        angles = middle + half * np.tanh(spline(np.linspace(0, 3, 3 * SAMPLES_A_LEG)))
        if clear_of_trunk(arm.bones(angles)).all():
            paths.append(arm.palms(angles))
    return paths


def flips(arms: Arms, paths: list[Array]) -> dict[str, dict[str, float]]:
    figures = {}
    for name in ("follow", "solve"):
        solutions = [getattr(arms, name)("left", path) for path in paths]
        elbows = np.array([arms.joints("left", each.angles)[1] for each in solutions])
        moves = np.linalg.norm(np.diff(elbows, axis=1), axis=-1)
        figures[name] = {
            "flips": int((moves > FLIP).sum()),
            "largest_elbow_move_m": float(moves.max()),
            "largest_palm_move_m": float(np.linalg.norm(np.diff(paths, axis=1)[..., :3], axis=-1).max()),
            "p99_error_m": float(np.percentile([each.distance for each in solutions], 99)),
            "mean_turn_error_deg": float(np.degrees(np.mean([each.turn for each in solutions]))),
        }
    return figures


def clips_in(folder: Path, names: tuple[str, ...]) -> list[Motion]:
    """At RATE and on the stock body, less the T-pose that each starts with."""
    motions = [import_capture(folder / f"{name}.bvh", stock_body, ImportOptions()).motion for name in names]
    every = [scaled(each, BODY)[4 :: round(each.rate / RATE)] for each in motions]
    return [Motion(RATE, postures, STATURE, BODY.offsets) for postures in every]


def palms_and_elbows(clips: list[Motion]) -> tuple[Array, Array]:
    """From the chest, which the back's tracker gives. Right arms are mirrored."""
    postures = np.vstack([each for clip in clips for each in (clip.postures, mirrored(clip.postures))])
    joints = kinematics.forward(BODY, postures, fingers=False)
    chest, wrist, elbow = (
        np.hstack([joints.point(name), joints.rotation(name)])
        for name in ("spine3", "left_wrist", "left_elbow")
    )
    return composed(inverted(chest), composed(wrist, palm_in_wrist(BODY))), composed(inverted(chest), elbow)[
        :, :3
    ]


def _mean_distance(first: Array, second: Array) -> float:
    return float(np.linalg.norm(first[..., :3] - second[..., :3], axis=-1).mean())


def elbow_errors(built_from: list[Motion], held_out: list[Motion], inches: tuple[float, ...]) -> dict:
    palms, elbows = palms_and_elbows(held_out)
    figures = {}
    for size in inches:
        for name, arms in {
            "neutral": Arms(BODY, TableSpec(inches=size)),
            "neutral, 7 joints": Arms(BODY, TableSpec(inches=size, joints=7)),
            "strength": Arms(BODY, TableSpec(inches=size, prune="strength")),
            "clips": Arms(BODY, TableSpec(inches=size), built_from),
        }.items():
            solution = arms.follow("left", palms)
            figures[f"{name}, {size:g} in"] = {
                "elbow_error_m": _mean_distance(arms.joints("left", solution.angles)[1], elbows),
                "palm_error_m": float(solution.distance.mean()),
                "turn_error_deg": float(np.degrees(solution.turn.mean())),
            }
    return figures


def mink_errors(held_out: list[Motion], costs: list[tuple[float, float]], every: int = 1) -> dict:
    """Each frame starts from the one before, as a tracker's solver would."""
    (palms, elbows), figures = (each[::every] for each in palms_and_elbows(held_out)), {}
    for turn_cost, posture_cost in costs:
        found, bent = MinkArm(Arm.of(BODY), turn_cost, posture_cost).solve(palms, from_neutral=False)
        turns = 2 * np.arccos(np.abs((found[:, 3:] * palms[:, 3:]).sum(axis=1)).clip(max=1.0))
        figures[f"mink, turn cost {turn_cost:g}, posture cost {posture_cost:g}"] = {
            "elbow_error_m": _mean_distance(bent, elbows),
            "palm_error_m": _mean_distance(found, palms),
            "turn_error_deg": float(np.degrees(turns.mean())),
        }
    return figures


def whole_body_errors(clips: list[Motion]) -> dict[str, float]:
    """In the world, of the action `track` with four trackers and its default table."""
    apart: dict[str, list[Array]] = {"elbow": [], "wrist": []}
    with TemporaryDirectory() as folder:
        path = Path(folder, "tracked.yaml")
        for clip in clips:
            path.write_text(
                f"{{format: 1, humans: {{a: {{at: {clip.postures[0, :2].tolist()}, script: [track]}}}}}}"
            )
            run = ahmss.run(replace(ahmss.load(path), tracks={"a": worn(BODY, clip.postures, RATE)}))
            times = run.actions[0].phases[-1].start + LEAD_SECONDS + np.arange(len(clip.postures)) / RATE
            ours = kinematics.forward(BODY, run.postures("a")[np.round(times * run.rate).astype(int)])
            theirs = kinematics.forward(BODY, clip.postures)
            for joint, found in apart.items():
                found += [ours.point(f"{side}_{joint}") - theirs.point(f"{side}_{joint}") for side in SIDES]
    return {f"{joint}_error_m": _mean_distance(np.vstack(each), np.zeros(3)) for joint, each in apart.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cmu", type=Path, nargs="?", help="a folder of CMU's clips as BVH")
    folder, paths = parser.parse_args().cmu, smooth_paths(Arm.of(BODY), 50)
    for name in (*BUILT_FROM, *HELD_OUT) if folder else ():
        if not (folder / f"{name}.bvh").is_file():
            parser.error(f"there is no {name}.bvh in {folder}")
    for inches in (2, 4):
        _show(f"smooth paths, {inches} in", flips(Arms(BODY, TableSpec(inches=inches)), paths))
    if folder:
        held_out = clips_in(folder, HELD_OUT)
        frames = sum(len(clip.postures) for clip in held_out)
        _show(f"tables, on {frames} frames", elbow_errors(clips_in(folder, BUILT_FROM), held_out, (2, 4)))
        costs = [(turn, posture) for turn in TURN_COSTS for posture in POSTURE_COSTS]
        trials = mink_errors(held_out, costs, every=TRIAL_EVERY)
        _show(f"mink's costs, tried on one frame in {TRIAL_EVERY}", trials)
        best = costs[int(np.argmin([each["elbow_error_m"] for each in trials.values()]))]
        _show("the best of those, on every frame", mink_errors(held_out, [best]))
        _show("the whole body", {"track": whole_body_errors(held_out)})


def _show(title: str, figures: dict[str, dict[str, float]]) -> None:
    print(title)
    for name, values in figures.items():
        print(f"  {name}: " + ", ".join(f"{key} {value:.4g}" for key, value in values.items()), flush=True)


if __name__ == "__main__":
    main()
