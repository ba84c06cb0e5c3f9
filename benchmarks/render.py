"""The speed of `ahmss render` on one core, and its memory over a long run.

python benchmarks/render.py speed
python benchmarks/render.py memory --frames 10000 --pixels 32 24 --bare

Both time or weigh the whole of it: the motion, the three pictures, the labels and the files.

The target is 3 frames a second at 640 by 480, with memory that does not grow.
"""

import argparse
import os
import resource
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

os.environ |= {"OMP_NUM_THREADS": "1", "LP_NUM_THREADS": "0"}  # Mesa then draws in the calling thread

import ahmss

LEAST_SPEED = 3.0  # frames a second
MOST_GROWTH = 1.05  # of the peak, after the first tenth of the frames
CAMERA = {"type": "camera", "attached_to": "floor", "offset": [0.3, 0.3, 2.4], "rpy": [0, 25, 42], "fov": 80}
BARE = "{format: 1, objects: {table: {type: table, at: [3, 2]}, chair: {type: chair, at: [2, 3]}}}"


def speed(scenario: str, pixels: list[int], rate: float) -> None:
    loaded = ahmss.load(scenario, overrides={"objects.eye": CAMERA | {"pixels": pixels}})
    with TemporaryDirectory() as folder:
        cpu, wall = process_time(), perf_counter()
        frames = ahmss.render(loaded, folder, rate=rate, cameras=["eye"]).frames
        cpu, wall = process_time() - cpu, perf_counter() - wall
    print(f"{frames} frames: {frames / cpu:.1f} a second of CPU, {frames / wall:.1f} a second by the clock")
    if frames / cpu < LEAST_SPEED:
        raise SystemExit(f"The target is {LEAST_SPEED:g} frames a second")


def peak() -> float:
    """Return the most megabytes that this process has had."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def memory(scenario: str, pixels: list[int], rate: float, frames: int, bare: bool) -> None:
    peaks = []

    def weigh(done: int) -> None:
        if done % max(frames // 10, 1) == 0:
            peaks.append(peak())
            print(f"{done:6} frames  {peaks[-1]:6.1f} MB", flush=True)

    changes = {"objects.eye": CAMERA | {"pixels": pixels}, "duration": (frames - 1) / rate}
    with TemporaryDirectory() as folder:
        if bare:
            scenario = f"{folder}/bare.yaml"
            Path(scenario).write_text(BARE, encoding="utf-8")
        ahmss.render(
            ahmss.load(scenario, overrides=changes), folder, rate=rate, cameras=["eye"], progress=weigh
        )
    peaks.append(peak())
    print(f"     finished  {peaks[-1]:6.1f} MB")
    if peaks[-1] > MOST_GROWTH * peaks[0]:
        raise SystemExit(f"The peak may grow to {MOST_GROWTH:g} times that of the first tenth")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("figure", choices=["speed", "memory"])
    parser.add_argument("--scenario", default="room")
    parser.add_argument("--pixels", type=int, nargs=2, default=[640, 480])
    parser.add_argument("--rate", type=float, default=10.0)
    parser.add_argument("--frames", type=int, default=10_000, help="for memory")
    parser.add_argument("--bare", action="store_true", help="for memory: only a table and a chair")
    given = parser.parse_args()
    if given.figure == "speed":
        speed(given.scenario, given.pixels, given.rate)
    else:
        memory(given.scenario, given.pixels, given.rate, given.frames, given.bare)


if __name__ == "__main__":
    main()
