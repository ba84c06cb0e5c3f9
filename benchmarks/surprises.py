"""How often a walker who meets a surprise keeps walking, and passes the check.

python benchmarks/surprises.py [KIND ...] [--seeds 0:19] [--json]

To keep walking is to have the pelvis at 0.3 m/s or more in every frame, apart from setting out and arriving.
"""

import argparse
import json
from collections.abc import Callable
from math import cos, degrees, pi, sin
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from make_examples import loaded
from rooms import seed_range

import ahmss
from ahmss_core.runs.engine import Engine

RATE = 30
KEEPS_WALKING = 0.3  # m/s of the pelvis, in every frame but those of setting out and of arriving
SETTING_OUT, ARRIVING = 1.5, 2.0  # seconds
MOST_SECONDS = 60
WHO = "ann"


class Trial(NamedTuple):
    """A scenario, and what is done to its engine before each tick."""

    scenario: dict
    act: Callable[[Engine, float], None] = lambda *_: None


def towards(angle: float) -> np.ndarray:
    return np.array([cos(angle), sin(angle)])


def someone(random: np.random.Generator, at: object, *script: str, heading: float = 0.0) -> dict:
    at = np.round(at, 2).tolist()
    return {"at": at, "heading": heading, "height": round(random.uniform(1.55, 1.9), 2), "script": script}


def walker(random: np.random.Generator) -> tuple[dict, float]:
    """Walks 14 m along the x axis, and so is at about `speed * (time - 0.7)`."""
    speed = round(random.uniform(0.9, 1.5), 2)
    return {WHO: someone(random, (0, 0), f"walk to=14,0 speed={speed}")}, speed


def with_robot(
    random: np.random.Generator, humans: dict, speed: float, angle: float, lag: float = 0.7
) -> Trial:
    """A live robot sets off 2 to 4 s before it would hit the walker, and drives straight on."""
    meets, warning, pace = random.uniform(5, 6.5), random.uniform(2, 4), random.uniform(0.5, 1.2)
    spot = np.array([speed * (meets - lag), random.uniform(-0.2, 0.2)])

    def place(time: float) -> ahmss.robots.Place:
        x, y = spot + towards(angle) * pace * max(time - meets, -warning)
        return ahmss.robots.Place(x, y, angle)

    size = [*random.uniform(0.4, 0.7, 2).round(2).tolist(), 0.8]
    robot = {"type": "robot", "at": place(0)[:2], "heading": degrees(angle), "size": size, "frame": "base"}
    return Trial(
        {"humans": humans, "objects": {"robot": robot}},
        lambda engine, time: engine.put_pose("robot", place(time).pose()),
    )


def crossing(random: np.random.Generator) -> Trial:
    return with_robot(random, *walker(random), random.choice([-1, 1]) * random.uniform(0.3, 0.7) * pi)


def head_on(random: np.random.Generator) -> Trial:
    return with_robot(random, *walker(random), pi + random.uniform(-0.3, 0.3))


def crate(random: np.random.Generator) -> Trial:
    """A crate is dropped 2 to 5 m ahead of the walker."""
    humans, _ = walker(random)
    tick, ahead, aside = random.integers(2 * RATE, 4 * RATE), random.uniform(2, 5), random.uniform(-0.3, 0.3)
    heading = random.uniform(0, 180)

    def drop(engine: Engine, time: float) -> None:
        if round(time * RATE) == tick:
            at = [engine.world.people[WHO].place.x + ahead, aside]
            engine.add_object("crate", {"type": "crate", "at": at, "heading": heading})

    return Trial({"humans": humans}, drop)


def leader(random: np.random.Generator) -> Trial:
    """The leader walks three legs of 4 to 7 m, and turns by up to 100 degrees between them."""
    angles = np.cumsum([0.0, *random.uniform(-1.75, 1.75, 2)])
    spots = np.cumsum([random.uniform(4, 7) * towards(each) for each in angles], axis=0)
    speed = random.uniform(0.9, 1.4)
    bob = someone(random, (0, 0), *(f"walk to={x:.2f},{y:.2f} speed={speed:.2f}" for x, y in spots))
    behind = -random.uniform(1.3, 2.5), random.uniform(-1, 1)
    return Trial({"humans": {"bob": bob, WHO: someone(random, behind, "follow bob")}})


def steered_leader(random: np.random.Generator) -> Trial:
    """The leader's speed and turning change every 3 s, for 15 s."""
    velocities = random.uniform([0.8, 0, -0.5], [1.4, 0, 0.5], (5, 3)).tolist()
    behind = -random.uniform(1.3, 2.5), random.uniform(-1, 1)
    humans = {"bob": someone(random, (0, 0), "steer seconds=15"), WHO: someone(random, behind, "follow bob")}
    return Trial(
        {"humans": humans}, lambda engine, time: engine.put_velocity("bob", *velocities[int(time / 3) % 5])
    )


def steered(random: np.random.Generator) -> Trial:
    """The joystick is held straight ahead: at a robot, at someone who stands, and across a walker's way."""
    speed = random.uniform(0.8, 1.5)
    spot, way = np.array([speed * 8.5, 0]), 12 * towards(random.uniform(0.3, 1.7) * pi)
    humans = {
        WHO: someone(random, (0, 0), "steer seconds=13"),
        "bob": someone(random, (speed * random.uniform(1.5, 2.5) + 1, random.uniform(-0.3, 0.3))),
        "cy": someone(random, spot - way, "walk to={:.2f},{:.2f}".format(*spot + way / 2)),
    }
    scenario, drive = with_robot(random, humans, speed, random.uniform(0.3, 1.7) * pi)

    def act(engine: Engine, time: float) -> None:
        drive(engine, time)
        engine.put_velocity(WHO, speed, 0.0, 0.0)

    return Trial(scenario, act)


KINDS = {each.__name__: each for each in (crossing, head_on, crate, leader, steered_leader, steered)}


def play(trial: Trial, rate: float = RATE) -> ahmss.Run:
    with TemporaryDirectory() as folder:
        engine = ahmss.start(loaded(trial.scenario, Path(folder)), rate=rate)
    frames = [engine.world]
    while engine.busy and engine.world.time < MOST_SECONDS:
        trial.act(engine, engine.world.time)
        frames.append(engine.tick())
    return ahmss.Run(rate, frames, engine.records)


def outcome(run: ahmss.Run) -> dict:
    speeds = np.linalg.norm(np.gradient(run.postures(WHO)[:, :2], run.times, axis=0), axis=1)
    first, last = run.times[speeds > KEEPS_WALKING][[0, -1]]
    report = ahmss.check(run)
    return {
        "slowest": round(speeds[(run.times > first + SETTING_OUT) & (run.times < last - ARRIVING)].min(), 2),
        "faults": [f"{each.human}, {each.command}: {each.reason}" for each in report.failures]
        + [f"{each.name} {each.value:.1f} at {each.time:.1f} s, {each.detail}" for each in report.broken],
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(KINDS))
    parser.add_argument(
        "--seeds", type=seed_range, default="0:19", metavar="FIRST:LAST", help="both included"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object instead")
    options, summary = parser.parse_args(arguments), {}
    for unknown in set(options.kinds) - KINDS.keys():
        parser.error(f"there is no kind '{unknown}'. Choose from {', '.join(KINDS)}")
    for kind in options.kinds or KINDS:
        found = {seed: outcome(play(KINDS[kind](np.random.default_rng(seed)))) for seed in options.seeds}
        walking = sum(bool(each["slowest"] >= KEEPS_WALKING) for each in found.values())
        clean = sum(not each["faults"] for each in found.values())
        summary[kind] = {"trials": len(found), "keeps_walking": walking, "within_limits": clean}
        if not options.json:
            print(f"{kind}: of {len(found)}, {walking} keep walking and {clean} pass the check", flush=True)
            for seed, each in found.items():
                if each["faults"] or each["slowest"] < KEEPS_WALKING:
                    print(f"    seed {seed}: {each['slowest']} m/s", *each["faults"], sep="; ")
    if options.json:
        print(json.dumps(summary, indent=2))


if __name__ == "__main__":
    main()
