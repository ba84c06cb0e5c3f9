"""Draws an answer of `ahmss reach`: the person, the target, and how far the hand gets."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ahmss import outputs
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.runs.recording import Recording
from ahmss_core.scene.model import Scene
from ahmss_export import file_kinds
from ahmss_export.atomic import replacing
from ahmss_export.shells import Overlay, ball, shell_around

if TYPE_CHECKING:
    from ahmss.reach import Answer

FORMATS = (".png", ".glb")
UPRIGHT, BENDING = (0.1, 0.45, 0.95, 0.26), (0.95, 0.62, 0.1, 0.17)
REACHED, MISSED = (0.05, 0.75, 0.2, 1.0), (0.9, 0.08, 0.08, 1.0)


def check_paths(paths: Sequence[Path], scene: Scene, sources: Collection[Path]) -> None:
    for path in paths:
        outputs.check_extension(path, FORMATS)
    outputs.check_exports(paths, scene, sources)


def draw(answer: "Answer", path: Path, sources: Collection[Path] = ()) -> Path:
    """`sources` are the files that the answer's scene was read from."""
    check_paths([path], answer.world.scene, sources)
    world, stand = answer.world, answer.stand
    bending = stand.envelope(Obstacles.of(world))
    shells = [
        Overlay("reach.upright", shell_around(stand.envelope(), stand.shoulder()), UPRIGHT),
        Overlay("reach.bending", shell_around(bending, stand.shoulder()), BENDING),
    ]
    mark = Overlay(
        "reach.target", ball(np.array(answer.point), 0.03), REACHED if answer.reachable else MISSED
    )
    if path.suffix.lower() == ".glb":
        from ahmss_export.glb import write_glb

        return write_glb(Recording(1.0, [world], []), path, [*shells, mark])[0]

    from ahmss_viz.envelope import envelope_sheet

    views = {
        "upright": (answer.world_before, shells[0]),
        "with every bend that there is room for": (world, shells[1]),
    }
    picture = envelope_sheet(answer.human, views, mark, str(answer))
    with replacing(path, file_kinds.PNG) as draft:
        picture.save(draft)
    return path
