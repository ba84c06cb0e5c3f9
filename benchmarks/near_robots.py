"""How people who ignore, make way or stop and look fare with a live robot that brakes for nobody.

python benchmarks/near_robots.py [KIND ...] [--attitudes ignore make_way stop_and_look] [--seeds 0:5]

A person walks 10 m, in two trials of three with a cup or a crate, and meets the robot. The target is no
contact, unless they ignore it. A walker needs about 1.5 s to notice that a robot has stopped and to halt, so
one that stops dead nearer than that can be walked into.
"""

import argparse
from collections import Counter
from collections.abc import Callable
from math import degrees, pi
from typing import get_args

import numpy as np
from rooms import seed_range
from surprises import WHO, Trial, play, someone, towards

import ahmss
from ahmss_core.geometry.obstacles import solids_in
from ahmss_core.geometry.penetration import Capsules, capsule_overlaps
from ahmss_core.runs.engine import Engine
from ahmss_core.runs.recording import STOPPING
from ahmss_core.scene.attitudes import Attitude
from ahmss_core.spatial import heading_of

RATE = 30
LENGTH = 10.0  # metres of the walk, along the x axis
SETTING_OUT = 0.7  # seconds that a walker loses
LOADS = None, "cup", "crate"
COUNTED = "done", "within limits", "contact", "walked into it", "stopped", "stopped again"
STILL = 0.02  # m/s of a robot
WARNING = 1.0  # seconds for which a robot must have stood, for a contact to be the walker's fault

Steering = Callable[[Engine, np.ndarray, float], tuple[float, float]]
"""It takes the robot's spot and heading, and gives the share of its speed and its turning in rad/s."""


def wall(start: tuple[float, float], end: tuple[float, float]) -> dict:
    return {"type": "wall", "from": start, "to": end}


def encounter(
    random: np.random.Generator,
    angle: float,
    steer: Steering = lambda *_: (1.0, 0.0),
    walls: dict | None = None,
    aside: float = 0.0,
    speeds: tuple[float, float] = (1.0, 1.4),
    paces: tuple[float, float] = (0.4, 1.0),
) -> Trial:
    """The robot drives at an angle to the walk, so that both would be at its middle at the same time."""
    speed, pace = round(random.uniform(*speeds), 2), random.uniform(*paces)
    meets = LENGTH / 2 / speed + SETTING_OUT + random.uniform(-0.4, 0.4)
    spot = np.array([LENGTH / 2, aside + random.uniform(-0.1, 0.1)]) - towards(angle) * pace * meets
    size = [*random.uniform(0.4, 0.6, 2).round(2).tolist(), round(random.uniform(0.3, 1.2), 2)]
    robot = {"type": "robot", "at": spot.tolist(), "heading": degrees(angle), "size": size}
    robot |= {"frame": "base"} if random.random() < 0.5 else {"cmd_vel": {"speed": 1.5}}
    objects, person = (
        {"robot": robot} | (walls or {}),
        someone(random, (0, 0), f"walk to={LENGTH},0 speed={speed}"),
    )
    if load := LOADS[random.integers(len(LOADS))]:
        objects["load"], person["holding"] = {"type": load}, "load"

    def drive(engine: Engine, _: float) -> None:
        (x, y, _), rotation = engine.world.pose("robot")
        heading = heading_of(rotation)
        share, turning = steer(engine, np.array([x, y]), heading)
        if "cmd_vel" in robot:
            if engine.records and engine.records[0].status != "running":
                return  # or the run would never end
            engine.drive("robot", share * pace, 0.0, turning)
        else:
            step = np.r_[share * pace * towards(heading), turning] / RATE
            engine.put_pose("robot", ahmss.robots.Place(*np.add((x, y, heading), step)).pose())

    return Trial({"humans": {WHO: person}, "objects": objects}, drive)


def seen_from(engine: Engine, spot: np.ndarray, heading: float) -> tuple[float, float]:
    """Return how far ahead of the robot the person is, and how far to its left."""
    away = engine.world.people[WHO].posture[:2] - spot
    return away @ towards(heading), away @ towards(heading + pi / 2)


def head_on(random: np.random.Generator) -> Trial:
    return encounter(random, pi + random.uniform(-0.25, 0.25))


def crossing(random: np.random.Generator) -> Trial:
    return encounter(random, random.choice([-1, 1]) * random.uniform(0.3, 0.7) * pi)


def overtaking(random: np.random.Generator) -> Trial:
    """The walker catches up with a slow robot."""
    return encounter(random, random.uniform(-0.15, 0.15), paces=(0.3, 0.5))


def overtaken(random: np.random.Generator) -> Trial:
    """The robot comes up behind a slow walker."""
    return encounter(random, random.uniform(-0.15, 0.15), speeds=(0.7, 0.9), paces=(1.2, 1.5))


def doorway(random: np.random.Generator, steer: Steering = lambda *_: (1.0, 0.0)) -> Trial:
    """Both make for a gap of 1 m, from either side."""
    walls = {f"wall{side}": wall((LENGTH / 2, side * 0.5), (LENGTH / 2, side * 30)) for side in (-1, 1)}
    return encounter(random, pi, steer, walls)


def corridor(random: np.random.Generator) -> Trial:
    """They meet in a corridor of 1.8 to 2.2 m, in which the robot keeps a little to one side."""
    half = random.uniform(0.95, 1.15)
    walls = {f"wall{side}": wall((-2, side * half), (LENGTH + 2, side * half)) for side in (-1, 1)}
    return encounter(random, pi, walls=walls, aside=random.choice([-0.3, 0.3]))


def stops_dead(random: np.random.Generator) -> Trial:
    """A crossing robot stops for good as it gets to the walker's line."""
    side = random.choice([-1, 1])
    angle, at = side * random.uniform(0.3, 0.7) * pi, random.uniform(-0.5, 0.5)
    return encounter(random, angle, lambda _, spot, __: (float(side * spot[1] < at), 0.0))


def turns_in(random: np.random.Generator) -> Trial:
    """A robot that would pass 1.5 m to one side turns toward the walker for a second, from 3 to 4 m."""
    side, within, turned = random.choice([-1, 1]), random.uniform(3, 4), [0.0]

    def steer(engine: Engine, spot: np.ndarray, heading: float) -> tuple[float, float]:
        ahead, left = seen_from(engine, spot, heading)
        if turned[0] >= 1.0 or (ahead > within and not turned[0]):
            return 1.0, 0.0
        turned[0] += 1 / RATE
        return 1.0, float(np.sign(left))

    return encounter(random, pi, steer, aside=side * 1.5)


def waits(random: np.random.Generator) -> Trial:
    """As `doorway`, but this robot does stop, for as long as the person is in its lane and within 2 m."""

    def steer(engine: Engine, spot: np.ndarray, heading: float) -> tuple[float, float]:
        ahead, left = seen_from(engine, spot, heading)
        return float(not (0.0 < ahead < 2.0 and abs(left) < 0.7)), 0.0

    return doorway(random, steer)


KINDS = {
    each.__name__: each
    for each in (head_on, crossing, overtaking, overtaken, doorway, corridor, stops_dead, turns_in, waits)
}


def outcome(run: ahmss.Run) -> dict:
    """Return what happened. A contact with the robot is counted by itself, and not as a broken limit too."""
    scene, report = run.frames[0].scene, ahmss.check(run)
    solids = solids_in(run.frames, scene.things["robot"])
    touching = capsule_overlaps(Capsules.in_frames(run.frames, WHO), solids, 0.0).frames
    spots = np.array([each.pose("robot").position for each in run.frames])
    first = touching.min(initial=len(spots))
    before = spots[max(first - round(WARNING * RATE), 0) : first + 1]
    phases = [phase.name for each in run.actions for phase in each.phases]
    faults = [f"{each.status}: {each.reason}" for each in run.actions if each.status != "done"]
    broken = [each for each in report.broken if "robot" not in each.name + each.detail]
    return {
        "done": not faults,
        "within limits": not broken,
        "contact": bool(len(touching)) or len(broken) < len(report.broken),
        "walked into it": bool(len(touching)) and np.ptp(before, axis=0).max() < STILL * WARNING,
        "stopped": STOPPING in phases,
        "stopped again": phases.count(STOPPING) > 1,
        "seconds": run.actions[0].end or run.times[-1],
        "faults": faults
        + [f"{each.name} {each.value:.1f} at {each.time:.1f} s, {each.detail}" for each in broken],
    }


def trial_of(kind: str, attitude: str, seed: int) -> Trial:
    trial = KINDS[kind](np.random.default_rng([seed, list(KINDS).index(kind)]))
    trial.scenario["humans"][WHO]["near_robots"] = attitude
    return trial


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("--attitudes", nargs="+", choices=get_args(Attitude), default=get_args(Attitude))
    parser.add_argument("--seeds", type=seed_range, default="0:5", metavar="FIRST:LAST", help="both included")
    options = parser.parse_args(arguments)
    for unknown in set(options.kinds) - KINDS.keys():
        parser.error(f"there is no kind '{unknown}'. Choose from {', '.join(KINDS)}")
    for attitude in options.attitudes:
        for kind in options.kinds or KINDS:
            found = {seed: outcome(play(trial_of(kind, attitude, seed), RATE)) for seed in options.seeds}
            counts = Counter(
                name for each in found.values() for name, value in each.items() if value and name in COUNTED
            )
            seconds = np.median([each["seconds"] for each in found.values()])
            tally = ", ".join(f"{counts[name]} {name}" for name in COUNTED)
            print(f"{attitude}, {kind}: of {len(found)}, {tally}; {seconds:.1f} s", flush=True)
            for seed, each in found.items():
                remarks = ["walked into it", "stopped again", *["contact"] * (attitude != "ignore")]
                if notes := [*filter(each.get, remarks), *each["faults"]]:
                    print(f"    seed {seed}", *notes, sep="; ")


if __name__ == "__main__":
    main()
