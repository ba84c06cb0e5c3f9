"""This module draws marks over a scene: lines, dots, shells and notes."""

from typing import Any, NamedTuple

import numpy as np
import viser

from ahmss_core.math.arrays import Array
from ahmss_core.math.colors import linear_light
from ahmss_core.spatial import Pose
from ahmss_export.shells import Overlay
from ahmss_viz.browser.views import rgb

HIGHLIGHT = 0.94, 0.55, 0.0  # the colour of what marks a selection, a click or a drag


class Lines(NamedTuple):
    """This mark is a set of line segments in the world."""

    ends: Array
    """These are the end points (line, 2, 3)."""
    colors: Array | tuple[float, ...]
    """These are sRGB from 0 to 1: one colour for all lines, or one for each."""
    thickness: float = 0.012


class Shell(NamedTuple):
    """This mark is a translucent mesh at a pose.

    It is sent again only when `overlay` is another object, so it is cheap to move.
    """

    overlay: Overlay
    pose: Pose


class Note(NamedTuple):
    """This mark is a line of text, which is shown in the panel and not in the scene."""

    text: str
    color: tuple[float, ...] = (0.0, 0.0, 0.0)


Mark = Lines | Shell | Note


def dots(points: Array, colors: Array | tuple[float, ...], size: float) -> Lines:
    """Return dots at some points, as very short lines, whose ends are round."""
    return Lines(np.reshape(points, (-1, 1, 3)) + np.array([(0, 0, 0), (0, 0, 1e-4)]), colors, size)


class MarksView:
    """This view mirrors the marks in a viser scene, and reuses their handles where it can."""

    def __init__(self, scene: viser.SceneApi) -> None:
        self._scene = scene
        self._shown: dict[str, tuple[Lines | Shell, Any]] = {}

    def show(self, marks: dict[str, list[Mark]]) -> list[Note]:
        """Draw the marks, which are keyed by owner. Return the notes, which have no place in the scene."""
        drawn = {
            f"/marks/{owner} {number}": mark
            for owner, own in marks.items()
            for number, mark in enumerate(own)
            if isinstance(mark, Shell) or (isinstance(mark, Lines) and len(mark.ends))
        }
        for name in self._shown.keys() - drawn.keys():
            self._shown.pop(name)[1].remove()
        for name, mark in drawn.items():
            before, handle = self._shown.get(name, (None, None))
            if isinstance(mark, Lines):
                handle = self._lines(name, mark, handle if isinstance(before, Lines) else None)
            else:
                same = isinstance(before, Shell) and before.overlay is mark.overlay
                handle = self._shell(name, mark, handle if same else None)
            self._shown[name] = mark, handle
        return [mark for own in marks.values() for mark in own if isinstance(mark, Note)]

    def _lines(self, name: str, lines: Lines, handle: Any) -> Any:
        ends = lines.ends.astype(np.float32)
        light = linear_light(lines.colors).reshape(-1, 1, 3)
        colors = np.broadcast_to(255 * light, ends.shape).astype(np.uint8)
        if handle is None or handle.points.shape != ends.shape:
            return self._scene.add_line_segments(name, ends, colors, thickness=lines.thickness)
        handle.points, handle.colors, handle.thickness = ends, colors, lines.thickness
        return handle

    def _shell(self, name: str, shell: Shell, handle: Any) -> Any:
        _, mesh, color = shell.overlay
        handle = handle or self._scene.add_mesh_simple(
            name,
            mesh.vertices,
            mesh.triangles,
            color=rgb(color),
            opacity=color[3],
            cast_shadow=False,
            receive_shadow=False,
        )
        handle.position, handle.wxyz = shell.pose
        return handle
