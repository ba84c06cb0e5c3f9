"""Processor time for a large occupancy map: loading it, planning a walk across it, and scanning it.

The building is made up: corridors and offices, askew in the image and ragged, as mapping leaves them.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from PIL import Image
from scipy import ndimage

import ahmss

CELL, ROOM, CORRIDOR, DOOR, WALL = 0.05, 120, 50, 22, 3


def building(side: int, askew: float, ragged: float) -> np.ndarray:
    """Occupied cells (y, x). A hall runs up the middle, and corridors with offices on both sides cross it."""
    y, x = np.mgrid[:side, :side] - side / 2
    cos, sin = np.cos(askew), np.sin(askew)
    x, y = np.abs(cos * x + sin * y), cos * y - sin * x
    period, half = 2 * ROOM + CORRIDOR, 0.42 * side
    depth, along = np.abs((y + period / 2) % period - period / 2) - CORRIDOR / 2, x - CORRIDOR / 2
    fronts = (depth < WALL) & (np.abs(along % ROOM - ROOM / 2) > DOOR / 2)
    walls = (depth >= 0) & (along >= 0) & (fronts | (along % ROOM < WALL) | (depth > ROOM - WALL / 2))
    outward = np.maximum(x, np.abs(y))
    walls = (walls | (outward > half - WALL)) & (outward < half)
    return walls | (ndimage.binary_dilation(walls) & (np.random.default_rng(0).random(walls.shape) < ragged))


def measure(folder: Path, side: int, askew: float, ragged: float) -> str:
    Image.fromarray(~building(side, askew, ragged)[::-1]).save(folder / "map.png")
    corner = -side / 2 * CELL * np.array([np.cos(askew) + np.sin(askew), np.cos(askew) - np.sin(askew)])
    (folder / "map.yaml").write_text(
        f"{{image: map.png, resolution: {CELL}, origin: [{corner[0]}, {corner[1]}, {-askew}],"
        " negate: 0, occupied_thresh: 0.65, free_thresh: 0.2}"
    )
    (folder / "scene.yaml").write_text("""format: 1
humans: {ann: {at: [-10, -4], script: ["walk to=16,18"]}}
objects:
  walls: {type: map, file: map.yaml}
  lidar: {type: lidar, attached_to: floor, offset: [0, 0, 0.3]}
""")
    times = [process_time()]
    engine = ahmss.start(folder / "scene.yaml")
    times.append(process_time())
    engine.tick()
    times.append(process_time())
    for _ in range(100):
        ahmss.robots.scan(engine.world, "lidar")
    load, plan, scans = np.diff([*times, process_time()])
    boxes, walk = len(engine.world.scene.things["walls"].shapes), engine.records[0]
    return f"{boxes} boxes, load {load:.1f} s, plan {plan:.1f} s ({walk.status}), scan {10 * scans:.1f} ms"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=2000, help="cells; 1000 or more")
    side = parser.parse_args().side
    for name, askew, ragged in (("drawn", 0.0, 0.0), ("askew", 0.2, 0.0), ("askew and ragged", 0.2, 0.15)):
        with TemporaryDirectory() as folder:
            print(f"{name}: {measure(Path(folder), side, askew, ragged)}", flush=True)
