"""How smoothly scenarios play by the clock with no lead, and how soon a command shows. It takes real time.

python benchmarks/live.py [PART ...] [--seconds S] [--json]

The target is no gap of over three frames. A command shows once a joint or the nose is 5 mm from where it
would have been, which is often the glance toward what it names. The targets are 100 ms for a walk and 300 ms
for any other command. It needs two idle cores.
"""

import argparse
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

import numpy as np
from make_examples import loaded
from scaling import hall

import ahmss
from ahmss.api import Source
from ahmss_core.body import kinematics
from ahmss_core.runs.recording import YIELDING, ActionRecord
from ahmss_core.scene.world import World
from ahmss_main.animation.playback import Playback
from ahmss_main.planning.play_ahead import PlayAhead

Figures = dict[str, object]
VISIBLE = 0.005  # metres by which some joint, or the face, differs from that of someone left alone
REST_SECONDS = 1.0  # before each command
COMMANDS = [
    "walk to=-3,2",
    "open door",
    "close door",
    "pass_through door",
    "walk to=tv",
    "turn_on tv",
    "turn_off tv",
    "pick_up cup",
    "change_hands cup",
    "walk to=sink",
    "turn_on tap",
    "turn_off tap",
    "fill cup from=tap",
    "drink cup",
    "put_down cup onto=table",
    "sit chair",
    "stand_up chair",
    "look_at cup",
    "point_at door",
    "wave door",
    "walk to=2,2",
]


def smoothness(scenario: Source, rate: float, seconds: float) -> Figures:
    """Play until the scripts end or the seconds are over, and note when each frame is shown."""
    engine, shown = ahmss.start(scenario, rate=rate, records_kept=None), list[float]()
    live = ahmss.Live(engine)
    live.listeners.append(lambda _: shown.append(monotonic()))
    with live:
        while engine.world.time < seconds:
            sleep(0.5)
            with live.engine():
                if not engine.busy:
                    break
    gaps, end = np.diff(shown) * rate, engine.world.time
    waits = list(_waits_for_plans(engine.records))
    moving = [phase for record in engine.records for phase in record.phases if phase.name != YIELDING]
    return {
        "frames": len(shown),
        "scene_over_wall_time": (len(shown) - 1) / rate / (shown[-1] - shown[0]),
        "longest_gap_frames": gaps.max(),
        "gaps_over_three_frames": int((gaps > 3).sum()),
        "failed_actions": sum(each.status == "failed" for each in engine.records),
        "lines_after_another": len(waits),
        "share_with_no_wait": np.mean(np.array(waits) < 1e-6),
        "longest_wait_s": max(waits),
        "share_of_time_walking": sum(
            max(min(each.end, end) - each.start, 0.0) for each in moving if each.human_algorithm == "walk"
        )
        / (end * len(engine.world.people)),
    }


def _waits_for_plans(records: list[ActionRecord]) -> Iterable[float]:
    """Yield the seconds from the end of each person's line to the start of their next."""
    last: dict[str, ActionRecord] = {}
    for record in (each for each in records if each.phases):
        before = last.get(record.human)
        if before and before.status == "done" and before.command != record.command:
            yield max(record.start - before.end, 0.0)
        if not (before and before.command == record.command and before.end > record.end):
            last[record.human] = record


def reactions(scenario: str, commands: list[str]) -> Figures:
    """Give commands one at a time to someone at rest. Time each until it shows, and until its plan starts."""
    engine, shown = ahmss.start(scenario, scripts=False), list[tuple[float, World]]()
    (human,), live, given = engine.world.people, ahmss.Live(engine), []
    live.listeners.append(lambda world: shown.append((monotonic(), world)))
    with live:
        for command in commands:
            sleep(REST_SECONDS)
            asked = monotonic()
            with live.engine():
                given.append((asked, engine.ticks, engine._scheduler.agents[human].playback.copy()))
                engine.perform(human, command)
            while True:
                sleep(0.1)
                with live.engine():
                    if not engine.busy:
                        break
    figures: Figures = {}
    for record, (asked, tick, at_rest) in zip(engine.records, given, strict=True):
        if record.status != "done":
            raise SystemExit(f"{record.command}: {record.reason}")
        times, worlds = zip(*shown[tick : tick + 60], strict=True)
        figures[f"{record.start:5.1f} s: {record.command}"] = {
            "shows_ms": 1e3 * (times[int((_apart(worlds, at_rest) > VISIBLE).argmax())] - asked),
            "plan_starts_ms": 1e3 * (next(at for at, world in shown if world.time > record.start) - asked),
        }
    return figures


def _apart(worlds: Sequence[World], at_rest: Playback) -> np.ndarray:
    """Return how far, in each frame, any joint or the nose is from where it would be with no command."""
    ahead, body, points = PlayAhead(at_rest), worlds[0].scene.humans[at_rest.human].body, []
    alone = ahead.animator.pose(worlds[0], [(ahead.playback, each.time) for each in worlds])
    for people in ([each.people[at_rest.human] for each in worlds], [each.person for each in alone]):
        joints = kinematics.forward(body, np.array([each.posture for each in people]))
        points.append(np.hstack([joints.positions, joints.point(*body.landmarks["nose"])[:, None]]))
    return np.linalg.norm(points[0] - points[1], axis=-1).max(axis=1)


def walkers(count: int, seconds: float) -> Figures:
    with TemporaryDirectory() as folder:
        return smoothness(loaded(hall(count), Path(folder)), 30.0, seconds)


PARTS: dict[str, Callable[[float], Figures]] = {
    "plant": lambda seconds: smoothness("plant", 60.0, seconds),
    "office": lambda seconds: smoothness("office", 60.0, seconds),
    "walkers": lambda seconds: walkers(250, seconds),
    "commands": lambda _: reactions("room", COMMANDS),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of {', '.join(PARTS)}")
    parser.add_argument("--seconds", type=float, default=60.0, help="the most that a scenario is played for")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"unknown part '{unknown.pop()}'")
    results = json.dumps({name: PARTS[name](options.seconds) for name in options.parts or PARTS}, indent=2)
    if options.json:
        print(results)
        return
    for name, figures in json.loads(results, parse_float=lambda text: round(float(text), 3)).items():
        print(name, *(f"  {key:36}{value}" for key, value in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
