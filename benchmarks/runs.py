"""How often runs and fast walks pass the check, for any body and manner.

python benchmarks/runs.py [KIND ...] [--seeds 0:19]

The target is every trial.
"""

import argparse
from math import cos, pi, sin

import numpy as np
from rooms import seed_range
from surprises import WHO, Trial, play, with_robot

import ahmss
from ahmss_core.runs.engine import Engine

RATE = 60  # frames a second, as in the check
BODIES = ("woman_p5", "woman_p50", "man_p50", "man_p95")
MANNERS = ("seeded", "average", "hurried", "tired", "elderly")
HELD = (None, None, "cup", "crate")
SLOWEST, FASTEST = 2.0, 5.0  # m/s
GETTING_GOING = 1.4  # seconds that a start costs a runner


def _among_walls(random: np.random.Generator, action: str, speed: float, far: float) -> dict:
    """Someone sets off, facing any way, for a spot that up to three walls hide."""
    goal = np.array([random.uniform(2.5, far), random.uniform(-6, 6)])
    command = "{} to={:.2f},{:.2f} speed={:.2f}".format(action, *goal, speed)
    command += f" heading={random.uniform(-180, 180):.0f}" if random.random() < 0.3 else ""
    person = {"at": [0, 0], "heading": random.uniform(-180, 180), "script": [command]}
    person |= {"body": str(random.choice(BODIES)), "manner": str(random.choice(MANNERS))}
    objects = {}
    if held := HELD[random.integers(len(HELD))]:
        person["holding"], objects[held] = held, {"type": held}
    for number in range(random.integers(4)):
        middle = goal * random.uniform(0.3, 0.7) + random.uniform(-1, 1, 2)
        angle, half = random.uniform(0, pi), random.uniform(0.3, 3)
        if min(np.linalg.norm(middle), np.linalg.norm(middle - goal)) > half + 1:
            ends = (middle + np.outer((-half, half), (cos(angle), sin(angle)))).round(2).tolist()
            objects[f"wall{number}"] = {"type": "wall", "from": ends[0], "to": ends[1]}
    return {"humans": {WHO: person}, "objects": objects}


def walls(random: np.random.Generator) -> Trial:
    return Trial(_among_walls(random, "run", random.uniform(SLOWEST, FASTEST), 24))


def fast_walk(random: np.random.Generator) -> Trial:
    return Trial(_among_walls(random, "walk", random.uniform(1.6, 2.0), 11))


def cancelled(random: np.random.Generator) -> Trial:
    scenario, tick = walls(random).scenario, random.integers(1, 4 * RATE)

    def cancel(engine: Engine, time: float) -> None:
        if round(time * RATE) == tick:
            engine.cancel(WHO)

    return Trial(scenario, cancel)


def robot(random: np.random.Generator) -> Trial:
    """A live robot comes from ahead or from a side, with 2 to 4 s of warning."""
    speed = random.uniform(SLOWEST, FASTEST)
    person = {"at": [0, 0], "body": str(random.choice(BODIES)), "pace": 1}
    person["script"] = [f"run to={9 * speed:.2f},0 speed={speed:.2f}"]
    return with_robot(random, {WHO: person}, speed, random.uniform(0.3, 1.7) * pi, GETTING_GOING)


def person(random: np.random.Generator) -> Trial:
    """Someone walks or runs over the runner's way, or along it."""
    speed, meets, angle = random.uniform(SLOWEST, FASTEST), random.uniform(3, 5), random.uniform(-pi, pi)
    action, pace = ("walk", 1.3) if random.random() < 0.6 else ("run", 3.0)
    spot = np.array([speed * (meets - GETTING_GOING), 0.0])
    way = pace * (meets - 1.0) * np.array([cos(angle), sin(angle)])
    if np.linalg.norm(spot - way) < 1.5:
        way = -way
    runner = {"at": [0, 0], "script": [f"run to={7 * speed:.2f},0 speed={speed:.2f}"]}
    other = {"at": (spot - way).tolist(), "script": ["{} to={:.2f},{:.2f}".format(action, *spot + way)]}
    return Trial({"humans": dict(list({WHO: runner, "bob": other}.items())[:: random.choice([-1, 1])])})


KINDS = {each.__name__: each for each in (walls, cancelled, person, robot, fast_walk)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(KINDS))
    parser.add_argument(
        "--seeds", type=seed_range, default="0:19", metavar="FIRST:LAST", help="both included"
    )
    options = parser.parse_args()
    for unknown in set(options.kinds) - KINDS.keys():
        parser.error(f"there is no kind '{unknown}'. Choose from {', '.join(KINDS)}")
    for kind in options.kinds or KINDS:
        passes = 0
        for seed in options.seeds:
            report = ahmss.check(play(KINDS[kind](np.random.default_rng(seed)), RATE))
            passes += report.passed
            for fault in (*report.broken, *(each.reason for each in report.failures)):
                print(f"    seed {seed}: {fault}")
        print(f"{kind}: {passes} of {len(options.seeds)} pass the check", flush=True)


if __name__ == "__main__":
    main()
