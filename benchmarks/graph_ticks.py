"""How the ROS graph keeps real time, and what its /tf costs a listener. It takes real time.

python benchmarks/graph_ticks.py [PART ...] [--json]

It runs on a sourced ROS install, or else on the test bed. Under emulation it measures nothing.

The default graph plays beside a raw subscriber of /tf. The targets at 60 Hz are under 0.2% of ticks missed,
no gap over 50 ms, and a mean tick under 3 ms. That needs two idle cores. `stolen` is the share of a core that
a virtual machine's host took away.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

TESTS = Path(__file__).resolve().parents[1] / "test"
sys.path[:0] = [str(TESTS), str(TESTS / "ros")]

import live  # noqa: E402
import numpy as np  # noqa: E402
import yaml  # noqa: E402
from running import Script, processes, start  # noqa: E402
from scaling import hall  # noqa: E402
from testbed import Bed, Graph, Process, prepare  # noqa: E402

import ahmss  # noqa: E402
from ahmss.api import ScenarioLibrary  # noqa: E402
from ahmss_core.ros_names import BODY_FRAMES  # noqa: E402
from ahmss_main.replay import Replay  # noqa: E402
from ahmss_ros.settings import MainSettings, PredictionSettings  # noqa: E402

Figures = dict[str, object]
ON_THE_BEAT = 1e-3  # milliseconds by which the step between two stamps may differ from the period
CAMERA = {"type": "camera", "attached_to": "floor", "offset": [0.4, 0.4, 2.2], "rpy": [0, 25, 40]}


@contextmanager
def paused_graph(
    bed: Bed, scenario: str | dict, **arguments: object
) -> Iterator[tuple[Graph, dict[str, Process]]]:
    """Start what the launch file would, and yield the graph with its processes by name."""
    with TemporaryDirectory() as folder, Graph(bed, Path(folder)) as graph:
        if isinstance(scenario, dict):
            Path(folder, "scene.yaml").write_text(json.dumps({"format": 1, **scenario}))
            scenario = "scene.yaml"
        described = processes(
            scenario=scenario, autostart=False, **{"workers": MainSettings.workers} | arguments
        )
        # The bed switches OpenGL off, and cameras need it.
        viz, opengl = described["viz"], {"MUJOCO_GL": os.environ.get("MUJOCO_GL", "")}
        described["viz"] = replace(viz, environment=viz.environment | opengl)
        nodes = {name: start(graph, process) for name, process in described.items()}
        for node in nodes.values():
            node.wait_for("ready$", timeout=240)
        yield graph, nodes


def cpu_seconds(process: Process) -> float:
    """Of all its threads, and without its workers."""
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def stolen_seconds() -> float:
    """For which the host of a virtual machine has kept its cores waiting. That spoils every figure."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def results_and_load(script: Script, nodes: dict[str, Process]) -> Figures:
    """Return a script's results, and the share of a core that each process takes while it plays."""
    script.process.wait_for("^playing", timeout=240)
    began, before = monotonic(), {name: cpu_seconds(node) for name, node in nodes.items()}
    stolen = stolen_seconds()
    script.process.wait_for("^played", timeout=600)
    shares = {
        name: (cpu_seconds(nodes[name]) - used) / (monotonic() - began) for name, used in before.items()
    }
    shares["stolen"] = (stolen_seconds() - stolen) / (monotonic() - began)
    return script.results() | {"share_of_a_core": shares}


def measure(
    bed: Bed,
    scenario: str | dict,
    seconds: float,
    rate: float = 60,
    reading: str = "raw",
    images: Sequence[str] = (),
    **arguments: object,
) -> Figures:
    """Play from the first tick until the scripts end or the seconds are over, beside a subscriber of /tf."""
    with paused_graph(bed, scenario, rate=rate, **arguments) as (graph, nodes):
        figures = results_and_load(Script(graph, "time_scripts", seconds, reading, *images), nodes)
    steps = np.array(figures.pop("stamp_steps_ms"))
    return figures | {
        "share_of_ticks_missed": figures["missed_ticks"] / figures["ticks"],
        "share_of_stamps_a_period_apart": np.mean(abs(steps - 1e3 / rate) < ON_THE_BEAT),
    }


def listening(bed: Bed) -> Figures:
    """Return what ten walkers' frames at 60 Hz cost a Python node that has rclpy read them."""
    runs = {each: measure(bed, hall(10), 8, reading="read", body_frames=each) for each in BODY_FRAMES}
    return {
        name: {key: run[key] for key in ("transforms", "listener_share_of_a_core", "listener_ms_a_message")}
        for name, run in runs.items()
    }


def watching(bed: Bed) -> Figures:
    """Play the room beside a listener to the colour and depth of a 640 x 480 camera, and record it too."""
    images = "eye/rgb/image_rect_color", "eye/depth_registered/image_rect"
    return {
        name: measure(bed, "room", 30, images=images, set=f"objects.eye={json.dumps(CAMERA)}", record=bag)
        for name, bag in (("watched", ""), ("recorded", "room.mcap"))
    }


def predicting(bed: Bed) -> Figures:
    """Return how far the prediction node is behind ten walkers with their full frames."""
    with paused_graph(bed, hall(10), predict=True) as (graph, nodes):
        return results_and_load(
            Script(graph, "time_predictions", "p0", 15, PredictionSettings.horizon), nodes
        )


def reactions(bed: Bed) -> Figures:
    """Time each of live.py's commands from its call until a subscriber has the frame in which it shows.

    The run's log is played again, to learn how the person would have moved with no command.
    """
    with TemporaryDirectory() as folder:
        log, room = Path(folder, "run.jsonl"), ahmss.load("room")
        with paused_graph(bed, "room", replay_log=log) as (graph, _):
            heard = Script(graph, "time_commands", 2 * live.REST_SECONDS, *live.COMMANDS).results()
        asked_after, worlds, at_rest = {tick for _, tick, _ in heard["given"]}, [], {}
        with Replay(room, log, ScenarioLibrary(room)) as engine:
            for world in engine.frames():
                if engine.ticks in asked_after:
                    at_rest[engine.ticks] = engine._scheduler.agents["instructor"].playback.copy()
                worlds.append(world)
    figures: Figures = {}
    for asked, tick, id in heard["given"]:
        (record,) = (each for each in engine.records if each.command_id == id)
        if record.status != "done":
            raise SystemExit(f"{record.command}: {record.reason}")
        shows = (
            tick + 1 + int((live._apart(worlds[tick + 1 : tick + 61], at_rest[tick]) > live.VISIBLE).argmax())
        )
        starts = next(n for n, world in enumerate(worlds) if world.time > record.start)
        figures[f"{record.start:5.1f} s: {record.command}"] = {
            name: 1e3 * (next(at for n, at in heard["shown"] if n >= first) - asked)
            for name, first in (("shows_ms", shows), ("plan_starts_ms", starts))
        }
    return figures


PARTS: dict[str, Callable[[Bed], Figures]] = {
    "room": lambda bed: measure(bed, "room", 60),
    "office": lambda bed: measure(bed, "office", 30),
    "ten": lambda bed: measure(bed, hall(10), 20),
    "fifty": lambda bed: measure(bed, hall(50), 20, rate=30, body_frames="rep155"),
    "camera": watching,
    "listener": listening,
    "prediction": predicting,
    "commands": reactions,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of {', '.join(PARTS)}")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"unknown part '{unknown.pop()}'")
    bed = prepare()
    results: Figures = {"measured": not bed.emulated}
    if bed.emulated:
        results["reason"] = "ROS runs under emulation here"
    else:
        results |= {name: PARTS[name](bed) for name in options.parts or PARTS}
    rounded = json.loads(json.dumps(results), parse_float=lambda text: round(float(text), 4))
    print(json.dumps(results) if options.json else yaml.safe_dump(rounded, sort_keys=False))


if __name__ == "__main__":
    main()
