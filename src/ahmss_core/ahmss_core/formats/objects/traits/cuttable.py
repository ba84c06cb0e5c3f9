"""The trait `cuttable` lets a slice be sawn off the end of a piece of food.

The file may give the frame `cut`, at the foot of the cut, with x along the blade and y away from the slice.
The tool has the frame `edge`, under the middle of a blade that points along the fingers.
"""

from itertools import product
from math import prod
from typing import Any

import numpy as np

from ahmss_core.file_model import FileModel
from ahmss_core.formats.objects.traits.subject import SELF, Knowledge, Subject
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.spatial import Pose, about_z

STATE = FRAME = "cut"
SLICE, RIND = 0.012, 0.003  # metres
KERF = 0.003  # metres from the end; a blade that went deeper into a solid would be refused
LEAN = 35  # degrees by which the slice falls away
FLESH = "#f1e2b8"
MOST_SIZE = 0.16  # metres of width or height that a knife gets through
PROBES = 81  # along each side of the section
ROUND = 0.87  # the share of its rectangle, below which a section is drawn as a disc


class Options(FileModel):
    pass


def knowledge(subject: Subject, options: Options) -> Knowledge:
    found = subject.lacking(state={STATE: 0})
    if FRAME in subject.file.frames:
        frame = subject.world.frame(SELF, FRAME)
    else:
        frame = _near_the_end(*subject.bounds())
        found["frames"] = {FRAME: subject.posed("", frame)}
    section = _section(subject, frame)
    files = [subject.stock("cuttable", height=f"{section[:, 2].max():.4f}")]
    if any(each.state == STATE for each in subject.file.parts.values()):  # the file draws its own slice
        return Knowledge(found, files)
    hinge = subject.posed("", frame)
    parts = {
        "slice_lean": hinge | {"joint": "hinge", "axis": "x", "state": STATE, "span": (0, LEAN)},
        "slice": {"part": "slice_lean", "joint": "stretch", "axis": "y", "state": STATE},
    }
    return Knowledge(found | {"shapes": _slice(subject, section)}, files, parts)


def _near_the_end(low: Array, high: Array) -> Pose:
    """Return the foot of a cut across the longer side of a box, with y into what is left."""
    x, y, _ = (low + high) / 2
    if high[0] - low[0] > high[1] - low[1]:
        return Pose((high[0] - KERF, y, low[2]), about_z(np.pi / 2))
    return Pose((x, high[1] - KERF, low[2]), about_z(np.pi))


def _section(subject: Subject, frame: Pose) -> Array:
    """Return the points (n, 3) of a grid just behind the cut that are solid, in the cut's frame."""
    reach = np.linspace(0.0, 2 * MOST_SIZE, 2 * PROBES)
    grid = np.array(list(product(reach - MOST_SIZE, [SLICE], reach)))
    points = frame.position + rotations.rotate(frame.rotation, grid)
    section = grid[Obstacles.of(subject.world, [SELF]).distance(points, SLICE) <= 0.0]
    if not len(section) or max(np.ptp(section[:, 0]), section[:, 2].max()) > MOST_SIZE:
        raise subject.error(
            f"needs something solid to cut, up to {MOST_SIZE} m wide and high. The frame `{FRAME}` may say "
            "where: at the foot of the cut, with x along the blade and y away from the slice"
        )
    return np.asarray(section)


def _slice(subject: Subject, section: Array) -> dict[str, Any]:
    """Return a slice in the object's own colour, with paler faces."""
    low, high = section.min(axis=0), section.max(axis=0)
    (width, _, height), (x, _, z) = np.maximum(high - low, 3 * RIND), (low + high) / 2
    is_round = len(section) < ROUND * len(np.unique(section[:, 0])) * len(np.unique(section[:, 2]))
    largest = max(subject.thing.drawn or subject.thing.shapes, key=lambda each: prod(each.size))
    rind = "#" + "".join(f"{round(255 * each):02x}" for each in largest.color[:3])
    shapes = {}
    for name, color, inset, thickness in (
        ("rind", rind, 0.0, SLICE),
        ("flesh", FLESH, 2 * RIND, 1.1 * SLICE),
    ):
        form: dict[str, Any] = {"box": (width - inset, thickness, height - inset)}
        if is_round:
            form = {"cylinder": (min(width, height) - inset, thickness), "rpy": (90, 0, 0)}
        shapes[f"slice_{name}"] = form | {
            "part": "slice",
            "at": (x, -SLICE / 2, z),
            "color": color,
            "solid": False,
        }
    return shapes
